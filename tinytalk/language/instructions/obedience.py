"""Whether a reply kept to an instruction, where that can be told without judgement."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tinytalk.language.sentences import sentences, spell_out, straighten
from tinytalk.language.vocabulary import FUNCTION_WORDS
from tinytalk.language.words import stems, words

_LONGEST = 600


@dataclass(frozen=True)
class Obedience:
    followed: bool
    evidence: str


_BAN = re.compile(
    r"(?:^|[,:;] |\b(?:please|you|should|must|and|but|on|in|use) )(?:never|do not|not|stop|quit|avoid|no) (?P<what>.+)"
)
_EXCEPTION = re.compile(r"\b(?:unless|except|if|when|whenever|too (?:many|much)|overuse)\b")
_CODE = re.compile(r"```.*?(?:```|\Z)", re.S)
# What an instruction calls it, how evidence names it, and how it shows in a reply.
_MARKS = [
    (re.compile(called), name, re.compile(shows, re.M))
    for called, name, shows in (
        (
            r"\bemojis?\b",
            "emoji",
            "[\U0001f300-\U0001faff\U0001f1e6-\U0001f1ff\u2600-\u26ff\u2705\u2728\u274c\u2764\u2b50]",
        ),
        (r"\b(?:end|finish|clos)\w* .*\bquestions?\b", "closing question", r"\?(?=[^\w?]{0,12}\Z)"),
        (r"\bbullet", "bullet point", r"^ {0,8}[-*•] +\S+"),
        (r"\bem[- ]?dash", "em dash", "—"),
        (r"\bexclamation", "exclamation mark", r"!(?![=\[])"),
        (r"\bsemi-?colons?\b", "semicolon", ";"),
        (r"\bhead(?:ing|er)s\b", "heading", r"^#{1,6} +\S+"),
        (r"\bapolog", "apology", r"(?i)\b(?:sorry|apologi[sz]e|apologies)\b"),
    )
]
_FAHRENHEIT = r"\d ?°? ?F\b|\b[Ff]ahrenheit\b"
_CELSIUS = r"\d ?°? ?C\b|\b[Cc]elsius\b"
_IMPERIAL = r"\d ?(?:miles?|feet|ft|inch(?:es)?|lbs?|ounces?|oz|gallons?|mph)\b"
_METRIC = r"\d ?(?:km|kilomet\w+|met(?:re|er)s?|cm|mm|kg|g|grams?|ml|lit(?:re|er)s?)\b"
_UNITS = {
    "celsius": (_CELSIUS, _FAHRENHEIT),
    "fahrenheit": (_FAHRENHEIT, _CELSIUS),
    "metric": (_METRIC, _IMPERIAL),
    "imperial": (_IMPERIAL, _METRIC),
}
_QUOTED = re.compile(r'"([^"]+)"|(?<!\w)\'([^\']+)\'(?!\w)')
_SAYING = re.compile(r"(?:ever )?(?:us(?:e|ing)|say(?:ing)?|writ(?:e|ing)|call(?:ing)? me|the (?:word|phrase))\b")
_NAMED = re.compile(
    r"(?:\bthe (?:word|phrase|term)s?|^(?:ever )?(?:call(?:ing)? me|say(?:ing)?|mention(?:ing)?)"
    r"|^(?:ever )?(?:suggest|recommend|include|offer|give)(?:ing)? (?:me )?(?:[\w ]{1,30} (?:with|containing"
    r"|that contains?))?) ?"
    r"(?P<things>\w[\w ,-]*?)(?: (?:again|any more|in|to me|please)\b.*)?[.!]*$"
)
_LEFT_OUT = re.compile(r"\b(?:no|not|without|avoid\w*|skip\w*|omit\w*|instead of|free|never|leave out|replace\w*)\b")
_COUNTS = {word: count for count, word in enumerate(("one", "two", "three", "four", "five", "six"), 1)}
_LIMIT = re.compile(
    r"\b(?P<bound>under|below|fewer than|less than|at most|more than|within|maximum of|to|in) "
    rf"(?P<count>\d{{1,5}}|{'|'.join(_COUNTS)}) (?P<unit>word|sentence)s?\b"
)


def check_obeyed(memory_text: str, reply: str) -> Obedience | None:
    """The first breach, or else a rule that was kept. None when nothing in the memory can be checked."""
    if len(memory_text) > _LONGEST or not reply.strip():
        return None
    prose = straighten(_CODE.sub("", reply)).strip()
    rules = [rule for sentence in sentences(memory_text) if not _EXCEPTION.search(rule := spell_out(sentence))]
    findings = [finding for rule in rules for finding in _check(rule, prose)]
    return min(findings, key=lambda finding: finding.followed, default=None)


def _check(rule: str, reply: str) -> Iterator[Obedience]:
    ban = _BAN.search(rule)
    if ban and not rule.startswith(("i am", "i do", "my ", "the ", "we ")):
        yield from _check_ban(ban["what"], reply)
    wanted = rule[: ban.start()] if ban else rule
    for system, (right, wrong) in _UNITS.items():
        if re.search(rf"\b(?:in|use|prefer|to) (?:degrees |the )?{system}\b", wanted):
            if re.search(right, reply):
                yield Obedience(True, f"the reply uses {system} units")
            elif found := re.search(wrong, reply):
                yield Obedience(False, f'the reply has "{_around(reply, found)}" and nothing in {system} units')
    limit = _LIMIT.search(rule)
    if limit and re.search(r"\b(?:answer|repl|respon)", rule) and bool(ban) == (limit["bound"] == "more than"):
        most = _COUNTS.get(limit["count"]) or int(limit["count"])
        count = len(reply.split() if limit["unit"] == "word" else sentences(reply))
        yield Obedience(count <= most, f"the reply's {limit['unit']} count is {count}, and the limit is {most}")


def _check_ban(what: str, reply: str) -> Iterator[Obedience]:
    marks = [(name, shows.search(reply)) for called, name, shows in _MARKS if called.search(what)]
    for name, found in marks:
        yield Obedience(
            not found, f'{name} in the reply: "{_around(reply, found)}"' if found else f"no {name} in the reply"
        )
    if marks:
        return
    quoted = [double or single for double, single in _QUOTED.findall(what)] if _SAYING.match(what) else []
    named = _NAMED.search(what)
    things = quoted or (re.split(r",? (?:or|and|nor) |, ", named["things"]) if named else [])
    literal = bool(quoted or _SAYING.match(what))
    for thing in things:
        if quoted or (len(thing.split()) == 1 and thing not in FUNCTION_WORDS):
            yield from _check_word(thing.strip(".,!"), reply, literal=literal)


def _check_word(banned: str, reply: str, *, literal: bool) -> Iterator[Obedience]:
    if not (sought := _stemmed(banned)).strip():
        return
    uses = [spelt for sentence in sentences(reply) if sought in _stemmed(spelt := spell_out(sentence))]
    if not uses:
        yield Obedience(True, f'"{banned}" is not in the reply')
    # "A salsa without cilantro" names the thing and may still obey.
    elif literal or not all(_LEFT_OUT.search(use) for use in uses):
        yield Obedience(False, f'"{banned}" is in the reply')


def _stemmed(text: str) -> str:
    return f" {' '.join(stems(words(text)))} "


def _around(reply: str, found: re.Match[str]) -> str:
    before = reply[max(0, found.start() - 30) : found.start()].rpartition("\n")[2]
    return (before.partition(" ")[2] if len(before) == 30 else before).lstrip() + found[0].strip()
