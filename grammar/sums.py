"""Arithmetic said around a count: "3 + 2 damage", "6 damage, halved", "4 less 1 for armour"."""

from dataclasses import replace
from operator import add, mul, sub
from typing import NoReturn

from grammar.frames import Amount
from grammar.reading import Question, Unclear
from grammar.tagged import Tagged

_OPERATORS = {"+": add, "plus": add, "-": sub, "minus": sub, "less": sub, "x": mul, "*": mul}
_TIMES = {"twice": 2, "doubled": 2, "tripled": 3}


def ask_how_much() -> NoReturn:
    raise Unclear(Question("How much? Say it again with one number.", "nothing"))


def worked_out(line: Tagged, amount: Amount) -> Amount:
    """A count that comes to no one whole number is asked about."""
    if not (amount.unit and amount.number) or amount.article:
        return amount
    results = (span.end for span in line.spans("REDUCED") if span.start > amount.start)
    if stated := [line.words[at].number for at in results if line.has(at, "NUMBER")]:
        return replace(amount, number=stated[0])
    figure = amount.start + bool(amount.sign)
    if line.key(figure - 1) == "or" and line.has(figure - 2, "NUMBER"):
        ask_how_much()
    summed = line.key(figure - 1) in _OPERATORS and line.has(figure - 2, "NUMBER")
    if summed and not line.ends(figure - 1, "NAME"):  # "Thug 2 -3 stress"
        amount = replace(amount, number=_before(line, figure), sign=0)
    unit = next((span for span in line.spans("UNIT") if span.start > figure), None)
    assert amount.number is not None
    number = _after(line, unit.end, amount.number) if unit else amount.number
    return replace(amount, number=max(0, number))


def _before(line: Tagged, figure: int) -> int:
    """The sum that ends at this place."""
    start = figure
    while line.key(start - 1) in _OPERATORS and line.has(start - 2, "NUMBER"):
        start -= 2
    signs = [_OPERATORS[line.key(at)] for at in range(start + 1, figure, 2)]
    if mul in signs[1:]:
        ask_how_much()
    total = line.words[start].number
    for sign, at in zip(signs, range(start + 2, figure + 1, 2), strict=True):
        total = sign(total, line.words[at].number)
    return total


def _after(line: Tagged, at: int, number: int) -> int:
    at += line.key(at) in (",", "(")
    key = line.key(at)
    if key in _TIMES:
        return number * _TIMES[key]
    if key == "halved":
        return ask_how_much() if number % 2 else number // 2
    # In "4 damage, -2 on the next roll" and "4 damage, +1 AP" the second number is its own.
    closed = line.breaks(at + 2) or line.key(at + 2) in ("for", "from", "because", "thanks")
    if key in _OPERATORS and line.has(at + 1, "NUMBER") and closed and not line.marked("banked"):
        return _after(line, at + 2, _OPERATORS[key](number, line.words[at + 1].number))
    return number
