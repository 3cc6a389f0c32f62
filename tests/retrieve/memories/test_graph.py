import pytest

from tests.retrieve.vaults import SAM
from tinytalk.domain.verdict import Reason

TRIP = "Tell me about the Bergen visit."
TARGET = "She collects old stamps."


@pytest.mark.parametrize(
    "link",
    ["[[p7]]", "[[P7|her]]", "[[people/p7#Health]]", "![[p7.md]]", "[her](../people/p7.md)", "[her][1]\n\n[1]: p7.md"],
)
def test_a_link_brings_its_target_and_shows_the_path(desk, link):
    desk.write("trips/t", f"The Bergen visit is with {link}")
    desk.write("people/p7", TARGET)
    verdict = desk.sent(TRIP)["people/p7"]
    assert (verdict.reason, verdict.via) == (Reason.LINKED, ("trips/t", "links to", "people/p7"))


@pytest.mark.parametrize("text", ["`[[p7]]`", "[her](https://example.org/p7.md)", "\n```\n[[p7]]\n```"])
def test_code_and_web_addresses_are_not_links(desk, text):
    desk.write("t", f"The Bergen visit is with {text}")
    desk.write("p7", TARGET)
    assert desk.sent(TRIP).keys() == {"t"}


def test_a_name_that_two_files_share_resolves_only_by_path(desk):
    desk.write("a/p7", TARGET)
    desk.write("b/p7", TARGET)
    desk.write("t", "The Bergen visit is with [[p7]].")
    assert desk.sent(TRIP).keys() == {"t"}
    desk.write("t", "The Bergen visit is with [[b/p7]].")
    assert desk.sent(TRIP).keys() == {"t", "b/p7"}


def test_the_walk_stops_after_two_hops_and_in_a_loop(desk):
    desk.write("t", "The Bergen visit is with [[p1]].")
    for n in (1, 2, 3):
        desk.write(f"p{n}", f"Ask [[p{n + 1}]] and [[p1]].")
    assert desk.sent(TRIP).keys() == {"t", "p1", "p2"}


@pytest.mark.parametrize(
    "fields", [{"scope": "private"}, {"owner": "bo"}, {"status": "proposed"}, {"expires": "2020-01-01"}]
)
def test_the_walk_neither_reaches_nor_crosses_a_barred_memory(desk, fields):
    desk.write("t", "The Bergen visit is with [[p1]].")
    desk.write("p1", "Ask [[p2]].", **fields)
    desk.write("p2", TARGET)
    assert desk.sent(TRIP).keys() == {"t"}


def test_a_link_keeps_its_place_among_many_matches(desk):
    desk.write("t", "The Bergen visit: [[p7]].")
    desk.write("p7", TARGET)
    for n in range(20):
        desk.write(f"b{n}", f"The Bergen visit has a stop {n}.")
    sent = desk.sent(TRIP)
    assert ("p7" in sent, len(sent)) == (True, 10)


def test_a_rare_tag_joins_memories_and_a_common_one_does_not(desk):
    desk.write("t", "The Bergen visit is in June. #n26")
    desk.write("p", TARGET, tags="[N26]")
    assert desk.sent(TRIP)["p"].via == ("t", "#n26", "p")
    for n in range(6):
        desk.write(f"x{n}", f"Item {n}. #n26")
    assert not any(verdict.via for verdict in desk.sent(TRIP).values())


def test_a_name_and_the_thing_that_bears_it_find_each_other(desk):
    desk.write("name", "My ferret is called Gustav.")
    desk.write("by-kind", "My ferret needs drops in one eye.")
    desk.write("by-name", "Gustav has an appointment on the ninth.")
    desk.write("other", "My cousin's ferret bites.")
    by_name = desk.sent("Tell me about Gustav.")
    assert by_name["by-kind"].via == ("Gustav", "name", "ferret", "by-kind")
    assert "other" not in by_name
    assert "by-name" in desk.sent("Tell me about my ferret.")


def test_links_are_listed_in_both_directions(desk):
    desk.write("a", "See [[b]].")
    desk.write("b", "See [[c]] and [[nothing]].")
    desk.write("c", "The end.")
    assert [memory.id for memory in desk.retriever.links(desk.vault.scan(), SAM, "b")] == ["c", "a"]


def test_a_name_is_followed_though_another_memory_matches_far_better(desk):
    desk.write("best", "Birthday present ideas for my husband go in the blue notebook.")
    desk.write("who", "Tom is my husband.")
    desk.write("likes", "Tom took up fly fishing.")
    assert desk.sent("Birthday present ideas for my husband?")["likes"].via == ("husband", "who", "Tom", "likes")
