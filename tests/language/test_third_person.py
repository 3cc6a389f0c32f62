import pytest
from hypothesis import given
from hypothesis import strategies as st

from tinytalk.language.facts.statements import read_facts
from tinytalk.language.third_person import Person, person_in, standalone_parts

PRIYA = Person(("priya raman", "priya"))


def in_first_person(line, *person):
    said = " ".join(standalone_parts(line, *person))
    return line if said.split() == line.split() else said


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("Is lactose intolerant", "I am lactose intolerant"),
        ("User has two kids.", "I have two kids."),
        ("The user is a nurse and works nights.", "I am a nurse and work nights."),
        ("User’s name is Priya Raman.", "My name is Priya Raman."),
        ("User is called Priya.", "I am called Priya."),
        ("Priya works at Acme.", "I work at Acme."),
        ("Priya's husband, Tom, is a chef.", "My husband, Tom, is a chef."),
        ("Tom cooks for Priya.", "Tom cooks for me."),
        ("No longer studies Japanese.", "I no longer study Japanese."),
        ("Doesn’t drink.", "I don't drink."),
        ("Based in Leeds.", "I am based in Leeds."),
        ("Born in Chennai.", "I was born in Chennai."),
        ("Restores a Volvo in her garage.", "I restore a Volvo in my garage."),
        ("Lives in Leeds with their partner.", "I live in Leeds with my partner."),
        ("Flies to Japan with his wife.", "I fly to Japan with my wife."),
        ("Is married to Ana. She is a vet.", "I am married to Ana. She is a vet."),
        ("Enjoys films, plays and books.", "I enjoy films, plays and books."),
        ("Likes hiking, plays the cello, and is tall.", "I like hiking, play the cello, and am tall."),
        ("Has a sister who sings and works at Acme.", "I have a sister who sings and works at Acme."),
        ("Has a dog. He is a beagle.", "I have a dog. He is a beagle."),
        ("Loves cats because they purr.", "I love cats because they purr."),
        ("Prefers short answers unless they ask for more.", "I prefer short answers unless I ask for more."),
        ("Wants ChatGPT to be blunt.", "I want you to be blunt."),
        ("Uses ChatGPT to learn Welsh.", "I use ChatGPT to learn Welsh."),
        ("Always address the user as Captain.", "Always address me as Captain."),
        ('Said "he is never late" once.', 'I said "he is never late" once.'),
        ("Name: Priya Raman", "My name is Priya Raman."),
        ("Name is Priya Raman.", "My name is Priya Raman."),
        ("Dog’s name is Pip.", "My dog’s name is Pip."),
        ("Birthday is 14 March", "My birthday is 14 March"),
        ("Has a dog. Name is Pip.", "I have a dog. Name is Pip."),
        ("Pronouns: she/her", "My pronouns are she/her."),
        ("Location: Leeds", "I live in Leeds."),
        ("What to call them: Pri", "I prefer to be called Pri."),
        ("Notes: Prefers metric units", "I prefer metric units"),
    ],
)
def test_a_line_is_put_as_the_person_would_say_it(line, said):
    assert in_first_person(line, PRIYA) == said


@pytest.mark.parametrize(
    "line",
    [
        "I live in Brest.",
        "Never use emoji.",
        "Kids are 5 and 7.",
        "Cats are independent.",
        "Mia's name is spelt with one a.",
        "The name is a pun.",
        "Project name is Atlas.",
        "Python is preferred.",
        "Plans for summer include Rome.",
        "Paris trip booked for May.",
        "Will Smith is an actor.",
        "Is it raining?",
        "User interface work is dull.",
        "Priya Shah is a dentist.",
        "Mia's birthday: 3 May",
        "Allergies: none",
        "Loves cats and their antics.",
        "Has a sister and minds her kids.",
    ],
)
def test_a_line_about_something_else_or_in_doubt_stays_as_written(line):
    assert in_first_person(line, PRIYA) == line


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("Is a 42-year-old software engineer based in Toronto.", {"job": "software engineer", "home": "Toronto"}),
        ("Is a fan of bands based in Leeds.", {}),
    ],
)
def test_a_one_line_introduction_sets_the_profile(line, values):
    assert {fact.key: fact.value for fact in read_facts(in_first_person(line)) if fact.key} == values


def test_a_summary_is_parted_where_its_sentences_stand_alone():
    summary = (
        "Arjun is an advisor at Northwind, where he leads a team. He lives in Pune with his wife Meera. "
        "She is a surgeon. He dislikes jargon. The parser is slow. It needs a cache."
    )
    person = person_in([summary])
    assert (person.guessed, person.pronoun) == ("Arjun", "he")
    assert standalone_parts(summary, person) == [
        "I am an advisor at Northwind, where I lead a team.",
        "I live in Pune with my wife Meera. She is a surgeon.",
        "I dislike jargon.",
        "The parser is slow. It needs a cache.",
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["Odile lives in Brest.", "Odile works at Brun.", "Has a cat."],
        ["Odile lives in Brest.", "Odile works at Brun.", "Name: Sam"],
        ["Odile lives in Brest.", "Piet works at Brun.", "Bo likes tea."],
        ["Redis is slow.", "Redis runs on 6379."],
    ],
)
def test_somebody_else_is_not_taken_for_the_person(lines):
    assert person_in(lines).guessed is None


WORDS = "Is has User the user user's Priya her they their and , . : not never 42 Oslo likes ChatGPT wants to ' \" İ"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join))
def test_rewording_keeps_every_negation_figure_and_other_name(line):
    said = in_first_person(line, PRIYA).lower()
    assert all(said.count(word) == line.lower().count(word) for word in ("not", "never", "42", "oslo"))
