"""Saves, replacements, hand edits, undo and crashes, in any order."""

import itertools
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from tests.defaults import SAM
from tinytalk.chat.session import Session
from tinytalk.chat.turn import take_turn
from tinytalk.domain.memory import Status
from tinytalk.settings import load_settings
from tinytalk.vault.files.reader import Reader
from tinytalk.vault.git.repository import Repository

USERS, THINGS = st.sampled_from(["sam", "bo"]), st.sampled_from(["locker number", "desk number"])
FIRST_DIGITS = {"sam": 7100, "bo": 9300}


class Killed(BaseException):
    pass


class Household(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.sessions = {user: self.open(user) for user in FIRST_DIGITS}
        self.counter = itertools.count()
        self.acknowledged = set()

    def open(self, user):
        return Session(load_settings(vault=self.root, user=user, second_step=False))

    def teardown(self):
        for session in self.sessions.values():
            session.close()
        shutil.rmtree(self.root)

    def say(self, user, text):
        turn = take_turn(self.sessions[user], text)
        shown = repr((turn.reply, turn.memory, turn.warnings, turn.notices, [v.memory.text for v in turn.records]))
        other = "bo" if user == "sam" else "sam"
        assert f"{other.upper()}{FIRST_DIGITS[other] // 100}".casefold() not in shown.casefold()
        return turn

    def value(self, user):
        return f"{user.upper()}{FIRST_DIGITS[user] + next(self.counter)}"

    def current(self, user, thing):
        found = self.sessions[user].memory.scan()
        return [m for m in found if thing in m.text and m.status in (Status.CURRENT, Status.CONFLICT)]

    @rule(user=USERS, thing=THINGS)
    def save(self, user, thing):
        value = self.value(user)
        assert self.say(user, f"Remember this: my {thing} is {value}.").memory.outcome in ("saved", "replaced")
        assert [m.text for m in self.current(user, thing)] == [f"my {thing} is {value}."]
        self.acknowledged.add(value)

    @rule(user=USERS, thing=THINGS, step=st.integers(1, 4))
    def crash_in_a_save(self, user, thing, step):
        """Steps 1 to 3 are the renames of a replacement; step 4 is the moment before its commit."""
        self.say(user, "/memory")
        before, value = [m.text for m in self.current(user, thing)], self.value(user)
        renames, rename = itertools.count(1), Path.replace

        def replace(source, target):
            rename(source, target)
            if "memories" in Path(target).parts and next(renames) == step:
                raise Killed

        killed = mock.patch.object(Repository, "commit", side_effect=Killed)
        try:
            with mock.patch.object(Path, "replace", replace), killed:
                self.say(user, f"Remember this: my {thing} is {value}.")
        except Killed:
            self.sessions[user] = self.open(user)
        self.say(user, "/memory")
        assert [m.text for m in self.current(user, thing)] in (before, [f"my {thing} is {value}."])

    @rule(user=USERS, thing=THINGS, in_place=st.booleans())
    def edit_by_hand(self, user, thing, in_place):
        value, current = self.value(user), self.current(user, thing)
        if in_place and current:
            file = self.root / current[0].path
            file.write_text(file.read_text().replace(current[0].text, f"my {thing} is {value}."))
        else:
            (self.root / "memories").mkdir(exist_ok=True)
            (self.root / f"memories/{value}.md").write_text(f"---\nowner: {user}\n---\nmy {thing} is {value}.\n")
        self.say(user, "/memory")
        self.acknowledged.add(value)

    @rule(
        user=USERS,
        command=st.sampled_from(["/undo", "/undo", "/settle new", "/settle old", "/history number", "/diff", "/log"]),
    )
    def command(self, user, command):
        self.say(user, command)

    @rule(user=USERS, thing=THINGS)
    def look_up(self, user, thing):
        if current := self.current(user, thing):
            reply = self.say(user, f"What is my {thing}?").reply
            assert all(memory.text in reply for memory in current)
            assert ("not settled" in reply) == (len(current) > 1)

    @invariant()
    def no_key_has_two_settled_values(self):
        memories = self.sessions["sam"].vault.scan().memories.values()
        settled = Counter((m.owner, m.scope, key) for m in memories if m.status is Status.CURRENT for key in m.values)
        assert set(settled.values()) <= {1}

    @rule(user=USERS)
    def a_save_with_no_key_leaves_the_snapshot_as_a_fresh_reader_finds_it(self, user):
        self.say(user, f"Remember this: crate {self.value(user)} needs a new lid.")
        kept, fresh = self.sessions[user].vault.snapshot, Reader(self.root, None, SAM).scan()
        assert (kept.memories, kept.faults) == (fresh.memories, fresh.faults)

    @invariant()
    def no_value_is_lost(self):
        history = self.sessions["sam"].vault.repository.run("log", "-p", "--", "memories")
        assert all(f"is {value}." in history for value in self.acknowledged)


TestHousehold = Household.TestCase
# Every step runs git, so shrinking a failure would take many minutes.
TestHousehold.settings = settings(max_examples=10, stateful_step_count=20, phases=[Phase.generate])
