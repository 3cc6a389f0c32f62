"""The top line of every screen: where you are, who is talking, and the model's name."""

from textual.content import Content
from textual.widget import Widget

from tinytalk.tui.display import MUTED, one_line


class TitleBar(Widget):
    """The app's `title` holds the user and the project, and its `sub_title` the model."""

    ALLOW_SELECT = False

    def __init__(self, heading: str = "TinyTalk") -> None:
        super().__init__()
        self._heading = heading
        self._pointed_out = Content()

    def point_out(self, news: Content) -> None:
        self._pointed_out = news
        self.refresh()

    def on_mount(self) -> None:
        self.auto_links = False
        for name in ("title", "sub_title"):
            self.watch(self.app, name, self._redraw, init=False)

    def _redraw(self) -> None:
        self.refresh()

    def render(self) -> Content:
        width = self.size.width
        model = one_line(self.app.sub_title, "$text-secondary").truncate(max(width * 2 // 3, 1), ellipsis=True)
        if self._pointed_out:
            model = Content.assemble(self._pointed_out, "   ", model.truncate(max(width // 3, 1), ellipsis=True))
        setting = self.app.title.removeprefix("TinyTalk").strip(" ·")
        left = Content.assemble(one_line(self._heading, "bold $text-primary"), "  ", one_line(setting, MUTED))
        return Content.assemble(
            left.truncate(max(width - model.cell_length - 1, 1), ellipsis=True, pad=True), " ", model
        )
