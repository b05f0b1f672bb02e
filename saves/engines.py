"""Connections to a campaign file: one kind for writing, and one that never takes the lock.

Only SQLite may open the file: closing any other handle on it drops all of the process's locks.
"""

import os
import sqlite3
from pathlib import Path, PurePath
from urllib.parse import quote

from sqlalchemy import Connection, Engine, QueuePool, create_engine, event

PATIENCE_SECONDS = 10


def uri(path: PurePath) -> str:
    """Unlike pathlib's, it never makes a Windows share's server the host, which SQLite refuses."""
    name = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{name}" if name.startswith("/") else f"file:///{name}"


def connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    # With the driver's own transactions, two writers can silently lose each other's updates.
    connection = sqlite3.connect(
        f"{uri(path.absolute())}?mode={mode}",
        uri=True,
        timeout=PATIENCE_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        connection.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def engine(path: Path, *, writes: bool, mode: str = "rw") -> Engine:
    made = create_engine("sqlite://", creator=lambda: connect(path, mode), poolclass=QueuePool)

    @event.listens_for(made, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return made
