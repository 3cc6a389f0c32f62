"""A document as its sentences, each with the headings that it stands under and its place."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from itertools import groupby

from tinytalk.ingest.documents.formats.blocks import Block, BlockKind
from tinytalk.ingest.documents.formats.layout import is_blank, states_a_fact, without_variables
from tinytalk.ingest.documents.formats.plain import paragraphs
from tinytalk.language.phrases import common_words, hard_facts
from tinytalk.language.secrets import holds_secret, names_a_secret, secrets_in
from tinytalk.language.sentences import pieces, sentences, straighten

_LONGEST_SENTENCE = 600
_LONGEST_HEADING = 100
_SCRAP = re.compile(r"[^\s:]{1,30}(?: [^\s:]{1,30}){0,2}(?<![.!?。])")


def fingerprint(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=5).hexdigest()


@dataclass(frozen=True)
class Sentence:
    text: str
    headings: tuple[str, ...] = ()
    """Outermost first. The line that introduces a list counts as one."""
    place: str = ""
    """"line 12" or "page 3", where the format has such things."""
    block: int = 0
    """Shared by the sentences of one paragraph."""
    row: bool = False
    """It is a row of a table, which is kept whole."""
    secret: bool = False
    """It holds a password or the like, so it is kept whole and private, and no model reads it."""
    aside: bool = False
    """It is a table's title, or a template's hint or blank, and gives no memory."""

    @cached_property
    def mark(self) -> str:
        """Stays the same when the sentence moves, so that only a change of words counts as a change."""
        return fingerprint(*self.headings[-2:], self.text)


def split_sentences(paragraph: str) -> list[str]:
    return [piece for sentence in sentences(" ".join(paragraph.split()), prose=True) for piece in _pieces(sentence)]


def _pieces(text: str) -> Iterator[str]:
    return (piece for piece in pieces(text, _LONGEST_SENTENCE) if any(map(str.isalnum, piece)))


def _rejoin_cells(found: Iterable[Sentence]) -> Iterator[Sentence]:
    """A table that has lost its layout is a run of scraps. A bare figure means nothing apart from the rest."""
    for (scrap, _), group in groupby(
        found, lambda s: (not (s.row or s.aside) and bool(_SCRAP.fullmatch(s.text)), s.headings)
    ):
        run = list(group)
        if scrap and not all(any(map(str.isalpha, sentence.text)) for sentence in run):
            yield from (replace(run[0], text=part) for part in _pieces("; ".join(sentence.text for sentence in run)))
        else:
            yield from run


def _heading(text: str) -> str:
    return textwrap.shorten(text[: 4 * _LONGEST_HEADING], _LONGEST_HEADING, placeholder="…").rstrip(":")


def sentences_of(blocks: Iterable[Block], title: str) -> tuple[Sentence, ...]:
    """`title` heads the properties in front matter."""
    headings: dict[tuple[str, ...], Sentence] = {}
    found = list(_rejoin_cells(_walk(blocks, title, headings)))
    return tuple(_with_secrets_marked(_with_headings(found, headings), title))


def _with_headings(found: list[Sentence], headings: dict[tuple[str, ...], Sentence]) -> list[Sentence]:
    """A heading that states a fact is a sentence too, unless one below it is sure to be kept and will carry it."""
    for sentence in found:
        above = headings.keys() & {sentence.headings, sentence.headings[:-1]}
        if above and not sentence.aside and hard_facts(sentence.text, common_words([sentence.text.lower()])):
            for path in above:
                del headings[path]
    return sorted([*found, *headings.values()], key=lambda sentence: sentence.block)


def _with_secrets_marked(found: Iterable[Sentence], title: str) -> Iterator[Sentence]:
    """What names a secret may stand above it: the file's name, a heading, or the first line of a plain table."""
    for headings, group in groupby(found, lambda sentence: sentence.headings):
        section = list(group)
        lines = "\n".join(sentence.text for sentence in section)
        secrets = secrets_in(lines, *(f"{above}\n{lines}" for above in (title, *headings) if names_a_secret(above)))
        secret = False
        for sentence in section:
            text = straighten(sentence.text)
            # A row whose cells have slipped has lost its columns' names.
            slipped = secret and sentence.row and ": " not in text
            secret = bool(secrets) and (slipped or holds_secret(text) or any(map(text.__contains__, secrets)))
            yield replace(sentence, secret=True) if secret else sentence


def _walk(blocks: Iterable[Block], title: str, telling: dict[tuple[str, ...], Sentence]) -> Iterator[Sentence]:
    """The headings that state a fact go in `telling`, by their place in the outline."""
    outline: list[tuple[int, str]] = []
    lead_ins: list[str] = []
    last = ""
    for number, block in enumerate(blocks):
        if block.kind is BlockKind.PROPERTY:
            yield from (Sentence(part, (title,), "front matter", -1) for part in _pieces(block.text))
            continue
        if block.kind is BlockKind.HEADING:
            heading = _heading(without_variables(block.text))
            outline = [*(entry for entry in outline if entry[0] < block.level), (block.level, heading)]
            if states_a_fact(heading):
                path = tuple(text for _, text in outline if text)
                telling[path] = Sentence(
                    next(_pieces(" ".join(block.text.split()))), path[:-1], _place(block, 0), number
                )
            lead_ins, last = [], ""
            continue
        if block.level < len(lead_ins):
            lead_ins, last = lead_ins[: block.level], ""
        while block.level > len(lead_ins):
            introduces = last.endswith(":") or (bool(lead_ins) and len(last) < _LONGEST_HEADING)
            lead_ins, last = [*lead_ins, _heading(last) if introduces else ""], ""
        headings = tuple(filter(None, [*(text for _, text in outline), *lead_ins]))
        for at, part in _parts(block):
            aside = block.kind is BlockKind.ASIDE or (block.kind is BlockKind.PARAGRAPH and is_blank(part))
            yield Sentence(part, headings, _place(block, at), number, block.kind is BlockKind.ROW, aside=aside)
            last = part


def _place(block: Block, lines_in: int) -> str:
    return f"page {block.page}" if block.page else f"line {block.line + lines_in}" if block.line else ""


def _parts(block: Block) -> Iterator[tuple[int, str]]:
    """Each with how many lines into the block it starts."""
    if block.kind is BlockKind.PARAGRAPH:
        return ((at, part) for at, text in paragraphs(block.text.split("\n")) for part in split_sentences(text))
    return ((0, part) for part in (_row_parts(block.text) if block.kind is BlockKind.ROW else _pieces(block.text)))


def _row_parts(row: str) -> Iterator[str]:
    """A row that is too long for one memory is parted between cells, and each part says whose row it is."""
    if len(whole := row.replace("\n", "; ")) <= _LONGEST_SENTENCE:
        yield from _pieces(whole)
        return
    first = _heading(row.partition("\n")[0])
    for at, part in enumerate(pieces(row.replace("\n", ";\n"), _LONGEST_SENTENCE - len(first) - 2)):
        yield f"{first}; " * bool(at) + part.replace("\n", " ").removesuffix(";")
