"""Making a campaign file, and telling whether a file is one that this version can open."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmodel import Session, SQLModel

from saves import engines, migrations
from saves.schema import APPLICATION_ID, CONCEALED_INDEX, SEARCH_INDEX, CampaignRow
from saves.trouble import StoreError, damaged, explained, not_a_campaign

SIDE_FILES = ("-journal", "-wal", "-shm")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _make_room(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise StoreError(f"The folder {path.parent} cannot be written. Choose another.")
    # Format 1 kept its newest lines in such a file, and the campaign may only have been moved.
    with suppress(FileNotFoundError):
        if not path.exists():
            Path(f"{path}-wal").replace(f"{path}-wal.left-behind")


@contextmanager
def _begun(path: Path, campaign: CampaignRow) -> Iterator[Session]:
    writer = engines.engine(path, writes=True, mode="rwc")
    try:
        with Session(writer) as session, session.begin():
            connection = session.connection()
            if not connection.exec_driver_sql("SELECT count(*) FROM sqlite_master").scalar():
                SQLModel.metadata.create_all(connection)
                connection.exec_driver_sql(SEARCH_INDEX)
                connection.exec_driver_sql(CONCEALED_INDEX)
                connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
                connection.exec_driver_sql(f"PRAGMA user_version = {migrations.version()}")
                session.add(campaign)
            yield session
    finally:
        writer.dispose()


def create(path: Path, campaign: CampaignRow) -> None:
    """Under SQLite's own lock: of two programs, the second finds the campaign made."""
    with explained(path):
        _make_room(path)
        with _begun(path, campaign):
            pass


@contextmanager
def building(path: Path, campaign: CampaignRow) -> Iterator[Session]:
    """An imported campaign is built aside, so that it appears whole or not at all."""
    with explained(path):
        _make_room(path)
        with TemporaryDirectory(prefix=".gmtalk-", dir=path.parent) as folder:
            draft = Path(folder, "new.db")
            with _begun(draft, campaign) as session:
                yield session
            path.touch(exist_ok=False)
            Path(f"{path}-journal").unlink(missing_ok=True)
            draft.replace(path)


def stored_version(path: Path, known_as: Path | None = None) -> int:
    """The format version of a campaign file. Refuses anything else."""
    name = known_as or path
    with explained(name), closing(engines.connect(path)) as connection:
        ours = connection.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if not ours:
        raise not_a_campaign(name)
    if version > migrations.version():
        raise StoreError(
            f"{name} was saved by a newer gmtalk (format {version}; this one reads up to "
            f"{migrations.version()}). Upgrade gmtalk to open it. It has been left as it is."
        )
    if version < 1:
        raise damaged(name, "it has no format version")
    return version
