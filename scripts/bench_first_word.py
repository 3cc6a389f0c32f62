"""The wait for the first word in a chat, typed and pasted, against llama-server and Ollama in their best layout.

Each peer gets the same messages and the memories that TinyTalk sent with each, and writes its own replies. In the best
layout its history only grows, so that its cache always serves. In the usual one, memories are in the system prompt.
With --continue: the wait after a restart, with the saved cache and without.
"""

import argparse
import json
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any

import real_servers
from llama_cpp import Llama

from tinytalk.chat import turn as turns
from tinytalk.chat.result import AnsweredBy, Happening
from tinytalk.chat.session import Session
from tinytalk.models.backend import USUAL_TEMPERATURE, Message, Prompt, Words
from tinytalk.models.download.fetch import get_model
from tinytalk.models.llama import machine
from tinytalk.models.llama.embedded import Embedded
from tinytalk.models.llama.worker_client import Load
from tinytalk.settings import Settings
from tinytalk.vault import model_cache
from tinytalk.vault.create import CACHE

WINDOW, LIVE_TURNS = 4096, 10
SUBJECTS = [
    (
        "I am allergic to hazelnuts.",
        "Suggest a cake to bake for a birthday on Sunday.",
        "Which snacks suit a long walk?",
    ),
    (
        "My bicycle has hydraulic disc brakes.",
        "Why would bicycle brakes squeal in the rain?",
        "How do I clean a bicycle?",
    ),
    (
        "The allotment gets sun only in the morning.",
        "Which vegetables could go in the allotment?",
        "Plan an allotment bed.",
    ),
    ("I get sick on coaches.", "How should I travel from Leeds to Bristol?", "Is a night coach a good idea?"),
    ("Our dog Juno is scared of fireworks.", "How do I calm a dog on a noisy night?", "Suggest a game for an old dog."),
    ("I write my scripts in Python.", "Write a script that renames photos by date.", "How do I test a small script?"),
    ("I am learning the cello.", "Give me a practice routine for the cello.", "Which cello pieces suit a beginner?"),
    ("My left knee hurts when I run.", "Plan a week of gentle exercise for me.", "How should I warm up for a run?"),
    ("The flat has single glazing.", "How can I keep the flat warm in winter?", "Why do the windows mist up at night?"),
    ("I dislike crime novels.", "Recommend a novel for a long train ride.", "Which novel would suit a book club?"),
    ("I save 200 pounds a month.", "Help me to draw up a monthly budget.", "How long does it take to save for a car?"),
    ("My niece loves dinosaurs.", "What present could I get for my niece?", "Plan a rainy day out with my niece."),
    (
        "I never drink coffee after noon.",
        "How can I stay alert in the afternoon?",
        "Suggest a hot drink for the evening.",
    ),
    (
        "My camera has a fixed 35 mm lens.",
        "How do I take better portraits with my camera?",
        "What can a camera do at dusk?",
    ),
    ("I am taking Welsh lessons.", "How can I pick up Welsh words faster?", "Teach me a greeting in Welsh."),
]
MESSAGES = [subject[n] for n in (1, 2) for subject in SUBJECTS]

Chat = Callable[[list[dict[str, str]]], Iterator[str]]


@dataclass(frozen=True)
class Sent:
    message: str
    system: str
    block: str
    """The date and this turn's memories."""
    wait: float
    read: int
    new: int


class Watched(Embedded):
    last: Prompt

    def generate(self, prompt: Prompt, max_tokens: int, **options: Any) -> Iterator[Any]:
        self.last = prompt
        return super().generate(prompt, max_tokens, **options)


def timed_turn(session: Session, model: Watched, message: str) -> Sent:
    words: list[float] = []

    def listen(happening: Happening) -> None:
        if isinstance(happening, Words):
            words.append(time.perf_counter())

    start = time.perf_counter()
    turn = turns.take_turn(session, message, listen)
    wait = (words[0] if words else time.perf_counter()) - start
    assert turn.answered_by is AnsweredBy.MODEL and turn.timing.evaluated_tokens is not None, turn.reply
    system: Message = model.last.messages[0]
    last = model.last.messages[-1].text
    block = last.rpartition(message)[0]
    return Sent(message, system.text, block, wait, turn.timing.evaluated_tokens, model.count(last))


def new_vault(folder: Path, load: Load, reply: int) -> Settings:
    (folder / "memories").mkdir(parents=True)
    for n, (memory, *_) in enumerate(SUBJECTS):
        (folder / "memories" / f"{n}.md").write_text(memory, encoding="utf-8")
    return Settings(vault=folder, user="sam", max_reply=reply, threads=load.threads)


def load_into(session: Session, load: Load) -> Watched:
    session.memory.index()
    session.switch_model(model := Watched("model", load))
    return model


def ours(load: Load, settings: Settings, count: int, pause: float, per_word: float = 0) -> list[Sent]:
    with Session(settings) as session:
        model, sent = load_into(session, load), []
        for n in range(count):
            time.sleep(pause)
            words = (message := MESSAGES[n % len(MESSAGES)]).split()
            for last in range(len(words) if per_word else 0):
                session.draft(" ".join(words[: last + 1]))
                time.sleep(per_word)
            sent.append(timed_turn(session, model, message))
    return sent


def after_a_restart(load: Load, scratch: Path, options: argparse.Namespace) -> None:
    """The message is sent as soon as the model has loaded, so the page is not read while anyone types."""
    settings = new_vault(scratch / "warm", load, options.reply)
    ours(load, settings, LIVE_TURNS, 0)
    size = model_cache.file_in(settings.vault / CACHE).stat().st_size
    shutil.copytree(settings.vault, scratch / "cold")
    model_cache.drop(scratch / "cold" / CACHE)
    waits = {}
    for name in ("cold", "warm"):
        began = time.perf_counter()
        with Session(replace(settings, vault=scratch / name)) as session:
            session.resume(session.conversations.listing()[0].id)
            model = load_into(session, load)
            loading = time.perf_counter() - began
            waits[name] = timed_turn(session, model, MESSAGES[LIVE_TURNS]).wait
        print(f"{name}: {waits[name]:.2f} s, after {loading:.2f} s of loading")
    ratio = waits["cold"] / waits["warm"]
    print(f"without the saved cache ({size / 1e6:.0f} MB) / with it: {ratio:.1f} (target 4 or more)")


def peer(chat: Chat, sent: list[Sent], *, best: bool) -> list[float]:
    """It does nothing between turns, so it needs no pauses. Its retrieval is taken to cost nothing."""
    history: list[dict[str, str]] = []
    waits = []
    for turn in sent:
        if best:
            system, history = turn.system, [*history, {"role": "user", "content": turn.block + turn.message}]
        else:
            system = f"{turn.system}\n\n{turn.block}".strip()
            history = [*history[-2 * LIVE_TURNS :], {"role": "user", "content": turn.message}]
        began = time.perf_counter()
        pieces = filter(None, chat([{"role": "system", "content": system}, *history]))
        first = next(pieces, "")
        waits.append(time.perf_counter() - began)
        history.append({"role": "assistant", "content": first + "".join(pieces)})
    return waits


def plain_library(stack: ExitStack, load: Load, reply: int) -> Chat:
    llama: Any = Llama(load.path, n_ctx=WINDOW, n_threads=load.threads, n_threads_batch=load.threads, verbose=False)
    stack.callback(llama.close)

    def chat(messages: list[dict[str, str]]) -> Iterator[str]:
        for part in llama.create_chat_completion(
            messages, max_tokens=reply, temperature=USUAL_TEMPERATURE, stream=True
        ):
            yield part["choices"][0]["delta"].get("content", "")

    return chat


def plain_server(stack: ExitStack, load: Load, reply: int, program: str, folder: Path) -> Chat:
    if program == "ollama":
        url = stack.enter_context(real_servers.ollama(Path(load.path), folder, load.threads))
    else:
        url = stack.enter_context(real_servers.llama_server(Path(load.path), WINDOW, load.threads))
    client = stack.enter_context(real_servers.plain_client(url))
    body = {"model": real_servers.OLLAMA_MODEL, "max_tokens": reply, "temperature": USUAL_TEMPERATURE, "stream": True}

    def chat(messages: list[dict[str, str]]) -> Iterator[str]:
        with client.stream("POST", "/v1/chat/completions", json={**body, "messages": messages}) as response:
            for line in response.raise_for_status().iter_lines():
                if line.startswith("data: {"):
                    yield json.loads(line[6:])["choices"][0]["delta"].get("content") or ""

    list(chat([{"role": "user", "content": "Hello"}]))
    return chat


def against_peers(load: Load, scratch: Path, options: argparse.Namespace) -> None:
    waits = {}
    for way, per_word in (("typed", options.per_word), ("pasted", 0)):
        sent = ours(load, new_vault(scratch / way, load, options.reply), options.turns, options.pause, per_word)
        waits[way], longest = median(turn.wait for turn in sent), max(turn.wait for turn in sent)
        read = median(turn.read for turn in sent)
        print(f"TinyTalk, {way}: {waits[way]:.3f} s, longest {longest:.2f} s, {read:.0f} tokens read after Enter")
    ratio = sum(turn.read for turn in sent) / sum(turn.new for turn in sent)
    print(f"tokens read / tokens of the pasted message and its memories: {ratio:.2f} (target 1.2 or less)", flush=True)
    for name in options.against:
        with ExitStack() as stack:
            if name == "llama-cpp-python":
                chat = plain_library(stack, load, options.reply)
            elif real_servers.installed(name):
                chat = plain_server(stack, load, options.reply, name, scratch)
            else:
                print(f"{name}: skipped, not on PATH")
                continue
            for layout in options.layouts:
                theirs = median(peer(chat, sent, best=layout == "best"))
                target = " (target 8 or more)" if layout == "best" else ""
                ratios = (
                    f"{theirs / waits['typed']:.1f} times ours typed{target}, {theirs / waits['pasted']:.1f} pasted"
                )
                print(f"{name}, {layout} layout: {theirs:.3f} s, {ratios}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-135m")
    parser.add_argument("--turns", type=int, default=9)
    parser.add_argument("--reply", type=int, default=48, help="tokens in a reply")
    parser.add_argument("--pause", type=float, default=0.5, help="seconds spent reading each reply")
    parser.add_argument("--per-word", type=float, default=0.3, help="seconds spent typing each word")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--against", nargs="*", default=["llama-server", "ollama"], help="or llama-cpp-python")
    parser.add_argument("--layouts", nargs="+", choices=["best", "usual"], default=["best"])
    parser.add_argument("--continue", dest="restart", action="store_true")
    options = parser.parse_args()
    load = Load(path=str(get_model(options.model)), window=WINDOW, threads=machine.threads(options.threads))
    count = LIVE_TURNS if options.restart else options.turns
    print(f"{options.model}, {load.threads} threads, {count} turns, replies of {options.reply} tokens; medians")
    with tempfile.TemporaryDirectory() as scratch:
        (after_a_restart if options.restart else against_peers)(load, Path(scratch), options)


if __name__ == "__main__":
    main()
