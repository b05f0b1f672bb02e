"""The two sides of a roll, and the handful of dice that they come to."""

from dataclasses import dataclass, field

from rules.core.actions import Attempt
from rules.core.characters import Character, Effect, Trait, Who
from rules.core.dice import Pool, Wanted
from rules.core.events import Flat
from rules.core.state import State


@dataclass
class Side:
    character: Character
    skill: str | None
    acting: bool
    book_skill: str | None = None  # what `skill` stands in for
    static: int | None = None  # in place of skill dice
    merit: Trait | None = None
    flaws: list[Trait] = field(default_factory=list)  # those invoked on this roll
    merit_dice: int = 0
    flaw_dice: int = 0
    bonus: Pool = Pool()
    penalty: Pool = Pool()
    flats: list[Flat] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the reading

    @property
    def who(self) -> Who:
        return self.character.who

    @property
    def level(self) -> int:
        return self.character.numbers.get(self.skill or "", 0)

    @property
    def skill_dice(self) -> Pool:
        return Pool() if self.static is not None else Pool.of(self.level, 6)

    def add_dice(self, label: str, dice: Pool) -> None:
        self.bonus += dice
        self.notes.append(label)


@dataclass
class Contest:
    """`attempt` is always told from the side of whoever acts, whichever side rolls."""

    state: State
    attempt: Attempt
    doer: Side
    foe: Side | None
    difficulty: Flat | None = None
    outdone: tuple[Side, Trait, bool] | None = None  # a merit that lost, and whether on a tie
    used: list[tuple[Who, Effect]] = field(default_factory=list)
    costs: list[tuple[Who, int, str]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    damage_steps: int = 0
    maneuvered: bool = False
    raised_stakes: bool = False

    @property
    def defending(self) -> bool:
        """Players roll: an NPC's action against a PC is the PC's roll."""
        return bool(self.foe and self.foe.character.pc and not self.doer.character.pc)

    @property
    def roller(self) -> Side:
        return self.foe if self.foe and self.defending else self.doer

    @property
    def opponent(self) -> Side | None:
        return self.doer if self.defending else self.foe

    @property
    def sides(self) -> list[Side]:
        return [self.doer, self.foe] if self.foe else [self.doer]

    @property
    def simple(self) -> bool:
        return "simple" in self.attempt.manners

    def other(self, side: Side) -> Side | None:
        return self.foe if side is self.doer else self.doer

    def handful(self, prefix: str = "") -> list[Wanted]:
        own, other = self.roller, self.opponent or Side(Character("", ""), None, acting=False)
        pools = [
            ("d20", Pool.of(1, 20), 1),
            ("skill", own.skill_dice, 1),
            ("merit", Pool.of(own.merit_dice, 2), 1),
            ("bonus", own.bonus + other.penalty, 1),
            ("against_flaw", Pool.of(other.flaw_dice, 2), 1),
            ("against", other.skill_dice, -1),
            ("against_merit", Pool.of(other.merit_dice, 2), -1),
            ("flaw", Pool.of(own.flaw_dice, 2), -1),
            ("penalty", own.penalty + other.bonus, -1),
        ]
        return [Wanted(prefix + name, pool, sign) for name, pool, sign in pools if pool]

    def flats(self) -> tuple[Flat, ...]:
        against = [*(self.opponent.flats if self.opponent else ())]
        against += [self.difficulty] if self.difficulty else []
        return (*self.roller.flats, *(Flat(flat.label, -flat.amount) for flat in against))


@dataclass
class Hit:
    """The damage of an attack that landed, before it is thrown."""

    dice: Pool
    steps: int = 0
    luck: int = 0
    harmless: bool = False
    can_crit: bool = True
