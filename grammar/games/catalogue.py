"""Every game that can be played: the systems in Python, and those that ship as files."""

import tomllib
from importlib.resources import files

from grammar.games import definition
from rules import systems
from rules.core.records import Json
from rules.core.refusal import Refusal
from rules.core.state import Rulebook
from rules.core.system import System
from rules.core.telling import listed
from rules.games.written import NAME, Written

_FOLDER = files("rules.games").joinpath("shipped")


def shipped() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in _FOLDER.iterdir())


def text_of(name: str) -> str:
    return _FOLDER.joinpath(f"{name}.toml").read_text("utf-8")


def written(file: Json) -> Written:
    systems.register_shared()
    return Written(definition.read, Rulebook(file))


def find(name: str) -> System:
    """A campaign of any written game is stored under one name, and holds the game itself."""
    if name == NAME or name in shipped():
        return written(tomllib.loads(text_of(name)) if name != NAME else {})
    if name not in systems.names():
        raise Refusal(
            f"There is no system called “{name}”. This gmtalk plays "
            f"{listed([*systems.names(), *shipped()])}, or a game file that ends in .toml."
        )
    return systems.find(name)
