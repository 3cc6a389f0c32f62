"""Marks and turns of phrase that a reply must do without."""

import re
from dataclasses import dataclass

from tinytalk.language.instructions.manner import Mark
from tinytalk.language.instructions.watches.watch import Breach, Sight, is_exact
from tinytalk.language.sentences import sentence_spans


@dataclass(frozen=True)
class _Sign:
    shows: str
    begun: str = "(?!)"
    """The end of a text that could still become it."""
    mend: str | None = None
    barred: tuple[str, ...] = ()


_EMOJI = (
    "[\U0001f000-\U0001faff\u2600-\u27bf\u2b50\u2b55\u2b05-\u2b07\u231a\u231b\u23e9-\u23fa\u203c\u2049]"
    "[\ufe0f\u200d\U000e0020-\U000e007f]*|\ufe0f?\u20e3"
)
_LIST_MARKS = ("-", "* ", "•", "+", "#", *"123456789", *(f"**{digit}" for digit in "123456789"))
_I_AM = r"\b(?:(?:I|we)(?:['’](?:m|re|d)| am| are)?|my|our|please accept(?: my| our)?)"
_HOW = r"(?: (?:so|very|\w+ly|do|must|can only|want|would|like|to|sincere|sincerest|deepest))*"
_SIGNS = {
    Mark.BULLETS: _Sign(r"^[ \t]*[-*•+][ \t]+", r"^[ \t]*[-*•+]", "", _LIST_MARKS),
    Mark.NUMBERING: _Sign(
        r"^[ \t]*(?:#+ |\*\*)?\d{1,2}[.)][ \t]+", r"^[ \t]*(?:#+ ?|\*\*?)?(?:\d{1,2}[.)]?)?", None, _LIST_MARKS
    ),
    Mark.HEADINGS: _Sign(r"^#{1,6}[ \t]+", r"^#{1,6}", ""),
    Mark.BOLD: _Sign(r"(?<![\d*])\*\*(?=\S)|(?<=[^\s*])\*\*(?!\d)", r"\*+", ""),
    Mark.EMOJI: _Sign(rf"^(?:(?:{_EMOJI}) ?)+|(?: ?(?:{_EMOJI}))+", mend=""),
    Mark.HASHTAGS: _Sign(r" ?(?<!\S)#(?![0-9a-fA-F]{6}\b)[^\W\d]\w*", r" ?#", "", ("#",)),
    Mark.DASHES: _Sign(r"(?<=\S)(?: ?— ?|(?<!\d) – | -- )", r" ?[—–]| --?", ", "),
    Mark.EXCLAMATIONS: _Sign(r"(?<![\s<#(])!+(?![=\[])", mend="."),
    Mark.SEMICOLONS: _Sign(";", mend=",", barred=(";",)),
    Mark.APOLOGIES: _Sign(
        rf"(?i)(?:{_I_AM}{_HOW} |(?:^|(?<=[.!?,] ))(?:so )?)(?:sorry|apologi[sz]e(?! to (?!you))|apolog(?:y|ies))\b"
        r"|\bwithout apolog\w+",
        rf"(?i:{_I_AM}{_HOW}(?:[ '’]\w*)?|\bplease(?: \w*)?|\b(?:so|without) \w*|\b[a-z]+)",
        None,
        ("I", "sorry", "apolog", "my ", "we ", "we'", "please accept", "without"),
    ),
}
_LONGEST_BEGUN = 60


@dataclass(frozen=True)
class MarksWatch:
    mark: Mark
    sources: str

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        sign, safe, breaches = _SIGNS[self.mark], len(text), []
        tail = re.compile(rf"(?:{sign.begun}) *\Z", re.M).search(text, max(start, len(text) - _LONGEST_BEGUN))
        if tail and not ended:
            safe = tail.start()
        for found in re.compile(sign.shows, re.M).finditer(text, start):
            if not ended and found.end() >= len(text.rstrip(" ")) and not sign.barred:
                safe = min(safe, found.start())
            elif not is_exact(text, found.end() - 1, self.sources):
                mend = "" if text[found.start() - 1 : found.start() + 1] in ("?!", ".!") else sign.mend
                lead = _ordinal(text[: found.start()]) if sign.barred is _LIST_MARKS else ""
                breaches.append(Breach(found.start(), found.end(), self.mark, sign.barred, mend, lead=lead))
        return Sight(tuple(breaches), safe)


def _ordinal(before: str) -> str:
    """A model that is only denied "1." finds another mark for its list. One that has said "First," writes prose."""
    return next((word for word in ("First,", "Second,", "Third,") if word not in before), "Also,")


_ASKS = re.compile(r"\?[^\w?]{0,12}\Z")
_QUESTION_OPENERS = (
    *(
        "what",
        "how",
        "why",
        "which",
        "who",
        "where",
        "would",
        "could",
        "can ",
        "shall",
        "should",
        "will ",
        "do ",
        "did",
    ),
    *("does", "is ", "are ", "have ", "any", "want", "need"),
)
_ENOUGH_WORDS = 15


@dataclass(frozen=True)
class ClosingQuestionWatch:
    """Any sentence may turn out to be a question, and the last, so this reply is shown a sentence at a time."""

    sources: str

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        if is_exact(text, len(text.rstrip()) - 1, self.sources):
            return Sight((), len(text))
        # An emoji after the question mark is no new sentence.
        starts = [start + a for a, b in sentence_spans(text[start:]) if re.search(r"\w", text[start + a : start + b])]
        held = starts.pop() if starts and not ended else len(text)
        while starts and _ASKS.search(text, starts[-1], held):
            held = starts.pop()
        kept = max(start, len(text[:held].rstrip()))
        if not ended or held == len(text):
            return Sight((), len(text) if ended else kept)
        enough = len(text[:held].split()) >= _ENOUGH_WORDS
        barred = () if enough else (text[held:].split()[0], *_QUESTION_OPENERS)
        return Sight(
            (Breach(kept, len(text), f"a {Mark.CLOSING_QUESTION}", barred, "" if kept else None, tries=3),), len(text)
        )
