import pytest

from tinytalk.language.omissions import left_out
from tinytalk.language.sums import may_be_worked_out, with_right_sums


@pytest.mark.parametrize(
    ("reply", "right"),
    [
        ("$2,840 (pension) + $725 (flat) = $3,505, so $3,505 a month.", "$3,565, so $3,565 a month."),
        ("It is 2 x 18 + 7 = 50.", "= 43."),
        ("You have 25 - 10 = 5 left.", "= 15 left."),
        ("£4.50 + £2.25 = £6.50", "= £6.75"),
    ],
)
def test_a_wrong_sum_is_put_right_wherever_its_result_stands(reply, right):
    mended, wrong = with_right_sums(reply)
    assert mended.endswith(right) and len(wrong) == 1


@pytest.mark.parametrize(
    "reply",
    [
        "R650 + R180 = R830 monthly",
        "3 hours * 61 + 4 = 187",
        "(2 + 3) * 4 = 20",
        "Half of 10 + 4 = 7",
        "100 / 4 + 5 = 30",
        "2 + 3 = 1 + 4",
        "9:30 + 2 = 11:30",
    ],
)
def test_a_right_sum_and_one_that_is_not_understood_whole_are_left_alone(reply):
    assert with_right_sums(reply) == (reply, [])


def test_a_new_figure_may_come_from_two_that_were_told():
    assert may_be_worked_out("It comes to 520.", "rent is 465 and bills are 55")
    assert not may_be_worked_out("It comes to 600.", "rent is 465 and bills are 55")


@pytest.mark.parametrize(
    ("answer", "missed"),
    [
        ("You have a monstera, a jade and a pothos.", []),
        ("You have a jade and a pothos.", [0]),
        ("You have a monstera and a jade.", [2]),
    ],
)
def test_a_list_is_missing_what_was_told_and_is_not_gone(answer, missed):
    said = ["My plants are a monstera, a fern and a jade.", "The fern is dead.", "Bought a pothos."]
    assert list(left_out(answer, "Name all my plants.", said)) == missed
