import re

from hypothesis import given
from hypothesis import strategies as st

from tests.household import reader
from tinytalk.language.learned.encoder import WEIGHTS
from tinytalk.language.learned.labels import About, Kind, Mark, Slot


@given(st.text(max_size=200))
def test_any_text_is_read_into_stretches_of_its_own_words(text):
    stretches = reader().read(text).stretches
    assert all(text[each.start : each.end] == each.words for each in stretches)
    assert [each.start for each in stretches] == sorted(each.start for each in stretches)


def test_a_stretch_says_whose_it_is_and_which_slot_it_fills():
    mine, hers = reader().read("I'm a glazier. My niece Wren lives in Tromsø.").told
    assert (mine.about, mine.slot, mine.value) == (About.ME, Slot.JOB, "glazier")
    assert (hers.about, hers.slot, hers.value, hers.subjects) == (About.PERSON, Slot.HOME, "Tromsø", ("My niece Wren",))


def test_most_trades_are_known_for_jobs():
    trades = [
        "stonemason",
        "roofer",
        "farrier",
        "actuary",
        "luthier",
        "paralegal",
        "arborist",
        "upholsterer",
        "sommelier",
        "machinist",
    ]
    assert sum(reader().read(f"I'm a {trade}").main.slot is Slot.JOB for trade in trades) >= 9


def test_the_unread_middle_of_a_long_message_is_in_no_stretch():
    paste = "The committee reviewed the drainage survey and deferred its decision until the spring meeting. " * 30
    stretches = reader().read(f"Summarise these minutes:\n\n{paste}MIDDLE {paste}\n\nKeep it simple.").stretches
    assert not any("MIDDLE" in stretch.words for stretch in stretches)
    assert stretches[-1].words.endswith("Keep it simple.")


def test_every_tag_in_the_training_text_is_a_label():
    known = {*Kind, *About, *Slot, *Mark}
    files = list(WEIGHTS.parent.glob("text/messages/*.txt"))
    tags = {tag for file in files for tag in re.findall(r"\[([A-Z](?: [^\]\s]+)*)\] ", file.read_text("utf-8"))}
    assert tags
    assert {word for tag in tags for word in tag.split()} <= known


def test_the_weights_stay_small():
    assert WEIGHTS.stat().st_size < 25_000_000
