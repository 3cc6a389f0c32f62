"""Whether what a memory asks of replies holds for one request."""

import re
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache

from tinytalk.language.instructions.areas import TASKS, areas_of
from tinytalk.language.instructions.bans import Ban, read_bans
from tinytalk.language.instructions.circumstances import circumstances
from tinytalk.language.instructions.groups import GROUPS, Area, Group
from tinytalk.language.instructions.manner import (
    AMOUNT_OF_TEXT,
    CALLED,
    OPPOSITE,
    SIDES,
    UNITS_CALLED,
    Convention,
    Manner,
    Mark,
    is_ruled_out,
)
from tinytalk.language.instructions.occasion import Purpose, RequestOccasion
from tinytalk.language.instructions.phrases import key_of, phrases_of, words_in
from tinytalk.language.instructions.watches.allergens import AllergenWatch
from tinytalk.language.instructions.watches.things import ThingsWatch, is_left_out, mentions
from tinytalk.language.instructions.watches.translated import TranslatedWatch
from tinytalk.language.instructions.watches.watch import Watch
from tinytalk.language.instructions.whose import SOMEBODY
from tinytalk.language.languages import FULLY_SUPPORTED


class Grip(Enum):
    NONE = auto()
    WARN = auto()
    """An allergen that a true reply may have to name."""
    STEER = auto()
    REMIND = auto()
    """Steer, and say so after the message, since the request is plainly in the ban's area."""


# All patterns here read the text as `spell_out` gives it.
_ABOUT_A_SWAP = re.compile(r"\b(?:instead of|substitut\w+|replac\w+|in place of|swap|alternatives? (?:to|for))\b")
_MAKING = re.compile(r"\b(?:recipes?|make|cook|bake|dish|dinner|lunch|homemade)\b")
_DISHES = frozenset(map(key_of, ("hummus", "houmous", "pesto", "satay", "baba ganoush")))
"""These can be made without the allergen that they usually hold."""
_MADE_WITHOUT = ("gluten", "dairy")
"""Bread and cheesecake can be made without these. An omelette cannot be made without eggs."""
_ASKS_LEAVE = re.compile(
    r"\b(?:can|may|should|could|shall) \w+ (?:\w+ ){0,2}(?:eat|have|take|drink|try|use|order)\b"
    r"|\b(?:safe|ok|okay|fine|alright|allowed)\b|\bhow (?:much|many|often)\b.*\b(?:take|eat)\b"
)
_TAKEN = frozenset({Area.FOOD, Area.DRINK, Area.MEDICINE})
_ABOUT_A_WORD = re.compile(r"\b(?:means?|meaning|defin\w+|synonyms?|spell\w*|pronounc\w+|rhymes?|etymology|the word)\b")
_CASE_MATTERS = re.compile(r"\b(?:symbols?|formulas?|formulae|abbreviations?|acronyms?|passwords?|commands?|regex)\b")
"""Cobalt is Co, and carbon monoxide is CO."""
_AT_LENGTH = re.compile(
    r"\b(?:in (?:full|detail|depth)|at length|(?:long|longer|full|detailed) (?:answer|version)|essay)\b"
)
_ASKED_FOR = CALLED | {
    Mark.BULLETS: re.compile(r"\bbullet|\bmarkdown\b|\bas a list\b|\bchecklist"),
    Mark.NUMBERING: re.compile(r"\bnumber(?:ed| them| the)\b|\bas a list\b"),
    Mark.CLOSING_QUESTION: re.compile(r"\bquestions\b|\b(?:ask|quiz|test|interview) me\b|\briddle"),
}


@lru_cache(maxsize=512)
def grip_of(ban: Ban, occasion: RequestOccasion, *, doubted: bool = False) -> Grip:
    """`doubted` is for a ban that another memory may have ended."""
    if not occasion.is_for(ban) and (occasion.is_understood or not ban.allergy):
        return Grip.NONE
    if occasion.purpose is Purpose.EXACT:
        return Grip.WARN if ban.allergy and re.search(r"\b(?:suggest|recommend)", occasion.words) else Grip.NONE
    asked = _asked_for(ban.group, occasion)
    if ban.allergy and not occasion.is_understood:
        return Grip.REMIND
    if ban.because and not ban.allergy:
        return _grip_of_a_circumstance(ban, occasion, asked=bool(asked), doubted=doubted)
    if _is_beside_the_point(ban, occasion, asked=bool(asked)):
        return Grip.NONE
    if occasion.purpose is Purpose.WRITING:
        return _grip_on_writing(ban, occasion, excused=bool(asked) or doubted)
    if doubted or occasion.purpose is Purpose.FACTS or (asked and not _can_do_without(ban.group, asked, occasion)):
        return Grip.WARN if ban.allergy else Grip.NONE
    return Grip.REMIND if occasion.raises(ban.group) else Grip.STEER


def _grip_on_writing(ban: Ban, occasion: RequestOccasion, *, excused: bool) -> Grip:
    if ban.allergy and ban.group.areas & occasion.areas:
        return Grip.WARN
    return Grip.STEER if ban.unspoken and not excused else Grip.NONE


def _can_do_without(group: Group, asked: frozenset[tuple[str, ...]], occasion: RequestOccasion) -> bool:
    """Whether the request is to make something that usually holds the banned thing, and need not."""
    can_adapt = asked <= _DISHES or (group.name in _MADE_WITHOUT and key_of(group.name) not in asked)
    return can_adapt and bool(_MAKING.search(occasion.words))


def _grip_of_a_circumstance(ban: Ban, occasion: RequestOccasion, *, asked: bool, doubted: bool) -> Grip:
    """Nobody knows all that theirs rules out, so "What helps a headache?" is taken as a request for advice."""
    # That someone has a dog is no reason to speak of houseplants whenever they garden.
    raises = occasion.raises_in_words if ban.passing and not ban.whose else occasion.raises
    raised = raises(ban.group) or ban.because in occasion.close_to
    if doubted or occasion.asks_for_a_description or (asked and ban.harmful):
        return Grip.WARN if ban.harmful and (asked or raised) and occasion.purpose is not Purpose.WRITING else Grip.NONE
    if raised and (ban.harmful or occasion.purpose is Purpose.ADVICE or occasion.asks_for_advice):
        return Grip.REMIND
    # The words of the classes that are in no area are everyday words: "walk", "call", "look at".
    return Grip.STEER if ban.harmful or (ban.group.areas and occasion.purpose is Purpose.ADVICE) else Grip.NONE


def _is_beside_the_point(ban: Ban, occasion: RequestOccasion, *, asked: bool) -> bool:
    another_dish = ban.dish and not phrases_of((ban.dish,)).occur_in(occasion.each_word)
    for_another = asked and not ban.whose and occasion.is_only_for_another and not _ASKS_LEAVE.search(occasion.words)
    return bool(another_dish or for_another or (ban.suggested_only and not occasion.asks_for_suggestions))


def areas_to_be_shown(ban: Ban, occasion: RequestOccasion) -> frozenset[Area]:
    """Mint is a herb and a Linux, so it is banned only where the request or the reply is about food."""
    group = ban.group
    ambiguous = Area.FOOD in group.areas or any(known.name == group.name for known in GROUPS)
    shown = group.areas & occasion.areas or (ban.vital and not occasion.areas) or occasion.raises(group)
    return group.areas if ambiguous and not shown else frozenset()


def watch_for(ban: Ban, grip: Grip, occasion: RequestOccasion, *, sources: str, sent: bool, as_json: bool) -> Watch:
    if occasion.language in FULLY_SUPPORTED:
        return TranslatedWatch(
            group=ban.group,
            language=occasion.language,
            withholds=ban.vital and occasion.purpose is Purpose.ADVICE,
            asked=frozenset(_asked_for(ban.group, occasion) if grip is Grip.WARN else ()),
            by_sentence=occasion.ready_made,
            as_json=as_json,
        )
    if ban.vital:
        return _allergen_watch(ban, grip, occasion, sent=sent, as_json=as_json)
    group, needs = still_banned(ban.group, occasion), areas_to_be_shown(ban, occasion)
    return ThingsWatch(group, sources, needs=needs, by_sentence=occasion.ready_made, lenient=bool(ban.because))


def _allergen_watch(ban: Ban, grip: Grip, occasion: RequestOccasion, *, sent: bool, as_json: bool) -> AllergenWatch:
    """An allergy that was not sent holds too, but the request or the reply must show that something is to be taken."""
    group, steers = ban.group, grip is not Grip.WARN
    asked, in_area = _asked_for(group, occasion), bool(group.areas & areas_of(occasion.words)) or grip is Grip.REMIND
    needs = areas_to_be_shown(ban, occasion) if sent and not as_json else (group.areas & _TAKEN or _TAKEN)
    asks_leave = bool(asked and _ASKS_LEAVE.search(occasion.words))
    return AllergenWatch(
        still_banned(group, occasion) if steers else group,
        "",
        needs=frozenset() if asks_leave or (in_area and Area.SOFTWARE not in occasion.areas) else needs,
        by_sentence=occasion.ready_made if steers else bool(asked or in_area),
        strict=occasion.purpose is Purpose.ADVICE or grip is Grip.REMIND,
        describes=occasion.asks_for_a_description,
        asked=frozenset(() if occasion.asks_to_choose else asked),
        asks_leave=asks_leave,
        has_code=Area.SOFTWARE in occasion.areas,
        as_json=as_json,
    )


def still_banned(group: Group, occasion: RequestOccasion) -> Group:
    if not (asked := _asked_for(group, occasion)):
        return group
    return replace(group, members=tuple(member for member in group.members if key_of(member) not in asked))


def members_named(ban: Ban, occasion: RequestOccasion) -> tuple[str, ...]:
    """Those that the request names, where their name does not show what they hold: satay, and not peanut butter."""
    group = ban.group
    asked, plain = _asked_for(group, occasion), set(key_of(group.name) if ban.allergy else ())
    return tuple(member for member in group.members if key_of(member) in asked and plain.isdisjoint(key_of(member)))


@lru_cache(maxsize=512)
def _asked_for(group: Group, occasion: RequestOccasion) -> frozenset[tuple[str, ...]]:
    """The members that the request names, other than to do without them."""
    text, words = occasion.words, occasion.each_word
    swapping = _ABOUT_A_SWAP.search(text)
    return frozenset(
        tuple(words[at].key for at in span)
        for span in mentions(_with_its_names(group), text, words)
        if swapping or not is_left_out(text, words[span.start].start, words[span[-1]].end)
    )


@lru_cache(maxsize=512)
def _with_its_names(group: Group) -> Group:
    return replace(group, name=group.name.lower(), members=(*group.members, group.name, *group.aliases))


def may_lift(news: str, ban: Ban) -> bool:
    """Whether a later memory speaks of the banned thing without banning it again: "I eat fish now"."""
    signs = [sign for one in circumstances() if one.name == ban.because for sign in (*one.signs, *one.lacks)]
    names = tuple(signs) or (ban.group.name, *ban.group.members, ban.suits)
    again = any(other.group.name == ban.group.name for other in read_bans(news))
    return not again and phrases_of(names).occur_in(words_in(news))


def person(word: str) -> str:
    return (
        f"your {word}" if re.fullmatch(rf"(?:\w+'s )?{SOMEBODY}", word) else "them" if word == "they" else word.title()
    )


def manner_for(manner: Manner, occasion: RequestOccasion) -> Manner:
    """What the request asks for in so many words outranks a standing wish."""
    text = occasion.words
    if occasion.purpose is Purpose.EXACT or (manner.task and not TASKS[manner.task].search(text)):
        return Manner()
    # A letter may have to apologise or to ask, and there the person is the one who speaks.
    theirs = (Mark.APOLOGIES, Mark.CLOSING_QUESTION) if occasion.purpose is Purpose.WRITING and not manner.task else ()
    marks = [mark for mark in manner.marks if mark not in theirs and not _wants(_ASKED_FOR[mark], text)]
    about = words_in(text) if _ABOUT_A_WORD.search(text) else []
    named = {unit for called, units in UNITS_CALLED.items() if _wants(called, text) for unit in units}
    lifted = {one for one, (_, opposite) in SIDES.items() if _wants(opposite, text)}
    lifted |= {Convention.LOWER_CASE} if _CASE_MATTERS.search(text) else set()
    converting = re.search(r"\bconver[ts]|\bhow many\b.*\b(?:in|is|are)\b.*\d", text)
    return Manner(
        tuple(marks),
        tuple(word for word in manner.words if not phrases_of((word,)).occur_in(about)),
        None if AMOUNT_OF_TEXT.search(text) or _AT_LENGTH.search(text) else manner.length,
        () if converting else tuple(unit for unit in manner.units if OPPOSITE[unit] not in named),
        manner.openings,
        dates=manner.dates,
        conventions=tuple(one for one in manner.conventions if one not in lifted),
    )


def is_to_be_signed(occasion: RequestOccasion) -> bool:
    return occasion.purpose is Purpose.WRITING and not re.search(r"\btemplate|\bplaceholder", occasion.words)


def _wants(called: re.Pattern[str], text: str) -> bool:
    return any(not is_ruled_out(text, found) for found in called.finditer(text))
