"""A model's reply, as Markdown."""

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from textual.widgets import Markdown

from tinytalk.text import printable


def _for_the_screen(state: StateCore) -> None:
    for block in state.tokens:
        if block.type in ("fence", "code_block"):
            # Guessing a language imports every lexer, and takes a second.
            block.info = next(iter(block.info.split()), "text")
        for token in block.children or ():
            # Entities and autolinks decode to characters that were not in the source.
            for part in (token, *(token.children or ())):
                part.content = printable(part.content)
            if token.type == "softbreak":
                token.type = "hardbreak"


# With HTML on, Textual would draw nothing for "<name>".
_PARSER = MarkdownIt("gfm-like", {"html": False, "linkify": False})
_PARSER.core.ruler.push("for_the_screen", _for_the_screen)


def code_blocks(reply: str) -> list[str]:
    return [token.content.rstrip("\n") for token in _PARSER.parse(reply) if token.type in ("fence", "code_block")]


class Reply(Markdown):
    def __init__(self, text: str) -> None:
        super().__init__(printable(text), parser_factory=lambda: _PARSER, open_links=False)

    def on_markdown_link_clicked(self, event: Markdown.LinkClicked) -> None:
        self.app.copy_to_clipboard(event.href)
