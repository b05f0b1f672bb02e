"""The numbers beside an entry: "01-04", "1,2", "11+", "-2", "3;1-4", or a spreadsheet's date."""

import re
from itertools import product

from assistant.imports.tables.dice import LARGEST
from rules.core.refusal import Refusal
from rules.solo.tables import results

Span = tuple[int, int]
_NUMBER = r"[-+−–]?\d{1,6}"
_RANGE = (
    rf"(?:(≤|<=?|≥|>=?) ?)?({_NUMBER})(?:\.0+)?"
    rf"(?: ?(?:[-‐‑‒–—−]|--|to|\.\.) ?({_NUMBER})| ?(\+|[-–−]|or (?:more|higher|less|lower)))?"
)
_COMMA = r" ?(?:, ?or|[,;/&]|or|and) ?"
_BARE = re.sub(r"\((?!\?)", "(?:", _RANGE)
NUMBERS = rf"{_BARE}(?:{_COMMA}{_BARE}){{0,19}}"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = f"({'|'.join(_MONTHS)})[a-z]{{0,6}}\\.?"
_DATES = (
    rf"(\d\d?)[-. ]+{_MONTH}(?:[- ]\d{{2,4}})?",
    rf"{_MONTH}[- ](\d\d?)(?:,? \d{{4}})?",
    r"(\d\d?)[-/.](\d\d?)[-/.]\d\d(?:\d\d)?(?: 0?0:00(?::00)?)?",
    r"\d{4}[-/](\d\d?)[-/](\d\d?)(?:[ t]00:00:00)?",
)
_DATE = re.compile("|".join(_DATES))


def dated(cell: str) -> Span | None:
    """A spreadsheet takes "1-2" for a date. The lower number was first, whichever is the month."""
    if not (found := _DATE.fullmatch(cell.lower())):
        return None
    parts = filter(None, found.groups())
    low, high = sorted(int(one) if one.isdigit() else _MONTHS.index(one) + 1 for one in parts)
    return low, high


def are_numbers(cell: str) -> bool:
    return bool(re.fullmatch(NUMBERS, _trimmed(cell)) or dated(cell))


def _trimmed(cell: str) -> str:
    return cell.lower().lstrip("'").rstrip(".):%")


def _number(text: str) -> int:
    return 10 ** len(text) if text in ("00", "000") else int(re.sub("[−–]", "-", text))


def _span(text: str, floor: int) -> Span:
    if not (found := re.fullmatch(_RANGE, text)):
        raise Refusal(f"“{text}” is not a number or a range.")
    low, high, side = _number(found[2]), _number(found[3] or found[2]), found[1] or found[4]
    if side in ("+", "or more", "or higher", "≥", ">=", ">"):
        return low + (side == ">"), LARGEST
    if side:
        return floor if low > 0 else -LARGEST, high - (side == "<")
    if found[3] == "0" and 0 < low < 10:
        return low, 10
    if found[2] == "00" and high < 100:
        return 0, high
    if high < low and high < 0:  # Fate's ladder is written from zero outwards
        return high, low
    if high < low:
        raise Refusal(f"The range {text} runs backwards. Put the lower number first.")
    return low, high


def _of_digits(parts: list[str], dice: str) -> list[Span]:
    sides = zip((_span(part.strip(), 1) for part in parts), map(int, dice[1:]), strict=True)
    faces = (range(max(low, 1), min(high, most) + 1) for (low, high), most in sides)
    wanted = {int("".join(map(str, digits))) for digits in product(*faces)}
    found, running = list[Span](), False
    for number in results(dice):
        if number in wanted:
            found.append((found.pop()[0] if running else number, number))
        running = number in wanted
    return found


def spans(cell: str, dice: str | None) -> list[Span]:
    if date := dated(cell):
        return [date]
    cell = _trimmed(cell)
    digits = "d66" if dice == "1d66" else dice or ""
    parts = re.split(r"\D" if re.fullmatch(r"\d([^\d;]\d)+", cell) else ";", cell)
    if digits.startswith("d") and len(parts) == len(digits) - 1:
        return _of_digits(parts, digits)
    floor = -LARGEST if dice and re.search("[F-]", dice) else 0
    found = list[Span]()
    for part in re.split(f"{_COMMA}(?=[-+−\\d])", cell):
        low, high = _span(part, floor)
        found.append((found.pop()[0] if found and found[-1][1] + 1 == low else low, high))
    return found
