"""Things that a reply must not offer, though it may name them to leave them out or to warn of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from tinytalk.language.instructions.areas import areas_of
from tinytalk.language.instructions.groups import Area, Group
from tinytalk.language.instructions.phrases import Word, phrases_of, words_in
from tinytalk.language.instructions.watches.watch import Breach, Sight, is_exact, unmarked
from tinytalk.language.negation import NEGATION
from tinytalk.language.sentences import sentence_spans, spell_out
from tinytalk.language.vocabulary import FUNCTION_WORDS

_CONTEXT = 200
_A_FEW_WORDS = 50
# Words that give away the thing after them. Left standing, they would make "2 cloves of onion".
_LEAD_INS = (
    *("cloves", "cloves of", "minced", "large", "beaten", "scrambled", "boiled", "hard-boiled", "poached", "unsalted"),
    *("melted", "softened", "boneless", "skinless", "lean", "ground", "grated", "shredded", "greek", "heavy", "whole"),
    *("all-purpose", "plain", "red", "white", "dry", "full-bodied", "medium-bodied", "light-bodied"),
    *("bold", "robust", "crisp", "glass of", "bottle of", "direct", "non-stop"),
    *("rashers of", "strips of", "peeled and deveined", "pound of", "smoked", "button", "slivered"),
)

# The patterns read the text as `spell_out` gives it.
LEAVING_OUT = (
    r"(?:"
    rf"(?<!why )(?:{NEGATION}(?! only)|without|avoid\w*|skip\w*|omit\w*|exclud\w+|except|minus|instead of|rather than"
    r"|other than|apart from|aside from|besides|in place of|free (?:of|from)|(?:leav\w+|left|cut\w*|rul\w+) out"
    r"|away from|clear of|allerg\w+ to|intoleran\w+ (?:to|of)|sensitive to|averse to|aversion to|dislik\w+|hat(?:e|es)"
    r"|(?:fear|afraid|scared|terrified|tired|dislike) of|replac\w+|swap\w*(?: out)?|(?:substitut|alternativ"
    r"|replacement)\w* (?:for|to)"
    r"|beware(?: of)?|(?:watch|look) out for|check\w*(?: \w+){0,2} for|traces of|hidden|been to"
    r"|done with|your (?:\w+ )?(?:experiences?|history|trouble|feelings|distaste) (?:with|about|for)"
    r"|interact\w* with|(?:risks?|dangers?) (?:of|from|associated with)|unlike))"
)
_HOLDS = r"(?:made with|has|have|includes?|uses?|calls? for)"
_CUE = rf"(?:{LEAVING_OUT}|contain\w*|(?:usually|traditionally|normally) {_HOLDS})"
_FILLER = (
    r"(?:to|be|able|use|using|add|adding|eat|eating|have|having|include|including|suggest|suggesting|recommend|drink"
    r"|drinking|like|want|wanting|need|needing|take|taking|do|doing|require|involve|involving|consume|consuming|order"
    r"|buy|touch|serve|cook with|put|or"
    r"|stand|enjoy|a|an|any|the|all|of|for|more|fan|usual|regular|traditional|real|actual|raw|fresh|added|tree|such|as"
    r"|anything with|(?:foods?|dishes|recipes|products)(?: with| containing)?|\w+ly|other|even|your)"
)
_ITEM = r"(?!(?:use|try|add|with|you|i|we|it|go|opt|choose|have|take|then|just|serve|enjoy|make|mix)\b)[\w-]+"
_LEFT_OUT = re.compile(
    rf"\b{_CUE}(?: {_FILLER})*(?: {_ITEM}(?: {_ITEM})?(?:,| or| and| nor|, or|, and|,? like|,? such as"
    r"|,? including| \())*"
    r" ?[*_\"']*\Z"
)
_SUPPOSING = re.compile(rf"\bif [^,]*\b{NEGATION}\b[^,]*, \Z")
_DENIED_TWICE = re.compile(
    rf"\b{NEGATION}(?: (?!(?:so|and|but|then)\b)\w+){{0,3}} (?:skip|omit|avoid|exclude|leave out|without|allergic to)"
    rf"(?: {_FILLER})* \Z"
)
# In "Instead of jam, honey works", what follows the comma is no second item.
_FRONTED = re.compile(r"(?:^|[.!?] )\W*(?:instead of|rather than|in place of|without|unlike|besides) [^,]*, \Z")
_A_VERB = re.compile(r" (?:is|are|works?|makes?|would|will)\b")
_LIST_GOES_ON = re.compile(r"(?: \w+)?(?:,| or | and | nor )")
_LIST_TO_AVOID = re.compile(
    r"\b(?:avoid|stay away from|steer clear of|watch out for|leave out|(?:not|n['’]t|never) (?:eat|take|have))"
    r"(?: these| the following)?(?: foods| dishes| ingredients| items| medicines| includes?)?[^\w\n]*\n"
    r"(?:\s*(?:[-•]|\d+[.)]) [^\n]*\n)*\s*(?:[-•]|\d+[.)]) [^\n]*\Z",
    re.I,
)
_LINKS = (
    r"(?:is|are|isn't|aren't|can|should|must|would|will|may|has|have|been|be|not|a|an|best|for|off|the|left|ruled"
    r"|often|usually|typically|sometimes|might)"
)
_DISOWNED = re.compile(
    r"[ -](?:free|allerg|intoleran|sensitiv|aversion|ban\b|restriction|phobia)|-less"
    r"| (?:often|usually|typically|sometimes|may|might|can) contains?\b"
    r"| (?:can|could|may|might|will|would) (?:harm|damage|wreck|interact|interfere|worsen|poison)\b| (?:is"
    r"|are) out\b(?! of)"
    rf"|(?: {_LINKS})*(?:(?: not|n't)(?: an?| be)? (?:safe|suitable|possible|available|option|recommended|allowed"
    r"|for you|good|vegan"
    r"|vegetarian|halal|kosher|included|needed|used)| (?:unsafe|dangerous|avoided|omitted|left out|ruled out|excluded"
    r"|replaced|off[ -](?:the (?:menu|table)|limits)))\b",
    re.I,
)
_DENIED_IN_THE_CLAUSE = re.compile(
    rf"\b{LEAVING_OUT}(?! (?:forget|hesitate|worry|be afraid|sure))\b(?:(?!\b(?:but|so|then|and|just|with"
    r"|by)\b)[^,;:.(])*\Z"
)
_STAND_IN = re.compile(r"[ -](?:substitut|replace|alternative)", re.I)
_STILL_OPEN = re.compile(rf"(?: {_LINKS})*[ -]?[\w'’]*\Z", re.I)


def is_left_out(text: str, start: int, end: int) -> bool:
    """Whether a thing is named only to do without it, or to warn of it."""
    line = unmarked(text[max(start - _CONTEXT, text.rfind("\n", 0, start) + 1) : start])
    before = f"{spell_out(line)}{' ' * line[-1:].isspace()}"
    fronted = _FRONTED.search(before) and not _LIST_GOES_ON.match(_after(text, end))
    new_clause = fronted or (before.endswith(", ") and _A_VERB.match(_after(text, end)))
    if _LEFT_OUT.search(before) and not (new_clause or _SUPPOSING.search(before) or _DENIED_TWICE.search(before)):
        return True
    return is_listed_to_avoid(text, start) or is_disowned(text, end)


def is_listed_to_avoid(text: str, start: int) -> bool:
    above = re.sub(r"(?m)^ *[*+] ", "- ", text[max(0, start - 4 * _CONTEXT) : start])
    return bool(_LIST_TO_AVOID.search(unmarked(above)))


def is_disowned(text: str, end: int) -> bool:
    """Whether the words after a thing say that it is absent or unwanted."""
    return bool(_DISOWNED.match(_after(text, end)))


def _after(text: str, end: int) -> str:
    return unmarked(text[end : end + _CONTEXT]).replace("’", "'")


def mentions(group: Group, text: str, words: Sequence[Word]) -> Iterator[range]:
    """Which of the words name a member, and not something that only sounds like one."""
    is_a_name = group.name[:1].isupper() and set(group.members) == {group.name}
    for span in phrases_of(group.members).spans(words):
        other = {at for like in phrases_of(group.lookalikes).spans(words) for at in like}
        proper = is_a_name and not text[words[span.start].start].isupper()
        if not other.issuperset(span) and not proper and not _is_harmless_kind(group, text, words, span.start):
            yield span


def _is_harmless_kind(group: Group, text: str, words: Sequence[Word], at: int) -> bool:
    if words[at].joined and words[at - 1].key == "non":
        return True
    first = at
    while at - first < 4 and words[first].joined:
        if text[words[first - 1].start : words[first - 1].end].lower() in FUNCTION_WORDS - {"all"}:
            break
        first -= 1
    before = words[first:at]
    # "Gluten-free" reaches over other words. "Rice" in "rice pudding cream" does not.
    kinds = phrases_of(group.unless).spans(before)
    return any(span.stop >= len(before) - 1 or len(span) > 1 or before[span.start].key == "vegan" for span in kinds)


@lru_cache(maxsize=1)
def _recent_words(text: str, start: int) -> tuple[Word, ...]:
    """Every watch asks for the same ones."""
    return tuple(words_in(text, max(0, start - _A_FEW_WORDS)))


@dataclass(frozen=True)
class ThingsWatch:
    group: Group
    sources: str
    needs: frozenset[Area] = frozenset()
    """The reply must be about one of these before a member counts, since the request did not show it."""
    literal: bool = False
    """The word itself is unwanted, whatever is said with it."""
    by_sentence: bool = False
    """Take back the whole sentence, where another word in the member's place would misdescribe a dish."""
    lenient: bool = False
    """Any denial earlier in its clause excuses it, since the model has been asked to reason about the limit."""

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        words = list(_recent_words(text, start))
        safe = len(text) if ended else self._settled(text, words)
        breaches = []
        for span in mentions(self.group, text, words):
            first, last = words[span.start].start, words[span[-1]].end
            if last <= start or self._is_exact(text, first):
                continue
            back = max(start, self._going_back(text, words, span.start)) if first >= start else first
            if not ended and (first >= safe or self._is_undecided(text, last)):
                safe = min(safe, back)
                continue
            barred = (text[back:].split()[0].strip("*"), _root(text[first:last]), *self.group.members)
            if breach := self._breach(text, first, last, Breach(back, last, f"“{text[first:last]}”", barred)):
                breaches.append(breach)
        if self.by_sentence and not ended:
            safe = min(safe, _sentence_start(text, len(text)))
        return Sight(tuple(breaches), safe)

    def _is_exact(self, text: str, first: int) -> bool:
        return is_exact(text, first, self.sources)

    def _is_undecided(self, text: str, last: int) -> bool:
        after = _after(text, last)
        return not self.literal and bool(_STILL_OPEN.match(after) or re.fullmatch(r"(?: \w*){1,2}", after))

    def _breach(self, text: str, first: int, last: int, breach: Breach) -> Breach | None:
        """What the mention from `first` to `last` comes to."""
        if (self.needs and self.needs.isdisjoint(areas_of(text[:first]))) or self._is_a_stand_in(text, last):
            return None
        if self.lenient and _DENIED_IN_THE_CLAUSE.search(
            spell_out(unmarked(text[_sentence_start(text, last) : first]))
        ):
            return None
        return breach if self.literal or not is_left_out(text, first, last) else None

    def _is_a_stand_in(self, text: str, last: int) -> bool:
        return bool(self.group.unless and _STAND_IN.match(_after(text, last)))

    def _settled(self, text: str, words: list[Word]) -> int:
        """A last word that may still grow is taken off `words`. It is held only if it could become a member."""
        if not words or words[-1].end < len(text) - text.endswith(("+", "'", "’")):
            return self._before_what_is_begun(text, words, len(text))
        growing = words.pop()
        safe = self._before_what_is_begun(text, words, growing.start)
        letters = text[growing.start : growing.end]
        openers = (self.group.members, () if self.needs else self._lead_ins)
        harmless = not any(phrases_of(listed).may_open_with(letters) for listed in openers)
        return len(text) if harmless and safe == growing.start else safe

    def _before_what_is_begun(self, text: str, words: Sequence[Word], safe: int) -> int:
        if not words or text[words[-1].end : safe].strip(" .-'’*_\u00a0\u2011"):
            return safe
        lists = [phrases_of(listed) for listed in (self.group.members, self.group.lookalikes, self._lead_ins)]
        recent = range(max(0, len(words) - 4), len(words))
        at = next((at for at in recent if any(phrases.begun_at(words, at) for phrases in lists)), len(words))
        at = self._lead_in(text, words, at)
        return words[at].start if at < len(words) else safe

    @property
    def _lead_ins(self) -> tuple[str, ...]:
        return () if self.literal or not self.group.areas else _LEAD_INS

    def _lead_in(self, text: str, words: Sequence[Word], at: int) -> int:
        for span in reversed([*phrases_of(self._lead_ins).spans(words[:at])]):
            if span.stop == at and (at == len(words) or not text[words[at - 1].end : words[at].start].strip(" ,-")):
                at = span.start
        return at

    def _going_back(self, text: str, words: Sequence[Word], at: int) -> int:
        if self.by_sentence:
            return _sentence_start(text, words[at].end)
        return words[self._lead_in(text, words, at)].start


def _root(word: str) -> str:
    """Denied only "Rome", a model writes "Roma"."""
    return word[:-1] if len(word) > 3 else word


def _sentence_start(text: str, end: int) -> int:
    """Of its first word, after any mark of a list."""
    line = text.rfind("\n", 0, end) + 1
    start = line + max((start for start, _ in sentence_spans(text[line:end])), default=0)
    letter = re.search(r"[^\W\d_]", text[start:end])
    return start + letter.start() if letter else start
