"""The traits of a character, given and derived."""

from dataclasses import dataclass

from rules.core.characters import Character
from rules.core.edits import OwnAbility
from rules.core.roles import Topic
from rules.core.state import State
from rules.core.vocabulary import read_data

HEALTH, WILLPOWER, LETHAL = "health", "willpower", "lethal"
OUTCOMES = ("dramatic failure", "failure", "success", "exceptional")
ANY_RESISTANCE = "to a Resistance trait"
RESISTANCES = ("Resolve", "Stamina", "Composure")
_DERIVED = {
    "Initiative": (0, "Dexterity", "Composure"),
    "Speed": (5, "Strength"),
    "Defense": (0, "Wits", "Athletics"),
    WILLPOWER: (5, "Resolve"),
    HEALTH: (5, "Stamina"),
}


@dataclass(frozen=True)
class Book:
    attributes: dict[str, tuple[str, ...]]
    skills: dict[str, str]
    trainings: dict[str, str]
    named: dict[str, str]
    pairs: dict[str, str]
    topics: tuple[Topic, ...]


BOOK = read_data(Book, "rules.draws", "book.toml")
ATTRIBUTES = tuple(name for names in BOOK.attributes.values() for name in names)
SKILLS = BOOK.skills | BOOK.trainings


def pair(name: str) -> tuple[str, str]:
    attribute, _, skill = BOOK.named.get(name, name).partition(" + ")
    return attribute, skill


def dots(character: Character, name: str) -> int:
    return character.numbers.get(name, (1 if character.pc else 2) if name in ATTRIBUTES else 0)


def owned(state: State, character: Character) -> list[OwnAbility]:
    abilities = state.house.abilities
    return [abilities[trait.name] for trait in character.traits if trait.name in abilities]


def derived(state: State, character: Character, name: str) -> int:
    """A number set by the GM stands in place of the formula."""
    base, *parts = _DERIVED[name]
    formula = int(base) + sum(dots(character, str(part)) for part in parts)
    formula += sum(
        one.bonus for one in owned(state, character) if name in one.skills and not one.cost
    )
    return character.numbers.get(name, formula)


def drag(left: int) -> int:
    """The penalty for the last boxes of either track."""
    return -min(3, max(0, 4 - left))
