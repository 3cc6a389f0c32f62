"""Reading one clause into subject, relation and value, and deciding whether a new value would replace it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from tinytalk.domain.memory import Fact
from tinytalk.language.clauses import VERB
from tinytalk.language.facts import values
from tinytalk.language.facts.copula import read_copula, read_self
from tinytalk.language.facts.subjects import SPEAKER, Subject, read_subject
from tinytalk.language.facts.values import NUMBER, WHERE
from tinytalk.language.vocabulary import (
    ANIMALS,
    ATTRIBUTES,
    FUNCTION_WORDS,
    PEOPLE,
    PLACE_OPENERS,
    PROVIDERS,
    WEEKDAYS,
    any_of,
    word_set,
)

_NOW = r"(?:(?:now|currently|actually|still|just|recently|finally|officially) )*"
_BE = rf"(?:am|are|is) {_NOW}"
_HAVE = rf"(?:(?:have|has) {_NOW})?"
_THEN = r"(?: (?:with|since|for|after|in|at|on|near|and|last|this|a few|\w+ (?:days?|weeks?|months?|years?) ago)\b.*)?"
_SORT_OF_PERSON = rf"[\w-]+(?: (?!{any_of(FUNCTION_WORDS)} )[\w-]+){{0,3}}"


def _anything(value: str) -> bool:
    return not values.is_state(value)


@dataclass(frozen=True)
class _Wording:
    attribute: str
    pattern: str
    accepts: Callable[[str], bool] = _anything


# What may follow any subject: "I", "my sister", "Tomas". The group is the value.
_WORDINGS = (
    _Wording("name", rf"(?:{_BE}|has been |was just )(?:called|named|renamed(?: to)?|known as) (.+)"),
    _Wording("nickname", r"(?:go|goes) by (.+)", values.is_name),
    _Wording("nickname", r"(?:prefers?|likes?) to be called (.+)"),
    _Wording("address", r"(?:lives? at|(?:have |has )?moved to) (\d+\w? \w+ .+)"),
    _Wording(
        "home",
        rf"(?:lives?|resides?|{_BE}(?:living|based)|(?:have|has) (?:lived|been living)(?=.* (?:since|for) )) {_NOW}"
        rf"in (?:an? (?:\w+ )?(?:flat|apartment|house|village|town) in )?(.+?){_THEN}",
        values.is_place,
    ),
    _Wording(
        "home",
        rf"{_HAVE}(?:moved|relocated|emigrated) (?:house |home |back |from .+? )?to (.+?)(?: from .+)?{_THEN}",
        values.is_place,
    ),
    _Wording("job", rf"(?:works?|{_BE}(?:working|employed)) {_NOW}(?:(?:at|for|in) .+ )?as (an? .+?){_THEN}"),
    _Wording("job", rf"{_HAVE}(?:got|started|took) a (?:new )?job (?:at .+ )?as (.+?){_THEN}"),
    _Wording("home", rf"{_BE}an? {_SORT_OF_PERSON},? (?:based|living) in (.+?){_THEN}", values.is_place),
    _Wording("job", rf"{_BE}an? (?:\d+-year-old )?({_SORT_OF_PERSON}),? (?:based|living) in .+", values.is_occupation),
    _Wording("job", rf"{_BE}(an? .+?)(?: (?:at|for|in|with|by) .+)?", values.is_occupation),
    _Wording(
        "employer",
        rf"(?:works?|{_BE}(?:working|employed)|{_HAVE}(?:started working|(?:got|started|took) a (?:new )?job)) {_NOW}"
        rf"(?:as .+? )?(?:at|for|(?<!work )(?<!works )(?<!working )by) (.+?)(?: as .+)?{_THEN}",
        values.is_employer,
    ),
    _Wording("age", rf"{_BE}({NUMBER} (?:years?|months?) old)"),
    _Wording("age", rf"{_HAVE}turned ({NUMBER}){_THEN}"),
    _Wording("birthday", r"was born on (.+)", values.is_date),
    _Wording("birth year", r"was born in (\d{4})"),
    _Wording("birthplace", rf"was born in (.+?){_THEN}", values.is_place),
    _Wording("origin", rf"(?:{_BE}(?:originally )?|comes? )from (.+?){_THEN}", values.is_place),
    _Wording("height", rf"{_BE}(\d.{{0,20}}) tall"),
    _Wording("weight", r"weighs? (\d.*)"),
    _Wording("shoe size", r"(?:wears?|takes?) (?:a )?size (\S+) (?:in )?shoes?"),
    _Wording("spouse", rf"{_BE}married to (.+)", values.is_name),
    _Wording("car", rf"drives? (an? .+?){_THEN}", values.is_make),
    _Wording("bank", r"banks? with (.+)"),
    _Wording("timezone", rf"{_BE}(?:in|on) (?:the )?(.+) time ?zone"),
    _Wording("expiry", r"expires (?:on |in )?(.*\d.*)"),
    _Wording("place", rf"(?:(?:is|are) {_NOW}(?:kept|stored|parked|hidden)|hangs) ({WHERE})", bool),
)
_COMPILED = [(wording, re.compile(_NOW + wording.pattern, re.I)) for wording in _WORDINGS]

_MINE = r"(?P<thing>(?:my|our|the) .+?)"
# Other orders of words, each with the plain order that it means.
_REORDERINGS = [
    (re.compile(pattern, re.I), plain)
    for pattern, plain in (
        (r"(?:you can |just )?call me (?P<value>\S+(?: \S+)?)", r"I prefer to be called \g<value>"),
        (
            rf"(?:i|we) {_HAVE}{_NOW}(?:re)?named {_MINE} (?:to )?(?P<value>(?-i:[A-Z]).*)",
            r"\g<thing> is called \g<value>",
        ),
        (
            rf"(?:i|we) {_HAVE}{_NOW}(?:changed|switched|updated|reset) {_MINE} (?:from .+ )?to (?P<value>.+)",
            r"\g<thing> is \g<value>",
        ),
        (
            rf"{_MINE} {_HAVE}(?:been )?(?:changed|gone up|went up) (?:from .+ )?to (?P<value>.+)",
            r"\g<thing> is \g<value>",
        ),
        (r"(?:i|we) call (?P<thing>(?:my|our) .+?) (?P<value>(?-i:[A-Z])\w+)", r"\g<thing> is called \g<value>"),
        (r"(?P<thing>(?:my|our|the) .+)'s (?P<value>(?:now )?(?:called|named) .+)", r"\g<thing> is \g<value>"),
        (
            r"(?:i|we) (?:have|have got|got|found|switched to) a new (?P<thing>\w+)(?:[,:]|,? called|,? named) "
            r"(?P<value>(?-i:[A-Z]).*)",
            r"my new \g<thing> is \g<value>",
        ),
        (r"(?P<value>(?:just )?(?:moved|relocated) to .+)", r"I \g<value>"),
        (r"(?:i|we) (?:now )?use (?P<value>.+) as (?P<thing>(?:my|our) .+)", r"\g<thing> is \g<value>"),
        (rf"(?:i|we) {_NOW}(?:keep|store|put|hid) {_MINE} (?P<value>{WHERE})", r"\g<thing> is kept \g<value>"),
        (r"(?P<thing>(?:my|our) (?:.+ )?(?:name|birthday|number|address))'s (?P<value>.+)", r"\g<thing> is \g<value>"),
    )
]
_REVERSED = re.compile(rf"(?P<value>(?!my |our ).+?) is {_NOW}(?P<thing>(?:my|our) .+)", re.I)
_SHORT_FORM = re.compile(r"^(i|we)(?:'?(m|ve)|'(re|d|ll))\b", re.I)
_LONG_FORMS = {"m": "am", "ve": "have", "re": "are", "d": "would", "ll": "will"}
_SPEAKER = re.compile(r"(i|we) (.+)", re.I)
_PREDICATE = re.compile(
    rf" (?={_NOW}(?:(?:no longer|never|always|also|only|usually) )?"
    rf"(?:{VERB}|(?:is|does|has|was|ca|wo)n'?t|can|will|must|would|used to|turned|relocated|resides|got) )",
    re.I,
)
_COPULA = re.compile(rf"{_BE}(.+)", re.I)
_AFTERTHOUGHT = re.compile(
    r"(?:,? (?:now|nowadays|these days|currently|at the moment|from now on|please|instead|btw|by the way|thanks"
    r"|though))+$"
    r"|(?:, | \(| [-–—] )(?:not|which|who|so|because|as|formerly|previously|it|an?|the)\b.*| (?:instead of|because) .+",
    re.I,
)
# With one of these it holds beside other values, or only at times. In a title ("When Doves Cry") they have capitals.
_SOMETIMES = re.compile(
    r"\b(?:too$|as well$|part[- ]time|sometimes|during|when|while|half the|as a (?:child|kid|student|teen)|on the side"
    rf"|in (?:the )?(?:summer|winter|spring|autumn)|(?:on|at) (?:the )?(?i:weekends|weekdays|{any_of(WEEKDAYS)}s))\b"
)
_LONG_AGO = re.compile(r"\b(?:moved|relocated|emigrated|got|took|started)\b.* in (?:19|20)\d\d\b", re.I)
_OWNS_NAMED = re.compile(r"(?:have|has|own|owns|got|adopted) (?:got )?an? (.+?),? (?:named|called) (.+)", re.I)
_NO_SUBJECT = re.compile(r"^(?:never|always|don'?t|do not|stop)\b|\b(?:i|we|you)\b", re.I)
_SUREST_VERBS = word_set("is are was isn't isnt has lives moved will would used no")
_LINKING = word_set("am is are was were have has had been")
_HELPING = _LINKING | word_set("""
    do does did don't dont doesn't doesnt didn't isn't can can't cannot cant will won't would must not never no longer
    used to really also always only just now still usually""")
_PREPOSITIONS = word_set("to in at on of for with from about by as")


def read_clause(clause: str) -> list[Fact]:
    uses_capitals = clause[:1].isupper()
    clause = _SHORT_FORM.sub(lambda m: f"{m[1]} {_LONG_FORMS[(m[2] or m[3]).lower()]}", clause.rstrip(" .,;!"))
    clause = _AFTERTHOUGHT.sub("", _AFTERTHOUGHT.sub("", clause)).strip()
    for pattern, plain in _REORDERINGS:
        if found := pattern.fullmatch(clause):
            clause = found.expand(plain)
            break
    facts = _read_reversed(clause) or _read(clause)
    if _SOMETIMES.search(clause) or _LONG_AGO.search(clause):
        return [replace(fact, key=None) for fact in facts]
    return [
        replace(fact, relation="moved to or lives in", key=None) if uses_capitals and _is_no_town(fact) else fact
        for fact in facts
    ]


def _is_no_town(fact: Fact) -> bool:
    """Whoever writes "I moved to oat milk" would have given a town of two words its capitals."""
    words = fact.value.split()
    common = len(words) > 1 and fact.value.islower() and "," not in fact.value
    return fact.relation == "home" and common and words[0].rstrip(".") not in PLACE_OPENERS | {"the"}


def _read_reversed(clause: str) -> list[Fact]:
    """As in "Dr. Okafor is my dentist"."""
    found = _REVERSED.fullmatch(clause)
    if not found or found["value"].split()[0].lower() in FUNCTION_WORDS - {"the"}:
        return []
    subject, _ = read_subject(found["thing"])
    if subject.head in PEOPLE | ANIMALS | PROVIDERS | ATTRIBUTES or (subject.singled_out and len(subject.words) > 1):
        return _read(f"{found['thing']} is {found['value']}")
    return []


def _read(clause: str) -> list[Fact]:
    if speaker := _SPEAKER.fullmatch(clause):
        return _read_predicate(SPEAKER, speaker[2])
    gaps = [gap.start() for gap in _PREDICATE.finditer(clause) if not _lacks_noun(clause[: gap.start()])]
    if not gaps:
        return []
    # In "my work phone is..." and "the bus pass costs..." a noun looks like a verb, so the surest verb wins.
    gap = min(gaps, key=lambda at: _doubt(clause[at + 1 :]))
    subject, aside = read_subject(clause[:gap])
    if not 0 < len(subject.words) <= 8 or _NO_SUBJECT.search(subject.written):
        return []
    return aside + _read_predicate(subject, clause[gap + 1 :])


def _lacks_noun(words: str) -> bool:
    return words.lower() in ("my", "our", "the", "a", "an") or words.endswith("'s")


def _doubt(predicate: str) -> int:
    verb = re.sub(_NOW, "", predicate.lower(), count=1).partition(" ")[0]
    return 0 if verb in _SUREST_VERBS else 1 if verb.endswith("s") else 2


def _read_predicate(subject: Subject, predicate: str) -> list[Fact]:
    plural = predicate.lower().startswith("are ")
    facts: dict[str, Fact] = {}
    for wording, pattern in _COMPILED:
        if (found := pattern.fullmatch(predicate)) and wording.accepts(found[1]):
            single = not (plural and wording.attribute in ("name", "job", "age"))
            facts.setdefault(wording.attribute, subject.fact(wording.attribute, found[1], single=single))
    if facts:
        return list(facts.values())
    if found := _COPULA.fullmatch(predicate):
        if subject is not SPEAKER:
            fact = read_copula(subject, found[1], plural=plural)
        else:
            fact = None if plural else read_self(subject, found[1])
        if fact:
            return [fact]
    if found := _OWNS_NAMED.fullmatch(predicate):
        return [Fact(subject.label, found[1], values.bare(found[2]))]
    return [_read_loosely(subject, predicate)]


def _read_loosely(subject: Subject, predicate: str) -> Fact:
    """The verb and its small words are the relation, and the rest is the value: "am allergic to", "nuts"."""
    words = predicate.split()
    lower = [*predicate.lower().split(), "", ""]
    at = next(at for at, word in enumerate(lower) if word not in _HELPING)
    linked = _LINKING.intersection(lower[:at]) and not lower[at].endswith("ing")
    if not linked or lower[at + 1] in _PREPOSITIONS:
        at += 1
    at = min(at + (lower[at] in _PREPOSITIONS), len(words) - 1)
    return Fact(subject.label, " ".join(lower[:at]) or "does", values.bare(" ".join(words[at:])))
