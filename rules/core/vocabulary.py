"""The words that a system gives the grammar. Phrases use the lexicon's pattern syntax."""

import tomllib
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, TypeVar

from rules.core.records import load

T = TypeVar("T")


@dataclass(frozen=True)
class Use:
    """What a system rolls for one meaning. `kind` holds against a character, else `alone`."""

    skill: str | None = None
    kind: str = "check"
    alone: str | None = "check"
    move: str | None = None
    attribute: str | None = None
    manner: str | None = None  # what the meaning says of the roll, beyond picking it


@dataclass(frozen=True)
class Unit:
    """A word for an amount, such as "stress" or "AP"."""

    track: str | None = None
    points: bool = False
    rides: str | None = None  # the choice that spending one on a roll makes
    drains: bool = False  # points that can be lost, which buys nothing
    changes_hands: bool = False  # points that one PC may give another
    manner: str | None = None  # the type of damage that it names
    rises: bool = False  # damage is counted up, so "+1" hurts
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Option:
    """Ways to name a choice. A `riding` one can be said in the same breath as its roll."""

    words: tuple[str, ...]
    riding: bool = False
    paid: bool = False
    number: int | None = None
    adds_move: bool = False  # spending on any move by name picks it
    counted: bool = False  # its words are followed by the number
    key: str | None = None  # when several options fill in the same choice
    theirs: str | None = None  # the key when it is the other side that chooses
    unprompted: bool = False  # it needs no open offer
    effect: str | None = None  # nor from someone who is under this
    trait: str | None = None  # it needs no offer from someone who has this


@dataclass(frozen=True)
class Cue:
    """What tells a written game's move, skill or stat from the rest, where no meaning is mapped."""

    use: Use
    when: str = ""
    examples: tuple[str, ...] = ()
    stats: tuple[tuple[str, str], ...] = ()  # those to choose from, each with its description


@dataclass(frozen=True)
class Vocabulary:
    plain_roll: str = "check"  # the kind of a roll that only names a skill
    move_roll: str = "maneuver"  # and of one that only names a move
    calls: tuple[str, ...] = ()  # words for rolling, beyond the general ones
    skills: dict[str, tuple[str, ...]] = field(default_factory=dict)
    open_skills: bool = False  # whether a sheet may bring in a skill of its own
    situations: bool = False  # whether a trait may list more than skills
    static: str | None = None  # the sheet number that "difficulty 12" sets
    numbers: dict[str, tuple[str, ...]] = field(default_factory=dict)  # others on a sheet
    specialities: bool = False  # whether "Craft (carpentry)" is a trait of its own
    own_kinds: tuple[str, ...] = ("ability",)  # the traits that a campaign can define
    paid_reroll: str = ""  # the option that a costly trait takes up when it is named in a reroll
    lone_die: str | None = None  # the pool of a system whose rolls have just one
    compels: bool = False
    aims: bool = True  # whether a blow at a stranger is worth asking who that is
    damage_dice: bool = False  # a hit throws dice for damage, so an attack can state them
    by_subject: bool = False  # whether a deed's subject matter, more than its verb, picks the roll
    fallback: Use | None = None  # for a risk that no meaning covers; with none, the GM is asked
    meanings: dict[str, Use] = field(default_factory=dict)
    kinds: dict[str, tuple[str, ...]] = field(default_factory=dict)  # named kinds of roll
    moves: dict[str, tuple[str, ...]] = field(default_factory=dict)
    manners: dict[str, tuple[str, ...]] = field(default_factory=dict)
    difficulties: dict[str, int] = field(default_factory=dict)
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # other words for those
    units: dict[str, Unit] = field(default_factory=dict)
    options: dict[str, Option] = field(default_factory=dict)
    trait_kinds: dict[str, tuple[str, ...]] = field(default_factory=dict)
    catalogue: dict[str, str] = field(default_factory=dict)  # traits with set names, to their kind
    templates: dict[str, tuple[str, ...]] = field(default_factory=dict)
    tables: dict[str, tuple[str, ...]] = field(default_factory=dict)
    settings: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()  # words that mark a question as one about the rules
    trait_tags: dict[str, tuple[str, ...]] = field(default_factory=dict)
    tags: dict[str, dict[str, tuple[str, ...]]] = field(default_factory=dict)  # for its fragment
    cues: dict[str, Cue] = field(default_factory=dict)
    costly_kinds: tuple[str, ...] = ()  # of traits, where naming one spends points
    conditions: tuple[str, ...] = ()  # beyond those that every game knows
    code: str | None = None  # a regular expression for a token of its own, such as a stat block

    def use(self, meaning: str) -> Use | None:
        """Meanings nest: "sneak.hide" falls back on "sneak"."""
        while meaning and meaning not in self.meanings:
            meaning = meaning.rpartition(".")[0]
        return self.meanings.get(meaning)


@dataclass(frozen=True)
class Parsed:
    """A node of a system's own grammar fragment: its tags' values in order, and its nodes."""

    name: str
    values: tuple[tuple[str, Any], ...]
    parts: tuple["Parsed", ...]

    def all(self, *tags: str) -> list[Any]:
        return [value for tag, value in self.values if tag in tags]

    def one(self, *tags: str) -> Any:
        return next(iter(self.all(*tags)), None)


def read_data(shape: type[T], package: str, name: str) -> T:
    """Load and validate one of a package's own TOML files."""
    return load(shape, tomllib.loads(files(package).joinpath(name).read_text(encoding="utf-8")))
