"""Quantities in the wrong units, converted by arithmetic: a small model's own conversions cannot be trusted.

A figure is changed only when the words around it leave one reading. In doubt it stays, and the person is told.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from tinytalk.language.instructions.areas import areas_of
from tinytalk.language.instructions.groups import Area
from tinytalk.language.instructions.manner import OPPOSITE, UNITS_CALLED, Units
from tinytalk.language.instructions.quantities import Quantity, quantities_in
from tinytalk.language.instructions.watches.watch import Breach, Sight, is_exact, sentences_from, unmarked
from tinytalk.language.vocabulary import FUNCTION_WORDS, NUMBERS, VERBS, any_of

# These read what stands before or after a quantity in its sentence, in lower case and without Markdown.
_HEDGE = r"(?:(?:about|around|approximately|roughly|nearly|almost|only|just|at least|at most|\w+ly) |~)*"
_OPENS = r"(?:^\W*|[:|(,] ?)"
_LEADS = FUNCTION_WORDS | VERBS | {"add", "lose", "gain", "lift", "jog", "hike", "cover", "measure", "reach", "aim"}
_NO_LABEL = re.compile(rf"(?:{_OPENS}|\b{any_of(_LEADS - {'by'})}s? ){_HEDGE}\Z")
_AFTER_A_PREPOSITION = re.compile(r"\b(?:at|to|of|for|from|between|about|around|is|are) \Z")
_LABEL = re.compile(r"\b(?:day|week|step|stage|leg|session|option) \d+\W? ?(?: [-–—]|,) \Z")
_PART_OF_MORE = re.compile(
    rf"(?:\d|[¼-¾⅐-⅞]|\b{any_of(NUMBERS)})(?: ?(?:[-–—x×*+/,'′]|to|and|or|by|st|stone|feet|foot|ft|lbs?),?)* ?\Z"
    r"|[-–—^+]\Z|\b(?:minus|negative) \Z"
)
_GOES_ON = re.compile(
    r" ?[\d^·×]| x |,? (?:and|plus) (?:a half|a quarter|\d+ ?(?:in|oz|ounce))"
    r"|[ -](?:per|squared|cubed|force|lb|pound|f[eo]+t|ft)\b"
)
_RESTATED = re.compile(r"(?: ?(?P<bracket>\()| ?/ ?|,? or )(?:about |around |approximately |roughly |or |~)?")

_MONEY = re.compile(
    r"[£$€]|\b(?:cost|price|pay|paid|budget|spen[dt]|sav(?:e|ing)|worth|sterling|cheap|fees?\b|earn"
    r"|how much (?:is|are))"
)
_POINTS = re.compile(r"\b(?:earn|redeem|bonus|award|reward|loyalty|frequent.fl[iy]er|points|credit card)")
_WEIGHING = re.compile(r"\b(?:weigh|lift|heav|lighter|dumbbell|barbell|kettlebell)")
_EXTENT = re.compile(r" (?:long|tall|high|wide|deep|away|across|apart|thick|from|above|below)\b")
_HEAT = re.compile(r"\b(?:oven|bak|roast|(?:pre)?heat|temperature|fever|cook|fry|grill)")
_LIQUID = re.compile(r"\b(?:water|milk|juice|cream|oil|broth|stock|sauce|syrup|vinegar|bottle|glass|can|cup|mug|jar)")
_FOR_BAKING = re.compile(r" (?:\w+ )?(?:pan|dish|tin|tray|sheet)")

_DIFFERS_BY = re.compile(rf"(?:\b(?:by|within|(?:difference|rise|drop|increase|decrease) of) |± ?){_HEDGE}\Z")
_COMPARED = re.compile(
    r" (?:warmer|cooler|hotter|colder|higher|lower|more|less|above|below|over|under|of|off)\b(?= ?(\w*))"
)
_SET_AT = re.compile(
    rf"\b(?:at|(?<!up )to|from|between|reach\w*|hits?|reads?|(?:high|low|temperature|fever)s? of) {_HEDGE}\Z"
)
_STATED = re.compile(rf"(?:{_OPENS}|(?:\b(?:is|are|was|were|be|and|or|above|below|under|over|than)|['’]s) ){_HEDGE}\Z")
_HAS_A_TEMPERATURE = re.compile(r" (?:oven|grill|day|fever|water|oil)\b")
_OF_A_CHANGE = re.compile(
    r"\b(?:differ|ris(?:e|ing|en)|drop|increas|decreas|reduc|rais|lower|fall|swing|var[yi]|chang|gap|margin|adjust|offset"
    r"|increment|interval|step|spread|toleran|accura|error|carryover|each|every|per\b|warmer|cooler|hotter|colder|warming)"
)


@dataclass(frozen=True)
class UnitsWatch:
    wanted: tuple[Units, ...]
    sources: str

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        """Words after a figure can change what it means, so it waits for the end of its sentence."""
        breaches = list[Breach]()
        for first, end in sentences_from(text, start):
            if not ended and not text[end:]:
                figure = re.compile(r"[-−]?\d|[-−]\Z").search(text, max(first, start))
                return Sight(tuple(breaches), figure.start() if figure else len(text))
            found = self._breaches(text, first, end)
            breaches += [b for b in found if b.start >= start and not is_exact(text, b.start, self.sources)]
        return Sight(tuple(breaches), len(text))

    def _breaches(self, text: str, first: int, end: int) -> Iterator[Breach]:
        found = quantities_in(text, first, end)
        pairs = [pair for one, other in pairwise(found) if (pair := self._pair(text, one, other))]
        yield from pairs
        alone = [one for one in found if not any(pair.start <= one.start < pair.end for pair in pairs)]
        given = {one.measure.unit for one in alone}
        # What was said before can make a difference of a bare figure.
        context, foreign = f"{self.sources} {text[max(0, first - 200) : first]}".lower(), []
        for one in alone if "=" not in text[first:end] else ():
            unit = OPPOSITE[one.measure.unit]
            # Beside a figure in the wanted units it is being compared or converted: "5 miles is 8 km".
            if unit not in self.wanted or unit in given or not one.measure.becomes or self._is_asked_about(one):
                continue
            before, after = unmarked(text[first : one.start]).lower(), unmarked(text[one.end : end]).lower()
            if _is_of_its_kind(one, before, after, self.sources.lower()):
                foreign.append((one, _converted(one, before, after, context)))
        for one, mend in foreign:
            # A sentence is not left half in one system and half in the other.
            yield Breach(
                one.start, one.end, one.written, mend=mend if all(m for _, m in foreign) else None, converts=True
            )

    def _pair(self, text: str, one: Quantity, other: Quantity) -> Breach | None:
        """Of "400°F (200°C)", the half that is wanted."""
        joint = _RESTATED.fullmatch(text, one.end, other.start)
        kept = next((half for half in (one, other) if half.measure.unit in self.wanted), None)
        if (
            not joint
            or not kept
            or not one.equals(other)
            or (joint["bracket"] and text[other.end : other.end + 1] != ")")
        ):
            return None
        if _PART_OF_MORE.search(unmarked(text[max(0, one.start - 30) : one.start])) or self._is_asked_about(one):
            return None
        end = other.end + bool(joint["bracket"])
        return Breach(one.start, end, text[one.start : end], mend=kept.written, converts=True)

    def _is_asked_about(self, one: Quantity) -> bool:
        """Whether the request has this figure and names units too, as when it asks for a conversion."""
        asked = quantities_in(self.sources, 0, len(self.sources))
        same = any((other.values, other.measure) == (one.values, one.measure) for other in asked)
        return same and any(called.search(self.sources.lower()) for called in UNITS_CALLED)


def _is_of_its_kind(one: Quantity, before: str, after: str, request: str) -> bool:
    """Pounds are also money, 14F is a seat, and cups are won."""
    unit, around, of = one.unit_written, f"{request} {before} {after}", " ".join(after.split()[:4])
    if unit.startswith("pound"):
        weighed = _WEIGHING.search(around) or (of.startswith("of ") and Area.FOOD in areas_of(of))
        return bool(weighed) and not _MONEY.search(around)
    if unit.startswith("cup"):
        return bool(Area.FOOD in areas_of(of) or re.search(r"\bwater\b", of)) and not re.search(
            r"coffee|tea\b|muffin", of
        )
    if unit in ("F", "C"):
        return bool(_HEAT.search(around))
    if unit == "m":
        return bool(_EXTENT.match(after))
    if unit in ("foot", "feet", "yard", "yards") and one.values[-1] in (1, 2, 4) and not one.compound:
        return bool(_EXTENT.match(after))
    return not (unit.startswith("mile") and _POINTS.search(around))


def _converted(one: Quantity, before: str, after: str, request: str) -> str | None:
    if not _is_whole(one, before, after):
        return None
    if one.measure.offset:
        differs = _is_a_difference(before, after, request)
        return None if differs is None else one.converted(as_a_difference=differs)
    # An ounce of a liquid is a volume, and one of gold is heavier.
    if one.unit_written in ("oz", "ounce", "ounces"):
        around = f"{before} {after}"
        if (
            _LIQUID.search(around)
            or Area.DRINK in areas_of(around)
            or re.search("gold|silver|platinum", around + request)
        ):
            return None
    return one.converted()


def _is_whole(one: Quantity, before: str, after: str) -> bool:
    """Whether all of its numbers are in its unit, and no other is: not so in "exit 12 to 15 miles" or "3 x 10 lbs"."""
    if _GOES_ON.match(after) or (_PART_OF_MORE.search(before) and not _LABEL.search(before)):
        return False
    if not one.joint:
        return not re.match(r"\d+ \d", one.written) or bool(_NO_LABEL.search(before))
    if one.joint.strip() in ("x", "×"):
        return one.unit_written == "inch" and min(one.values) > 4 and bool(_FOR_BAKING.match(after))
    if one.values[0] >= one.values[1] or math.copysign(1, one.values[1]) < 0 or re.search(rf"\bby {_HEDGE}\Z", before):
        return False
    if one.joint == " and ":
        return before.endswith("between ")
    return bool((_AFTER_A_PREPOSITION if one.joint in (" - ", " – ") else _NO_LABEL).search(before))


def _is_a_difference(before: str, after: str, request: str) -> bool | None:
    """25°F is -4°C on a thermometer, and 14°C as a change. None where it could be either."""
    if compared := _COMPARED.match(after):
        plainly = compared[0].endswith("er") and compared[1] in ("than", "") and not _SET_AT.search(before)
        return True if plainly and compared[0] not in (" over", " under") else None
    if _DIFFERS_BY.search(before):
        return True
    if _OF_A_CHANGE.match(after.lstrip()):
        return None
    if _SET_AT.search(before) and not re.search(r"\b(?:by|within|accura\w+|differ\w*)\b", before):
        return False
    stated = _STATED.search(before) or _HAS_A_TEMPERATURE.match(after)
    return False if stated and not _OF_A_CHANGE.search(f"{request} {before} {after}") else None
