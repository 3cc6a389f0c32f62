"""What an ingest or an import did, and what it left out, as people read it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tinytalk.text import counted

_MOST_LISTED = 20


def listed(lines: Sequence[str], most: int = _MOST_LISTED) -> list[str]:
    more = [f"…and {len(lines) - most:,} more."] if len(lines) > most else []
    return [f"  {line}" for line in [*lines[:most], *more]]


def _tally(reasons: Counter[str]) -> list[str]:
    return listed([f"{number:,}: {reason}" for reason, number in reasons.most_common()])


@dataclass
class IngestReport:
    accepted: bool = False
    ids: tuple[str, ...] = ()
    """The memories that were added."""
    files: int = 0
    unchanged: int = 0
    by_model: int = 0
    verbatim: int = 0
    private: int = 0
    known: int = 0
    left_out: int = 0
    """Sentences that gave no memory."""
    asides: int = 0
    """Titles of tables, and templates' hints and blanks."""
    unkept: list[str] | None = None
    """Every sentence that no memory rests on, with its place, if that was asked for."""
    removed: int = 0
    promoted: int = 0
    calls: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    mishaps: Counter[str] = field(default_factory=Counter)
    spared: list[str] = field(default_factory=list)
    """Memories that were edited by hand, and whose sentences have left the document."""
    skipped: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    interrupted: bool = False

    def __str__(self) -> str:
        if self.interrupted:
            return "Stopped, and nothing was saved yet. Ingest the same path again to go on from here."
        lines = [self._headline()]
        if self.ids and not self.accepted:
            lines.append("They reach no prompt until you accept them: /accept ID, /accept all, or the review screen.")
        hint = " --left-out lists them." if self.unkept is None else ""
        counts = [
            (self.private, "memory", "memories", "Made private, for a password or an account's number: {}."),
            (self.unchanged, "file", "files", "Unchanged since the last ingest: {}."),
            (self.promoted, "memory", "memories", "Accepted {} proposed earlier."),
            (self.removed, "memory", "memories", "Removed {} that the document no longer bears out."),
            (self.known, "statement", "statements", "Already in the vault: {}."),
            (self.left_out, "sentence", "sentences", "Not kept: {} with no name, number or date." + hint),
            (self.asides, "line", "lines", "Not kept: {} of a template's own text or a table's title." + hint),
        ]
        lines += [form.format(counted(number, one, many)) for number, one, many, form in counts if number]
        sections = [
            (f"Dropped after checking against the source ({counted(self.calls, 'model call')}):", _tally(self.dropped)),
            ("Parts that the model did not finish, whose names, numbers and dates were kept:", _tally(self.mishaps)),
            ("Kept because you edited them, though their source has changed:", listed(self.spared, len(self.spared))),
            ("Left out, or rejected:", [f"  {line}" for line in self.unkept or ()]),
            ("Skipped:", listed(self.skipped, 10 * _MOST_LISTED)),
        ]
        lines += [line for title, items in sections if items for line in (title, *items)]
        return "\n".join([*lines, *dict.fromkeys(self.warnings)])

    def _headline(self) -> str:
        files = counted(self.files, "file")
        if not self.ids:
            return f"Nothing new in {files}."
        return (
            f"{'Saved' if self.accepted else 'Proposed'} {counted(len(self.ids), 'memory', 'memories')} from {files}: "
            f"{self.by_model:,} written by the model, {self.verbatim:,} in the source's own words."
        )


@dataclass
class ImportReport:
    added: int = 0
    """Conversations that are new to the vault."""
    grown: int = 0
    unchanged: int = 0
    messages: int = 0
    ids: tuple[str, ...] = ()
    """The memories that were proposed from the person's messages."""
    listed: tuple[str, ...] = ()
    """The memories that were proposed from a list."""
    of_contacts: bool = False
    known: int = 0
    private: int = 0
    projects: list[str] = field(default_factory=list)
    guessed_name: str | None = None
    skipped: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    interrupted: bool = False

    def __str__(self) -> str:
        news = counted(self.added, "new conversation") + (f", {self.grown:,} that had grown" if self.grown else "")
        lines = [f"Imported {counted(self.messages, 'message')}: {news}."] if self.messages else []
        if self.interrupted:
            return "\n".join([*lines, "Stopped. Import the same file again to bring in the rest."])
        lines += self._about_lists() if self.listed else [] if lines else ["Nothing new to import."]
        if self.unchanged:
            lines.append(f"Already in the vault: {counted(self.unchanged, 'conversation')}.")
        if self.known:
            lines.append(f"Already in the vault, or rejected before: {_memories(self.known)}.")
        if self.ids:
            lines.append(f"Proposed {_memories(len(self.ids))} from your own messages. Review them, or /accept all.")
        if self.skipped:
            lines += ["Skipped:", *_tally(self.skipped)]
        if self.warnings:
            lines += ["Warnings:", *listed(list(dict.fromkeys(self.warnings)))]
        return "\n".join(lines)

    def _about_lists(self) -> list[str]:
        source = "the contacts" if self.of_contacts else "the list, put as you would say them"
        lines = [
            f"Proposed {_memories(len(self.listed))} from {source}.",
            "They reach no prompt until you accept them: /accept ID, /accept all, or the review screen."
            + ("" if self.of_contacts else " Then they count as your own."),
        ]
        if self.guessed_name:
            lines.append(f"The list speaks of {self.guessed_name} throughout, who was taken to be you. If not: /undo.")
        if self.private:
            lines.append(f"Private, as marked or for a password, PIN, key or token: {_memories(self.private)}.")
        if self.projects:
            lines.append(f"A project's memories apply only with --project NAME: {', '.join(self.projects)}.")
        return lines


def _memories(number: int) -> str:
    return counted(number, "memory", "memories")
