"""A model's promise to remember."""

import re

from tinytalk.language.sentences import spell_out

_PROMISE = re.compile(
    r"\bi (?:will|shall|am going to)(?: (?:definitely|certainly|always|try to|be sure to|make sure to|do my best to))? "
    r"(?:remember|not forget|never forget|(?:keep|bear) [^.!?]{0,60}in mind|make a note"
    r"|(?:note|save|store) (?:that|this|it))\b"
    r"|\bi have (?:now )?(?:noted|made a note|memori[sz]ed|updated my (?:memory|notes|records)"
    r"|(?:saved|stored|recorded) (?:that|this|it|your))\b"
    r"|(?:^|[.!,] )(?:duly )?noted[.!,]|\b(?:saved|added|committed) (?:[\w ]{0,20} )?to (?:my )?memory\b"
)


def promises_to_remember(reply: str) -> bool:
    return bool(_PROMISE.search(spell_out(reply)))
