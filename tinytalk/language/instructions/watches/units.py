"""Quantities in the wrong units, converted by arithmetic: a small model's own conversions cannot be trusted."""

import re
from dataclasses import dataclass
from fractions import Fraction

from tinytalk.language.instructions.manner import OPPOSITE, Units
from tinytalk.language.instructions.watches.watch import Breach, Sight, is_exact


@dataclass(frozen=True)
class _Measure:
    written: str
    unit: Units
    becomes: str = ""
    """Empty for one that is never converted: a dose in millilitres stays as it is."""
    factor: float = 1
    offset: float = 0


_DEGREES = r"(?:[°º] ?|degrees? )"
_MEASURES = (
    _Measure(rf"{_DEGREES}?[Ff]ahrenheit|{_DEGREES}F|(?<=\d\d)F", Units.FAHRENHEIT, "°C", 5 / 9, -160 / 9),
    _Measure(rf"{_DEGREES}?(?:[Cc]elsius|[Cc]entigrade)|{_DEGREES}C|(?<=\d\d\d)C", Units.CELSIUS, "°F", 9 / 5, 32),
    _Measure(r"mph|miles (?:per|an) hour", Units.MILES, " km/h", 1.609344),
    _Measure(r"miles?(?! per)", Units.MILES, " km", 1.609344),
    _Measure(r"yards?", Units.MILES, " m", 0.9144),
    _Measure(r"feet|foot|ft", Units.MILES, " m", 0.3048),
    _Measure(r"inch(?:es)?", Units.MILES, " cm", 2.54),
    _Measure(r"km/h|kph|kilomet(?:re|er)s (?:per|an) hour", Units.METRES, " mph", 1 / 1.609344),
    _Measure(r"km|kilomet(?:re|er)s?", Units.METRES, " miles", 1 / 1.609344),
    _Measure(r"cm|centimet(?:re|er)s?", Units.METRES, " inches", 1 / 2.54),
    _Measure(r"met(?:re|er)s?|(?<= )m", Units.METRES, " feet", 1 / 0.3048),
    _Measure(r"lbs?|pounds?", Units.POUNDS, " kg", 0.45359237),
    _Measure(r"fl\.? oz|fluid ounces?", Units.POUNDS, " ml", 29.5735),
    _Measure(r"oz|ounces?", Units.POUNDS, " g", 28.3495),
    _Measure(r"cups?", Units.POUNDS, " ml", 240),
    _Measure(r"kg|kilo(?:gram)?s?", Units.GRAMS, " lb", 1 / 0.45359237),
    _Measure(r"g|grams?|ml|millilit(?:re|er)s?|lit(?:re|er)s?", Units.GRAMS),
)
_NUMBER = r"(?:\d+ )?\d+/[1-9]\d?|(?:\d{1,3}(?:,\d{3})+|\d{1,7})(?:\.\d+)?"
_SIGNED = rf"(?:(?<![\w-])[-−])?(?:{_NUMBER})"
_QUANTITY = re.compile(
    rf"(?<![\w.,/£$€])(?P<numbers>{_SIGNED}(?:(?: ?[-–x×] ?| to | and | or | by ){_SIGNED})*)[ -]?"
    rf"(?:{'|'.join(f'(?P<m{n}>{measure.written})' for n, measure in enumerate(_MEASURES))})\b(?![²³/])"
    r"(?:(?:(?<=feet)|(?<=foot)|(?<=ft)),? (?P<inches>\d\d?) inch(?:es)?\b)?"
)
_RESTATED = re.compile(r"(?: ?(?P<bracket>\()| ?/ ?|,? or )(?:about |around |approximately |roughly |or |~)?")
_BEGUN = re.compile(
    r"[-−]?\d(?:[\d .,/°º()–−×~-]|(?:x|F|C|to|and|or|by|about|around|approximately|roughly|degrees?|fl|fluid|per|an|h|"
    rf"{'|'.join(measure.written for measure in _MEASURES)})(?![a-z]))*+[A-Za-z]*\Z|(?<!\S)[-−]\Z"
)
_CHANGE = re.compile(r"\b(?:by|difference of|(?:rise|drop|increase|decrease) of) (?:about |around )?\Z")
_COMPARED = re.compile(r" (?:warmer|cooler|hotter|colder|higher|lower|more|less|above|below)\b")
_MONEY = re.compile(
    r"[£$€]|\b(?:costs?|prices?|pay|paid|budget|spend|sav(?:e|ing)|worth|sterling|cheap|fee|earn)", re.I
)
_OVEN = 120
_OVEN_IN_FAHRENHEIT = range(325, 501)
_IN_AN_OVEN = re.compile(r"\b(?:roast|bak(?:e|ing)|preheat)", re.I)
_HOTTER = re.compile(r"\b(?:pizza|tandoor|naan|wood|kiln|clay|ores?|furnace|industr|coat|clean|pyroly)", re.I)


@dataclass(frozen=True)
class UnitsWatch:
    wanted: tuple[Units, ...]
    sources: str

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        begun = None if ended else _BEGUN.search(text, start)
        safe, breaches, at = begun.start() if begun else len(text), [], start
        while (found := _QUANTITY.search(text, at)) and found.start() < safe:
            at, mend = self._put_right(text, found)
            if mend and not is_exact(text, found.start(), self.sources):
                breaches.append(Breach(found.start(), at, text[found.start() : at], mend=mend, converts=True))
        return Sight(tuple(breaches), safe)

    def _put_right(self, text: str, found: re.Match[str]) -> tuple[int, str]:
        """Where the quantity ends, with its twin in other units if it has one, and what should stand there instead."""
        measure, end = _measure(found), found.end()
        joint = _RESTATED.match(text, end)
        twin = joint and _QUANTITY.match(text, joint.end())
        if joint and twin and _measure(twin).unit is OPPOSITE[measure.unit]:
            closed = text.startswith(")", twin.end())
            if closed or not joint["bracket"]:
                end = twin.end() + bool(joint["bracket"])
                return end, next((one[0] for one in (found, twin) if _measure(one).unit in self.wanted), "")
        if measure.unit is Units.CELSIUS and measure.unit in self.wanted and self._is_mislabelled(text, found):
            return end, _converted(found, _MEASURES[0], _MEASURES[0].offset)
        if measure.unit in self.wanted or OPPOSITE[measure.unit] not in self.wanted or not measure.becomes:
            return end, ""
        if "pound" in found[0] and _MONEY.search(f"{self.sources} {text[:end]}"):
            return end, ""
        relative = _CHANGE.search(text, max(0, found.start() - 30), found.start()) or _COMPARED.match(text, end)
        return end, _converted(found, measure, 0 if relative else measure.offset)

    def _is_mislabelled(self, text: str, found: re.Match[str]) -> bool:
        """Told to use Celsius, a small model may keep its Fahrenheit figure: no kitchen oven roasts at 400°C."""
        about = f"{self.sources} {text[: found.end()]}"
        too_hot = all(n.isdigit() and int(n) in _OVEN_IN_FAHRENHEIT for n in re.findall(_NUMBER, found["numbers"]))
        return too_hot and bool(_IN_AN_OVEN.search(about)) and not _HOTTER.search(about)


def _measure(found: re.Match[str]) -> _Measure:
    return next(measure for n, measure in enumerate(_MEASURES) if found[f"m{n}"])


def _converted(found: re.Match[str], measure: _Measure, offset: float) -> str:
    def value(written: str) -> float:
        amount = float(sum(map(Fraction, written.replace(",", "").replace("−", "-").split())))
        return (amount + int(found["inches"] or 0) / 12) * measure.factor + offset

    small = measure.becomes == " kg" and all(value(n) < 1 for n in re.findall(_SIGNED, found["numbers"]))

    def figure(number: re.Match[str]) -> str:
        amount = value(number[0]) * (1000 if small else 1)
        if "°" not in measure.becomes:
            places = 2 if found["inches"] or amount < 1 else 1 if amount < 10 or "." in number[0] else 0
            return f"{round(amount, places):,.10g}"
        if "." in number[0]:
            return f"{amount:.1f}"
        return str(5 * round(amount / 5) if min(amount, (amount - offset) / measure.factor) >= _OVEN else round(amount))

    return re.sub(_SIGNED, figure, found["numbers"]) + (" g" if small else measure.becomes)
