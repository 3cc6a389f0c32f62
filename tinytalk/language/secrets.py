"""Whether a text gives away a password, a PIN, a key, a token or the number of an account."""

import re

from tinytalk.language.facts.values import is_state
from tinytalk.language.sentences import straighten

_NAMED = re.compile(
    r"\b(?:pass(?:word|phrase|code|key)|passwd|pwd?|pin(?: (?:number|code))?|(?:seed|recovery) phrase"
    r"|token|secret|cv[cv]|(?:api|secret|access|private|ssh|licen[cs]e|recovery|encryption|wi-?fi|wpa2?"
    r"|product)[ _-]?key"
    r"|(?:lock|padlock|alarm|door|gate|safe|keypad|security|recovery|backup|access|entry|unlock) (?:code|combination)"
    r"|(?:code|combination) (?:for|to) (?:the|my|our) (?:\w+ )?(?:lock|padlock|alarm|door|gate|safe|garage))\b"
    r"(?: (?:for|to|of|on|at) (?:[\w.'-]+ ){0,4}?[\w.'-]+?(?='s | is | was |\s*[:=]| \S*\d))?"
    r"(?P<joint>(?:'s| is| was| (?:has )?(?:been )?(?:changed|reset|set) to| to)(?: now)?:? |\s*[:=]\s*| )"
    r"(?P<value>\S.*)",
    re.I,
)
_ISSUED = re.compile(
    r"\b(?:(?:sk|pk|rk)[-_][\w-]{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[abpr]-[\w-]{10,}"
    r"|AKIA[0-9A-Z]{16}|AIza[\w-]{30,}|hf_\w{20,}|eyJ[\w-]{10,}\.[\w-]{10,})|PRIVATE KEY-----|://[^\s:/@]+:[^\s/@]+@"
)
# After one of these, any figure or jumble that is long enough gives access to something, however the rest is worded.
_BESIDE_ACCESS = re.compile(
    r"\b(?:log-?[io]n|credentials|pass(?:word|code)|pin|comb(?:o|ination)|key ?(?:safe|box|pad)|lock ?box|padlock"
    r"|(?:open|unlock|disarm)s? with|wi-?fi (?:is|=)"
    r"|iban|ssn|(?:card|account|passport|nhs|security|insurance) n(?:umber|o))\b"
    r"[^.?!\n]{0,40}?(?<![\w$£€])(?!(?:19|20)\d\d\b)(?:\d(?:[ -]?\d){3}|[a-z]{3,}[^\w\s]?\d{2}|\d{2,}[a-z]{4})",
    re.I,
)
_LOOKS_MADE_UP = re.compile(r"\d{4}|[a-z]\d|\d[a-z]{2}|\w[!@#$%^&*_]\w", re.I)
_ONLY_DESCRIBES = re.compile(r"\S+ (?:digits|characters|letters|words)\b|an? \w", re.I)


def holds_secret(text: str) -> bool:
    text = straighten(text)
    return bool(_ISSUED.search(text) or _BESIDE_ACCESS.search(text)) or any(
        _gives_it(named) for line in text.splitlines() for named in _each(line)
    )


def _each(line: str) -> list[re.Match[str]]:
    found, at = list[re.Match[str]](), 0
    while len(found) < 20 and (named := _NAMED.search(line, at, at + 5000)):
        found.append(named)
        at = named.start("value")
    return found


def _gives_it(named: re.Match[str]) -> bool:
    value = re.split(r"[,;] | (?:so|and|but) ", named["value"])[0]
    if any(_LOOKS_MADE_UP.search(word) for word in value.split()[: 1 if named["joint"] == " " else 2]):
        return True
    # "Token" and "secret" are everyday words too, so only a made-up value counts for them.
    everyday = named[0].lower().startswith(("token", "secret ", "pin "))
    plain = named["joint"] not in (" ", " to ") and not everyday
    return plain and not is_state(value.rstrip(".!?")) and not _ONLY_DESCRIBES.match(value)
