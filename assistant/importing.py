"""Importing: telling what a file is, and bringing all of it in or none."""

import re
from pathlib import Path

from assistant import campaigns, progress, sheet_files, table_files, text, toml
from assistant.campaigns import Failure
from assistant.pending import Pending
from assistant.reply import Reply
from assistant.table import Table
from rules import systems
from rules.core.actions import Action
from rules.core.records import Json
from rules.core.refusal import Refusal
from rules.solo.tables import Shelve
from saves import archive
from saves.trouble import StoreError

_TOML = re.compile(r"(?im)^\s*\[\[?\s*(characters?|abilities[.\]]|flavou?rs)")


def _start(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(4096)
    except OSError as error:
        raise Failure(f"{file} cannot be read: {error.strerror}.") from error


def _is_archive(file: Path) -> bool:
    return file.suffix.lower() == ".json" or bool(
        re.match(r'\s*\{\s*"', text.decoded(_start(file)).lstrip("\ufeff"))
    )


def _actions(table: Table, file: Path, *, force: bool) -> list[Action]:
    content = text.read_file(file)
    if file.suffix.lower() != ".toml" and not _TOML.search(content):
        return [Shelve(tuple(table_files.read(content, file.stem)), force)]
    data = toml.read(content)
    if any(key.lower() in ("character", "characters") for key in data):
        return sheet_files.read(table.system, table.state, data, force=force)
    return [table.system.read_pack(data)]


def into(table: Table, file: Path, *, force: bool) -> Reply:
    if _is_archive(file):
        raise Failure(
            f"{file} is a whole campaign. Use “gmtalk import” with a new campaign's name."
        )
    try:
        return table.perform(
            f"import {text.harmless(file.name)}", _actions(table, file, force=force)
        )
    except Refusal as refusal:
        raise Failure(f"{file}: {refusal} Nothing was imported.") from refusal


def _prepare(system: str, question: Json | None) -> None:
    systems.find(system)
    Pending.from_json(question)


def _restore(file: Path, path: Path) -> str:
    if path.exists():
        raise Failure(
            f"{path} exists already, and a JSON export goes into a new campaign. Give another name."
        )
    try:
        with (
            file.open(encoding=text.encoding_of(_start(file)[:4]) or "utf-8") as opened,
            progress.counting("Importing") as count,
        ):
            archive.read(opened, path, _prepare, count)
    except (StoreError, Refusal) as error:
        raise Failure(f"{file}: {str(error).rstrip('.')}. Nothing was imported.") from error
    return f"Imported into {path}."


def from_command_line(file: Path, campaign: str, *, force: bool) -> str:
    if _is_archive(file):
        return _restore(file, campaigns.path_of(campaign))
    content = text.read_file(file)
    named = re.search(r"(?im)^\s*system\s*[=:]\s*\W?(\w+)", content)
    fresh = not campaigns.path_of(campaign).exists()
    with Table(campaign, system=named[1].lower() if named and fresh else None) as table:
        try:
            lines = [text.harmless(str(told)) for told in into(table, file, force=force).lines]
            return "\n".join([f"Started a new campaign: {table.store.path}."] * fresh + lines)
        except Failure:
            if fresh:
                table.close()
                table.store.path.unlink()
            raise
