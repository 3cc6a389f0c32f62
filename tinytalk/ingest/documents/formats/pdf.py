"""The pages of a PDF as running text, without what was added only to print them."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

from tinytalk.ingest.documents.formats.blocks import Contents
from tinytalk.ingest.documents.formats.plain import plain_blocks
from tinytalk.language.words import STOP_WORDS
from tinytalk.text import quoted

_MARGIN = 3
"""How many lines at the top and at the foot of a page may be running heads."""
_FURTHEST_OFFSET = 50
"""Between a page's place in the file and the number in its running head. Further off, it is an invoice's, say."""
_NUMBER = re.compile(r"\d{1,6}")
_PAGE_LABEL = re.compile(r"(?:page|p\.) ?(?:\d+|[ivx]+)(?: ?(?:of|/) ?\d+)?|[-–—] ?(?:\d+|[ivx]+) ?[-–—]", re.I)
_ROMAN = re.compile(r"(?=.)x{0,3}(?:ix|iv|v?i{0,3})")
_DIVISION = re.compile(r"(?:chapter|part|section|step|day|week) ", re.I)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SPLIT_WORD = re.compile(r"(?<![\w-])([\w-]{0,40}[^\W_]) ?([-\u2010\u00ad])\Z")
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_TAKE_A_HYPHEN = (
    "self",
    "non",
    "well",
    "half",
    "twenty",
    "thirty",
    "forty",
    "fifty",
    "sixty",
    "seventy",
    "eighty",
    "ninety",
)

_Place = tuple[int, int]
_Seen = defaultdict[tuple[str, int | None], list[_Place]]


def read_pages(texts: Sequence[str]) -> Contents:
    spelt = [_LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text) for text in texts]
    pages = [text.strip().split("\n") for text in spelt]
    furniture = _furniture(pages)
    kept = [[line for at, line in enumerate(lines) if (page, at) not in furniture] for page, lines in enumerate(pages)]
    starts = list(accumulate(map(len, kept), initial=0))
    lines, places = _rejoined([line for page in kept for line in page], set(_WORD.findall(" ".join(spelt).lower())))
    blocks = [replace(b, line=0, page=bisect_right(starts, places[b.line - 1])) for b in plain_blocks(lines)]

    heads = dict.fromkeys(_NUMBER.sub("#", pages[page][at].strip()) for page, at in sorted(furniture))
    blank = [str(number) for number, text in enumerate(texts, 1) if not text.strip()]
    notes = [f"no text on page {', '.join(blank)} (blank, or scanned)."] if blank else []
    if named := [
        quoted(head, 80)
        for head in heads
        if any(map(str.isalpha, head)) and not (head.lower().startswith("page #") or _ROMAN.fullmatch(head))
    ]:
        more = f" and {len(named) - 5:,} more" if named[5:] else ""
        notes.append(f"left out as running heads and feet: {', '.join(named[:5])}{more}.")
    return Contents("\n".join(lines).strip(), tuple(blocks), tuple(notes))


def _furniture(pages: Sequence[Sequence[str]]) -> set[_Place]:
    """Lines that recur in the margins, alike but for a number that rises with the page's."""
    margins = [_margins(lines) for lines in pages]
    seen: _Seen = defaultdict(list)
    running, in_the_body = set[_Place](), set[str]()
    for page, (top, foot) in enumerate(margins):
        for at, line in enumerate(" ".join(line.split()) for line in pages[page]):
            if at not in top and at not in foot:
                in_the_body.add(line)
                continue
            roman = len(pages) > 2 and at in (top[0], foot[0]) and _ROMAN.fullmatch(line)
            if roman or _PAGE_LABEL.fullmatch(line) or line in (str(page + 1), f"{page + 1}/{len(pages)}"):
                running.add((page, at))
            for form in _forms(line, page):
                seen[form].append((page, at))
    running.update(_recurring(seen, in_the_body, len(pages)))
    running |= _numbered_alike(seen, {(page, top[0]) for page, (top, _) in enumerate(margins) if top}, running)
    return {(page, at) for page, edges in enumerate(margins) for at in _outermost(pages[page], page, edges, running)}


def _recurring(seen: _Seen, in_the_body: set[str], pages: int) -> Iterator[_Place]:
    """Heads may alternate between left and right pages, and change with the chapter."""
    for (line, offset), places in seen.items():
        on = sorted({page for page, _ in places})
        often = len(on) >= (2 if pages <= 5 else 3) and 3 * len(on) > on[-1] - on[0]
        if often and (offset is not None or line not in in_the_body or 2 * len(on) > pages):
            yield from places


def _numbered_alike(seen: _Seen, tops: set[_Place], running: set[_Place]) -> set[_Place]:
    """Once some heads have shown where the page's number stands, a short section's is known by that number alone."""
    heads = tops & running
    offsets = {offset for (line, offset), places in seen.items() if line != "#" and len(heads.intersection(places)) > 1}
    return tops.intersection(at for (_, offset), places in seen.items() if offset in offsets - {None} for at in places)


def _outermost(lines: Sequence[str], page: int, margins: Iterable[Sequence[int]], running: set[_Place]) -> list[int]:
    """The running lines that have no text between them and the page's edge."""
    every = {at for margin in margins for at in margin}
    runs = {at for at in every if (page, at) in running}
    if runs == every and len(every) < 2 * _MARGIN:
        # The same words as another page's, and no others, are the page's text.
        runs = {at for at in runs if not lines[at].rstrip().endswith(".")}
    return [at for margin in margins for at in takewhile(runs.__contains__, margin)]


def _margins(lines: Sequence[str]) -> tuple[list[int], list[int]]:
    """Each from the edge of the page inwards."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    return filled[:_MARGIN], filled[::-1][:_MARGIN]


def _forms(line: str, page: int) -> Iterator[tuple[str, int | None]]:
    yield line, None
    for number in _NUMBER.finditer(line[:200]):
        before, after = line[: number.start()], line[number.end() :]
        offset = int(number[0]) - page
        at_an_end = not (before.strip("-–—[( ") or after[:1] == ".") or not any(map(str.isalnum, after))
        numbers_a_page = before.lower().endswith(("page ", "p. ")) or (
            at_an_end and not line.endswith(".") and not _DIVISION.fullmatch(before)
        )
        if line == number[0] or (numbers_a_page and abs(offset) <= _FURTHEST_OFFSET):
            yield f"{before}#{after}", offset


def _rejoined(lines: Sequence[str], known: set[str]) -> tuple[list[str], list[int]]:
    """The rest of a word that a line's end split moves up to its start. Also gives the line that each one was."""
    found: list[str] = []
    places: list[int] = []
    for at, written in enumerate(lines):
        line = written.strip()
        split = _SPLIT_WORD.search(found[-1], max(0, len(found[-1]) - 50)) if found else None
        rest = _WORD.match(line)
        spaced = split and split.end(1) < split.start(2) and not line[:1].islower()
        if split and rest and not spaced and rest[0] not in ("and", "or"):
            hyphen = "-" if split[2] != "\u00ad" and _is_compound(split[1], rest[0], known) else ""
            ending, _, line = line.partition(" ")
            found[-1] = f"{found[-1][: split.end(1)]}{hyphen}{ending}"
            if not line:
                continue
        found.append(line)
        places.append(at)
    return [line.replace("\u00ad", "") for line in found], places


def _is_compound(left: str, right: str, known: set[str]) -> bool:
    """The document's own spelling elsewhere decides, where it has one."""
    if (left + right).lower() in known:
        return False
    if not (left[-1].islower() and right[0].islower()):
        return True
    left = left.lower()
    joined = "-" in left or ("-" in right and right.partition("-")[0] in STOP_WORDS)
    return f"{left}-{right}" in known or joined or left in _TAKE_A_HYPHEN
