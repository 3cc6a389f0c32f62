"""Front matter, read with its line numbers and changed one field at a time.

Every value is read as text, because YAML's own typing turns `no` into false and `01234` into 668.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

import yaml
from frontmatter.default_handlers import YAMLHandler

from tinytalk.domain.memory import plain_name

FieldValue = str | bool | datetime | Sequence[str] | None

_LONGEST_HEADER = 20_000
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_HANDLER = YAMLHandler()
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_MERGE_MARKERS = re.compile(r"^<{7}(?: |$)", re.M), re.compile(r"^>{7}(?: |$)", re.M)
_FIELD_OF_OURS = re.compile(r"^[ \t]*(owner|scope|status)[ \t]*[:=]", re.M | re.I)
_NOTHING = ("", "~", "null", "Null", "NULL")


class UnreadableError(ValueError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


@dataclass(frozen=True)
class Field:
    line: int
    name: yaml.Node
    value: yaml.Node

    def texts(self) -> list[str]:
        """The value as a flat list. An unquoted `[[id]]` is two lists deep, and three inside a list."""
        nodes = [self.value]
        for _ in range(3):
            nodes = [inner for n in nodes for inner in (n.value if isinstance(n, yaml.SequenceNode) else [n])]
            del nodes[_LONGEST_HEADER:]
        if not all(isinstance(node, yaml.ScalarNode) for node in nodes):
            raise UnreadableError(self.line, f"{self.name.value} takes plain text, not fields of its own")
        return [n.value.strip() for n in nodes if n.value.strip() and (n.style or n.value not in _NOTHING)]  # type: ignore[attr-defined]

    def text(self) -> str | None:
        texts = self.texts()
        if len(texts) > 1:
            raise UnreadableError(self.line, f"{self.name.value} takes one value, not a list")
        return texts[0] if texts else None


@dataclass(frozen=True)
class Document:
    fields: Mapping[str, Field]
    body: str
    closing_line: int | None = None


def decode(content: bytes) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UnreadableError(content.count(b"\n", 0, error.start) + 1, "not UTF-8 text: save it as UTF-8") from None
    if "\0" in text:
        raise UnreadableError(_line_at(text, text.index("\0")), "holds a NUL byte: save it as UTF-8 text")
    return text


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def refuse_merge_markers(text: str) -> None:
    opening, closing = (marker.search(unix_lines(text)) for marker in _MERGE_MARKERS)
    if opening and closing:
        raise UnreadableError(
            _line_at(opening.string, opening.start()), "git merge markers: keep one side, delete them"
        )


def parse(text: str) -> Document:
    text = unix_lines(text)
    start = len(text) - len(text.lstrip())
    if not _HANDLER.detect(text[start:]):
        opening = "\n".join(text[start : start + 400].split("\n")[:6])
        if (stray := _FIELD_OF_OURS.search(opening)) and _meant_as_header(opening):
            cause = f"{stray[1]} is outside the front matter, which must start the file with a line of ---"
            raise UnreadableError(_line_at(text, start + stray.start()), cause)
        return Document({}, text.strip())
    try:
        header, body = _HANDLER.split(text[start:])
    except ValueError:
        raise UnreadableError(_line_at(text, start), "the front matter is never closed by a line of ---") from None
    if len(header) > _LONGEST_HEADER:
        raise UnreadableError(_line_at(text, start), f"the front matter is over {_LONGEST_HEADER:,} characters")
    at = text.index(header, start + 3)
    return Document(_fields(header, _line_at(text, at)), body.strip(), _line_at(text, at + len(header)))


def _meant_as_header(opening: str) -> bool:
    """A note may well begin "Status: done", but not with a fence or with one of our scopes."""
    return bool(
        re.search(r"^[ \t]*(?:[-–—+]{2,}[ \t]*$|scope[ \t]*:[ \t]*(?:private|project:|task:))", opening, re.M | re.I)
    )


def _line_at(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1


def _fields(header: str, first_line: int) -> dict[str, Field]:
    try:
        # YAML counts these as line ends, and editors do not.
        root = yaml.compose(re.sub("[\x85\u2028\u2029\xa0]", " ", header), Loader=_LOADER)
    except (yaml.YAMLError, RecursionError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a character that it forbids")
        cause = f"bad YAML ({problem}): indent with spaces, and put quotes around a value with a colon or bracket"
        raise UnreadableError(first_line + (mark.line if mark else 0), cause) from None
    if root is None:
        return {}
    if not isinstance(root, yaml.MappingNode):
        cause = "what is between the two lines of --- is not `name: value` fields (mind the space after the colon)"
        raise UnreadableError(first_line + root.start_mark.line, cause)
    fields: dict[str, Field] = {}
    for name, value in root.value:
        field = Field(first_line + name.start_mark.line, name, value)
        if isinstance(name, yaml.ScalarNode) and fields.setdefault(plain_name(name.value), field) is not field:
            raise UnreadableError(field.line, f"{name.value} is given twice: keep one")
    return fields


def compose(fields: Mapping[str, FieldValue], body: str) -> str:
    lines = (f"{name}: {_spelt(value)}\n" for name, value in fields.items() if value is not None and value != ())
    return f"---\n{''.join(lines)}---\n{body}\n"


def _spelt(value: FieldValue) -> str:
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds" if value.microsecond else "seconds")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return _spelt_text(value)
    return yaml.safe_dump(
        [str(v) for v in value or ()], allow_unicode=True, default_flow_style=True, width=10**9
    ).strip()


@lru_cache(maxsize=64)
def _spelt_text(text: str) -> str:
    """A large change repeats the same owner, scope and status in every file."""
    spelt: str = yaml.safe_dump({"_": " ".join(text.split())}, allow_unicode=True, width=_LONGEST_HEADER)
    return spelt.removeprefix("_: ").strip()


def with_fields(content: bytes, changes: Mapping[str, FieldValue]) -> bytes:
    """The file with these fields set, or removed by None, and every other byte as it was."""
    text = decode(content)
    mark = content[: len(content) - len(text.encode())]
    for name, value in changes.items():
        text = _with_field(text, name, None if value == () else value)
    return mark + text.encode()


def with_label(content: bytes, label: str) -> bytes:
    """With the label in front of the body, and every other byte as it was."""
    text = content.decode()
    lines, closing = _LINE.findall(text), parse(decode(content)).closing_line or 0
    at = len(text) - len("".join(lines[closing:]).lstrip().lstrip("\ufeff"))
    return f"{text[:at]}{label}: {text[at:]}".encode() if label else content


def _with_field(text: str, name: str, value: FieldValue) -> str:
    document, lines = parse(text), _LINE.findall(text)
    field = document.fields.get(name)
    if field is None and value is None:
        return text
    end = next((line[len(line.rstrip("\r\n")) :] for line in lines[:1]), "") or "\n"
    indent = next((" " * f.name.start_mark.column for f in document.fields.values()), "")
    written = [] if value is None else [f"{indent}{name}: {_spelt(value)}{end}"]
    if document.closing_line is None:
        lines[:0] = [f"---{end}", *written, f"---{end}"]
    elif field is None:
        lines[document.closing_line - 1 : document.closing_line - 1] = written
    else:
        first, last = field.value.start_mark, _last_mark(field.value)
        at, more = field.line - 1, max(0, last.line - field.name.start_mark.line - (last.column == 0))
        if value is not None and first.line == last.line == field.name.start_mark.line and field.value.value:
            lines[at] = lines[at][: first.column] + _spelt(value) + lines[at][last.column :]
        else:
            lines[at : at + more + 1] = written
    changed = "".join(lines)
    _confirm(document, changed, name, value, field.line if field else 1)
    return changed


def _last_mark(node: yaml.Node) -> yaml.Mark:
    """A block list's own end mark is at the next field, past any comment in between."""
    while (
        isinstance(node, yaml.SequenceNode)
        and not node.flow_style
        and node.value[-1].start_mark.index > node.start_mark.index
    ):
        node = node.value[-1]
    mark: yaml.Mark = node.end_mark
    return mark


def _confirm(before: Document, changed: str, name: str, value: FieldValue, line: int) -> None:
    """Anchors and one-line mappings can defeat an edit by lines, and then the file is better left alone."""
    try:
        after = parse(changed)
        wanted = parse(compose({name: value}, "")).fields
        sound = (
            after.body == before.body
            and {*after.fields} - {name} == {*before.fields} - {name}
            and [f.texts() for n, f in after.fields.items() if n == name] == [f.texts() for f in wanted.values()]
        )
    except UnreadableError:
        sound = False
    if not sound:
        raise UnreadableError(line, f"{name} cannot be changed safely: write the front matter with one field a line")
