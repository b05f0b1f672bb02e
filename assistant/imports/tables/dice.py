"""The dice that a table is rolled on: as its header says, or as its numbers show."""

import re
from collections.abc import Sequence

from rules.core.refusal import Refusal
from rules.core.story import Row

LARGEST = 10_000
_DIE = r"(\d{0,2})d(\d{1,9}|%|f)(?: ?([-+−]) ?(\d{1,3})(?![\d]*d))?(?!\w)"
_NAMED = re.compile(rf"(?i)(?:^|(?<=[\s(\[`*:])){_DIE}")
_DIGITS = re.compile(r"(?i)\b1?d[2-9](?: ?(?:[;,/&x×]|and|then) ?1?d[2-9]\b){1,3}")
_MIXED = re.compile(r"(?i)\b\d{0,2}d\d+ ?(?:[-+*] ?\d*d\d|k[hl]?\d*\b)\w*")


def mentioned(text: str) -> bool:
    return bool(_NAMED.search(text))


def without(title: str) -> str:
    return " ".join(re.sub(rf"(?i)[(\[]?\b{_DIE}[)\]]?", " ", title).split()).strip(" :-–—")


def named(text: str) -> str | None:
    if digits := _DIGITS.search(text):
        return "d" + "".join(re.findall(r"(?i)d(\d)", digits[0]))
    if mixed := _MIXED.search(text):
        raise Refusal(f"It is rolled on {mixed[0]}, and a table takes dice of one kind, added up.")
    if not (found := _NAMED.search(text)):
        return None
    count, sides = int(found[1] or 1), {"%": "100", "00": "100"}.get(found[2], found[2].upper())
    if not (count and (sides == "F" or 1 <= int(sides) <= LARGEST // count)):
        raise Refusal(f"A table's dice can reach {LARGEST:,} at most, and {found[0]} does not fit.")
    added = f"{found[3].replace('−', '-')}{found[4]}" if found[3] else ""
    return f"{count}d{sides}{added}"


def formula(text: str) -> str:
    """Dice from a program's file, where no part may be passed over."""
    if not (re.fullmatch(f"(?i){_DIE}", text.strip()) and (dice := named(text))):
        raise Refusal(f"Its formula, {text[:40]}, is not plain dice such as 2d6+1.")
    return dice


def _are_digits(sides: str, rows: Sequence[Row]) -> bool:
    ends = [str(end) for row in rows for end in (row.low, row.high) if 0 < end < LARGEST]
    return bool(ends) and all(
        len(end) == len(sides) and all("1" <= a <= b for a, b in zip(end, sides, strict=True))
        for end in ends
    )


def fitted(dice: str, rows: Sequence[Row]) -> str:
    """Only its rows tell d66, two dice, from a die of 66 sides."""
    found = re.fullmatch(r"1d([2-9]{2,4})", dice)
    return f"d{found[1]}" if found and _are_digits(found[1], rows) else dice


def guessed(rows: Sequence[Row]) -> str:
    low = min(row.high if row.low == -LARGEST else row.low for row in rows)
    high = max(row.low if row.high == LARGEST else row.high for row in rows)
    if high > LARGEST:
        raise Refusal(
            f"A table's numbers can reach {LARGEST:,} at most. "
            "If a spreadsheet made dates of its ranges, format them as text."
        )
    if set(str(low)) == {"1"} and low > 1 and _are_digits(str(high), rows) and high % low == 0:
        return fitted(f"1d{high}", rows)
    if low < 0 and low == -high and high < 10:
        return f"{high}dF"
    if low < 0 or rows[0].low == rows[0].high == 0:
        return f"1d{high - low + 1}{low - 1}"
    if 1 < low < 5 and high % low == 0 and high // low in (4, 6, 8, 10, 12):
        return f"{low}d{high // low}"
    return f"1d{max(high, 1)}"
