"""The words that a system gives the grammar. Phrases use the lexicon's pattern syntax."""

import tomllib
from dataclasses import dataclass, field
from importlib.resources import files
from typing import TypeVar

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


@dataclass(frozen=True)
class Unit:
    """A word for an amount, such as "stress" or "AP"."""

    track: str | None = None
    points: bool = False
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Option:
    """Ways to name a choice. A `riding` one can be said in the same breath as its roll."""

    words: tuple[str, ...]
    riding: bool = False
    paid: bool = False
    number: int | None = None
    key: str | None = None  # when several options fill in the same choice
    unprompted: bool = False  # it needs no open offer
    trait: str | None = None  # it needs no offer from someone who has this


@dataclass(frozen=True)
class Vocabulary:
    plain_roll: str = "check"  # the kind of a roll that only names a skill
    move_roll: str = "maneuver"  # and of one that only names a move
    calls: tuple[str, ...] = ()  # words for rolling, beyond the general ones
    skills: dict[str, tuple[str, ...]] = field(default_factory=dict)
    open_skills: bool = False  # whether a sheet may bring in a skill of its own
    static: str | None = None  # the sheet number that "difficulty 12" sets
    meanings: dict[str, Use] = field(default_factory=dict)
    kinds: dict[str, tuple[str, ...]] = field(default_factory=dict)  # named kinds of roll
    moves: dict[str, tuple[str, ...]] = field(default_factory=dict)
    manners: dict[str, tuple[str, ...]] = field(default_factory=dict)
    difficulties: dict[str, int] = field(default_factory=dict)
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
    code: str | None = None  # a regular expression for a token of its own, such as a stat block

    def use(self, meaning: str) -> Use | None:
        """Meanings nest: "sneak.hide" falls back on "sneak"."""
        while meaning and meaning not in self.meanings:
            meaning = meaning.rpartition(".")[0]
        return self.meanings.get(meaning)


def read_data(shape: type[T], package: str, name: str) -> T:
    """Load and validate one of a package's own TOML files."""
    return load(shape, tomllib.loads(files(package).joinpath(name).read_text(encoding="utf-8")))
