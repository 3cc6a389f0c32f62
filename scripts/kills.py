"""Kill a real process in the middle of a save, an ingest, an import, a sync and a purge, and see what is lost.

Each round forks this process in a fresh copy of a vault. The child's whole process group gets SIGKILL at a seeded step:
just before a file is written, renamed or deleted, or a moment after a git has been started. The vault is then opened
as the next run would open it, checked, given the same task again, and checked again. It needs no model.

usage: python scripts/kills.py [--kills 1000] [--seed 0] [--only save,ingest,import,sync,purge]
"""

import argparse
import contextlib
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections import Counter
from pathlib import Path

from tinytalk.domain.memory import Draft, Status
from tinytalk.domain.transcript import Transcript, Utterance
from tinytalk.ingest.chats.chats import import_chats
from tinytalk.ingest.documents.documents import ingest
from tinytalk.memory.opening import open_vault
from tinytalk.vault.files.disk import VaultError
from tinytalk.vault.purge import purge
from tinytalk.vault.sync.sync import sync

BYSTANDER, SECRET = "I keep bees.", "My safe word is Quokkaberry."
STEPS = ("os.rename", "os.remove", "os.rmdir", "subprocess.Popen")


def git(folder, *words):
    done = subprocess.run(["git", "-C", folder, *words], capture_output=True, check=False)
    assert done.returncode == 0, f"git {words[0]}: {done.stderr.decode()}"
    return done.stdout.decode(errors="replace")


def save(vault, text, *replaced):
    marks = {old: {"status": "superseded"} for old in replaced}
    return vault.apply(f"Remember: {text}", add=[Draft(text=text, owner="sam", supersedes=replaced)], edit=marks).ids[0]


def having(vault, words, statuses=(Status.CURRENT, Status.CONFLICT, Status.PROPOSED)):
    return [m for m in vault.scan().memories.values() if words in m.text and m.status in statuses]


def texts(vault, words):
    return sorted(memory.text for memory in having(vault, words))


class Save:
    share = 30

    def prepare(self, vault):
        save(vault, "My locker number is 1.")

    def run(self, vault, acknowledge):
        for number in (2, 3):
            save(vault, f"My locker number is {number}.", having(vault, "locker")[0].id)
            acknowledge()
        save(vault, "I fly a kite.")
        acknowledge()

    def check(self, vault, acknowledged):
        allowed = [[f"My locker number is {min(3, 1 + acknowledged + ahead)}."] for ahead in (0, 1)]
        assert texts(vault, "locker") in allowed, f"after {acknowledged} saves: {texts(vault, 'locker')}"
        assert acknowledged < 3 or texts(vault, "kite")

    def again(self, vault):
        save(vault, "My locker number is 4.", having(vault, "locker")[0].id)
        assert texts(vault, "locker") == ["My locker number is 4."]


class Ingest:
    """A second edition, which adds, keeps and removes sentences."""

    share = 25
    editions = tuple(
        sorted(f"Crate {n} weighs {3 * n + 7} kilograms." for n in span) for span in (range(6), range(3, 28))
    )

    def prepare(self, vault):
        for edition, saved in zip(self.editions, (True, False), strict=True):
            (vault.root.parent / "crates.txt").write_text("\n\n".join(edition))
            if saved:
                self.run(vault, lambda: None)

    def run(self, vault, acknowledge):
        ingest(vault.root.parent / "crates.txt", vault, None)
        acknowledge()

    def check(self, vault, acknowledged):
        assert texts(vault, "Crate") in self.editions[acknowledged:], f"{len(texts(vault, 'Crate'))} crates"

    def again(self, vault):
        self.run(vault, lambda: None)
        self.check(vault, 1)


class Import:
    """An export in which two conversations have grown, and three are new."""

    share = 25

    def prepare(self, vault):
        for conversations, messages in ((2, 2), (5, 6)):
            rows = (
                {"conversation": f"c{c}", "id": f"{c}-{m}", "speaker": "user", "text": f"Line {m}. " + "word " * 400}
                for c in range(conversations)
                for m in range(messages)
            )
            (vault.root.parent / "chats.jsonl").write_text("\n".join(map(json.dumps, rows)))
            if messages == 2:
                self.run(vault, lambda: None)

    def run(self, vault, acknowledge):
        import_chats(vault.root.parent / "chats.jsonl", vault)
        acknowledge()

    def check(self, vault, acknowledged):
        held = [vault.transcripts.read(name).messages for name in vault.transcripts.stamps()]
        assert all(message.text.count("word") == 400 for messages in held for message in messages), "a torn message"
        lengths = sorted(map(len, held))
        assert lengths == [6] * 5 if acknowledged else set(lengths) <= {2, 6} and 2 <= len(held) <= 5, lengths

    def again(self, vault):
        self.run(vault, lambda: None)
        self.check(vault, 1)


class Sync:
    """Both machines have saved, and both have edited one memory."""

    share = 10
    wanted = ("I fly a kite.", BYSTANDER, "I live in Porto.", "I make fig jam.", "I make plum jam.")

    def prepare(self, vault):
        folder = vault.root.parent
        home, jam, boat = (save(vault, text) for text in ("I live in Lisbon.", "I make jam.", "I row."))
        git(folder, "init", "--bare", "remote.git")
        sync(vault, str(folder / "remote.git"))
        git(folder, "clone", "remote.git", "other")
        other = open_vault(folder / "other", "sam")
        save(other, "I live in Porto.", home)
        other.apply("Forget", delete=[boat])
        for machine, fruit in ((other, "fig"), (vault, "plum")):
            (machine.root / f"memories/{jam}.md").write_text(f"I make {fruit} jam.")
        sync(other, None)
        shutil.rmtree(other.root)
        save(vault, "I fly a kite.")

    def run(self, vault, acknowledge):
        sync(vault, None)
        acknowledge()

    def check(self, vault, acknowledged):
        assert len(texts(vault, "I live in")) == 1, texts(vault, "I live in")
        assert texts(vault, "kite"), "a memory of this machine's is gone"
        assert texts(vault, "plum"), "an edit on this machine is gone"

    def again(self, vault):
        remote = vault.root.parent / "remote.git"
        try:
            sync(vault, None)
        except VaultError as error:
            # The remote's own git died too, as a server's would not. The message says which lock to delete.
            if not (locks := list(remote.rglob("*.lock"))) or ".lock" not in str(error):
                raise
            for lock in locks:
                lock.unlink()
            sync(vault, None)
        assert tuple(texts(vault, "")) == self.wanted, texts(vault, "")
        assert git(remote, "rev-parse", "HEAD") == git(vault.root, "rev-parse", "HEAD")


class Purge:
    share = 10

    def prepare(self, vault):
        secret = save(vault, SECRET)
        lines = (Utterance(id=str(n), speaker="sam", time=None, text=text) for n, text in enumerate((SECRET, "Tea?")))
        vault.transcripts.write(Transcript(id="one", owner="sam", title="A chat", messages=tuple(lines)))
        vault.commit_conversations()
        git(vault.root, "notes", "add", "-m", f"Checked in May.\n{SECRET}")
        (vault.root / "soul.md").write_text("Stashed.\n")
        git(vault.root, "stash")
        (vault.root / "memories/links.md").write_text(f"See [[{secret}]].")
        vault.commit_hand_edits()

    def run(self, vault, acknowledge):
        assert purge.purge(vault, purge.plan(vault, ["quokkaberry"])).complete
        acknowledge()

    def check(self, vault, acknowledged):
        assert vault.transcripts.read("one").messages[1].text == "Tea?"
        assert texts(vault, "See [[")

    def again(self, vault):
        if finished := purge.finish_interrupted(vault):
            assert finished.complete, finished.left
        elif having(vault, SECRET):
            self.run(vault, lambda: None)
        assert "quokkaberry" not in git(vault.root, "cat-file", "--batch-all-objects", "--batch").lower()
        for file in (file for file in vault.root.rglob("*") if file.is_file()):
            assert b"quokkaberry" not in (os.fsencode(file.name) + file.read_bytes()).lower(), file
        assert texts(vault, "") == [BYSTANDER, "See [[purged]]."]
        assert git(vault.root, "show", "stash:soul.md") == "Stashed.\n"
        assert len(git(vault.root, "stash", "list").splitlines()) == 1
        assert "Checked in May." in git(vault.root, "log", "--notes"), "a note has lost its commit"


TASKS = {"save": Save(), "ingest": Ingest(), "import": Import(), "sync": Sync(), "purge": Purge()}


def in_a_child(task, root, fatal_step=None, delay=0.0):
    """Whether it was killed, and what it reported: a dot for each step, and ! for each acknowledgement."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.setsid()
            vault = open_vault(root, "sam")
            sys.addaudithook(_killer(writing, fatal_step, delay))
            task.run(vault, lambda: os.write(writing, b"!"))
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as stream:
        report = stream.read().decode()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL), "the task failed by itself"
    return status != 0, report


def _killer(report, fatal_step, delay):
    steps = iter(range(sys.maxsize))

    def hook(event, details):
        if event in STEPS or (
            event == "open" and isinstance(details[0], str) and details[2] & (os.O_WRONLY | os.O_RDWR)
        ):
            os.write(report, b".")
            if next(steps) != fatal_step:
                return
            if event != "subprocess.Popen":
                os.killpg(0, signal.SIGKILL)
            threading.Timer(delay, os.killpg, (0, signal.SIGKILL)).start()

    return hook


def check_after_a_kill(task, root, acknowledged):
    with contextlib.closing(open_vault(root, "sam")) as vault:
        assert vault.cache, vault.take_notices()
        task.check(vault, acknowledged)
        task.again(vault)
        assert texts(vault, "bees") == [BYSTANDER]
        assert vault.scan().faults == (), vault.scan().faults
        assert not [warning for warning in vault.commit_hand_edits() if "not yet" in warning]
        assert vault.commit_conversations() is None
    assert (status := git(root, "status", "--porcelain")) == "A  draft.txt\n", status
    git(root, "fsck", "--strict")


def kill_during(name, kills, seed, folder):
    """How many of the kills left something wrong."""
    task, work, template, failures = TASKS[name], folder / name, folder / f"{name}-template", 0
    with contextlib.closing(vault := open_vault(work / "vault", "sam")):
        save(vault, BYSTANDER)
        task.prepare(vault)
    (vault.root / "draft.txt").write_text("Staged by the person, and never to be committed for them.")
    git(vault.root, "add", "draft.txt")
    shutil.copytree(work, template)
    steps, chance, done = in_a_child(task, vault.root)[1].count("."), random.Random(f"{seed} {name}"), 0
    while done < kills:
        shutil.rmtree(work)
        shutil.copytree(template, work)
        # Much of a long task only reads, so its later steps get more of the kills.
        step, delay = int(steps * chance.random() ** 0.7), chance.uniform(0, 0.008)
        killed, report = in_a_child(task, vault.root, step, delay)
        done += killed
        try:
            check_after_a_kill(task, vault.root, report.count("!"))
        except (AssertionError, VaultError):
            failures += 1
            print(f"{name}, killed at step {step} of {steps}:\n{traceback.format_exc(limit=-3)}", flush=True)
    print(f"{name}: {done:,} kills among {steps} steps, {failures} left something wrong", flush=True)
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default=",".join(TASKS))
    options = parser.parse_args()
    turns = [name for name in options.only.split(",") for _ in range(TASKS[name].share)]
    kills = Counter(turns[number * len(turns) // options.kills] for number in range(options.kills))
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder) / "gitconfig"
        settings.write_text(f"[user]\nname = Sam\nemail = sam@example.org\n[init]\ntemplateDir = {folder}/empty\n")
        (Path(folder) / "empty").mkdir()
        os.environ |= {"GIT_CONFIG_GLOBAL": str(settings), "GIT_CONFIG_NOSYSTEM": "1"}
        failures = sum(kill_during(name, count, options.seed, Path(folder)) for name, count in kills.items())
    print(f"{options.kills:,} kills, {failures} left something wrong")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
