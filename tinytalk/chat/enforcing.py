"""Having the model write a reply under its rules: stopping it at a breach, and sending it on from just before."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace

from tinytalk.models.backend import ChatModel, Ending, Finished, ModelError, Reading, Thought, Words
from tinytalk.models.tools import Call
from tinytalk.prompt.holding import Hold, Progress

Writing = Iterator[Reading | Thought | Words | Call | Finished]
Write = Callable[[int, str, tuple[str, ...]], Writing]
"""Takes the most tokens, the reply so far, and what must not come next."""


def held(write: Write, hold: Hold, model: ChatModel, reserve: int) -> Writing:
    """One reply as the person is to see it, however many tries it takes. Nothing that is yielded is taken back."""
    thinking: Hold | None = None
    if hold.text:
        yield Words(hold.text)
    with _closing(_tries(write, hold, model, reserve)) as happenings:
        for happening in happenings:
            if isinstance(happening, Thought):
                thinking = thinking or hold.for_thinking()
                if shown := thinking.take(happening.text).shown:
                    yield Thought(shown)
                continue
            if thinking and (rest := thinking.take("", ended=True).shown):
                yield Thought(rest)
            thinking = None
            yield happening


def _tries(write: Write, hold: Hold, model: ChatModel, reserve: int) -> Writing:
    barred, read = tuple[str, ...](), None
    while True:
        kept = model.count(hold.text) if hold.text else 0
        progress, finished = Progress(), None
        try:
            with _closing(write(max(1, reserve - kept), hold.text, barred)) as writing:
                for happening in writing:
                    if isinstance(happening, Finished):
                        finished, progress = happening, _last(hold, happening.ending)
                    elif isinstance(happening, Words):
                        progress = hold.take(happening.text)
                    else:
                        if isinstance(happening, Thought) or not barred:
                            read = happening.total if isinstance(happening, Reading) else read
                            yield happening
                        continue
                    if progress.shown:
                        yield Words(progress.shown)
                    if progress.barred or progress.finished:
                        break
        except ModelError:
            if rest := _last(hold, Ending.FAILED).shown:
                yield Words(rest)
            raise
        if finished and not barred:
            read = finished.evaluated_tokens
        if not (barred := progress.barred):
            break
    finished = finished or Finished(Ending.FAILED, 0, model.count(hold.text) - kept)
    yield replace(
        finished,
        ending=Ending.COMPLETE if progress.finished else finished.ending,
        evaluated_tokens=finished.evaluated_tokens if read is None else read,
        written_tokens=kept + finished.written_tokens,
    )


def _last(hold: Hold, ending: Ending) -> Progress:
    """A person who stops a reply is not shown what was still being held back."""
    if ending is Ending.STOPPED:
        return Progress()
    hold.can_go_back &= ending is not Ending.FAILED
    return hold.take("", ended=True)


@contextmanager
def _closing(writing: Writing) -> Iterator[Writing]:
    try:
        yield writing
    finally:
        if isinstance(writing, Generator):
            writing.close()
