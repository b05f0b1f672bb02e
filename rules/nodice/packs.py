"""Abilities and flavour names: the starter pack, and a campaign's own."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, ValidationError

from rules.core.events import HouseChanged
from rules.core.play import Play
from rules.core.records import Json, dump, load
from rules.core.refusal import LONGEST_NAME, Refusal
from rules.core.state import House
from rules.core.system import Procedure, System
from rules.core.telling import listed
from rules.core.vocabulary import read_data
from rules.nodice.blocks import ASPECT_OF

Small = Annotated[int, Field(ge=0, le=100)]


@dataclass(frozen=True)
class Ability:
    """The book's eight properties (its name is its key), and then what the engine does with it."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    attribute: str
    tag: Literal["Capability", "Method", "Effect", "Target", "Modifier", "Skill"]
    description: str = ""
    mechanic: str = ""
    prerequisite: str = ""  # an ability, or an attribute and its least value
    build_points: Small = 1
    time: Literal["Seconds", "Minutes", "Hours", "Days", "Weeks", "Months", "Years"] = "Seconds"
    speciality: bool = False
    bonus: Small = 0
    unopposed: Small = 0
    damage: Small = 0
    splash: Small = 0
    wins_ties: bool = False
    inflicts: Literal["", "charmed", "dazzled", "disarmed"] = ""


@dataclass(frozen=True)
class Pack:
    __pydantic_config__ = ConfigDict(extra="forbid")

    abilities: dict[str, Ability] = field(default_factory=dict)
    flavours: dict[str, tuple[str, ...]] = field(default_factory=dict)
    name: str = ""

    def __or__(self, other: "Pack") -> "Pack":
        return Pack(self.abilities | other.abilities, self.flavours | other.flavours)

    def ability(self, name: str) -> Ability:
        return self.abilities[plain(name)]


STARTER = read_data(Pack, "rules.nodice", "starter.toml")


def plain(name: str) -> str:
    """Without its speciality."""
    return name.partition(" (")[0]


def in_force(house: House) -> Pack:
    return STARTER | load(Pack, house.pack) if house.pack else STARTER


def read(data: Mapping[str, Any]) -> Pack:
    try:
        return load(Pack, data)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Refusal(
            f"{'.'.join(map(str, fault['loc']))}: "
            f"{fault['msg'].replace('Unexpected keyword argument', 'a pack has no such field')}."
        ) from None


def _check(new: Pack, whole: Pack) -> None:
    if any(
        not 0 < len(name) <= LONGEST_NAME or "(" in name for name in (*new.abilities, *new.flavours)
    ):
        raise Refusal(f"A name in a pack has 1 to {LONGEST_NAME} characters, and no brackets.")
    for name, ability in new.abilities.items():
        if ability.attribute not in ASPECT_OF:
            raise Refusal(f"abilities.{name}.attribute must be {listed(ASPECT_OF, 'or')}.")
        attribute, _, least = ability.prerequisite.rpartition(" ")
        if (
            ability.prerequisite
            and ability.prerequisite not in whole.abilities
            and not (attribute in ASPECT_OF and least.isdecimal() and len(least) < 4)
        ):
            raise Refusal(
                f"abilities.{name}.prerequisite must be an ability, or an attribute and a number."
            )
    for name, parts in new.flavours.items():
        if unknown := [part for part in parts if plain(part) not in whole.abilities] or [
            "nothing"
        ] * (not parts):
            raise Refusal(f"flavours.{name} names {listed(unknown)}, which no pack has.")


@dataclass(frozen=True)
class AddPack(Procedure, tag="nodice.pack"):
    pack: Pack

    def reading(self) -> Json:
        return {"kind": "house", "what": "pack"}

    def run(self, system: System, play: Play) -> None:
        house = play.state.house
        own = load(Pack, house.pack) | self.pack
        _check(self.pack, STARTER | own)
        if not (added := [*self.pack.abilities, *self.pack.flavours]):
            raise Refusal("That pack has no [abilities] and no [flavours].")
        play.emit(HouseChanged(replace(house, pack=dump(own)), f"Added: {listed(added)}"))
