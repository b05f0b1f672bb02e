"""Finding damage in a campaign file before a night's play goes into it."""

import json
from contextlib import closing, suppress
from pathlib import Path
from threading import Event, Thread

from rules.core.play import Step
from rules.core.refusal import Refusal
from saves import copies, engines, files
from saves.trouble import StoreError, damaged, explained

CHECKED_AT_ONCE = 4_000_000  # bytes; a larger file is checked while play goes on
# SQLite's own check reads no values, so it misses a spoilt page at the end of a long one.
_VALUES = {"step": "data", "record": "data", "line": "after", "campaign": "question"}
_LATER_VERSIONS = (
    """SELECT data FROM step WHERE data GLOB '*"v":[2-9]*' OR data GLOB '*"v":1[0-9]*'"""
)


def check_length(path: Path) -> None:
    """SQLite reads a missing end as zeros, and so does a copy made through it."""
    with explained(path):
        if path.stat().st_size % 512:
            files.stored_version(path)
            raise damaged(path, "it has been cut short")


def check(path: Path, known_as: Path, stop: Event | None = None) -> None:
    with explained(known_as), closing(engines.connect(path)) as connection:
        if stop:
            connection.set_progress_handler(stop.is_set, 100_000)
        found = connection.execute("PRAGMA quick_check(1)").fetchone()[0]
        if found != "ok":
            raise damaged(known_as, found.splitlines()[-1])
        for table, column in _VALUES.items():
            query = f"SELECT 1 FROM {table} WHERE {column} NOT NULL AND NOT json_valid({column})"
            if connection.execute(query).fetchone():
                raise damaged(known_as, f"a {table} of it cannot be read")
        for (data,) in connection.execute(_LATER_VERSIONS):
            try:
                # The campaign's system, which knows its own records, may not be loaded yet.
                with suppress(KeyError):
                    Step.from_json(json.loads(data))
            except Refusal as refusal:
                raise StoreError(f"{known_as}: {refusal}") from refusal


class Watch:
    """Checks a small file at once, and a large one on a copy, in the background."""

    def __init__(self, path: Path) -> None:
        self.trouble: StoreError | None = None
        self._stop = Event()
        self._thread = Thread(target=self._check_a_copy, args=(path,), daemon=True)
        if path.stat().st_size <= CHECKED_AT_ONCE:
            check(path, path)
        else:
            self._thread.start()

    def _check_a_copy(self, path: Path) -> None:
        # Having no room for the copy says nothing against the campaign.
        with suppress(copies.Stopped, StoreError), copies.snapshot(path, self._stop) as copy:
            try:
                check(copy, path, self._stop)
            except StoreError as trouble:
                self.trouble = trouble

    def wait(self) -> None:
        if self._thread.is_alive():
            self._thread.join()

    def stop(self) -> None:
        self._stop.set()
        self.wait()
