"""Whether a statement is worded as a preference or a limit."""

import re

from tinytalk.language.negation import NEGATION
from tinytalk.language.words import fold

_FIRM = re.compile(
    rf"""\b(?: {NEGATION} | only | must | always | without | strict\w*
    | avoid\w* | prefer\w* | dislik\w+ | hate[sd]? | detest\w* | loathe[sd]? | refus\w+ | avers\w+ | rather | insist\w*
    | allerg\w+ | intoleran\w+ | sensitiv\w+ | afraid | scared | terrified | fear\w* | \w*phobi\w+ | \w*sick\w*
    | (?:gives?|makes?)\ me | vegan | \w+[ae]tarian | halal | kosher | diet | \w+-free )\b""",
    re.VERBOSE,
)


def is_firm(text: str) -> bool:
    return bool(_FIRM.search(fold(text)))
