"""Notes and belongings on a character's sheet."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from rules.core.characters import Who
from rules.core.edits import Keep
from rules.core.events import Event
from rules.core.play import Play
from rules.core.refusal import LONGEST_NAME, Refusal
from rules.core.sheet_events import TraitChanged
from rules.core.state import State
from rules.core.story import Dropped, Record
from rules.core.telling import Told

MOST_DROPPED = 30


@dataclass(frozen=True)
class Kept(Event, tag="kept"):
    who: Who
    among: Literal["notes", "belongings"]
    text: str
    added: bool = True

    def makes(self) -> Record | None:
        return self.touches() if self.added else None

    def touches(self) -> Record | None:
        return Record("item", self.text, self.who.id) if self.among == "belongings" else None

    def apply(self, state: State) -> State:
        kept = list(getattr(state[self.who], self.among))
        if self.added:
            kept.append(self.text)
        elif self.text in kept:
            kept.remove(self.text)
        return state.changing(self.who, **{self.among: tuple(kept)})

    def tell(self) -> Iterator[Told]:
        if self.among == "notes":
            yield Told(
                "change", f"Note {'on' if self.added else 'taken off'} {self.who}: {self.text}"
            )
        else:
            yield Told(
                "change", f"{self.who} {'has' if self.added else 'no longer has'} {self.text}"
            )


@dataclass(frozen=True)
class Parted(Event, tag="parted"):
    """Something leaves its owner's hands, or is `back` in someone's."""

    thing: Dropped
    back: bool = False

    def apply(self, state: State) -> State:
        others = [one for one in state.story.dropped if one != self.thing]
        dropped = (*others, *[self.thing] * (not self.back))[-MOST_DROPPED:]
        return replace(state, story=replace(state.story, dropped=dropped))


def keep(play: Play, order: Keep) -> None:
    owner = order.owner
    if order.what == "note":
        play.emit(Kept(owner, "notes", order.text))
    elif order.what == "unnote":
        play.emit(Kept(owner, "notes", _among(play, order, "notes"), added=False))
    elif order.what == "carry":
        _take(play, owner, order.text)
    elif weapon := play[owner].trait("weapon", order.text):
        play.emit(TraitChanged(owner, weapon, None))
        play.emit(Parted(Dropped(weapon.name, owner, weapon)))
        if order.to:
            play.emit(TraitChanged(order.to, play[order.to].trait("weapon", weapon.name), weapon))
    else:
        found = play.emit(Kept(owner, "belongings", _among(play, order, "belongings"), False)).text
        play.emit(
            Kept(order.to, "belongings", found) if order.to else Parted(Dropped(found, owner))
        )


def lying(state: State, name: str) -> Dropped | None:
    """What was dropped under that name, unless it is in someone's hands."""
    for thing in reversed(state.story.dropped):
        held = any(thing.weapon in one.traits for one in state.cast.values() if thing.weapon)
        if name.casefold() in thing.name.casefold() and not held:
            return thing
    return None


def _take(play: Play, owner: Who, name: str) -> None:
    if len(name) > LONGEST_NAME:
        raise Refusal(f"A belonging's name can have {LONGEST_NAME} characters at most.")
    if thing := lying(play.state, name):
        play.emit(Parted(thing, back=True))
    if thing and thing.weapon:
        play.emit(TraitChanged(owner, play[owner].trait("weapon", thing.name), thing.weapon))
    else:
        play.emit(Kept(owner, "belongings", thing.name if thing else name))


def _among(play: Play, order: Keep, among: Literal["notes", "belongings"]) -> str:
    kept: tuple[str, ...] = getattr(play[order.owner], among)
    found = next((text for text in kept if order.text.casefold() in text.casefold()), None)
    if found is None:
        raise Refusal(f"None of {order.owner}'s {among} says “{order.text}”.")
    return found
