import pytest

from tinytalk.language.intents.closeness import closeness_of
from tinytalk.language.intents.task_wordings import BUILT_IN
from tinytalk.language.preferences import is_firm
from tinytalk.models import embedders
from tinytalk.retrieve.meaning import Meaning
from tinytalk.retrieve.memories.floor import floor_for
from tinytalk.retrieve.memories.request import read_request
from tinytalk.retrieve.memories.tasks import kinds_of


@pytest.fixture(scope="module")
def meaning():
    return Meaning(embedders.load_static(), embedders.load_encoder())


@pytest.mark.parametrize(
    ("request_", "kinds"),
    [
        ("Write a thank-you card for the neighbours.", {"writing"}),
        ("Can you make this sound more polite?", {"writing"}),
        ("Tidy up this code.", {"coding"}),
        ("Why is my loop so slow?", {"coding"}),
        ("What's for dinner?", {"cooking"}),
        ("How do I make hummus?", {"cooking"}),
        ("Sort out my week", {"planning"}),
        ("Plan a roast for Sunday.", {"planning", "cooking"}),
        ("How do I find big files on disk?", {"tools"}),
        ("When do I repot the plants in my garden?", {"gardening"}),
        ("My tomatoes have yellow leaves", {"gardening"}),
        ("Give me a leg workout", {"fitness"}),
        ("What is my door code?", set()),
        ("What is the function of the liver?", set()),
        ("What is 12 squared?", set()),
        ("ok", set()),
    ],
)
def test_the_kind_of_task_is_told_from_the_request(meaning, request_, kinds):
    assert kinds_of(request_, (*BUILT_IN, "gardening", "fitness"), meaning) == kinds


@pytest.mark.parametrize(
    ("message", "follows"),
    [
        *((text, True) for text in ["Another one?", "More please", "Why?", "Something cheaper", "What about Sunday?"]),
        *((text, True) for text in ["Make it shorter.", "And for the children?", "Can I freeze that?", "Go on"]),
        ("And what is the price?", True),
        ("ok and what is the tallest mountain?", False),
        *(
            (text, False)
            for text in ["Thanks!", "ok", "Hello there.", "Who wrote Emma?", "Is it true that bats sleep all winter?"]
        ),
    ],
)
def test_follow_ups_are_told_from_new_requests(message, follows):
    assert ("soup" in read_request(message, ["Plan a trip.", "Suggest a soup."]).text) is follows


@pytest.mark.parametrize(
    ("text", "firm"),
    [
        *(
            (text, True)
            for text in ["I don’t drink.", "Pescatarian since May", "Wool makes me itch", "Only aisle seats"]
        ),
        *((text, False) for text in ["The notebook is blue.", "My sister is a nurse.", "I went north."]),
    ],
)
def test_constraints_are_told_from_plain_facts(text, firm):
    assert is_firm(text) is firm


@pytest.mark.parametrize(
    ("own", "familiar", "general"),
    [
        ("Recommend a film.", "How do I get there?", "Good morning!"),
        ("What should we do?", "Does Noor like jazz?", "Does Jupiter have rings?"),
        ("Is it safe to swim?", "Where's the key?", "Is it true that bats sleep?"),
        ("What's for dinner?", "When is lunch?", "When was Rome founded?"),
    ],
)
def test_the_floor_rises_as_a_request_gets_less_personal(own, familiar, general):
    floors = [floor_for(closeness_of(request, ["Noor is a potter."]), 0.5, 100) for request in (own, familiar, general)]
    assert floors[0] < floors[1] < floors[2]
