"""The words that dates are made of, and the means to look for them."""

import re
from functools import cache

from tinytalk.language.lexicon import in_order, word_class
from tinytalk.language.sentences import straighten

MONTHS, WEEKDAYS = in_order("calendar/months"), in_order("calendar/weekdays")
_COUNTS, _RANKS = in_order("grammar/numbers")[:19], in_order("grammar/ranks")
_NUMBERS = {
    **{word: value for words in (_COUNTS, _RANKS) for value, word in enumerate(words, 1)},
    **{"twenty": 20, "twentieth": 20, "thirty": 30, "thirtieth": 30, "forty": 40, "fifty": 50, "couple": 2},
}

MONTH = (
    "(?:jan(?:uary)?|feb(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    "|nov(?:ember)?|dec(?:ember)?)"
)
FULL_WEEKDAY = "(?:mon|mun|tues|tue|teus|wednes|wednse|wedens|wens|wends|thurs|thur|fri|satur|sater|sun)day"
WEEKDAY = f"(?:{FULL_WEEKDAY}|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)"
HOUR_WORD = f"(?:{'|'.join(_COUNTS[:12])})"
COUNT_WORD = rf"(?:(?:twenty|thirty|forty)(?:[-\s](?:{'|'.join(_COUNTS[:9])}))?|{'|'.join(reversed(_COUNTS))})"
COUNT = rf"(?:\d{{1,3}}|{COUNT_WORD}|a couple(?: of)?|an?)"
RANK_WORD = rf"(?:(?:twenty|thirty)[-\s](?:{'|'.join(_RANKS[:9])})|{'|'.join(_RANKS)}|twentieth|thirtieth)"
RANK = rf"(?:\d\d?(?:st|nd|rd|th)|{RANK_WORD})"
TOMORROW = "(?:tomm?orr?ow|tmrw?|tmw|tmoro|tomoz|tomm?orr?o|2morr?ow?|the morra)"
WEEK = "(?:week|wk)"
WEEKEND = r"(?:week-?end|wke?nd)"
PART_OF_DAY = "(?:mornin[g']?|afternoon|arvo|evening|eve|night|nite|lunchtime|dinnertime|teatime)"
MOVED_FROM = r"(?:moved?|changed?|pushed|put back|brought forward|postponed|rescheduled|switched|shifted)\b.{0,30}from"
THROUGH = r"(?: ?[-–—] ?| (?:to|till?|'til|until|through(?: to)?|thru) )"


LINKING_WORDS = word_class("calendar/after a date")


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compiled when first used, which keeps it off the start-up path. A space stands for any run of white space."""
    return re.compile(source.replace(" ", r"(?:\s++)"))


def lowered(text: str) -> str:
    """In lower case, with every character in its place."""
    plain = straighten(text)
    low = plain.lower()
    return low if len(low) == len(plain) else "".join(letter.lower()[0] for letter in plain)


def number(words: str) -> int:
    """A count or a rank, in figures or in words. "A" is one."""
    if figures := re.match(r"\d+", words):
        return int(figures[0])
    return sum(_NUMBERS.get(word, 0) for word in re.findall("[a-z]+", words)) or 1


def month_number(name: str) -> int:
    return [month[:3] for month in MONTHS].index(name[:3]) + 1


def weekday_number(name: str) -> int:
    return 0 if name[0] == "m" else 1 if name[:2] == "te" else [day[:2] for day in WEEKDAYS].index(name[:2])


def word_before(text: str, at: int) -> str:
    """Empty at the start, and after punctuation."""
    found = pattern(r"([\w']+)\s*\Z").search(text, max(0, at - 24), at)
    return found[1] if found else ""


def word_after(text: str, at: int) -> str:
    found = pattern(r"\s*+([\w']+)").match(text, at)
    return found[1] if found else ""


def ends_a_phrase(text: str, at: int) -> bool:
    after = word_after(text, at)
    return not after or after in LINKING_WORDS or after[0].isdigit()


def follows(source: str, text: str, at: int) -> re.Match[str] | None:
    """The wording, if it comes just before this place."""
    return pattern(rf"\b(?:{source})\s*\Z").search(text, max(0, at - 48), at)
