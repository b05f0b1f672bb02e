"""Characters as TOML that people edit and carry between campaigns."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from assistant.audience.view import View
from rules.core import casting
from rules.core.characters import Character
from rules.core.refusal import Refusal


def _chosen(view: View, names: Sequence[str]) -> list[Character]:
    state, gm, found = view.now(), view.options.gm, []
    for name in names:
        partly = [one for one in state.cast.values() if name.casefold() in one.name.casefold()]
        if not (one := casting.named(state, name) or (partly[0] if len(partly) == 1 else None)):
            hidden = "" if gm else " A hidden one needs --gm."
            raise Refusal(f"“{name}” is not the name of exactly one character.{hidden}")
        found.append(one)
    return found or [one for one in state.cast.values() if not one.retired and (gm or one.pc)]


def write(view: View, names: Sequence[str]) -> Iterator[str]:
    system, chosen = view.system, _chosen(view, names)
    yield f'system = "{system.name}"\n'
    for one in chosen:
        about = {
            "pronoun": one.pronoun,
            "ally": one.ally and not one.pc,
            "hidden": one.hidden,
            "aliases": one.aliases,
        }
        about |= {"belongings": one.belongings, "notes": one.notes}
        yield "\n[[character]]\n" + _pairs(
            {"name": one.name, "pc": one.pc} | {k: v for k, v in about.items() if v}
        )
        numbers = {name: n for name, n in one.numbers.items() if system.portable(name)}
        tracks = {
            name: system.as_stated(name, track)
            for name, track in one.tracks.items()
            if track.left != track.most
        }
        for section, fields in (
            ("numbers", numbers),
            ("tracks", tracks),
            ("counters", one.counters),
        ):
            yield f"\n[character.{section}]\n{_pairs(fields)}" * bool(fields)
        for trait in one.traits:
            facts = {
                "value": trait.value,
                "applies": trait.applies,
                "dice": str(trait.dice),
                "tags": trait.tags,
            }
            stated = {key: fact for key, fact in facts.items() if fact or fact == 0}
            yield (
                f"\n[[character.{trait.kind.replace(' ', '_')}]]\n"
                f"{_pairs({'name': trait.name} | stated)}"
            )


def _value(plain: object) -> str:
    return json.dumps(plain, ensure_ascii=False)


def _pairs(fields: dict[str, Any]) -> str:
    keys = {
        name: name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name) for name in fields
    }
    return "".join(f"{keys[name]} = {_value(plain)}\n" for name, plain in fields.items())
