"""Making clauses able to stand alone, in the person's own words.

Only a subject is ever added, and only one from the same message. Where it is not plain which, the clauses stay
together.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile

from tinytalk.language.clauses import LEAD_IN, ONLY_INTERJECTS, VERB
from tinytalk.language.intents.save_requests import is_a_request
from tinytalk.language.people import Someone, mentions
from tinytalk.language.polarity import read_stance
from tinytalk.language.reader.kinds import ClauseKind
from tinytalk.language.reader.reader import ClauseReader, ReadClause
from tinytalk.language.sentences import straighten

_HARDLY_LEANS, _LEANS, _SURELY_LEANS = 0.15, 0.5, 0.97
_MAY_TELL, _PLAINLY_TELLING = 0.2, 0.9
# A doubtful cut would leave half a fact in each memory.
_SURELY_APART = 0.65
_JOINER = re.compile(
    r"(?:(?:and|(?-i:n)|but|so|plus|also|then|though|although|because|cos|as(?= i\b)|&|[-–—]),?\s+)+", re.I
)
_PERSON = re.compile(r"\b(?:(?P<subject>she|he)(?P<short>'?s|'ll|'d)?|(?P<owner>his|her(?= \w))|him|her)\b", re.I)
_THING = re.compile(r"\b(?:it|its|they|them|their|theyre|there|which|that|both|one)\b", re.I)
_POINTS_BACK = re.compile(
    r"^(?:it|its|they|theyre|both|\w+ed (?:everything|it all) (?:over )?to)\b|\b(?:them|they|their)\b"
    r"|\b(?:it|there)\W*(?:\w+ )?(?:$|any ?more|now|these days|lately)",
    re.I,
)
_RELATIVE = re.compile(r"who(?P<short>'?s)?\b", re.I)
_OWN_SUBJECT = re.compile(r"(?:i|im|ive|id|we|weve|my|our)\b", re.I)
_MY_OWN = re.compile(r"(?:i|im|ive|my|our)\b", re.I)
_HAS_SUBJECT = re.compile(rf"(?:[\w.'-]+ ){{1,4}}(?:{VERB}|will|can|left)\b", re.I)
_ONLY_A_SUBJECT = re.compile(r"(?:my|our|the)(?: [\w'-]+){1,2},(?: [\w.'-]+){1,4},", re.I)
_DEPENDS = re.compile(r"that (?:i|we|my|our)\b|\w+ed by\b", re.I)
_OWNS = re.compile(r"'s (?!(?:an?|the|my|our|in|at|on|from|not|got|been|\w+ing|\w+ed|\d+)\b)(?:\w+ \w|\w+\W*$)", re.I)
_NOT_OF_ANOTHER = re.compile(r"(?:am|have|do)(?:n'?t)?\b", re.I)
_OPENS_THE_NEXT = re.compile(r" (?:oh|and (?:btw|also|oh|fyi|by the way)),?$")
_A_TAIL = re.compile(r"(?:only|just|with|for|at|in|on|to|from|same|mostly|usually|no|not|too|is|has|\d)\b", re.I)
_SPEAKER = re.compile(r"(?P<who>i|we) (?P<verb>\w+)?", re.I)
_OPENS_WITH_VERB = re.compile(
    rf"(?:(?:also|now|still|just) )?(?:{VERB}|am|\w{{2,}}ed|\w+n'?t|got|can"
    rf"|\w{{3,}}s(?= (?:with|every|each|no|\d+|on|at|to|the|an?|me|us)\b)) ",
    re.I,
)
_OF_THE_PRESENT = re.compile(r"\b(?:now|lately|recently|these days|any ?more|tastes?)\b", re.I)
_A_REMARK = re.compile(r"(?:the|there|such|so|what an?|that)\b", re.I)
_NOTHING_BY_ITSELF = re.compile(r"\b(?:used to|no longer)\b", re.I)


@dataclass(frozen=True)
class Statement:
    text: str
    kind: ClauseKind = ClauseKind.FACT
    about: tuple[str, ...] = ()
    """Names and relations that the message gave for its subject."""
    said: datetime | None = None
    """None means just now."""


@dataclass(frozen=True)
class _Run:
    """Clauses that stay together."""

    start: int
    end: int
    kind: ClauseKind
    opening: str = ""
    """Takes the place of the text before `start`."""
    about: tuple[str, ...] = ()


def stand_alone(
    text: str, clauses: Sequence[ReadClause], wanted: Sequence[bool], reader: ClauseReader, *, whole: bool = False
) -> list[Statement]:
    """One statement for each wanted clause. With `whole`, the others are not dropped, and go with their neighbour."""
    runs: list[_Run] = []
    for at, clause in enumerate(clauses):
        if not wanted[at]:
            if runs and (whole or (wanted[at - 1] and _completes(clauses[at - 1], clause))):
                runs[-1] = replace(runs[-1], end=clause.end)
        elif whole and not runs:
            runs.append(_Run(clauses[0].start, clause.end, clause.kind))
        elif run := _alone(text, clauses[: at + 1], wanted, reader):
            runs.append(run)
        else:
            leant_on = (c for c in reversed(clauses[:at]) if c is clauses[0] or not _leans(c, reader))
            first = clauses[at - 1] if wanted[at - 1] else next(leant_on)
            joined = [run for run in runs if run.end > first.start]
            run = joined[0] if joined else _Run(_after_joiner(first), first.end, clause.kind)
            kind = ClauseKind.CHANGE if clause.kind is ClauseKind.CHANGE else run.kind
            runs[len(runs) - len(joined) :] = [replace(run, end=clause.end, kind=kind)]
    return [Statement(_tidy(run.opening + text[run.start : run.end]), run.kind, run.about) for run in runs]


def _alone(text: str, clauses: Sequence[ReadClause], wanted: Sequence[bool], reader: ClauseReader) -> _Run | None:
    """The last clause by itself, or None if it has to stay with what came before."""
    *earlier, clause = clauses
    run = _Run(_after_joiner(clause), clause.end, clause.kind)
    if not earlier:
        return run
    words, before = straighten(text[run.start : run.end]), earlier[-1]
    follows_on = wanted[len(earlier) - 1] and before.words[-1] not in ".!?"
    if follows_on and (clause.apart < _SURELY_APART or before.words.endswith(":") or _is_a_scrap(words)):
        return None
    if before.words[-1] not in ".!?" and _is_half_a_sentence(before, clause, words, follows_on):
        return None
    if _leans(clause, reader):
        subject = _meant(words, earlier, reader)
        return _with_subject(run, words, subject) if subject else None
    same_sentence = takewhile(lambda c: c.words[-1] not in ".!?", reversed(earlier))
    if any(_NOTHING_BY_ITSELF.search(c.words) for c in same_sentence):
        return None
    if (follows_on and _is_other_half(before, clause, words)) or any(_goes_on_about(words, c) for c in earlier):
        return None
    speaker = _SPEAKER.match(straighten(text[_after_joiner(before) : before.end]))
    if speaker and speaker["verb"] and follows_on and not _OWN_SUBJECT.match(words):
        if words.lower().startswith("with "):
            return replace(run, opening=f"{speaker[0]} ")
        if _OPENS_WITH_VERB.match(words):
            return replace(run, opening=f"{speaker['who']} ")
    if not wanted[len(earlier) - 1] or _OWN_SUBJECT.match(words):
        return run
    if follows_on and _OPENS_WITH_VERB.match(words) and any(mentions(c.words, reader) for c in earlier):
        subject = _meant(words, earlier, reader)
        return _with_subject(run, words, subject) if subject else None
    # A fragment stands alone only if it plainly does: "two cats" does, and "only for the family" does not.
    plainly = clause.telling >= _PLAINLY_TELLING and clause.leans < _HARDLY_LEANS and not _A_TAIL.match(words)
    return run if plainly or _HAS_SUBJECT.match(words) or mentions(words[:25], reader) else None


def _goes_on_about(words: str, earlier: ReadClause) -> bool:
    """What follows "I used to" is its other half, and a remark after a taste is only the reason for it."""
    speaks_of_self = _OWN_SUBJECT.match(words)
    if _NOTHING_BY_ITSELF.search(earlier.words):
        return bool(_OF_THE_PRESENT.search(words) or read_stance(words).updates or not speaks_of_self)
    is_taste = any(claim.feeling for claim in read_stance(earlier.words).claims)
    return is_taste and not speaks_of_self and bool(_A_REMARK.match(words))


def _completes(before: ReadClause, clause: ReadClause) -> bool:
    """ "…but it is off" or "…, a whippet called Moss" tells little alone, and is part of what the one before tells."""
    if before.words[-1] in ".!?" or is_a_request(clause.words):
        return False
    joined = clause.words.lower().startswith(("and ", "n ", "but "))
    if joined and _POINTS_BACK.search(_bare(clause)):
        return True
    if joined and not _OWN_SUBJECT.match(_bare(clause)) and clause.telling >= _MAY_TELL:
        return True
    if _ONLY_A_SUBJECT.fullmatch(_bare(before)) and not _HAS_SUBJECT.match(_bare(before)):
        return clause.leans >= _HARDLY_LEANS and _bare(clause) == straighten(clause.words)
    return clause.apart < _SURELY_APART and clause.telling >= _MAY_TELL


def _is_half_a_sentence(before: ReadClause, clause: ReadClause, words: str, follows_on: bool) -> bool:
    """ "…and my own two feet" and "…, coached by Ama" make no sense without what they follow, wanted or not."""
    if is_a_request(before.words) or ONLY_INTERJECTS.fullmatch(before.words):
        return False
    if before.words.endswith(":") and len(before.words.split()) < 3 and not LEAD_IN.fullmatch(f"{before.words} "):
        return True
    in_doubt = clause.apart < _SURELY_APART or (not follows_on and _OPENS_WITH_VERB.match(words))
    return bool(_DEPENDS.match(words) or (clause.words.lower().startswith(("and ", "n ")) and in_doubt))


def _is_a_scrap(words: str) -> bool:
    count = len(words.split())
    return count < 2 or (count < 3 and "'s " in words) or (count < 4 and words[0].isdigit())


def _is_other_half(before: ReadClause, clause: ReadClause, words: str) -> bool:
    """In "sold the van and got a hatchback", what went and what came are one change."""
    both_change = before.kind is clause.kind is ClauseKind.CHANGE
    return both_change and bool(_OPENS_WITH_VERB.match(words) or _NOTHING_BY_ITSELF.search(words))


def _leans(clause: ReadClause, reader: ClauseReader) -> bool:
    words = _bare(clause)
    if _RELATIVE.match(words) or words.lower().startswith(("which ", "where ")):
        return True
    if pronoun := _PERSON.search(words):
        return not mentions(words[: pronoun.start()], reader)
    names_its_own = _MY_OWN.match(words) or any(each.start == 0 for each in mentions(words[:25], reader))
    has_subject = names_its_own and not _THING.search(words)
    return clause.leans >= (_SURELY_LEANS if has_subject else _LEANS) or bool(_POINTS_BACK.search(words))


def _meant(words: str, earlier: Sequence[ReadClause], reader: ClauseReader) -> Someone | None:
    """The one person whom a leaning clause can be about."""
    pronoun = _PERSON.search(words)
    opens_with_it = (pronoun and not pronoun.start() and (pronoun["subject"] or pronoun["owner"])) or _RELATIVE.match(
        words
    )
    if not opens_with_it and (pronoun or not _OPENS_WITH_VERB.match(words) or _NOT_OF_ANOTHER.match(words)):
        return None
    gender = pronoun and ("she" if pronoun[0].lower().startswith(("she", "her")) else "he")
    found = [(c, m) for c in earlier for m in mentions(c.words, reader) if not gender or m.could_be(gender)]
    if not found:
        return None
    clause, last = found[-1]
    # In "Ravi's boy is ill, he's 4", it is not Ravi who is 4.
    if _OWNS.match(straighten(clause.words), last.start + len(last.words)):
        return None
    between = earlier[earlier.index(clause) + 1 :]
    if not pronoun and not all(_leans(c, reader) or _OPENS_WITH_VERB.match(_bare(c)) for c in between):
        return None
    only_one = all(set(other.tags) & set(last.tags) for _, other in found)
    is_subject = clause.start + last.start == _after_joiner(clause) and sum(c is clause for c, _ in found) == 1
    return last if is_subject or (only_one and opens_with_it) else None


def _with_subject(run: _Run, words: str, subject: Someone) -> _Run:
    run = replace(run, about=subject.tags)
    pronoun = _PERSON.match(words) or _RELATIVE.match(words)
    if pronoun is None:
        return replace(run, opening=f"{subject.words} ")
    short = (pronoun["short"] or "").lower().lstrip("'")
    had = re.match(r" (?:got|been|had|gone|\w+ed (?:an?|the|to|from|his|her))\b", words[pronoun.end() :])
    ending = {"": "", "s": " has" if had else " is", "ll": " will", "d": "'d"}[short]
    opening = subject.words + ("'s" if pronoun.groupdict().get("owner") else ending)
    return replace(run, start=run.start + pronoun.end(), opening=opening)


def _bare(clause: ReadClause) -> str:
    return straighten(clause.words[_after_joiner(clause) - clause.start :])


def _after_joiner(clause: ReadClause) -> int:
    joiner = _JOINER.match(clause.words)
    lead_in = LEAD_IN.match(clause.words, joiner.end() if joiner else 0)
    skipped = lead_in.end() if lead_in and "now" not in lead_in[0].lower() else joiner.end() if joiner else 0
    return clause.start + (skipped if skipped < len(clause.words) else 0)


def _tidy(text: str) -> str:
    return _OPENS_THE_NEXT.sub("", text.strip()).rstrip(",;:-–— ")
