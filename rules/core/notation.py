"""Bare dice, such as 4d6kh3 + 2, as pieces in postfix order."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from rules.core.refusal import MOST_DICE, MOST_NUMBER, MOST_SIDES, Refusal

FATE, DIGITS = "F", "66"
POOLS = ("d", FATE, DIGITS)
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "−": operator.sub,
    "×": operator.mul,
    "÷": operator.floordiv,
    "%": operator.mod,
}
Does = Literal["k", "d", "r", "ro", "!", "!!", "!p", "mi", "ma", "cs", "f"]
EXPLODING, COUNTING = ("!", "!!", "!p"), ("cs", "f")
_IN_WORDS = {"=": "{}", "<": "under {}", ">": "over {}", "<=": "{} or less", ">=": "{} or more"}
_DOINGS = {
    "r": "rerolling {} until it stops",
    "ro": "rerolling {} once",
    "!": "{} adds a die",
    "!!": "{} adds to the same die",
    "!p": "{} adds a die less 1",
    "cs": "counting {} as a success",
    "f": "{} cancels a success",
}


@dataclass(frozen=True)
class Operator:
    """What is done to some of a pool's dice: the `number` highest or lowest, or by comparison."""

    does: Does
    picks: str = "="  # "h", "l" or a comparison
    number: int | None = None  # with none, the top face explodes and the bottom one is rerolled

    @property
    def ranks(self) -> bool:
        return self.picks in "hl"

    def hits(self, face: int, faces: Sequence[int] = ()) -> bool:
        usual = faces[-1 if self.does in EXPLODING else 0] if self.number is None else self.number
        return COMPARISONS[self.picks](face, usual)

    def bounded(self, value: int) -> int:
        return (max if self.does == "mi" else min)(value, self.number or 0)

    def __str__(self) -> str:
        does = self.does if self.picks == "=" else self.does.removeprefix("cs")
        picks = "" if self.picks == "=" and does not in ("k", "d") else self.picks
        return f"{does}{picks}{'' if self.number is None else self.number}"

    def faces_in_words(self) -> str:
        return _IN_WORDS[self.picks].format(self.number)

    def in_words(self) -> str:
        """Only for what other dice rollers read in other ways."""
        if self.does not in _DOINGS or self.number is None:
            return ""
        return _DOINGS[self.does].format(self.faces_in_words())


@dataclass(frozen=True)
class Piece:
    """One step of a sum.

    `op` is "n", a number; one of POOLS; "nd", dice whose count and sides come before it; "group",
    of the `count` values before it; "neg"; or an arithmetic sign.
    """

    op: str
    count: int = 0
    sides: int = 0
    explode: bool = False  # this and `keep` are format 1's way of writing `operators`
    keep: str = ""
    keep_count: int = 0
    operators: tuple[Operator, ...] = ()
    label: str = ""

    @property
    def doings(self) -> tuple[Operator, ...]:
        kept = Operator("k" if "k" in self.keep else "d", self.keep[1:], self.keep_count)
        return (Operator("!!"),) * self.explode + (kept,) * bool(self.keep) + self.operators

    @property
    def faces(self) -> Sequence[int]:
        if self.op == DIGITS:
            return [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
        return range(-1, 2) if self.op == FATE else range(1, self.sides + 1)

    @property
    def name(self) -> str:
        dice = f"{self.count}d{self.sides if self.op == 'd' else self.op}"
        return dice * (self.op != "group") + "".join(map(str, self.doings))

    def check(self) -> None:
        """Refuses a pool that is too large, or that could never be finished."""
        if self.count > MOST_DICE:
            raise Refusal(f"That is {self.count:,} dice; the limit is {MOST_DICE:,}.")
        if self.count < 0 or (self.op == "d" and not 1 <= self.sides <= MOST_SIDES):
            raise Refusal(f"Throw at least one die, of 1 to {MOST_SIDES:,} sides.")
        most: float = self.count
        for one in self.doings:
            if one.does in ("r", *EXPLODING):
                ends = (self.faces[0], self.faces[-1])
                if all(one.hits(face, self.faces) for face in ends):
                    raise Refusal(
                        f"Every face of {self.name} throws again, so it would never stop."
                    )
                most = most if one.does in ("r", "!!") else float("inf")
            elif one.ranks and (one.number or 0) > most:
                raise Refusal(f"You cannot keep or drop {one.number} of {self.count}.")


def score(value: int, doings: Sequence[Operator]) -> int:
    """What one die adds: its value, or a success, or a failure."""
    counting = [one for one in doings if one.does in COUNTING]
    if not counting:
        return value
    won, lost = (any(o.hits(value) for o in counting if o.does == does) for does in COUNTING)
    return won - lost


def calculate(left: int, sign: str, right: int) -> int:
    if sign in "÷%" and right == 0:
        raise Refusal("That divides by zero.")
    if abs(total := _ARITHMETIC[sign](left, right)) > MOST_NUMBER**2:
        raise Refusal(f"That sum passes {MOST_NUMBER**2:,}, which is the limit.")
    return total
