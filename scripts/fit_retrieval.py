"""Fit the weights and floors in tinytalk/retrieve/memories/tuning.py to the cases in scripts/retrieval_cases.

Each request chooses, by a softmax, between its vault's memories and "nothing". That gives the weights and the shape of
the floor. The floor's height and the least shares are then the most generous that keep within the budgets below.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tinytalk.domain.memory import Memory, Snapshot
from tinytalk.domain.policy import Audience
from tinytalk.language.intents.closeness import Asking
from tinytalk.models import embedders
from tinytalk.retrieve.keywords import Mask, highest
from tinytalk.retrieve.memories import tuning
from tinytalk.retrieve.memories.delicate import Call
from tinytalk.retrieve.memories.floor import cut_for, floor_for
from tinytalk.retrieve.memories.ranking import Signals
from tinytalk.retrieve.memories.retriever import Retriever
from tinytalk.retrieve.memories.tuning import Fit

CASES = Path(__file__).parent / "retrieval_cases"
KINDS = ("untidy", "tidy", "notes")
NOTHING = "needs nothing"

# The budgets: how many memories a request may be sent, on average.
FOR_NOTHING = 0.1
FOR_ADVICE = 2.95
FOR_AN_ORDER = 5.4
FOR_A_QUESTION = 7.2

LARGE, NEW = 200, 8
ASKED_OF_EACH = 30
RIDGE = 2e-4


@dataclass(frozen=True)
class Case:
    kind: str
    signals: Signals
    needed: Mask
    delicate: Mask


def lines_of(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8").splitlines()


def vaults() -> Iterator[tuple[str, list[str], list[str]]]:
    """Each file as it is, larger, smaller and with longer memories, with requests that need none."""
    for file in sorted(CASES.glob("*/*.txt")):
        chance, lines, kind = random.Random(file.stem), lines_of(file), file.parent.name
        padding = lines_of(CASES / "background.txt")
        if kind == "notes":
            others = sorted(set(file.parent.glob("*.txt")) - {file})
            padding = [line.split(" | ")[0] for other in others for line in lines_of(other)]
        sizes = (lines, [*lines, *padding][: max(LARGE, 2 * len(lines))], chance.sample(lines, NEW))
        for some in (*sizes, *(joined(lines, chance, each) for each in (2, 3) if kind == "notes")):
            yield kind, some, chance.sample(lines_of(CASES / "needing-nothing.txt"), ASKED_OF_EACH)


def joined(lines: Sequence[str], chance: random.Random, each: int) -> list[str]:
    """A memory often says several things, and a question asks about one of them."""
    found = []
    for _, of_one_person in groupby(lines, key=lambda line: line[:3]):
        split = [line.split(" | ") for line in of_one_person]
        chance.shuffle(split)
        for some in (split[at : at + each] for at in range(0, len(split), each)):
            found.append(" | ".join([" ".join(text for text, *_ in some), *(ask for _, *asks in some for ask in asks)]))
    return found


def snapshot_of(lines: Sequence[str]) -> Snapshot:
    texts = {str(at): line.split(" | ")[0].lstrip("! ") for at, line in enumerate(lines)}
    return Snapshot({name: Memory(id=name, path=f"{name}.md", text=text, owner="sam") for name, text in texts.items()})


def read_cases(*, second_step: bool) -> list[Case]:
    retriever, cases = Retriever(None, second_step=second_step), []
    retriever.use(embedders.load_static(), embedders.load_encoder() if second_step else None)
    for kind, lines, needing_none in vaults():
        snapshot, asks = snapshot_of(lines), [line.split(" | ")[1:] for line in lines]
        retriever.update(snapshot)
        delicate = np.array([line.startswith("!") for line in lines])
        needing = dict.fromkeys((kind, ask) for some in asks for ask in some)
        for group, ask in (*needing, *((NOTHING, ask) for ask in needing_none)):
            signals = last_rows(retriever.signals(snapshot, Audience("sam"), ask), len(lines))
            needed = np.array([ask in some for some in asks])
            if signals.traits:
                cases.append(Case(group, signals, needed, delicate))
    return cases


def last_rows(signals: Signals, count: int) -> Signals:
    """The index keeps the retired rows of earlier vaults."""
    rows = {name: signal[-count:].copy() for name, signal in signals.rows.items()}
    call = signals.call and Call(*(getattr(signals.call, part.name)[-count:].copy() for part in fields(Call)))
    return replace(signals, rows=rows, call=call)


def options_of(case: Case, signals: Sequence[str], traits: Sequence[str]) -> NDArray[np.float64]:
    """A row for each memory, and a last one for "nothing". A question of fact has its signals twice."""
    found = np.array([case.signals.rows[name] for name in signals]).T
    table = np.zeros((len(found) + 1, 2 * len(signals) + len(traits)))
    table[:-1, : 2 * len(signals)] = np.hstack([found, found * (case.signals.asking is Asking.FACT)])
    table[-1, 2 * len(signals) :] = [case.signals.traits[name] for name in traits]
    return table


def likeliest_weights(cases: Sequence[Case], signals: Sequence[str], traits: Sequence[str]) -> NDArray[np.float64]:
    """A conditional logit, by Newton's method. Each kind of case counts the same."""
    options = [options_of(case, signals, traits) for case in cases]
    chosen = [
        table[:-1][case.needed].mean(axis=0) if case.needed.any() else table[-1]
        for case, table in zip(cases, options, strict=True)
    ]
    sizes, counts = np.array([len(table) for table in options]), Counter(case.kind for case in cases)
    worth = np.array([1 / counts[case.kind] / len(counts) for case in cases])
    rows, starts, weights = np.concatenate(options), np.cumsum(sizes) - sizes, np.zeros(len(chosen[0]))
    for _ in range(40):
        raised = np.exp(rows @ weights)
        weighted = rows * (raised / np.add.reduceat(raised, starts).repeat(sizes))[:, None]
        expected = np.add.reduceat(weighted, starts)
        slope = worth @ (expected - chosen) + RIDGE * weights
        curve = (weighted.T * worth.repeat(sizes)) @ rows - (expected.T * worth) @ expected
        step = np.linalg.solve(curve + RIDGE * np.eye(len(weights)), slope)
        weights -= step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 0.01:
            break
    return weights


def sent(case: Case, fit: Fit) -> list[int]:
    """As ranking would send them, without links, limits or later news."""
    weights = fit.weights_for(case.signals.asking)
    total = np.sum([weight * case.signals.rows[name] for name, weight in weights.items()], axis=0)
    assert case.signals.call
    best = highest(total, ~case.signals.call.withheld(total, np.ones(len(total), bool)), tuning.SHORTLIST)
    floor = floor_for(case.signals.traits, fit, len(total))
    cut = cut_for(total[best], floor, fit, case.signals.asking)
    return [row for row in best[: tuning.MOST_RANKED].tolist() if total[row] >= cut]


def within(budget: float, cases: Sequence[Case], fit_at: Callable[[float], Fit], low: float, high: float) -> Fit:
    """The fit at the lowest value that keeps to the budget."""
    for _ in range(10):
        middle = (low + high) / 2
        trial = fit_at(middle)
        low, high = (middle, high) if np.mean([len(sent(case, trial)) for case in cases]) > budget else (low, middle)
    return fit_at(high)


def named(names: Sequence[str], weights: NDArray[np.float64]) -> dict[str, float]:
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def fitted(cases: Sequence[Case], without: str = "") -> Fit:
    signals = [name for name in cases[0].signals.rows if name != without]
    traits = [name for name in cases[0].signals.traits if name != without]
    found = likeliest_weights(cases, signals, traits) / tuning.SHARPNESS
    usual, more_for_facts, of_traits = np.split(found, [len(signals), 2 * len(signals)])
    floor = named(traits, of_traits)
    fit = Fit(named(signals, usual), named(signals, usual + more_for_facts), floor, 0.0, 0.01, 0.03)

    nothing, questions, orders = (
        [case for case in cases if case.kind == kind] for kind in (NOTHING, "notes", "untidy")
    )
    advice = [case for case in cases if case.kind == "tidy" and case.signals.asking is Asking.ADVICE]
    fit = within(FOR_NOTHING, nothing, lambda x: replace(fit, floor=floor | {"base": round(x, 3)}), -0.5, 1.5)
    fit = within(FOR_A_QUESTION, questions, lambda x: replace(fit, least_share=round(10**x, 4)), -3, -1)
    fit = within(FOR_AN_ORDER, orders, lambda x: replace(fit, lowest_floor=round(x, 3)), 0.05, 0.5)
    return within(FOR_ADVICE, advice, lambda x: replace(fit, least_share_for_advice=round(10**x, 4)), -3, -1)


def figures(cases: Sequence[Case], fit: Fit) -> str:
    """For each kind, the share of requests served and the memories sent. Then the delicate ones sent unneeded."""
    results = [(case, sent(case, fit)) for case in cases]
    cells = []
    for kind in KINDS:
        served, size = np.mean([(c.needed[rows].any(), len(rows)) for c, rows in results if c.kind == kind], axis=0)
        cells.append(f"{served:.3f}, {size:.1f}")
    cells.append(f"{np.mean([len(rows) for case, rows in results if case.kind == NOTHING]):.2f}")
    leaks = [row in rows for c, rows in results if c.needed.any() for row in np.flatnonzero(c.delicate & ~c.needed)]
    return " | ".join([*cells, f"{np.mean(leaks):.3f}"])


def write(fits: dict[str, Fit]) -> None:
    file = Path(tuning.__file__)
    lines = "".join(f"{name} = {fit!r}\n" for name, fit in fits.items())
    text = re.sub(r"(?s)(?<=# Fitted: begin\n).*(?=# Fitted: end)", lines, file.read_text(encoding="utf-8"))
    file.write_text(text, encoding="utf-8")
    print(f"Wrote {file}. Run ruff format on it.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ablate", action="store_true", help="refit without each signal in turn, and write nothing")
    ablate = parser.parse_args().ablate
    print(f"| fit | {' | '.join(KINDS)} | {NOTHING} | delicate |")
    cases = read_cases(second_step=True)
    fit = fitted(cases)
    print(f"| everything | {figures(cases, fit)} |")
    if ablate:
        for name in (name for name in (*fit.weights, *fit.floor) if name != "base"):
            print(f"| without {name} | {figures(cases, fitted(cases, without=name))} |", flush=True)
        return
    cases = read_cases(second_step=False)
    static = fitted(cases)
    print(f"| static model alone | {figures(cases, static)} |")
    write({"WITH_ENCODER": fit, "STATIC_ALONE": static})


if __name__ == "__main__":
    main()
