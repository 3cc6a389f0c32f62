"""The wait for the first word in a long chat, against the usual layout with memories in the system prompt.

Each baseline gets the same messages and the memories that TinyTalk sent with each, and writes its own replies.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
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
    assert turn.answered_by is AnsweredBy.MODEL and turn.timing.evaluated_tokens, turn.reply
    system: Message = model.last.messages[0]
    last = model.last.messages[-1].text
    return Sent(message, system.text, last.removesuffix(message), wait, turn.timing.evaluated_tokens, model.count(last))


def ours(load: Load, folder: Path, options: argparse.Namespace) -> list[Sent]:
    (folder / "memories").mkdir(parents=True)
    for n, (memory, *_) in enumerate(SUBJECTS):
        (folder / "memories" / f"{n}.md").write_text(memory, encoding="utf-8")
    settings = Settings(vault=folder, user="sam", max_reply=options.reply, threads=load.threads)
    with Session(settings) as session, closing(Watched("model", load)) as model:
        session.memory.index()
        session.switch_model(model)
        sent = []
        for n in range(options.turns):
            time.sleep(options.pause)
            sent.append(timed_turn(session, model, MESSAGES[n % len(MESSAGES)]))
    return sent


def usual_layout(chat: Chat, sent: list[Sent]) -> list[float]:
    """It does nothing between turns, so it needs no pauses. Its retrieval is taken to cost nothing."""
    history: list[dict[str, str]] = []
    waits = []
    for turn in sent:
        system = {"role": "system", "content": f"{turn.system}\n\n{turn.block}".strip()}
        history = [*history[-2 * LIVE_TURNS :], {"role": "user", "content": turn.message}]
        start = time.perf_counter()
        pieces = filter(None, chat([system, *history]))
        first = next(pieces, "")
        waits.append(time.perf_counter() - start)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-135m")
    parser.add_argument("--turns", type=int, default=30)
    parser.add_argument("--reply", type=int, default=48, help="tokens in a reply")
    parser.add_argument("--pause", type=float, default=1.0, help="seconds spent reading each reply")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--against", nargs="*", default=["llama-cpp-python", "llama-server", "ollama"])
    options = parser.parse_args()
    load = Load(path=str(get_model(options.model)), window=WINDOW, threads=machine.threads(options.threads))

    with tempfile.TemporaryDirectory() as scratch:
        sent = ours(load, Path(scratch, "vault"), options)
        wait = median(turn.wait for turn in sent)
        print(f"{options.model}, {load.threads} threads, {options.turns} turns, replies of {options.reply} tokens")
        print(f"TinyTalk: median wait {wait:.2f} s, longest {max(turn.wait for turn in sent):.2f} s")
        ratio = sum(turn.read for turn in sent) / sum(turn.new for turn in sent)
        print(f"tokens read / tokens of the new message and its memories: {ratio:.2f} (target 1.2 or less)", flush=True)
        for baseline in options.against:
            with ExitStack() as stack:
                if baseline == "llama-cpp-python":
                    chat, target = plain_library(stack, load, options.reply), 5
                elif real_servers.installed(baseline):
                    chat, target = plain_server(stack, load, options.reply, baseline, Path(scratch)), 3
                else:
                    print(f"{baseline}: skipped, not on PATH")
                    continue
                theirs = median(usual_layout(chat, sent))
            print(f"{baseline}: {theirs:.2f} s, {theirs / wait:.1f} times ours (target {target} or more)", flush=True)


if __name__ == "__main__":
    main()
