"""What the layout of a note says of its lines: a template's blanks and hints, and headings that are facts."""

import re
from collections.abc import Sequence

from tinytalk.language.vocabulary import MONTHS, WEEKDAYS
from tinytalk.language.words import words

VARIABLE = re.compile(r"\{\{[^{}\n]{0,200}\}\}|<%.{0,300}?%>|\$\{[^{}\n]{0,200}\}|\$FOAM_\w+")
QUERIES = ("dataview", "dataviewjs", "base", "query", "tasks")
"""A code block in one of these languages is a view of other notes."""

_LONGEST = 600
_BLANK = re.compile(
    rf"{VARIABLE.pattern}|!\[\[[^\[\]]*\]\]|(?<!\w)_{{3,}}(?!\w)"
    r"|(?<!\[)[\[<](?:[a-z /-]{3,60}|(?i:your|insert|enter|add|yyyy|dd)\b[^\[\]<>\d]{0,60})[\]>](?![\](])"
)
_ONLY_A_LABEL = re.compile(r"(?:[^:\d]{1,40}:)?[\W_]*(?:(?<= )[a-z]{1,7}|/ ?\d+)?")
_UNANSWERED = re.compile(r"[^:]{1,40}:\s*(?:[_*]?\((?:optional|[^()\d]* [^()\d]*)\)[_*]?|[-–—?….]+|TBD|TODO)", re.I)
_A_SAMPLE = re.compile(r"(?:\[ \] )?(?:task|item|goal|point|priority) \d", re.I)
_ASKS_FOR_AN_ENTRY = re.compile(
    r"\(.*\)\.?$|.*\?$|e\.g\.|(?:briefly )?(?:list|write|describe|fill|jot|reflect|summari[sz]e|capture|name"
    r"|(?:note|add|record|enter|put|paste|log) (?:down|any\w*|your|what|.*\bhere)|(?:use|update|replace) this)\b",
    re.I,
)
_A_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_A_POST = re.compile(r"[A-Z][^\d,:|]{2,60}(?:, | at | @ | [-–—|·] )[A-Z][^?]*")
_OF_WORK = re.compile(
    r"(?:(?:work|professional|relevant) )?(?:experience|(?:employment|career|work)(?: history)?)", re.I
)
_TO_THE_PRESENT = re.compile(r"\b(?:19|20)\d\d ?(?:[-–—]+|to) ?(?:present|now|current|date|today)\b", re.I)
_CALENDAR_WORDS = MONTHS | WEEKDAYS


def is_blank(text: str) -> bool:
    """Nothing has been filled in: "Sleep: [hours]", "Weight: ___ kg", "{{title}}"."""
    if len(text) > _LONGEST:
        return False
    rest, blanks = _BLANK.subn("", text)
    return bool((blanks and _ONLY_A_LABEL.fullmatch(rest)) or _UNANSWERED.fullmatch(text) or _A_SAMPLE.fullmatch(text))


def asks_for_an_entry(italics: str) -> bool:
    """Of a line that is all in italics. A warning or a caption may be set that way too, and is no hint."""
    return len(italics) <= _LONGEST and bool(_ASKS_FOR_AN_ENTRY.match(italics))


def without_variables(heading: str) -> str:
    rest, variables = VARIABLE.subn("", heading)
    return rest.strip(" -–—:,") if variables else heading


def job_label(headings: Sequence[str], text: str) -> str:
    """A CV shows which job is the present one by layout alone, and "Where do I work?" would never find it."""
    is_current = any(map(_OF_WORK.fullmatch, headings)) and _TO_THE_PRESENT.search(" ".join([*headings, text]))
    return "Current job: " if is_current else ""


def states_a_fact(heading: str) -> bool:
    """ "Surveyor, Halden Marine" and "Moved to Leeds in 2019" do. "Chapter 3" and "Monday 4 May 2026" do not."""
    told = [word for word in words(heading) if word.isalpha() and word not in _CALENDAR_WORDS]
    return len(told) > 1 and bool(_A_YEAR.search(heading) or _A_POST.fullmatch(heading))
