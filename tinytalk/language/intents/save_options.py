"""The words with which people ask for a save, and say whom it is for and how long it holds."""

import re
from dataclasses import dataclass, replace

from tinytalk.language.lexicon import in_order
from tinytalk.language.vocabulary import CAN_YOU, COURTESY
from tinytalk.language.words import fold


@dataclass(frozen=True)
class SaveRequest:
    statement: str
    """In the person's own words."""
    private: bool = False
    for_project: bool = False
    project: str | None = None
    """Set when the project was named; otherwise `for_project` means the current one."""
    task: str | None = None
    everyone: bool = False
    until: str | None = None
    """The words of the date."""
    rest: str | None = None
    """What the message also asks."""
    vague: bool = False
    """It is empty, or points at something without naming it."""
    instruction: bool = False
    opens: bool = False
    """The message opens with the words that ask for it."""
    exact: bool = False
    """It opens with "Remember this:", which is a request whatever follows."""
    aside: str = ""
    """What the message says besides, and neither asks nor asks to have remembered."""


PLAIN = SaveRequest("")


def wording(pattern: str) -> re.Pattern[str]:
    """Letter case is ignored, and a space stands for any run of white space."""
    return re.compile(pattern.replace(" ", r"\s++"), re.I)


POLITE = (
    rf"(?:(?:{COURTESY}|but|now|just|important|one more thing|(?P<asks>{CAN_YOU})"
    r"|i(?: want| need| would like|'?d like) you to"
    r"|you (?:should|must|need to)|(?:make|be) sure (?:to|you)|try to|always|from now on)[,:!.]? ){0,6}"
)
_THIS = r"(?:this|that|it|the following)"
KEEP = (
    r"(?:(?P<remember>remember|rememeber|remeber|rember|memori[sz]e|(?:don'?t|do not|never) (?:ever )?forget)"
    rf"|(?:keep|bear) (?:{_THIS} )?in mind|(?:make|take) (?:a )?note(?: of)?|note (?:to self|down)|note(?= th|:)"
    rf"|(?:write|jot) {_THIS} down|(?:save|store|add|commit) (?:{_THIS} )?(?:to|in|as) (?:your |my |a )?memor(?:y|ies)"
    r"|(?:save|store)(?= this(?: fact)?(?::| privately| for later| until))|for future reference)\b"
)
_PRIVATELY = in_order("requests/for a private save")
_DATE_ENDS = r"(?=:(?!\d\d)|,\s(?!\d{4})|[\r\n—]|[.!?]?\s*+\Z|\s(?:that|-|for|i|my|please)\s|\sprivately)"
_NAME = r"[\w.-]{0,60}\w"
_OPTION = wording(
    r"[,\s]*+\(?(?:(?:and|but|only|just) ){0,2}(?:"
    r"(?P<private>privately|secretly|confidentially|(?:in|as) (?:a )?(?:private|secret|confidence)(?: memory| note)?"
    r"|(?<=\()(?:private|secret)|between us|keep (?:it|this|that) (?:private|(?:a )?secret|confidential|to yourself))"
    r"|(?P<fleeting>(?:for|in|during) (?:the rest of )?(?:this|the|our) (?:current )?(?:conversation|chat|session))"
    r"|(?P<here>(?:for|in|on) (?:this|the|my|our) (?:current )?project)(?!\s(?!that|only|i\b|my|we|the|until|use|al"
    r"|ne)\w)"
    rf"|(?:for|in) (?:the )?project (?P<project>{_NAME})"
    rf"|(?:for|in) (?:the|my|our) (?P<named>{_NAME}(?: {_NAME})?) project"
    r"|(?P<everyone>for (?:everyone|everybody|all users|all of us|the whole (?:family|household|team)))"
    r"|(?:for|when) (?P<task>writing|coding|cooking|planning|tools)(?: tasks|(?=[:,.!]|\Z|\sthat\b))"
    r"|for (?P<kind>\w{1,40}) tasks"
    rf"|(?:until|till|til) (?P<until>\S[^\n]{{0,60}}?){_DATE_ENDS}"
    r"|for (?:the next )?(?P<span>(?:\w{1,12} )?(?:minute|hour|day|week|month|year)s?)(?=[:,.!]|\Z|\s(?:that|only)\b)"
    r"|for (?P<day>today|tonight)|for (?:me|later|next time|the future|future reference|good)|about me|please|forever"
    r"|permanently|too|as well|from now on)(?!\w)(?: only\b)?\)?"
)


def read_options(text: str, at: int, request: SaveRequest = PLAIN) -> tuple[SaveRequest | None, int]:
    """Read "privately", "until Friday" and the like, up to where they end. None means: for this conversation only."""
    for _ in range(8):
        if not (option := _OPTION.match(text, at)):
            break
        if option["fleeting"]:
            return None, at
        project, span = option["project"] or option["named"], option["span"]
        lasts = span and (f"in {span}" if len(span.split()) > 1 else f"in 1 {span}")
        request = replace(
            request,
            private=request.private or bool(option["private"]),
            for_project=request.for_project or bool(option["here"] or project),
            project=project or request.project,
            task=(option["task"] or option["kind"] or "").lower() or request.task,
            everyone=request.everyone or bool(option["everyone"]),
            until=option["until"] or lasts or (option["day"] and "today") or request.until,
        )
        at = option.end()
    return request, at


def asks_for_privacy(request: str) -> bool:
    """Of the words of a request that only the reader knows for one."""
    return any(word in fold(request) for word in _PRIVATELY)
