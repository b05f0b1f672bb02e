"""What a line of set-up asks for: new characters, changes to sheets, and house rules."""

from dataclasses import dataclass, field
from typing import Literal

from rules.core.actions import Action
from rules.core.characters import Trait, Who
from rules.core.dice import Pool
from rules.core.records import Json

Op = Literal[
    "number",  # set a skill or other number
    "shift",  # raise or lower one
    "track",  # set what is left of a track
    "most",  # set a track's size
    "new_track",  # give them one, of this size
    "size",  # "has 12 stress": the size of an untouched NPC's track, else what is left
    "gain",
    "lose",
    "rename_trait",
    "rename",
    "alias",
    "pronoun",
    "template",
    "flag",  # pc, ally, present, retired, out
    "me",
    "note",  # who they are, in the GM's words
]


@dataclass(frozen=True)
class Change:
    op: Op
    name: str = ""
    value: int = 0
    trait: Trait | None = None


@dataclass(frozen=True)
class Create(Action, tag="create"):
    name: str
    pc: bool = False
    count: int = 1
    changes: tuple[Change, ...] = ()
    anyway: bool = False

    def reading(self) -> Json:
        return {"kind": "create", "name": self.name, "pc": self.pc, "count": self.count}


@dataclass(frozen=True)
class Edit(Action, tag="edit"):
    target: Who
    changes: tuple[Change, ...]
    anyway: bool = False

    def reading(self) -> Json:
        return {"kind": "edit", "target": self.target.name}

    def mentions(self) -> list[Who]:
        return [self.target]


@dataclass(frozen=True)
class Keep(Action, tag="keep"):
    """A note or belonging is put on a sheet, taken off it, or handed `to` someone."""

    what: Literal["note", "unnote", "carry", "drop"]
    owner: Who
    text: str
    to: Who | None = None

    def reading(self) -> Json:
        return {"kind": "edit", "target": self.owner.name, "what": self.what}

    def mentions(self) -> list[Who]:
        return [self.owner, *([self.to] if self.to else [])]


@dataclass(frozen=True)
class Guide(Action, tag="guide"):
    """Start making a PC, one question at a time."""


@dataclass(frozen=True)
class OwnAbility:
    """A campaign's own special ability. With a cost, it works once each time it is paid for."""

    name: str
    skills: tuple[str, ...] = ()
    bonus: int = 0
    dice: Pool = Pool()
    damage_steps: int = 0
    cost: int = 0
    requires: dict[str, int] = field(default_factory=dict)
    kind: str = "ability"
    restores: int = 0


@dataclass(frozen=True)
class HouseRule(Action, tag="house"):
    """A change to the campaign's own rules or words."""

    what: Literal[
        "setting", "teach", "forget", "skills", "add_skill", "drop_skill", "rename_skill",
        "entry", "ability", "roll", "track",
    ]  # fmt: skip
    name: str = ""
    value: str = ""
    names: tuple[str, ...] = ()
    ability: OwnAbility | None = None

    def reading(self) -> Json:
        return {"kind": "house", "what": self.what, "name": self.name or None}
