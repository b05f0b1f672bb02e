"""A count of lines on standard error, once a job has run long enough to need one."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SECONDS_BETWEEN = 0.5


@contextmanager
def counting(doing: str) -> Iterator[Callable[[int], None]]:
    due, shown = time.monotonic() + SECONDS_BETWEEN, False

    def count(lines: int) -> None:
        nonlocal due, shown
        if time.monotonic() > due and sys.stderr.isatty():
            due, shown = time.monotonic() + SECONDS_BETWEEN, True
            print(f"\r{doing}: {lines:,} lines", end="", file=sys.stderr, flush=True)

    try:
        yield count
    finally:
        if shown:
            print(file=sys.stderr)
