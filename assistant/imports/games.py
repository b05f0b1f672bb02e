"""A game file, from the disk into a campaign."""

from pathlib import Path
from typing import Any

from assistant import campaigns, text
from assistant.imports import toml
from grammar.games import catalogue, definition
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.system import System
from rules.games.adopting import Adopt, in_force, with_file
from rules.games.written import NAME, Written

LARGEST, DEEPEST = 200_000, 10
_PARTS = {"rolls", "moves", "stats", "skills", "tracks", "resources"}


def is_a_game(content: str) -> bool:
    try:
        keys = {key.lower() for key in toml.read(content)}
    except Refusal:
        return False  # importing it says what is wrong, and in which file
    return "name" in keys and bool(keys & _PARTS)


def _safe(value: Any, depth: int = 0) -> Any:
    if depth > DEEPEST:
        raise Refusal(f"It is nested more than {DEEPEST} deep.")
    if isinstance(value, dict):
        return {_safe(key): _safe(one, depth + 1) for key, one in value.items()}
    if isinstance(value, list):
        return [_safe(one, depth + 1) for one in value]
    return value if isinstance(value, int) else text.harmless(str(value)).strip()


def of(content: str) -> Written:
    if len(content) > LARGEST:
        raise Refusal(f"A game file can have {LARGEST:,} characters at most.")
    data = _safe(toml.read(content))
    definition.read(data)
    return catalogue.written(data)


def find(said: str) -> System:
    """What --system asks for."""
    if said == NAME:
        raise Refusal("Start the campaign first, with --system and its game's name or file.")
    if not said.lower().endswith(".toml"):
        return catalogue.find(said)
    path: Path = campaigns.expanded(said)
    try:
        return of(text.read_file(path))
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from refusal


def adopting(state: State, game: Written) -> Adopt:
    book = with_file(state.rulebook, game.book.file)
    try:
        definition.read(in_force(book))
    except Refusal as refusal:
        raise Refusal(
            f"A move that was said at the table no longer fits the file. {refusal} "
            "Give the file a move and a roll of that name, or keep what they need."
        ) from refusal
    return Adopt(book, "" if state.rulebook.file else f"Playing {game.title}")
