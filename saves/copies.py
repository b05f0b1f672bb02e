"""Copying a campaign while it may be in play."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from saves import engines
from saves.files import SIDE_FILES
from saves.trouble import explained

PAGES_AT_A_TIME = 2000
MOST_RESTARTS = 3


class Stopped(Exception):
    """A copy was given up."""


def copy(source: Path, target: Path, stop: Event | None = None) -> None:
    """A few pages at a time, so that play goes on; but each line played starts it afresh.

    With no `stop` to end it, a copy that keeps being overtaken is made in one go.
    """
    restarts, least = 0, float("inf")

    def progress(status: int, remaining: int, total: int) -> None:
        nonlocal restarts, least
        restarts, least = restarts + (remaining >= least), remaining
        if remaining and (stop.is_set() if stop else restarts > MOST_RESTARTS):
            raise Stopped

    with closing(engines.connect(source)) as old, closing(engines.connect(target, "rwc")) as new:
        try:
            old.backup(new, pages=PAGES_AT_A_TIME, progress=progress, sleep=0.01)
        except Stopped:
            if stop:
                raise
            old.backup(new)


@contextmanager
def snapshot(path: Path, stop: Event | None = None) -> Iterator[Path]:
    """A private copy, which can be read for as long as need be."""
    with TemporaryDirectory(prefix="gmtalk-") as folder:
        draft = Path(folder, "snapshot.db")
        with explained(path):
            try:
                copy(path, draft, stop)
            except sqlite3.Error as error:
                if error.sqlite_errorcode & 0xFF not in _NEEDS_WRITING:
                    raise
                for ending in ("", *SIDE_FILES[:2]):
                    if Path(f"{path}{ending}").exists():
                        shutil.copyfile(f"{path}{ending}", f"{draft}{ending}")
        yield draft


# Format 1, and a file whose last write was cut off, cannot even be read in a read-only folder.
_NEEDS_WRITING = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
