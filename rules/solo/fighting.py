"""Whom the assistant's fighters go for, when they give up, and how a fight is left."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.core import turns
from rules.core.actions import Attempt, Scene
from rules.core.characters import Character, Who
from rules.core.dice import Dice
from rules.core.play import Play
from rules.core.records import Json
from rules.core.sheet_events import Described
from rules.core.state import State
from rules.core.system import Procedure, System

ORDERS, FLEEING = "orders", "fleeing"  # a kind of effect, and a roll's manner
NERVE_IN_6 = 3


def _vigour(system: System, one: Character) -> float:
    vital = [track for track in system.gauges(one).values() if track.vital]
    return (
        sum(track.left for track in vital) / (sum(track.most for track in vital) or 1)
        if vital
        else 1
    )


def target(state: State, npc: Character, foes: Sequence[Character], dice: Dice) -> Character | None:
    """Whom they were told to fight, or else one of those who have gone for them."""
    for order in npc.under(ORDERS):
        if not order.against:
            return None
        if told := next((one for one in foes if one.who == order.against), None):
            return told
    blows = (deed.action.people() for deed in state.talk.deeds if isinstance(deed.action, Attempt))
    attackers = {pair[0] for pair in blows if pair[1:] == [npc.who]}
    among = [one for one in foes if one.who in attackers] or foes
    return among[dice.face(len(among)) - 1] if among[1:] else next(iter(among), None)


def loses_heart(system: System, state: State, npc: Character, dice: Dice) -> bool:
    """Badly hurt, or left outnumbered with half their side down."""
    order = [state[who] for who in state.stage.turns.order] if state.stage.turns else []
    side = [one for one in order if one.ally == npc.ally]
    left = sum(one.standing for one in side)
    routed = 2 * left <= len(side) and left <= sum(one.standing for one in order) - left
    return not npc.ally and (routed or _vigour(system, npc) <= 1 / 3) and dice.face(6) > NERVE_IN_6


@dataclass(frozen=True)
class GiveUp(Procedure, tag="give_up"):
    who: Who
    flees: bool

    def mentions(self) -> list[Who]:
        return [self.who]

    def run(self, system: System, play: Play) -> None:
        play.say("text", f"{self.who} is outmatched, and {'flees' if self.flees else 'yields'}.")
        play.emit(Described(self.who, flags={"present": False} if self.flees else {"out": True}))
        if self.flees:
            turns.reorder(play, "leave", self.who)


@dataclass(frozen=True)
class Depart(Procedure, tag="depart"):
    """The party goes, and its enemies do not come along."""

    def reading(self) -> Json:
        return {"kind": "scene", "what": "end_fight"}

    def run(self, system: System, play: Play) -> None:
        order = play.state.stage.turns.order if play.state.stage.turns else ()
        system.resolve(play, Scene("end_fight"))
        for who in (who for who in order if not play[who].ally and play[who].present):
            play.emit(Described(who, f"{who} is left behind", flags={"present": False}))


@dataclass(frozen=True)
class Command(Procedure, tag="command"):
    """For the scene. With nobody to fight, they keep out of it."""

    ally: Who
    against: Who | None = None
    free: bool = False  # to choose for themselves again

    def reading(self) -> Json:
        return {
            "kind": "order",
            "actor": self.ally.name,
            "target": self.against and self.against.name,
        }

    def people(self) -> list[Who]:
        return [self.ally]

    def run(self, system: System, play: Play) -> None:
        for old in play[self.ally].under(ORDERS):
            play.use(self.ally, old, "drops the order")
        if not self.free:
            label = f"going for {self.against}" if self.against else "keeping out of the fight"
            play.grant(self.ally, ORDERS, label, against=self.against)
