"""Buying abilities: the budget, prerequisites and the rule of each tag."""

import re
from dataclasses import dataclass

from rules.core import casting
from rules.core.characters import Character, Trait, Who
from rules.core.edits import Change, Edit
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import Refusal, forbid
from rules.core.sheet_events import TrackMoved
from rules.core.state import State
from rules.core.system import Procedure, System
from rules.core.telling import listed
from rules.nodice import blocks, packs
from rules.nodice.blocks import ASPECT_OF, BUDGET, UNLISTED

XP = "XP"


def spent(state: State, character: Character) -> int:
    pack = packs.in_force(state.house)
    return character.numbers.get(UNLISTED, 0) + sum(
        pack.ability(trait.name).build_points for trait in character.traits
    )


def listing(state: State, character: Character) -> str:
    pack = packs.in_force(state.house)
    return ", ".join(
        f"{one.name}-{blocks.trine(character, ASPECT_OF[pack.ability(one.name).attribute])}"
        for one in character.traits
    )


def has(character: Character, name: str) -> bool:
    return any(name in (trait.name, packs.plain(trait.name)) for trait in character.traits)


def admit_trait(state: State, trait: Trait) -> Trait:
    pack = packs.in_force(state.house)
    name = next(
        (one for one in pack.abilities if one.casefold() == packs.plain(trait.name).casefold()),
        None,
    )
    if not name:
        raise Refusal(
            f"No pack has an ability called {trait.name}. There are {listed(pack.abilities)}."
        )
    if pack.abilities[name].speciality and "(" not in trait.name:
        raise Refusal(
            f"{name} needs its speciality in brackets. {pack.abilities[name].description}"
        )
    return Trait("ability", name + trait.name[len(name) :])


def review(play: Play, old: Character | None, new: Character, *, anyway: bool) -> None:
    pack = packs.in_force(play.state.house)
    for trait in (trait for trait in new.traits if not (old and trait in old.traits)):
        ability = pack.ability(trait.name)
        attribute, _, least = ability.prerequisite.rpartition(" ")
        met = (
            new.numbers.get(attribute, 0) >= int(least)
            if attribute in ASPECT_OF
            else has(new, ability.prerequisite)
        )
        if ability.prerequisite and not met:
            forbid(
                f"{trait.name} needs {ability.prerequisite} first, which {new.name} lacks.",
                anyway=anyway,
            )
        if ability.tag == "Skill" and "Knowledge" not in new.numbers:
            forbid(
                f"{trait.name} is a Skill, and learning one needs Knowledge, which {new.name} "
                "lacks.",
                anyway=anyway,
            )

    def over(one: Character) -> int:
        return blocks.attribute_points(one) + spent(play.state, one) - blocks.budget(one)

    if over(new) > max(0, over(old) if old else 0):
        forbid(
            f"That comes to {over(new) + blocks.budget(new)} Build Points, and {new.name}'s "
            f"Budget is {blocks.budget(new)}.",
            anyway=anyway,
        )


def names_an_ability(state: State, character: Character, line: str) -> bool:
    """Of those that a stat block has paid for, and not yet listed."""
    pack = packs.in_force(state.house)
    names = tuple(name.casefold() for name in (*pack.abilities, *pack.flavours))
    return bool(character.numbers.get(UNLISTED)) and line.casefold().startswith(names)


def listed_abilities(state: State, character: Character, line: str) -> Edit:
    """The second line of a stat block, whose AbSpent has already paid for them."""
    pack, changes = packs.in_force(state.house), list[Change]()
    entries = filter(None, map(str.strip, re.split(r",(?![^(]*\))", line.rstrip("."))))
    for entry in (part for one in entries for part in pack.flavours.get(one, (one,))):
        name, number = re.fullmatch(r"(.*?)(?:[\s–—-]+(\d{1,3}))?", entry).groups()  # type: ignore[union-attr]
        trait = admit_trait(state, Trait("ability", re.sub(r"\s*\(", " (", name)))
        right = blocks.trine(character, ASPECT_OF[pack.ability(trait.name).attribute])
        if number and int(number) != right:
            raise Refusal(
                f"{trait.name} is at the Trine Score {right} for {character.name}, not {number}."
            )
        changes += [Change("gain", trait=trait)] * (trait not in character.traits)
    cost = sum(pack.ability(change.trait.name).build_points for change in changes if change.trait)
    return Edit(
        character.who,
        (Change("number", UNLISTED, max(0, character.numbers.get(UNLISTED, 0) - cost)), *changes),
    )


@dataclass(frozen=True)
class Learn(Procedure, tag="nodice.learn"):
    """Buying with XP, each point of which adds one to the Budget."""

    who: Who
    names: tuple[str, ...]
    anyway: bool = False
    attribute: str | None = None
    steps: int = 1

    def reading(self) -> Json:
        return {"kind": "edit", "target": self.who.name}

    def mentions(self) -> list[Who]:
        return [self.who]

    def run(self, system: System, play: Play) -> None:
        pack, character = packs.in_force(play.state.house), play[self.who]
        traits = [
            admit_trait(play.state, Trait("ability", name))
            for name in self.names
            if not character.trait("ability", name)
        ]
        cost = sum(pack.ability(trait.name).build_points for trait in traits)
        raised = [Change("shift", self.attribute, self.steps)] if self.attribute else []
        cost += self.steps * len(raised)
        for trait in traits:
            if pack.ability(trait.name).tag == "Capability":
                forbid(
                    f"{trait.name} is a Capability, which cannot be learned with XP.",
                    anyway=self.anyway,
                )
        if (held := character.tracks[XP].left) < cost:
            forbid(f"{self.who} has {held} XP, and that costs {cost}.", anyway=self.anyway)
        play.emit(TrackMoved(self.who, XP, -min(cost, held), "spend"))
        changes = (
            Change("number", BUDGET, blocks.budget(character) + cost),
            *(Change("gain", trait=trait) for trait in traits),
            *raised,
        )
        casting.edit(system, play, Edit(self.who, changes, self.anyway))
