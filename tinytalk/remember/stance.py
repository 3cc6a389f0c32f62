"""What a statement is for and against, and what it says has ended."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from tinytalk.facts.clauses import VERB
from tinytalk.facts.sentences import sentences, spell_out, straighten
from tinytalk.facts.vocabulary import ANIMALS, FUNCTION_WORDS, PEOPLE, SPELLINGS, any_of, word_set
from tinytalk.facts.words import STOP_WORDS, stems, words

# All patterns but _NAMED read the text as `spell_out` gives it.
LIKES = (
    r"(?:lik(?:e|es|ed|ing)|lov(?:e|es|ed|ing)|enjoy\w*|ador\w+|admir\w+|prefer\w*|appreciat\w+|into|fan|fond|keen"
    r"|favou?rites?|obsessed|drawn|fascinated|warmed)"
)
DISLIKES = (
    r"(?:dislik\w+|hat(?:e|es|ed|ing)|detest\w*|loath\w+|despis\w+|not (?:stand|bear|abide)|sick of|tired of|avoids?)"
)
_FEELING = re.compile(rf"\b(?:{LIKES}|{DISLIKES}|gone off|went off)\b")
_AGAINST = re.compile(rf"\b(?:{DISLIKES}|not|never|no|nobody|neither)\b")
_PARTING = (
    r"sold|got rid of|gave away|given away|scrapped|returned|lost|cancell?ed|closed|deleted|rehomed|traded in|paid off"
    r"|(?:broke|broken|split) up(?: with)?|divorced|moved out(?: of)?|died|passed away|was stolen|got stolen|shut down"
)
_STOPPING = (
    r"quit|(?:gave|given|giving) up(?: on)?|stopped(?! (?:by|at|in|off|for|to|over)\b)|dropped(?! (?:by|off|my|the)\b)(?: out of)?"
    r"|left(?!-| (?:hand|side|\w+ (?:\w+ )?(?:at|in|on)\b))|finished(?: with)?|(?:gone|went|come|came|am) off|cut out|ditched"
    r"|(?:grown|grew) out of|outgr[eo]wn?|(?:got|am) over|done with|(?:retired|resigned|recovered|graduated)(?: from)?"
    r"|(?:stepped|stood) down|(?:laid off|fired)(?: from)?|ended|abandoned|(?:is|are) (?:over|off|fixed|gone)$|healed|cleared up"
)
_ENDING = re.compile(
    rf"\b(?:(?P<once>(?<!am )(?<!is )(?<!are )(?<!get )(?<!got )used to)|(?P<parting>{_PARTING})|{_STOPPING}|no longer|no more)\b"
)
_NOT_ANY_MORE = re.compile(r"\bnot\b(?=.*\b(?:any more|any longer|after all)\b)")
_DISPLACED = re.compile(
    r"\b(?:instead of|rather than|in place of|(?:more|better)\b[^,]{0,20} than"
    r"|(?:switched|moved|changed|upgraded|went|gone|migrated)(?: \w+)? from|replaced|swapped|traded) "
    r"(?P<old>.+?)(?= (?:to|with|for) |$)"
)
_UPDATE = re.compile(
    r"\b(?:now|nowadays|these days|lately|any more|instead|again|back (?:to|on|in)|moved|changed|switched|shifted|became|become"
    r"|(?:re)?started|taken up|took up|(?:gone|went|turned) (?!to\b)|new|upgraded|rescheduled|postponed|pushed|brought forward"
    r"|(?:in|de)creased|raised|lowered|reduced|doubled|promoted|(?:up|down) to|(?:grown|come) to|turns out|correction|got)\b"
)
_ADDITION = re.compile(r"\b(?:also|too(?=[.!,]|$| now)|as well|another|a second|in addition|on top of)\b")
_UNREAL = re.compile(
    r"\b(?:if|wish|might|may(?= [a-z])|maybe|would|should(?= (?:quit|stop|give|sell))|(?:thinking|thought) (?:of|about)|considering"
    r"|(?:want|wants|hope|hoping|plan|planning|trying|tried|going|need|about) to (?:quit|stop|give|sell|leave|cancel|switch|move)"
    r"|almost|nearly|(?:not|never) (?:yet )?(?:quit|stopped|given|sold|left|finished|cancell?ed|moved|changed))\b"
)
_BREAK = re.compile(
    r"[;:,!()]|\s[-–—]\s|[–—]|\b(?:but|because|although|though|since|after(?! all)|(?:and|so)(?= (?:i|we|now|my|it)\b))\b"
)
_SPEAKER = re.compile(r"\b(?:i|we|me|my|our)\b")
_PRONOUN = re.compile(r"\b(?:it|them|him|her|his|their|there|that(?= \w+$|$)|not(?= any more))\b")
_SOMEONE = re.compile(
    rf"(?:\w+,? )?(?:my|our|the) (?:\w+ )?({any_of(PEOPLE | ANIMALS | word_set('mum mom dad kids parents'))})\b"
)
_NAMED = re.compile(rf"([A-Z][a-z]+)(?:'s| (?:{VERB}|no longer|doesn'?t|isn'?t|quit|\w+ed)\b)")
_EMPTY = (
    STOP_WORDS
    | FUNCTION_WORDS
    | word_set("""
    actually honestly totally absolutely definitely completely lately recently finally anymore longer nowadays days currently
    instead used get got gotten getting go goes going gone went thing things stuff bit lot kind sort big huge find found think
    know seem seems idea ever last ago week month year years yesterday today new good started start become became switched
    changed moved back taken took turns grown come please speaking reminds taste tastes preferences""")
)
_SAME_VERB = {
    "drank": "drink", "ate": "eat", "drove": "drive", "rode": "ride", "ran": "run", "swam": "swim", "taught": "teach",
    "smoker": "smoke", "runner": "run", "swimmer": "swim", "movies": "film", "wore": "wear", **SPELLINGS,
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Claim:
    words: str
    about: frozenset[str]
    """Stems of what it is about."""
    holds: bool
    """True when the speaker now does, has or likes the thing."""
    feeling: bool = False
    ended: bool = False
    """It says that the opposite was once true."""
    parting: bool = False
    """The thing itself is gone: sold, lost, dead."""
    bygone: bool = False
    """A plain "used to", which tells of the past and may say nothing of the present."""


@dataclass(frozen=True, slots=True)
class Stance:
    claims: tuple[Claim, ...]
    about: frozenset[str]
    person: str | None
    """The stem of whoever it is about, when that is not the speaker."""
    updates: bool
    """It has a sign of change: "now", "moved to", "these days"."""
    adds: bool


def topic(text: str) -> frozenset[str]:
    kept = [_SAME_VERB.get(word, word) for word in words(_FEELING.sub(" ", text)) if word not in _EMPTY]
    return frozenset(stems(kept))


@lru_cache(maxsize=1024)
def read_stance(text: str) -> Stance:
    spelt = spell_out(text)
    parts = [
        part.strip(" .")
        for sentence in sentences(text)
        for part in _BREAK.split(spell_out(sentence))
        if "?" not in part
    ]
    parts = [part for part in parts if part]
    # In a chatty message the claims are in the parts that the speaker is in.
    personal = len(parts) > 2 and any(_SPEAKER.search(part) for part in parts)
    claims: list[Claim] = []
    earlier: frozenset[str] = frozenset()
    unreal = False
    for part in parts:
        unreal = part.startswith("if ") or (unreal and not claims)
        if not (unreal or _UNREAL.search(part)) and (not personal or _SPEAKER.search(part) or _ENDING.search(part)):
            for claim in _claims(part):
                if earlier and (not claim.about or (_PRONOUN.search(part) and (claim.feeling or claim.ended))):
                    claims = [other for other in claims if other.about != earlier or other.ended]
                    claim = replace(claim, about=claim.about | earlier)
                claims.append(claim)
        earlier = claims[-1].about if claims and claims[-1].words in part else topic(part) or earlier
    updates = any(_UPDATE.search(part) and not _UNREAL.search(part) for part in parts) and not unreal
    if updates or len(claims) > 1:
        claims = [replace(claim, bygone=False) for claim in claims]
    return Stance(
        tuple(claim for claim in claims if claim.about),
        topic(spelt),
        _person(text, spelt),
        updates,
        bool(_ADDITION.search(spelt)),
    )


def _claims(part: str) -> list[Claim]:
    feeling = bool(_FEELING.search(part))
    if displaced := _DISPLACED.search(part):
        kept = f"{part[: displaced.start()]} {part[displaced.end() :]}"
        return [
            Claim(
                displaced["old"],
                topic(_ENDING.sub(" ", displaced["old"])),
                False,
                feeling,
                ended=True,
                parting=not feeling,
            ),
            *(_claims(kept) if topic(kept) else ()),
        ]
    ending = _ENDING.search(part) or _NOT_ANY_MORE.search(part)
    if ending is None:
        return [Claim(part, topic(part), _is_for(part), feeling)]
    rest = f"{part[: ending.start()]} {part[ending.end() :]}"
    kinds = ending.groupdict()
    holds = not _is_for(rest)
    return [Claim(part, topic(rest), holds, feeling, True, bool(kinds.get("parting")), bool(kinds.get("once")))]


def _is_for(part: str) -> bool:
    main = re.split(r"(?<=\w) (?:that|which|who|when|with) (?=\w+ \w)", part)[0] if _FEELING.search(part[:30]) else part
    return len(_AGAINST.findall(main)) % 2 == 0


def _person(text: str, spelt: str) -> str | None:
    if re.match(r"\S+ \S+ and i\b", spelt):
        return None
    someone, named = _SOMEONE.match(spelt), _NAMED.match(straighten(text))
    who = someone[1] if someone else named[1] if named else ""
    return min(topic(who.lower()), default=None)
