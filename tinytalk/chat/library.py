"""A person's saved conversations: listing, renaming, exporting and deleting."""

import contextlib
from pathlib import Path

from tinytalk.chat.traces import Traces
from tinytalk.errors import TinyTalkError
from tinytalk.facts.conversation import Conversation
from tinytalk.facts.words import fold
from tinytalk.text import excerpt
from tinytalk.vault.disk import unwritable
from tinytalk.vault.transcripts import TranscriptError
from tinytalk.vault.vault import Vault


def listing(vault: Vault, words: str = "") -> list[Conversation]:
    """Headers of the user's conversations that hold every word, the one last spoken in first."""
    wanted, found = fold(words).split(), []
    for conversation_id, (changed, _) in vault.transcripts.stamps().items():
        with contextlib.suppress(TranscriptError):
            header = vault.transcripts.header(conversation_id)
            if header.owner == vault.user and (not wanted or _holds(vault.transcripts.read(conversation_id), wanted)):
                imported = header.origin and header.started
                found.append((header.started.timestamp() if imported and header.started else changed / 1e9, header))
    return [header for _, header in sorted(found, key=lambda item: item[0], reverse=True)]


def _holds(conversation: Conversation, words: list[str]) -> bool:
    text = fold(" ".join([conversation.title, *(m.text for m in conversation.messages if not m.private)]))
    return all(word in text for word in words)


def own(vault: Vault, conversation_id: str) -> str:
    """The id, provided that the conversation is there and is this user's."""
    if vault.transcripts.file(conversation_id).is_file():
        try:
            if vault.transcripts.header(conversation_id).owner == vault.user:
                return conversation_id
        except TranscriptError as error:
            if error.owner in (None, vault.user):
                raise
    raise TinyTalkError(f"There is no conversation {excerpt(conversation_id)}. /conversations lists them.")


def rename(vault: Vault, conversation_id: str, title: str) -> None:
    if not title.strip():
        raise TinyTalkError("A conversation's title cannot be empty.")
    vault.transcripts.retitle(own(vault, conversation_id), excerpt(title, 200))


def export(vault: Vault, conversation_id: str, target: Path) -> Path:
    """Write a copy as plain Markdown. An existing file is never overwritten."""
    conversation = vault.transcripts.read(own(vault, conversation_id))
    target = target.expanduser().absolute()
    if target.is_dir():
        target /= f"{Path(conversation_id).name}.md"
    sections = [f"# {conversation.title}\n"]
    for said in conversation.messages:
        when = f", {said.time:%Y-%m-%d %H:%M}" if said.time else ""
        sections.append(f"## {said.speaker}{when}{' (private)' if said.private else ''}\n\n{said.text}\n")
    try:
        with target.open("x", encoding="utf-8") as stream:
            stream.write("\n".join(sections))
    except FileExistsError:
        raise TinyTalkError(f"{target} already exists. Choose another name.") from None
    except OSError as error:
        raise TinyTalkError(f"Cannot write {target}: {error.strerror}. Choose another place.") from None
    return target


def delete(vault: Vault, conversation_id: str) -> None:
    file = vault.transcripts.file(own(vault, conversation_id))
    try:
        file.unlink()
    except OSError as error:
        raise unwritable(file, error) from None
    Traces(vault.cache).delete(conversation_id)
    vault.commit_conversations("Delete a conversation")
