"""What the reader is shown of a text beside its vector: its words, their shapes and their places."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from tinytalk.language.polarity import read_stance, topic
from tinytalk.language.sentences import spell_out
from tinytalk.language.vocabulary import ANIMALS, FUNCTION_WORDS, MONTHS, NUMBERS, PEOPLE, SPELLINGS, VERBS, WEEKDAYS
from tinytalk.language.words import fold

_TOKEN = re.compile(r"[^\W_]+|[^\w\s]")
_EDGES = re.compile(r"(\W*)(.*?)(\W*)", re.S)
_MOST_TOKENS = 45
_CLASSES = {
    **{form: "<verb>" for verb in VERBS for form in (verb, f"{verb}s")},
    **dict.fromkeys(NUMBERS, "<n>"),
    **dict.fromkeys(MONTHS - {"may"}, "<month>"),
    **{form: "<day>" for day in WEEKDAYS for form in (day, day[:3], f"{day}s")},
    **{
        form: "<who>"
        for word in (*PEOPLE, *ANIMALS, *(short for short, full in SPELLINGS.items() if full in PEOPLE))
        for form in (word, f"{word}s")
    },
}
_SUBJECTS = frozenset(("i", "im", "ive", "we", "weve", "my", "our", "he", "she", "hes", "shes", "they", "it", "its"))
_FINITE = frozenset(("is", "are", "was", "were", "has", "have", "had", "am", "does", "did", "can", "will", "im"))


def _shape(word: str) -> str:
    if word in _CLASSES:
        return _CLASSES[word]
    if word in FUNCTION_WORDS or word in _SUBJECTS or not word.isalnum():
        return word
    if word[0].isdigit():
        return "<n>"
    return next((f"<{ending}>" for ending in ("ed", "ing", "ly", "nt", "s") if word.endswith(ending)), "<w>")


@lru_cache(maxsize=4096)
def _parts(token: str) -> tuple[str, str, str, str]:
    """The marks before a word, the word, its shape and the marks after it."""
    before, word, after = _EDGES.fullmatch(token[:40]).groups()  # type: ignore[union-attr]
    short, word = word.endswith("'s"), fold(word).replace("'", "")
    word = "and" if token == "n" else word
    return before[-1:], word, "<'s>" if short else _shape(word), after[-1:] if word else token[-1:]


def gap_cues(tokens: Sequence[str], at: int, since: int) -> list[str]:
    """For the gap before `tokens[at]`, in a sentence that began at `since`."""
    window = (_parts(tokens[n]) if 0 <= n < len(tokens) else ("", "$", "$", "") for n in range(at - 3, at + 4))
    (_, _, s3, _), (_, l2, s2, m2), (_, l1, s1, mark), (opens, r1, t1, n1), (_, r2, t2, n2), (_, r3, t3, n3), last = (
        window
    )
    joint = f"{mark}{opens}{'A' if tokens[at][:1].isupper() else ''}"
    behind = [_parts(token) for token in tokens[max(since, at - 12) : at]]
    ahead = []
    for token in tokens[at : at + 10]:
        ahead.append(_parts(token))
        if ahead[-1][3]:
            break
    stated = "".join(str(int(_has_verb(side))) for side in (behind, ahead))
    run = min(next((n for n, part in enumerate(reversed(behind[:-1]), 1) if part[3]), len(behind)), 5)
    opener = _parts(tokens[since])[2]
    plain = (
        *(f"l {l1}", f"r {r1}", f"lr {l1} {r1}", f"ll {l2} {l1}", f"rr {r1} {r2}", f"r2 {r2}", f"r3 {r3}"),
        *(f"st {s1} {t1}", f"stt {s1} {t1} {t2}", f"sst {s2} {s1} {t1}", f"sss {s3} {s2} {s1}", f"e {l1[-3:]}"),
        *(f"rt {r1} {t2}", f"tr {t1} {r2}", f"ttt {t1} {t2} {t3}", f"tttt {t1} {t2} {t3} {last[2]}"),
    )
    marked = (
        *("", f"r {r1}", f"l {l1}", f"t {t1}", f"s {s1}", f"tt {t1} {t2}", f"tr {t1} {r2}", f"t3 {t1} {t2} {t3}"),
        *(f"v {stated}", f"vt {stated} {t1}", f"run {run} {stated}", f"n {min(len(ahead), 5)} {ahead[-1][3]} {stated}"),
        *(f"m {m2}|{n1}|{n2}|{n3}", f"o {opener} {t1}", f"since {min(at - since, 6)} {t1}", f"end {ahead[-1][3]} {t1}"),
    )
    return [*plain, *(f"{joint}|{cue}" for cue in marked)]


def _has_verb(parts: Sequence[tuple[str, str, str, str]]) -> bool:
    return any(word in _FINITE or shape in ("<verb>", "<ed>", "<'s>", "i", "we", "ive") for _, word, shape, _ in parts)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(spell_out(text[:600]))[:_MOST_TOKENS]


def clause_cues(text: str) -> list[str]:
    """Its own words only: shown its neighbours too, the reader learnt where facts tend to stand, and did worse."""
    tokens = ["^", *_tokens(text), "$"]
    shapes = [_shape(token) for token in tokens]
    words = ["<n>" if token[0].isdigit() else token for token in tokens]
    feelings = (f"feels {min(len(claim.about), 2)}" for claim in read_stance(text[:600]).claims if claim.feeling)
    found = [
        *feelings,
        *words,
        *(f"{a} {b}" for a, b in pairwise(words)),
        *(" ".join(shapes[at : at + 3]) for at in range(len(shapes) - 2)),
        *(shape for shape in shapes if shape.startswith("<")),
    ]
    return list(dict.fromkeys(found))


def leaning_cues(clauses: Sequence[str], at: int) -> list[str]:
    before = _tokens(clauses[at - 1]) if at else []
    after = _tokens(clauses[at + 1]) if at + 1 < len(clauses) else []
    around = (
        *(f"before {word}" for word in before[:2] + before[-1:] or ["^"]),
        *(f"after {word}" for word in after[:2] + after[-1:] or ["$"]),
        *(f"opened {word}" for word in (_tokens(clauses[0])[:4] if at else ())),
    )
    return list(dict.fromkeys((*clause_cues(clauses[at]), *around)))


def name_cues(name: str) -> list[str]:
    edged = f"^{fold(name)[:30]}$"
    return [edged, *(edged[-size:] for size in (3, 4, 5)), f"words {min(len(name.split()), 3)}"]


def pair_cues(earlier: str, later: str) -> list[str]:
    old, new = read_stance(earlier), read_stance(later)
    old_words, new_words = _tokens(earlier), _tokens(later)
    shared = min(len(old.about & new.about), 3)
    left, added = min(len(old.about - new.about), 3), min(len(new.about - old.about), 3)
    holds = [all(claim.holds for claim in stance.claims) for stance in (old, new)]
    ends = any(claim.ends for claim in new.claims)
    values = [
        {shape for shape in map(_shape, words) if shape in ("<n>", "<day>", "<month>")}
        for words in (old_words, new_words)
    ]
    people = [topic(" ".join(w for w in words[:4] if _shape(w) == "<who>")) for words in (old_words, new_words)]
    signs = (
        f"holds {holds}",
        f"ends {ends} {new.updates} {new.adds}",
        f"values {sorted(values[0] & values[1])} {bool(values[0])} {bool(values[1])}",
        f"people {[bool(some) for some in people]} {people[0] == people[1]}",
        f"opens alike {old_words[:2] == new_words[:2]} {old_words[:3] == new_words[:3]}",
    )
    return list(
        dict.fromkeys(
            (
                *signs,
                *(f"{sign} {shared}" for sign in signs),
                *(f"{sign} {left}" for sign in signs),
                f"words {shared} {left} {added}",
                *(f"gone {word}" for word in old_words if word not in new_words),
                *(f"new {word}" for word in new_words if word not in old_words),
                *(f"both {word}" for word in new_words if word in old_words),
                *(f"later {a} {b}" for a, b in pairwise(["^", *map(_shape, new_words)])),
            )
        )
    )
