"""Words that a reply must not open with: by default, talk of its own prompt."""

from dataclasses import dataclass

from tinytalk.language.instructions.watches.watch import Breach, Sight

_SOURCES = ("your", "the note", "the information", "the background", "the details", "the context", "what you")
_PREAMBLES = (
    *(f"{lead} {source}" for lead in ("based on", "according to") for source in _SOURCES),
    *(
        "from your notes",
        "given your notes",
        "your notes",
        "as per your",
        "background on",
        "tinytalk:",
        "as tinytalk",
        "as a tinytalk",
    ),
)


@dataclass(frozen=True)
class OpeningWatch:
    unwanted: tuple[str, ...] = _PREAMBLES

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        if not start:
            opening = text.lstrip().casefold()
            if found := next((preamble for preamble in self.unwanted if opening.startswith(preamble)), None):
                barred = (found.split()[0],)
                return Sight(
                    (Breach(0, len(found), f"the opening “{text.lstrip()[: len(found)]}”", barred),), len(text)
                )
            if not ended and any(preamble.startswith(opening) for preamble in self.unwanted):
                return Sight((), 0)
        return Sight((), len(text))
