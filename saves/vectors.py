"""A cache of what texts mean, by a hash of each. It can be deleted at any time."""

import hashlib
import logging
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

_BATCH = 900


def key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


class Vectors:
    def __init__(self, path: Path) -> None:
        self._path = path

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=1)) as connection, connection:
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute("CREATE TABLE IF NOT EXISTS vector (key INTEGER PRIMARY KEY, data)")
            yield connection

    def get(self, keys: Sequence[int]) -> dict[int, bytes]:
        found: dict[int, bytes] = {}
        try:
            with self._opened() as connection:
                for some in (keys[at : at + _BATCH] for at in range(0, len(keys), _BATCH)):
                    query = f"SELECT * FROM vector WHERE key IN ({', '.join('?' * len(some))})"
                    found.update(connection.execute(query, some))
        except (sqlite3.Error, OSError):
            logging.getLogger("gmtalk").exception("reading the cache")  # they are worked out anew
        return found

    def put(self, vectors: Mapping[int, bytes]) -> None:
        try:
            with self._opened() as connection:
                connection.executemany(
                    "INSERT OR REPLACE INTO vector VALUES (?, ?)", vectors.items()
                )
        except (sqlite3.Error, OSError):
            logging.getLogger("gmtalk").exception("writing the cache")
