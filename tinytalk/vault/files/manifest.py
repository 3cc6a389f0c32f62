"""vault.toml: the format, the default owner, and who commits."""

import json
import tomllib
from dataclasses import dataclass

from tinytalk.domain.memory import plain_name
from tinytalk.vault.files.disk import VaultError

FILE = "vault.toml"
FORMAT = 1


@dataclass(frozen=True)
class Manifest:
    owner: str | None = None
    manual: bool = False


def read_manifest(content: bytes) -> Manifest:
    try:
        table = {name.lower(): value for name, value in tomllib.loads(content.decode("utf-8-sig")).items()}
    except RecursionError:
        raise VaultError(f"{FILE} cannot be read: it nests too deeply. Mend it, or restore it with git.") from None
    except ValueError as error:
        raise VaultError(f"{FILE} cannot be read: {error}. Mend it, as UTF-8 text, or restore it with git.") from None
    if str(table.get("format", FORMAT)).strip() != str(FORMAT):
        raise VaultError(
            f"{FILE} says format {table['format']}, and this TinyTalk reads format {FORMAT}. Upgrade TinyTalk."
        )
    commit = plain_name(str(table.get("commit", "auto")))
    if commit not in ("auto", "manual"):
        raise VaultError(f'{FILE} says commit = {table["commit"]!r}. Make it "auto" or "manual".')
    return Manifest(plain_name(str(table.get("owner", ""))) or None, commit == "manual")


def with_owner(content: bytes | None, owner: str) -> bytes:
    line = f"owner = {json.dumps(owner, ensure_ascii=False)}\n"
    if content is None:
        return f"format = {FORMAT}\n{line}".encode()
    import tomlkit

    document = tomlkit.parse(content.decode("utf-8-sig"))
    document["owner"] = owner
    return tomlkit.dumps(document).encode()
