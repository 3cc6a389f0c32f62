"""Whether a clause tells of the speaker's life, rather than of this moment or this conversation."""

import re

from tinytalk.facts import values
from tinytalk.facts.clauses import VERB
from tinytalk.facts.sentences import spell_out
from tinytalk.facts.statements import read_facts
from tinytalk.facts.vocabulary import ANIMALS, FUNCTION_WORDS, MONTHS, PEOPLE, PEOPLES, any_of, word_set
from tinytalk.remember.stance import DISLIKES, LIKES

# Things that belong to the conversation, or to the job in hand.
_AT_HAND = word_set("""
    question questions answer answers reply response explanation example examples idea ideas point points option options
    version suggestion suggestions approach analogy way sound mistake bad apologies fault guess understanding thought thoughts
    feeling impression opinion take concern doubt clue request message prompt problem problems issue issues error errors bug
    exception code script function program query test tests build file files list string array table column variable loop
    output input result results data dataset dataframe spreadsheet document draft essay paragraph sentence text summary
    attempt solution following chat conversation help information info moment minute second look typo pleasure goodness god
    brain mind head day morning afternoon evening headache cold hangover topic perspective distinction concept detail""")
_OF_THE_MOMENT = word_set("""
    think thought mean see need want guess wonder suppose hope understand agree disagree know believe feel appreciate
    imagine bet assume figure reckon doubt realise realize remember forget forgot recall notice hear say ask thank apologise
    apologize promise swear wish expect suspect mind care look seem try get find meant gotta wanna said saw got made took
    went had did came gave told heard found felt knew read put sent wrote ran ate left lost kept broke woke slept spent
    will would could should might may must shall can give accept admit insist take keep better tend let set""")
_ABOUT_THE_HOUSE = word_set("""
    mortgage lease rent boiler wifi wi-fi bins recycling garage garden landlord kids twins baby wedding insurance warranty
    alarm thermostat stopcock spare house flat apartment nursery cleaner car dog cat office""")
_CONDITIONS = word_set("""
    allergic intolerant vegan vegetarian pescatarian diabetic coeliac celiac asthmatic dyslexic autistic epileptic deaf blind
    colourblind colorblind colour-blind color-blind left-handed right-handed pregnant married single divorced widowed engaged
    retired unemployed self-employed freelance teetotal sober disabled bilingual fluent gay lesbian bisexual trans non-binary
    nonbinary gluten-free dairy-free adopted jewish christian buddhist atheist short-sighted nearsighted introverted
    claustrophobic seasick carsick anaemic anemic overweight bald tall""")

# All patterns read the text as `spell_out` gives it.
_ADVERBS = r"(?:(?:\w+ly|just|also|still|always|often|never|only|quite|kind of|sort of|pretty|very|so|much|even|now|both|all|do|not|no longer|sometimes) )*"
_PASSING = re.compile(
    r"\b(?:today|tonight|tomorrow|yesterday|right now|just now|for now|this (?:morning|afternoon|evening|time|weekend)|last night"
    r"|earlier|in (?:a|an|\w+) (?:minute|second|hour|bit|sec)s?|all day|so far|you|your|again)\b"
)
_HABIT = re.compile(
    r"\b(?:every|each|always|usually|never|daily|weekly|twice|most|\w+days|weekends|(?:a|per) (?:day|week|month|year)"
    r"|since|for (?:\w+ ){1,2}(?:years?|months|decades?))\b"
)
_FEELS = re.compile(
    rf"(?:(?:am|are|have|been|can|did|seem to|get|gotten|got|getting|become|grown to|come to|started to|used to|a|an|big|huge|massive) |{_ADVERBS})*+"
    rf"(?:(?P<verb>{LIKES}|{DISLIKES}|stand|bear|impressed|passionate|crazy|mad|hooked)(?: (?:of|on|by|with|about|up to|to))? ?(?P<object>.*))"
)
_POINTS = re.compile(
    r"(?:it|that|this|these|those|them|him|her|how|what|when|where|both|either|neither|one|to (?:know|see|ask|hear|think)"
    r"|the (?:\w+ )?(?:first|second|third|last|other|former|latter|one|ones)|the \w+er)\b|$"
)
_UNDERTAKING = re.compile(
    r"(?:training|studying|learning|expecting|moving|saving|renovating|raising|recovering|retiring|living|majoring|dating|teaching"
    r"|getting (?:married|divorced)|doing (?:a|my) (?:phd|master|degree|course)|writing (?:a|my) (?:novel|book|thesis|dissertation)"
    r"|working (?:at|as|for|from|nights|remotely|part)|taking \w+ (?:lessons|classes)|starting (?:a|at|my)|trying to (?:lose|quit|cut|eat)"
    r"|building (?:a|an|my)|planning (?:a|my|our)|caring for|looking after)\b(?! (?:a lot|so much|more|about|that|this|on\b))"
)
_STANDING = re.compile(
    r"(?:(?:afraid|scared|terrified) of|(?:sensitive|prone|new|addicted) to|(?:good|bad|terrible|hopeless) (?:at|with)|based in|from"
    r"|in (?:my|our) (?:\w+ )?(?:\w+ties|\d0s|year)|on (?:an? )?(?:\w+ )?(?:diet|medication|leave|pension|budget|team)|hard of hearing"
    r"|in (?:a wheelchair|recovery|remission|charge of|a (?:band|choir))|responsible for|the (?:\w+ )?\w+ (?:of|for|at)|colou?r blind)\b"
)
_LIFE_EVENT = re.compile(
    r"(?:was born|grew up|was (?:raised|diagnosed|promoted|laid off|made redundant)|got (?:married|divorced|engaged|promoted|a (?:new )?"
    rf"(?:job|{any_of(ANIMALS)}))|moved|relocated|emigrated|graduated|retired|adopted|studied|majored|joined|quit|gave up|given up"
    r"|stopped \w+ing|switched (?:to|from)|became|turned \d|(?:bought|sold) (?:a|an|our|my|the) (?:\w+ )?(?:house|flat|car|apartment|home)"
    r"|had (?:a baby|twins|(?:\w+ )?surgery|a (?:\w+ )?(?:replacement|transplant|stroke|attack))|started (?:a|at|my|learning|working)"
    r"|signed up|took up|taken up|used to|passed away|died)\b"
)
_AHEAD = re.compile(
    rf"\b(?:(?:in|on|until) (?:\w+ )?(?:{any_of(MONTHS)}|20\d\d)|next (?:year|month|spring|summer|autumn|fall|winter))\b"
)
_TROUBLE = re.compile(
    r"\b(?:throws?|crash\w*|fail\w*|errors?|broken|hurts?|returns?|keeps \w+ing|will not|(?:is|are) (?:not )?(?:\w+ly |still )?(?!\w*(?:morn|even|th)ing)\w{2,}ing"
    r"|not (?:work|load|start|compile|open|run)|(?:is|are) (?:so |too |really |very |a bit |almost )?(?:slow|dead|down|late|cold|empty|full|tired|asleep"
    r"|here|ready|wrong|fine|good|great|low|stuck|frozen|sore|annoying|off|out)\b|says|thinks|wants to know)\b"
)
_OWNED = re.compile(
    rf"(?P<whose>my|our|the) (?P<thing>(?:\S+ ){{1,5}}?)(?P<predicate>(?:{VERB}|can|will|turns?|just|\w{{3,}}(?:s|ed)) .+)"
)


def is_lasting(clause: str, *, named_before: bool = False) -> bool:
    """`named_before`: the sentence has already named something that "it" or "her" could mean."""
    spelt = spell_out(clause).strip(" .")
    if _PASSING.search(spelt) and not (_HABIT.search(spelt) and not re.search(r"\byour?\b", spelt)):
        return False
    subject, _, predicate = spelt.partition(" ")
    if subject in ("i", "we"):
        return _of_speaker(
            subject, re.sub(r"^(?:just )?(?:have|need) to (?:say|admit) (?:i )?", "", predicate), clause, named_before
        )
    if owned := _OWNED.fullmatch(spelt):
        return _of_belonging(owned["whose"], owned["thing"].replace("'s", "").split(), owned["predicate"], clause)
    mine = re.fullmatch(r"(?!(?:that|this|it|here|there|what|which)\b).+ (?:is|are) (?:one of )?(?:my|our) (.+)", spelt)
    return bool(mine and _is_worldly(mine[1]))


def _is_worldly(phrase: str) -> bool:
    """It names something, and not a part of the conversation."""
    head = re.split(r" (?:about|with|of|for|that|on|in|to|from|when|and) ", phrase)[0].split()[:5]
    return bool(set(phrase.split()) - FUNCTION_WORDS) and not _AT_HAND.intersection(head) and not _POINTS.match(phrase)


def _of_speaker(subject: str, predicate: str, clause: str, named_before: bool) -> bool:
    if feels := _FEELS.fullmatch(predicate):
        titled = bool(re.search(r" (?!I\b|AI\b)[A-Z]", clause))
        if feels["verb"].startswith("appreciat") and not re.search(r"(?:come|grown) to", predicate):
            return False
        pointed = named_before and bool(re.match(r"(?:it|that|them|him|her)\b", feels["object"]))
        return pointed or _is_worldly(feels["object"]) or (titled and not _POINTS.match(feels["object"]))
    if any(fact.key for fact in read_facts(clause)):
        return True
    negated = bool(re.search(r"\b(?:not|never)\b", predicate[:16]))
    said = re.sub(rf"^{_ADVERBS}", "", predicate)
    if _LIFE_EVENT.match(re.sub(rf"^have {_ADVERBS}", "", said)):
        return not re.search(r"\b(?:it|that|this|on$|think)\b", said) and not _AT_HAND.intersection(said.split()[:4])
    if being := re.fullmatch(rf"(?:am|are|have {_ADVERBS}been) {_ADVERBS}(.+)", said):
        return _is_standing(being[1], predicate, clause)
    if having := re.fullmatch(rf"have {_ADVERBS}(?:got )?(.+)", said):
        if re.match(
            r"(?:to|\w+ed|\w+en|had|heard|read|thought|done|made|got|found|lost|run|come|enough)\b", having[1]
        ) and not re.match(r"\w*(?:ten|seven|teen|dren)\b", having[1]):
            return bool(
                re.match(r"(?:lived|worked|played|had|owned|used|taught|kept)\b", having[1])
                and _HABIT.search(predicate)
            )
        return _is_worldly(having[1]) and not re.match(r"(?:no|a few|some|one more|another) (?:time|more)", having[1])
    if able := re.fullmatch(rf"can {_ADVERBS}(.+)", said):
        return bool(
            re.match(r"(?:eat|drink|swim|drive|speak|digest|tolerate|walk|ride|cook|have (?!a\b)|play)", able[1])
        )
    verb, _, rest = said.partition(" ")
    if verb in ("take", "keep", "get", "read", "find", "tend", "need", "try"):
        return _is_habit(verb, rest, predicate)
    if (
        verb in _OF_THE_MOMENT
        or verb in FUNCTION_WORDS
        or (verb.endswith("ed") and not verb.endswith("eed"))
        or not verb.isalpha()
    ):
        return False
    if subject == "we" and not (_HABIT.search(predicate) or re.fullmatch(VERB, verb)):
        return False
    return _is_worldly(rest) if rest else negated and verb != "follow" or verb in ("smoke", "vape")


def _is_habit(verb: str, rest: str, predicate: str) -> bool:
    """These verbs tell of a moment ("I get it", "I keep getting an error") more often than of a life."""
    if not _is_worldly(rest) or re.match(r"\w+ing\b", rest):
        return False
    ailing = verb == "get" and bool(re.search(r"sick|migraines|fever|anxious|dizzy|attacks|paid", rest))
    return (
        ailing or bool(_HABIT.search(predicate)) or (verb in ("take", "keep", "tend") and not rest.startswith("back"))
    )


def _is_standing(state: str, predicate: str, clause: str) -> bool:
    words = state.split()
    if _CONDITIONS.intersection(words[:3]) or words[0] in PEOPLES - {"ok", "okay"} or _UNDERTAKING.match(state):
        return True
    if _STANDING.match(state):
        return not re.search(r"\b(?:this|that|it|here)\b", state)
    if words[0] in ("a", "an"):
        return not re.match(r"an? (?:bit|little|tad|lot|idiot|mess|fool|genius)\b", state) and _is_worldly(state)
    demonym = len(words) == 1 and values.is_capitalised(clause.split()[-1])
    for_long = predicate.startswith("have") and bool(re.search(r"\b(?:since|years?|months)\b", state))
    return demonym or for_long or bool(_AHEAD.search(state)) or bool(re.match(r"\d", state))


def _of_belonging(whose: str, thing: list[str], predicate: str, clause: str) -> bool:
    if _AT_HAND.intersection(thing[-1:]) and not any(
        fact.key and re.search(r"\d", fact.value) for fact in read_facts(clause)
    ):
        return False
    if FUNCTION_WORDS.intersection(thing) - {"and", "i", "of", "my"} or (
        whose == "the" and not _ABOUT_THE_HOUSE.intersection(thing)
    ):
        return False
    if _LIFE_EVENT.match(predicate.removeprefix("just ").removeprefix("has ")) or _AHEAD.search(predicate):
        return True
    if _TROUBLE.search(predicate):
        return bool(PEOPLE.intersection(thing) and _UNDERTAKING.search(predicate))
    return not re.match(r"(?:was|were|had|just|\w+[^e]ed)\b|is (?:that|to|whether|how|why)\b", predicate)
