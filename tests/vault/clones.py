"""Real vaults and real git, for the tests of review, history, purge and sync."""

import subprocess

from tinytalk.facts.memory import Draft, Status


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
