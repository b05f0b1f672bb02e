"""Arithmetic said around a count: "3 + 2 damage", "6 damage, halved", "4 less 1 for armour"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from operator import add, floordiv, mul, sub
from typing import NoReturn

from grammar.amounts import dice
from grammar.parsing.frames import Amount
from grammar.parsing.tagged import Tagged
from grammar.reading import Question, Unclear
from rules.core.notation import Piece
from rules.core.refusal import Refusal

_OPERATORS = {"+": "+", "plus": "+", "-": "−", "minus": "−", "less": "−", "x": "×", "*": "×"}
_SCALING = {"twice": ("×", 2), "doubled": ("×", 2), "tripled": ("×", 3), "halved": ("÷", 2)}
_HAVE_A_DIRECTION = ("take", "suffer", "deal", "heal", "recover", "lose", "spend")
_SIGNS = {"+": add, "−": sub, "×": mul, "÷": floordiv}


def ask_how_much() -> NoReturn:
    raise Unclear(Question("How much? Say it again with one number.", "nothing"))


def refuse_odd_figures(line: Tagged) -> None:
    """As in "Lucy takes 2.5 damage", which must not pass as narration."""
    for unit in line.spans("UNIT"):
        figure = unit.start - 1
        if line.kind(figure) == "figure" and line.words[figure - 1].among(*_HAVE_A_DIRECTION):
            raise Refusal(
                f"“{line.words[figure].text}” is no whole number. Give the amount as one."
            )


def worked_out(line: Tagged, amount: Amount) -> Amount:
    """A count that comes to no one whole number is asked about."""
    if amount.unit and amount.dice:
        return replace(amount, dice=_with_dice(line, amount))
    if not (amount.unit and amount.number is not None) or amount.article:
        return amount
    results = (span.end for span in line.spans("REDUCED") if span.start > amount.start)
    if stated := [line.words[at].number for at in results if line.has(at, "NUMBER")]:
        return replace(amount, number=stated[0])
    figure = amount.start + bool(amount.sign)
    if line.has(figure - 1, "NUMBER") and not line.ends(figure, "NAME"):
        return replace(amount, number=_grouped(line, figure))
    if amount.sign < 0 and line.words[amount.start - 1].among(*_HAVE_A_DIRECTION):
        raise Refusal("An amount has no minus sign. Say who takes it, or who heals or loses it.")
    return _calculated(line, amount, figure)


def _calculated(line: Tagged, amount: Amount, figure: int) -> Amount:
    """With the sum that leads up to its figure, and whatever is done to it afterwards."""
    if line.key(figure - 1) == "or" and line.has(figure - 2, "NUMBER"):
        ask_how_much()
    summed = line.key(figure - 1) in _OPERATORS and line.has(figure - 2, "NUMBER")
    if summed and not line.ends(figure - 1, "NAME"):  # "Thug 2 -3 stress"
        amount = replace(amount, number=_before(line, figure), sign=0)
    number = amount.number or 0
    for sign, by in _after(line, amount):
        if sign == "÷" and number % by:
            ask_how_much()
        number = _SIGNS[sign](number, by)
    return replace(amount, number=max(0, number))


def _grouped(line: Tagged, figure: int) -> int:
    """As in "1 000"."""
    start = figure
    while line.has(start - 1, "NUMBER") and not line.ends(start, "NAME"):
        start -= 1
    if not re.fullmatch(r"\d{1,3}(?: \d{3}){1,4}", written := line.text(start, figure + 1)):
        ask_how_much()
    return int(written.replace(" ", ""))


def _with_dice(line: Tagged, amount: Amount) -> tuple[Piece, ...]:
    pieces, at = amount.dice, amount.start + bool(amount.sign)
    while line.key(at - 1) in ("+", "plus") and line.has(at - 2, "DICE"):
        at -= 2
        pieces = (*dice.term(line.words[at].text), *pieces, Piece("+"))
    for sign, by in _after(line, amount):
        pieces += (Piece("n", by), Piece(sign))
    return pieces


def _before(line: Tagged, figure: int) -> int:
    """The sum that ends at this place."""
    start = figure
    while line.key(start - 1) in _OPERATORS and line.has(start - 2, "NUMBER"):
        start -= 2
    signs = [_OPERATORS[line.key(at)] for at in range(start + 1, figure, 2)]
    if "×" in signs[1:]:
        ask_how_much()
    total = line.words[start].number
    for sign, at in zip(signs, range(start + 2, figure + 1, 2), strict=True):
        total = _SIGNS[sign](total, line.words[at].number)
    return total


def _after(line: Tagged, amount: Amount) -> Iterator[tuple[str, int]]:
    """What is done to the count after its unit."""
    at = next((s.end for s in line.spans("UNIT") if s.start > amount.start), len(line.words))
    while True:
        at += line.key(at) in (",", "(")
        key = line.key(at)
        # In "4 damage, -2 on the next roll" and "4 damage, +1 AP" the second number is its own.
        closed = line.breaks(at + 2) or line.key(at + 2) in ("for", "from", "because", "thanks")
        if key in _SCALING:
            yield _SCALING[key]
            at += 1
        elif key in _OPERATORS and line.has(at + 1, "NUMBER") and closed:
            yield from [(_OPERATORS[key], line.words[at + 1].number)] * (not line.marked("banked"))
            at += 2
        else:
            return
