"""Notes and belongings on a character's sheet."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from rules.core.characters import Who
from rules.core.edits import Keep
from rules.core.events import Event
from rules.core.play import Play
from rules.core.refusal import LONGEST_NAME, Refusal
from rules.core.sheet_events import TraitChanged
from rules.core.state import State
from rules.core.story import Record
from rules.core.telling import Told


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


def keep(play: Play, order: Keep) -> None:
    owner = order.owner
    among: Literal["notes", "belongings"] = "notes" if "note" in order.what else "belongings"
    if order.what == "carry" and len(order.text) > LONGEST_NAME:
        raise Refusal(f"A belonging's name can have {LONGEST_NAME} characters at most.")
    if order.what in ("note", "carry"):
        play.emit(Kept(owner, among, order.text))
        return
    if order.to and (weapon := play[owner].trait("weapon", order.text)):
        play.emit(TraitChanged(owner, weapon, None))
        play.emit(TraitChanged(order.to, play[order.to].trait("weapon", weapon.name), weapon))
        return
    kept: tuple[str, ...] = getattr(play[owner], among)
    found = next((text for text in kept if order.text.casefold() in text.casefold()), None)
    if found is None:
        raise Refusal(f"None of {owner}'s {among} says “{order.text}”.")
    play.emit(Kept(owner, among, found, added=False))
    if order.to:
        play.emit(Kept(order.to, among, found))
