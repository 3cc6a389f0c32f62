import pytest

from tinytalk.retrieve.code.codeowners import Owners
from tinytalk.retrieve.code.project import Project

PROJECTS = {
    "python": {
        "shop/pay.py": "from .books import post as _, post\n\ndef charge(card):\n    return post(card)\n",
        "shop/books.py": "def post(entry):\n    pass\n",
        "blog/feed.py": "def post(entry):\n    pass\n",
    },
    "javascript": {
        "shop/pay.js": "const { post } = require('./books');\nconst charge = (card) => post(card);\n",
        "shop/books.js": "function post(entry) {}\n",
        "blog/feed.js": "function post(entry) {}\n",
    },
    "typescript": {
        "shop/pay.ts": "import { post } from '../shop/books.js';\nexport function charge(c: Card) { post(c); }\n",
        "shop/books.tsx": "export function post(entry: Card) { return <p />; }\n",
        "blog/feed.ts": "export function post(entry: Card) {}\n",
    },
    "go": {
        "shop/pay.go": 'package shop\nimport "example.org/app/books"\nfunc charge(c int) { books.post(c) }\n',
        "books/books.go": "package books\nfunc post(c int) {}\n",
        "blog/feed.go": "package blog\nfunc post(c int) {}\n",
    },
    "rust": {
        "shop/pay.rs": "use crate::books::{post, Entry};\npub fn charge(c: u8) { post(c); }\n",
        "shop/books.rs": "pub fn post(c: u8) {}\n",
        "blog/feed.rs": "pub fn post(c: u8) {}\n",
    },
}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


@pytest.mark.parametrize("language", PROJECTS)
def test_a_function_brings_the_memories_about_its_file_its_callee_and_its_owners(tmp_path, open_desk, language):
    own, called, namesake = PROJECTS[language]
    root = write(tmp_path / "code", PROJECTS[language] | {".github/CODEOWNERS": "* @all\n/shop/pay.* @acme/tills\n"})
    desk = open_desk(project_dir=root)
    desk.write("own", f"Auditors read every diff of {own.split('/')[1]}.")
    desk.write("called", "The books module is frozen until spring.")
    desk.write("namesake", f"`{namesake}` is due for removal.")
    desk.write("owners", "@acme/tills is away on Fridays.")
    desk.write("barred", f"`{own}` hides a shortcut.", scope="private")
    assert {name: verdict.via for name, verdict in desk.sent("Explain charge() briefly.").items()} == {
        "own": ("charge", "defined in", own, "own"),
        "called": ("charge", "calls", "post", "defined in", called, "called"),
        "owners": ("charge", "defined in", own, "owned by", "@acme/tills", "owners"),
    }
    assert not desk.sent("Who led the charge at Balaclava?")


def test_ignored_files_are_left_out_and_edits_are_taken_up(tmp_path):
    write(tmp_path, {".gitignore": "\ufeffbuild/\r\n", "build/a.py": "def run(): ...", "b.py": "def ((( broken"})
    project = Project(tmp_path, None)
    assert project.around(["run"]) == []
    write(tmp_path, {"b.py": "\ufeffclass Job:\r\n    def run(self): ...\r\n"})
    project.refresh()
    assert {place.via[-1] for place in project.around(["Job.run"])} == {"run", "Job", "b.py"}


def test_a_file_too_large_to_parse_and_a_missing_folder_are_named(tmp_path):
    large, missing = Project(write(tmp_path, {"big.js": "x;" * 600_000}), None), Project(tmp_path / "gone", None)
    for project in (large, missing):
        project.refresh()
    assert "big.js" in large.warnings[0]
    assert "not a folder" in missing.warnings[0]


@pytest.mark.parametrize(
    ("path", "owners"),
    [
        ("main.c", ("@all",)),
        ("web/app.js", ("@web", "kim@example.org")),
        ("docs/a.md", ("@writers",)),
        ("docs/deep/a.md", ("@all",)),
        ("vendor/x/lib.js", ()),
        ("my files/a", ("@spaced",)),
        ("db/schema.sql", ("@data",)),
    ],
)
def test_the_last_matching_rule_of_codeowners_decides(tmp_path, path, owners):
    rules = ["\ufeff# Owners", "* @all", "", "*.js\t@web kim@example.org # why", "docs/* @writers", "/vendor/"]
    write(tmp_path, {"CODEOWNERS": "\r\n".join([*rules, r"my\ files/ @spaced", "[Database] @data", "db/"])})
    assert Owners(tmp_path).of(path) == owners
