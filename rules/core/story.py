"""The story's state: threads, clocks, tension, the world, secrets and the player's own tables."""

from dataclasses import dataclass, field, replace
from typing import Literal

from rules.core.characters import Trait, Who

EVEN_TENSION = 3
FOE = "target"  # the kind of thread that tracks a fight against someone, and is no part of the plot


@dataclass(frozen=True)
class Thread:
    name: str
    open: bool = True
    progress: int = 0
    # Its track, which one mark of progress fills by `step` ticks.
    kind: str = ""
    rank: str = ""
    step: int = 1
    boxes: int = 0
    ticks: int = 1  # to a box

    @property
    def filled(self) -> int:
        return self.progress // self.ticks

    def advanced(self, marks: int) -> "Thread":
        progress = max(0, self.progress + marks * self.step)
        return replace(self, progress=min(progress, self.boxes * self.ticks or progress))

    def __str__(self) -> str:
        state = f"progress {self.progress}" if self.progress else ""
        if self.boxes and self.ticks == 1:
            state = f"{self.rank}, progress {self.progress} of {self.boxes}"
        elif self.boxes:
            part = f" and {self.progress % self.ticks}/{self.ticks}"
            state = f"{self.rank}, {self.filled}{part * bool(self.progress % self.ticks)}"
            state += f" of {self.boxes} boxes"
        state = state if self.open else "closed"
        return f"{self.name} ({state})" if state else self.name


@dataclass(frozen=True)
class Clock:
    name: str
    size: int
    filled: int = 0
    open: bool = True

    def __str__(self) -> str:
        return f"{self.name} {self.filled}/{self.size}" + ("" if self.open else " (closed)")


@dataclass(frozen=True)
class Dropped:
    """Something that has left its owner's hands."""

    name: str
    by: Who
    weapon: Trait | None = None


@dataclass(frozen=True)
class Invention:
    what: str
    name: str
    text: str = ""


@dataclass(frozen=True)
class Story:
    threads: tuple[Thread, ...] = ()
    clocks: tuple[Clock, ...] = ()
    tension: int = EVEN_TENSION
    fortune: int = 0  # the party's good rolls less its bad ones, since tension last moved
    answers: dict[str, str] = field(default_factory=dict)  # the oracle's, in scene `answered_in`
    answered_in: int = 0
    drawn: dict[str, int] = field(default_factory=dict)  # how far each deck of ideas is dealt
    purse: dict[str, int] = field(default_factory=dict)  # the party's own counters
    dropped: tuple[Dropped, ...] = ()
    invented: Invention | None = None  # the last, until it is kept


LoreKind = Literal["place", "faction", "clue", "item", "note", "character"]


@dataclass(frozen=True)
class Tie:
    relation: str  # as typed: "works for"
    other: str  # a character's id, or that of a record of the world
    since: int = field(default=0, compare=False)  # the line that made it


@dataclass(frozen=True)
class Lore:
    """A record of the world. That of a character holds what a sheet has no place for."""

    id: str  # "w3"; a character's is "wc" and their own
    kind: LoreKind
    name: str
    description: str = ""  # the players see it once it is revealed
    notes: tuple[str, ...] = ()  # the GM's own
    aliases: tuple[str, ...] = ()
    ties: tuple[Tie, ...] = ()
    imported: tuple[str, ...] = ()  # the notes and ties that the last import brought


@dataclass(frozen=True)
class Record:
    """Something that can be kept from the players. `owner` is a character's id, or its own."""

    kind: Literal[
        "character", "name", "trait", "item", "thread", "clock", "lore", "counter", "condition"
    ]
    name: str
    owner: str = ""
    since: int = field(default=0, compare=False)  # the line that made it
    words: str = field(default="", compare=False)  # what revealing it tells

    @property
    def key(self) -> tuple[str, str, str]:
        return (
            self.kind,
            self.owner,
            "" if self.kind in ("character", "lore") else self.name.casefold(),
        )


@dataclass(frozen=True)
class Secrets:
    kept: tuple[Record, ...] = ()
    told: tuple[Record, ...] = ()  # revealed, though the line that made them is still secret


@dataclass(frozen=True)
class Row:
    low: int
    high: int
    text: str


@dataclass(frozen=True)
class RandomTable:
    name: str
    dice: str  # "1d6", "2d6+1" or "4dF"; with no count they are digits, as in "d66" or "d468"
    rows: tuple[Row, ...]
    source: str = ""  # whose it is, where its file says


Bundle = tuple[RandomTable, ...]  # a shared table, and then those that it links to


@dataclass(frozen=True)
class Loan:
    """What was shared under one name before a line, and after it. Undo needs both."""

    before: Bundle
    after: Bundle


@dataclass(frozen=True)
class Shelf:
    tables: tuple[RandomTable, ...] = ()
    loans: tuple[Loan, ...] = ()
