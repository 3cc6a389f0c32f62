"""Score the reader on the writers and pairs that training holds out. It needs no PyTorch."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from statistics import mean

from reader_training import text

from tinytalk.language.reading import Context, Effect, Reader, load_reader
from tinytalk.language.statements import worth_keeping
from tinytalk.memory.change import Relation, Words, compare
from tinytalk.progress import ignore

Result = tuple[str, bool, bool, str]
"""A figure's name, what happened, whether that is right, and the case."""


def of_message(message: text.Message, reader: Reader) -> Iterator[Result]:
    reading = reader.read(message.text, Context(message.before))
    offers = [each.text for each in worth_keeping(reading, Context(subject="it"))]
    case = f"{message.text!r} -> {offers}"
    facts = [part.words.strip(" \n,.;") for part in message.parts if part.tells]
    if not facts:
        yield "messages that tell nothing, offered", bool(offers), not offers, case
    for fact in facts:
        whole = any(fact in offer for offer in offers)
        yield "facts offered whole", whole, whole, case
    ends = accumulate(len(part.words) for part in message.parts)
    for part, end in zip(message.parts, ends, strict=True):
        middle = end - len(part.words) // 2
        stretch = next((each for each in reading.stretches if each.end >= middle), reading.stretches[-1])
        if part.tells:
            for name, right in (("slot", stretch.slot is part.slot), ("about", stretch.about is part.about)):
                yield f"{name} right", right, right, f"{part.words!r} -> {stretch.slot} {stretch.about}"
            if "~" in part.notes:
                yield "not plainly now, taken as now", stretch.now, not stretch.now, part.words


def of_pair(pair: text.Pair, reader: Reader) -> Iterator[Result]:
    found = compare(Words(pair.earlier), Words(pair.later), reader)
    case, replaced = f"{pair.earlier} | {pair.later} -> {found}", found.relation is Relation.REPLACES
    if pair.effect is Effect.OUTDATES:
        yield "outdated caught", found.outdates, found.outdates, case
        yield "outdated replaced", replaced, True, case
    else:
        yield "true ones questioned", found.relation is Relation.ASK, found.relation is not Relation.ASK, case
        yield "true ones replaced", replaced, not replaced, case


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", default="", help="print the misses of the figures whose names hold this")
    parser.add_argument("--text", type=Path, default=text.FOLDER)
    options = parser.parse_args()
    reader, figures = load_reader(ignore, 1), defaultdict(list)
    results = [r for m in text.messages(options.text) if m.held_out and not m.kinds_only for r in of_message(m, reader)]
    results += [r for pair in text.pairs(options.text) if pair.held_out for r in of_pair(pair, reader)]
    for name, happened, right, case in results:
        figures[name].append(happened)
        if options.show and options.show in name and not right:
            print(f"{name}: {case}")
    for name, happened in sorted(figures.items()):
        print(f"{name}: {mean(happened):.3f} of {len(happened)}")


if __name__ == "__main__":
    main()
