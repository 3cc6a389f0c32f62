from datetime import UTC, datetime, timedelta

import pytest

from tinytalk.language import dates

NOW = datetime(2026, 12, 23, 10, tzinfo=UTC)
YESTERDAY = NOW - timedelta(1)
DENTIST = "dentist appt on 31 December at 10am, bring the form"
SWIMMING = "sam has swimming on mondays at 4:30"


@pytest.mark.parametrize(
    ("old", "news", "amended"),
    [
        (DENTIST, "dentist moved to 4 January", "dentist appt on 4 January 2027 at 10am, bring the form"),
        (DENTIST, "the dentist is now at 3", "dentist appt on 31 December 2026 at 3pm, bring the form"),
        (DENTIST, "no wait, it's Tuesday", "dentist appt on 29 December 2026 at 10am, bring the form"),
        (DENTIST, "sorry, I meant the 5th not the 31st", "dentist appt on 5 January 2027 at 10am, bring the form"),
        (DENTIST, "dentist pushed back a week", "dentist appt on 7 January 2027 at 10am, bring the form"),
        (DENTIST, "dentist moved from thursday to friday 2pm", "dentist appt on 1 January 2027 at 2pm, bring the form"),
        (SWIMMING, "no wait, it's Tuesday", "sam has swimming on Tuesdays at 4:30"),
        (SWIMMING, "sorry, at 5", "sam has swimming on mondays at 5pm"),
        (SWIMMING, "sam's swimming moved to Friday", None),
        ("in Rome from 12 to 19 June", "make it the 14th to the 21st", "in Rome from 14 June 2027 to 21 June 2027"),
        ("in Rome from 12 to 19 June", "no wait, 16-23", "in Rome from 16 June 2027 to 23 June 2027"),
        ("I'm in Leeds on Friday", "I moved to Leeds on Monday", None),
        ("The sweep comes tomorrow.", "sweep moved to 3pm", "The sweep comes on 23 December 2026 at 3pm."),
        ("party next friday at 8", "no, the friday after", "party on 1 January 2027 at 8"),
        (
            "in Rome from the 12th to the 19th",
            "rome moved to the 14th",
            "in Rome from 14 January 2027 to 21 January 2027",
        ),
        ("mum's birthday is 3 May", "sorry, 4 May", "mum's birthday is 4 May"),
        (DENTIST, "haircut moved to 4 January", None),
        (DENTIST, "I moved to Leeds on Monday", None),
        (DENTIST, "another dentist appt on 5 January", None),
        (DENTIST, "dentist cancelled", None),
        (DENTIST, "tomorrow", None),
        (DENTIST, "the form moved to 4 January", None),
        (DENTIST, "her dentist moved to 4 January", None),
        (DENTIST, "the dentist has not moved to 4 January", None),
        (DENTIST, "if the dentist moves to 4 January", None),
        (DENTIST, "has the dentist moved to 4 January?", None),
        (DENTIST, "no dentist on Monday", None),
        ("Leo's dentist is on 31 December", "my dentist moved to 4 January", None),
        (SWIMMING, "swimming is on tuesday this week instead", None),
        ("I like the dentist", "dentist moved to 4 January", None),
    ],
)
def test_a_moved_plan_keeps_its_other_details(old, news, amended):
    assert dates.moved(old, YESTERDAY, news, NOW) == amended


@pytest.mark.parametrize(
    ("text", "days_ago", "same"),
    [
        ("The sweep comes tomorrow.", 0, True),
        ("The sweep comes tomorrow.", 200, False),
        ("The sweep comes on Friday.", 1, True),
        ("The sweep comes on 4 January.", 365, False),
        ("The lift is out until Friday.", 1, True),
        (SWIMMING, 200, True),
        ("My birthday is 3 May.", 900, True),
        ("I keep bees.", 200, True),
    ],
)
def test_the_same_words_are_the_same_occasion_only_if_they_mean_the_same_days(text, days_ago, same):
    assert dates.same_occasion(dates.read_when(text, NOW - timedelta(days_ago)), text, NOW) is same


@pytest.mark.parametrize(
    ("text", "then"),
    [
        ("I start at the bank on 1 February", "I work at the bank"),
        ("We're moving to Leeds on 3 May.", "We live in Leeds."),
        ("From March I work at Acme", "I work at Acme"),
        ("my rent goes up to 900 from January", "my rent is 900"),
    ],
)
def test_what_starts_later_is_read_as_it_will_be(text, then):
    assert dates.starts_later(text, NOW)
    assert dates.as_begun(text) == then
