"""What is in scope as a line is read: the system's words, the campaign's own, and the cast."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

from grammar.cast.names import Names, Traits
from grammar.text import english
from grammar.text.lexicon import Sense, lexicon
from grammar.text.patterns import Phrases, literal
from grammar.text.words import keys
from rules.core.characters import Character, Trait
from rules.core.state import House, State
from rules.core.system import System
from rules.core.vocabulary import Use, read_data

TAUGHT = "taught."  # followed by a skill, as a meaning
FIGHTING = ("melee", "ranged")


@cache
def general() -> Phrases:
    phrases = Phrases()
    for name in ("talk", "sheet", "orders", "story"):
        tags = read_data(dict[str, dict[str, str]], "grammar", f"data/{name}.toml")
        for tag, values in tags.items():
            for value, text in values.items():
                phrases.add(tag, value, text.split("|"))
    return phrases


class Wording:
    """A system's vocabulary under one set of house rules."""

    def __init__(self, system: System, house: House) -> None:
        self.vocabulary = words = system.vocabulary(house)
        self.phrases = phrases = Phrases()
        for skill, short in words.skills.items():
            phrases.add("SKILL", skill, [literal(skill)])
            phrases.add("SHORT", skill, short)
        for name in [*words.moves, *words.settings]:
            phrases.add("MOVE" if name in words.moves else "SETTING", name, [literal(name)])
        tables = {"KIND": words.kinds, "MOVE": words.moves, "MANNER": words.manners}
        tables |= {"SORT": words.trait_kinds, "TEMPLATE": words.templates, "TAG": words.trait_tags}
        tables |= {"OPTION": {key: option.words for key, option in words.options.items()}}
        tables |= {"UNIT": {key: unit.words for key, unit in words.units.items()}}
        tables |= {
            "TABLE": {key: tuple(map(literal, names)) for key, names in words.tables.items()}
        }
        tables |= {"RATED": words.numbers, **words.tags}
        for tag, table in tables.items():
            for value, written in table.items():
                phrases.add(tag, value, written or [literal(value)] * (tag in words.tags))
        for level, number in words.difficulties.items():
            phrases.add("LEVEL", number, [level, *words.levels.get(level, ())])
        phrases.add("TERM", "plain", words.terms)
        phrases.add("CALL", "verb", words.calls)
        self.catalogue = [Trait(kind, name) for name, kind in words.catalogue.items()]
        self._own = self._own_meanings(house)
        rated = {word for said in words.numbers.values() for one in said for word in one.split("/")}
        for name, meaning in lexicon().skills.items():
            own = name in words.units or name in rated
            if (use := self.use(meaning)) and use.skill and not own:
                phrases.add("SHORT", "+".join(filter(None, [use.attribute, use.skill])), [name])

    def _own_meanings(self, house: House) -> dict[str, str]:
        """A campaign's own skill or taught word takes over the meaning that it is a name for."""
        used = {use.skill for use in self.vocabulary.meanings.values()}
        names = {
            skill: skill for skill in self.vocabulary.skills if house.skills and skill not in used
        }
        known = lexicon().skills
        spelled = {" ".join(keys(name)): skill for name, skill in (names | house.words).items()}
        return {known[name]: skill for name, skill in spelled.items() if name in known and skill}

    def use(self, meaning: str) -> Use | None:
        if meaning.startswith(TAUGHT):
            return self.by_name(meaning.removeprefix(TAUGHT))
        use = self.vocabulary.use(meaning)
        own = [name for name in self._own if Sense(meaning).under(name)]
        if own and (skill := self._own[max(own, key=len)]) in self.vocabulary.skills:
            return replace(use or self.by_name(skill), skill=skill)
        return use

    def by_name(self, name: str) -> Use:
        """What is rolled when only a skill or move is named."""
        words = self.vocabulary
        if "+" in name:
            attribute, _, skill = name.partition("+")
            return replace(self.by_name(skill), attribute=attribute)
        if name in words.moves:
            return Use(kind=words.move_roll, alone=words.move_roll, move=name)
        for meaning in FIGHTING:
            if (use := words.use(meaning)) and use.skill == name:
                return use
        return Use(name, words.plain_roll, words.plain_roll)


@dataclass(frozen=True)
class Scope:
    system: System
    state: State
    wording: Wording
    names: Names

    @cached_property
    def me(self) -> Character | None:
        party = self.state.party() if self.solo else []
        return self.state.cast.get(self.state.house.me or "") or (
            party[0] if len(party) == 1 else None
        )

    @property
    def solo(self) -> bool:
        return self.system.setting(self.state, "solo") == "on"

    @cached_property
    def here(self) -> list[Character]:
        return self.state.here()

    def traits(self, named: set[str]) -> Traits:
        """Those of everyone who is here or named."""
        cast = {one.id: one for one in self.here} | {key: self.state.cast[key] for key in named}
        return Traits(cast.values(), self.wording.catalogue)

    def learned(self, said: str) -> str | None:
        """The taught word or phrase that begins with any form of the same verb."""
        stems = english.lemmas(said.partition(" ")[0]).keys()
        taught = self.state.house.words
        return next((name for name in taught if stems & english.lemmas(keys(name)[0]).keys()), None)


class Scopes:
    """Keeps the indexes between lines, and builds them anew only when their sources change."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._wording: tuple[object, Wording] | None = None
        self._names: tuple[object, Names] | None = None
        self._last: Scope | None = None

    def of(self, state: State) -> Scope:
        wording, names, last = self._wording, self._names, self._last
        if last and last.state is state:
            return last
        system, house = self._system.under(state), replace(state.house, phrasings={})
        if not wording or wording[0] != (system, house):
            wording = self._wording = ((system, house), Wording(system, house))
        called = [
            (one.id, one.name, one.aliases, one.pc, one.pronoun) for one in state.cast.values()
        ]
        if not names or names[0] != called:
            names = self._names = (called, Names(state.cast.values()))
        scope = self._last = Scope(system, state, wording[1], names[1])
        return scope
