"""How one memory names another: by path, then by unique file name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from tinytalk.domain.memory import plain_name

_DRESSING = re.compile(r"^(?:\./)?(?:memories/)?|\.(?:md|markdown)$")


class References:
    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = set(ids)

    @cached_property
    def _by_name(self) -> tuple[dict[str, list[str]], ...]:
        paths, names = defaultdict(list), defaultdict(list)
        for memory_id in sorted(self._ids):
            path = plain_name(memory_id)
            paths[path].append(memory_id)
            names[path.rpartition("/")[2]].append(memory_id)
        return paths, names

    def matches(self, reference: str) -> list[str]:
        """The ids that it could mean: one when it resolves."""
        if reference in self._ids:
            return [reference]
        bare = reference.strip().removeprefix("[[").removesuffix("]]").partition("|")[0].replace("\\", "/")
        name = _DRESSING.sub("", plain_name(bare))
        return next((table[name] for table in self._by_name if name in table), [])
