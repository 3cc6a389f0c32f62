import pytest

from tinytalk.language.instructions.bans import read_bans
from tinytalk.language.instructions.glossary import glosses, is_a_member


@pytest.mark.parametrize(
    ("text", "allergens"),
    [
        ("I am allergic to eggs and to peanuts.", {"eggs", "peanuts"}),
        ("I'm allergic to eggs, to sesame and to soy", {"eggs", "sesame", "soy"}),
        ("I'm allergic to eggs and also to fish", {"eggs", "fish"}),
        ("I am allergic both to eggs and to fish", {"eggs", "fish"}),
        ("I am allergic to both eggs and fish", {"eggs", "fish"}),
        ("I'm allergic to eggs as well as to fish", {"eggs", "fish"}),
        ("I'm allergic to eggs as well as fish", {"eggs", "fish"}),
        ("I'm allergic to eggs & fish plus soy", {"eggs", "fish", "soy"}),
        ("I have an allergy to eggs and to sesame", {"eggs", "sesame"}),
        ("I'm allergic to eggs or to soy, not sure which", {"eggs", "soy"}),
        ("I am allergic to eggs, and to a lesser extent fish", {"eggs", "fish"}),
        ("I am allergic to eggs and to be honest it is a pain", {"eggs"}),
    ],
)
def test_every_allergen_of_a_list_counts_however_they_are_joined(text, allergens):
    assert {ban.group.name for ban in read_bans(text) if ban.allergy} == allergens


@pytest.mark.parametrize(("dish", "language"), [("crème brûlée", "fr"), ("natillas", "es"), ("pudim", "pt")])
def test_a_custard_is_both_egg_and_dairy_in_any_language(dish, language):
    [gloss] = glosses(dish, language)
    bans = read_bans("I am allergic to eggs and dairy.")
    assert [is_a_member(gloss.english, ban.group) for ban in bans] == [True, True]
