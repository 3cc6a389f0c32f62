from hypothesis import given
from hypothesis import strategies as st
from textual.geometry import Size
from textual.selection import SELECT_ALL

from tests.tui.driving import Scripted, say, until
from tinytalk.tui.chat.reply import ReplyView

PIECES = [
    *("\n", "\n\n", " ", "    ", "\t", "word ", "漢字", "x" * 50, "[/tmp/x]", "&#x202e;", "\x1b", "<b>"),
    *("```", "```python\n", "`", "**", "- ", "1. ", "2", ". ", "> ", "# ", "---", "| a | b |\n", "|-|-|\n", "![a](b)"),
]


def set_at(width, *pieces):
    reply = ReplyView("")
    reply.get_content_height(Size(0, 0), Size(0, 0), width)
    for piece in pieces:
        reply.append(piece)
    return reply.get_selection(SELECT_ALL)[0]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.integers(1, 7))
def test_a_reply_looks_the_same_however_it_was_split(text, size):
    whole = set_at(40, text)
    assert set_at(40, *(text[at : at + size] for at in range(0, len(text), size))) == whole
    assert not set(whole) & set("\x1b\u202e\t")


def test_a_quick_reply_takes_room_ahead_and_gives_it_back(monkeypatch):
    monkeypatch.setattr("tinytalk.tui.chat.reply._QUICK_GROWTH_S", float("inf"))
    reply, heights = ReplyView("- one"), []
    for step in (lambda: None, lambda: reply.append("\n- two"), lambda: reply.append("\n- three"), reply.end):
        step()
        heights.append(reply.get_content_height(Size(0, 0), Size(0, 0), 40))
    assert heights == [1, 12, 12, 3]


def test_lists_tables_quotes_and_links_keep_all_their_text():
    source = "9. one two three four five\n   - inner\n10. [site](http://a.b)\n\n> said\n\n| k | v |\n|-|-|\n| a | bb |"
    assert set_at(24, source).split("\n") == [
        " 9. one two three four",
        "    five",
        "    • inner",
        "10. site (http://a.b)",
        "",
        "▌ said",
        "",
        "k   v",
        "──────",
        "a   bb",
    ]


async def test_part_of_a_reply_can_be_selected_and_copied(running, clipboard):
    async with running(Scripted("Plain **and bold** words")) as pilot:
        await say(pilot, "Hi")
        await pilot.mouse_down("ReplyView", offset=(7, 0))
        await pilot.hover("ReplyView", offset=(14, 0))
        await pilot.mouse_up("ReplyView", offset=(14, 0))
        await pilot.press("ctrl+c")
        await until(pilot, lambda: clipboard)
        assert clipboard == ["and bold"]
