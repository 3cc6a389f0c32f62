import pytest

import tinytalk
from tests.clock import clock_at

BAND = "I have band every Friday at 7pm"


@pytest.fixture
def vault(tmp_path):
    with clock_at("2026-03-11T10:00"), tinytalk.open_vault(tmp_path, user="sam") as opened:
        yield opened


def evenings(vault):
    days = (vault.agenda(f"{day} March").records for day in range(11, 29))
    return " ".join(f"{one.start:%d@%H}" for records in days for one in records)


@pytest.mark.parametrize(
    ("message", "left"),
    [
        ("Remember this: band is cancelled this Friday", "20@19 27@19"),
        ("Remember this: no band next week", "13@19 27@19"),
        ("skip band on the 27th", "13@19 20@19"),
        ("Remember this: band moved to Thursday this week only", "12@19 20@19 27@19"),
        ("Remember this: band on 20 March is moved to 21 March at 3pm", "13@19 21@15 27@19"),
        ("Remember this: band moved to 8 on 20 March", "13@19 20@20 27@19"),
        ("Remember this: band is now on Mondays", "16@19 23@19"),
        ("Remember this: band moved from Fridays to Mondays", "16@19 23@19"),
        ("Remember this: band moved to 6pm", "13@18 20@18 27@18"),
        ("Remember this: I'm done with band on Fridays", ""),
        ("Remember this: band moved to Thursday", "13@19 20@19 27@19"),
        ("Remember this: band is cancelled", "13@19 20@19 27@19"),
        ("cancel band on Monday", "13@19 20@19 27@19"),
    ],
)
def test_one_occasion_is_not_the_series(vault, message, left):
    vault.remember(BAND)
    vault.chat(message)
    assert evenings(vault) == left


def test_a_series_that_moves_keeps_its_rhythm_its_end_and_its_exceptions(vault):
    with clock_at("2026-03-01T10:00"):
        vault.remember("rowing every other Friday at 7pm for 8 weeks")
    vault.chat("cancel rowing on 3 April")
    vault.remember("rowing moved to 6pm")
    assert [f"{one.start:%d %b %H}" for one in vault.agenda("all").records] == ["20 Mar 18", "17 Apr 18"]


def test_a_moved_occasion_is_one_undo(vault):
    vault.remember(BAND)
    vault.remember("band moved to Saturday this week")
    vault.chat("/undo")
    assert evenings(vault) == "13@19 20@19 27@19"


def test_giving_up_one_weekday_of_two_ends_nothing(vault):
    vault.remember("I have band every Monday and Friday at 7pm")
    assert "days that are left" in vault.chat("Remember this: I'm done with band on Mondays").text
    assert evenings(vault) == "13@19 16@19 20@19 23@19 27@19"


def test_a_reminder_that_repeats_is_stopped_by_its_name(vault):
    vault.remember("remind me to pay the rent on the 1st of every month")
    assert vault.chat("stop reminding me about the rent").memory.outcome == "forgotten"
    assert vault.memories().records == ()
