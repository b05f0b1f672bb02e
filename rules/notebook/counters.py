"""Money, arrows and anything else that is counted, for a character or for the party."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from rules.core.actions import Action
from rules.core.characters import Who
from rules.core.events import Event, Rolled
from rules.core.notation import Piece
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import LONGEST_NAME, Refusal, forbid
from rules.core.state import State
from rules.core.story import Record
from rules.core.sums import Hand
from rules.core.system import Procedure, System
from rules.core.telling import Told, minus

MOST_COUNTED = 10**9


def held(state: State, who: Who | None) -> dict[str, int]:
    return state[who].counters if who else state.story.purse


def _called(who: Who | None) -> str:
    return who.name if who else "The party"


@dataclass(frozen=True)
class Counted(Event, tag="counted"):
    who: Who | None  # none is the party
    name: str
    amount: int
    sets: bool = False
    before: int | None = None
    after: int = 0

    def settle(self, state: State) -> Self:
        before = held(state, self.who).get(self.name)
        return replace(self, before=before, after=self.amount + (0 if self.sets else before or 0))

    def makes(self) -> Record | None:
        return self.touches() if self.before is None else None

    def touches(self) -> Record:
        return Record("counter", self.name, self.who.id if self.who else "")

    def misfit(self, state: State) -> str | None:
        short = self.amount < 0 and self.settle(state).after < 0
        return f"{_called(self.who)} had too few {self.name} by then" if short else None

    def apply(self, state: State) -> State:
        counters = {**held(state, self.who), self.name: self.after}
        if self.who:
            return state.changing(self.who, counters=counters)
        return replace(state, story=replace(state.story, purse=counters))

    def tell(self) -> Iterator[Told]:
        before = "" if self.before is None else f"{minus(self.before)} → "
        yield Told("change", f"{_called(self.who)}: {self.name} {before}{minus(self.after)}")


@dataclass(frozen=True)
class Recount(Action, tag="recount"):
    """Resolve the count at `step` again, with another amount or for someone else."""

    step: str
    amount: int | None = None
    who: Who | None = None

    def reading(self) -> Json:
        return {"kind": "count", "amount": self.amount, "revises": True}

    def of(self, old: "Count") -> "Count":
        if self.amount is not None:
            return replace(old, amount=-self.amount if old.amount < 0 else self.amount, dice=())
        return replace(old, to=(self.who,)) if len(old.to) == 1 else replace(old, who=self.who)


@dataclass(frozen=True)
class Count(Procedure, tag="count"):
    """A counter is set, or moves by `amount`. What is given `to` others is shared out evenly."""

    who: Who | None
    name: str
    amount: int
    sets: bool = False
    to: tuple[Who | None, ...] = ()
    found: bool = False  # what is shared out comes from nobody's pocket
    dice: tuple[Piece, ...] = ()  # thrown, and multiplied by `amount`
    anyway: bool = False

    def reading(self) -> Json:
        fields = {"kind": "count", "target": self.who and self.who.name, "counter": self.name}
        return {**fields, "amount": None if self.dice else abs(self.amount)}

    def mentions(self) -> list[Who]:
        return [who for who in (self.who, *self.to) if who]

    def run(self, system: System, play: Play) -> None:
        amount = self.amount * (self._thrown(play) if self.dice else 1)
        if abs(amount) > MOST_COUNTED or len(self.name) > LONGEST_NAME:
            raise Refusal(f"A count can be {MOST_COUNTED:,} at most, and its name a short one.")
        share, odd = divmod(abs(amount), len(self.to) or 1)
        if self.found and odd:
            play.emit(Counted(None, self.name, odd))
        if not self.found:
            self._move(play, -share * len(self.to) if self.to else amount)
        for who in self.to:
            play.emit(Counted(who, self.name, share))

    def _thrown(self, play: Play) -> int:
        total, written = Hand(play.dice).roll(self.dice)
        return max(0, play.emit(Rolled(None, total, written=written)).total)

    def _move(self, play: Play, amount: int) -> None:
        has = held(play.state, self.who).get(self.name, 0)
        if not self.sets and amount < 0 and has + amount < 0:
            short = f"{_called(self.who)} has {minus(has)} {self.name}, and that takes {-amount}."
            forbid(short, anyway=self.anyway)
        play.emit(Counted(self.who, self.name, amount, self.sets))
