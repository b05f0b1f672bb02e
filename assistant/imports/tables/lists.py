"""Lists: one entry a line, or numbered, where a line copied from a PDF may run over."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from assistant.imports.tables import dice, headers, ranges
from assistant.imports.tables.drafts import Found
from assistant.imports.tables.grids import Cells, Grid
from assistant.imports.tables.markup import bare
from rules.solo.tables import results

_BULLET = re.compile(r"^\s*[-*+•●▪◦]\s+")
_NUMBERED = re.compile(rf"\(?({ranges.NUMBERS})([.):](?!\d)\s*|\s+[-–—]\s+|\s+|$)(.*)")
_LOOKS_AHEAD = 12


@dataclass(frozen=True)
class _Line:
    whole: str
    after_gap: bool
    numbers: str = ""
    text: str = ""
    marked: bool = False  # by punctuation or as a range, so that it is no mere quantity

    @property
    def low(self) -> int:
        return self._ends[0]

    @property
    def high(self) -> int:
        return self._ends[-1]

    @property
    def _ends(self) -> list[int]:
        found = re.findall(r"(?:^[-−])?\d+", self.numbers)
        return [100 if one == "00" else int(one.replace("−", "-")) for one in found]


def _lines(text: str) -> list[_Line]:
    # One "6-" is a range, and several are only the list's punctuation.
    dashed = re.compile(r"(?m)^((?:[-*] )?\d+)[-–−]:? +(?=[^\d\s])")
    text = dashed.sub(r"\1 or less: " if len(dashed.findall(text)) == 1 else r"\1. ", text)
    lines = []
    for above, raw in pairwise(["", *text.split("\n")]):
        line, gap = bare(_BULLET.sub("", raw)), not above.strip() or bool(_BULLET.match(raw))
        if found := _NUMBERED.fullmatch(line):
            marked = bool(found[2].strip()) or not found[1].isdigit()
            lines.append(_Line(line, gap, found[1], found[3], marked))
        elif re.search(r"[^\s|:+=,;_-]", line):
            lines.append(_Line(line, gap))
    return lines


def _is_header(line: _Line) -> bool:
    return not line.numbers and len(line.whole) < 40 and dice.mentioned(line.whole)


def _are_numbered(lines: list[_Line]) -> bool:
    """ "3 rats" and "2 goblins" have bare numbers that do not run on."""
    numbered = [line for line in lines if line.numbers]
    # The line between two entries may start with a number too.
    steps = sum(
        any(later.low == line.high + 1 for later in numbered[at + 1 : at + 3])
        for at, line in enumerate(numbered)
    )
    if 2 * len(numbered) > len(lines) and any(line.text for line in numbered):
        return 2 * steps >= len(numbered) - 1 or any(line.marked for line in numbered)
    starts = bool(numbered) and (numbered[0].low == 1 or any(map(_is_header, lines[:3])))
    return starts and steps > 0 and 2 * steps >= len(numbered) - 1


def _plain(lines: list[_Line], title: str, text: str) -> Grid:
    top, rows = lines[0].whole, [[line.whole] for line in lines]
    bullets = [bool(_BULLET.match(row)) for row in text.split("\n") if row.strip()]
    headed = (
        headers.is_label(top)
        or (headers.is_roll(top) and not top[0].isdigit() and not re.match(r".*d\d+\S* [a-z]", top))
        or not dice.without(top)
        or top.endswith(":")
        or top.casefold() == title.casefold()
        or (not bullets[0] and all(bullets[1:]))
    ) and len(lines) > 1
    return Grid(title, [top] * headed, rows[headed:])


def _starts(lines: list[_Line]) -> Iterator[int]:
    """Where a further table begins: its numbers start again, under a die or a title."""
    last = None
    for at, line in enumerate(lines):
        if not line.numbers:
            continue
        above = lines[at - 1]
        if last and line.low < last.high and not above.numbers:
            start = at - _is_header(above)
            start -= _is_title(lines[start - 1])
            stands_out = above.after_gap or not line.text[:1].islower()
            if _is_header(above) or (start < at and line.low == 1 and stands_out):
                yield start
        last = line


def _is_title(line: _Line) -> bool:
    return not line.numbers and line.whole[0].isupper() and line.whole[-1] not in '.!?,;)”"'


def _opens_a_row(line: _Line, last: _Line, later: list[_Line], top: int) -> bool:
    if not line.numbers:
        return False
    if line.marked and line.text and not line.text[0].islower():
        return True
    awaited = next((one for one in later if one.numbers), None)
    if line.low == last.high + 1:
        return not (awaited and awaited.low == line.low and line.text[:1].islower())
    if line.after_gap and line.text:
        return True
    resumes = any(one.numbers and one.low == last.high + 1 for one in later)
    alike = line.text[:1].islower() == last.text[:1].islower() and bool(line.text)
    fits = line.marked or last.high < line.low <= top or line.low == 0
    return alike and fits and (not resumes or line.marked == last.marked is True)


def _joined(start: str, rest: str) -> str:
    broken = re.search(r"[a-z]-$", start[-2:]) and rest[0].islower()
    return start[:-1] + rest if broken else f"{start} {rest}".strip()


def _unfolded(rows: list[Cells]) -> list[Cells]:
    """A table printed in two columns is copied as "1 Ada 4 Dee"."""
    if len(rows) < 2 or not all(row[0].isdigit() for row in rows):
        return rows
    halves = [row[1].partition(f" {int(row[0]) + len(rows)} ") for row in rows]
    if not all(half[1] for half in halves[: max(len(rows) - 1, 2)]):
        return rows
    left = [[row[0], half[0].strip()] for row, half in zip(rows, halves, strict=True)]
    right = [[half[1].strip(), half[2].strip().lstrip(".) ")] for half in halves if half[1]]
    return left + _unfolded(right)


def _numbered(lines: list[_Line], title: str, found: Found, *, alone: bool) -> Grid:
    first = next(at for at, line in enumerate(lines) if line.numbers)
    above = [line.whole for line in lines[:first]]
    header = next((line.whole for line in reversed(lines[:first]) if _is_header(line)), "")
    above = [line for line in above if line != header]
    if above and _is_title(lines[0]) and (header or not alone):
        title, alone = above.pop(0), True
    for text in above:
        found.skip(text, title, "it stands above the table")
    die = dice.named(header)
    top, last = results(die)[-1] if die else dice.LARGEST, lines[first]
    rows = [[last.numbers, last.text]]
    for at, line in enumerate(lines[first + 1 :], first + 2):
        if _opens_a_row(line, last, lines[at : at + _LOOKS_AHEAD], top):
            rows.append([line.numbers, line.text])
            last = line
        elif rows[-1][1] and (line.after_gap or line.whole.isdigit() or line.whole == header):
            found.skip(line.whole, title, "it is no numbered entry")
        else:
            rows[-1][1] = _joined(rows[-1][1], line.whole)
    labels = [header or "roll", dice.without(header)]
    return Grid(title, labels, _unfolded(rows), shares_title=not alone)


def grids(text: str, title: str, found: Found) -> list[Grid]:
    if not (lines := _lines(text)):
        return []
    if not _are_numbered(lines):
        return [_plain(lines, title, text)]
    parts = [lines[start:end] for start, end in pairwise([0, *_starts(lines), len(lines)])]
    return [_numbered(part, title, found, alone=len(parts) == 1) for part in parts]
