"""Rotating copies of a campaign, kept in a folder beside it."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from saves import engines, files
from saves.trouble import StoreError, explained

KEPT = 10


def folder(path: Path) -> Path:
    return path.with_name(f"{path.stem}.backups")


def of(path: Path) -> list[Path]:
    """The newest first."""
    return sorted(folder(path).glob("2*.db"), reverse=True)


def _stamp() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"


def _copy(source: Path, target: Path) -> None:
    with closing(engines.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def take(path: Path, reason: str, spare: Path | None = None) -> Path:
    """Copy the campaign, and drop the oldest copies other than `spare`."""
    backup = folder(path) / f"{_stamp()}-{reason}.db"
    partial = backup.with_suffix(".partial")
    with explained(backup):
        backup.parent.mkdir(exist_ok=True)
        try:
            _copy(path, partial)
            partial.replace(backup)
        finally:
            partial.unlink(missing_ok=True)
        for old in of(path)[KEPT:]:
            if old != spare:
                old.unlink(missing_ok=True)
    return backup


def restore(path: Path, backup: Path) -> Path | None:
    """Put a backup in the campaign's place. Returns where the replaced campaign is kept."""
    files.stored_version(backup)
    files.check_pages(backup)
    kept = None
    with explained(path):
        if path.exists():
            try:
                files.stored_version(path)
                files.check_pages(path)
            except StoreError:
                kept = _set_aside(path)
            else:
                kept = take(path, "before-restore", spare=backup)
        _copy(backup, path)
    return kept


def _set_aside(path: Path) -> Path:
    """A file that cannot be read is moved whole, with its journal, and is never rotated away."""
    kept = folder(path) / f"unreadable-{_stamp()}.db"
    for ending in ("", "-wal", "-shm"):
        if (part := Path(f"{path}{ending}")).exists():
            shutil.move(part, f"{kept}{ending}")
    return kept
