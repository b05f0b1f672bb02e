"""What a rule system supplies, and the actions that work alike in all of them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any

from rules.core import bare_dice, casting, house, keeping, turns
from rules.core.actions import (
    Action,
    Adjust,
    Attempt,
    Bank,
    BareDice,
    Choose,
    Compel,
    Correct,
    Scene,
    Turn,
)
from rules.core.characters import Character, Track, Trait, Who
from rules.core.dice import Dice
from rules.core.edits import Change, Create, Edit, HouseRule, Keep
from rules.core.house import COMMON_SETTINGS, Setting
from rules.core.odds import Chances
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import Refusal
from rules.core.scenes import SceneEnded, SceneStarted, SessionEnded, SessionStarted, Titled
from rules.core.sheet_events import Described, TrackMoved
from rules.core.state import House, Offer, State
from rules.core.telling import Told
from rules.core.vocabulary import Parsed, Vocabulary, read_data

MOST_BANKED = 100


@dataclass(frozen=True)
class Topic:
    """An answer to questions about the rules."""

    title: str
    lines: tuple[str, ...]
    words: tuple[str, ...] = ()
    house: str = ""  # the part that is our rule, not the book's


@dataclass(frozen=True)
class GuideStep:
    """One question of guided creation. `line` is what an answer means, by {name} and {answer}."""

    question: str
    line: str


@dataclass(frozen=True)
class Demo:
    lines: tuple[str, ...]
    suggestions: tuple[str, ...]


class Procedure(Action):
    """An action that carries itself out: a system's own, or one of solo play."""

    def run(self, system: "System", play: Play) -> None:
        raise NotImplementedError


class System(ABC):
    name: str
    title: str
    credit: str
    own_settings: Mapping[str, Setting] = MappingProxyType({})
    own_numbers: tuple[str, ...] = ()  # those that it keeps on a sheet for itself
    purse: str = ""  # the track that offers are paid from
    refilled_by_a_scene: tuple[str, ...] = ()
    help_bonus: int = 1  # a house rule: what each helper adds to a roll
    both_roll: bool = False  # so what hinders a target helps the roll against them
    fragment: str | None = None  # Lark rules for sentences that only this system has

    @cached_property
    def demo(self) -> Demo:
        return read_data(Demo, f"rules.{self.name}", "demo.toml")

    @cached_property
    def examples(self) -> dict[str, tuple[str, ...]]:
        """For `help`, by subject. Each group can be typed in order into the demo."""
        return read_data(dict[str, tuple[str, ...]], f"rules.{self.name}", "examples.toml")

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
                for character in list(play.state.cast.values()) if action.what == "setting" else ():
                    self.derive(play, character.who)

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

    # Words

    @abstractmethod
    def skills(self, house: House) -> dict[str, str]:
        """The skills in force, each with the book's skill that it stands in for."""

    @abstractmethod
    def vocabulary(self, house: House) -> Vocabulary: ...

    @abstractmethod
    def complete(self, state: State, attempt: Attempt, named: Sequence[str]) -> Attempt | None:
        """The roll with the skills that were `named` and its gaps filled; None if still unclear."""

    def understand(self, state: State, parsed: Parsed) -> Action | None:
        """What a sentence of the system's own fragment asks for."""
        return None

    def reading(self, state: State, action: Action) -> Json:
        return action.reading()

    def fields(self, state: State, action: Action) -> Json:
        """What `--json` shows for an action."""
        if isinstance(action, Correct):
            return {**self.fields(state, action.told_as or action.action), "revises": True}
        return {name: one for name, one in self.reading(state, action).items() if one is not None}

    # Play

    @abstractmethod
    def attempt(self, play: Play, attempt: Attempt) -> None: ...

    def skill_of(self, state: State, attempt: Attempt, who: Who) -> str | None:
        """What one of its people brings to a roll."""
        return attempt.skill if who == attempt.actor else None

    def is_rolled(self, state: State, attempt: Attempt) -> bool:
        """What an NPC does unopposed is narration, unless the GM asks for a roll."""
        return state[attempt.actor].pc or attempt.target is not None or "called" in attempt.manners

    def echo(self, state: State, attempt: Attempt, earlier: Attempt) -> Attempt | None:
        """If `attempt` only retells the roll just made, that roll with whatever was added."""
        return None

    @abstractmethod
    def adjust(self, play: Play, adjust: Adjust) -> None: ...

    def bank(self, play: Play, order: Bank) -> None:
        raise Refusal(f"In {self.title}, say a bonus or penalty with the roll that it is for.")

    def offer_for(self, state: State, choose: Choose) -> Offer | None:
        """The open offer that this takes up, if any. It may refuse one that cannot be paid for."""
        own = (offer for offer in state.stage.offers if offer.owner == choose.actor)
        return next((offer for offer in own if offer.answers(choose)), None)

    @abstractmethod
    def choose(self, play: Play, choose: Choose) -> None:
        """Carry out a choice that revises nothing."""

    def compel(self, play: Play, compel: Compel) -> None:
        raise Refusal(f"{self.title} has no compels.")

    @abstractmethod
    def initiative(self, play: Play, who: Who) -> int: ...

    def open_session(self, play: Play) -> None:
        """Whatever a new game session brings."""
        return

    @abstractmethod
    def help_up(self, play: Play, who: Who) -> None: ...

    def affords(self, state: State, offer: Offer) -> bool:
        purse = state[offer.owner].tracks.get(self.purse)
        return not offer.cost or (purse is not None and purse.left >= offer.cost)

    # Solo play

    @abstractmethod
    def npc_sheet(self, state: State, strength: str | None, dice: Dice) -> Sequence[Change]:
        """A legal sheet. `strength` is one of the vocabulary's templates."""

    @abstractmethod
    def npc_turn(
        self, state: State, npc: Character, target: Character, dice: Dice
    ) -> Action | None: ...

    def pressed(self, state: State, attempt: Attempt) -> Attempt:
        """The roll with whatever a GM would bring due on it."""
        return attempt

    # Sheets

    @abstractmethod
    def derive(self, play: Play, who: Who) -> None:
        """Give a character the tracks that their numbers call for."""

    @abstractmethod
    def spell_out(self, character: Character, change: Change) -> Sequence[Change]:
        """A template such as "boss", as plain changes."""

    @abstractmethod
    def admit_number(self, play: Play, name: str, value: int) -> None: ...

    @abstractmethod
    def admit_trait(self, state: State, trait: Trait) -> Trait:
        """The trait with its gaps filled. Refuses a malformed one."""

    def admit_rule(self, play: Play, rule: HouseRule) -> None:
        """Refuses a house rule that the system has no place for."""
        if rule.what not in ("setting", "teach", "forget", "roll") and not (
            rule.ability and rule.ability.kind in self.vocabulary(play.state.house).own_kinds
        ):
            raise Refusal(f"{self.title} has no such house rule. “help house” shows what it has.")

    def read_pack(self, data: Mapping[str, Any]) -> Action:
        """What a TOML file asks for, when it holds no characters."""
        raise Refusal("It has no [[character]] section, so it is not a sheet file.")

    def rating(self, character: Character, name: str) -> int:
        """What a skill or stat is worth as a term of bare dice."""
        return character.numbers.get(name, 0)

    def portable(self, number: str) -> bool:
        """Whether a sheet's number means anything in another campaign."""
        return True

    def as_stated(self, name: str, track: Track) -> int:
        """The number that would set a track to where it stands."""
        return track.left

    def track_set(self, who: Who, name: str, left: int) -> TrackMoved:
        return TrackMoved(who, name, left, "set")

    def traits_in(self, state: State, trait: Trait) -> Sequence[Trait]:
        """The traits that one name stands for."""
        return [trait]

    def assume(self, play: Play, who: Who, template: str) -> None:
        casting.edit(self, play, Edit(who, (Change("template", template),)))
        play.remark(f"The numbers are assumed to be {template}.")

    @abstractmethod
    def review(self, play: Play, old: Character | None, new: Character, *, anyway: bool) -> None:
        """Check a changed sheet: refuse unmet prerequisites, and remark on budgets."""

    @abstractmethod
    def guide(self, state: State, character: Character) -> Sequence[GuideStep]: ...

    # Questions

    @abstractmethod
    def sheet(self, state: State, character: Character) -> tuple[Json, list[Told]]: ...

    @staticmethod
    def rows(rows: Mapping[str, str]) -> list[Told]:
        return [Told("row", f"{title:<10} {text}") for title, text in rows.items() if text]

    def gauges(self, character: Character) -> dict[str, Track]:
        """What rises and falls in play, for the status line, recaps and charts."""
        return {
            name: one for name, one in character.tracks.items() if one.vital or name == self.purse
        }

    def tracks(self, character: Character) -> str:
        return ", ".join(f"{name} {track}" for name, track in character.tracks.items())

    def brief(self, character: Character) -> str:
        """The tracks in the few characters of a status line."""
        gauges = self.gauges(character).items()
        return " ".join(f"{track}{name if len(name) < 3 else name[0]}" for name, track in gauges)

    @abstractmethod
    def summary(self, state: State, character: Character) -> str: ...

    @abstractmethod
    def odds(self, state: State, attempt: Attempt) -> list[Chances]:
        """The chances as stated, then those of any variant worth comparing."""

    @abstractmethod
    def preview(self, state: State, attempt: Attempt) -> str:
        """The reading that the roll would have."""

    @abstractmethod
    def topics(self, state: State) -> list[Topic]: ...
