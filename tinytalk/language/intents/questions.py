"""Questions that the vault can answer without the model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from tinytalk.language.facts.keys import normal_key
from tinytalk.language.sentences import spell_out
from tinytalk.language.vocabulary import (
    ANIMALS,
    ATTRIBUTES,
    CAN_YOU,
    COURTESY,
    FUNCTION_WORDS,
    IN_NAMES,
    PEOPLE,
    any_of,
)

_LONGEST = 200


class About(StrEnum):
    CURRENT = "current"
    PAST = "past"
    EVERYTHING = "everything"
    SUBJECT = "subject"
    """All that is known about one person or thing."""


@dataclass(frozen=True)
class Question:
    about: About
    keys: tuple[str, ...] = ()
    """The keys that would answer it, best first."""
    subject: str = ""
    surely_personal: bool = False
    """False for "what do you know about jazz?", which may not be a question for the vault at all."""


# All patterns here read the text as `spell_out` gives it.
_OPENING = re.compile(
    rf"^(?:(?:{COURTESY}|wait|quick question)[,:!]? )*"
    rf"(?P<asks>(?:{CAN_YOU} (?:please )?)?(?:tell me|remind me(?: of)?|show me|give me),? "
    r"|do you (?:still )?(?:know|remember|recall) |i (?:forgot|forget|can not remember) )?"
)
_CLOSING = re.compile(r"(?:,? (?:again|now|right now|currently|these days|at the moment|please|exactly|thanks))+$")
_EVERYTHING = re.compile(
    r"(?:what|what (?:else|all|things|facts)|everything|all|anything|how much)(?: that)? (?:do |have |can "
    r"|did )?you (?:have )?"
    r"(?:(?:know|remember|recall|saved?|stored?|learn(?:ed|t)|got|have|tell me) (?:about|of|on) me|remember|saved"
    r"|remembered)"
    r"(?: so far)?|what (?:have i|did i) (?:told|asked|tell|ask) you (?:to remember|about (?:me|myself))(?: so far)?"
    r"|(?:list |show )?(?:all )?(?:of )?(?:my|your) memories(?: (?:of|about) me)?|what is in your memory"
    r"|(?:list|show) (?:everything|all|what) you (?:know|remember)(?: about me)?"
    r"|what memories do you have(?: (?:of|about) me)?"
)
_ABOUT_A_SUBJECT = re.compile(
    r"(?:(?:list|show)(?: me)? )?(?:what(?: else| all)?|everything|all|anything|how much)(?: that)? "
    r"(?:(?:do |did |can |have )?you (?:have )?(?P<verb>know|remember|recall|saved|stored|noted|got|have)"
    r"|(?:have i|did i|i have|i) (?:told|tell) you) (?:about|on|of) (?P<subject>[^.,?!;:]{1,60}?)(?: so far)?"
)
_EARLIER = re.compile(
    r" (?:before(?: (?:that|this|now))?|previously|earlier|formerly|originally|in the past)$"
    r"|\b(?:used? to|previous|former|(?<!how )old|earlier|previously) "
)
_PAST_TENSE = {"was": "is", "were": "are", "did": "do"}
_PAST_WORD = re.compile(r"\b(?:was|were|did)\b")
_ABOUT_THE_PAST = re.compile(
    r"\b(?:did|was|were|have|had) (?:i|we|my|our)\b[^.?!]{0,80}\b(?:before|previously|formerly|originally|earlier"
    r"|in the past)\b"
    r"(?! (?:i|we|you|the|a|going|\w+ing)\b)"
    r"|\b(?:what|where|who|which|how)\b[^.?!]{0,60}\b(?:(?:i|we) used? to|(?:my|our)\b[^.?!]{1,40} used? to)\b"
    r"|\b(?:my|our) (?:previous|former|earlier) (?!message|question|answer|prompt|request|point|reply)"
    r"|\b(?:was|were|list|all)(?: of)? (?:my|our) (?:old|past) "
    r"|\bhistory of (?:my|our)\b|\b(?:has|have) (?:my|our)\b[^.?!]{1,40} changed\b"
    r"|\b(?:where|places)\b[^.?!]{0,12}\b(?:have i|i have) (?:lived|worked)\b"
)

_WHO = r"(?P<who>i|we|.+?)"
_DO = r"(?:(?:do|does) )?"
# Each wording with the attributes that would answer it; "" is the thing itself. Indirect forms drop the "do".
_WORDINGS = [
    (re.compile(pattern), attributes)
    for pattern, attributes in (
        (r"who (?:am (?P<who>i)|i am)", ("name",)),
        (r"what (?:should|do) you call me(?P<who>)|what do i (?:go by|like to be called)", ("nickname", "name")),
        (
            rf"(?:where|(?:in )?(?:what|which) (?:city|town|country)) {_DO}{_WHO} (?:currently )?lives?(?: in)?",
            ("home", "address"),
        ),
        (rf"where (?:am|is|are) {_WHO} (?:based|living)", ("home",)),
        (rf"where (?:did|have|has) {_WHO} moved? to", ("home",)),
        (rf"where {_DO}{_WHO} works?", ("employer",)),
        (rf"(?:who|(?:what|which) company) {_DO}{_WHO} works? (?:for|at)", ("employer",)),
        (rf"what {_DO}{_WHO} (?:(?:do|does) for (?:a living|work|a job)|works? as)", ("job", "employer")),
        (rf"how old (?:am|is|are) {_WHO}", ("age",)),
        (r"how old (?P<who>.+) (?:am|is)", ("age",)),
        (rf"how tall (?:am|is) {_WHO}", ("height",)),
        (rf"(?:how much|what) {_DO}{_WHO} weighs?", ("weight",)),
        (rf"when was {_WHO} born", ("birthday", "birth year")),
        (rf"what year was {_WHO} born(?: in)?", ("birth year",)),
        (rf"where was {_WHO} born", ("birthplace",)),
        (rf"where (?:am|is|are|do|does) {_WHO} (?:come )?from", ("origin", "hometown")),
        (rf"(?:what|which)(?: (?:kind of |make of )?car)? {_DO}{_WHO} drives?", ("car",)),
        (rf"who (?:am|is) {_WHO} married to", ("spouse", "wife", "husband")),
        (rf"who {_DO}{_WHO} banks? with", ("bank",)),
        (rf"what size shoes? {_DO}{_WHO} (?:wear|take)s?", ("shoe size",)),
        (rf"when {_DO}{_WHO} expires?", ("expiry",)),
        (rf"what (?:am|is|are) {_WHO} (?:called|named)", ("name",)),
        (rf"what {_WHO} (?:am|is) (?:called|named)", ("name",)),
        (r"what (?:do|did) (?:i|we) (?:call|name) (?P<who>.+)", ("name",)),
        (r"what name did (?:i|we) give (?P<who>.+)", ("name",)),
        (r"where (?:do |did )?(?:i|we) (?:keep|put|store|park) (?P<who>.+)", ("place",)),
        (r"where is (?P<who>my home)", ("",)),
        (rf"where (?:is|are) {_WHO}(?: kept| stored| parked)?", ("place",)),
        (r"(?:what|which) (?:kind|type|sort|make|breed|model) of (?P<who>.+) do (?:i|we) (?:have|own|use)", ("kind",)),
        (r"(?:what|which) (?P<who>.+?) (?:do (?:i|we) (?:have|own|use)|am i(?: in| on| with| using)?)", ("", "kind")),
        (r"(?:when|what (?:day|date)) (?:is (?P<who>.+))", ("date", "time", "when")),
        (r"when (?P<who>.+) is", ("date", "time", "when")),
        (r"what time is (?P<who>.+)", ("time",)),
        (r"(?:what|which) (?P<attribute>\w+) (?:is|are) (?P<who>(?:my|our|the) .+)", ()),
        (r"(?:what|which) (?:is|are) (?P<who>.+)", ("", "kind")),
        (r"(?:who|how much|how long) (?:is|are) (?P<who>(?:my|our|the|\S+'s) .+)", ("",)),
        (r"(?:what|who|which) (?P<who>(?:my|our|the) .+) (?:is|are)", ("", "kind")),
    )
]
_NEAR_KEYS = {
    "name": ("full_name", "first_name", "nickname"),
    "first_name": ("name",),
    "full_name": ("name",),
    "address": ("home",),
    "job": ("employer",),
    "wife": ("spouse",),
    "husband": ("spouse",),
    "spouse": ("wife", "husband"),
    "number": ("phone_number",),
}
_DATED = ("birthday", "anniversary", "deadline", "date", "day", "time", "bedtime")
_NAMED_KIN = re.compile(rf"^(?:my|our) {any_of(PEOPLE | ANIMALS)} (?=\w)")


def read_question(text: str) -> Question | None:
    """What the message asks of the vault, when the whole of it is that one question."""
    if len(text) > _LONGEST:
        return None
    spelt = _CLOSING.sub("", spell_out(text).rstrip("?!. "))
    opening = _OPENING.match(spelt)
    assert opening
    asked = spelt[opening.end() :]
    if _EVERYTHING.fullmatch(asked) or (opening["asks"] and asked in ("about me", "about myself", "anything about me")):
        return Question(About.EVERYTHING)
    if about := _ABOUT_A_SUBJECT.fullmatch(asked):
        own = about["subject"].startswith(("my ", "our ")) or about["verb"] in (None, "saved", "stored", "noted")
        return Question(About.SUBJECT, subject=about["subject"], surely_personal=own)
    if asked.startswith(("my ", "our ")) and (opening["asks"] or text.rstrip().endswith("?")):
        asked = f"what is {asked}"
    asked = re.sub(r"^(what|who|where|when) did i (?:say|tell you) (.+) (?:was|is)$", r"\1 is \2", asked)

    if _EARLIER.search(asked):
        present = _PAST_WORD.sub(lambda verb: _PAST_TENSE[verb[0]], _EARLIER.sub("", asked))
        present = re.sub(r"^(what|who) (?:do )?(.+?) be( called| named|)$", r"\1 is \2\3", present)
        present = re.sub(r"^(what|who) be ", r"\1 is ", present)
        keys = _keys(re.sub(r"\bhave (i|we) (live|work)e?d$", r"do \1 \2", present))
        return Question(About.PAST, keys) if keys else None
    # "What was my locker number again?" asks for the one that holds now.
    keys = _keys(asked) or _keys(re.sub(r"^what was\b", "what is", asked) if "again" in text.lower() else "")
    return Question(About.CURRENT, keys) if keys else None


def asks_about_past(text: str) -> bool:
    """Whether former values would help, in a message that is more than a lookup."""
    return bool(_ABOUT_THE_PAST.search(spell_out(text)))


def _keys(asked: str) -> tuple[str, ...]:
    found = (_keys_in(match, attributes) for pattern, attributes in _WORDINGS if (match := pattern.fullmatch(asked)))
    keys = [key for key in next(filter(None, found), []) if not _is_the_kind_of_an_attribute(key)]
    return tuple(dict.fromkeys(near for key in keys for near in (key, *_NEAR_KEYS.get(key, ()))))


def _is_the_kind_of_an_attribute(key: str) -> bool:
    return key.endswith("_kind") and key.removesuffix("_kind").split("_")[-1] in ATTRIBUTES


def _keys_in(found: re.Match[str], attributes: Sequence[str]) -> list[str]:
    who, keys = "" if found["who"] in (None, "i", "we") else found["who"], list[str]()
    if set(who.split()) & (FUNCTION_WORDS - IN_NAMES) or re.search(r"[.,?!;:] ", who):
        return []
    for attribute in attributes or (found["attribute"],):
        if attribute == "when":
            keys += [normal_key(who)] if who.endswith(_DATED) else []
        else:
            keys.append(normal_key(_with_attribute(who, attribute)))
        # "My brother Tomas" is filed under his name.
        if attribute not in ("", "name", "kind", "when") and _NAMED_KIN.match(who):
            keys.append(normal_key(f"{_NAMED_KIN.sub('', who)} {attribute}"))
    # "What is a name?" and "What is the job?" are not about the speaker.
    if who and not who.startswith(("my ", "our ")) and not re.search(r" (?:i|we) ", found.string):
        return [key for key in keys if "_" in key or (who.startswith("the ") and key not in _NEAR_KEYS)]
    return keys


def _with_attribute(who: str, attribute: str) -> str:
    return f"{attribute} of {who}" if attribute and " of " in who else f"{who} {attribute}"
