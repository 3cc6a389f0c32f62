"""A purge changes real references and nothing else, and its plan shows every line that it changes."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.defaults import SAM
from tests.vault.clones import git, purge_now, said, save, talk, write
from tinytalk.errors import TinyTalkError
from tinytalk.memory.opening import open_vault
from tinytalk.vault.purge import purge
from tinytalk.vault.purge.redact import Copy, Redactor

SECRET = "Guest password is hunter22."
NAMES = st.sampled_from(["wi-fi", "2031-03-01", "gym", "README", "to-do-list", "1", "id", "c++", "home/wi-fi"])
ONLY_WORDS = [
    "The {name} router is in the attic.",
    "{NAME}",
    "expires: {name}",
    "See {name}.md in the other project.",
    "https://example.org/memories/{name}.md",
    "[guide](https://example.org/{name}.md)",
    "[guide](docs/{name}.md)",
    "[[{name}-old]] and [[old/{name}/x]]",
    "memories/{name}.mdx",
]
REFERENCES = {
    "See [[{name}]].": "See [[purged]].",
    "[[{NAME}|the note]]": "[[purged|the note]]",
    "![[memories/{name}.md#Top]]": "![[purged#Top]]",
    "[note](/memories/{name}.md)": "[note](purged.md)",
    'open "memories/{name}.md"': 'open "memories/purged.md"',
}
LINES = st.lists(st.sampled_from([*ONLY_WORDS, *REFERENCES]), min_size=1, max_size=6)
FILES = st.sampled_from(["memories/other.md", "memories/deep/other.md", "notes.txt", "soul.md", "memories/bo.md"])


def spelt(path, lines, name, end="\n"):
    header = ["---", "owner: bo", "---"] if path == "memories/bo.md" else []
    return "".join(line.format(name=name, NAME=name.upper()) + end for line in [*header, *lines]).encode()


def expected(path, lines):
    return lines if path == "memories/bo.md" else [REFERENCES.get(line, line) for line in lines]


@settings(max_examples=300)
@given(NAMES, FILES, LINES, st.sampled_from(["\n", "\r\n"]))
def test_a_reference_goes_and_a_word_stays(name, path, lines, end):
    redactor = Redactor([Copy(f"memories/{name}.md", SECRET.encode(), SAM)])
    assert redactor.clean(path, spelt(path, lines, name, end)) == spelt(path, expected(path, lines), name, end)


def every_line(vault):
    """Of every file that is on disk or in any commit, and of the commits' messages."""
    commits = git(vault.root, "rev-list", "--all").split()
    found = {tuple(row.split(":", 2)[1:]) for row in git(vault.root, "grep", "", *commits).splitlines()}
    found |= {tuple(row.split(":", 1)) for row in git(vault.root, "grep", "--untracked", "").splitlines()}
    found |= {("commit messages", line) for line in git(vault.root, "log", "--all", "--format=%B").splitlines()}
    return {(path, line) for path, line in found if line.strip() and not path.startswith(".purged/")}


@settings(max_examples=5, phases=[Phase.generate])
@given(NAMES, st.lists(st.tuples(FILES, LINES), min_size=2, max_size=5))
def test_the_plan_shows_every_line_that_changes_and_no_other(tmp_path_factory, name, edits):
    vault = open_vault(tmp_path_factory.mktemp("vault"), "sam")
    write(vault, f"memories/{name}.md", SECRET)
    talk(vault, "chat", "Tea?", f"The {name} is slow.", SECRET, "Noted.", "Coffee?")
    for number, (path, lines) in enumerate(edits):
        write(vault, path, spelt(path, lines, name))
        git(vault.root, "add", "--all")
        git(vault.root, "commit", "--allow-empty", "-m", f"{number} {lines[0]}".format(name=name, NAME=name.upper()))
    plan, before = purge.plan(vault, [name]), every_line(vault)
    purge.purge(vault, plan)

    gone = {(path, line) for path, line in before - every_line(vault) if path != f"memories/{name}.md"}
    assert gone == {(change.path, line[2:]) for change in plan.changes for line in change.lines if line[0] == "-"}
    assert not {f"    - {line}" for _, line in gone} - set(str(plan).split("\n"))
    for path, lines in dict(edits).items():
        assert (vault.root / path).read_bytes() == spelt(path, expected(path, lines), name)
    assert said(vault, "chat") == ["Tea?", f"The {name} is slow.", "[purged]", "[purged]", "Coffee?"]


@pytest.fixture
def vault(tmp_path):
    return open_vault(tmp_path / "vault", "sam")


def test_a_link_that_means_a_namesake_stays(vault):
    write(vault, "memories/home/gym.md", SECRET)
    write(vault, "memories/gym.md", "I lift on Fridays.")
    index = write(vault, "memories/home/index.md", "[[gym]] [[home/gym]] [a](gym.md) [b](../gym.md)")
    purge_now(vault, "home/gym")
    assert index.read_text() == "[[gym]] [[purged]] [a](purged.md) [b](../gym.md)"


def test_files_and_subjects_that_only_resemble_it_stay(vault):
    write(vault, "memories/a.md", "Tea")
    vault.commit_hand_edits()
    kept = [write(vault, path, "Something else.") for path in ("memories/a.mdx", ".trash/a.md")]
    save(vault, "I like steak and tea.")
    save(open_vault(vault.root, "bo"), "Tea")
    purge_now(vault, "a")
    assert all(file.exists() for file in kept)
    assert git(vault.root, "log", "--format=%s").count("Remember: ") == 2


def test_a_line_that_appears_after_the_plan_stops_the_purge(vault):
    secret = save(vault, SECRET)
    plan = purge.plan(vault, [secret])
    talk(vault, "later", "Is it hunter22?")
    with pytest.raises(TinyTalkError, match="changed since the plan"):
        purge.purge(vault, plan)
    assert said(vault, "later") == ["Is it hunter22?"]


@pytest.mark.parametrize(
    ("memory", "message", "goes"),
    [
        ("We sail to Skye on 2031-03-01.", "What is the tax allowance for 2031?", False),
        ("We sail to Skye on 2031-03-01.", "Is Skye still on for 2031?", True),
        ("My PIN is 2031.", "Type 2031 into the keypad.", True),
    ],
)
def test_a_year_alone_does_not_blank_a_message(memory, message, goes):
    assert Redactor([Copy("memories/a.md", memory.encode(), SAM)]).echoes(message) == goes
