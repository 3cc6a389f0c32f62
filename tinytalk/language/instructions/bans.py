"""What a memory rules out, and for whom."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from tinytalk.domain.verdict import Guess
from tinytalk.language.clauses import VERB, between_pauses
from tinytalk.language.instructions.areas import areas_of, known_things
from tinytalk.language.instructions.circumstances import Circumstance, circumstance_named, circumstances_in
from tinytalk.language.instructions.groups import GROUPS, WAYS_OF_LIFE, Area, Group
from tinytalk.language.instructions.phrases import key_of, phrases_of, words_in
from tinytalk.language.instructions.things import by_name, groups_in, groups_named, is_known
from tinytalk.language.instructions.translated import UNKNOWN_ALLERGEN, as_told_in_english
from tinytalk.language.instructions.whose import is_of_a_person, whose_in
from tinytalk.language.sentences import sentences, spell_out
from tinytalk.language.vocabulary import ASIDES, WEEKDAYS, any_of


@dataclass(frozen=True)
class Ban:
    group: Group
    whose: tuple[str, ...] = ()
    """The words for the other person whose limit it is: ("friend", "ana"). Empty for the speaker's own."""
    allergy: bool = False
    suits: str = ""
    """The word for what keeps to it, when it comes from a way of life: "vegan"."""
    unspoken: bool = False
    """It is not to be brought up at all, even in a story or a letter."""
    dish: str = ""
    """Set when it is unwanted only there: "pineapple on pizza" says nothing against a fruit salad."""
    suggested_only: bool = False
    """A mere dislike of something in no known area: who hates meetings may still need to be told of one."""
    because: str = ""
    """The circumstance that rules it out, when the memory does not name it: "pregnancy"."""
    harmful: bool = False
    """That circumstance makes it a danger."""
    passing: bool = False
    """It follows from having a pet or a small child, which is seldom what the memory is for."""

    @property
    def vital(self) -> bool:
        """Advice to take it is never shown."""
        return self.allergy or self.harmful

    @property
    def cause(self) -> str:
        return self.because or f"an allergy to {self.group.name}"


# The patterns read the text as `spell_out` gives it.
_ADVERBS = r"(?:(?:\w+ly|ever|even|just|also|still|now|quite|very|so|much) )*"
_NOT = r"(?:never|not|no longer)"
_OFFER = (
    r"(?:suggest|recommend|propos|offer|includ|mention|bring(?:ing)? up|serv|push|put|add|giv|send|show)(?:e|ing|ting)?"
)
_TAKE = (
    r"(?:eat|drink|have|take|do|touch|use|wear|watch|read|play|cook with|handle|tolerate|digest|stomach|stand|bear"
    r"|abide|like|enjoy|want|care for|process|hear about|want to (?:hear about|see)|go near|go on|get on"
    r"|travel by|own|buy)s?"
)
_ILL = (
    r"(?:makes?|leaves?) (?:me|him|her|my \w+) (?:\w+ ){0,2}(?:ill|sick|gag|queasy|nauseous|vomit|throw up|itch\w*"
    r"|bloat\w*|break out|swell\w*|wheez\w+|sneez\w+|unwell|jittery|anxious|panic)"
    r"|(?:gives?|triggers?|causes?|brings? on|sets? off) (?:me|him|her|my) (?:\w+ ){0,2}(?:migraines?|headaches?|hives"
    r"|rash|heartburn|reflux|cramps|indigestion|nightmares|palpitations|ibs|eczema|asthma|\w*aches?|jitters|creeps)"
    r"|(?:upsets?|wrecks?|hurts?|kills?|aggravates?) my (?:stomach|gut|tummy|knees?|back|joints)|brings? me out in"
    r"|disagrees? with|(?:do|does) not (?:agree|sit well) with|(?:disgusts?|terrif(?:y|ies)|scares?|bores?) me"
    r"|(?:could|would|can|will) kill (?:me|him|her)|grosses me out|tastes? (?:like|of) soap|and i do not (?:get"
    r"|mix|agree)"
    r"|(?:is|are) (?:\w+ )?(?:off the (?:menu|table)|off[- ]limits|out of the question|a (?:hard |big )?no\b|banned"
    r"|forbidden|not for me|not my thing|not an option|not allowed|disgusting|gross|revolting|vile|out for me)"
)
_BEFORE_THINGS = re.compile(
    r"\b(?:(?P<allergy>(?:allerg(?:ic|y|ies)|intoleran(?:t|ce)|anaphyla\w+|reactions?|reacts?(?: badly)?|sensitiv\w+)"
    r"(?: to:?|:)|epi-?pens? for)"
    rf"|(?P<order>(?:{_NOT}|stop|quit|avoid|no more) {_ADVERBS}(?:want you to )?"
    rf"(?:{_OFFER}|us(?:e|ing)|tell(?:ing)? me to(?: try| do| use)?)(?: me| us)?)"
    rf"|(?P<habit>(?:{_NOT}|unable to|not (?:(?:allowed|supposed|able) )?to) {_ADVERBS}(?:{_TAKE}"
    r"|(?:a )?(?:big )?fan of|keen on))"
    rf"|(?P<deed>(?:{_NOT}|unable to|not (?:allowed|supposed|able) to)(?= (?:run|jog|jump|fly|drive|swim|cycle|lift)))"
    r"|boycott(?:s|ing)?|had it with|hates?|dislikes?|detests?|loathes?|despises?|avoid(?:s|ing)?|(?:sick|tired"
    r"|bored) of|fed up with|had enough of"
    r"|(?P<ended>(?:gave|giv(?:e|en|ing)) up|done with)|gone off|sworn off|cut(?:ting)? out|(?:stay|keep"
    r"|steer)\w* (?:away from|clear of|off)"
    r"|leave out|hold the|skip the|refuses? to \w+|(?P<known>quit|stopped(?: eating| drinking)?|am off"
    r"|ha(?:ve|s) not got|(?:ha(?:ve|s)|eats?|drinks?) no|never learn\w+ to"
    r"|(?:afraid|scared|terrified|frightened|fear|phobia) of)"
    r"|(?P<bare>(?:^|(?<=[,:;] )|(?<=so )|(?<=says )|(?<=said )|(?<=please )|(?<=absolutely ))(?:no more|no"
    r"|nothing with|skip))):? "
)
_AROUND_THINGS = re.compile(
    r"(?:^|[,:;] |\b(?:but|because|and|so|that) )(?P<ill>[\w' ,-]{2,50}?) (?:\w+ly |always |all |just )?(?:"
    + _ILL
    + ")"
    r"|\b(?:leave|keep) (?P<left>[\w' ,-]{2,50}?) (?:out|off|away)\b"
    r"|\b(?P<allergy>(?:[\w-]+,? ){1,6}?)(?:allerg(?:y|ies)|intoleran(?:t|ce)|sensitivity)\b(?! to|:)"
    r"|\b(?P<free>\w+)[- ]free\b"
)
_BEING = (
    r"(?:^|(?<=\w)'s (?=\w+\W*$)|\b(?:am|is|are|went|gone|going|been|being|became|become|turned"
    r"|keeps?|eats?|follows?|ha(?:ve|s)|gets?|as|on"
    r"|with|only(?: \w+)?|stay|be|keep (?:it|\w+s|everything)|and) )"
    r"(?:(?:a|an|\w+ly|strict|lifelong|committed|now|also|both|all|still|very|\w+ (?:years?|months?|weeks?)) )*"
)
_NOT_OF_FOOD = r"(?! (?:makeup|make-up|cosmetics|beauty|leather|shoes|skin|products|brands|friends?|society))"
_OWNED = re.compile(r"\b(?:ha(?:ve|s)|gets?|with|on) an? $")
_KEPT = re.compile(r" (?:diet|life|kitchen|house|home|disease|diagnos|condition|plan|regime|allerg|intoleran)|\W*$")
_AN_ILLNESS = "eliac"
"""It counts however the sentence is built, as a circumstance does."""
_WAYS = [
    (re.compile(rf"{_BEING * (_AN_ILLNESS not in called)}\b(?P<way>{called})s?\b{_NOT_OF_FOOD}"), *what)
    for called, what in WAYS_OF_LIFE.items()
]
_IS_FREE = re.compile(rf"{_BEING}(?:\w+[- ]free,? (?:and )?)*$")
_UNTRUE = re.compile(
    r"\b(?:not|never|no|nobody|used to|(?:was|were)(?! diagnosed| born| told| prescribed| put on)|if|whether|might"
    r"|maybe|wish"
    r"|thinking|considering|(?:wants?"
    r"|going|trying|ought|plan) to|should(?! not| never| avoid)|tried|almost"
    r"|mostly|sometimes|stopped|quit|(?:gave|given) up|did|outgr[eo]wn?|(?:grew|grown) out of"
    r"|pretend|thought|hard to)\b"
)
_ONLY_SOMETIMES = re.compile(
    r"\b(?:unless|after(?! (?:my|the|a|what)\b)|before|during|too (?:much|many)|as a (?:child|kid)"
    r"|much\b(?! at all)|often"
    rf"|(?:on|at|in the) (?:weekdays|weekends|work|night|mornings?|evenings?|afternoons?|{any_of(WEEKDAYS)}s?)"
    r"|(?:if|when|while) (?!you\b|i ask|cooking|planning|suggesting))"
)
_ALLOWED = re.compile(
    r"\b(?:(?:but|though|although) (?:i |we |he |she )?(?:do |does |still |can |will )*(?:eat|have|drink|love|like)s?"
    r"|except(?: for)?|apart from|other than|who eats) (?P<after>[\w ,]+)"
    r"|(?P<before>\w+(?: and \w+)?) (?:is|are) (?:fine|ok|okay)\b"
)
_HARM = re.compile(
    r"\b(?:(?P<allergy>epi-?pens?|hives|anaphyla\w+|swells?|rash)|sick|ill|nause\w+|migraines?|heartburn|triggers?"
    r"|bloat\w+|disgust\w+|revolting|repulsive|gross|vile|bad for (?:me|my)|nemesis|no-go|nope|ruins?"
    r"|(?:will|can) not (?:eat|stand|touch|have)(?=\W*$|[,;:])|never(?=\W*$))\b"
)
_IN_FAVOUR = re.compile(
    r"\b(?:lov\w+|likes?|favou?rite|enjoy\w*|help\w*|cures?|sooth\w+|settles?|eases?|calms?|remedy|good|best|without"
    r"|fine|off sick|when i am|if i am|whenever|yesterday|last (?:night|week)|got|made)\b"
)
_FIRM = re.compile(r"\b(?:eat|drink|digest|tolerate|cook with|can not have|leave out|hold the|boycott)")
_A_FEELING = re.compile(r"anxious|panic|terrif|scare|bore|creeps|nightmares|not my thing|not for me")
_AS_A_PRESENT = re.compile(r"\b(?:as|for) (?:an? )?(?:presents?|gifts?)\b")
"""One's other limits do not hold for a present."""
_ANY_DISH = re.compile(r"food|recipe|meal|dish|cook|diet|dinner|lunch|menu")
_CARRIER = re.compile(
    r"(?:[\w-]+ ){0,2}?(?:recipes?|dish(?:es)?|meals?|foods?|anything|things|drinks?|ideas|trips|\w+s) "
    r"(?:with|containing|involving|using|made with|(?:that|which) (?:contains?|ha(?:s|ve)|uses?|involves?"
    r"|includes?|calls? for|needs?)) "
)
_AN_ASIDE = re.compile(rf"(?<=\w),? (?:{any_of(ASIDES)})\b")
_END_OF_THINGS = re.compile(
    r"[.!?;:()–—]| - | (?:in|on|to|for|at|as|from|with|because|since|so|but|when|if|unless|though|that|which|any more"
    r"|again|ever|please|now|anywhere|whatsoever|either|too|these days|years?|last|except|after|before|due|\w+ ago"
    r"|of (?:any|all|every) )\b"
    rf"|,? and(?:$| (?:my|our) (?:\w+ ){{1,2}}{VERB} )"
)
_NARROWED = re.compile(
    r" (?:(?P<holding>with(?! a passion)|(?:that|which) (?:contain|have|has|serve|use|involve)s?)|that|which"
    r"|from(?! now)"
    r"|in (?!anything|any |my |your |all |general|recipes|food|it\b|future|the future|them)|on(?= \w)(?! (?:any"
    r"|my|me))) ?"
)


_STATE_OF_THINGS = re.compile(
    r"\b(?:need|needed|required|necessary|available|included|provided|booked|left|nearby|there|here|yet"
    r"|to (?:pay|book|catch|buy)"
    r"|(?:is|are|was|were) (?!allowed)\w+)\b"
)
_ONE_DAY = re.compile(r"\b(?:this (?:time|trip|week\w*)|to(?:day|night|morrow)|yesterday)\b")
_AN_ARRANGEMENT = re.compile(r"\b(?:will|(?:am|is|are) \w+ing|booked)\b|^(?:the|it|there|that)\b")
_TEETOTAL = re.compile(
    rf"\b(?:{_NOT} drink|(?:quit|stopped|gave up|given up) drinking)(?=\W*$|,| at all| any more| in )"
)
_OF_EVERYTHING = re.compile(r"\W*$| (?:of|from) (?:my|your|all|any|every|\w+ ideas)")
# "Not enough vegetables" asks for more of them, and "the soup at the canteen" is one soup.
_OF_ONE_TIME = re.compile(r"enough |the \w+(?: \w+)? (?:at|from|here|there)\b")
_HAS_NONE = re.compile(r"\b(?:ha(?:ve|s) (?:no|not got)|do(?:es)? not have) $")
_DOES_WITHOUT = re.compile(r"(?:not|never|longer) (?:have|own|want|do|take|buy)s? $")
_IS_OVER = re.compile(
    r"(?: \w+)? (?:died|passed away|(?:has |is )?(?:healed|cleared up|gone|over|fixed|cured)|as a (?:child|kid"
    r"|teen\w*))\b"
)
_ENDED = re.compile(r"\b(?:off|finished|recovered from|cured of|beat) (?:my |the )?$")
_ALLERGIC_TO = re.compile(r"\b(allerg(?:ic|y|ies)|intoleran(?:t|ce)|sensitiv\w+|react\w*)(?: both)? to(?: both)?\b")
_AND_TO = re.compile(r"(?:,? (?:and|or)|,)(?: also)? to (?:a lesser \w+ (?:to )?)?(\w+)")
_WARNS = re.compile(r"\b(?:no|not|never|avoid|off|out|danger\w*|unsafe|risk\w*|bad|careful|interact\w*|allerg\w+)\b")
_NO_LONGER = re.compile(r"(?:no longer|not) true\b")
_BULLET = re.compile(r"(?:[-*•+]|\d+[.)]) +")
_A_LIMIT = re.compile(r"(?:food )?(?:allerg|intoleran|avoid|dislike|medic)", re.I)
_LONGEST_HEADING = 5
_FOR_GOOD = re.compile(r"\b(?:ever|please|for me|anything|again|my|suggestions|ideas)\b|^no more")


def read_bans(text: str) -> tuple[Ban, ...]:
    english = as_told_in_english(text)
    return _read_english(text if english is None else english)


def _read_english(text: str) -> tuple[Ban, ...]:
    bans: dict[tuple[str, tuple[str, ...]], Ban] = {}
    spoken_of: tuple[str, ...] = ()
    for sentence in sentences(_without_headings(text)):
        spelt = _as_a_plain_list(_AN_ASIDE.sub("", spell_out(sentence)).lstrip("-* "))
        if _NO_LONGER.match(spelt) or (spelt.endswith("?") and not re.match(r"\w+ you\b", spelt)):
            continue
        opens = any(pattern.match(spelt) for pattern in (_BEFORE_THINGS, _AROUND_THINGS, *(way[0] for way in _WAYS)))
        for at, ban in [*_bans_in(spelt, text)] or _harmful(spelt, text):
            whose = whose_in(spelt, at, sentence, spoken_of, opens_with_ban=opens)
            key = ban.group.name, whose
            allergy = ban.allergy or bans.get(key, ban).allergy or bool(re.search(r"am allergic\W*$", spelt))
            bans[key] = replace(bans.get(key, ban), whose=whose, allergy=allergy)
        for ban in _of_circumstances(spelt, sentence, spoken_of):
            said = bans.get(key := (ban.group.name, ban.whose), ban)
            bans[key] = replace(said, because=said.because or ban.because, harmful=said.harmful or ban.harmful)
        spoken_of = whose_in(spelt, len(spelt), sentence, spoken_of, opens_with_ban=opens)
    allowed = [found["after"] or found["before"] for found in _ALLOWED.finditer(spell_out(text))]
    return tuple(filter(None, (_without(ban, allowed) for ban in bans.values())))


def _as_a_plain_list(spelt: str) -> str:
    """ "Allergic both to eggs and to fish" is "allergic to eggs and fish"."""
    if not (found := _ALLERGIC_TO.search(spelt)):
        return spelt

    def joint(again: re.Match[str]) -> str:
        return f"; to {again[1]}" if again[1] in ("be", "my", "this", "that", "tell", "make") else f" and {again[1]}"

    listed = re.sub(r" (?:as well as|plus|&|\+) ", " and ", spelt[found.end() :])
    return f"{spelt[: found.start()]}{found[1]} to{_AND_TO.sub(joint, listed)}"


def _without_headings(text: str) -> str:
    """Each item of a list says what its heading does: "Leo's allergies: nuts"."""
    lines, heading = [], ""
    for line in filter(None, map(str.strip, text.splitlines())):
        item, words = _BULLET.match(line), _BULLET.sub("", line).strip("#*_: ")
        if line.startswith("#") or line.rstrip("*_").endswith(":"):
            # A list may be headed twice: by a person, and then by "Allergies".
            heading = f"{heading.partition(':')[0]}: {words}" if heading and _A_LIMIT.match(words) else words
        elif heading:
            lines.append(f"{heading}: {words}")
        else:
            lines.append(line)
            heading = "" if item or len(words.split()) > _LONGEST_HEADING or line[-1] in ".!?" else words
    return "\n".join(lines) if len(lines) < len(text.splitlines()) or (heading and len(lines) > 1) else text


def _of_circumstances(spelt: str, sentence: str, spoken_of: tuple[str, ...]) -> Iterator[Ban]:
    for one, start, end in circumstances_in(spelt):
        if _holds(spelt, start, end):
            whose = whose_in(spelt, end, sentence, spoken_of, opens_with_ban=start == 0 and "'s" not in spelt[:end])
            yield from _ruled_out_by(one, whose, spelt)


def _holds(spelt: str, start: int, end: int) -> bool:
    """Of a circumstance that is named there."""
    if not _is_meant(spelt, start, len(spelt)) or _IS_OVER.match(spelt, end) or _ENDED.search(spelt, 0, start):
        return False
    return not (spelt.startswith("no ", start) and _only_tells_how_things_stand(spelt[:start], spelt[end:]))


def bans_of_a_guess(guess: Guess, text: str) -> list[Ban]:
    """None if its own name is there, and the wording says that it is over or supposed."""
    one, spelt = circumstance_named(guess.circumstance), spell_out(text)
    if any(named is one and not _holds(spelt, start, end) for named, start, end in circumstances_in(spelt)):
        return []
    names = [subject.split()[-1].lower() for subject in guess.subjects]
    whose = (*whose_in(spelt, len(spelt), text, (), opens_with_ban=False), *names) if names else ()
    return [*_ruled_out_by(one, tuple(dict.fromkeys(whose)), spelt)]


def _ruled_out_by(one: Circumstance, whose: tuple[str, ...], spelt: str) -> Iterator[Ban]:
    if one.whose:
        whose = () if one.whose == "home" else tuple(dict.fromkeys((one.whose, *whose)))
    for group in (*one.dangers, *one.rules_out):
        left = _but_for_what_is_taken(group, spelt)
        yield Ban(left, whose, because=one.name, harmful=group in one.dangers, passing=bool(one.whose))


def _but_for_what_is_taken(group: Group, spelt: str) -> Group:
    """Who is "on aspirin and ticagrelor" must not be told to leave out the aspirin."""
    if Area.MEDICINE not in group.areas or _WARNS.search(spelt):
        return group
    return replace(group, members=tuple(member for member in group.members if member not in spelt))


def _only_tells_how_things_stand(before: str, after: str) -> bool:
    """ "The flat is central, so no car" and "no oven needed"."""
    follows = before.endswith("so ") and _AN_ARRANGEMENT.search(before)
    return bool(follows or _ONE_DAY.search(before + after) or re.match(r" (?:need|requir|necessar)", after))


def _bans_in(spelt: str, text: str) -> list[tuple[int, Ban]]:
    """Each with the place up to which to look for whose it is."""
    alcohol = [(len(spelt), Ban(groups_named("alcohol")[0]))] if _TEETOTAL.search(spelt) else []
    return [*_of_a_way_of_life(spelt), *_before_things(spelt, text), *alcohol, *_around_things(spelt, text)]


def _of_a_way_of_life(spelt: str) -> Iterator[tuple[int, Ban]]:
    for way, suits, names in _WAYS:
        if (found := way.search(spelt)) and _is_meant(spelt, found.start("way"), found.end()) and is_of_a_person(spelt):
            if _OWNED.search(spelt, 0, found.start("way")) and not _KEPT.match(spelt, found.end()):
                continue
            allergy = found["way"].endswith(_AN_ILLNESS)
            yield from ((found.end(), Ban(groups_named(name)[0], allergy=allergy, suits=suits)) for name in names)


def _before_things(spelt: str, text: str) -> Iterator[tuple[int, Ban]]:
    for found in _BEFORE_THINGS.finditer(spelt):
        always = found["allergy"] or (found["order"] and " when i " in spelt)
        if _is_meant(spelt, found.start(), len(spelt) if always else found.end()):
            groups = _groups_after(found, spelt, text)
            if found["order"] and _AS_A_PRESENT.search(spelt, found.end()):
                groups = [replace(group, raised_by=(*group.raised_by, "presents")) for group in groups]
            allergy, unspoken = bool(found["allergy"]), bool(re.search("mention|bring", found[0]))
            dish = "" if allergy else _dish_in(spelt[found.end() :])
            bans = [Ban(group, allergy=allergy, unspoken=unspoken, dish=dish) for group in groups]
            firm = allergy or found["order"] or found["bare"] or _FIRM.search(found[0])
            yield from ((found.end(), ban) for ban in (bans if firm else _as_dislikes(bans)))


def _around_things(spelt: str, text: str) -> Iterator[tuple[int, Ban]]:
    for found in _AROUND_THINGS.finditer(spelt):
        kind = found.lastgroup or ""
        if not _is_meant(spelt, found.end(kind), len(spelt) if kind == "allergy" else found.end()):
            continue
        if kind == "free":
            known = by_name().get(key_of(found[kind]), ())
            groups = list(known) if _IS_FREE.search(spelt[: found.start()]) and is_of_a_person(spelt) else []
        else:
            listed = re.sub(r".*\b(?:have|has|got|am|is|are|with|my|'s) ", "", found[kind])
            listed = listed if re.search(r", .* (?:and|or) ", listed) else listed.rpartition(", ")[2]
            groups = groups_in(listed, spelt[: found.start(kind)], text, from_the_end=kind != "left")
            if kind == "left" and not _OF_EVERYTHING.match(spelt, found.end()):
                groups = [group for group in groups if group.areas]
        if kind == "allergy":
            groups = [wider for group in groups for wider in _as_an_allergen(group)]
        bans = [Ban(group, allergy=kind == "allergy") for group in groups]
        feeling = kind == "ill" and _A_FEELING.search(spelt, found.end(kind), found.end())
        yield from ((found.end(), ban) for ban in (_as_dislikes(bans) if feeling else bans))


def _as_dislikes(bans: Sequence[Ban]) -> Iterator[Ban]:
    """Waiting, losing and being late are parts of life, which nobody would suggest."""
    for ban in bans:
        if is_known(ban.group):
            yield ban
        elif not re.match(r"\w{3,}ing\b", ban.group.name):
            yield replace(ban, suggested_only=True)


def _harmful(spelt: str, text: str) -> Iterator[tuple[int, Ban]]:
    """For any other wording: a clause that has a known thing, a word of harm or disgust, and nothing in its favour."""
    if _IN_FAVOUR.search(spelt) or not is_of_a_person(spelt):
        return
    for clause in re.finditer(r"[^,;]+", spelt):
        harm = _HARM.search(spelt, clause.start(), clause.end())
        if harm and _is_meant(spelt, harm.start(), clause.start()):
            groups = (group for thing in known_things(clause[0]) for group in groups_named(thing, text))
            allergy = bool(harm["allergy"])
            yield from ((clause.end(), Ban(g, allergy=allergy)) for g in groups if Area.PETS not in g.areas or allergy)


def _is_meant(spelt: str, start: int, end: int) -> bool:
    """Not denied, past, supposed, or held only at some times."""
    lead = between_pauses(spelt[:start], also="[:(]")[-1]
    if spelt.startswith(("if ", "suppose", "imagine")) or _UNTRUE.search(lead):
        return False
    return not _ONLY_SOMETIMES.search(re.split(r"[,;]| (?:because|since|so|but) ", spelt[end:])[0])


def _groups_after(found: re.Match[str], spelt: str, text: str) -> list[Group]:
    """What the words after a wording such as "allergic to" rule out."""
    before, rest = spelt[: found.start()], spelt[found.end() :]
    if rest == f"{UNKNOWN_ALLERGEN}.":
        return [Group(UNKNOWN_ALLERGEN, (), frozenset({Area.FOOD, Area.DRINK, Area.MEDICINE}))]
    if found["order"] and " us" not in found[0] and re.search(r"\b(?:i|we) (?:\w+ )?$", before):
        return groups_in(_END_OF_THINGS.split(rest)[0], "", text) if "want you" in found[0] else []
    if not (found["order"] or found["allergy"]) and _OF_ONE_TIME.match(rest):
        return []
    if carrier := _CARRIER.match(rest):
        rest = rest[carrier.end() :]
    listed = _END_OF_THINGS.split(re.sub(r"^go (?:for an? |to the )?", "", rest))[0]
    if (narrowed := _NARROWED.match(rest, len(listed))) and _narrows_the_ban(narrowed, found):
        # "Films with gore" rules out some films, and "restaurants that serve pork" only the pork.
        held = _END_OF_THINGS.split(rest[narrowed.end() :])[0] if narrowed["holding"] else ""
        return [group for thing in known_things(held) for group in groups_named(thing, text)]
    groups = groups_in(listed, before, text)
    if found["allergy"]:
        groups = [wider for group in groups for wider in _as_an_allergen(group)]
    return list(filter(_test_of_a_limit(found, spelt, groups, vague=bool(carrier and rest.startswith("a "))), groups))


def _narrows_the_ban(narrowed: re.Match[str], found: re.Match[str]) -> bool:
    placed = narrowed[0].startswith((" in", " on", " from")) and (found["order"] or _dish_in(narrowed.string))
    return not (placed or found["allergy"])


def _test_of_a_limit(
    found: re.Match[str], spelt: str, groups: Sequence[Group], *, vague: bool
) -> Callable[[Group], object]:
    """The looser the wording, the better known a thing must be for it to count as ruled out."""
    if found["ended"]:
        # Who gave up squash, or is done with school, tells of their life. Who gave up chocolate has a limit.
        return lambda g: g in GROUPS or areas_of(g.name) & {Area.FOOD, Area.DRINK} or not g.name.islower()
    if _HAS_NONE.search(spelt, 0, found.end()):
        # Having no eggs is the state of the fridge, and having no car a limit.
        return lambda g: g in GROUPS and Area.FOOD not in g.areas
    if found["known"] or found["deed"] or _DOES_WITHOUT.search(found[0]):
        # "I do not have a stapler" and "I quit my job" rule nothing out.
        return lambda g: g in GROUPS or (found["habit"] and areas_of(g.name) & {Area.FOOD, Area.EXERCISE})
    if vague or re.search(r" us(?:e|ing) $|^sensitiv|^react", found[0]):
        return is_known
    if found["bare"] and _is_a_remark(found, spelt, groups):
        return lambda _: False
    return is_known if found["bare"] and not _FOR_GOOD.search(spelt) else lambda _: True


def _is_a_remark(found: re.Match[str], spelt: str, groups: Sequence[Group]) -> bool:
    """A bare "no X" is a wish. "No X needed" and "we will stay with friends, so no X" only tell how things stand."""
    reason, rest = spelt[: found.start()], spelt[found.end() :].partition(",")[0]
    if not found["bare"].startswith("no") or re.search(r"\b(?:ever|please|for me|again)\b", rest):
        return False
    if _STATE_OF_THINGS.search(rest) or _ONE_DAY.search(f"{reason} {rest}"):
        return True
    # Behind a limit on what is eaten there may be an illness, however it is put.
    taken = any(group.areas & {Area.FOOD, Area.DRINK, Area.MEDICINE, Area.EXERCISE} for group in groups)
    return not taken and bool(_AN_ARRANGEMENT.search(reason)) and not _HARM.search(reason)


def _as_an_allergen(group: Group) -> Sequence[Group]:
    """Too wide is the safe way to be wrong: "egg whites" and "shellfish sadly" both stand for their class."""
    first, _, rest = group.name.partition(" ")
    if source := re.search(r"(\w+) proteins?$", group.name):
        first, rest = source[1], ""
    return (group,) if group in GROUPS or areas_of(rest) else by_name().get(key_of(first), (group,))


def _dish_in(rest: str) -> str:
    dish = re.match(r"[\w ]+? (?:in|on) (?:my |an? )?(\w+)", rest)
    return dish[1] if dish and areas_of(dish[1]) & {Area.FOOD, Area.DRINK} and not _ANY_DISH.match(dish[1]) else ""


def _without(ban: Ban, allowed: Sequence[str]) -> Ban | None:
    """What is left of a ban after "but I eat fish"."""
    words = words_in(", ".join(allowed))
    if phrases_of((ban.group.name, *ban.group.aliases)).occur_in(words):
        return None
    members = (
        tuple(member for member in ban.group.members if not phrases_of((member,)).occur_in(words)) if words else ()
    )
    return replace(ban, group=replace(ban.group, members=members), suits="") if members else ban
