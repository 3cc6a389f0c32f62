"""Whether the vault's git repository can take a save, for `tinytalk doctor`."""

from tinytalk.vault.files.disk import VaultError, linked_folder
from tinytalk.vault.files.memory_file import FOLDER
from tinytalk.vault.git.repository import REVIEWED
from tinytalk.vault.vault import VaultFolder


def check_repository(vault: VaultFolder) -> str:
    """Says what was proved, or raises with the first thing that is wrong."""
    git = vault.repository
    git.run("fsck", "--no-dangling", "--no-progress")
    if vault.cache is None:
        raise VaultError(f"{vault.root} cannot be written, so nothing can be saved.")
    with vault.transaction() as transaction:
        if why := git.obstacle():
            raise VaultError(f"Saves cannot be committed: {why}.")
        if (lock := git.git_dir / "index.lock").exists():
            raise VaultError(f"{lock} blocks commits. If no git is running, delete it.")
        if linked_folder(vault.root, f"{FOLDER}/file"):
            raise VaultError(f"{FOLDER} is a link, which git does not follow, so its files have no history.")
        if problems := [warning for warning in transaction.warnings if "not yet committed" in warning]:
            raise VaultError(problems[0])
    tagged = "the tag reviewed is there" if git.resolve(REVIEWED) else "nothing is committed yet"
    return ". ".join([f"git fsck passes in {vault.root}, and {tagged}", *transaction.warnings])
