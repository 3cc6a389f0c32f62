"""A limit on a reply's length, met by ending on a whole sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tinytalk.language.instructions.manner import Length
from tinytalk.language.instructions.watches.watch import Breach, Sight
from tinytalk.language.sentences import sentence_spans

_LONG_SENTENCE = 45
_PARAGRAPH = re.compile(r"\S(?:.|\n(?![ \t]*\n))*")
_LEADS_ON = re.compile(r"[\W\d]*|.*:\W*|#.*|\*\*.*\*\*|(?:sure|certainly|of course|absolutely|okay|ok)\W*", re.I | re.S)


@dataclass(frozen=True)
class LengthWatch:
    length: Length

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        """A sentence that might not fit is held until it is whole. A reply with a block of code is never cut."""
        if "```" in text:
            return Sight((), len(text))
        by_words, most, what = self.length.unit == "word", self.length.most, f"too many {self.length.unit}s"
        breaches, before = list[Breach](), 0
        for number, end in enumerate(self._ends(text)):
            if (len(text[:end].split()) if by_words else number + 1) > most:
                if number and before >= start:
                    return Sight((*breaches, Breach(before, len(text), what, final=True)), before)
                breaches.append(Breach(before, end, what, (text[before:].split()[0],), tries=2))
            if not text[end:].strip():
                break
            before = end
        near = by_words and most - len(text[:before].split()) < _LONG_SENTENCE
        return Sight(tuple(breaches), before if near and not ended and not breaches else len(text))

    def _ends(self, text: str) -> Iterator[int]:
        """Where a reply could stop: not after "Sure!", "Here is how:" or the number of an item."""
        by_paragraphs = self.length.unit == "paragraph"
        spans = [found.span() for found in _PARAGRAPH.finditer(text)] if by_paragraphs else sentence_spans(text)
        for span in spans:
            if span is spans[-1] or not _LEADS_ON.fullmatch(text, *span):
                yield span[1]
