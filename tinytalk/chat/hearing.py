"""Reading a conversation's messages in their context, and heeding only the requests that are the person's own."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from tinytalk.language.intents.intent import Intent
from tinytalk.language.intents.reminders import is_task
from tinytalk.language.intents.save_options import SaveRequest
from tinytalk.language.reading import Context, Kind, Reader, Reading

_MOST_CAUGHT_UP = 10
_A_DOUBT = 0.1
_MAY_BE = 0.3
"""The wording has already said yes, so the reader only has to allow it."""


class Hearing:
    """Earlier messages are read only once a later one needs them, so a lookup or a command never waits."""

    def __init__(self, earlier: Iterable[str] = ()) -> None:
        self._context, self._unread = Context(), deque(earlier, _MOST_CAUGHT_UP)

    def add(self, message: str) -> None:
        self._unread.append(message)

    def context(self, reader: Reader) -> Context:
        while self._unread:
            self._context = self._context.after(reader.read(self._unread.popleft(), self._context))
        return self._context


def needs_the_reader(intent: Intent) -> bool:
    return bool(intent.may_save or intent.forget or (intent.save and not intent.save.exact))


def asks_to_forget(reading: Reading, reader: Reader) -> bool:
    """The words of a request are read alone too, since a fact after them can make "forget" look like "remember"."""
    requests = (stretch.words for stretch in reading.stretches if stretch.chances[Kind.SAVE] >= _MAY_BE)
    return reading.has(Kind.FORGET) or any(reader.read(each).chance(Kind.FORGET) >= _A_DOUBT for each in requests)


def heeded(intent: Intent, reading: Reading, context: Context) -> Intent:
    """ "Remember that I am away" in a pasted letter, and "Never leave me" in words to translate, ask for nothing."""
    if intent.forget and context.in_a_scene and not any(stretch.own_voice for stretch in reading.stretches):
        return Intent(text=intent.text, asked=intent.text)
    if intent.may_save:
        # "Remember biscuit died" and "remember the Alamo" have one shape.
        tells = max(stretch.telling for stretch in reading.across(intent.may_save)) >= _MAY_BE
        return replace(intent, save=SaveRequest(intent.may_save), asked=None) if tells else intent
    request = intent.save
    if request is None or _is_meant(request, reading, context):
        return intent
    pasted = not (context.in_a_scene or any(stretch.own_voice for stretch in reading.across(request.statement)))
    unheeded = Intent(text=intent.text, asked=intent.text)
    return unheeded if pasted else replace(unheeded, may_save=request.statement, plan=intent.plan)


def _is_meant(request: SaveRequest, reading: Reading, context: Context) -> bool:
    alone = not (request.aside or request.rest) and "\n" not in reading.text
    if reading.unread or request.vague:
        return request.opens or alone
    said = reading.across(request.statement)
    asks_to_save = reading.chance(Kind.SAVE) >= _MAY_BE or (bool(request.aside) and reading.has(Kind.FORGET))
    if request.opens and not context.in_a_scene:
        # "Remember that song from the advert? What was it called?" only leads up to its question.
        return asks_to_save or not request.rest or reading.main.telling >= _MAY_BE
    if is_task(request.statement):
        return all(stretch.fiction_or_paste < _MAY_BE for stretch in said)
    worth = (stretch.chances[Kind.WISH] if request.instruction else stretch.telling for stretch in said)
    own = (stretch.fiction_or_paste < _A_DOUBT if context.in_a_scene else stretch.own_voice for stretch in said)
    return any(own) and (asks_to_save or max(worth) >= _MAY_BE)
