"""The one comparison of an old statement with a new one, for saves, offers, /tidy and later news.

Replacing takes the person's statement about the present, for the same subject, and words that show both to be about
one thing. The reader's opinion alone is only ever enough for a question.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from typing import Protocol

from tinytalk.language.facts.keys import describe_key
from tinytalk.language.facts.statements import same_value
from tinytalk.language.negation import denies, has_negation
from tinytalk.language.particulars import COMMON_VERBS, figures, has_a_telling_one, pieces, things
from tinytalk.language.reading import LIKELY, About, Effect, Kind, Reader, Reading, Slot, Stretch
from tinytalk.language.sameness import gist
from tinytalk.language.stemming import telling_words
from tinytalk.language.vocabulary import KIN, LANDS, LANGUAGES, PEOPLE
from tinytalk.language.words import stems, terms, word_count, words

_ONE_AT_A_TIME = (Slot.PRONOUNS, Slot.HOME, Slot.JOB, Slot.EMPLOYER, Slot.AGE)
_WORK = frozenset({"job", "employer"})
_AN_ITEM, _NO_ROOM_FOR_TALK = 3, 12
_AS_A_CHANGE, _AGREES, _SURE = 0.2, 0.7, 0.9
_RELATED, _NO_SLOT, _NEXT_TO_NOTHING = 0.5, 0.7, 0.2
_OWN = frozenset({"i", "im", "ive", "my", "we", "our"})
_LANGUAGES = frozenset(stems(sorted(LANGUAGES)))
_PEOPLE, _NAMES = frozenset(stems(sorted(PEOPLE))), ("name", "nickname")
_EXACT_KEYS = ("password", "passphrase", "passcode", "token", "_key")
"""Where letter case and punctuation are part of the value."""
_SAYS_IT_IS_A_NAME = re.compile(r"\b(?:name[ds]?|call(?:ed)?|goes by|go by|known as)\b", re.I)
_ADDS = re.compile(r"\b(?:also|as well|in addition|on top of|too\W*$)", re.I)
"""These say that what was true still is."""
_NARROWS = re.compile(r"(?:['’]s| at| in| on| from| with| when| during) (.+)")
"""After a thing's name, these may pick out one part or one case of it."""
_A_NAME = re.compile(r"(?<=[a-z] )(?:[A-Z]\w+(?: [A-Z]\w+)*|\d{4}s)")


class Told(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def values(self) -> Mapping[str, str]: ...


@dataclass(frozen=True)
class Words:
    """A statement that is not a memory yet, or one fact of a memory."""

    text: str
    values: Mapping[str, str] = field(default_factory=dict)


class Relation(StrEnum):
    SAME = "the same"
    REPLACES = "replaces"
    ASK = "may replace"
    LATER_NEWS = "later news"
    UNRELATED = "unrelated"


@dataclass(frozen=True)
class Comparison:
    relation: Relation
    evidence: str = ""
    chance: float = 1.0
    """That the old statement is outdated, or repeated."""

    @property
    def outdates(self) -> bool:
        return self.relation in (Relation.REPLACES, Relation.ASK)


def compare(old: Told, new: Told, reader: Reader) -> Comparison:
    if changed := changed_keys(old, new):
        doubt = _doubt_on_a_key(changed[0], old, new, reader)
        relation = Relation.ASK if doubt else Relation.REPLACES
        return Comparison(relation, doubt or f"both give the {describe_key(changed[0])}")
    if gist(old.text) == gist(new.text):
        return Comparison(Relation.SAME, "the words are the same")
    if (
        old.values
        and new.values
        and old.values.keys().isdisjoint(new.values)
        and not {*old.values, *new.values} <= _WORK
    ):
        return Comparison(Relation.UNRELATED, "they give different things", 0.0)
    if _are_opposites(old.text, new.text):
        return Comparison(Relation.REPLACES, "it says the opposite")
    effect = reader.effect(old.text, new.text)
    outdated = effect[Effect.OUTDATES]
    if effect[Effect.SAME] >= LIKELY:
        return Comparison(Relation.SAME, "the reader takes them to mean the same", effect[Effect.SAME])
    earlier, later = reader.read(old.text), reader.read(new.text)
    slot = _shared_slot(earlier, later, reader)
    if slot or _may_outdate(earlier, later, effect):
        evidence = f"both give the {slot}" if slot else _one_thing(old, new, reader, outdated)
        outdated = 1.0 if slot else outdated
        if evidence and not _says_more(old, new, reader):
            return Comparison(Relation.REPLACES, evidence, outdated)
        return Comparison(Relation.ASK, "the reader takes it for a change", outdated)
    related = effect[Effect.UNRELATED] < _RELATED or not old.values.keys().isdisjoint(new.values)
    return Comparison(Relation.LATER_NEWS if related else Relation.UNRELATED, chance=outdated)


def may_replace_unannounced(old: Told, new: Told, reader: Reader) -> bool:
    """Whether `compare` could replace any part of the old one, though no change is reported. It judges no pair."""
    main = reader.read(new.text).main
    opposed = any(denies(word) or word == "hate" for word in (*gist(old.text), *gist(new.text)))
    return bool(new.values) or main.slot in _ONE_AT_A_TIME or main.kind is Kind.WISH or opposed


def is_news(old: Told, new: Told, reader: Reader) -> bool:
    """Without its encoder the reader rules nothing out."""
    if reader.fault:
        return True
    relation = compare(old, new, reader).relation
    earlier, later = reader.read(old.text).main, reader.read(new.text).main
    # "My brother lives in Ghent too" is the same fact about someone else.
    stranger = bool(later.subjects) and set(terms(" ".join(later.subjects))).isdisjoint(terms(old.text))
    alike = earlier.slot is later.slot is not Slot.NONE or (stranger and later.kind is not Kind.CHANGE)
    anothers = earlier.about is About.ME and later.about is About.PERSON and alike
    return relation is not Relation.UNRELATED and not (anothers and relation in (Relation.LATER_NEWS, Relation.SAME))


def takes_the_slot(earlier: Reading, later: Reading, reader: Reader) -> bool:
    """Of two statements that fill one slot: the later gives another value, and not just a second one in passing."""
    value = set(terms(later.main.value))
    if value <= set(terms(earlier.text)) or set() < set(terms(earlier.main.value)) <= value:
        return False
    if _ADDS.search(later.text):
        return False
    only_its_value = len(set(terms(later.text)) - value - COMMON_VERBS) <= 1
    # "Ich wohne jetzt in Bremen" repeats the old words, but for small ones and the value. "Auch" is a small one too.
    if later.has(Kind.CHANGE) and set(stems(telling_words(later.text))) <= value | set(terms(earlier.text)):
        return only_its_value or reader.effect(earlier.text, later.text)[Effect.BOTH_TRUE] < _AS_A_CHANGE
    needed = _AS_A_CHANGE if later.has(Kind.CHANGE) else LIKELY
    return only_its_value or reader.effect(earlier.text, later.text)[Effect.OUTDATES] >= needed


def changed_keys(old: Told, new: Told) -> list[str]:
    """The keys to which the two give different values."""

    def same(key: str, one: str, other: str) -> bool:
        return one == other if key.endswith(_EXACT_KEYS) else same_value(one, other)

    return [key for key, value in new.values.items() if key in old.values and not same(key, value, old.values[key])]


def _may_outdate(earlier: Reading, later: Reading, effect: Mapping[Effect, float]) -> bool:
    """It takes less if the new statement reports a change, and more if it is about someone else."""
    if not later.has(Kind.CHANGE):
        holds = _holds_now(later) or later.main.kind is Kind.PLAN
        anothers = earlier.main.about is About.ME and later.main.about is About.PERSON
        anothers |= bool(later.subjects) and things(earlier.text).isdisjoint(things(later.text))
        return holds and effect[Effect.OUTDATES] >= (_SURE if anothers else LIKELY)
    named, known = things(later.text), things(earlier.text)
    if set() < named <= known and has_negation(earlier.text) and not has_negation(later.text):
        return True
    in_its_words = bool(named & known) and len(named - known) <= 1 and effect[Effect.BOTH_TRUE] < _SURE
    one_swapped = len(named - known) == len(known - named) == 1 and terms(later.text)[:2] == terms(earlier.text)[:2]
    return in_its_words or one_swapped or effect[Effect.OUTDATES] >= _AS_A_CHANGE


def _doubt_on_a_key(key: str, old: Told, new: Told, reader: Reader) -> str:
    """Why a shared key is not evidence enough, if it is not."""
    reading, value = reader.read(new.text), new.values[key]
    held = reading.across(value)
    bare = not reading.unread and len(terms(new.text)) <= len(terms(key)) + 2 and new.text.rstrip(".").endswith(value)
    if not (bare or all(stretch.now or stretch.kind is Kind.PLAN for stretch in held)):
        return "it may not hold now"
    if key == "name" and not _SAYS_IT_IS_A_NAME.search(new.text):
        return "it does not say that it is a name"
    if key in _NAMES and not _PEOPLE.isdisjoint(terms(new.text)):
        return "it may be only what some people say"
    if key == "home" and not reading.has(Kind.CHANGE) and _is_a_land(value) != _is_a_land(old.values[key]):
        return "one place may lie in the other"
    if key in _ONE_AT_A_TIME and all(each.slots[Slot.NONE] >= _NO_SLOT for each in held):
        return f"it may not give the {key}"
    if key.partition("_")[0] in KIN and reading.main.kind is not Kind.CHANGE:
        return "one can have two such relatives"
    if key in PEOPLE and reader.effect(old.text, new.text)[Effect.BOTH_TRUE] >= _SURE:
        return "it may only describe them"
    if old.values.keys() - new.values.keys() or _untouched(old.text, old, new) or _has_more_figures(old, new):
        return "the old memory says more than that"
    return ""


def _is_a_land(place: str) -> bool:
    return not LANDS.isdisjoint(words(place.partition(",")[0]))


def _one_thing(old: Told, new: Told, reader: Reader, outdated: float) -> str:
    """What shows that the new statement is about the very thing that the old one is, and holds now."""
    earlier, later = reader.read(old.text), reader.read(new.text)
    stands = _holds_now(earlier) or earlier.main.kind is Kind.PLAN
    if not (stands and _holds_now(later) and _subject(earlier) == _subject(later)):
        return ""
    if outdated < _AGREES or _ADDS.search(new.text):
        return ""
    was, now = (set(terms(" ".join(stretch.words for stretch in each.told))) for each in (earlier, later))
    if earlier.main.kind is later.main.kind is Kind.WISH and len(was & _LANGUAGES) == len(now & _LANGUAGES) == 1:
        return "both give the language of replies"
    if earlier.main.kind is later.main.kind is Kind.WISH and outdated >= _SURE and _swaps_one(old.text, new.text):
        return "both are the same wish, but for one word"
    if not later.has(Kind.CHANGE) or (has_negation(old.text) and has_negation(new.text) and was <= now):
        return ""
    named = _named_again(old, earlier, now | _subject(earlier)) - _subject(earlier)
    if not named or _only_one_case(named, old.text, new.text):
        return ""
    return f"it reports a change to “{' '.join(sorted(named))}”"


def _only_one_case(named: set[str], old: str, new: str) -> bool:
    """Going off "the curry at that place" or "Everton's defending" is not going off curry, or Everton."""
    mentions = (word for word in re.finditer(r"\w+", new) if named.intersection(terms(word[0])))
    after = [_NARROWS.match(pieces(new[word.end() :])[0]) for word in mentions]
    return bool(after and after[-1] and things(after[-1][1]) - things(old))


def _swaps_one(old: str, new: str) -> bool:
    """They ask for one thing in place of another. Two bans can both hold, so they never do."""
    was, now = things(old), things(new)
    return len(was - now) == len(now - was) == 1 and bool(was & now) and not has_negation(f"{old} {new}")


def _named_again(old: Told, earlier: Reading, now: set[str]) -> set[str]:
    """All that a short statement names, or a whole phrase of a chatty one: white wine is not red wine."""
    wholes = [*map(things, [old.text, *old.values]), set(terms(old.text))]
    if word_count(old.text) > _NO_ROOM_FOR_TALK:
        runs = (groupby(words(stretch.words), lambda word: bool(things(word))) for stretch in earlier.told)
        phrases = (things(" ".join(run)) for each in runs for names, run in each if names)
        wholes += [phrase for phrase in phrases if has_a_telling_one(phrase)]
        wholes += [set(terms(name)) for stretch in earlier.told for name in _A_NAME.findall(stretch.words)]
    return next((whole for whole in wholes if whole and whole <= now), set())


def _holds_now(reading: Reading) -> bool:
    return not reading.headed and any(stretch.now for stretch in reading.told)


def _subject(reading: Reading) -> set[str]:
    """The terms that name the other person whom it is about, if it is about one."""
    if reading.main.about is not About.PERSON:
        return set()
    return set(terms(" ".join(reading.subjects) or reading.text))


def _shared_slot(earlier: Reading, later: Reading, reader: Reader) -> Slot | None:
    """A name is left to its key, since so much else is worded like one."""
    slot = later.main.slot
    mine_now = all(each.value and each.now and each.about is About.ME for each in (earlier.main, later.main))
    sure = slot in _ONE_AT_A_TIME and min(earlier.main.slots[slot], later.main.slots[slot]) >= _AGREES
    plain = mine_now and sure and not (earlier.headed or later.headed)
    return slot if plain and takes_the_slot(earlier, later, reader) else None


def _are_opposites(old: str, new: str) -> bool:
    """They differ only in a denial, or in "love" against "hate"."""

    def stance(text: str) -> tuple[int, list[str]]:
        said = gist(text)
        against = sum(denies(word) or word == "hate" for word in said)
        return against % 2, stems(["like" if word == "hate" else word for word in said if not denies(word)])

    (was_against, was), (is_against, now) = stance(old), stance(new)
    return was == now and was_against != is_against


def _untouched(text: str, old: Told, new: Told) -> list[str]:
    """The pieces of the old statement that the new one has no word of, but for the one that it must be about."""
    told = [piece for piece in pieces(text) if terms(piece)]
    settled = set(terms(" ".join([new.text, *(value for value in old.values.values() if value != old.text)])))
    untouched = [piece for piece in told if settled.isdisjoint(set(terms(piece)) - COMMON_VERBS)]
    return untouched[1:] if len(untouched) == len(told) else untouched


def _says_more(old: Told, new: Told, reader: Reader) -> bool:
    """Replacing "I have a dog and two cats" because the dog died would retire the cats. Mere talk may go."""
    if _has_more_figures(old, new):
        return True
    if word_count(old.text) <= _NO_ROOM_FOR_TALK:
        return bool(_untouched(old.text, old, new))
    told = " ; ".join(stretch.words for stretch in reader.read(old.text).told)
    items = (piece for piece in _untouched(told, old, new) if word_count(piece) <= _AN_ITEM)
    others = (piece for piece in _untouched(old.text, old, new) if not _is_only_talk(piece, reader.read(old.text)))
    return any(items) or any(_is_a_fact(reader.read(piece).main) for piece in others)


def _has_more_figures(old: Told, new: Told) -> bool:
    """A new rent must not retire the council tax that was told with it, though both are "a month"."""
    return sum(bool(figures(piece)) for piece in pieces(old.text)) > max(len(figures(new.text)), 1)


def _is_only_talk(piece: str, whole: Reading) -> bool:
    """Read alone, "speaking of older things" passes for a fact. In its place it tells nothing, and of nobody."""
    held = whole.across(piece)
    return _OWN.isdisjoint(words(piece)) and all(each.telling < _NEXT_TO_NOTHING and not each.subjects for each in held)


def _is_a_fact(stretch: Stretch) -> bool:
    return stretch.telling >= LIKELY and (stretch.now or stretch.kind is Kind.PLAN)
