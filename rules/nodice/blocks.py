"""Stat blocks, read and printed, and the numbers that follow from attributes."""

import re

from rules.core.characters import Character
from rules.core.edits import Change
from rules.core.refusal import Refusal

ASPECTS = {
    "Mind": ("Reason", "Knowledge", "Quickness"),
    "Body": ("Strength", "Fitness", "Agility"),
    "Spirit": ("Willpower", "Presence", "Intuition"),
}
ASPECT_OF = {
    attribute: aspect for aspect, attributes in ASPECTS.items() for attribute in attributes
}
BUDGET, WILDCARDS, UNLISTED, LOST = "Budget", "Wildcards", "unlisted", "lost "
USUAL_BUDGET, VAST = 27, 100
EXAMPLE = "R1/0(27/0)-M3(3/3/3)-B3(3/3/3)-S3(3/3/3)"
_HEAD = re.compile(r"R(\d{1,4})/(\d{1,2})\((\d{1,5})/(\d{1,4})\)", re.I)
_TRINE = re.compile(r"-([A-Z])(\d{1,3}|@|-)\(([^)]*)\)", re.I)


def score(values: list[int]) -> int:
    return max(sum(values) // 3, int(any(values)))


def trine(character: Character, aspect: str) -> int:
    return score([character.numbers.get(name, 0) for name in ASPECTS[aspect]])


def current(character: Character, attribute: str) -> int:
    return max(0, character.numbers.get(attribute, 0) - character.numbers.get(LOST + attribute, 0))


def rank(budget: int) -> int:
    return max(1, 1 + (budget - USUAL_BUDGET) // 9)


def attribute_points(character: Character) -> int:
    return sum(character.numbers.get(name, 0) for name in ASPECT_OF)


def budget(character: Character) -> int:
    return character.numbers.get(BUDGET, USUAL_BUDGET)


def _shown(value: int | None) -> str:
    return "-" if value is None else "@" if value == VAST else str(value)


def write(character: Character, spent: int) -> str:
    numbers = character.numbers
    trines = (
        f"-{aspect[0]}{_shown(trine(character, aspect))}"
        f"({'/'.join(_shown(numbers.get(name)) for name in names)})"
        for aspect, names in ASPECTS.items()
    )
    points = budget(character)
    return f"R{rank(points)}/{numbers.get(WILDCARDS, 0)}({points}/{spent}){''.join(trines)}"


def _value(text: str, field: str) -> int | None:
    if text not in ("-", "@") and not (text.isascii() and text.isdecimal() and len(text) < 4):
        raise Refusal(f"{field} must be a number, “-” or “@”, not “{text}”.")
    return None if text == "-" else VAST if text == "@" else int(text)


def read(block: str, character: Character) -> list[Change]:
    block = re.sub(r"\s", "", block).translate(str.maketrans("−–—", "---"))
    if not (head := _HEAD.match(block)):
        raise Refusal(f"A stat block opens with Rank/Wildcards(Budget/AbSpent), as in {EXAMPLE}.")
    stated, wildcards, points, spent = map(int, head.groups())
    if stated != rank(points):
        raise Refusal(f"A Budget of {points} is Rank {rank(points)}, not {stated}.")
    changes = [
        Change("number", BUDGET, points),
        Change("number", WILDCARDS, wildcards),
        Change("number", UNLISTED, spent),
    ]
    at = head.end()
    for aspect, names in ASPECTS.items():
        found = _TRINE.match(block, at)
        if not found or found[1].upper() != aspect[0] or found[3].count("/") != 2:
            raise Refusal(
                f"The {aspect} part must come next, as -{aspect[0]}3(3/3/3) for {'/'.join(names)}."
            )
        values = [_value(text, name) for text, name in zip(found[3].split("/"), names, strict=True)]
        right = score([value or 0 for value in values])
        if (_value(found[2], aspect) or 0) != right:
            raise Refusal(f"The Trine Score of {aspect} ({found[3]}) is {right}, not {found[2]}.")
        for name, value in zip(names, values, strict=True):
            changes += (
                [Change("number", name, value)]
                if value is not None
                else [Change("lose", name)] * (name in character.numbers)
            )
        at = found.end()
    if at < len(block):
        raise Refusal(f"The stat block has something left over: {block[at:]}")
    return changes
