"""A written game, once it has been read and checked. docs/games.md describes each part."""

from dataclasses import dataclass, field
from typing import Literal

from rules.core.characters import CONDITION, Character
from rules.core.story import RandomTable, Thread
from rules.core.telling import Tone
from rules.games.formulas import CONDITIONS, Band, Formula

Does = Literal[
    "damage", "heal", "gain", "spend", "set", "condition", "cure", "forward", "progress", "close"
]
TEMPLATE = "type"  # the kind of trait that names a character's template


@dataclass(frozen=True)
class Result:
    """One effect. `what` is a track, a condition, or the move that a bonus waits for."""

    written: str
    does: Does
    what: str = ""
    amount: Formula | None = None
    on_target: bool = False


Results = tuple[Result, ...]


@dataclass(frozen=True)
class Outcome:
    text: str = ""
    effects: Results = ()
    choose: dict[str, Results] = field(default_factory=dict)
    picks: int = 1
    instead: dict[str, Results] = field(default_factory=dict)  # of `effects`


@dataclass(frozen=True)
class Special:
    """What the faces themselves bring about."""

    written: str
    on: Literal["natural", "doubles", "match"]
    band: Band | None = None  # of the natural roll, or of the face that is doubled
    outcome: str = ""
    total: Formula | None = None
    text: str = ""
    effects: Results = ()

    @property
    def decides(self) -> bool:
        return bool(self.outcome or self.total)


@dataclass(frozen=True)
class Boost:
    """A way to improve a roll after seeing it."""

    name: str
    words: tuple[str, ...] = ()
    total: Formula | None = None  # with none, the dice are thrown again
    effects: Results = ()
    times: int = 1


@dataclass(frozen=True)
class Roll:
    name: str
    dice: Formula
    bands: tuple[tuple[Band, str], ...]
    outcomes: dict[str, Outcome]  # the worst first
    tones: dict[str, Tone]
    modifier: str = "total"  # what one adds to; or "dice", or "target"
    no_dice: Formula | None = None
    difficulty: Formula | None = None
    opposed: Formula | None = None
    under: Formula | None = None
    challenge: tuple[int, ...] = ()  # each die's sides
    most: int | None = None
    specials: tuple[Special, ...] = ()
    boosts: tuple[Boost, ...] = ()


@dataclass(frozen=True)
class Move:
    name: str
    roll: Roll | None
    stats: dict[str, tuple[Formula, str]] = field(default_factory=dict)  # with when each applies
    alone: Formula | None = None  # its stat when it has no target
    skill: str | None = None
    resist: str | None = None
    when: str = ""
    examples: tuple[str, ...] = ()
    always: Outcome = Outcome()
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    thread: str = ""  # the kind that it is about
    opens: str = ""
    defends: bool = False

    @property
    def results(self) -> list[Result]:
        return [
            one
            for outcome in (self.always, *self.outcomes.values())
            for some in (outcome.effects, *outcome.choose.values(), *outcome.instead.values())
            for one in some
        ]

    @property
    def hurts(self) -> bool:
        return any(one.on_target and one.does == "damage" for one in self.results)


@dataclass(frozen=True)
class Gauge:
    """A track, which begins full, or a resource."""

    name: str
    resource: bool
    most: Formula
    start: Formula | None = None
    least: int = 0
    vital: bool = False
    worths: tuple[int, ...] = ()
    refills: str = ""  # "scene" or "session"
    overflow: str = ""
    words: tuple[str, ...] = ()
    npcs: bool = False


@dataclass(frozen=True)
class Ailment:
    modifier: int = 0
    for_scene: bool = False
    blocks: str = ""  # the track that cannot rise meanwhile
    text: str = ""


@dataclass(frozen=True)
class TraitKind:
    adds: int = 0  # to a roll that names it, unless it has a number of its own
    boost: str = ""  # what naming it takes up
    words: tuple[str, ...] = ()  # other names for the kind


@dataclass(frozen=True)
class Progress:
    boxes: int = 10
    ticks: int = 1
    ranks: dict[str, int] = field(default_factory=dict)  # the ticks of one mark
    usual: str = ""
    kinds: tuple[str, ...] = ()

    def thread(self, name: str, kind: str, rank: str | None) -> Thread:
        rank = rank if rank and rank in self.ranks else self.usual
        return Thread(name, True, 0, kind, rank, self.ranks[rank], self.boxes, self.ticks)


@dataclass(frozen=True)
class Game:
    name: str = ""
    credit: str = ""
    creation: str = ""
    open_stats: bool = False  # a sheet can bring in its own
    stats: dict[str, str] = field(default_factory=dict)  # each with its description
    skills: dict[str, str] = field(default_factory=dict)
    values: dict[str, Formula] = field(default_factory=dict)
    gauges: dict[str, Gauge] = field(default_factory=dict)
    conditions: dict[str, Ailment] = field(default_factory=dict)
    traits: dict[str, TraitKind] = field(default_factory=dict)
    rolls: dict[str, Roll] = field(default_factory=dict)
    moves: dict[str, Move] = field(default_factory=dict)
    difficulties: dict[str, int] = field(default_factory=dict)
    initiative: Formula | None = None
    npcs_roll: bool = False
    templates: dict[str, dict[str, int]] = field(default_factory=dict)
    progress: Progress = Progress()
    tables: tuple[RandomTable, ...] = ()
    topics: dict[str, str] = field(default_factory=dict)

    def move(self, name: str | None) -> Move:
        """With no name, or one that the game has lost since, its first roll as it stands."""
        return self.moves.get(name or "") or Move("", next(iter(self.rolls.values()), None))

    def numbers(self, character: Character) -> dict[str, int]:
        """All that a formula can name on a sheet."""
        found = dict.fromkeys((*self.stats, *self.skills), 0) | character.numbers
        found |= {name: track.left for name, track in character.tracks.items()}
        found[CONDITIONS] = sum(e.name in self.conditions for e in character.under(CONDITION))
        for name, formula in self.values.items():
            found[name] = character.numbers.get(name, formula.worth(found))
        return found
