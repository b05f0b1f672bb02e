"""Rolling a sum of bare dice, and writing it out with every face."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core.dice import Dice
from rules.core.notation import DIGITS, EXPLODING, POOLS, Operator, Piece, calculate, score
from rules.core.refusal import MOST_DICE, Refusal

MOST_THROWS = 10 * MOST_DICE  # with every reroll and explosion
_STRENGTH = {"+": 1, "−": 1, "×": 2, "÷": 2, "%": 2}
_ATOM = 3


@dataclass(frozen=True)
class Value:
    total: int
    shown: str
    strength: int = _ATOM

    def within(self, strength: int) -> str:
        return self.shown if self.strength >= strength else f"({self.shown})"


@dataclass(eq=False)
class Die:
    value: int
    shown: str
    kept: bool = True


class Hand:
    """Rolls one line's sums, within one limit for them all."""

    def __init__(self, dice: Dice, kept_as: str = "") -> None:
        """With `kept_as`, a revision meets the same faces."""
        self._dice, self._thrown, self._first = dice, 0, dice.position
        self._kept_as, self._places = kept_as, Counter[int]()

    def roll(self, pieces: Sequence[Piece]) -> tuple[int, str]:
        """The total, and the sum written out; dice that do not count stand in ()."""
        stack: list[Value] = []
        for piece in pieces:
            value = self._value(piece, stack)
            stack.append(replace(value, shown=f"{value.shown} {piece.label}".rstrip()))
        return stack[0].total, stack[0].shown

    def _value(self, piece: Piece, stack: list[Value]) -> Value:
        if piece.op == "n":
            return Value(piece.count, str(piece.count).replace("-", "−"))
        if piece.op in POOLS:
            return self._pool(piece)
        if piece.op == "group":
            members = [stack.pop() for _ in range(piece.count)][::-1]
            return self._settled(piece, [Die(one.total, one.shown) for one in members])
        right = stack.pop()
        if piece.op == "neg":
            return Value(-right.total, f"−{right.within(_ATOM)}", 2)
        left = stack.pop()
        if piece.op == "nd":
            pool = self._pool(replace(piece, op="d", count=left.total, sides=right.total))
            rolled = " and ".join(one.shown for one in (left, right) if not one.shown.isdigit())
            return replace(pool, shown=f"({rolled} → {pool.shown})")
        strength = _STRENGTH[piece.op]
        shown = f"{left.within(strength)} {piece.op} {right.within(strength + 1)}"
        shown = shown.replace(" + −", " − ") if right.strength == _ATOM else shown
        return Value(calculate(left.total, piece.op, right.total), shown, strength)

    def _pool(self, piece: Piece) -> Value:
        piece.check()
        self._thrown += piece.count
        if self._thrown > MOST_DICE:
            raise Refusal(f"That is over the limit of {MOST_DICE:,} dice.")
        return self._settled(piece, [self._throw(piece) for _ in range(piece.count)])

    def _throw(self, piece: Piece) -> Die:
        if self._dice.position - self._first > MOST_THROWS:
            raise Refusal(f"Those dice were still going after {MOST_THROWS:,} throws, the limit.")
        if piece.op == DIGITS:
            face = 10 * self._face(6) + self._face(6)
        else:
            face = piece.faces[self._face(len(piece.faces)) - 1]
        return Die(face, str(face))

    def _face(self, sides: int) -> int:
        if not self._kept_as:
            return self._dice.face(sides)
        self._places[sides] += 1
        return self._dice.kept_face(self._kept_as, sides, self._places[sides] - 1)

    def _settled(self, piece: Piece, dice: list[Die]) -> Value:
        if piece.op == "group":
            piece.check()
        for one in piece.doings:
            if one.does in ("k", "d"):
                _choose(one, [die for die in dice if die.kept])
            else:
                dice = [new for die in dice for new in self._after(one, die, piece)]
        total = sum(score(die.value, piece.doings) for die in dice if die.kept)
        shown = [die.shown if die.kept else f"({die.shown})" for die in dice]
        if piece.op == "group":
            return Value(total, f"{{{', '.join(shown)}}}{piece.name}")
        return Value(total, f"{piece.name}[{' '.join(shown)}]")

    def _after(self, one: Operator, die: Die, piece: Piece) -> list[Die]:
        """What one die becomes."""
        chain = [die]
        if not die.kept:
            return chain
        if one.does in ("mi", "ma") and (bound := one.bounded(die.value)) != die.value:
            return [replace(die, kept=False), Die(bound, str(bound))]
        if one.does in ("r", "ro"):
            while one.hits(chain[-1].value, piece.faces) and not (one.does == "ro" and chain[1:]):
                chain[-1].kept = False
                chain.append(self._throw(piece))
        elif one.does in EXPLODING:
            while one.hits(chain[-1].value, piece.faces):
                chain[-1].shown += "!"
                chain.append(self._throw(piece))
            if one.does == "!!":
                return [Die(sum(d.value for d in chain), "".join(d.shown for d in chain))]
            for extra in chain[1:] if one.does == "!p" else ():
                extra.value, extra.shown = extra.value - 1, f"{extra.shown}−1"
        return chain


def _choose(one: Operator, dice: list[Die]) -> None:
    if one.ranks:
        ranked = sorted(dice, key=lambda die: die.value)
        picked = set((ranked[::-1] if one.picks == "h" else ranked)[: one.number])
    else:
        picked = {die for die in dice if one.hits(die.value)}
    for die in dice:
        die.kept = (die in picked) == (one.does == "k")
