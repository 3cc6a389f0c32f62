from datetime import date

import pytest

from tests.clock import clock_at
from tinytalk.domain.when import Days
from tinytalk.language import dates

SPRING = Days(date(2026, 3, 11), date(2026, 4, 30))


@pytest.fixture
def now():
    with clock_at("2026-03-11T10:00") as wednesday:
        yield wednesday


def occasions(text, now):
    when = dates.read_when(text, now)
    found = sorted((one.first, str(one.at or "")[:5]) for each in when.each() for one in each.occasions(SPRING))
    return ", ".join(f"{day.day}/{day.month} {at}".strip() for day, at in found)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("drops at 9am and 9pm for 2 days", "11/3 21:00, 12/3 09:00, 12/3 21:00, 13/3 09:00"),
        (
            "drops every day at 8 in the morning and 8 at night until tomorrow",
            "11/3 08:00, 11/3 20:00, 12/3 08:00, 12/3 20:00",
        ),
        ("drops tomorrow at 8, 12 and 4pm", "12/3 08:00, 12/3 12:00, 12/3 16:00"),
        ("drops twice a day at 7am and 7pm for 1 day starting Monday", "16/3 07:00, 16/3 19:00"),
        ("stretch every day except Friday and Sunday until the 16th", "11/3, 12/3, 14/3, 16/3"),
        ("stretch every day until the 16th. Except at weekends.", "11/3, 12/3, 13/3, 16/3"),
        ("band every tuesday at 7pm until 7 April, but not the 24th and the 31st", "17/3 19:00, 7/4 19:00"),
        ("band every tuesday except in April", "17/3, 24/3, 31/3"),
        ("band every week on Monday and Thursday until 20 March", "12/3, 16/3, 19/3"),
        ("band moved from Wednesdays to Fridays until 21 March", "13/3, 20/3"),
        ("Ballet is over, and I row on Fridays until 21 March", "13/3, 20/3"),
        ("band every tuesday in April", "7/4, 14/4, 21/4, 28/4"),
        ("band every tuesday from 20 March to 1 April", "24/3, 31/3"),
        ("band every tuesday for 2 weeks", "17/3, 24/3"),
        ("physio every friday for 3 sessions, except 20 March", "13/3, 27/3, 3/4"),
        ("quiz is the 1st and 3rd Monday of the month", "16/3, 6/4, 20/4"),
        ("quiz every month on the last friday", "27/3, 24/4"),
        ("wages on the 1st and 15th of every month", "15/3, 1/4, 15/4"),
        ("wages every 3 weeks on Friday starting 27 March", "27/3, 17/4"),
        ("bins every other week starting 2 April", "2/4, 16/4, 30/4"),
        ("swim every monday at 7am and thursday at 8am until 20 March", "12/3 08:00, 16/3 07:00, 19/3 08:00"),
        ("spin mon/thu 6.30am", "12/3 06:30, 16/3 06:30"),
        ("fair on the first saturday in April", "4/4"),
        ("fair on the last Monday of March at 2pm", "30/3 14:00"),
        ("remind me every 8 hours for 1 day to take it", "11/3 10:00, 11/3 18:00, 12/3 02:00"),
        ("drops every 12 hours from 9pm for 2 days", "11/3 21:00, 12/3 09:00, 12/3 21:00, 13/3 09:00"),
        ("remind me every 3 hours between 11am and 5pm for 1 day to walk", "11/3 11:00, 11/3 14:00, 11/3 17:00"),
        ("the rent is due Friday, remind me", "13/3"),
        ("the party is on Saturday at 7pm, remind me tomorrow to get wine", "12/3"),
        ("The exam is on Friday at 2pm. Remind me at 8am", "13/3 08:00"),
        ("The lease ends on 20 April. Can you remind me a week before", "13/4"),
        ("the interview is on Friday at 2pm, remind me the day before at 6pm", "12/3 18:00"),
        ("exams on 3, 4 and 17 April", "3/4, 4/4, 17/4"),
        ("exams on the 20th and 27th of April", "20/4, 27/4"),
        ("exams April 3 and 17 at 9am", "3/4 09:00, 17/4 09:00"),
        ("band friday at 7 bring the amp", "13/3 07:00"),
        ("the deposit is due two weeks before 1 May", "17/4"),
        ("remind me 3 days before my visa ends on 20 April to renew it", "17/4"),
        ("remind me 90 minutes before my train on Friday at 1am to wake", "12/3 23:30"),
        ("talk on 23 March at 6pm Seoul time", "23/3 09:00"),
        ("talk on 23 March at 6 New York time", "23/3 22:00"),
        ("talk on 23 March at 18:00 UTC+2", "23/3 16:00"),
        ("talk on 23 March at 18:00 +05:30", "23/3 12:30"),
        ("talk on 23 March at 6pm GMT-3", "23/3 21:00"),
        ("talk on 23 March at 6pm local time", "23/3 18:00"),
        ("talks on 23 March at 10am and 6pm Tokyo time", "23/3 01:00, 23/3 09:00"),
        ("call on 23 March at 6pm Tokyo", "23/3 09:00"),
        ("call at 8pm in Sydney on 23 March", "23/3 09:00"),
        ("remind me in an hour and a half to leave", "11/3 11:30"),
        ("remind me in 1 hour 20 minutes to leave", "11/3 11:20"),
        ("remind me in 3 days to take the cake out", "14/3"),
        ("remind me tomorrow evening to lock up", "12/3 18:00"),
        ("remind me tomorrow to book a table for friday at 7pm", "12/3"),
        ("remind me tomorrow to cancel the weekly box", "12/3"),
        ("remind me at 5 to ring Jo tomorrow", "12/3 17:00"),
        ("remind me at 11am until friday to stretch", "11/3 11:00, 12/3 11:00, 13/3 11:00"),
        ("remind me tomorrow to answer this:\nSee you on Friday at 3", "12/3"),
        ('lunch with Jo on Friday, who wrote "I am away on Monday"', "13/3"),
    ],
)
def test_all_of_a_date_is_read(text, meant, now):
    assert occasions(text, now) == meant


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("drops every day at 8am and 8pm", "every day, at 08:00 and 20:00, next on Wed 11 Mar 2026 20:00"),
        (
            "the fair is every year on the first Monday in May",
            "every year on the 1st Monday in May, next on Mon 4 May 2026",
        ),
        ("the bus comes every hour", None),
    ],
)
def test_the_line_gives_a_series_once(text, line, now):
    assert dates.understood(text, now) == line


def test_a_day_that_a_month_lacks_falls_on_its_last(now):
    when = dates.read_when("wages on the 15th and 30th of every month", now)
    assert [one.first.day for one in when.occasions(Days(date(2027, 2, 1), date(2027, 3, 31)))] == [15, 28, 15, 30]
    assert dates.describe(when, now).startswith("every month on the 15th and 30th,")


@pytest.mark.parametrize(
    ("text", "left_over"),
    [
        ("band every tuesday except bank holidays", "except bank holidays"),
        ("band every tuesday during term", "during term"),
        ("band every tuesday until the baby comes", "until the baby comes"),
        ("band on mondays in odd weeks", "odd weeks"),
        ("we shut at noon on Saturdays and never open Sunday", "never open sunday"),
        ("my birthday is in October", "october"),
        ("remind me to take drops three times a day", "three times a day"),
        ("drops twice a day at 8am", "twice a day"),
        ("meeting once a month on Friday", "friday"),
        ("remind me every 5 hours to drink", "every 5 hours"),
        ("remind me every hour until 5pm to drink", "every hour"),
        ("remind me every 2 hours for the next 6 hours to drink", "every 2 hours"),
        ("spin mon/thu apart from the 16th", "apart from the 16th"),
        ("cello on saturdays at 10 x8", "x8"),
        ("cello every saturday for the next 3", "for the next 3"),
        ("dentist on Friday at 2pm or maybe 3", "2pm or maybe 3"),
        ("remind me a week before the wedding to book a table for friday", "a week before"),
        ("talk on 23 March at 6pm their time", "their time"),
        ("talk on 23 March at 6pm BRT", "brt"),
        ("dentist monday or tuesday", "monday or tuesday"),
        ("fair on the fifth saturday in May", "fifth saturday in may"),
        ("away from the 3rd to the 10th except the 5th", "except the 5th"),
        ("exams on 20 February and 30 February", "30 february"),
    ],
)
def test_words_that_are_left_over_are_named_and_nothing_is_dated(text, left_over, now):
    assert dates.read_when(text, now) is None
    assert f"“{left_over}”" in dates.understood(text, now)


@pytest.mark.parametrize(
    "text",
    [
        "I'm finished with rowing on Mondays",
        "I'm done with the 7am run every Friday",
        "I don't row on Mondays",
        "no more band on Tuesdays",
        "I've given up yoga on Sundays",
        "we rowed on Mondays",
    ],
)
def test_a_habit_that_has_ended_is_no_plan(text, now):
    assert dates.read_when(text, now) is None


@pytest.mark.parametrize(
    "text", ["talk every other monday at 9am Tokyo time until 1 June except 30 March", "night shift friday 22:00-06:00"]
)
def test_the_field_says_what_was_read(text, now):
    when = dates.read_when(text, now)
    again = dates.read_field(dates.write_field(when), None)
    assert (again.first, again.last, again.at, again.ends_at) == (when.first, when.last, when.at, when.ends_at)
    assert (again.zone, again.repeat) == (when.zone, when.repeat)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("RRULE:FREQ=HOURLY", "by the day"),
        ("RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "never falls"),
        ("RRULE:FREQ=DAILY;INTERVAL=0", "cannot be followed"),
        ("RRULE:FREQ=WEEKLY;BYDAY=XX", "cannot be followed"),
        ("Mars/Olympus", "no time zone"),
    ],
)
def test_a_field_that_cannot_be_followed_says_why(rest, cause):
    with pytest.raises(ValueError, match=cause):
        dates.read_field(f"2026-03-11 10:00 {rest}", None)
