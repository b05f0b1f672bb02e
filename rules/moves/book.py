"""The book's moves and traits, with a campaign's own among them."""

from dataclasses import dataclass, field

from rules.core.characters import Character
from rules.core.roles import Topic
from rules.core.state import House
from rules.core.vocabulary import read_data

HITS, EXPERIENCE, DATA, BUILD, LEVEL = "hits", "experience", "data points", "build points", "Level"
PRESSURE, FIGHT, SHOOT, BRACE = (
    "Act Under Pressure",
    "Kick Some Ass",
    "Take a Shot",
    "Brace For Impact",
)
OUTCOMES = ("failure", "mixed", "complete")
OPPOSED = ("lost", "tied", "won")


@dataclass(frozen=True)
class Move:
    stats: tuple[str, ...]
    kind: str | None = None
    otherwise: str = PRESSURE
    counts_as: str | None = None
    words: tuple[str, ...] = ()
    text: str = ""
    complete: str = "It works."
    mixed: str = "It works in part, or at a price."
    failure: str = "It does not work, and the GM can make a hard move."
    house: str = ""
    choices: dict[str, dict[str, tuple[tuple[str, str, str], ...]]] = field(default_factory=dict)
    bonus: int = 0


@dataclass(frozen=True)
class Enhancement:
    cost: int
    text: str
    house: str = ""


@dataclass(frozen=True)
class Book:
    stats: tuple[str, ...]
    enhancements: dict[str, Enhancement]
    passive_feats: dict[str, str]
    moves: dict[str, Move]
    topics: tuple[Topic, ...]


BOOK = read_data(Book, "rules.moves", "book.toml")


def moves(house: House) -> dict[str, Move]:
    own = {
        name: Move(one.skills, one.kind, text="This campaign's own.", bonus=one.bonus)
        for name, one in house.abilities.items()
    }
    return BOOK.moves | own


def catalogue(house: House) -> dict[str, str]:
    kinds = {name: move.kind for name, move in moves(house).items() if move.kind}
    return (
        kinds
        | dict.fromkeys(BOOK.passive_feats, "feat")
        | dict.fromkeys(BOOK.enhancements, "enhancement")
    )


def grade(total: int) -> str:
    return OUTCOMES[(total >= 10) + (total >= 20)]


def level_bonus(character: Character) -> int:
    return (character.numbers.get(LEVEL, 1) - 1) // 2


def stat(character: Character, name: str) -> int:
    return character.numbers.get(name, 0) + level_bonus(character)


def hits(character: Character) -> int:
    return character.tracks[HITS].most - character.tracks[HITS].left


def can_make(character: Character, name: str, move: Move) -> bool:
    if name == "Use Magic":
        return bool(character.all_of("power"))
    return not move.kind or character.trait(move.kind, name) is not None
