"""What a search asks for: its words, whose messages, and from when."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from tinytalk.domain.transcript import ASSISTANT
from tinytalk.domain.when import Days
from tinytalk.language import dates
from tinytalk.language.intents.closeness import wants_all
from tinytalk.language.intents.looking_back import LookingBack
from tinytalk.language.lexicon import word_class
from tinytalk.language.stemming import telling_words
from tinytalk.language.words import STOP_WORDS, content_words, fold, stems, words

_TELLING = r"(?:say|said|tell|told|mention(?:ed)?|suggest(?:ed)?|recommend(?:ed)?|ask(?:ed)?|wr[io]te)"
_MINE, _YOURS = re.compile(rf"\bi {_TELLING}\b"), re.compile(rf"\byou {_TELLING}\b")
_NAME = re.compile(r"(\w+)('s\b)?")
_ASKS_WHEN = re.compile(r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date|time)\b")
_FOR_A_FIGURE = re.compile(
    r"\bhow (?:many|much|long|old|often|far)\b|\bwhat time\b|\b(?:total|price|cost(?:ing)?|percentage)\b"
)
_TO_BE_WORKED_OUT = re.compile(
    r"\b(?:total|altogether|add(?:s|ed)? up|together|combined|both|plus|difference|percentage)\b"
)
_UP_TO_TODAY, _BETWEEN_TWO = re.compile(r"\b(?:ago|since)\b"), re.compile(r"\b(?:between|before|after|when)\b")
_GATHERS = re.compile(
    r"\bhow (?:many|much|long|far)\b|\b(?:total|altogether|all|both|add(?:ed)? up"
    r"|first|recently|before|after|when i|difference|percentage)\b"
)
_COUNTS_DAYS = re.compile(
    r"\bhow (?:long|many (?:day|week|month|year)s)\b.*\b(?:ago|since|between|before|after|when)\b"
)
_HOW_MANY = re.compile(
    r"\bhow many\b(?! (?:(?:milli|centi|kilo)?(?:gram|lit[re]{2}|met[re]{2})s|mg|kg|ml|k?m|miles)\b)"
)
_ONESELF = re.compile(r"\b(?:i|my)\b")
_BOTH_SIDES = re.compile(r"\b(?:your?|u|we|our|remind|chats?|discuss\w*|(?:suggest|recommend)\w*)\b")
_FRAMING = word_class("requests/for a search")
_OF_THE_PAST = _FRAMING | word_class("requests/for looking back")
_A_SUBJECT = 3
FIRST_PERSON = re.compile(r"\b(?:i|my|me|we|our)\b")
TELLS_WHEN = re.compile(
    r"\b(?:yesterday|tonight|tomorrow|ago|recently|since|(?:to|mon|tues|wednes|thurs|fri|satur|sun)day|(?:19|20)\d\d|"
    r"(?:year|month|week|weekend)s?|(?:last|this|next) (?:night|morning|evening|spring|summer|autumn|fall|winter))\b"
)


@dataclass(frozen=True)
class Query:
    words: dict[str, str]
    """Each term, and a word of the request that has it."""
    speakers: tuple[str, ...]
    periods: tuple[Days, ...]
    asks_when: bool
    sentence: str
    """The request, with each speaker that it names turned into the "I" of their own messages."""
    gathers: bool = False
    """Its answer may be spread over several conversations."""
    date_words: frozenset[str] = frozenset()

    @property
    def wants_a_figure(self) -> bool:
        return wants_a_figure(self.sentence)

    @property
    def of_oneself(self) -> bool:
        """It speaks of "I", and of no "you" or talk with the assistant."""
        return bool(_ONESELF.search(self.sentence)) and not _BOTH_SIDES.search(self.sentence)

    @property
    def vague(self) -> bool:
        """It names no subject: "what did you recommend last time?"."""
        return not self.words

    @property
    def broad(self) -> bool:
        """It names a subject, and no particular of it."""
        return not self.vague and len(self.words) <= _A_SUBJECT

    def shared_with(self, text: str) -> tuple[str, ...]:
        held = set(stems(words(text)))
        return tuple(word for term, word in self.words.items() if term in held)


def gathers(text: str) -> bool:
    """Whether it asks for a list, a count or a total."""
    return bool(_GATHERS.search(fold(text))) or takes_a_sum(text) or wants_all(text)


def wants_a_figure(text: str) -> bool:
    return bool(_FOR_A_FIGURE.search(fold(text))) or takes_a_sum(text)


def counts_things(text: str) -> bool:
    """Whether the answer may be found by counting. "How many milligrams" asks for a measure, which cannot."""
    return bool(_HOW_MANY.search(fold(text)))


def counts_days(text: str) -> bool:
    """Whether the answer may turn on the time between two dates."""
    return bool(_COUNTS_DAYS.search(fold(text)))


def counts_to_today(text: str) -> bool:
    return bool(_UP_TO_TODAY.search(fold(text)))


def counts_between_two(text: str) -> bool:
    return bool(_BETWEEN_TWO.search(fold(text)))


def takes_a_sum(text: str) -> bool:
    return bool(_TO_BE_WORKED_OUT.search(fold(text)))


def _subject(text: str, set_aside: set[str], past: LookingBack | None, *, dated: bool) -> list[str]:
    """A search that would be left with neither words nor days gets back those that were set aside."""
    telling = telling_words(text) or content_words(text)
    unframed = [word for word in telling if word not in (_OF_THE_PAST if past else _FRAMING)]
    subject = [word for word in unframed if word not in set_aside]
    if subject or dated:
        return subject
    return unframed if past and past.talk else unframed or telling


def read_query(
    text: str,
    speakers: Collection[str],
    user: str,
    span: tuple[date, date],
    today: date,
    past: LookingBack | None = None,
) -> Query:
    """`span` is the time that the archive covers. A date outside it is something spoken of, so it stays a word."""
    folded = " ".join(fold(text).split())
    periods, date_words = dates.days_searched(folded, span, today)
    asked = words(text)
    by_name = {word: name for name in speakers if name != ASSISTANT for word in set(words(name)[:1]) - STOP_WORDS}
    named = [by_name[word] for word in dict.fromkeys(asked) if word in by_name]
    set_aside = date_words | set(words(" ".join(named)))
    named += [who for who, cue in ((user, _MINE), (ASSISTANT, _YOURS)) if cue.search(folded)]

    subject = _subject(text, set_aside, past, dated=bool(periods))
    sentence = _NAME.sub(lambda word: ("my" if word[2] else "I") if word[1] in by_name else word[0], folded)
    key_words = dict(zip(stems(subject), subject, strict=True))
    return Query(
        key_words,
        tuple(named),
        periods,
        bool(_ASKS_WHEN.search(folded)),
        sentence,
        gathers(text),
        frozenset(date_words),
    )
