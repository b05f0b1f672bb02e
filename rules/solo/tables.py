"""The player's own random tables: checking them, keeping them and rolling on them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from rules.core.dice import Pool, Throw
from rules.core.events import Event
from rules.core.notation import FATE, Piece
from rules.core.play import Play
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.story import RandomTable, Shelf
from rules.core.sums import Hand
from rules.core.system import Procedure, System
from rules.core.telling import Told, counted, listed

MOST_NESTED = 100
_DICE = (
    r"(?<![\w.])(?P<count>\d{0,4})d(?P<sides>\d{1,7})"
    r"(?:\s?(?P<op>[-+x×*])\s?(?P<by>\d{1,7})(?![d\d]))?\b"
)
_LINK = r"\[\[(?P<wiki>[^\[\]]+)\]\]|\[(?P<square>[^\[\]]+)\]|\{(?P<curly>[^{}]+)\}"
_OPS = {"+": "+", "-": "−"}


def _key(name: str) -> str:
    return (
        " ".join(re.findall(r"[^\W_]+", name.casefold()))
        .removeprefix("the ")
        .removesuffix(" table")
    )


def find(shelf: Shelf, name: str) -> RandomTable | None:
    """By its whole name, or by a part that only one table has."""
    wanted = _key(name)
    exact = [table for table in shelf.tables if _key(table.name) == wanted]
    partly = [table for table in shelf.tables if wanted and f" {wanted}" in f" {_key(table.name)}"]
    return exact[0] if exact else partly[0] if len(partly) == 1 else None


def _nested(shelf: Shelf) -> re.Pattern[str]:
    names = sorted((re.escape(table.name) for table in shelf.tables), key=len, reverse=True)
    said = rf"\broll (?:again )?on (?:the )?(?P<said>{'|'.join(names)})(?: table)?(?!\w)"
    return re.compile(f"{_LINK}|{said}|{_DICE}", re.I)


def _linked(shelf: Shelf, found: re.Match[str]) -> RandomTable | None:
    name = found["wiki"] or found["square"] or found["curly"] or found["said"] or ""
    return next((table for table in shelf.tables if _key(table.name) == _key(name)), None)


def _digits(dice: str) -> list[int]:
    """The sides of each die, where they are read as digits."""
    return [int(digit) for digit in dice[1:]] if dice[0] == "d" else []


def _pool(dice: str) -> tuple[Piece, int]:
    found = re.fullmatch(r"(\d+)d(\d+|F)([-+]\d+)?", dice)
    assert found
    fate = found[2] == FATE
    return Piece(FATE if fate else "d", int(found[1]), 0 if fate else int(found[2])), int(
        found[3] or 0
    )


def results(dice: str) -> list[int]:
    if sides := _digits(dice):
        return [int("".join(map(str, one))) for one in product(*(range(1, n + 1) for n in sides))]
    pool, added = _pool(dice)
    return list(range(pool.count * pool.faces[0] + added, pool.count * pool.faces[-1] + added + 1))


def _ranges(numbers: Sequence[int]) -> str:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    shown = [str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs]
    return listed(shown[:8] + ["more"] * (len(shown) > 8))


def flaws(table: RandomTable) -> Iterator[str]:
    possible = results(table.dice)
    held = dict.fromkeys(possible, 0)
    for row in table.rows:
        for number in range(max(row.low, possible[0]), min(row.high, possible[-1]) + 1):
            if number in held:
                held[number] += 1
    if gaps := [number for number, rows in held.items() if not rows]:
        yield f"{table.name} has a gap at {_ranges(gaps)}; such a roll is thrown again."
    if overlaps := [number for number, rows in held.items() if rows > 1]:
        yield f"{table.name} has an overlap at {_ranges(overlaps)}; the first row counts."
    if beyond := [
        row.low for row in table.rows if row.low > possible[-1] or row.high < possible[0]
    ]:
        yield f"{table.name} has rows that {table.dice} cannot reach: {_ranges(beyond)}."


def loops(shelf: Shelf, starts: Sequence[str]) -> Iterator[str]:
    pattern = _nested(shelf)
    leads = {
        table.name: {
            to.name
            for row in table.rows
            for found in pattern.finditer(row.text)
            if (to := _linked(shelf, found))
        }
        for table in shelf.tables
    }
    told: set[str] = set()
    for start in starts:
        paths, seen = [[start]], set[str]()
        while paths and start not in told:
            path = paths.pop(0)
            if start in leads[path[-1]]:
                told.update(path)
                yield (
                    f"There is a loop: {' → '.join([*path, start])}. "
                    f"A roll stops after {MOST_NESTED} tables."
                )
            paths += [[*path, name] for name in sorted(leads[path[-1]] - seen)]
            seen |= leads[path[-1]]


@dataclass(frozen=True)
class Shelved(Event, tag="solo.shelved"):
    table: RandomTable

    def apply(self, state: State) -> State:
        others = [
            table for table in state.shelf.tables if _key(table.name) != _key(self.table.name)
        ]
        return replace(state, shelf=Shelf((*others, self.table)))

    def tell(self) -> Iterator[Told]:
        table = self.table
        yield Told("change", f"Table {table.name}: {table.dice}, {counted(len(table.rows), 'row')}")


@dataclass(frozen=True)
class Shelve(Procedure, tag="tables"):
    tables: tuple[RandomTable, ...]
    replacing: bool = False

    def run(self, system: System, play: Play) -> None:
        for table in self.tables:
            if not self.replacing and any(
                _key(old.name) == _key(table.name) for old in play.state.shelf.tables
            ):
                raise Refusal(
                    f"There is already a table called {table.name}. Add --force to replace it."
                )
            if not any(
                row.low <= number <= row.high
                for number in results(table.dice)
                for row in table.rows
            ):
                raise Refusal(f"No row of {table.name} can come up on {table.dice}.")
            play.emit(Shelved(table))
            for flaw in flaws(table):
                play.remark(flaw)
        for loop in loops(play.state.shelf, [table.name for table in self.tables]):
            play.remark(loop)


@dataclass(frozen=True)
class TableRolled(Event, tag="solo.table"):
    table: str
    throw: Throw
    text: str

    def tell(self) -> Iterator[Told]:
        yield Told("roll", f"{self.table} {self.throw}", self.text)


@dataclass(frozen=True)
class RollOn(Procedure, tag="table"):
    name: str

    def run(self, system: System, play: Play) -> None:
        shelf = play.state.shelf
        if not (table := find(shelf, self.name)):
            known = (
                f"There are {listed(one.name for one in shelf.tables)}."
                if shelf.tables
                else "“/import FILE” adds one."
            )
            raise Refusal(f"There is no table called {self.name}. {known}")
        _Rolling(play).roll(table, ())


class _Rolling:
    def __init__(self, play: Play) -> None:
        self.play, self.shelf, self.rolls = play, play.state.shelf, 0
        self.pattern = _nested(self.shelf)

    def _throw(self, table: RandomTable) -> Throw:
        dice = self.play.dice
        dice.kept = {}
        if sides := _digits(table.dice):
            total = int("".join(str(dice.face(one)) for one in sides))
            return Throw("table", f"1{table.dice}", total, (total,))
        pool, added = _pool(table.dice)
        thrown = dice.throw("table", Pool.of(pool.count, len(pool.faces)))
        shift = pool.faces[0] - 1
        total = thrown.total + shift * pool.count + added
        return Throw("table", table.dice, total, tuple(face + shift for face in thrown.faces))

    def roll(self, table: RandomTable, within: tuple[str, ...]) -> str:
        self.rolls += 1
        if self.rolls > MOST_NESTED:
            loop = " → ".join([*dict.fromkeys(within), table.name])
            raise Refusal(f"That roll goes through more than {MOST_NESTED} tables: {loop}.")
        for _ in range(10_000):
            throw = self._throw(table)
            if row := next((row for row in table.rows if row.low <= throw.total <= row.high), None):
                text = self.pattern.sub(
                    lambda found: self._filled(found, (*within, table.name)), row.text
                )
                return self.play.emit(TableRolled(table.name, throw, text)).text
        raise Refusal(f"{table.name} is nearly all gaps. Import it again with more rows.")

    def _filled(self, found: re.Match[str], within: tuple[str, ...]) -> str:
        if table := _linked(self.shelf, found):
            return self.roll(table, within)
        inner = found["wiki"] or found["square"] or found["curly"]
        dice = re.fullmatch(_DICE, inner.strip(), re.I) if inner else found
        if not dice:
            return found[0]
        pieces = [Piece("d", int(dice["count"] or 1), int(dice["sides"]))]
        if dice["op"]:
            pieces += [Piece("n", int(dice["by"])), Piece(_OPS.get(dice["op"], "×"))]
        return f"{Hand(self.play.dice).roll(pieces)[0]} ({dice[0]})"
