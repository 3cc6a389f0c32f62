"""What a message asks about a file."""

import re
from dataclasses import dataclass

from tinytalk.language.sentences import spell_out, straighten

_LONGEST_READ = 2000
_NAME = re.compile(
    r"""(?<!\w)(["'`])(?P<quoted>[^"'`\n]{1,250}\.[A-Za-z]\w{0,7})\1"""
    r"""|(?<![^\s(\[@])(?P<bare>(?:[\w~./+:\\-]|(?<=\\)\ ){1,250}\.[A-Za-z]\w{0,7})(?![\w/])"""
)
_ONE_OF_A_KIND = re.compile(r"\b(?:(?:an?|any|every)(?: (?!of$|in$|for$|at$)\w+)?|called|named)$")
_HANDLED_UNREAD = re.compile(
    r"\b(?:create|generate|write|save|delete|remove|rename|move|copy|run|execute|ignore|commit|install)(?: the| my)?$"
)
_OF_THE_WHOLE = re.compile(
    r"\b(?:summar\w+|sum (?:\w+ ){0,3}up|tl ?;?dr|overview|gist|outline|recap|synopsis|rundown|in a nutshell"
    r"|(?:main|key|big|major|important) (?:points?|ideas?|themes?|takeaways?|findings?|arguments?)|takeaways"
    r"|what is (?:\S+ ){1,3}about\W*$|what is in (?:it|this|that|the (?:file|document)|\S+\.\w+)\W*$)"
)
_NARROWED = re.compile(
    r"\b(?:(?:says?|said|parts?|sections?|bits?|passages?) (?:about|on)|(?:section|chapter|page|clause) \d+)\b"
)
_YES = re.compile(
    r"(?:(?:y|yes|yeah|yep|ok|okay|sure|please|go ahead|go on|do it|do|attach (?:it|them)|thanks)\b\W*){1,4}"
)


@dataclass(frozen=True)
class NamedFile:
    name: str
    for_its_contents: bool
    """False when the file is only spoken of, as in "write a README.md" or "how do I run setup.py?"."""


def mentions(text: str) -> list[NamedFile]:
    """What is written like a file's name. Whether there is such a file is for the caller to find."""
    opening, found = straighten(text[:_LONGEST_READ]), []
    for name in _NAME.finditer(opening):
        before = spell_out(opening[max(name.start() - 80, 0) : name.start()])
        unread = _ONE_OF_A_KIND.search(before) or _HANDLED_UNREAD.search(before)
        start, end = name.span("quoted" if name["quoted"] else "bare")
        found.append(NamedFile(text[start:end], not unread))
    return found


def asks_about_the_whole(text: str) -> bool:
    """A summary or the like, which no choice of passages can answer."""
    plain = spell_out(text[:_LONGEST_READ])
    return bool(_OF_THE_WHOLE.search(plain)) and not _NARROWED.search(plain)


def agrees(text: str) -> bool:
    return len(text) < 60 and bool(_YES.fullmatch(spell_out(text)))
