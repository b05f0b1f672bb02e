"""The GM's chair: what the assistant adds to each action, and the turns that it takes itself."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rules.core import casting
from rules.core.actions import Action, Adjust, Attempt, Choose, Compel, Correct, Scene, Turn
from rules.core.characters import Character, Who
from rules.core.dice import Dice
from rules.core.edits import Change, Create, Edit
from rules.core.events import main_roll
from rules.core.play import Play
from rules.core.scenes import Marked
from rules.core.sheet_events import Damaged, Described
from rules.core.state import State
from rules.core.system import System
from rules.core.turns import acts_again
from rules.notebook import resolving
from rules.solo import endings, fighting, surprises
from rules.solo.decks import idea
from rules.solo.threads import ClockMoved

MOST_TURNS = 60
BADLY_HURT = 4  # as many bad rolls
COMPELLED = "compelled"


def seated(system: System, state: State) -> bool:
    return system.setting(state, "solo") == "on"


def resolve(system: System, play: Play, action: Action) -> None:
    """As the system resolves it, and in solo play with what a GM would say to the result."""
    if isinstance(action, Create) and not action.pc and system.setting(play.state, "prep") == "on":
        action = replace(action, changes=(*action.changes, Change("flag", "present", 0)))
    if not seated(system, play.state):
        resolving.resolve(system, play, action)
    elif isinstance(action, Scene):
        _scene(system, play, action)
    else:
        armed = _armed(system, play, action) if isinstance(action, Create) else action
        resolving.resolve(system, play, armed)
        _respond(system, play, action)


def _armed(system: System, play: Play, band: Create) -> Create:
    """A band that comes without numbers would be no opposition, and no GM will add them."""
    if band.pc or band.count == 1 or any(change.op != "template" for change in band.changes):
        return band
    strength = (
        band.changes[0].name
        if band.changes
        else next(iter(system.vocabulary(play.state.house).templates))
    )
    sheet = system.npc_sheet(play.state, strength, play.dice)
    return replace(band, changes=tuple(change for change in sheet if not change.trait))


def _scene(system: System, play: Play, scene: Scene) -> None:
    companions = [one.who for one in play.state.here() if one.ally and not one.pc and not one.out]
    if scene.what in ("start", "end"):
        surprises.settle_tension(play)
    if scene.what == "start":
        for fallen in (one for one in play.state.party() if one.out):
            casting.edit(system, play, Edit(fallen.who, (Change("flag", "out", 0),)))
    system.resolve(play, scene)
    if scene.what == "end_fight":
        surprises.after_a_fight(play)
    elif scene.what == "start":
        for who in (who for who in companions if not play[who].present):
            play.emit(Described(who, flags={"present": True, "played": True}))
        if play.state.stage.scene > 1:
            surprises.open_scene(play)
            endings.meanwhile(play)


def _respond(system: System, play: Play, action: Action) -> None:
    if isinstance(action, Compel) and action.trait:
        play.emit(Marked(COMPELLED))
        surprises.suggest(
            play, f"Because of {action.trait.name}", idea(play, "tempt", action.target)
        )
    elif isinstance(action, Attempt):
        main = main_roll(play.events)
        blows = (event for event in play.events if isinstance(event, Damaged))
        if any(play[one.who].ally and (one.drops or len(one.losses) > 1) for one in blows):
            play.emit(surprises.Fared(-BADLY_HURT))
        if main and main.who and play[main.who].pc:
            surprises.after_roll(system, play, action, main.who, main.tone)
            if fighting.FLEEING in action.manners and main.tone != "bad" and play.state.stage.turns:
                fighting.Depart().run(system, play)
    elif any(isinstance(event, ClockMoved) and event.full for event in play.events):
        surprises.strike(play)


class Director:
    """Adds its own actions to a line's. Each is resolved before the next is asked for."""

    def __init__(self, system: System, dice: Dice, now: Callable[[], State]) -> None:
        self.system, self.dice, self.now = system, dice, now

    def around(self, actions: Sequence[Action]) -> Iterator[Action]:
        if not seated(self.system, self.now()):
            yield from actions
            return
        moves_on = acted = False
        for action in actions:
            waiting = self._npc_up() is not None
            acts = isinstance(action, Attempt) and not self.system.reacts(action)
            own = acts and self.now()[action.people()[0]].pc
            if waiting and action == Turn("next"):
                yield from self._npc_turns(patient=True, at_once=True)
                continue
            if waiting and own and not acted:
                yield from self._npc_turns(patient=False, at_once=True)
                if self.now()[action.people()[0]].out:
                    return
            offers, acted = self.now().stage.offers, acted or own
            extras = len(turns.extra) if (turns := self.now().stage.turns) else 0
            yield self.system.pressed(self.now(), action) if isinstance(action, Attempt) else action
            if isinstance(action, Attempt):
                yield from self._after_attempt(action, extras, own=own)
            moves_on |= isinstance(
                action, Attempt | Choose | Turn | Adjust | Edit
            ) or action == Scene("fight")
            moves_on |= isinstance(action, Correct) and offers != self.now().stage.offers
        if moves_on:
            yield from self._npc_turns(patient=True)

    def _after_attempt(self, attempt: Attempt, extras: int, *, own: bool) -> Iterator[Action]:
        """`extras` is how many extra turns were owed before it."""
        state = self.now()
        if attempt.kind == "attack" and attempt.target and not state.stage.turns:
            fighters = self._fighters(attempt.actor, attempt.target)
            if len({state[who].ally for who in fighters}) > 1:
                yield Turn(
                    "order", (attempt.actor, *(who for who in fighters if who != attempt.actor))
                )
        turns = self.now().stage.turns
        again = acts_again(state.talk.deeds[0].step) in state.stage.marks
        if self.system.reacts(attempt) or again or (turns and len(turns.extra) > extras):
            return  # a reaction is no turn, and a bonus action comes before anyone else's
        if turns and turns.whose == attempt.actor and not self._over():
            yield Turn("next")
        elif own and not turns and (compel := self._compel(attempt.actor)):
            yield compel

    def _fighters(self, *pair: Who) -> list[Who]:
        """The party, the two who came to blows, and the rest of a numbered gang; no bystanders."""
        gangs = {who.name.rpartition(" ")[0] for who in pair if who.name[-1].isdigit()}
        here = [one for one in self.now().here() if one.standing]
        return [
            one.who
            for one in here
            if one.ally or one.who in pair or one.name.rpartition(" ")[0] in gangs
        ]

    def _compel(self, who: Who) -> Compel | None:
        """At most one a scene, and about one for every six rolls outside a fight."""
        state = self.now()
        flaws = state[who].all_of("flaw")
        due = (
            flaws
            and COMPELLED not in state.stage.marks
            and not any(o.cost for o in state.stage.offers)
        )
        if not (due and self.system.vocabulary(state.house).compels and self.dice.face(6) == 1):
            return None
        return Compel(who, trait=flaws[self.dice.face(len(flaws)) - 1])

    def _npc_up(self) -> Character | None:
        state = self.now()
        up = state[state.stage.turns.whose] if state.stage.turns else None
        return up if up and not up.pc else None

    def _standing(self) -> list[Character]:
        state = self.now()
        order = state.stage.turns.order if state.stage.turns else ()
        return [state[who] for who in order if state[who].standing]

    def _over(self) -> bool:
        standing = self._standing()
        turns = self.now().stage.turns
        opposed = turns is not None and any(not self.now()[who].ally for who in turns.order)
        left = any(
            not one.ally and one.played and not one.present
            for one in map(self.now().__getitem__, self.now().talk.mentioned[:1])
        )
        return (opposed or left) and (
            not any(one.pc for one in standing) or all(one.ally for one in standing)
        )

    def _choice_is_open(self) -> bool:
        state = self.now()
        newest = state.talk.deeds[0].step if state.talk.deeds else None
        return any(
            offer.urgent
            and offer.step == newest
            and state[offer.owner].pc
            and self.system.affords(state, offer)
            for offer in state.stage.offers
        )

    def _npc_turns(self, *, patient: bool, at_once: bool = False) -> Iterator[Action]:
        """`patient` stops for the player's choices; `at_once` passes over the one now open."""
        for count in range(MOST_TURNS):
            if not self.now().stage.turns or (
                patient and self._choice_is_open() and (count or not at_once)
            ):
                return
            if self._over():
                yield Scene("end_fight")
                return
            if not (npc := self._npc_up()):
                return
            yield from self._npc_turn(npc) if npc.standing else ()
            if not self._over() and self.now()[npc.who].present:
                yield Turn("next")

    def _npc_turn(self, npc: Character) -> Iterator[Action]:
        system, state, dice = self.system, self.now(), self.dice
        foes = [one for one in self._standing() if one.ally != npc.ally]
        if fighting.loses_heart(system, state, npc, dice):
            yield fighting.GiveUp(npc.who, flees=dice.face(2) == 1)
        elif (foe := fighting.target(state, npc, foes, dice)) and (
            action := system.npc_turn(state, npc, foe, dice)
        ):
            yield system.pressed(state, action) if isinstance(action, Attempt) else action
