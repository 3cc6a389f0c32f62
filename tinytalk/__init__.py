"""A terminal chat with a local model, whose memory is Markdown files in git.

The names in `__all__` are the public Python API. Every module below this one may change in any release.
"""

from typing import TYPE_CHECKING

from tinytalk.errors import TinyTalkError

if TYPE_CHECKING:
    from tinytalk.api import Found, Record, Reply, Saved, Value, Vault, open_vault

__all__ = ["Found", "Record", "Reply", "Saved", "TinyTalkError", "Value", "Vault", "open_vault"]

# Every command imports this file, and most of them need none of the API.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from tinytalk import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
