"""The built-in kinds of task: how a request of each is worded, and examples to compare a request with."""

import re

from tinytalk.language.words import fold

_TEXTS = r"""e-?mail | letter | essay | poem | haiku | story | post | article | note | message | report | speech | toast
    | paragraph | sentence | bio | reply | summary | review | invitation | card | prose | cv | announcement | caption"""
_NOT_SOURCE = "post|postal|zip|dress|lock|door|area|safe|alarm|gate|discount|promo|morse|pin|qr|tax|country|sort"
_NOT_AFTER_THESE = "".join(rf"(?<!{word}\ )" for word in _NOT_SOURCE.split("|"))
_WORDINGS = {
    "writing": rf"""draft\w* | compose | proofread\w* | re(?:write|word|phrase) | paraphrase | ^\W*(?:e-?mail|text)\ my
        | (?:write|writing|need|edit|polish|improve|shorten|check|fix)\b.{{0,40}}\b(?:{_TEXTS})s?
        | (?:write|reply|respond)\ (?:back\ )?to\ (?:my|the|this|her|him|them) | write\ (?:something\ )?about""",
    "coding": rf"""{_NOT_AFTER_THESE}code(?!\ (?:for|to|of)\ (?:my|the))
        | coding | programming | debug\w* | refactor\w* | compil(?:er|es?) | regex | regular\ expression | unit\ tests?
        | stack\ trace | traceback | segfault | pull\ request | python | javascript | typescript | golang | sql | css
        | html | api | implement | in\ (?:rust|java|ruby|swift|kotlin|php)
        | (?:write|fix|review|test|rename|this|my)\b.{{0,30}}\b(?:function|script|method|program|bug|variable)s?""",
    "cooking": r"""cook\w* | recipes? | bak(?:e|ing) | roast\w* | fry | grill | boil | simmer | marinate | ingredients?
        | (?:make|making|have|eat|for)\b.{0,20}\b(?:dinner|supper|lunch|breakfast|dessert) | meals?
        | oven | leftovers""",
    "planning": r"""plan(?:ning)? | schedul\w+ | reschedul\w+ | itinerary | agenda | organi[sz]\w+ | timetable | roadmap
        | to-?do\ list | prioriti[sz]e | (?:book|arrange|set\ up|for)\b.{0,20}\b(?:meeting|call|appointment)""",
    "tools": r"""tools? | command[\ -]line | terminal | shell | bash | git | docker | (?:un)?install\w* | configur\w+
        | (?:which|what)\ (?:\w+\ )?(?:command|app|editor|program|software|utility) | package\ manager""",
}
EXAMPLES = {
    "writing": ("Write a short text for me.", "Help me word a message to someone.", "Make this sentence sound better."),
    "coding": ("Write a function that parses a string.", "Why does my program throw this error?", "Code an algorithm."),
    "cooking": ("How do I prepare this dish?", "What can I make with rice and eggs?", "How do I make a sauce or soup?"),
    "planning": ("Help me arrange next week.", "What should we do on each day of our trip?"),
    "tools": ("Which software should I use for this?", "What command lists, finds or deletes files on my computer?"),
}
BUILT_IN = tuple(_WORDINGS)

_PATTERNS = {kind: re.compile(rf"\b(?:{wording})\b", re.VERBOSE) for kind, wording in _WORDINGS.items()}
NO_TASK = (
    "Tell me a joke.",
    "Explain why this happens.",
    "How do I look after my pet or my child?",
    "Suggest somewhere to eat.",
    "Work out these numbers.",
)


def is_worded_as(kind: str, request: str) -> bool:
    return bool(_PATTERNS[kind].search(fold(request)))
