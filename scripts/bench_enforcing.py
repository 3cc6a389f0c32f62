"""The rate of writing with rules in force and no breach, against the rate without them, and the cost of a breach."""

import argparse
import time
from contextlib import closing
from dataclasses import dataclass
from statistics import median

from tinytalk.chat.enforcing import Writing, held
from tinytalk.domain.memory import Memory
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.models.backend import ChatModel, Finished, Message, Reading, Role
from tinytalk.models.chat import open_model
from tinytalk.prompt.holding import Action, Hold
from tinytalk.prompt.rules import Rule, rules_for

STORY = "Write a story of two thousand words about a lighthouse keeper and a storm."
KEPT_TO = ("I am vegan.", "I have a nut allergy.", "Never use emoji.", "Never say “synergy”.", "Use Celsius.")
BROKEN = ("Never use the word “and”.",)


@dataclass(frozen=True)
class Run:
    seconds: float
    tokens: int
    breaches: int

    @property
    def rate(self) -> float:
        return self.tokens / self.seconds


def rules_of(texts: tuple[str, ...]) -> tuple[Rule, ...]:
    """Bound as for a request about food, so that every one of them is in force."""
    verdicts = [Verdict(Memory(id=text, path="", text=text, owner="me"), Reason.MATCH) for text in texts]
    return rules_for(verdicts, "Suggest a dinner.")


def run(model: ChatModel, rules: tuple[Rule, ...], tokens: int) -> Run:
    """The same prompt each time, without sampling, so that only the rules differ. Reading it is not timed."""
    prompt, hold = model.render([Message(Role.USER, STORY)]), Hold(rules, can_go_back=True)

    def write(most: int, so_far: str, barred: tuple[str, ...]) -> Writing:
        return model.generate(prompt, most, temperature=0, opening=so_far, forbidden=barred)

    start = time.perf_counter()
    for event in held(write, hold, model, tokens):
        if isinstance(event, Reading):
            start = time.perf_counter()
    seconds = time.perf_counter() - start
    assert isinstance(event, Finished)
    return Run(seconds, event.written_tokens, sum(i.times for i in hold.interventions if i.action is Action.KEPT_OUT))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-135m")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--tokens", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    kinds = ((), rules_of(KEPT_TO), rules_of(BROKEN))
    with closing(open_model(options.model, window=2048, threads=options.threads)) as model:
        run(model, kinds[1], 8)
        rounds = [[run(model, rules, options.tokens) for rules in kinds] for _ in range(options.rounds)]
    free, kept, broken = zip(*rounds, strict=True)
    rate = median(one.rate for one in free)
    print(f"{options.model}: {rate:.1f} tokens/s without rules")
    print(f"  with {len(kinds[1])} rules, {sum(one.breaches for one in kept)} breaches / without:", end=" ")
    print(f"{median(b.rate / a.rate for a, b, _ in rounds):.2f} (target 0.95 or more)")
    if breaches := sum(one.breaches for one in broken):
        cost = sum(c.seconds - c.tokens / a.rate for a, _, c in rounds) / breaches
        print(f"  a breach: {cost * 1000:.0f} ms, the time of {cost * rate:.1f} tokens (mean of {breaches})")
    else:
        print("  no breach came up: raise --tokens")


if __name__ == "__main__":
    main()
