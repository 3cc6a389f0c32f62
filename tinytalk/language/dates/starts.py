"""A statement about something that starts later, as it will read once it has."""

from dataclasses import replace

from tinytalk.language.dates.names import follows, lowered, pattern
from tinytalk.language.dates.timing import find_timing

_WILL = r"(?:'?m|'?re|'?s|'ll| am| are| is| will)?(?: be| going to)?"
_BEGUN = (
    (
        rf"\b(i|we){_WILL} (?:start|begin)(?:n?ing)?(?: work(?:ing)?| (?:my|a|the) new job)? (at|as|for)\b",
        r"\1 work \2",
    ),
    (rf"\b(i|we){_WILL} (?:mov(?:e|ing)|relocat(?:e|ing))(?: house| back| over)? to(?= \d)", r"\1 live at"),
    (rf"\b(i|we){_WILL} (?:mov(?:e|ing)|relocat(?:e|ing))(?: house| back| over)? to\b", r"\1 live in"),
    (r"\b(?:goes|is going|will go) (?:up|down) to\b|\b(?:will be|changes to|becomes)(?! \w+ing\b)", "is"),
    (r"\b(i|we)(?:'ll| will) be working\b", r"\1 work"),
    (r"\b(i|we)(?:'ll| will) be living\b", r"\1 live"),
    (r"\b(i|we)(?:'ll| will)\b", r"\1"),
)


def as_begun(text: str) -> str:
    """ "I start at the bank on 1 February" is "I work at the bank". It is read for its facts, and never shown."""
    low = lowered(text)
    timing = replace(find_timing(low), series=())
    for start, end in reversed(timing.places()):
        lead = follows(r"(?:(?:as of|as from|starting|effective|from|on|in|at) ?){1,2}", low, start)
        text = f"{text[: lead.start() if lead else start].rstrip()} {text[end:].lstrip(', ')}"
    for wording, plain in _BEGUN:
        text = pattern(f"(?i){wording}").sub(plain, text)
    return text.strip().replace(" .", ".")
