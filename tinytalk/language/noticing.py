"""What in an ordinary message seems worth keeping."""

import math
import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from tinytalk.language.clauses import ONLY_INTERJECTS
from tinytalk.language.facts.keys import PROFILE_KEYS
from tinytalk.language.facts.statements import read_facts
from tinytalk.language.intents.save_requests import is_a_request
from tinytalk.language.polarity import read_stance
from tinytalk.language.reader.gaps import QUOTED
from tinytalk.language.reader.kinds import ClauseKind
from tinytalk.language.reader.reader import ClauseReader, ReadClause
from tinytalk.language.sameness import gist
from tinytalk.language.sentences import sentence_spans, sentences, straighten
from tinytalk.language.standalone import Statement, stand_alone

LONGEST_NOTICED = 2000
"""A longer message is a paste, whose "I" need not be the person who sent it."""

# One clause has to be plainly telling. Beside it, others need less, since people tell several things at once.
_TELLING, _ALSO_TELLING = 0.7, -0.5
_BY_ITSELF, _BY_ITSELF_IF_ASKING = 0.4, 0.75
_A_WORD_BY_ITSELF = 0.9
_SHORTEST_TELLING_REQUEST = 8
_A_TASTE, _A_TASTE_FOR_A_TITLE = 2.5, 3.5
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
_POINTS_AT_THE_REPLY = re.compile(
    r"\b(?:lik|lov|prefer|hat|enjoy)\w* (?:it|th(?:at|is|ose)|(?:y|)our|how you|the \w+ one)\b"
)
# "…, who has asthma" and "when you write for me": a question would put its verb before the subject, or have its mark.
_ONLY_OPENS_AS_A_QUESTION = re.compile(
    r"(?:(?-i:who|which) (?!\w+ (?:i|you|we)\b)|(?:when|where) (?:i|you|we|s?he|they|my|our)\b)[^?]*$", re.I
)
_WONDERS = re.compile(r"why\b|(?:and )?tell me\b", re.I)
_A_TITLE = re.compile(r"(?<=[a-z] )[\"“‘'*]*(?!I\b)[A-Z]")
_OF_ONESELF = re.compile(r"\b(?:my|our|i|me)\b", re.I)
_FENCED = re.compile(r"^ {0,3}```.*?(?:^ {0,3}```|\Z)", re.S | re.M)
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
    own = own[opening.end() :] if (opening := ONLY_INTERJECTS.match(own)) and own[opening.end() :].strip() else own
    clauses = reader.read(own)
    asks_to_save, asks_to_forget = (
        max(clause.chances[kind] for clause in clauses) >= _ASKING for kind in (ClauseKind.SAVE, ClauseKind.FORGET)
    )
    scores = _scores(own, clauses, reader)
    best = max(score if " " in clause.words else -math.inf for score, clause in zip(scores, clauses, strict=True))
    if best < (_ALSO_TELLING if asks_to_save else _TELLING):
        return Noticed((), asks_to_save, asks_to_forget)
    wanted = [
        score == best or (score >= _ALSO_TELLING and _tells_by_itself(clause))
        for score, clause in zip(scores, clauses, strict=True)
    ]
    # A lone word tells something only as part of what went before it.
    for at, clause in enumerate(clauses):
        wanted[at] &= " " in clause.words or clause.telling >= _A_WORD_BY_ITSELF or (at > 0 and wanted[at - 1])
    found = stand_alone(own, clauses, wanted, reader)
    return Noticed(tuple({gist(each.text): each for each in found}.values()), asks_to_save, asks_to_forget)


def sentences_with_figures(message: str) -> list[str]:
    """Those in which the speaker states something."""
    own = _own_words(message) if len(message) <= LONGEST_NOTICED else ""
    found = (sentence for sentence in sentences(own) if re.search(r"\d", QUOTED.sub("", straighten(sentence))))
    return [s for s in found if len(s) <= _LONGEST_CLAUSE and not (is_a_request(s) or _ASSERTS_NOTHING.match(s))]


def _scores(text: str, clauses: Sequence[ReadClause], reader: ClauseReader) -> list[float]:
    """The log odds that each clause is worth keeping. Its sentence and its message have a say, in case of a bad cut."""
    spans, scores = sentence_spans(text), []
    message = _odds(reader.read_whole(text.strip()))
    for at, grouped in groupby(clauses, lambda clause: bisect(spans, (clause.start, math.inf)) - 1):
        words = text[slice(*spans[at])]
        sentence = -math.inf if _ASSERTS_NOTHING.match(words) else _odds(reader.read_whole(words))
        scores += [
            _odds(clause) / 2 + sentence / 4 + message / 4 + _for_a_taste(clause.words, words)
            if _could_tell(clause)
            else -math.inf
            for clause in grouped
        ]
    return scores


def _tells_by_itself(clause: ReadClause) -> bool:
    if clause.chances[ClauseKind.SAVE] >= _BY_ITSELF:
        return False
    return clause.telling >= _BY_ITSELF or any(
        fact.key in PROFILE_KEYS for fact in read_facts(clause.words.rstrip(","))
    )


def _odds(clause: ReadClause) -> float:
    return math.log(max(clause.telling, 1e-4) / max(1 - clause.telling, 1e-4))


def _for_a_taste(words: str, sentence: str) -> float:
    """A vector is mostly subject, so the reader underrates "I love…" on one that is usually only discussed."""
    titled = _A_TITLE.search(sentence)
    if (points := _POINTS_AT_THE_REPLY.search(words)) and not titled:
        return 0
    felt = any(
        claim.feeling and "i" in claim.words.split() for claim in read_stance(sentence if points else words).claims
    )
    return felt * (_A_TASTE_FOR_A_TITLE if titled else _A_TASTE)


def _own_words(message: str) -> str:
    handed_over = _NO_LONGER_THEIRS.search(straighten(message))
    own = message[: handed_over.start()] if handed_over else message
    return _PARAGRAPH.sub(lambda lines: "" if _is_pasted(lines[0]) else lines[0], _FENCED.sub("", own))


def _is_pasted(paragraph: str) -> bool:
    lines = paragraph.splitlines()
    return len(lines) > 1 and 2 * sum(bool(_CODE.search(line)) for line in lines) >= len(lines)


def _could_tell(clause: ReadClause) -> bool:
    """Not when most of it is a quotation, code or a path. A request has to tell something in passing."""
    if ONLY_INTERJECTS.fullmatch(clause.words):
        return False
    if is_a_request(clause.words) and not _ONLY_OPENS_AS_A_QUESTION.match(clause.words):
        own = QUOTED.sub("", straighten(clause.words))
        in_passing = (
            len(own.split()) >= _SHORTEST_TELLING_REQUEST and _OF_ONESELF.search(own) and not _WONDERS.match(own)
        )
        return max(clause.telling if in_passing else 0, clause.chances[ClauseKind.WISH]) >= _BY_ITSELF_IF_ASKING
    quoted = sum(len(found[0]) for found in QUOTED.finditer(straighten(clause.words)))
    quoted += sum(len(word) for word in clause.words.split() if word.count("/") > 1)
    return 4 * quoted < 3 * len(clause.words) and len(clause.words) <= _LONGEST_CLAUSE
