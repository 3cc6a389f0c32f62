"""Finding the places where a text names days, and telling them from "May", "a second" and "the 3rd floor"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import lru_cache
from re import Match

from tinytalk.domain.repeat import FIRST_DAY, LAST_DAY
from tinytalk.language.dates.days import FORMS, Form, Meant, Standpoint, day_of_month
from tinytalk.language.dates.names import (
    FULL_WEEKDAY,
    MONTH,
    MONTHS,
    MOVED_FROM,
    PART_OF_DAY,
    RANK,
    THROUGH,
    TOMORROW,
    WEEK,
    WEEKDAY,
    WEEKEND,
    ends_a_phrase,
    follows,
    number,
    pattern,
    word_after,
    word_before,
)
from tinytalk.language.lexicon import word_class
from tinytalk.language.vocabulary import word_set

_CUES = {
    "near": rf"{TOMORROW}|morra|today|2day|toni(?:ght|te)|yesterday|{PART_OF_DAY}",
    "weekday": f"{WEEKDAY}s?",
    "rank": RANK,
    "month": rf"(?:\d\d?(?:st|nd|rd|th)?)?{MONTH}\d{{0,2}}",
    "unit": f"(?:day|{WEEK}|{WEEKEND}|weekday|fortnight|month|year)s?|daily|(?:night|week|month|fortnight|year)ly",
    "feast": "christmas|xmas|nye|halloween|easter|boxing|valentines?|years?|friday",
    "soon": r"remind(?:er)?|nudge|ping|prod|bug|nag|poke|alert|notify|forget|\d*(?:hours?|hrs?|min(?:ute)?s?)|\d+h",
}
_LEADS_TO_A_DAY = word_set(
    "on by until till til from for before due starting since after between and to through except"
)
_LEADS_TO_A_MONTH = word_set("in during until till til from since by before for starting come except")
_DETERMINERS = word_set("a an the my our your his her their any one some that each every")
_NAMING = word_set("called named song album black cyber palm ash shrove pancake")
_COMPOUNDS = word_set("league roast roasts school times papers paper best service driver addams job club")
_COUNTED = word_class("calendar/counted")
_ROADS = word_set("street road rd avenue ave lane terrace crescent gardens square")
_AFTER_THE_VERB_MAY = word_set("be have not need want also well go come get take still never or")
_SUBJECTS = word_set("i we he she they you it who just was were been have had has get got")
_HAS_A_DATE = r"(?:birthday|anniversary|appointment|appt|deadline|date)(?: is)?:?"
_A_TIME_FOLLOWS = rf",? (?:(?:at|@|from|after|before) ?\d|\d|{PART_OF_DAY}\b|[ap]m\b|at (?:noon|half))"


@dataclass(frozen=True)
class DayWords:
    start: int
    end: int
    form: Form
    found: Match[str]
    through: "DayWords | int | None" = None
    """The other end of a span; a number is a bare day of the month, as in "June 12-19"."""
    since: int | None = None
    """The bare day of the month in "12 to 19 June"."""
    only: int | None = None
    """The bare day of the month in "3 and 17 May", which takes its month from the other."""

    def part(self, name: str) -> str | None:
        return self.found.groupdict().get(name)

    @property
    def is_span(self) -> bool:
        return self.through is not None or self.since is not None

    @property
    def names_its_year(self) -> bool:
        later = isinstance(self.through, DayWords) and self.through.names_its_year
        return later or (self.part("year") or "").isdigit()

    @property
    def names_its_month(self) -> bool:
        return bool(self.part("month") or self.part("a"))

    def meant(self, seen: Standpoint) -> Meant | None:
        """None for a day that does not exist, such as 31 February."""
        try:
            meant = self._span(seen) if self.is_span else self.form.resolve(self.found, seen)
            meant = Meant(day := meant.first.replace(day=self.only), day) if self.only else meant
        except (ValueError, OverflowError):
            return None
        return meant if FIRST_DAY <= meant.first <= meant.last <= LAST_DAY else None

    def _span(self, seen: Standpoint) -> Meant:
        one, end = self.form.resolve(self.found, seen), self.through
        if self.since is not None:
            return Meant(day_of_month(self.since, Standpoint(one.first, back=True)), one.last)
        if not isinstance(end, DayWords):
            last = day_of_month(end or 1, Standpoint(one.first))
            if seen.back or self.names_its_year or not self.names_its_month:
                return Meant(one.first, last)
            # It may be under way.
            begun = self.form.resolve(self.found, replace(seen, today=seen.today - (last - one.first)))
            return Meant(begun.first, day_of_month(end or 1, Standpoint(begun.first)))
        two = end.form.resolve(end.found, seen)
        floats = not (self.part("year") or self.part("shift") or self.form.name in ("near", "period", "distance"))
        if floats and (end.names_its_month or end.part("week")):
            one = self.form.resolve(self.found, replace(seen, today=two.last, back=True))
        elif two.last < one.first or (end.form.name == "weekday" and not end.part("shift")):
            after = one.first + timedelta(end.form.name == "rank")
            two = end.form.resolve(end.found, replace(seen, today=after, back=False))
        return Meant(one.first, two.last)


def cues(text: str) -> set[str]:
    """The kinds of date word in a lowered text. Most texts have none, and are read no further."""
    found = {cue for word in pattern(r"\d*+[a-z]\w*").findall(text) for cue in _cues_of(word[:20])}
    return found | {"figure"} if pattern(r"\d[-/.]\d").search(text) else found


@lru_cache(maxsize=20_000)
def _cues_of(word: str) -> tuple[str, ...]:
    return tuple(cue for cue, source in _CUES.items() if pattern(source).fullmatch(word))


def find(text: str, *, expected: bool = False) -> list[DayWords]:
    """In a lowered text, in order. Where a date is `expected`, a doubtful word is taken for one."""
    present = cues(text)
    candidates = [
        DayWords(found.start(), found.end(), form, found)
        for form in FORMS
        if form.cue in present
        for found in pattern(form.source).finditer(text)
    ]
    kept: list[DayWords] = []
    for mention in sorted(candidates, key=lambda m: (m.start, -m.end)):
        if kept and mention.start < kept[-1].end:
            # In "room 4 June 12", the month belongs to the figure after it.
            if (kept[-1].form.name, mention.form.name) == ("day month", "month day") and _is_stolen(kept[-1], text):
                kept[-1] = mention
        elif _is_a_date(mention, text, expected) or _is_an_end(mention, kept, candidates, text):
            kept.append(mention)
    joined = list(_joined(kept, text))
    listed = [one for mention in joined if not mention.is_span for one in _listed_with(mention, text)]
    others = (m for m in joined if not any(one.start < m.end and m.start < one.end for one in listed))
    return sorted([*others, *listed], key=lambda mention: mention.start)


def _listed_with(mention: DayWords, text: str) -> list[DayWords]:
    """The other days of "3, 4 and 17 May", or of "May 3 and 17"."""
    day, found = r"(?:the )?(?<![:.\d])(\d\d?)(?:st|nd|rd|th)?\b", None
    if mention.form.name == "day month":
        found = follows(rf"(?<!at\s)(?:{day}, )*{day},? (?:and|&) ", text, mention.start)
    elif mention.form.name == "month day":
        found = pattern(rf"(?:, {day})*,? (?:and|&) {day}(?![:.]\d| ?[ap]m| (?:of )?{MONTH})").match(text, mention.end)
        found = found if found and ends_a_phrase(text, found.end()) else None
    figures = list(pattern(day).finditer(text, *found.span())) if found else []
    before = mention.form.name == "day month"
    if not all((int(one[1]) < number(mention.found["day"])) == before and int(one[1]) for one in figures):
        return []
    return [replace(mention, start=one.start(), end=one.end(), only=int(one[1])) for one in figures]


def _is_stolen(mention: DayWords, text: str) -> bool:
    return mention.found["day"].isdigit() and word_before(text, mention.start) in ("at", "room", "gate", "number")


def _is_an_end(mention: DayWords, kept: list[DayWords], candidates: list[DayWords], text: str) -> bool:
    """A doubtful word is a date when it is one end of a span: "mon to weds", "12th-15th June"."""
    if mention.form.name not in ("weekday", "rank", "month"):
        return False
    if kept and pattern(rf"{THROUGH}| (?:and|&) ").fullmatch(text, kept[-1].end, mention.start):
        return mention.form.name == "weekday" or ends_a_phrase(text, mention.end)
    link = pattern(rf"{THROUGH}| (?:and|&) ").match(text, mention.end)
    fits = ("weekday",) if mention.form.name == "weekday" else ("day month",)
    return bool(link) and any(link and m.start == link.end() and m.form.name in fits for m in candidates)


@dataclass(frozen=True)
class _Around:
    """What stands around words that have the shape of a date."""

    text: str
    before: str
    after: str
    ends_a_phrase: bool
    expected: bool


def _is_a_date(mention: DayWords, text: str, expected: bool) -> bool:
    before, after = word_before(text, mention.start), word_after(text, mention.end)
    in_a_path = pattern(r"[/\\_@=]|\.(?=\w)").match(text, mention.end) and mention.form.name != "weekday"
    if before in _NAMING or in_a_path or (after in _ROADS and mention.names_its_month):
        return False
    test = _TESTS.get(mention.form.name)
    return test is None or test(mention, _Around(text, before, after, ends_a_phrase(text, mention.end), expected))


def _in_figures(mention: DayWords, near: _Around) -> bool:
    if mention.part("year") or mention.part("weekday"):
        return True
    padded = len(mention.found["a"]) == len(mention.found["b"]) == 2 and mention.found[0].startswith("0")
    led = near.before in _LEADS_TO_A_DAY - {"and", "between"} or follows(_HAS_A_DATE, near.text, mention.start)
    timed = pattern(r" (?:at|@) ?\d").match(near.text, mention.end)
    return near.ends_a_phrase and mention.found[0] != "24/7" and any((padded, led, timed, near.expected))


def _day_then_month(mention: DayWords, near: _Around) -> bool:
    day, month = mention.found["day"], mention.found["month"]
    in_words = not day[0].isdigit() and " of " not in mention.found[0]
    if month in ("may", "march", "mar") and in_words and (near.before in ("a", "my", "our") or number(day) < 3):
        return near.before == "on"
    return not (month == "may" and near.after in _AFTER_THE_VERB_MAY and not mention.part("year"))


def _month_then_day(mention: DayWords, near: _Around) -> bool:
    verb = mention.found["month"] in ("may", "march") and near.before in _SUBJECTS
    counts = near.after in _COUNTED or not (mention.found["day"][0].isdigit() or near.ends_a_phrase)
    return bool(mention.part("year")) or not (verb or counts)


def _near_day(mention: DayWords, near: _Around) -> bool:
    plain = near.before not in ("usa", "the") and not near.text.startswith("'s", mention.end)
    return plain or near.expected or _is_a_plan(near.text)


def _distance(mention: DayWords, near: _Around) -> bool:
    return not follows(r"once|twice|times|\d", near.text, mention.start) and near.after not in ("of", "or")


def _period(mention: DayWords, near: _Around) -> bool:
    shift = mention.found["shift"].split()
    if near.after == "of" or (near.after in ("before", "after") and not near.expected) or shift == ["the", "last"]:
        return False
    return shift not in ([], ["the"]) or near.expected or any(map(mention.part, ("part", "after_next", "weekend")))


def _month(mention: DayWords, near: _Around) -> bool:
    month, a_verb_too = mention.found["month"], mention.found["month"] in ("may", "march")
    if mention.part("year") or (mention.part("part") and month != "mar"):
        return True
    if mention.part("shift"):
        return not a_verb_too or near.ends_a_phrase
    if not near.expected:
        a_name = month in ("jan", "april", "may", "june", "august") and near.before in ("for", "by")
        return near.before in _LEADS_TO_A_MONTH and not a_name
    if month in MONTHS and not a_verb_too:
        return near.before not in ("with", "about", "is", "does", "did", "has") or near.after == "already"
    return near.text.strip() == mention.found[0] or near.before in _LEADS_TO_A_MONTH


def _feast(mention: DayWords, near: _Around) -> bool:
    named_day = len(mention.found["feast"].split()) > 1 or near.before in _LEADS_TO_A_DAY | {"at", "this", "over"}
    return (named_day or near.expected) and near.ends_a_phrase


def _is_a_plan(text: str) -> bool:
    """ "Tomorrow's meeting is at 3" is one; "today's paper" is not."""
    return bool(pattern(r"\bat \d|\d ?[ap]m\b|\d:\d\d").search(text))


def _rank(mention: DayWords, near: _Around) -> bool:
    day, article = number(mention.found["day"]), "the" in mention.found[0].split()
    in_figures, counts = mention.found["day"][0].isdigit(), near.after in _COUNTED
    if day > 31 and not (article and near.before == "on"):
        return False
    if mention.part("shift") or (mention.part("weekday") and in_figures and not counts):
        return True
    if near.ends_a_phrase:
        return _closing_rank(mention, near, in_figures=in_figures, article=article)
    opens = in_figures and follows(r"(?:^|[,.;:] |remember |that )on", near.text, mention.start)
    # Few things but days are counted that far.
    high = day > 6 and near.before in ("on", "by", "due", "until", "till")
    return article and bool(opens or high) and not counts


def _closing_rank(mention: DayWords, near: _Around, *, in_figures: bool, article: bool) -> bool:
    text, before = near.text, near.before
    led = before in ("on", "by", "until", "till", "til") or (near.expected and not before)
    if not in_figures:
        return article and bool(led or before == "starting" or mention.part("weekday"))
    if follows(r"(?:came|come|comes|finished|placed|ranked)(?: in)?|(?:i|we) live on|lives on", text, mention.start):
        return False
    if article:
        return not (before in ("is", "was", "am", "i'm", "in") and near.after in ("in", "to", "i", "we", "that", "and"))
    timed = pattern(r",? (?:at )?\d").match(text, mention.end)
    return led or before in ("from", "due", "back", "returning") or bool(timed)


def _weekday(mention: DayWords, near: _Around) -> bool:
    text, before, name = near.text, near.before, mention.found["weekday"]
    timed = bool(pattern(_A_TIME_FOLLOWS).match(text, mention.end))
    if mention.found[0] != name:
        return not mention.found[0].startswith("the last") and (name != "sun" or near.ends_a_phrase or timed)
    if text.startswith("'s", mention.end):
        return near.expected or _is_a_plan(text)
    if before in _DETERMINERS:
        that_one = before == "the" and not follows(r"on the", text, mention.start) and near.after in ("", "we", "i")
        return bool(pattern(FULL_WEEKDAY).fullmatch(name)) and (near.expected or that_one)
    if near.after in _COMPOUNDS and before != "on":
        return False
    return name not in ("sat", "sun", "wed", "mon") or _short_weekday(name, near, timed=timed)


def _short_weekday(name: str, near: _Around, *, timed: bool) -> bool:
    """One that is also a word, as in "we sat" and "the sun"."""
    if near.before in _SUBJECTS and not (near.expected and near.before == "got"):
        return False
    led = near.before in _LEADS_TO_A_DAY - {"and", "to", "from", "for", "after"} and near.ends_a_phrase
    closes = not near.after and (near.expected or name != "sun") and near.before not in ("and", "to", "newly")
    return led or timed or closes


_TESTS = {
    "figures": _in_figures, "day month": _day_then_month, "month day": _month_then_day, "rank": _rank,
    "weekday": _weekday, "near": _near_day, "distance": _distance, "period": _period, "month": _month, "feast": _feast,
}  # fmt: skip
"""By form, whether its words mean a date where they stand."""


def _joined(mentions: list[DayWords], text: str) -> Iterator[DayWords]:
    """With the two ends of each span made one mention, and a day that is named twice over named once."""
    at = 0
    while at < len(mentions):
        one, two = mentions[at], mentions[at + 1] if at + 1 < len(mentions) else None
        at += 1
        link = rf"{THROUGH}| and " if word_before(text, one.start) == "between" else THROUGH
        # In "every week on Monday until June", it is the series that ends.
        of_a_series = "¤" in text and two and two.form != one.form and word_after(text, one.end) in ("until", "till")
        apart = of_a_series or follows(MOVED_FROM, text, one.start)
        if two and pattern(link).fullmatch(text, one.end, two.start) and not apart:
            yield replace(one, end=two.end, through=two)
            at += 1
        elif two and _names_it_again(one, two, text):
            yield replace(two if two.names_its_month or one.form.name != "near" else one, start=one.start, end=two.end)
            at += 1
        else:
            yield _with_a_bare_end(one, text)


def _names_it_again(one: DayWords, two: DayWords, text: str) -> bool:
    """As in "tomorrow, 27 December" and "next week on the 4th"."""
    coarser = one.form.name in ("near", "weekday", "period", "month") and two.form.name != one.form.name
    exact = two.form.name in ("day month", "month day", "rank", "iso", "figures", "weekday")
    return coarser and exact and bool(pattern(r",? \(?(?:on )?").fullmatch(text, one.end, two.start))


def _with_a_bare_end(one: DayWords, text: str) -> DayWords:
    if one.form.name == "day month":
        start = follows(rf"(?<![:.\d])(\d\d?)\.?{THROUGH}|(?<=between\s)(\d\d?) and ", text, one.start)
        if start and 1 <= (since := int(start[1] or start[2])) <= 31:
            return replace(one, start=start.start(), since=since)
    if one.form.name == "month day":
        end = pattern(rf"{THROUGH}(\d\d?)\b(?![:.]\d|\s*[ap]\.?m\b)(?:,? \d{{4}})?").match(text, one.end)
        if end and number(one.found["day"]) < int(end[1]) <= 31:
            return replace(one, end=end.end(), through=int(end[1]))
    return one
