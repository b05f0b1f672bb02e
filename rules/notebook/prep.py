"""The GM's notes from files, as records of the world."""

from dataclasses import dataclass, replace

from rules.core.play import Play, line_of
from rules.core.records import Json
from rules.core.story import Lore, LoreKind, Tie
from rules.core.system import Procedure, System
from rules.notebook.world import Recorded, check_name, dossier_id, named, next_id, record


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
        people = {one.name.casefold(): dossier_id(one.who) for one in state.cast.values()}
        keys, fresh = dict(people), dict[str, Lore]()
        keys |= {
            one.name.casefold(): one.id
            for one in state.world.values()
            if one.id not in people.values()
        }
        for note in self.notes:
            check_name(note.name)
            if note.name.casefold() not in keys:
                old = named(state, note.name)
                lore = old or Lore(next_id(state, len(fresh)), note.kind, note.name)
                keys[note.name.casefold()] = lore.id
                fresh |= {} if old else {lore.id: lore}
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
