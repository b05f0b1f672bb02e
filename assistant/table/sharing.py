"""The tables that all of one's campaigns share: a file each, in the data folder."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import TypeAdapter

from assistant import campaigns
from assistant.text import harmless
from rules.core.actions import Action
from rules.core.state import State
from rules.core.story import Bundle, RandomTable, Shelf
from rules.solo import tables
from rules.solo.entries import key
from saves.ledger import Ledger


@dataclass(frozen=True)
class _File:
    tables: Bundle


_FORMAT = TypeAdapter(_File)


def _folder() -> Path:
    return campaigns.folder() / "tables"


def _path(name: str) -> Path:
    """A table's name need not be one that a file can have."""
    return _folder() / f"{blake2b(key(name).encode(), digest_size=8).hexdigest()}.json"


def _is_sound(table: RandomTable) -> bool:
    texts = [table.name, table.source, *(row.text for row in table.rows)]
    plain = all(text.split() == harmless(text).split() for text in texts)
    return plain and bool(table.rows and tables.DICE.fullmatch(table.dice))


@lru_cache(maxsize=2000)
def _parsed(path: Path, stamp: tuple[int, ...]) -> Bundle:
    bundle = _FORMAT.validate_json(path.read_bytes()).tables
    return bundle if all(map(_is_sound, bundle)) else ()


def _read(path: Path) -> Bundle:
    """Every line looks here, so a damaged file must not stop play. The list of tables names it."""
    with suppress(OSError, ValueError):
        found = path.stat()
        return _parsed(path, (found.st_ino, found.st_mtime_ns, found.st_size))
    return ()


def _files() -> list[Path]:
    with suppress(OSError):
        return sorted(_folder().glob("*.json"))
    return []


def shared() -> tuple[Bundle, ...]:
    return tuple(filter(None, map(_read, _files())))


def damaged() -> list[Path]:
    return [path for path in _files() if not _read(path)]


def seen_from(state: State) -> State:
    """For reading a line, which must know the shared tables' names. It is never stored."""
    bundles = shared()
    return replace(state, shelf=tables.with_shared(state.shelf, bundles)) if bundles else state


def handed(actions: Sequence[Action]) -> list[Action]:
    bundles = shared() if any(isinstance(one, tables.TableOrder) for one in actions) else ()
    return [
        replace(one, shared=bundles) if isinstance(one, tables.TableOrder) else one
        for one in actions
    ]


@contextmanager
def following(ledger: Ledger) -> Iterator[None]:
    """Carries out the loans that a line makes, or reverses those that it takes back."""
    was = ledger.state.shelf
    yield
    changes = _changes(was, ledger.state.shelf)
    if unfit := next((one for _, new in changes for one in new if not _is_sound(one)), None):
        raise campaigns.Failure(
            f"{unfit.name} has control characters or odd dice. Import it again."
        )
    written: list[tuple[Path, Bundle]] = []
    try:
        for old, new in changes:
            path = _path((old or new)[0].name)
            if _read(path) == old:  # or else another campaign has had its say since
                _write(path, new)
                written.append((path, old))
    except OSError as error:
        for path, old in reversed(written):
            with suppress(OSError):
                _write(path, old)
        raise campaigns.Failure(
            f"The shared tables in {_folder()} cannot be written: {error.strerror}."
        ) from error


def _changes(was: Shelf, now: Shelf) -> list[tuple[Bundle, Bundle]]:
    undone, made = list(was.loans), list(now.loans)
    while undone and made and undone[0] == made[0]:
        del undone[0], made[0]
    backwards = [(one.after, one.before) for one in reversed(undone)]
    return backwards + [(one.before, one.after) for one in made]


def _write(path: Path, bundle: Bundle) -> None:
    if not bundle:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".gmtalk-", dir=path.parent) as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            file.write(_FORMAT.dump_json(_File(bundle), indent=1))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    _parsed.cache_clear()
