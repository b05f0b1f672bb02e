"""Labelled lines, each with the scope that it was typed in."""

import json
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from grammar import reader
from grammar.cast.scope import Scope, Scopes
from grammar.games import catalogue
from rules.core.dice import Dice
from rules.core.minding import kept_in_mind
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import Refusal
from rules.core.state import State

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Row:
    line: str
    expect: list[Json]  # empty where the right reply is a question
    register: str
    scope: Scope
    upkeep: bool = False  # whether its file tells upkeep from other talk


def files(*folders: str) -> list[Path]:
    return sorted(path for folder in folders for path in (FOLDER / folder).glob("*.jsonl"))


def either(wanted: Any) -> list[Any]:
    """A label's field is one value, or a list of fair ones."""
    return wanted if isinstance(wanted, list) else [wanted]


def fits(action: Json, label: Json) -> bool:
    def plain(value: Any) -> Any:
        return value.casefold() if isinstance(value, str) else value

    return all(plain(action.get(name)) in map(plain, either(one)) for name, one in label.items())


def played(scopes: Scopes, state: State, lines: Iterable[str]) -> State:
    for line in lines:
        scope = scopes.of(state)
        with suppress(Refusal):
            for action in reader.read(line, scope).actions:
                play = Play(state, Dice(1, len(state.talk.deeds)), f"{len(state.talk.deeds)}.0")
                scope.system.resolve(play, action)
                state = replace(play.state, talk=kept_in_mind(state.talk, play.finish(action)))
    return state


def rows(path: Path) -> Iterator[Row]:
    head, *labelled = map(json.loads, path.read_text("utf-8").splitlines())
    if head["system"].endswith(".toml"):
        game = catalogue.written(tomllib.loads((path.parent / head["system"]).read_text("utf-8")))
        scopes, start = Scopes(game), State(rulebook=game.book)
    else:
        scopes, start = Scopes(catalogue.find(head["system"])), State()
    start = played(scopes, start, head["cast"])
    for row in labelled:
        scope = scopes.of(played(scopes, start, row.get("after", [])))
        expect = [] if row["expect"] == "ask" else row["expect"]
        yield Row(row["line"], expect, row.get("tag", ""), scope, head.get("upkeep", False))


def games(path: Path) -> list[Json]:
    return list(map(json.loads, path.read_text("utf-8").splitlines()))


def anyone(moves: Iterable[Json] = ()) -> Scope:
    """The cast of every line under games/lines/, in a game of these moves."""
    roll = {"dice": "1d6", "outcomes": {"3-": "miss", "4+": "hit"}}
    known = {one["name"]: {"when": one["when"]} for one in moves}
    game = catalogue.written(
        {"name": "Any", **({"rolls": {"any": roll}, "moves": known} if known else {})}
    )
    cast = ("new pc John (he)", "new pc Mary (she)", "new npc Sam", "new pc Writer", "I am Writer")
    scopes = Scopes(game)
    return scopes.of(played(scopes, State(rulebook=game.book), cast))


def game_rows(game: Json) -> Iterator[Row]:
    scope = anyone(game["moves"])
    for move in game["moves"]:
        yield from (Row(line, [{"move": move["name"]}], "", scope) for line in move["lines"])
    yield from (Row(line, [{"kind": "note"}], "", scope) for line in game["talk"])
