"""From a reading to statements that stand alone: stretches of unchanged words, with a label in front where needed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from tinytalk.language.dates import separate_plans
from tinytalk.language.instructions.areas import known_things
from tinytalk.language.negation import has_negation
from tinytalk.language.reading import LIKELY, About, Context, Kind, Reader, Reading, Slot, Stretch, only_one
from tinytalk.language.sameness import gist
from tinytalk.language.secrets import holds_secret
from tinytalk.language.sentences import spell_out
from tinytalk.language.vocabulary import word_set
from tinytalk.language.words import word_count
from tinytalk.text import SENTENCE_ENDS

_WORTH_OFFERING, _BESIDE_ANOTHER, _FOR_AN_ALLERGY = 0.4, 0.45, 0.15
_SURELY_APART, _APART_WITH_NO_PAUSE = 0.85, 0.98
"""A doubtful cut would leave half a fact in each memory."""
_MAY_LEAN, _SURELY_LEANS = 0.15, 0.85
_A_JOINT = 2
"""So few words between two facts only join them."""
_A_SHORT_LINE, _LONGEST_CUT, _MOST_LINES = 60, 600, 500
_A_CODE = re.compile(r"\d\w{3}|\w{3}\d")
"""With nothing in it that could be a code, a stretch is only talk of secrets."""
_LEAD_ON = word_set("a an the my our of for from with without after before until during at to unless except")
_REST_OF_A_PHRASE = re.compile(r"(?: [\w'’-]+){1,8}")
_FENCE = "```"
_BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+")
_LOOSE_ENDS = " \n\t,;:-–—，、；"


@dataclass(frozen=True)
class Statement:
    text: str
    said: datetime | None = None
    """None means just now."""
    message: str = ""
    """The one that it was noticed in."""
    secret: bool = False


@dataclass(frozen=True)
class _Run:
    """Stretches that stay together."""

    start: int
    end: int
    label: str = ""

    def up_to(self, end: int) -> "_Run":
        """A slot's label is only for its bare value."""
        return _Run(self.start, end, "" if self.label in list(Slot) else self.label)

    def of(self, text: str) -> str:
        words = text[self.start : self.end].rstrip(_LOOSE_ENDS)
        words = words[bullet.end() :] if (bullet := _BULLET.match(words)) and "\n" not in words else words
        return f"{self.label}: {words}" if self.label else words


def worth_keeping(reading: Reading, context: Context) -> list[Statement]:
    """What an ordinary message tells of the person's life."""
    tells = reading.telling >= _WORTH_OFFERING
    if not (tells or any(map(_may_be_an_allergy, reading.stretches))) or reading.has(Kind.FORGET):
        return []
    prose = [_before_code(each) for each in reading.stretches if not reading.text.count(_FENCE, 0, each.start) % 2]
    least = min(_BESIDE_ANOTHER, reading.main.telling)
    wanted = [each for each in prose if (each.telling >= least or _may_be_an_allergy(each)) and each.words]
    runs: list[_Run] = []
    for stretch in wanted:
        label = _label(stretch, reading, context.subject)
        if runs and _touches(reading.text, runs[-1], stretch) and (label is None or _is_bound(stretch, reading)):
            runs[-1] = runs[-1].up_to(stretch.end)
        elif run := _with_what_it_needs(stretch, reading, label):
            runs = [*(each for each in runs if each.end <= run.start), run]
    whole = (_statement(_to_the_end_of_its_phrase(run, reading.text), reading) for run in runs)
    return list({gist(each.text): each for each in whole}.values())


def _may_be_an_allergy(stretch: Stretch) -> bool:
    """Missing one costs far more than a needless offer."""
    return stretch.own_voice and stretch.telling >= _FOR_AN_ALLERGY and stretch.slots[Slot.ALLERGY] >= LIKELY


def _to_the_end_of_its_phrase(run: _Run, text: str) -> _Run:
    """Cut short, "I gave up driving after dark" would say something else."""
    last = text[run.start : run.end].rpartition(" ")[2].lower()
    rest = _REST_OF_A_PHRASE.match(text, run.end) if last in _LEAD_ON else None
    return run.up_to(rest.end()) if rest else run


def _before_code(stretch: Stretch) -> Stretch:
    return replace(stretch, words=stretch.words.partition(_FENCE)[0].rstrip())


def split(text: str, reader: Reader) -> list[Statement]:
    """One statement for each fact in what is to be saved. No word is dropped but those that join two facts."""
    parts = _items(text, reader) if "\n" in text else _facts(text, reader)
    return [replace(part, text=plan) for part in parts for plan in _plans(part.text)]


def _plans(text: str) -> list[str]:
    """A label or a heading says whose they all are, so under one they stay together."""
    return [text] if re.search(r":\s", text) else separate_plans(text)


def _facts(text: str, reader: Reader) -> list[Statement]:
    reading = reader.read(text)
    whole = [_statement(_Run(0, len(text)), reading, text)]
    # A cut could part a secret from the word that shows it to be one.
    if len(text) > _LONGEST_CUT or whole[0].secret:
        return whole
    first, *others = [stretch for stretch in reading.stretches if stretch.telling >= LIKELY] or [reading.main]
    runs = [_Run(0, first.end)]
    for stretch in others:
        label = _label(stretch, reading, "")
        if label is None or _is_bound(stretch, reading) or not _touches(text, runs[-1], stretch):
            runs[-1] = runs[-1].up_to(stretch.end)
        else:
            runs.append(_Run(stretch.start, stretch.end, label))
    runs[-1] = replace(runs[-1], end=len(text))
    # Words round the facts that are no fact themselves may be a condition on all of them.
    framed = any(word_count(words) > _A_JOINT for words in (text[: first.start], text[(others or [first])[-1].end :]))
    return whole if framed or len(runs) == 1 else [_statement(run, reading) for run in runs]


def _items(text: str, reader: Reader) -> list[Statement]:
    """A list of facts, with its heading as each one's label. A recipe, an address or a packing list stays whole."""
    whole = [_statement(_Run(0, len(text)), reader.read(text), text)]
    heading, items = _as_a_list(text)
    label = _heading_as_label(heading) if heading else ""
    labelled = [f"{label}: {item}" if label else item for item in items]
    readings = [reader.read(item) for item in labelled[:20]]
    facts = sum(
        reading.main.telling >= LIKELY and word_count(item) > 1 for item, reading in zip(items, readings, strict=False)
    )
    depends = not label and any(reading.main.leans >= LIKELY for reading in readings)
    if 2 * facts <= len(readings) or depends:
        return whole
    if label:
        return [Statement(item, secret=whole[0].secret) for item in labelled]
    return [fact for item in items for fact in _facts(item, reader)]


def _as_a_list(text: str) -> tuple[str, list[str]]:
    """Its heading and its items. It has none if it is nested, or is only wrapped prose."""
    lines = [line.rstrip() for line in text.split("\n") if line.strip()]
    headed = not _BULLET.match(lines[0]) and (lines[0].endswith(":") or all(map(_BULLET.match, lines[1:])))
    heading, lines = (lines[0], lines[1:]) if headed else ("", lines)
    if not (1 < len(lines) <= _MOST_LINES and _is_flat(lines)):
        return "", []
    if all(map(_BULLET.match, lines)):
        return heading, [_BULLET.sub("", line, count=1) for line in lines]
    wrapped = any(len(line) > _A_SHORT_LINE and not line.endswith(SENTENCE_ENDS) for line in lines[:-1])
    fields_of_the_first = not heading and any(": " in line for line in lines[1:])
    return ("", []) if wrapped or fields_of_the_first else (heading, [line.strip() for line in lines])


def _is_flat(lines: Sequence[str]) -> bool:
    opens_more = any(line.endswith(":") or line.startswith(("```", "#", "|")) for line in lines)
    indents = {len(line) - len(line.lstrip()) for line in lines[1:]}
    return not opens_more and len(indents) == 1 and max(map(len, lines)) <= _LONGEST_CUT


def _heading_as_label(heading: str) -> str:
    """ "About me:" is left off, since the items say that themselves. Any other heading may change their meaning."""
    only_introduces = word_count(heading) <= 4 and re.search(r"\b(?:me|myself)\W*$", heading, re.I)
    return "" if only_introduces else heading.rstrip(_LOOSE_ENDS)


def _label(stretch: Stretch, reading: Reading, from_the_conversation: str) -> str | None:
    """What must stand in front of it: nothing, its subject, or None where it is not plain which subject."""
    of_someone_unnamed = stretch.about in (About.PERSON, About.PET) and not stretch.subjects
    if stretch.leans < (_MAY_LEAN if of_someone_unnamed else LIKELY):
        bare = stretch.slot is not Slot.NONE and stretch.words.strip(".!" + _LOOSE_ENDS) == stretch.value
        return stretch.slot.value * (bare and stretch.about is About.ME)
    named = [each.subjects for each in reading.stretches if each.end <= stretch.start and each.subjects]
    if stretch.about is About.ME or stretch.subjects:
        return None
    return (only_one(list(named[-1])) if named else from_the_conversation) or None


def _is_bound(stretch: Stretch, reading: Reading) -> bool:
    """Whether it stays with the fact before it. A condition or a time may reach to the end of its sentence."""
    earlier = [each for each in reading.stretches if each.end <= stretch.start and each.telling >= _BESIDE_ANOTHER]
    if not earlier:
        return False
    last = earlier[-1]
    one_sentence = not reading.text[last.start : stretch.start].rstrip().endswith(SENTENCE_ENDS)
    qualified = not last.now and last.kind is not Kind.PLAN and "\n" not in reading.text[last.end : stretch.start]
    under_a_heading = ": " in reading.text[earlier[0].start : stretch.start].rpartition("\n")[2]
    apart = max(each.apart for each in reading.stretches if last.end <= each.start <= stretch.start)
    goes_on_about_them = stretch.about is last.about is About.PERSON and not stretch.subjects
    qualified |= goes_on_about_them and stretch.leans < _MAY_LEAN
    runs_on = last.words[-1:].isalnum() and reading.text[last.end : stretch.start] == " "
    return apart < (_APART_WITH_NO_PAUSE if runs_on else _SURELY_APART) or (
        one_sentence and (qualified or under_a_heading)
    )


def _touches(text: str, run: _Run, stretch: Stretch) -> bool:
    return word_count(text[run.end : stretch.start]) <= _A_JOINT


def _with_what_it_needs(stretch: Stretch, reading: Reading, label: str | None) -> _Run | None:
    """A stretch that no label explains takes the words before it along. With none before it, it tells nothing."""
    before = [each for each in reading.stretches if each.end <= stretch.start and each.own_voice]
    if before and _is_the_reason_for(stretch, before[-1]):
        return _Run(before[-1].start, stretch.end)
    if label is not None:
        return _Run(stretch.start, stretch.end, label)
    source: Sequence[Stretch] = [each for each in before if each.subjects or each.telling >= _BESIDE_ANOTHER] or before
    if source and stretch.end - source[-1].start <= _LONGEST_CUT // 2:
        return _Run(source[-1].start, stretch.end)
    return _Run(stretch.start, stretch.end) if stretch.leans < _SURELY_LEANS else None


def _is_the_reason_for(stretch: Stretch, before: Stretch) -> bool:
    """Without "no prawns in it,", nobody could tell what "my throat closed up" is about."""
    refused = has_negation(before.words) and known_things(spell_out(before.words))
    explains = stretch.limits >= LIKELY and not known_things(spell_out(stretch.words))
    return bool(refused and explains and not before.words.endswith(SENTENCE_ENDS) and stretch.start - before.end <= 2)


def _statement(run: _Run, reading: Reading, as_typed: str = "") -> Statement:
    text = as_typed or run.of(reading.text)
    held = (each for each in reading.stretches if each.start < run.end and each.end > run.start)
    coded = any(each.secret and each.telling >= _BESIDE_ANOTHER and _A_CODE.search(each.words) for each in held)
    return Statement(text, secret=coded or holds_secret(text))
