import unicodedata

import pytest

from tests.defaults import SAM
from tinytalk.vault.purge.redact import Copy
from tinytalk.vault.purge.tombstones import Tombstone, fingerprint

FILE = "---\nowner: sam\n---\nI like the café.\n"
TOMBSTONE = Tombstone.of([Copy("memories/a.md", FILE.encode(), SAM)])


@pytest.mark.parametrize(
    ("path", "content", "matches"),
    [
        ("memories/a.md", "\ufeff" + FILE.replace("\n", "\r\n"), True),
        ("memories/a.md", FILE.replace("\n", "\r"), True),
        ("memories/a.md", unicodedata.normalize("NFD", FILE), True),
        ("memories/a.md", FILE.replace("owner: sam", "status: superseded"), True),
        ("memories/a.md", FILE.replace("like", "own"), False),
        ("memories/b.md", FILE, False),
    ],
)
def test_a_tombstone_stands_for_one_name_and_text_however_the_file_is_saved(path, content, matches):
    assert (fingerprint(Copy(path, content.encode(), SAM)) in TOMBSTONE.fingerprints) == matches
