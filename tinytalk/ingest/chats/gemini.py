"""Gemini's chats, from Google Takeout's MyActivity.json: an entry for each prompt and its reply, the latest first."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from tinytalk.domain.transcript import ASSISTANT, Utterance
from tinytalk.errors import TinyTalkError
from tinytalk.ingest.chats.threads import EARLIER, FILES, Thread, clean, read_time, title_for
from tinytalk.ingest.documents.formats.html import read_html
from tinytalk.ingest.documents.sentences import fingerprint

_PAUSE = timedelta(minutes=30)
_PROMPTED = re.compile(r"\s*Prompted\s")
_CHAT_LINK = re.compile(r"gemini\.google\.com/(?:u/\d+/)?app/(?:c/)?(\w+)")


@dataclass(frozen=True)
class Exchange:
    time: datetime
    chat: str
    """Empty where the export does not say which chat it was part of."""
    messages: tuple[Utterance, ...]


def is_activity(item: object) -> bool:
    return isinstance(item, dict) and "time" in item and not item.keys().isdisjoint(("header", "safeHtmlItem"))


def read_exchange(item: dict[str, Any], user: str, skipped: Counter[str]) -> Exchange | None:
    """None for feedback, settings and other products' activity. Raises ValueError when it is malformed."""
    try:
        # In another language the title opens with other words, and only the reply shows that it is a prompt.
        prompted, drafts = _PROMPTED.match(item["title"]), item.get("safeHtmlItem") or ()
        if not (prompted or drafts):
            skipped["entries of Google's activity that are not prompts to Gemini"] += 1
            return None
        prompt = item["title"][prompted.end() if prompted else 0 :]
        html = clean(drafts[0]["html"]) if drafts else ""
        reply = read_html(html).text if html.strip() else ""
        skipped.update([EARLIER] * len(drafts[1:]) + [FILES] * len(item.get("attachedFiles") or ()))
    except (TypeError, AttributeError, LookupError, TinyTalkError):
        raise ValueError("it is not laid out as Gemini's activity") from None
    if (time := read_time(item["time"])) is None:
        raise ValueError("it has no time")
    link = _CHAT_LINK.search(json.dumps([item.get("titleUrl"), item.get("details")], default=str))
    name = fingerprint(str(time.timestamp()), prompt)
    said = ((name, user, clean(prompt).strip()), (f"{name}-reply", ASSISTANT, reply))
    time = time.astimezone()
    messages = tuple(Utterance(id=key, speaker=who, time=time, text=text) for key, who, text in said if text)
    return Exchange(time, link[1] if link else "", messages)


def threads_of(exchanges: Iterable[Exchange]) -> Iterator[Thread]:
    """Where the export names no chat, a long pause starts a new one."""
    chats: dict[str, list[Exchange]] = {}
    sitting = ""
    for exchange in sorted(exchanges, key=lambda each: each.time):
        if not exchange.chat and (not sitting or exchange.time - chats[sitting][-1].time > _PAUSE):
            sitting = str(int(exchange.time.timestamp()))
        chats.setdefault(exchange.chat or sitting, []).append(exchange)
    for name, held in chats.items():
        messages = tuple(message for exchange in held for message in exchange.messages)
        yield Thread(f"gemini:{name}", title_for("", messages), held[0].time, messages)
