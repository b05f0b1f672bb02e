"""A campaign takes up a game's file, or a rule that is said at the table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from rules.core.events import Event
from rules.core.play import Play
from rules.core.records import Json
from rules.core.state import Rulebook, State
from rules.core.system import Procedure, System
from rules.core.telling import Told
from rules.games.game import Game

MOST_SHOWN, LONGEST_SHOWN = 30, 60


def in_force(book: Rulebook) -> Json:
    """A move or roll that was said takes the place of the file's."""
    merged = dict(book.file)
    for key, said in book.said.items():
        merged[key] = as_table(merged.get(key)) | said
    return merged


def as_table(entries: Any) -> Json:
    """A file can give a plain list of names."""
    names = entries.split(",") if isinstance(entries, str) else entries or ()
    return entries if isinstance(entries, dict) else {name.strip(): "" for name in names}


def saying(book: Rulebook, **entries: Json) -> Rulebook:
    said = {key: {**book.said.get(key, {}), **more} for key, more in entries.items() if more}
    return replace(book, said=book.said | said)


def with_own_stats(state: State, game: Game) -> Rulebook:
    """With those that the sheets have brought in."""
    own = [name for name in state.house.skills or () if name not in game.stats]
    return saying(state.rulebook, stats=dict.fromkeys(own, ""))


def with_own_tracks(book: Rulebook, state: State, game: Game) -> Rulebook:
    """With those that the table has added or resized, as every PC's."""
    for name, ruled in state.house.tracks.items():
        first = next((one.tracks[name] for one in state.party() if name in one.tracks), None)
        if (gauge := game.gauges.get(name)) and ruled:
            key = "resources" if gauge.resource else "tracks"
            old = as_table(in_force(book)[key])[name]
            old = old if isinstance(old, dict) else {"start": old} if gauge.start else {}
            book = saying(book, **{key: {name: {**old, "max": ruled}}})
        elif first and not gauge:
            added = {"max": ruled or first.most, "out": first.vital, "npcs": False}
            book = saying(book, tracks={name: added})
    return book


def with_file(book: Rulebook, file: Json) -> Rulebook:
    """What was said stays, unless the file now has its own word on it."""
    kept = {}
    for key, said in book.said.items():
        old, new = as_table(book.file.get(key)), as_table(file.get(key))
        kept[key] = {name: one for name, one in said.items() if old.get(name) == new.get(name)}
    return Rulebook(file, {key: said for key, said in kept.items() if said})


def differences(old: Mapping[str, Any], new: Mapping[str, Any], at: str = "") -> Iterator[str]:
    def shown(value: object) -> str:
        text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        return text if len(text) <= LONGEST_SHOWN else f"{text[: LONGEST_SHOWN - 1]}…"

    for key in {**old, **new}:
        was, now, place = old.get(key), new.get(key), f"{at}{key}"
        tables = [one for one in (was, now) if isinstance(one, dict)]
        if tables[1:] or (tables and not at and None in (was, now)):
            yield from differences(was or {}, now or {}, f"{place}.")
        elif None in (was, now):
            yield f"{'Added' if was is None else 'Removed'} {place}"
        elif was != now:
            yield f"{place}: {shown(was)} → {shown(now)}"


@dataclass(frozen=True)
class Adopted(Event, tag="game.adopted"):
    rulebook: Rulebook
    changes: tuple[str, ...] = ()

    def apply(self, state: State) -> State:
        return replace(state, rulebook=self.rulebook)

    def tell(self) -> Iterator[Told]:
        yield from (Told("change", change) for change in self.changes)


@dataclass(frozen=True)
class Adopt(Procedure, tag="game"):
    rulebook: Rulebook
    telling: str = ""  # in place of the differences

    def reading(self) -> Json:
        return {"kind": "house", "what": "game", "name": self.rulebook.file.get("name")}

    def run(self, system: System, play: Play) -> None:
        old, new = in_force(play.state.rulebook), in_force(self.rulebook)
        changes = [self.telling] if self.telling else list(differences(old, new))
        more = [f"… and {len(changes) - MOST_SHOWN} more"] * (len(changes) > MOST_SHOWN)
        play.emit(Adopted(self.rulebook, (*changes[:MOST_SHOWN], *more)))
        system.under(play.state).take_over(play, system)
