"""Storage failures, in words that say what to do."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError
from sqlalchemy.exc import DBAPIError


class StoreError(Exception):
    """A campaign cannot be read or written. Nothing was changed."""


def damaged(path: Path, why: object) -> StoreError:
    return StoreError(
        f"{path} is damaged ({why}), and has been left as it is. "
        "“gmtalk restore” with the campaign's name lists its backups."
    )


def not_a_campaign(path: Path) -> StoreError:
    return StoreError(
        f"{path} is not a gmtalk campaign, or its start is damaged. "
        "Name another file, or see “gmtalk restore”."
    )


def _explain(path: Path, error: BaseException) -> StoreError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_NOTADB:
        return not_a_campaign(path)
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return StoreError(f"{path} cannot be written: the disk is full or failing. Free some room.")
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return StoreError(f"Another program is holding {path}. Close it and try again.")
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
        return StoreError(f"{path} cannot be written. Check the file's and folder's permissions.")
    return damaged(path, error)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise _explain(path, error.orig or error) from error
    except sqlite3.Error as error:
        raise _explain(path, error) from error
    except OSError as error:
        where = error.filename or path
        raise StoreError(f"{where} cannot be used: {error.strerror or error}.") from error


class Unreadable(Exception):
    """A stored record is not what this version wrote."""


@contextmanager
def decoding() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join([error.title, *map(str, fault["loc"])])
        raise Unreadable(f"{field}: {fault['msg']}") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise Unreadable(f"a record cannot be read: {str(error).splitlines()[0]}") from error
