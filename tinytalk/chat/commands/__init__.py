"""The table of slash commands, which every interface reads."""

import difflib
from collections.abc import Mapping
from threading import Event

from tinytalk.chat.commands import attaching, changing, conversing, inbox, inspecting, pages, planning, tasks, transfer
from tinytalk.chat.commands.call import Call, Command, split_command, split_options
from tinytalk.chat.result import Listener, Turn
from tinytalk.chat.session import Session
from tinytalk.errors import TinyTalkError
from tinytalk.text import excerpt

__all__ = ["COMMANDS", "Command", "is_command", "is_preview", "run"]


def _help(call: Call) -> Turn:
    wanted = [c for c in COMMANDS.values() if c.name == f"/{call.text.lstrip('/').lower()}"] or COMMANDS.values()
    lines = [f"{command.usage}\n    {command.summary}" for command in wanted]
    return Turn(reply="\n".join(["Say “Remember this: …” to save a memory, or type a command:", *lines]))


_WORDS = "ID-OR-WORDS"
_TABLE = (
    Command(
        "/remember",
        "TEXT",
        "Save a memory.",
        changing.remember,
        options={"scope": "SCOPE", "owner": "NAME", "until": "DATE", "key": "KEY", "source": "SOURCE", "pin": None},
        spoken=True,
    ),
    Command("/inbox", "", "List the offers that nobody has answered.", inbox.inbox),
    Command("/keep", "[N]", "Save the offers last shown, or those with these numbers.", inbox.keep),
    Command("/dismiss", "[N]", "Turn offers down for good.", inbox.dismiss),
    Command("/autosave", "[on|off]", "Save what is noticed by itself, or offer it.", inbox.autosave),
    Command(
        "/forget", _WORDS, "Remove a memory. Git still has it.", changing.forget, takes_id=True, options={"all": None}
    ),
    Command("/undo", "", "Reverse your last change to the memories.", changing.undo),
    Command(
        "/settle",
        "[new|old|both] [ID]",
        "Answer a conflict, or show what each answer would retire.",
        changing.settle,
        takes_id=True,
    ),
    Command("/pin", _WORDS, "Put a memory in every prompt that its scope allows.", changing.pin, takes_id=True),
    Command("/unpin", _WORDS, "Send a memory only when it is relevant.", changing.unpin, takes_id=True),
    Command(
        "/scope", "ID SCOPE", "Make a memory global, private, project:NAME or task:KIND.", changing.scope, takes_id=True
    ),
    Command("/expire", "ID DATE|never", "Set when a memory stops applying.", changing.expire, takes_id=True),
    Command("/owner", "ID NAME", "Give a memory to everyone, or to one person.", changing.owner, takes_id=True),
    Command("/accept", "ID|all", "Accept proposed memories.", changing.accept, takes_id=True),
    Command("/reject", "ID|all", "Remove proposed memories.", changing.reject, takes_id=True),
    Command("/use", _WORDS, "Hand a memory, even a private one, to the model once.", conversing.use, takes_id=True),
    Command(
        "/memory", "[WORDS]", "List your memories, now or on a past date.", inspecting.memory, options={"as-of": "DATE"}
    ),
    Command("/agenda", "[SPAN]", "List your plans: the next 30 days, or a day or span.", planning.list_agenda),
    Command("/todo", "", "List your open tasks.", tasks.todo),
    Command("/done", f"[{_WORDS}]", "Tick off a task.", tasks.done, takes_id=True),
    Command("/snooze", "[TIME]", "Put off the reminder that rang last, by default for ten minutes.", tasks.snooze),
    Command("/tidy", "", "List memories that may repeat or outdate each other.", inspecting.tidy),
    Command("/history", _WORDS, "Show each value that a fact has had.", inspecting.history, takes_id=True),
    Command("/about", "[NAME|me]", "Show all that is known of someone or something, or list the pages.", pages.about),
    Command("/rename", "PAGE to NAME", "Rename a page, and mend the links to it.", pages.rename),
    Command("/merge", "PAGE into PAGE", "Make two pages one.", pages.merge),
    Command(
        "/organise",
        "",
        "Show how older memories would be linked and named; --yes does it.",
        pages.organise,
        options={"yes": None},
    ),
    Command("/preview", "TEXT", "Show the page that the model would get. Saves nothing.", inspecting.preview),
    Command("/sources", "", "List what went with the last answer, and what was left out.", inspecting.sources),
    Command("/context", "", "Show the exact text that was sent for the last answer.", inspecting.context),
    Command("/why", _WORDS, "Run seven checks on one memory and the last answer.", inspecting.why, takes_id=True),
    Command("/diff", "", "Show what is new since the last review.", inspecting.diff, options={"accept": None}),
    Command("/log", "", "List the latest changes to the memories.", inspecting.log),
    Command("/search", "TEXT", "Find the ten best messages in saved conversations.", conversing.search),
    Command("/recall", "QUESTION", "Answer from saved conversations.", conversing.recall),
    Command(
        "/new",
        "",
        "Start a conversation; an unsaved one stays off the disk.",
        conversing.new,
        options={"unsaved": None},
    ),
    Command("/conversations", "[WORDS]", "List saved conversations.", conversing.conversations),
    Command("/resume", "[ID]", "Go on with a saved conversation, the latest by default.", conversing.resume),
    Command("/user", "[NAME]", "Switch to another owner, in a new conversation.", conversing.user),
    Command("/project", "[NAME|none]", "Open a project's memories, or close them.", conversing.project),
    Command("/model", "[NAME]", "Show the model, or switch to another.", conversing.model),
    Command(
        "/ingest",
        "PATH",
        "Turn documents into memories.",
        transfer.ingest,
        options={"accept": None, "verbatim": None, "left-out": None},
    ),
    Command(
        "/import",
        "FILE",
        "Bring in a chat export, another assistant's memories, or a calendar.",
        transfer.import_chats,
        options={"suggest": None},
    ),
    Command("/attach", "[PATH]", "Show the model a file, in this conversation only.", attaching.attach),
    Command("/detach", "[NAME]", "Take an attached file away, or all of them.", attaching.detach),
    Command("/sync", "[REMOTE]", "Commit, fetch, merge and push the vault.", transfer.sync, options={"yes": None}),
    Command("/help", "[COMMAND]", "List the commands.", _help),
    Command("/quit", "", "Leave TinyTalk.", lambda _: Turn(quit=True)),
)
COMMANDS: Mapping[str, Command] = {command.name: command for command in _TABLE}
_ALIASES = {"/exit": "/quit", "/memories": "/memory", "/?": "/help", "/graph": "/about", "/organize": "/organise"}


def _named(name: str) -> Command | None:
    return COMMANDS.get(_ALIASES.get(name, name))


def is_command(text: str) -> bool:
    """A path such as /etc/hosts is none. Nor, after a leading space, is anything that the table lacks."""
    parts = split_command(text)
    return parts is not None and (text.startswith("/") or _named(parts[0]) is not None)


def is_preview(text: str) -> bool:
    parts = split_command(text)
    return parts is not None and parts[0] == "/preview"


def run(session: Session, text: str, listen: Listener, stop: Event | None) -> tuple[Turn, bool]:
    """The turn, and whether it counts as something said in the conversation."""
    name, rest = split_command(text) or (text, "")
    if (command := _named(name)) is None:
        near = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, COMMANDS, 1))
        raise TinyTalkError(
            f"There is no command {excerpt(name)}.{near} /help lists them. A space before it makes it a message."
        )
    options, rest = split_options(command, rest)
    if bool(rest) != bool(command.arguments) and not command.arguments.startswith("["):
        raise TinyTalkError(f"Type it like this: {command.usage}")
    return command.run(Call(session, rest, options, listen, stop)), command.spoken
