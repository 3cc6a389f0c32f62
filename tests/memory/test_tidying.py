import pytest


@pytest.fixture
def untidy(home):
    texts = (
        "I really like jazz.",
        "I am allergic to sesame and I drive a Mazda.",
        "I keep bees.",
        "I like jazz",
        "I sold the Mazda and bought a Kia.",
    )
    for day, text in enumerate(texts, 1):
        home.write(f"memories/m{day}.md", text, created=f"2026-01-0{day}")
    home.say("/memory")
    return home


def found(home):
    return {(pair.earlier.id, pair.later.id): pair for pair in home.session.memory.likely_pairs()}


def test_duplicates_and_outdated_pairs_are_found_across_the_vault(untidy):
    assert {ids: pair.duplicate for ids, pair in found(untidy).items()} == {("m1", "m4"): True, ("m2", "m5"): False}
    assert "“I like jazz” may repeat “I really like jazz.”" in untidy.say("/tidy").reply


def test_retiring_the_earlier_one_keeps_its_other_facts(untidy):
    untidy.session.memory.retire(found(untidy)["m2", "m5"])
    statuses = untidy.statuses()
    assert statuses["I am allergic to sesame and I drive a Mazda."] == "superseded"
    assert statuses["I am allergic to sesame"] == "current"


def test_a_pair_that_is_both_true_is_not_raised_again(untidy):
    untidy.session.memory.keep_both(found(untidy)["m1", "m4"])
    untidy.restart().memory.scan()
    assert list(found(untidy)) == [("m2", "m5")]
