"""A rule system: its roles, and the actions that work alike in all of them."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from rules.core import bare_dice, casting, house, keeping, tracks, turns
from rules.core.actions import (
    Action,
    Adjust,
    Attempt,
    Bank,
    BareDice,
    Choose,
    Compel,
    Scene,
    Turn,
)
from rules.core.characters import Who
from rules.core.dice import Wanted
from rules.core.edits import Change, Create, Edit, HouseRule, Keep
from rules.core.events import Flat, Rolled
from rules.core.house import COMMON_SETTINGS, Setting
from rules.core.play import Play
from rules.core.refusal import Refusal
from rules.core.roles import Answers, Enemies, Sheets, Words
from rules.core.scenes import SceneEnded, SceneStarted, SessionEnded, SessionStarted, Titled
from rules.core.sheet_events import Described
from rules.core.state import Offer, State

MOST_BANKED = 100


class Procedure(Action):
    """An action that carries itself out: a system's own, or one of solo play."""

    def run(self, system: "System", play: Play) -> None:
        raise NotImplementedError


class System(Words, Sheets, Answers, Enemies):
    title: str
    credit: str
    own_settings: Mapping[str, Setting] = MappingProxyType({})
    refilled_by_a_scene: tuple[str, ...] = ()
    help_bonus: int = 1  # a house rule: what each helper adds to a roll
    both_roll: bool = False  # so what hinders a target helps the roll against them

    def under(self, state: State) -> "System":
        """The rules in force, which for a written game are part of the campaign."""
        return self

    def take_over(self, play: Play, old: "System") -> None:
        """Bring the campaign into line with these rules."""
        for character in list(play.state.cast.values()):
            self.derive(play, character.who)

    @property
    def settings(self) -> dict[str, Setting]:
        return {**COMMON_SETTINGS, **self.own_settings}

    def setting(self, state: State, name: str) -> str:
        return state.house.settings.get(name, self.settings[name].default)

    def resolve(self, play: Play, action: Action) -> None:
        for who in action.people():
            if not (play[who].present and play[who].played):
                flags = {"present": True, "played": True, "retired": False}
                play.emit(Described(who, flags=flags))
        match action:
            case Attempt():
                down = action.target and play[action.target].out and not play[action.target].ally
                self.attempt(play, action)
                if down:
                    play.remark(f"{action.target} was already out.")
            case Adjust(track=str(name)) if self._was_added(play.state, name):
                tracks.adjust(play, action, name)
            case Adjust():
                self.adjust(play, action)
            case Bank():
                if abs(action.amount or 0) > MOST_BANKED:
                    raise Refusal(f"At most {MOST_BANKED} points can wait for a roll.")
                self.bank(play, action)
            case Choose():
                self.choose(play, action)
            case Compel():
                self.compel(play, action)
            case Create():
                casting.create(self, play, action)
            case Edit():
                casting.edit(self, play, action)
            case Scene():
                self._scene(play, action)
            case Turn(what="initiative"):
                self._initiative(play, action.who)
            case Turn():
                turns.take(play, action)
            case BareDice():
                bare_dice.roll(play, action)
            case Procedure():
                action.run(self, play)
            case Keep():
                keeping.keep(play, action)
            case HouseRule():
                self.admit_rule(play, action)
                house.change(play, action, self.settings, self.skills(play.state.house))
                if action.what in ("setting", "track"):
                    self.take_over(play, self)

    def _was_added(self, state: State, track: str) -> bool:
        return track in state.house.tracks and all(
            unit.track != track for unit in self.own_words(state.house).units.values()
        )

    def _scene(self, play: Play, scene: Scene) -> None:
        if scene.what == "fight":
            play.read_as("A fight begins")
            if not play.state.stage.turns and any(one.standing for one in play.state.here()):
                self._initiative(play, ())
        elif scene.what in ("name_scene", "name_session"):
            play.emit(Titled.current(play.state, scene.what.removeprefix("name_"), scene.title))
        elif scene.what == "end_session":
            if play.state.stage.title is not None and not play.state.stage.turns:
                self._scene(play, Scene("end"))
            play.emit(SessionEnded(play.state.stage.session))
        elif scene.what == "session":
            play.emit(SessionStarted(play.state.stage.session + 1, scene.title))
            self.open_session(play)
        else:
            fight = scene.what == "end_fight"
            if scene.what != "start":
                play.read_as("The fight is over" if fight else "The scene ends")
            play.emit(SceneEnded(self.refilled_by_a_scene, fight))
            if scene.what == "start":
                play.emit(SceneStarted(scene.title))

    def _initiative(self, play: Play, named: Sequence[Who]) -> None:
        seen = (one for one in play.state.here() if one.standing and not one.hidden)
        fighters = list(named) or [one.who for one in seen]
        if not fighters:
            raise Refusal("Nobody is here to fight. Make or name someone first.")
        for who in fighters:
            if not play[who].played:
                play.emit(Described(who, flags={"played": True}))
        totals = {who: self.initiative(play, who) for who in fighters}
        turns.set_order(play, sorted(fighters, key=lambda who: (-totals[who], not play[who].pc)))

    @abstractmethod
    def attempt(self, play: Play, attempt: Attempt) -> None: ...

    def skill_of(self, state: State, attempt: Attempt, who: Who) -> str | None:
        """What one of its people brings to a roll."""
        return attempt.skill if who == attempt.actor else None

    @abstractmethod
    def adjust(self, play: Play, adjust: Adjust) -> None: ...

    def bank(self, play: Play, order: Bank) -> None:
        raise Refusal(f"In {self.title}, say a bonus or penalty with the roll that it is for.")

    def offer_for(self, state: State, choose: Choose) -> Offer | None:
        """The open offer that this takes up, if any. It may refuse one that cannot be paid for."""
        own = (offer for offer in state.stage.offers if offer.owner == choose.actor)
        return next((offer for offer in own if offer.answers(choose)), None)

    def choose(self, play: Play, choose: Choose) -> None:
        """Carry out a choice that revises nothing."""
        raise Refusal(f"{choose.actor} has no such offer open. /offers lists what is open.")

    def compel(self, play: Play, compel: Compel) -> None:
        raise Refusal(f"{self.title} has no compels.")

    @abstractmethod
    def initiative(self, play: Play, who: Who) -> int: ...

    @staticmethod
    def roll_initiative(play: Play, who: Who, handful: Sequence[Wanted], *flats: Flat) -> int:
        play.dice.kept = {}
        throws = play.dice.throw_together(handful)
        total = sum(throw.total for throw in throws) + sum(flat.amount for flat in flats)
        return play.emit(Rolled(who, total, label=f"{who}:", throws=throws, flats=flats)).total

    def open_session(self, play: Play) -> None:
        """Whatever a new game session brings."""
        return

    def affords(self, state: State, offer: Offer) -> bool:
        purse = state[offer.owner].tracks.get(self.purse)
        return not offer.cost or (purse is not None and purse.left >= offer.cost)

    def admit_rule(self, play: Play, rule: HouseRule) -> None:
        """Refuses a house rule that the system has no place for."""
        if rule.what not in ("setting", "teach", "forget", "roll", "track") and not (
            rule.ability and rule.ability.kind in self.vocabulary(play.state.house).own_kinds
        ):
            raise Refusal(f"{self.title} has no such house rule. “help house” shows what it has.")

    def read_pack(self, data: Mapping[str, Any]) -> Action:
        """What a TOML file asks for, when it holds no characters."""
        raise Refusal("It has no [[character]] section, so it is not a sheet file.")

    def assume(self, play: Play, who: Who, template: str) -> None:
        casting.edit(self, play, Edit(who, (Change("template", template),)))
        play.remark(f"The numbers are assumed to be {template}.")
