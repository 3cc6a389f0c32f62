"""A GGUF run by llama.cpp in a child process."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty
from threading import Event
from typing import Any

from tinytalk.models.backend import (
    Ending,
    Finished,
    Message,
    ModelError,
    ModelInfo,
    Prompt,
    Reading,
    Role,
    Thought,
    Words,
    check_continuation,
    check_fit,
    well_formed,
)
from tinytalk.models.llama.worker_client import Line, Load, WorkerClient, checked
from tinytalk.models.template import CHATML, Template
from tinytalk.models.thinking import ONLY_THOUGHT, Thinking, way_to_reply
from tinytalk.progress import Notice, Report, ignore
from tinytalk.text import SENTENCE_ENDS

# Halves of surrogate pairs: they pass through a template, and a guarded message never holds one.
_WEDGE, _NEXT_MESSAGE = "\ud800", "\ud801"
_STOP_POLL_SECONDS = 0.05


def _check_header(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise ModelError(f"{path} cannot be read: {error.strerror}. Check the path and its permissions.") from None
    if magic != b"GGUF":
        raise ModelError(f"{path} is not a GGUF model. Give a .gguf file, or a name from `tinytalk models list`.")


class Embedded:
    def __init__(
        self, name: str, load: Load, *, think: bool = False, substitution: str | None = None, report: Report = ignore
    ) -> None:
        _check_header(Path(load.path))
        self._worker, self._think = WorkerClient(name, load), think
        facts = self._worker.facts
        try:
            self._template = _template(name, facts, report)
        except ModelError:
            self.close()
            raise
        window, trained = facts["window"], facts["trained"]
        if load.window is None:
            source = "the model's metadata" if window == trained else f"capped for this machine, from {trained:,}"
        elif window > trained > 0:
            source = f"--window, above the {trained:,} it was trained for"
            report(Notice(f"{name} was trained for {trained:,} tokens, not {window:,}. Past that, its replies decay."))
        else:
            source = "--window"
        if facts["gpu_refused"]:
            report(Notice(f"{name} did not fit on the GPU, so it runs on the CPU."))
        self.info = ModelInfo(
            name=name,
            window=window,
            window_source=source,
            counting="the model's tokenizer",
            slots=facts["slots"],
            substitution=substitution,
            continues=facts["can_go_back"],
        )
        self._can_go_back = facts["can_go_back"]
        """A recurrent or hybrid model cannot take a token back, so it must read nothing ahead that may be wrong."""
        self._replied = False
        self._preamble = "", ""
        """The latest prompt, and the thinking that came before its reply, which a continuation goes on from."""

    @property
    def pid(self) -> int:
        return self._worker.pid

    def count(self, text: str) -> int:
        return len(self._worker.tokenize(self._worker.markers.guard(text, _WEDGE), _WEDGE))

    def render(self, messages: Sequence[Message], *, brief: bool = False) -> Prompt:
        think = self._think and not brief
        page = self._template.render(self._guarded(messages), think=think)
        return Prompt(tuple(messages), page.replace(_WEDGE, ""), len(self._worker.tokenize(page, _WEDGE)), think)

    def tokens(self, messages: Sequence[Message], *, think: bool = False) -> list[int]:
        """What the model is handed for these messages."""
        return self._worker.tokenize(self._template.render(self._guarded(messages), think=think), _WEDGE)

    def held(self) -> list[list[int]]:
        """The tokens in each slot's cache, once the work in hand is done."""
        return list(self._worker.process().ask({"do": "held"})["held"])

    def _guarded(self, messages: Sequence[Message]) -> list[Message]:
        return [replace(m, text=self._worker.markers.guard(m.text, _WEDGE)) for m in messages]

    def _opening(self, messages: Sequence[Message], start: str = "") -> list[int]:
        """The tokens before a next user message, and those of its `start`."""
        *earlier, last = self._guarded([*messages, Message(Role.USER, start)])
        page = self._template.render([*earlier, replace(last, text=last.text + _NEXT_MESSAGE)], think=self._think)
        return self._worker.tokenize(page.partition(_NEXT_MESSAGE)[0], _WEDGE)

    def _reuse(self, earlier: Sequence[Message]) -> Line:
        """Only the turns between the system message and the new message may be kept by shifting."""
        system = [message for message in earlier[:1] if message.role is Role.SYSTEM]
        movable = [len(self._opening(system)), len(self._opening(earlier))]
        return {"system": "".join(message.text for message in system), "movable": movable}

    def generate(
        self,
        prompt: Prompt,
        max_tokens: int,
        *,
        stop: Event | None = None,
        schema: Mapping[str, Any] | None = None,
        temperature: float | None = None,
        opening: str = "",
        forbidden: Sequence[str] = (),
    ) -> Iterator[Reading | Thought | Words | Finished]:
        tokens = self.tokens(prompt.messages, think=prompt.thinks)
        check_fit(len(tokens), max_tokens, self.info)
        order = {"do": "reply", "tokens": tokens, "room": max_tokens, "schema": schema, "temperature": temperature}
        thinking = Thinking("" if schema else prompt.text)
        continued = False
        if opening or forbidden:
            check_continuation(self.info, with_schema=schema is not None)
            asked, preamble = self._preamble
            preamble = preamble if asked == prompt.text else way_to_reply(prompt.text)
            order |= {"opening": preamble + well_formed(opening), "forbidden": list(forbidden)}
            if continued := bool(opening or preamble):
                thinking = Thinking.over()
        ending, evaluated, written, self._replied = None, 0, 0, True
        with self._worker.process().conversation(order | self._reuse(prompt.messages[:-1])) as answers:
            while not ending:
                if stop and stop.is_set():
                    ending = Ending.STOPPED
                    break
                try:
                    line = checked(answers.get(timeout=_STOP_POLL_SECONDS))
                except Empty:
                    continue
                if "read" in line:
                    evaluated = line["read"]
                    yield Reading(evaluated, line["of"])
                else:
                    ending, written = line["ending"] and Ending(line["ending"]), line["written"]
                    pieces = list(thinking.feed(line["text"]))
                    if thinking.preamble is not None and not continued:
                        self._preamble = prompt.text, thinking.preamble
                    yield from pieces
        yield from thinking.flush()
        warnings = self._worker.take_warnings()
        if ending is Ending.CUT and thinking.unfinished:
            warnings.append(ONLY_THOUGHT)
        yield Finished(ending, evaluated, written, tuple(warnings))

    def chance_of_no(self, prompt: Prompt, stop: Event | None = None) -> float:
        tokens = self.tokens(prompt.messages)
        check_fit(len(tokens), 1, self.info)
        weighed = [self._worker.tokenize(word)[0] for word in ("No", "no", "Yes", "yes")]
        order = {"do": "reply", "tokens": tokens, "room": 1, "schema": None, "temperature": 0, "weigh": weighed}
        with self._worker.process().conversation(order | self._reuse(prompt.messages[:-1])) as answers:
            while not (stop and stop.is_set()):
                with suppress(Empty):
                    if "shares" in (line := checked(answers.get(timeout=_STOP_POLL_SECONDS))):
                        return float(sum(line["shares"][:2]))
        return 0.0

    def read_ahead(self, messages: Sequence[Message]) -> None:
        self.read_start([*messages, Message(Role.USER, "")])

    def read_start(self, messages: Sequence[Message]) -> None:
        *earlier, start = messages
        text = start.text if self._can_go_back else ""
        self._read(lambda: {"tokens": self._opening(earlier, text)} | self._reuse(earlier))

    def read_draft(self, prompt: Prompt, typed: str) -> None:
        def order() -> Line:
            *earlier, last = prompt.messages
            typed_to = len(self._opening(earlier, "".join(last.text.rpartition(typed)[:2])))
            tokens = self.tokens(prompt.messages, think=prompt.thinks)
            # Enter is likely to come next, and one pass is quicker than two.
            typed_to = len(tokens) if typed.endswith(SENTENCE_ENDS) else typed_to
            return {"tokens": tokens, "typed_to": typed_to} | self._reuse(earlier)

        if self._can_go_back:
            self._read(order)

    def _read(self, make_order: Callable[[], Line]) -> None:
        # Whatever is wrong is reported by the real call, to which this is only a head start.
        with suppress(ModelError):
            if self._worker.alive and 0 < len((order := make_order())["tokens"]) < self.info.window:
                self._worker.tell_if_alive({"do": "read_ahead"} | order)

    def start_from(self, file: Path) -> None:
        self._worker.tell_if_alive({"do": "start_from", "file": str(file)})

    def save_cache(self, file: Path, stamp: str, messages: Sequence[Message]) -> None:
        if not (self._can_go_back and self._replied and self._worker.alive):
            return
        if 0 < len(tokens := self._opening(messages)) < self.info.window:
            order = {"do": "save", "file": str(file), "stamp": stamp, "tokens": tokens}
            self._worker.process().ask(order | self._reuse(messages))

    def forget(self) -> None:
        self._preamble, self._replied = ("", ""), False
        self._worker.forget_tokens()
        self._worker.tell_if_alive({"do": "forget"})

    def close(self) -> None:
        self._worker.close()


def _template(name: str, facts: Line, report: Report) -> Template:
    source = facts["template"]
    if not source.strip():
        if "<|im_start|>" not in facts["markers"]:
            raise ModelError(f"{name} has no chat template, so it is not made for chat. Use its Instruct version.")
        report(Notice(f"{name} has no chat template. Its vocabulary has ChatML's markers, so ChatML is used."))
        source = CHATML
    return Template(source, model=name, bos=facts["bos"], eos=facts["eos"], add_bos=facts["add_bos"])
