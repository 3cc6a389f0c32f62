"""The model's words on their way to a client."""

from collections.abc import Sequence
from threading import Event

from tinytalk.chat.result import Happening, Listener
from tinytalk.models.backend import Words
from tinytalk.models.tools import Call
from tinytalk.text import Quoting


class Relay:
    """Ends the reply at the client's stop words, and keeps the model from forging one of TinyTalk's own lines."""

    def __init__(self, listen: Listener, stops: Sequence[str], stop: Event, *, verbatim: bool) -> None:
        self.sent = ""
        self.calls: list[Call] = []
        self.met_stop_words = False
        self._listen, self._stops, self._stop = listen, stops, stop
        self._quoting = None if verbatim else Quoting()
        self._held = ""

    def __call__(self, happening: Happening) -> None:
        if isinstance(happening, Call):
            self.calls.append(happening)
        elif not isinstance(happening, Words):
            self._listen(happening)
        elif not self.met_stop_words:
            text = self._held + happening.text
            if found := [at for words in self._stops if (at := text.find(words)) >= 0]:
                self.met_stop_words, self._held, ready = True, "", text[: min(found)]
                self._stop.set()
            else:
                open_ends = (at for at in range(len(text)) if any(s.startswith(text[at:]) for s in self._stops))
                sure = next(open_ends, len(text))
                ready, self._held = text[:sure], text[sure:]
            self._send(self._quoting.take(ready) if self._quoting else ready)

    def finish(self) -> None:
        self._send(self._quoting.take(self._held) + self._quoting.rest() if self._quoting else self._held)

    def _send(self, text: str) -> None:
        if text:
            self.sent += text
            self._listen(Words(text))
