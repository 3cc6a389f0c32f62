"""Where a vault is handed the language that its memories are read in."""

from pathlib import Path

from tinytalk.language.english import ENGLISH
from tinytalk.vault.vault import VaultFolder


def open_vault(root: Path, user: str | None = None) -> VaultFolder:
    """Open a vault, or make one of a missing, empty or hand-made folder."""
    return VaultFolder(root, ENGLISH, user)
