"""Talk of reminders and tasks: asking for one, listing them, putting one off, and saying that one is done."""

from datetime import datetime
from re import Match

from tinytalk.language.dates import naming, tense
from tinytalk.language.dates.clock import DURATION, duration
from tinytalk.language.dates.names import lowered, pattern
from tinytalk.language.dates.reading import read_when, read_whole
from tinytalk.language.dates.timing import UnreadError
from tinytalk.language.intents.save_options import SaveRequest
from tinytalk.language.lexicon import word_class
from tinytalk.language.sentences import spell_out
from tinytalk.language.vocabulary import CAN_YOU, COURTESY
from tinytalk.language.words import words

_LONGEST_REQUEST = 600
_LONGEST_REMARK = 200
_POLITE = rf"(?:(?:{COURTESY}|{CAN_YOU}|i (?:need|want) you to|(?:don'?t forget|remember|be sure) to)[,.!]? ){{0,6}}"
_LISTS = rf"(?P<lists>(?:add|put)(?= .*{tense.ON_THE_LIST})|{tense.ADDS_A_TASK})"
_ASKS = rf"\b{_POLITE}\b(?P<ask>{tense.ASKS_TO_BE_REMINDED}\b|{_LISTS})"
# What comes before is neither a question, a quotation nor a line from a chat.
_ASKS_AFTERWARDS = rf'(?:[^?">:]|(?<=\d):(?=\d))+?(?:[,.;!] | [-–—] | so | and (?=please|c\w+ you)){_ASKS}'
_RECALLS = r"\W*(?:again\W*)?(?:wh(?:at|o|en|ere|y|ich|ether)|wats?|whats|how|if|is|are|was|do|does|did)\b"
_BY_AN_EVENT = (
    rf" (?:(?!{_RECALLS})(?:\w+ ){{0,3}}?(?:before|after|later|next time|every)"
    r"|on|at|by|this|next|when (?:i|we) (?:get (?:back|home|in|there)|arrive|leave))"
    r"\b(?:(?!\bwh|\bhow\b).){0,60} to \w"
)
_OF_MY_PLANS = r"\W*(?:of|about) (?:my |the )?(?:plans|schedule|agenda|appointments|what)\b"
_THE_LIST = r"\b(?:to-?dos?|to do list|tasks|task list|(?:have|need|got|left|still) to do)\b"
_ASKS_FOR_THE_LIST = word_class("requests/for the tasks")
_FINISHED = (
    r"(?:(?:that is|it is|all|i am) )?(?:done|finished)\b(?: with)?(?P<what>.*)",
    r"(?:tick|check|cross) off (?P<what>.+)",
    r"(?:tick|cross) (?P<what>.+) off(?: (?:my|the) .*list)?",
    r"mark (?P<what>.+?) (?:as )?(?:done|finished|completed?)",
    r"(?P<what>.+?)(?: is|:|,| -) done",
)
_PUTS_OFF = rf"{_POLITE}(?:snooze(?: it| that)?|put (?:it|that) off|remind me again)\b(?P<until>.*)"
_USUAL_SNOOZE = "10"


def read_reminder(text: str, now: datetime) -> str | None:
    """The words to save for "remind me to …". They open the message, so they are the person's own."""
    text = text.strip()
    low = _first_line(text)
    asked = pattern(_ASKS).search(low)
    if asked is None or not naming.is_only_a_time(low[: asked.start()]):
        return None
    statement = (text[: asked.start()] + text[asked.start("ask") :]).rstrip("? ")
    return statement if _wants_one(asked, statement, now) else None


def read_possible_reminder(text: str, now: datetime) -> SaveRequest | None:
    """ "The rent is due on Friday, remind me" or "Reminder: …". Pasted text looks the same, so the reader decides."""
    text = text.strip()
    low = _first_line(text)
    if pattern(tense.A_LABEL).match(low) and "?" not in low and naming.telling_words(low):
        # Nobody says "you" in a note to themselves.
        a_note = "\n" not in text and not pattern(r"\b(?:you|your|u|ur)\b").search(low)
        return SaveRequest(text, opens=a_note) if a_note or read_when(text, now) else None
    asked = pattern(_ASKS_AFTERWARDS).match(low)
    return SaveRequest(text.rstrip("? ")) if asked and _wants_one(asked, text, now) else None


def _first_line(text: str) -> str:
    return lowered(text).partition("\n")[0] if len(text) <= _LONGEST_REQUEST else ""


def _wants_one(asked: Match[str], statement: str, now: datetime) -> bool:
    """ "Remind me what I said" does not."""
    if asked["lists"]:
        return bool(naming.telling_words(statement))
    low, what = asked.string, asked.string[asked.end() :]
    by_an_event = "?" not in low[:-1] and pattern(_BY_AN_EVENT).match(what)
    if (pattern(_RECALLS).match(what) and not by_an_event) or pattern(_OF_MY_PLANS).match(what):
        return False
    told = pattern(r"\W*that \w").match(what) and "?" not in what
    before, to, _ = what.partition(" to ")
    to_do = to and naming.is_only_a_time(before)
    try:
        return bool(by_an_event or told or to_do or read_whole(statement, now))
    except UnreadError:
        return True


def is_task(text: str) -> bool:
    """Whether a memory's text is such a request."""
    low = lowered(text[:_LONGEST_REQUEST]).partition("\n")[0]
    if not pattern(tense.REMIND).search(low):
        return False
    asked = pattern(_ASKS).search(low)
    opens = asked and naming.is_only_a_time(low[: asked.start()])
    return bool(opens or pattern(tense.A_LABEL).match(low) or pattern(_ASKS_AFTERWARDS).match(low))


def what_will_happen(task: str, now: datetime) -> str:
    """For the `Memory:` line of a task that is saved."""
    if (when := read_when(task, now)) is None:
        return "It is on /todo. With no date, it will not ring."
    if not (when.repeat or when.also) and when.rings() < now.replace(microsecond=0):
        return f"It is on /todo, but {when.rings():%H:%M} that day has gone, so it will not ring."
    hour = "" if when.at else f" at {when.rings():%H:%M}"
    return f"It rings{hour} if TinyTalk is open, or if a timer runs tinytalk ring."


def asks_for_the_list(text: str) -> bool:
    plain = spell_out(text) if len(text) <= _LONGEST_REMARK else ""
    rest, named = pattern(_THE_LIST).subn(" ", plain)
    asks = "?" in plain or not pattern(r"(?:i|we) ").match(plain)
    return bool(named) and asks and _ASKS_FOR_THE_LIST.issuperset(words(rest))


def read_finished(text: str) -> str | None:
    """The words that name the task, which are empty for a bare "done". Only a message that says "done" is read."""
    if len(text) > _LONGEST_REMARK or "\n" in text.strip() or "?" in text:
        return None
    plain = pattern(rf"\A{_POLITE}").sub("", spell_out(text)).rstrip(".! ")
    found = next(filter(None, (pattern(source).fullmatch(plain) for source in _FINISHED)), None)
    return found["what"].strip(",.:;!- ") if found else None


def read_snooze(text: str, now: datetime) -> str | None:
    """The argument for /snooze in "remind me again in an hour"."""
    found = pattern(_PUTS_OFF).fullmatch(lowered(text).strip(".!? ")) if len(text) <= _LONGEST_REMARK else None
    return found["until"].strip() if found and snoozed_until(found["until"], now) else None


def snoozed_until(text: str, now: datetime) -> datetime | None:
    """ "20" is minutes. Otherwise a length of time, or a day or a time that is to come."""
    low = pattern(r"\A(?:for|until|till|by|in) ").sub("", lowered(text).strip()) or _USUAL_SNOOZE
    low = f"{low} minutes" if low.isdigit() else low
    if pattern(DURATION).fullmatch(low):
        return now + duration(low)
    readings = (read_when(f"remind me {lead}{low}", now) for lead in ("", "in ", "at ") if naming.is_only_a_time(low))
    when = next(filter(None, readings), None)
    return when.rings() if when and not (when.repeat or when.also) and when.rings() > now else None
