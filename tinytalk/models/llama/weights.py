"""A loaded GGUF: its vocabulary and what it says about itself."""

import ctypes
import os
from pathlib import Path
from typing import Any

from tinytalk.models import thinking
from tinytalk.models.backend import ModelError
from tinytalk.models.llama.native import cause, llama, start


class Weights:
    def __init__(self, path: str, *, vocabulary_only: bool) -> None:
        start()
        options = llama.llama_model_default_params()
        options.vocab_only = vocabulary_only
        self.on_gpu = bool(llama.llama_supports_gpu_offload()) and not vocabulary_only
        options.n_gpu_layers = -1 if self.on_gpu else 0
        self.handle = llama.llama_model_load_from_file(os.fsencode(path), options)
        self.gpu_refused = self.on_gpu and not self.handle
        if self.gpu_refused:
            self.on_gpu, options.n_gpu_layers = False, 0
            self.handle = llama.llama_model_load_from_file(os.fsencode(path), options)
        if not self.handle:
            raise ModelError(cause())
        self.vocabulary = llama.llama_model_get_vocab(self.handle)
        self.size: int = llama.llama_vocab_n_tokens(self.vocabulary)
        file = Path(path).stat()
        self.identity = f"{Path(path).name} {file.st_size} {file.st_mtime_ns} {llama.__version__}"
        self.sampling: dict[str, float] = {}
        """Its makers' settings, where the catalogue has them."""
        self._piece = ctypes.create_string_buffer(1024)

    @property
    def trained_window(self) -> int:
        return int(llama.llama_model_n_ctx_train(self.handle))

    @property
    def cache_bytes_per_token(self) -> int:
        head = self.setting(f"{self.setting('general.architecture')}.attention.key_length")
        width = (
            int(head)
            if head.isdecimal()
            else llama.llama_model_n_embd(self.handle) // max(1, llama.llama_model_n_head(self.handle))
        )
        return int(4 * width * llama.llama_model_n_head_kv(self.handle) * llama.llama_model_n_layer(self.handle))

    def setting(self, key: str) -> str:
        found = llama.llama_model_meta_val_str(self.handle, key.encode(), self._piece, len(self._piece))
        return self._piece.value.decode(errors="replace") if found >= 0 else ""

    def _text(self, token: int) -> str:
        return str(llama.llama_vocab_get_text(self.vocabulary, token).decode(errors="replace")) if token >= 0 else ""

    def describe(self) -> dict[str, Any]:
        markers = []
        control = llama.LLAMA_TOKEN_ATTR_CONTROL | llama.LLAMA_TOKEN_ATTR_UNKNOWN
        for token in range(self.size):
            kind = llama.llama_vocab_get_attr(self.vocabulary, token)
            # Added tokens are markers (<tool_call>) or else ordinary text (a run of spaces).
            if kind & control or (kind & llama.LLAMA_TOKEN_ATTR_USER_DEFINED and set(self._text(token)) & set("<[|")):
                markers.append(self._text(token))
        return {
            "template": (llama.llama_model_chat_template(self.handle, None) or b"").decode(errors="replace"),
            "bos": self._text(llama.llama_vocab_bos(self.vocabulary)),
            "eos": self._text(llama.llama_vocab_eos(self.vocabulary)),
            "add_bos": bool(llama.llama_vocab_get_add_bos(self.vocabulary)),
            "markers": markers,
        }

    def tokenize(self, text: str) -> list[int]:
        return self._tokenize(text.encode(), markers=True)

    def tokens_spelling(self, text: bytes) -> list[int]:
        """For the middle of a reply, where the space that some vocabularies put before a text would be wrong."""
        for lead in (b"", b"\n", b"\0"):
            tokens = self._tokenize(lead + text, markers=False)
            spelled = b"".join(map(self.piece, tokens))
            while len(spelled) > len(text):
                spelled = spelled[len(self.piece(tokens.pop(0))) :]
            if spelled == text:
                return tokens
        return self._tokenize(text, markers=False)

    def _tokenize(self, data: bytes, *, markers: bool) -> list[int]:
        tokens = (llama.llama_token * (3 * len(data) + 8))()
        return list(
            tokens[: llama.llama_tokenize(self.vocabulary, data, len(data), tokens, len(tokens), False, markers)]
        )

    def piece(self, token: int) -> bytes:
        length = llama.llama_token_to_piece(self.vocabulary, token, self._piece, len(self._piece), 0, False)
        if length <= 0:
            text = self._text(token)
            return text.encode() if text in thinking.MARKERS else b""
        return self._piece.raw[:length]

    def ends_reply(self, token: int) -> bool:
        return bool(llama.llama_vocab_is_eog(self.vocabulary, token))
