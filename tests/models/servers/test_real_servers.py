import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from threading import Event

import httpx
import pytest

from scripts import real_servers
from scripts.real_servers import OLLAMA_MODEL
from tests.models.parts import SAMPLES, ask, assistant, system, user
from tinytalk.models.backend import Ending, ModelError, Words
from tinytalk.models.chat import open_model
from tinytalk.models.llama import machine
from tinytalk.models.servers import estimate

WINDOW = 512
STORY = [user("Write a long story about a lighthouse.")]
TOO_LONG = [system("Be brief."), user("My code word is heron. " + "Filler words go here. " * 120)]
pytestmark = pytest.mark.slow


def need(program):
    if not real_servers.installed(program):
        pytest.skip(f"{program} is not on PATH")


@pytest.fixture(scope="module")
def ollama_url(gguf, tmp_path_factory):
    need("ollama")
    with real_servers.ollama(gguf, tmp_path_factory.mktemp("ollama"), machine.threads(None)) as url:
        yield url


@pytest.fixture(scope="module")
def llama_url(gguf):
    need("llama-server")
    with real_servers.llama_server(gguf, WINDOW, machine.threads(None)) as url:
        yield url


@pytest.fixture(scope="module")
def ollama(ollama_url):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OLLAMA_HOST", ollama_url.removeprefix("http://"))
        with closing(open_model(f"ollama:{OLLAMA_MODEL}", window=WINDOW)) as model:
            yield model


@pytest.fixture(scope="module")
def llama_server(llama_url):
    with closing(open_model(f"{llama_url}/v1/", slots=2)) as model:
        yield model


@pytest.fixture(params=["ollama", "llama_server"])
def model(request):
    return request.getfixturevalue(request.param)


def test_a_server_answers_and_says_how_it_counts(model):
    reply = ask(model, [system("Be brief."), user("What is the capital of France?")], 40, temperature=0)
    assert "Paris" in reply.text
    assert (model.info.window, model.info.remote_host) == (WINDOW, None)
    assert model.info.counting != estimate.COUNTING


@pytest.mark.parametrize("sample", SAMPLES)
def test_our_count_equals_theirs(model, sample):
    """Any difference, up or down, is a warning."""
    text = SAMPLES[sample]
    assert ask(model, [system(text), user("Hi"), assistant(""), user(text)]).finished.warnings == ()


def test_a_shortfall_is_a_loud_warning(model):
    prompt = model.render(STORY)
    *_, finished = model.generate(replace(prompt, tokens=prompt.tokens + 1), 1)
    assert "MAY NOT HAVE ARRIVED" in finished.warnings[0]


def test_markers_in_a_message_stay_text(model):
    page = model.render([system("Hi."), user(SAMPLES["markers"])]).text
    assert (page.count("<|im_start|>"), page.count("<|im_end|>"), page.count("<|endoftext|>")) == (3, 2, 0)
    assert SAMPLES["markers"] in page.replace("\u200b", "")


def test_the_estimate_is_above_the_true_count(model):
    assert all(estimate.at_most(text) >= model.count(text) for text in SAMPLES.values() if "<|" not in text)


def test_a_reply_is_cut_at_its_reserve(model):
    finished = ask(model, STORY, 4, temperature=0).finished
    assert (finished.ending, finished.written_tokens) == (Ending.CUT, 4)


def test_a_reply_can_be_stopped(model):
    stop = Event()
    for event in model.generate(model.render(STORY), 400, stop=stop, temperature=0):
        if isinstance(event, Words):
            stop.set()
    assert (event.ending, event.warnings) == (Ending.STOPPED, ())


CAPITAL, SO_FAR = [user("What is the capital of France?")], "The capital of France is"


@pytest.mark.parametrize("end", ["", " "])
def test_a_reply_goes_on_from_its_opening(model, end):
    reply = ask(model, CAPITAL, 3, opening=SO_FAR + end, temperature=0)
    assert model.info.continues
    assert (end + reply.text).startswith(" Paris")
    assert reply.finished.warnings == ()


@pytest.mark.parametrize("forbidden", [["paris"], [" Paris.", " Paris,"]])
def test_what_comes_next_starts_with_nothing_forbidden(model, forbidden):
    reply = ask(model, CAPITAL, 4, opening=SO_FAR, forbidden=forbidden, temperature=0)
    assert reply.text.strip()
    assert not reply.text.lstrip().lower().startswith(tuple(word.strip().lower() for word in forbidden))
    assert reply.finished.warnings == ()


def test_a_start_that_only_resembles_a_forbidden_one_stands(model):
    assert ask(model, CAPITAL, 3, opening=SO_FAR, forbidden=["Parisian"], temperature=0).text.startswith(" Paris")


def test_a_schema_holds_the_reply(model):
    schema = {"type": "object", "properties": {"colour": {"enum": ["red"]}}, "required": ["colour"]}
    assert (
        json.loads(ask(model, [user("An apple, as JSON.")], 80, schema=schema, temperature=0).text)["colour"] == "red"
    )


def test_the_server_itself_refuses_what_a_wrong_count_lets_through(model):
    with pytest.raises(ModelError, match="context"):
        list(model.generate(replace(model.render(TOO_LONG), tokens=10), 1))


def test_ollama_cuts_a_plain_client_in_silence_and_not_tinytalk(ollama, ollama_url):
    messages = [{"role": message.role, "content": message.text} for message in TOO_LONG]
    options = {"num_ctx": WINDOW, "num_predict": 1}
    body = {"model": OLLAMA_MODEL, "messages": messages, "stream": False, "options": options}
    plain = httpx.post(f"{ollama_url}/api/chat", json=body, timeout=300, trust_env=False)
    assert plain.status_code == 200
    assert plain.json()["prompt_eval_count"] <= WINDOW < ollama.render(TOO_LONG).tokens
    with pytest.raises(ModelError, match="do not fit"):
        ask(ollama, TOO_LONG)


def test_ollama_is_recognised_behind_its_openai_address(ollama_url):
    with closing(open_model(f"{ollama_url}/v1", window=WINDOW)) as model:
        assert model.info.name == f"ollama:{OLLAMA_MODEL}:latest"


def test_a_model_that_ollama_lacks_is_named_with_the_way_to_get_it(ollama_url, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama_url)
    with pytest.raises(ModelError, match=f"ollama pull absent.*{OLLAMA_MODEL}"):
        open_model("ollama:absent")


def test_a_window_above_the_servers_is_lowered_with_a_notice(llama_url):
    said = []
    with closing(open_model(llama_url, window=4096, report=said.append)) as model:
        assert model.info.window == WINDOW
    assert "not 4,096" in said[-1].text


def test_reading_ahead_warms_the_servers_cache(llama_server):
    soul = system("You keep bees on a hill above the town, and you answer every question with patience.")
    llama_server.read_ahead([soul])
    assert ask(llama_server, [soul, user("Hello")]).finished.evaluated_tokens < 10


def test_parallel_replies_do_not_overfill_a_shared_cache(llama_server):
    assert llama_server.info.slots == 2
    with ThreadPoolExecutor(2) as pool:
        replies = list(
            pool.map(lambda word: ask(llama_server, [system(word), user(f"{word} " * 280)], 4), ["one", "two"])
        )
    assert [reply.finished.warnings for reply in replies] == [(), ()]
