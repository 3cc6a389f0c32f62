"""Tools in each real server's own shapes. The small model is given a template that has them."""

from contextlib import closing, contextmanager

import pytest

from scripts import real_servers
from tests.models.parts import assistant, user
from tinytalk.models.chat import open_model
from tinytalk.models.servers.served import Served
from tinytalk.models.tools import Call, Tools
from tinytalk.prompt.tools import WithTools

pytestmark = pytest.mark.slow
CLOCK = {"type": "function", "function": {"name": "get_time", "parameters": {"type": "object", "properties": {}}}}
JINJA = """{% if tools %}<|im_start|>system
<tools>{{ tools | tojson }}</tools><|im_end|>
{% endif %}{% for m in messages %}<|im_start|>{{ m.role }}
{{ m.content or "" }}{% for c in m.tool_calls or [] %}<tool_call>
{"name": "{{ c.function.name }}", "arguments": {{ c.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""
GO = """{{ if .Tools }}<|im_start|>system
<tools>{{ .Tools }}</tools><|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""


@contextmanager
def served(program, gguf, folder):
    if not real_servers.installed(program):
        pytest.skip(f"{program} is not on PATH")
    if program == "ollama":
        server = real_servers.ollama(gguf, folder, 1, f'TEMPLATE """{GO}"""')
    else:
        server = real_servers.llama_server(gguf, 1024, 1, "--chat-template", JINJA)
    with server as url, closing(open_model(url, window=1024)) as model:
        yield model


def reply(model, tools, room, shown=()):
    prompt = WithTools(model, tools).render([*shown, user("What time is it?")])
    return list(model.generate(prompt, room, temperature=0))


@pytest.mark.parametrize("program", ["ollama", "llama-server"])
def test_tools_and_their_results_arrive_within_the_count(program, gguf, tmp_path):
    with served(program, gguf, tmp_path) as model:
        assert model.info.calls_tools
        result = Call("c1", "get_time", "{}", "It is noon. " * 20)
        *_, finished = reply(model, Tools((CLOCK,), used=(result,)), 1)
        assert finished.warnings == ()
        assert finished.evaluated_tokens > model.count(result.result) + model.count(Tools((CLOCK,)).described()) // 2


@pytest.mark.parametrize("program", ["ollama", "llama-server"])
def test_a_call_comes_back(program, gguf, tmp_path, monkeypatch):
    """The small model only copies the calls that it is shown, so here their markers go unguarded."""
    monkeypatch.setattr(Served, "_guard", lambda _, text: text)
    with served(program, gguf, tmp_path) as model:
        shown = [
            user("What time is it?"),
            assistant('<tool_call>\n{"name": "get_time", "arguments": {}}\n</tool_call>'),
        ]
        events = reply(model, Tools((CLOCK,)), 60, shown * 3)
    assert [(each.name, each.arguments) for each in events if isinstance(each, Call)] == [("get_time", "{}")], events
