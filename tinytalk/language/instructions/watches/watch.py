"""What every watch on a reply has in common."""

import re
from dataclasses import dataclass
from typing import Protocol

from tinytalk.language.sentences import sentence_spans


@dataclass(frozen=True)
class Breach:
    start: int
    end: int
    what: str
    barred: tuple[str, ...] = ()
    """Have the model go on from `start` with none of these. Empty when going back is not the cure."""
    mend: str | None = None
    """What can stand in its place without asking the model."""
    converts: bool = False
    """The mend says the same in the person's own terms."""
    final: bool = False
    """The reply should end at `start`."""
    tries: int = 6
    lead: str = ""
    """Words to put in the model's mouth when it goes back."""
    withhold: tuple[int, int] | None = None
    """What must never be shown, if the model cannot be sent back."""


@dataclass(frozen=True)
class Sight:
    breaches: tuple[Breach, ...]
    safe: int
    """No breach that is yet to show can start before this."""


class Watch(Protocol):
    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        """At a reply so far, from `start` on."""


class NoWatch:
    """For what the model is told, and nothing can check."""

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        return Sight((), len(text))


_CODE = re.compile(
    r"```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|`[^`\n]*(?:`|$)|\b(?:https?://|www\.)[^\s)]*[^\s).!,]"
    r"|^\$\$.*?(?:\$\$|\Z)|\\[(\[].*?(?:\\[)\]]|\Z)|(?<=\]\()[^\s)]+",
    re.S | re.M,
)
_QUOTATION = re.compile(r'(?:^ {0,3}> ?|["“])(?P<words>[^"“”\n]*)["”]?', re.M)
_UNITS_STOP = re.compile(r"(\d ?(?:ft|in|lbs?|fl|oz|tb?sp))\.(?= [\da-z])")
_LIST_MARK = re.compile(r"(?:(?:[-*•+>]|#+|\d+[.)]) +)*")
_JSON_STRING = re.compile(r'"((?:[^"\\]|\\.?)*)"?', re.S)
_ATTRIBUTED = re.compile(r"\b(?:said|wrote|says|writes|put it|titled|called|quote|words)[,:]?\s*\Z")


def unmarked(text: str) -> str:
    """Without Markdown's emphasis, so that "**not** add" reads as "not add"."""
    return re.sub(r"[*_`]+", "", text)


def sentences_from(text: str, at: int) -> list[tuple[int, int]]:
    """The sentence that holds this place, and those after it. One that may still grow ends where the text does."""
    line = text.rfind("\n", 0, at) + 1
    whole = _UNITS_STOP.sub(r"\1_", text[line:])
    spans = [(line + first, line + end) for first, end in sentence_spans(whole)]
    if spans and "\n" not in text[spans[-1][1] :]:
        spans[-1] = spans[-1][0], len(text)
    return [span for span in spans if span[1] > at]


def parts_from(text: str, at: int, *, as_json: bool) -> list[tuple[int, int]]:
    """What is withheld together: a sentence after the mark of its list, or the inside of a JSON string."""
    if as_json:
        return [found.span(1) for found in _JSON_STRING.finditer(text) if at <= found.end(1)]
    marked = ((_LIST_MARK.match(text, first, end), first, end) for first, end in sentences_from(text, at))
    return [(mark.end() if mark else first, end) for mark, first, end in marked]


def is_exact(text: str, at: int, sources: str) -> bool:
    """Whether this place is in code, a formula, an address, or a quotation of someone named or of `sources`."""
    if any(code.start() <= at < code.end() for code in _CODE.finditer(text)):
        return True
    for quotation in _QUOTATION.finditer(text, text.rfind("\n", 0, at) + 1):
        if quotation.start("words") <= at < quotation.end("words"):
            words = quotation["words"].strip(" .,")
            attributed = _ATTRIBUTED.search(text, max(0, quotation.start() - 20), quotation.start())
            return bool(attributed) or (len(words.split()) > 2 and words in sources)
    return False
