"""Conventions of writing that code can keep, where a small model falls back into its own: case, clock and spelling."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from tinytalk.language.instructions.manner import Convention
from tinytalk.language.instructions.watches.watch import Breach, Sight, is_exact
from tinytalk.language.lexicon import word_class


@dataclass(frozen=True)
class _Departure:
    shows: str
    begun: str
    """The end of a text that could still become one, or change what it comes to."""
    mend: Callable[[re.Match[str]], str | None]
    """Gives back what it was given if that is right after all, and None if the model must reword it."""
    called: str = ""
    """For those that are too many to list."""


_IN_A_UNIT = re.compile(r"\d ?(?:[mk][A-Z]|[MG][BWJ]|°[CF])\Z")


def _lower(found: re.Match[str]) -> str:
    """Not in a unit: 5 MW is not 5 mW."""
    return found[0] if _IN_A_UNIT.search(found.string, 0, found.end()) else found[0].lower()


def _time(side: str) -> str:
    return rf"(?P<hour{side}>1[0-2]|0?[1-9])(?:[:.](?P<minutes{side}>[0-5]\d))?"


_HALF = r" ?(?P<half{}>[aApP])(?:\.[mM]\.(?= [a-z(–-]|[^\s\w])|\.?[mM]\b)"
_TIMES = (
    rf"(?<![\w:.,$£€])(?:{_time('1')}(?:{_HALF.format(1)})?"
    r"(?P<joint> ?[-–—] ?| (?:to|and|or|until|till) ))?"
    rf"{_time('2')}{_HALF.format(2)}"
)
_A_LABEL = re.compile(r"\b(?:day|week|step|option|stop|session|part|shift) \Z", re.I)


def _by_24_hours(found: re.Match[str]) -> str:
    def hour(side: str, half: str) -> int:
        return int(found[f"hour{side}"]) % 12 + 12 * (half in "pP")

    end = hour("2", found["half2"])
    last = f"{end:02}:{found['minutes2'] or '00'}"
    if not found["joint"]:
        return last
    start = hour("1", found["half1"] or found["half2"])
    if not found["half1"]:
        if _A_LABEL.search(found.string, 0, found.start()) or (found["joint"] == " - " and not found["minutes1"]):
            return f"{found.string[found.start() : found.end('joint')]}{last}"
        # "11 to 1 pm" starts in the morning.
        start = start if start <= end else (start + 12) % 24
    return f"{start:02}:{found['minutes1'] or '00'}{found['joint']}{last}"


_AFTER_OUR = "s ed ing ings ful fully less able ably ite ites al hood hoods er ers y ly"


@cache
def _british() -> dict[str, str]:
    def forms(listed: frozenset[str], american: str, british: str, endings: str) -> dict[str, str]:
        stems = (word.removesuffix(american) for word in listed)
        return {stem + american + end: stem + british + end for stem in stems for end in ("", *endings.split())}

    pairs = (pair.split("/") for pair in word_class("spellings/pairs"))
    doubled = word_class("spellings/doubled")
    return {
        **forms(word_class("spellings/our"), "or", "our", _AFTER_OUR),
        **forms(word_class("spellings/re"), "er", "re", "s"),
        **{word + end: f"{word}l{end}" for word in doubled for end in ("ed", "ing", "er", "ers", "or", "ors", "ous")},
        **{american + end: british + end for american, british in pairs for end in ("", "s")},
    }


_IZE = re.compile(r"(?<=\w\w[iy])(?<!sei)(?<!pri)(?<!mai)(?<!bai)z(?=(?:e[drs]?|ers|ings?|able|ation(?:s|al)?)\Z)")
_A_SIZE = re.compile(r"(?<!pha)(?<!nta)(?<!the)siz")
_OPENS_A_SENTENCE = re.compile(r"(?:\A|\n|[.!?:] )[\W\d]*\Z")


@cache
def _american() -> dict[str, str]:
    """Without -ise, which is American too in "advise" and "promise", and without "mum", which is also "silent"."""
    return {british: american for american, british in _british().items() if not british.startswith("mum")}


def _in_american(found: re.Match[str]) -> str:
    return _respelt(found, _american().get(plain := found[0].lower(), plain))


def _in_british(found: re.Match[str]) -> str:
    plain = found[0].lower()
    return _respelt(found, _british().get(plain) or (plain if _A_SIZE.search(plain) else _IZE.sub("s", plain)))


def _respelt(found: re.Match[str], spelt: str) -> str:
    """Not in a name: "Labor Day", "the Kennedy Center"."""
    word = found[0]
    if spelt == word.lower():
        return word
    if word.islower():
        return spelt
    goes_on = re.match(" [A-Z]", found.string[found.end() :])
    return spelt.title() if _OPENS_A_SENTENCE.search(found.string, 0, found.start()) and not goes_on else word


_CONTRACTION = (
    r"(?i)\b(?:(?P<denied>[a-z]+)n['’]t(?: (?P<who>I|you|we|they|he|she|it)\b)?"
    r"|(?P<word>[a-z]+)['’](?P<short>m|re|ve|ll|d)"
    r"|(?P<pronoun>it|that|there|here|he|she|what|who|where|how|let)['’]s)\b"
)
_IN_FULL = {"m": "am", "re": "are", "ve": "have", "ll": "will"}
_DENIED = {"ca": "can", "wo": "will", "sha": "shall"}
_AFTER_IS = re.compile(r"[:,.]| (?:an?|the|my|your|our|so|very|too|how|what|why|no|some|\w+(?:ing|ant|ful|ble))\b")
_AFTER_WOULD = re.compile(r" (?:be|like|love|rather|need|want|prefer|recommend|suggest)\b")


def _uncontracted(found: re.Match[str]) -> str | None:
    """ "It's" may be "it has", and "I'd" may be "I had"."""
    if denied := found["denied"]:
        verb = _DENIED.get(denied.lower(), denied.lower())
        verb = verb.title() if denied[0].isupper() else verb
        if denied.lower() == "ai":
            return None
        if found["who"] and _OPENS_A_SENTENCE.search(found.string, 0, found.start()):
            return f"{verb} {found['who']} not"
        return f"{verb}{'not' if verb.lower() == 'can' else ' not'}" + f" {found['who']}" * bool(found["who"])
    if pronoun := found["pronoun"]:
        if pronoun.lower() == "let":
            return f"{pronoun} us"
        return f"{pronoun} is" if _AFTER_IS.match(found.string, found.end()) else None
    if full := _IN_FULL.get(found["short"].lower()):
        return f"{found['word']} {full}"
    return f"{found['word']} would" if _AFTER_WOULD.match(found.string, found.end()) else None


_A_WORD, _A_WORD_BEGUN = r"(?<![\w./@_])[A-Za-z][a-z]{2,}(?![\w(@]|\.\w)", r"\b\w+[ .]?"
_DEPARTURES = {
    Convention.LOWER_CASE: _Departure(r"[A-ZÀ-ÖØ-ÞΑ-ΩА-Я]+", r"(?<=\d)[MG]|(?<=\d )[MG]", _lower, "capitals"),
    Convention.CLOCK: _Departure(
        _TIMES, r"\d(?:[\d:. –—-]|[aApP]\.?[mM]?|to|and|or|until|till)*[a-z]{0,4}", _by_24_hours
    ),
    Convention.BRITISH: _Departure(_A_WORD, _A_WORD_BEGUN, _in_british),
    Convention.AMERICAN: _Departure(_A_WORD, _A_WORD_BEGUN, _in_american),
    Convention.FULL_FORMS: _Departure(_CONTRACTION, r"\b\w+(?:['’]\w*(?: \w*)?)?", _uncontracted, "contractions"),
}
_LONGEST_BEGUN = 48


@dataclass(frozen=True)
class ConventionWatch:
    convention: Convention
    sources: str

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        departure, breaches = _DEPARTURES[self.convention], []
        begun = re.compile(rf"(?:{departure.begun})\Z").search(text, max(start, len(text) - _LONGEST_BEGUN))
        safe = begun.start() if begun and not ended else len(text)
        for found in re.compile(departure.shows).finditer(text, start):
            if found.end() > safe:
                safe = min(safe, found.start())
                break
            if (mend := departure.mend(found)) != found[0] and not is_exact(text, found.start(), self.sources):
                barred = () if mend else (found[0].replace("’", "'"), found[0].replace("'", "’"))
                what = departure.called or found[0]
                breaches.append(Breach(*found.span(), what, barred, mend, converts=not departure.called))
        return Sight(tuple(breaches), safe)
