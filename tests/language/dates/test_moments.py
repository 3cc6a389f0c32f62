from datetime import datetime

import pytest

from tinytalk.language.dates import read_day_end, read_expiry

WEDNESDAY = datetime(2026, 3, 11, 10, 0).astimezone()


@pytest.mark.parametrize(
    ("words", "moment"),
    [
        ("Friday", "2026-03-13 23:59"),
        ("next Friday", "2026-03-13 23:59"),
        ("tomorrow evening", "2026-03-12 23:59"),
        ("tonight", "2026-03-11 23:59"),
        ("Friday at 5pm", "2026-03-13 17:00"),
        ("in 2 weeks", "2026-03-25 23:59"),
        ("in 3 hours", "2026-03-11 13:00"),
        ("the end of the month", "2026-03-31 23:59"),
        ("the end of next week", "2026-03-22 23:59"),
        ("the end of June", "2026-06-30 23:59"),
        ("the weekend", "2026-03-15 23:59"),
        ("3 January", "2027-01-03 23:59"),
        ("25/12/2026", "2026-12-25 23:59"),
        ("2026-04-01T08:30", "2026-04-01 08:30"),
    ],
)
def test_an_expiry_in_ordinary_words(words, moment):
    assert f"{read_expiry(words, WEDNESDAY):%Y-%m-%d %H:%M}" == moment


@pytest.mark.parametrize(
    ("words", "cause"), [("1/2/2027", "month first"), ("4.5", "month first"), ("pigs fly", "not a date")]
)
def test_a_doubtful_date_is_never_guessed(words, cause):
    with pytest.raises(ValueError, match=cause):
        read_expiry(words, WEDNESDAY)


def test_a_past_day_takes_in_all_of_that_day():
    assert f"{read_day_end('last Friday', WEDNESDAY):%Y-%m-%d %H:%M}" == "2026-03-06 23:59"


@pytest.mark.parametrize(
    ("words", "day"), [("the 3rd", "2026-04-03"), ("the 1st", "2026-04-01"), ("12th", "2026-03-12")]
)
def test_a_bare_day_of_the_month_is_the_next_one(words, day):
    assert f"{read_expiry(words, WEDNESDAY):%Y-%m-%d}" == day
