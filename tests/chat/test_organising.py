import shutil
from pathlib import Path

import pytest

OLD, NEW = "my-sister-noor-lives-in-leeds-7k2p", "my-sister-noor-moved-to-ghent-8m3q"
TALK = """---
owner: sam
title: Our Valencia trip is in May
started: 2026-03-14T09:30:00+00:00
---

## sam · 2026-03-14 09:30:00+00:00 <!-- {"id": "1-ab2c"} -->

> Our Valencia trip is in May

## sam · 2026-03-14 09:31:00+00:00 <!-- {"id": "2-ab2c", "memories": ["the-budgets-more-like-1200-n6wu"]} -->

> Remember this: the budget's more like 1200
"""


@pytest.fixture
def old(home):
    said = {"owner": "sam", "created": "2026-03-14T09:31:00+00:00"}
    home.write("conversations/2026-03-14-0930-abc234.md", TALK)
    home.write("memories/the-budgets-more-like-1200-n6wu.md", "the budget's more like 1200", **said)
    home.write("memories/a-guy-is-coming-on-tuesday-x4x4.md", "a guy is coming on Tuesday at 8am", **said)
    home.write(f"memories/{OLD}.md", "my sister Noor lives in Leeds", status="superseded", **said)
    home.write(f"memories/{NEW}.md", "my sister Noor moved to Gent", supersedes=f"[{OLD}]", **said)
    home.write("memories/mine/gift.md", f"Noor likes clay. See [[{NEW}]] and [this](../{OLD}.md).")
    home.write("memories/memory-h7w2k9ra.md", "my counsellor is Ines Varga", scope="private", **said)
    home.write("memories/my-boss-dele-is-vegan-2b2b.md", "my boss Dele is vegan", **said | {"owner": "bo"})
    home.say("/about")
    home.write(f"memories/{NEW}.md", "my sister Noor moved to Ghent", supersedes=f"[{OLD}]", **said)
    home.say("/about")
    home.session.vault.commit_conversations()
    return home


def kept(home):
    return {path: content for path, content in home.files().items() if not path.startswith(".tinytalk")}


def test_it_only_shows_until_it_is_told(old):
    before = kept(old)
    assert f"{NEW} → people/noor-moved-to-ghent-8m3q" in old.say("/organise").reply
    assert kept(old) == before


def test_it_links_labels_and_names_in_one_commit_and_keeps_references_and_history(old):
    before, head = kept(old), old.git("rev-parse", "HEAD")
    old.say("/organise --yes")
    get, after = old.session.memory.get, kept(old)
    assert (old.git("rev-parse", "HEAD~"), old.git("status", "--porcelain")) == (head, "")
    budget, talk = get("trips/valencia-trip-budgets-more-like-1200-n6wu"), "2026-03-14-0930-valencia-trip-in-may-abc234"
    assert (budget.text, budget.origin) == ("Valencia: the budget's more like 1200", f"[[conversations/{talk}]]")
    assert old.session.conversations.read(talk).messages[1].memories == (budget.id,)
    assert b"2026-03-17 08:00" in after["memories/plans/guy-coming-on-tuesday-at-8am-x4x4.md"]
    moved, lived = "people/noor-moved-to-ghent-8m3q", "people/noor-lives-in-leeds-7k2p"
    assert (get(moved).supersedes, get("mine/gift").about) == ((lived,), ("Noor",))
    assert get("mine/gift").text.endswith(f"[[{moved}]] and [this](../{lived}.md).")
    assert [period.text.split()[-1] for period in old.session.memory.timeline(moved)] == ["Leeds", "Gent", "Ghent"]
    for path in ("memories/memory-h7w2k9ra.md", "memories/my-boss-dele-is-vegan-2b2b.md"):
        assert after[path] == before[path]
    assert {path for path in after if path.startswith("pages")} == {"pages/Noor.md", "pages/Valencia trip.md"}
    assert "1200" in old.say("/search budget").reply.partition("conversations/")[0]
    assert "nothing to link" in old.say("/organise").reply

    old.say("/undo")
    assert kept(old) == before


def test_a_vault_of_format_1_means_the_same_afterwards(home):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/format-1", home.root)

    def meaning():
        memories = home.session.vault.scan().memories.values()
        return sorted((m.text, m.owner, str(m.scope), m.status, len(m.supersedes), len(m.conflicts)) for m in memories)

    before = meaning()
    assert home.say("/organise --yes").error is None
    assert meaning() == before


def test_with_manual_commits_a_moved_memory_is_not_taken_for_a_forgotten_one(old):
    old.write("vault.toml", 'format = 1\nowner = "sam"\ncommit = "manual"\n')
    assert "--trailer" in old.say("/organise --yes").reply
    assert not any(b'"forgotten"' in content for content in kept(old).values())
