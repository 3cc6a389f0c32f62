"""What a real server cannot be made to do on demand."""

import json
from contextlib import ExitStack, closing
from threading import Event

import pytest

from tests.models.parts import ask, serving, system, user
from tinytalk.models.backend import Ending, ModelError, Thought
from tinytalk.models.chat import open_model
from tinytalk.models.servers.connect import ollama_address
from tinytalk.models.servers.endpoint import Endpoint, is_this_machine
from tinytalk.models.servers.layout import Layout

ONE_MODEL = {"/v1/models": {"data": [{"id": "m"}]}}
HELLO = [user("Hello there, how are you today?")]


def delta(finish=None, **fields):
    return {"choices": [{"delta": fields, "finish_reason": finish}]}


@pytest.fixture
def received():
    return []


@pytest.fixture
def server(received):
    """A route gives an object, a list of events, a status, or a function that is left to answer."""

    def start(routes):
        def answer(request):
            if request.command == "POST":
                received.append(json.loads(request.rfile.read(int(request.headers["Content-Length"]))))
            route = routes.get(request.path.partition("?")[0], 404)
            if callable(route):
                return route(request)
            request.begin(route if isinstance(route, int) else 200)
            events = (
                "".join(f"data: {json.dumps(e, ensure_ascii=False)}\n\n" for e in route)
                if isinstance(route, list)
                else ""
            )
            return request.wfile.write((json.dumps(route) if isinstance(route, dict) else events).encode())

        return stack.enter_context(serving(answer))

    with ExitStack() as stack:
        yield start


def reply_from(server, events, messages=HELLO, **options):
    with closing(open_model(server(ONE_MODEL | {"/v1/chat/completions": events}), window=2048)) as model:
        assert model.info.counting == "a pessimistic estimate"
        return ask(model, messages, 10, **options)


def test_an_unknown_window_is_asked_for_and_never_guessed(server):
    with pytest.raises(ModelError, match="--window"):
        open_model(server(ONE_MODEL))


def test_a_window_that_the_server_lists_is_used(server):
    url = server({"/v1/models": {"data": [{"id": "a"}, {"id": "b", "max_model_len": 3000}]}, "/props": {"error": "no"}})
    with closing(open_model(f"{url}#b")) as model:
        assert model.info.window == 3000


def test_thinking_is_split_off_in_either_form_and_markers_are_guarded(server, received):
    events = [
        delta(reasoning_content="a"),
        delta(content="<think>b</think>Hi\u2028"),
        delta("stop"),
        {"usage": {"prompt_tokens": 20}},
    ]
    reply = reply_from(server, events, [user("<|eot_id|> [INST] <b>")])
    assert (reply.text, reply.events[:2], reply.finished.warnings) == ("Hi\u2028", [Thought("a"), Thought("b")], ())
    assert received[0]["messages"][0]["content"] == "<\u200b|eot_id|> [\u200bINST] <b>"


@pytest.mark.parametrize(
    ("usage", "warning"),
    [({"prompt_tokens": 3}, "MAY NOT HAVE ARRIVED"), ({"prompt_tokens": 900}, "budget is low"), (None, "did not say")],
)
def test_the_servers_count_is_checked_against_an_estimate_too(server, usage, warning):
    assert warning in reply_from(server, [delta("stop", content="Hi"), {"usage": usage}]).finished.warnings[0]


@pytest.mark.parametrize("count", ["20", 20.0, " 20 "])
def test_a_count_that_is_not_sent_as_an_integer_is_still_a_count(server, count):
    usage = {"prompt_tokens": count, "completion_tokens": "2", "prompt_tokens_details": {"cached_tokens": "5"}}
    finished = reply_from(server, [delta("stop", content="Hi"), {"usage": usage}]).finished
    assert (finished.evaluated_tokens, finished.written_tokens, finished.warnings) == (15, 2, ())


@pytest.mark.parametrize("count", ["many", [], "nan", "inf", -3, True])
def test_a_count_that_is_no_number_is_taken_as_missing(server, count):
    events = [delta("stop", content="Hi"), {"usage": {"prompt_tokens": count}}]
    assert "did not say" in reply_from(server, events).finished.warnings[0]


def test_lm_studios_window_is_the_one_that_the_model_was_loaded_with(server):
    entry = {"key": "m", "max_context_length": 131072, "loaded_instances": []}
    url = server(ONE_MODEL | {"/api/v1/models": {"models": [{"key": "other"}, entry]}})
    with pytest.raises(ModelError, match="--window"):
        open_model(url)
    entry["loaded_instances"].append({"id": "m", "config": {"context_length": 4096}})
    with closing(open_model(url)) as model:
        assert model.info.window == 4096


def test_a_server_that_cannot_go_on_from_an_opening_says_so(server):
    with pytest.raises(ModelError, match="cannot go on"):
        reply_from(server, [], opening="Well,")


def test_a_reply_spent_on_thinking_says_so(server):
    assert "--max-reply" in reply_from(server, [delta("length", reasoning="hm")]).finished.warnings[-1]


@pytest.mark.parametrize(
    ("events", "message"),
    [
        ([delta(content="Hi")], "lost in mid-reply"),
        (lambda request: request.begin(content_length=99), "lost in mid-reply"),
        ([{"error": {"message": "out of memory"}}], "out of memory"),
        ([{"choices": [7]}], "not that of a model server"),
        (500, "HTTP 500"),
    ],
)
def test_a_reply_that_fails_gets_a_clear_message(server, events, message):
    with pytest.raises(ModelError, match=message):
        reply_from(server, events)


def test_a_stop_hangs_up_on_a_server_that_has_not_begun(server):
    stop, hung_up = Event(), Event()

    def silent(request):
        stop.set()
        request.rfile.read()
        hung_up.set()

    assert reply_from(server, silent, stop=stop).finished.ending is Ending.STOPPED
    assert hung_up.wait(30)


@pytest.mark.parametrize(
    ("models", "message"),
    [
        (503, "still loading"),
        (401, "TINYTALK_API_KEY"),
        (404, "not that of a model server"),
        (200, "not that of a model server"),
        ({"data": 7}, "not that of a model server"),
        ({"data": []}, "has no model"),
        ({"data": [{"id": "a"}, {"id": "b"}]}, "one of: a, b"),
    ],
)
def test_a_server_that_is_not_ready_says_why(server, models, message):
    with pytest.raises(ModelError, match=message):
        open_model(server({"/v1/models": models}), window=2048)


def test_a_server_that_is_down_says_how_to_start_it(monkeypatch):
    with serving(print) as gone:
        monkeypatch.setenv("OLLAMA_HOST", gone)
    with pytest.raises(ModelError, match=r"\(connection refused\). Run `ollama serve`"):
        open_model("ollama:m")


@pytest.mark.parametrize("spec", ["http://", "http://127.0.0.1:99999", "http://127.0.0.1:port", "ollama:"])
def test_a_malformed_address_is_refused(spec):
    with pytest.raises(ModelError, match=r"Write it as|needs a model"):
        open_model(spec)


@pytest.mark.parametrize(
    ("name", "shown"), [("big:120b-cloud", {}), ("alias", {"remote_host": "https://ollama.com:443"})]
)
def test_a_cloud_model_behind_ollama_is_remote_and_is_sent_nothing_early(server, received, monkeypatch, name, shown):
    monkeypatch.setenv("OLLAMA_HOST", server({"/api/show": shown}))
    with closing(open_model(f"ollama:{name}", window=4096)) as model:
        model.read_ahead([system("A secret")])
        model.render([user("A secret")])
        assert model.info.remote_host == "ollama.com"
    assert "secret" not in str(received)


def test_an_ollama_that_cannot_show_its_page_is_estimated_with_a_notice(server, monkeypatch):
    shown = {"model_info": {"general.architecture": "x", "x.context_length": 131072}}
    monkeypatch.setenv("OLLAMA_HOST", server({"/api/show": shown, "/api/chat": {"done": True}}))
    said = []
    with closing(open_model("ollama:m", report=said.append)) as model:
        assert (model.info.window, model.info.counting) == (8192, "a pessimistic estimate")
    assert "estimated" in said[-1].text


def test_a_template_that_drops_the_system_message_is_refused():
    with pytest.raises(ModelError, match="leaves out system"):
        Layout(lambda messages, _: messages[-1].text, "m").page([system("Soul"), user("Hi")])


@pytest.mark.parametrize("treat", [str, str.strip, str.lstrip])
def test_the_page_is_trimmed_as_the_server_would_trim_it(treat):
    def render(messages, _think=False):
        return "".join(f"<{message.role}>{treat(message.text)}" for message in messages)

    messages = [system(" Soul\n"), user("\n\\1 \ue0000\ue001 ")]
    assert Layout(render, "m").page(messages) == render(messages)


@pytest.mark.parametrize(
    ("host", "local"),
    [
        *((host, True) for host in ("localhost", "127.0.0.2", "::1", "::ffff:127.0.0.1", "0.0.0.0")),
        *((host, False) for host in ("192.0.2.7", "localhost.example.org", "127.0.0.1.example.org")),
    ],
)
def test_only_loopback_is_this_machine(host, local):
    assert is_this_machine(host) is local


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":9000", "http://127.0.0.1:9000"),
        ("::1", "http://[::1]:11434"),
        ("[::1]:9000", "http://[::1]:9000"),
        ("https://box.example.org", "https://box.example.org"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(written, url):
    assert ollama_address(written) == url


@pytest.mark.parametrize("url", ["http://[bad", "http://local host:8080"])
def test_a_host_that_cannot_be_a_name_is_refused_before_any_request(url):
    with pytest.raises(ModelError, match="not a server's address"):
        Endpoint(url)


@pytest.mark.parametrize(
    ("spec", "prefix"), [("localhost:8080", "http://"), ("127.0.0.1:8080/v1", "http://"), ("qwen3:4b", "ollama:")]
)
def test_a_servers_model_without_its_prefix_is_shown_with_it(spec, prefix):
    with pytest.raises(ModelError, match=f"write it as {prefix}{spec}"):
        open_model(spec)
