"""The world's records: places, factions, clues, items and notes, and the ties among all of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from rules.core import casting
from rules.core.characters import Who
from rules.core.events import Event
from rules.core.play import Play, line_of
from rules.core.records import Json
from rules.core.refusal import LONGEST_NAME, Refusal
from rules.core.state import State
from rules.core.story import Lore, LoreKind, Record, Tie
from rules.core.system import Procedure, System
from rules.core.telling import Told

KINDS: tuple[LoreKind, ...] = ("place", "faction", "clue", "item", "note")


def dossier_id(who: Who) -> str:
    return f"wc{who.id}"


def name_of(state: State, key: str) -> str | None:
    one = state.cast.get(key.removeprefix("wc")) or state.world.get(key)
    return one.name if one else None


def record(state: State, key: str) -> Lore:
    """A character has one as soon as it is needed."""
    if one := state.cast.get(key.removeprefix("wc")):
        return replace(state.world.get(key, Lore(key, "character", "")), name=one.name)
    if key not in state.world:
        raise Refusal("That record was not in the world at that point. Type the line afresh.")
    return state.world[key]


def named(state: State, name: str) -> Lore | None:
    wanted = name.casefold().removeprefix("the ")
    things = (one for one in state.world.values() if one.kind != "character")
    return next((one for one in things if one.name.casefold().removeprefix("the ") == wanted), None)


def next_id(state: State, later: int = 0) -> str:
    """Not that of a deleted record, while any secret or tie still points to it."""
    used = [*state.world, *(one.owner for one in (*state.secrets.kept, *state.secrets.told))]
    used += [tie.other for one in state.world.values() for tie in one.ties]
    taken = (int(key[1:]) for key in used if key[:1] == "w" and key[1:].isdigit())
    return f"w{max(taken, default=0) + 1 + later}"


def as_revealed(state: State, lore: Lore) -> str:
    """Its description as it stood then, since a later one may be a secret."""
    told = (one for one in state.secrets.told if one.kind == "lore" and one.owner == lore.id)
    return next((one.words for one in told), "")


def is_revealed(state: State, lore: Lore) -> bool:
    return any(one.kind == "lore" and one.owner == lore.id for one in state.secrets.told)


def ties(state: State, key: str) -> Iterator[tuple[Tie, str, str]]:
    """Those from and to a record, each with its subject's id and in words."""
    for one in state.world.values():
        for tie in (tie for tie in one.ties if key in (one.id, tie.other)):
            if other := name_of(state, tie.other):
                yield tie, one.id, f"{name_of(state, one.id)} {tie.relation} {other}"


@dataclass(frozen=True)
class Recorded(Event, tag="recorded"):
    lore: Lore
    text: str
    new: bool = False
    gone: bool = False

    def makes(self) -> Record | None:
        return self.touches() if self.new else None

    def touches(self) -> Record | None:
        lore = self.lore
        return Record("lore", lore.name, lore.id) if lore.kind != "character" else None

    def apply(self, state: State) -> State:
        world = {**state.world, self.lore.id: self.lore}
        if self.gone:
            del world[self.lore.id]
        return replace(state, world=world)

    def tell(self) -> Iterator[Told]:
        if self.text:
            yield Told("change", self.text)


def check_name(name: str) -> None:
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"A name needs 1 to {LONGEST_NAME} characters. Put a comma before the rest.")


@dataclass(frozen=True)
class Establish(Procedure, tag="establish"):
    """A new record."""

    kind: LoreKind
    name: str
    description: str = ""

    def reading(self) -> Json:
        return {"kind": "create", "name": self.name, "what": self.kind}

    def run(self, system: System, play: Play) -> None:
        check_name(self.name)
        if old := named(play.state, self.name):
            raise Refusal(f"{old.name} is recorded already. Say “describe {old.name}: …”.")
        if casting.named(play.state, self.name):
            raise Refusal(f"{self.name} is in the cast. Give the {self.kind} another name.")
        lore = Lore(next_id(play.state), self.kind, self.name, self.description)
        about = f" · {self.description}" * bool(self.description)
        play.emit(Recorded(lore, f"New {self.kind}: {self.name}{about}", new=True))
        if system.setting(play.state, "solo") == "off":
            play.remark(
                "Players learn its name once it is played, and the rest if you “reveal” it."
            )


@dataclass(frozen=True)
class Amend(Procedure, tag="amend"):
    key: str
    what: Literal["describe", "note", "unnote", "alias", "rename", "remove", "tie", "untie"]
    text: str = ""
    other: str = ""  # of a tie

    def reading(self) -> Json:
        return {"kind": "edit", "what": self.what, "text": self.text or None}

    def run(self, system: System, play: Play) -> None:
        lore, text = record(play.state, self.key), self.text
        if self.what in ("alias", "rename"):
            check_name(text)
            if (taken := named(play.state, text)) and taken.id != lore.id:
                raise Refusal(f"{taken.name} is recorded already.")
        match self.what:
            case "describe":
                play.emit(Recorded(replace(lore, description=text), f"{lore.name}: {text}"))
            case "note":
                noted = replace(lore, notes=(*lore.notes, text))
                play.emit(Recorded(noted, f"Note on {lore.name}: {text}"))
            case "unnote":
                self._unnote(play, lore)
            case "alias":
                called = replace(lore, aliases=(*lore.aliases, text))
                play.emit(Recorded(called, f"{lore.name} is also called {text}"))
            case "rename":
                renamed = replace(lore, name=text, aliases=(*lore.aliases, lore.name))
                play.emit(Recorded(renamed, f"{lore.name} is now called {text}"))
            case "remove":
                play.emit(Recorded(lore, f"{lore.name} is no longer recorded", gone=True))
            case _:
                self._tie(play, lore)

    def _unnote(self, play: Play, lore: Lore) -> None:
        if not (found := [one for one in lore.notes if self.text.casefold() in one.casefold()]):
            raise Refusal(f"No note on {lore.name} says “{self.text}”.")
        notes = tuple(one for one in lore.notes if one != found[0])
        play.emit(Recorded(replace(lore, notes=notes), f"Note taken off {lore.name}: {found[0]}"))

    def _tie(self, play: Play, lore: Lore) -> None:
        tie = Tie(self.text, self.other, line_of(play.step))
        words = f"{lore.name} {tie.relation} {name_of(play.state, tie.other)}"
        if self.what == "untie" and tie not in lore.ties:
            raise Refusal(f"“{words}” is not recorded.")
        # A thing is in one place, and a feeling replaces the last one.
        rival = next((some for some in _ONE_AT_A_TIME if tie.relation in some), ())
        moves = rival == _ONE_AT_A_TIME[0]
        kept = [
            old
            for old in lore.ties
            if old != tie and not (old.relation in rival and (moves or old.other == tie.other))
        ]
        made = self.what == "tie"
        tied = replace(lore, ties=(*kept, *[tie] * made))
        play.emit(Recorded(tied, f"{'Recorded' if made else 'No longer so'}: {words}"))


_ONE_AT_A_TIME = (
    ("is in", "is at", "is hidden in", "is under"),
    ("is friendly to", "is hostile to", "is wary of"),
)
