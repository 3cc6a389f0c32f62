"""Fuzzes TinyTalk's own parsers with atheris, which is for this script only:

    uv run --with atheris scripts/fuzz.py statements --seconds 60

An input that breaks a parser, or takes it over two seconds, is written to a file in --findings, and the run exits with
an error. Pass that file with --replay to see the fault again.
"""

import argparse
import contextlib
import importlib
import sys
import tempfile
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from tinytalk.language.english import ENGLISH
from tinytalk.vault.files.defaults import Defaults

atheris = importlib.import_module("atheris")

with atheris.instrument_imports(include=["tinytalk"]):
    from tinytalk.chat.commands import COMMANDS, is_command
    from tinytalk.chat.commands.call import split_command, split_options
    from tinytalk.domain.memory import Memory
    from tinytalk.domain.transcript import Transcript, Utterance
    from tinytalk.domain.verdict import Reason, Verdict
    from tinytalk.errors import TinyTalkError
    from tinytalk.language.facts.keys import describe_key, normal_key
    from tinytalk.language.facts.statements import read_facts
    from tinytalk.language.instructions.kinds import is_about_every_reply, task_of_instruction
    from tinytalk.language.intents.forget_requests import read_forget
    from tinytalk.language.intents.questions import asks_about_past, read_question
    from tinytalk.language.intents.save_requests import read_request
    from tinytalk.language.reading import Reader
    from tinytalk.language.statements import split
    from tinytalk.memory.change import Words, compare
    from tinytalk.prompt.holding import Hold
    from tinytalk.prompt.rules import rules_for
    from tinytalk.vault.files import front_matter, memory_file, transcripts

NOW = datetime(2030, 1, 2, 3, 4, tzinfo=UTC)
NOOR = Defaults("noor", ENGLISH)


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def statements(data: bytes) -> None:
    text = _text(data)
    facts = read_facts(text)
    assert all(fact.subject and fact.relation and fact.value for fact in facts), facts
    keys = {fact.key for fact in facts if fact.key}
    assert all(describe_key(normal_key(key)) for key in keys), keys


def questions(data: bytes) -> None:
    question = read_question(_text(data))
    assert question is None or all(question.keys), question
    asks_about_past(_text(data))


def requests(data: bytes) -> None:
    text = _text(data)
    if request := read_request(text):
        assert request.vague or request.statement.split()[-1] in text, request
    assert (read_forget(text) or "") in text
    assert not (is_about_every_reply(text) and task_of_instruction(text))
    rule, _, reply = text.partition("\n")
    memory = Memory(id="m", path="", text=rule, owner="sam")
    Hold(rules_for([Verdict(memory, Reason.MATCH)], reply), can_go_back=False).take(reply, ended=True)


def changes(data: bytes) -> None:
    old, _, new = _text(data).partition("\n")
    compare(Words(old), Words(new), Reader(None))
    assert not new.strip() or all(each.text for each in split(new.strip(), Reader(None)))


def commands(data: bytes) -> None:
    text = _text(data)
    if is_command(text) and (parts := split_command(text)) and parts[0] in COMMANDS:
        with contextlib.suppress(TinyTalkError):
            options, rest = split_options(COMMANDS[parts[0]], parts[1])
            assert rest in text and options.keys() <= COMMANDS[parts[0]].options.keys()


def memory_files(data: bytes) -> None:
    """A file is read or gives a fault, and a change of status changes nothing else."""
    memory, faults = memory_file.read_memory("memories/a.md", data, NOOR)
    assert memory or faults
    if memory:
        with contextlib.suppress(front_matter.UnreadableError):
            edited = front_matter.with_fields(data, {"status": "superseded", "supersedes": ["b"]})
            after, faults = memory_file.read_memory("memories/a.md", edited, NOOR)
            assert after, faults
            assert (after.text, after.owner, after.scope) == (memory.text, memory.owner, memory.scope)
            assert after.written_status == "superseded"


def conversations(data: bytes) -> None:
    """Any file is read or refused, and whatever was said comes back as it was."""
    with contextlib.suppress(transcripts.TranscriptError):
        transcripts.parse("a", data, NOOR)
    text = front_matter.unix_lines(_text(data)).replace("\0", "")
    said = (
        Utterance(id="1", speaker="noor", time=NOW, text=text, private=True),
        Utterance(id=text[:20] or "2", speaker="assistant", time=NOW, text=text[::-1]),
    )
    written = transcripts.render(Transcript(id="a", owner="noor", title=text, started=NOW, messages=said))
    assert transcripts.parse("a", written, Defaults("bo", ENGLISH)).messages == said


# Coverage cannot see inside a regular expression, so each target starts from texts that reach its branches.
TARGETS: dict[str, tuple[Callable[[bytes], None], list[str]]] = {
    "statements": (
        statements,
        [
            "My name is Noor and I live in St. Louis now, not Ghent.",
            "I work at Acme as a welder; my brother Jonas lives in Riga and drives a Fiat.",
            "The name of my sister's dog is “Rex”. He is 3 years old.",
            "Dr. Wu is my new dentist, but if I move, I changed the code for the gate to 44.",
        ],
    ),
    "questions": (
        questions,
        ["Hey, do you know what my dog's name is?", "Where did my brother Jonas use to live before?", "who am i"],
    ),
    "requests": (
        requests,
        [
            "Please remember this privately until 17:30, for project x: I keep goats. What do they eat?",
            "I keep goats, so don't forget that for two weeks.",
            "Why? From now on, never say “delve” in your answers.\nLet us delve. 🎉",
            "Can you forget what I said about goats? Search our old chats for goats",
        ],
    ),
    "changes": (
        changes,
        [
            "I love tea and jam on Mondays.\nI used to like jam, but now I prefer tea to 'it' instead of 2 buns.",
            "My dog has 3 toys.\nMy dog no longer has toys, I've been training for years. What now?",
        ],
    ),
    "commands": (commands, ['/remember --scope "project:a b" --until=Friday --pin -- text', "/ingest a.md --accept"]),
    "memory-files": (
        memory_files,
        [
            "---\nowner: noor\n# note\nstatus: current\nsupersedes:\n  - '[[a]]'\nkey: home\n---\nI live in Ghent.\n",
            '\ufeff---\r\nScope: &a "project: x"\r\ntags: [a, *a]\r\npinned: >\r\n  yes\r\n---\r\nText',
        ],
    ),
    "conversations": (
        conversations,
        ['---\nowner: noor\n---\n\n## noor · undated <!-- {"id": "1", "memories": ["a"]} -->\n\n> Hello\n>\n'],
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--findings", type=Path, default=Path(tempfile.gettempdir()))
    parser.add_argument("--replay", type=Path)
    options = parser.parse_args()
    target, seeds = TARGETS[options.target]
    if options.replay:
        target(options.replay.read_bytes())
        return
    # libFuzzer ends the process itself, so the corpus stays beside the findings, where the next run picks it up.
    corpus = options.findings / f"tinytalk-fuzz-{options.target}"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed.encode())
    flags = [f"-max_total_time={options.seconds}", "-timeout=2", "-max_len=700", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
