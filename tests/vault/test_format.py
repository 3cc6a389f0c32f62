"""tests/fixtures/format-1 is a released vault. Add to it, and never change what is there."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tinytalk.memory.opening import open_vault
from tinytalk.vault.files.disk import VaultError


def test_a_format_1_vault_opens_whole_and_unchanged(home):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/format-1", home.root)
    before = home.files()
    vault = open_vault(home.root)
    vault.commit_hand_edits()
    snapshot = vault.scan()

    assert snapshot.faults == ()
    assert {m.id: (m.owner, str(m.scope), m.status, m.source) for m in snapshot.memories.values()} == {
        "i-live-in-lisbon-7k2p": ("sam", "global", "superseded", "explicit"),
        "i-moved-to-porto-x4mq": ("sam", "global", "current", "explicit"),
        "memory-h7w2k9ra": ("sam", "private", "current", "explicit"),
        "tabs": ("sam", "project:atlas", "current", "explicit"),
        "home/lift": ("everyone", "global", "current", "explicit"),
        "home/Spare key": ("sam", "global", "current", "explicit"),
        "braga": ("sam", "global", "pending", "explicit"),
        "spelling": ("sam", "task:writing", "current", "inferred"),
        "boiler": ("sam", "global", "proposed", "imported"),
        "jazz": ("bo", "global", "conflict", "explicit"),
        "bored": ("bo", "global", "conflict", "explicit"),
    }
    assert snapshot.memories["i-moved-to-porto-x4mq"].values == {"home": "Porto"}
    assert snapshot.memories["braga"].supersedes == ("i-moved-to-porto-x4mq",)
    assert snapshot.memories["tabs"].pinned
    assert snapshot.memories["home/lift"].expired(datetime(2026, 2, 2, tzinfo=UTC))
    assert snapshot.soul.rules == {"dosage": "Never give medication doses."}
    messages = vault.transcripts.read("2026-03-14-0930-q8r3tv").messages
    assert [(m.speaker, m.text, m.private) for m in messages] == [
        ("sam", "Remember this: I moved to Porto.", False),
        ("assistant", "Noted.", False),
        ("sam", "What is my bike lock code?", True),
    ]
    assert before.items() <= home.files().items()


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("format = 2\n", "Upgrade"),
        ("format = \n", "line 1"),
        pytest.param("a = " + "[" * 5000, "too deeply", id="deep"),
        ('commit = "manaul"\n', '"auto" or "manual"'),
    ],
)
def test_a_manifest_that_cannot_be_followed_stops_the_vault_untouched(home, manifest, cause):
    home.write("vault.toml", manifest)
    with pytest.raises(VaultError, match=cause):
        open_vault(home.root)
    assert [p.name for p in home.root.iterdir()] == ["vault.toml"]
