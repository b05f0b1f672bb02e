"""A written game's sums: dice notation in which a name stands for a number."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rules.core.dice import Dice
from rules.core.notation import COMPARISONS, POOLS, Piece
from rules.core.sums import Hand

NAME = "name"  # the `op` of a piece whose label is a name
# What a roll knows beside the sheet. The mark keeps them apart from a game's own names.
STAT, SKILL, TARGET, TOTAL, NATURAL, MARGIN = (
    f"@{name}" for name in ("stat", "skill", "target", "total", "natural", "margin")
)
CONDITIONS, PROGRESS, RANK, WEAPON, UNARMED = (
    f"@{name}" for name in ("conditions", "progress", "rank", "weapon", "unarmed")
)
Sum = tuple[Piece, ...]
Values = Mapping[str, int]


@dataclass(frozen=True)
class Formula:
    written: str
    pieces: Sum

    @classmethod
    def of(cls, name: str) -> "Formula":
        return cls(name, (Piece(NAME, label=name),))

    def __str__(self) -> str:
        return self.written

    @property
    def names(self) -> set[str]:
        return {piece.label for piece in self.pieces if piece.op == NAME}

    @property
    def rolled(self) -> bool:
        return any(piece.op in (*POOLS, "nd") for piece in self.pieces)

    def filled(self, values: Values, shown: Mapping[str, str] | None = None) -> Sum:
        """With numbers for names, and every pool of a known size as a plain one."""
        stack: list[Sum] = []
        for piece in self.pieces:
            if piece.op == NAME:
                label = (shown or {}).get(piece.label, piece.label.lstrip("@"))
                piece = Piece("n", values.get(piece.label, 0), label=label)
            parts = [stack.pop() for _ in range(_operands(piece))][::-1]
            if piece.op == "nd" and not any(Formula("", part).rolled for part in parts):
                count, sides = map(_constant, parts)
                piece, parts = resized(replace(piece, op="d", sides=sides), count), []
            stack.append((*(one for part in parts for one in part), piece))
        return stack[0]

    def worth(self, values: Values) -> int:
        return _constant(self.filled(values))


def _operands(piece: Piece) -> int:
    return 0 if piece.op in ("n", *POOLS) else {"group": piece.count, "neg": 1}.get(piece.op, 2)


def _constant(pieces: Sum) -> int:
    return pieces[0].count if len(pieces) == 1 else Hand(Dice(0)).roll(pieces)[0]


def resized(pool: Piece, count: int) -> Piece:
    """It keeps or drops no more dice than it has."""
    count = max(0, count)
    doings = (
        replace(one, number=min(one.number or 0, count)) if one.ranks else one
        for one in pool.operators
    )
    return replace(pool, count=count, operators=tuple(doings))


def first_pool(pieces: Sum) -> int | None:
    return next((at for at, piece in enumerate(pieces) if piece.op in POOLS), None)


def plus(pieces: Sum, amount: int, label: str = "") -> Sum:
    sign = Piece("+" if amount > 0 else "−")
    return (*pieces, Piece("n", abs(amount), label=label), sign) if amount else pieces


@dataclass(frozen=True)
class Band:
    """The results that come to one outcome, such as "7-9" or ">= target + 3"."""

    written: str
    tests: tuple[tuple[str, Formula], ...]

    def holds(self, result: int, values: Values) -> bool:
        return all(COMPARISONS[how](result, bound.worth(values)) for how, bound in self.tests)
