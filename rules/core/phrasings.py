"""A table's choice of how a phrasing is read. The grammar says what the two strings mean."""

from dataclasses import dataclass, replace

from rules.core.events import Event
from rules.core.play import Play
from rules.core.state import State
from rules.core.system import Procedure, System

MOST_PHRASINGS = 1000


@dataclass(frozen=True)
class Learned(Event, tag="learned"):
    phrasing: str
    meant: str

    def apply(self, state: State) -> State:
        others = [one for one in state.house.phrasings.items() if one[0] != self.phrasing]
        newest = [*others, (self.phrasing, self.meant)][-MOST_PHRASINGS:]
        return replace(state, house=replace(state.house, phrasings=dict(newest)))


@dataclass(frozen=True)
class Learn(Procedure, tag="learn"):
    phrasing: str
    meant: str

    def run(self, system: System, play: Play) -> None:
        play.emit(Learned(self.phrasing, self.meant))
