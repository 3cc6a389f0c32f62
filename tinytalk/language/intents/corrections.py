"""Repairs of what was just said: "no wait, it's Tuesday", "sorry, 45 not 54"."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from tinytalk.language.negation import has_negation
from tinytalk.language.sentences import straighten
from tinytalk.language.words import STOP_WORDS, fold, terms
from tinytalk.models.backend import Embedder

_LONGEST = 160
_LONGEST_BARE = 5
_FEW_WORDS = 3
_NEARLY_SPELT = 0.8
_OF_A_KIND, _CLEAR_LEAD = 0.5, 0.1
_ADMITS = (
    r"wait|sorry|oops|whoops|hang on|hold on|i meant?|correction|typo|scratch that|make (?:that|it)"
    r"|change (?:that|it) to|my (?:mistake|bad)|(?:that |it )?should (?:be|say|have been)|that'?s wrong"
    r"|update (?:that|it)(?: to)?"
)
# A dash that touches a figure is its sign.
_OPENER = re.compile(rf"(?:(?:no+|nope|ah|oh|actually|it'?s|it is|{_ADMITS})\b(?:[,.:;!\s]|-(?!\d))*)+", re.I)
_JUST_IT_IS = re.compile(r"(?:(?:oh|ah),? )?(?:it'?s|it is)\W*", re.I)
_CONTRADICTS = re.compile(r"\b(?:no+|nope|actually)\W+its?\b", re.I)
_SWAPS = (
    re.compile(r"not (?P<old>.+?)(?:,|;| but| it'?s| it is| i meant?)+ (?P<new>.+)", re.I),
    re.compile(r"(?P<new>.+?),? (?:not|rather than|instead of) (?P<old>.+)", re.I),
)
_TAKES_BACK = re.compile(
    r"(?:(?:no|oh|oops|wait|actually|sorry|please|pls),? )*(?:(?:do ?n'?o?t) (?:save|keep|remember|store)"
    r"|scratch|undo|unsave|forget(?= that)) (?:that|it|this)(?:,? (?:please|pls))?[.!]*",
    re.I,
)
_FIGURE = r"(?:(?<!\w)[-−+])?\d+(?:[.,:]\d+)*"
_TOKEN = re.compile(rf"{_FIGURE}|[^\W\d_]+(?:['’-][^\W\d_]+)*")
_NAMES_NO_VALUE = re.compile(
    r"(?:(?:please|pls|can you|could you|no),? )*(?:update|correct|change|fix|amend) "
    r"(?:(?:that|this|it) in your memory|(?:that|this|the|your|my) memory)[ ,]*(?:please)?[.!?]*"
    r"|(?:please )?update that[.!]*",
    re.I,
)


@dataclass(frozen=True)
class Correction:
    value: str
    """What is right instead."""
    wrong: str | None = None
    """What it takes the place of, if the message says: "45, not 54"."""
    admits: bool = False
    """It owns up to a slip, as "sorry" and "I meant" do. "Oh" and "actually" open other remarks too."""
    contradicts: bool = False
    """ "No, it's…"."""

    def bears_on(self, statement: str) -> bool:
        """Whether it is plainly meant to correct this, even if it is not plain how."""
        said = terms(f"{self.value} {self.wrong or ''}")
        shares = not set(said).isdisjoint(terms(statement)) and len(self.value.split()) <= _LONGEST_BARE
        return self.admits and (len(said) == len(self.value.split()) == 1 or shares)

    def is_about(self, statement: str) -> bool:
        """What it repeats of the statement is one unbroken stretch, so it has no other person and no other sense."""
        known = set(terms(statement))
        repeated = [word for word in _telling(self.value) if _is_person_or_denial(word) or known & set(terms(word))]
        return f" {' '.join(repeated)} " in f" {' '.join(_telling(statement))} " or not repeated


def asks_for_an_update(text: str) -> bool:
    """Without saying to what."""
    return bool(_NAMES_NO_VALUE.fullmatch(straighten(text).strip()))


def takes_it_back(text: str) -> bool:
    return bool(_TAKES_BACK.fullmatch(straighten(text).strip()))


def may_take_it_back(text: str) -> bool:
    """The same with a few other words, which could change what it means."""
    said = straighten(text).strip()
    found = _TAKES_BACK.search(said) if len(said) <= _LONGEST and "?" not in said else None
    return bool(found and len(said.split()) - len(found[0].split()) <= _FEW_WORDS)


def read_correction(text: str) -> Correction | None:
    """For a message that may repair the one before it."""
    text = straighten(text).strip()
    if len(text) > _LONGEST or text.endswith("?") or "\n" in text:
        return None
    opener = found[0] if (found := _OPENER.match(text)) else ""
    # "It's Tuesday" may be a repair, and "it's boiling out and I am melting" is only a remark.
    if _JUST_IT_IS.fullmatch(opener) and len(text.split()) > _LONGEST_BARE:
        return None
    value, admits = text[len(opener) :].rstrip(" .!"), bool(re.search(_ADMITS, opener, re.I))
    swap = _SWAPS[0].fullmatch(value) or _SWAPS[1].fullmatch(value)
    if swap and not has_negation(swap["new"]):
        return Correction(swap["new"], swap["old"], admits)
    return Correction(value, None, admits, bool(_CONTRADICTS.search(opener))) if opener and value else None


def amended(old: str, correction: Correction, embedder: Embedder | None) -> str | None:
    """The statement with one word, figure or name put right, if it is plain which. Days and hours are `dates`' job."""
    held, said = list(_TOKEN.finditer(old)), _TOKEN.findall(correction.value)
    words = [token[0] for token in held]
    if correction.wrong:
        change = _as_named(words, said, _TOKEN.findall(correction.wrong))
    else:
        change = _one_word(words, said, correction, embedder)
    if change is None:
        return None
    at, new = change
    return old[: held[at].start()] + " ".join(new) + old[held[at + len(new) - 1].end() :]


def _as_named(words: Sequence[str], said: Sequence[str], wrong: Sequence[str]) -> tuple[int, Sequence[str]] | None:
    """Any words before the new ones must be those that stand before the wrong ones."""
    context, new = said[: -len(wrong)], said[-len(wrong) :]
    places = [at for at, differing in _laid_over(words, [*context, *wrong]) if not differing]
    names_a_value = len(new) == len(wrong) and not STOP_WORDS.issuperset(map(fold, new))
    return (places[0] + len(context), new) if wrong and names_a_value and len(places) == 1 else None


def _one_word(
    words: Sequence[str], said: Sequence[str], correction: Correction, embedder: Embedder | None
) -> tuple[int, Sequence[str]] | None:
    """All that is said must repeat the statement, but for one word. That is a figure, or else it comes last."""
    sure = correction.admits or correction.contradicts
    if not (pairs := _swaps(words, said)) or not (sure or len(said) == 1):
        return None
    places = [at for at, new in pairs.items() if _is_figure(new) or _nearly_spelt(words[at], new)]
    if sure and not places:
        places = [at for at, new in pairs.items() if words[at].istitle() and new.istitle() and at]
    if sure and not places and embedder:
        places = _of_its_kind(said[-1], {at: words[at] for at in pairs}, embedder)
    return (places[0], [pairs[places[0]]]) if len(places) == 1 else None


def _swaps(words: Sequence[str], said: Sequence[str]) -> dict[int, str]:
    """By place in the statement, the one word of what was said that could go there."""
    single = ((at, differing[0]) for at, differing in _laid_over(words, said) if len(differing) == 1)
    pairs = {at + one: said[one] for at, one in single if one == len(said) - 1 or _is_figure(said[one])}
    return {at: new for at, new in pairs.items() if _could_swap(words[at], new) and fold(new) not in map(fold, words)}


def _laid_over(words: Sequence[str], said: Sequence[str]) -> list[tuple[int, list[int]]]:
    """For each place in the statement where the words could start, which of them differ from it."""
    return [
        (at, [n for n, word in enumerate(said) if fold(word) != fold(words[at + n])])
        for at in range(len(words) - len(said) + 1)
    ]


def _could_swap(old: str, new: str) -> bool:
    plain = STOP_WORDS.isdisjoint((fold(old), fold(new))) and not has_negation(f"{old} {new}")
    return plain and _is_figure(old) == _is_figure(new)


def _telling(text: str) -> list[str]:
    words = (word for word in _TOKEN.findall(fold(text)) if not _is_figure(word))
    return [word for word in words if terms(word) or _is_person_or_denial(word)]


def _is_person_or_denial(word: str) -> bool:
    return word.partition("'")[0] in ("i", "we", "my", "our") or has_negation(word)


def _is_figure(word: str) -> bool:
    return word[-1].isdigit()


def _nearly_spelt(old: str, new: str) -> bool:
    return difflib.SequenceMatcher(None, fold(old), fold(new)).ratio() >= _NEARLY_SPELT


def _of_its_kind(new: str, words: dict[int, str], embedder: Embedder) -> list[int]:
    """The place of the one word that is much like the new one, as "red" is like "blue"."""
    vectors = embedder.embed([new, *words.values()])
    (best, at), (second, _), *_ = sorted([*zip(vectors[1:] @ vectors[0], words, strict=True), (0, 0)], reverse=True)
    return [at] if best >= _OF_A_KIND and best - second >= _CLEAR_LEAD else []
