import pytest

from tinytalk.language.intents.task_wordings import BUILT_IN
from tinytalk.language.preferences import is_firm
from tinytalk.models import embedders
from tinytalk.retrieve.meaning import Meaning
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
    ("personal", "general"),
    [
        ("How do I get there?", "How do vaccines work?"),
        ("Does Noor like jazz?", "Does Jupiter have rings?"),
        ("Where's the key?", "Is it true that bats sleep?"),
        ("Price up a rewire", "Write a poem about a rewire"),
    ],
)
def test_the_floor_is_higher_for_a_request_that_is_less_personal(desk, personal, general):
    desk.write("noor", "Noor is a potter.")
    lower, higher = (desk.select(request).everything["noor"].scores.floor for request in (personal, general))
    assert lower < higher
