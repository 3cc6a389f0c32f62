import pytest

from tests.retrieve.vaults import SAM
from tinytalk.domain.verdict import Reason

UNRELATED = "Who wrote Middlemarch?"
TENT = "Where is the tent kept?"


def test_the_profile_pins_and_unfinished_updates_go_with_any_request(desk):
    desk.write("a-pin", "Never use emoji in your answers.")
    desk.write("b-next", "My dentist is Dr. Maes.", status="pending")
    desk.write("home", "I live in Ghent.")
    desk.write("home-again", "I live in Ghent.")
    desk.write("car", "My car is a Fiat.")
    desk.write("guess", "My name is Pat.", source="inferred")
    desk.write("secret", "I work as a spy.", scope="private", pinned="true")
    expected = [("home", Reason.PROFILE), ("a-pin", Reason.PINNED), ("b-next", Reason.UNFINISHED)]
    assert [(v.memory.id, v.reason) for v in desk.retriever.standing(desk.vault.scan(), SAM)] == expected
    assert [(name, verdict.reason) for name, verdict in desk.sent(UNRELATED).items()] == expected


def test_a_conflict_goes_only_when_relevant_and_then_whole(desk):
    desk.write("a", "I live in Ghent.")
    desk.write("b", "I live in Tromsø.")
    assert not desk.sent(UNRELATED)
    assert desk.sent("Tell me about Ghent.").keys() == {"a", "b"}


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"scope": "private"}, Reason.PRIVATE),
        ({"scope": "project:atlas"}, Reason.OUT_OF_SCOPE),
        ({"scope": "task:coding"}, Reason.OUT_OF_SCOPE),
        ({"status": "superseded"}, Reason.SUPERSEDED),
        ({"status": "proposed"}, Reason.PROPOSED),
        ({"expires": "2020-01-01"}, Reason.EXPIRED),
    ],
)
def test_a_barred_memory_is_a_near_miss_with_its_reason(desk, fields, reason):
    desk.write("tent", "The tent is kept in the loft.", **fields)
    (verdict,) = desk.select(TENT).verdicts
    assert (verdict.reason, verdict.sent) == (reason, False)


def test_another_owner_leaves_no_trace_not_even_in_the_scores(desk):
    desk.write("tent", "The tent is kept in the loft, see [[pegs]].")
    alone = desk.select(TENT)
    desk.write("pegs", "The tent pegs are kept with the [[tent]].", owner="bo", pinned="true")
    shared = desk.select(TENT, granted=frozenset({"pegs"}))
    assert shared.verdicts == alone.verdicts
    assert list(shared.everything) == ["tent"]
    assert "pegs" not in shared.everything
    assert desk.retriever.links(desk.vault.scan(), SAM, "tent") == []


def test_a_private_memory_is_sent_only_when_it_is_handed_over(desk):
    desk.write("a", "The safe code is 1234.", scope="private")
    desk.write("b", "The alarm code is 9876.", scope="private")
    assert not desk.select(UNRELATED).verdicts
    sent = desk.sent("What is the code?", granted=frozenset({"b"}))
    assert {name: verdict.reason for name, verdict in sent.items()} == {"b": Reason.REQUESTED}


def test_the_narrower_scope_overrides_inside_its_project(desk):
    desk.write("wide", "Wrap lines at 80 columns.", key="line length")
    desk.write("narrow", "Wrap lines at 120 columns.", key="line length", scope="project:atlas")
    assert desk.sent("Where should I wrap lines?").keys() == {"wide"}
    inside = desk.select("Where should I wrap lines?", project="atlas").everything
    assert (inside["narrow"].sent, inside["wide"].reason) == (True, Reason.OVERRIDDEN)


def test_of_many_good_matches_ten_are_sent_and_the_rest_are_outranked(desk):
    for n in range(16):
        desk.write(f"t{n}", f"Tent number {n} is kept in the loft.")
    reasons = [verdict.reason for verdict in desk.select(TENT).verdicts]
    assert reasons == [Reason.MATCH] * 10 + [Reason.OUTRANKED] * 6


def test_what_is_for_a_kind_of_task_goes_with_that_kind_however_full_the_page(desk):
    desk.write("scoped", "Sign off as Sam V.", scope="task:writing")
    desk.write("worded", "When you draft emails, leave out the greeting.")
    for n in range(10):
        desk.write(f"t{n}", f"The landlord mended leak number {n}.")
    assert {"scoped", "worded"} <= desk.sent("Write a letter to the landlord about the leak.").keys()
    assert not desk.sent(UNRELATED)


def test_former_values_are_sent_only_for_a_request_about_the_past(desk):
    desk.write("old", "It was a green Fiat.", status="superseded")
    desk.write("hidden", "My car was a stolen Saab.", status="superseded", scope="private")
    desk.write("new", "My car is a Skoda.", supersedes="[old, hidden]")
    assert desk.sent("Compare my car with earlier ones.").keys() == {"new"}
    past = desk.sent("Compare my car with earlier ones.", past=True)
    assert {name: verdict.reason for name, verdict in past.items()} == {"new": Reason.MATCH, "old": Reason.REQUESTED}


def test_only_the_passage_that_applies_is_sent(desk):
    filler = "The agent wrote all this down on the day of the handover. " * 6
    desk.write(
        "flat", f"# Flat\n\n## Boiler\n\nBleed the radiators in October. {filler}\n\n## Parking\n\nBay 14. {filler}"
    )
    text = desk.sent("When should I bleed the radiators?")["flat"].text
    assert text.startswith("Flat › Boiler:\nBleed the radiators")
    assert "Bay 14" not in text
