import json
from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.clock import clock_at
from tinytalk.domain.when import When
from tinytalk.language import dates

WEDNESDAY = "2026-03-11T10:00"


def understood(text, at=WEDNESDAY, zone="UTC"):
    with clock_at(at, zone) as now:
        told = dates.understood(text, now)
    return told and told.removesuffix(": say so if you meant that").replace(" 2026", "")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("The chimney sweep comes tomorrow.", "Thu 12 Mar"),
        ("the inspector comes on the 17th", "Tue 17 Mar"),
        ("we go by train on the fifteenth", "Sun 15 Mar"),
        ("dentist tmrw half 2", "Thu 12 Mar 14:30"),
        ("haircut sat at 11", "Sat 14 Mar 11:00"),
        ("dinner friday at seven", "Fri 13 Mar 19:00"),
        ("ferry half 4 thursday morning", "Thu 12 Mar 04:30"),
        ("fitting wednesday at 11", "Wed 11 Mar 11:00, not Wed 18 Mar"),
        ("Dentist on Apr. 4 at 10 a.m. with Dr. Shah.", "Sat 4 Apr 10:00"),
        ("flight on 2026-05-01 at 06:15", "Fri 1 May 06:15"),
        ("concert on thursday week", "Thu 19 Mar"),
        ("check-up in a fortnight", "Wed 25 Mar"),
        ("plumber friday between 8 and 12", "Fri 13 Mar 08:00–12:00"),
        ("call on 2 june 9am EST", "Tue 2 Jun 13:00"),
        ("we leave on good friday", "Fri 3 Apr"),
        ("I booked a table for friday", "Fri 13 Mar"),
        ("my appointment on monday", "Mon 16 Mar"),
        ("away from the 12th to the 19th", "Thu 12 Mar to Thu 19 Mar"),
        ("away from the 28th to the 3rd", "Sat 28 Mar to Fri 3 Apr"),
        ("in spain june 12-19", "Fri 12 Jun to Fri 19 Jun"),
        ("camp is 10 to 12 March", "Tue 10 Mar to Thu 12 Mar"),
        ("fitting mon to weds next week", "Mon 16 Mar to Wed 18 Mar"),
        ("the lift is out until the 3rd", "Wed 11 Mar to Fri 3 Apr"),
        ("it isn't due until friday", "Fri 13 Mar"),
        ("we're going to japan in april", "in April"),
        ("the roofer comes next week", "some time from Mon 16 Mar to Sun 22 Mar"),
        ("flying on the 28th, back the 2nd", "Sat 28 Mar and Thu 2 Apr"),
        ("vet monday at 10 and lunch tuesday at 1", "Mon 16 Mar 10:00 and Tue 17 Mar 13:00"),
        ("i sprained my ankle on sunday", "Sun 8 Mar, in the past"),
        ("we moved to Leeds on 3 May", "Sat 3 May 2025, in the past"),
        ("sam has swimming on mondays at 4:30", "every Monday, next on Mon 16 Mar 16:30"),
        ("yoga every other tuesday starting 24 march", "every 2 weeks on Tuesday, next on Tue 24 Mar"),
        ("choir every thursday until june", "every Thursday until 30 Jun, next on Thu 12 Mar"),
        ("ceri works away mon to fri", "every weekday, next on Wed 11 Mar"),
        ("book club is the first tuesday of the month", "every month on the 1st Tuesday, next on Tue 7 Apr"),
        ("rent is due on the 1st of every month", "every month on the 1st, next on Wed 1 Apr"),
        ("mum's birthday is 3 May", "every year on 3 May, next on Sun 3 May"),
        ("her birthday party is on 3 May", "Sun 3 May"),
        ("remind me at 5 to call mum", "Wed 11 Mar 17:00"),
        ("remind me in 20 minutes about the oven", "Wed 11 Mar 10:20"),
        ("I start at the bank on 1 April", "starts Wed 1 Apr, not yet true"),
        ("I bought tickets for the gig on friday", "Fri 13 Mar"),
        ("dentist on 9 March", "Tue 9 Mar 2027, not Mon 9 Mar"),
        ("report due end of month", "Tue 31 Mar"),
        ("physio every two weeks on friday", "every 2 weeks on Friday, next on Fri 13 Mar"),
        ("party next friday", "Fri 13 Mar, not Fri 20 Mar"),
        ("exam on 04/05", "Mon 4 May, not Sun 5 Apr"),
        ("exam on 25/04", "Sat 25 Apr"),
        ("exam on Monday 17 March", "Tue 17 Mar, not Mon 16 Mar"),
    ],
)
def test_a_date_is_resolved_from_when_it_is_said(text, meant):
    assert understood(text) == meant


@pytest.mark.parametrize(
    "text",
    [
        "I may go running",
        "My sister May lives in York",
        "I march with the band",
        "wait a second",
        "I'd like a second opinion",
        "I live on the 3rd floor",
        "she came 2nd",
        "my dog is called Friday",
        "I hate mondays",
        "I sat in the sun",
        "I get hay fever in May",
        "add 1/2 cup of sugar",
        "the shop is open 24/7",
        "my address is 12 May Street",
        "I use python 3.11",
        "I can read a book in two days",
        "I wake up at 6am",
        "I used to swim on mondays",
        "the logs are in /var/2026-03-01/app.log",
    ],
)
def test_what_only_looks_like_a_date_is_none(text):
    assert understood(text) is None


@pytest.mark.parametrize("text", ["dentist on 31 february", "we're away at half term"])
def test_a_date_that_is_not_understood_is_said_to_be_none(text):
    assert understood(text).startswith("no date")


@pytest.mark.parametrize(
    ("at", "text", "meant"),
    [
        ("2026-01-31T22:00", "vet tomorrow", "Sun 1 Feb"),
        ("2026-01-31T22:00", "vet on the 30th", "Mon 30 Mar"),
        ("2026-01-31T22:00", "vet in a month", "Sat 28 Feb"),
        ("2026-12-31T23:59", "vet tomorrow", "Fri 1 Jan 2027"),
        ("2026-12-26T09:00", "away from 20 dec to 3 jan", "Sun 20 Dec to Sun 3 Jan 2027"),
        ("2027-01-02T09:00", "I fell on 30 December", "Wed 30 Dec, in the past"),
        ("2028-02-28T09:00", "vet tomorrow", "Tue 29 Feb 2028"),
        ("2027-02-28T09:00", "vet tomorrow", "Mon 1 Mar 2027"),
        ("2026-03-11T09:00", "party on 29 february", "Tue 29 Feb 2028"),
        ("2026-03-11T09:00", "my birthday is 29 february", "every year on 29 Feb, next on Sun 28 Feb 2027"),
        ("2027-03-11T09:00", "my birthday is 29 february", "every year on 29 Feb, next on Tue 29 Feb 2028"),
        ("2026-04-02T09:00", "rent on the 31st of each month", "every month on the 31st, next on Thu 30 Apr"),
    ],
)
def test_the_turn_of_a_month_and_a_year_and_a_leap_day(at, text, meant):
    assert understood(text, at) == meant


def test_a_change_to_summer_time_moves_a_duration_and_not_a_time_of_day():
    night = ("2026-03-29T00:30", "Europe/London")
    assert understood("remind me in 2 hours to sleep", *night) == "Sun 29 Mar 03:30"
    assert understood("run tomorrow at 9am", "2026-03-28T12:00", "Europe/London") == "Sun 29 Mar 09:00"
    with clock_at("2026-03-28T12:00", "Europe/London") as now:
        assert dates.read_expiry("tomorrow", now).isoformat() == "2026-03-29T23:59:59+01:00"
    # New York changes three weeks before London.
    call = "call every monday at 9am EST"
    assert understood(call, "2026-03-10T12:00", "Europe/London").endswith("16 Mar 13:00")
    assert understood(call, "2026-03-31T12:00", "Europe/London").endswith("6 Apr 14:00")


def test_after_a_change_of_zone_a_day_stays_and_a_moment_moves():
    said = datetime(2026, 3, 11, 23, 0, tzinfo=timezone(timedelta(hours=-11)))
    with clock_at("2026-03-12T20:00", "Asia/Tokyo") as now:
        assert dates.describe(dates.read_when("vet tomorrow at 10am", said), now) == "Thu 12 Mar 2026 10:00"
        assert dates.describe(dates.read_when("call tomorrow 6pm UTC", said), now) == "Fri 13 Mar 2026 03:00"
        assert dates.day(said) == "12 Mar 2026"


def test_figures_have_the_month_first_where_they_were_said_so():
    assert understood("exam on 04/05", zone="America/Chicago") == "Sun 5 Apr, not Mon 4 May"


def test_without_the_day_it_was_said_only_a_whole_date_or_a_recurrence_counts():
    assert dates.read_when("vet tomorrow", None) is dates.read_when("vet on 3 May", None) is None
    assert dates.read_when("vet on 3 May 2027", None).first == date(2027, 5, 3)
    assert dates.read_when("swimming every monday", None).repeat.rule == "FREQ=WEEKLY;BYDAY=MO"


PIECES = """on the at to until from every next last this 1st 31st 29 0 99 february may monday sat week month in ago and
    tomorrow 25:61 9am 12:30 half 01/02 9999-12-31 2026-02-30 - , . birthday remind me other noon utc 999 years İ moved
    between for weekend end of easter 1900 2199 not"""


@given(
    st.lists(st.sampled_from(PIECES.split()), max_size=8).map(" ".join), st.dates(date(1901, 1, 1), date(2189, 1, 1))
)
def test_any_words_read_without_failing_and_survive_the_cache(text, day):
    now = datetime(day.year, day.month, day.day, tzinfo=UTC)
    dates.understood(text, now), dates.read_agenda_question(text, now), dates.moved("vet on friday", now, text, now)
    if when := dates.read_when(text, now):
        assert when.first <= when.last
        assert When.from_row(json.loads(json.dumps(when.to_row()))) == when


@pytest.mark.parametrize(
    "span", ["March 2024 - Present", "Mar 2024–now", "1 March 2024 to date", "March 2024 - ", "since March 2024"]
)
def test_what_runs_to_the_present_is_not_past(span):
    assert understood(f"Surveyor, Halden Marine ({span}): inspecting hulls") is None


def test_what_has_an_end_is_still_past():
    assert understood("Deckhand (June 2018 - May 2021)").endswith("in the past")
    assert understood("2 March 2024 - present for Ann").endswith("in the past")
