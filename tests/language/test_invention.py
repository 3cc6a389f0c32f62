import pytest

from tinytalk.language.invention import invented

GIVEN = "- got an auris\n- three lodgers, who pay 1,250 between them\n- bagged ben lomond\n- my sister Ines"


@pytest.mark.parametrize(
    ("question", "answer", "made_up"),
    [
        ("what size boots do i wear", "You wear size 7 boots.", ["7"]),
        ("where did i study", "You studied at the University of Otago.", ["University of Otago"]),
        ("which school is it", "It is Lomond Academy Primary.", ["Lomond Academy Primary"]),
        ("what colour is the auris", "The auris is black.", ["black"]),
        ("what colour is the auris", "You have not said what colour the auris is.", []),
        ("who is Ines", "Ines is your sister.", []),
        ("where does Ines work", "Your sister, Ines, works at **Maersk**.", ["Maersk"]),
        ("what is my boat called", 'It is called "Lomond Rover."', ["Lomond Rover"]),
        ("which hill was it", 'It was "Ben Lomond".', []),
        ("which car do i have", "You have a Toyota Auris.", []),
        ("which hills have i done", "You have done Ben Lomond.", []),
        ("what do the lodgers pay", "They pay 1250.", []),
        ("what lodgers do i have", "You have 3.", []),
        ("what is my job", "You have not told me that. Sorry, I don't know.", []),
    ],
)
def test_an_answer_is_invented_when_none_of_its_names_and_figures_was_given(question, answer, made_up):
    assert invented(answer, question, f"{GIVEN}\n{question}", may_count=False) == made_up


def test_a_count_or_a_sum_may_be_a_new_figure():
    assert invented("That makes 15000.", "how much is that in a year", GIVEN, may_count=True) == []


def test_a_right_name_does_not_bear_out_a_figure_that_was_never_given():
    given = "I tutor Senuk in maths."
    assert invented("You charge Senuk $30 an hour.", "how much do I charge", given, may_count=False) == ["30"]
