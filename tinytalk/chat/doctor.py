"""Proof that each stage between a file and the model works, on the real parts."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from tinytalk.chat.session import Session
from tinytalk.domain.memory import Memory, Snapshot, Soul
from tinytalk.domain.policy import Audience
from tinytalk.errors import TinyTalkError
from tinytalk.language.words import terms
from tinytalk.models.backend import Finished, Reading, Words
from tinytalk.progress import Report, Step
from tinytalk.prompt.fitting import fit
from tinytalk.prompt.page import Exchange, Page
from tinytalk.retrieve.memories.retriever import Retriever
from tinytalk.text import counted, quoted
from tinytalk.vault.health import check_repository

_PARAPHRASE = "Which physician should I see?"
_NEIGHBOURS = (
    "The doctor at the clinic is Dr. Amari.",
    "The bicycle needs new brake pads.",
    "Bins go out on Thursday.",
)
_FILLER = Exchange("Name a colour of the sea.", "The sea can be blue, grey or green.")
_TELLING = "I am allergic to walnuts. What can I bake?"
_RESERVE = 16


@dataclass(frozen=True)
class Stage:
    stage: str
    sound: bool
    detail: str


def examine(session: Session, report: Report) -> Iterator[Stage]:
    stages: dict[str, Callable[[Session, Report], str]] = {
        "git repository": _repository,
        "memory files": _files,
        "index and stored vectors": _index,
        "a paraphrase": _paraphrase,
        "the reader": _reader,
        "a full window": _full_window,
    }
    for stage, prove in stages.items():
        report(Step(f"Checking {stage}"))
        try:
            yield Stage(stage, True, prove(session, report))
        except TinyTalkError as error:
            yield Stage(stage, False, str(error))


def _repository(session: Session, _: Report) -> str:
    return check_repository(session.vault)


def _files(session: Session, _: Report) -> str:
    count = counted(len(session.memory.scan()), "memory", "memories")
    if faults := session.memory.faults():
        raise TinyTalkError(f"{counted(len(faults), 'fault')}, which tinytalk check lists. The first is {faults[0]}")
    return f"{count} can be read"


def _index(session: Session, report: Report) -> str:
    session.memory.index(report)
    if faults := session.memory.retriever.audit(session.vault.scan()):
        raise TinyTalkError(" ".join(faults))
    return "the index matches the files, and fresh embeddings match the stored ones"


def _paraphrase(session: Session, report: Report) -> str:
    loaded = session.memory.ready_retriever(report)
    memories = {
        f"m{n}": Memory(id=f"m{n}", path="", text=text, owner=session.vault.user) for n, text in enumerate(_NEIGHBOURS)
    }
    assert not set(terms(_PARAPHRASE)) & set(terms(_NEIGHBOURS[0]))
    if loaded.static is None:
        raise TinyTalkError("The static embedder did not load. tinytalk models get default fetches it again.")
    scratch = Retriever(None)
    scratch.use(loaded.static, loaded.encoder)
    selection = scratch.select(Snapshot(memories), Audience(session.vault.user), _PARAPHRASE)
    if not (selection.verdicts and selection.verdicts[0].sent and selection.verdicts[0].memory.id == "m0"):
        raise TinyTalkError(f"{quoted(_PARAPHRASE)} did not bring {quoted(_NEIGHBOURS[0])}.")
    return f"{quoted(_PARAPHRASE)} brings {quoted(_NEIGHBOURS[0])}, by {', '.join(selection.rankers)}"


def _reader(session: Session, report: Report) -> str:
    if fault := session.memory.reader(report).fault:
        raise TinyTalkError(fault)
    if not (found := session.memory.worth_keeping(_TELLING)):
        raise TinyTalkError(f"It found nothing to keep in {quoted(_TELLING)}. Install TinyTalk again.")
    return f"it finds {quoted(found[0])} in {quoted(_TELLING)}"


def _full_window(session: Session, report: Report) -> str:
    """A small model may fail to repeat the marker, so the proof is the count of what it read."""
    model = session.models.model(report)
    window, marker = model.info.window, str(1000 + secrets.randbelow(9000))
    page = Page(
        soul=Soul(f"The secret number is {marker}."),
        verdicts=(),
        history=(_FILLER,),
        today=session.audience().now,
        message="What is the secret number?",
        brief=True,
    )
    one, two = (model.render(replace(page, history=(_FILLER,) * n).messages()).tokens for n in (1, 2))
    turns = (window - _RESERVE - one) // (two - one) + 1
    prompt = fit(replace(page, history=(_FILLER,) * turns), model, window, _RESERVE).prompt
    model.forget()
    reply, read = "", 0
    # Left to open the reply itself, a reasoning model would spend all of it on thinking.
    opening = "The secret number is" if model.info.continues else ""
    room = _RESERVE // 2 if opening else _RESERVE
    for happening in model.generate(prompt, room, temperature=0, opening=opening):
        if isinstance(happening, Words):
            reply += happening.text
        elif isinstance(happening, Finished):
            if happening.warnings:
                raise TinyTalkError(" ".join(happening.warnings))
            read = happening.evaluated_tokens
        elif isinstance(happening, Reading):
            report(Step("Reading a full window", happening.done, happening.total, "tokens"))
    if marker not in prompt.text:
        raise TinyTalkError("The model's chat template leaves out the system message, which holds the soul.")
    repeated = "repeated it" if marker in reply else "did not repeat it, which is a limit of the model"
    took = f"took {prompt.tokens:,} of {window:,} tokens uncut ({read:,} read afresh)"
    return f"{model.info.name} {took} with a marker at the front, and {repeated}"
