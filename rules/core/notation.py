"""Rolling bare dice, such as 4d6kh3 + 2, from their pieces in postfix order."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.core.dice import Dice
from rules.core.refusal import MOST_DICE, MOST_NUMBER, MOST_SIDES, Refusal

FATE = "F"
_STRENGTH = {"+": 1, "−": 1, "×": 2, "÷": 2}
_ATOM = 3


@dataclass(frozen=True)
class Piece:
    op: str  # "n" a number, "d" dice, "F" Fate dice, "neg", or one of + − × ÷
    count: int = 0
    sides: int = 0
    explode: bool = False
    keep: str = ""  # kh, kl, dh or dl
    keep_count: int = 0


@dataclass(frozen=True)
class _Value:
    total: int
    shown: str
    strength: int = _ATOM

    def within(self, strength: int) -> str:
        return self.shown if self.strength >= strength else f"({self.shown})"


def roll(pieces: Sequence[Piece], dice: Dice) -> tuple[int, str]:
    """Return the total, and the sum written out with every face; dropped dice stand in ()."""
    count = sum(piece.count for piece in pieces if piece.op in ("d", FATE))
    if count > MOST_DICE:
        raise Refusal(f"That is {count:,} dice; the limit is {MOST_DICE:,}.")
    stack: list[_Value] = []
    for piece in pieces:
        if piece.op == "n":
            stack.append(_Value(piece.count, str(piece.count)))
        elif piece.op == "neg":
            value = stack.pop()
            stack.append(_Value(-value.total, f"−{value.within(_ATOM)}", 2))
        elif piece.op in _STRENGTH:
            right = stack.pop()
            stack.append(_combine(stack.pop(), piece.op, right))
        else:
            stack.append(_throw(piece, dice))
        if abs(stack[-1].total) > MOST_NUMBER**2:
            raise Refusal(f"That sum passes {MOST_NUMBER**2:,}, which is the limit.")
    return stack[0].total, stack[0].shown


def _combine(left: _Value, op: str, right: _Value) -> _Value:
    if op == "÷" and right.total == 0:
        raise Refusal("That divides by zero.")
    a, b, strength = left.total, right.total, _STRENGTH[op]
    total = a + b if op == "+" else a - b if op == "−" else a * b if op == "×" else a // b
    return _Value(total, f"{left.within(strength)} {op} {right.within(strength + 1)}", strength)


def _throw(piece: Piece, dice: Dice) -> _Value:
    fate = piece.op == FATE
    if piece.count < 1 or not (fate or 1 <= piece.sides <= MOST_SIDES):
        raise Refusal(f"Throw at least one die, of 1 to {MOST_SIDES:,} sides.")
    if piece.explode and (fate or piece.sides == 1):
        raise Refusal("Only dice numbered from 1 to at least 2 can explode; a d1 would never stop.")
    if piece.keep_count > piece.count:
        raise Refusal(f"You cannot keep or drop {piece.keep_count} of {piece.count} dice.")
    chains = [[dice.face(3) - 2 if fate else dice.face(piece.sides)] for _ in range(piece.count)]
    for chain in chains:
        while piece.explode and chain[-1] == piece.sides:
            chain.append(dice.face(piece.sides))
    ranked = sorted(range(piece.count), key=lambda die: sum(chains[die]))
    number = piece.keep_count
    dropped = {
        "": [],
        "kh": ranked[: piece.count - number],
        "kl": ranked[number:],
        "dl": ranked[:number],
        "dh": ranked[piece.count - number :],
    }[piece.keep]
    faces = ["!".join(map(str, chain)) for chain in chains]
    shown = " ".join(f"({face})" if die in dropped else face for die, face in enumerate(faces))
    name = f"{piece.count}d{FATE if fate else piece.sides}{'!' * piece.explode}"
    keep = f"{piece.keep}{number}" if piece.keep else ""
    total = sum(sum(chain) for die, chain in enumerate(chains) if die not in dropped)
    return _Value(total, f"{name}{keep}[{shown}]")
