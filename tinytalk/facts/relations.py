"""Reading one clause into subject, relation and value, and deciding whether a new value would replace it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from tinytalk.facts import values
from tinytalk.facts.clauses import VERB
from tinytalk.facts.keys import normal_key
from tinytalk.facts.memory import Fact
from tinytalk.facts.values import ARTICLE, NUMBER
from tinytalk.facts.vocabulary import (
    ACQUAINTANCES,
    ANIMALS,
    ATTRIBUTES,
    BREEDS,
    FUNCTION_WORDS,
    KIN,
    MACHINES,
    NOT_CURRENT,
    NOT_PLACES,
    PEOPLE,
    PORTABLE,
    PROVIDERS,
    ROLES,
    SEVERAL,
    SINGLING,
    WEEKDAYS,
    any_of,
    word_set,
)

ME = "me"

_NOW = r"(?:(?:now|currently|actually|still|just|recently|finally|officially) )*"
_BE = rf"(?:am|are|is) {_NOW}"
_HAVE = rf"(?:(?:have|has) {_NOW})?"
_THEN = r"(?: (?:with|since|for|after|in|at|on|near|and|last|this|a few|\w+ (?:days?|weeks?|months?|years?) ago)\b.*)?"
_WHERE = r"(?:in|on|under|behind|inside|at|next to|by|beside) (?:the|my|our|a) .+"


def _anything(value: str) -> bool:
    return not values.is_state(value)


def _is_employer(value: str) -> bool:
    return _anything(value) and value.split()[0].lower() not in NOT_PLACES and not values.is_time(f"at {value}")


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
    _Wording("home", rf"(?:lives?|resides?|{_BE}(?:living|based)) {_NOW}in (.+?){_THEN}", values.is_place),
    _Wording(
        "home",
        rf"{_HAVE}(?:moved|relocated|emigrated) (?:house |home |back |from .+? )?to (.+?)(?: from .+)?{_THEN}",
        values.is_place,
    ),
    _Wording("job", rf"(?:works?|{_BE}(?:working|employed)) {_NOW}(?:(?:at|for|in) .+ )?as (an? .+?){_THEN}"),
    _Wording("job", rf"{_HAVE}(?:got|started|took) a (?:new )?job (?:at .+ )?as (.+?){_THEN}"),
    _Wording("job", rf"{_BE}(an? .+?)(?: (?:at|for|in|with|by) .+)?", values.is_occupation),
    _Wording(
        "employer",
        rf"(?:works?|{_BE}(?:working|employed)|{_HAVE}(?:started working|(?:got|started|took) a (?:new )?job)) {_NOW}"
        rf"(?:as .+? )?(?:at|for|by) (.+?)(?: as .+)?{_THEN}",
        _is_employer,
    ),
    _Wording("age", rf"(?:{_BE}|{_HAVE}turned )({NUMBER}(?: (?:years?|months?) old))"),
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
    _Wording("place", rf"(?:(?:is|are) {_NOW}(?:kept|stored|parked|hidden)|hangs) ({_WHERE})", bool),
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
        (r"(?:i|we) (?:now )?use (?P<value>.+) as (?P<thing>(?:my|our) .+)", r"\g<thing> is \g<value>"),
        (rf"(?:i|we) {_NOW}(?:keep|store|put|hid) {_MINE} (?P<value>{_WHERE})", r"\g<thing> is kept \g<value>"),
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
_COPULA = re.compile(rf"(?:is|are) {_NOW}(.+)", re.I)
_AFTERTHOUGHT = re.compile(
    r"(?:,? (?:now|nowadays|these days|currently|at the moment|from now on|please|instead|btw|by the way|thanks|though))+$"
    r"|(?:, | \(| [-–—] )(?:not|which|who|so|because|as|formerly|previously|it|an?|the)\b.*| (?:instead of|because) .+",
    re.I,
)
_SOMETIMES = re.compile(
    rf"\b(?:too$|as well$|part[- ]time|sometimes|during|when|while|half the|as a (?:child|kid|student|teen)|at weekends"
    rf"|on the side|in (?:the )?(?:summer|winter|spring|autumn)|on (?:the )?(?:weekends|weekdays|{any_of(WEEKDAYS)}s))\b",
    re.I,
)
_LONG_AGO = re.compile(r"\b(?:moved|relocated|emigrated|got|took|started)\b.* in (?:19|20)\d\d\b", re.I)
_OWNS_NAMED = re.compile(r"(?:have|has|own|owns|got|adopted) (?:got )?an? (.+?),? (?:named|called) (.+)", re.I)
_VAGUE = word_set("name job home age number code address time date kind type size colour place price employer")
_IN_NAMES = word_set("of the my our for on at and to in s next back")


@dataclass(frozen=True)
class _Subject:
    label: str
    words: tuple[str, ...] = ()
    """As a key spells them. The speaker has none."""
    mine: bool = False
    definite: bool = True
    """False when the same words may mean another one next time: "my friend", "a neighbour", "she"."""

    @property
    def head(self) -> str:
        return self.words[-1] if self.words else ""

    @property
    def one_of_several(self) -> bool:
        return self.head in KIN | ACQUAINTANCES | SEVERAL and not SINGLING.intersection(self.words)

    def fact(self, attribute: str, value: str, *, single: bool = True) -> Fact:
        if attribute in ("name", "age", "job") and self.one_of_several:
            single = attribute == "name" and self.head in ("project", "trip") and len(self.words) > 1 and single
        key = normal_key(" ".join((*self.words, attribute))) if single and self.definite else None
        return Fact(self.label, attribute, value, key)


def read_clause(clause: str) -> list[Fact]:
    clause = _SHORT_FORM.sub(lambda m: f"{m[1]} {_LONG_FORMS[(m[2] or m[3]).lower()]}", clause.rstrip(" .,;!"))
    clause = _AFTERTHOUGHT.sub("", _AFTERTHOUGHT.sub("", clause))
    for pattern, plain in _REORDERINGS:
        if found := pattern.fullmatch(clause):
            clause = found.expand(plain)
            break
    facts = _read_reversed(clause) or _read(clause)
    if _SOMETIMES.search(clause) or _LONG_AGO.search(clause):
        return [replace(fact, key=None) for fact in facts]
    return facts


def _read_reversed(clause: str) -> list[Fact]:
    """ "Dr. Okafor is my dentist"."""
    found = _REVERSED.fullmatch(clause)
    if not found or found["value"].split()[0].lower() in FUNCTION_WORDS - {"the"}:
        return []
    subject, _ = _read_subject(found["thing"])
    if subject.head in PEOPLE | ANIMALS | PROVIDERS | ATTRIBUTES or SINGLING.intersection(subject.words[:-1]):
        return _read(f"{found['thing']} is {found['value']}")
    return []


def _read(clause: str) -> list[Fact]:
    if speaker := _SPEAKER.fullmatch(clause):
        return _read_predicate(_Subject(ME), speaker[2], "")
    starts = [gap.start() for gap in _PREDICATE.finditer(clause) if not _only_determiner(clause[: gap.start()])]
    # In "my work phone is..." and "the bus pass costs..." a noun looks like a verb, so the surest verb wins.
    for start in sorted(starts, key=lambda at: _doubt(clause[at + 1 :]))[:1]:
        subject, aside = _read_subject(clause[:start])
        if 0 < len(subject.words) <= 8:
            return aside + _read_predicate(subject, clause[start + 1 :], clause[:start])
    return []


def _only_determiner(words: str) -> bool:
    return words.lower() in ("my", "our", "the", "a", "an") or words.endswith("'s")


def _doubt(predicate: str) -> int:
    verb = re.sub(_NOW, "", predicate.lower(), count=1).split()[0]
    if verb in ("is", "are", "was", "isn't", "isnt", "has", "lives", "moved", "will", "would", "used", "no"):
        return 0
    return 1 if verb.endswith("s") else 2


def _read_subject(written: str) -> tuple[_Subject, list[Fact]]:
    """The subject, and what its wording says in passing: "my brother Tomas" names a brother."""
    first, _, rest = written.partition(" ")
    mine = first.lower() in ("my", "our")
    label = rest if mine or first.lower() == "the" else written
    role, _, name = label.replace(",", "").partition(" ")
    if mine and normal_key(role) in PEOPLE | ANIMALS and "'" not in role and values.is_name(name.partition("'")[0]):
        return _read_subject(name)[0], [Fact(ME, role, name.partition("'")[0])]
    words = tuple(normal_key(f"{label} x").split("_")[:-1] if " of " not in label else normal_key(label).split("_"))
    spoken = set(label.lower().split())
    someones = ACQUAINTANCES.intersection(words[:1] if len(words) > 1 else words) or (
        words[-1:] and words[-1] in ACQUAINTANCES and not SINGLING.intersection(words)
    )
    definite = not (
        someones
        or spoken & (FUNCTION_WORDS - _IN_NAMES)
        or (not mine and first.lower() in FUNCTION_WORDS - {"the"})
        or NOT_CURRENT.intersection(words)
        or (not mine and len(words) == 1 and normal_key(label) in _VAGUE)
        or re.search(r'[,:;"(]', label)
    )
    return _Subject(label, words, mine, definite), []


def _read_predicate(subject: _Subject, predicate: str, written: str) -> list[Fact]:
    facts: dict[str, Fact] = {}
    for wording, pattern in _COMPILED:
        if (found := pattern.fullmatch(predicate)) and wording.accepts(found[1]):
            plural = wording.attribute == "name" and predicate.lower().startswith("are")
            facts.setdefault(wording.attribute, subject.fact(wording.attribute, _bare(found[1]), single=not plural))
    if facts:
        return list(facts.values())
    if subject.label == ME:
        if (found := re.fullmatch(rf"am {_NOW}(.+)", predicate, re.I)) and (fact := _read_self(subject, found[1])):
            return [fact]
    elif (found := _COPULA.fullmatch(predicate)) and (fact := _read_copula(subject, found[1], predicate, written)):
        return [fact]
    if found := _OWNS_NAMED.fullmatch(predicate):
        return [Fact(subject.label, found[1], _bare(found[2]))]
    return _read_loosely(subject, predicate)


def _read_self(me: _Subject, value: str) -> Fact | None:
    if re.fullmatch(NUMBER, value, re.I) and len(value) < 15:
        return me.fact("age", value)
    return me.fact("name", value) if values.is_name(value) and value.istitle() and not ARTICLE.match(value) else None


def _read_copula(subject: _Subject, value: str, predicate: str, written: str) -> Fact | None:
    """What "X is VALUE" sets depends on both: a name, a make, a colour, a date, a place, or nothing."""
    head, words = subject.head, subject.words
    if head in PORTABLE and re.fullmatch(_WHERE, value, re.I):
        return subject.fact("place", value)
    if predicate.lower().startswith("are") and head not in ("pronouns", "hours", "initials"):
        return None
    singled = bool(SINGLING.intersection(words[:-1]) or head == "favourite") and head not in PEOPLE | ANIMALS | MACHINES
    if head in ATTRIBUTES or singled or head in ("hours", "initials"):
        value = re.sub(r"^(?:on|at|in|about|around|set to) (?=\d)", "", value)
        filled = values.is_date(value) or not values.is_state(value)
        described = bool(re.match(r"an? ", value)) and not singled and head not in ("job", "breed", "size", "type")
        if head == "job":
            filled = filled and (values.is_occupation(value) or bool(re.fullmatch(r"\w+ing \w+.*", value)))
        return _identity(subject, re.sub(r"^(?:on|in) ", "", value), written) if filled and not described else None
    if words == ("home",) and values.is_place(place := re.sub(r"^in ", "", value)) and values.is_name(place):
        return _identity(subject, place, written)
    if head in PEOPLE | ANIMALS and re.fullmatch(NUMBER, value, re.I):
        return subject.fact("age", value)
    if head in ANIMALS and value.lower().split()[-1] in BREEDS:
        return subject.fact("breed", _bare(value))
    if values.is_colour(value) and head not in PEOPLE:
        return subject.fact("colour", value, single=subject.label != written)
    if head not in PEOPLE | ANIMALS and (values.is_date(value) or values.is_time(value)):
        habit = bool(re.search(r"\bevery\b|days\b", value, re.I))
        single = not habit and (len(words) > 1 or not subject.one_of_several)
        return subject.fact("time" if values.is_time(value) else "date", value, single=single)
    # Without "my", "the" or an owner, the subject is a name, and "Tomas is Ana's boss" does not say which Tomas.
    if subject.label == written and "'" not in written:
        return None
    if head == "phone" and re.fullmatch(r"[+\d][\d ()-]{5,}", value):
        return subject.fact("number", value)
    if head in MACHINES:
        return _identity(subject, value, written) if values.is_make(value) else None
    if re.match(r"an? ", value, re.I):
        return subject.fact("kind", _bare(value)) if head not in PEOPLE and values.is_make(value) else None
    named = values.is_name(value, lower_case=head in ROLES | PROVIDERS or (head in PEOPLE and len(words) > 1))
    return _identity(subject, value, written) if named or values.is_code(value) else None


def _identity(subject: _Subject, value: str, written: str) -> Fact:
    single = subject.definite and not subject.one_of_several
    if subject.head == "name" and len(subject.words) > 1:
        single = subject.definite and not replace(subject, words=subject.words[:-1]).one_of_several
    key = normal_key(written) if single else None
    if owned := re.fullmatch(r"(.+)(?:'s|(?<=s)') (.+)", subject.label):
        return Fact(owned[1], owned[2], _bare(value), key)
    if owned := re.fullmatch(r"(.+?) (?:of|for) (?:my|our|the) (.+)", subject.label, re.I):
        return Fact(owned[2], owned[1], _bare(value), key)
    return Fact(ME, subject.label, _bare(value), key) if subject.mine else Fact(subject.label, "is", _bare(value), key)


def _read_loosely(subject: _Subject, predicate: str) -> list[Fact]:
    words = predicate.split()
    helping = word_set("""
        am is are was were have has had do does did don't dont doesn't doesnt didn't isn't can can't cannot cant will won't
        would must not never no longer used to really also always only just now still usually been""")
    at = next((at for at, word in enumerate(words) if word.lower() not in helping), len(words))
    linking = at > 0 and words[at - 1].lower() in word_set("am is are was were have has had not been longer")
    joins = word_set("to in at on of for with from about by as")
    if not linking or (at + 1 < len(words) and words[at + 1].lower() in joins):
        at += 1
    if at < len(words) and words[at].lower() in joins:
        at += 1
    at = min(at, len(words) - 1)
    return [Fact(subject.label, " ".join(words[:at]).lower() or "does", _bare(" ".join(words[at:])))]


def _bare(value: str) -> str:
    """Without the indefinite article, or quotes around the whole."""
    value = re.sub(r"^an? +(?=\S{2})", "", value)
    return value[1:-1] if len(value) > 2 and value[0] == value[-1] and value[0] in "\"'`" else value
