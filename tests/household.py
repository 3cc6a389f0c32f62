"""A scratch vault with real git and the real small model, driven as a person would drive it."""

import os
import subprocess
import sys
from dataclasses import replace
from functools import cache

from tinytalk.chat import why
from tinytalk.chat.session import Session
from tinytalk.chat.turn import take_turn
from tinytalk.language.noticing import notice
from tinytalk.language.reader.loading import load_reader
from tinytalk.models.backend import Ending, Finished, Words
from tinytalk.models.embedders import load_encoder
from tinytalk.settings import load_settings


class Home:
    def __init__(self, root, model):
        self.root, self._model, self._session = root, model, None

    def restart(self, model=None, **settings):
        self.close()
        usual = load_settings(vault=self.root, user="sam", max_reply=4)
        self._session = Session(replace(usual, **settings))
        if "model" not in settings and "window" not in settings:
            self._session.models.switch(model or self._model())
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

    def command(self, *words):
        common = ("--vault", str(self.root), "--user", "sam", "--max-reply", "4")
        model = () if "--model" in words else ("--model", "smollm2-135m")
        return [sys.executable, "-m", "tinytalk", words[0], *common, *model, *words[1:]]

    def run(self, *words, stdin="", **env):
        options = {"input": stdin, "encoding": "utf-8", "capture_output": True, "env": os.environ | env}
        return subprocess.run(self.command(*words), **options)


class Saying:
    """The real model's template and count, with a reply that a test dictates."""

    def __init__(self, model, reply):
        self._model, self.reply, self.forgotten = model, reply, 0

    def __getattr__(self, name):
        return getattr(self._model, name)

    def generate(self, *_, **__):
        yield Words(self.reply)
        yield Finished(Ending.COMPLETE, 0, 1)

    def forget(self):
        self.forgotten += 1

    def read_ahead(self, _):
        pass


class Greedy:
    """The real model without chance, which now and then ends a reply after a word or two."""

    def __init__(self, model):
        self._model = model

    def __getattr__(self, name):
        return getattr(self._model, name)

    def generate(self, *arguments, **options):
        return self._model.generate(*arguments, **(options | {"temperature": 0}))


def record(turn, words):
    [found] = [verdict for verdict in turn.records if words in verdict.memory.text]
    return found


@cache
def reader():
    return load_reader(None, load_encoder())


def suggest(message):
    return tuple(statement.text for statement in notice(message, reader()).statements)
