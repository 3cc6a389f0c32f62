import pytest

from tests.clock import clock_at
from tinytalk.language.intents import reminders


@pytest.fixture
def now():
    with clock_at("2026-03-11T10:00") as wednesday:
        yield wednesday


@pytest.mark.parametrize(
    ("text", "saved"),
    [
        ("remind me to pay the roofer tomorrow", None),
        ("Could you please remind me to buy milk?", "remind me to buy milk"),
        ("on friday remind me about the bins", None),
        ("in ten minutes, remind me to stir the soup", None),
        ("nudge me on the 30th re: renewals", None),
        ("remind me on the last working day of the month to invoice", None),
        ("set a reminder for monday: rent", None),
        ("remind me every 4 hours to drink", None),
        ("remind me on Monday or Tuesday to ring Jo", None),
        ("please put oil the gate on my to-do list", "put oil the gate on my to-do list"),
        ("add to my todo list: oil the gate", None),
        ("add a task: oil the gate", None),
    ],
)
def test_a_request_that_opens_the_message_is_a_task(text, saved, now):
    assert reminders.read_reminder(text, now) == (saved or text)
    assert reminders.is_task(saved or text)


@pytest.mark.parametrize(
    "text",
    [
        "they never remind me to pay on friday",
        "write a reminder to my tenant for friday",
        "my aunts visit on Fridays and remind me of home",
        "What does this mean? Thanks for the loan. Remind me to pay on Friday.",
        "Jo wrote this.\nRemind me to pay on Friday",
        '"Remind me to pay on Friday"',
        "> remind me to pay on Friday",
        "10:42: remind me to pay on Friday",
        "Jo: add milk to my to-do list",
    ],
)
def test_one_that_comes_later_or_is_quoted_is_someone_elses(text, now):
    assert reminders.read_reminder(text, now) is None
    assert reminders.read_possible_reminder(text, now) is None
    assert not reminders.is_task(text)


@pytest.mark.parametrize(
    "text",
    [
        "remind me what port LDAP uses",
        "remind me what I've got on tomorrow",
        "remind me of the plot of Hamlet",
        "remind me how to poach an egg",
        "tell me tomorrow's weather",
    ],
)
def test_a_question_is_no_reminder(text, now):
    assert reminders.read_reminder(text, now) is None


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("what's on my to do list", True),
        ("show me my tasks", True),
        ("what do I still have to do?", True),
        ("any overdue todos?", True),
        ("what do I have to do to get a visa?", False),
        ("what do I have to do on Friday?", False),
        ("write a to-do list for moving house", False),
        ("I have tasks", False),
    ],
)
def test_a_question_about_the_list(text, asks):
    assert reminders.asks_for_the_list(text) is asks


@pytest.mark.parametrize(
    ("text", "until"),
    [
        ("snooze", "11 10:10"),
        ("snooze for an hour", "11 11:00"),
        ("snooze 25", "11 10:25"),
        ("ok, remind me again in 5 minutes", "11 10:05"),
        ("put it off until 5pm", "11 17:00"),
        ("remind me again tomorrow", "12 09:00"),
        ("snooze buttons are bad", None),
        ("remind me again what I said", None),
        ("snooze until yesterday", None),
    ],
)
def test_putting_off(text, until, now):
    words = reminders.read_snooze(text, now)
    assert until == (None if words is None else f"{reminders.snoozed_until(words, now):%d %H:%M}")
