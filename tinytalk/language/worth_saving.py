"""Whether a clause tells of the speaker's life, rather than of this moment or this conversation."""

import re

from tinytalk.language.clauses import VERB
from tinytalk.language.facts import values
from tinytalk.language.facts.statements import read_facts
from tinytalk.language.polarity import DISLIKES, LIKES
from tinytalk.language.sentences import spell_out
from tinytalk.language.vocabulary import ANIMALS, FUNCTION_WORDS, MONTHS, PEOPLE, PEOPLES, any_of, word_set

# Things that belong to the conversation, or to the job in hand.
_AT_HAND = word_set("""
    question questions answer answers reply response explanation example examples idea ideas point points option options
    version suggestion suggestions approach analogy way sound mistake apologies fault guess understanding thought
    thoughts feeling impression opinion concern doubt clue request message prompt problem issue error errors bug
    exception code script function program query test tests build file files list string array table column variable
    loop output input result results data dataset dataframe spreadsheet document draft essay paragraph sentence text
    summary attempt solution following chat conversation discussion help information info moment minute second look typo
    pleasure goodness god brain mind head day headache hangover topic perspective distinction concept detail time
    wording tone title ending button command link page screen image meeting call thing things nothing anything character
    format challenge case winner battery terminal csv json columns rows flag warning folder branch""")
_OF_THE_MOMENT = word_set("""
    think thought mean see want guess wonder suppose hope understand agree disagree know believe feel appreciate
    stand imagine bet assume figure reckon doubt realise realize remember forget forgot recall notice hear say ask
    thank owe apologise apologize promise swear wish expect suspect mind care look seem meant gotta wanna said saw
    got made took went had did came gave told heard found felt knew put sent wrote ran ate left lost kept broke woke
    slept spent drank give accept admit insist better let set second click type press enter select copy paste beg
    bought fell choose pick vote dare rest recommend suggest""")
_OF_EITHER = word_set("take keep get read find tend need try open")
_ABOUT_THE_HOUSE = word_set("""
    mortgage lease rent boiler wifi wi-fi bins recycling garage garden landlord kids twins baby wedding insurance
    warranty alarm thermostat stopcock spare house flat apartment nursery cleaner car dog cat office""")
_CONDITIONS = word_set("""
    allergic intolerant vegan vegetarian pescatarian diabetic coeliac celiac asthmatic dyslexic autistic epileptic deaf
    blind colourblind colorblind colour-blind color-blind left-handed right-handed pregnant married single divorced
    widowed engaged retired unemployed self-employed freelance teetotal sober disabled bilingual fluent gay lesbian
    bisexual trans non-binary nonbinary gluten-free dairy-free adopted jewish christian buddhist atheist religious
    short-sighted nearsighted introverted claustrophobic seasick carsick anaemic anemic overweight bald tall""")

# All patterns read the text as `spell_out` gives it.
_ADVERB = (
    r"(?:\w{3,}ly|just|also|still|always|often|never|only|quite|kind of|sort of|pretty|very|so|much|even|now|both|all"
    r"|do|not|no longer|sometimes) "
)
_ADVERBS = rf"(?:{_ADVERB})*+"
_PASSING = re.compile(
    r"\b(?:today|tonight|tomorrow|yesterday|right now|just now|for now|this (?:morning|afternoon|evening|time|weekend)"
    r"|last night|earlier|in \w+ (?:minute|second|hour|bit|sec)s?|all day|so far|again|about to)\b"
)
_NOT_MEANT = re.compile(
    r"\b(?:your?|if|unless|lol|haha|jk|brb|errors?|warnings?|exceptions?|(?:option|number|step) \w{1,3}$)\b"
)
_HABIT = re.compile(
    r"\b(?:every|each|always|usually|never|daily|weekly|twice|most|\w+days|weekends|(?:a|per) (?:day|week|month|year)"
    r"|since|whenever|wherever|at (?:work|home)|for (?:\w+ ){1,2}(?:years?|months|decades?))\b"
)
_FEELS = re.compile(
    r"(?:(?:am|are|have|been|can|did|seem to|get|gotten|got|getting|become|(?:grown|come|started|used|learned) to|an?"
    rf"|big|huge|massive|f(?:i|ou)nd myself) |{_ADVERB})*+"
    rf"(?P<verb>{LIKES}|{DISLIKES}|(?<=not )(?:stand|bear)|impressed|passionate|hooked|would (?:much )?rather)\b"
    r"(?: (?:of|on|by|with|about|up to|to)\b)? ?(?P<object>.*)"
)
_LATER_FEELING = re.compile(rf"\band (?P<feeling>{_ADVERBS}(?:did not )?(?:{LIKES}|{DISLIKES}) (?:it|them))\b")
_JUDGES = re.compile(
    rf"(?:have {_ADVERBS}found|find) (?!it\b)(?P<object>.+?) (?:to be|a bit|too|really|very|so|\w+(?:ing|ful|ous|ed)$)"
)
_POINTS = re.compile(
    r"(?:it|that|this|these|those|them|him|her|what|when|where|both|either|neither|(?:know|see|ask|hear|think|say|be)"
    r"|one$|how (?:\w+ )?(?:it|that|this|they|we)|how the|(?:learning|talking|chatting|hearing)(?: about| with|$)"
    r"|the (?:\w+ )?(?:first|second|third|last|other|former|latter|one|ones)|the \w+er)\b|$"
)
_UNDERTAKING = re.compile(
    r"(?:training|studying|learning|expecting|moving|saving|renovating|raising|recovering|retiring|living|majoring"
    r"|dating|teaching|getting (?:married|divorced)|doing (?:a|my) (?:phd|master|degree|course)|caring for"
    r"|looking after"
    r"|writing (?:a|my) (?:novel|book|thesis|dissertation)|working (?:at|as|for|from|nights|remotely|part)"
    r"|taking \w+ (?:lessons|classes)|starting (?:a|at|my)|trying (?:to (?:lose|quit|cut|eat)|for a baby)"
    r"|building (?:a|an|my)|planning (?:a|my|our)|going through"
    r"|applying (?:to|for))\b(?! (?:a lot|so much|more|about|that|this|on\b))"
)
_STANDING = re.compile(
    r"(?:(?:afraid|scared|terrified) of|(?:sensitive|prone|new|addicted) to|(?:good|bad|terrible|hopeless) (?:at|with)"
    r"|based in|from|in (?:my|our) (?:\w+ )?(?:\w+ties|\d0s|year|trimester)|hard of hearing|responsible for"
    r"|on (?:an? )?(?:\w+ ){0,2}(?:diet|medication|leave|pension|budget|team|visa|committee|board)"
    r"|on (?!(?:the|a|my|it|line|step|page|track)\b)(?:\w+ )?\w+(?:s|in|ine|ol)$|the (?:\w+ )?\w+ (?:of|for|at)"
    r"|in (?:a wheelchair|recovery|remission|charge of|a (?:band|choir)|the (?:army|navy|military|air force|police))"
    r"|between jobs|at (?:university|college|uni))\b"
)
_LIFE_EVENT = re.compile(
    r"(?:was born|grew up|(?:was|been|got) (?:raised|diagnosed|promoted|laid off|made redundant)"
    r"|moved|relocated|emigrated|graduated"
    rf"|got (?:married|divorced|engaged|promoted|a (?:new )?(?:job|{any_of(ANIMALS)}))|retired|adopted|studied|majored"
    r"|joined|quit|gave up|given up|stopped \w+ing|switched (?:to|from)|became|turned \d|signed up|(?:took|taken) up"
    r"|(?:bought|sold) (?:a|an|our|my|the) (?:\w+ )?(?:house|flat|car|apartment|home)|used to|passed away"
    r"|(?:broke|tore) my"
    r"|had (?:a baby|twins|(?:\w+ )?surgery|a (?:\w+ )?(?:replacement|transplant|stroke|attack))|learn(?:ed|t) to"
    r"|started (?:a|at|my|learning|working|school))\b"
)
# An event that is dated in years is part of a life story.
_LONG_SINCE = re.compile(
    r"(?:was |were )?(?:\w+[^e]ed|went|lost|built|met|left|won|taught|ran|spent|had)\b.* (?:in (?:19|20)\d\d|last year"
    r"|for \w+ years|years ago|as a (?:kid|child|teenager)|(?:at|to|in|of) (?:school|college|university))\b"
)
_AHEAD = re.compile(
    rf"\b(?:(?:in|on|until) (?:\w+ )?(?:{any_of(MONTHS)}|20\d\d)"
    r"|next (?:year|month|spring|summer|autumn|fall|winter))\b"
)
_TROUBLE = re.compile(
    r"\b(?:throws?|crash\w*|fail\w*|errors?|broken|hurts?|returns?|keeps \w+ing|will not|says|thinks|wants to know"
    r"|not (?:work|load|start|compile|open|run)|has (?:gone|stopped|just)"
    rf"|(?:is|are) {_ADVERBS}(?:too |a bit |almost )?(?:(?!\w*(?:morn|even|th)ing)\w{{2,}}ing|slow|dead|down|late|cold"
    r"|empty|full|tired|asleep|here|ready|wrong|fine|good|great|low|stuck|frozen|sore|off|out|jammed|a mess|at \d+))\b"
)
_OWNED = re.compile(
    r"(?P<whose>my |our |the |(?=mum |mom |dad ))(?P<thing>(?:\S+ ){1,5}?)(?:(?:only|also|still|never|always"
    r"|usually) )?"
    rf"(?P<predicate>(?:{VERB}|can|will|turns?|just|\w{{3,}}(?:s|ed)) .+)"
)
_SAID_SIDEWAYS = re.compile(
    r"(?!(?:that|this|it|here|there|what|which|these|those)\b)(?:.+ (?:is|are) (?:not )?(?:one of )?(?:my"
    r"|our) (?P<mine>.+)"
    r"|.+ (?:makes?|gives?) me (?:\w+ )?(?:ill|sick|itch|sneeze|nauseous|hives|migraines|headaches|heartburn"
    r"|a rash)\b.*)"
    r"|there are \w+ of us\b.*"
)


def is_lasting(clause: str, *, named_before: bool = False) -> bool:
    """`named_before`: the sentence has already named something that "it" or "her" could mean."""
    spelt = spell_out(clause).strip(" .")
    if _NOT_MEANT.search(spelt) or (_PASSING.search(spelt) and not _HABIT.search(spelt) and "XX" not in clause):
        return False
    subject, _, predicate = re.sub(r"^been ", "i have been ", spelt).partition(" ")
    if subject in ("i", "we"):
        predicate = re.sub(r"^(?:just )?(?:have to|need to|must) (?:say|admit) (?:i )?", "", predicate)
        felt = _is_taste(predicate, clause, named_before)
        return _of_speaker(subject, predicate, clause) if felt is None else felt
    if owned := _OWNED.fullmatch(spelt):
        return _of_belonging(owned["whose"], owned["thing"].replace("'s", "").split(), owned["predicate"], clause)
    if spelt.startswith("my ") and any(fact.key for fact in read_facts(clause)):
        return True
    sideways = _SAID_SIDEWAYS.fullmatch(spelt)
    return sideways is not None and (not sideways["mine"] or _is_worldly(sideways["mine"].removesuffix(" time")))


def _is_worldly(phrase: str) -> bool:
    """It names something, and not a part of the conversation."""
    head = re.split(r" (?:about|with|of|for|that|on|in|to|from|when|and|a|per|every|at) ", phrase)[0].split()[:5]
    return (
        bool(set(phrase.split()) - FUNCTION_WORDS)
        and not _AT_HAND.intersection(head[-2:])
        and not _POINTS.match(phrase)
    )


def _is_taste(predicate: str, clause: str, named_before: bool) -> bool | None:
    """None when it tells of no liking or dislike at all."""
    titled = bool(re.search(r" \*?(?!I\b|AI\b)[A-Z]", clause))
    if titled and _LATER_FEELING.search(predicate):
        return True
    if judged := _JUDGES.match(predicate):
        return _is_worldly(judged["object"])
    if not (feels := _FEELS.fullmatch(predicate)):
        return None
    liked = feels["object"]
    if feels["verb"].startswith("appreciat") and not titled:
        return False
    if named_before and re.match(r"(?:it|that|them|him|her)\b", liked):
        return True
    return _is_worldly(liked) or (titled and not re.match(r"(?:it|that|this|how|what)\b", liked))


def _of_speaker(subject: str, predicate: str, clause: str) -> bool:
    if any(fact.key for fact in read_facts(clause)):
        return True
    said = re.sub(rf"^{_ADVERBS}", "", predicate)
    if _LIFE_EVENT.match(re.sub(rf"^have {_ADVERBS}", "", said)):
        return not re.search(r"\b(?:it|that|this|on$|think)\b", said) and not _AT_HAND.intersection(said.split()[:4])
    if _LONG_SINCE.match(said) or re.match(r"(?:look after|care for|the \w+ for)\b", said):
        return not re.search(r"\b(?:it|that|this)\b", said)
    if being := re.fullmatch(rf"(?:am|are|have {_ADVERBS}been) {_ADVERBS}(.+)", said):
        return _is_standing(being[1], predicate, clause)
    if having := re.fullmatch(rf"have {_ADVERBS}(?:got )?(.+)", said):
        if re.match(
            r"(?:to|a cold|\w+ed|(?!\w*(?:ten|seven|teen|dren))\w+en|had|heard|read|thought|done|made|found|lost"
            r"|run)\b",
            having[1],
        ):
            return bool(
                re.match(r"(?:lived|worked|played|had|owned|used|kept)\b", having[1]) and _HABIT.search(predicate)
            )
        return _is_worldly(having[1]) or bool(re.search(r"\bevery\b", having[1]))
    if able := re.fullmatch(rf"can {_ADVERBS}(.+)", said):
        return bool(
            re.match(
                r"eat|drink|swim|drive|speak|digest|tolerate|walk|ride|cook|have (?!a\b)|play|lift"
                r"|read (?:music|braille)",
                able[1],
            )
        )
    verb, _, rest = said.partition(" ")
    if verb in _OF_EITHER:
        return _is_habit(verb, rest, predicate)
    if verb in _OF_THE_MOMENT | FUNCTION_WORDS or re.search(r"[^e]ed$", verb) or not verb.isalpha():
        return False
    known = bool(re.fullmatch(VERB, verb))
    if subject == "we" and not (_HABIT.search(predicate) or known or said != predicate or " our " in said):
        return False
    return _is_worldly(rest) if rest else verb not in ("follow", "like", "quit") and (known or said != predicate)


def _is_habit(verb: str, rest: str, predicate: str) -> bool:
    """These verbs tell of a moment ("I get it", "I keep getting an error") more often than of a life."""
    if not _is_worldly(rest) or re.match(r"\w+ing\b|back\b", rest):
        return False
    ailing = verb == "get" and bool(re.search(r"sick|migraines|fever|anxious|dizzy|attacks|paid", rest))
    return ailing or bool(_HABIT.search(predicate)) or verb in ("take", "keep", "tend")


def _is_standing(state: str, predicate: str, clause: str) -> bool:
    words = state.split()
    if _CONDITIONS.intersection(words[:3]) or words[0] in PEOPLES - {"ok", "okay"} or _UNDERTAKING.match(state):
        return True
    if _STANDING.match(state):
        return not re.search(r"\b(?:this|that|it|here)\b", state)
    if words[0] in ("a", "an"):
        return not re.match(r"an? (?:bit|little|tad|lot|idiot|mess|fool|genius)\b", state) and _is_worldly(state)
    of_a_people = len(words) == 1 and values.is_capitalised(clause.split()[-1]) and not clause.isupper()
    for_long = predicate.startswith("have") and bool(re.search(r"\b(?:since|years?|months)\b", state))
    return (
        (of_a_people and words[0] not in ("ok", "okay"))
        or for_long
        or bool(_AHEAD.search(state) or re.match(r"\d+(?!\d*%)", state))
    )


def _of_belonging(whose: str, thing: list[str], predicate: str, clause: str) -> bool:
    if thing[-1] in _AT_HAND and not any(fact.key and re.search(r"\d", fact.value) for fact in read_facts(clause)):
        return False
    if FUNCTION_WORDS.intersection(thing[1:]) - {"and", "i", "of", "for", "my"}:
        return False
    if whose == "the " and not _ABOUT_THE_HOUSE.intersection(thing):
        return False
    if _LIFE_EVENT.match(predicate.removeprefix("just ").removeprefix("has ")):
        return True
    if _AHEAD.search(predicate) or _LONG_SINCE.match(predicate):
        return True
    if _TROUBLE.search(predicate):
        return bool(PEOPLE.intersection(thing) and _UNDERTAKING.search(predicate))
    return not re.match(r"(?:was|were|had|just|\w+[^e]ed)\b|is (?:that|to|whether|how|why)\b", predicate)
