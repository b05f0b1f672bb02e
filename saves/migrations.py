"""Bringing an older campaign file up to this version's format, wholly or not at all."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from saves import engines
from saves.trouble import StoreError

if TYPE_CHECKING:
    from alembic.operations import Operations

# The first entry takes format 1 to format 2, and so on.
MIGRATIONS: list[Callable[["Operations"], None]] = []


def version() -> int:
    return len(MIGRATIONS) + 1


def migrate(path: Path) -> None:
    # Alembic takes as long to import as SQLModel, so it waits until a file needs it.
    from alembic.migration import MigrationContext
    from alembic.operations import Operations

    writer = engines.engine(path, writes=True)
    try:
        with writer.begin() as connection:
            # Read again under the lock: another terminal may have just done the work.
            stored = connection.exec_driver_sql("PRAGMA user_version").scalar_one()
            for migration in MIGRATIONS[stored - 1 :]:
                migration(Operations(MigrationContext.configure(connection)))
            connection.exec_driver_sql(f"PRAGMA user_version = {version()}")
    except Exception as error:
        why = str(error).splitlines()[0]
        raise StoreError(f"{path} could not be upgraded ({why}). It is unchanged.") from error
    finally:
        writer.dispose()
