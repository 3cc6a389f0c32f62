"""A person's saved conversations: listing, renaming, exporting and deleting."""

import contextlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from tinytalk.chat.traces import Traces
from tinytalk.domain.memory import Memory, Source
from tinytalk.domain.policy import knows_of
from tinytalk.domain.transcript import Transcript
from tinytalk.errors import TinyTalkError
from tinytalk.language.echo import hint_of
from tinytalk.language.words import content_words, fold
from tinytalk.text import excerpt
from tinytalk.vault import model_cache
from tinytalk.vault.files.transcripts import TranscriptError
from tinytalk.vault.history.departed import Departed
from tinytalk.vault.vault import VaultFolder


class Conversations:
    def __init__(self, vault: VaultFolder) -> None:
        self._vault = vault

    def read(self, conversation_id: str) -> Transcript:
        return self._vault.transcripts.read(self._own(conversation_id))

    def listing(self, words: str = "") -> list[Transcript]:
        """Headers of the user's conversations that hold every word, the one last spoken in first."""
        wanted, found = fold(words).split(), []
        for conversation_id, (changed, _) in self._vault.transcripts.stamps().items():
            with contextlib.suppress(TranscriptError):
                header = self._vault.transcripts.header(conversation_id)
                if header.owner == self._vault.user and (
                    not wanted or _holds(self._vault.transcripts.read(conversation_id), wanted)
                ):
                    imported = header.origin and header.started
                    found.append((header.started.timestamp() if imported and header.started else changed / 1e9, header))
        return [header for _, header in sorted(found, key=lambda item: item[0], reverse=True)]

    def headers(self, ids: Iterable[str]) -> list[Transcript]:
        """Of those that are there and are the user's."""
        found = []
        for conversation_id in ids:
            with contextlib.suppress(TranscriptError):
                found.append(self._vault.transcripts.header(conversation_id))
        return [header for header in found if header.owner == self._vault.user]

    def _own(self, conversation_id: str) -> str:
        """The id, provided that the conversation is there and is this user's."""
        if self._vault.transcripts.file(conversation_id).is_file():
            try:
                if self._vault.transcripts.header(conversation_id).owner == self._vault.user:
                    return conversation_id
            except TranscriptError as error:
                if error.owner in (None, self._vault.user):
                    raise
        raise TinyTalkError(f"There is no conversation {excerpt(conversation_id)}. /conversations lists them.")

    def rename(self, conversation_id: str, title: str) -> None:
        if not title.strip():
            raise TinyTalkError("A conversation's title cannot be empty.")
        self._vault.transcripts.retitle(self._own(conversation_id), excerpt(title, 200))

    def export(self, conversation_id: str, target: Path | str) -> Path:
        """Write a copy as plain Markdown. An existing file is never overwritten."""
        conversation = self.read(conversation_id)
        target = Path(target).expanduser().absolute()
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

    def delete(self, conversation_id: str) -> None:
        self._vault.transcripts.remove(self._own(conversation_id))
        Traces(self._vault.cache).delete(conversation_id)
        model_cache.drop(self._vault.cache)
        self._vault.commit_conversations("Delete a conversation")

    def withhold(self, forgotten: Memory) -> None:
        """Mark the messages that tell it. This is for what git never had, as nothing else would know of it later."""
        hints = hint_of(forgotten)
        for header in self.listing(max(content_words(forgotten.text), key=len, default="")):
            said = (message for message in self.read(header.id).messages if not message.private)
            if ids := [message.id for message in said if hints(message.text)]:
                self._vault.transcripts.mark_forgotten(header.id, ids)

    def erase_from_traces(self, forgotten: Sequence[Memory] = ()) -> None:
        """These, and all that git shows to have been forgotten since the last time, by whatever program."""
        traces = Traces(self._vault.cache)
        if not (traced := traces.stamps()):
            return
        head = self._vault.repository.resolve("HEAD")
        departed = Departed(self._vault, after=traces.checked)
        in_git = departed.since(self._vault.snapshot, None) if head and head != traces.checked else []
        texts = {memory.text for memory in in_git}
        for memory in forgotten:
            # Of a linked or ignored file, only its trace could have told a resumed conversation what to leave out.
            if memory.id and memory.text not in texts and memory.source is not Source.IMPORTED:
                self.withhold(memory)
        forgotten = [*forgotten, *in_git]
        for conversation_id in traced if forgotten else ():
            with contextlib.suppress(TranscriptError):
                owner = self._vault.transcripts.header(conversation_id).owner
                traces.erase(conversation_id, [memory for memory in forgotten if knows_of(owner, memory.owner)])
        if head:
            traces.mark_checked(head)

    def drop_outdated_traces(self) -> None:
        """A conversation that was deleted by hand, or lost a message, takes with it what the cache has of it."""
        traces, stamps = Traces(self._vault.cache), self._vault.transcripts.stamps()
        for conversation_id, written in traces.stamps().items():
            if conversation_id in stamps and stamps[conversation_id][0] <= written:
                continue
            try:
                messages = self._vault.transcripts.read(conversation_id).messages
            except TranscriptError:
                messages = ()
            if not traces.keep_if_true_to(conversation_id, messages):
                model_cache.drop(self._vault.cache)


def _holds(conversation: Transcript, words: list[str]) -> bool:
    text = fold(" ".join([conversation.title, *(m.text for m in conversation.messages if not m.private)]))
    return all(word in text for word in words)
