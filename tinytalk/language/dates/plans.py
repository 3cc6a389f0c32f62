"""Plans by their subject: telling several apart, asking when one is, and calling one off."""

from dataclasses import dataclass, replace
from datetime import datetime
from re import Match

from tinytalk.language.dates import naming, tense
from tinytalk.language.dates.names import lowered, pattern
from tinytalk.language.dates.reading import read_when
from tinytalk.language.dates.timing import LONGEST_DATED, find_timing
from tinytalk.language.sentences import sentence_spans, spell_out
from tinytalk.language.vocabulary import CAN_YOU, COURTESY, VERBS, any_of, word_set
from tinytalk.language.words import STOP_WORDS, stems

_LONGEST_REQUEST = 160
_POLITE = rf"(?:(?:{COURTESY}|{CAN_YOU}|remind me|tell me),? )*"
_WHEN = (
    rf"{_POLITE}(?:(?:whens|(?:when|(?:what|which) (?:day|date|time)) (?:is|are|am|do|does|will))"
    r"|(?:when|what (?:day|date|time))(?= .+ (?:is|are)$)"
    r"|how (?:long|many (?:days|weeks|sleeps))(?: is it| left| to go)? (?:until|till|til|to|before)) (?P<about>.+)"
)
_NEXT = rf"{_POLITE}what is (?:my |our )next (?P<about>.+)"
_WHATEVER_IS_NEXT = rf"{_POLITE}(?:whens|wh(?:en|at) is) (?:my|our) next (?:appointment|appt|plan|reminder|booking)"
_CALL_OFF = rf"{_POLITE}(?:(?:cancel|call off|scrap|skip)|(?:delete|remove|drop|clear)(?=.* reminder)) (?P<about>.+)"
_STOP_REMINDING = rf"{_POLITE}(?:stop reminding|do not remind|no need to remind) me (?P<about>.+?)(?: any more)?"
_OF_ANY_PLAN = word_set("next due get need supposed meant happening scheduled exactly trip")
_LEANS_ON_THE_LAST = r"\b(?:s?he|it|they|him|her|them|his|its|their|there|that|too|same|another|shes|hes)\b"
_TURNS_TO = (
    r"(?:[,.;] (?:oh,? )?(?:and )?| (?:oh )?and )(?:also,? )?(?:please |can you )?"
    r"(?:(?=remind (?:me|us) (?:to|about) \w)|remember (?:that )?(?=i\b|im\b|my\b|we\b|our\b))"
)
_VERB = rf"(?:is|are|has|due|(?:{any_of(VERBS)}|go|come|arrive|land)(?:e?s)?)"
_HAS_A_SUBJECT = rf"(?:i|we|im|ive)\b|(?:(?!to )\S+ ){{1,3}}{_VERB} |(?:my|our) "


@dataclass(frozen=True)
class PlanRequest:
    about: frozenset[str]
    """The stems that a plan must hold to be the one that is meant."""
    cancels: bool = False
    """Otherwise it asks when."""
    of_a_reminder: bool = False
    dated: str = ""
    """Its words, if they name a day or a time too, and so may mean one occasion of a series."""

    def mentions(self, plan: str) -> bool:
        if self.of_a_reminder and not pattern(tense.REMIND).search(lowered(plan)):
            return False
        return naming.mentions(self.about, plan)

    def names(self, plan: str) -> bool:
        """ "Cancel the gym" does not name "remind me to cancel the gym"."""
        return naming.names(self.about, plan, by_its_object=self.of_a_reminder)


def read_plan_request(text: str) -> PlanRequest | None:
    """ "When is the vet?" or "cancel the vet". Whether there is such a plan is for the calendar to say."""
    plain = spell_out(text).strip(" ?.!") if len(text) <= _LONGEST_REQUEST and "\n" not in text.strip() else ""
    if pattern(_WHATEVER_IS_NEXT).fullmatch(plain):
        return PlanRequest(frozenset(), of_a_reminder="reminder" in plain)
    if found := pattern(_WHEN).fullmatch(plain) or pattern(_NEXT).fullmatch(plain):
        about = frozenset(naming.telling_words(found["about"])) - set(stems([*STOP_WORDS, *_OF_ANY_PLAN]))
        return PlanRequest(about, of_a_reminder="reminder" in plain) if about else None
    found = pattern(_CALL_OFF).fullmatch(plain) or pattern(_STOP_REMINDING).fullmatch(plain)
    if found and (about := frozenset(naming.telling_words(found["about"], expected=True))):
        dated = found["about"] if find_timing(plain, expected=True).places() else ""
        return PlanRequest(about, True, "remind" in plain, dated) if dated or "skip" not in plain else None
    return None


def separate_plans(text: str) -> list[str]:
    """One statement for each plan, where each can stand alone, so that one can pass or move without the others."""
    low = lowered(text) if len(text) <= LONGEST_DATED else ""
    if (joint := pattern(_TURNS_TO).search(low)) and "\n" not in low:
        # A fact that shared a reminder's memory would pass with it.
        before, after = text[: joint.start()], text[joint.end() :]
        reminders = [part for part in (before, after) if pattern(tense.REMIND).search(lowered(part))]
        if reminders and all(map(_dates, reminders)) and not pattern(_LEANS_ON_THE_LAST).search(low, joint.end()):
            return [*separate_plans(before), *separate_plans(after)]
    spans = find_timing(low).plans() if len(sentence_spans(low)) == 1 else []
    if len(spans) < 2:
        return [text]
    asks = pattern(rf"{tense.REMIND}(?: (?P<link>to|about|of|that)\b)?").search(low, *spans[0])
    parts = [text[slice(*spans[0])]]
    for start, end in spans[1:]:
        if (opening := _borrowed(low[start:end], asks, text)) is None:
            return [text]
        parts.append(opening + text[start:end])
    apart = [_dates(part) for part in parts]
    return parts if all(apart) and set().union(*apart) == _dates(text) else [text]


def _borrowed(part: str, asks: Match[str] | None, text: str) -> str | None:
    """What a part needs of the first one's "remind me to" to stand alone. None if it cannot."""
    if pattern(_LEANS_ON_THE_LAST).search(part):
        return None
    if pattern(tense.REMIND).search(part) or pattern(_HAS_A_SUBJECT).match(part):
        return ""
    if asks and pattern(r"(?:to|about|of) ").match(part):
        return f"{text[asks.start() : asks.start('link') - 1 if asks['link'] else asks.end()]} "
    fits = asks and (not _opens_with_its_day(part) if asks["link"] else " to " in part)
    return f"{text[asks.start() : asks.end()]} " if asks and fits else None


def _opens_with_its_day(low: str) -> bool:
    return all(start <= len("on ") for start, _ in find_timing(low).places()[:1])


def _dates(text: str) -> set[tuple[object, ...]]:
    when = read_when(text, datetime.now().astimezone())
    return {replace(one, also=()).occasion() for one in when.each()} if when else set()
