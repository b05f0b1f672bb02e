"""Rotating copies of a campaign, kept in a folder beside it."""

import shutil
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from saves import copies, engines, files, migrations, soundness
from saves.schema import new_generation
from saves.trouble import StoreError, explained

KEPT = 10


def folder(path: Path) -> Path:
    return path.with_name(f"{path.stem}.backups")


def of(path: Path) -> list[Path]:
    """The newest first."""
    return sorted(folder(path).glob("2*.db"), reverse=True)


def _stamp() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"


def take(path: Path, reason: str, spare: Path | None = None) -> Path:
    """Copy the campaign, and drop the oldest copies other than `spare`."""
    backup = folder(path) / f"{_stamp()}-{reason}.db"
    partial = backup.with_suffix(".partial")
    with explained(backup):
        backup.parent.mkdir(exist_ok=True)
        try:
            copies.copy(path, partial)
            partial.replace(backup)
        finally:
            partial.unlink(missing_ok=True)
        for old in of(path)[KEPT:]:
            if old != spare:
                old.unlink(missing_ok=True)
    return backup


def restore(path: Path, backup: Path) -> Path | None:
    """Put a backup in the campaign's place. Returns where the replaced campaign is kept."""
    soundness.check_length(backup)
    with copies.snapshot(backup) as draft, explained(path):
        version = files.stored_version(draft, backup)
        soundness.check(draft, backup)
        if version < migrations.version():
            migrations.migrate(draft)
        with closing(engines.connect(draft)) as connection:
            connection.execute("UPDATE campaign SET generation = ?", (new_generation(),))
        kept = _keep(path, backup) if path.exists() else None
        copies.copy(draft, path)
    return kept


def _keep(path: Path, spare: Path) -> Path:
    try:
        soundness.check_length(path)
        files.stored_version(path)
        soundness.check(path, path)
    except StoreError:
        return _set_aside(path)
    return take(path, "before-restore", spare=spare)


def _set_aside(path: Path) -> Path:
    """A file that cannot be read is moved whole, with its journal, and is never rotated away."""
    kept = folder(path) / f"unreadable-{_stamp()}.db"
    for ending in ("", *files.SIDE_FILES):
        if (part := Path(f"{path}{ending}")).exists():
            shutil.move(part, f"{kept}{ending}")
    return kept
