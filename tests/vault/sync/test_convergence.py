"""Random saves, replacements, edits and syncs on two machines lose nothing."""

import random

import pytest

from tests.vault.clones import clone, git, meet, save, texts, two_machines
from tinytalk.domain.memory import Status
from tinytalk.vault.sync.sync import sync

WORDINGS = ("My locker number is {}.", "My desk number is {}.", "Ponder riddle {} at night.")


@pytest.mark.parametrize("seed", range(2))
def test_two_clones_converge_with_nothing_lost(tmp_path, seed):
    chance = random.Random(seed)
    unanswered = {wording.format(0) for wording in WORDINGS}
    one, two, _ = two_machines(tmp_path, *sorted(unanswered))
    saved = set(unanswered)
    for step in range(1, 36):
        vault, wording = chance.choice((one, two)), chance.choice(WORDINGS)
        held = [m for m in vault.scan().memories.values() if m.text.startswith(wording[:8])]
        standing = sorted((m for m in held if m.status is not Status.SUPERSEDED), key=lambda m: m.text)
        action, text = chance.choice(("replace", "replace", "edit", "add", "sync", "sync")), wording.format(step)
        assert standing
        if action == "sync":
            sync(vault, None)
            continue
        if action == "replace":
            save(vault, text, *(memory.id for memory in standing))
            unanswered -= {memory.text for memory in standing}
        elif action == "edit":
            memory = chance.choice(standing)
            file = vault.root / memory.path
            file.write_text(file.read_text().replace(memory.text, text))
            vault.commit_hand_edits()
            unanswered.discard(memory.text)
        else:
            save(vault, text := f"Visit island {step}.")
        saved.add(text)
        unanswered.add(text)

    meet(one, two)
    assert git(one.root, "rev-parse", "HEAD") == git(two.root, "rev-parse", "HEAD")
    third = clone(tmp_path, "three")
    assert third.scan().memories == one.scan().memories
    assert unanswered <= texts(third) | texts(third, Status.CONFLICT)
    history = git(third.root, "log", "-p", "--full-history", "--", "memories")
    assert all(f"+{text}" in history for text in saved)
    assert "<<<<<<<" not in history
    for wording in WORDINGS:
        assert sum(text.startswith(wording[:8]) for text in texts(third)) <= 1
