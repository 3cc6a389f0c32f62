"""Commands that show what is in the vault, and what went to the model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tinytalk.chat import answering
from tinytalk.chat import why as checks
from tinytalk.chat.commands.call import Call
from tinytalk.chat.decisions import with_the_option_named
from tinytalk.chat.offers import offers_in, read
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.domain.memory import Memory, Source, Status
from tinytalk.domain.verdict import Verdict
from tinytalk.errors import TinyTalkError
from tinytalk.language import dates
from tinytalk.language.intents.looking_back import read_looking_back
from tinytalk.language.words import terms
from tinytalk.prompt.asked import asked_of_replies
from tinytalk.retrieve.memories import lookups
from tinytalk.text import counted, excerpt, quoted
from tinytalk.vault.history import timeline
from tinytalk.vault.history.review import Review
from tinytalk.vault.history.summary import summary

_MOST_HISTORIES = 10
_MOST_EXPLAINED = 3


def memory(call: Call) -> Turn:
    session, words = call.session, call.text
    audience, memories, heading = session.audience(), session.memory.known(), ""
    if "as-of" in call.options:
        try:
            moment = dates.read_day_end(f"{call.options['as-of']} {words}", audience.now)
        except ValueError as error:
            raise TinyTalkError(f"--as-of: {error}.") from None
        audience, words, heading = replace(audience, now=moment), "", f" as of {dates.deadline(moment)}"
        memories = list(timeline.as_of(session.vault, moment).memories.values())
    listed = [m for m in (lookups.find(words, memories) if words else memories) if m.status is not Status.SUPERSEDED]
    listed.sort(key=lambda m: m.path)
    lines = [f"- {excerpt(m.text, 300)}{lookups.labels(m, audience)}{_asks(m)}  ({m.id})" for m in listed]
    if lines or words or heading:
        lines.insert(0, f"{counted(len(listed), 'memory', 'memories')}{heading}{':' if lines else '.'}")
    return Turn(
        reply="\n".join(lines) or "There are no memories yet. Say “Remember this: …”.",
        records=tuple(lookups.shown(m, audience) for m in listed),
    )


def history(call: Call) -> Turn:
    session = call.session
    found = lookups.find(call.text, session.memory.known())
    families: list[Sequence[timeline.Period]] = []
    for each in found:
        if len(families) <= _MOST_HISTORIES and not any(
            period.id == each.id for family in families for period in family
        ):
            families.append(session.memory.timeline(each.id))
    families = list(filter(None, families or [timeline.forgotten(session.vault, call.text)]))
    if not families:
        return Turn(reply="No memory matches that, now or in the past. /memory lists them.")
    parts = ["\n".join(map(str, family)) for family in families[:_MOST_HISTORIES]]
    parts += ["More memories match: give an id, or more words."] * (len(families) > _MOST_HISTORIES)
    ids, known = dict.fromkeys(period.id for family in families for period in family), session.vault.snapshot.memories
    return Turn(
        reply="\n\n".join(parts), records=tuple(lookups.shown(known[i], session.audience()) for i in ids if i in known)
    )


def tidy(call: Call) -> Turn:
    pairs = call.session.memory.likely_pairs()
    lines = [
        f"- {quoted(pair.later.text, 200)} may {'repeat' if pair.duplicate else 'outdate'} "
        f"{quoted(pair.earlier.text, 200)}  ({pair.earlier.id})"
        for pair in pairs
    ]
    how = "/forget ID removes the earlier one. The interface's review screen can replace it instead."
    reply = "\n".join([*lines, how]) if pairs else "No memory seems to repeat or outdate another."
    return Turn(reply=reply, private=any(pair.later.private for pair in pairs))


def preview(call: Call) -> Turn:
    session = call.session
    reading, context = read(call.text, session.memory, session.conversation)
    asked = read_looking_back(reading, context)
    text = call.text if asked else with_the_option_named(reading, session.scene().history)
    found = answering.evidence_for(call.text, asked, session.scene(), session.memory, call.listen)
    turn = answering.prepare(text, session.scene(), session.memory, session.models, call.listen, found).turn
    if found and found.near is not None:
        turn = replace(turn, notices=("None of this answers it, so TinyTalk would say so and not ask the model.",))
    offers = offers_in(call.text, session.memory, session.conversation)
    return replace(turn, answered_by=AnsweredBy.COMMAND, reply=f"{turn.prompt}\n{_budget(turn)}", suggestions=offers)


def sources(call: Call) -> Turn:
    last = _last_answer(call)
    if last.answered_by is AnsweredBy.LOOKUP:
        return _about(last, "\n".join(["Looked up in the vault, without the model:", *map(_source, last.records)]))
    lines = ["Supplied to the model, which may or may not have used them:"]
    lines += [f"- the soul: {excerpt(last.soul)}"] if last.soul else []
    lines += [f"- {counted(len(last.live_turns), 'earlier turn')}"] if last.live_turns else []
    lines += [_source(verdict) for verdict in last.records if verdict.sent]
    if left_out := [_source(verdict) for verdict in last.records if not verdict.sent]:
        lines += ["Left out:", *left_out]
    return _about(last, "\n".join([*lines, f"Ranked by {', '.join(last.rankers)}.", _budget(last)]))


def context(call: Call) -> Turn:
    last = _last_answer(call)
    return _about(last, last.prompt or "The last answer was a lookup, so nothing was sent to the model.")


def why(call: Call) -> Turn:
    session, last = call.session, _last_answer(call)
    traced = [verdict.memory for verdict in last.records]
    found = call.matching(call.text) or call.matching(call.text, traced) or _closest(call.text, session.memory.known())
    parts = [
        _explained(f"{m.id}: {quoted(m.text)}", checks.explain(last, m.id, session.memory.get(m.id)))
        for m in found[:_MOST_EXPLAINED]
    ]
    if len(found) > _MOST_EXPLAINED:
        parts.append(f"{len(found) - _MOST_EXPLAINED:,} more match: give an id, or more words.")
    verdicts = (checks.verdict_in(last, m.id) for m in found[:_MOST_EXPLAINED])
    reply = "\n\n".join(parts) or _explained(quoted(call.text), checks.explain(last, "", None))
    return Turn(reply=reply, records=tuple(filter(None, verdicts)))


def diff(call: Call) -> Turn:
    review = Review(call.session.vault)
    changes = review.changes()
    reply = (
        summary(changes) + "".join(change.diff for change in changes) or "Nothing has changed since the last review."
    )
    if changes and "accept" in call.options:
        reply += f"Marked {counted(review.keep([change.path for change in changes]), 'file')} as reviewed."
    return Turn(reply=reply)


def log(call: Call) -> Turn:
    return Turn(reply="\n".join(map(str, Review(call.session.vault).log())) or "Nothing has been committed yet.")


def _asks(memory: Memory) -> str:
    asked = asked_of_replies(memory.text, memory.avoid) if memory.source is not Source.IMPORTED else ""
    return f" [{asked}]" if asked else ""


def _last_answer(call: Call) -> Turn:
    """Before any answer, a preview stands in for one."""
    previewed = None
    for turn in reversed(call.session.conversation.turns):
        if turn.answered_by in (AnsweredBy.MODEL, AnsweredBy.LOOKUP):
            if turn.answered_by is AnsweredBy.MODEL and turn.prompt is None:
                raise TinyTalkError("There is no trace of the last answer: it was imported, or .tinytalk was cleared.")
            return turn
        previewed = previewed or (turn if turn.prompt else None)
    if previewed is None:
        raise TinyTalkError(
            "Nothing has been answered in this conversation yet. /preview TEXT shows what would be sent."
        )
    return previewed


def _about(last: Turn, reply: str) -> Turn:
    return Turn(
        reply=reply,
        records=last.records,
        prompt=last.prompt,
        budget=last.budget,
        model=last.model,
        rankers=last.rankers,
        soul=last.soul,
        live_turns=last.live_turns,
        private=last.private,
        everything=last.everything,
    )


def _source(verdict: Verdict) -> str:
    memory = verdict.memory
    notes = [
        verdict.reason.replace("_", " "),
        verdict.detail,
        f"score {verdict.scores.total:.2f}" if verdict.scores else "",
        " → ".join(verdict.via),
        f"{memory.source}, {memory.status}",
    ]
    return f"- {memory.id}: {quoted(verdict.text)} ({'; '.join(filter(None, notes))})"


def _budget(turn: Turn) -> str:
    if (budget := turn.budget) is None:
        return ""
    parts = ", ".join(f"{part} {size:,}" for part, size in budget.parts.items())
    return f"Budget of {budget.window:,} tokens: {parts}, reserve {budget.reserved:,}, free {budget.free:,}."


def _closest(words: str, memories: Iterable[Memory]) -> list[Memory]:
    """Those that share the most words, provided that it is at least half of them."""
    wanted = set(terms(words))
    shares = [(len(wanted.intersection(terms(m.text))), m) for m in memories]
    most = max((share for share, _ in shares), default=0)
    return [m for share, m in shares if share == most and 2 * share >= len(wanted) > 0]


def _explained(heading: str, made: Sequence[checks.Check]) -> str:
    lines = [heading]
    for number, check in enumerate(made, 1):
        lines.append(f"{number}. {check.question} {check.answer.capitalize()}{': ' * bool(check.detail)}{check.detail}")
    if failed := next((check for check in made if check.failed), None):
        lines += [f"It failed at check {made.index(failed) + 1}.", f"Fix: {failed.fix}"]
    return "\n".join(lines)
