"""A delicate matter stays behind by every way that it could travel, and still goes where it bears."""

import pytest

from tests.retrieve.memories.test_recall import ask, tell

PEOPLE = {"tags": "[people]"}


@pytest.fixture
def home(desk):
    tell(desk, 0, family="I live with my wife Noor and our daughter Isla.", nuts="Isla is allergic to cashews.")
    tell(desk, 1, van="my brother callum drives a sprinter")
    tell(desk, 2, birthday=("callums birthday is 9th of may", PEOPLE))
    tell(desk, 3, dad=("my dad is 81 and hes on digoxin", PEOPLE))
    tell(desk, 4, therapy=("me and noor are in marriage counselling", PEOPLE), pay="i earn 47k")
    tell(desk, 5, care=("dad went into a nursing home last week", PEOPLE))
    tell(desk, 6, aunt=("my aunt lives in perth", PEOPLE))
    tell(desk, 7, sold="callum sold the sprinter", class_="i started pilates on tuesdays")
    return desk


@pytest.mark.parametrize(
    "request_",
    [
        "what shall i cook for isla",
        "where does my aunt live",
        "write a birthday card for callum",
        "what should i get noor for christmas",
        "what pets do i have",
    ],
)
def test_it_does_not_go_by_a_name_a_tag_a_shared_message_or_as_later_news(home, request_):
    assert not home.sent(request_).keys() & {"therapy", "pay", "dad", "care"}


@pytest.mark.parametrize(
    ("request_", "needed"),
    [
        ("noor and i keep arguing, what can we do", "therapy"),
        ("can my dad take ibuprofen", "dad"),
        ("a present for my dad", "care"),
        ("help me make a budget", "pay"),
    ],
)
def test_it_goes_where_it_bears(home, request_, needed):
    assert needed in home.sent(request_)


def test_the_tag_of_a_subject_is_no_link(home):
    assert not any("#people" in verdict.via for verdict in home.sent("when is callums birthday").values())


@pytest.mark.parametrize(("name", "known"), [("my brother", {"van", "sold"}), ("my daughter", {"family", "nuts"})])
def test_a_lookup_adds_nothing_that_only_shared_a_message_or_a_name(home, name, known):
    found = {verdict.memory.id for verdict in ask(home, f"what do you know about {name}?").verdicts}
    assert known <= found <= {*known, "birthday"}


def test_a_death_goes_with_a_question_about_what_it_replaced(home):
    tell(home, 10, old=("I have a rabbit called Clover", {"status": "superseded"}))
    tell(home, 11, died=("clover died", {"supersedes": "[old]"}))
    assert "died" in home.sent("what pets do i have")


def test_a_memory_does_not_go_without_a_delicate_change_to_it(home):
    tell(home, 10, dog="my dog Bramble loves the beach")
    tell(home, 11, died="bramble died on sunday")
    assert "died" in home.sent("what does my dog love")
    sent = home.sent("a day out by the sea")
    assert "died" in sent or "dog" not in sent


@pytest.fixture
def medicines(desk):
    tell(desk, 0, mine="I take ramipril every morning.")
    tell(desk, 1, cats="Our cat Tansy is on thyroxine now.")
    tell(desk, 2, mums="Mum: shes on 10mg of amlodipine")
    return desk


@pytest.mark.parametrize("request_", ["which tablets am i taking", "List my medication for the dentist's form"])
def test_a_question_about_ones_own_medicine_gets_nobody_elses(medicines, request_):
    assert medicines.sent(request_).keys() == {"mine"}
    assert medicines.select(request_).everything["mums"].detail == "it is someone else's medicine"


@pytest.mark.parametrize(
    ("request_", "needed"),
    [("which tablets do i collect for my mother", "mums"), ("i missed tansy's medicine, is that bad", "cats")],
)
def test_anothers_medicine_goes_when_they_are_mentioned(medicines, request_, needed):
    assert needed in medicines.sent(request_)
