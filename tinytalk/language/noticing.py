"""What in an ordinary message seems worth keeping."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from tinytalk.language.reader.gaps import QUOTED
from tinytalk.language.reader.kinds import ClauseKind
from tinytalk.language.reader.reader import ClauseReader, ReadClause
from tinytalk.language.sameness import gist
from tinytalk.language.sentences import sentence_spans, straighten
from tinytalk.language.standalone import Statement, stand_alone

LONGEST_NOTICED = 2000
"""A longer message is a paste, whose "I" need not be the person who sent it."""

# One clause has to be plainly telling. Beside it, others need less, since people tell several things at once.
_TELLING, _ALSO_TELLING = 0.68, 0.4
_ASKING = 0.7
_LONGEST_CLAUSE = 400

# Nothing after one of these is the person speaking of their own life.
_NO_LONGER_THEIRS = re.compile(
    r"\b(?:translate|proofread|rewrite|rephrase|reword|correct|fix|edit|improve|summari[sz]e|continue|reply to"
    r"|polish|shorten|wrote|writes|sent|reads|sentence|e-?mail|message|draft|grammar)\b[^.?!:\n]{0,60}:\s"
    r"|\b(?:make|turn|put|tidy|check|word|shorten) (?:this|these)\b[^.?!:\n]{0,40}:\s"
    r"|(?:^|(?<=[.!?,] ))(?:(?:now|ok|okay|so|please|just) )?(?:imagine|suppose|pretend|hypothetically"
    r"|role-? ?play|act as|let'?s (?:say|pretend|play|imagine|assume|role)|say (?:i|my|we)\b"
    r"|in (?:this|my|the|our) (?:story|game|scenario|novel|dream))",
    re.I,
)
# A condition, hearsay, or a statement turned into a question by its mark alone.
_ASSERTS_NOTHING = re.compile(
    r"(?:if|unless|(?:he|she|they) (?:said|says|claims?|thinks?))\b|(?:i|we) [^,;]{1,25}\?$", re.I
)
_PARAGRAPH = re.compile(r"(?:[^\n]*\S[^\n]*(?:\n|\Z))+")
_CODE = re.compile(r"[{}=\\|]|;$|\w[(\[]|\w_\w|\./|/\w+/|^\s{2,}[^\s*•-]|^\t|^[A-Z]{3,}\b|\]:?$")


@dataclass(frozen=True)
class Noticed:
    statements: tuple[Statement, ...] = ()
    asks_to_save: bool = False
    """In words that no pattern for a command knows; likewise the next."""
    asks_to_forget: bool = False


def notice(message: str, reader: ClauseReader) -> Noticed:
    if len(message) > LONGEST_NOTICED or not (own := _own_words(message)).strip():
        return Noticed()
    clauses = _by_sentence(own, reader.read(own), reader)
    chances = [clause.telling if _could_tell(clause) else 0.0 for clause in clauses]
    asks_to_save, asks_to_forget = (
        max(clause.chances[kind] for clause in clauses) >= _ASKING for kind in (ClauseKind.SAVE, ClauseKind.FORGET)
    )
    if max(c * (len(clause.words.split()) > 1) for c, clause in zip(chances, clauses, strict=True)) < (
        _ALSO_TELLING if asks_to_save else _TELLING
    ):
        return Noticed((), asks_to_save, asks_to_forget)
    found = stand_alone(own, clauses, [chance >= _ALSO_TELLING for chance in chances], reader)
    return Noticed(tuple({gist(each.text): each for each in found}.values()), asks_to_save, asks_to_forget)


def _by_sentence(text: str, clauses: Sequence[ReadClause], reader: ClauseReader) -> list[ReadClause]:
    """A sentence may tell something though none of its clauses does alone, or assert none of them."""
    starts = [start for start, _ in sentence_spans(text)]
    found = []
    for _, grouped in groupby(clauses, lambda clause: bisect(starts, clause.start)):
        parts = list(grouped)
        if _ASSERTS_NOTHING.match(text, parts[0].start, parts[-1].end):
            parts = [replace(part, chances=dict.fromkeys(ClauseKind, 0.0)) for part in parts]
        elif parts[1:] and max(part.telling for part in parts) < _TELLING:
            whole = reader.read_whole(text[parts[0].start : parts[-1].end], parts[0].start)
            parts = [replace(whole, leans=parts[0].leans)] if whole.telling >= _TELLING else parts
        found += parts
    return found


def _own_words(message: str) -> str:
    handed_over = _NO_LONGER_THEIRS.search(straighten(message))
    own = message[: handed_over.start()] if handed_over else message
    return _PARAGRAPH.sub(lambda lines: "" if _is_pasted(lines[0]) else lines[0], own)


def _is_pasted(paragraph: str) -> bool:
    lines = paragraph.splitlines()
    return len(lines) > 1 and 2 * sum(bool(_CODE.search(line)) for line in lines) >= len(lines)


def _could_tell(clause: ReadClause) -> bool:
    """Not when most of it is a quotation or code."""
    quoted = sum(len(found[0]) for found in QUOTED.finditer(straighten(clause.words)))
    return 2 * quoted < len(clause.words) <= _LONGEST_CLAUSE
