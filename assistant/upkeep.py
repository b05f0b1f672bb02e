"""Looking after campaign files: importing, listing, checking and restoring them."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from assistant import campaigns
from assistant.audience.view import local_date
from assistant.campaigns import Failure
from assistant.imports import files, gathering
from assistant.imports.games import is_a_game
from assistant.table import Table, views
from assistant.table.pending import Pending
from assistant.text import harmless, read_file
from grammar.games import catalogue
from rules import systems
from rules.core.records import Json
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.telling import columns, counted, listed
from saves import backups
from saves.store import Store
from saves.trouble import StoreError


def _prepare(system: str, question: Json | None) -> None:
    catalogue.find(system)
    Pending.from_json(question)


def _preview(file: Path) -> str:
    """What there is to agree to, if anything."""
    try:
        found = gathering.gather(file, State())
    except Refusal as refusal:
        raise Failure(f"{file}: {refusal} Nothing was imported.") from refusal
    return "\n".join(harmless(str(told)) for told in found.told()) if found.asks else ""


def bring_in(
    file: Path, campaign: str, *, force: bool, agrees: Callable[[str], bool] = bool
) -> str:
    """`agrees` is shown what a folder of notes holds, before any of it comes in."""
    if files.is_archive(file):
        return files.restore(file, campaigns.path_of(campaign), _prepare)
    content = read_file(file) if files.is_toml(file) else ""
    shown = "" if force or files.is_toml(file) else _preview(file)
    if shown and not agrees(shown):
        return "Nothing was imported."
    named = re.search(r"(?im)^\s*system\s*[=:]\s*\W?(\w+)", content)
    fresh = not campaigns.path_of(campaign).exists()
    if fresh and file.suffix.lower() == ".toml" and is_a_game(content):
        with Table(campaign, system=str(file)) as table:
            return f"Started a campaign of {harmless(table.system.title)}: {table.path}."
    with Table(campaign, system=named[1].lower() if named and fresh else None) as table:
        try:
            reply = table.bring_in(file, force=force, agreed=bool(shown))
            lines = [harmless(str(told)) for told in reply.lines]
            return "\n".join([f"Started a new campaign: {table.path}."] * fresh + lines)
        except Failure:
            if fresh:
                table.close()
                table.path.unlink()
            raise


def listing() -> str:
    rows = []
    for path in campaigns.kept():
        try:
            with Store.glance(path) as store, store.reading() as ledger:
                rules = catalogue.find(store.system).under(ledger.state)
                last = next(ledger.log.newest(), None)
                rows.append(
                    (
                        path.stem,
                        rules.title if ledger.state.rulebook.file else rules.name,
                        local_date(last.time if last else store.created),
                        views.where(ledger.state),
                    )
                )
        except (StoreError, Refusal):
            rows.append((path.stem, "", "", "cannot be opened; “gmtalk check” says why"))
    if not rows:
        return "There are no campaigns yet. Try “gmtalk demo”, or “gmtalk play NAME”."
    return "\n".join(
        [*(harmless(row.text) for row in columns(rows)), f"They are kept in {campaigns.folder()}"]
    )


def games() -> str:
    built, written = systems.names(), catalogue.shipped()
    rows = columns((name, catalogue.find(name).credit) for name in (*built, *written))
    return "\n".join(
        [
            *(row.text for row in rows),
            "Play one with “gmtalk play NAME --system GAME”, or write your own:",
            f"“gmtalk new-game mine.toml” copies {listed(written, 'or')} (--from) to start from.",
        ]
    )


def new_game(file: Path, start: str) -> str:
    if start not in catalogue.shipped():
        raise Failure(f"--from can be {listed(catalogue.shipped(), 'or')}.")
    file = file if file.suffix.lower() == ".toml" else Path(f"{file}.toml")
    try:
        with file.open("x", encoding="utf-8") as copy:
            copy.write(catalogue.text_of(start))
    except OSError as error:
        raise Failure(f"{file} cannot be written: {error.strerror}.") from error
    return f"Edit {file}, then try it with “gmtalk demo --system {file}”."


def check(path: Path) -> str:
    with Store.snapshot(path) as store, store.reading() as ledger:
        catalogue.find(store.system)
        state, lines = State(), 0
        for entry in ledger.log.entries():
            lines += 1
            for event in (event for step in entry.steps for event in step.events):
                try:
                    state = event.settle(state).apply(state)
                except (Refusal, KeyError) as error:
                    raise Failure(
                        f"Line {entry.id} of {path} cannot be replayed ({error}). "
                        "“gmtalk restore” lists its backups."
                    ) from error
        cast = ledger.state.cast
        wrong = [
            cast[key].name if key in cast else key
            for key, _, _ in ledger.state.differences(state)
            if key != "talk"
        ]
    if wrong:
        raise Failure(
            f"The log of {path} does not lead to its stored state, for: {listed(wrong)}. "
            "“gmtalk restore” lists its backups."
        )
    return f"{path.stem} is sound: replaying {counted(lines, 'line')} gives the stored state."


def restore(path: Path, number: int | None) -> str:
    kept = backups.of(path)
    if not kept:
        raise Failure(f"{path.stem} has no backups. One is made at each “new session”.")
    if number is None:
        rows = [
            (str(place), _when(one), one.stem.split("-", 3)[-1].replace("-", " "))
            for place, one in enumerate(kept, 1)
        ]
        return "\n".join(
            [*(row.text for row in columns(rows)), "Add a number to go back to that backup."]
        )
    if number > len(kept):
        raise Failure(
            f"There are only {counted(len(kept), 'backup')}. Leave out the number to list them."
        )
    when = _when(kept[number - 1])
    replaced = backups.restore(path, kept[number - 1])
    return f"{path.stem} is as it was at {when}." + (
        f" What it replaced is kept as {replaced}." if replaced else ""
    )


def _when(backup: Path) -> str:
    try:
        taken = datetime.strptime(backup.stem[:15], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
    except ValueError:
        return backup.stem
    return f"{taken.astimezone():%Y-%m-%d %H:%M}"
