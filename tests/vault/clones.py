"""Real vaults and real git, for the tests of review, history, purge and sync."""

import subprocess

from tinytalk.domain.memory import Draft, Status
from tinytalk.domain.transcript import ASSISTANT, Transcript, Utterance
from tinytalk.memory.opening import open_vault
from tinytalk.vault.purge import purge
from tinytalk.vault.sync.sync import sync


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@localhost", "-C", str(folder), *arguments]
    return subprocess.run(command, check=True, capture_output=True).stdout.decode(errors="replace")


def save(vault, text, *replaced, **fields):
    draft = Draft(text=text, **{"owner": vault.user, "supersedes": replaced, **fields})
    marks = {old: {"status": "superseded"} for old in replaced}
    return vault.apply(f"Remember: {text}", add=[draft], edit=marks).ids[0]


def write(vault, path, text):
    file = vault.root / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file


def texts(vault, status=Status.CURRENT):
    return {memory.text for memory in vault.scan().memories.values() if status in (None, memory.status)}


def go_manual(vault):
    write(vault, "vault.toml", f'format = 1\nowner = "{vault.user}"\ncommit = "manual"\n')
    vault.scan()


def talk(vault, name, *lines, title=None, owner=None, saved=()):
    """A conversation whose speakers take turns, and whose first message saved these memories."""
    owner = owner or vault.user
    messages = [
        Utterance(id=str(n), speaker=(owner, ASSISTANT)[n % 2], time=None, text=line, memories=() if n else saved)
        for n, line in enumerate(lines)
    ]
    vault.transcripts.write(Transcript(id=name, owner=owner, title=title or lines[0], messages=tuple(messages)))
    vault.commit_conversations()


def said(vault, name):
    return [message.text for message in vault.transcripts.read(name).messages]


def traces_of(word, root):
    """Wherever the word is: in any git object, reachable or not, and in the name or content of any file."""
    objects = git(root, "cat-file", "--batch-all-objects", "--batch").lower()
    found = [objects[max(0, at - 200) : at + 100]] if (at := objects.find(word)) >= 0 else []
    for file in root.rglob("*"):
        if word in file.name.lower() or (file.is_file() and word.encode() in file.read_bytes().lower()):
            found.append(str(file))
    return found


def purge_now(vault, *asked, every=False):
    plan = purge.plan(vault, asked, every=every)
    done = purge.purge(vault, plan)
    assert done.complete, done.left
    return str(plan)


def two_machines(folder, *statements):
    """Two vaults that share these memories through a bare repository, and the memories' ids."""
    git(folder, "init", "--quiet", "--bare", "remote.git")
    one = open_vault(folder / "one", "sam")
    ids = [save(one, text) for text in statements]
    sync(one, str(folder / "remote.git"))
    return one, clone(folder, "two"), ids


def clone(folder, name):
    git(folder, "clone", "--quiet", "remote.git", name)
    return open_vault(folder / name, None)


def meet(one, two):
    """Sync until both have everything. Returns the report of the sync that merges."""
    sync(one, None, yes=True)
    report = sync(two, None, yes=True)
    sync(one, None, yes=True)
    assert git(one.root, "rev-parse", "HEAD^{tree}") == git(two.root, "rev-parse", "HEAD^{tree}")
    for vault in (one, two):
        assert (git(vault.root, "status", "--porcelain"), vault.scan().faults) == ("", ())
    return str(report)
