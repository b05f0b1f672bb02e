"""Conditions: named states that last some rounds, the scene, or until they are ended."""

from dataclasses import dataclass

from rules.core.actions import Adjust
from rules.core.characters import CONDITION, Effect, Who
from rules.core.dice import Dice
from rules.core.notation import Piece
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import LONGEST_NAME, MOST_RATING, Refusal
from rules.core.state import State, Turns
from rules.core.system import Procedure, System
from rules.core.telling import signed

MOST_ROUNDS = 1000
_BRIEF = ("prone", "grappled", "stunned")  # nobody stays so into the next scene


def of(state: State, who: Who, name: str | None = None) -> list[Effect]:
    return [effect for effect in state[who].under(CONDITION) if name in (None, effect.name)]


def _now(state: State) -> tuple[int, int]:
    """Rounds that are stated before a fight count from its start."""
    turns = state.stage.turns
    return (turns.round, turns.up) if turns else (1, 0)


@dataclass(frozen=True)
class Afflict(Procedure, tag="afflict"):
    target: Who
    name: str
    rounds: int | None = None
    for_scene: bool = False
    modifier: int = 0
    damage: tuple[Piece, ...] = ()
    written: str = ""  # the damage, as typed
    until: str = ""  # in the GM's words, who ends it

    def reading(self) -> Json:
        return {"kind": "condition", "target": self.target.name, "condition": self.name}

    def people(self) -> list[Who]:
        return [self.target]

    def run(self, system: System, play: Play) -> None:
        if self.rounds is not None and not 0 < self.rounds <= MOST_ROUNDS:
            raise Refusal(f"A condition can last 1 to {MOST_ROUNDS:,} rounds.")
        if abs(self.modifier) > MOST_RATING or len(self.name) > LONGEST_NAME:
            raise Refusal(f"A condition needs a short name, and a modifier within ±{MOST_RATING}.")
        if self.damage:  # so that a game without dice refuses now, and not on every turn
            trial = Play(play.state, Dice(0), play.step)
            system.adjust(trial, _wound(self.target, self.damage))
        for old in of(play.state, self.target, self.name):
            play.use(self.target, old, "was already")
        lap, place = _now(play.state)
        ends = (lap + self.rounds, place) if self.rounds else None
        terms = {
            signed(self.modifier): self.modifier,
            f"{self.written} damage a round": self.damage,
            f"until round {ends and ends[0]}": ends,
            f"until {self.until[:LONGEST_NAME]}": self.until,
            "for the scene": self.for_scene,
        }
        stated = ", ".join(text for text, holds in terms.items() if holds)
        play.grant(
            self.target,
            CONDITION,
            f"{self.name} ({stated})" if stated else self.name,
            name=self.name,
            value=self.modifier,
            ends=ends,
            damage=self.damage,
            for_scene=self.for_scene or bool(ends) or self.name in _BRIEF,
        )


@dataclass(frozen=True)
class Cure(Procedure, tag="cure"):
    target: Who
    name: str | None = None  # with none, all of them

    def reading(self) -> Json:
        return {"kind": "cure", "target": self.target.name, "condition": self.name}

    def people(self) -> list[Who]:
        return [self.target]

    def run(self, system: System, play: Play) -> None:
        for effect in of(play.state, self.target, self.name):
            play.use(self.target, effect, "is no longer")


def _wound(who: Who, damage: tuple[Piece, ...]) -> Adjust:
    flat = len(damage) == 1 and damage[0].op == "n"
    return Adjust("damage", who, damage[0].count) if flat else Adjust("damage", who, dice=damage)


def turns_pass(system: System, play: Play, before: Turns, *, skipping: bool) -> None:
    """With `skipping`, the turns that were left in the round have been had too."""
    now = play.state.stage.turns
    assert now
    later = range(before.up + 1, len(before.order)) if skipping else ()
    for who, when in (
        *((before.order[at], (before.round, at)) for at in later),
        (now.whose, _now(play.state)),
    ):
        for effect in of(play.state, who):
            if effect.damage and not play[who].out and (not effect.ends or effect.ends >= when):
                system.adjust(play, _wound(who, effect.damage))
    for one in list(play.state.cast.values()):
        for effect in one.under(CONDITION):
            if effect.ends and effect.ends <= _now(play.state):
                play.use(one.who, effect, "is no longer")
