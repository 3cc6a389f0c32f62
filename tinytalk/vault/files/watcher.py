"""Which files have changed, asked of the kernel instead of each file.

Linux queues an event before the call that changed a file returns. So reading the queue empty is a barrier: every edit
that was made before the question is in the answer. Other systems' watchers deliver later and in their own time, and no
watcher hears of a change made on another machine, so there every scan lists the folder.
"""

import contextlib
import os
import sys
from functools import cache
from pathlib import PurePath

_LOCAL = frozenset({"bcachefs", "btrfs", "ext2", "ext3", "ext4", "f2fs", "overlay", "tmpfs", "xfs", "zfs"})


class Watcher:
    def __init__(self) -> None:
        from inotify_simple import INotify, flags  # type: ignore[import-untyped, unused-ignore]

        self._queue = INotify(nonblocking=True)
        self._of_files = flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB | flags.CREATE | flags.DELETE
        self._of_files |= flags.MOVED_FROM | flags.MOVED_TO
        self._wanted = self._of_files | flags.DELETE_SELF | flags.MOVE_SELF
        self._prefixes: dict[int, str] = {}
        self._deaf = False

    @classmethod
    def start(cls) -> "Watcher | None":
        """None where there is no such queue, or the account has used up its share of them."""
        with contextlib.suppress(OSError, ImportError):
            return cls() if sys.platform == "linux" else None
        return None

    def start_over(self) -> None:
        """Call this before a full listing, and `follow` before reading each of its folders."""
        self._queue.read(timeout=0)
        self._prefixes, self._deaf = {}, False

    def follow(self, folder: str, prefix: str) -> None:
        try:
            self._deaf |= not _is_local(folder, os.stat(folder).st_dev)  # noqa: PTH116
            self._prefixes[self._queue.add_watch(folder, self._wanted)] = prefix
        except OSError:
            self._deaf = True

    def changes(self) -> set[str] | None:
        """The paths that were touched since the last call. None when only a full listing can tell."""
        paths = set()
        for event in self._queue.read(timeout=0):
            prefix = self._prefixes.get(event.wd)
            overflowed = event.wd < 0
            if event.name.startswith(".") or (prefix is None and not overflowed):
                continue
            if overflowed or not event.name or event.mask & ~self._of_files:
                self._deaf = True
            paths.add(f"{prefix}{event.name}")
        return None if self._deaf else paths

    def close(self) -> None:
        self._queue.close()


@cache
def _is_local(folder: str, _device: int) -> bool:
    import psutil

    mounts = [mount for mount in psutil.disk_partitions(all=True) if PurePath(folder).is_relative_to(mount.mountpoint)]
    return bool(mounts) and max(reversed(mounts), key=lambda mount: len(mount.mountpoint)).fstype in _LOCAL
