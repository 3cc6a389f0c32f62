from datetime import UTC, datetime

import pytest

from tinytalk.language import dates

WEDNESDAY = datetime(2026, 3, 11, 10, tzinfo=UTC)


def spelt(spans):
    return ", ".join(f"{days.first:%d/%m}-{days.last:%d/%m}" for days in spans)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("what's coming up this week?", "11/03-15/03"),
        ("what's coming up in the next few days?", "11/03-16/03"),
        ("anything on tomorrow?", "12/03-12/03"),
        ("wot have i got tmrw", "12/03-12/03"),
        ("am i free sat night", "14/03-14/03"),
        ("what do i need to do today", "11/03-11/03"),
        ("hows my weekend lookin", "14/03-15/03"),
        ("Run me through Friday, would you?", "13/03-13/03"),
        ("do I have a wedding on the 14th?", "14/03-14/03"),
        ("what's planned for april", "01/04-30/04"),
        ("what have i got between now and easter", "11/03-05/04"),
        ("what did i have on last tuesday", "10/03-10/03"),
        ("anything next friday?", "13/03-13/03, 20/03-20/03"),
        ("what's on my calendar", ""),
        ("any reminders?", ""),
    ],
)
def test_a_question_about_the_calendar(text, days):
    assert spelt(dates.read_agenda_question(text, WEDNESDAY).days) == days


@pytest.mark.parametrize(
    "text",
    [
        "what should i cook tomorrow",
        "what's the weather tomorrow",
        "what day is it tomorrow",
        "what's on tv tonight",
        "what are you doing tomorrow",
        "is the shop open on sunday",
        "when is the dentist?",
        "i am free tomorrow",
        "have a good weekend",
        "what is due process",
        "can i go on friday",
        "and friday?",
    ],
)
def test_other_questions_about_a_day_are_left_to_the_model(text):
    assert dates.read_agenda_question(text, WEDNESDAY) is None


def test_a_day_by_itself_follows_up_an_agenda():
    assert spelt(dates.read_agenda_question("and friday?", WEDNESDAY, following=True).days) == "13/03-13/03"


@pytest.mark.parametrize(
    ("span", "days"),
    [("week", "11/03-17/03"), ("3 weeks", "11/03-01/04"), ("10", "11/03-21/03"), ("may", "01/05-31/05")],
)
def test_a_span_for_the_command(span, days):
    assert spelt(dates.read_span(span, WEDNESDAY)) == days


def test_a_request_names_a_day_and_not_a_season():
    assert spelt(dates.days_named("what should I pack for tomorrow?", WEDNESDAY)) == "12/03-12/03"
    assert dates.days_named("what should I plant in May?", WEDNESDAY) == []


def test_sharing_only_a_day_does_not_ask_for_a_plan():
    assert dates.names_the_plan("When did the sweep come?", "The sweep comes tomorrow.")
    assert not dates.names_the_plan("Who comes tomorrow?", "The sweep comes tomorrow.")
