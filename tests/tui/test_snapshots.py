"""One picture of each screen. `pytest tests/tui/test_snapshots.py --snapshot-update` accepts a change.

Scores and stand-ins differ between machines, so the turn that is drawn here is written out rather than produced.
"""

import os
from dataclasses import replace
from datetime import datetime

import pytest

from tests.tui.driving import Scripted, shows, started, write_memory
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.chat.session import Session
from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.domain.transcript import Transcript, Utterance
from tinytalk.domain.verdict import Reason, Scores, Verdict
from tinytalk.models import catalogue
from tinytalk.prompt.budget import Budget, Part

WIDE, NARROW = (150, 45), (80, 24)
NOON = datetime(2025, 3, 14, 12).astimezone()


def memory(name, text, **fields):
    return Memory(id=name, path=f"memories/{name}.md", text=text, owner="sam", created=NOON, **fields)


RECORDS = (
    Verdict(
        memory("cilantro", "Never suggest recipes with cilantro."),
        Reason.MATCH,
        Scores(0.61, 0.34, {"words": 1.2, "meaning": 0.44}, ("recipe",)),
    ),
    Verdict(memory("porto", "I live in Porto.", status=Status.CONFLICT), Reason.PROFILE),
    Verdict(memory("herbs", "The herbs are on the balcony."), Reason.LINKED, via=("cilantro", "#garden")),
    Verdict(memory("chilli", "Kim loves chilli."), Reason.BELOW_FLOOR, Scores(0.31, 0.34)),
)
SAVE = Turn(
    message="Remember this: never suggest recipes with cilantro",
    memory=Receipt(Outcome.SAVED, ("cilantro",), "Memory: saved “Never suggest recipes with cilantro.”"),
)
ANSWER = Turn(
    message="A salsa recipe, please. My daughter is visiting in May.",
    reply="**Quick salsa**\n\n- 4 tomatoes\n- 1 lime\n\n```python\nsalsa = chop(tomatoes) + juice(lime)\n```",
    answered_by=AnsweredBy.MODEL,
    thinking="No cilantro, then.",
    records=RECORDS,
    everything={verdict.memory.id: verdict for verdict in RECORDS},
    suggestions=("My daughter is visiting in May.",),
    prompt="<system>\nBe brief.\n<user>\nNever suggest recipes with cilantro.\n\nA salsa recipe?\n<assistant>\n",
    budget=Budget(2048, 620, 512, dict(zip(Part, (90, 40, 330, 120, 40), strict=True))),
    rankers=("words", "meaning"),
    soul="Be brief.",
    live_turns=(SAVE.message,),
)


@pytest.fixture
def picture(snap_compare, make_app, vault, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(vault.parent))
    monkeypatch.setattr(Session, "substitutions", ())

    def compare(*keys, size=NARROW, turns=(SAVE, ANSWER), then=None, showing="", **settings):
        async def prepare(pilot):
            chat = pilot.app.chat
            await started(pilot)
            fill(pilot.app.link.session.vault)
            await chat.transcript.show(turns)
            if turns:
                chat.show_latest_sources(turns[-1])
                chat.offer.ask_about(turns[-1], still_open=dict(enumerate(turns[-1].suggestions, 1)))
            await pilot.pause()
            await pilot.press(*keys)
            if then:
                await then(pilot)
            await shows(pilot, showing)
            await pilot.pause(0.2)

        return snap_compare(make_app(Scripted(), **settings), terminal_size=size, run_before=prepare)

    return compare


def fill(vault):
    write_memory(vault.root, "cilantro", RECORDS[0].text, created="2025-03-14T12:00")
    write_memory(vault.root, "lisbon", "I live in Lisbon.", created="2025-01-10T12:00")
    write_memory(vault.root, "porto", "I live in Porto.", created="2025-03-01T12:00")
    write_memory(vault.root, "herbs", "Parsley, not [[cilantro]].", created="2025-02-01T12:00", scope="task:cooking")
    write_memory(vault.root, "gate", "The gate opens at noon.", created="2025-02-02T12:00", status="proposed")
    for day, title in ((3, "Packing for the ferry"), (9, "A salsa recipe")):
        time = NOON.replace(day=day)
        said = (Utterance(id="1", speaker="sam", time=time, text=title),)
        vault.transcripts.write(Transcript(id=f"2025-03-0{day}", owner="sam", title=title, started=time, messages=said))
        os.utime(vault.transcripts.file(f"2025-03-0{day}"), (time.timestamp(), time.timestamp()))


def test_welcome(picture):
    assert picture(turns=())


@pytest.mark.parametrize("theme", ["dark", "light", "high-contrast"])
def test_chat(picture, theme):
    assert picture(size=WIDE, theme=theme)


def test_a_conflict_on_a_narrow_terminal(picture):
    receipt = Receipt(Outcome.CONFLICT, ("porto",), "Memory: not settled: “I live in Porto.”, “I live in Lisbon.”")
    assert picture(turns=(replace(SAVE, message="Remember this: I live in Porto", memory=receipt),))


def test_the_sidebar_as_an_overlay(picture):
    assert picture("ctrl+t")


def test_a_source(picture):
    assert picture("tab", "enter", size=WIDE, showing=" 7. ")


def test_the_exact_prompt(picture):
    assert picture("f2")


def test_memories(picture):
    assert picture("ctrl+f", "down", size=WIDE, showing="→ Parsley")


def test_conversations(picture):
    assert picture("ctrl+o", "down", showing="2 conversations")


def test_review_of_a_conflict(picture):
    assert picture("f3", showing="to review")


def test_review_of_a_change(picture):
    async def at_the_last(pilot):
        await shows(pilot, "to review")
        await pilot.press("end")

    assert picture("f3", then=at_the_last, size=WIDE, showing="+I live in Porto.")


def test_the_model_picker(picture, monkeypatch):
    listings = [
        catalogue.Listing("large-8b", "Slow and careful", 4_900_000_000, False, False, False),
        catalogue.Listing("middle-2b", "A good start", 1_100_000_000, False, True, True),
        catalogue.Listing("small-135m", "For tests", 145_000_000, True, True, False),
    ]
    monkeypatch.setattr(catalogue, "list_models", lambda: listings)
    assert picture("f4")


def test_help(picture, monkeypatch):
    monkeypatch.setattr("tinytalk.tui.screens.help.COMMANDS", {})
    assert picture("f1")


def test_a_question_before_quitting(picture):
    assert picture("h", "i", "ctrl+q")
