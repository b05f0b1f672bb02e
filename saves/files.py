"""Making a campaign file, and telling whether a file is one that this version can open."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmodel import Session, SQLModel

from saves import engines, migrations
from saves.schema import APPLICATION_ID, SEARCH_INDEX, CampaignRow
from saves.trouble import StoreError, damaged, explained

_HEADER = b"SQLite format 3\0"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def building(path: Path, campaign: CampaignRow) -> Iterator[Session]:
    """A new campaign is built aside, so that it appears whole or not at all."""
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(path.parent, os.W_OK):
            raise StoreError(f"The folder {path.parent} cannot be written. Choose another.")
        with TemporaryDirectory(prefix=".gmtalk-", dir=path.parent) as folder:
            draft = Path(folder, "new.db")
            draft.touch()
            writer = engines.engine(draft, writes=True)
            try:
                with Session(writer) as session, session.begin():
                    connection = session.connection()
                    SQLModel.metadata.create_all(connection)
                    connection.exec_driver_sql(SEARCH_INDEX)
                    connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
                    connection.exec_driver_sql(f"PRAGMA user_version = {migrations.version()}")
                    session.add(campaign)
                    yield session
            finally:
                writer.dispose()
            with closing(engines.connect(draft)) as finished:
                finished.execute("PRAGMA journal_mode = WAL")
            _put_in_place(draft, path)


def _put_in_place(draft: Path, path: Path) -> None:
    try:
        # A link fails if another terminal got there first, where a rename would overwrite.
        path.hardlink_to(draft)
    except OSError:
        if path.exists() and path.stat().st_size:
            raise FileExistsError(0, "a file of that name exists already", str(path)) from None
        draft.replace(path)


def stored_version(path: Path) -> int:
    """The format version of a campaign file. Refuses anything else, without touching it."""
    with explained(path):
        with path.open("rb") as file:
            header = file.read(100)
        if not header.startswith(_HEADER) or int.from_bytes(header[68:72]) != APPLICATION_ID:
            raise StoreError(
                f"{path} is not a gmtalk campaign, or its start is damaged. "
                "Name another file, or see “gmtalk restore”."
            )
        with closing(engines.connect(path)) as connection:
            version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > migrations.version():
        raise StoreError(
            f"{path} was saved by a newer gmtalk (format {version}; this one reads up to "
            f"{migrations.version()}). Upgrade gmtalk to open it. It has been left as it is."
        )
    if version < 1:
        raise damaged(path, "it has no format version")
    return version


def check_pages(path: Path) -> None:
    with explained(path), closing(engines.connect(path)) as connection:
        found: list[sqlite3.Row] = connection.execute("PRAGMA integrity_check(1)").fetchall()
    if found[0][0] != "ok":
        raise damaged(path, found[0][0].splitlines()[-1])
