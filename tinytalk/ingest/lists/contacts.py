"""An address book, from vCard or from the CSV of Google or Outlook, as a list of memories about other people."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.documents.formats.delimited import table_rows
from tinytalk.ingest.documents.formats.tables import MOST_TITLE_ROWS
from tinytalk.ingest.lists.lines import EntryForm, ListEntry
from tinytalk.language.dates import read_moment

_CARD_FIELDS = {
    "TEL": "phone",
    "EMAIL": "email",
    "ADR": "address",
    "ORG": "company",
    "TITLE": "job title",
    "ROLE": "role",
    "NICKNAME": "nickname",
    "URL": "website",
    "BDAY": "birthday",
    "ANNIVERSARY": "anniversary",
    "NOTE": "notes",
    "RELATED": "relation",
    "X-ABRELATEDNAMES": "relation",
    "X-ABDATE": "event",
}
_NOT_ABOUT_THEM = ("VERSION", "PRODID", "UID", "REV", "N", "FN", "CLASS", "X-ABLABEL", "X-ABADR", "X-ABUID")
_NO_LABEL = ("pref", "voice", "internet", "other", "x400", "postal", "parcel", "dom", "intl")
_ADDRESS = ("box", "extended", "street", "city", "region", "code", "country")

_NAMES = ("first name", "given name", "middle name", "additional name", "last name", "family name")
_REACHES = re.compile(r"e ?mail|phone|mobile")
_OF_GOOGLE = re.compile(r"(?P<kind>.+) (?P<number>\d+) (?P<part>.+)")
_OF_AN_ADDRESS = re.compile(r"(home|business|other) (?:address )?(po box|street|city|state|postal code|country).*")
_ADDRESS_COLUMNS = ("po box", "street", "extended address", "city", "state", "region", "postal code", "country")
_UNWANTED = re.compile(
    r"photo|labels|group membership|categories|file as|initials|priority|private|sensitivity|phonetic .*|.*yomi.*"
    r"|e ?mail (?:\d )?(?:type|display name)|title|(?:name )?(?:prefix|suffix)"
)
_UNSET = ("0/0/00", "00/00/00", "0.0.00", "unspecified")
_SAID_AS = {
    r"e ?mail(?: \d)?(?: address)?": "email",
    "organization(?: name)?": "company",
    "organization title": "job title",
    "organization department": "department",
    "web page": "website",
    "cell": "mobile",
}
_SEVERAL = " ::: "

_YEARLY = ("birthday", "anniversary")
_YEAR_FIRST = re.compile(r"(?:--|(\d{4})-?)(\d\d)-?(\d\d)(?:T.*)?")
_YEAR_LAST = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})")
_NO_YEAR = 1604
"""Apple's mark for a birthday without a year. It is a leap year, so every day exists in it."""


@dataclass
class _Contact:
    place: str
    name: str
    fields: list[tuple[str, str]] = field(default_factory=list)
    private: bool = False

    def add(self, kind: str, value: str, label: str = "") -> None:
        """The label "work" goes before the kind "phone", and "sister" stands in place of "relation"."""
        kind, label = _said_as(kind), _said_as(label.strip("*_$!<> ").lower())
        label = "" if label in _NO_LABEL else label
        name = label if label and kind in ("relation", "event", "custom field") else f"{label} {kind}".strip()
        lines = (" ".join(line.split()) for line in value.splitlines())
        if value := (" " if kind == "notes" else ", ").join(filter(None, lines)):
            self.fields.append((name, value))


def read_contacts(source: str, skipped: Counter[str], notes: list[str]) -> list[ListEntry]:
    is_cards = source.lstrip()[:11].upper() == "BEGIN:VCARD"
    contacts = list(_cards(source.lstrip(), skipped) if is_cards else _rows(source, notes))
    day_first = _day_comes_first(value for contact in contacts for name, value in contact.fields if name in _YEARLY)
    entries = []
    for contact in contacts:
        told = list(_statements(contact, day_first, notes))
        skipped.update([] if told else ["contacts with no name, or with nothing but a name"])
        entries += [ListEntry(text, contact.place, form=form, private=contact.private) for form, text in told]
    return entries


def _statements(contact: _Contact, day_first: bool | None, notes: list[str]) -> Iterator[tuple[EntryForm, str]]:
    """A birthday stands alone so that the agenda has it, and a note so that a secret in it hides nothing else."""
    if not (who := " ".join(contact.name.split()) or dict(contact.fields).get("company")):
        return
    details = []
    for name, value in dict.fromkeys(contact.fields):
        if name == "notes":
            yield EntryForm.CONTACT, f"{who}: {value}"
        elif name in _YEARLY and (day := _day(value, day_first)):
            year = "" if day.year == _NO_YEAR else f" {day.year}"
            yield EntryForm.YEARLY, f"{who}'s {name} is {day.day} {day:%B}{year}."
        elif name in _YEARLY:
            notes.append(f"{contact.place}: the {name} “{value}” was left out, as unclear. Write it like 1985-03-14.")
        elif value != who:
            details.append(f"{name} {value}")
    if details:
        yield EntryForm.CONTACT, f"{who}: {'; '.join(details)}"


def _day_comes_first(dates: Iterable[str]) -> bool | None:
    """Outlook writes dates as its computer does. One with a day past the 12th shows how, for the whole file."""
    pairs = [(int(found[1]), int(found[2])) for found in map(_YEAR_LAST.fullmatch, dates) if found]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def _day(written: str, day_first: bool | None) -> date | None:
    try:
        if found := _YEAR_FIRST.fullmatch(written):
            return date(int(found[1] or 0) or _NO_YEAR, int(found[2]), int(found[3]))
        if (found := _YEAR_LAST.fullmatch(written)) and day_first is not None:
            day, month = (found[1], found[2]) if day_first else (found[2], found[1])
            return date(int(found[3]), int(month), int(day))
        return read_moment(written).date()
    except ValueError:
        return None


def _said_as(name: str) -> str:
    return next((said for pattern, said in _SAID_AS.items() if re.fullmatch(pattern, name)), name)


def _cards(source: str, skipped: Counter[str]) -> Iterator[_Contact]:
    import vobject

    cards = []
    # A space at the end of a line may be the one before a fold, so only those that break the card go.
    source = re.sub(r"(?im)(^|=|:VCARD|^VERSION:\S+)[ \t]+$", r"\1", source)
    try:
        for card in vobject.readComponents(source, allowQP=True):
            cards.append(card)
    except (vobject.base.VObjectError, ValueError, LookupError, TypeError) as error:
        cause = str(getattr(error, "msg", error))[:100]
        raise TinyTalkError(f"card {len(cards) + 1} is damaged ({cause}). Export the contacts again.") from None
    for number, card in enumerate(cards, 1):
        yield _card(list(card.getChildren()), f"card {number}", skipped)


def _card(lines: Sequence[Any], place: str, skipped: Counter[str]) -> _Contact:
    values = {line.name: getattr(line, "value", "") for line in lines}
    name = values.get("FN") or " ".join(_parts(values.get("N"), ("given", "additional", "family")))
    contact = _Contact(place, str(name), private=str(values.get("CLASS")).upper() in ("PRIVATE", "CONFIDENTIAL"))
    # Apple and Google give a field's label on a line of its own, in the same group.
    labels = {line.group: line.value for line in lines if line.name == "X-ABLABEL" and line.group}
    for line in lines:
        if line.name in _CARD_FIELDS and not isinstance(line.value, bytes):
            types = ",".join([*line.params.get("TYPE", ()), *line.singletonparams]).lower().split(",")
            label = labels.get(line.group) or next((each for each in types if each not in _NO_LABEL), "")
            contact.add(_CARD_FIELDS[line.name], _text(line), label)
        elif line.name not in _NOT_ABOUT_THEM:
            skipped["contacts' photos, groups and fields that only one program knows"] += 1
    return contact


def _text(line: Any) -> str:
    if line.name == "ADR":
        return "\n".join(_parts(line.value, _ADDRESS))
    return "\n".join(line.value) if isinstance(line.value, list) else str(line.value).removeprefix("tel:")


def _parts(value: object, names: Sequence[str]) -> list[str]:
    parts = (getattr(value, name, "") for name in names)
    return [", ".join(part) if isinstance(part, list) else part for part in parts]


def _rows(source: str, notes: list[str]) -> Iterator[_Contact]:
    rows = [row for row in table_rows(source) if row.cells]
    headers = ([" ".join(re.split(r"[\s_-]+", cell.lower())) for cell in row.cells] for row in rows[:MOST_TITLE_ROWS])
    start, columns = next(((at, names) for at, names in enumerate(headers, 1) if _heads_contacts(names)), (0, []))
    if not columns:
        raise TinyTalkError(
            "it is a table, and not contacts with a column such as First Name and one such as E-mail or Phone. "
            "Use ingest for it."
        )
    for row in rows[start:]:
        if len(row.cells) > len(columns):
            notes.append(f"line {row.line} was left out, since it has more cells than there are columns.")
        elif row.cells != rows[start - 1].cells:
            cells = zip(columns, row.cells, strict=False)
            yield _row({name: cell for name, cell in cells if cell and cell.lower() not in _UNSET}, f"line {row.line}")


def _heads_contacts(columns: Sequence[str]) -> bool:
    return bool({"name", *_NAMES}.intersection(columns)) and any(map(_REACHES.search, columns))


def _row(cells: Mapping[str, str], place: str) -> _Contact:
    name = cells.get("name") or " ".join(cells.get(part, "") for part in _NAMES)
    contact = _Contact(place, name, private=cells.get("private", "").lower() == "true")
    groups: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for column, cell in cells.items():
        if _UNWANTED.fullmatch(column) or column in ("name", *_NAMES):
            continue
        if found := _OF_GOOGLE.fullmatch(column):
            groups[found["kind"], found["number"]][found["part"]] = cell
        elif found := _OF_AN_ADDRESS.fullmatch(column):
            parts = groups["address", found[1]]
            parts |= {"label": found[1], found[2]: f"{parts.get(found[2], '')}\n{cell}"}
        else:
            groups[column, ""]["value"] = cell
    for (kind, _), parts in groups.items():
        label = parts.pop("label", "") or parts.pop("type", "")
        lines = (parts.get(part, "") for part in (_ADDRESS_COLUMNS if kind == "address" else parts))
        for value in (parts.get("value") or parts.get("formatted") or "\n".join(lines)).split(_SEVERAL):
            contact.add(kind, value, label)
    return contact
