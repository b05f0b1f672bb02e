"""Bringing an older campaign file up to this version's format, wholly or not at all."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Column, String

from saves import engines, search
from saves.schema import CONCEALED_INDEX, new_generation
from saves.trouble import StoreError

if TYPE_CHECKING:
    from alembic.operations import Operations


def _to_format_2(operations: "Operations") -> None:
    generation = Column("generation", String, nullable=False, server_default=new_generation())
    operations.add_column("campaign", generation)
    connection = operations.get_bind()
    connection.exec_driver_sql(CONCEALED_INDEX)
    foreign = "SELECT rowid, words FROM said WHERE length(words) < length(CAST(words AS BLOB))"
    for line, words in connection.exec_driver_sql(foreign).all():
        if (spaced := search.spaced(words)) != words:
            connection.exec_driver_sql("UPDATE said SET words = ? WHERE rowid = ?", (spaced, line))


# The first entry takes format 1 to format 2, and so on.
MIGRATIONS: list[Callable[["Operations"], None]] = [_to_format_2]


def version() -> int:
    return len(MIGRATIONS) + 1


def migrate(path: Path) -> None:
    # Alembic takes as long to import as SQLModel, so it waits until a file needs it.
    from alembic.migration import MigrationContext
    from alembic.operations import Operations

    writer = engines.engine(path, writes=True)
    try:
        # Format 1 kept its newest lines in a -wal file beside it. This folds them in.
        with closing(engines.connect(path)) as alone:
            alone.execute("PRAGMA journal_mode = DELETE")
        with writer.begin() as connection:
            # Read again under the lock: another terminal may have just done the work.
            stored = connection.exec_driver_sql("PRAGMA user_version").scalar_one()
            for migration in MIGRATIONS[stored - 1 :]:
                migration(Operations(MigrationContext.configure(connection)))
            connection.exec_driver_sql(f"PRAGMA user_version = {version()}")
    except Exception as error:
        why = str(error).splitlines()[0]
        raise StoreError(
            f"{path} could not be upgraded ({why}). It is unchanged. "
            "Close any other program that has it open, and try again."
        ) from error
    finally:
        writer.dispose()
