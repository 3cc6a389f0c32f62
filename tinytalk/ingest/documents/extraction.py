"""One shard through the model: its facts, verified as they stream in."""

import json
import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from threading import Event

from tinytalk.ingest.documents.sentences import Sentence
from tinytalk.ingest.documents.shards import Shard, messages_for, schema_for
from tinytalk.ingest.documents.verify import Flaw, find_flaw
from tinytalk.language.phrases import terms_of
from tinytalk.models.backend import ChatModel, Ending, Finished, ModelError, Words

_SPLITS = 2
_PATIENCE = 3
"""How many repeats show that the model is going round in circles, or useless facts beyond one for each sentence."""
_PLAINLY_MEANT = 3
"""The words that a refused fact must share with a sentence, for that sentence to be kept in its place."""
_LONGEST_ITEM = 900
_OBJECT = re.compile(r'\{(?:[^{}"]|"(?:[^"\\]|\\.)*")*\}', re.S)


class Mishap(StrEnum):
    CUT = "cut short even after splitting"
    LOOPED = "stopped because the model looped"
    TOO_LONG = "too long for the window"


class Interrupted(Exception):
    """The person asked to stop."""


@dataclass(frozen=True)
class Extract:
    text: str | None
    """None when the model picked the sentence out, but its wording failed the check."""
    marks: tuple[str, ...]
    """Of the sentences that bear it out."""


@dataclass
class Harvest:
    claims: list[Extract] = field(default_factory=list)
    flaws: list[Flaw] = field(default_factory=list)
    mishaps: list[Mishap] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    calls: int = 0


def extract(shard: Shard, model: ChatModel, reserve: int, stop: Event) -> Harvest:
    harvest = Harvest()
    waiting = [(shard, _SPLITS)]
    while waiting:
        part, splits = waiting.pop(0)
        mishap = _ask(part, model, reserve, stop, harvest)
        done = {claim.marks[-1] for claim in harvest.claims}
        left = tuple(sentence for sentence in part if sentence.mark not in done)
        if mishap in (Mishap.CUT, Mishap.TOO_LONG) and left and splits and len(part) > 1:
            middle = (len(left) + 1) // 2
            waiting += [(half, splits - 1) for half in (left[:middle], left[middle:]) if half]
        elif mishap and left:
            harvest.mishaps.append(mishap)
    return harvest


def _ask(shard: Shard, model: ChatModel, reserve: int, stop: Event, harvest: Harvest) -> Mishap | None:
    if stop.is_set():
        raise Interrupted
    prompt = model.render(messages_for(shard), brief=True)
    if prompt.tokens + reserve > model.info.window:
        return Mishap.TOO_LONG
    harvest.calls += 1
    events = model.generate(prompt, reserve, stop=stop, schema=schema_for(shard), temperature=0.0)
    try:
        return _listen(events, shard, harvest)
    finally:
        if isinstance(events, Generator):
            events.close()


def _listen(events: Iterator[object], shard: Shard, harvest: Harvest) -> Mishap | None:
    pending, fruitless = "", list[str]()
    for event in events:
        if isinstance(event, Words):
            pending += event.text
            while item := _OBJECT.match(pending, max(0, pending.find("{"))):
                pending = pending[item.end() :]
                if not _take(item[0], shard, harvest):
                    fruitless.append(item[0].partition(",")[2])
            if len(fruitless) - min(len(set(fruitless)), len(shard)) >= _PATIENCE or len(pending) > _LONGEST_ITEM:
                return Mishap.LOOPED
        elif isinstance(event, Finished):
            harvest.warnings += event.warnings
            if event.ending is Ending.STOPPED:
                raise Interrupted
            if event.ending is Ending.FAILED:
                raise ModelError("The model failed in the middle of a reply.")
            return Mishap.CUT if event.ending is Ending.CUT else None
    return None


def _take(item: str, shard: Shard, harvest: Harvest) -> bool:
    """Whether it gave anything new."""
    try:
        written = json.loads(item, strict=False)
        text, number = " ".join(written["fact"].encode(errors="replace").decode().split()), written["from"]
    except (ValueError, LookupError, TypeError, AttributeError):
        harvest.flaws.append(Flaw.FRAGMENT)
        return False
    # Small models miscount, so the number that they cite only decides between sentences that are equally like the fact.
    terms = terms_of(text)
    shared, _, at = max((len(terms & terms_of(s.text)), n + 1 == number, n) for n, s in enumerate(shard))
    claim, flaws = None, []
    for sources in _readings(at, shard):
        if not (flaw := find_flaw(text, sources)):
            claim = Extract(text, tuple(sentence.mark for sentence in sources))
            break
        flaws.append(flaw)
    else:
        harvest.flaws.append(next((flaw for flaw in flaws if flaw is not Flaw.INVENTED), Flaw.INVENTED))
        if shared >= max(_PLAINLY_MEANT, len(terms) / 2) and not shard[at].text.endswith("?"):
            claim = Extract(None, (shard[at].mark,))
    if claim is None or claim in harvest.claims:
        return False
    harvest.claims.append(claim)
    return True


def _readings(at: int, shard: Shard) -> Iterator[Sequence[Sentence]]:
    """The sentence alone, then with each neighbour in its paragraph: one of the two may name the other's subject."""
    yield [shard[at]]
    for other in (at - 1, at + 1, at - 2, at + 2, at - 3):
        if 0 <= other < len(shard) and shard[other].block == shard[at].block:
            yield [shard[min(at, other)], shard[max(at, other)]]
