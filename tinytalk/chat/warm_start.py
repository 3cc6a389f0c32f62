"""The model's cache on disk, so that the next start need not read the soul and the latest conversation again.

It holds people's words, and state that was computed beside their memories. So it stands only for as long as the
memories and the conversations are exactly as they were.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from tinytalk.chat.answering import Scene
from tinytalk.chat.conversation import Conversation
from tinytalk.chat.live import may_be_live
from tinytalk.chat.read_ahead import next_page
from tinytalk.errors import TinyTalkError
from tinytalk.memory.service import MemoryService
from tinytalk.models.backend import ChatModel, OwnsCache
from tinytalk.models.llama import cache_file
from tinytalk.vault import model_cache


def start_warm(memory: MemoryService, model: ChatModel) -> None:
    """Offer a model that has just loaded the saved cache, or delete it if the vault has changed since."""
    if (file := _file(memory)) is None or (saved := cache_file.stamp_of(file)) is None:
        return
    with suppress(TinyTalkError):
        memory.vault.scan()
        if saved != _stamp(memory):
            model_cache.drop(memory.vault.cache)
        elif isinstance(model, OwnsCache):
            model.start_from(file)


def keep_warm(conversation: Conversation, scene: Scene, memory: MemoryService, model: ChatModel | None) -> None:
    """Save the cache of a saved conversation. The caller holds the vault's lock, and has swept since it took it."""
    if conversation.unsaved or not conversation.id or not memory.vault.transcripts.file(conversation.id).exists():
        return
    # An attached file is for its conversation only, and is otherwise kept nowhere.
    if isinstance(model, OwnsCache) and (file := _file(memory)) and not (scene.attachments or memory.vault.soul_fault):
        model.save_cache(file, _stamp(memory), next_page(scene, memory, model).opening())


def _file(memory: MemoryService) -> Path | None:
    return memory.vault.cache and model_cache.file_in(memory.vault.cache)


def _stamp(memory: MemoryService) -> str:
    audience = memory.audience
    visible = sorted((m.id, m.text) for m in memory.snapshot.memories.values() if may_be_live(m, audience))
    conversations = sorted(memory.vault.transcripts.stamps().items())
    return hashlib.sha256(json.dumps([audience.user, audience.project, visible, conversations]).encode()).hexdigest()
