"""One picture of each screen. `pytest tests/tui/test_snapshots.py --snapshot-update` accepts a change.

Scores and stand-ins differ between machines, so the turn that is drawn here is written out rather than produced.
"""

import os
from dataclasses import replace
from datetime import datetime

import pytest

from tests.tui.driving import Scripted, shows, started, write_memory
from tinytalk.chat.offers import FIRST_OFFER
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.chat.session import Session
from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.domain.transcript import Transcript, Utterance
from tinytalk.domain.verdict import Reason, Scores, Verdict
from tinytalk.language.statements import Statement
from tinytalk.models import catalogue
from tinytalk.prompt.attached import Extent, Seen
from tinytalk.prompt.budget import Budget, Part
from tinytalk.prompt.holding import Action, InForce, Intervention

WIDE, NARROW = (130, 38), (80, 24)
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
    Verdict(memory("name", "My name is Sam."), Reason.PROFILE),
    Verdict(memory("job", "I work as a nurse."), Reason.PROFILE),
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
    budget=Budget(2048, 620, 512, dict(zip(Part, (90, 40, 200, 130, 120, 40), strict=True))),
    attached=(Seen("menu.pdf", Extent.PASSAGES, 4, 37, 11),),
    rules=(InForce("cilantro", "leave out cilantro"),),
    enforced=(Intervention("cilantro", Action.KEPT_OUT, "“cilantro”", 2),),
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
            await shows(pilot, "/import")
            session = pilot.app.link.session
            fill(session.vault)
            session.memory.scan()
            await chat.transcript.show(turns)
            if turns:
                session.conversation.offers = dict(enumerate(turns[-1].suggestions, 1))
                session.memory.inbox.add([Statement(text, said=NOON) for text in turns[-1].suggestions])
                chat.show_latest_sources(turns[-1])
                await chat.questions.ask_about(turns[-1])
                pilot.app.link.vault_changed.publish(None)
                await shows(pilot, "waiting" if turns[-1].suggestions else "")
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
    write_memory(
        vault.root,
        "herbs",
        "Parsley, not [[cilantro]].",
        created="2025-02-01T12:00",
        scope="task:cooking",
        tags="[garden]",
    )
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


def test_the_first_offers_on_a_narrow_terminal(picture):
    told = ("my mum lives in valencia", "my mum is 74", "i drive a green fiesta", "im vegetarian")
    message = "my mum lives in valencia, shes 74. i drive a green fiesta and im vegetarian"
    turn = Turn(message=message, reply="I see.", answered_by=AnsweredBy.MODEL, suggestions=told, notices=(FIRST_OFFER,))
    assert picture(turns=(turn,))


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


def in_review(*keys):
    async def press(pilot):
        await shows(pilot, "Likely pairs 0")
        await pilot.press(*keys)

    return press


def test_review_of_offers(picture):
    assert picture("f3", then=in_review())


def test_review_of_a_conflict(picture):
    assert picture("f3", then=in_review("right"), showing="retires")


def test_review_of_a_change(picture):
    assert picture("f3", then=in_review("left", "left", "end"), size=WIDE, showing="+I live in Porto.")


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
