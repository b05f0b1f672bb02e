"""Exporting, from the command line or the prompt: which format, and where it goes."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from assistant import progress
from assistant.audience.view import Options, View
from assistant.campaigns import Failure, expanded
from assistant.exports import game, lonelog, options, page, sheets, texts, world
from grammar.games import catalogue
from saves import archive
from saves.store import Store

WRITERS: dict[str, Callable[[View], Iterator[str]]] = {
    "md": texts.Markdown().write,
    "txt": texts.Plain().write,
    "bbcode": texts.BBCode().write,
    "lonelog": lonelog.write,
    "html": page.write,
}
ENDINGS = {
    "md": ".md",
    "txt": ".txt",
    "html": ".html",
    "json": ".json",
    "sheets": ".toml",
    "game": ".game.toml",
    "bbcode": ".bbcode",
    "lonelog": ".lonelog.md",
    "world": ".world.md",
}


def pieces(path: Path, form: str, wanted: Options, characters: Sequence[str] = ()) -> Iterator[str]:
    if form == "json" and (wanted.session or not wanted.mechanics):
        raise Failure("JSON is always the whole campaign. Leave out --session and --no-mechanics.")
    with Store.snapshot(path) as store, progress.counting("Exporting") as count:
        system = catalogue.find(store.system)
        if form == "json":
            yield from archive.write(store, count)
            return
        with store.reading() as ledger:
            if form == "game":
                yield game.write(system.under(ledger.state), ledger.state)
                return
            view = View(system, ledger, wanted, title=store.title, progress=count)
            others: dict[str, Callable[[View], Iterator[str]]] = {
                "sheets": partial(sheets.write, names=characters),
                "world": world.write,
            }
            yield from (WRITERS | others)[form](view)


def _form(choices: Mapping[str, Any], output: Path | None) -> str:
    name = output.name.lower().replace(".htm", ".html").replace(".htmll", ".html") if output else ""
    name += ".md" * name.endswith(".lonelog")
    fitting = [form for form, ending in ENDINGS.items() if name.endswith(ending)]
    form: str = choices["form"] or (
        "sheets" if choices["characters"] else fitting[-1] if fitting else "md"
    )
    return form


def _export(path: Path, choices: Mapping[str, Any], output: Path | None) -> Iterator[str]:
    wanted = Options(choices["session"], choices["gm"], not choices["story_only"])
    return pieces(path, _form(choices, output), wanted, choices["characters"])


def _save(text: Iterable[str], output: Path, *, force: bool) -> None:
    """The file appears whole or not at all."""
    draft = output.with_name(f".gmtalk-{os.getpid()}.partial") if output.name else output
    try:
        if output.is_dir() or output.name.lower().endswith((".db", ".db-journal", ".db-wal")):
            raise Failure(f"{output} is a folder or a campaign. Name another file.")
        if output.exists() and not output.is_file():
            with output.open("w", encoding="utf-8") as device:
                return device.writelines(text)
        if output.exists() and not force:
            raise Failure(
                f"{output} exists already. Add --force to replace it, or name another file."
            )
        try:
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(text)
            draft.replace(output)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Failure(f"{output} cannot be written: {error.strerror}.") from error
    return None


def _write(path: Path, choices: Mapping[str, Any], output: Path, *, force: bool) -> None:
    if _form(choices, output) != "world" or output.suffix.lower() == ".md":
        return _save(_export(path, choices, output), output, force=force)
    with Store.snapshot(path) as store, store.reading() as ledger:
        view = View(catalogue.find(store.system), ledger, Options(gm=choices["gm"]))
        notes = [(output / place, text) for place, text in world.notes(view)]
    if not notes:
        raise Failure("The players know of no records yet. Add --gm for all of them.")
    if not force and (taken := next((file for file, _ in notes if file.exists()), None)):
        raise Failure(f"{taken} exists already. Add --force to replace it, or name another folder.")
    for file, text in notes:
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Failure(f"{file.parent} cannot be made: {error.strerror}.") from error
        _save([text], file, force=True)
    return None


def from_command_line(
    path: Path, output: Path | None, choices: Mapping[str, Any], *, force: bool
) -> None:
    if output:
        _write(path, choices, output, force=force)
    else:
        sys.stdout.writelines(_export(path, choices, None))


def from_prompt(path: Path, arguments: list[str]) -> Path:
    """A bare word may be a format or a file; with no file, it is named after the campaign."""
    if arguments and not arguments[0].startswith("-"):
        word = arguments[0].lower()
        form = {"markdown": "md", "text": "txt"}.get(word, word)
        lead = ["--format", form] if form in options.FORMATS else ["--output", arguments[0]]
        arguments = [*lead, *arguments[1:]]
        if len(arguments) > 2 and not arguments[2].startswith("-"):
            arguments.insert(2, "--output")
    try:
        command = click.command()(options.options(lambda: None))
        choices = command.make_context("/export", arguments, help_option_names=[]).params
    except click.UsageError as error:
        raise Failure(f"{error.format_message()} Try “/export night.html --session 2”.") from error
    output = expanded(choices["output"] or path.stem + ENDINGS[_form(choices, None)])
    _write(path, choices, output, force=choices["force"])
    return output.absolute()
