"""Places, creatures, rumours and the like, made up to fit the genre, and kept on request."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from rules.core import casting
from rules.core.edits import Change, Create, HouseRule
from rules.core.events import Event
from rules.core.house import GENRES
from rules.core.keeping import Kept
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import LONGEST_NAME, Refusal
from rules.core.state import State
from rules.core.story import Invention, LoreKind
from rules.core.system import Procedure, System
from rules.core.telling import Told, listed
from rules.notebook import world
from rules.solo.decks import article, filled, genre_of
from rules.solo.npcs import person

# Each kind's name, and then its sentences.
RECIPES = {
    "place": ("The {title} {place}", "it is {mood}, and {sight}", "{trouble}"),
    "room": ("The {mood} {room}", "in it: {contents}", "{catch}", "onward: {exit}"),
    "encounter": ("", "{stranger}, {doing}", "{stake}"),
    "creature": ("{breed} {beast}", "a creature with {feature}", "it {habit}, but {weakness}"),
    "treasure": ("", "{treasure}, {history}", "but {snag}"),
    "rumour": ("", "{teller} says that {rumour}"),
    "faction": ("The {title} {band}", "they are {members}, and mean {aim}, {means}"),
    "name": ("{first} {last}", "{look}; {manner}"),
    "complication": ("", "{twist}", "{pressure}"),
}
_RECORDS: dict[str, LoreKind] = {
    **{"place": "place", "room": "place", "faction": "faction", "treasure": "item"},
    **{"rumour": "clue", "encounter": "note", "complication": "note"},
}
_NAME_ENDS = re.compile(r"[,.:;]| (?:with|that|who|which|in|on|from|says) ")
_VERB = re.compile(r"\w+(?:ed|ung|ing|[^s']s)|is|are|were|have|had|will|can|full|made|of")
WORDS_IN_A_NAME, TRIES = 4, 5
WHICH_GENRE = f"What kind of story is this? Say {listed(GENRES, 'or')}."


def _titled(name: str) -> str:
    return " ".join(
        word if word in ("of", "the") else word[:1].upper() + word[1:] for word in name.split()
    )


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}{'' if text[-1] in '.?!' else '.'}"


@dataclass(frozen=True)
class Invented(Event, tag="solo.invented"):
    invention: Invention | None  # none, once it is kept

    def apply(self, state: State) -> State:
        return replace(state, story=replace(state.story, invented=self.invention))

    def tell(self) -> Iterator[Told]:
        if one := self.invention:
            yield Told("text", f"{one.name or one.what.capitalize()}: {one.text}")


@dataclass(frozen=True)
class Invent(Procedure, tag="invent"):
    what: str
    sort: str = ""  # what it is for, or of: "fisherman", "tavern"

    def reading(self) -> Json:
        return {"kind": "invent", "what": self.what}

    def run(self, system: System, play: Play) -> None:
        if assumed := not genre_of(play.state):
            system.resolve(play, HouseRule("setting", "genre", system.genre))
        own = {"place": self.sort} if self.sort and self.what == "place" else {}
        title, *parts = RECIPES[self.what]
        name = _titled(filled(play, title, (), own))
        told = [filled(play, part, (), {}) for part in parts]
        if self.sort and self.what == "name":
            told[0] = f"{article(self.sort)} {self.sort}, {told[0]}"
        play.emit(Invented(Invention(self.what, name, " ".join(map(_sentence, told)))))
        play.remark("“k” keeps it on record." + f" {WHICH_GENRE}" * assumed)


def _called(one: Invention) -> str:
    """Where it has no name, its first few words."""
    _, told, rumoured = one.text.partition(" says that ")
    words = _NAME_ENDS.split(rumoured or one.text)[0].split()[:WORDS_IN_A_NAME]
    first, *rest = words[words[0].lower() in ("a", "an", "the") and len(words) > 1 :]
    name = " ".join([first, *takewhile(lambda word: not _VERB.fullmatch(word), rest)])
    return _titled(f"Rumour of the {name}" if told else name)


def _beast(system: System, play: Play) -> list[Change]:
    """The sheet of one who fights hand to hand, with no weapon but its own."""
    for _ in range(TRIES):
        sheet = system.npc_sheet(play.state, None, play.dice)
        if not any(change.trait and "ranged" in change.trait.tags for change in sheet):
            break
    return [Change("pronoun", "it"), *(change for change in sheet if not change.trait)]


@dataclass(frozen=True)
class Retain(Procedure, tag="retain"):
    name: str = ""

    def reading(self) -> Json:
        return {"kind": "create", "name": self.name or None}

    def run(self, system: System, play: Play) -> None:
        if not (one := play.state.story.invented):
            raise Refusal("Nothing new has been invented. Ask as in “give me a rumour”.")
        name = (self.name or one.name or _called(one))[:LONGEST_NAME]
        if world.named(play.state, name) or casting.named(play.state, name):
            raise Refusal(f"{name} is on record already. Say “keep it as” and another name.")
        if kind := _RECORDS.get(one.what):
            world.Establish(kind, name, one.text).run(system, play)
        else:
            sheet = _beast(system, play) if one.what == "creature" else person(system, play, name)
            casting.create(system, play, Create(name, changes=tuple(sheet)))
            play.emit(Kept(next(reversed(play.state.cast.values())).who, "notes", one.text))
        play.emit(Invented(None))
