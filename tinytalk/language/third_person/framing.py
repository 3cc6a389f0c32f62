"""What comes along when a list is copied from a memory page or a reply, and is no memory."""

import re

from tinytalk.language.sentences import straighten

_ASSISTANT = r"(?:chatgpt|claude|gemini|copilot)"
_FRAMING = re.compile(
    r"(?:(?:delete|clear|manage|edit|search|copy|forget|remove)(?: (?:all|this|memory|memories|edits|code)){0,2}"
    r"|learn more|show (?:more|less)|close|cancel|\d{1,3}% full|memory (?:full|updated)"
    rf"|(?:you|{_ASSISTANT}) said:?|{_ASSISTANT} (?:remembers|can make mistakes|will (?:remember|become)|tries to)\b.*"
    r"|(?:(?:sure|of course|certainly|okay|absolutely)\W+)?here(?:'s| is| are)\b.{0,80}"
    r"\b(?:about you|(?:remember|saved|stored|memor)\w*).{0,40}"
    r"|(?:let me know if|would you like me to|(?:do you )?want me to|if you'd like,? i can)\b.*)[.!]?",
    re.I,
)


def only_frames_a_list(line: str) -> bool:
    """A button's label, the page's own blurb, or the assistant's words before and after its list."""
    return len(line) <= 300 and bool(_FRAMING.fullmatch(straighten(line)))
