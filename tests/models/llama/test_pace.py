"""Guessing repeated tokens, abandoning a pass, and giving up threads: each must change only the time."""

from contextlib import closing
from threading import Event

import psutil
import pytest

from tests.models.parts import ask, user
from tinytalk.models.llama import cache_file, machine, warm
from tinytalk.models.llama.context import Context, Portion
from tinytalk.models.llama.embedded import Embedded
from tinytalk.models.llama.repeats import Repeats
from tinytalk.models.llama.weights import Weights
from tinytalk.models.llama.worker_client import Load

COUNTING = ", ".join(map(str, range(1, 10)))


@pytest.mark.parametrize("room", [9, 40])
def test_a_reply_is_the_same_with_guesses_as_without(gguf, room):
    messages, replies = [user(f"Count: {COUNTING}, twenty, thirty")], []
    for guess in (True, False):
        with closing(Embedded("m", Load(path=str(gguf), window=256, guess=guess))) as model:
            reply = ask(model, messages, room, opening="1, 2, 3,", temperature=0)
            replies.append((reply.text, reply.finished, model.held()))
    assert replies[0] == replies[1]
    assert replies[0][0].startswith(" 4, 5, 6")


def test_guesses_grow_while_right_and_rest_while_wrong():
    repeats, tokens = Repeats(), [*range(40), 0, 1, 2, 3]
    assert Repeats().guess(list(range(40))) == []
    assert repeats.guess(tokens) == [4, 5, 6]
    repeats.learn(3, 3)
    assert repeats.guess(tokens) == list(range(4, 11))
    repeats.learn(7, 0)
    assert [repeats.guess(tokens) for _ in range(2)] == [[], [4, 5, 6]]


@pytest.fixture
def context(gguf):
    return Context(Weights(str(gguf), vocabulary_only=False), window=256, slots=1, threads=1, flash_attention=False)


def test_an_abandoned_pass_leaves_the_cache_as_it_was(context):
    context.read([Portion(0, [100, 101], 0)])
    before, abandon = bytes(context.state(0)), Event()
    abandon.set()
    assert context.read([Portion(0, [102, 103], 0)], abandon) is None
    assert (context.held, bytes(context.state(0))) == ([[100, 101]], before)
    assert context.read([Portion(0, [104], 1)])


def test_a_saved_cache_above_the_limit_keeps_its_start(context, tmp_path, monkeypatch):
    tokens = list(range(100, 200))
    context.read([Portion(0, tokens, 0)])
    monkeypatch.setattr(cache_file, "MOST_BYTES", limit := context.state_size(0) // 2)
    warm.save(context, 0, tmp_path / "cache", "stamp")
    context.clear()
    warm.restore(context, 0, tmp_path / "cache", tokens)
    assert context.held == [tokens[:49]]
    assert (tmp_path / "cache").stat().st_size < limit + 1000


@pytest.mark.parametrize(
    ("load", "processors", "most", "threads"),
    [(0.1, 2, 2, 2), (0.5, 2, 2, 1), (7, 2, 2, 1), (1, 16, 8, 8), (10, 16, 8, 6), (0, 2, 4, 4)],
)
def test_a_core_that_is_taken_costs_a_thread(load, processors, most, threads):
    assert machine.threads_beside(load, processors, most) == threads


def test_only_apples_performance_cores_are_counted(monkeypatch):
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: 10)
    monkeypatch.setattr(machine.sys, "platform", "darwin")
    monkeypatch.setattr(machine.subprocess, "check_output", lambda *_, **__: b"4\n")
    monkeypatch.setattr(machine.os, "sched_getaffinity", lambda _: set(range(10)), raising=False)
    monkeypatch.setattr(machine, "_container_limit", lambda _: [])
    assert machine.cores() == 4
