import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from rank_bm25 import BM25Plus

from tinytalk.retrieve.cache import Cache
from tinytalk.retrieve.keywords import Keywords, pack

WRITER = """
import pathlib, sys
from tinytalk.retrieve.cache import Cache
cache = Cache(pathlib.Path(sys.argv[1]), "shared", sys.argv[2])
for n in range(150):
    texts = [str(n + k) for k in range(5)]
    made = cache.fetch(texts, lambda some: [(sys.argv[2] + text).encode() for text in some])
    assert made == [(sys.argv[2] + text).encode() for text in texts]
"""


def shout(texts):
    return [text.upper().encode() for text in texts]


def test_processes_with_different_models_never_get_each_others_values(tmp_path):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, maker]) for maker in ("a", "b", "a")]
    assert [writer.wait() for writer in writers] == [0, 0, 0]


def test_a_value_changed_on_disk_is_made_again(tmp_path):
    cache = Cache(tmp_path, "loud", "shout")
    cache.fetch(["marmalade"], shout)
    file = tmp_path / "loud.sqlite"
    file.write_bytes(file.read_bytes().replace(b"MARMALADE", b"MARMALAXE"))
    assert cache.stored(["marmalade"]) == [None]
    assert cache.fetch(["marmalade"], shout) == [b"MARMALADE"]


TERMS = st.sampled_from("abcdef")


@given(st.lists(st.lists(TERMS, min_size=1, max_size=9), min_size=1, max_size=9), st.lists(TERMS, unique=True))
def test_keyword_scores_are_rank_bm25s_over_the_rows_that_count(corpus, wanted):
    keywords = Keywords()
    keywords.add([pack("abc"), pack([])])
    keywords.add([pack(document) for document in corpus])
    scores = keywords.match(wanted, np.arange(len(keywords)) >= 2).scores()
    assert np.allclose(scores, [0, 0, *BM25Plus(corpus, k1=1.2, b=0.5, delta=0).get_scores(wanted)], atol=1e-5)
