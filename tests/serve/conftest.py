import threading
from dataclasses import replace

import httpx
import openai
import pytest

from tests.household import Saying
from tinytalk.chat.clients.session import ClientSession
from tinytalk.serve.access import Access
from tinytalk.serve.desk import Desk
from tinytalk.serve.server import ApiServer, listen, url_of
from tinytalk.settings import load_settings

KEY = "a-key-for-tests"


class Service:
    """The real server on loopback, with the official client."""

    def __init__(self, home, model, /, *, waiting=32, hosts=(), origins=(), **settings):
        usual = load_settings(vault=home.root, user="sam", max_reply=8, second_step=False)
        self.model, self.session = model, ClientSession(replace(usual, **settings))
        self.session.take_notices()
        if model:
            self.session.models.switch(model)
        self._socket = listen("127.0.0.1", 0)
        self.url, self.key, self.desk = url_of(self._socket), KEY, Desk(self.session, waiting)
        self._server = ApiServer(self.desk, Access(KEY, frozenset(hosts), frozenset(origins)))
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],))
        self._thread.start()
        self.client = openai.OpenAI(base_url=self.url, api_key=KEY, max_retries=0)
        self.http = httpx.Client(base_url=self.url, headers={"Authorization": f"Bearer {KEY}"}, timeout=120)

    def ask(self, *texts, system=None, **options):
        """The texts are the user's and the assistant's by turns."""
        messages = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]
        messages[:0] = [{"role": "system", "content": system}] if system else []
        return self.client.chat.completions.create(model="tinytalk", messages=messages, **options)

    def say(self, *texts, **options):
        return self.ask(*texts, **options).choices[0].message.content

    def memories(self):
        return sorted(memory.text for memory in self.session.memory.scan())

    def close(self):
        self.client.close()
        self.http.close()
        self._server.should_exit = True
        self._thread.join()
        self.session.close()


@pytest.fixture
def start(home, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    started = []
    yield lambda model, /, **options: started.append(Service(home, model, **options)) or started[-1]
    for service in started:
        service.close()


@pytest.fixture
def service(start, small_model):
    return start(small_model)


@pytest.fixture
def scripted(start, small_model):
    """For tests of what surrounds a reply."""
    return start(Saying(small_model, "Very well."))
