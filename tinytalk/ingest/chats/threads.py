"""One conversation of an export, from the JSON of ChatGPT, Claude or Open WebUI."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from tinytalk.domain.memory import plain_name
from tinytalk.domain.transcript import ASSISTANT, Utterance
from tinytalk.ingest.documents.sentences import fingerprint
from tinytalk.language.dates import read_moment

_MILLISECONDS_FROM = 10**11
_CITATION = re.compile("\ue200[^\ue200\ue201]{0,2000}\ue201|【\\d{1,4}(?::\\d{1,4})?†[^【】]{0,200}】")
_ENTITY = re.compile('\ue200entity\ue202\\["[^"]{0,100}", ?"([^"]{0,300})"')
_SPAN_MARK = re.compile("[\ue200-\ue206]")
_NOT_SAID = re.compile(
    r"<(?P<tag>antThinking|thinking)>.*?(?:</(?P=tag)>|\Z)"
    r"|```\s*This block is not supported on your current device yet\.\s*```",
    re.S,
)
_FOLDED_AWAY = re.compile(
    r'<details type="(?P<type>reasoning|tool_calls|code_interpreter)".*?(?:</details>|\Z)|\A\s*<think>.*?</think>', re.S
)
_CLAUDES_ROOT = "00000000-0000-4000-8000-000000000000"
EARLIER = "earlier versions of messages that were edited or redone"
_TOOLS = "tool calls and their results"
_THINKING = "the model's thinking"
FILES = "images, sound and attached files"


@dataclass(frozen=True)
class Thread:
    origin: str
    title: str
    started: datetime | None
    messages: tuple[Utterance, ...]


def read_time(written: object) -> datetime | None:
    """A time with no zone is local. Raises ValueError."""
    if written is None or written == "":
        return None
    try:
        if isinstance(written, str) and not re.fullmatch(r"\d{9,13}(?:\.\d+)?", written):
            try:
                moment = datetime.fromisoformat(written.strip())
            except ValueError:
                moment = read_moment(written)
            return moment if moment.tzinfo else moment.astimezone()
        if isinstance(written, str | int | float | Decimal) and not isinstance(written, bool):
            seconds = float(written)
            return datetime.fromtimestamp(seconds // (1000 if seconds > _MILLISECONDS_FROM else 1), UTC).astimezone()
    except (OverflowError, OSError):
        pass
    raise ValueError(f"{str(written)[:40]!r} is not a time")


def clean(text: str) -> str:
    """Half of a surrogate pair is legal in JSON, and cannot be written to a file."""
    return text.encode(errors="replace").decode()


def read_thread(item: object, user: str, skipped: Counter[str]) -> Thread | None:
    """None when it is no conversation of these kinds. Raises ValueError when it is one, but malformed."""
    if not isinstance(item, dict):
        return None
    chat = item["chat"] if isinstance(item.get("chat"), dict) else item
    try:
        if "mapping" in item:
            kind, messages = "chatgpt", tuple(_chatgpt(item, user, skipped))
            name, title, started = (
                item.get("conversation_id") or item.get("id"),
                item.get("title"),
                item.get("create_time"),
            )
        elif "chat_messages" in item:
            kind, messages = "claude", tuple(_claude(item, user, skipped))
            name, title, started = item.get("uuid"), item.get("name"), item.get("created_at")
        elif isinstance(chat.get("history"), dict) and "messages" in chat["history"]:
            kind, messages = "open-webui", tuple(_open_webui(chat["history"], user, skipped))
            name, title = item.get("id"), item.get("title") or chat.get("title")
            started = item.get("created_at") or chat.get("timestamp")
        else:
            return None
    except (TypeError, AttributeError, LookupError):
        raise ValueError("its messages are not laid out as in an export") from None
    name = name or fingerprint(str(started), *(message.text for message in messages[:1]))
    return Thread(clean(f"{kind}:{name}"), title_for(title, messages), _time(started, skipped), messages)


def title_for(written: object, messages: tuple[Utterance, ...]) -> str:
    title = str(written or "").strip() or (messages[0].text if messages else "")
    return " ".join(clean(title[:200]).split()[:16])


def _time(written: object, skipped: Counter[str]) -> datetime | None:
    try:
        return read_time(written)
    except ValueError:
        skipped["dates that could not be read (their messages were kept)"] += 1
        return None


def _branch(nodes: dict[str, Any], at: Any, skipped: Counter[str]) -> list[str]:
    """The conversation is a tree, since messages can be edited and replies redone. This is the path last shown."""
    if at not in nodes:
        at = next((key for key in reversed(nodes) if not nodes[key].get("children")), None)
    path: dict[str, None] = {}
    while at in nodes and at not in path:
        path[at] = None
        at = nodes[at].get("parent")
    if others := sum(1 for key, node in nodes.items() if key not in path and node and node.get("message")):
        skipped[EARLIER] += others
    return list(reversed(path))


def _chatgpt(item: dict[str, Any], user: str, skipped: Counter[str]) -> Iterator[Utterance]:
    for key in _branch(item["mapping"], item.get("current_node"), skipped):
        if not (message := item["mapping"][key].get("message")):
            continue
        role, content = plain_name(message["author"]["role"]), message.get("content") or {}
        if role == "system" or (message.get("metadata") or {}).get("is_visually_hidden_from_conversation"):
            skipped["hidden and system messages"] += 1
        elif role not in ("user", "assistant") or message.get("recipient") not in (None, "all"):
            skipped[_TOOLS] += 1
        elif content.get("content_type") in ("thoughts", "reasoning_recap"):
            skipped[_THINKING] += 1
        else:
            parts = content.get("parts") or [content.get("text") or ""]
            # A spoken message holds its words in a part of their own.
            texts = [part.get("text") if isinstance(part, dict) else part for part in parts]
            said = [_SPAN_MARK.sub("", _CITATION.sub(_cited_name, text)) for text in texts if isinstance(text, str)]
            skipped.update([FILES] * (len(texts) - len(said)))
            speaker = user if role == "user" else ASSISTANT
            yield from _utterance(message.get("id") or key, speaker, message.get("create_time"), said, skipped)


def _cited_name(citation: re.Match[str]) -> str:
    return entity[1] if (entity := _ENTITY.match(citation[0])) else ""


def _claudes_branch(item: dict[str, Any], skipped: Counter[str]) -> list[int]:
    """A tree too, in newer exports. The path ends at the latest message, and steps over any that the export lacks."""
    messages = item["chat_messages"] or ()
    if all(message.get("parent_message_uuid") in (None, "") for message in messages):
        return list(range(len(messages)))
    places = {message.get("uuid"): at for at, message in enumerate(messages)}
    parents = {message.get("parent_message_uuid") for message in messages}
    leaves = [at for name, at in places.items() if name not in parents] or [len(messages) - 1]
    at = max(leaves, key=lambda leaf: (str(messages[leaf].get("created_at") or ""), leaf))
    at = places.get(item.get("current_leaf_message_uuid") or object(), at)
    path: dict[int, None] = {}
    while at >= 0 and at not in path:
        path[at] = None
        parent = messages[at].get("parent_message_uuid", object())
        at = -1 if parent in (None, _CLAUDES_ROOT) else places.get(parent, at - 1)
    skipped.update([EARLIER] * (len(messages) - len(path)))
    return list(reversed(path))


def _not_words(message: dict[str, Any], kinds: list[str]) -> Iterator[str]:
    """What each part of one of Claude's messages is, of those that are skipped."""
    for kind in kinds:
        if kind not in ("text", "voice_note", "token_budget"):
            yield _THINKING if kind == "thinking" else _TOOLS if kind in ("tool_use", "tool_result") else FILES
    yield from (FILES for name in ("attachments", "files") for _ in message.get(name) or ())


def _claude(item: dict[str, Any], user: str, skipped: Counter[str]) -> Iterator[Utterance]:
    for at in _claudes_branch(item, skipped):
        number, message = at + 1, item["chat_messages"][at]
        blocks = message.get("content") or ()
        kinds = [block.get("type") for block in blocks]
        skipped.update(_not_words(message, kinds))
        said = [block["text"] for block in blocks if block.get("type") in ("text", "voice_note") and block.get("text")]
        sender = plain_name(clean(message["sender"]))
        speaker = user if sender in ("human", "user") else sender
        # The flat text runs all blocks together, thinking among them.
        if not said and not {"thinking", "tool_use", "tool_result"}.intersection(kinds):
            said = [message.get("text") or ""]
        if speaker != user:
            said = [_NOT_SAID.sub("", text) for text in said]
        yield from _utterance(message.get("uuid") or number, speaker, message.get("created_at"), said, skipped)


def _open_webui(history: dict[str, Any], user: str, skipped: Counter[str]) -> Iterator[Utterance]:
    nodes = {
        key: {"message": message, "parent": message.get("parentId"), "children": message.get("childrenIds")}
        for key, message in history["messages"].items()
    }
    for key in _branch(nodes, history.get("currentId"), skipped):
        message = nodes[key]["message"]
        skipped.update(FILES for _ in message.get("files") or ())
        if (role := plain_name(message.get("role") or "")) == "user":
            yield from _utterance(key, user, message.get("timestamp"), [message.get("content") or ""], skipped)
        elif role == "assistant":
            yield from _utterance(key, ASSISTANT, message.get("timestamp"), _webui_reply(message, skipped), skipped)
        else:
            skipped["hidden and system messages"] += 1


def _webui_reply(message: dict[str, Any], skipped: Counter[str]) -> list[str]:
    """Older versions fold thinking and tool calls into the text. Newer ones may leave it empty, and list the parts."""
    if text := message.get("content"):
        kinds = [found["type"] or "reasoning" for found in _FOLDED_AWAY.finditer(text)]
        said = [_FOLDED_AWAY.sub("", text)]
    else:
        parts = message.get("output") or ()
        kinds = [part["type"] for part in parts if part["type"] != "message"]
        said = [piece.get("text") or "" for part in parts if part["type"] == "message" for piece in part["content"]]
    skipped.update(_THINKING if kind == "reasoning" else _TOOLS for kind in kinds)
    return said


def _utterance(name: object, speaker: str, time: object, said: list[str], skipped: Counter[str]) -> Iterator[Utterance]:
    if text := "\n\n".join(said).strip():
        yield Utterance(id=clean(str(name)), speaker=speaker, time=_time(time, skipped), text=clean(text))
    else:
        skipped["messages with no text"] += 1
