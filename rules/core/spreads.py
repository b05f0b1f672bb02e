"""The exact chance of each total of a sum of bare dice."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from math import lcm
from typing import TypeVar

from rules.core.notation import COUNTING, EXPLODING, FATE, POOLS, Operator, Piece, calculate, score
from rules.core.refusal import Refusal

DEPTH = 9  # how many times one die may explode
MOST_STEPS, _CHEAPER = 600_000, 10  # so many running sums take as long as one step
A = TypeVar("A", bound=Hashable)
B = TypeVar("B", bound=Hashable)
C = TypeVar("C", bound=Hashable)
Ways = Mapping[A, int]  # each outcome, and its weight among the rest
Dice = tuple[int, ...]  # what one die has become: none, itself, or several


class _Counting:
    def __init__(self) -> None:
        self._steps = 0

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise Refusal("There are too many ways for those dice to fall. Try fewer, or smaller.")

    def both(self, left: Ways[A], right: Ways[B], join: Callable[[A, B], C]) -> Ways[C]:
        self._spend(len(left) * len(right))
        ways: Counter[C] = Counter()
        for a, of_a in left.items():
            for b, of_b in right.items():
                ways[join(a, b)] += of_a * of_b
        return ways

    def then(self, first: Ways[A], follow: Callable[[A], Ways[B]]) -> Ways[B]:
        sequels = [(weight, follow(outcome)) for outcome, weight in first.items()]
        self._spend(sum(len(sequel) for _, sequel in sequels))
        common = lcm(*{sum(sequel.values()) for _, sequel in sequels})
        ways: Counter[B] = Counter()
        for weight, sequel in sequels:
            share = weight * common // sum(sequel.values())
            for outcome, count in sequel.items():
                ways[outcome] += share * count
        return ways

    def of(self, pieces: Sequence[Piece]) -> Ways[int]:
        stack: list[Ways[int]] = []
        ahead = iter(zip(pieces, [*pieces[1:], Piece("")], strict=True))
        for piece, after in ahead:
            if piece.op in ("d", FATE) and not piece.doings:
                added = after.op in ("+", "−") and next(ahead)
                stack.append(self._plus(stack.pop() if added else {0: 1}, piece, after.op == "−"))
            else:
                stack.append(self._value(piece, stack))
        return stack[0]

    def _plus(self, before: Ways[int], piece: Piece, subtracted: bool) -> Ways[int]:
        """Plain dice, by running sums. A die is symmetric, so subtracting it only moves them."""
        piece.check()
        lowest, sides = min(before), len(piece.faces)
        self._spend((max(before) - lowest + piece.count * sides) * (1 + piece.count // _CHEAPER))
        counts = [before.get(total, 0) for total in range(lowest, max(before) + 1)]
        for _ in range(piece.count):
            lowest += -piece.faces[-1] if subtracted else piece.faces[0]
            sums = [0] * sides + list(accumulate(counts + [0] * (sides - 1)))
            counts = [high - low for low, high in zip(sums, sums[sides:], strict=False)]
        return {total: count for total, count in enumerate(counts, lowest) if count}

    def _value(self, piece: Piece, stack: list[Ways[int]]) -> Ways[int]:
        if piece.op == "n":
            return {piece.count: 1}
        if piece.op in POOLS:
            return self._pool(piece)
        if piece.op == "group":
            piece.check()
            members = [stack.pop() for _ in range(piece.count)]
            return self._total(piece, [self._alone(piece, member) for member in members])
        right = stack.pop()
        if piece.op == "neg":
            return {-total: ways for total, ways in right.items()}
        if piece.op == "nd":
            sizes = self.both(stack.pop(), right, lambda count, sides: (count, sides))
            pool = replace(piece, op="d")
            return self.then(sizes, lambda s: self._pool(replace(pool, count=s[0], sides=s[1])))
        return self.both(stack.pop(), right, lambda a, b: calculate(a, piece.op, b))

    def _pool(self, piece: Piece) -> Ways[int]:
        piece.check()
        self._spend(len(piece.faces))
        return self._total(piece, [self._alone(piece, dict.fromkeys(piece.faces, 1))] * piece.count)

    def _alone(self, piece: Piece, faces: Ways[int]) -> Ways[Dice]:
        """One die, after all that is done to it before any are ranked."""
        die: Ways[Dice] = {(face,): ways for face, ways in faces.items()}
        for one in piece.doings:
            if one.ranks:
                break
            die = self._after(one, die, piece)
        return die

    def _after(self, one: Operator, die: Ways[Dice], piece: Piece) -> Ways[Dice]:
        def each(dice: Dice) -> Ways[Dice]:
            ways: Ways[Dice] = {(): 1}
            for value in dice:
                ways = self.both(ways, self._becomes(one, value, piece), _together)
            return ways

        return self.then(die, each)

    def _becomes(self, one: Operator, value: int, piece: Piece) -> Ways[Dice]:
        if one.does in ("mi", "ma"):
            return {(one.bounded(value),): 1}
        hit = one.hits(value, piece.faces)
        if one.does in ("k", "d"):
            return {(value,) * (hit == (one.does == "k")): 1}
        if one.does in COUNTING or not hit:
            return {(value,): 1}
        if one.does in EXPLODING:
            more = self._explosions(one, piece)
            return self.both({(value,): 1}, more, _summed if one.does == "!!" else _together)
        return {(f,): 1 for f in piece.faces if one.does == "ro" or not one.hits(f, piece.faces)}

    def _explosions(self, one: Operator, piece: Piece) -> Ways[Dice]:
        join, less = _summed if one.does == "!!" else _together, one.does == "!p"

        nothing: Ways[Dice] = {(): 1}

        def before(rest: Ways[Dice]) -> Ways[Dice]:
            return self.then(
                dict.fromkeys(piece.faces, 1),
                lambda face: self.both(
                    {(face - less,): 1}, rest if one.hits(face, piece.faces) else nothing, join
                ),
            )

        ways = nothing
        for _ in range(DEPTH):
            ways = before(ways)
        return ways

    def _total(self, piece: Piece, dice: Sequence[Ways[Dice]]) -> Ways[int]:
        at = next((at for at, one in enumerate(piece.doings) if one.ranks), len(piece.doings))
        rank, *later = piece.doings[at:] or [Operator("d", "l", 0)]
        if any(one.does not in ("mi", "ma", *COUNTING) for one in later):
            raise Refusal("For exact odds, keep or drop once, and after rerolling or exploding.")

        def worth(values: Sequence[int]) -> int:
            for bound in (one for one in later if one.does not in COUNTING):
                values = [bound.bounded(value) for value in values]
            return sum(score(value, piece.doings) for value in values)

        def split(values: Dice, rest: int = 0) -> tuple[Dice, int]:
            """The few dice that the ranking picks, and what the others are worth."""
            ranked = sorted(values, reverse=rank.picks == "h")
            others = worth(ranked[rank.number :]) if rank.does == "d" else 0
            return tuple(ranked[: rank.number]), rest + others

        def joined(a: tuple[Dice, int], b: tuple[Dice, int]) -> tuple[Dice, int]:
            return split(a[0] + b[0], a[1] + b[1]) if a[0] or b[0] else ((), a[1] + b[1])

        pool: Ways[tuple[Dice, int]] = {((), 0): 1}
        for die in dice:
            pool = self.both(pool, self.then(die, lambda values: {split(values): 1}), joined)
        return self.then(pool, lambda end: {end[1] if rank.does == "d" else worth(end[0]): 1})


def _together(a: Dice, b: Dice) -> Dice:
    return tuple(sorted(a + b))


def _summed(a: Dice, b: Dice) -> Dice:
    return (sum(a + b),)


def ways(pieces: Sequence[Piece]) -> Ways[int]:
    return _Counting().of(pieces)


def spread(pieces: Sequence[Piece]) -> dict[int, Fraction]:
    """The lowest total first."""
    found = ways(pieces)
    every = sum(found.values())
    return {total: Fraction(found[total], every) for total in sorted(found)}
