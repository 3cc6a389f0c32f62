"""Holding a reply to its rules as it is written: what may be shown, and where the model must go back to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from tinytalk.language.instructions.watches.allergens import AllergenWatch
from tinytalk.language.instructions.watches.watch import Breach
from tinytalk.prompt.rules import Rule

MOST_TRIES = 24
"""In one reply. Each breach also has a limit for its own place."""
WITHHELD = "[Withheld: this part went against a memory.]"
"""It names nothing, since the memory may be private, and a reply is stored and sent on."""
_MOST_HELD = 600
"""Characters. A sentence that never ends must not hide the whole reply, unless it may offer an allergen."""


class Action(StrEnum):
    KEPT_OUT = "kept_out"
    REMOVED = "removed"
    CONVERTED = "converted"
    ENDED = "ended"
    WITHHELD = "withheld"
    LET_THROUGH = "let_through"
    WARNED = "warned"
    OPENED = "opened"


@dataclass(frozen=True)
class InForce:
    """What one memory asked of a reply."""

    id: str
    asks: str


@dataclass(frozen=True)
class Intervention:
    id: str
    action: Action
    what: str
    times: int = 1

    @property
    def failed(self) -> bool:
        return self.action is Action.LET_THROUGH

    def __str__(self) -> str:
        done = {
            Action.KEPT_OUT: f"kept out {self.what}",
            Action.REMOVED: f"took out {self.what}",
            Action.CONVERTED: f"changed {self.what}",
            Action.ENDED: f"ended the reply early, to keep it {self.what}",
            Action.WITHHELD: f"withheld a part with {self.what}",
            Action.LET_THROUGH: f"the reply has {self.what}",
            Action.WARNED: f"the reply names {self.what}",
            Action.OPENED: f"opened the reply with a warning about {self.what}",
        }[self.action]
        return done + {1: "", 2: " twice"}.get(self.times, f" {self.times} times")


@dataclass(frozen=True)
class Progress:
    shown: str = ""
    barred: tuple[str, ...] = ()
    """If any, the model must go on from `Hold.text` with none of these."""
    finished: bool = False
    """The reply has reached its limit, and the model can stop."""


class Hold:
    def __init__(self, rules: Sequence[Rule], *, can_go_back: bool, enforce: bool = True) -> None:
        """Without `enforce`, breaches are only noted. Advice to take an allergen is withheld even then."""
        self._rules = [rule for rule in rules if enforce or rule.vital]
        self._noted = [rule for rule in rules if not (enforce or rule.vital)]
        self.can_go_back = can_go_back and enforce
        self.text = ""
        """As the model wrote it, without mends, so that its cache stays good."""
        self._shown = 0
        self._tries: Counter[int] = Counter()
        self._barred: dict[int, tuple[str, ...]] = {}
        self._passed: set[tuple[int, int]] = set()
        self._done: Counter[tuple[str, Action, str]] = Counter()

    @property
    def interventions(self) -> tuple[Intervention, ...]:
        return tuple(Intervention(*what, times) for what, times in self._done.items())

    def for_thinking(self) -> "Hold":
        """Thinking is shown too, though it is free of every rule but those on allergens."""
        return Hold([rule for rule in self._rules if rule.vital], can_go_back=False)

    def warn_first(self) -> None:
        """If a rule has a warning, the model is to go on from it."""
        if self.can_go_back and (rule := next((rule for rule in self._rules if rule.warning), None)):
            self.text, self._shown = rule.warning, len(rule.warning)
            self._done[rule.memory.id, Action.OPENED, rule.unsafe[0]] += 1

    def take(self, piece: str, *, ended: bool = False) -> Progress:
        self.text += piece
        for rule in self._noted if ended else ():
            for breach in rule.watch.look(self.text, 0, ended=True).breaches:
                self._note(rule, breach, Action.LET_THROUGH)
        if not self._rules:
            return Progress(piece)
        found, safe = self._look(ended=ended)
        for rule, breach in found:
            if breach.start < self._shown or not rule.steers:
                continue
            if breach.final:
                self._note(rule, breach, Action.ENDED)
                self.text = self.text[: breach.start]
                return replace(self.take("", ended=True), finished=True)
            if breach.barred and self._may_try(breach):
                return self._go_back(rule, breach)
        found = [(rule, self._widened(breach)) for rule, breach in found]
        return Progress(self._show(safe, sorted(found, key=lambda one: (one[1].start, not one[1].withhold))))

    def _look(self, *, ended: bool) -> tuple[list[tuple[Rule, Breach]], int]:
        # White space waits for the word after it, with which it may have to go.
        found, safe = [], len(self.text if ended else self.text.rstrip())
        overdue = self.text.rfind(" ", 0, max(0, len(self.text) - _MOST_HELD))
        for rule in self._rules:
            watch = rule.watch
            sight = watch.look(self.text, self._shown, ended=ended)
            found += [(rule, b) for b in sight.breaches if b.withhold or (id(rule), b.start) not in self._passed]
            if not rule.vital:
                safe = min(safe, max(sight.safe, overdue))
            elif (
                ended or not isinstance(watch, AllergenWatch) or (self.can_go_back and self._tries.total() < MOST_TRIES)
            ):
                safe = min(safe, sight.safe)
            else:
                safe = min(safe, sight.safe, watch.last_part(self.text))
        return sorted(found, key=lambda one: one[1].start), max(safe, self._shown)

    def _widened(self, breach: Breach) -> Breach:
        """To all that has to be withheld with it, and was not yet shown."""
        if not breach.withhold:
            return breach
        first, end = breach.withhold
        return replace(breach, start=max(first, self._shown), end=len(self.text[:end].rstrip()), mend=WITHHELD)

    def _may_try(self, breach: Breach) -> bool:
        return self.can_go_back and self._tries[breach.start] < breach.tries and self._tries.total() < MOST_TRIES

    def _go_back(self, rule: Rule, breach: Breach) -> Progress:
        at = breach.start
        self._note(rule, breach, Action.KEPT_OUT)
        self._tries[at] += 1
        self._barred[at] = tuple(dict.fromkeys((*self._barred.get(at, ()), *breach.barred)))
        self.text = self.text[:at] + breach.lead
        return Progress(barred=self._barred[at])

    def _show(self, safe: int, found: Sequence[tuple[Rule, Breach]]) -> str:
        shown, was = "", self._shown
        for rule, breach in found:
            if breach.start >= safe:
                break
            if breach.mend is None or breach.start < was:
                self._passed.add((id(rule), breach.start))
                if was <= breach.start < self._shown:
                    continue
                self._note(rule, breach, Action.WARNED if rule.vital else Action.LET_THROUGH)
            elif breach.end > safe:
                safe = max(breach.start, self._shown)
            elif breach.start >= self._shown or (breach.withhold and breach.end > self._shown):
                shown += self.text[self._shown : breach.start] + breach.mend
                self._shown = breach.end
                mended = Action.CONVERTED if breach.converts else Action.REMOVED
                self._note(rule, breach, Action.WITHHELD if breach.withhold else mended)
        shown, self._shown = shown + self.text[self._shown : safe], max(safe, self._shown)
        return shown

    def _note(self, rule: Rule, breach: Breach, action: Action) -> None:
        what = f"{breach.what} to {breach.mend}" if action is Action.CONVERTED else breach.what
        self._done[rule.memory.id, action, rule.asks if action is Action.ENDED else what] += 1
