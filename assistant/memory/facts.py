"""What the records hold, a sentence at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grammar.text.lexicon import lexicon
from grammar.text.words import split
from rules.core.characters import CONDITION, Character
from rules.core.state import State
from rules.core.story import Lore
from rules.notebook import world


@dataclass(frozen=True)
class Fact:
    text: str
    about: frozenset[str]  # the ids of records, a character's among them
    private: bool = False
    also: str = ""  # a word that a question may have for it


def _count(owner: str, name: str, count: int, about: frozenset[str]) -> Fact:
    coined = any(lexicon().is_a(word, "money") for word in split(name))
    return Fact(f"{owner} has {count} {name}", about, also="money" * coined)


def _of_lore(state: State, lore: Lore) -> Iterator[Fact]:
    name, own = world.name_of(state, lore.id), frozenset([lore.id])
    private = world.as_revealed(state, lore) != lore.description or not lore.description
    for part in filter(None, re.split(r"\n+", lore.description)):
        yield Fact(f"{name}: {part}", own, private)
    if not lore.description and lore.kind != "character":
        yield Fact(f"{name} is a {lore.kind}".replace(" a item", " an item"), own, private)
    yield from (Fact(f"Note on {name}: {note}", own, private=True) for note in lore.notes)
    for tie in lore.ties:
        if other := world.name_of(state, tie.other):
            yield Fact(f"{name} {tie.relation} {other}", own | {tie.other}, private=True)


def _of_character(state: State, one: Character) -> Iterator[Fact]:
    own = frozenset([world.dossier_id(one.who)])
    yield from (Fact(f"Note on {one.name}: {note}", own, private=True) for note in one.notes)
    for thing in (*one.belongings, *(weapon.name for weapon in one.all_of("weapon"))):
        item = world.named(state, thing)
        yield Fact(f"{one.name} has {thing}", own | ({item.id} if item else set()))
    yield from (_count(one.name, name, n, own) for name, n in one.counters.items())
    yield from (Fact(f"{one.name} is {effect.label}", own) for effect in one.under(CONDITION))


def facts(state: State) -> Iterator[Fact]:
    for lore in state.world.values():
        yield from _of_lore(state, lore)
    for one in state.cast.values():
        yield from _of_character(state, one)
    story, nobody = state.story, frozenset[str]()
    yield from (_count("The party", name, n, nobody) for name, n in story.purse.items())
    yield from (Fact(f"Thread: {one}", nobody) for one in story.threads)
    yield from (Fact(f"Clock: {one}", nobody) for one in story.clocks)
