"""The parts that a rule system plays besides resolving a roll. Most have a default."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rules.core import tracks
from rules.core.actions import Action, Attempt, Correct
from rules.core.characters import Character, Track, Trait, Who
from rules.core.dice import Dice
from rules.core.edits import Change
from rules.core.odds import Chances
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import MOST_RATING, Refusal
from rules.core.sheet_events import TrackMoved, TrackSized
from rules.core.state import House, State
from rules.core.telling import Told
from rules.core.vocabulary import Parsed, Vocabulary, read_data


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


class Words(ABC):
    """What the grammar asks of a system."""

    fragment: str | None = None  # Lark rules for sentences that only this system has

    @abstractmethod
    def own_words(self, house: House) -> Vocabulary: ...

    def vocabulary(self, house: House) -> Vocabulary:
        return tracks.with_units(self.own_words(house), house)

    def skills(self, house: House) -> dict[str, str]:
        """The skills in force, each with the book's skill that it stands in for."""
        return {name: name for name in self.own_words(house).skills}

    @abstractmethod
    def complete(self, state: State, attempt: Attempt, named: Sequence[str]) -> Attempt | None:
        """The roll with the skills that were `named` and its gaps filled; None if still unclear."""

    def is_rolled(self, state: State, attempt: Attempt) -> bool:
        """What an NPC does unopposed is narration, unless the GM asks for a roll."""
        return state[attempt.actor].pc or attempt.target is not None or "called" in attempt.manners

    def echo(self, state: State, attempt: Attempt, earlier: Attempt) -> Attempt | None:
        """If `attempt` only retells the roll just made, that roll with whatever was added."""
        return None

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


class Sheets(ABC):
    """What a character may have, and how it is shown."""

    purse: str = ""  # the track that offers are paid from
    own_numbers: tuple[str, ...] = ()  # those that it keeps on a sheet for itself
    growing: tuple[str, ...] = ()  # purses that fill as they grow
    shows_resizing: bool = True

    @abstractmethod
    def sizes(self, state: State, character: Character) -> Mapping[str, Track | None]:
        """The tracks that a character's numbers call for, as they begin."""

    def derive(self, play: Play, who: Who) -> None:
        own = self.sizes(play.state, play[who])
        for name, track in {**tracks.added(play.state, play[who], own), **own}.items():
            old = play[who].tracks.get(name)
            if (old and old.shape) != (track and track.shape):
                play.emit(TrackSized(who, name, track, quiet=not self.shows_resizing))
            if old and track and name in self.growing and track.most > old.most:
                play.emit(TrackMoved(who, name, track.most - old.most))

    def spell_out(self, character: Character, change: Change) -> Sequence[Change]:
        """A template such as "boss", as plain changes."""
        return [change]

    def admit_number(self, play: Play, name: str, value: int) -> None:
        if not 0 <= value <= MOST_RATING:
            raise Refusal(f"{name} runs from 0 to {MOST_RATING}.")

    def admit_trait(self, state: State, trait: Trait) -> Trait:
        """The trait with its gaps filled. Refuses a malformed one."""
        return trait

    def traits_in(self, state: State, trait: Trait) -> Sequence[Trait]:
        """The traits that one name stands for."""
        return [trait]

    def review(self, play: Play, old: Character | None, new: Character, *, anyway: bool) -> None:
        """Check a changed sheet: refuse unmet prerequisites, and remark on budgets."""
        return

    def guide(self, state: State, character: Character) -> Sequence[GuideStep]:
        return ()

    def help_up(self, play: Play, who: Who) -> None:
        for name, track in play[who].tracks.items():
            if track.vital and not track.left:
                play.emit(TrackMoved(who, name, 1))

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

    @abstractmethod
    def sheet(self, state: State, character: Character) -> tuple[Json, list[Told]]: ...

    @staticmethod
    def rows(rows: Mapping[str, str]) -> list[Told]:
        return [Told("row", f"{title:<10} {text}") for title, text in rows.items() if text]

    def gauges(self, character: Character) -> dict[str, Track]:
        """What rises and falls in play, for the status line, recaps and charts."""
        own = character.tracks.items()
        return {name: one for name, one in own if one.boxed or name == self.purse}

    def tracks(self, character: Character) -> str:
        return ", ".join(f"{name} {track}" for name, track in character.tracks.items())

    def brief(self, character: Character) -> str:
        """The tracks in the few characters of a status line."""
        gauges = self.gauges(character).items()
        return " ".join(f"{track}{name if len(name) < 3 else name[0]}" for name, track in gauges)

    @abstractmethod
    def summary(self, state: State, character: Character) -> str: ...


class Answers(ABC):
    """What a system can be asked."""

    name: str

    @abstractmethod
    def odds(self, state: State, attempt: Attempt) -> list[Chances]:
        """The chances as stated, then those of any variant worth comparing."""

    @abstractmethod
    def preview(self, state: State, attempt: Attempt) -> str:
        """The reading that the roll would have."""

    def topics(self, state: State) -> list[Topic]:
        return []

    @cached_property
    def demo(self) -> Demo:
        return read_data(Demo, f"rules.{self.name}", "demo.toml")

    @cached_property
    def examples(self) -> dict[str, tuple[str, ...]]:
        """For `help`, by subject. Each group can be typed in order into the demo."""
        return read_data(dict[str, tuple[str, ...]], f"rules.{self.name}", "examples.toml")


class Enemies:
    """What solo play asks of a system."""

    genre = "fantasy"  # until the campaign has said

    def reacts(self, attempt: Attempt) -> bool:
        """Whether a roll only answers another's deed, and so takes no turn."""
        return attempt.kind == "defend"

    def npc_sheet(self, state: State, strength: str | None, dice: Dice) -> Sequence[Change]:
        """A legal sheet. `strength` is one of the vocabulary's templates."""
        return [Change("template", strength)] if strength else []

    def npc_turn(
        self, state: State, npc: Character, target: Character, dice: Dice
    ) -> Action | None:
        return None

    def pressed(self, state: State, attempt: Attempt) -> Attempt:
        """The roll with whatever a GM would bring due on it."""
        return attempt
