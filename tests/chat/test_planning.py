import json

from icalendar import Calendar

from tests.clock import clock_at
from tinytalk.chat.result import AnsweredBy
from tinytalk.domain.receipt import Outcome


def test_plans_are_saved_moved_asked_for_and_left_behind(home):
    with clock_at("2026-12-26T11:00"):
        assert "Sun 27 Dec 2026" in home.remember("the chimney sweep comes tomorrow").line
        assert home.remember("the chimney sweep comes tomorrow").outcome is Outcome.UNCHANGED
        assert "rings at 09:00" in home.say("remind me to pay the roofer on monday").memory.line
        home.remember("dentist appt on 31 December at 10am")
        assert "Mon 4 Jan 2027 10:00" in home.remember("dentist moved to 4 January").line

        asked = home.say("anything on tomorrow?")
        assert asked.answered_by is AnsweredBy.LOOKUP
        assert [verdict.text for verdict in asked.records] == ["the chimney sweep comes tomorrow"]
        assert "31 Dec" not in home.say("/agenda").reply
        assert "roofer" in home.prompt("Can I take a day trip on Monday?")
        home.close()

    with clock_at("2027-04-10T11:00"):
        home.say("/new")
        assert "sweep" not in home.prompt("Help me plan tomorrow.")
        assert "Sun 27 Dec 2026, now past" in home.prompt("When did the chimney sweep come?")
        assert home.remember("the chimney sweep comes tomorrow").outcome is Outcome.SAVED


def test_a_new_job_is_true_from_its_first_day_with_nothing_written(home):
    with clock_at("2026-12-26T11:00"):
        home.remember("I work at the bakery.")
        home.remember("I start at the bank on 1 February.")
        assert home.say("Where do I work?").reply.startswith("the bakery")
        assert "bank" not in home.prompt("Say OK.").split("<|im_end|>")[0]
        before = {path: content for path, content in home.files().items() if path.startswith("memories/")}
    with clock_at("2027-02-01T00:01"):
        assert home.say("Where do I work?").reply.startswith("the bank")
        profile = home.prompt("Say OK.").split("<|im_end|>")[0]
        assert "bank" in profile
        assert "bakery" not in profile
        assert before.items() <= home.files().items()


def test_the_shell_lists_and_exports_plans(home):
    home.write("memories/vet.md", "The vet is on 3 May 2099 at 10am.")
    home.write("memories/clinic.md", "The clinic is on 4 May 2099.", scope="private")
    assert "Sun 3 May 2099 10:00" in json.loads(home.run("agenda", "--json", "May", "2099").stdout)["reply"]
    exported = home.run("agenda", "--ics")
    assert [event["summary"] for event in Calendar.from_ical(exported.stdout).walk("VEVENT")] == [
        "The vet is on 3 May 2099 at 10am."
    ]
    assert "1 private plan" in exported.stderr
    refused = home.run("agenda", "pigs", "fly")
    assert refused.returncode == 1
    assert "not a day or a span" in refused.stderr


def test_the_plain_chat_opens_with_what_is_due(home):
    home.write("memories/tablets.md", "Tablets every day at 11pm.")
    home.write("memories/clinic.md", "The clinic every day at 9pm.", scope="private")
    opened = home.run("chat", "--json")
    assert opened.stdout == ""
    assert "Due today and tomorrow" in opened.stderr
    assert "Tablets" in opened.stderr
    assert "a private plan" in opened.stderr
    assert "clinic" not in opened.stderr


def test_a_long_spell_that_is_told_in_passing_is_not_due_every_day(home):
    home.remember("im skint for the next 9 weeks, like 25 quid a week for food tops")
    assert "Due today" not in home.run("chat", "--json").stderr
