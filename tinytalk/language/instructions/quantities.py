"""Figures with units, and the arithmetic between metric and imperial."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from tinytalk.language.instructions.manner import OPPOSITE, Units


@dataclass(frozen=True)
class Measure:
    written: str
    unit: Units
    becomes: str = ""
    """Empty for one that is never converted: a dose in millilitres stays as it is."""
    factor: float = 1
    offset: float = 0
    size: float = 1
    """In metres, grams or millilitres, for a metric one."""


_DEGREES = r"(?:[°º] ?|degrees? )"
_MEASURES = (
    Measure(rf"{_DEGREES}?[Ff]ahrenheit|{_DEGREES}F|(?<=\d\d)F", Units.FAHRENHEIT, "°C", 5 / 9, -160 / 9),
    Measure(rf"{_DEGREES}?(?:[Cc]elsius|[Cc]entigrade)|{_DEGREES}C|(?<=\d\d\d)C", Units.CELSIUS, "°F", 9 / 5, 32),
    Measure(r"mph|miles (?:per|an) hour", Units.MILES, " km/h", 1.609344),
    Measure(r"miles?", Units.MILES, " km", 1.609344),
    Measure(r"yards?", Units.MILES, " m", 0.9144),
    Measure(r"feet|foot|ft", Units.MILES, " m", 0.3048),
    Measure(r"inch(?:es)?", Units.MILES, " cm", 2.54),
    Measure(r"km/h|kph|kilomet(?:re|er)s (?:per|an) hour", Units.METRES, " mph", 1 / 1.609344, size=1000),
    Measure(r"km|kilomet(?:re|er)s?", Units.METRES, " miles", 1 / 1.609344, size=1000),
    Measure(r"cm|centimet(?:re|er)s?", Units.METRES, " inches", 1 / 2.54, size=0.01),
    Measure(r"met(?:re|er)s?|(?<= )m", Units.METRES, " feet", 1 / 0.3048),
    Measure(r"lbs?|pounds?", Units.POUNDS, " kg", 0.45359237),
    Measure(r"fl\.? oz|fluid ounces?", Units.POUNDS, " ml", 29.5735),
    Measure(r"oz|ounces?", Units.POUNDS, " g", 28.3495),
    Measure(r"cups?", Units.POUNDS, " ml", 240),
    Measure(r"kg|kilo(?:gram)?s?", Units.GRAMS, " lb", 1 / 0.45359237, size=1000),
    Measure(r"lit(?:re|er)s?", Units.GRAMS, size=1000),
    Measure(r"g|grams?|ml|millilit(?:re|er)s?", Units.GRAMS),
)
_SIZES = {" km/h": 1000, " km": 1000, " kg": 1000, " cm": 0.01}
_NUMBER = r"(?:(?<![\w-])[-−])?(?:(?:\d{1,7} )?\d{1,2}/[1-9]\d?|(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,7})(?:\.\d{1,9})?)"
_FEET, _POUNDS = r"(?:(?<=feet)|(?<=foot)|(?<=ft))\.?,? ?", r"(?:(?<=lb)|(?<=lbs)|(?<=pound)|(?<=pounds))\.?,? ?"
_QUANTITY = re.compile(
    rf"(?<![\w.,/:#£$€])(?:(?<![Dd]ay )(?<![Ww]eek )(?P<low>{_NUMBER})(?P<joint> ?[-–x×] ?| to | and | or ))?"
    rf"(?P<high>{_NUMBER})[ -]?"
    rf"(?P<unit>{'|'.join(f'(?P<m{n}>{measure.written})' for n, measure in enumerate(_MEASURES))})"
    rf"(?:{_FEET}(?P<inches>1[01]|\d)(?: ?inch(?:es)?| ?in(?! (?!tall|long|high|wide)\w)(?:\.(?= [a-z]))?)"
    rf"|{_POUNDS}(?P<ounces>1[0-5]|\d) ?(?:oz|ounces?))?(?![\w/])"
)
_CLOSE = 0.1


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    written: str
    unit_written: str
    measure: Measure
    values: tuple[float, ...]
    """One, or the two on each side of `joint`."""
    joint: str
    compound: bool
    """It has a part in a smaller unit, as "5 ft 11 in" has, which `values` includes."""

    def converted(self, *, as_a_difference: bool = False) -> str:
        measure = self.measure
        amounts = [value * measure.factor + (0 if as_a_difference else measure.offset) for value in self.values]
        if measure.offset:
            figures = [
                self._degrees(value, amount, as_a_difference)
                for value, amount in zip(self.values, amounts, strict=True)
            ]
            return (" to " if amounts[0] < 0 and "-" in self.joint else self.joint).join(figures) + measure.becomes
        small = measure.becomes == " kg" and max(amounts) < 1
        digits = 3 if self.compound or "." in self.written else 2
        return self.joint.join(_rounded(amount * (1000 if small else 1), digits) for amount in amounts) + (
            " g" if small else measure.becomes
        )

    def _degrees(self, value: float, amount: float, as_a_difference: bool) -> str:
        fahrenheit = self.measure.unit is Units.FAHRENHEIT
        of_a_body = 35 < (amount if fahrenheit else value) < 42
        if value % 1 or (abs(amount) < 5 if as_a_difference else of_a_body):
            return f"{amount:.1f}"
        on_an_oven = min(value, amount) >= 120 and value % (25 if fahrenheit else 10) == 0
        return str(5 * round(amount / 5) if on_an_oven else round(amount))

    def equals(self, other: "Quantity") -> bool:
        """Whether the two say about the same, each in its own system."""
        if other.measure.unit is not OPPOSITE[self.measure.unit] or len(self.values) != len(other.values):
            return False
        slack = 1 if self.measure.offset else 0
        pairs = zip(self._metric(), other._metric(), strict=True)
        return all(math.isclose(mine, theirs, rel_tol=_CLOSE, abs_tol=slack) for mine, theirs in pairs)

    def _metric(self) -> list[float]:
        measure = self.measure
        if measure.unit in (Units.CELSIUS, Units.METRES, Units.GRAMS):
            return [value * measure.size for value in self.values]
        return [(value * measure.factor + measure.offset) * _SIZES.get(measure.becomes, 1) for value in self.values]


def quantities_in(text: str, start: int, end: int) -> list[Quantity]:
    return [_quantity(found) for found in _QUANTITY.finditer(text, start, end)]


def _quantity(found: re.Match[str]) -> Quantity:
    measure = next(measure for n, measure in enumerate(_MEASURES) if found[f"m{n}"])
    rest = int(found["inches"] or 0) / 12 + int(found["ounces"] or 0) / 16
    values = (*([_value(found["low"])] if found["low"] else []), _value(found["high"]) + rest)
    compound = bool(found["inches"] or found["ounces"])
    return Quantity(*found.span(), found[0], found["unit"], measure, values, found["joint"] or "", compound)


def _value(written: str) -> float:
    size = float(sum(map(Fraction, written.replace(",", "").lstrip("-−").split())))
    return -size if written[0] in "-−" else size


def _rounded(amount: float, digits: int) -> str:
    """To that many figures, and never more coarsely than to a whole number."""
    places = max(0, digits - 1 - math.floor(math.log10(abs(amount) or 1)))
    figure = f"{amount:,.{places}f}"
    return figure.rstrip("0").rstrip(".") if places else figure
