"""A table's rows as they are typed on one line: "rain, fog" or "1-3 rain, 4-6 fog"."""

import re
from collections.abc import Sequence

from rules.core.refusal import Refusal
from rules.core.story import Row
from rules.solo import tables
from rules.solo.shelving import HIGHEST_ROW

MOST_ROWS = 1000
_WHOLE = r'"[^"]*"|“[^“”]*”|\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|\d,(?=\d{3}\b)'
_NUMBERED = re.compile(
    r"(?P<low>-?\d{1,9})(?:(?: ?[-–—] ?| to )(?P<high>-?\d{1,9})|(?P<more>\+)|(?P<less>-))?"
    r"(?:(?P<mark> ?[:=]|[.)] | [-–—] )| ) *(?P<text>\S.*)"
)
_BY_ENDS = {(2, 8): "2d4", (2, 12): "2d6", (2, 16): "2d8", (2, 20): "2d10", (3, 18): "3d6"}
_BY_ENDS |= {(11, 66): "d66", (-4, 4): "4dF"}


def unquoted(text: str) -> str:
    found = re.fullmatch(r'["“]([^"“”]*)["”]', text := text.strip())
    return found[1].strip() if found else text


def texts(said: str) -> list[str]:
    """Semicolons or bars, where there are any, leave the commas to the rows."""
    outside = re.sub(_WHOLE, "", said)
    mark = next((one for one in ";|" if one in outside), ",")
    parts = re.findall(rf"(?:{_WHOLE}|[^{mark}])+", said.strip().removesuffix("."))
    if len(parts) > MOST_ROWS:
        raise Refusal(f"A line can hold {MOST_ROWS:,} rows at most. Import a file instead.")
    if len(parts) > 1:
        parts[-1] = re.sub(r"^ *(?:and|or) ", "", parts[-1])
    return list(filter(None, map(unquoted, parts)))


def _row(found: re.Match[str]) -> Row:
    low, high = (
        100 if n == "00" else int(n) for n in (found["low"], found["high"] or found["low"])
    )
    if low > high:
        raise Refusal(f"The range of “{found[0]}” runs backwards.")
    if max(-low, high) >= HIGHEST_ROW:
        raise Refusal(f"A row's number must be under {HIGHEST_ROW:,}.")
    low, high = -HIGHEST_ROW if found["less"] else low, HIGHEST_ROW if found["more"] else high
    return Row(low, high, unquoted(found["text"]))


def numbered(said: Sequence[str], first: int) -> tuple[Row, ...]:
    """Nothing for "3 rats, 2 bats": bare numbers are the rows' only if they count from `first`."""
    found = [one for text in said if (one := _NUMBERED.fullmatch(text))]
    marked = any(one[part] for one in found for part in ("high", "more", "less", "mark"))
    if len(found) == len(said):
        counting = all(int(one["low"]) == number for number, one in enumerate(found, first))
        return tuple(map(_row, found)) if marked or counting else ()
    if marked and 2 * len(found) > len(said):
        bare = next(text for text in said if not _NUMBERED.fullmatch(text))
        raise Refusal(f"“{bare}” has no number. Give every row one, or none of them.")
    return ()


def _dice(said: str) -> str:
    dice = said.lower().replace("%", "100").replace("f", "F")
    dice = dice if dice in ("d66", "d666", "d88") else re.sub("^d", "1d", dice)
    if not re.fullmatch(r"d\d+|[1-9]d(?:[1-9]\d{0,3}|F)", dice):
        raise Refusal(f"A table cannot be rolled on {said}. Give plain dice, as in “2d6” or “d66”.")
    return dice


def _dice_for(rows: Sequence[Row]) -> str:
    low, high = min(row.low for row in rows), max(row.high for row in rows)
    if low == 1 and high == HIGHEST_ROW:
        return f"1d{max(row.low for row in rows)}"
    if dice := _BY_ENDS.get((low, high), f"1d{high}" * (low == 1)):
        return dice
    raise Refusal("Those numbers do not show the dice. Name them, as in “new 2d6 table Mood: …”.")


def table(said: Sequence[str], named_dice: str | None) -> tuple[str, tuple[Row, ...]]:
    """A new table's dice and rows."""
    dice = _dice(named_dice) if named_dice else ""
    faces = tables.results(dice or f"1d{len(said)}")
    if rows := numbered(said, faces[0]):
        return dice or _dice_for(rows), rows
    width, spare = divmod(len(faces), len(said))
    if spare:
        raise Refusal(
            f"The {len(faces)} results of {dice} do not divide among {len(said)} rows. "
            "Give each row its numbers, as in “1-3 rain”."
        )
    rows = tuple(map(Row, faces[::width], faces[width - 1 :: width], said))
    return dice or f"1d{len(said)}", rows
