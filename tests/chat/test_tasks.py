import pytest

import tinytalk
from tests.clock import clock_at
from tinytalk.chat.result import AnsweredBy
from tinytalk.domain.memory import Memory
from tinytalk.domain.receipt import Outcome
from tinytalk.language.intents.reminders import read_finished
from tinytalk.memory.tasks import meant_by

TASKS = [
    "remind me to buy bread tomorrow at 9",
    "remind me in 5 minutes to turn off the hob",
    "remind me to renew the boat licence",
    "remind me to renew Leo's passport",
    "put eggs and flour on my to-do list",
    "remind me to email the school about the trip",
    "remind me a week before Jo's party (9 May 2027) to order a cake",
]


@pytest.mark.parametrize(
    ("report", "ticked"),
    [
        ("done, I bought the bread", 0),
        ("Done! Turned off the hob.", 1),
        ("finished renewing the licence", 2),
        ("tick off Leo's passport", 3),
        ("mark eggs and flour as done", 4),
        ("emailed the school, done", 5),
        ("I'm done with the cake", 6),
        ("done", None),
        ("done, I renewed it", None),
        ("done, I renewed my passport", None),
        ("done, I renewed the fishing licence", None),
        ("done, I got the eggs", None),
        ("done with the trip", None),
        ("done with Jo's party", None),
        ("done, I haven't bought the bread", None),
        ("done, I will buy the bread", None),
        ("done, I baked the bread", None),
    ],
)
def test_a_task_is_ticked_off_only_by_its_name(report, ticked):
    tasks = [Memory(id=f"m{at}", path="", text=text, owner="sam") for at, text in enumerate(TASKS)]
    found, exact = meant_by(read_finished(report), tasks)
    assert found
    assert (found[0].text if exact else None) == (None if ticked is None else TASKS[ticked])


def test_a_message_that_only_shares_a_word_with_a_task_is_for_the_model():
    task = Memory(id="a", path="", text=TASKS[5], owner="sam")
    assert meant_by(read_finished("Done. Now write a poem about my first school"), [task]) == ([], False)


def test_a_task_stays_open_until_it_is_done_and_is_then_history(home):
    with clock_at("2026-12-01T11:00"):
        home.say("remind me to return the drill tomorrow")
        home.say("add oil the gate to my to-do list")
        home.say("remind me every day at 8am to feed the cat")
    with clock_at("2026-12-26T11:00"):
        listed = home.say("what's on my to-do list?")
        assert listed.answered_by is AnsweredBy.COMMAND
        assert listed.reply.splitlines()[1:] == [
            "- remind me to return the drill tomorrow [Wed 2 Dec 2026, overdue]",
            "- add oil the gate to my to-do list",
        ]
        assert "Overdue: 1 task" in home.session.memory.due()
        assert "Which one" in home.say("done").reply
        ticked = home.say("done, I oiled the gate")
        assert (ticked.suggestions, "ticked off" in ticked.memory.line) == ((), True)
        assert "gate" not in home.say("/todo").reply
        assert "oil the gate" not in home.prompt("What should I do about the gate?").split("<|im_start|>user")[-1]
        assert "(done;" in home.say("/history gate").reply
        assert home.say("add oil the gate to my to-do list").memory.outcome is Outcome.SAVED


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("the water bill is due Friday, remind me", "[Fri 4 Dec 2026]"),
        ("Reminder: ring the roofer at 4pm", "[Tue 1 Dec 2026 16:00]"),
        ("todo: oil the gate", "oil the gate"),
        ("remind me at 2pm and 8pm to take my drops", "drops [Tue 1 Dec 2026 14:00 and Tue 1 Dec 2026 20:00]"),
        ("remind me on Thursday and Friday to water the fern", "fern [Thu 3 Dec 2026 and Fri 4 Dec 2026]"),
        ("Reminder: your policy ends on Friday", None),
        ("Translate into French, remind me to call you on Friday", None),
    ],
)
def test_a_request_is_one_whole_task_unless_it_is_pasted(home, text, listed):
    with clock_at("2026-12-01T11:00"):
        home.say(text)
        lines = home.say("/todo").reply.splitlines()[1:]
    assert [line[-len(listed or "") :] for line in lines] == ([listed] if listed else [])


def test_a_report_without_the_word_done_ticks_off_or_asks_and_is_not_offered(home):
    [form] = home.say("remind me to post the form").memory.ids
    home.say("remind me to renew the passport")
    for remark in ("I'll post the form", "did I post the form?", "I haven't posted the form", "I renewed the car tax"):
        assert home.say(remark).memory is None
    home.say("I have to post the form")
    asked = home.say("posted the form at last")
    assert (f"/done {form}" in asked.memory.line, asked.suggestions) == (True, ())
    assert "form" in home.say("/todo").reply
    assert "is ticked off" in home.say("I posted the form").memory.line
    assert home.say("/todo").reply.splitlines()[1:] == ["- remind me to renew the passport"]


def test_a_task_is_ticked_and_reopened_in_an_editor(home):
    [made] = home.say("remind me to oil the gate").memory.ids
    file = home.root / "memories" / f"{made}.md"
    file.write_text(file.read_text().replace("done: false", "done: true"))
    assert "gate" not in home.say("/todo").reply
    home.restart()
    assert "gate" not in home.say("/todo").reply
    file.write_text(file.read_text().replace("done: true", "done: no"))
    home.write("memories/shed.md", "Paint the shed", done="false")
    assert [word in home.run("todo").stdout for word in ("gate", "shed")] == [True, True]


def test_a_reminder_takes_its_day_from_the_plan_that_it_names(home):
    with clock_at("2026-12-26T11:00"):
        home.remember("Ana's birthday is 29 December")
        home.remember("dentist on 8 January at 3pm")
        home.say("/remember --scope private clinic on 9 January")
        assert "(Wed 22 Dec 2027)" in home.say("remind me a week before Ana's birthday to post a card").memory.line
        assert "(Fri 8 Jan 2027 14:15)" in home.say("remind me 45 minutes before the dentist to leave").memory.line
        assert "no date" in home.say("remind me a week before Leo's birthday to post a card").memory.line
        assert "no date" in home.say("remind me the day before the clinic to fast").memory.line


def test_tasks_from_python(tmp_path):
    with tinytalk.open_vault(tmp_path, user="sam") as vault:
        [gate] = vault.remember("Remind me to oil the gate").ids
        vault.remember("Remind me to oil the lock")
        with pytest.raises(tinytalk.TinyTalkError, match="Which one"):
            vault.finish("oil")
        vault.finish(gate)
        assert [task.text for task in vault.todo().records] == ["Remind me to oil the lock"]
        vault.reopen(gate)
        assert len(vault.todo().records) == 2
