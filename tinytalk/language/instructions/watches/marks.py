"""Marks and turns of phrase that a reply must do without."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from tinytalk.language.instructions.manner import Mark
from tinytalk.language.instructions.watches.watch import Breach, Sight, is_exact
from tinytalk.language.sentences import sentence_spans
from tinytalk.language.vocabulary import MONTHS, NUMBERS, WEEKDAYS, any_of


@dataclass(frozen=True)
class _Sign:
    shows: str
    begun: str = "(?!)"
    """The end of a text that could still become it, or stop being it."""
    mend: str | Callable[[re.Match[str]], str | None] | None = None
    """One that gives back what it was given has found something else: the dash of a range."""
    barred: tuple[str, ...] = ()


def _sides(found: re.Match[str]) -> tuple[str, str]:
    """The rest of its line, before and after."""
    return found.string[: found.start()].rpartition("\n")[2], found.string[found.end() :].partition("\n")[0]


# What Unicode draws as a picture by default, and any sign with the selector that asks for one. Not ♯, ✓, → or ★.
_PICTURE = (
    "[\U0001f18e\U0001f191-\U0001f19a\U0001f1e6-\U0001f1ff\U0001f300-\U0001f64f\U0001f680-\U0001f6ff\U0001f7e0-\U0001f7f0"
    "\U0001f90c-\U0001f9ff\U0001fa70-\U0001faff⌚⌛⏩-⏬⏰⏳☔☕☹☺♿⚓⚡⚪⚫⚽⚾⛄⛅⛔⛪⛲⛳⛵⛺⛽✅✊✋✨❌❎❓-❕❗❤➕-➗⬛⬜⭐⭕]"
    "|[^\\s\ufe0f](?=\ufe0f)"
)
_EMOJI = f"(?>(?:{_PICTURE})(?:[\ufe0f\u20e3\U000e0020-\U000e007f]|\u200d.?)*)"
_IN_PLAIN_TYPE = dict(zip("✅✔☑❌❎✖➡⬅⬆⬇➕➖➗⭐", "✓✓✓✗✗×→←↑↓+−÷★", strict=True))


def _stands_for_a_word(sign: str, before: str, after: str) -> bool:
    in_a_cell = before.rstrip().endswith("|") and after.lstrip().startswith("|")
    alone = (before.endswith("*") and after.startswith("*")) or (sign in "👍👎" and not (before + after).strip())
    in_a_sentence = before[-1:].isalnum() and re.match(r"(?:by|from|means|is|if|or)\b", after)
    return bool(in_a_cell or alone or in_a_sentence or re.search(r"\b(?:the|an?|I|or)\Z", before))


def _without_emoji(found: re.Match[str]) -> str:
    """One that says something leaves a plain sign, or its name."""
    before, after = _sides(found)
    lead, trail, signs = found["lead"], found["trail"], [emoji[0] for emoji in re.findall(_EMOJI, found["run"])]
    plain = "".join(_IN_PLAIN_TYPE.get(sign, sign if sign < "⌀" or sign in "♠♣♥♦♀♂" else "") for sign in signs)
    if not plain and _stands_for_a_word(signs[0], before, after):
        plain = f"({', '.join(unicodedata.name(sign, 'emoji').lower() for sign in signs)})"
    if plain:
        return f"{lead}{plain}{trail}"
    if not lead and re.search(r"(?:^|\s)[*_(\[\"“]*\Z", before):
        return ""
    if not before.strip():
        return lead
    return trail or " " * (after[:1].isalnum() and bool(lead or before[-1].isalnum()))


_POINT = re.compile(
    rf"\d|\b{any_of(NUMBERS | WEEKDAYS | MONTHS | {'noon', 'midnight', 'dawn', 'dusk', 'am', 'pm'})}\b", re.I
)


def _without_dash(found: re.Match[str]) -> str:
    """A comma between plain words. A range or an empty cell keeps its dash, and in doubt it is only shortened."""
    before, after = _sides(found)
    left, right = before.rpartition(" ")[2], after.partition(" ")[0]
    points = [bool(_POINT.search(word)) for word in (left, right)]
    if all(points) or left.endswith("|") or right.startswith("|"):
        return found[0]
    plain = not any(points) and re.search(r"[^\W\d][*_)\"”]*\Z", left) and right.lstrip('*_"“')[:1].islower()
    return ", " if plain else found[0].replace("—", "–")


def _without_exclamation(found: re.Match[str]) -> str:
    """Only one that ends a sentence: not that of ":q!", "5!", "n!", "println! takes" or "Yahoo! Finance"."""
    before, after = _sides(found)
    word = re.sub(rf"(?: ?{_EMOJI})+\Z", "", before).rpartition(" ")[2].strip('*_"“”()[]')
    worded = re.fullmatch(r"(?:[^\W\d_]{2,}|\w+[-'’—–][\w'’—–-]+|I|\d{4}|[$£€][\d.,]+|[\d.,]+[%°a-zA-Z]+)[?.]*", word)
    ends = re.match(rf"[*_\"”')]*(?:\Z|{_EMOJI}|\s+(?![\sa-z=+×/]))|\?", after)
    if not worded or not ends or word in ("Yahoo", "Jeopardy", "Wham", "Panic", "wq"):
        return found[0]
    return "" if before.endswith(("?", ".")) or after.startswith("?") else "."


def _without_semicolon(found: re.Match[str]) -> str | None:
    """Among commas it groups them, and another comma would not."""
    before, _ = _sides(found)
    if re.search(r"[={}<>]|\w\(|&#?\w+\Z", before):
        return found[0]
    return None if "," in before.rpartition(". ")[2] else ","


_BOLD = re.compile(r"(?<![\w*])\*\*(?=\*?[^\s*/])(?:(?!\s\*\*)[^\n])*?(?<=[^\s(/])\*\*(?![\w*/])")
_CUT_SHORT = re.compile(r"(?<!\S)\*\*(?:[A-Z][^*\n]*)?\Z")


def _without_bold(found: re.Match[str]) -> str:
    """Only a pair, or one that the reply's end cut short: not "2**3" or "**kwargs"."""
    if _CUT_SHORT.match(found.string, found.start()):
        return ""
    pairs = _BOLD.finditer(found.string, found.string.rfind("\n", 0, found.start()) + 1)
    spans = (pair.span() for pair in pairs)
    return found[0][2:] if any(found.start() == first or found.end() == end for first, end in spans) else found[0]


def _without_asterisks(found: re.Match[str]) -> str:
    """Those of a list or of emphasis: not those of "2 * 3", "2*3" or "*.py"."""
    before, after = _sides(found)
    if not before.strip() and after.startswith(" "):
        return "-"
    opens = not before[-1:].isalnum() and re.match(r"[^\s./]", after) and "*" in after
    closes = before[-1:].strip() and not after[:1].isalnum() and "*" in before
    return "" if opens or closes else found[0]


def _without_bullet(found: re.Match[str]) -> str | None:
    """Pluses and minuses are pros and cons."""
    return None if re.search(r"(?m)^[ \t]*\+ ", found.string[: found.end()]) else ""


_LIST_MARKS = ("-", "* ", "•", "+", "#", *"123456789", *(f"**{digit}" for digit in "123456789"))
_I_AM = r"\b(?:(?:I|we)(?:['’](?:m|re|d)| am| are)?|my|our|please accept(?: my| our)?)"
_HOW = r"(?: (?:so|very|\w+ly|do|must|can only|want|would|like|to|sincere|sincerest|deepest))*"
_TAG = r"#(?![0-9a-fA-F]{3}\b|[0-9a-fA-F]{6}\b|endif|else)[^\W\d]\w*"
_SIGNS = {
    Mark.BULLETS: _Sign(
        r"^[ \t]*[-*•+][ \t]+(?=[^\s*-]|\*\*?\w)", r"^[ \t]*[-*•+][ \t*]*", _without_bullet, _LIST_MARKS
    ),
    Mark.NUMBERING: _Sign(
        r"^[ \t]*(?:#+ |\*\*)?\d{1,2}[.)][ \t]+", r"^[ \t]*(?:#+ ?|\*\*?)?(?:\d{1,2}[.)]?)?", None, _LIST_MARKS
    ),
    Mark.HEADINGS: _Sign(r"^#{1,6}[ \t]+(?![ \t]|of )", r"^#{1,6}[ \t]*(?:of?)?", ""),
    Mark.BOLD: _Sign(r"\*{2,3}", r"\*\*[^\n]*|\*", _without_bold),
    Mark.ASTERISKS: _Sign(r"\*+", r"\*[^\n]*", _without_asterisks),
    Mark.EMOJI: _Sign(
        rf"(?P<lead> ?)(?P<run>{_EMOJI}(?: ?{_EMOJI})*)(?P<trail> ?)",
        rf"(?: ?{_EMOJI})* ?[^\s\w.,]?|(?: ?{_EMOJI})* ?\d|(?: ?{_EMOJI})+ [a-z]{{1,5}}",
        _without_emoji,
    ),
    Mark.HASHTAGS: _Sign(rf"(?:^|(?<=[^\w\s,:#]) ){_TAG}(?: {_TAG})*(?= *$)", r"(?: ?#\w*)+", "", ("#",)),
    Mark.DASHES: _Sign(r" ?— ?", r" ?— ?\S*", _without_dash),
    Mark.EXCLAMATIONS: _Sign(r"!+", r"!+[*_\"”')]*\S?", _without_exclamation),
    Mark.SEMICOLONS: _Sign(r"(?<=\S);(?= [^\s)])", ";", _without_semicolon, (";",)),
    Mark.APOLOGIES: _Sign(
        rf"(?i)(?:{_I_AM}{_HOW} |(?:^|(?<=[.!?,] ))(?:so )?)(?:sorry|apologi[sz]e(?! to (?!you))|apolog(?:y|ies))\b"
        r"|\bwithout apolog\w+",
        rf"(?i:{_I_AM}{_HOW}(?:[ '’]\w*)?|\bplease(?: \w*)?|\b(?:so|without) \w*|\b[a-z]+)",
        None,
        ("I", "sorry", "apolog", "my ", "we ", "we'", "please accept", "without"),
    ),
}
_LONGEST_BEGUN = 200


@dataclass(frozen=True)
class MarksWatch:
    mark: Mark
    sources: str

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        sign, breaches = _SIGNS[self.mark], []
        tail = re.compile(rf"(?:{sign.begun}) *\Z", re.M).search(text, max(start, len(text) - _LONGEST_BEGUN))
        safe = tail.start() if tail and not ended else len(text)
        for found in re.compile(sign.shows, re.M).finditer(text, start):
            if found.end() > safe and (sign.mend is not None or not sign.barred):
                safe = min(safe, found.start())
                break
            mend = sign.mend(found) if callable(sign.mend) else sign.mend
            if mend != found[0] and not is_exact(text, found.start() + len(found[0].rstrip()) - 1, self.sources):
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
