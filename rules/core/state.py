"""Everything that is true of a campaign at one moment."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rules.core.actions import Adjust, Attempt, BareDice, Choice, Choose
from rules.core.characters import Character, Who
from rules.core.edits import OwnAbility
from rules.core.records import Json, dump, load
from rules.core.refusal import Refusal
from rules.core.story import Lore, Secrets, Shelf, Story


@dataclass(frozen=True)
class Offer:
    """A choice left open. One that `revises` resolves its step again when taken up."""

    id: str
    step: str
    owner: Who
    choice: Choice
    label: str
    cost: int = 0
    revises: bool = True
    lasting: bool = False  # stays until it is answered
    minor: bool = False  # one of many ideas: listed on request
    needs: str | None = None  # "who", if it is nothing without a character
    urgent: bool = False  # it could turn the outcome, so solo enemies wait for it

    def answers(self, choose: Choose) -> bool:
        """With nothing named, spending takes any offer that costs something."""
        wanted, offered = choose.choice, self.choice
        if choose.lost:
            return False
        if choose.offer or not wanted:
            return self.id == choose.offer if choose.offer else self.cost > 0
        if wanted.key == "ability":
            return offered.words == wanted.words
        same_entry = self.cost > 0 or offered.number in (None, wanted.number)
        return offered.key.split()[0] == wanted.key and same_entry


@dataclass(frozen=True)
class Turns:
    order: tuple[Who, ...]
    up: int = 0
    round: int = 1
    lost: tuple[Who, ...] = ()
    extra: tuple[Who, ...] = ()  # the first is up now, ahead of the order

    @property
    def whose(self) -> Who:
        return self.extra[0] if self.extra else self.order[self.up]


@dataclass(frozen=True)
class Stage:
    session: int = 1
    scene: int = 0
    title: str | None = None  # None between scenes
    turns: Turns | None = None
    offers: tuple[Offer, ...] = ()  # those of the newest step first
    ended: bool = False  # the game session is over, and the next line of play starts another
    marks: tuple[str, ...] = ()  # what a system wants to remember until the scene ends


@dataclass(frozen=True)
class Titles:
    """Names given to scenes and game sessions after they began, as "scene 3" or "session 1"."""

    given: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class House:
    """The campaign's own rules and words."""

    me: str | None = None
    settings: dict[str, str] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)
    skills: dict[str, str] | None = None  # each skill, and the book's skill that it stands in for
    entries: dict[str, str] = field(default_factory=dict)
    abilities: dict[str, OwnAbility] = field(default_factory=dict)
    pack: Json = field(default_factory=dict)  # content in a system's own format
    rolls: dict[str, str] = field(default_factory=dict)  # saved dice as typed, by name
    phrasings: dict[str, str] = field(default_factory=dict)  # see rules.core.phrasings
    unoffered: tuple[Choice, ...] = ()  # "stop offering that"
    tracks: dict[str, int | None] = field(default_factory=dict)  # with every PC's size, if stated


@dataclass(frozen=True)
class Rulebook:
    """A written game, as plain data: its file, and over that what has been said at the table."""

    file: Json = field(default_factory=dict)
    said: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Deed:
    """A recent step that can be repeated or corrected."""

    step: str
    action: Attempt | Adjust


@dataclass(frozen=True)
class Talk:
    """What recent lines leave in mind. Undo restores it; revising a roll does not rewind it."""

    mentioned: tuple[Who, ...] = ()  # the newest first
    deeds: tuple[Deed, ...] = ()  # the newest first
    just_done: bool = False  # nothing but narration has followed the newest deed
    narration: str = ""  # the last line, if it was narration
    counted: str = ""  # the step of the last line's count, if it had one
    dice_position: int = 0
    bare_dice: tuple[BareDice, ...] = ()  # the last roll, if it was one of these


_PARTS: dict[str, Any] = {
    "stage": Stage,
    "house": House,
    "talk": Talk,
    "titles": Titles,
    "story": Story,
    "shelf": Shelf,
    "secrets": Secrets,
    "rulebook": Rulebook,
}


@dataclass(frozen=True)
class State:
    cast: dict[str, Character] = field(default_factory=dict)  # in order of creation
    stage: Stage = Stage()
    house: House = House()
    talk: Talk = Talk()
    titles: Titles = Titles()
    story: Story = Story()
    shelf: Shelf = Shelf()
    secrets: Secrets = Secrets()
    rulebook: Rulebook = Rulebook()
    world: dict[str, Lore] = field(default_factory=dict)

    def __getitem__(self, who: Who) -> Character:
        if who.id not in self.cast:
            raise Refusal(f"{who} was not in the cast yet at that point. Type the line afresh.")
        return self.cast[who.id]

    def changing(self, who: Who, **fields: Any) -> "State":
        return replace(self, cast={**self.cast, who.id: replace(self[who], **fields)})

    def staging(self, **fields: Any) -> "State":
        return replace(self, stage=replace(self.stage, **fields))

    def here(self) -> list[Character]:
        return [character for character in self.cast.values() if character.present]

    def party(self) -> list[Character]:
        return [one for one in self.cast.values() if one.pc and not one.retired]

    def differences(self, older: "State") -> Iterator[tuple[str, Json | None, Json | None]]:
        """The stored records that changed since `older`: key, before and after."""
        pairs = [(key, getattr(older, key), getattr(self, key)) for key in _PARTS]
        for was, now in ((older.cast, self.cast), (older.world, self.world)):
            if was is not now:
                pairs += [(k, was.get(k), one) for k, one in now.items() if was.get(k) is not one]
                pairs += [(key, was[key], None) for key in was.keys() - now.keys()]
        for key, old, new in pairs:
            if old is not new:
                before, after = old and dump(old), new and dump(new)
                if before != after:
                    yield key, before, after

    def patched(self, records: Mapping[str, Json | None]) -> "State":
        cast, world, parts = dict(self.cast), dict(self.world), {}
        for key, data in records.items():
            if key in _PARTS:
                parts[key] = load(_PARTS[key], data or {})
            elif data is None:
                cast.pop(key, None)
                world.pop(key, None)
            elif key.startswith("w"):
                world[key] = load(Lore, data)
            else:
                cast[key] = load(Character, data)
        if not cast.keys() <= self.cast.keys():
            cast = dict(sorted(cast.items(), key=lambda item: int(item[0])))
        return replace(self, cast=cast, world=world, **parts)
