"""What later versions of Ollama do differently, on a mock with a real vocabulary."""

import json
from contextlib import ExitStack, closing

import pytest

from tests.models.parts import ask, serving, user
from tinytalk.models.backend import Thought, Words
from tinytalk.models.chat import open_model

LETTERS = ["▁", *"abcdefghijklmnopqrstuvwxyz"]
TOKENS = ["<unk>", "<bos>", "<eos>", *(f"<0x{byte:02X}>" for byte in range(256)), *LETTERS, "ab"]
VOCABULARY = {
    "tokenizer.ggml.model": "llama",
    "tokenizer.ggml.pre": "gemma4",
    "tokenizer.ggml.tokens": TOKENS,
    "tokenizer.ggml.token_type": [2, 3, 3, *[6] * 256, *[1] * (len(LETTERS) + 1)],
    "tokenizer.ggml.scores": [0.0] * len(TOKENS),
    "tokenizer.ggml.merges": ["a b"],
    "tokenizer.ggml.bos_token_id": 1,
    "tokenizer.ggml.eos_token_id": 2,
    "tokenizer.ggml.add_bos_token": True,
}


@pytest.fixture
def ollama(monkeypatch, tmp_path):
    def start(*, opening_tokens, think=False):
        def answer(request):
            body = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
            request.begin()
            if request.path == "/api/show":
                return request.wfile.write(
                    json.dumps({"model_info": VOCABULARY, "capabilities": ["thinking"]}).encode()
                )
            thinks = body.get("think", True)
            page = "".join(message["content"] for message in body["messages"]) + ("" if thinks else "quiet")
            line = {
                "_debug_info": {"rendered_template": f"<bos>{page}"},
                "message": {"thinking": "hm"} if thinks else {"content": "yes"},
                "done": True,
                "prompt_eval_count": opening_tokens + len(page.replace("ab", "x")),
            }
            return request.wfile.write(json.dumps(line).encode())

        monkeypatch.setenv("OLLAMA_HOST", stack.enter_context(serving(answer)))
        return stack.enter_context(closing(open_model("ollama:m", window=512, think=think)))

    monkeypatch.setenv("TINYTALK_MODELS_DIR", str(tmp_path))
    with ExitStack() as stack:
        yield start


@pytest.mark.parametrize(("opening_tokens", "warned"), [(2, False), (1, False), (0, True)])
def test_a_doubled_opening_token_may_be_dropped_but_nothing_more(ollama, opening_tokens, warned):
    assert bool(ask(ollama(opening_tokens=opening_tokens), [user("a cab")], 200).finished.warnings) is warned


def test_a_model_thinks_only_when_that_is_turned_on_and_never_for_a_brief_job(ollama):
    usual = ask(ollama(opening_tokens=1), [user("hello")], 200)
    assert (usual.text, usual.finished.warnings) == ("yes", ())
    model = ollama(opening_tokens=1, think=True)
    assert Thought("hm") in ask(model, [user("hello")], 200).events
    *events, finished = model.generate(model.render([user("hello")], brief=True), 200)
    assert (events, finished.warnings) == ([Words("yes")], ())
