"""Pools of dice, and the one source of faces: stated at the table, kept, or generated."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Literal

from rules.core.notation import Operator, Piece
from rules.core.refusal import MOST_DICE, Refusal


@dataclass(frozen=True)
class Pool:
    sides: tuple[int, ...] = ()
    keep: Literal["", "kh", "kl"] = ""  # only the highest or the lowest die counts

    @classmethod
    def of(cls, count: int, sides: int) -> "Pool":
        if count > MOST_DICE:
            raise Refusal(f"That is {count} dice; the limit is {MOST_DICE}.")
        return cls((sides,) * count)

    def __add__(self, other: "Pool") -> "Pool":
        return Pool(self.sides + other.sides)

    def __bool__(self) -> bool:
        return bool(self.sides)

    def __str__(self) -> str:
        dice = "+".join(f"{count}d{sides}" for sides, count in Counter(self.sides).items())
        return f"{dice}{self.keep}1" if self.keep else dice

    @property
    def pieces(self) -> list[Piece]:
        """One for each size of die."""
        keeping = (Operator("k", self.keep[1], 1),) if self.keep else ()
        counts = Counter(self.sides).items()
        return [Piece("d", count, sides, operators=keeping) for sides, count in counts]

    def total(self, faces: Sequence[int]) -> int:
        return max(faces) if self.keep == "kh" else min(faces) if self.keep else sum(faces)


@dataclass(frozen=True)
class Wanted:
    """A named pool that a roll adds (sign 1) or subtracts (sign -1)."""

    name: str
    pool: Pool
    sign: int = 1


@dataclass(frozen=True)
class Throw:
    name: str
    dice: str
    total: int
    faces: tuple[int, ...] = ()  # empty when only the total was stated
    sign: int = 1
    afresh: bool = False

    def __str__(self) -> str:
        faces = f"[{' '.join(map(str, self.faces))}]" if self.faces else f"({self.total})"
        return f"{self.dice.removeprefix('1') if self.dice[1] == 'd' else self.dice}{faces}"


@dataclass(frozen=True)
class Kept:
    """All that one pool has ever shown, so that a revised roll meets the same dice."""

    faces: dict[int, tuple[int, ...]] = field(default_factory=dict)
    totals: dict[str, int] = field(default_factory=dict)


class ThrowNeeded(Exception):
    """The table throws its own dice, and these pools are still missing."""

    def __init__(self, pools: Mapping[str, str]) -> None:
        self.pools = pools


class Dice:
    """The dice of one line. Face n of a campaign depends only on its seed and on n."""

    def __init__(
        self,
        seed: int,
        position: int = 0,
        given: Mapping[str, int] | None = None,
        *,
        answers: Sequence[int | None] | None = None,
    ) -> None:
        """`answers` is None unless the table throws; an answer of None means "roll it for me"."""
        self.seed = seed
        self.position = position
        self.given = dict(given or {})
        self.answers = None if answers is None else list(answers)
        self.kept: dict[str, Kept] = {}

    def face(self, sides: int) -> int:
        digest = blake2b(f"{self.seed}:{self.position}".encode(), digest_size=16).digest()
        self.position += 1
        return int.from_bytes(digest) % sides + 1

    def pick(self, name: str, among: int) -> int:
        """The assistant's own choice, from 0. A revision meets it again; nobody throws it."""
        return self._throw(Wanted(name, Pool.of(1, among))).total - 1 if among > 1 else 0

    def throw(self, name: str, pool: Pool) -> Throw:
        return self.throw_together([Wanted(name, pool)])[0]

    def throw_together(self, handful: Sequence[Wanted]) -> tuple[Throw, ...]:
        handful = [wanted for wanted in handful if wanted.pool]
        self.ask_for({one.name: str(one.pool) for one in handful if not self._known(one)})
        return tuple(self._throw(wanted) for wanted in handful)

    def ask_for(self, pools: Mapping[str, str]) -> None:
        """Where the table throws, its answers become the totals given for these dice, by name."""
        if self.answers is not None:
            if len(pools) > len(self.answers):
                raise ThrowNeeded(pools)
            for name in pools:
                if (answer := self.answers.pop(0)) is not None:
                    self.given[name] = answer

    def kept_face(self, name: str, sides: int, place: int) -> int:
        """What a named pool's die of this size and place has shown, or now shows."""
        kept = self.kept.get(name, Kept())
        if place == len(faces := kept.faces.get(sides, ())):
            faces += (self.face(sides),)
            self.kept[name] = Kept({**kept.faces, sides: faces}, kept.totals)
        return faces[place]

    def _known(self, wanted: Wanted) -> bool:
        kept = self.kept.get(wanted.name, Kept())
        counts = Counter(wanted.pool.sides)
        enough = all(len(kept.faces.get(sides, ())) >= count for sides, count in counts.items())
        return enough or wanted.name in self.given or str(wanted.pool) in kept.totals

    def _throw(self, wanted: Wanted) -> Throw:
        name, pool, dice = wanted.name, wanted.pool, str(wanted.pool)
        kept = self.kept.get(name, Kept())
        if name in self.given:
            total = self.given.pop(name)
            least, most = pool.total([1] * len(pool.sides)), pool.total(pool.sides)
            if not least <= total <= most:
                raise Refusal(f"The {name} pool is {dice}: {least} to {most}, never {total}.")
            lone: dict[int, tuple[int, ...]] = {most: (total,)} if len(pool.sides) == 1 else {}
            kept = Kept(lone, {} if lone else {dice: total})
        self.kept[name] = kept
        if dice in kept.totals:
            return Throw(name, dice, kept.totals[dice], sign=wanted.sign)
        counts = Counter(pool.sides).items()
        faces = [self.kept_face(name, sides, at) for sides, count in counts for at in range(count)]
        afresh = bool(kept.totals) and not kept.faces
        return Throw(name, dice, pool.total(faces), tuple(faces), wanted.sign, afresh)


def share_out(figures: Sequence[int], handful: Sequence[Wanted]) -> tuple[dict[str, int], int]:
    """Match "10 + 8 - 9" to the pools in order. Also returns the sum of any figures left over."""
    totals: dict[str, int] = {}
    waiting = [wanted for wanted in handful if wanted.pool]
    unsigned = min(figures) >= 0 and len(figures) == len(waiting)
    spare = 0
    for figure in figures:
        fitting = [w for w in waiting if unsigned or (w.sign < 0) == (figure < 0)]
        if fitting:
            totals[fitting[0].name] = abs(figure)
            waiting.remove(fitting[0])
        else:
            spare += figure
    return totals, spare
