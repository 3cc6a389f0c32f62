import pytest

from tinytalk.retrieve.memories.graph_view import fact_tree


@pytest.fixture
def memories(desk):
    desk.write("old", "I live in Leeds.", status="superseded")
    desk.write("new", "I live in Ghent.")
    desk.write("dog", "My dog is called Waffle.")
    desk.write("vet", "My dog's vet is Dr. Roos.")
    desk.write("sister", "My sister is called Noor.")
    desk.write("hers", "My sister's dog is called Pip.")
    return list(desk.vault.scan().memories.values())


def test_the_tree_hangs_from_the_speaker_with_past_values_marked(memories):
    assert fact_tree(memories, None).splitlines() == [
        "me",
        "├─ dog: Waffle",
        "│  └─ vet: Dr. Roos",
        "├─ home: Ghent",
        "├─ home: Leeds (past)",
        "└─ sister: Noor",
        "   └─ dog: Pip",
    ]


def test_a_value_is_a_node_too(memories):
    assert fact_tree(memories, "waffle").splitlines() == ["me", "└─ dog: Waffle", "   └─ vet: Dr. Roos"]


def test_an_unknown_thing_is_said_to_be_unknown(memories):
    assert fact_tree(memories, "zebra").startswith("There are no facts about “zebra”")
