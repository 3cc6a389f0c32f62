"""Answering a message: from the vault alone, or by ranking, fitting the budget and streaming a reply."""

import time
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from threading import Event
from typing import Any

from tinytalk.chat.attachments.attachments import Attachments
from tinytalk.chat.enforcing import Writing, held
from tinytalk.chat.loader import ModelLoader
from tinytalk.chat.own_answers import held_to
from tinytalk.chat.past import Found, look_back
from tinytalk.chat.result import AnsweredBy, Listener, Prepared, Timing, Turn
from tinytalk.domain.memory import Memory, Source
from tinytalk.domain.policy import Audience, barred_from_owner
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.errors import TinyTalkError
from tinytalk.language.instructions.occasion import Purpose, RequestOccasion, read_occasion
from tinytalk.language.intents.looking_back import LookingBack
from tinytalk.language.intents.questions import Question
from tinytalk.language.intents.wrapping import Wrapped
from tinytalk.language.words import words
from tinytalk.memory.service import MemoryService
from tinytalk.models.backend import ChatModel, Ending, Finished, ModelError, Prompt, Thought, Weighs, Words
from tinytalk.models.tools import Tools
from tinytalk.prompt import attached as files
from tinytalk.prompt import past
from tinytalk.prompt.budget import reserve_for
from tinytalk.prompt.fitting import budget_of, fit
from tinytalk.prompt.holding import Action, Hold, InForce, Intervention
from tinytalk.prompt.page import Exchange, Page
from tinytalk.prompt.rules import Rule, allergy_rules, far_rules, plain_opening, rules_for, unchecked
from tinytalk.prompt.successors import successor_rules
from tinytalk.prompt.tools import WithTools
from tinytalk.text import counted, excerpt, quoted

_SURELY_NO = 0.85
_FOR_RECALL = 0.1
"""A question about the past has one right answer, and sampling only finds wrong ones."""


@dataclass(frozen=True)
class Scene:
    """What a page depends on, apart from the message and the vault."""

    audience: Audience
    history: tuple[Exchange, ...]
    max_reply: int | None
    enforce: bool = True
    attachments: Attachments | None = None
    instructions: str = ""
    """A client's own system message."""
    temperature: float | None = None
    schema: Mapping[str, Any] | None = None
    wrapped: Wrapped | None = None
    """The documents that a client sent round the message."""
    tools: Tools | None = None


@dataclass(frozen=True)
class Ready:
    """A page that fits, and the turn as it stands before any reply."""

    turn: Turn
    prompt: Prompt
    model: ChatModel
    reserve: int
    scene: Scene
    rules: tuple[Rule, ...]
    message: str
    page: Page
    evidence: tuple[Verdict, ...] | None = None
    """Unless it is None, the reply is held until it is known to keep to this."""

    def having(self, **fields: Any) -> "Ready":
        return replace(self, turn=replace(self.turn, **fields))


def look_up(question: Question, scene: Scene, memory: MemoryService) -> Turn | None:
    started = time.perf_counter()
    if not (found := memory.look_up(question, scene.audience)):
        return None
    return Turn(
        reply=found.text,
        answered_by=AnsweredBy.LOOKUP,
        records=found.verdicts,
        rankers=("key lookup",),
        timing=Timing(retrieval_ms=round((time.perf_counter() - started) * 1000 + memory.scan_ms, 2)),
        private=any(verdict.memory.private for verdict in found.verdicts),
    )


def evidence_for(
    text: str, asked: LookingBack | None, scene: Scene, memory: MemoryService, listen: Listener
) -> Found | None:
    """What the vault lacks, an attached file or a client's own system message may have."""
    if asked and not scene.enforce:
        asked = replace(asked, checked=False)
    if asked and (scene.attachments or scene.wrapped or scene.tools or scene.instructions or scene.schema):
        asked = replace(asked, only_that=False, checked=False)
    return look_back(text, asked, scene.audience, scene.history, memory, listen) if asked else None


def prepare(
    text: str,
    scene: Scene,
    memory: MemoryService,
    models: ModelLoader,
    listen: Listener,
    found: Found | None = None,
) -> Ready:
    """The page for a message. `found` is the evidence for a question about the past."""
    if fault := memory.vault.soul_fault:
        raise TinyTalkError(
            f"{fault}. No turn goes to the model without its soul: mend the file, then send this again."
        )
    memory.ready_retriever(listen)
    model = models.model(listen)
    snapshot, audience, history = memory.snapshot, scene.audience, scene.history

    started = time.perf_counter()
    earlier = [exchange.message for exchange in history]
    selection = found.selection if found else memory.recall(text, audience, earlier)
    retrieval_ms = found.milliseconds if found else (time.perf_counter() - started) * 1000 + memory.scan_ms

    verdicts = selection.verdicts
    page = Page(soul=snapshot.soul, verdicts=verdicts, history=history, today=audience.now, message=text)
    page, window = replace(page, looking_back=found.asked if found else None), model.info.window
    reserve = reserve_for(window, scene.max_reply)
    limits = {} if found and found.asked.checked else selection.open_limits
    occasion = read_occasion(text, earlier, selection.subjects)
    rules = rules_for(verdicts, text, earlier, selection.subjects, limits)
    rules += tuple(successor_rules(verdicts, text, occasion))
    rules = () if scene.schema else rules
    rules = _for_a_fact(rules, found.asked, occasion) if found else rules
    page = replace(page, instructions=scene.instructions, rules=rules, brief=scene.schema is not None, reserve=reserve)
    if scene.wrapped:
        page = replace(page, message=scene.wrapped.around(text))
    if scene.attachments:
        page = replace(page, attached=scene.attachments.placed(page, model, reserve, memory.retriever.static))
    fitted = fit(page, WithTools(model, scene.tools) if scene.tools else model, window, reserve)

    records, dropped = fitted.page.verdicts, _dropped_turns(len(history) - len(fitted.page.history))
    decided = {v.memory.id: v for v in records if v.memory.source is not Source.CONVERSATION}
    turn = Turn(
        answered_by=AnsweredBy.MODEL,
        records=records,
        rules=tuple(InForce(rule.memory.id, rule.asks) for rule in fitted.page.binding()),
        warnings=(*selection.warnings, *_over_budget(records)),
        notices=(*dropped, *files.notices(page.attached), *(found.notices if found else ())),
        attached=tuple(file.seen for file in page.attached),
        prompt=fitted.prompt.text,
        budget=budget_of(fitted, model, window, reserve),
        timing=Timing(retrieval_ms=round(retrieval_ms, 2)),
        model=model.info.name,
        rankers=selection.rankers,
        soul=page.soul_text(),
        live_turns=tuple(excerpt(exchange.message) for exchange in fitted.page.history),
        private=any(verdict.sent and verdict.memory.private for verdict in records),
        everything=ChainMap(decided, selection.everything),  # type: ignore[arg-type]
    )
    unsent = _unsent(memory.retriever.possible_limits(), records, scene)
    rules = (*fitted.page.binding(), *allergy_rules(unsent, text, earlier, as_json=scene.schema is not None))
    rules += () if scene.schema else (*far_rules(selection.far_bans, text, occasion),)
    if found and not found.asked.doubtful and scene.temperature is None:
        scene = replace(scene, temperature=_FOR_RECALL)
    evidence = found.evidence if found and found.asked.checked else None
    return Ready(turn, fitted.prompt, model, reserve, scene, rules, text, fitted.page, evidence)


def _for_a_fact(rules: Sequence[Rule], asked: LookingBack, occasion: RequestOccasion) -> tuple[Rule, ...]:
    """Told what a circumstance rules out, a model gives advice where it was asked what the person had told it."""

    def is_needless(rule: Rule) -> bool:
        only_asks = asked.checked or (not rule.vital and (asked.answered or occasion.purpose is Purpose.FACTS))
        return rule.is_of_a_circumstance and only_asks

    return tuple(replace(rule, reminds=False) if is_needless(rule) else rule for rule in rules)


def _unsent(memories: Iterable[Memory], records: Sequence[Verdict], scene: Scene) -> list[Memory]:
    weighed = set() if scene.schema else {verdict.memory.id for verdict in records if verdict.sent}
    return [m for m in memories if m.id not in weighed and not barred_from_owner(m, scene.audience)]


def speak(ready: Ready, models: ModelLoader, listen: Listener, stop: Event | None) -> Turn:
    """Have the model answer a prepared page."""
    warnings = (*models.warnings_before_sending(ready.model), *ready.turn.warnings)
    try:
        generate = _generate if ready.evidence is None else _generate_checked
        return generate(ready.having(warnings=warnings), listen, stop)
    finally:
        if ready.turn.private:
            models.forget()


def _generate_checked(ready: Ready, listen: Listener, stop: Event | None) -> Turn:
    turn = _generate(ready, lambda happening: None if isinstance(happening, Words) else listen(happening), stop)
    if turn.ending is not Ending.STOPPED:
        turn = held_to(ready.evidence or (), turn, ready.message, partial(_is_borne_out, ready, stop))
    listen(Words(turn.reply))
    return turn


def _is_borne_out(ready: Ready, stop: Event | None, answer: str) -> bool:
    """A model that makes "born in Dundee" of "lives in Dundee" mostly sees the gap when it is asked outright.

    It sees it best when it is not shown its own answer. It then says no too readily, so that takes its odds.
    """
    model, page = ready.model, ready.page
    if isinstance(model, Weighs):
        prompt = model.render(page.asking(past.ask_whether_answered(ready.message)), brief=True)
        return model.chance_of_no(prompt, stop) < _SURELY_NO
    prompt = model.render(page.asking(past.ask_whether_told(answer)), brief=True)
    verdict = model.generate(prompt, 2, stop=stop, temperature=0)
    return words("".join(each.text for each in verdict if isinstance(each, Words)))[:1] != ["no"]


def _generate(ready: Ready, listen: Listener, stop: Event | None) -> Turn:
    turn, started, first_token_ms = ready.turn, time.perf_counter(), None
    pieces: dict[type, list[str]] = {Thought: [], Words: []}
    finished = Finished(Ending.FAILED, 0, 0)
    model, scene = ready.model, ready.scene
    free = scene.schema or not scene.enforce
    opening = () if free else plain_opening(turn.records, ready.message, can_go_back=model.info.continues)
    hold = Hold((*ready.rules, *opening), can_go_back=model.info.continues, enforce=scene.enforce)
    if not (free or scene.tools or ready.prompt.thinks):
        hold.warn_first()

    def write(most: int, so_far: str, barred: tuple[str, ...]) -> Writing:
        sampling: dict[str, Any] = {"schema": scene.schema, "temperature": scene.temperature}
        return model.generate(ready.prompt, most, stop=stop, opening=so_far, forbidden=barred, **sampling)

    listen(Prepared(turn))
    try:
        for happening in held(write, hold, model, ready.reserve):
            if isinstance(happening, Finished):
                finished = happening
                continue
            if isinstance(happening, Thought | Words):
                first_token_ms = first_token_ms or round((time.perf_counter() - started) * 1000, 1)
                pieces[type(happening)].append(happening.text)
            listen(happening)
    except ModelError as error:
        if first_token_ms is None:
            raise
        finished = replace(finished, warnings=(f"The reply broke off. {error}",))

    reply = "".join(pieces[Words])
    cut = f"The reply was cut at its reserve of {counted(ready.reserve, 'token')}. --max-reply raises that."
    warnings = (
        *turn.warnings,
        *finished.warnings,
        *[cut] * (finished.ending is Ending.CUT),
        *_breaches(ready.rules, hold.interventions),
        *_not_checked(unchecked(ready.rules, reply)),
    )
    timing = Timing(turn.timing.retrieval_ms, first_token_ms, finished.evaluated_tokens, finished.written_tokens)
    thinking = "".join(pieces[Thought])
    turn = replace(
        turn, enforced=hold.interventions, notices=(*turn.notices, *_caution(ready.rules, hold.interventions))
    )
    return replace(turn, reply=reply, thinking=thinking, ending=finished.ending, warnings=warnings, timing=timing)


def _over_budget(records: tuple[Verdict, ...]) -> list[str]:
    left_out = [verdict for verdict in records if verdict.reason is Reason.OVER_BUDGET]
    count = counted(len(left_out), "relevant record")
    return [f"{count} did not fit the window, such as {quoted(left_out[0].text, 60)}."] if left_out else []


def _dropped_turns(count: int) -> tuple[str, ...]:
    return (f"{counted(count, 'earlier turn')} did not fit the window.",) if count else ()


def _breaches(rules: tuple[Rule, ...], enforced: tuple[Intervention, ...]) -> Iterator[str]:
    for memory in {rule.memory.id: rule.memory for rule in rules}.values():
        done = [one for one in enforced if one.id == memory.id]
        if failed := [one.what for one in done if one.failed]:
            yield (
                f"The reply may not follow {quoted(memory.text)}, which was sent: it has {', '.join(failed)}. "
                "Send it again for another try."
            )
        withheld = any(one.action is Action.WITHHELD for one in done)
        if memory.private:
            yield from ["Part of the reply was withheld, because of a private memory."] * withheld
            continue
        if withheld:
            allergy = any(rule.ban and rule.ban.allergy for rule in rules if rule.memory is memory)
            what = "an allergen" if allergy else "something that may be unsafe"
            yield f"Part of the reply was withheld, because it offered {what}. Mind {quoted(memory.text)}"
        if named := [one.what for one in done if one.action is Action.WARNED]:
            yield f"The reply names {', '.join(named)}. Mind {quoted(memory.text)}"


def _not_checked(rules: Sequence[Rule]) -> list[str]:
    named = dict.fromkeys("a private memory" if rule.memory.private else quoted(rule.memory.text) for rule in rules)
    said = f"Nothing was checked against {', '.join(named)}: TinyTalk lacks the words for it in the reply's language."
    return [said] * bool(rules)


def _caution(rules: tuple[Rule, ...], enforced: tuple[Intervention, ...]) -> list[str]:
    acted = {one.id for one in enforced}
    allergies = [rule for rule in rules if rule.ban and rule.ban.allergy and not rule.memory.private]
    needed = any(rule.ready_made or rule.memory.id in acted for rule in allergies)
    harmful = [rule for rule in rules if rule.ban and rule.ban.harmful and not rule.memory.private]
    medical = any(rule.reminds or rule.unsafe or rule.memory.id in acted for rule in harmful)
    return [
        *["The check for allergens matches words. It is a help and no guarantee: read labels, and ask."] * needed,
        *["The reply was checked against a short list. It is no medical advice: ask a pharmacist."] * medical,
    ]
