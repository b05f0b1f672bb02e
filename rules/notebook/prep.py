"""The GM's notes from files, as records of the world."""

from dataclasses import dataclass, replace

from rules.core import casting
from rules.core.characters import Character
from rules.core.play import Play, line_of
from rules.core.records import Json
from rules.core.state import State
from rules.core.story import Lore, LoreKind, Tie
from rules.core.system import Procedure, System
from rules.notebook.world import Recorded, check_name, dossier_id, named, next_id, record


def person(state: State, name: str) -> Character | None:
    """By any name that they have or had, or by a first or last name that only they have."""
    wanted, cast = name.casefold(), state.cast.values()
    called = [
        one for one in cast if wanted in map(str.casefold, (one.name, *one.aliases, *one.former))
    ]
    partly = [one for one in cast if wanted in one.name.casefold().split()]
    return called[0] if called else partly[0] if len(partly) == 1 else None


def _known(state: State, name: str, *, as_person: bool) -> str | None:
    one = person(state, name) if as_person else casting.named(state, name)
    things = (lore for lore in state.world.values() if lore.kind != "character")
    aliased = (lore for lore in things if name.casefold() in map(str.casefold, lore.aliases))
    thing = named(state, name) or next(aliased, None)
    return dossier_id(one.who) if one else thing.id if thing else None


@dataclass(frozen=True)
class Prepared:
    """One note of the GM's prep, as it was read from a file."""

    kind: LoreKind
    name: str
    description: str = ""
    notes: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    ties: tuple[tuple[str, str], ...] = ()  # each relation, and the other's name


@dataclass(frozen=True)
class Prepare(Procedure, tag="prepare"):
    """Notes come in, or come in again. Their characters are in the cast by now."""

    notes: tuple[Prepared, ...]

    def reading(self) -> Json:
        return {"kind": "import", "count": len(self.notes)}

    def run(self, system: System, play: Play) -> None:
        state = play.state
        keys, fresh = dict[str, str](), dict[str, Lore]()
        for note in self.notes:
            check_name(note.name)
            if not (key := _known(state, note.name, as_person=note.kind == "character")):
                key = next_id(state, len(fresh))
                fresh[key] = Lore(key, note.kind, note.name)
            keys[note.name.casefold()] = key
        for other in {other for note in self.notes for _, other in note.ties}:
            if other.casefold() not in keys and (key := _known(state, other, as_person=False)):
                keys[other.casefold()] = key
        for note in self.notes:
            key = keys[note.name.casefold()]
            old = fresh.get(key) or record(state, key)
            if (new := _updated(old, note, keys, line_of(play.step))) != old or key in fresh:
                play.emit(Recorded(new, "", new=key in fresh))
        changed = len(play.events) - len(fresh)
        same = len(self.notes) - len(play.events)
        play.say(
            "change", f"Records: {len(fresh)} new, {changed} brought up to date, {same} as before"
        )


def _updated(old: Lore, note: Prepared, keys: dict[str, str], line: int) -> Lore:
    """What was typed at the table stays, and what the last import brought gives way."""
    linked = [
        Tie(how, keys[who.casefold()], line) for how, who in note.ties if who.casefold() in keys
    ]
    typed = [tie for tie in old.ties if f"{tie.relation}>{tie.other}" not in old.imported]
    return replace(
        old,
        description=note.description or old.description,
        notes=tuple(dict.fromkeys([*(n for n in old.notes if n not in old.imported), *note.notes])),
        aliases=tuple(dict.fromkeys([*old.aliases, *note.aliases])),
        ties=tuple(dict.fromkeys(tie for tie in [*typed, *linked] if tie.other != old.id)),
        imported=(*note.notes, *(f"{tie.relation}>{tie.other}" for tie in linked)),
    )
