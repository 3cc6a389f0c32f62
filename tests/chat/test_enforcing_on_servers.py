import os
from contextlib import ExitStack, closing
from unittest.mock import patch

import pytest

from scripts import real_servers
from tinytalk.chat.enforcing import held
from tinytalk.domain.memory import Memory
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.models.backend import Message, Role, Words
from tinytalk.models.chat import open_model
from tinytalk.models.download.fetch import get_model
from tinytalk.prompt.holding import Action, Hold
from tinytalk.prompt.rules import rules_for

ASK = "Describe the sun."


@pytest.fixture(params=["llama-server", "ollama"])
def served(request, tmp_path):
    if not real_servers.installed(request.param):
        pytest.skip(f"{request.param} is not on PATH")
    gguf = get_model("smollm2-135m")
    with ExitStack() as stack:
        if request.param == "ollama":
            url = stack.enter_context(real_servers.ollama(gguf, tmp_path, 1))
            stack.enter_context(patch.dict(os.environ, OLLAMA_HOST=url.removeprefix("http://")))
            spec = f"ollama:{real_servers.OLLAMA_MODEL}"
        else:
            spec = f"{stack.enter_context(real_servers.llama_server(gguf, 512, 1))}/v1/"
        yield stack.enter_context(closing(open_model(spec, window=512, threads=1)))


@pytest.mark.slow
def test_a_real_server_is_stopped_at_a_breach_and_goes_on_from_before_it(served):
    ban = Verdict(Memory(id="m", path="", text='Never say "sun".', owner="sam"), Reason.PINNED)
    hold = Hold(rules_for([ban], ASK), can_go_back=served.info.continues)
    prompt = served.render([Message(Role.USER, ASK)])

    def write(most, so_far, barred):
        return served.generate(prompt, most, temperature=0, opening=so_far, forbidden=barred)

    reply = "".join(event.text for event in held(write, hold, served, 16) if isinstance(event, Words))
    assert {done.action for done in hold.interventions} == {Action.KEPT_OUT}
    assert "sun" not in reply.lower().split()
    assert len(reply.split()) > 5, reply
