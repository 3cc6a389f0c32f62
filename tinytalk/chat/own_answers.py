"""What TinyTalk says itself to a question about the past: that it was not told, or what the model's answer lacks."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tinytalk.chat.result import Turn
from tinytalk.domain.memory import Source
from tinytalk.domain.verdict import Verdict
from tinytalk.language import dates
from tinytalk.language.intents.search_query import counts_days, counts_things, gathers, takes_a_sum, wants_a_figure
from tinytalk.language.invention import invented
from tinytalk.language.lists import read_listing
from tinytalk.language.negation import has_negation
from tinytalk.language.omissions import left_out, lists_what_is_asked
from tinytalk.language.particulars import things
from tinytalk.language.sums import may_be_worked_out, with_right_sums
from tinytalk.prompt.past import as_it_happened
from tinytalk.text import quoted

NOT_TOLD = "You have not told me that, as far as your memories and saved conversations show."
NOT_IN_A_TALK = "I do not see that in your memories or our saved conversations."
_UNCLEAR = "I do not see a clear answer to that in what you have told me."
"""A right answer is sometimes held back too, and then the person can read it in what comes nearest."""
NO_EVIDENCE = (NOT_TOLD, NOT_IN_A_TALK, _UNCLEAR)
ALSO_TOLD = "You also told me:"
_HOW_TO_TELL = "To tell me, say “Remember this: …”. To have the model answer anyway, ask again."
_NOT_BORNE_OUT = "asked again, it found that you had not said so"
_MOST_NEAR = 2


def no_answer(first: str, near: Sequence[Verdict]) -> str:
    return "\n".join([first, *["The nearest that I have:"] * bool(near), *map(_cited, near), _HOW_TO_TELL])


def held_to(evidence: Sequence[Verdict], turn: Turn, question: str, borne_out: Callable[[str], bool]) -> Turn:
    """A small model makes answers up, adds up wrongly, and drops items from lists. `evidence` is best first."""
    told, reply = as_it_happened(evidence), turn.reply
    worked_out = "=" in reply or may_be_worked_out(reply, " ".join([question, *(v.text for v in told)]))
    counts = worked_out or takes_a_sum(question) or counts_things(question) or counts_days(question)
    is_a_list = not wants_a_figure(question) and bool(gathers(question) or read_listing(reply))
    if made_up := invented(reply, question, turn.prompt or "", may_count=counts):
        return _held_back(turn, evidence, f"{quoted(', '.join(made_up))} is in nothing that it was sent")
    if not (counts or is_a_list or has_negation(reply) or borne_out(reply)):
        used = [v for v in _sent(turn) if things(v.text) & things(reply) - things(question)]
        return _held_back(turn, evidence or used, _NOT_BORNE_OUT)
    reply, wrong = with_right_sums(reply)
    missed = (told[at] for at in left_out(reply, question, [v.text for v in told]) if not told[at].updated)
    more = [_cited(verdict) for verdict in missed if is_a_list or lists_what_is_asked(verdict.text, question)]
    reply = "\n".join([reply, "", ALSO_TOLD, *more]) if more else reply
    mended = [f"The model's sum of {result} was put right." for result in wrong]
    return replace(turn, reply=reply, notices=(*turn.notices, *mended))


def _held_back(turn: Turn, nearest: Sequence[Verdict], why: str) -> Turn:
    near = _with_their_news(nearest[:_MOST_NEAR], _sent(turn))
    reply = no_answer(_UNCLEAR if near else NOT_TOLD, near)
    return replace(turn, reply=reply, notices=(*turn.notices, f"The model's answer is not shown: {why}."))


def _sent(turn: Turn) -> list[Verdict]:
    return [verdict for verdict in turn.records if verdict.sent and not verdict.memory.private]


def _with_their_news(near: Sequence[Verdict], sent: Sequence[Verdict]) -> list[Verdict]:
    shown = {verdict.memory.id for verdict in near}
    others = (verdict for verdict in sent if verdict.memory.id not in shown)
    return as_it_happened([*near, *(v for v in others if shown.intersection([v.later_than, *v.memory.conflicts]))])


def _cited(verdict: Verdict) -> str:
    memory = verdict.memory
    how = f"{memory.origin} said" if memory.source is Source.CONVERSATION else "saved"
    return f"- {quoted(verdict.text, 200)}" + (f" ({how} {dates.day(memory.created)})" if memory.created else "")
