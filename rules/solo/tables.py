"""The player's own random tables: checking them, keeping them and rolling on them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import count, product
from typing import Annotated

from pydantic import Field

from rules.core.dice import Pool, Throw
from rules.core.events import Event
from rules.core.notation import FATE, Piece
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import MOST_AT_ONCE, MOST_NUMBER, Refusal
from rules.core.state import State
from rules.core.story import Bundle, RandomTable, Row, Shelf
from rules.core.system import Procedure, System
from rules.core.telling import Told, counted, listed, minus
from rules.solo import entries
from rules.solo.entries import Links, key

MOST_NESTED = 100
DICE = re.compile(r"[1-9]\d{0,2}d(?:[1-9]\d{0,5}|F)(?:[-+]\d{1,7})?|d[1-9]{1,5}")
_MOST_THROWS = 10_000
_MOST_NAMED = 5
HOW_TO_ADD = "“new table Weather: rain, fog, clear” makes one, and “/import FILE” brings one in."


def called(shelf: Shelf, name: str) -> RandomTable | None:
    return next((table for table in shelf.tables if key(table.name) == key(name)), None)


def matching(shelf: Shelf, part: str) -> list[RandomTable]:
    return [table for table in shelf.tables if part and f" {key(part)}" in f" {key(table.name)}"]


def find(shelf: Shelf, name: str) -> RandomTable | None:
    """By its whole name, or by a part that only one table has."""
    partly = matching(shelf, name)
    return called(shelf, name) or (partly[0] if len(partly) == 1 else None)


def nearest(shelf: Shelf, name: str) -> list[str]:
    names = {key(table.name): table.name for table in shelf.tables}
    partly = [table.name for table in matching(shelf, name)]
    return partly or [names[one] for one in get_close_matches(key(name), names, 3, 0.7)]


def unknown(shelf: Shelf, name: str) -> Refusal:
    if near := nearest(shelf, name):
        more = [f"one of {len(near) - _MOST_NAMED} more"] * (len(near) > _MOST_NAMED)
        hint = f"Did you mean {listed(near[:_MOST_NAMED] + more, 'or')}?"
    elif len(shelf.tables) > _MOST_NAMED:
        hint = f"“list tables” shows the {len(shelf.tables)} that there are."
    else:
        hint = f"You have {listed(one.name for one in shelf.tables)}." * bool(shelf.tables)
    return Refusal(f"There is no table called {name}. {hint or HOW_TO_ADD}")


def with_shared(shelf: Shelf, shared: Sequence[Bundle]) -> Shelf:
    """A campaign's own tables, and the shared ones whose names it has not taken."""
    among = {key(table.name): table for table in shelf.tables}
    for table in [bundle[0] for bundle in shared] + [one for bundle in shared for one in bundle]:
        among.setdefault(key(table.name), table)
    return replace(shelf, tables=tuple(among.values()))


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
    links = Links(shelf.tables)
    leads = {table.name: {to.name for to in links.of(table)} for table in shelf.tables}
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
        others = [one for one in state.shelf.tables if key(one.name) != key(self.table.name)]
        return replace(state, shelf=replace(state.shelf, tables=(*others, self.table)))

    def tell(self) -> Iterator[Told]:
        table = self.table
        yield Told("change", f"Table {table.name}: {table.dice}, {counted(len(table.rows), 'row')}")


def _told_apart(play: Play, tables: Sequence[RandomTable]) -> Iterator[RandomTable]:
    """Namesakes that come together, such as "jobs" and "Jobs", are numbered."""
    taken, seen = {key(table.name) for table in tables}, set[str]()
    for table in tables:
        if key(name := table.name) in seen:
            name = next(one for n in count(2) if key(one := f"{table.name} {n}") not in taken)
            taken.add(key(name))
            play.remark(f"Another table is called {table.name}, so this one is {name}.")
        seen.add(key(name))
        yield replace(table, name=name)


@dataclass(frozen=True)
class Shelve(Procedure, tag="tables"):
    tables: tuple[RandomTable, ...]
    replacing: bool = False

    def run(self, system: System, play: Play) -> None:
        names = []
        for table in _told_apart(play, self.tables):
            if not self.replacing and called(play.state.shelf, table.name):
                raise Refusal(
                    f"There is already a table called {table.name}. Add --force to replace it."
                )
            if not any(_row(table, number) for number in results(table.dice)):
                raise Refusal(f"No row of {table.name} can come up on {table.dice}.")
            names.append(play.emit(Shelved(table)).table.name)
            for flaw in flaws(table):
                play.remark(flaw)
        for loop in loops(play.state.shelf, names):
            play.remark(loop)


@dataclass(frozen=True)
class TableRolled(Event, tag="solo.table"):
    table: str
    throw: Throw
    text: str
    modified: bool = False

    def tell(self) -> Iterator[Told]:
        total = f" = {minus(self.throw.total)}" * self.modified
        yield Told("roll", f"{self.table} {self.throw}{total}", self.text)


@dataclass(frozen=True)
class TableOrder(Procedure):
    """The rules read no file, so the shared tables are handed in. They are not stored with it."""

    name: str
    shared: Annotated[tuple[Bundle, ...], Field(exclude=True)] = field(default=(), kw_only=True)

    def reading(self) -> Json:
        return {"kind": self.tag, "table": self.name}


@dataclass(frozen=True)
class RollOn(TableOrder, tag="table"):
    modifier: int = 0
    times: int = 1
    distinct: bool = False

    def run(self, system: System, play: Play) -> None:
        shelf = with_shared(play.state.shelf, self.shared)
        if not (table := find(shelf, self.name)):
            raise unknown(shelf, self.name)
        self._check(table)
        # A shared table's links lead to the tables that came with it, before any namesakes here.
        borrowed = table not in play.state.shelf.tables
        bundle = next((one for one in self.shared if borrowed and table in one), ())
        links, seen = Links((*bundle, *shelf.tables)), set[str]()
        for _ in range(self.times):
            rolling = _Rolling(play, links)
            throw, row = rolling.row(table, self.modifier, seen if self.distinct else ())
            seen.add(row.text)
            text = rolling.filled(row, (table.name,))
            play.emit(TableRolled(table.name, throw, text, modified=bool(self.modifier)))

    def _check(self, table: RandomTable) -> None:
        if not 1 <= self.times <= MOST_AT_ONCE:
            raise Refusal(f"A table can be rolled 1 to {MOST_AT_ONCE} times at once.")
        if abs(self.modifier) > MOST_NUMBER:
            raise Refusal(f"A modifier can be {MOST_NUMBER:,} at most.")
        if self.distinct and self.times > (rows := len({row.text for row in table.rows})):
            raise Refusal(
                f"{table.name} has only {counted(rows, 'different row')}, "
                f"so {self.times} rolls would repeat."
            )


def _row(table: RandomTable, number: int) -> Row | None:
    return next((row for row in table.rows if row.low <= number <= row.high), None)


def _within_its_ends(table: RandomTable, total: int, modifier: int) -> int:
    if _digits(table.dice):  # no row of a d66 is 17, so 16 + 1 goes on to 21
        onward = [one for one in results(table.dice) if (one - total) * modifier >= 0]
        total = min(onward, key=lambda one: abs(one - total), default=total)
    return min(max(total, min(row.low for row in table.rows)), max(row.high for row in table.rows))


class _Rolling:
    """One roll, with all the tables that it leads to."""

    def __init__(self, play: Play, links: Links) -> None:
        self.play, self.links, self.rolls = play, links, 1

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

    def row(
        self, table: RandomTable, modifier: int = 0, seen: Collection[str] = ()
    ) -> tuple[Throw, Row]:
        for _ in range(_MOST_THROWS):
            throw = self._throw(table)
            number = throw.total + modifier
            if modifier:
                throw = replace(throw, dice=f"{throw.dice}{modifier:+}", total=number)
                number = _within_its_ends(table, number, modifier)
            if (row := _row(table, number)) and row.text not in seen:
                return throw, row
        if seen:
            raise Refusal(f"That roll reaches only {counted(len(seen), 'row')} of {table.name}.")
        raise Refusal(f"That roll finds only gaps in {table.name}. Give it more rows.")

    def filled(self, row: Row, within: tuple[str, ...]) -> str:
        return self.links.pattern.sub(lambda found: self._part(found, within), row.text)

    def _part(self, found: re.Match[str], within: tuple[str, ...]) -> str:
        if not (table := self.links.target(found)):
            return entries.thrown(found, self.play.dice)
        self.rolls += 1
        if self.rolls > MOST_NESTED:
            loop = " → ".join([*dict.fromkeys(within), table.name])
            raise Refusal(f"That roll goes through more than {MOST_NESTED} tables: {loop}.")
        throw, row = self.row(table)
        text = self.filled(row, (*within, table.name))
        return self.play.emit(TableRolled(table.name, throw, text)).text
