"""The game's facts as loaded from book.toml, and as a campaign has changed them."""

from bisect import bisect_right
from dataclasses import dataclass, field

from rules.core.house import Setting
from rules.core.roles import Topic
from rules.core.state import House, State
from rules.core.telling import Tone
from rules.core.vocabulary import read_data

AP, STRESS, HARM = "AP", "stress", "harm"
STATIC = "difficulty"
SIMPLE_PASS = 11
TEMPORARY_POINTS = 5
DAMAGE_DICE = ("d2", "d4", "d6", "d8", "d10", "d12")

SETTINGS = {
    "default difficulty": Setting("5", "The difficulty of an unopposed roll that names none"),
    "starting AP": Setting("3", "AP that a new PC has"),
    "max AP": Setting("10", "The most AP that a PC can hold", bounds=(1, 100)),
    "NPC stress": Setting("8", "Stress of an NPC made without any", bounds=(1, 1000)),
    "PC damage": Setting("d6", "A PC's damage with no weapon on the sheet", DAMAGE_DICE),
    "NPC damage": Setting("d4", "An NPC's damage with no weapon on the sheet", DAMAGE_DICE),
    "improvised damage": Setting("d4", "Damage of an improvised weapon", DAMAGE_DICE),
    "initiative skill": Setting("Athletics", "The dice added to d20 for initiative", skill=True),
    "skill points": Setting("20", "The skill budget of a new PC", bounds=(1, 500)),
    "merit points": Setting("5", "The merit and flaw budget of a new PC"),
}


@dataclass(frozen=True)
class Band:
    outcome: str
    tone: Tone
    text: str
    least: int | None = None


@dataclass(frozen=True)
class Skill:
    text: str
    met_by: str | None = None


@dataclass(frozen=True)
class Table:
    title: str
    words: tuple[str, ...]
    entries: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class AbilityFacts:
    text: str
    needs: dict[str, int] = field(default_factory=dict)
    after: str | None = None


@dataclass(frozen=True)
class Book:
    bands: tuple[Band, ...]
    difficulties: dict[str, int]
    skills: dict[str, Skill]
    enemies: dict[str, dict[str, int]]
    tables: dict[str, Table]
    abilities: dict[str, AbilityFacts]
    topics: tuple[Topic, ...]


BOOK = read_data(Book, "rules.qd", "book.toml")
OUTCOMES = tuple(band.outcome for band in BOOK.bands)
TONES = {band.outcome: band.tone for band in BOOK.bands}
SUCCESSES = ("complication", "success", "awesome")
MANEUVERS = tuple(name for name, _ in BOOK.tables["maneuver"].entries)


_LEAST = [band.least for band in BOOK.bands if band.least is not None]


def grade(total: int) -> str:
    return BOOK.bands[bisect_right(_LEAST, total)].outcome


def grade_simple(total: int) -> str:
    return "success" if total >= SIMPLE_PASS else "failure"


def setting(state: State, name: str) -> str:
    return state.house.settings.get(name, SETTINGS[name].default)


def skills(house: House) -> dict[str, str]:
    """A skill that the book also has stands in for itself."""
    listed = house.skills or dict.fromkeys(BOOK.skills, "")
    return {name: like or (name if name in BOOK.skills else "") for name, like in listed.items()}


def in_book(house: House, skill: str | None) -> str | None:
    return skills(house).get(skill or "") or skill


def in_campaign(house: House, book_skill: str | None) -> str | None:
    ours = skills(house)
    if book_skill is None or book_skill in ours:
        return book_skill
    return next((name for name, like in ours.items() if like == book_skill), None)


def own_entry(house: House, table: str, number: int) -> str | None:
    return house.entries.get(f"{table} {number}") or None


def entry_text(house: House, table: str, number: int) -> str:
    name, text = BOOK.tables[table].entries[number - 1]
    return own_entry(house, table, number) or f"{name}, {text}"
