"""Dice notation, as pieces in postfix order."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.exceptions import VisitError
from lark.tree import Meta

from grammar.text.words import LONGEST_NUMBER
from rules.core.notation import DIGITS, FATE, POOLS, Does, Operator, Piece
from rules.core.refusal import Refusal

DEEPEST_BRACKETS, LONGEST_SUM, MOST_ROLLS = 20, 500, 100
Sum = tuple[Piece, ...]
_SIGNS = {"-": "−", "minus": "−", "subtract": "−", "+": "+", "plus": "+", "add": "+", "%": "%"}
_SIGNS |= {"*": "×", "x": "×", "times": "×", "/": "÷", "//": "÷", "by": "÷"}
_OPERATOR = re.compile(r"(!p|!!?|[kdp](?=[hl])|[a-z]*)([hl]|[<>]=?|=)?\s*(-?\d+)?")
_SPELLINGS: dict[str, Does] = {
    **{"k": "k", "d": "d", "p": "d", "r": "r", "rr": "r", "ro": "ro", "e": "!", "!": "!"},
    **{"!!": "!!", "!p": "!p", "mi": "mi", "min": "mi", "ma": "ma", "max": "ma"},
    **{"": "cs", "cs": "cs", "t": "cs", "f": "f", "cf": "f"},
}
_BARE_NUMBER_PICKS = {"k": "h", "d": "l", "t": ">="}


class Unreadable(Exception):
    """The text stops being dice at `place`."""

    def __init__(self, place: int, why: str = "") -> None:
        self.place, self.why = place, why


@dataclass(frozen=True)
class Roll:
    pieces: Sum
    start: int
    end: int
    times: int = 1
    against: Sum = ()
    needs: str = ""


@cache
def _parser() -> Lark:
    text = files("grammar").joinpath("amounts/dice.lark").read_text("utf-8")
    return Lark(text, parser="lalr", propagate_positions=True)


def parse(text: str, named: Callable[[str], Sum | None] = lambda name: None) -> list[Roll]:
    """`named` gives what a stat or a saved roll stands for."""
    if max(text.count("("), text.count("{")) > DEEPEST_BRACKETS:
        raise Refusal(f"Dice can have {DEEPEST_BRACKETS} pairs of brackets at most.")
    if len(text) > LONGEST_SUM:
        raise Refusal(f"That sum is over {LONGEST_SUM} characters long. Roll it in parts.")
    if re.search(rf"\d{{{LONGEST_NUMBER + 1}}}", text):
        raise Refusal(f"A number can have {LONGEST_NUMBER} digits at most.")
    try:
        rolls: list[Roll] = _Pieces(named).transform(_parser().parse(text))
    except UnexpectedInput as error:
        ended = getattr(error, "token", None) == ""
        raise Unreadable(len(text) if ended else error.pos_in_stream or 0) from None
    except VisitError as error:
        raise error.orig_exc from None
    except RecursionError:
        raise Refusal("That sum has too many parts. Roll it in several.") from None
    if not 0 < sum(roll.times for roll in rolls) <= MOST_ROLLS or not all(r.times for r in rolls):
        raise Refusal(f"One line can make 1 to {MOST_ROLLS} rolls.")
    return rolls


def term(written: str) -> Sum:
    """One pool inside a sentence, as in "takes 2d6 damage"."""
    try:
        return parse(written)[0].pieces
    except Unreadable as unreadable:
        raise Refusal(f"“{written}” cannot be read as dice. {unreadable.why}".strip()) from None


def _place(token: Token) -> int:
    return token.start_pos or 0


def _operators(tokens: Iterable[Token]) -> tuple[Operator, ...]:
    found = []
    for token in tokens:
        parts = _OPERATOR.fullmatch(token.lower())
        assert parts
        does, picks, number = parts.groups()
        picks = picks or _BARE_NUMBER_PICKS.get(does, "=")
        found.append(Operator(_SPELLINGS[does], picks, int(number) if number else None))
        if found[-1].ranks:
            if number and int(number) < 0:
                raise Unreadable(_place(token))
            found[-1] = replace(found[-1], number=int(number or 1))
    return tuple(found)


def _in_words(token: Token) -> Operator:
    said = token.lower()
    if token.type == "EXPLODING":
        return Operator("!")
    if token.type == "REROLLING":
        low = ("<=", 2) if re.search("two|2", said) else ("=", 1)
        return Operator("ro" if said.endswith("once") else "r", *low)
    number = int(figures[0]) if (figures := re.search(r"\d+", said)) else 1
    picks = "l" if re.search("low|worst", said) else "h"
    return Operator("d" if re.search("drop|discard", said) else "k", picks, number)


def _with_advantage(die: Piece, token: Token) -> Sum:
    best = (Operator("k", "l" if "dis" in token.lower() else "h", 1),)
    if die.operators or (die.count > 1 and (die.count, die.sides) != (2, 20)):
        return die, die, Piece("group", 2, operators=best)
    return (replace(die, count=2, operators=best),)


@v_args(inline=True)
class _Pieces(Transformer[Token, list[Roll]]):
    """A method for each rule of dice.lark."""

    def __init__(self, named: Callable[[str], Sum | None]) -> None:
        super().__init__()
        self._named = named
        self._worded: list[tuple[Token, Piece]] = []  # each with the piece that it follows

    def start(self, *rolls: Roll) -> list[Roll]:
        return list(rolls)

    @v_args(meta=True)
    def roll(self, place: Meta, parts: list[Any]) -> Roll:
        pieces, *beaten = (part for part in parts if not isinstance(part, Token))
        needs, against = beaten[0] if beaten else ("", ())
        times = 1
        for token in (part for part in parts if isinstance(part, Token)):
            figures = re.search(r"\d+", token)
            times *= int(figures[0]) if figures else 2 + ("thrice" in token.lower())
        pieces, against = self._as_worded(pieces), self._as_worded(against)
        return Roll(pieces, place.start_pos, place.end_pos, times, against, needs)

    def _as_worded(self, pieces: Sum) -> Sum:
        """Words act on the dice before them, over any modifier: "d20+5 with advantage"."""
        worded: list[Sum] = [(piece,) for piece in pieces]
        for token, after in self._worded:
            if (end := next((at for at, p in enumerate(pieces) if p is after), None)) is None:
                continue
            pools = [at for at in range(end + 1) if pieces[at].op in POOLS]
            if not pools:
                raise Unreadable(_place(token), "It follows no dice.")
            twenties = [at for at in pools if pieces[at].sides == 20]
            if token.type == "ADVANTAGE":
                at = (twenties or pools)[-1]
                worded[at] = _with_advantage(worded[at][0], token)
            else:
                one = (_in_words(token),)
                worded[pools[-1]] = tuple(
                    replace(die, operators=die.operators + one) if die.op in POOLS else die
                    for die in worded[pools[-1]]
                )
        return tuple(piece for part in worded for piece in part)

    def against(self, how: Token, target: Sum) -> tuple[str, Sum]:
        return ("" if how.type == "VERSUS" else str(how)), target

    def arithmetic(self, left: Sum, sign: Token, right: Sum) -> Sum:
        return (*left, *right, Piece(_SIGNS[sign.lower().split()[-1]]))

    def negated(self, sign: Token, value: Sum) -> Sum:
        return value if _SIGNS[sign.lower().split()[-1]] == "+" else (*value, Piece("neg"))

    def term(self, value: Sum, *tail: Token) -> Sum:
        words = [token.strip("[]()") for token in tail if token.type in ("LABEL", "WORDS")]
        last = replace(value[-1], label=" ".join([value[-1].label, *words]).strip())
        self._worded += [(token, last) for token in tail if token.type not in ("LABEL", "WORDS")]
        self._worded = [(t, last if p is value[-1] else p) for t, p in self._worded]
        return (*value[:-1], last)

    def number(self, figures: Token) -> Sum:
        return (Piece("n", int(figures.replace(",", ""))),)

    def named(self, name: Token) -> Sum:
        if not (pieces := self._named(name)):
            raise Unreadable(_place(name), "It is no stat or saved roll.")
        return pieces

    def bracket(self, value: Sum) -> Sum:
        return value

    def pool(self, *parts: Sum | Token) -> Sum:
        sizes = [part for part in parts if not isinstance(part, Token)]
        marks = [part for part in parts if isinstance(part, Token)]
        die = marks.pop(0) if marks and marks[0].type == "DIE" else None
        operators, kind = _operators(marks), die[1:].upper() if die else ""
        if die:
            sizes.append((Piece("n", int({"%": "100", FATE: "0"}.get(kind, kind))),))
        count, sides = sizes if sizes[1:] else [(Piece("n", 4 if kind == FATE else 1),), sizes[0]]
        if all(len(size) == 1 and size[0].op == "n" for size in (count, sides)):
            if count[0].count < 1 and not count[0].label:
                raise Refusal("Throw at least one die.")
            op = kind if kind in (FATE, DIGITS) else "d"
            return (Piece(op, count[0].count, sides[0].count, operators=operators),)
        if die and kind in (FATE, DIGITS):
            raise Unreadable(_place(die), "Give a plain number of these dice.")
        return (*count, *sides, Piece("nd", operators=operators))

    def extreme(self, which: Token, *members: Sum) -> Sum:
        kept = Operator("k", "h" if which.lower() == "max(" else "l", 1)
        pieces = (piece for member in members for piece in member)
        return (*pieces, Piece("group", len(members), operators=(kept,)))

    def group(self, *parts: Sum | Token) -> Sum:
        members = [part for part in parts if not isinstance(part, Token)]
        marks = [part for part in parts if isinstance(part, Token)]
        operators, pieces = _operators(marks), tuple(p for member in members for p in member)
        if len(pieces) == 1 and pieces[0].op in POOLS:
            return (replace(pieces[0], operators=pieces[0].operators + operators),)
        for mark, one in zip(marks, operators, strict=True):
            if one.does[0] in "r!":
                raise Unreadable(_place(mark), "Only dice are thrown again, not a group's totals.")
        return (*pieces, Piece("group", len(members), operators=operators))
