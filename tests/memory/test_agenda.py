from datetime import date, datetime

import pytest
from dateutil.rrule import rrulestr
from icalendar import Calendar

from tests.clock import clock_at
from tests.defaults import SAM
from tinytalk.domain import policy
from tinytalk.domain.memory import Snapshot, Status
from tinytalk.domain.policy import Audience
from tinytalk.domain.status import derive
from tinytalk.errors import TinyTalkError
from tinytalk.language import dates
from tinytalk.language.english import ENGLISH
from tinytalk.memory.agenda import agenda, due, read_days
from tinytalk.memory.agenda_file import as_ics
from tinytalk.vault.files.memory_file import read_memory

SAID = "2026-03-11T10:00:00+00:00"


@pytest.fixture(autouse=True)
def now():
    with clock_at("2026-03-11T12:00") as moment:
        yield moment


def file(text, created=SAID, **fields):
    header = "".join(f"{name}: {value}\n" for name, value in {"created": created, **fields}.items() if value)
    return f"---\nowner: sam\n{header}---\n{text}".replace("owner: sam\n", "", "owner" in fields)


def vault(**files):
    read = {name: read_memory(f"memories/{name}.md", text.encode(), SAM)[0] for name, text in files.items()}
    return Snapshot(derive(read, {}, ENGLISH)[0])


def listed(snapshot, span="", **options):
    audience = Audience("sam")
    return agenda(snapshot, audience, read_days(span, snapshot, audience), **options)


def ids(snapshot, span="", **options):
    return [one.memory.id for one in listed(snapshot, span, **options).occasions]


def test_the_agenda_has_what_is_coming_in_order_and_counts_what_is_later():
    snapshot = vault(
        hearing=file("Hearing check tomorrow.", "2025-12-01"),
        boiler=file("The boiler man comes on 14 March."),
        dentist=file("dentist tomorrow at 10am"),
        passport=file("My passport runs out on 3 May 2029."),
        bees=file("I keep bees."),
    )
    assert listed(snapshot).text().splitlines() == [
        "Your plans for Wed 11 Mar 2026 to Fri 10 Apr 2026:",
        "- Tomorrow, Thu 12 Mar 10:00: dentist tomorrow at 10am",
        "- Sat 14 Mar: The boiler man comes on 14 March.",
        "Later on: 1 more plan. The agenda for “all” lists everything.",
    ]
    assert ids(snapshot, "all") == ["dentist", "boiler", "passport"]
    assert "[said 1 Dec 2025, past]" in listed(snapshot, "december 2025").text()
    assert listed(snapshot, "friday").text() == "Your vault has nothing for Fri 13 Mar 2026."
    with pytest.raises(TinyTalkError, match="not a day or a span"):
        listed(snapshot, "pigs fly")


def test_the_agenda_goes_through_policy():
    plan = "vet tomorrow"
    snapshot = vault(
        mine=file(plan),
        shared=file(plan, owner="everyone"),
        hers=file(plan, owner="ana"),
        private=file("clinic tomorrow", scope="private"),
        project=file(plan, scope="project:boat"),
        proposed=file(plan, status="proposed"),
        old=file(plan, status="superseded"),
        expired=file(plan, expires="2026-03-10"),
        imported=file(plan, source="imported"),
    )
    assert ids(snapshot) == ["mine", "shared"]
    assert ids(snapshot, private=True) == ["mine", "private", "shared"]
    opening = due(snapshot, Audience("sam"))
    assert "a private plan" in opening
    assert "clinic" not in opening
    assert due(snapshot, Audience("sam", now=datetime(2026, 3, 13).astimezone())) is None


def test_series_spans_and_vague_plans_fall_on_the_right_days():
    snapshot = vault(
        swim=file("swimming every other thursday at 4:30"),
        rome=file("in Rome from the 20th to the 24th"),
        japan=file("We're going to Japan in April."),
        lease=file("The shed is let until 30 September."),
    )
    assert [ids(snapshot, day) for day in ("12 March", "19 March", "22 March", "26 March", "15 April")] == [
        ["swim"],
        [],
        ["rome"],
        ["swim"],
        [],
    ]
    assert ids(snapshot, "april") == ["japan", "swim", "swim"]
    assert ids(snapshot, "30 September") == ["lease"]


def test_a_file_with_no_created_is_named_and_when_mends_it():
    assert "memories/a.md" in listed(vault(a=file("Vet on Friday.", None))).text()
    assert ids(vault(a=file("Vet on Friday.", None, when="2026-03-20 09:00")), "20 March") == ["a"]
    assert ids(vault(a=file("Vet on Friday.", when="none"))) == []


@pytest.mark.parametrize(
    ("text", "over"),
    [
        ("The sweep comes tomorrow.", True),
        ("choir every thursday until april", True),
        ("I sprained my ankle on Sunday.", False),
        ("I'm allergic to nuts, and see the doctor tomorrow.", False),
        ("I keep bees. The inspector comes tomorrow.", False),
        ("I'm in the office tue and thu", False),
        ("My birthday is 3 May.", False),
        ("I start at the bank on 1 April.", False),
    ],
)
def test_only_a_plan_is_ever_over(text, over, now):
    memory = vault(a=file(text)).memories["a"]
    assert not policy.over(memory, now)
    assert policy.over(memory, now.replace(year=2027)) is over


def test_an_old_plan_and_an_age_are_marked(now):
    memories = vault(a=file("My ferry is tomorrow.", "2025-03-04"), b=file("My mum is 74.", "2024-01-05")).memories
    assert dates.time_labels(memories["a"], now) == ["“tomorrow” meant Wed 5 Mar 2025, now past"]
    assert dates.time_labels(memories["b"], now) == ["age as of 5 Jan 2024"]


def test_a_plan_that_was_over_is_no_rival_of_the_next():
    text = "My dentist appointment is {}."
    memories = vault(a=file(text.format("on Monday"), "2025-03-04", key="x"), b=file(text.format("on Friday"), key="x"))
    assert {memory.status for memory in memories.memories.values()} == {Status.CURRENT}


BAKERY, BANK = file("I work at the bakery.", "2025-01-01"), "I start at the bank on 1 April."


def true_on(snapshot, day):
    audience = Audience("sam", now=datetime.fromisoformat(day).astimezone())
    current = (m for m in snapshot.memories.values() if m.status is Status.CURRENT)
    return [m.id for m in current if not policy.barred(m, audience) and not policy.not_yet(m, audience.now)]


@pytest.mark.parametrize("link", ["bakery", None])
def test_what_starts_later_takes_over_on_its_day_and_not_before(link):
    snapshot = vault(bakery=BAKERY, bank=file(BANK, supersedes=link))
    assert true_on(snapshot, "2026-03-31T23:59") == ["bakery"]
    assert true_on(snapshot, "2026-04-01T00:00") == ["bank"]
    assert snapshot.memories["bank"].values == {"employer": "the bank"}


@pytest.mark.parametrize(
    ("news", "in_april", "in_june"),
    [
        ("I start at the bank on 1 May.", ["bakery"], ["news"]),
        ("The bank job fell through.", ["bakery", "news"], ["bakery", "news"]),
        ("I work at the library.", ["news"], ["news"]),
    ],
)
def test_a_start_that_is_put_off_or_called_off_leaves_todays_value(news, in_april, in_june):
    files = {"bank": file(BANK, supersedes="bakery"), "news": file(news, "2026-03-20", supersedes="bank")}
    snapshot = vault(bakery=BAKERY, **files)
    assert (true_on(snapshot, "2026-04-15"), true_on(snapshot, "2026-06-01")) == (in_april, in_june)


def test_a_calendar_file_holds_times_spans_series_and_alarms(now):
    snapshot = vault(
        a=file("dentist; bring form, pen\nEND:VEVENT tomorrow at 10am"),
        b=file("in Rome from the 20th to the 24th"),
        c=file("call every monday at 9am EST until 23 March"),
    )
    written = as_ics(snapshot.memories.values(), now)
    dentist, rome, call = Calendar.from_ical(written).walk("VEVENT")
    assert dentist.decoded("dtstart") == datetime(2026, 3, 12, 10).astimezone()
    assert dentist["description"].startswith(snapshot.memories["a"].text)
    assert len(dentist.walk("VALARM")) == 1
    assert (rome.decoded("dtstart"), rome.decoded("dtend")) == (date(2026, 3, 20), date(2026, 3, 25))
    series = rrulestr(call["rrule"].to_ical().decode(), dtstart=call.decoded("dtstart"))
    assert [moment.isoformat() for moment in series] == ["2026-03-16T09:00:00-04:00", "2026-03-23T09:00:00-04:00"]
    assert written == as_ics(snapshot.memories.values(), now)
