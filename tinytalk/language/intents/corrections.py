"""Repairs of what was just said: "no wait, it's Tuesday", "sorry, 45 not 54"."""

import re

from tinytalk.language.people import mentions
from tinytalk.language.polarity import topic
from tinytalk.language.reader.kinds import ClauseKind
from tinytalk.language.reader.reader import ClauseReader
from tinytalk.language.sentences import straighten

_LONGEST = 160
_LIKELY = 0.6
_OPENER = re.compile(
    r"(?:(?:no+|nope|wait|sorry|oops|whoops|ah|oh|actually|hang on|hold on|i meant?|correction|typo|scratch that"
    r"|make (?:that|it)|change (?:that|it) to|my (?:mistake|bad)|(?:that |it )?should (?:be|say|have been)|it'?s|it is"
    r"|that'?s wrong|update (?:that|it)(?: to)?)\b[,.:;!-]*\s*)+",
    re.I,
)
_SWAPS = (
    re.compile(r"not (?P<old>.+?)(?:,|;| but| it'?s| it is| i meant?)+ (?P<new>.+)", re.I),
    re.compile(r"(?P<new>.+?),? (?:not|rather than|instead of) (?P<old>.+)", re.I),
)
_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")
_NAMES_NO_VALUE = re.compile(
    r"(?:(?:please|pls|can you|could you|no),? )*(?:update|correct|change|fix|amend) "
    r"(?:(?:that|this|it) in your memory|(?:that|this|the|your|my) memory)[ ,]*(?:please)?[.!?]*"
    r"|(?:please )?update that[.!]*",
    re.I,
)


def asks_for_an_update(text: str) -> bool:
    """Without saying to what."""
    return bool(_NAMES_NO_VALUE.fullmatch(straighten(text).strip()))


def read_correction(text: str, reader: ClauseReader) -> str | None:
    """The new value, in a message that may repair the one before it."""
    text = straighten(text).strip()
    if len(text) > _LONGEST or text.endswith("?") or "\n" in text:
        return None
    opener = _OPENER.match(text)
    if opener or reader.read_whole(text).chances[ClauseKind.CORRECTION] >= _LIKELY:
        return text[opener.end() if opener else 0 :].rstrip(" .!") or None
    return None


def amended(old: str, value: str, reader: ClauseReader) -> str | None:
    """The statement with one word, figure or name put right, if it is plain which. Days and hours are `dates`' job."""
    for pattern in _SWAPS:
        swap = pattern.fullmatch(value)
        wrong = re.findall(rf"(?i)(?<!\w){re.escape(swap['old'])}(?![a-z\d]*\d)", old) if swap else []
        if swap and len(wrong) == 1:
            new = " ".join(swap["new"].split()[-len(swap["old"].split()) :])
            if says_nothing_else(swap["new"], new, old):
                return re.sub(rf"(?<!\w){re.escape(wrong[0])}(?![a-z\d]*\d)", new.replace("\\", r"\\"), old, count=1)
    figures = _FIGURE.findall(old), _FIGURE.findall(value)
    names = [[each.name for each in mentions(text, reader) if each.name] for text in (old, value)]
    for wrong, right in (figures, names):
        if len(wrong) == len(right) == 1 and wrong != right and says_nothing_else(value, right[0], old):
            return re.sub(rf"(?<![^\W\d]){re.escape(wrong[0])}", right[0], old, count=1)
    return None


def says_nothing_else(value: str, new: str, old: str) -> bool:
    """ "Make it 3 lines" is about the reply, though the statement before it had a figure too."""
    return topic(value.replace(new, " ")) <= topic(f"{old} {_FIGURE.sub(' ', old)} name called spelt spelled sorry")
