"""Scenes, fights and game sessions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from rules.core.characters import Character, Who
from rules.core.events import Event
from rules.core.refusal import Refusal
from rules.core.state import State, Titles
from rules.core.telling import Told, listed


@dataclass(frozen=True)
class SceneEnded(Event, tag="scene_ended"):
    """Refills tracks and ends what lasts for a scene. After a fight the scene itself goes on."""

    refill: tuple[str, ...]
    fight: bool = False
    recovered: tuple[Who, ...] = ()
    expired: tuple[tuple[Who, str], ...] = ()

    def settle(self, state: State) -> Self:
        cast = state.cast.values()
        recovered = [one.who for one in cast if self._spent(one) and not one.out]
        expired = [(one.who, e.label) for one in cast for e in one.effects if e.for_scene]
        return replace(self, recovered=tuple(recovered), expired=tuple(expired))

    def concerns(self) -> tuple[Who, ...]:
        return self.recovered

    def _spent(self, character: Character) -> list[str]:
        tracks = character.tracks
        return [n for n in self.refill if n in tracks and tracks[n].left < tracks[n].most]

    def _rested(self, character: Character) -> Character:
        spent = self._spent(character)
        if not spent and not character.effects:
            return character
        tracks = {
            name: replace(track, left=track.most, hurt_since=None, marked=())
            if name in spent
            else track
            for name, track in character.tracks.items()
        }
        effects = tuple(effect for effect in character.effects if not effect.for_scene)
        return replace(character, tracks=tracks, effects=effects)

    def apply(self, state: State) -> State:
        cast = {key: self._rested(character) for key, character in state.cast.items()}
        return replace(state, cast=cast).staging(
            title=state.stage.title if self.fight else None,
            turns=None,
            marks=(),
            offers=tuple(offer for offer in state.stage.offers if offer.lasting),
        )

    def tell(self) -> Iterator[Told]:
        if self.recovered:
            yield Told("change", f"Full {listed(self.refill)} again: {listed(self.recovered)}")
        for who, label in self.expired:
            yield Told("change", f"Ended for {who}: {label}")


@dataclass(frozen=True)
class SceneStarted(Event, tag="scene_started"):
    """Keeps the PCs, and anyone who has not been played yet."""

    title: str
    number: int = 0

    def settle(self, state: State) -> Self:
        return replace(self, number=state.stage.scene + 1)

    def apply(self, state: State) -> State:
        cast = dict(state.cast)
        for key, one in state.cast.items():
            present = not one.retired and (one.pc or (one.present and not one.played))
            if present != one.present:
                cast[key] = replace(one, present=present)
        return replace(state, cast=cast).staging(scene=self.number, title=self.title)

    def tell(self) -> Iterator[Told]:
        yield Told("heading", f"Scene {self.number}" + (f": {self.title}" if self.title else ""))


@dataclass(frozen=True)
class SessionStarted(Event, tag="session_started"):
    number: int
    title: str = ""

    def apply(self, state: State) -> State:
        return state.staging(session=self.number, ended=False)

    def tell(self) -> Iterator[Told]:
        yield Told("heading", f"Session {self.number}" + (f": {self.title}" if self.title else ""))


@dataclass(frozen=True)
class SessionEnded(Event, tag="session_ended"):
    number: int

    def apply(self, state: State) -> State:
        return state.staging(ended=True)

    def tell(self) -> Iterator[Told]:
        yield Told("heading", f"End of session {self.number}")


@dataclass(frozen=True)
class Titled(Event, tag="titled"):
    part: str  # "scene" or "session"
    number: int
    title: str

    @classmethod
    def current(cls, state: State, part: str, title: str) -> Self:
        if part == "scene" and state.stage.title is None:
            raise Refusal(f"No scene is open. Say “new scene: {title}” to start one.")
        return cls(part, state.stage.scene if part == "scene" else state.stage.session, title)

    def apply(self, state: State) -> State:
        given = {**state.titles.given, f"{self.part} {self.number}": self.title}
        state = replace(state, titles=Titles(given))
        return state.staging(title=self.title) if self.part == "scene" else state

    def tell(self) -> Iterator[Told]:
        yield Told("change", f"{self.part.title()} {self.number} is now called {self.title}")


@dataclass(frozen=True)
class Marked(Event, tag="marked"):
    mark: str

    def apply(self, state: State) -> State:
        return state.staging(marks=(*state.stage.marks, self.mark))
