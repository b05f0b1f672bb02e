"""Exact chances, by integer convolution."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from rules.core.dice import Wanted


@dataclass(frozen=True)
class Chances:
    label: str
    outcomes: dict[str, Fraction]
    success: Fraction


def outcome_odds(
    handful: Iterable[Wanted], flat: int, grade: Callable[[int], str], outcomes: Sequence[str]
) -> dict[str, Fraction]:
    ways, lowest = [1], flat
    for wanted in handful:
        for sides in wanted.pool.sides:
            # A die is symmetric, so subtracting it only moves the lowest total.
            lowest += 1 if wanted.sign > 0 else -sides
            sums = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
            ways = [high - low for low, high in zip(sums, sums[sides:], strict=False)]
    tally = dict.fromkeys(outcomes, 0)
    for total, count in enumerate(ways, lowest):
        tally[grade(total)] += count
    every = sum(ways)
    return {outcome: Fraction(count, every) for outcome, count in tally.items()}


def percent(chance: Fraction) -> str:
    """Never rounds a possibility to 0% or 100%."""
    rounded = round(chance * 100)
    if rounded == 0 and chance > 0:
        return "<1%"
    return ">99%" if rounded == 100 and chance < 1 else f"{rounded}%"
