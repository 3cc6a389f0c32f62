"""Score a person's own questions against their own vault, ranker by ranker."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean, median

import yaml

from tinytalk.domain.memory import Snapshot, plain_name
from tinytalk.domain.policy import Audience
from tinytalk.domain.references import References
from tinytalk.domain.verdict import STANDING, Selection
from tinytalk.errors import TinyTalkError
from tinytalk.retrieve.memories.retriever import Retriever
from tinytalk.retrieve.memories.tuning import MOST_RANKED
from tinytalk.text import counted, excerpt, quoted

_LARGEST = 5_000_000
_FORM = 'Each question is a list item such as `- {ask: "What is for dinner?", needs: vegetarian}`.'


@dataclass(frozen=True)
class Case:
    line: int
    ask: str
    needs: tuple[str, ...]
    """The memories that must all be sent. With none, the question should get no memory."""
    project: str | None = None
    after: tuple[str, ...] = ()


def evaluate(file: Path, retriever: Retriever, snapshot: Snapshot, audience: Audience) -> str:
    """A table of rankers, and each miss of the whole with its reason. `retriever` must be loaded."""
    retriever.update(snapshot)
    first = retriever.select(snapshot, audience, "")
    references = References(first.everything)
    questions = [_resolved(question, references, file) for question in read_questions(file)]
    alone: dict[str, list[bool]] = {}
    selections, times = [], []
    for question in questions:
        asker = replace(audience, project=question.project or audience.project)
        start = time.perf_counter()
        selections.append(retriever.select(snapshot, asker, question.ask, earlier=question.after))
        times.append(time.perf_counter() - start)
        for ranker, ids in retriever.each_ranker(snapshot, asker, question.ask).items() if question.needs else ():
            alone.setdefault(ranker, []).append(set(question.needs) <= set(ids))

    pairs = list(zip(questions, selections, strict=True))
    delivered = [not _missing(question, selection) for question, selection in pairs if question.needs]
    rows = {f"{ranker} alone, first {MOST_RANKED}": found for ranker, found in alone.items()}
    rows |= {"TinyTalk, as sent": delivered} if delivered else {}
    width = max(map(len, rows), default=0)
    lines = [f"{counted(len(questions), 'question')}, {counted(len(first.everything), 'memory', 'memories')}", ""]
    lines += [f"{name:{width}}  {sum(found):3} of {len(found)}  {mean(found):.0%}" for name, found in rows.items()]
    lines += ["", f"Median time for a request: {1000 * median(times):.0f} ms"]
    for label, needy in (("a question that needs one", True), ("a question that needs none", False)):
        if sizes := [_ranked(selection) for question, selection in pairs if bool(question.needs) is needy]:
            lines.append(f"Memories sent beside the standing ones, for {label}: {mean(sizes):.1f}")
    if misses := [miss for question, selection in pairs for miss in _missing(question, selection)]:
        lines += ["", "Missed:", *misses]
    return "\n".join([*lines, *(f"Warning: {warning}" for warning in first.warnings)])


def read_questions(file: Path) -> list[Case]:
    try:
        if file.stat().st_size > _LARGEST:
            raise TinyTalkError(f"{file} is over {_LARGEST // 1_000_000} MB. Split it into smaller files.")
        # Nodes keep every value as it was written: an id such as 007 or "no" stays text.
        document = yaml.compose(file.read_text(encoding="utf-8-sig"), Loader=yaml.BaseLoader)
    except OSError as error:
        raise TinyTalkError(f"{file} cannot be read: {error.strerror}. Name a YAML file of questions.") from None
    except UnicodeDecodeError:
        raise TinyTalkError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise TinyTalkError(f"{file}: line {line}: {error.problem}. {_FORM}") from None
    except (yaml.YAMLError, RecursionError):
        raise TinyTalkError(f"{file} is not YAML in UTF-8. {_FORM}") from None
    if not isinstance(document, yaml.SequenceNode) or not document.value:
        raise TinyTalkError(f"{file} holds no list of questions. {_FORM}")
    return [_question(node, file) for node in document.value]


def _question(node: yaml.Node, file: Path) -> Case:
    line = node.start_mark.line + 1
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    fields = {plain_name(" ".join(_texts(name))): _texts(value) for name, value in pairs}
    if unknown := sorted(fields.keys() - {"ask", "needs", "project", "after"}):
        raise TinyTalkError(f"{file}: line {line}: {quoted(unknown[0])} is not ask, needs, project or after. {_FORM}")
    if len(fields.get("ask", ())) != 1 or "needs" not in fields or len(fields) != len(pairs):
        raise TinyTalkError(f"{file}: line {line}: a question takes one `ask` and one `needs` ([] for none). {_FORM}")
    project = plain_name(" ".join(fields.get("project", ()))) or None
    return Case(line, fields["ask"][0], fields["needs"], project, fields.get("after", ()))


def _texts(node: yaml.Node, depth: int = 0) -> tuple[str, ...]:
    if isinstance(node, yaml.SequenceNode) and depth < 3:
        return tuple(text for item in node.value[:100] for text in _texts(item, depth + 1))
    text = node.value.strip() if isinstance(node, yaml.ScalarNode) else "{…}"
    return (text,) if text else ()


def _resolved(question: Case, references: References, file: Path) -> Case:
    needs = []
    for written in question.needs:
        if len(matches := references.matches(written)) != 1:
            cause = f"could be {' or '.join(map(excerpt, matches[:3]))}" if matches else "is not one of your memories"
            raise TinyTalkError(f"{file}: line {question.line}: {quoted(written)} {cause}. /memory lists their ids.")
        needs += matches
    return replace(question, needs=tuple(needs))


def _ranked(selection: Selection) -> int:
    return sum(verdict.sent and verdict.reason not in STANDING for verdict in selection.verdicts)


def _missing(question: Case, selection: Selection) -> Sequence[str]:
    misses = []
    for verdict in (selection.everything[name] for name in question.needs):
        if not verdict.sent:
            scores = f"score {verdict.scores.total:.2f}, floor {verdict.scores.floor:.2f}" if verdict.scores else ""
            why = f"{verdict.reason.replace('_', ' ')} ({verdict.detail or scores})"
            misses.append(
                f"  line {question.line}: {quoted(question.ask, 60)} needs {excerpt(verdict.memory.id)}: {why}"
            )
    return misses
