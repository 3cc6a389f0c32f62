"""What a message or a memory says, stretch by stretch, from one pass of the trained encoder."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise, takewhile
from typing import TYPE_CHECKING

import numpy as np

from tinytalk.errors import TinyTalkError
from tinytalk.language.learned.labels import NOT_THEIR_OWN, TELLING, About, Effect, Kind, Mark, Slot
from tinytalk.language.words import is_unspaced, word_count
from tinytalk.progress import Report

if TYPE_CHECKING:
    from tinytalk.language.learned.encoder import Encoder, Tags

__all__ = ["About", "Context", "Effect", "Kind", "Reader", "Reading", "Slot", "Stretch", "load_reader"]

LIKELY = 0.5

_MAY_BE_DELICATE, _MAY_NOT_BE_NOW, _A_SECRET = 0.1, 0.3, 0.9
_MAY_GO_ON = 0.1
_SURELY_UNWANTED, _SURELY_EVERY_REPLY, _SURELY_A_LIMIT = 0.8, 0.7, 0.8
_FOR_A_FACT = 3.5
"""Added to the log odds of a token that may tell something, so that a doubtful fact gets a stretch of its own."""
_LONGEST_READ = 20_000
_A_TASK_OF_THEIR_OWN = 6
"""So many words in the person's own voice end a role-play that nobody said was over."""
_A_FOLLOW_UP = 8
_HEADING = re.compile(r"([^:\n]+):\s")
_WORD = re.compile(r"\w")
_MARK_AT = {mark: at for at, mark in enumerate(Mark)}


@dataclass(frozen=True, kw_only=True)
class Stretch:
    start: int
    words: str
    chances: Mapping[Kind, float]
    slots: Mapping[Slot, float]
    about: About = About.ME
    value: str = ""
    """Of its slot."""
    subjects: tuple[str, ...] = ()
    """The words in it that name a person, a pet, a project or a trip."""
    apart: float = 1.0
    """The chance that it is apart from the stretch before."""
    leans: float = 0.0
    """The chance that it does not say whom or what it is about."""
    now: bool = False
    """It is plainly so now: not past, future, temporary, conditional, wished or hearsay."""
    delicacy: float = 0.0
    secret: bool = False
    unwanted: tuple[str, ...] = ()
    """The things in it that are never to be suggested."""
    every_reply: float = 0.0
    """The chance that it is a wish about how replies are written, whatever their subject."""
    limits: float = 0.0
    """The chance that it is a circumstance that rules things out without naming them."""

    @property
    def end(self) -> int:
        return self.start + len(self.words)

    @property
    def telling(self) -> float:
        """The chance that it is worth keeping."""
        return sum(self.chances[kind] for kind in TELLING)

    @property
    def kind(self) -> Kind:
        """What it is, if it is worth keeping."""
        return max(TELLING, key=self.chances.__getitem__)

    @property
    def slot(self) -> Slot:
        return max(Slot, key=self.slots.__getitem__)

    @property
    def fiction_or_paste(self) -> float:
        """The chance that it is pasted, quoted, fiction, role-play or a supposition."""
        return sum(self.chances[kind] for kind in NOT_THEIR_OWN)

    @property
    def delicate(self) -> bool:
        return self.delicacy >= _MAY_BE_DELICATE

    @property
    def own_voice(self) -> bool:
        return self.fiction_or_paste < LIKELY


@dataclass(frozen=True)
class Reading:
    text: str
    stretches: tuple[Stretch, ...]
    """There is always one."""
    telling: float = 0.0
    """The chance that any of it is worth keeping."""
    unread: bool = False
    """The encoder did not see it, so its one stretch says nothing."""

    def chance(self, kind: Kind) -> float:
        """That some stretch is of this kind."""
        return max(stretch.chances[kind] for stretch in self.stretches)

    def has(self, kind: Kind) -> bool:
        return self.chance(kind) >= LIKELY

    @property
    def main(self) -> Stretch:
        return max(self.stretches, key=lambda stretch: stretch.telling)

    @property
    def told(self) -> list[Stretch]:
        """The stretches that say what a memory is for."""
        main = self.main
        return [stretch for stretch in self.stretches if stretch is main or stretch.telling >= LIKELY]

    @property
    def is_a_plan(self) -> bool:
        """And nothing else, so it is over after its day."""
        return not self.unread and all(stretch.kind is Kind.PLAN for stretch in self.told)

    @property
    def is_about_every_reply(self) -> bool:
        return any(stretch.every_reply >= _SURELY_EVERY_REPLY for stretch in self.told)

    @property
    def is_a_limit(self) -> bool:
        return any(stretch.limits >= _SURELY_A_LIMIT for stretch in self.told)

    @property
    def subjects(self) -> list[str]:
        return [subject for stretch in self.stretches for subject in stretch.subjects]

    @property
    def headed(self) -> bool:
        """It stands under a heading that is no subject or slot, such as "No longer true:", and so may mean anything."""
        heading = _HEADING.match(self.text)
        return bool(heading and heading[1] not in list(Slot) and not any(s in heading[1] for s in self.subjects))

    def across(self, words: str) -> list[Stretch]:
        """The stretches that hold some of these words, or all of them if the words are not in the text."""
        start = self.text.rfind(words)
        found = [s for s in self.stretches if start >= 0 and s.start < start + len(words) and s.end > start]
        return found or list(self.stretches)


@dataclass(frozen=True)
class Context:
    """What the conversation so far means for the next message."""

    before: str = ""
    """The last message or, during a role-play, the one that began it."""
    in_a_scene: bool = False
    subject: str = ""
    """Whom or what a follow-up would be about."""

    def after(self, reading: Reading) -> "Context":
        if reading.has(Kind.OPENS_A_SCENE):
            return Context(reading.text, in_a_scene=True)
        own = sum(word_count(stretch.words) for stretch in reading.stretches if stretch.own_voice)
        moved_on = reading.has(Kind.ENDS_A_SCENE) or (own >= _A_TASK_OF_THEIR_OWN and not reading.has(Kind.FICTION))
        if self.in_a_scene and not moved_on:
            return self
        if subjects := reading.subjects:
            # A trip or a project goes by several names, and two people do not.
            one_thing = reading.main.about in (About.TRIP, About.PROJECT)
            return Context(reading.text, subject=subjects[0] if one_thing else only_one(subjects))
        follows_up = word_count(reading.text) <= _A_FOLLOW_UP or any(s.leans >= LIKELY for s in reading.told)
        return Context(reading.text, subject=self.subject * follows_up)


def only_one(subjects: list[str]) -> str:
    """The fullest of several ways to name one subject, or nothing if they may be two."""
    fullest = max(subjects, key=len, default="")
    return fullest if all(each.casefold() in fullest.casefold() for each in subjects) else ""


class Reader:
    """Without its encoder it finds nothing in any text, so nothing is offered, cut or replaced unasked."""

    def __init__(self, encoder: "Encoder | None", fault: str = "") -> None:
        self._encoder, self.fault = encoder, fault
        self._read = lru_cache(maxsize=2048)(self._read_anew)

    def read(self, text: str, context: Context | None = None) -> Reading:
        return self._read(text, context.before if context else "")

    def effect(self, earlier: str, later: str) -> Mapping[Effect, float]:
        """What the later statement does to the earlier one."""
        if self._encoder is None:
            return dict.fromkeys(Effect, 0.0) | {Effect.UNRELATED: 1.0}
        return self._encoder.judge(earlier, later)

    def _read_anew(self, text: str, before: str) -> Reading:
        tags = self._encoder.tag(text, before) if self._encoder and len(text) <= _LONGEST_READ else None
        if tags is None or not tags.spans:
            nothing = dict.fromkeys(Kind, 0.0) | {Kind.NOTHING: 1.0}
            blank = Stretch(start=0, words=text, chances=nothing, slots=dict.fromkeys(Slot, 0.0))
            return Reading(text, (blank,), unread=True)
        starts = [*_starts(text, tags), len(tags.spans)]
        telling = sum(chance for kind, chance in zip(Kind, tags.whole.tolist(), strict=True) if kind in TELLING)
        return Reading(text, tuple(_stretch(text, tags, slice(*rows)) for rows in pairwise(starts)), telling)


def load_reader(report: Report, threads: int | None = None) -> Reader:
    try:
        from tinytalk.language.learned.encoder import load_encoder

        return Reader(load_encoder(report, threads))
    except (TinyTalkError, OSError, ImportError) as error:
        return Reader(None, f"The reader did not load, so nothing is offered and no change is noticed. {error}")


def _starts(text: str, tags: "Tags") -> list[int]:
    """The likeliest division into stretches of one kind each, by Viterbi's method."""
    begins = tags.marks[:, _MARK_AT[Mark.BEGINS]].clip(0.02, 0.999)
    fits = (np.log(tags.kind + 1e-6) + _FOR_A_FACT * np.isin(list(Kind), TELLING)) / 2
    best, cuts = fits[0], [[0]] * len(Kind)
    for at, ((_, last_end), (start, _)) in enumerate(pairwise(tags.spans), 1):
        if _WORD.search(text, last_end, start):
            # The unread middle of a long text belongs to no stretch.
            best, cuts = np.zeros_like(best), [[*cuts[int(best.argmax())], at]] * len(Kind)
        elif _may_cut(text, last_end, start):
            cut, anew = best.max() + np.log(begins[at] / (1 - begins[at])), [*cuts[int(best.argmax())], at]
            cuts = [anew if is_better else kept for is_better, kept in zip((cut > best).tolist(), cuts, strict=True)]
            best = np.maximum(best, cut)
        best = best + fits[at]
    return cuts[int(best.argmax())]


def _may_cut(text: str, last_end: int, start: int) -> bool:
    """At a space, or where none is used. Never inside a word, a figure or an address."""
    if start >= len(text) or (last_end == start and text[start - 1].isspace()):
        return False
    return last_end < start or (is_unspaced(text[start]) and not text[start - 1].isascii()) or text[start - 1] in '"“—'


def _stretch(text: str, tags: "Tags", rows: slice) -> Stretch:
    spans, marks = tags.spans[rows], tags.marks[rows]
    start, end = spans[0][0], spans[-1][1]
    average = dict(zip(Mark, marks.mean(axis=0).tolist(), strict=True))

    unspaced = np.array([is_unspaced(text[at : at + 1] or " ") for at, _ in spans])

    def marked(mark: Mark, least: float = LIKELY) -> list[str]:
        chances = marks[:, _MARK_AT[mark]]
        inside = chances >= LIKELY
        # With no space to show where a name ends, a doubtful character after it belongs to it.
        inside[1:] |= inside[:-1] & (chances[1:] >= _MAY_GO_ON) & unspaced[1:]
        runs = (list(run) for is_marked, run in groupby(range(len(spans)), inside.__getitem__) if is_marked)
        sure = (run for run in runs if chances[run].max() >= least)
        return list(filter(None, (_whole_words(text, spans[run[0]][0], spans[run[-1]][1]) for run in sure)))

    stretch = Stretch(
        start=start,
        words=text[start:end].rstrip(),
        chances=dict(zip(Kind, tags.kind[rows].mean(axis=0).tolist(), strict=True)),
        slots=dict(zip(Slot, tags.slot[rows].mean(axis=0).tolist(), strict=True)),
        about=list(About)[int(tags.about[rows].mean(axis=0).argmax())],
        value=next(iter(marked(Mark.VALUE)), ""),
        subjects=tuple(dict.fromkeys(marked(Mark.SUBJECT))),
        apart=float(marks[0, _MARK_AT[Mark.BEGINS]]) if rows.start else 1.0,
        leans=average[Mark.LEANS],
        now=average[Mark.NOT_NOW] < _MAY_NOT_BE_NOW,
        delicacy=average[Mark.DELICATE],
        secret=average[Mark.SECRET] >= _A_SECRET,
        unwanted=tuple(dict.fromkeys(marked(Mark.UNWANTED, _SURELY_UNWANTED))),
        every_reply=average[Mark.EVERY_REPLY],
        limits=average[Mark.A_LIMIT],
    )
    return stretch if stretch.own_voice else replace(stretch, subjects=())


def _whole_words(text: str, start: int, end: int) -> str:
    """A name is often several tokens, and must not lose a letter."""
    while start > 0 and text[start - 1].isalnum() and not is_unspaced(text[start - 1]):
        start -= 1
    while end < len(text) and text[end].isalnum() and not is_unspaced(text[end]):
        end += 1
    words = re.sub(r"^\W+|(?:['’]s?)?\W*$", "", text[start:end])
    # Many scripts write a last vowel as a mark, which a pattern does not count as a letter.
    after = text[text.index(words, start) + len(words) :]
    return words + "".join(takewhile(lambda letter: unicodedata.category(letter)[0] == "M", after if words else ""))
