"""Standing preferences: merits that always count, and offers that are no longer wanted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.core.actions import Attempt, Choice, Invoked
from rules.core.characters import Who
from rules.core.events import Event, HouseChanged
from rules.core.play import Play
from rules.core.records import Json
from rules.core.state import State
from rules.core.story import Record
from rules.core.system import Procedure, System
from rules.core.telling import Told


@dataclass(frozen=True)
class Preferred(Event, tag="preferred"):
    who: Who
    merit: str
    always: bool

    def touches(self) -> Record:
        return Record("trait", self.merit, self.who.id)

    def apply(self, state: State) -> State:
        others = [name for name in state[self.who].always if name != self.merit]
        return state.changing(self.who, always=(*others, *[self.merit] * self.always))

    def tell(self) -> Iterator[Told]:
        when = "whenever it fits" if self.always else "only when it is named"
        yield Told("change", f"{self.who}: {self.merit} counts {when}")


@dataclass(frozen=True)
class Prefer(Procedure, tag="prefer"):
    who: Who
    merit: str
    always: bool = True

    def reading(self) -> Json:
        return {"kind": "house", "what": "always", "target": self.who.name, "name": self.merit}

    def run(self, system: System, play: Play) -> None:
        play.emit(Preferred(self.who, self.merit, self.always))


@dataclass(frozen=True)
class Unoffer(Procedure, tag="unoffer"):
    choice: Choice | None = None  # with none, everything is offered again
    label: str = ""

    def reading(self) -> Json:
        return {"kind": "house", "what": "offers", "name": self.label or None}

    def run(self, system: System, play: Play) -> None:
        house = play.state.house
        unoffered = (*house.unoffered, self.choice) if self.choice else ()
        text = f"No longer offered: {self.label}. “offer everything” brings it back"
        told = text if self.choice else "Everything is offered again"
        play.emit(HouseChanged(replace(house, unoffered=unoffered), told))


def with_merit(system: System, state: State, attempt: Attempt) -> Attempt:
    """With a merit of each side's that always counts, if one fits and none was named."""
    if "no merit" in attempt.manners:
        return attempt
    for who in attempt.people():
        skill = system.skill_of(state, attempt, who)
        merits = (state[who].trait("merit", name) for name in state[who].always)
        fitting = [one for one in merits if one and skill in one.applies]
        if fitting and not attempt.invoked("merit", who):
            attempt = replace(attempt, traits=(*attempt.traits, Invoked(who, fitting[0])))
    return attempt
