"""Questions under the reply that one key answers: a conflict to settle, offers to keep, a reply to try again."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.content import Content

from tinytalk.errors import TinyTalkError
from tinytalk.tui.display import MUTED, UNEASY, WARNING, Hints, key_hint, one_line, plain, stacked
from tinytalk.tui.jobs import job
from tinytalk.tui.session_bridge import CommandAsked, SessionBridge

if TYPE_CHECKING:
    from tinytalk.chat.result import Turn
    from tinytalk.chat.session import Session
    from tinytalk.memory.settle import OpenQuestion

_MOST_OFFERS_SHOWN = 8
_GAP = Content("   ")


@dataclass(frozen=True)
class _Choice:
    letter: str
    """It goes with Ctrl."""
    does: str
    command: str
    effect: str = ""


@dataclass(frozen=True)
class _Asked:
    text: Content
    choices: tuple[_Choice, ...] = ()
    hint: Content | None = None
    """For a key that works at any time."""


_TRY_AGAIN = _Asked(
    Content.styled("This reply does not keep to a memory.", f"bold {WARNING}"),
    hint=key_hint("^r", "try again", "screen.retry"),
)
_OFFER_OR_SAVE = _Asked(
    stacked(
        Content.styled("Should TinyTalk offer such things, or save them by itself?", "bold"),
        Content.styled("It offers unless you say otherwise; /autosave changes that later.", MUTED),
    ),
    (_Choice("s", "keep offering", "/autosave off"), _Choice("k", "save by itself", "/autosave on")),
)


class Questions(Hints):
    """Where two questions want one key, the upper has it, and the lower gets it once that is answered."""

    def __init__(self, link: SessionBridge) -> None:
        super().__init__()
        self.display = False
        self._link = link
        self._turn: Turn | None = None
        self._unsettled: tuple[str, ...] = ()
        self._first_offer = False
        self._choices: dict[str, _Choice] = {}

    def on_mount(self) -> None:
        self._link.vault_changed.subscribe(self, lambda _: self._follow_the_vault())

    async def ask_about(self, turn: Turn) -> None:
        from tinytalk.chat.offers import FIRST_OFFER

        self._turn = turn
        self._first_offer |= FIRST_OFFER in turn.notices
        if turn.memory and turn.memory.outcome in UNEASY:
            self._unsettled += turn.memory.ids
        await self._ask()

    def withdraw(self) -> None:
        self._turn, self._unsettled = None, ()
        self._draw([])

    def pass_over(self) -> None:
        """Typing on leaves offering as it is, and the person is not asked again."""
        self._first_offer &= not self.display

    def accepts(self, letter: object) -> bool:
        return letter in self._choices

    def answer(self, letter: str) -> None:
        if choice := self._choices.get(letter):
            self._first_offer &= choice not in _OFFER_OR_SAVE.choices
            self._turn = None
            self._draw([])
            self.post_message(CommandAsked(choice.command))

    @job(latest_only=True)
    async def _follow_the_vault(self) -> None:
        await self._ask()

    async def _ask(self) -> None:
        turn, ids = self._turn, self._unsettled
        if turn is None:
            return
        unsettled = await self._link.read(lambda session: _still_open(session, ids)) if ids else []
        if turn is self._turn:
            offers = dict(self._link.opened.conversation.offers)
            self._draw(
                [
                    *[_TRY_AGAIN] * any(done.failed for done in turn.enforced),
                    *map(_which_is_true, unsettled),
                    *([_whether_to_keep(offers)] if offers else []),
                    *[_OFFER_OR_SAVE] * self._first_offer,
                ]
            )

    def _draw(self, questions: Sequence[_Asked]) -> None:
        self._choices, shown = {}, []
        for question in questions:
            free = [choice for choice in question.choices if choice.letter not in self._choices]
            if free or not question.choices:
                self._choices |= {choice.letter: choice for choice in free}
                shown.append(stacked(question.text, *_key_lines(free, question.hint)))
        if more := len(questions) - len(shown):
            shown.append(plain(f"{more} more to answer", MUTED))
        self.update(Content("\n\n").join(shown))
        self.display = bool(questions)


def _key_lines(choices: Sequence[_Choice], hint: Content | None) -> Iterator[Content]:
    keys = [key_hint(f"^{each.letter}", each.does, f"screen.answer('{each.letter}')") for each in choices]
    if any(choice.effect for choice in choices):
        for key, choice in zip(keys, choices, strict=True):
            yield Content.assemble(key, plain(f": {choice.effect}", MUTED))
    else:
        yield _GAP.join([*keys, *([hint] if hint else [])])


def _still_open(session: Session, ids: Sequence[str]) -> list[OpenQuestion]:
    found: dict[str, OpenQuestion] = {}
    for memory in filter(None, map(session.memory.get, ids)):
        with suppress(TinyTalkError):
            found |= {question.new.id: question for question in session.memory.open_questions(memory)}
    return list(found.values())


def _which_is_true(question: OpenQuestion) -> _Asked:
    from tinytalk.domain.memory import Status
    from tinytalk.tui.labels import effects_of_answers

    unfinished = question.new.status is Status.PENDING
    text = "This update is unfinished." if unfinished else "Not settled. Which is true now?"
    keys = (
        {"new": ("s", "finish it"), "old": ("x", "discard it")}
        if unfinished
        else {"new": ("s", "keep the new"), "old": ("x", "keep the old"), "both": ("k", "keep both")}
    )
    effects = effects_of_answers(question)
    choices = (_Choice(*key, f"/settle {side} {question.new.id}", effects[side]) for side, key in keys.items())
    return _Asked(Content.styled(text, f"bold {WARNING}"), tuple(choices))


def _whether_to_keep(offers: Mapping[int, str]) -> _Asked:
    """The keys answer only the offers that are shown."""
    shown = dict(list(offers.items())[:_MOST_OFFERS_SHOWN])
    if len(offers) == 1:
        text, how_many, review = Content.assemble(("Remember this?  ", "bold"), one_line(*shown.values())), "", "edit"
    else:
        lines = [Content.assemble((f"{number}. ", MUTED), one_line(words)) for number, words in shown.items()]
        if more := len(offers) - len(shown):
            lines.append(plain(f"and {more:,} more after these", MUTED))
        text = stacked(Content.styled("Remember these?", "bold"), *lines)
        how_many, review = " these" if more else " all", "choose or edit"
    numbers = " ".join(map(str, shown))
    choices = (
        _Choice("s", f"save{how_many}", f"/keep {numbers}"),
        _Choice("x", f"dismiss{how_many}", f"/dismiss {numbers}"),
    )
    return _Asked(text, choices, key_hint("f3", review, "screen.review"))
