"""What a statement is for and against, and what it says has ended."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from tinytalk.language.clauses import VERB
from tinytalk.language.sentences import sentences, spell_out, straighten
from tinytalk.language.vocabulary import ANIMALS, FUNCTION_WORDS, PEOPLE, SPELLINGS, any_of, word_set
from tinytalk.language.words import STOP_WORDS, stems, words

# All patterns but _NAMED read the text as `spell_out` gives it.
LIKES = (
    r"(?:lik(?:e|es|ed|ing)|lov(?:e|es|ed|ing)|enjoy\w*|ador\w+|admir\w+|prefer(?:s|red|ring)?|appreciat\w+|into|fan"
    r"|fond|keen|favou?rites?|obsessed|drawn|fascinated|warmed)"
)
DISLIKES = (
    r"(?:dislik\w+|hat(?:e|es|ed|ing)|detest\w*|loath\w+|despis\w+|not (?:stand|bear|abide)|sick of|tired of|avoids?"
    r"|overrated|boring|a bit too|not for me)"
)
_GONE_OFF = r"(?:gone|went) (?:\w+ )?off"
_FEELING = re.compile(rf"\b(?:{LIKES}|{DISLIKES}|{_GONE_OFF})\b")
_AGAINST = re.compile(rf"\b(?:{DISLIKES}|not|never|no|nobody|neither)\b")
_PARTING = (
    r"sold|got rid of|(?:gave|given) away|scrapped|lost(?! (?:at|to|\d))|cancell?ed|called off|closed|deleted|rehomed"
    r"|traded in|paid off"
    r"|(?:broke|broken|split) up(?: with)?|divorced|moved (?:out(?: of)?|away)|died|passed away|(?:was|got) stolen"
    r"|shut down|(?:threw|thrown) (?:out|away)|uninstalled|unsubscribed|lapsed?|expired"
    r"|(?:shaved|cut|took|taken)(?: me)? off"
    r"|(?:pulled|backed|opted) out(?: of)?"
)
_STOPPING = (
    r"quit|(?:gave|given?|giving) up(?: on)?|stopped(?! (?:by|at|in|off|for|to|over)\b)|ditched|cut out|abandoned|ended"
    r"|dropped(?! (?:by|off|my)\b)(?: out of)?|left(?!-| (?:hand|side|\w+ (?:\w+ )?(?:at|in|on)\b))|finished|completed"
    rf"|{_GONE_OFF}|(?:come|came|am) off|(?:grown|grew) out of|outgr[eo]wn?|(?:got|am)(?: so| totally)? over|done with"
    r"|passed(?= the| my)"
    r"|(?:retired|resigned|recovered|graduated|laid off|fired)(?: from)?|(?:stepped|stood) down|healed|cleared up"
    r"|(?:is|are|been) (?:over|off|fixed|gone|repaired|mended|done)(?= now$|$)|no longer|no more"
)
_ENDING = re.compile(
    rf"\b(?:(?P<once>(?<!am )(?<!is )(?<!are )(?<!get )(?<!got )used to)|(?P<parting>{_PARTING})|{_STOPPING})\b"
)
_NOT_ANY_MORE = re.compile(r"\bnot\b(?=.*\b(?:any more|any longer|after all|these days|nowadays|now)\b)")
_DISPLACED = re.compile(
    r"(?:\b(?:instead of|rather than|in place of|(?:more|better)\b[^,]{0,20} than|replaced|swapped|traded(?! in)"
    r"|(?:switched|moved|changed|upgraded|went|gone|migrated)(?: \w+)? from|now over)|^not) "
    r"(?P<old>.+?)(?= (?:to|with|for) |$)"
)
_RANKING = re.compile(r"(?P<kept>.*\bprefer (?!to ).+?) (?:to|over) (?P<old>.+)")
_UPDATE = re.compile(
    r"\b(?:now(?! and (?:then|again))|nowadays|these days|lately|any more|instead|again|back (?:to|on|in|at)|moved"
    r"|changed|switched|shifted"
    r"|became|become|(?:have|has) gone (?!to\b)|upgraded|rescheduled|postponed|pushed|brought forward|(?:in|de)creased"
    r"|raised|lowered|reduced|doubled|promoted|(?:up|down) to|(?:grown|come|learned|learnt) to|turns out|correction"
    r"|finally"
    r"|(?:from|starting|as of) (?:next|this|today|tomorrow)|got (?:married|engaged|a job)|new (?:job|\w+ is))\b"
)
_ADDITION = re.compile(r"\b(?:also|too(?=[.!,]|$| now)|as well|another|a second|in addition|on top of)\b")
_UNREAL = re.compile(
    r"\b(?:if|wish|might|may(?= [a-z])|maybe|would|could|(?:thinking|thought) (?:of|about)|considering|almost|nearly"
    r"|(?:should|will|must|(?<!had )to) (?:quit|stop|give up|sell|leave|cancel|switch|move)|said|says|thinks|claims"
    r"|(?:not|never) (?:yet )?(?:quit|stopped|given|sold|left|finished|cancell?ed|moved|changed|lost))\b"
)
_ONE_OFF = re.compile(r"\b(?:not|is|are)\b.*\b(?:today|tonight|yesterday|last night|this (?:morning|evening|week))\b")
_BREAK = re.compile(
    r"[;!()–—]|[,:](?!\d)|\s-\s|\b(?:but|because|although|though|since|after(?= \w+ing\b| i\b)"
    r"|(?:and|so)(?= (?:i|we|now|my|it|stopped|quit|sold)\b))\b"
)
_SPEAKER = re.compile(r"\b(?:i|we|me|my|our)\b")
_PRONOUN = re.compile(r"\b(?:it|them|him|her|his|their|there|that(?= \w+$|$))\b")
_SOMEBODY = any_of(PEOPLE | ANIMALS | word_set("mum mom dad kids children parents"))
_SOMEONE = re.compile(rf"(?:\w+,? )?(?:my|our|the) (?:\w+ )?({_SOMEBODY})\b")
_NAMED = re.compile(rf"([A-Z][a-z]+)(?:'s| (?:{VERB}|no longer|doesn'?t|isn'?t|quit|\w+ed)\b)")
_FILLERS = word_set("""
    actually fully honestly totally absolutely definitely completely lately recently finally longer nowadays days
    currently instead used get got gotten getting go goes going gone went thing things stuff bit lot kind sort big
    huge find found think know seem seems idea ever last ago week month year years yesterday today new good started
    start become became switched changed moved back taken took turns grown come please taste tastes preferences
    starting tomorrow""")
_EMPTY = STOP_WORDS | FUNCTION_WORDS | _FILLERS
_SAME_WORD = SPELLINGS | {
    "drank": "drink", "ate": "eat", "drove": "drive", "rode": "ride", "ran": "run", "swam": "swim", "taught": "teach",
    "wore": "wear", "smoker": "smoke", "runner": "run", "swimmer": "swim", "movies": "film",
}  # fmt: skip


class Cessation(Enum):
    STOPPED = auto()
    PARTED = auto()
    """The thing itself is gone: sold, lost, dead."""
    BYGONE = auto()
    """A plain "used to", which tells of the past and may say nothing of the present."""


@dataclass(frozen=True, slots=True)
class Claim:
    words: str
    about: frozenset[str]
    """Stems of what it is about."""
    holds: bool
    """True when the speaker now does, has or likes the thing."""
    feeling: bool = False
    ending: Cessation | None = None
    """Set when it says that the opposite was once true."""

    @property
    def ends(self) -> bool:
        return self.ending in (Cessation.STOPPED, Cessation.PARTED)


@dataclass(frozen=True, slots=True)
class Stance:
    claims: tuple[Claim, ...]
    about: frozenset[str]
    person: str | None
    """The stem of whoever it is about, when that is not the speaker."""
    updates: bool
    """It has a sign of change: "now", "moved to", "these days"."""
    adds: bool
    """It has a sign that the old still stands: "also", "as well"."""


def content_words(text: str) -> list[str]:
    """Without words of feeling, grammar or filler."""
    return [_SAME_WORD.get(word, word) for word in words(_FEELING.sub(" ", text)) if word not in _EMPTY]


def topic(text: str) -> frozenset[str]:
    return frozenset(stems(content_words(text)))


@lru_cache(maxsize=1024)
def read_stance(text: str) -> Stance:
    spelt = spell_out(text)
    parts = _asserted_parts(text)
    # In a chatty message the claims are in the parts that the speaker is in.
    chatty = len(parts) > 2 and any(_SPEAKER.search(part) for part in parts)
    claims: list[Claim] = []
    earlier: frozenset[str] = frozenset()
    for part in parts:
        speaks = not chatty or _SPEAKER.search(part) or _ENDING.search(part) or _DISPLACED.search(part)
        found = _claims(part) if speaks else []
        for claim in found:
            if earlier and (not claim.about or (_PRONOUN.search(claim.words) and (claim.feeling or claim.ending))):
                # "I tried jazz, and I hate it" is one claim, and the later half has the last word.
                claims = [other for other in claims if other.about != earlier or other.ending]
                claim = replace(claim, about=claim.about | earlier)
            claims.append(claim)
        earlier = claims[-1].about if found else topic(part) or earlier
    updates = any(_UPDATE.search(part) for part in parts)
    if updates or " but " in spelt or any(claim.ends for claim in claims):
        claims = [
            replace(claim, ending=Cessation.STOPPED) if claim.ending is Cessation.BYGONE else claim for claim in claims
        ]
    stated = tuple(claim for claim in claims if claim.about)
    return Stance(stated, topic(spelt), _person(text, spelt), updates, bool(_ADDITION.search(spelt)))


def _asserted_parts(text: str) -> list[str]:
    spelt = [spell_out(sentence) for sentence in sentences(text)]
    parts = [part.strip(" .") for line in spelt if not line.startswith(("if ", "when ")) for part in _BREAK.split(line)]
    return [part for part in parts if part and "?" not in part and not (_UNREAL.search(part) or _ONE_OFF.search(part))]


def _claims(part: str) -> list[Claim]:
    feeling = bool(_FEELING.search(part))
    if ranking := _RANKING.fullmatch(part):
        return [Claim(ranking["old"], topic(ranking["old"]), False, True), *_claims(ranking["kept"])]
    if displaced := _DISPLACED.search(part):
        kept = f"{part[: displaced.start()]} {part[displaced.end() :]}"
        old = Claim(displaced["old"], topic(displaced["old"]), False, feeling, Cessation.STOPPED)
        return [old, *(_claims(kept) if topic(kept) else ())]
    found = _ENDING.search(part) or _NOT_ANY_MORE.search(part)
    if found is None:
        return [Claim(part, topic(part), _is_for(part), feeling)]
    ending = {"once": Cessation.BYGONE, "parting": Cessation.PARTED}.get(found.lastgroup or "", Cessation.STOPPED)
    after = part[found.end() :]
    if ending is Cessation.PARTED:
        after = re.split(r"(?<=\w) (?:at|in|on|to|for|during) ", after)[0]
    rest = f"{part[: found.start()]} {after}"
    return [Claim(rest, topic(rest), not _is_for(rest), feeling, ending)]


def _is_for(part: str) -> bool:
    # In "I like films that do not drag" the "not" belongs to the films.
    if _FEELING.search(part[:30]):
        part = re.split(r"(?<=\w) (?:that|which|who|when|with) (?=\w+ \w)", part)[0]
    return len(_AGAINST.findall(part)) % 2 == 0


def _person(text: str, spelt: str) -> str | None:
    if re.match(r"\S+ (?:\S+ )?and i\b", spelt):
        return None
    found = _SOMEONE.match(spelt) or _NAMED.match(straighten(text))
    return min(topic(found[1].lower()), default=None) if found else None
