"""The notes and tables in one file or a folder, and what to say about them."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from assistant.campaigns import Failure
from assistant.imports import files, notes, tables
from assistant.imports.notes import Fields
from assistant.imports.tables import headers, markdown, naming
from assistant.imports.tables.drafts import Found, check_count
from assistant.text import LARGEST_FILE, harmless, read_file, shortened
from rules.core.actions import Action
from rules.core.refusal import LONGEST_NAME, Refusal
from rules.core.state import State
from rules.core.story import LoreKind, RandomTable
from rules.core.telling import Told, counted
from rules.notebook.prep import Prepared
from rules.solo.tables import Shelve, Shelved

MOST_FILES, MOST_BYTES, MOST_SHOWN = 2000, 10_000_000, 60
_MARKDOWN = (".md", ".markdown")
_READ = (*_MARKDOWN, ".csv", ".tsv", ".txt", ".json")
_OF_TABLES = re.compile(r"(?i)(?<![a-z])(?:tables?|oracles?|random)(?![a-z])")
Notes = list[Prepared]


@dataclass
class Gathered:
    notes: dict[str, Prepared] = field(default_factory=dict)
    tables: list[RandomTable] = field(default_factory=list)
    found: Found = field(default_factory=Found)
    asks: bool = False  # notes are shown before they come in, unless they only go with tables

    def actions(self, state: State, *, force: bool) -> list[Action]:
        prep = notes.actions(state, list(self.notes.values())) if self.notes else []
        # Notes are imported again and again, and their unchanged tables must not stand in the way.
        new = tuple(one for one in self.tables if not (prep and one in state.shelf.tables))
        return [*prep, *[Shelve(new, force)] * bool(new)]

    def told(self) -> list[Told]:
        remarks = [*dict.fromkeys(self.found.remarks)]
        return [
            *notes.told(list(self.notes.values())),
            *(Told("change", line) for line in _described(self.tables)),
            *(Told("remark", line) for line in _capped(remarks)),
            *(Told("problem", f"Left out: {line}") for line in _capped(self.found.left_out)),
        ]

    def besides(self, lines: list[Told]) -> list[Told]:
        """Those lines of a reply that `told` has not said at more length."""
        said = {told.text for table in self.tables for told in Shelved(table).tell()}
        return [line for line in lines if line.text not in said]


def _capped(lines: list[str]) -> list[str]:
    more = [f"{len(lines) - MOST_SHOWN} more like these."] * (len(lines) > MOST_SHOWN)
    return [*map(harmless, lines[:MOST_SHOWN]), *more]


def _described(some: list[RandomTable]) -> list[str]:
    lines = [
        f"Table {one.name}: {one.dice}, {counted(len(one.rows), 'row')}, "
        f"such as “{shortened(one.rows[0].text, 60 if len(some) <= 12 else 24)}”"
        for one in some[:MOST_SHOWN]
    ]
    if rest := [f"{one.name} ({one.dice}, {len(one.rows)})" for one in some[MOST_SHOWN:]]:
        lines.append(f"{counted(len(rest), 'more table')}: {shortened(', '.join(rest), 2000)}")
    books = dict.fromkeys(re.sub(r", p\. \d+", "", one.source) for one in some if one.source)
    return [*lines, *(f"From {book}" for book in list(books)[:5])]


def _as_note(name: str, kind: LoreKind | None, fields: Fields, text: str, found: Found) -> Notes:
    body = notes.without_front_matter(text)
    if headers.is_sheet(text) and kind in (None, "character") and not notes.is_sorted(body):
        kind = "character"
        found.remarks.append(f"{name} is a character sheet, not a table, and is kept as a note.")
    return list(notes.in_page(name, kind, fields, body))


def _beside_tables(name: str, kind: LoreKind | None, fields: Fields, page: markdown.Page) -> Notes:
    rest = page.rest()
    if not notes.says_something(rest, briefly=bool(kind)):
        page.leave_out_the_rest()
        return []
    # The headings of a rulebook's chapter are not the campaign's places and factions.
    kind = kind or (None if notes.is_sorted(rest) else "note")
    return list(notes.in_page(name, kind, fields, rest))


def _page(file: Path, folders: tuple[str, ...]) -> tuple[Notes, Found]:
    """Markdown may be a note, tables, or both."""
    text, title = read_file(file), tables.title_of(file)
    try:
        fields, body = notes.front_matter(text)
    except Refusal as refusal:
        found = markdown.Page(notes.without_front_matter(text), title, dice_only=True).found
        found.left_out.append(
            f"{file.name}{', but for its tables' * bool(found.drafts)}: {refusal}"
        )
        return [], found
    of_tables = bool(_OF_TABLES.search(" ".join([*folders[-1:], *notes.labels(fields)])))
    kind, stated = notes.kind_of(fields, () if of_tables else folders), notes.name_of(fields)
    prep = headers.is_sheet(text) or (not of_tables and bool(kind or notes.is_prep(fields, body)))
    page = markdown.Page(body, stated or title, dice_only=prep)
    name, found = stated or harmless(file.stem).strip(), page.found
    if found.drafts:
        return _beside_tables(name, kind, fields, page), found
    if found.left_out and not notes.says_something(page.rest(), briefly=prep):
        return [], found
    return _as_note(name, notes.kind_of(fields, folders), fields, text, found), found


def _add(file: Path, folders: tuple[str, ...], gathered: Gathered) -> None:
    if file.suffix.lower() in _MARKDOWN:
        prepared, found = _page(file, folders)
    elif files.is_archive(file):
        raise Refusal("It is a whole campaign.")
    else:
        prepared, found = [], tables.read(notes.without_front_matter(read_file(file)), file)
    if not (prepared or found.drafts or found.left_out):
        raise Refusal("It holds no table. Give one entry a line, with or without numbers.")
    taken, title = {one.names[0] for one in gathered.found.drafts}, tables.title_of(file)
    for draft in found.drafts:
        draft.file = file.stem
        if draft.names[0] in taken - {title}:
            draft.names.insert(1, f"{draft.names[0]} ({title})")
    gathered.found.extend(found)
    for note in prepared:
        if 0 < len(note.name) <= LONGEST_NAME and note.name.casefold() not in gathered.notes:
            gathered.notes[note.name.casefold()] = note
        else:
            gathered.found.skip(note.name, file.name, "its name is too long, or taken")


def _files(path: Path) -> tuple[list[Path], list[str]]:
    """Those to read, and the names of the others."""
    found, others = list[Path](), list[str]()
    for folder, inner, names in os.walk(path):
        inner[:] = sorted(one for one in inner if one[0] != "." and "template" not in one.lower())
        for file in (Path(folder, name) for name in sorted(names) if name[0] != "."):
            if file.suffix.lower() in _READ and file.is_file():
                found.append(file)
            else:
                others.append(file.name)
        if len(found) > MOST_FILES:
            raise Refusal(f"It has more than {MOST_FILES:,} files. Import a folder inside it.")
    sizes = (one.stat().st_size for one in found)
    if sum(size for size in sizes if size <= LARGEST_FILE) > MOST_BYTES:
        raise Refusal(f"Its files are over {MOST_BYTES // 10**6} MB. Import a folder inside it.")
    return found, others


def _add_folder(path: Path, gathered: Gathered) -> None:
    readable, others = _files(path)
    for file in readable:
        check_count(len(gathered.found.drafts))
        try:
            _add(file, (path.resolve().name, *file.relative_to(path).parts[:-1]), gathered)
        except (Refusal, Failure) as trouble:
            gathered.found.left_out.append(f"{file.name}: {trouble}")
    if others:
        gathered.found.left_out.append(f"other kinds of file: {shortened(', '.join(others), 200)}")


def gather(path: Path, state: State) -> Gathered:
    gathered = Gathered()
    if path.is_dir():
        _add_folder(path, gathered)
    else:
        _add(path, (), gathered)
    gathered.tables = naming.tables(gathered.found, (one.name for one in state.shelf.tables))
    if not (gathered.notes or gathered.tables):
        none = ["It has no notes or tables that can be read."] * path.is_dir()
        raise Refusal(harmless(" ".join([*none, *gathered.found.left_out[-3:]])))
    gathered.asks = bool(gathered.notes) and (path.is_dir() or not gathered.tables)
    return gathered
