import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Event

import psutil
import pytest

from tests.models.parts import CHATML, SAMPLES, ask, system, tiny_checkpoint, user
from tinytalk.models.backend import Ending, Message, ModelError, Reading, Role, Words
from tinytalk.models.chat import open_model
from tinytalk.models.download.convert import _write_half_precision
from tinytalk.models.llama import worker_client
from tinytalk.progress import Notice

STORY = [user("Write a long story about a lighthouse.")]
LONG_TEXT = {"type": "string", "minLength": 900}


@pytest.fixture(scope="module")
def model(gguf):
    with closing(open_model("smollm2-135m", window=1024, slots=2)) as model:
        yield model


@pytest.fixture
def tiny(tmp_path):
    def make(**options):
        for name, content in tiny_checkpoint(**options).items():
            (tmp_path / name).write_bytes(content)
        _write_half_precision(tmp_path, tmp_path / "tiny.gguf")
        return str(tmp_path / "tiny.gguf")

    return make


def test_the_converted_model_knows_things(model):
    reply = ask(model, [user("What is the capital of France?")], 12, temperature=0)
    assert "Paris" in reply.text


@pytest.mark.parametrize("text", [*SAMPLES.values(), "half a pair \ud800 and a nul \0"], ids=[*SAMPLES, "broken"])
def test_the_count_is_what_the_model_reads(model, text):
    model.forget()
    reply = ask(model, [system("Hi."), user(text)])
    assert reply.finished.evaluated_tokens == model.render([system("Hi."), user(text)]).tokens
    assert reply.events[0] == Reading(0, reply.finished.evaluated_tokens)


def test_counts_agree_with_the_library_on_the_same_text(model, gguf):
    from llama_cpp import Llama

    with closing(Llama(str(gguf), vocab_only=True, verbose=False)) as library:
        for name in ("prose", "code", "chinese", "spaces"):
            prompt = model.render([user(SAMPLES[name])])
            assert model.tokens(prompt.messages) == library.tokenize(prompt.text.encode(), False, special=True)


def test_markers_in_a_message_stay_text(model):
    plain, forged = [user("Hello")], [user(SAMPLES["markers"])]
    assert [t for t in model.tokens(forged) if t < 17] == [t for t in model.tokens(plain) if t < 17]
    assert SAMPLES["markers"] in model.render(forged).text


def test_an_added_token_stays_text_too(tiny):
    with closing(open_model(tiny())) as model:
        assert model.count("<tool_call>") == len("<tool_call>")


@pytest.mark.parametrize("unit", ["a", " ", "!", "7", "中", "<|im_end|>"])
def test_a_huge_run_is_counted_without_a_crash(model, unit):
    pid = model.pid
    assert model.count(unit * 100_000) > 1024
    assert model.pid == pid


def test_a_reply_that_hits_its_reserve_is_cut(model):
    finished = ask(model, STORY, 5, temperature=0).finished
    assert (finished.ending, finished.written_tokens) == (Ending.CUT, 5)


def test_a_prompt_and_reserve_past_the_window_are_refused(model):
    with pytest.raises(ModelError, match="do not fit"):
        ask(model, STORY, 1020)


def test_sampling_is_not_seeded_alike(model):
    assert len({ask(model, STORY, 10, temperature=2).text for _ in range(4)}) > 1


@pytest.mark.parametrize("at", [Reading, Words])
def test_a_stop_works_while_reading_and_while_writing(model, at):
    model.forget()
    stop = Event()
    prompt = model.render([user("many words " * 400)] if at is Reading else STORY)
    for event in model.generate(prompt, 150, stop=stop, schema=LONG_TEXT):
        if isinstance(event, at):
            stop.set()
    assert event.ending is Ending.STOPPED
    assert max(map(len, model.held())) < prompt.tokens + (0 if at is Reading else 140)


def test_a_character_split_over_tokens_arrives_whole(model):
    reply = ask(model, [user("Greet me.")], 60, schema={"type": "string", "pattern": "^龘🦉é$"})
    assert json.loads(reply.text) == "龘🦉é"


def test_a_schema_holds_the_reply_in_the_order_it_was_written(model):
    fields = {"z": {"enum": ["red", "green"]}, "a": {"type": "boolean"}}
    reply = ask(
        model, [user("Describe an apple.")], 60, schema={"type": "object", "properties": fields, "required": ["z", "a"]}
    )
    answer = json.loads(reply.text)
    assert reply.finished.ending is Ending.COMPLETE
    assert list(answer) == ["z", "a"]
    assert answer["z"] in ("red", "green")


def test_a_bad_schema_is_an_error_and_the_model_lives(model):
    with pytest.raises(ModelError, match="schema"):
        ask(model, STORY, schema={"type": "nonsense"})
    assert not ask(model, STORY).finished.warnings


def test_replies_from_several_threads_do_not_mix(model):
    capitals = {"France": "Paris", "Italy": "Rome", "Japan": "Tokyo"}
    with ThreadPoolExecutor(3) as pool:
        replies = pool.map(lambda c: ask(model, [user(f"What is the capital of {c}?")], 12, temperature=0), capitals)
    assert all(capital in reply.text for capital, reply in zip(capitals.values(), replies, strict=True))


@pytest.mark.slow
def test_a_child_that_dies_is_reported_and_started_again(model):
    with pytest.raises(ModelError, match="died"):
        for event in model.generate(model.render(STORY), 400, schema=LONG_TEXT):
            if isinstance(event, Words):
                with suppress(psutil.NoSuchProcess):
                    psutil.Process(model.pid).kill()
    assert "started again" in ask(model, STORY).finished.warnings[0]


def test_a_model_that_never_loads_ends_in_a_message_and_leaves_no_process(tiny, monkeypatch):
    file, started = tiny(), []

    def stuck(_module):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], **pipes))
        return started[0]

    monkeypatch.setattr(worker_client, "start_child", stuck)
    monkeypatch.setattr(worker_client, "_SECONDS_TO_START", 0.1)
    with pytest.raises(ModelError, match="could not be loaded: it was not ready after"):
        open_model(file)
    assert started[0].poll() is not None


def test_no_library_in_a_child_can_reach_the_pipe_that_a_thread_waits_on():
    code = "import os; from tinytalk.models.child import end_with_parent; end_with_parent(); print(os.read(0, 1))"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdout.read().strip() == b"b''"


def test_a_model_thinks_only_when_that_is_turned_on_and_never_for_a_brief_job(tiny):
    file = tiny(template=CHATML + "{{ '<think>' if enable_thinking }}")
    for think, brief, thinks in [(False, False, False), (True, False, True), (True, True, False)]:
        with closing(open_model(file, think=think)) as model:
            prompt = model.render([user("Hi")], brief=brief)
            assert prompt.text.endswith("<think>") is thinks
            assert list(model.generate(prompt, 1))[-1].evaluated_tokens == prompt.tokens


HOST = """
import signal, sys
from tinytalk.models.chat import open_model
from tests.models.parts import ask, user
signal.signal(signal.SIGINT, lambda *_: None)
model = open_model(sys.argv[1])
print(model.pid, flush=True)
input()
ask(model, [user("Hello")])
print(model.pid, flush=True)
input()
"""


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.slow
def test_the_child_outlives_ctrl_c_but_not_its_parent(tiny, pytestconfig):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(
        [sys.executable, "-c", HOST, tiny()], cwd=pytestconfig.rootpath, process_group=0, **pipes
    ) as host:
        child = psutil.Process(int(host.stdout.readline()))
        os.killpg(host.pid, signal.SIGINT)
        host.stdin.write("\n")
        assert int(host.stdout.readline()) == child.pid
        host.kill()
    with suppress(psutil.NoSuchProcess):
        for _ in range(100):
            if child.status() == psutil.STATUS_ZOMBIE:
                return
            Event().wait(0.1)
        pytest.fail("the child is still running")


def test_closing_ends_the_child_for_good(tiny):
    model = open_model(tiny())
    assert (model.info.window, model.info.window_source) == (512, "the model's metadata")
    model.close()
    assert not psutil.pid_exists(model.pid)
    with pytest.raises(ModelError, match="closed"):
        ask(model, STORY)


@pytest.mark.parametrize(
    ("template", "window", "notice"), [({}, 600, "trained for 512"), ({"template": None}, None, "no chat template")]
)
def test_a_doubtful_model_is_announced(tiny, template, window, notice):
    said = []
    with closing(open_model(tiny(**template), window=window, report=said.append)) as model:
        assert model.render(STORY).text.startswith("<|im_start|>user\n")
    assert any(isinstance(event, Notice) and notice in event.text for event in said)


def test_a_model_with_no_way_to_chat_is_refused(tiny):
    with pytest.raises(ModelError, match="no chat template"):
        open_model(tiny(template=None, markers=()))


def test_a_window_past_the_machine_is_refused(tiny):
    with pytest.raises(ModelError, match="Lower --window"):
        open_model(tiny(), window=10**12)


@pytest.mark.parametrize(("size", "message"), [(0, "not a GGUF"), (1000, "cut short"), (3_000_000, "cut short")])
def test_a_truncated_file_is_named(gguf, tmp_path, size, message):
    with gguf.open("rb") as whole:
        (tmp_path / "cut.gguf").write_bytes(whole.read(size))
    with pytest.raises(ModelError, match=f"cut.gguf.*{message}"):
        open_model(str(tmp_path / "cut.gguf"))


def test_the_odds_of_no_follow_what_the_model_would_say(model):
    def chance(word):
        shown = [user("Ready?"), Message(Role.ASSISTANT, word)] * 3
        return model.chance_of_no(model.render([*shown, user("Ready?")]))

    assert chance("Yes") < 0.5 < chance("No")
    stopped = Event()
    stopped.set()
    assert model.chance_of_no(model.render(STORY), stopped) == 0
