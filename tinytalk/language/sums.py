"""The sums that a reply writes out, worked again."""

import re
from decimal import Decimal
from itertools import combinations
from math import prod

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_UNIT, _SIGN, _AN_ASIDE = r"(?:[$£€¥₹]|Rs?\.? ?)?", r" [-+×x*] ", r" \([^\d()]*\)"
_AMOUNT = rf"{_UNIT}{_NUMBER}(?:{_AN_ASIDE})?"
_A_SUM = re.compile(
    rf"(?:^|(?<=[a-z:,.] ))(?P<left>{_AMOUNT}(?:{_SIGN}{_AMOUNT})+) = {_UNIT}(?P<result>{_NUMBER})"
    rf"(?![.,:]?\d|%|{_SIGN}| / )",
    re.M,
)
_MOST_AMOUNTS = 12
_PART_OF_A_LONGER_SUM = re.compile(r"[-+×*/=(]|\b(?:x|plus|minus|times|of)\b")


def with_right_sums(reply: str) -> tuple[str, list[str]]:
    """With the results that were wrong. Only a whole sum of plain amounts is judged."""
    right = {found["result"]: worked for found in _A_SUM.finditer(reply) if (worked := _corrected(found))}
    return re.sub(_NUMBER, lambda number: right.get(number[0], number[0]), reply), list(right)


def may_be_worked_out(answer: str, told: str) -> bool:
    """Whether it has a figure that two of those told give, or one of them over a year."""
    given = [*map(_number, re.findall(_NUMBER, told))][:_MOST_AMOUNTS]
    results = {each for a, b in combinations(given, 2) for each in (a + b, abs(a - b), a * b)}
    results |= {amount * times for amount in given for times in (12, 52)}
    return not results.isdisjoint(map(_number, re.findall(_NUMBER, answer)))


def _corrected(found: re.Match[str]) -> str:
    """Nothing if it is right, or if its result is also one of its amounts, which must stay."""
    written, said = re.sub(_AN_ASIDE, "", found["left"]), found["result"]
    before = re.split(r"[\n:]|[.,] ", found.string[: found.start()])[-1]
    if _PART_OF_A_LONGER_SUM.search(before) or said in re.findall(_NUMBER, written):
        return ""
    value = sum(map(_product, re.split(r" (?=[-+] )", written)), Decimal(0))
    if abs(value - _number(said)) < (Decimal("0.01") if "." in said else 1):
        return ""
    return f"{value:,}" if "," in found[0] else str(value)


def _product(written: str) -> Decimal:
    return prod(map(_number, re.findall(_NUMBER, written)), start=Decimal(-1 if written[0] == "-" else 1))


def _number(written: str) -> Decimal:
    return Decimal(written.replace(",", ""))
