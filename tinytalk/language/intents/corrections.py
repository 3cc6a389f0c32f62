"""Repairs of what was just said: "no wait, it's Tuesday", "sorry, 45 not 54"."""

import difflib
import re

from tinytalk.language.people import mentions
from tinytalk.language.polarity import topic
from tinytalk.language.reader.kinds import ClauseKind
from tinytalk.language.reader.reader import ClauseReader
from tinytalk.language.sentences import straighten
from tinytalk.language.words import content_words

_LONGEST = 160
_LONGEST_PLAIN, _LONGEST_BARE = 8, 5
_LIKELY = 0.6
_OF_A_KIND, _CLEAR_LEAD = 0.5, 0.1
_OPENER = re.compile(
    r"(?:(?:no+|nope|wait|sorry|oops|whoops|ah|oh|actually|hang on|hold on|i meant?|correction|typo|scratch that"
    r"|make (?:that|it)|change (?:that|it) to|my (?:mistake|bad)|(?:that |it )?should (?:be|say|have been)|it'?s|it is"
    r"|that'?s wrong|update (?:that|it)(?: to)?)\b[,.:;!-]*\s*)+",
    re.I,
)
_JUST_IT_IS = re.compile(r"(?:(?:oh|ah),? )?(?:it'?s|it is)\W*", re.I)
_SWAPS = (
    re.compile(r"not (?P<old>.+?)(?:,|;| but| it'?s| it is| i meant?)+ (?P<new>.+)", re.I),
    re.compile(r"(?P<new>.+?),? (?:not|rather than|instead of) (?P<old>.+)", re.I),
)
_TAKES_BACK = re.compile(
    r"(?:(?:no|oh|oops|wait|actually|sorry|please|pls),? )*(?:(?:do ?n'?o?t) (?:save|keep|remember|store)"
    r"|scratch|undo|unsave|forget(?= that)) (?:that|it|this)(?:,? (?:please|pls))?[.!]*",
    re.I,
)
_WORD = re.compile(r"[^\W\d_]+")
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
    # "It's Tuesday" may be a repair, and "it's boiling out and I am melting" is only a remark.
    if opener and _JUST_IT_IS.fullmatch(opener[0]) and len(text.split()) > _LONGEST_BARE:
        opener = None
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
    return _with_its_like(old, value, reader)


def _with_its_like(old: str, value: str, reader: ClauseReader) -> str | None:
    """One new word takes the place of the one that is nearly spelt like it, or is of its kind: "blue" of "red"."""
    held = content_words(old)
    new = [word for word in _WORD.findall(value) if content_words(word) and word.lower() not in held]
    if len(new) != 1 or not held or not set(_FIGURE.findall(value)) <= set(_FIGURE.findall(old)):
        return None
    like = difflib.get_close_matches(new[0].lower(), held, 1, 0.8)
    if not like and reader.embedder:
        vectors = reader.embedder.embed([new[0], *held])
        (best, word), (second, _), *_ = sorted(
            zip([*(vectors[1:] @ vectors[0]), 0], [*held, ""], strict=True), reverse=True
        )
        like = [word] if best >= _OF_A_KIND and best - second >= _CLEAR_LEAD else []
    found = re.search(rf"\b{re.escape(like[0])}\b", old, re.I) if like else None
    return found and old[: found.start()] + new[0] + old[found.end() :]


def takes_it_back(text: str) -> bool:
    return bool(_TAKES_BACK.fullmatch(straighten(text).strip()))


def plainly_corrects(text: str, reader: ClauseReader) -> bool:
    """Even where it is not plain what the value takes the place of."""
    return len(text.split()) <= _LONGEST_PLAIN and reader.read_whole(text).chances[ClauseKind.CORRECTION] >= _LIKELY


def says_nothing_else(value: str, new: str, old: str) -> bool:
    """ "Make it 3 lines" is about the reply, though the statement before it had a figure too."""
    return topic(value.replace(new, " ")) <= topic(f"{old} {_FIGURE.sub(' ', old)} name called spelt spelled sorry")
