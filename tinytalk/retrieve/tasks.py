"""Which kinds of task a request is of."""

import re
from collections.abc import Collection

from tinytalk.facts.words import fold, terms
from tinytalk.retrieve.meaning import Meaning

_WORDINGS = {
    "writing": r"""draft\w* | compose | proofread\w* | re(?:write|word|phrase) | paraphrase
        | (?:write|edit|polish|improve|shorten|check|fix|need|want)\b.{0,40}\b(?:e-?mail|letter|essay|poem|story|post
            |article|note|message|report|speech|toast|paragraph|bio|reply|summary|review|invitation|card|prose|cv)s?
        | (?:write|reply|respond)\ (?:back\ )?to\ (?:my|the|her|him|them)""",
    "coding": r"""(?<!postal\ )(?<!zip\ )(?<!dress\ )(?<!lock\ )(?<!door\ )(?<!area\ )
            (?:this|my|the|some|source|indent|of)\ code(?!\ (?:for|to|of)\ (?:my|the))
        | coding | programming | debug\w* | refactor\w* | compil(?:er|es?) | regex | regular\ expression | unit\ tests?
        | stack\ trace | traceback | segfault | pull\ request | python | javascript | typescript | golang | sql | css
        | html | api
        | (?:write|implement|fix|review|test)\b.{0,40}\b(?:function|script|class|method|program|bug|code)s?""",
    "cooking": r"""cook\w* | recipes? | bak(?:e|ing) | roast\w* | fry | grill | simmer | marinate | ingredients? | oven
        | (?:make|making|have|eat|for)\b.{0,20}\b(?:dinner|supper|lunch|breakfast|dessert) | meals? | leftovers""",
    "planning": r"""plan(?:ning)? | schedul\w+ | reschedul\w+ | itinerary | agenda | organi[sz]\w+ | timetable | roadmap
        | to-?do\ list | prioriti[sz]e""",
    "tools": r"""tools? | command[\ -]line | terminal | shell | bash | git | docker | (?:un)?install\w* | configur\w+
        | (?:which|what)\ (?:\w+\ )?(?:command|app|editor|program|software|utility) | package\ manager""",
}
_EXAMPLES = {
    "writing": ("Write a short text for me.", "Help me word a message to someone.", "Make this sentence sound better."),
    "coding": ("Write a function in a programming language.", "Why does my program throw this error?"),
    "cooking": ("How do I prepare this dish?", "What can I make with rice, eggs and vegetables?"),
    "planning": ("Help me arrange next week.", "What should we do on each day of our trip?"),
    "tools": ("Which software should I use for this?", "What command does this on my computer?"),
}
BUILT_IN = tuple(_WORDINGS)

_PATTERNS = {kind: re.compile(rf"\b(?:{wording})\b", re.VERBOSE) for kind, wording in _WORDINGS.items()}
_LIKE_AN_EXAMPLE = 0.36
_LIKE_A_NAME = 0.25


def kinds_of(request: str, kinds: Collection[str], meaning: Meaning) -> frozenset[str]:
    """Those of `kinds` that the request is of. A kind that is not built in matches by the meaning of its name."""
    return frozenset(kind for kind in kinds if _is_of(kind, request, meaning))


def _is_of(kind: str, request: str, meaning: Meaning) -> bool:
    if kind in _PATTERNS:
        return (
            bool(_PATTERNS[kind].search(fold(request)))
            or meaning.likeness(request, _EXAMPLES[kind]) >= _LIKE_AN_EXAMPLE
        )
    name = " ".join(re.split(r"[-_]", kind))
    named = set(terms(name))
    return bool(named and named <= set(terms(request))) or meaning.likeness(request, (name,)) >= _LIKE_A_NAME
