"""Text with no markup."""

import re
from collections.abc import Iterator, Sequence

from tinytalk.ingest.documents.formats.blocks import Block, BlockKind

BULLET = re.compile(r"(?:[-*•▪◦]|\d{1,3}[.)])\s+")

_MAY_HEAD = re.compile(r"[^\W\d](?:[^\d.!?:;,。]){0,50}:?")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}m")


def without_colours(text: str) -> str:
    """For text that was copied from a terminal."""
    return _COLOUR.sub("", text)


def paragraphs(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Lines that were only wrapped are joined. A short line, or one before a bullet, was ended on purpose."""
    width = min(max(map(len, lines), default=0), 100)
    start, held = 0, list[str]()
    for number, written in enumerate(lines):
        line = written.strip()
        bullet = BULLET.match(line)
        if held:
            last = held[-1]
            labelled = ": " in line[:30] and ": " in last[:30]
            short = len(last) + len(line.partition(" ")[0]) < max(0.7 * width, 40)
            if not line or bullet or ((short or labelled) and not line[0].islower()):
                yield start, " ".join(held)
                held = []
        if line:
            start = start if held else number
            held.append(line[bullet.end() :] if bullet else line)
    if held:
        yield start, " ".join(held)


def plain_blocks(lines: Sequence[str], first_line: int = 1) -> list[Block]:
    """A heading is a short line with no full stop and no figure, above some prose."""
    found = [(at, text) for at, text in paragraphs(lines) if any(map(str.isalnum, text))]
    blocks = []
    for (at, text), (_, following) in zip(found, [*found[1:], (0, "")], strict=False):
        heads = _MAY_HEAD.fullmatch(text) and (
            text.endswith(":") or (len(text.split()) <= 5 and following.endswith((".", "。")))
        )
        blocks.append(
            Block(BlockKind.HEADING if heads else BlockKind.PARAGRAPH, text, int(bool(heads)), first_line + at)
        )
    return blocks
