"""What reading a message costs, against the time that smollm2-135m needs to write 256 tokens."""

import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from reader_training import text as training_text

from tinytalk.chat.result import Happening
from tinytalk.chat.session import Session
from tinytalk.chat.turn import take_turn
from tinytalk.language.intents.intent import read_intent
from tinytalk.language.learned.encoder import Encoder
from tinytalk.language.reading import Context
from tinytalk.language.statements import worth_keeping
from tinytalk.models.backend import Finished, Message, Role, Words
from tinytalk.settings import load_settings

TOKENS = 256


def timed(action: Callable[[str], object], text: str) -> float:
    started = time.perf_counter()
    action(text)
    return time.perf_counter() - started


def writing_time(session: Session) -> float:
    model, tokens, seconds = session.models.model(), 0, 0.0
    prompt = model.render([Message(Role.USER, "Write a long story about a lighthouse keeper.")])
    while tokens < TOKENS:
        first = None
        for happening in model.generate(prompt, TOKENS):
            first = first or (time.perf_counter() if isinstance(happening, Words) else None)
            if isinstance(happening, Finished) and first:
                tokens, seconds = tokens + happening.written_tokens - 1, seconds + time.perf_counter() - first
    return seconds * TOKENS / tokens


def noticed_before_the_first_word(session: Session, messages: list[str]) -> int:
    """How many turns ran the encoder before their first word was shown."""
    events: list[str] = []

    def listen(happening: Happening) -> None:
        events.extend(["word"] * isinstance(happening, Words))

    def watched(*arguments):
        events.append("notice")
        return tag(*arguments)

    tag, Encoder.tag, early = Encoder.tag, watched, 0
    for message in messages:
        events.clear()
        take_turn(session, message, listen)
        early += events[:1] == ["notice"] and "word" in events
    return early


def main() -> None:
    messages = [m.text[:400] for m in training_text.messages() if len(m.text) >= 400][:200]
    with tempfile.TemporaryDirectory() as folder:
        settings = load_settings(vault=Path(folder), user="sam", model="smollm2-135m", max_reply=8)
        with Session(replace(settings, auto_save=False)) as session:
            reader = session.memory.reader()

            def read(text: str) -> object:
                return read_intent(text), worth_keeping(reader.read(text), Context())

            costs = sorted(timed(read, text) for text in messages)
            writing = writing_time(session)
            early = noticed_before_the_first_word(session, messages[:20])
    median, slow = statistics.median(costs), costs[-1]
    print(f"{len(messages)} messages; {TOKENS} tokens take {writing:.2f} s")
    print(f"400 characters: median {median * 1000:.1f} ms ({median / writing:.1%}), worst {slow / writing:.1%}")
    print(f"turns that ran the encoder before their first word: {early} of 20")


if __name__ == "__main__":
    main()
