"""Cells under a header, made into tables: which column has the numbers, and which the entries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from assistant.imports.tables import dice, headers, ranges
from assistant.imports.tables.drafts import MOST_ROWS, TOO_LARGE, Draft, Found
from rules.core.refusal import Refusal
from rules.core.story import Row
from rules.solo.tables import results

MOST_COLUMNS = 100
SHEET = (
    "It is a character sheet, not a random table. Sheets come in as TOML, "
    "as “gmtalk export --format sheets” writes them."
)
Cells = list[str]
Numbered = list[tuple[ranges.Span, Cells]]


@dataclass
class Grid:
    title: str
    header: Cells
    rows: list[Cells]
    caption: str = ""  # what is written just above it
    anchor: str = ""
    shares_title: bool = False
    also: list[str] = field(default_factory=list)  # other things that links may call it

    def column(self, at: int) -> Cells:
        return [row[at] for row in self.rows if row[at]]

    def of_numbers(self, at: int) -> bool:
        cells = self.column(at)
        return 2 * sum(map(ranges.are_numbers, cells)) > len(cells)

    def only(self, columns: list[int]) -> "Grid":
        header, *rows = (
            [row[at] if at < len(row) else "" for at in columns]
            for row in (self.header, *self.rows)
        )
        return replace(self, header=header, rows=[row for row in rows if any(row)])


def _squared(grid: Grid) -> Grid:
    used = sorted({at for row in grid.rows for at, cell in enumerate(row) if cell})
    if len(grid.rows) > MOST_ROWS:
        raise Refusal(TOO_LARGE)
    if len(used) > MOST_COLUMNS:
        raise Refusal(f"A table can have {MOST_COLUMNS} columns at most.")
    if not used:
        raise Refusal("It has no rows.")
    return grid.only(used)


def _one_roll(grid: Grid) -> Grid:
    """Numbers may be spread over two columns, or run along the top as well as down the side."""
    first, *rest = grid.header
    if len(rest) > 1 and all(re.fullmatch(r"[1-9]([-–][1-9])?", cell) for cell in rest):
        down = grid.column(0)[-1][-1] if grid.of_numbers(0) else ""
        rows = [
            [f"{row[0]};{top}", cell]
            for row in grid.rows
            for top, cell in zip(rest, row[1:], strict=True)
        ]
        return replace(grid, header=[f"d{down};d{rest[-1][-1]}", ""], rows=rows) if down else grid
    if len(rest) < 2 or not (grid.of_numbers(0) and grid.of_numbers(1)):
        return grid
    if first.lower() in ("min", "low", "from", "start"):
        rows = [[f"{row[0]} to {row[1] or row[0]}", *row[2:]] for row in grid.rows]
        return replace(grid, header=["roll", *rest[1:]], rows=rows)
    if all(sides := [re.search(r"(?i)\b1?d[2-9]\b", cell) for cell in grid.header[:2]]):
        firsts = [row[0] for row in grid.rows]
        tens: Iterator[str] = accumulate(firsts, lambda above, cell: cell or above)
        rows = [[f"{ten};{row[1]}", *row[2:]] for ten, row in zip(tens, grid.rows, strict=True)]
        return replace(grid, header=[";".join(s[0] for s in sides if s), *rest[1:]], rows=rows)
    return grid


def _side_by_side(grid: Grid) -> list[Grid]:
    """Under the same header they are one long table, and otherwise several."""
    starts = [
        at
        for at, cell in enumerate(grid.header[:-1])
        if headers.is_roll(cell)
        and (dice.mentioned(cell) or cell == grid.header[0])
        and grid.of_numbers(at)
        and not grid.of_numbers(at + 1)
    ]
    if len(starts) < 2 or starts[0]:
        return [grid]
    parts = dict[tuple[str, ...], Grid]()
    for start, end in pairwise([*starts, len(grid.header)]):
        part = grid.only(list(range(start, end)))
        parts.setdefault(tuple(part.header), replace(part, rows=[])).rows += part.rows
    shares = grid.shares_title or len(parts) > 1
    return [replace(part, shares_title=shares) for part in parts.values()]


def _runs_on(grid: Grid, at: int) -> bool:
    cells = grid.column(at)
    if grid.header[at] and all(map(str.isdigit, cells)):
        return False  # prices may happen to
    ends = [[int(number) for number in re.findall(r"\d{1,6}", cell)] for cell in cells]
    return len(ends) > 1 and all(a and b and a[-1] + 1 == b[0] for a, b in pairwise(ends))


def _roll_column(grid: Grid) -> int | None:
    numeric = [at for at in range(len(grid.header)) if grid.of_numbers(at)]
    if len(grid.header) == 1:
        if numeric and headers.is_roll(grid.header[0]):
            raise Refusal("Its rows have numbers but no entries. Put each entry beside its number.")
        return None
    diced = [at for at in numeric if dice.mentioned(grid.header[at])]
    labelled = [at for at in numeric if grid.header[at].lower() in headers.ROLLS - {"number"}]
    weighed = [
        at
        for at in numeric
        if grid.header[at].lower() in headers.WEIGHTS and (at == 0 or len(numeric) == 1)
    ]
    if not (diced or labelled) and _is_sheet(grid, numeric):
        raise Refusal(SHEET)
    plain = [at for at in numeric if at == 0 or _runs_on(grid, at)]
    return next(iter([*diced, *labelled, *weighed, *plain]), None)


def _is_sheet(grid: Grid, numeric: list[int]) -> bool:
    figures = [grid.header[at] for at in numeric if at]
    if grid.header[0].lower() in ("name", "character", "character name", "pc", "player"):
        return len(figures) > 1 or headers.stats_among(figures) > 0
    return bool(figures) and headers.stats_among([*grid.header, *grid.column(0)]) > 1


def _by_weight(rows: list[Cells], title: str, found: Found) -> Numbered:
    numbered, top = Numbered(), 0
    for weight, *cells in rows:
        if not (whole := re.fullmatch(r"(\d+)(?:\.0+)? ?%?", weight)):
            raise Refusal(f"The weight {weight} is not a whole number.")
        if int(whole[1]):
            numbered.append(((top + 1, top := top + int(whole[1])), cells))
        else:
            found.skip(_entry(cells), title, "its weight is 0")
    found.remarks.append(f"The numbers of {title} were read as weights.")
    return numbered


def _by_range(rows: list[Cells], die: str | None, title: str, found: Found) -> Numbered:
    numbered = [(span, row[1:]) for row in rows for span in ranges.spans(row[0], die)]
    spans = [span for span, _ in numbered]
    if date := next((row[0] for row in rows if ranges.dated(row[0])), None):
        if any(a[1] + 1 != b[0] for a, b in pairwise(sorted(spans))):
            raise Refusal(
                f"“{date}” is a date. If a spreadsheet made it of a range, "
                "format that column as text and type the ranges again."
            )
        found.remarks.append(f"Dates in {title}, such as {date}, were read as ranges.")
    if len(spans) > 1 and spans[-1] == (0, 0) and spans[-2][1] in (9, 99):
        spans[-1] = (spans[-2][1] + 1,) * 2  # the 0 of a d10 is its highest face
    elif len(spans) > 1 and spans[0] == (100, 100) and spans[1][0] == 1 and spans[-1][1] > 99:
        spans[0] = (0, 0)
    elif len(spans) > 1 and set(spans) == {(1, 1)}:
        spans = [(number, number) for number in range(1, len(spans) + 1)]
    return [(span, cells) for span, (_, cells) in zip(spans, numbered, strict=True)]


def _whole_rows(grid: Grid, found: Found) -> Iterator[Cells]:
    for row in grid.rows:
        if not ranges.are_numbers(row[0]):
            if row != grid.header:
                found.skip(_entry(row), grid.title, "it has no number or range")
        elif any(row[1:]):
            yield row
        else:
            found.skip(row[0], grid.title, "it has no entry")


def _entry(cells: Cells) -> str:
    return ", ".join(filter(None, cells))


def _numbered(grid: Grid, die: str | None, found: Found) -> tuple[Numbered, str | None]:
    rows = list(_whole_rows(grid, found))
    ranged = any(re.search(r"\d\D+\d", row[0].partition(".")[0]) for row in rows)
    if grid.header[0].lower() in headers.WEIGHTS and not ranged:
        return _by_weight(rows, grid.title, found), None
    return _by_range(rows, die, grid.title, found), die


def _counted(grid: Grid, die: str | None, found: Found) -> tuple[Numbered, str | None]:
    die = "d66" if die == "1d66" and len(grid.rows) == 36 else die
    if die and len(results(die)) != len(grid.rows):
        found.remarks.append(
            f"{grid.title} names {die}, but has {len(grid.rows)} rows to pick from."
        )
        die = None
    numbers = results(die) if die else range(1, len(grid.rows) + 1)
    return [((n, n), row) for n, row in zip(numbers, grid.rows, strict=True)], die


def _names(grid: Grid, labels: Cells) -> list[str]:
    title = dice.without(grid.title) or grid.title
    own = [dice.without(cell) for cell in labels if not headers.is_label(cell)][-1:]
    caption = dice.without(grid.caption) if re.fullmatch(r"[^.!?]{1,40}", grid.caption) else ""
    anchor = re.sub("[-_]", " ", grid.anchor)
    apart = [*own, anchor, caption] if len(labels) == 1 else [caption, anchor, *own]
    if grid.shares_title:
        return list(filter(None, apart)) or [title]
    return [title, *(f"{title} {name}" for name in own if name and name != title)]


def _draft(grid: Grid, found: Found) -> Draft:
    at = _roll_column(grid)
    others = [one for one in range(len(grid.header)) if one != at]
    said = (grid.header[at or 0], grid.caption, grid.title)
    die = next(filter(None, map(dice.named, said)), None)
    numbered, die = (
        _counted(grid, die, found)
        if at is None
        else _numbered(grid.only([at, *others]), die, found)
    )
    if not (rows := [Row(*span, _entry(cells)) for span, cells in numbered]):
        raise Refusal("It has no rows.")
    labels = [grid.header[one] for one in others]
    columns = {
        label: [Row(*span, cells[place]) for span, cells in numbered if cells[place]]
        for place, label in enumerate(labels)
        if label and not headers.is_label(label) and not grid.of_numbers(others[place])
    }
    apart = re.search(r"(?i)\b(?:each|every|per) column|\bseparately\b", grid.caption)
    return Draft(
        _names(grid, labels),
        dice.fitted(die, rows) if die else dice.guessed(rows),
        rows,
        [grid.anchor, *grid.also],
        columns={k: v for k, v in columns.items() if v} if len(columns) > 1 else {},
        apart=bool(apart) and len(columns) == len(labels) > 1,
    )


def read(grid: Grid, found: Found) -> None:
    with found.trying(grid.title):
        for part in _side_by_side(_one_roll(_squared(grid))):
            found.add(_draft(part, found))
