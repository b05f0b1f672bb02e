"""What a line of play asks for. The grammar makes these; a system resolves them."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

from rules.core.characters import Trait, Who
from rules.core.dice import Pool
from rules.core.notation import POOLS, Piece
from rules.core.records import Json, Tagged


class Action(Tagged):
    def reading(self) -> Json:
        """The fields that `--json` shows."""
        return {"kind": self.tag}

    def people(self) -> list[Who]:
        """Whom this brings into the scene, the one acting first."""
        return []

    def mentions(self) -> list[Who]:
        return self.people()


def _named(*people: Who | None) -> list[Who]:
    return [who for who in people if who]


@dataclass(frozen=True)
class Invoked:
    owner: Who
    trait: Trait


@dataclass(frozen=True)
class Choice:
    """An option of the system's, by key, with whatever the GM said to fill it in."""

    key: str
    who: Who | None = None
    skill: str | None = None
    move: str | None = None
    number: int | None = None
    words: str = ""


@dataclass(frozen=True)
class Note(Action, tag="note"):
    text: str
    style: Literal["narration", "speech", "aside"] = "narration"  # an aside is out of character
    speaker: Who | None = None
    about: tuple[Who, ...] = ()
    shop_talk: bool = False  # it has the game's own words, so it may be an order gone astray
    table_talk: bool = False  # it was not marked as out of character, but seems so

    def reading(self) -> Json:
        return {"kind": "note", "style": self.style, "speaker": self.speaker and self.speaker.name}

    def mentions(self) -> list[Who]:
        return _named(self.speaker, *self.about)


@dataclass(frozen=True)
class Revisable(Action):
    """An action that can be resolved again, with the offers taken up since as its choices."""

    choices: tuple[Choice, ...] = field(default=(), kw_only=True)

    def chosen(self, key: str) -> Choice | None:
        return next((choice for choice in self.choices if choice.key == key), None)

    def choosing(self, choice: Choice) -> Self:
        others = tuple(old for old in self.choices if old.key != choice.key)
        return replace(self, choices=(*others, choice))


@dataclass(frozen=True)
class Adjust(Revisable, tag="adjust"):
    """Stated damage, recovery or points. A heal with no amount is a full one."""

    kind: Literal["damage", "heal", "award"]
    target: Who
    amount: int | None = None
    track: str | None = None
    dice: tuple[Piece, ...] = ()
    manners: tuple[str, ...] = ()

    def reading(self) -> Json:
        return {
            "kind": self.kind,
            "target": self.target.name,
            "amount": self.amount,
            "track": self.track,
        }

    def people(self) -> list[Who]:
        return [self.target]


@dataclass(frozen=True)
class Attempt(Revisable, tag="attempt"):
    """Anything that is rolled for. On a defence, `skill` is still the attacker's."""

    kind: str
    actor: Who
    target: Who | None = None
    skill: str | None = None
    resist: str | None = None  # the skill that meets it, when stated
    move: str | None = None
    attribute: str | None = None  # where a roll pairs one with the skill
    traits: tuple[Invoked, ...] = ()
    difficulty: int | None = None
    modifier: int = 0
    manners: tuple[str, ...] = ()  # such as "unarmed", or "called" when the GM asked for the roll
    damage: Pool = Pool()  # stated for this blow, in place of the weapon's
    damage_bonus: int = 0
    hazard: Adjust | None = None  # what a failure costs
    peril: str = ""  # or the condition that it brings
    helpers: tuple[Who, ...] = ()
    goal: int | None = None  # the successes that an extended action needs
    thread: str = ""  # the one that a move is about
    total: int | None = None
    figures: tuple[int, ...] = ()  # real dice, as in "rolled 10 + 8 - 9"
    anyway: bool = False
    thrown: tuple[tuple[str, int], ...] = ()  # real dice, by pool; they count once, as it is typed

    def reading(self) -> Json:
        fields = {
            "kind": self.kind,
            "actor": self.actor.name,
            "target": self.target and self.target.name,
            "skill": self.resist if self.kind == "defend" else self.skill,
            "maneuver": self.move,
            "difficulty": self.difficulty,
            "modifier": self.modifier or None,
        }
        return fields | {one.trait.kind: one.trait.name for one in reversed(self.traits)}

    def people(self) -> list[Who]:
        return _named(self.actor, self.target)

    def invoked(self, kind: str, owner: Who | None = None) -> list[Trait]:
        return [
            one.trait
            for one in self.traits
            if one.trait.kind == kind and owner in (None, one.owner)
        ]


@dataclass(frozen=True)
class Bank(Action, tag="bank"):
    """A bonus or penalty for someone's next roll: flat, or a temporary trait of that `sort`."""

    target: Who
    amount: int | None
    sort: str = "flat"

    def reading(self) -> Json:
        return {"kind": "bank", "target": self.target.name, "amount": self.amount}

    def people(self) -> list[Who]:
        return [self.target]


@dataclass(frozen=True)
class Choose(Action, tag="choose"):
    """Spend points, take up an offer or answer one. With no choice, the newest offer that fits."""

    actor: Who
    choice: Choice | None = None
    spend: int = 0
    offer: str | None = None
    words: str = ""
    anyway: bool = False
    track: str | None = None  # which points, where a system has several kinds
    lost: bool = False  # the points go, and buy nothing

    def reading(self) -> Json:
        return {
            "kind": "spend" if self.spend else "choice",
            "actor": self.actor.name,
            "choice": self.choice and self.choice.key,
            "amount": self.spend or None,
        }

    def people(self) -> list[Who]:
        return [self.actor]


@dataclass(frozen=True)
class Compel(Action, tag="compel"):
    target: Who
    hard: bool = True
    trait: Trait | None = None
    by: Who | None = None
    replaces: str | None = None  # the step of an open compel that this one stands in for

    def reading(self) -> Json:
        trait = {self.trait.kind: self.trait.name} if self.trait else {}
        return {"kind": "compel", "target": self.target.name, "hard": self.hard, **trait}

    def people(self) -> list[Who]:
        return [self.target]


@dataclass(frozen=True)
class Scene(Action, tag="scene"):
    what: str  # start, end, fight, end_fight, session, end_session, name_scene or name_session
    title: str = ""

    def reading(self) -> Json:
        return {"kind": "scene", "what": self.what, "title": self.title or None}


@dataclass(frozen=True)
class Turn(Action, tag="turn"):
    what: str  # see rules.core.turns
    who: tuple[Who, ...] = ()
    beside: Who | None = None

    def reading(self) -> Json:
        return {"kind": "turn", "what": self.what}

    def people(self) -> list[Who]:
        return list(self.who)


@dataclass(frozen=True)
class BareDice(Action, tag="dice"):
    pieces: tuple[Piece, ...]
    written: str
    purpose: str = ""
    who: Who | None = None
    times: int = 1
    against: tuple[Piece, ...] = ()
    needs: str = ""  # how the total must compare with that, if it is stated

    @property
    def contested(self) -> bool:
        return not self.needs and any(piece.op in (*POOLS, "nd") for piece in self.against)

    def reading(self) -> Json:
        return {"kind": "dice", "actor": self.who and self.who.name, "dice": self.written}

    def people(self) -> list[Who]:
        return _named(self.who)


@dataclass(frozen=True)
class Undo(Action, tag="undo"):
    """Take back the last line that had an effect. Once done, `line` says which that was."""

    line: int | None = None


@dataclass(frozen=True)
class Strike(Action, tag="strike"):
    """Take back the line of an earlier roll, and leave the later ones."""

    step: str

    def reading(self) -> Json:
        return {"kind": "undo"}


@dataclass(frozen=True)
class Redo(Action, tag="redo"):
    """Restore what was last undone."""


@dataclass(frozen=True)
class Correct(Action, tag="correct"):
    """Resolve an earlier step again as `action`, with the same dice unless rerolled."""

    step: str
    action: Attempt | Adjust
    reroll: bool = False
    told_as: Attempt | None = None  # when the line only retold the roll from the other side

    def people(self) -> list[Who]:
        return self.action.people()


@dataclass(frozen=True)
class Mend(Action, tag="mend"):
    """Put right the words of an old line of narration: the newest that has `old`, or `line`."""

    old: str
    new: str
    line: int | None = None


@dataclass(frozen=True)
class Retell(Action, tag="retell"):
    """Change how a line stands in the story, and nothing that came of it. None leaves a part be."""

    line: int | None  # with none, the last line of the story
    words: str | None = None
    struck: bool | None = None
    aside: bool | None = None
    inserted: tuple[str, ...] | None = None  # all the narration that is to follow it
    adds: bool = False  # `inserted` comes after what is there already

    def reading(self) -> Json:
        return {"kind": "retell", "line": self.line}


@dataclass(frozen=True)
class Unroll(Action, tag="unroll"):
    """The last roll was only narration."""


@dataclass(frozen=True)
class Conceal(Action, tag="conceal"):
    """A line was for the GM only, or was not after all. With no number, the last such line."""

    secret: bool = True
    line: int | None = None
    about: str = ""  # what it says, in place of its number


class Query(Action):
    """A question that is answered from what is known, and never logged."""


@dataclass(frozen=True)
class Show(Query, tag="show"):
    target: Who | None = None
    view: str = (
        "sheet"  # or everyone, cast, offers, words, settings, story, tables, or a kind of lore
    )

    lore: str | None = None  # the id of one of the world's records

    def reading(self) -> Json:
        return {"kind": "show", "target": self.target and self.target.name, "view": self.view}


@dataclass(frozen=True)
class Odds(Query, tag="odds"):
    attempts: tuple[Attempt, ...]

    def reading(self) -> Json:
        return {**self.attempts[0].reading(), "kind": "odds"}


@dataclass(frozen=True)
class DiceOdds(Query, tag="dice_odds"):
    rolls: tuple[BareDice, ...]

    def reading(self) -> Json:
        return {**self.rolls[0].reading(), "kind": "odds"}


@dataclass(frozen=True)
class Rule(Query, tag="rule"):
    question: str


@dataclass(frozen=True)
class Help(Query, tag="help"):
    question: str


@dataclass(frozen=True)
class Project(Query, tag="screen"):
    """An order about the players' screen."""

    what: str = "show"
    words: str = ""

    def reading(self) -> Json:
        return {"kind": "screen", "what": self.what}


@dataclass(frozen=True)
class Recall(Query, tag="recall"):
    """A question for the log."""

    what: Literal[
        "recap", "briefing", "search", "last", "first", "history", "why", "secrets",
        "question", "met", "clues",
    ]  # fmt: skip
    words: tuple[str, ...] = ()
    about: tuple[Who, ...] = ()
    number: str | None = None  # the track or skill to account for
    session: int | None = None
    question: str = ""  # as typed
    lore: tuple[str, ...] = ()  # the ids of the world's records that it names

    def reading(self) -> Json:
        target = self.about[0].name if self.about else None
        return {"kind": "recall", "view": self.what, "target": target}
