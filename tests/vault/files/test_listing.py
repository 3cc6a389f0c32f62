"""With the watcher on, a scan finds at once whatever a full listing would."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tinytalk.vault.files import listing, watcher
from tinytalk.vault.files.listing import FolderListing

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere every scan is a full listing")

NAMES = st.sampled_from(["a.md", "b.md", "sub", "sub/a.md", "sub/deep/c.md", "other", "other/a.md", "."])
ACTS = ["write", "append", "delete", "rename", "link a file", "link a folder", "write outside", "swap outside", "chmod"]


@pytest.fixture(autouse=True)
def always_watching(monkeypatch):
    monkeypatch.setattr(listing, "_WORTH_WATCHING", 0)


def watched(root):
    (root / "memories").mkdir(parents=True)
    for n in range(40):
        (root / f"memories/{n}.md").write_text("x")
    found = FolderListing(root, "memories")
    found.update()
    return found


def act(root, what, name, other):
    place, outside = root / "memories" / name, root / "outside"
    outside.mkdir(exist_ok=True)
    if what in ("write", "append"):
        place.parent.mkdir(parents=True, exist_ok=True)
        with place.open(what[0]) as stream:
            stream.write(other)
    elif what == "delete":
        shutil.rmtree(place) if place.is_dir() and not place.is_symlink() else place.unlink()
    elif what == "rename":
        place.replace(root / "memories" / other)
    elif what.startswith("link"):
        place.symlink_to(outside / "a.md" if what == "link a file" else outside)
    elif what == "write outside":
        (outside / "a.md").write_text(other)
    elif what == "swap outside":
        shutil.rmtree(root / "former", ignore_errors=True)
        outside.rename(root / "former")
    else:
        place.chmod(0o700)


@given(st.lists(st.tuples(st.sampled_from(ACTS), NAMES, NAMES), max_size=15))
def test_any_edit_counts_in_the_very_next_scan(tmp_path_factory, steps):
    found = watched(root := tmp_path_factory.mktemp("vault"))
    afresh = FolderListing(root, "memories")
    for step in steps:
        try:
            act(root, *step)
        except OSError:
            continue
        found.update()
        afresh.update(thorough=True)
        assert found.stamps == afresh.stamps


def test_a_scan_looks_only_at_what_changed(tmp_path, monkeypatch):
    found = watched(tmp_path)
    if found._heard_of() is None:
        pytest.skip("the temporary folder is on a file system that is not watched")
    monkeypatch.setattr(os, "scandir", None)
    for n in range(300):
        (tmp_path / "memories/7.md").write_text("x" * (n + 2))
        assert found.update() == ({"memories/7.md"}, set())
    assert found.update() == (set(), set())


def test_an_overflowing_queue_loses_nothing(tmp_path):
    found = watched(tmp_path)
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    for n in range(room + 1):
        os.utime(tmp_path / f"memories/{n % 2}.md")
    (tmp_path / "memories/late.md").write_text("x")
    assert "memories/late.md" in found.update()[0]


def test_a_vault_put_back_from_a_backup_is_listed_again(tmp_path):
    found = watched(tmp_path / "vault")
    (tmp_path / "vault").rename(tmp_path / "broken")
    shutil.copytree(tmp_path / "broken", tmp_path / "vault")
    (tmp_path / "vault/memories/new.md").write_text("x")
    assert "memories/new.md" in found.update()[0]


def test_an_edit_through_a_hard_link_is_found_by_the_full_listing_and_from_then_on_at_once(tmp_path):
    found = watched(tmp_path)
    (twin := tmp_path / "twin.md").hardlink_to(tmp_path / "memories/1.md")
    twin.write_text("edited")
    assert found.update(thorough=True)[0] == {"memories/1.md"}
    twin.write_text("edited again")
    assert found.update()[0] == {"memories/1.md"}


def test_a_network_folder_is_listed_every_time(tmp_path, monkeypatch):
    monkeypatch.setattr(watcher, "_LOCAL", frozenset())
    assert watched(tmp_path)._heard_of() is None
