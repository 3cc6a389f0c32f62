"""A message, read once for what it asks of the memory."""

from dataclasses import dataclass, replace
from datetime import datetime

from tinytalk.language import dates
from tinytalk.language.dates.asking import AgendaQuestion
from tinytalk.language.dates.plans import PlanRequest
from tinytalk.language.intents import reminders
from tinytalk.language.intents.confidences import Confidence
from tinytalk.language.intents.corrections import asks_for_an_update
from tinytalk.language.intents.forget_requests import ForgetRequest, read_forget, without_forgetting
from tinytalk.language.intents.questions import Question, read_question
from tinytalk.language.intents.save_options import SaveRequest
from tinytalk.language.intents.save_requests import read_possible_request, read_request


@dataclass(frozen=True, kw_only=True)
class Intent:
    text: str
    own_words: bool = True
    """Otherwise it is only answered, and nothing is taken from it."""
    confidence: Confidence | None = None
    save: SaveRequest | None = None
    may_save: str | None = None
    """What follows a "remember" that may or may not be a request."""
    update: bool = False
    """It asks for a memory to be updated, without saying to what."""
    forget: ForgetRequest | None = None
    asked: str | None = None
    """What is left to answer, once a request to save is taken out."""
    question: Question | None = None
    """Set when the vault may be able to answer `asked` by itself."""
    agenda: AgendaQuestion | None = None
    plan: PlanRequest | None = None
    command: str | None = None
    """/todo or /snooze, asked for in plain words."""
    finished: str | None = None
    """The words that report a finished task. They tick one off only if they name it exactly, and otherwise ask."""


def read_intent(text: str, *, after_agenda: bool = False) -> Intent:
    now = datetime.now().astimezone()
    if (until := reminders.read_snooze(text, now)) is not None:
        return Intent(text=text, command=f"/snooze {until}")
    if reminders.asks_for_the_list(text):
        return Intent(text=text, command="/todo")
    if reminder := reminders.read_reminder(text, now):
        return Intent(text=text, save=SaveRequest(reminder, opens=True))
    save, forget = read_request(text), read_forget(text)
    # "From now on, forget that…" reads as a standing order too.
    save = without_forgetting(save) if save and not (forget and forget.whole and not save.aside) else None
    if not (save or forget or read_possible_request(text)) and (note := reminders.read_possible_reminder(text, now)):
        return Intent(text=text, save=note)
    asked = save.rest if save else text
    # "Stop reminding me about the rent" reads as a standing order too, unless there is such a reminder.
    intent = Intent(text=text, save=save, asked=asked, plan=dates.read_plan_request(text))
    if asked:
        intent = replace(
            intent, question=read_question(asked), agenda=dates.read_agenda_question(asked, now, following=after_agenda)
        )
    if save:
        return intent
    return replace(
        intent,
        may_save=read_possible_request(text),
        update=asks_for_an_update(text),
        forget=forget,
        finished=reminders.read_finished(text),
    )
