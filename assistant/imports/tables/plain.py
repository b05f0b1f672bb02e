"""Text without Markdown's structure, which is either delimited or a list."""

import re

from assistant.imports.tables import delimited, dice, grids, headers, lists
from assistant.imports.tables.drafts import MOST_ROWS, TOO_LARGE, Found
from rules.core.refusal import Refusal


def is_prose(text: str) -> bool:
    """Paragraphs, or sentences that run over the ends of their lines."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if any(re.match(r"[-*+•]\s|\W?0*[12]\b", line) for line in lines):
        return False
    runs_over = sum(len(line) > 50 and line[-1].isalpha() for line in lines[:-1])
    continued = sum(line[0].islower() for line in lines)
    wrapped = 3 * min(runs_over, continued) >= len(lines) > continued
    paragraphs = sum(len(line) > 80 and ". " in line for line in lines)
    spaced = 2 * paragraphs > len(lines) and text.count("\n\n") >= len(lines) - 1
    return "." in text and (wrapped or spaced or (len(lines) < 3 and text.rstrip().endswith(".")))


def read(text: str, title: str, *, spreadsheet: bool) -> Found:
    if text.count("\n") > 10 * MOST_ROWS:
        raise Refusal(TOO_LARGE)
    if headers.is_sheet(text) and not any(map(dice.mentioned, text.split("\n", 2)[:2])):
        raise Refusal(grids.SHEET)
    found = Found()
    if mark := delimited.delimiter(text, spreadsheet=spreadsheet):
        parts = list(delimited.grids(text, mark, title, found))
    elif is_prose(text) and len(text.split()) > 24:
        raise Refusal("It reads as prose. Number its entries, or save it as .md to make a note.")
    else:
        parts = lists.grids(text, title, found)
    for grid in parts:
        grids.read(grid, found)
    return found
