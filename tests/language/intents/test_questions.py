import pytest

from tinytalk.language.facts.statements import read_facts
from tinytalk.language.intents.questions import About, asks_about_past, read_question

ANSWERS = {
    "My name is Noor.": [
        "What is my name?",
        "whats my name",
        "What’s my name again?",
        "Who am I?",
        "Do you remember my name?",
        "Hey, can you tell me my name please",
        "do you know what my name is",
        "What am I called?",
    ],
    "I live in Ghent.": [
        "Where do I live?",
        "where do i live now",
        "Which city do I live in?",
        "Remind me where I live.",
        "Where's my home?",
        "Where am I based?",
    ],
    "My rowing boat is named Heron.": [
        "What is my rowing boat called?",
        "What's the name of my rowing boat?",
        "what is my rowing boat's name",
        "What did I name my rowing boat?",
        "Do you know what my rowing boat is called?",
        "What name did I give my rowing boat?",
    ],
    "My optician is Dr. Amari.": ["whos my optician", "What's my optician's name?", "Who is my current optician?"],
    "I work as a baker.": ["What's my job?", "What do I do for a living?", "What is my occupation?"],
    "I work at Acme.": ["Where do I work?", "Who do I work for?", "Who is my employer?"],
    "I drive a Mazda.": [
        "What car do I drive?",
        "What is my car?",
        "What kind of car do I have?",
        "What make is my car?",
    ],
    "My car is red.": ["What color is my car?", "What is the colour of my car?"],
    "My dog is a beagle.": ["What breed is my dog?", "What kind of dog do I have?"],
    "My birthday is 3 May.": ["When is my birthday?", "When was I born?", "What's my date of birth?"],
    "My wife's birthday is 9 June.": ["When's my wife's birthday?", "when is my wifes birthday"],
    "I'm 34.": ["How old am I?", "What's my age?"],
    "The wifi password is tulip-42.": ["What's the Wi-Fi password?", "What was our wifi password again?"],
    "My passport is in the safe.": ["Where is my passport?", "Where did I put my passport?"],
    "Jonas lives in Riga.": ["Where does Jonas live?", "Where does my brother Jonas live?"],
    "My favourite colour is green.": ["What is my favorite color?", "my favourite colour?"],
    "My rent is 950.": ["How much is my rent?"],
    "My dentist appointment is on Friday.": ["When is my dentist appointment?"],
    "My editor is Helix.": ["Which editor do I use?"],
    "My shoe size is 41.": ["What size shoes do I wear?", "What shoe size am I?"],
}


@pytest.mark.parametrize(("statement", "asked"), [(said, asked) for said, ways in ANSWERS.items() for asked in ways])
def test_a_question_shares_its_key_with_the_statement_that_answers_it(statement, asked):
    question = read_question(asked)
    assert question.about is About.CURRENT
    assert read_facts(statement)[0].key in question.keys


@pytest.mark.parametrize(
    ("asked", "key"),
    [
        ("Where did I live before?", "home"),
        ("where did i use to live", "home"),
        ("Where have I lived in the past?", "home"),
        ("Where did I work previously?", "employer"),
        ("Who was my previous optician?", "optician"),
        ("Who was my optician before?", "optician"),
        ("Who used to be my optician?", "optician"),
        ("What was my old address?", "address"),
        ("What's my old address?", "address"),
        ("What was my rowing boat called before?", "rowing_boat"),
        ("What did my rowing boat use to be called?", "rowing_boat"),
        ("What car did I drive before?", "car"),
    ],
)
def test_a_question_about_former_values_is_told_apart(asked, key):
    question = read_question(asked)
    assert (question.about, question.keys[0]) == (About.PAST, key)


@pytest.mark.parametrize(
    "asked",
    [
        "What do you remember about me?",
        "what do u know about me",
        "Tell me everything you know about me.",
        "Tell me what you remember about me",
        "What have I told you about myself?",
        "List my memories",
        "Do you know anything about me?",
    ],
)
def test_asking_for_everything_is_recognised(asked):
    assert read_question(asked).about is About.EVERYTHING


@pytest.mark.parametrize(
    "asked",
    [
        "What is my name spelled backwards?",
        "What is my name in Japanese?",
        "What does my name mean?",
        "What is my name and where do I live?",
        "What is my name? Write a poem about it.",
        "Write my name.",
        "What is a name?",
        "What is the name?",
        "What is home?",
        "Where should I live?",
        "Where do penguins live?",
        "What is my dog allergic to?",
        "Is my dog a good swimmer?",
        "What do I do?",
        "My name is Noor.",
    ],
)
def test_a_message_that_asks_something_else_finds_no_common_key(asked):
    question = read_question(asked)
    assert question is None or (question.keys and not {"name", "home", "dog", "job"} & set(question.keys))


@pytest.mark.parametrize(
    ("text", "past"),
    [
        ("Write a poem about where I used to live.", True),
        ("Compare my previous car with this one.", True),
        ("Where did I live before Turin?", True),
        ("How has my rent changed?", True),
        ("What should I do before my trip?", False),
        ("I am used to the cold. What coat should I buy?", False),
        ("Shorten my previous message.", False),
        ("What should I feed my old dog?", False),
        ("Write a poem about my boat.", False),
    ],
)
def test_looser_wordings_about_the_past_are_noticed(text, past):
    assert asks_about_past(text) is past


@pytest.mark.parametrize(
    ("asked", "subject", "personal"),
    [
        ("What do you remember about Rome?", "rome", False),
        ("what do you know about my mum", "my mum", True),
        ("What have I told you about Dilys so far?", "dilys", True),
    ],
)
def test_a_question_about_one_subject_has_no_key(asked, subject, personal):
    question = read_question(asked)
    assert (question.keys, question.subject, question.surely_personal) == ((), subject, personal)
