"""Exact chances of outcomes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from rules.core import spreads
from rules.core.dice import Wanted
from rules.core.notation import Piece

T = TypeVar("T")


@dataclass(frozen=True)
class Chances:
    label: str
    outcomes: dict[str, Fraction]
    success: Fraction


def graded(
    ways: Mapping[T, int], grade: Callable[[T], str], outcomes: Sequence[str]
) -> dict[str, Fraction]:
    tally = dict.fromkeys(outcomes, 0)
    for result, count in ways.items():
        tally[grade(result)] += count
    every = sum(ways.values())
    return {outcome: Fraction(count, every) for outcome, count in tally.items()}


def outcome_odds(
    handful: Iterable[Wanted], flat: int, grade: Callable[[int], str], outcomes: Sequence[str]
) -> dict[str, Fraction]:
    pieces = [Piece("n", flat)]
    for wanted in handful:
        for part in wanted.pool.pieces:
            pieces += [part, Piece("+" if wanted.sign > 0 else "−")]
    return graded(spreads.ways(pieces), grade, outcomes)


def percent(chance: Fraction) -> str:
    """Never rounds a possibility to 0% or 100%."""
    rounded = round(chance * 100)
    if rounded == 0 and chance > 0:
        return "<1%"
    return ">99%" if rounded == 100 and chance < 1 else f"{rounded}%"
