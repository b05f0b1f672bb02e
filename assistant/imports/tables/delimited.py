"""CSV, with commas, semicolons, tabs or pipes."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise

from assistant.imports.tables import dice, headers
from assistant.imports.tables.drafts import Found
from assistant.imports.tables.grids import Cells, Grid
from assistant.imports.tables.markup import bare
from assistant.imports.tables.ranges import are_numbers
from rules.core.refusal import Refusal

_SAMPLE = 20_000


def _rows(text: str, mark: str) -> list[Cells]:
    escape = "\\" if mark == "|" else None
    reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True, escapechar=escape)
    try:
        return [row for row in reader if re.search(r"[^\s:=+-]", "".join(row))]
    except csv.Error as error:
        raise Refusal(f"Line {reader.line_num} cannot be read as CSV ({error}).") from None


def _filled(row: Cells) -> Cells:
    return list(filter(None, row))


def _evidence(text: str, mark: str) -> tuple[float, bool, float]:
    """The share of rows that it parts from a number, a header that it parts, and all it parts."""
    rows = _rows(text[:_SAMPLE], mark) or [[]]
    parted = [_filled(list(map(bare, row))) or [""] for row in rows if len(row) > 1]
    top = parted[0] if parted and len(rows[0]) > 1 else [""]
    at = -1 if headers.is_roll(top[-1]) and not headers.is_roll(top[0]) else 0
    numbered = sum(are_numbers(row[at]) and len(row) > 1 for row in parted)
    return numbered / len(rows), any(map(headers.is_label, top)), len(parted) / len(rows)


def delimiter(text: str, *, spreadsheet: bool) -> str | None:
    if stated := re.match(r"sep=([^\w\s\"]|\t)\n", text):
        return stated[1]
    weighed = {mark: _evidence(text, mark) for mark in "|\t;,"}
    if not spreadsheet and re.search(r"(?m)^1, ?2(?:, ?\d)*[.:)]? ", text):
        del weighed[","]  # a list of faces
    for mark, (numbered, headed, parted) in weighed.items():
        if numbered >= 0.5 or headed or (parted > 0.5 and mark in "|\t"):
            return mark
    if spreadsheet and weighed[";"][2] > 0.5 and weighed[";"][2] >= weighed[","][2]:
        return ";"
    return "," if spreadsheet or re.search(r'(?m)^"[^"\n]*"(?:,.*)?\s*\Z', text) else None


def _is_header(rows: list[Cells], title: str) -> bool:
    """Of rows that have no numbers before them."""
    top, below = _filled(rows[0]), _filled(rows[1])
    subjects = any(map(headers.is_subject, top)) and not any(map(headers.is_subject, below))
    return (
        subjects
        or any(headers.is_label(cell) or cell.endswith(":") for cell in top)
        or top[0].casefold() == title.casefold()
        or (any(map(are_numbers, below)) and not any(map(are_numbers, top)))
    )


def _heads(row: Cells) -> bool:
    cells = _filled(row)
    return not are_numbers(cells[0]) and any(
        cell.lower() in headers.ROLLS or not dice.without(cell.removeprefix("dice:"))
        for cell in cells
    )


def _body_start(rows: list[Cells], title: str) -> int:
    firsts = [_filled(row)[0] for row in rows]
    numbered = [at for at, cell in enumerate(firsts) if are_numbers(cell) and _filled(rows[at])[1:]]
    before = numbered[0] if numbered else min(len(rows), 4)
    if (headed := next((at for at in range(before) if _heads(rows[at])), None)) is not None:
        return headed + 1
    if 2 * len(numbered) >= len(rows) - before > 0 and numbered:
        return before
    # Titles stand alone above rows that all have several cells.
    top = next((at for at, row in enumerate(rows[:4]) if _filled(row)[1:]), 0)
    top *= all(_filled(row)[1:] for row in rows[top:]) and len(rows) > 2 * top + 1
    return top + (len(rows) > top + 1 and _is_header(rows[top:], title))


def _stacked(rows: list[Cells]) -> list[list[Cells]]:
    """One sheet may hold a table below another, each with its die, and perhaps a title."""
    heads = [at for at, row in enumerate(rows[:-1]) if row[0] and _heads(row[:1])]
    starts = [
        at - (len(above := _filled(rows[at - 1])) == 1 and not are_numbers(above[0]))
        for at in heads[1:]
        if are_numbers(rows[at + 1][0])
        if rows[at] != rows[heads[0]] or re.match(r"0*1\b", rows[at + 1][0])
    ]
    return [rows[start:end] for start, end in pairwise([0, *starts, len(rows)]) if start < end]


def grids(text: str, mark: str, title: str, found: Found) -> Iterator[Grid]:
    raw = _rows(re.sub(r"\Asep=.\n", "", text), mark)
    swallowed = re.compile(rf"\n[\d–-]+{re.escape(mark)}(?!\d{{3}})")
    if unclosed := next((cell for row in raw for cell in row if swallowed.search(cell)), None):
        raise Refusal(f"The quotation mark before “{bare(unclosed)[:30]}” is never closed.")
    parts = _stacked([cells for row in raw if any(cells := list(map(bare, row)))])
    for rows in parts:
        start = _body_start(rows, title)
        above = [" ".join(_filled(row)) for row in rows[: max(start - 1, 0)]]
        for line in above[len(parts) > 1 :]:
            found.skip(line, title, "it stands above the table")
        if len(rows) > 1 and not any(map(are_numbers, rows[-1])):
            taken = "the header" if start else "an entry, not a header"
            first = ", ".join(_filled(rows[max(start - 1, 0)]))
            found.remarks.append(f"“{first[:60]}” in {title} was read as {taken}.")
        header = rows[start - 1] if start else []
        if above and len(parts) > 1:
            yield Grid(above[0], header, rows[start:])
        else:
            yield Grid(title, header, rows[start:], " ".join(above), shares_title=len(parts) > 1)
