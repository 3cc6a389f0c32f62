"""What a fact used to be: from `supersedes`, and from git, so that an edit in place counts."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum

from tinytalk.domain.memory import WAITING, Memory, Snapshot, Status
from tinytalk.domain.references import References
from tinytalk.domain.status import derive
from tinytalk.vault.files.memory_file import id_of
from tinytalk.vault.history.versions import Version, histories, is_known, read_versions
from tinytalk.vault.vault import VaultFolder

_SHORT_COMMIT = 7


class Fate(StrEnum):
    REPLACED = "replaced"
    DONE = "done"
    EDITED = "edited"
    EXPIRED = "expired"
    FORGOTTEN = "forgotten"


@dataclass(frozen=True)
class Period:
    """One value, for as long as it held."""

    id: str
    text: str
    status: Status
    """SUPERSEDED for every value that no longer holds; `fate` says why."""
    start: datetime
    end: datetime | None
    """None while it holds, and where nothing tells when it ended."""
    commit: str | None
    """Abbreviated. None until it is committed."""
    fate: Fate | None
    private: bool
    """It was private at some time while it held, or its file is private now."""
    memory: Memory = field(repr=False, compare=False)
    """The file as it last was with this text."""

    def __str__(self) -> str:
        dates = f"{self.start:%Y-%m-%d}" + (f" to {self.end:%Y-%m-%d}" if self.end else "" if self.fate else " to now")
        return f"{dates} ({self.fate or self.status}; {self.commit or 'not yet committed'}; {self.id}): {self.text}"


def timeline(vault: VaultFolder, snapshot: Snapshot, memory_id: str) -> list[Period]:
    """Each value of the fact that this memory states, oldest first. Forgotten ones come only when asked for by id."""
    versions = histories(vault.repository)
    if memory_id not in snapshot.memories:
        return _of_forgotten(vault, [found for path, found in versions.items() if id_of(path) == memory_id])
    if not is_known(vault, snapshot.memories[memory_id].owner):
        return []
    family = _family(snapshot, snapshot.memories[memory_id])
    read = read_versions(vault, (version for memory in family for version in versions.get(memory.path, ())))
    lives = {m.id: _life(vault, m, versions.get(m.path, ()), read) for m in family}
    now, depth = datetime.now().astimezone(), _depths(family)
    for memory in family:
        last = replace(lives[memory.id][-1], status=memory.status, memory=memory)
        if memory.status is Status.SUPERSEDED:
            starts = [lives[m.id][0].start for m in family if memory.id in m.supersedes and m.status not in WAITING]
            last = _ended(last, min(starts, default=None), Fate.DONE if memory.done else Fate.REPLACED)
        elif memory.expired(now):
            last = _ended(last, memory.expires, Fate.EXPIRED)
        lives[memory.id][-1] = last
    periods = [period for life in lives.values() for period in life]
    return sorted(periods, key=lambda period: (period.start, depth[period.id], period.fate is None))


def forgotten(vault: VaultFolder, words: str) -> list[Period]:
    """The values of deleted memories that have this id or all of these words, oldest first."""
    gone = {
        id_of(path) or path: found
        for path, found in histories(vault.repository).items()
        if not found[-1].renamed and not (vault.root / path).exists()
    }
    if named := References(gone).matches(words):
        return _of_forgotten(vault, [gone[memory_id] for memory_id in named])
    wanted, periods = set(vault.wording.terms(words)), _of_forgotten(vault, list(gone.values()))
    matching = {p.id for p in periods if wanted and wanted.issubset(vault.wording.terms(f"{p.id} {p.text}"))}
    return [period for period in periods if period.id in matching]


def as_of(vault: VaultFolder, moment: datetime) -> Snapshot:
    """The user's memories as they stood then. Before git knew of a file, its `created` date is believed."""
    today, versions = vault.scan().memories, histories(vault.repository)
    known = {m.id: m for m in today.values() if is_known(vault, m.owner)}
    if moment >= datetime.now().astimezone():
        return Snapshot(known)
    then = {path: version for path, found in versions.items() for version in found if version.time <= moment}
    read = read_versions(vault, then.values())
    undated = {m.id: m for m in _beyond_git(vault, known.values(), moment, versions, then)}
    written = {read[version].id: read[version] for version in then.values() if version in read} | undated
    # Such a file may bear the mark of a replacement that had not happened yet.
    early = {old for m in today.values() if m.id not in written for old in m.supersedes}.intersection(undated)
    written |= {i: replace(written[i], status=Status.CURRENT) for i in early if written[i].status is Status.SUPERSEDED}
    return Snapshot(derive(written, {}, vault.wording)[0])


def _beyond_git(
    vault: VaultFolder,
    memories: Collection[Memory],
    moment: datetime,
    versions: Mapping[str, Sequence[Version]],
    committed: Container[str],
) -> Iterator[Memory]:
    """Those that stood by then, going by their files' own dates."""
    firsts = {m.id: versions[m.path][0] for m in memories if m.path in versions and m.path not in committed}
    read = read_versions(vault, firsts.values())
    for memory in memories:
        as_written, edited = replace(memory, status=memory.written_status or Status.CURRENT), _edited(vault, memory)
        if edited <= moment:
            yield as_written
        elif memory.path not in committed and (memory.created or edited) <= moment:
            yield read.get(firsts[memory.id], as_written) if memory.id in firsts else as_written


def _family(snapshot: Snapshot, first: Memory) -> list[Memory]:
    """The memories joined to it by replacement or conflict, or by setting the same key in the same scope."""
    members: defaultdict[object, list[Memory]] = defaultdict(list)

    def ties(memory: Memory) -> list[object]:
        keys = [(key, memory.scope) for key in memory.values]
        return [memory.id, *memory.supersedes, *memory.conflicts, *keys]

    for memory in snapshot.memories.values():
        if memory.owner == first.owner:
            for tie in ties(memory):
                members[tie].append(memory)
    family, ahead = {first.id: first}, [first]
    while ahead:
        for tie in ties(ahead.pop()):
            found = [memory for memory in members.pop(tie, ()) if memory.id not in family]
            family |= {memory.id: memory for memory in found}
            ahead += found
    return list(family.values())


def _depths(family: Sequence[Memory]) -> dict[str, int]:
    """How many replacements lie behind each memory, which orders those that were saved within one second."""
    depth = dict.fromkeys((memory.id for memory in family), 0)
    for _ in family:
        deeper = {m.id: max((depth[old] + 1 for old in m.supersedes), default=0) for m in family}
        if deeper == depth:
            break
        depth = deeper
    return depth


def _life(
    vault: VaultFolder, memory: Memory, versions: Sequence[Version], read: Mapping[Version, Memory]
) -> list[Period]:
    seen: list[tuple[Memory, datetime, str | None]] = [(read[v], v.time, v.commit) for v in versions if v in read]
    if not seen or seen[-1][0].text != memory.text:
        seen.append((memory, _edited(vault, memory), None))
    return _periods(memory, seen)


def _periods(latest: Memory, seen: Iterable[tuple[Memory, datetime, str | None]]) -> list[Period]:
    periods: list[Period] = []
    for memory, time, commit in seen:
        private = memory.private or latest.private
        if periods and periods[-1].text == memory.text:
            periods[-1] = replace(periods[-1], memory=memory, private=private or periods[-1].private)
            continue
        if periods:
            periods[-1] = _ended(periods[-1], time, Fate.EDITED)
        start = time if periods else min(time, memory.created or time)
        short = commit and commit[:_SHORT_COMMIT]
        periods.append(Period(latest.id, memory.text, memory.status, start, None, short, None, private, memory))
    return periods


def _of_forgotten(vault: VaultFolder, files: Sequence[Sequence[Version]]) -> list[Period]:
    read = read_versions(vault, (version for versions in files for version in versions))
    periods = []
    for versions in files:
        if seen := [(read[v], v.time, v.commit) for v in versions if v in read]:
            *earlier, last = _periods(seen[-1][0], seen)
            periods += [*earlier, _ended(last, None if versions[-1].blob else versions[-1].time, Fate.FORGOTTEN)]
    return sorted(periods, key=lambda period: period.start)


def _ended(period: Period, end: datetime | None, fate: Fate) -> Period:
    return replace(period, status=Status.SUPERSEDED, end=end and max(end, period.start), fate=fate)


def _edited(vault: VaultFolder, memory: Memory) -> datetime:
    try:
        return datetime.fromtimestamp(int((vault.root / memory.path).stat().st_mtime)).astimezone()
    except OSError:
        return datetime.now().astimezone()
