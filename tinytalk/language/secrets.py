"""Finding the passwords, PINs, keys and numbers of cards and accounts in a text, and blanking them.

A secret is known by its own shape, or by a word that names it: a made-up value on either side of that word, a plain
value that is said to be it, or a cell below it in a table.
"""

import re
from collections.abc import Collection, Iterator
from itertools import takewhile

from tinytalk.language.facts.values import is_state
from tinytalk.language.sentences import sentence_spans, straighten
from tinytalk.language.words import STOP_WORDS

BLANK = "[secret]"

_LOCK = r"(?:lock|padlock|alarm|door|gate|safe|garage|locker|keypad)"
# What is said to be one of these is a secret, even if it is an ordinary word.
_PASSWORD = (
    r"pass[ -]?(?:word|phrase|code|key)|passw(?:or)?[dt]|p/?wd?|(?:seed|recovery) (?:phrase|words)|pin (?:number|code)"
    r"|cv[cv]2?|(?:api|secret|access|private|ssh|licen[cs]e|recovery|encryption|wi-?fi|wpa2?|product)[ _-]?key"
    rf"|(?:{_LOCK}|security|recovery|backup|access|entry|unlock|2fa) (?:code|combination)"
    rf"|(?:code|combination) (?:for|to) (?:the|my|our) (?:\w+ )?{_LOCK}"
    r"|pass(?= ?[:=]| for the wi-?fi)|wi-?fi pass|security answer|memorable word|maiden name"
    r"|kennwort|contraseña|mot de passe|senha|wachtwoord|hasło|пароль|密码|パスワード"
)
# A made-up value anywhere near one of these is a secret.
_ACCESS = (
    r"(?:log|sign)[ -]?[io]n(?:to|s)?|cred(?:ential)?s|pins?|comb(?:o|ination)|key ?(?:safe|box|pad)|lock ?box|padlock"
    r"|(?:open|disarm)s? with|unlocks?|wi-?fi(?= is| ?[=:])|iban|ssn|sort code|social security"
    r"|(?:card|acc(?:oun)?t|a/c|routing|passport|nhs|security|insurance|ni)[ _-]?(?:n(?:umber|um|[or])|#)"
    r"|(?:bank|credit|debit|savings|checking|current) (?:card|account|details)"
)
# These are everyday words too, so a made-up value has to be said to be one.
_EVERYDAY = (
    r"token|bearer|secret|key|pass|t?otp|card|account|visa|mastercard|amex"
    r"|(?<!zip |tax )(?<!area |exit |post )(?<!error )(?<!postal |status )code"
)
_NAME = re.compile(rf"(?<![a-z])(?:(?P<password>{_PASSWORD})s?|(?P<access>{_ACCESS})|{_EVERYDAY})(?![a-z])", re.I)
_IS_SOMETHING_ELSE = re.compile(r" (?:manager|page|form|field|screen|policy|hash|service|server|flow|bug|test)", re.I)
_SAID_TO_BE = re.compile(
    r"(?: \([^()\n]{1,30}\)| (?:for|to|of|on|at|i|we|that) (?:[\w.'-]+ ){0,4}?[\w.'-]+?)?[\"'*`]{0,2}"
    r"(?:(?:'s| is| was| are| will be| ist| es| est| (?:has )?(?:been )?(?:changed|reset|set) to)(?: now| still)?:? "
    r"|[ \t]*(?:[:=：是—–]|-+>? )[>*]*[ \t]*)(?P<value>[^\s=].*?)(?=[,;.?!] | (?:so|but) |[.?!]?$)",
    re.I | re.M,
)
# "I set my password to …" and "user kim, password …" need no verb.
_JUST_AFTER = re.compile(r" (?P<to>to )?(?P<value>[^\s,;]+?)[.!]?$", re.M)
_LEADS_UP = re.compile(r"\b(?:(?P<set>(?:re)?set|changed)|(?:user(?:name)?|login):? \S+),? (?:[\w'/-]+ ){0,2}\Z", re.I)
_LONG_JUMBLE = re.compile(r" (?=\S*\d)([\w/+=-]{20,})")
_SAID_BEFORE = re.compile(
    r"(?:^|[,;:.?!] | (?:and|that) |\b(?:use[ds]?|using|set|chose|picked) )(?P<value>(?:[^\s,;:]+ ){1,4}?)"
    r"(?:is|was|as) (?:now |still )?(?:my|our|the|his|her|their) (?:[\w'-]+ ){0,3}\Z",
    re.I | re.M,
)
_ONLY_DESCRIBES = re.compile(r"\S+ (?:digits|characters|letters|words)\b|an? \w", re.I)
_IS_CODE = re.compile(r"[a-z_][\w.]*[(\[]|os\.|process\.|\$[{(A-Z]|[<{\[]|\*{3}|(?:str|string|none|null|nil)\b", re.I)
_TOKEN = re.compile(r"(?<![\w$£€.,:/-])(?:[A-Z]{2}\d\d ?)?\d(?:[ -]?\d){3,40}(?![\w%]|[.,:]\d)|[^\s,;:=|\"'`()<>]+")
_MADE_UP = re.compile(r"\d(?:[ -]?\d){3}|(?=.{5})(?:(?=.*[a-z].*[a-z]).*(?:\d|[a-z][!@#$%^&*]+[a-z])|[a-z]\d{5})", re.I)
_MEANS_SOMETHING = re.compile(
    r"(?:19|20)\d\d(?:-\d\d-\d\d)?|[1-9]\d\d?00"
    r"|[$£€][\d.]+k?|\d+-[a-z-]+|\d+(?:st|nd|rd|th|[ap]m|[kmgt]b|mins?|hrs?|days?)"
    r"|\S+@\S+\.[a-z]+|//\S+|\S+\[.*|(?:sha|md|aes|rsa|base|utf|argon|pbkdf|oauth|fido|wpa|ed|python)-?\d+[a-z]*"
    r"|1password",
    re.I,
)
_WITH_A_VERSION = re.compile(r"[a-z]+\d{1,3}", re.I)
_OPENED_OR_OWNED = re.compile(
    r"(?:\b(?:log|sign)[ -]?[io]n ?(?:to|on|at)|\b(?:my|our|his|her|their)"
    rf"|^(?!.*\b(?:swap|chang|switch|trad)).*(?:{_PASSWORD}|{_ACCESS})s? (?:for|of|on)) \Z",
    re.I,
)
_ISSUED = re.compile(
    r"\b(?:(?:sk|pk|rk)[-_][\w-]{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[abpr]-[\w-]{10,}"
    r"|AKIA[0-9A-Z]{16}|AIza[\w-]{30,}|hf_\w{20,}|eyJ[\w-]{10,}\.[\w.-]{10,}|(?<!-)\d{3}-\d\d-\d{4}(?![\d-]))"
    r"|PRIVATE KEY-----(?:\s+[\w+/=]{16,})*|(?<=://)[^\s:/@]+:[^\s/@]+(?=@)"
)
_CARD = re.compile(r"(?<![\w.-])(?![017-9])\d{4}(?:\d{9,15}|(\W\W?)\d{6}\1\d{4,5}|(\W\W?)\d{4}\2\d{4}\2\d{4})(?!\w)")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]){11,30}", re.I)
_CELL_GAP = re.compile(r"[ ]*[|,;\t][ ]*| {2,}")
_LABELLED_CELLS = re.compile(r"(?:; [^:;\n]+: [^;\n]+)+")
_NEAR = 80
_FEW_WORDS = 6


def holds_secret(text: str) -> bool:
    return any(_found(text))


def names_a_secret(text: str) -> bool:
    return bool(_NAME.search(text))


def secrets_in(*texts: str) -> tuple[str, ...]:
    """The values alone, as they are written."""
    return tuple(dict.fromkeys(value for text in texts for value in _found(text) if value))


def blanked(text: str, secrets: Collection[str]) -> str:
    """Without these values or their parts, whatever their letter case and spacing."""
    parts = {part for secret in secrets for part in secret.split() if len(part) > 3 and part not in STOP_WORDS}
    sought = [
        _however_spaced(value) for value in sorted({*secrets, *parts}, key=len, reverse=True) if value.strip("-– ")
    ]
    return re.sub("|".join([re.escape(BLANK), *sought]), BLANK, text, flags=re.I) if sought else text


def _however_spaced(value: str) -> str:
    letters = [re.escape(letter) for letter in value if letter not in "-–" and not letter.isspace()]
    spelt = r"[\s–-]{0,2}".join(letters).replace("'", "['’]")
    return spelt if len(letters) > 7 else rf"(?<![^\W_]){spelt}(?![^\W\d_])"


def _found(text: str) -> Iterator[str]:
    text = straighten(text)
    yield from (found[0] for found in _ISSUED.finditer(text))
    yield from (found[0] for found in _CARD.finditer(text) if _passes_luhn(found[0]))
    yield from (iban for found in _IBAN.finditer(text) for iban in _ibans(found[0]))
    table_ends = 0
    for name in _NAME.finditer(text):
        if _IS_SOMETHING_ELSE.match(text, name.end()) or text.endswith("[", 0, name.start()):
            continue
        yield from _said_to_be(name)
        if name["password"] or name["access"]:
            yield from _near(name)
        yield from _across(name)
        if name.start() >= table_ends and (rows := _rows_under(name)):
            table_ends = name.end() + sum(map(len, rows[1:]))
            yield from _in_table(rows[0], rows[1:])


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _ibans(written: str) -> Iterator[str]:
    """The pattern may have run on into the next words, so it is tried up to each of its spaces."""
    for end in (found.end() for found in re.finditer(r"\S+", written)):
        bare = written[:end].replace(" ", "")
        if len(bare) >= 15 and bare.isascii() and sum(map(str.isdigit, bare)) >= len(bare) * 0.6:
            number = "".join(str(int(letter, 36)) for letter in bare[4:] + bare[:4])
            yield from [written[:end]] * (int(number) % 97 == 1)


def _made_up(text: str) -> list[str]:
    """Figures and jumbles, apart from years, prices, addresses and the like."""
    tokens = (token.strip("*").rstrip(".?") for token in _TOKEN.findall(text))
    return [token for token in tokens if _MADE_UP.match(token) and not _MEANS_SOMETHING.fullmatch(token)]


def _values_beside(name: re.Match[str]) -> list[str]:
    """As in "my password is …" and "… is my password"."""
    text = name.string
    after = _SAID_TO_BE.match(text, name.end(), name.end() + 500)
    before = _SAID_BEFORE.search(text, max(0, name.start() - _NEAR), name.start())
    if not after and (lead := _LEADS_UP.search(text, max(0, name.start() - _NEAR), name.start())):
        bare = _JUST_AFTER.match(text, name.end())
        after = bare if bare and bool(bare["to"]) == bool(lead["set"]) else None
    before = before if before and before["value"].split()[-1].lower() not in STOP_WORDS else None
    return [said["value"].strip() for said in (after, before) if said]


def _said_to_be(name: re.Match[str]) -> Iterator[str]:
    text = name.string
    if jumble := _LONG_JUMBLE.match(text, name.end(), name.end() + 500):
        yield jumble[1]
    for value in _values_beside(name):
        first = value.split()[0].strip("\"'`")
        passed_on = _NAME.fullmatch(first) and "=" in text[name.end() : name.end() + 3]
        if (_IS_CODE.match(value) or passed_on) and not _made_up(first):
            continue
        if first.isdigit() and len(first) > 2 and (name["password"] or name[0].lower() == "pin"):
            yield first
        if made_up := _made_up(value):
            yield from (token for token in made_up[:1] if name["password"] or value.find(token) < 2)
        elif name["password"] and not (is_state(value) or _ONLY_DESCRIBES.match(value)):
            yield re.split(r" and (?:i|it|my|the|we)\b", value, flags=re.I)[0].strip("\"'`")


def _near(name: re.Match[str]) -> Iterator[str]:
    """In the name's own sentence, or in a few words next to it: "Here's my PIN. It's 4821."."""
    start = max(0, name.start() - 2 * _NEAR)
    around = name.string[start : name.end() + 2 * _NEAR]
    sentences = [(a <= name.start() - start < b, around[a:b]) for a, b in sentence_spans(around)]
    for at, (own, sentence) in enumerate(sentences):
        beside = any(named for named, _ in sentences[max(0, at - 1) : at + 2])
        # A labelled line next to it is about what its own label says.
        if own or (beside and len(sentence.split()) <= _FEW_WORDS and not re.search("[:=]", sentence)):
            yield from (token for token in _made_up(sentence) if not _names_a_product(token, sentence))


def _names_a_product(token: str, sentence: str) -> bool:
    """A name with a version, where it says what is logged in to or owned: "sign in to Office365", "my Pixel8"."""
    if not _WITH_A_VERSION.fullmatch(token) or sentence.count(token) > 1:
        return False
    before, _, after = sentence.partition(token)
    return bool(_OPENED_OR_OWNED.search(before)) and not _NAME.match(after.lstrip())


def _across(name: re.Match[str]) -> Iterator[str]:
    """A row of a table that is turned on its side: "field: password; shop: …; mail: …"."""
    if name["password"] and name.string.endswith(": ", 0, name.start()):
        row = _LABELLED_CELLS.match(name.string, name.end())
        yield from (cell.partition(": ")[2] for cell in (row[0].split("; ")[1:] if row else ()))


def _rows_under(name: re.Match[str]) -> list[str]:
    """If the name is in a heading or names a column: that line, and the lines down to the next gap."""
    text = name.string
    start, end = text.rfind("\n", 0, name.start()) + 1, text.find("\n", name.end(), name.end() + 500)
    header = text[start:end].strip() if end > 0 and end - start < 500 else ""
    terse = all(len(cell.split()) <= _FEW_WORDS for cell in _CELL_GAP.split(header))
    if not header or not terse or re.search(r"[:=]\W*\w|[.?!]$", header):
        return []
    gap = re.compile(r"\S[ \t]*\n[ \t]*\n").search(text, end)
    rows = text[end : gap.end() if gap else None].strip().split("\n")
    return [header, *takewhile(lambda row: not row.startswith("#"), rows)]


def _in_table(header: str, rows: list[str]) -> Iterator[str]:
    gap = _CELL_GAP if _CELL_GAP.search(header) else re.compile(" ")
    names = [_NAME.search(cell) for cell in gap.split(header)]
    plain = not STOP_WORDS.isdisjoint(header.lower().split())
    for row in rows:
        cells = [cell.strip("\"'`") for cell in gap.split(row.strip())]
        if len(cells) == len(names) > 1 and (gap is _CELL_GAP or not plain):
            for name, cell in zip(names, cells, strict=True):
                if name and name["password"] and any(map(str.isalnum, cell)):
                    yield cell
                elif name:
                    yield from _made_up(cell)
        elif any(name and (name["password"] or name["access"]) for name in names):
            yield from _made_up(row)
