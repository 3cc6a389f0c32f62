"""What is slow to work out from a text, kept on disk under the text's hash. The files can be deleted at any time."""

import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing, suppress
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tinytalk.models.backend import Embedder
from tinytalk.progress import Notice, Report, Step, ignore

Vectors = NDArray[np.float32]

_T = TypeVar("_T")
_KEYS_A_QUERY = 900
_TEXTS_A_BATCH = 128
_WAIT_SECONDS = 2
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def _key(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest(), signed=True)


def code_version(sources: Iterable[Path]) -> str:
    """For a cache's maker: it changes whenever the code in these files does."""
    return blake2b(b"".join(source.read_bytes() for source in sorted(sources)), digest_size=4).hexdigest()


class Cache:
    """Bytes for each text, as `maker` made them. Threads and processes can share one; with no folder it keeps nothing.

    A fault here costs time and never changes a result, so it is a notice and not an error.
    """

    def __init__(self, folder: Path | None, name: str, maker: str) -> None:
        self._file = folder / f"{name}.sqlite" if folder else None
        self._maker = maker
        self._told: set[str] = set()

    def fetch(
        self, texts: Sequence[str], make: Callable[[Sequence[str]], Sequence[bytes]], report: Report = ignore
    ) -> list[bytes]:
        """The value of each text. `make` is called once, for those that are not stored."""
        keys = [_key(text) for text in texts]
        found = self._read(keys, report)
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
            made = dict(zip(missing, make(list(missing.values())), strict=True))
            rows = [(key, value, zlib.crc32(value, key)) for key, value in made.items()]
            self._use(lambda db: db.executemany("INSERT OR REPLACE INTO entry VALUES (?, ?, ?)", rows), report)
            found |= made
        return [found[key] for key in keys]

    def stored(self, texts: Sequence[str], report: Report = ignore) -> list[bytes | None]:
        keys = [_key(text) for text in texts]
        found = self._read(keys, report)
        return [found.get(key) for key in keys]

    def discard(self, texts: Collection[str]) -> None:
        if texts:
            self._use(lambda db: db.executemany("DELETE FROM entry WHERE key = ?", [(_key(t),) for t in texts]), ignore)

    def _read(self, keys: list[int], report: Report) -> dict[int, bytes]:
        def read(db: sqlite3.Connection) -> dict[int, bytes]:
            found: dict[int, bytes] = {}
            for start in range(0, len(keys), _KEYS_A_QUERY):
                some = keys[start : start + _KEYS_A_QUERY]
                rows = db.execute(f"SELECT * FROM entry WHERE key IN ({','.join('?' * len(some))})", some)
                found |= {k: v for k, v, check in rows if isinstance(v, bytes) and zlib.crc32(v, k) == check}
            return found

        return (self._use(read, report) if keys else None) or {}

    def _use(self, work: Callable[[sqlite3.Connection], _T], report: Report) -> _T | None:
        if self._file is None:
            return None
        try:
            self._file.parent.mkdir(mode=0o700, exist_ok=True)
            # A connection for each use, so that a file deleted or replaced meanwhile needs no care.
            with closing(sqlite3.connect(self._file, timeout=_WAIT_SECONDS)) as db, db:
                self._claim(db, self._file, report)
                return work(db)
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
                with suppress(OSError):
                    self._file.unlink()
                self._tell(f"The index {self._file.name} was damaged ({error}), so it is being rebuilt.", report)
            else:
                self._tell(f"The index {self._file} cannot be kept ({error}), so the next start is slower.", report)
            return None

    def _claim(self, db: sqlite3.Connection, file: Path, report: Report) -> None:
        db.executescript(
            """PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;
            CREATE TABLE IF NOT EXISTS maker (name TEXT);
            CREATE TABLE IF NOT EXISTS entry (key INTEGER PRIMARY KEY, value BLOB, checksum INTEGER);
            BEGIN;"""
        )
        (maker,) = db.execute("SELECT max(name) FROM maker").fetchone()
        if maker != self._maker:
            db.execute("DELETE FROM entry")
            db.execute("DELETE FROM maker")
            db.execute("INSERT INTO maker VALUES (?)", (self._maker,))
            if maker is not None:
                self._tell(f"The index {file.name} was built by {maker}, so it is rebuilt with {self._maker}.", report)

    def _tell(self, text: str, report: Report) -> None:
        if text not in self._told and report is not ignore:
            self._told.add(text)
            report(Notice(text))


class VectorCache:
    """An embedder that embeds each text only once. No words are stored."""

    def __init__(self, folder: Path | None, name: str, embedder: Embedder) -> None:
        self.embedder = embedder
        self._cache = Cache(folder, name, embedder.name)

    def vectors(self, texts: Sequence[str], report: Report = ignore) -> Vectors:
        """One row for each text. Work is stored batch by batch, so an interrupted run resumes."""
        if not texts:
            return self.embedder.embed([""])[:0]
        rows = self._cache.stored(texts, report)
        missing = [at for at, row in enumerate(rows) if row is None]
        for start in range(0, len(missing), _TEXTS_A_BATCH):
            batch = missing[start : start + _TEXTS_A_BATCH]
            if len(missing) > _TEXTS_A_BATCH:
                report(Step("Indexing", start, len(missing), "texts"))
            for at, row in zip(batch, self._cache.fetch([texts[at] for at in batch], self._embed, report), strict=True):
                rows[at] = row
        vectors = np.frombuffer(b"".join(filter(None, rows)), dtype="<f4").reshape(len(texts), -1)
        # A zero vector may only mean that the multilingual model did not load this time.
        self.discard([texts[at] for at in missing if not vectors[at].any()])
        return vectors

    def stored(self, texts: Sequence[str], report: Report = ignore) -> tuple[list[int], Vectors]:
        """The positions of the texts that need no embedding, and their vectors."""
        rows = self._cache.stored(texts, report)
        places = [at for at, row in enumerate(rows) if row is not None]
        flat = np.frombuffer(b"".join(filter(None, rows)), dtype="<f4")
        return places, flat.reshape(len(places), -1 if places else 0)

    def discard(self, texts: Collection[str]) -> None:
        self._cache.discard(texts)

    def _embed(self, texts: Sequence[str]) -> list[bytes]:
        return [row.astype("<f4").tobytes() for row in self.embedder.embed(texts)]
