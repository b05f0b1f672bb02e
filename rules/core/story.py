"""The story's state: threads, clocks, tension, secrets and the player's own tables."""

from dataclasses import dataclass, field
from typing import Literal

EVEN_TENSION = 3


@dataclass(frozen=True)
class Thread:
    name: str
    open: bool = True
    progress: int = 0

    def __str__(self) -> str:
        state = "closed" if not self.open else f"progress {self.progress}" if self.progress else ""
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
class Story:
    threads: tuple[Thread, ...] = ()
    clocks: tuple[Clock, ...] = ()
    tension: int = EVEN_TENSION
    fortune: int = 0  # the party's good rolls less its bad ones, since tension last moved
    answers: dict[str, str] = field(default_factory=dict)  # the oracle's, in scene `answered_in`
    answered_in: int = 0
    drawn: dict[str, int] = field(default_factory=dict)  # how far each deck of ideas is dealt


@dataclass(frozen=True)
class Record:
    """Something that can be kept from the players. `owner` is a character's id."""

    kind: Literal["character", "name", "trait", "item", "thread", "clock"]
    name: str
    owner: str = ""
    since: int = field(default=0, compare=False)  # the line that made it

    @property
    def key(self) -> tuple[str, str, str]:
        return self.kind, self.owner, "" if self.kind == "character" else self.name.casefold()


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
    dice: str  # "1d6", "2d6" or "d66"
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Shelf:
    tables: tuple[RandomTable, ...] = ()
