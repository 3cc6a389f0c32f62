import pytest

DO_NOT_COUNT = "has an old figure"


def lines_for(home, earlier, later, request):
    home.write("memories/earlier.md", earlier, owner="sam", created="2026-03-01")
    home.write("memories/later.md", later, owner="sam", created="2026-06-01")
    lines = home.prompt(request).splitlines()
    return [next(line for line in lines if text in line) for text in (earlier, later)]


@pytest.mark.parametrize("asking", ["Make a plan to pay off my car loan.", "How much is left on my car loan in total?"])
def test_the_model_is_told_not_to_count_a_figure_that_has_changed(home, asking):
    old, new = lines_for(home, "I owe 5200 on the car loan.", "The car loan is down to 3900 now.", asking)
    assert DO_NOT_COUNT in old
    assert DO_NOT_COUNT not in new


def test_two_figures_that_are_both_true_are_both_counted(home):
    lines = lines_for(
        home, "I owe 5200 on the car loan.", "I owe 3900 on my student loan.", "Make a plan to pay off my loans."
    )
    assert not any(DO_NOT_COUNT in line for line in lines)
