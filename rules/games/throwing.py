"""Any sum of dice as named pools, so that it can be stated, thrown for real, and met again."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from rules.core import spreads
from rules.core.dice import Dice, Kept, Throw
from rules.core.notation import EXPLODING, FATE, POOLS, Piece
from rules.core.refusal import Refusal
from rules.core.sums import Die, Hand, Value
from rules.core.telling import minus
from rules.games.formulas import Sum


def _called(name: str, place: int) -> str:
    return f"{name}_{place + 1}" if place else name


def pools(sums: Mapping[str, Sum]) -> dict[str, Piece]:
    """Those whose size is known before any is thrown."""
    return {
        _called(name, place): pool
        for name, pieces in sums.items()
        if all(piece.op != "nd" for piece in pieces)
        for place, pool in enumerate(piece for piece in pieces if piece.op in POOLS)
        if pool.count
    }


def ask(dice: Dice, sums: Mapping[str, Sum]) -> None:
    def known(name: str, pool: Piece) -> bool:
        kept = dice.kept.get(name, Kept())
        enough = sum(map(len, kept.faces.values())) >= pool.count
        return enough or name in dice.given or pool.name in kept.totals

    dice.ask_for({name: pool.name for name, pool in pools(sums).items() if not known(name, pool)})


def state_figures(dice: Dice, sums: Mapping[str, Sum], figures: Sequence[int]) -> None:
    """As in "rolled 4 and 3": every die, or else every pool."""
    wanted, rest = pools(sums), list(figures)
    by_die = len(figures) != len(wanted) or len(wanted) == 1 < len(figures)
    for name, pool in wanted.items():
        size = pool.count if by_die else 1
        said, rest = rest[:size], rest[size:]
        if len(said) == 1 == size:
            dice.given[name] = said[0]
        elif len(said) == size and pool.op in ("d", FATE) and set(said) <= set(pool.faces):
            faces = tuple(pool.faces.index(face) + 1 for face in said)
            dice.kept[name] = Kept({len(pool.faces): faces})
        elif said:
            rest = said
            break
    if rest:
        listing = ", ".join(pool.name for pool in wanted.values())
        raise Refusal(f"That roll throws {listing}. Give each die, or the total of each.")


def _check(name: str, pool: Piece, total: int) -> None:
    possible: Mapping[int, int] = {total: 1}
    with suppress(Refusal):  # too large to count, so it is taken on trust
        possible = spreads.ways([pool])
    endless = any(one.does in EXPLODING for one in pool.doings) and total > max(possible)
    if total not in possible and not endless:
        span = f"{minus(min(possible))} to {minus(max(possible))}"
        raise Refusal(f"The {name} pool is {pool.name}: {span}, never {minus(total)}.")


class Named(Hand):
    """Its pools are called NAME, NAME_2 and so on."""

    def __init__(self, dice: Dice, name: str) -> None:
        super().__init__(dice)
        self.throws: list[Throw] = []
        self._name, self._shown = name, list[int]()

    def _pool(self, piece: Piece) -> Value:
        name, dice = _called(self._name, len(self.throws)), self._dice
        self._kept_as, self._places, self._shown = name, Counter(), []
        if name in dice.given:
            total = dice.given.pop(name) or 100 * (piece.name == "1d100")  # it shows "00"
            _check(name, piece, total)
            dice.kept[name] = Kept(totals={piece.name: total})
        kept = dice.kept.get(name, Kept())
        if (stated := kept.totals.get(piece.name)) is None:
            value = super()._pool(piece)
        else:
            value = Value(stated, f"{piece.name}({minus(stated)})")
            # One die's total is its face, and the least or the most leaves no doubt either.
            ends = (stated,) if piece.count == 1 else (piece.faces[0], piece.faces[-1])
            sure = [face for face in ends if face * piece.count == stated and not piece.doings]
            self._shown = sure[:1] * piece.count
        afresh = stated is None and bool(kept.totals) and not kept.faces
        self.throws.append(Throw(name, piece.name, value.total, tuple(self._shown), afresh=afresh))
        return value

    def _throw(self, piece: Piece) -> Die:
        die = super()._throw(piece)
        self._shown.append(die.value)
        return die
