"""Cutting text into sentences, and spelling it one way for the patterns that read it."""

import re
from collections.abc import Iterator

from tinytalk.language.words import fold

_STRAIGHT = str.maketrans("‘’ʼ´“”\u00a0：", "''''\"\" :")
_ABBREVIATIONS = frozenset(
    ("dr", "mr", "mrs", "ms", "mx", "prof", "st", "sr", "jr", "mt", "rev", "vs", "cf", "approx", "apt", "dept", "ext")
)
# These are words too, unless they have a capital or stand before a number.
_RANKS = frozenset(("Gen", "Capt", "Col", "Lt", "Sgt"))
_BEFORE_A_NUMBER = re.compile(
    r"(?:nos?|pp?|art|sec|ref|tel|figs?|vol|ca|jan|feb|mar|apr|aug|sept?|oct|nov|dec)\.\s\d", re.I
)
_BREAK = re.compile(r"(?<![.!?…])[.!?…]++[\"”’')\]*]*+(?=\s)|[。！？]++[」』”）]*+|\n")
_NEXT = re.compile(r"\s*+(\S?)")
_WORD_BEFORE = re.compile(r"(?<![\w'’])[^\W\d_]+\Z")
_SHORT_FORMS = {
    "cannot": "can not",
    "can't": "can not",
    "won't": "will not",
    "ain't": "am not",
    "i'm": "i am",
    "let's": "let us",
    "u": "you",
    "pls": "please",
    "plz": "please",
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


def both_ends(text: str, each: int) -> str:
    """Without the middle of a long text. The person's own words stand before or after what they paste."""
    return text if len(text) <= 2 * each else f"{text[:each]}\n{text[-each:]}"


def sentence_spans(text: str, *, prose: bool = False) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. The stop in "Dr. Okafor" or "e.g. this" ends none.

    In a message a line's end is a sentence's end, and the next may start in lower case. In `prose`, such as a
    paragraph of a document, lines are only wrapped and a sentence never starts in lower case.
    """
    ends = [mark.end() for mark in _BREAK.finditer(text) if _ends_sentence(text, mark, prose)]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end]
        if length := len(piece.strip()):
            first = end - len(piece.lstrip())
            spans.append((first, first + length))
    return spans


def sentences(text: str, *, prose: bool = False) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, prose=prose)]


def pieces(text: str, longest: int) -> Iterator[str]:
    """For text with no full stop in sight: each piece ends at the last pause that fits."""
    start = 0
    while len(text) - start > longest:
        limit = start + longest
        pauses = (text.rfind(pause, start + longest // 3, limit) + 1 for pause in ("\n", "; ", ", ", " "))
        end = next((at for at in pauses if at), limit)
        if piece := text[start:end].strip():
            yield piece
        start = end
    if rest := text[start:].strip():
        yield rest


def _ends_sentence(text: str, mark: re.Match[str], prose: bool) -> bool:
    if mark[0] == "\n":
        return not prose
    if mark[0][0] in "。！？":
        return True
    following = _NEXT.match(text, mark.end())
    if (prose or mark[0] == "…") and following and following[1].islower():
        return False
    return mark[0] != "." or not _abbreviates(text, mark.start())


def _abbreviates(text: str, stop: int) -> bool:
    word = _WORD_BEFORE.search(text, max(0, stop - 8), stop)
    if word is None:
        return False
    if _BEFORE_A_NUMBER.match(text, word.start()):
        return True
    if len(word[0]) > 1:
        return word[0].lower() in _ABBREVIATIONS or word[0] in _RANKS
    initial = word[0].isupper() or text[word.start() - 1 : word.start()] == "."
    return initial and not text.startswith((" I ", " I'", " I’", " My ", " The ", " What", " Remember"), stop + 1)
