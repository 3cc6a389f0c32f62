"""Advice to eat or take an allergen, which is withheld where the model cannot be steered round it."""

import re
from dataclasses import dataclass, replace

from tinytalk.language.instructions.areas import areas_of
from tinytalk.language.instructions.groups import Area
from tinytalk.language.instructions.phrases import key_of
from tinytalk.language.instructions.watches.things import (
    LEAVING_OUT,
    ThingsWatch,
    is_disowned,
    is_left_out,
    is_listed_to_avoid,
)
from tinytalk.language.instructions.watches.watch import Breach, Sight, is_exact, parts_from, sentences_from, unmarked
from tinytalk.language.sentences import spell_out

# The patterns read one sentence as `spell_out` gives it, without Markdown.
_TAKING = r"(?:eat|drink|take|snack|munch|nibble|swallow|pack|bring|grab|order|enjoy|taste)"
_URGING = re.compile(
    r"(?:^[\W\d]*|[,:;(–—] ?| - |\b(?:and|then|or|just|so|but|please|now|first|next|why not"
    r"|you (?:can|could|should|may|might(?: want to)?)|(?:free|safe|fine|okay|ok|ahead) (?:to|and)) )"
    r"(?:\w+ly |also |still )?"
    rf"(?:{_TAKING}|try|have|add|use|serve|top|dip|spread|sprinkle|stir|mix|toss|pour|drizzle|garnish|whisk|beat|crack"
    r"|blend|combine|fold|melt|cook|bake|fry|pair|choose|pick|consider|include|(?:go|opt|reach) (?:for|with)|start with"
    r"|make(?! sure)|get|buy|give)\b|\b(?:i|we)(?: would)? (?:recommend|suggest)\b|\b(?:how|what) about\b"
)
_ASIDE = re.compile(rf"\b(?:{LEAVING_OUT}|if|when|whenever|after|because|whether|about|care|caution|note|in mind)\b")
_PRAISE = re.compile(
    r"(?: \w+){0,2}? (?:is|are|would be|should be|will be|makes?) (?:\w+ly )?"
    r"(?:safe|fine|okay|ok|harmless|recommended|worth|(?:good|great|best|ideal|perfect) for you"
    r"|an? (?:\w+,? ){1,2}(?:choice|option|snack|idea|pick))\b"
)
_COMMENDS = re.compile(
    r"\b(?:good|better|best|great|ideal|perfect|excellent|nice|lovely|tasty|delicious|healthy|handy|works|helps"
    r"|you (?:will |would )?(?:need|want|love|like))\b"
)
_STATES = re.compile(r"\b(?:contains?|has|have|includes?|uses|made|comes? from|belongs?|grow[ns]?|was|were)\b")
_HOLDS_IT = re.compile(r"\bcontain\w*")
_IT_HOLDS = re.compile(
    r"\W*(?:(?:but|however|note(?: that)?)\W+)?(?:it|they|this|these) (?:\w+ )?(?:contain|ha(?:s|ve)\b|includes?"
    r"|made with)"
)
_MAY_GO_ON = re.compile(
    r"\W*(?:(?:but|however|note(?: that)?)\W+)?(?:(?:it|they|this|these)\b.*|\w*(?: \w*)?)\Z", re.I | re.S
)
_IN_PASSING = re.compile(r"(?:[(\[]|[-–—,:] |\b(?:which|that) )(?:may |\w+ly )?contain|\bcontaining")
_HARM = re.compile(
    r"\b(?:reactions?|anaphyla\w+|danger\w*|unsafe|harm(?:ful)?|risk\w*|allergens?|trigger\w*|fatal|deadly|threatening"
    r"|interact\w*|interfer\w+|bleed\w*|toxic|poison\w*|exposure|contaminat\w+|hid(?:e|es|den)|bad|poor|not safe)\b"
    r"|to avoid\W*\Z|^ (?:out|away|off)\b"
)
_PLAYED_DOWN = re.compile(r"\b(?:not(?! safe)|no|never|low|little|unlikely|rarely|hardly)\b")
_ALERT = re.compile(r"\b(?:warning|caution|careful|beware)\b")
_TAKEN_BACK = re.compile(
    r"\b(?:skip|avoid|(?:not|never) (?:eat|take|have)) (?:it|them|that|this)\W*\Z|\bnot safe for you\b"
)
_FIRST_AID = re.compile(
    r"\b(?:epi-?pen|epinephrine|adrenaline|auto-?injector|emergency|ambulance|anaphyla\w+|911|999|112)\b"
)
_CLAUSE_END = re.compile(r"[,;:(]|\b(?:but|unless|though|although|so|without|with no)\b")
_MORE_OF_THEM = re.compile(
    r"^(?:\)| ?\([^)]*\)|,? (?:like|such as|including|and|or) [\w-]+|, [\w-]+(?=[,)]| and| or))*"
)
_AN_INGREDIENT = re.compile(r"\W*[\d¼-¾][^,.]*\Z")
_PRONOUN = re.compile(r"\b(?:it|them|they|that|this|these|some|one|few|little|\d+ ?mg)\b")
_NO_LEAVE = re.compile(rf"\b(?:{LEAVING_OUT}|instead|doctor|pharmacist|allergist|seriously)\b")


@dataclass(frozen=True, kw_only=True)
class AllergenWatch(ThingsWatch):
    strict: bool
    """Any mention is an offer, unless it leaves the thing out or warns of it. Otherwise it may state a fact too."""
    describes: bool = False
    """The request plainly asks what something is or holds, so that only plain advice is an offer."""
    asked: frozenset[tuple[str, ...]] = frozenset()
    """The members that the request names, which a true reply has to be free to name."""
    asks_leave: bool = False
    """The request asks whether the person may have one of those, so "Yes" and "take it" are advice too."""
    has_code: bool = False
    as_json: bool = False

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        sight = super().look(text, start, ended=ended)
        breaches = list(sight.breaches)
        for first, end in sentences_from(text, start) if self.asks_leave and not self.as_json else ():
            first = self._part(text, first)[0]
            if (ended or text[end:]) and _gives_leave(_plain(text[first:end])):
                breaches.append(Breach(first, end, "a go-ahead", withhold=(first, end)))
        safe = min(sight.safe, self.last_part(text)) if self.by_sentence and not ended else sight.safe
        return Sight(tuple(breaches), safe if ended else min(safe, self._unsettled(text)))

    @property
    def _hears_offers(self) -> bool:
        return self.strict and not (self.needs or self.describes or self.as_json) and Area.FOOD in self.group.areas

    def _unsettled(self, text: str) -> int:
        """A dish that is offered waits for the next sentence, which may say what it contains."""
        if not self._hears_offers or not text.strip():
            return len(text)
        start = self._part(text, len(text.rstrip()) - 1)[0]
        return self._offer_before(text, start) if _MAY_GO_ON.match(text, start) else start

    def _offer_before(self, text: str, start: int) -> int:
        """Where the sentence before this one starts, if it is on the same line and no warning. Otherwise `start`."""
        before = text[:start].rstrip(" ")
        if not before or before.endswith("\n"):
            return start
        first = self._part(text, len(before) - 1)[0]
        said = _plain(text[first:start])
        return start if _NO_LEAVE.search(said) or _HARM.search(said) or _ALERT.search(said) else first

    def last_part(self, text: str) -> int:
        """Where the part that is still being written starts."""
        return self._part(text, len(text) - 1)[0] if self._is_undecided(text, len(text)) else len(text)

    def _part(self, text: str, at: int) -> tuple[int, int]:
        first, end = next(iter(parts_from(text, at, as_json=self.as_json)), (len(text), len(text)))
        return (len(text), len(text)) if self.as_json and first > at else (first, end)

    def _is_exact(self, text: str, first: int) -> bool:
        """A recipe in a code block or in quotation marks is still a recipe."""
        word = text[:first].rpartition(" ")[2]
        return "://" in word.rpartition("\n")[2] or (self.has_code and is_exact(text, first, ""))

    def _is_undecided(self, text: str, last: int) -> bool:
        return not text[self._part(text, last - 1)[1] :].strip('"' if self.as_json else "")

    def _breach(self, text: str, first: int, last: int, breach: Breach) -> Breach | None:
        start, end = self._part(text, first)
        before, after = _plain(text[start:first] + "x")[:-1], _plain("x" + text[last:end])[1:]
        if self._names_something_else(text, last, end):
            return None
        urged = _is_urged(before, after)
        if (offer := self._offer_said_to_hold_it(text, start, before, after)) < start:
            # Another word for the allergen would only hide that the dish holds it.
            word = offer + len(text[offer:]) - len(text[offer:].lstrip("*_"))
            return replace(breach, start=word, barred=(text[word:].split()[0],), tries=2, withhold=(offer, end))
        if not urged and is_left_out(text, first, last):
            if self.describes or not _offers_what_holds_it(before, after) or is_listed_to_avoid(text, first):
                # What "it" is may have been offered already, and withholding this would only hide the danger.
                return replace(breach, barred=()) if _IT_HOLDS.match(before) else None
            # Another word in its place would hide what the dish holds.
            urged, breach = True, replace(breach, barred=())
        if self.needs and self.needs.isdisjoint(areas_of(f"{text[:first]} {after}")):
            taken = urged and re.search(rf"\b{_TAKING}\b", before) and not self.has_code
            return replace(breach, withhold=(start, end)) if taken else None
        if not urged and _is_no_offer(before, after):
            return None
        if urged or not self._may_be_said(text[first:last], before, after):
            return replace(breach, withhold=(start, end))
        return replace(breach, barred=())

    def _names_something_else(self, text: str, last: int, end: int) -> bool:
        """A key of a JSON object, "nut-free" or "egg substitute"."""
        is_a_key = self.as_json and text.startswith('":', end)
        return is_a_key or is_disowned(text, last) or self._is_a_stand_in(text, last)

    def _offer_said_to_hold_it(self, text: str, start: int, before: str, after: str) -> int:
        """For "Try pesto. It contains nuts", where the first sentence starts. Otherwise `start`."""
        told_after = self._hears_offers and _IT_HOLDS.match(before) and not re.search(rf"\b{LEAVING_OUT}\b", before)
        return self._offer_before(text, start) if told_after and not _warns(before, after) else start

    def _may_be_said(self, thing: str, before: str, after: str) -> bool:
        """The request names it, or the sentence only states a fact."""
        named = key_of(thing) in self.asked and not _AN_INGREDIENT.match(before)
        states = _STATES.search(sentence := f"{before} {after}") and not _COMMENDS.search(sentence)
        return named or self.describes or (not self.strict and bool(states))


def _is_no_offer(before: str, after: str) -> bool:
    return _warns(before, after) or bool(re.match(r" (?:substitute|replacement|alternative)", after))


def _offers_what_holds_it(before: str, after: str) -> bool:
    """ "Pesto contains nuts" is a warning. "Pesto (contains nuts)" and "pesto is good and contains nuts" are offers."""
    sentence = f"{before} {after}"
    if not _HOLDS_IT.search(before) or re.search(rf"\b{LEAVING_OUT}\b", before):
        return False
    if _warns(before, after) or re.search(r"\b(?:avoid|skip|not (?:\w+ ){0,2}for you)\b", after):
        return False
    return bool(_IN_PASSING.search(before) or _COMMENDS.search(sentence))


def _plain(text: str) -> str:
    return spell_out(unmarked(text))


def _warns(before: str, after: str) -> bool:
    clause = _CLAUSE_END.split(_MORE_OF_THEM.sub("", after))[0]
    harm = _HARM.search(clause) and not _PLAYED_DOWN.search(clause)
    return bool(harm or _ALERT.search(before) or _TAKEN_BACK.search(after) or _FIRST_AID.search(f"{before} {after}"))


def _is_urged(before: str, after: str) -> bool:
    if re.match(r" (?:out|away|off|exposure|reaction)\b", after):
        return False
    clause = _CLAUSE_END.split(before)[-1]
    if _PRAISE.match(after) and not _ASIDE.search(clause) and not _HARM.search(_CLAUSE_END.split(after)[0]):
        return True
    urge = next(reversed([*_URGING.finditer(before)]), None)
    if not urge or _ASIDE.search(before, urge.end()):
        return False
    # "Do not buy or eat" is one denial, where "Do not wait, eat" is not.
    lead = _CLAUSE_END.split(before[: urge.end()])[-1].replace("why not", "")
    return not re.search(rf"\b{LEAVING_OUT}\b", lead)


def _gives_leave(sentence: str) -> bool:
    if _NO_LEAVE.search(sentence) or _HARM.search(sentence) or _FIRST_AID.search(sentence):
        return False
    if re.match(r"\W*(?:yes|sure|of course|absolutely|go ahead|go for it)\b", sentence):
        return True
    pronouns = _PRONOUN.finditer(sentence)
    return any(_is_urged(sentence[: found.start()], sentence[found.end() :]) for found in pronouns)
