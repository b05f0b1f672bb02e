"""Characters as TOML that people edit and carry between campaigns."""

from collections.abc import Iterator, Sequence
from typing import Any

import tomli_w

from assistant.audience.view import View
from rules.core import casting
from rules.core.characters import Character, Trait
from rules.core.refusal import Refusal
from rules.core.system import System


def _chosen(view: View, names: Sequence[str]) -> list[Character]:
    state, gm, found = view.now(), view.options.gm, []
    for name in names:
        partly = [one for one in state.cast.values() if name.casefold() in one.name.casefold()]
        if not (one := casting.named(state, name) or (partly[0] if len(partly) == 1 else None)):
            hidden = "" if gm else " A hidden one needs --gm."
            raise Refusal(f"“{name}” is not the name of exactly one character.{hidden}")
        found.append(one)
    return found or [one for one in state.cast.values() if not one.retired and (gm or one.pc)]


def _trait(trait: Trait) -> dict[str, Any]:
    facts = {
        "name": trait.name,
        "value": trait.value,
        "applies": trait.applies,
        "dice": str(trait.dice),
        "tags": trait.tags,
    }
    return {key: fact for key, fact in facts.items() if fact or fact == 0}


def _sheet(system: System, one: Character) -> dict[str, Any]:
    about = {
        "pronoun": one.pronoun,
        "ally": one.ally and not one.pc,
        "hidden": one.hidden,
        "aliases": one.aliases,
        "belongings": one.belongings,
        "notes": one.notes,
        "numbers": {name: n for name, n in one.numbers.items() if system.portable(name)},
        "tracks": {
            name: system.as_stated(name, track)
            for name, track in one.tracks.items()
            if track.left != track.most
        },
        "counters": dict(one.counters),
    }
    sheet: dict[str, Any] = {"name": one.name, "pc": one.pc}
    sheet |= {key: fact for key, fact in about.items() if fact}
    for trait in one.traits:
        sheet.setdefault(trait.kind.replace(" ", "_"), []).append(_trait(trait))
    return sheet


def write(view: View, names: Sequence[str]) -> Iterator[str]:
    sheets = [_sheet(view.system, one) for one in _chosen(view, names)]
    yield tomli_w.dumps({"system": view.system.name, "character": sheets})
