"""Parting what is to be saved into one statement for each fact. No word of it is dropped but those that join them."""

import re
from dataclasses import replace

from tinytalk.language.dates import separate_plans
from tinytalk.language.facts.statements import split_clauses
from tinytalk.language.reader.reader import USUAL_CUT, ClauseReader
from tinytalk.language.secrets import holds_secret
from tinytalk.language.standalone import Statement, stand_alone

# A longer text is a note, and stays whole.
_LONGEST = 600
_MOST_LINES = 500
_TELLING, _PLAINLY_TELLING = 0.45, 0.9
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s+")
_ONLY_INTRODUCES = re.compile(r"\b(?:me|myself|remember|know|memor\w+|facts)\b.*:$", re.I)


def split(text: str, reader: ClauseReader, cut_at: float = USUAL_CUT) -> list[Statement]:
    return [
        replace(statement, text=part)
        for line in _listed(text, reader) or [text]
        for statement in _facts_in(line, reader, cut_at)
        for plan in separate_plans(statement.text)
        for part in split_clauses(plan)
    ]


def _facts_in(text: str, reader: ClauseReader, cut_at: float) -> list[Statement]:
    # A cut could part a secret from the word that shows it to be one.
    if len(text) > _LONGEST or "\n" in text or holds_secret(text):
        return [Statement(text)]
    clauses = reader.read(text, cut_at)
    # Amid chatter, a further clause is more often a flourish on the first fact than a second one.
    chatty = min(clause.telling for clause in clauses) < _TELLING
    wanted = [
        clause.telling >= (_PLAINLY_TELLING if chatty else _TELLING) and len(clause.words.split()) > 1
        for clause in clauses
    ]
    found = stand_alone(text, clauses, wanted, reader, whole=True)
    return found if len(found) > 1 else [Statement(text, (found[0] if found else clauses[0]).kind)]


def _listed(text: str, reader: ClauseReader) -> list[str]:
    """The lines of a list of facts. A recipe, an address or a list of things to pack is none."""
    lines = [line.rstrip() for line in text.split("\n") if line.strip()]
    if lines[1:] and _ONLY_INTRODUCES.search(lines[0]):
        lines = lines[1:]
    nested = any(line.endswith(":") or line.startswith(("```", "#", "|")) for line in lines)
    indents = {len(line) - len(line.lstrip()) for line in lines[1:]}
    if not 1 < len(lines) <= _MOST_LINES or nested or len(indents) > 1 or max(map(len, lines)) > _LONGEST:
        return []
    bullets = [_BULLET.match(line.lstrip()) for line in lines]
    # Without bullets, a line that stops in mid-sentence was only wrapped.
    if not all(bullets) and any(len(line) > 60 and line[-1] not in ".!?" for line in lines[:-1]):
        return []
    items = [line.lstrip()[b.end() if b else 0 :] for line, b in zip(lines, bullets, strict=True)]
    telling = sum(len(item.split()) > 1 and reader.read_whole(item).telling >= 0.4 for item in items)
    return items if 2 * telling > len(items) else []
