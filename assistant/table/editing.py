"""The story as its writer sees it: with line numbers, and in an editor."""

import re
from collections.abc import Iterator

from assistant.audience.wording import words
from assistant.text import LONGEST_LINE, harmless
from rules.core.actions import Conceal, Retell
from rules.core.refusal import Refusal
from saves.ledger import Ledger
from saves.log import Entry

HELP = """\
; Reword a line, delete it to strike it, or add one with no number. Put (ooc), (struck) or (secret)
; after a number, or take it away. Rolls never change, and /undo takes back the whole edit.
"""
_ROW = re.compile(r"(?P<line>\d{1,9})\.(?P<marks>(?: \((?:ooc|struck|secret)\))*) (?P<words>.*)")


def session(ledger: Ledger, number: int | None) -> list[Entry]:
    if not (span := ledger.log.span(number or ledger.state.stage.session)):
        raise Refusal(f"There is no session {number}." if number else "Nothing has been typed yet.")
    return [
        entry
        for entry in ledger.log.entries(*span)
        if not entry.struck and (entry.note or any(step.events for step in entry.steps))
    ]


def rows(entries: list[Entry]) -> Iterator[str]:
    for entry in entries:
        marks = {"secret": entry.secret, "ooc": entry.aside, "struck": entry.retold.struck}
        yield f"{entry.id}.{''.join(f' ({m})' for m, on in marks.items() if on)} {words(entry)}"
        yield from (f"    {text}" for text in entry.retold.inserted)


def changes(entries: list[Entry], edited: str) -> Iterator[Retell | Conceal]:
    kept: dict[int, re.Match[str]] = {}
    inserted: dict[int, list[str]] = {entry.id: [] for entry in entries}
    last = None
    for text in (harmless(row).strip() for row in edited.splitlines() if not row.startswith(";")):
        if len(text) > LONGEST_LINE:
            raise Refusal(f"A line can have {LONGEST_LINE:,} characters at most.")
        if row := _ROW.fullmatch(text):
            last = int(row["line"])
            if last not in inserted or last < max(kept, default=0) or last in kept:
                raise Refusal(f"Line {last} is out of place: lines cannot be moved or repeated.")
            kept[last] = row
        elif text and last is None:
            raise Refusal("New narration goes after a numbered line, and not before the first.")
        elif text and last:
            inserted[last].append(text)
    if not kept:
        raise Refusal("No numbered line is left.")
    for entry in entries:
        yield from _changed(entry, kept.get(entry.id), tuple(inserted[entry.id]))


def _changed(
    entry: Entry, row: re.Match[str] | None, inserted: tuple[str, ...]
) -> Iterator[Retell | Conceal]:
    if row and (secret := "secret" in row["marks"]) != entry.secret:
        yield Conceal(secret, entry.id)
    if (struck := not row or "struck" in row["marks"]) != entry.retold.struck:
        yield Retell(entry.id, struck=struck)
    if row and (aside := "ooc" in row["marks"]) != entry.aside:
        yield Retell(entry.id, aside=aside)
    if row and row["words"].strip() != words(entry):
        yield Retell(entry.id, words=row["words"].strip())
    if inserted != entry.retold.inserted:
        yield Retell(entry.id, inserted=inserted)
