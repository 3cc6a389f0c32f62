import pytest

from tinytalk.language.lookalikes import cannot_answer, cover_its_subject


@pytest.mark.parametrize(
    ("question", "text", "answers"),
    [
        ("What's my favourite film?", "My favourite colour is green.", False),
        ("What's my favourite film?", "My favorite movie is Alien.", True),
        ("What am I allergic to?", "My daughter is allergic to nuts.", False),
        ("What am I allergic to?", "My daughter and I are allergic to nuts.", True),
        ("What is Ines allergic to?", "My daughter Ines is allergic to nuts.", True),
        ("Am I married?", "My wife is called Ana.", True),
        ("Who walks the dog?", "My son walks the dog.", True),
        ("What's my dog called?", "Biscuit is my labrador.", True),
        ("What's my dog called?", "My niece is called Ines.", False),
        ("What's my dog called?", "My niece called the labrador Biscuit.", True),
        ("How old is Anouk?", "Anouk has just turned forty.", True),
    ],
)
def test_only_what_is_plainly_about_something_else_is_ruled_out(question, text, answers):
    assert cannot_answer(question, text) is not answers


def test_one_text_may_name_the_relative_that_another_tells_of():
    texts = ["Ada lives in Leeds.", "My mum is called Ada."]
    assert cover_its_subject("Where does my mother live?", [], texts)
    assert not cover_its_subject("Where does my mother live?", [], texts[:1])
    assert not cover_its_subject("Where does Piet live?", ["Piet"], texts)
