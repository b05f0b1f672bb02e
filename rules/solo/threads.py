"""Threads, the open questions of a story, and clocks, which count towards something."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from rules.core.events import Event
from rules.core.play import Play
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.story import Clock, Record, Thread
from rules.core.system import Procedure, System
from rules.core.telling import Told

USUAL_SEGMENTS, MOST_SEGMENTS, LONGEST_TITLE = 6, 100, 200
RANKS, USUAL_RANK = {"minor": 4, "major": 8, "epic": 12}, "major"  # with their boxes
T = TypeVar("T", bound=Thread | Clock)


def ranked(name: str, rank: str = USUAL_RANK) -> Thread:
    return Thread(name, rank=rank, boxes=RANKS[rank])


def _named(among: tuple[T, ...], name: str) -> T | None:
    return next((one for one in among if one.name.casefold() == name.casefold()), None)


def _put(among: tuple[T, ...], new: T) -> tuple[T, ...]:
    old = _named(among, new.name)
    return tuple(new if one is old else one for one in among) if old else (*among, new)


def _check_new(among: tuple[T, ...], name: str, noun: str) -> None:
    if len(name) > LONGEST_TITLE:
        raise Refusal(f"A {noun}'s name can have {LONGEST_TITLE} characters at most.")
    if (old := _named(among, name)) and old.open:
        raise Refusal(f"The {noun} “{old.name}” is open already.")


@dataclass(frozen=True)
class ThreadMoved(Event, tag="solo.thread"):
    what: str
    thread: Thread
    marks: int = 1

    def makes(self) -> Record | None:
        return self.touches() if self.what == "open" else None

    def touches(self) -> Record:
        return Record("thread", self.thread.name)

    def settle(self, state: State) -> Self:
        old = _named(state.story.threads, self.thread.name) or self.thread
        old = self.thread if self.what == "open" and self.thread.boxes else old
        moved = old.advanced(self.marks * (self.what == "advance"))
        return replace(self, thread=replace(moved, open=self.what != "close"))

    def apply(self, state: State) -> State:
        threads = _put(state.story.threads, self.thread)
        return replace(state, story=replace(state.story, threads=threads))

    def tell(self) -> Iterator[Told]:
        moved = "advanced" if self.marks > 0 else "set back"
        verb = {"close": "closed", "advance": moved, "reopen": "reopened"}.get(self.what, "opened")
        yield Told(
            "change", f"Thread {verb}: {self.thread if self.thread.open else self.thread.name}"
        )


@dataclass(frozen=True)
class ClockMoved(Event, tag="solo.clock"):
    what: str
    amount: int
    clock: Clock

    def makes(self) -> Record | None:
        return self.touches() if self.what == "open" else None

    def touches(self) -> Record:
        return Record("clock", self.clock.name)

    def settle(self, state: State) -> Self:
        old = (
            self.clock
            if self.what == "open"
            else _named(state.story.clocks, self.clock.name) or self.clock
        )
        moved = {"advance": old.filled + self.amount, "rewind": old.filled - self.amount}
        filled = self.amount if self.what in ("open", "set") else moved.get(self.what, old.filled)
        return replace(
            self,
            clock=Clock(old.name, old.size, min(max(filled, 0), old.size), self.what != "close"),
        )

    def apply(self, state: State) -> State:
        clocks = _put(state.story.clocks, self.clock)
        return replace(state, story=replace(state.story, clocks=clocks))

    @property
    def full(self) -> bool:
        return self.clock.open and self.clock.filled == self.clock.size

    def tell(self) -> Iterator[Told]:
        yield Told("change", f"Clock: {self.clock}", "it is full" if self.full else "", "bad")


@dataclass(frozen=True)
class ThreadMove(Procedure, tag="thread"):
    what: str  # open, advance, close or reopen
    name: str
    opened: Thread | None = None  # where its rank is stated
    marks: int = 1

    def run(self, system: System, play: Play) -> None:
        if self.what == "open":
            _check_new(play.state.story.threads, self.name, "thread")
        own = self.opened or (ranked if self.what == "open" else Thread)(self.name)
        thread = play.emit(ThreadMoved(self.what, own, self.marks)).thread
        if (
            self.what == "advance"
            and thread.boxes
            and thread.filled == thread.boxes
            and not thread.kind
        ):
            play.remark(f"It is ready. “try to finish {thread.name}” cannot fail now.")


@dataclass(frozen=True)
class ClockMove(Procedure, tag="clock"):
    what: str  # open, advance, rewind, set, close or reopen
    name: str
    amount: int = 0
    size: int | None = None

    def run(self, system: System, play: Play) -> None:
        size = USUAL_SEGMENTS if self.size is None else self.size
        if self.what == "open":
            _check_new(play.state.story.clocks, self.name, "clock")
        if not 1 <= size <= MOST_SEGMENTS:
            raise Refusal(f"A clock has 1 to {MOST_SEGMENTS} segments.")
        play.emit(ClockMoved(self.what, self.amount, Clock(self.name, size)))
