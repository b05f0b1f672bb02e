"""Random tables as people keep them: Markdown pipe tables, lists and CSV."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from assistant.text import harmless
from rules.core.refusal import LONGEST_NAME, Refusal
from rules.core.story import RandomTable, Row

MOST_ROWS, LARGEST_DIE, LONGEST_ENTRY = 10_000, 10_000, 2000
_RANGE = r"(\d{1,6})(?:\.0)?(?:\s*(?:[-–—−]|to|\.\.)\s*(\d{1,6})|\s*(\+|or more|or less))?"
_NUMBERED = re.compile(rf"{_RANGE}(?:[.):]\s*|\s+[-–—]\s+|\s+)(\S.*)")
_DIE = re.compile(r"(?:^|[\s(`*:])(\d{0,2})d(\d{1,5}|%)(?!\w)", re.I)
_BULLET = re.compile(r"^[-*+•]\s+")
_RULE = re.compile(r"[\s|:+=-]{3,}")
_LABELS = {
    *("roll", "result", "results", "entry", "outcome", "description"),
    *("#", "no", "no.", "number", "range", "die", "dice"),
}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_CELL = r"(?im)(?:^|(?<=[|,;\t]))[ \"*]*{}[ \"*]*(?=[|,;\t])"
_MONTH = f"({_MONTHS.replace(' ', '|')})"
Cells = list[str]


def _dated(found: re.Match[str]) -> str:
    """A spreadsheet takes "1-2" for a date, and saves it as "2-Jan" or "01-Feb"."""
    day, month = int(found[1] or found[4]), _MONTHS.index((found[2] or found[3]).lower()) // 4 + 1
    return f"{min(day, month)}-{max(day, month)}"


def _plain_ranges(text: str) -> str:
    dates = _CELL.format(rf"(?:(\d\d?)-{_MONTH}|{_MONTH}-(\d\d?))")
    if re.search(r"(?im)^\W*(\d*d\d+|roll|range)\b", text):
        text = re.sub(dates, _dated, text)
    text = re.sub(_CELL.format(r"(?:(\d+)[-–−]|(?:≤|<=) ?(\d+))"), r"\1\2 or less", text)
    text = re.sub(_CELL.format(r"(?:≥|>=) ?(\d+)"), r"\1+", text)
    # In a list, one "6-" is a range, and several are only its punctuation.
    dashed = re.compile(r"(?m)^((?:[-*] )?\d+)[-–−]:? +(?=[^\d\s])")
    return dashed.sub(r"\1 or less: " if len(dashed.findall(text)) == 1 else r"\1. ", text)


def _bare(cell: str) -> str:
    return (
        harmless(cell).strip().strip("*_`").strip()
        if cell.strip()[:1] in "*_`"
        else harmless(cell).strip()
    )


def _die(text: str) -> str | None:
    if not (found := _DIE.search(text)):
        return None
    count, sides = int(found[1] or 1), 100 if found[2] == "%" else int(found[2])
    if not (count and 1 <= sides <= LARGEST_DIE // count):
        raise Refusal(
            f"A table's dice can reach {LARGEST_DIE:,} at most, and {found[0].strip()} does not "
            "fit."
        )
    return "d66" if (count, sides) == (1, 66) else f"{count}d{sides}"


def _delimiter(lines: Sequence[str]) -> str | None:
    """One that follows the numbers, or that most lines have the same count of."""
    for mark in "|\t;,":
        ranged = sum(
            bool(re.match(rf'[\s|"*]*{_RANGE}["* ]*{re.escape(mark)}', line)) for line in lines
        )
        ranged += sum(
            bool(re.search(rf'{re.escape(mark)}[\s"]*{_RANGE}[\s|"]*$', line)) for line in lines
        ) * bool(_die(lines[0].rpartition(mark)[2]))
        counts = [line.count(mark) for line in lines]
        headed = (
            _bare(lines[0].strip("|").split(mark)[0].strip('"')).lower() in _LABELS and counts[0]
        )
        if (
            ranged * 2 >= len(lines)
            or headed
            or (mark in "|\t" and sum(map(bool, counts)) * 2 > len(lines))
        ):
            return mark
    return None


def _quantities(found: Sequence[re.Match[str] | None]) -> bool:
    """ "3 rats" and "2 goblins" have bare numbers that do not run on."""
    items = [one for one in found if one]
    bare = all(one.string[one.end(1) : one.start(4)].isspace() for one in items)
    steps = [int(b[1]) - int(a[1]) == 1 for a, b in pairwise(items)]
    return bare and sum(steps) * 2 < len(steps)


def _cells(lines: Sequence[str], *, comma_file: bool) -> list[Cells]:
    mark = _delimiter(lines) or ("," if comma_file else None)
    if mark == "|":
        rows = [
            [
                cell.replace("\\|", "|").strip().strip('"')
                for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))
            ]
            for line in lines
        ]
    elif mark:
        rows = list(
            csv.reader((f"{line}\n" for line in lines), delimiter=mark, skipinitialspace=True)
        )
    else:
        items = [_BULLET.sub("", line.strip()) for line in lines]
        found = [_NUMBERED.fullmatch(item) for item in items]
        numbered = sum(map(bool, found)) * 2 > len(items) and not _quantities(found)
        rows = [
            [item[: one.start(4)].strip(" .):-–—"), one[4]] if one and numbered else [item]
            for item, one in zip(items, found, strict=True)
        ]
    kept = ([cell for cell in map(_bare, row) if cell] for row in rows)
    return [row for row in kept if row]


def _row(cells: Cells) -> Row | None:
    if len(cells) < 2 or not (found := re.fullmatch(_RANGE, cells[0])):
        return None
    low, high = (100 if text == "00" else int(text) for text in (found[1], found[2] or found[1]))
    if found[2] == "0" and low < 10:
        high = 10
    if low == 100 and found[2] and high < 100:
        low = 0
    if found[3]:
        low, high = (0, low) if found[3] == "or less" else (low, LARGEST_DIE)
    if low > high:
        raise Refusal(f"The range {cells[0]} runs backwards. Put the lower number first.")
    return Row(low, high, ", ".join(cells[1:]))


def _guessed_die(rows: Sequence[Row]) -> str:
    low, high = (
        min(row.low for row in rows),
        max(row.low if row.high == LARGEST_DIE else row.high for row in rows),
    )
    if high > LARGEST_DIE:
        raise Refusal(f"A table's numbers can reach {LARGEST_DIE:,} at most.")
    if (low, high) == (11, 66) and all(
        1 <= n % 10 <= 6 for row in rows for n in (row.low, row.high)
    ):
        return "d66"
    return (
        f"{low}d{high // low}"
        if 1 < low < 5 and high % low == 0 and high // low in (4, 6, 8, 10, 12)
        else f"1d{max(high, 1)}"
    )


def _numbers_first(rows: list[Cells]) -> list[Cells]:
    """The column of numbers may come last, under its die."""
    numbers = [re.fullmatch(_RANGE, cells[-1]) for cells in rows[1:]]
    if not (numbers and all(numbers) and _die(rows[0][-1])):
        return rows
    if all(len(cells) == 1 for cells in rows[1:]):
        raise Refusal("Its rows have numbers but no entries. Put each entry beside its number.")
    return [[cells[-1], *cells[:-1]] for cells in rows]


def _unfolded(rows: list[Cells]) -> list[Cells]:
    """Books print a long table in several columns, each under the same header."""
    if not (rows and len(rows[0]) > 3 and rows[0][:2] == rows[0][2:4]):
        return rows
    columns = range(0, len(rows[0]), 2)
    return [rows[0][:2], *(row[at : at + 2] for at in columns for row in rows[1:] if row[at:])]


def _table(
    lines: Sequence[str], title: str, *, comma_file: bool, ruled: bool
) -> RandomTable | None:
    rows = _numbers_first(_unfolded(_cells(lines, comma_file=comma_file)))
    ranged = [_row(cells) for cells in rows]
    first = next((place for place, row in enumerate(ranged) if row), None)
    listed = sum(bool(_BULLET.match(line.strip())) for line in lines)
    if first is None:
        labelled = rows and (
            rows[0][0].lower() in _LABELS
            or (_die(rows[0][0]) and len(rows[0][0]) < 40 and not rows[0][0][0].isdigit())
        )
        titled = len(rows) > 1 and (
            rows[0][0].endswith(":")
            or rows[0][0].casefold() == title.casefold()
            or (0 < listed == len(lines) - 1 and not _BULLET.match(lines[0].strip()))
        )
        first = int(bool(ruled or labelled or titled))
    header, body = rows[:first], rows[first:]
    if not body:
        return None
    if any(ranged):
        if stray := next(
            (cells for cells, row in zip(body, ranged[first:], strict=True) if not row), None
        ):
            raise Refusal(
                f"The row “{', '.join(stray)[:60]}” needs both a number or range, and an entry."
            )
        entries = [row for row in ranged if row]
        if len(entries) > 1 and entries[-1].high == 0 and entries[-2].high in (9, 99):
            top = entries[-2].high + 1  # the 0 of a d10 is its highest face
            entries[-1] = Row(top, top, entries[-1].text)
        if len(entries) > 1 and all(row.high == 1 for row in entries):
            entries = [Row(number, number, row.text) for number, row in enumerate(entries, 1)]
    else:
        entries = [Row(number, number, ", ".join(cells)) for number, cells in enumerate(body, 1)]
    if len(entries) > MOST_ROWS or any(len(row.text) > LONGEST_ENTRY for row in entries):
        raise Refusal(
            f"A table can have {MOST_ROWS:,} rows of {LONGEST_ENTRY:,} characters at most."
        )
    dice = next(
        filter(None, (_die(text) for text in [*(cells[0] for cells in reversed(header)), title])),
        None,
    )
    name = re.sub(r"\(?\b\d*d(\d+|%)\)?", "", title).strip(" :-") or title
    return RandomTable(
        name[:LONGEST_NAME], dice if dice and any(ranged) else _guessed_die(entries), tuple(entries)
    )


def _sections(text: str, stem: str) -> Iterator[tuple[str, list[str]]]:
    title, lines = stem.replace("_", " ").replace("-", " ").strip(), list[str]()
    text = re.sub(r"\A---\n.*?\n---\n|\Asep=.\n", "", text, flags=re.S)
    for line in text.split("\n"):
        if heading := re.fullmatch(r"#{1,6}\s+([^|,;\t]+?)[\s#]*", line):
            yield title, lines
            title, lines = _bare(heading[1]), []
        elif line.strip(' \t,;|"') and not re.fullmatch(r"\^[\w-]+|```.*", line.strip()):
            lines.append(line)
    yield title, lines


def read(text: str, stem: str) -> list[RandomTable]:
    tables = []
    for title, lines in _sections(_plain_ranges(text), stem):
        rules = [
            place
            for place, line in enumerate(lines)
            if _RULE.fullmatch(line) and place and "|" in lines[place - 1]
        ]
        # Beside a pipe table, other lines are prose; a second one takes its name from its header.
        for count, (start, end) in enumerate(
            zip(rules, [*(place - 1 for place in rules[1:]), len(lines)], strict=False)
        ):
            piped = next(
                list(group)
                for _, group in groupby(
                    [lines[start - 1], *lines[start + 1 : end]], key=lambda line: "|" in line
                )
            )
            name = (
                _bare(piped[0].strip().strip("|").split("|")[-1])
                if count or len(rules) > 1
                else title
            )
            tables.append(_table(piped, name, comma_file=False, ruled=True))
        if not rules and (lines := [line for line in lines if not _RULE.fullmatch(line)]):
            prose = (
                len(lines) < 3
                and "#" in text
                and all(
                    line.rstrip().endswith(".")
                    and not (_BULLET.match(line) or _NUMBERED.fullmatch(line))
                    for line in lines
                )
            )
            try:
                tables.append(
                    None
                    if prose
                    else _table(lines, title, comma_file=lines[-1].startswith('"'), ruled=False)
                )
            except csv.Error as error:
                raise Refusal(f"It cannot be read as CSV ({error}).") from None
    if not (found := [table for table in tables if table]):
        raise Refusal("It holds no table. Give one entry a line, with or without numbers.")
    return found
