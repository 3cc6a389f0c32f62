"""What pages cost in a large vault: /about against a retrieval, and a save that links against a bare git commit.

usage: python scripts/bench_pages.py [--memories 10000] [--pages 500] [--threads N]
"""

import argparse
import contextlib
import itertools
import tempfile
from pathlib import Path

from bench_vault import bare_commit, timed

from tinytalk.chat.session import Session
from tinytalk.chat.turn import take_turn
from tinytalk.domain.memory import Draft
from tinytalk.domain.pages import Page, PageKind
from tinytalk.memory.filing import Filing
from tinytalk.memory.plan import SaveOptions
from tinytalk.settings import Settings

SYLLABLES = ("ba", "de", "ki", "lo", "mu", "na", "ri", "so", "tu", "ve")
SAID = ("collects {}", "is allergic to {}", "asked for a book on {}", "cannot stand {}", "grows {}")
THINGS = ("stamps", "plums", "ferns", "olives", "lanterns", "nettles", "clocks")


def fill(vault, size, names):
    pages = [Page(id=name, owner="sam", kind=PageKind.PERSON, aliases=(f"Doctor {name}son",)) for name in names]
    texts = (f"{SAID[n % 5].format(THINGS[n % 7])} from crate {n}" for n in range(size))
    drafts = [
        Draft(text=f"{name} {text}", owner="sam", about=(name,), folder="people")
        for name, text in zip(itertools.cycle(names), texts)
    ]
    vault.apply("Remember", add=drafts, pages=pages)
    vault.tidy()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--memories", type=int, default=10_000)
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    names = ["".join(parts).capitalize() for parts in itertools.product(SYLLABLES, repeat=3)]
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        # The second step would only make retrieval slower, and so easier to beat.
        settings = Settings(vault=Path(folder), user="sam", second_step=False, threads=options.threads)
        session = stack.enter_context(Session(settings))
        memory, vault = session.memory, session.vault
        fill(vault, options.memories, names[: options.pages])
        memory.index()

        def write(text):
            filing = Filing(vault, memory.reader())
            drafts = [filing.file(Draft(text=text, owner="sam"))]
            vault.apply("Remember", add=drafts, pages=list(filing.changed.values()))

        timed("the first /about", lambda _: take_turn(session, f"/about {names[0]}"), 1)
        about = timed("/about", lambda n: take_turn(session, f"/about {names[n]}"))
        timed("/about me", lambda _: take_turn(session, "/about me"))
        retrieval = timed("a retrieval", lambda n: memory.recall(f"What could I give {names[n]} for a birthday?"))
        linking = timed("filing and writing a memory", lambda n: write(f"{names[n]} plays the oboe."))
        making = timed("the same, with a new page", lambda n: write(f"my niece {names[-1 - n]} plays the oboe."))
        timed("a whole save, with comparing", lambda n: memory.save(f"{names[n + 20]} sings.", SaveOptions()))
        bare = timed("git add and git commit", lambda n: bare_commit(vault.root, n))
    print(f"/about / retrieval {about / retrieval:.2f}; save / bare commit {linking / bare:.2f}, {making / bare:.2f}")


if __name__ == "__main__":
    main()
