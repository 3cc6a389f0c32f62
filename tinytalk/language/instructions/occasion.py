"""What a request is for, which decides what can be kept out of its reply without making it untrue."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from tinytalk.language.instructions.areas import areas_of, home_of
from tinytalk.language.instructions.bans import Ban
from tinytalk.language.instructions.glossary import in_english
from tinytalk.language.instructions.groups import Area, Group
from tinytalk.language.instructions.phrases import Word, phrases_of, words_in
from tinytalk.language.instructions.whose import SOMEBODY
from tinytalk.language.languages import ENGLISH, FULLY_SUPPORTED, NAMES, language_of, spoken_in
from tinytalk.language.sentences import both_ends, sentences, spell_out
from tinytalk.language.subjects.topics import IMPERSONAL
from tinytalk.language.vocabulary import ANIMALS, NUMBERS, SPELLINGS, any_of, word_set


class Purpose(Enum):
    ADVICE = auto()
    """What to eat, do, use or choose."""
    FACTS = auto()
    WRITING = auto()
    """A story, a letter or a post."""
    EXACT = auto()
    """A translation, a quotation or the person's own text, which no rule may touch."""


@dataclass(frozen=True)
class RequestOccasion:
    words: str
    """The request as `spell_out` gives it, after the one that it follows up, if any."""
    purpose: Purpose
    areas: frozenset[Area]
    subjects: frozenset[str] = frozenset()
    """What retrieval's classifier takes it to be about."""
    language: str = ENGLISH
    """That the reply is likely to be in."""
    close_to: frozenset[str] = frozenset()
    """The circumstances that retrieval finds it to be about, though it raises none of their classes in words."""

    @cached_property
    def each_word(self) -> list[Word]:
        return words_in(self.words)

    @property
    def is_understood(self) -> bool:
        return self.language in (ENGLISH, *FULLY_SUPPORTED)

    @cached_property
    def asks_for_advice(self) -> bool:
        """A bare "which one" may: only a plain question of fact does not."""
        asks = _ADVICE.search(self.words) or _QUESTION.search(self.words) or "?" in self.words or self.subjects
        may = self.purpose is Purpose.ADVICE or (self.purpose is Purpose.FACTS and not _ONLY_FACTS.search(self.words))
        return bool(asks) and may and not (self._is_impersonal or self.asks_for_a_description)

    @property
    def orders_suggestions(self) -> bool:
        """ "List three dog names" does, and no question does."""
        return bool(_ADVICE.match(self.words)) and "?" not in self.words

    @property
    def _is_impersonal(self) -> bool:
        return bool(self.subjects) and self.subjects <= IMPERSONAL

    def raises(self, group: Group) -> bool:
        """Whether a reply is likely to suggest something of the class."""
        if Area.SOFTWARE in self.areas and "app" not in self.words.split():
            return False
        if (home := home_of(group)) and home in self.areas:
            return True
        if not self.subjects.isdisjoint((*group.raised_by, *_SUBJECTS.get(home, ()))):
            return True
        return self.raises_in_words(group)

    def raises_in_words(self, group: Group) -> bool:
        return not self._is_impersonal and phrases_of(group.raised_by).occur_in(self.each_word)

    @property
    def ready_made(self) -> bool:
        """The reply will name dishes that others make, so an ingredient cannot be swapped for another."""
        return bool(_READY_MADE.search(self.words))

    @cached_property
    def asks_for_suggestions(self) -> bool:
        return bool(self.areas - {Area.SOFTWARE} or _SUGGESTIONS.search(self.words)) and self.purpose is Purpose.ADVICE

    @property
    def asks_what_goes_in(self) -> bool:
        """Told only to leave a thing out, a model would claim that the dish never has it."""
        return bool(re.search(r"\b(?:what (?:goes|belongs) in|ingredients)", self.words))

    @property
    def asks_to_choose(self) -> bool:
        """Naming one of the things is then advice, though the request named it first."""
        return bool(_CHOICE.search(self.words))

    @cached_property
    def asks_for_a_description(self) -> bool:
        """Plainly so. Any other question may be after something to eat or take: "What cures a cough?"."""
        described = self.purpose is Purpose.FACTS and _DESCRIPTION.search(self.words) and not self.asks_to_choose
        return bool(described) or self.purpose in (Purpose.WRITING, Purpose.EXACT)

    @property
    def is_only_for_another(self) -> bool:
        return bool(re.search(rf"\bfor (?:my|our|a|the) {SOMEBODY}s?\b", self.words)) and not _FOR_ME_TOO.search(
            self.words
        )

    def is_for(self, ban: Ban) -> bool:
        """Whether the person whose limit it is will have what is asked for."""
        if not ban.whose:
            pays = "presents" in ban.group.raised_by
            return pays or not _FOR_ANOTHER.search(self.words) or bool(_FOR_ME_TOO.search(self.words))
        role = SPELLINGS.get(ban.whose[0], ban.whose[0])
        names = {*ban.whose, role, *(word for word, usual in SPELLINGS.items() if usual == role)}
        if role in _CHILDREN:
            names |= {"kid", "child", "children", "lunchbox"}
        # Whom "her porridge" is for cannot be told unless someone else is named, and honey could kill a baby.
        if ban.vital and (role in _CHILDREN or not re.search(rf"\b{SOMEBODY}s?\b", self.words)):
            names |= {"she", "her", "he", "him", "his"}
        if role in _AT_HOME and not ban.passing:
            names |= {"family", "we", "us", "our", "everyone", "date night", "anniversary"}
        return phrases_of(tuple(sorted(names))).occur_in(self.each_word)


_CHILDREN = word_set("son daughter kid kids child children toddler baby twins stepson stepdaughter boy girl")
_AT_HOME = _CHILDREN | word_set("wife husband partner spouse girlfriend boyfriend fiance fiancee")
_ENDS_READ = 600
_IN_A_LANGUAGE = re.compile(rf"\b(?:answer|reply|respond) in ({'|'.join(NAMES.values())})\b", re.I | re.A)
_SUBJECTS: dict[Area | None, tuple[str, ...]] = {
    Area.FOOD: ("meals", "baking", "eating out"),
    Area.DRINK: ("drinks",),
    Area.TRAVEL: ("holidays", "getting about"),
    Area.EXERCISE: ("exercise",),
    Area.MEDICINE: ("remedies", "medical matters"),
}

_EXACT = re.compile(
    r"\b(?:translat\w+|how (?:do|would) (?:you|i) (?:say|spell)|verbatim|word for word|proofread|recite|lyrics"
    r"|(?<!answer )(?<!reply )(?<!respond )(?:in|into) (?:french|spanish|german|italian"
    r"|portuguese|dutch|polish|japanese|chinese|latin)\W*$"
    r"|quote (?:the|me|from|a|\w+'s)|(?:a|famous|the) quot(?:e|ation)|(?:repeat|copy) (?:this|that|the|after"
    r"|back|exactly)"
    r"|(?:fix|correct|check) (?:the |my )?(?:spelling|grammar|typos?)|(?:first|opening|last) lines? of)"
)
_WRITING = re.compile(
    r"\b(?:write|draft|compose|tell|rewrite|reword|edit|make up)\b(?: [\w'-]+){0,6}? (?:story|poem|haiku|limerick|song"
    r"|joke|essay|e-?mail|letter|note|message|tweet|post|review|speech|toast|advert|caption|bio|report|paragraph|card"
    r"|lines|reply|intro|blurb|apology)\b|\b(?:write|put|say) (?:in|inside|on) (?:[\w'-]+ ){0,4}(?:card|toast|speech)\b"
    r"|^(?:an? )?(?:[\w-]+ ){0,2}(?:message|post|e-?mail|speech|caption|poem|(?<=short )toast|(?<=wedding )toast)"
    r" (?:for|to)\b|^(?:please )?(?:reply|respond|write(?: back)?) to\b"
    r"|\b(?:a|some|good) (?:\w+ )?(?:names?|titles?|slogans?) for\b"
)
_ONLY_FACTS = re.compile(
    r"(?:^|[.?!,] )(?:why|who(?! (?:should|can|could|do) (?:i|we)\b)|when (?:was|did)|summari[sz]e|define|compare"
    r"|(?:can|may) (?:i|we) (?:eat|drink|take)"
    r"|(?:is|are|does|do) (?!there (?:an?|any|some)\w* (?!\w+ in\b)|you\b|i\b))"
    r"|\b(?:history|origins?|invented|(?:traditional(?:ly)?|authentic)(?!.* recipe)|capital of|largest|biggest"
    r"|oldest|population"
    r"|most (?:populous|popular|visited|used|common)|difference between|allergens?|(?:should|must|to) (?:i |we )?avoid"
    r"|watch out|contains?|made (?:of|from)|what is (?:usually |normally )?in|mean)\b"
)
_DESCRIPTION = re.compile(
    r"\b(?:who(?! (?:should|can|could|do) (?:i|we)\b)|did|was|were|summari[sz]e|define|describe|mean|history|origins?"
    r"|traditional(?:ly)?|authentic|allergens?"
    r"|avoid|watch out|contains?|ingredients|made|grow[ns]?|crops?|exports?|produces?|(?:known|famous) for"
    r"|(?:is|are|goes)(?: there)?(?: \w+){0,2} in)\b|^what (?:is|are) (?:an? )?[\w-]+(?: [\w-]+)?\W*$"
    r"|^wh\w+ (?:\w+ )?(?:do|does) (?!(?:i|we|you)\b)"
)
_CHOICE = re.compile(
    r"^(?=.*\b(?:or|than|vs|versus)\b).*\b(?:better|best|healthier|nicer|tastier|should|pick|choose)\b"
    r"|^(?:[\w-]+ ){1,2}or(?: [\w-]+){1,4}\?$"
)
_ADVICE = re.compile(
    r"\b(?:suggest\w*|recommend\w*|advi[cs]e|ideas?|tips?|recipes?|options?|ways? (?:to|of)|best|good|nice|great|easy"
    r"|quick(?:est)?|cheap(?:est)?|fastest|health(?:y|ier|iest)|top|popular|(?:high|rich|low)[- ](?:in|protein"
    r"|fibre|fiber|carb)"
    r"|sources of|things to|works? (?:well )?with|belongs?|should|shall|(?:can|could|do|would|might) (?:i|we)"
    r"|help me|give me|(?:i|we) (?:can|could|might) (?:make|cook|bake|try)"
    r"|(?:how|what|where|which \w+) to|how (?:do|would) you (?:make|cook|get)|plan|menu|itinerary|routine"
    r"|some(?:thing)?|(?:what|which)(?: (?!is|are|was|were)\w+){1,2} for (?:an?|my|our)|which one(?=\W*$)"
    r"|i (?:need|want|would like|fancy|am looking)|go(?:es)? (?:well )?(?:with|in|into|on)|pairs?|worth|must-\w+"
    rf"|for (?:dinner|lunch|breakfast|dessert|tea|supper)|(?:list|name|pick) (?:me )?(?:an?|several|\d+"
    rf"|{any_of(NUMBERS)}))\b"
)
_SUGGESTIONS = re.compile(
    r"\b(?:suggest\w*|recommend\w*|ideas?|options?|(?:some)?things? to"
    r"|(?:what|which)(?: \w+){0,3} (?:should|shall|could))\b"
)
_QUESTION = re.compile(
    r"(?:^|[.?!,] )(?:what|which|when|where|how|was|were|did|explain|describe|tell me|list|name|(?:can|could) you)\b"
)
_FOLLOWS_UP = re.compile(
    r"(?:(?:ok|okay|thanks|great|no|yes|hmm)\W+)*(?:and|also|(?:what|how) about|make it|another"
    r"|any(?:thing)? (?:other|else)"
    r"|what else|something|one more|more|go on|continue)\b|.*\b(?:another|instead|else|more)\W*$"
)
_READY_MADE = re.compile(r"\b(?:order(?:ing)?|restaurants?|take(?:away|out)|eat(?:ing)? out|street food|cafe|bakery)\b")
_FOR_ANOTHER = re.compile(
    rf"\b(?:gifts?|presents?) (?:\w+ ){{0,4}}(?:for|get|give|buy) (?!me\b|myself)|\b(?:feed|for) (?:my|our|a|the) "
    rf"{any_of(ANIMALS)}s?\b(?! walk)|\b(?:should|can|could) (?:my|our) {SOMEBODY}s? (?!and (?:i|me)\b)"
    rf"|\b(?:get|buy) (?:for )?(?:my|our) {SOMEBODY}\b"
)
_FOR_ME_TOO = re.compile(r"\b(?:for|and) (?:me|myself|us)\b|\b(?:together|share|both)\b")


def read_occasion(message: str, earlier: Sequence[str] = (), subjects: frozenset[str] = frozenset()) -> RequestOccasion:
    words = own = _ends(message)
    for before in reversed(earlier):
        if not _FOLLOWS_UP.match(own):
            break
        own = _ends(before)
        words = f"{own} {words}"
    areas = areas_of(words)
    # Software borrows its words from everywhere: menus, cookies, routes.
    return RequestOccasion(
        words, _purpose(words), areas & {Area.SOFTWARE} or areas, subjects, _language(message, earlier)
    )


def _language(message: str, earlier: Sequence[str]) -> str:
    if asked := _IN_A_LANGUAGE.search(message[-_ENDS_READ:]):
        return next(code for code, name in NAMES.items() if name == asked[1].title())
    return spoken_in(message, earlier) or ENGLISH


def _ends(message: str) -> str:
    """What is asked is said before or after pasted material."""
    text = both_ends(message, _ENDS_READ)
    if (language := language_of(text)) in FULLY_SUPPORTED:
        text = in_english(text, language)
    return " ".join(spell_out(s if s[-1] in ".?!:" else f"{s}.") for s in sentences(text))


def _purpose(words: str) -> Purpose:
    if _EXACT.search(words):
        return Purpose.EXACT
    if _WRITING.search(words):
        return Purpose.WRITING
    if _ONLY_FACTS.search(words) and not re.search(r"\b(?:suggest|recommend)|\bwhat should (?:i|we) (?!avoid)", words):
        return Purpose.FACTS
    return Purpose.FACTS if _QUESTION.search(words) and not _ADVICE.search(words) else Purpose.ADVICE
