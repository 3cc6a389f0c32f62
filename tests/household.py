"""A scratch vault with real git, driven as a person would drive it. Replies are scripted by default."""

import os
import subprocess
import sys
from dataclasses import replace
from functools import cache
from unittest import mock

import click
from click.testing import CliRunner

from tinytalk.chat import why
from tinytalk.chat.session import Session
from tinytalk.chat.turn import take_turn
from tinytalk.cli.main import main
from tinytalk.language.reading import Context, load_reader
from tinytalk.language.statements import worth_keeping
from tinytalk.models.backend import Ending, Finished, Words
from tinytalk.models.chat import open_model
from tinytalk.progress import ignore
from tinytalk.settings import load_settings


class Home:
    def __init__(self, root, model):
        self.root, self._model, self._session = root, model, None

    def restart(self, model=None, **settings):
        self.close()
        usual = load_settings(vault=self.root, user="sam", max_reply=4)
        self._session = Session(replace(usual, **settings))
        if "model" not in settings and "window" not in settings:
            self._session.models.switch(model or Saying(self._model(), "Very well."))
        else:
            self._session.models.switch("smollm2-135m")
        return self._session

    @property
    def session(self):
        return self._session or self.restart()

    def close(self):
        if self._session:
            self._session.close()
            self._session = None

    def say(self, text):
        return take_turn(self.session, text)

    def remember(self, text):
        return self.say(f"Remember this: {text}").memory

    def prompt(self, text="Say OK."):
        turn = self.say(f"/preview {text}")
        assert turn.prompt, turn.reply
        return turn.prompt

    def explain(self, turn, memory_id):
        return why.explain(turn, memory_id, self.session.memory.get(memory_id))

    def statuses(self):
        return {memory.text: memory.status for memory in self.session.memory.scan()}

    def write(self, path, text, **fields):
        header = "".join(f"{name}: {value}\n" for name, value in fields.items())
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes((f"---\n{header}---\n{text}\n" if fields else text).encode())
        return file

    def files(self):
        """Everything on disk but git's own folder."""
        found = (p for p in self.root.rglob("*") if p.is_file() and ".git" not in p.relative_to(self.root).parts)
        return {p.relative_to(self.root).as_posix(): p.read_bytes() for p in found}

    def git(self, *words):
        identity = ("-c", "user.name=Sam", "-c", "user.email=sam@example.org")
        return subprocess.run(["git", *identity, *words], cwd=self.root, text=True, capture_output=True).stdout

    def _arguments(self, words):
        common = ("--vault", str(self.root), "--user", "sam", "--max-reply", "4")
        model = () if "--model" in words else ("--model", "smollm2-135m")
        return [words[0], *common, *model, *words[1:]]

    def command(self, *words):
        return [sys.executable, "-m", "tinytalk", *self._arguments(words)]

    def run(self, *words, stdin="", **env):
        """The command line, in this process and with the shared model. Only other variables need a new process."""
        if env:
            options = {"input": stdin, "encoding": "utf-8", "capture_output": True, "env": os.environ | env}
            return subprocess.run(self.command(*words), **options)
        shared = self._model()

        def open_shared(spec, **options):
            return shared if spec == "smollm2-135m" and not options.get("window") else open_model(spec, **options)

        program = click.Command("tinytalk", callback=lambda: main(self._arguments(words)))
        with mock.patch("tinytalk.models.chat.open_model", open_shared):
            done = CliRunner().invoke(program, input=stdin, catch_exceptions=False)
        return subprocess.CompletedProcess(words, done.exit_code, done.stdout, done.stderr)


class Lent:
    """A model that outlives the session that it is lent to. It reads nothing ahead, which is most of a turn's work."""

    def __init__(self, model):
        self._model = model

    def __getattr__(self, name):
        if name in ("read_start", "read_draft", "start_from", "save_cache"):
            raise AttributeError(name)
        return getattr(self._model, name)

    def read_ahead(self, _):
        pass

    def close(self):
        self._model.forget()


class Saying(Lent):
    """The real model's template and count, with a reply that a test dictates."""

    def __init__(self, model, reply):
        super().__init__(model)
        self.reply, self.forgotten = reply, 0

    def __getattr__(self, name):
        if name == "chance_of_no":
            raise AttributeError(name)
        return super().__getattr__(name)

    def generate(self, *_, **__):
        yield Words(self.reply)
        yield Finished(Ending.COMPLETE, 0, 1)

    def forget(self):
        self.forgotten += 1


def record(turn, words):
    [found] = [verdict for verdict in turn.records if words in verdict.memory.text]
    return found


@cache
def reader():
    return load_reader(ignore, load_settings().threads)


def suggest(message):
    return tuple(statement.text for statement in worth_keeping(reader().read(message), Context()))
