"""Damage, recovery and points, on a written game's tracks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

from rules.core import tracks
from rules.core.actions import Adjust
from rules.core.characters import CONDITION, Character, Track, Who
from rules.core.events import Event
from rules.core.play import Play
from rules.core.refusal import Refusal
from rules.core.sheet_events import TrackMoved, retrack
from rules.core.state import State
from rules.core.telling import Told, listed
from rules.games.game import Game

Box = tuple[str, int]  # its track, and its worth


@dataclass(frozen=True)
class Soaked(Event, tag="game.soaked"):
    """One hit, met by one box of the first track and any of the others'. Healing is negative."""

    who: Who
    amount: int
    tracks: tuple[str, ...]
    boxes: tuple[Box, ...] | None = ()  # None where nothing could soak it up

    def settle(self, state: State) -> Self:
        own = [(name, state[self.who].tracks.get(name, Track(0, 0))) for name in self.tracks]
        if self.amount < 0:
            marked = [(name, n) for name, track in own for n in track.marked if n <= -self.amount]
            whole = -self.amount > max(own[0][1].worths)
            return replace(self, boxes=tuple(sorted(marked)[0 if whole else -1 :]))
        first, *rest = ([(name, n) for n in t.worths if n not in t.marked] for name, t in own)
        others = [box for boxes in rest for box in boxes]
        ways = [
            (sum(n for _, n in some), sum(n for _, n in one), (*one, *some))
            for size in range(len(others) + 1)
            for some in combinations(others, size)
            for one in ((), *((box,) for box in first))
        ]
        enough = [way for way in ways if way[0] + way[1] >= self.amount]
        return replace(self, boxes=min(enough)[2] if enough else None)

    def apply(self, state: State) -> State:
        out = self.boxes is None or state[self.who].out
        for name, worth in self.boxes or ():
            track = state[self.who].tracks[name]
            marked = tuple(sorted({*track.marked} ^ {worth}))
            left = len(track.worths) - len(marked)
            state = retrack(state, self.who, name, replace(track, left=left, marked=marked))
        return state.changing(self.who, out=out)

    def in_brief(self) -> str:
        return f"{self.who} takes {self.amount}" if self.amount >= 0 else f"{self.who} recovers"

    def tell(self) -> Iterator[Told]:
        boxes = listed(f"{name} box {worth}" for name, worth in self.boxes or ())
        if self.amount < 0:
            yield Told("change", f"{self.who} clears {boxes or 'nothing'}")
        elif self.boxes is None:
            yield Told("change", f"{self.who} cannot soak up {self.amount}", "out", "bad")
        else:
            yield Told("change", f"{self.who} takes {self.amount}: {boxes or 'no change'}")


def _usual_track(game: Game, character: Character, order: Adjust) -> str:
    soaking = [name for name, gauge in game.gauges.items() if gauge.worths]
    if soaking and order.kind == "damage":
        return soaking[0]
    wanted = [
        name
        for name, track in sorted(character.tracks.items(), key=lambda one: not one[1].vital)
        if track.boxed != (order.kind == "award")
    ]
    if not wanted:
        raise Refusal(
            f"{character.name} has no track for that. "
            f"Say “{character.name} has a harm track with 6 boxes”."
        )
    return next((name for name in game.gauges if name in wanted), wanted[0])


def adjust(game: Game, play: Play, order: Adjust) -> None:
    who = order.target
    name = order.track or _usual_track(game, play[who], order)
    track, gauge = play[who].tracks.get(name), game.gauges.get(name)
    borne = (effect.name for effect in play[who].under(CONDITION))
    blocking = [
        one for one in borne if one in game.conditions and game.conditions[one].blocks == name
    ]
    if blocking and order.kind != "damage":
        play.remark(f"{who} is {blocking[0]}, so {name} cannot rise.")
    elif gauge and gauge.worths and (track or order.kind == "damage"):
        boxed = [key for key, one in game.gauges.items() if one.worths]
        amount = play.amount(order)
        if order.kind == "damage":
            play.emit(Soaked(who, amount or 0, tuple(boxed[boxed.index(name) :])))
        else:
            play.emit(Soaked(who, -(max(gauge.worths) + 1 if amount is None else amount), (name,)))
    elif track and gauge and gauge.overflow in play[who].tracks and order.kind == "damage":
        amount = play.amount(order) or 0
        tracks.adjust(play, replace(order, amount=amount, dice=()), name)
        if (over := amount - track.left) > 0:
            play.emit(TrackMoved(who, gauge.overflow, -over, reason=f"no {name} left"))
    else:
        tracks.adjust(play, order, name)
