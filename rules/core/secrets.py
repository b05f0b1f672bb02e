"""Keeping records from the players, and revealing them."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.core.characters import CONDITION
from rules.core.play import Play
from rules.core.records import Json
from rules.core.sheet_events import Described, Veiled
from rules.core.state import State
from rules.core.story import Record
from rules.core.system import Procedure, System


@dataclass(frozen=True)
class Hide(Procedure, tag="hide"):
    records: tuple[Record, ...]
    secret: bool = True

    def reading(self) -> Json:
        return {"kind": "conceal", "secret": self.secret, "name": self.records[0].name}

    def run(self, system: System, play: Play) -> None:
        for record in self.records:
            if record.kind != "character":
                play.emit(Veiled(record, self.secret))
                if record.words and not self.secret:
                    play.say("text", f"{record.name}: {record.words}")
            elif (one := play.state.cast.get(record.owner)) and one.hidden != self.secret:
                text = f"{one.name} is {'hidden from' if self.secret else 'known to'} the players"
                play.emit(Described(one.who, text, flags={"hidden": self.secret}))


def records_of(state: State) -> Iterator[Record]:
    """All but the characters themselves."""
    yield from (Record("thread", one.name) for one in state.story.threads)
    yield from (Record("clock", one.name) for one in state.story.clocks)
    yield from (
        Record("lore", one.name, one.id, words=one.description) for one in state.world.values()
    )
    yield from (Record("counter", name) for name in state.story.purse)
    for one in state.cast.values():
        yield from (Record("counter", name, one.id) for name in one.counters)
        yield from (Record("condition", effect.name, one.id) for effect in one.under(CONDITION))
        yield from (Record("trait", trait.name, one.id) for trait in one.traits)
        yield from (Record("item", thing, one.id) for thing in one.belongings)
        yield from (Record("name", alias, one.id) for alias in one.aliases)
