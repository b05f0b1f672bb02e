"""Damage to an aspect, spread over its attributes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from rules.core.actions import Adjust
from rules.core.characters import Who
from rules.core.events import Event
from rules.core.play import Play
from rules.core.records import Json
from rules.core.state import State
from rules.core.system import Procedure, System
from rules.core.telling import Told, listed
from rules.nodice.blocks import ASPECTS, LOST, current


@dataclass(frozen=True)
class Harmed(Event, tag="nodice.harmed"):
    """A negative amount heals. `order` has an attribute for each point; the last takes the rest."""

    who: Who
    aspect: str
    amount: int
    order: tuple[str, ...] = ()
    changes: tuple[tuple[str, int, int], ...] = ()  # attribute, before and after
    emptied: bool = False

    def settle(self, state: State) -> Self:
        character = state[self.who]
        before = {name: current(character, name) for name in ASPECTS[self.aspect]}
        whole = {name: character.numbers.get(name, 0) for name in before}
        after = dict(before)
        for point in range(min(abs(self.amount), sum(whole.values()))):
            room = after if self.amount > 0 else {name: whole[name] - after[name] for name in after}
            wanted = self.order[min(point, len(self.order) - 1)] if self.order else ""
            name = wanted if room.get(wanted) else max(room, key=room.__getitem__)
            if room[name]:
                after[name] += -1 if self.amount > 0 else 1
        changes = tuple(
            (name, before[name], after[name]) for name in before if before[name] != after[name]
        )
        return replace(self, changes=changes, emptied=bool(changes) and not any(after.values()))

    def apply(self, state: State) -> State:
        character = state[self.who]
        lost = {LOST + name: character.numbers[name] - after for name, _, after in self.changes}
        mended = self.amount < 0 and bool(self.changes)
        return state.changing(
            self.who,
            numbers=character.numbers | lost,
            out=self.emptied or (character.out and not mended),
        )

    def in_brief(self) -> str:
        return (
            f"{self.who} takes {self.amount} to {self.aspect}"
            if self.amount > 0
            else f"{self.who} recovers"
        )

    def tell(self) -> Iterator[Told]:
        changes = ", ".join(f"{name} {before} → {after}" for name, before, after in self.changes)
        what = (
            f"takes {self.amount} to {self.aspect}"
            if self.amount > 0
            else f"recovers in {self.aspect}"
        )
        yield Told(
            "change",
            f"{self.who} {what}: {changes or 'no change'}",
            "out" if self.emptied else "",
            "bad",
        )


@dataclass(frozen=True)
class Rest(Procedure, tag="nodice.rest"):
    sleepers: tuple[Who, ...]

    def reading(self) -> Json:
        return {"kind": "heal", "target": self.sleepers[0].name}

    def people(self) -> list[Who]:
        return list(self.sleepers)

    def run(self, system: System, play: Play) -> None:
        play.read_as(f"A night's rest for {listed(self.sleepers)}")
        for who in self.sleepers:
            if any(gauge.left < gauge.most for gauge in system.gauges(play[who]).values()):
                system.adjust(play, Adjust("heal", who))
        play.remark("House rule: it heals all damage.")
