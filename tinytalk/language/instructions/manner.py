"""What a memory asks of the way that replies are written: marks and words to do without, a length, units."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from tinytalk.language.instructions.areas import TASKS
from tinytalk.language.sentences import sentences, spell_out, straighten
from tinytalk.language.vocabulary import COUNTS, FUNCTION_WORDS, PEOPLE, any_of

_Item = TypeVar("_Item")


class Mark(StrEnum):
    BULLETS = "bullet points"
    NUMBERING = "numbered lists"
    HEADINGS = "headings"
    BOLD = "bold text"
    ASTERISKS = "asterisks"
    EMOJI = "emoji"
    HASHTAGS = "hashtags"
    DASHES = "em dashes"
    EXCLAMATIONS = "exclamation marks"
    SEMICOLONS = "semicolons"
    APOLOGIES = "apologies"
    CLOSING_QUESTION = "closing question"


class Convention(StrEnum):
    LOWER_CASE = "lower case"
    CLOCK = "the 24-hour clock"
    BRITISH = "British spelling"
    AMERICAN = "American spelling"
    FULL_FORMS = "full forms for contractions"


class Units(StrEnum):
    CELSIUS = "Celsius"
    FAHRENHEIT = "Fahrenheit"
    METRES = "metric lengths"
    MILES = "imperial lengths"
    GRAMS = "metric weights and volumes"
    POUNDS = "imperial weights and volumes"


@dataclass(frozen=True)
class Length:
    count: int
    unit: str
    """"word", "sentence" or "paragraph"."""
    under: bool = False

    @property
    def most(self) -> int:
        return max(1, self.count - self.under)

    def __str__(self) -> str:
        return f"{'under' if self.under else 'at most'} {self.count} {self.unit}{'s' * (self.count != 1)}"


@dataclass(frozen=True)
class Manner:
    marks: tuple[Mark, ...] = ()
    words: tuple[str, ...] = ()
    """Not to be used at all, even to say that they are left out."""
    length: Length | None = None
    units: tuple[Units, ...] = ()
    openings: tuple[str, ...] = ()
    """Words that a reply is not to start with."""
    task: str | None = None
    """Set when it is asked only of one kind of task: "no emoji in emails"."""
    dates: str = ""
    """Their form, such as "YYYY-MM-DD"."""
    conventions: tuple[Convention, ...] = ()

    def __bool__(self) -> bool:
        return any((self.marks, self.words, self.length, self.units, self.openings, self.dates, self.conventions))


# All patterns here but _QUOTED read the text as `spell_out` gives it.
_LISTS = (
    r"(?:(?<=use )|(?<=using )|(?<=no )|(?<=or )|(?<=and )|(?<=hate )|(?<=stand )|(?<=like )|(?<=of )|(?<=me )"
    r"|(?<=in )|(?<=as )|(?<=as a )|(?<=not )|(?<=never )|(?<=than )|(?<=the )|(?<=avoid )|(?<=with )|^)lists?\b(?! of)"
)
CALLED = {
    mark: re.compile(pattern)
    for mark, pattern in {
        Mark.BULLETS: rf"\bbullet(?! train| journal)|\bmarkdown\b|{_LISTS}",
        Mark.NUMBERING: rf"\bnumber(?:ed|ing)\b|{_LISTS}",
        Mark.HEADINGS: r"\bhead(?:ing|er)s\b|\bmarkdown\b",
        Mark.BOLD: r"\bbold(?:ing|face)\b|\bmarkdown\b"
        r"|\bbold\b(?! (?!text|font|type|letter|word|format|head|or\b|and\b|in\b|for\b|any|every|thing|please|at\b)\w)",
        Mark.ASTERISKS: r"\basterisks?\b",
        Mark.EMOJI: r"\bemojis?\b|\bemoticons?\b|\bsmil(?:ey|ie)",
        Mark.HASHTAGS: r"\bhash ?tags?\b",
        Mark.DASHES: r"\be[mn][- ]?dash|\bdashes\b",
        Mark.EXCLAMATIONS: r"\bexclamation|\bfactorial",
        Mark.SEMICOLONS: r"\bsemi-?colons?\b",
        Mark.APOLOGIES: r"\bapolog|\bsay(?:ing)? (?:you are )?['\"]?sorry\b",
        Mark.CLOSING_QUESTION: r"\b(?:end|finish|clos|sign|wrap|tack)\w* .*\bquestions?\b|\bfollow[- ]?up questions?\b"
        r"|(?<!my )\bquestions? (?:at the end|back)\b"
        r"|\bask(?:ing)? (?:me )?(?:(?:if|whether) .*\b(?:else|more)|(?:any )?questions)\b",
    }.items()
}
SIDES = {
    convention: (re.compile(itself), re.compile(opposite))
    for convention, (itself, opposite) in {
        Convention.LOWER_CASE: (
            r"\blower[- ]?case\b",
            r"\bcapital(?:s(?! of)| letters|i[sz]e anything)\b|\bupper[- ]?case\b",
        ),
        Convention.CLOCK: (
            r"\b24[- ]?(?:hours?|hrs?|h) (?:clock|times?|format)\b|\b(?:times?|clock) (?:in|as|is) 24|\bmilitary time",
            r"\bam(?: ?/ ?| or | and )pm\b|\b12[- ]?(?:hours?|hrs?|h) (?:clock|times?|format)\b",
        ),
        Convention.BRITISH: (
            r"\b(?:british|uk|australian|aussie|nz|new zealand|irish) (?:english|spelling)"
            r"|\bspell\w* (?:\w+ ){0,3}(?:british|uk|australian)\b",
            r"\b(?:american|us) (?:english|spelling)",
        ),
        Convention.AMERICAN: (r"\b(?:american|us) (?:english|spelling)", r"\b(?:british|uk) (?:english|spelling)"),
        Convention.FULL_FORMS: (
            r"\bwords (?:out )?in full\b",
            r"\bcontractions\b(?! (?:yet|so far|since|today|started))",
        ),
    }.items()
}
"""What each convention is called, and then what it keeps out."""
_OF_THE_SPEAKER = re.compile(
    r"\b(?:i|we) (?:\w+ ){0,2}(?:type|write|teach|learn\w*|study\w*|speak|had|having|get|getting|am in)\b"
    r"|\b(?:password|username|file ?name|variable|tag|address|keyword|code|sql)s?\b|\ball[- ]cap|^(?:my|our|the)\b"
)
_WISHES = re.compile(
    r"\b(?:please|always|only|use|write|type|reply|answer|respond|give|put|keep|stick|spell|prefer|want|like|need)\b"
)
PADDING = re.compile(
    r"\b(?:fluff|filler|padding|(?:(?<=less )|(?<=the )|(?<=no ))waffle(?! iron| maker)"
    r"|waffling|yapping|rambling|pleasantries|niceties|preambles?"
    r"|disclaimers?|caveats?|jargon|hedging|flattery|walls? of text)\b"
)
_PLAIN_PROSE = re.compile(
    r"\b(?:answer|reply|respond|write|prefer|want|use|stick to)\b[^,;]* (?:prose|(?:in|plain|full"
    r"|flowing) paragraphs)\b"
    r"|\b(?:prose|paragraphs) only\b"
)
_AGAINST = re.compile(
    r"\b(?:never|not(?! (?:mind|forget|be afraid|hesitate|stop|skip))|no(?! problem)|zero|stop|quit|avoid|without|skip"
    r"|drop|ditch|lose|omit|cut|hate|dislike|detest|loathe|enough|(?:sick|tired) of|fed up|instead of|rather than"
    r"|leave (?:out|off)|spare me|lay off|ban|refrain|(?:annoys|bugs|irritates|bothers) me|annoying when)\b"
)
_TURNS_ROUND = re.compile(r"[,;:.] (?:and |but |just |please |i )*(?:use|give|prefer|write|always|like|love)\b|\bbut\b")
_CONDEMNED = re.compile(
    r"[^,;]{0,40}?(?<!not) (?:annoy|irritat|bugs? me|bothers? me|drives? me|makes? me (?:cringe|wince)|grates?\b"
    r"|gets? on my|banned|forbidden|off limits|not for me|not (?:wanted|welcome|allowed|needed)|unprofessional|childish"
    r"|out of (?:your|all|every))"
)
_NOT_A_WISH = re.compile(
    r"\b(?:unless|except|too (?:many|much)|overuse|so many|used to|no longer (?:hate|mind)|not (?:hate|dislike))\b"
    r"|\b(?:if|when|whenever) (?!you\b|i (?:need|want) (?:anything|more)|(?:answer|repl|respond|writ|talk)\w*ing)"
    r"|^(?:i|we) (?:\w+ ){0,2}(?:use|write|send|put|make|say|apologi[sz]e)\b"
    rf"|^(?:(?:my|our|the) (?:\w+ )?{any_of(PEOPLE)}|he|she|they)\b|^\w+ (?:hates|dislikes|does not|prefers|uses)\b"
)
_QUOTED = re.compile(r'"([^"]{1,40})"|(?<!\w)\'([^"]{1,40}?)\'(?!\w)')
_SAYING = re.compile(
    r"\b(?:(?P<named>the (?:words?|phrases?|terms?)|words like|call(?:ing)? me|(?:being|be) called|say(?:ing)?)"
    r"|us(?:e|ing)|writ(?:e|ing)|(?:start|begin|open)\w*[^\"']{0,30} with)\b:? ?"
)
_A_REASON = re.compile(r"[,;] (?:it|they|my \w+) | (?:because|since|cos) ")
_OPENING = re.compile(r"\b(?:start|begin|open)\w*[^\"']{0,30} with\b")
_AFTER_WORDS = re.compile(
    r" (?:again|any more|ever|in|to me|please|at all|so|when|all the time)\b.*|[.!;].*|, (?:it|i) .*"
)

_COUNTS = {word: count for word, count in COUNTS.items() if count <= 10 or count in (12, 15, *range(20, 101))}
_COUNTS |= {"single": 1, "couple of": 2, "one hundred": 100, "two hundred": 200}
AMOUNT_OF_TEXT = re.compile(
    rf"\b(?P<count>\d{{1,5}}|{any_of(frozenset(_COUNTS))})[ -](?:short )?(?P<unit>word|sentence|paragraph)s?\b"
    r"(?P<or_two> or two)?"
)
_OF_REPLIES = re.compile(
    r"\b(?:answer|repl[yi]|respon[sd]|you\b|keep (?:it|them|things|everything)\b|yourself)"
    r"|^(?:please |always |just )?(?:max|no more|never|do not|be \w+|at most|under|stay|stick|give me"
    r"|\S+ (?:word|sentence)s? )"
)
_AT_LEAST = re.compile(r"\b(?:at least|minimum|no (?:fewer|less) than|(?:start|begin|open|end)\w*\b.* with)\b")
_BEYOND = re.compile(r"\b(?:(?:more|longer) than|over|beyond|past|exceed\w*) (?:a )?$")
_UNDER = re.compile(r"\b(?:under|below|(?:fewer|less|shorter) than) (?:a )?$")

_METRIC, _IMPERIAL = (Units.CELSIUS, Units.METRES, Units.GRAMS), (Units.FAHRENHEIT, Units.MILES, Units.POUNDS)
OPPOSITE = dict(zip((*_METRIC, *_IMPERIAL), (*_IMPERIAL, *_METRIC), strict=True))
UNITS_CALLED = {
    re.compile(rf"(?<!\d)(?<!\d )(?:{pattern})\b"): units
    for pattern, units in {
        r"\bcelsius|\bcentigrade|°c": (Units.CELSIUS,),
        r"\bfahrenheit|°f": (Units.FAHRENHEIT,),
        r"\b(?:kilo|centi)?met(?:re|er)s|\bkm": (Units.METRES,),
        r"\bmiles|\binches": (Units.MILES,),
        r"\b(?:kilo)?grams|\bkilos|\bkg|\b(?:milli)?lit(?:re|er)s": (Units.GRAMS,),
        r"\bounces|\blbs|(?<=weights in )pounds|(?<=weight in )pounds|(?<=in )cups": (Units.POUNDS,),
        r"\bmetric(?! (?:is|for|that|of)\b)|\bsi units": _METRIC,
        r"\bimperial(?= (?:units|measure\w*|system|only|please)|\W*$|,)|\bus (?:customary|units)": _IMPERIAL,
    }.items()
}
_OWN_UNITS = re.compile(r"\b(?:think|prefer|use|want|like|need|hate|measure|weigh|cook|bake|work|understand|you)\b")
_FORM_OF_DATES = re.compile(
    r"\b(?:yyyy[-/.]mm[-/.]dd|(?:dd[-/.]mm|mm[-/.]dd)[-/.]yyyy|iso(?=[ -](?:8601|format|dates)))"
)
_WANTS_DATES = re.compile(r"^(?!(?:my|our|the|he|she|they|it)\b).*\bdates?\b")
_BEFORE_UNIT = re.compile(
    r"\b(?:in|into|to|use|using|prefer|want|like|only|me|understand|not|no|never|and|or|than|of|with) "
    r"(?:degrees |the )?$"
)
_OPENS_A_CLAUSE = re.compile(r"(?:^|[,;] )(?:degrees |the )?$")
_A_WISH_OF_ITS_OWN = re.compile(r"[,;:] (?:so )?(?=(?:please|give|always|stick)\b|[\w ]{1,24} (?:only|please)\W*$)")
"""It may follow its reason: "I am in Perth, kilometres only"."""
_ALL_OF_A_CLAUSE = re.compile(r"(?: units| system)?(?:[,.!]|$| (?:only|please|always|and|not|for|from now)\b)")
"""A unit that goes on with a verb is talked about, and may as well be unwanted: "km mean nothing to me"."""


def read_manner(text: str) -> Manner:
    marks: list[Mark] = []
    words: list[str] = []
    openings: list[str] = []
    units: list[Units] = []
    conventions: list[Convention] = []
    length = task = None
    for sentence in sentences(text):
        spelt = spell_out(sentence).lstrip("-* ")
        units += _units(spelt)
        if _NOT_A_WISH.search(spelt) or (spelt.endswith("?") and not re.match(r"\w+ you\b", spelt)):
            continue
        marks += _marks(spelt)
        conventions += _conventions(spelt)
        (openings if _OPENING.search(spelt) else words).extend(_words(sentence, spelt))
        length = length or _length(spelt)
        about = _A_REASON.split(_QUOTED.sub("", spelt))[0].replace("prose", "")
        task = task or next((name for name, called in TASKS.items() if called.search(about)), None)
    words, openings = ([word for word in listed if re.search(r"\w", word)] for listed in (words, openings))
    if Mark.APOLOGIES in marks:
        words = [word for word in words if "sorry" not in word]
    dates = _dates(spell_out(text))
    return Manner(_once(marks), _once(words), length, _once(units), _once(openings), task, dates, _once(conventions))


def _conventions(spelt: str) -> Iterator[Convention]:
    if _OF_THE_SPEAKER.search(spelt):
        return
    for convention, (itself, opposite) in SIDES.items():
        if found := itself.search(spelt):
            if (_WISHES.search(spelt) or _AGAINST.search(spelt, found.end())) and not is_ruled_out(spelt, found):
                yield convention
        elif (found := opposite.search(spelt)) and is_ruled_out(spelt, found):
            yield convention


def _dates(spelt: str) -> str:
    form = _FORM_OF_DATES.search(spelt)
    if not form or not _WANTS_DATES.search(spelt) or is_ruled_out(spelt, form):
        return ""
    return "YYYY-MM-DD" if form[0].startswith("iso") else form[0].upper()


def _once(items: list[_Item]) -> tuple[_Item, ...]:
    return tuple(dict.fromkeys(items))


def is_ruled_out(spelt: str, found: re.Match[str]) -> bool:
    against = [*_AGAINST.finditer(spelt, 0, found.start())]
    if against and not _TURNS_ROUND.search(spelt[against[-1].end() : found.end()]):
        return True
    return bool(_CONDEMNED.match(spelt, found.end()))


def _marks(spelt: str) -> list[Mark]:
    marks = [mark for mark, called in CALLED.items() if any(is_ruled_out(spelt, f) for f in called.finditer(spelt))]
    if (prose := _PLAIN_PROSE.search(spelt)) and not _AGAINST.search(spelt, 0, prose.end()):
        marks += [Mark.BULLETS, Mark.NUMBERING]
    if re.search(r"\bplain text only|\b(?:answer|reply|write|stick)\w* (?:only )?(?:in|to) plain text", spelt):
        marks += [Mark.BULLETS, Mark.HEADINGS, Mark.BOLD]
    return marks


def _words(sentence: str, spelt: str) -> list[str]:
    saying = next((found for found in _SAYING.finditer(spelt) if is_ruled_out(spelt, found)), None)
    if saying is None:
        return []
    if quoted := _QUOTED.findall(straighten(sentence)):
        wanted = re.split(r"\binstead(?! of)|\bprefer|[,;] (?:just |please )?(?:use|say|call)\b", spelt[saying.end() :])
        return [word for pair in quoted if spell_out(word := "".join(pair).strip(".,!… ")) in wanted[0] and word]
    named = [found for found in _SAYING.finditer(spelt, saying.start()) if found["named"]]
    if _OPENING.match(saying[0]):
        return _unquoted_openings(spelt[saying.end() :])
    if not named:
        return []
    listed = re.split(r",? (?:or|and|nor) |, ", _AFTER_WORDS.sub("", spelt[named[0].end() :]))
    listed = listed[: next((at for at, item in enumerate(listed) if len(item.split()) > 1 + (at == 0)), len(listed))]
    words = [item.split()[0] if _CONDEMNED.match(item) else item for item in listed if item]
    return [word for word in words if FUNCTION_WORDS.isdisjoint(word.split()) or named[0][0].startswith("the")]


def _unquoted_openings(rest: str) -> list[str]:
    """ "…with sure or of course" names words, and "…with a summary" or "…with my name" describes them."""
    listed = re.split(r",? (?:or|nor) |, ", _AFTER_WORDS.sub("", re.sub(r"^the (?:words?|phrases?) ", "", rest)))
    described = re.compile(r"(?:an?|the|my|your|some|any|\w+s$|\w+ing)\b")
    return [item for item in listed if 0 < len(item.split()) < 3 and not described.match(item)]


def _length(spelt: str) -> Length | None:
    amounts = [*AMOUNT_OF_TEXT.finditer(spelt)]
    if not amounts or not _OF_REPLIES.search(spelt) or _AT_LEAST.search(spelt):
        return None
    amount = amounts[-1]
    before = spelt[: amount.start()]
    if bool(_BEYOND.search(before)) != bool(_AGAINST.search(before.rpartition(",")[2])) and not _UNDER.search(before):
        return None
    count = 2 if amount["or_two"] else _COUNTS.get(amount["count"]) or int(amount["count"])
    return Length(count, amount["unit"], bool(_UNDER.search(before))) if count else None


def _units(spelt: str) -> list[Units]:
    if re.search(r"\b(?:unless|except|both|as well|used to)\b|\?$|^(?:my|our|the|he|she|they|it)\b", spelt):
        return []
    return [unit for part in _A_WISH_OF_ITS_OWN.split(spelt) for unit in _units_in(part)]


def _units_in(spelt: str) -> list[Units]:
    if re.match(r"(?:i|we) ", spelt) and not _OWN_UNITS.search(spelt):
        return []
    wanted: list[Units] = []
    for called, units in UNITS_CALLED.items():
        for found in called.finditer(spelt):
            before = spelt[: found.start()]
            alone = _OPENS_A_CLAUSE.search(before) and _ALL_OF_A_CLAUSE.match(spelt, found.end())
            if alone or _BEFORE_UNIT.search(before):
                unwanted = is_ruled_out(spelt, found) or re.search(r"\bconvert (?:\w+ )?$", before)
                wanted += [OPPOSITE[unit] for unit in units] if unwanted else units
    return [unit for unit in wanted if OPPOSITE[unit] not in wanted]
