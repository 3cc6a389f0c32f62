"""Whether a statement can be understood without knowing when it was made."""

import re

from tinytalk.language.sentences import spell_out
from tinytalk.language.vocabulary import MONTHS, WEEKDAYS, any_of

_SPAN = r"(?:days?|nights?|weeks?|weekend|fortnight|months?|years?|term|semester|spring|summer|autumn|fall|winter)"
_LEANS_ON_ITS_DAY = re.compile(
    r"\b(?:today|tonight|tomorrow|yesterday|ago|recently|lately|currently|at the moment|right now|for now|so far|soon"
    rf"|just \w+ed|(?:this|next|last|coming) (?:{_SPAN}|morning|afternoon|evening|{any_of(WEEKDAYS | MONTHS)})"
    rf"|(?:in|for) (?:\w+ ){{1,2}}{_SPAN}|{_SPAN}[ -](?:old|pregnant|sober)"
    r"|(?:am|is|turned|turning|aged) \d\d?(?= ?\W|$))\b"
)


def is_perishable(text: str) -> bool:
    """True of "I started last week" and "she is 74", and not of "I hate olives"."""
    return bool(_LEANS_ON_ITS_DAY.search(spell_out(text)))
