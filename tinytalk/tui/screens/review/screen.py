"""A tab for each kind of thing that waits, and one key for each answer."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from tinytalk.chat.session import Session
from tinytalk.domain.memory import Memory
from tinytalk.language.statements import Statement
from tinytalk.memory.settle import OpenQuestion
from tinytalk.memory.tidying import LikelyPair
from tinytalk.text import counted
from tinytalk.tui.display import BAD, GOOD, MUTED, WARNING, Hints, key_hint, one_line, plain
from tinytalk.tui.jobs import job
from tinytalk.tui.screens.dialogs import Ask, Confirm
from tinytalk.tui.screens.full_screen import FullScreen
from tinytalk.tui.screens.review import decisions, tabs
from tinytalk.tui.screens.review.decisions import Decided
from tinytalk.tui.screens.review.tabs import Item, ReviewTab
from tinytalk.tui.session_bridge import Announced, CommandAsked, FilesChanged, SessionBridge
from tinytalk.tui.widgets.key_bar import KeyBar
from tinytalk.tui.widgets.pager import Pager
from tinytalk.tui.widgets.rows import Rows
from tinytalk.tui.widgets.title_bar import TitleBar
from tinytalk.vault.history.review import FileChange

_DIFF_STYLES = {"+": GOOD, "-": BAD, "@": "$text-secondary", "\\": MUTED}
_KEYS = {
    ReviewTab.OFFERS: (
        Binding("k", "keep_offer", "Keep"),
        Binding("e", "edit_offer", "Edit"),
        Binding("x", "dismiss_offer", "Dismiss"),
        Binding("K", "keep_offers", "Keep all"),
        Binding("X", "dismiss_offers", "Dismiss all"),
    ),
    ReviewTab.UNSETTLED: (
        Binding("n", "settle('new')", "Keep new"),
        Binding("o", "settle('old')", "Keep old"),
        Binding("b", "settle('both')", "Keep both"),
    ),
    ReviewTab.PROPOSED: (
        Binding("a", "decide('accept')", "Accept"),
        Binding("x", "decide('reject')", "Reject"),
        Binding("A", "decide_all('accept')", "Accept all"),
        Binding("X", "decide_all('reject')", "Reject all"),
    ),
    ReviewTab.CHANGES: (
        Binding("k", "keep_change", "Keep"),
        Binding("r", "revert", "Revert"),
        Binding("K", "keep_changes", "Keep all"),
    ),
    ReviewTab.PAIRS: (Binding("n", "keep_later", "Keep the later"), Binding("b", "keep_both", "Keep both")),
}
_FOOTER_ORDER = "kanoberxKAX"
_TAB_OF_ACTION = {key.action.partition("(")[0]: tab for tab, keys in _KEYS.items() for key in keys}


class ReviewScreen(FullScreen):
    """Once open, it never changes tabs by itself, since a key means different things in each."""

    AUTO_FOCUS = "Rows"
    BINDINGS: ClassVar[list[BindingType]] = [
        *sorted((key for keys in _KEYS.values() for key in keys), key=lambda key: _FOOTER_ORDER.index(key.key)),
        Binding("left", "step_tab(-1)", show=False, priority=True),
        Binding("right", "step_tab(1)", show=False, priority=True),
    ]

    def __init__(self, link: SessionBridge) -> None:
        super().__init__()
        self._link = link
        self._tab: ReviewTab | None = None
        self._waiting: dict[ReviewTab, Sequence[Item]] = {}
        self._answered: set[Hashable] = set()
        """Off the list at once, so that the next key finds the next item while this one is being written."""
        self._by_path: Mapping[str, Memory] = {}
        self.rows = Rows[Item](lambda item: tabs.row(item, self._by_path), tabs.identify)
        self._tabs = Hints(id="tabs")
        self._diff = Pager(style_of=lambda line: _DIFF_STYLES.get(line[:1], ""))
        self._texts = (Static(), Static())
        self._sides = Horizontal(*map(VerticalScroll, self._texts), id="sides")
        self._effects = Static(id="effects")
        self._subject = Container(self._diff, self._sides, self._effects, id="subject")
        self._outcome = Static(id="outcome")

    def compose(self) -> ComposeResult:
        yield TitleBar("Review")
        yield self._tabs
        yield Container(self.rows, self._subject, classes="split")
        yield self._outcome
        yield KeyBar()

    def on_mount(self) -> None:
        self._subject.display = self._outcome.display = False
        self._link.vault_changed.subscribe(self, lambda _: self._load())
        self._show()
        self._load()

    @job(latest_only=True)
    async def _load(self) -> None:
        waiting, self._by_path = await self._link.read(
            lambda session: (tabs.waiting(session), {memory.path: memory for memory in session.memory.known()})
        )
        self._waiting |= waiting
        if self._tab is None:
            self._tab = next((tab for tab, items in waiting.items() if items), ReviewTab.PAIRS)
            latest_offer = next(iter(self._link.opened.conversation.offers.values()), "")
            self._show(at=tabs.identify(Statement(latest_offer)))
        else:
            self._show()
        if self._tab is ReviewTab.PAIRS or ReviewTab.PAIRS not in self._waiting:
            self._waiting[ReviewTab.PAIRS] = await self._link.survey(lambda session: session.memory.likely_pairs())
            self._show()

    def _items(self, tab: ReviewTab) -> list[Item]:
        return [item for item in self._waiting.get(tab, ()) if tabs.identify(item) not in self._answered]

    def _show(self, at: Hashable = None) -> None:
        labels = [
            Content(f" {tab} {f'{len(self._items(tab)):,}' if tab in self._waiting else '…'} ")
            .stylize("bold reverse $text-primary" if tab is self._tab else "" if self._items(tab) else MUTED)
            .stylize(f"@click=screen.open_tab({number})")
            for number, tab in enumerate(ReviewTab)
        ]
        self._tabs.update(Content(" ").join([*labels, key_hint("←→", "")]))
        if self._tab:
            items, anything = self._items(self._tab), any(map(self._items, ReviewTab))
            empty = tabs.WHEN_EMPTY[self._tab] if anything else "Nothing waits for review."
            self.rows.show(items, empty if self._tab in self._waiting else "Looking…", at=at)
            more = self._tab is ReviewTab.UNSETTLED and tabs.more_unsettled(items, self._by_path.values())
            self.rows.border_title = f"{len(items):,} to review{', and more after these' * more}"

    def action_step_tab(self, step: int) -> None:
        self.action_open_tab((list(ReviewTab).index(self._tab or ReviewTab.OFFERS) + step) % len(ReviewTab))

    def action_open_tab(self, number: int) -> None:
        self._tab = list(ReviewTab)[number]
        self._show()
        self.rows.move_to(0)
        self.rows.focus()
        if self._tab is ReviewTab.PAIRS:
            self._load()

    def on_rows_moved(self) -> None:
        item = self.rows.current
        sides, effects = list(tabs.sides(item).items()), tabs.effects(item)
        self._subject.display, self._diff.display = item is not None, isinstance(item, FileChange)
        self._sides.display, self._effects.display = bool(sides), bool(effects)
        self._subject.set_class(isinstance(item, Statement), "-brief")
        if isinstance(item, FileChange):
            self._diff.border_title = one_line(item.path, longest=70)
            self._diff.show(item.diff[max(item.diff.find("\n@@") + 1, 0) :].rstrip())
        for number, (frame, text) in enumerate(zip(self._sides.children, self._texts, strict=True)):
            frame.display = number < len(sides)
            if frame.display:
                frame.border_title = sides[number][0]
                text.update(sides[number][1])
        self._effects.update(effects)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in _TAB_OF_ACTION or (_TAB_OF_ACTION[action] is self._tab and bool(self.rows.items))

    def action_keep_offer(self) -> None:
        if isinstance(offer := self.rows.current, Statement):
            self._answer([offer], lambda session: decisions.keep_offers(session, [offer.text]))

    def action_edit_offer(self) -> None:
        if isinstance(offer := self.rows.current, Statement):

            def keep_as(words: str) -> None:
                self._answer([offer], lambda session: decisions.keep_offers(session, [offer.text], words))

            self.app.push_screen(Ask("Keep it in these words", keep_as, value=offer.text, amend=True))

    def action_dismiss_offer(self) -> None:
        if isinstance(offer := self.rows.current, Statement):
            self._answer([offer], lambda session: decisions.dismiss_offers(session, [offer.text]))

    def action_keep_offers(self) -> None:
        self._for_all_offers("keep", decisions.keep_offers)

    def action_dismiss_offers(self) -> None:
        self._for_all_offers("dismiss", decisions.dismiss_offers)

    def _for_all_offers(self, verb: str, decide: Callable[[Session, Sequence[str]], Decided]) -> None:
        offers = [item for item in self.rows.items if isinstance(item, Statement)]
        question, texts = f"{verb.title()} {counted(len(offers), 'offer')}?", [offer.text for offer in offers]
        self.app.push_screen(Confirm(question, verb, lambda: self._answer(offers, lambda s: decide(s, texts))))

    def action_settle(self, side: str) -> None:
        if isinstance(item := self.rows.current, OpenQuestion):
            self.post_message(CommandAsked(f"/settle {side} {item.new.id}"))

    def action_decide(self, verb: str) -> None:
        if isinstance(item := self.rows.current, Memory):
            self.post_message(CommandAsked(f"/{verb} {item.id}"))
            self.rows.action_move(1)

    def action_decide_all(self, verb: str) -> None:
        count = counted(len(self.rows.items), "proposed memory", "proposed memories")
        command = CommandAsked(f"/{verb} all")
        self.app.push_screen(Confirm(f"{verb.title()} {count}?", verb, lambda: self.post_message(command)))

    def action_keep_change(self) -> None:
        if isinstance(change := self.rows.current, FileChange):
            self._answer([change], lambda session: decisions.keep_changes(session, [change.path]))

    def action_keep_changes(self) -> None:
        changes = [item for item in self.rows.items if isinstance(item, FileChange)]
        self._answer(changes, lambda session: decisions.keep_changes(session, [change.path for change in changes]))

    def action_revert(self) -> None:
        if isinstance(change := self.rows.current, FileChange):

            def revert() -> None:
                self._answer([change], lambda session: decisions.revert_change(session, change.path))

            self.app.push_screen(Confirm(f"Put {change.path} back as it was at the last review?", "revert", revert))

    def action_keep_later(self) -> None:
        if isinstance(pair := self.rows.current, LikelyPair):
            self._answer([pair], lambda session: decisions.retire_earlier(session, pair))

    def action_keep_both(self) -> None:
        if isinstance(pair := self.rows.current, LikelyPair):
            self._answer([pair], lambda session: decisions.keep_both(session, pair))

    def _answer(self, items: Sequence[Item], decide: Callable[[Session], Decided]) -> None:
        answered = {tabs.identify(item) for item in items}
        self._answered |= answered
        self._show()

        # The app's job, since an answer counts, and is reported, even if this screen closes first.
        async def carry_out(app: App[Any]) -> None:
            try:
                decided = await self._link.change(decide)
            finally:
                self._waiting = {
                    tab: [item for item in held if tabs.identify(item) not in answered]
                    for tab, held in self._waiting.items()
                }
                if self.is_attached:
                    self._load()
                self._answered -= answered
                app.post_message(FilesChanged())
            for warning in decided.warnings:
                app.notify(warning, severity="warning", timeout=10)
            if not isinstance(items[0], FileChange):
                app.post_message(Announced(decided.line))
            if self.is_attached:
                self._outcome.update(plain(decided.line, WARNING if decided.uneasy else GOOD))
                self._outcome.display = True

        job()(carry_out)(self.app)
