"""Keeping other threads and other copies of TinyTalk out of a vault."""

import contextlib
import secrets
import threading
from collections.abc import Iterator
from pathlib import Path

import filelock

from tinytalk.vault.files.disk import VaultError, make_private_folder, read_if_there, unwritable

_PATIENCE_S = 60


class VaultLock:
    def __init__(self, root: Path, git_dir: Path) -> None:
        self._root, self._last_holder = root, git_dir / "tinytalk-holder"
        self._file = filelock.FileLock(git_dir / "tinytalk-lock", _PATIENCE_S, thread_local=False)
        self._signature = secrets.token_bytes(16)
        self.threads = threading.RLock()
        """Enough for what only reads."""
        self.contended = True
        """While it is held: whether another TinyTalk has held it since this one last did."""

    @contextlib.contextmanager
    def held(self) -> Iterator[bool]:
        """Gives whether this is the outermost hold."""
        with self.threads:
            try:
                # Left to the lock, missing folders would be made open to every account.
                make_private_folder(self._root)
                make_private_folder(self._last_holder.parent)
                self._file.acquire()
            except filelock.Timeout:
                raise VaultError(f"Another TinyTalk has been busy in {self._root} for a minute. Try again.") from None
            except OSError as error:
                raise unwritable(self._root, error) from None
            try:
                if outermost := self._file.lock_counter == 1:
                    self._sign_in()
                yield outermost
            finally:
                self._file.release()

    def _sign_in(self) -> None:
        try:
            self.contended = read_if_there(self._last_holder) != self._signature
            if self.contended:
                self._last_holder.write_bytes(self._signature)
        except OSError:
            self.contended = True
