"""Importing: telling what a file is, and bringing all of it in or none."""

import re
from collections.abc import Callable
from pathlib import Path

from assistant import progress, text
from assistant.campaigns import Failure
from assistant.imports import games, sheets, toml
from rules.core.actions import Action
from rules.core.records import Json
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.system import System
from saves import archive
from saves.trouble import StoreError

_TOML = re.compile(r"(?im)^\s*\[\[?\s*(characters?|abilities[.\]]|flavou?rs)")
_EXPORT = re.compile(r'"format"\s*:\s*"gmtalk|\A\s*\{\s*"(?:campaign|lines|state)"\s*:')
_OPENING = 32  # bytes of an export, which are ASCII, so that no character is cut in two


def _start(file: Path) -> bytes:
    # Only SQLite may open a campaign: closing it here would drop this program's locks on it.
    if re.search(r"(?i)\.db(-\w+)?$", file.resolve().name):
        raise Failure(f"{file} is a campaign. “gmtalk play” opens it; nothing was imported.")
    try:
        with file.open("rb") as opened:
            return opened.read(4096)
    except OSError as error:
        raise Failure(f"{file} cannot be read: {error.strerror}.") from error


def _encoding(file: Path) -> str:
    """An export may be too large to read at once."""
    return text.encoding_of(_start(file)[:_OPENING])


def is_archive(file: Path) -> bool:
    """A campaign's JSON export, as against tables in JSON."""
    if file.is_dir():
        return False
    start = _start(file).decode(_encoding(file), errors="replace").lstrip("\ufeff")
    return start.lstrip().startswith("{") and bool(_EXPORT.search(start))


def is_toml(file: Path) -> bool:
    if file.is_dir() or file.suffix.lower() in (".md", ".markdown", ".json"):
        return False
    return file.suffix.lower() == ".toml" or bool(_TOML.search(text.read_file(file)))


def from_toml(system: System, state: State, file: Path, *, force: bool) -> list[Action]:
    content = text.read_file(file)
    data = toml.read(content)
    if any(key.lower() in ("character", "characters") for key in data):
        return sheets.read(system, state, data, force=force)
    if games.is_a_game(content):
        game = games.of(content)
        if (game.name, game.title) != (system.name, system.title):
            raise Refusal(f"It is the game {game.title}, and this campaign plays {system.title}.")
        return [games.adopting(state, game)]
    return [system.read_pack(data)]


def restore(file: Path, path: Path, prepare: Callable[[str, Json | None], object]) -> str:
    if path.exists():
        raise Failure(
            f"{path} exists already, and a JSON export goes into a new campaign. Give another name."
        )
    try:
        with (
            file.open(encoding=_encoding(file)) as opened,
            progress.counting("Importing") as count,
        ):
            archive.read(opened, path, prepare, count)
    except (StoreError, Refusal) as error:
        raise Failure(f"{file}: {str(error).rstrip('.')}. Nothing was imported.") from error
    return f"Imported into {path}."
