"""A character in any system: numbers, tracks, named traits and lingering effects."""

from dataclasses import dataclass, field, replace

from rules.core.dice import Pool
from rules.core.notation import Piece

CONDITION = "condition"  # a kind of effect


@dataclass(frozen=True)
class Who:
    """A character as the log knows them. The name is the one they had at the time."""

    id: str
    name: str = field(compare=False)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Track:
    """Something counted by what is left of it. A character is out when every vital one is empty."""

    left: int
    most: int
    vital: bool = False
    hurt_since: int | None = None  # the game session in which it stopped being full
    least: int | None = None  # one that is not vital can have a floor too
    purse: bool = False  # with a floor, and yet counted as points and not boxes
    worths: tuple[int, ...] = ()  # where each box soaks up so much of one hit
    marked: tuple[int, ...] = ()  # which of those are used

    @property
    def boxed(self) -> bool:
        return self.vital or (self.least is not None and not self.purse)

    @property
    def shape(self) -> "Track":
        """Less how it stands."""
        return replace(self, left=0, hurt_since=None, marked=())

    def __str__(self) -> str:
        if self.worths:
            return "".join("[x]" if one in self.marked else f"[{one}]" for one in self.worths)
        return f"{self.left}/{self.most}" if self.boxed else str(self.left).replace("-", "−")


@dataclass(frozen=True)
class Trait:
    """A named thing on a sheet, such as a merit, weapon or ability. Systems define the kinds."""

    kind: str
    name: str
    value: int | None = None
    applies: tuple[str, ...] = ()
    dice: Pool = Pool()
    tags: tuple[str, ...] = ()

    def __str__(self) -> str:
        value = [] if self.value is None else [str(self.value)]
        dice = [str(self.dice).removeprefix("1")] if self.dice else []
        applies = [f"({', '.join(self.applies)})"] if self.applies else []
        return " ".join([self.name, *value, *dice, *self.tags, *applies])


@dataclass(frozen=True)
class Effect:
    """Something that lingers on a character until it is used or expires."""

    id: str
    kind: str
    label: str
    value: int = 0
    skill: str | None = None
    against: Who | None = None
    source: Who | None = None
    for_scene: bool = True
    until_turn_of: Who | None = None
    # A condition has these too.
    name: str = ""
    ends: tuple[int, int] | None = None  # in this round, at this place in the turn order
    damage: tuple[Piece, ...] = ()  # as each of its bearer's turns begins


@dataclass(frozen=True)
class Character:
    id: str
    name: str
    pc: bool = False
    ally: bool = False  # on the PCs' side
    pronoun: str | None = None
    aliases: tuple[str, ...] = ()
    former: tuple[str, ...] = ()  # old names, which old lines still have
    numbers: dict[str, int] = field(default_factory=dict)
    tracks: dict[str, Track] = field(default_factory=dict)
    traits: tuple[Trait, ...] = ()
    effects: tuple[Effect, ...] = ()
    belongings: tuple[str, ...] = ()
    counters: dict[str, int] = field(default_factory=dict)  # by their plurals
    always: tuple[str, ...] = ()  # merits that count without being named
    notes: tuple[str, ...] = ()  # the GM's own, never exported to players
    present: bool = True
    played: bool = False
    retired: bool = False
    hidden: bool = False  # from the players
    out: bool = False

    @property
    def who(self) -> Who:
        return Who(self.id, self.name)

    @property
    def standing(self) -> bool:
        return self.present and not self.out

    def all_of(self, kind: str) -> list[Trait]:
        return [trait for trait in self.traits if trait.kind == kind]

    def trait(self, kind: str, name: str) -> Trait | None:
        return next((t for t in self.all_of(kind) if t.name.casefold() == name.casefold()), None)

    def under(self, kind: str) -> list[Effect]:
        return [effect for effect in self.effects if effect.kind == kind]
