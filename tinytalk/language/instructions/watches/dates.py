"""Dates in words, put into the figures that the person asked for."""

import re
from dataclasses import dataclass

from tinytalk.language.instructions.watches.watch import Breach, Sight, is_exact
from tinytalk.language.lexicon import in_order

_MONTHS = [month.title() for month in in_order("calendar/months")]
_MONTH, _DAY = "|".join(_MONTHS), r"(?:[12]\d|3[01]|0?[1-9])"
_DATE = re.compile(
    rf"(?<![\d–-])\b(?:(?P<before>{_DAY})(?:st|nd|rd|th)? (?:of )?)?(?P<month>{_MONTH})"
    rf"(?(before)| (?P<after>{_DAY})(?:st|nd|rd|th)?),? (?P<year>\d{{4}})\b"
)
_BEGUN = re.compile(rf"\b(?:\d\d?\w{{0,2}} ?(?:of? ?)?)?(?:(?:{_MONTH})[ ,]*(?:\d\w*[ ,]*){{0,2}}|[A-Z][a-z]*)?\Z")
_OF_A_SPAN = re.compile(r"\d(?:st|nd|rd|th)? (?:to|and|or|[–-]) \Z")
_LONGEST = 32


@dataclass(frozen=True)
class DatesWatch:
    form: str
    """Such as "YYYY-MM-DD"."""
    sources: str

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        begun = None if ended else _BEGUN.search(text, max(start, len(text) - _LONGEST))
        safe = begun.start() if begun else len(text)
        whole = (found for found in _DATE.finditer(text, start) if found.start() < safe)
        free = (found for found in whole if not is_exact(text, found.start(), self.sources))
        alone = (found for found in free if not (found["before"] and _OF_A_SPAN.search(text, 0, found.start())))
        return Sight(tuple(Breach(*f.span(), f[0], mend=self._written(f), converts=True) for f in alone), safe)

    def _written(self, found: re.Match[str]) -> str:
        day, month = int(found["before"] or found["after"]), _MONTHS.index(found["month"]) + 1
        return self.form.replace("YYYY", found["year"]).replace("MM", f"{month:02}").replace("DD", f"{day:02}")
