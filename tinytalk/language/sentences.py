"""Cutting text into sentences, and spelling it one way for the patterns that read it."""

import re

from tinytalk.language.words import fold

_STRAIGHT = str.maketrans("‘’ʼ´“”\u00a0：", "''''\"\" :")
_ABBREVIATIONS = frozenset(
    ("dr", "mr", "mrs", "ms", "mx", "prof", "st", "sr", "jr", "mt", "rev", "vs", "approx", "apt", "dept", "ext")
)
_BREAK = re.compile(r"(?<![.!?])[.!?]++[\"”’')\]*]*+(?=\s)|\n")
_WORD_BEFORE = re.compile(r"(?<![\w'’])[^\W\d_]+\Z")
_SHORT_FORMS = {
    "cannot": "can not",
    "can't": "can not",
    "won't": "will not",
    "ain't": "am not",
    "i'm": "i am",
    "let's": "let us",
    "u": "you",
    "anymore": "any more",
    **{f"{verb}n't": f"{verb} not" for verb in ("do", "does", "did", "is", "are", "was", "were", "have", "has")},
    **{f"{verb}n't": f"{verb} not" for verb in ("would", "could", "should", "must")},
    **{
        f"{word}'s": f"{word} is"
        for word in ("what", "who", "where", "when", "how", "that", "there", "it", "he", "she")
    },
    **{f"{word}'re": f"{word} are" for word in ("we", "you", "they", "what")},
    **{f"{word}'ve": f"{word} have" for word in ("i", "we", "you", "they")},
    **{f"{word}'ll": f"{word} will" for word in ("i", "we", "you", "they")},
    **{f"{word}'d": f"{word} would" for word in ("i", "we", "you", "they")},
}
_WORDS_OF_THEIR_OWN = ("were", "well", "ill", "id", "wed", "its", "lets")
_SHORT_FORMS |= {
    bare: full for short, full in _SHORT_FORMS.items() if (bare := short.replace("'", "")) not in _WORDS_OF_THEIR_OWN
}
_TOKEN = re.compile(r"[a-z']+")


def straighten(text: str) -> str:
    """With straight quotes. Every character keeps its place, so a match here can be cut from the original."""
    return text if text.isascii() else text.translate(_STRAIGHT)


def spell_out(text: str) -> str:
    """Lower case, single spaces and no contractions, whether or not their apostrophes were typed."""
    return _TOKEN.sub(lambda word: _SHORT_FORMS.get(word[0], word[0]), " ".join(fold(straighten(text)).split()))


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. The stop in "Dr. Okafor" or "e.g. this" ends none."""
    ends = [mark.end() for mark in _BREAK.finditer(text) if mark[0] != "." or not _abbreviates(text, mark.start())]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end]
        if length := len(piece.strip()):
            first = end - len(piece.lstrip())
            spans.append((first, first + length))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _abbreviates(text: str, stop: int) -> bool:
    word = _WORD_BEFORE.search(text, max(0, stop - 8), stop)
    if word is None:
        return False
    if len(word[0]) > 1:
        return word[0].lower() in _ABBREVIATIONS
    initial = word[0].isupper() or text[word.start() - 1 : word.start()] == "."
    return initial and not text.startswith((" I ", " I'", " I’", " My ", " The ", " What", " Remember"), stop + 1)
