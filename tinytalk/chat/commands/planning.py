"""The agenda, as a command and as the answer to a plain question."""

from collections.abc import Sequence
from datetime import datetime

from tinytalk.chat.commands.call import Call
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.chat.saving import turn_for
from tinytalk.domain.memory import Memory
from tinytalk.domain.policy import Audience, shown_to
from tinytalk.domain.when import Days, When
from tinytalk.language import dates
from tinytalk.language.dates.asking import AgendaQuestion, read_agenda_question
from tinytalk.language.dates.plans import PlanRequest
from tinytalk.language.intents.intent import Intent
from tinytalk.memory import forgetting
from tinytalk.memory.agenda import Agenda, agenda, coming_plans, line, plans_named
from tinytalk.memory.receipts import named, not_saved
from tinytalk.memory.rescheduling import take_news
from tinytalk.memory.service import MemoryService
from tinytalk.memory.tasks import open_tasks
from tinytalk.retrieve.memories import lookups
from tinytalk.text import counted, excerpt

_MOST_NAMED = 8


def list_agenda(call: Call) -> Turn:
    memory = call.session.memory
    return _told(memory.agenda(call.text, private=True), memory.audience, AnsweredBy.COMMAND)


def answer(question: AgendaQuestion, memory: MemoryService) -> Turn:
    audience = memory.audience
    return _told(agenda(memory.snapshot, audience, question.days, private=True), audience, AnsweredBy.LOOKUP)


def answer_when(request: PlanRequest | None, memory: MemoryService) -> Turn | None:
    """None unless a coming plan holds every word of the question. Later news of it is shown too."""
    audience = memory.audience
    if request is None or request.cancels or not (found := plans_named(request, memory.snapshot, audience)):
        return None
    found = found if request.about else [one for one in found if one.when.first == found[0].when.first]
    now, plans = audience.now.astimezone(), {one.memory.id: one.memory for one in found[:_MOST_NAMED]}
    since = min((plan.created for plan in plans.values() if plan.created), default=now)
    later = _news_since(since, request, memory)[:_MOST_NAMED] if request.about else []
    rivals = (memory.get(name) for plan in plans.values() for name in plan.conflicts if name not in plans)
    later += [m for m in rivals if m and m not in later and shown_to(m, audience, private=True)][:_MOST_NAMED]
    lines = []
    for one in found[:_MOST_NAMED]:
        wait = (one.when.first - now.date()).days
        lines.append(f"- {line(one, now)}" + f" (in {counted(wait, 'day')})" * (wait > 1 and not one.when.vague))
    lines += [f"And {len(found) - _MOST_NAMED:,} more, which /agenda all lists."] * (len(found) > _MOST_NAMED)
    lines += [f"You have also said: “{excerpt(m.text, 300)}”" for m in later]
    shown = [*plans.values(), *later]
    return Turn(
        reply="\n".join(["From your plans:", *lines]),
        answered_by=AnsweredBy.LOOKUP,
        records=tuple(lookups.shown(m, audience) for m in shown),
        private=any(m.private for m in shown),
    )


def _news_since(since: datetime, request: PlanRequest, memory: MemoryService) -> list[Memory]:
    later = (m for m in memory.known() if m.created and m.created >= since and m.when is None)
    return [m for m in later if request.mentions(m.text) and shown_to(m, memory.audience, private=True)]


def cancel(intent: Intent, memory: MemoryService) -> Turn | None:
    """ "Cancel the vet" forgets the one plan of that name, if its memory holds nothing else. Short of that, it asks."""
    request, audience = intent.plan, memory.audience
    if request is None or not request.cancels:
        return None
    news = f"cancel {request.dated}"
    if request.dated and (skipped := take_news(news, audience.now, memory.vault, audience, private=False)):
        return turn_for(skipped)
    standing = coming_plans(memory.snapshot, audience, private=True)
    standing += open_tasks(memory.snapshot, audience, private=True)
    plans = list({plan.id: plan for plan in standing if request.mentions(plan.text)}.values())
    if request.dated and plans:
        # Whoever names a day does not mean the whole series, or another day's plan.
        asked, near = dates.read_when(request.dated, audience.now, expected=True), plans[:_MOST_NAMED]
        plans = [plan for plan in plans if asked and plan.when and _is_within(plan.when, asked)]
        if not plans:
            why = f"Nothing was cancelled, since no plan of that name is then. There is {named(near)}."
            return turn_for(not_saved(why, private=any(plan.private for plan in near)))
    exact = [plan for plan in plans if request.names(plan.text)]
    if len(exact) == 1 and not _holds_more(exact[0].when, request):
        return turn_for(memory.forget(exact))
    return turn_for(forgetting.question("nothing was cancelled yet.", plans)) if plans else None


def _holds_more(when: When | None, request: PlanRequest) -> bool:
    return bool(when and (when.also or when.aside or (when.repeat and not request.of_a_reminder)))


def _is_within(plan: When, asked: When) -> bool:
    same_hour = asked.at is None or asked.at == plan.local().at
    return same_hour and not (plan.repeat or asked.repeat) and plan.touches([Days(asked.first, asked.last)])


def was_just_shown(turns: Sequence[Turn], now: datetime) -> bool:
    """Whether the last turn answered a question from the calendar, so that "and Friday?" is another."""
    if not turns or turns[-1].answered_by is not AnsweredBy.LOOKUP:
        return False
    return read_agenda_question(turns[-1].message, now, following=True) is not None


def _told(found: Agenda, audience: Audience, by: AnsweredBy) -> Turn:
    return Turn(
        reply=found.text(),
        answered_by=by,
        records=tuple(lookups.shown(memory, audience) for memory in found.memories),
        private=any(memory.private for memory in (*found.memories, *found.unplaced)),
    )
