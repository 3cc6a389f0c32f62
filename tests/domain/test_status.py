from datetime import UTC, datetime

import pytest

from tinytalk.domain.memory import Memory, Scope, Source, Status
from tinytalk.domain.status import derive
from tinytalk.language.english import ENGLISH

OSLO, ROME = {"values": {"home": "Oslo"}}, {"values": {"home": "Rome"}}


def derived(**files):
    written = {
        name: Memory(**{"id": name, "path": name, "text": name, "owner": "sam"} | f) for name, f in files.items()
    }
    return derive(written, {}, ENGLISH)


@pytest.mark.parametrize(
    ("a", "b", "statuses"),
    [
        ({}, {"supersedes": ("[[A.md]]",)}, "superseded current"),
        ({}, {"supersedes": ("a",), "status": Status.PENDING}, "current pending"),
        ({}, {"supersedes": ("a",), "status": Status.PROPOSED}, "current proposed"),
        ({}, {"supersedes": ("a",), "owner": "bo"}, "current current"),
        ({"supersedes": ("b",)}, {"supersedes": ("a",)}, "conflict conflict"),
        ({}, {"conflicts": ("a",), "status": Status.CONFLICT}, "conflict conflict"),
        ({}, {"conflicts": ("gone",), "status": Status.CONFLICT}, "current current"),
        (OSLO, ROME, "conflict conflict"),
        (OSLO, {"values": {"home": "oslo."}}, "current current"),
        (OSLO, ROME | {"scope": Scope.parse("project:x")}, "current current"),
        (OSLO, ROME | {"expires": datetime(2099, 1, 1, tzinfo=UTC)}, "current current"),
        (OSLO, ROME | {"source": Source.INFERRED}, "current current"),
    ],
)
def test_status_is_derived_from_the_whole_vault(a, b, statuses):
    memories, _ = derived(a=a, b=b)
    assert f"{memories['a'].status} {memories['b'].status}" == statuses


def test_a_name_that_could_mean_two_files_supersedes_neither():
    memories, [fault] = derived(**{"x/old": {}, "y/old": {}, "new": {"supersedes": ("old",)}})
    assert {memory.status for memory in memories.values()} == {"current"}
    assert "x/old or y/old" in fault.cause


def test_a_long_chain_has_one_current_end():
    memories, _ = derived(**{f"m{n}": {"supersedes": (f"m{n - 1}",)} for n in range(3000)})
    assert [m.id for m in memories.values() if m.status is Status.CURRENT] == ["m2999"]
