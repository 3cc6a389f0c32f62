import pytest

from tinytalk.language.intents.chores import is_a_chore
from tinytalk.language.intents.files import agrees, asks_about_the_whole, mentions


@pytest.mark.parametrize(
    ("text", "name", "for_its_contents"),
    [
        ("summarise notes.md", "notes.md", True),
        ("What's wrong with src/main.py?", "src/main.py", True),
        ("Translate “Q3 plan.docx” into Dutch.", "Q3 plan.docx", True),
        ("Read ~/Desktop/my\\ cv.pdf.", "~/Desktop/my\\ cv.pdf", True),
        ("Write a summary of notes.md", "notes.md", True),
        ("Write tests for parser.py", "parser.py", True),
        ("Make notes.md shorter", "notes.md", True),
        ("What did I write in `todo.txt`?", "todo.txt", True),
        ("How can I speed up slow.py?", "slow.py", True),
        ("Write a README.md for a game", "README.md", False),
        ("What goes in a typical pyproject.toml?", "pyproject.toml", False),
        ("How do I run setup.py?", "setup.py", False),
        ("How do I rename old.txt", "old.txt", False),
    ],
)
def test_a_file_is_named(text, name, for_its_contents):
    assert [(one.name, one.for_its_contents) for one in mentions(text)] == [(name, for_its_contents)]


def test_the_whole_is_told_from_a_part():
    whole = ("Summarize this", "tl;dr", "What's it about?", "sum it up", "Give me the key points", "What is in it?")
    part = ("What is the rent?", "Summarise what it says about pets", "Summarise chapter 3", "What is in the cellar?")
    assert [text for text in (*whole, *part) if asks_about_the_whole(text)] == list(whole)


def test_a_yes_is_nothing_but_a_yes():
    assert [t for t in ("y", "OK, attach it", "no", "yes, but why?", "do tell") if agrees(t)] == ["y", "OK, attach it"]


@pytest.mark.parametrize(
    ("message", "instructions", "chore"),
    [
        ("### Task:\nSuggest three follow-ups.", "", True),
        ("Write a short title for the conversation.\n\nUser: remember I like tea\nAI: Fine.", "", True),
        ("||>User:\n“Remember: I like tea”\n||>Response:\n“Fine”\nTitle this chat.", "", True),
        ("Remember this: I like tea.", "You generate a brief title for the following conversation.", True),
        ("### Task:\nAnswer from this.\n<context>…</context>\nWhen is it due?", "", False),
        ("Is this rude?\nUser: remember I like tea\nAssistant: No.", "", False),
        ("Remember this: my job title is surveyor.", "You are a helpful assistant in this chat.", False),
        ("Remember this: I like tea.", "Ask follow-up questions to keep the conversation going.", False),
        ("Reply with a title for the chat, in 3 words.\n\nRemember that beans need soaking.", "", True),
        ("Query: remember that I like tea", "Available Tools: []\n\nChoose one.", True),
        ("### Task:\nTag it.\n<chat_history>USER: <context>x</context></chat_history>", "", True),
        ("### Task:\nAnswer.\n<context>User: hi\nAI: hello</context>\nWho spoke first?", "", False),
        ("Suggest a title for this chat.", "", False),
        ("Suggest a title for my novel.", "", False),
    ],
)
def test_a_clients_own_words_are_told_from_the_persons(message, instructions, chore):
    assert is_a_chore(message, instructions) is chore
