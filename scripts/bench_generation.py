"""TinyTalk's rate of writing against a bare llama-cpp-python loop.

--compare: the effect of each setting. --busy: with one core kept busy, against one thread on the same load.
--repeats: with guesses from the prompt and without, on an edit and on a story.
"""

import argparse
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import median

from llama_cpp import Llama

from tinytalk.models.backend import USUAL_TEMPERATURE, Finished, Message, Reading, Role
from tinytalk.models.download.fetch import get_model
from tinytalk.models.llama import machine
from tinytalk.models.llama.embedded import Embedded
from tinytalk.models.llama.worker_client import Load

WINDOW, SETTLING_SECONDS = 4096, 1.3
STORY = Message(Role.USER, "Write a story of two thousand words about a lighthouse keeper and a storm.")
EDIT = Message(
    Role.USER,
    "Repeat this notice word for word, with Monday changed to Friday:\n\nThe harbour office will be closed on Monday "
    "while the roof is mended. Boats that need a berth should call the duty officer before noon. Fuel can be bought at "
    "the north quay as usual, but only by card. The showers and the laundry stay open, and the code for the gate has "
    "not changed. We are sorry for the trouble, and we hope to open again the next morning at eight.",
)


def ours(
    model: Embedded, messages: list[Message], tokens: int, temperature: float | None = None
) -> tuple[float, float, int]:
    """Tokens read a second, tokens written a second, and how many were written."""
    prompt = model.render(messages)
    start = read = time.perf_counter()
    for event in model.generate(prompt, tokens, temperature=temperature):
        if isinstance(event, Reading):
            read = time.perf_counter()
    end = time.perf_counter()
    assert isinstance(event, Finished)
    # The first token comes with the prompt's last pass.
    return event.evaluated_tokens / (read - start), (event.written_tokens - 1) / (end - read), event.written_tokens


def bare(llama: Llama, prompt: list[int], tokens: int) -> float:
    times = []
    for token in llama.generate(prompt, temp=USUAL_TEMPERATURE):
        llama.detokenize([token])
        times.append(time.perf_counter())
        if len(times) == tokens:
            break
    return (tokens - 1) / (times[-1] - times[0])


def against_bare(load: Load, tokens: int, rounds: int) -> None:
    llama = Llama(load.path, n_ctx=WINDOW, n_threads=load.threads, n_threads_batch=load.threads, verbose=False)
    rates: list[tuple[float, float]] = []
    with closing(Embedded("model", load)) as model, closing(llama):
        while len(rates) < rounds:
            # The model would take the bare loop that has just ended for a busy machine.
            time.sleep(SETTLING_SECONDS)
            _, rate, written = ours(model, [STORY], tokens)
            if written >= tokens / 2:
                rates.append((rate, bare(llama, model.tokens([STORY]), written)))
    print(f"  TinyTalk {median(a for a, _ in rates):.1f} tokens/s, bare loop {median(b for _, b in rates):.1f}")
    print(f"  generation / bare loop: {median(a / b for a, b in rates):.2f} (target 0.95 or more)")


def compare(load: Load, depth: int) -> None:
    """A cold read of `depth` tokens, then a turn of about 80 new tokens on top of them."""
    variants = {"as shipped": load, "flash attention": replace(load, flash_attention=True)}
    variants |= {f"batch {size}": replace(load, batch=size) for size in (16, 64, 512)}
    variants |= {f"{n} threads": replace(load, threads=n) for n in (load.threads // 2, load.threads * 2) if n}
    print(f"  {'tokens/s':<16}{'cold read':>10}{'turn read':>10}{'writing':>10}")
    for name, variant in variants.items():
        with closing(Embedded("model", variant)) as model:
            soul = Message(Role.SYSTEM, "The tide comes in twice a day. " * (depth // 8))
            cold, _, _ = ours(model, [soul, Message(Role.USER, "Hello")], 1)
            turn, writing, _ = ours(model, [soul, replace(STORY, text="Mind the gulls. " * 12 + STORY.text)], 24)
        print(f"  {name:<16}{cold:>10.1f}{turn:>10.1f}{writing:>10.1f}", flush=True)


def side_by_side(first: Load, second: Load, message: Message, tokens: int, rounds: int) -> tuple[float, float]:
    """The median rate of each, taking turns. Both are greedy, so that both write the same reply."""

    def rate(model: Embedded) -> float:
        time.sleep(SETTLING_SECONDS)
        return ours(model, [message], tokens, 0)[1]

    with closing(Embedded("model", first)) as one, closing(Embedded("model", second)) as other:
        rates = [(rate(one), rate(other)) for _ in range(rounds)]
    return median(a for a, _ in rates), median(b for _, b in rates)


def with_a_busy_core(load: Load, tokens: int, rounds: int) -> None:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            adapting, single = side_by_side(load, replace(load, threads=1), STORY, tokens, rounds)
        finally:
            busy.kill()
    print(f"  one core busy: up to {load.threads} threads {adapting:.1f} tokens/s, one thread {single:.1f}")
    print(f"  adapting / one thread: {adapting / single:.2f} (target 0.8 or more)")


def with_guesses(load: Load, tokens: int, rounds: int) -> None:
    for name, message in (("an edit", EDIT), ("a story", STORY)):
        guessing, plain = side_by_side(load, replace(load, guess=False), message, tokens, rounds)
        print(f"  {name}: {guessing:.1f} tokens/s with guesses, {plain:.1f} without: {guessing / plain:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="append", help="repeat it to compare quantisations (default smollm2-135m)")
    parser.add_argument("--tokens", type=int, default=128)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--compare", action="store_true")
    parser.add_argument("--busy", action="store_true")
    parser.add_argument("--repeats", action="store_true")
    parser.add_argument("--depth", type=int, default=1024, help="tokens already in the cache, for --compare")
    options = parser.parse_args()
    for name in options.model or ["smollm2-135m"]:
        load = Load(path=str(get_model(name)), window=WINDOW, threads=machine.threads(options.threads))
        print(f"{Path(load.path).name}, {load.threads} threads")
        if options.compare:
            compare(load, options.depth)
        elif options.busy:
            with_a_busy_core(load, options.tokens, options.rounds)
        elif options.repeats:
            with_guesses(load, options.tokens, options.rounds)
        else:
            # Guesses would flatter the comparison wherever the story repeats itself.
            against_bare(replace(load, guess=False), options.tokens, options.rounds)


if __name__ == "__main__":
    main()
