"""A question about the past: gathering its evidence from memories and conversations, or saying that there is none."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from tinytalk.chat.own_answers import NO_EVIDENCE, NOT_IN_A_TALK, NOT_TOLD, no_answer
from tinytalk.chat.result import AnsweredBy, Timing, Turn
from tinytalk.domain.memory import Source, Status
from tinytalk.domain.policy import Audience
from tinytalk.domain.transcript import ACKNOWLEDGEMENT
from tinytalk.domain.verdict import STANDING, Reason, Selection, Verdict
from tinytalk.language.intents.follow_ups import with_subject
from tinytalk.language.intents.looking_back import LookingBack
from tinytalk.language.intents.questions import asks_about_past
from tinytalk.language.languages import is_english
from tinytalk.language.lookalikes import cannot_answer, cover_its_subject, relatives_in
from tinytalk.language.particulars import figures
from tinytalk.language.sentences import sentences
from tinytalk.language.words import terms
from tinytalk.memory.service import MemoryService
from tinytalk.progress import Report
from tinytalk.prompt.page import Exchange
from tinytalk.retrieve.conversations.evidence import FLOOR, NEAR, Evidence

_ANSWERS = 0.6
_MAY_ANSWER = 0.55
"""For a memory's score here and in retrieval together. Only retrieval knows that a rash bears on an allergy."""
_NEARLY_THE_BEST, _MARGIN, _MARGIN_TO_GATHER = 0.85, 0.2, 0.3
_MARGIN_FOR_A_NAME = 0.4
"""Every memory of someone shares their name with the question, so the best score says less."""
_MOST_NEAR, _MOST_OF_A_MESSAGE, _MOST_LONG_SHOTS = 3, 3, 3
_FROM_CONVERSATIONS = "This answer draws on saved conversations, which are weaker than a saved memory."


@dataclass(frozen=True)
class Found:
    asked: LookingBack
    selection: Selection
    milliseconds: float
    near: tuple[Verdict, ...] | None = None
    """None unless there is surely no evidence. Then it is what comes nearest."""
    evidence: tuple[Verdict, ...] = ()
    """What was sent and bears on the question, best first."""

    @property
    def in_conversations(self) -> bool:
        return any(verdict.memory.source is Source.CONVERSATION for verdict in self.selection.verdicts)

    @property
    def notices(self) -> tuple[str, ...]:
        return (_FROM_CONVERSATIONS,) * self.in_conversations


def look_back(
    text: str,
    asked: LookingBack,
    audience: Audience,
    history: Sequence[Exchange],
    memory: MemoryService,
    report: Report,
) -> Found:
    memory.ready_retriever(report)
    started, earlier = time.perf_counter(), [exchange.message for exchange in history]
    selection = memory.recall(text, audience, earlier)
    asked = _in_the_light_of(selection, asked, text)
    in_view = [said for exchange in history for said in (exchange.message, exchange.reply)]
    evidence, warnings = memory.evidence(with_subject(text, earlier) or text, asked, audience, in_view, report)

    open_to_it = [v for v in selection.verdicts if v.sent or (v.reason is Reason.BELOW_FLOOR and not v.detail)]
    near, scores = _scores(text, open_to_it, evidence)
    memories: Sequence[Verdict] = selection.verdicts
    if plain := _is_one_plain_question(text, asked):
        margin = (
            _MARGIN_FOR_A_NAME if asked.impersonal else _MARGIN_TO_GATHER if evidence.scorer.query.gathers else _MARGIN
        )
        memories = _those_that_answer(text, memories, scores, margin)
    sent = [verdict for verdict in memories if verdict.sent]
    rest = [] if asked.talk or asked.doubtful else _rest_of_their_messages(sent, scores, selection, memory)
    memories = [verdict for verdict in memories if all(verdict.memory is not other.memory for other in rest)]
    sent, scores = sent + rest, {verdict.memory.id: 0.0 for verdict in rest} | scores
    said = _said(text, asked, evidence, sent, scores)

    verdicts = (*sent, *said, *(verdict for verdict in memories if not verdict.sent))
    selection = replace(selection, verdicts=verdicts, warnings=(*selection.warnings, *warnings))
    insists = earlier[-1:] == [text] and history[-1].reply.startswith(NO_EVIDENCE)
    unknown = asked.only_that and not (insists or _has_evidence(text, asked, evidence, [*sent, *said], scores, history))
    nearest = _nearest(open_to_it, near, evidence) if unknown else None
    found = sorted((*sent, *said), key=lambda verdict: -_own_score(verdict, scores))
    best = _own_score(found[0], scores) if found else 0
    enough = FLOOR if evidence.scorer.query.gathers and asked.only_that else _ANSWERS
    checked = plain and asked.checked and not (asked.doubtful or insists) and all(is_english(v.text) for v in sent)
    asked = replace(asked, answered=plain and best >= enough, checked=checked)
    ids = {verdict.memory.id for verdict in found if _own_score(verdict, scores) >= NEAR}
    bearing = tuple(v for v in found if ids & {v.memory.id, v.later_than} and not v.memory.private)
    return Found(asked, selection, (time.perf_counter() - started) * 1000 + memory.scan_ms, nearest, bearing)


def _rest_of_their_messages(
    sent: Sequence[Verdict], scores: Mapping[str, float], selection: Selection, memory: MemoryService
) -> list[Verdict]:
    """One part of a message names the subject ("the vet has retired"), and the next gives the answer."""
    best = max(sent, key=lambda verdict: scores[verdict.memory.id], default=None)
    if best is None or scores[best.memory.id] < _ANSWERS:
        return []
    story = [v.memory for v in sent if v is best or v.later_than == best.memory.id or _are_rivals(v, best)]
    moments, gone = {m.created for m in story if m.created and m.origin}, {verdict.memory.id for verdict in sent}
    together = [m for m in memory.known() if m.created in moments and m.id not in gone]
    left = [selection.everything[m.id] for m in together] if len(together) <= _MOST_OF_A_MESSAGE else []
    return [
        replace(verdict, reason=Reason.LINKED, detail="it was said together with what answers")
        for verdict in left
        if verdict.reason in (Reason.BELOW_FLOOR, Reason.OUTRANKED)
        and not (verdict.detail or verdict.memory.conflicts or memory.reader().read(verdict.text).main.delicate)
    ]


def _own_score(verdict: Verdict, scores: Mapping[str, float]) -> float:
    said = verdict.memory.source is Source.CONVERSATION
    return verdict.scores.parts["sentence"] if said and verdict.scores else scores.get(verdict.memory.id, 0)


def _in_the_light_of(selection: Selection, asked: LookingBack, text: str) -> LookingBack:
    asked = asked.among(text, (" ".join([v.text, *v.via]) for v in selection.verdicts if v.sent))
    # Whether a memory answers is told by its words, which another language does not share.
    return asked if all(is_english(v.text) for v in selection.verdicts) else replace(asked, only_that=False)


def _is_one_plain_question(text: str, asked: LookingBack) -> bool:
    return asked.only_that or (not asked.doubtful and len(sentences(text)) == 1 and is_english(text))


def _scores(text: str, verdicts: Sequence[Verdict], evidence: Evidence) -> tuple[dict[str, float], dict[str, float]]:
    """By id, how near each memory comes to the question. Then the same, with zero for those that only look alike."""
    scored = zip(verdicts, evidence.scorer.scores([verdict.text for verdict in verdicts]), strict=True)
    near = {verdict.memory.id: score for verdict, score in scored}
    return near, {v.memory.id: near[v.memory.id] * (not cannot_answer(text, v.text)) for v in verdicts}


def not_told(found: Found) -> Turn:
    """The model is not asked, since it would make something up."""
    near = found.near or ()
    return Turn(
        reply=no_answer(NOT_IN_A_TALK if found.asked.talk else NOT_TOLD, near),
        answered_by=AnsweredBy.LOOKUP,
        records=tuple(replace(verdict, listed=True) for verdict in near),
        warnings=found.selection.warnings,
        rankers=found.selection.rankers,
        timing=Timing(retrieval_ms=round(found.milliseconds, 2)),
        everything=found.selection.everything,
    )


def _those_that_answer(
    text: str, verdicts: Sequence[Verdict], scores: Mapping[str, float], margin: float
) -> list[Verdict]:
    """A model works into its reply whatever it is given, so a question that one memory answers gets few others."""
    least = max(scores.values(), default=0) - margin
    ranked = [v for v in verdicts if v.reason in (Reason.MATCH, Reason.LINKED)]
    leading = _NEARLY_THE_BEST * max(map(_retrieved, ranked), default=0)
    kept = [v for v in ranked if scores[v.memory.id] >= least or _retrieved(v) >= leading]
    kept.sort(key=lambda verdict: -scores[verdict.memory.id] - _retrieved(verdict))
    kept = [v for at, v in enumerate(kept) if at < _MOST_LONG_SHOTS or scores[v.memory.id] >= FLOOR]
    # "My son" may be only "Khoa" in the memory that answers.
    unnamed = relatives_in(text) - relatives_in(" ".join(verdict.text for verdict in kept))
    kept += [v for v in ranked if v not in kept and (_has_a_reason(v) or unnamed & relatives_in(v.text))]
    kept += [verdict for verdict in verdicts if verdict.sent and verdict not in ranked]
    for verdict in kept:
        kept += [other for other in ranked if other not in kept and _goes_with(other, verdict, scores)]

    def decided(verdict: Verdict) -> Verdict:
        if verdict in ranked and verdict not in kept:
            return replace(verdict, reason=Reason.OUTRANKED, detail="another memory answers it", later_than=None)
        is_settled = verdict.memory.status is Status.CURRENT
        if not verdict.sent and is_settled and scores.get(verdict.memory.id, 0) >= max(FLOOR, least):
            return replace(verdict, reason=Reason.MATCH, detail="it may answer the question")
        rivals = (
            v.memory.id for v in kept if _are_rivals(v, verdict) and v.memory.created_at < verdict.memory.created_at
        )
        return replace(verdict, later_than=verdict.later_than or next(rivals, None)) if verdict in ranked else verdict

    return list(map(decided, verdicts))


def _retrieved(verdict: Verdict) -> float:
    return verdict.scores.total if verdict.scores else 0


def _has_a_reason(verdict: Verdict) -> bool:
    """One of its own, such as being for a day that the question names."""
    return bool(verdict.detail) and not (verdict.later_than or verdict.memory.conflicts)


def _are_rivals(one: Verdict, other: Verdict) -> bool:
    return one.memory.id in other.memory.conflicts or other.memory.id in one.memory.conflicts


def _goes_with(other: Verdict, kept: Verdict, scores: Mapping[str, float]) -> bool:
    """Alone, a memory would pass for the last word. A rival that is about something else changes nothing."""
    score, alike = scores[other.memory.id], not set(terms(other.text)).isdisjoint(terms(kept.text))
    may_be_news = other.memory.created_at >= kept.memory.created_at and (alike or score >= NEAR / 2)
    same_key = not other.memory.values.keys().isdisjoint(kept.memory.values)
    rivals = _are_rivals(other, kept) and (may_be_news or same_key or score >= NEAR)
    is_linked = other.reason is Reason.LINKED and not other.later_than and scores[other.memory.id] >= NEAR
    return rivals or is_linked or other.later_than == kept.memory.id


def _said(
    text: str, asked: LookingBack, evidence: Evidence, sent: Sequence[Verdict], scores: Mapping[str, float]
) -> list[Verdict]:
    """Where a memory gives the fact, only what was said after it can add anything."""
    if asked.talk:
        return evidence.chosen(lambda _: True)
    best = max(sent, key=lambda verdict: scores[verdict.memory.id], default=None)
    to_beat, former = scores[best.memory.id] if best else 0, asks_about_past(text)
    since = (
        best.memory.created_at
        if best and to_beat >= _ANSWERS and not (evidence.scorer.query.gathers or former)
        else None
    )
    wanted, known = evidence.scorer.query.words.keys(), figures(" ".join(verdict.text for verdict in sent))

    def is_spoken_for(said: Verdict, kept: Verdict) -> bool:
        """The memory has its words. An earlier figure for the same thing is an old value."""
        if said.text in kept.text:
            return True
        if kept.text in said.text and evidence.scorer.query.wants_a_figure and figures(said.text) - known:
            return False
        held, own = set(terms(said.text)), set(terms(kept.text))
        own = {term for term in own if term.isalpha() or said.memory.created_at >= kept.memory.created_at or former}
        return len(held & own) >= _NEARLY_THE_BEST * len(own) > 0 and not (held - own) & wanted

    def adds(said: Verdict) -> bool:
        is_kept = any(is_spoken_for(said, verdict) for verdict in sent)
        holds = former or said.memory.status is Status.CURRENT
        is_news = since is None or said.memory.created_at >= since - 1
        return holds and is_news and not is_kept and not cannot_answer(text, said.text)

    said = evidence.chosen(adds, to_beat)
    leading = max((*sent, *said), key=lambda verdict: _own_score(verdict, scores), default=None)
    if leading is None or _own_score(leading, scores) < _ANSWERS:
        return said
    taken = {verdict.memory.id for verdict in said}
    return said + evidence.sequels(leading, lambda sequel: sequel.memory.id not in taken and adds(sequel))


def _has_evidence(
    text: str,
    asked: LookingBack,
    evidence: Evidence,
    sent: Sequence[Verdict],
    scores: Mapping[str, float],
    history: Sequence[Exchange],
) -> bool:
    def counts(verdict: Verdict) -> bool:
        if verdict.reason is Reason.REQUESTED or (verdict.reason is Reason.MATCH and not evidence.scorer.encoder):
            return True
        score = scores[verdict.memory.id]
        return score >= FLOOR or (score > 0 and score + _retrieved(verdict) >= _MAY_ANSWER)

    if evidence.scorer.query.vague:
        return bool(history) or any(verdict.reason not in STANDING for verdict in sent)
    exchanges = (exchange for exchange in history if not exchange.reply.startswith(NO_EVIDENCE))
    said = (said for exchange in exchanges for said in (exchange.message, exchange.reply) if said != ACKNOWLEDGEMENT)
    live = [sentence for each in said for sentence in sentences(each) if not cannot_answer(text, sentence)]
    found = any(map(counts, sent)) or max(evidence.scorer.scores(live), default=0) >= NEAR
    told = (said for verdict in sent for said in (verdict.memory.text, *verdict.via))
    return found and cover_its_subject(text, asked.names, [*told, *live])


def _nearest(memories: Sequence[Verdict], scores: Mapping[str, float], evidence: Evidence) -> tuple[Verdict, ...]:
    near = [verdict for verdict in memories if scores[verdict.memory.id] >= NEAR and not verdict.memory.private]
    near.sort(key=lambda verdict: -scores[verdict.memory.id])
    return tuple(near[:_MOST_NEAR] or islice(evidence.nearest(lambda said: said.memory.status is Status.CURRENT), 1))
