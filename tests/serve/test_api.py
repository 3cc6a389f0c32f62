import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import openai
import pytest

from tests.household import Saying
from tinytalk.models.backend import Ending, Finished, ModelError, Thought, Words
from tinytalk.serve.access import key_file
from tinytalk.serve.app import LARGEST_BODY

HELLO = {"model": "tinytalk", "messages": [{"role": "user", "content": "Hello"}]}


def until(holds):
    while not holds():
        time.sleep(0.01)


def test_a_reply_has_its_memory_its_usage_and_its_turn(service):
    assert [model.id for model in service.client.models.list()] == [service.client.models.retrieve("tinytalk").id]
    assert service.say("Remember this: I am allergic to sesame.").startswith("Memory: saved")
    answer = service.ask("Suggest a dip to make tonight.", max_tokens=3)
    turn, usage = answer.tinytalk, answer.usage
    assert "sesame" in turn["prompt"]
    assert answer.choices[0].message.content.startswith(turn["reply"])
    assert answer.choices[0].finish_reason == "length"
    assert (usage.prompt_tokens, usage.completion_tokens) == (turn["budget"]["prompt"], 3)
    assert usage.total_tokens == usage.prompt_tokens + 3


def test_a_stream_comes_to_the_same_as_a_whole_answer(service):
    asked = "Remember this: I have a cat named Nori. Tell me a story."
    chunks = list(service.ask("Tell me a story.", stream=True, temperature=0, stream_options={"include_usage": True}))
    pieces = [chunk.choices[0].delta.content for chunk in chunks[:-1] if chunk.choices[0].delta.content]
    assert len(pieces) > 3
    assert "".join(pieces) == service.say("Tell me a story.", temperature=0)
    assert chunks[-2].tinytalk["answered_by"] == "model"
    assert (chunks[-1].choices, chunks[-1].usage.completion_tokens) == ([], 8)
    assert "Memory: saved" in "".join(chunk.choices[0].delta.content or "" for chunk in service.ask(asked, stream=True))


def test_a_schema_holds_the_reply_and_gets_no_lines_added(start, small_model):
    service = start(small_model, max_reply=None)
    schema = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}
    wanted = {"type": "json_schema", "json_schema": {"name": "x", "schema": schema | {"additionalProperties": False}}}
    reply = service.say("Remember this: I like tea.", response_format=wanted, max_tokens=60, temperature=0, seed=1)
    assert json.loads(reply).keys() == {"ok"}
    assert service.memories() == []


def test_stop_words_end_the_reply_even_across_pieces(start, small_model):
    class Counting(Saying):
        def generate(self, *_, **__):
            yield from (Thought("Hm."), *map(Words, ("one, t", "wo, th", "ree, four")), Finished(Ending.COMPLETE, 0, 3))

    service = start(Counting(small_model, ""))
    answer = service.ask("Count.", stop=["three", "ten"])
    assert (answer.choices[0].message.content, answer.choices[0].finish_reason) == ("one, two, ", "stop")
    assert answer.choices[0].message.reasoning_content == "Hm."
    assert service.say("Count.", stop="fourteen") == "one, two, three, four"


IMAGE = [{"type": "text", "text": "What is this?"}, {"type": "image_url", "image_url": {"url": "data:,"}}]


@pytest.mark.parametrize("stream", [False, True])
def test_what_cannot_be_done_is_refused_by_name(scripted, stream):
    for change, status, words in [
        ({"model": "gpt-4o"}, 404, "Ask for tinytalk"),
        ({"tools": [{"type": "function", "function": {"name": "f"}}], "tool_choice": "required"}, 400, "tools"),
        ({"n": 2}, 400, "support n"),
        ({"logprobs": True}, 400, "logprobs"),
        ({"max_tokens": 0}, 400, "max_tokens"),
        ({"temperature": "hot"}, 400, "temperature"),
        ({"messages": []}, 400, "messages"),
        ({"messages": [{"role": "user", "content": IMAGE}]}, 400, "images"),
        ({"messages": [{"role": "user", "content": 5}]}, 400, "messages.0.content"),
        ({"messages": [{"role": "user", "content": " "}]}, 400, "hold some text"),
        ({"messages": [*HELLO["messages"], {"role": "tool", "content": "4"}]}, 400, "tool_call_id"),
        ({"messages": [*HELLO["messages"], {"role": "assistant", "content": "Hi"}]}, 400, "last message"),
        ({"messages": [{"role": "user", "content": "word " * 5000}]}, 400, "window"),
    ]:
        with pytest.raises(openai.APIStatusError, match=words) as caught:
            scripted.client.chat.completions.create(**HELLO | change, stream=stream)
        assert (caught.value.status_code, caught.value.type) == (status, "invalid_request_error")
    assert caught.value.code == "context_length_exceeded"


def test_bad_bodies_and_routes_get_errors_in_the_same_shape(scripted):
    def too_much():
        yield from (b" " * 100_000 for _ in range(LARGEST_BODY // 100_000 + 1))

    for path, content, status in [
        *(("/chat/completions", body, 400) for body in (b"", b"{", b"[]", b"\xff", b"[" * 100_000, b'"\\ud800"')),
        ("/chat/completions", b" " * (LARGEST_BODY + 1), 413),
        ("/chat/completions", too_much(), 413),
        ("/embeddings", b"{}", 404),
        ("/models", b"{}", 405),
    ]:
        response = scripted.http.post(path, content=content)
        assert (response.status_code, response.json()["error"].keys()) == (status, {"message", "type", "param", "code"})


def test_a_setting_with_no_effect_is_told_once_and_a_default_is_not(scripted):
    assert scripted.say("Hello", top_p=1, n=1, user="sam", tools=[], max_tokens=100_000) == "Very well."
    first = scripted.say("Hi", top_p=0.5, seed=3)
    assert "Warning: TinyTalk does not support" in first and "top_p" in first and "seed" in first
    assert scripted.say("Hi", first, "Go on.", top_p=0.5, seed=3) == "Very well."


def test_without_a_model_saves_work_and_replies_say_why_not(start, tmp_path):
    service = start(None, model=str(tmp_path / "missing.gguf"))
    assert service.say("Remember this: my dentist is Dr. Okafor.").startswith("Memory: saved")
    with pytest.raises(openai.InternalServerError, match=r"missing\.gguf") as caught:
        service.ask("Hello", stream=True)
    assert caught.value.status_code == 503


def test_a_model_that_fails_in_a_stream_gives_an_error_and_the_next_request_is_served(start, small_model):
    class Failing(Saying):
        def generate(self, *_, **__):
            raise ModelError("The model was lost.")

    service = start(Failing(small_model, ""))
    with pytest.raises(openai.APIError, match="was lost"):
        list(service.ask("Hello", stream=True))
    assert "no memories" in service.say("/memory")


def test_the_key_the_host_and_the_origin_are_checked(start, small_model):
    service = start(Saying(small_model, "Hi."), hosts=["desk.example"], origins=["http://localhost:3000"])
    save = HELLO | {"messages": [{"role": "user", "content": "Remember this: I like tea."}]}
    for headers, status in [
        *(({"Authorization": key}, 401) for key in ("", "Bearer", "Bearer wrong", service.key, b"Bearer \xe9")),
        *(({"Host": host}, 403) for host in ("other.example", "localhost.other.example", "other.example@localhost")),
        *(({"Origin": origin}, 403) for origin in ("http://other.example", "null", "http://localhost:3001")),
    ]:
        response = service.http.post("/chat/completions", json=save, headers=headers)
        assert (response.status_code, "error" in response.json()) == (status, True)
        assert "access-control-allow-origin" not in response.headers
    assert service.memories() == []
    for host in ("localhost:80", "[::1]:80", "Desk.Example:8469"):
        assert service.http.get("/models", headers={"Host": host}).status_code == 200
    asking = {"Origin": "http://localhost:3000", "Access-Control-Request-Method": "POST"}
    preflight = httpx.options(f"{service.url}/chat/completions", headers=asking)
    assert (preflight.status_code, preflight.headers["access-control-allow-origin"]) == (200, asking["Origin"])


class Endless(Saying):
    """Writes until it is stopped or let go."""

    def __init__(self, model):
        super().__init__(model, "")
        self.begun, self.let_go = threading.Event(), threading.Event()

    def generate(self, *_, stop, **__):
        self.begun.set()
        while not stop.is_set() and not self.let_go.wait(0.01):
            yield Words("and ")
        yield Finished(Ending.STOPPED if stop.is_set() else Ending.COMPLETE, 0, 1)


@pytest.mark.parametrize("stream", [False, True])
def test_the_reply_stops_when_its_client_goes_away(start, small_model, stream):
    service = start(Endless(small_model))
    service.say("/preview Hello")
    if stream:
        with service.ask("Tell me a story.", stream=True) as chunks:
            next(chunk for chunk in chunks if chunk.choices[0].delta.content)
    else:
        with pytest.raises(openai.APITimeoutError):
            service.ask("Tell me a story.", timeout=2)
    assert service.model.begun.wait(60)
    assert "no memories" in service.say("/memory")


def test_a_full_queue_turns_requests_away_and_one_who_leaves_it_saves_nothing(start, small_model):
    service = start(Endless(small_model), waiting=1)
    with ThreadPoolExecutor() as clients:
        writing = clients.submit(service.say, "Tell me a story.")
        service.model.begun.wait()
        with pytest.raises(openai.APITimeoutError):
            service.ask("Remember this: I like tea.", timeout=0.3)
        until(lambda: not service.desk._waiting)
        waiting = clients.submit(service.say, "Remember this: I own a canoe.")
        until(lambda: service.desk._waiting)
        with pytest.raises(openai.RateLimitError) as caught:
            service.ask("Hello")
        service.model.let_go.set()
        assert writing.result() is not None and waiting.result().startswith("Memory: saved")
    assert caught.value.response.headers["retry-after"]
    assert service.memories() == ["I own a canoe."]


def test_clients_at_once_lose_no_save_and_get_no_text_of_another(scripted):
    names = ("Quillon", "Marzipan", "Tundra", "Obelisk")

    def talk(name):
        said = []
        for message in (f"Spell {name}.", f"/remember Shelf {len(name)}{name[0]} holds maps.", "And again?"):
            answer = scripted.ask(*said, message)
            said += [message, answer.choices[0].message.content]
        return answer.tinytalk["prompt"]

    with ThreadPoolExecutor(len(names)) as clients:
        for name, prompt in zip(names, clients.map(talk, names), strict=True):
            assert [other for other in names if other in prompt] == [name]
    assert len(scripted.memories()) == len(names)


@pytest.mark.slow
def test_llm_talks_to_the_real_command(home, tmp_path):
    env = os.environ | {"LLM_USER_PATH": str(tmp_path), "no_proxy": "127.0.0.1"}

    def llm(*words):
        options = {"env": env, "stdin": subprocess.DEVNULL, "text": True}
        return subprocess.check_output([sys.executable, "-m", "llm", *words], **options)

    command = home.command("serve", "--port", "0", "--no-second-step")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(word for word in server.stdout.readline().split() if word.startswith("http")).rstrip(",")
            assert url.startswith("http://127.0.0.1:")
            key = home.run("serve", "--show-key").stdout.strip()
            (tmp_path / "keys.json").write_text(json.dumps({"tinytalk": key}))
            (tmp_path / "extra-openai-models.yaml").write_text(
                f"- model_id: tinytalk\n  model_name: tinytalk\n  api_base: {url}\n  api_key_name: tinytalk\n"
            )
            assert llm("-m", "tinytalk", "Remember this: my dentist is Dr. Okafor.").startswith("Memory: saved")
            assert llm("-c", "--no-stream", "Write a card for my dentist.").strip()
            assert "real request? Yes" in llm("-c", "/why dentist")
            taken = home.run("serve", "--port", url.split(":")[2].split("/")[0])
            assert (taken.returncode, "--port" in taken.stderr) == (1, True)
        finally:
            server.send_signal(signal.SIGTERM)
        told = "".join(server.communicate())
    assert (server.returncode, "Traceback" in told, key in told) == (0, False, False)
    assert len(list((home.root / "conversations").rglob("*.md"))) == 1
    assert home.git("status", "--porcelain") == ""
    assert key_file().stat().st_mode & 0o077 == 0
