from datetime import UTC, datetime

import pytest

from tests.clock import clock_at
from tinytalk.language import dates
from tinytalk.language.intents.reminders import read_reminder, what_will_happen

SATURDAY = datetime(2026, 12, 26, 11, tzinfo=UTC)


@pytest.fixture(autouse=True)
def _on_a_saturday():
    with clock_at("2026-12-26T11:00"):
        yield


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            "my sister lands the 30th at 6.15pm and bins go out every thursday night",
            "Wed 30 Dec 2026 18:15 and every Thursday, next on Thu 31 Dec 2026",
        ),
        ("choir on mondays at 7pm, boiler man 5 jan", "every Monday, next on Mon 28 Dec 2026 19:00 and Tue 5 Jan 2027"),
        (
            "dads birthday is 3 march and the dentist is on tuesday",
            "every year on 3 Mar, next on Wed 3 Mar 2027 and Tue 29 Dec 2026",
        ),
        ("yoga every tuesday, first class is 12 jan", "every Tuesday, next on Tue 12 Jan 2027"),
        ("i get paid monthly and payday is the 25th", "every month on the 25th, next on Mon 25 Jan 2027"),
        ("call the landlord after the 3rd", "some time from Mon 4 Jan 2027 to Sun 10 Jan 2027"),
        ("flight is 5 feb, back 12th", "Fri 5 Feb 2027 and Fri 12 Feb 2027"),
        ("remind me to call mum at 6 and to lock up at 9", "Sat 26 Dec 2026 18:00 and Sat 26 Dec 2026 21:00"),
        ("remind me every day at 8am to take my tablets", "every day, next on Sun 27 Dec 2026 08:00"),
        ("remind me every day at 8pm to take my tablets", "every day, next on Sat 26 Dec 2026 20:00"),
        ("renew the passport sometime after easter", "no date understood, so it is not on the agenda"),
    ],
)
def test_each_plan_in_a_sentence_keeps_its_own_day(text, shown):
    assert dates.understood(text, SATURDAY) == shown


@pytest.mark.parametrize(
    "parts",
    [
        ("remind me to ring the bank tomorrow at 9", " and to ", "remind me to ", "buy stamps on monday"),
        ("remind me to ring the bank tomorrow", ", ", "remind me to ", "buy stamps on monday"),
        ("remind me tomorrow to ring the bank", " and ", "remind me ", "on monday to buy stamps"),
        ("remind me to call mum at 6", " and to ", "remind me to ", "lock up at 9"),
        ("im vegan", ", and ", "", "remind me to book the car in tomorrow"),
        ("remind me to book the car in tomorrow", " and remember ", "", "im vegan"),
        ("the vet is on tuesday", " and ", "", "remind me to buy stamps on monday"),
        ("my sister lands the 30th at 6.15pm", " and ", "", "bins go out every thursday night"),
    ],
)
def test_plans_said_in_one_breath_are_told_apart(parts):
    first, joint, lead, second = parts
    assert dates.separate_plans(first + joint + second) == [first, lead + second]


@pytest.mark.parametrize(
    "text",
    [
        "we fly on the 3rd and come back on the 9th",
        "jo lands on monday and starts work on friday",
        "jo lands on monday and she leaves on friday",
        "remind me to water the ferns on monday and friday",
        "remind me to ring jo tomorrow and to pay her on friday",
        "the rent is due on friday, remind me to pay",
        "gym on monday and on friday at the club",
        "remind me to buy salt and pepper tomorrow",
    ],
)
def test_what_cannot_stand_alone_stays_whole(text):
    assert dates.separate_plans(text) == [text]


@pytest.mark.parametrize("text", ["remind me the day before the mot to fill up", "remind me when i get home to eat"])
def test_a_reminder_that_hangs_on_an_event_is_saved_and_said_to_have_no_date(text):
    assert read_reminder(text, SATURDAY) == text
    assert "will not ring" in what_will_happen(text, SATURDAY)


@pytest.mark.parametrize("text", ["remind me what i said after lunch to tom", "remind me who comes before jo to speak"])
def test_a_question_about_an_event_is_no_reminder(text):
    assert read_reminder(text, SATURDAY) is None


def test_one_of_several_plans_moves_and_the_others_keep_their_days():
    later = datetime(2026, 12, 27, 11, tzinfo=UTC)
    moved = dates.moved("vet tomorrow at 3pm, haircut on tuesday at 10am", SATURDAY, "haircut moved to 8 jan", later)
    assert moved == "vet on 27 December 2026 at 3pm, haircut on 8 January 2027 at 10am"


@pytest.mark.parametrize(
    ("text", "plan", "fits"),
    [
        ("when's my haircut", "haircut with jo on 8 jan", True),
        ("what time is the vet?", "ive got the vet on tuesday at 3", True),
        ("how many days until lisbon", "we're in lisbon 14-21 feb", True),
        ("when does my sister land", "my sister lands the 30th", True),
        ("remind me when the vet is", "ive got the vet on tuesday at 3", True),
        ("when is the vet open", "ive got the vet on tuesday at 3", False),
        ("stop reminding me about the vet", "ive got the vet on tuesday at 3", False),
    ],
)
def test_a_request_finds_a_plan_by_all_its_words(text, plan, fits):
    assert dates.read_plan_request(text).mentions(plan) is fits


@pytest.mark.parametrize(
    ("text", "plan", "exact"),
    [
        ("cancel the vet appointment", "ive got the vet on tuesday at 3", True),
        ("cancel my haircut", "haircut with jo on 8 jan", True),
        ("cancel lunch with Priya", "On Friday I have lunch with Priya at Luigi's", True),
        ("call off Ben's party", "Ben's party is on 9 January in the scout hut", True),
        ("delete the gym reminder", "remind me to cancel the gym on friday", True),
        ("cancel the gym", "remind me to cancel the gym on friday", False),
        ("cancel jo", "haircut with jo on 8 jan", False),
        ("cancel Luigi's", "On Friday I have lunch with Priya at Luigi's", False),
        ("cancel the scout hut", "Ben's party is on 9 January in the scout hut", False),
        ("cancel my party", "Ben's party is on 9 January in the scout hut", False),
        ("cancel my dentist", "dentist on friday at 3 for Leo", False),
        ("cancel her dentist", "dentist on friday at 3", False),
        ("cancel Spotify", "email Spotify about the double charge on monday", False),
        ("cancel Spotify", "Spotify is due on monday", False),
        ("cancel the car", "car service on monday", False),
        ("delete the hall reminder", "remind me on friday to buy flowers at the hall", False),
    ],
)
def test_only_its_own_name_names_a_plan(text, plan, exact):
    assert dates.read_plan_request(text).names(plan) is exact


@pytest.mark.parametrize("text", ["when is it", "cancel", "cancel that", "skip the intro", "how do i cancel x"])
def test_other_messages_name_no_plan(text):
    assert dates.read_plan_request(text) is None
