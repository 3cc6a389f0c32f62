"""What the vault itself costs a turn and a save, against a stat of every file and a bare git commit. It needs no model.

usage: python scripts/bench_vault.py [--memories 10000]
"""

import argparse
import contextlib
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from tinytalk.domain.memory import Draft
from tinytalk.memory.opening import open_vault

ROUNDS = 9


def timed(name, action, rounds=ROUNDS):
    """Processor time includes that of the gits, and is the steadier figure on a busy machine."""

    def clocks():
        times = os.times()
        return time.perf_counter(), time.process_time() + times.children_user + times.children_system

    waits, started = [], clocks()
    for number in range(rounds):
        before = time.perf_counter()
        action(number)
        waits.append(time.perf_counter() - before)
    wait, processor = median(waits) * 1000, (clocks()[1] - started[1]) * 1000 / rounds
    print(f"{name:<32}{wait:>10.2f} ms{processor:>10.2f} ms of processor")
    return wait


def bare_commit(root, number):
    (root / f"{number}.txt").write_text("x")
    git = ["git", "-C", str(root), "-c", "gc.auto=0", "-c", "user.name=a", "-c", "user.email=a@example.org"]
    subprocess.run([*git, "add", f"{number}.txt"], check=True)
    subprocess.run([*git, "commit", "--quiet", "--only", "-m", "x", "--", f"{number}.txt"], check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--memories", type=int, default=10_000)
    size = parser.parse_args().memories
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(open_vault(Path(folder), "sam")) as vault:
        root = vault.root

        def save(texts):
            vault.apply("Remember", add=[Draft(text=text, owner="sam") for text in texts])

        def edited_by_hand(number):
            (root / "memories/by-hand.md").write_text(f"Edit {number}.")
            assert vault.scan().memories["by-hand"].text == f"Edit {number}."

        timed(f"saving {size:,} at once", lambda _: save(f"Crate {n} needs a lid." for n in range(size)), 1)
        time.sleep(1)
        vault.tidy()
        stat = timed("one stat of every file", lambda _: [entry.stat() for entry in os.scandir(root / "memories")])
        scan = timed("a turn's scan", lambda _: vault.scan(), 100)
        timed("the same, after a hand edit", edited_by_hand)
        vault.commit_hand_edits()
        saving = timed("a save", lambda number: save([f"Crate {number} holds part X{number}7."]))
        bare = timed("git add and git commit", lambda number: bare_commit(root, number))
    print(f"scan / stat {scan / stat:.3f}; save / bare commit {saving / bare:.2f}")


if __name__ == "__main__":
    main()
