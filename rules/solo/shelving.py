"""The upkeep of random tables: making, extending, cutting, deleting and sharing them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.core.events import Event
from rules.core.play import Play
from rules.core.refusal import LONGEST_NAME, Refusal
from rules.core.state import State
from rules.core.story import Bundle, Loan, RandomTable, Row
from rules.core.system import System
from rules.core.telling import Told, counted, listed, minus
from rules.solo import tables
from rules.solo.entries import Links, key
from rules.solo.tables import Shelve, TableOrder

HIGHEST_ROW = 10_000


def numbers(row: Row) -> str:
    """An open end is stored as a number that no dice reach."""
    if row.high >= HIGHEST_ROW > row.low:
        return f"{minus(row.low)}+"
    if row.low <= -HIGHEST_ROW:
        return f"{minus(row.high)} or less"
    return minus(row.low) if row.low == row.high else f"{minus(row.low)}–{minus(row.high)}"


def _sides(table: RandomTable) -> int | None:
    """Of a table on one plain die, which can grow and shrink with its rows."""
    found = re.fullmatch(r"1d(\d+)", table.dice)
    return int(found[1]) if found and all(row.low <= int(found[1]) for row in table.rows) else None


@dataclass(frozen=True)
class Unshelved(Event, tag="solo.unshelved"):
    name: str

    def apply(self, state: State) -> State:
        others = tuple(table for table in state.shelf.tables if table.name != self.name)
        return replace(state, shelf=replace(state.shelf, tables=others))

    def tell(self) -> Iterator[Told]:
        yield Told("change", f"Table {self.name} is deleted")


@dataclass(frozen=True)
class Lent(Event, tag="solo.lent"):
    loan: Loan

    def apply(self, state: State) -> State:
        return replace(state, shelf=replace(state.shelf, loans=(*state.shelf.loans, self.loan)))

    def tell(self) -> Iterator[Told]:
        table, *linked = self.loan.after or self.loan.before
        if not self.loan.after:
            yield Told("change", f"Table {table.name} is no longer shared")
            return
        along = f", along with {listed(one.name for one in linked)}" * bool(linked)
        anew = ", in place of the earlier one" * bool(self.loan.before)
        yield Told("change", f"Table {table.name} is shared by all your campaigns{along}{anew}")


@dataclass(frozen=True)
class Upkeep(TableOrder):
    """It changes a table, so it needs the whole name."""

    def table(self, play: Play) -> RandomTable:
        shelf = tables.with_shared(play.state.shelf, self.shared)
        if not (table := tables.called(shelf, self.name)):
            raise tables.unknown(shelf, self.name)
        return table

    def bundle(self) -> Bundle:
        return next((one for one in self.shared if key(one[0].name) == key(self.name)), ())

    def change(self, system: System, play: Play, changed: RandomTable) -> None:
        """Shared copies follow the campaign's own table for as long as they have been alike."""
        own = tables.called(play.state.shelf, self.name)
        Shelve((changed,), replacing=True).run(system, play)
        if not own:
            play.remark("This campaign now has its own copy; the shared table is as it was.")
        for bundle in (one for one in self.shared if own in one):
            if bundle[0] == own or bundle[0] in play.state.shelf.tables:
                Share(bundle[0].name, shared=self.shared).run(system, play)


@dataclass(frozen=True)
class MakeTable(Upkeep, tag="make_table"):
    dice: str
    rows: tuple[Row, ...]

    def run(self, system: System, play: Play) -> None:
        if len(self.name) > LONGEST_NAME:
            raise Refusal(f"A table's name can have {LONGEST_NAME} characters at most.")
        if old := tables.called(play.state.shelf, self.name):
            raise Refusal(
                f"There is already a table called {old.name}. Add to it, or delete it first."
            )
        Shelve((RandomTable(self.name, self.dice, self.rows),)).run(system, play)


@dataclass(frozen=True)
class AddRows(Upkeep, tag="add_rows"):
    texts: tuple[str, ...] = ()  # each takes the first number that is free
    rows: tuple[Row, ...] = ()

    def run(self, system: System, play: Play) -> None:
        table = self.table(play)
        for row in self.rows:
            table = _with(play, table, row)
        for text in self.texts:
            number = _first_free(table)
            table = _with(play, table, Row(number, number, text))
        self.change(system, play, table)


def _first_free(table: RandomTable) -> int:
    possible, reach = tables.results(table.dice), -HIGHEST_ROW
    rows = sorted(table.rows, key=lambda row: row.low, reverse=True)
    for number in possible:
        while rows and rows[-1].low <= number:
            reach = max(reach, rows.pop().high)
        if number > reach:
            return number
    if not _sides(table):
        raise Refusal(f"Every result of {table.dice} has a row in {table.name}. Remove one first.")
    return possible[-1] + 1


def _with(play: Play, table: RandomTable, new: Row) -> RandomTable:
    rows, dice, sides = table.rows, table.dice, _sides(table)
    if sides and new.high > sides:
        rows = tuple(replace(row, high=min(row.high, sides)) for row in rows)
        dice = f"1d{new.low if new.high == HIGHEST_ROW else new.high}"
    if old := next((row for row in rows if row.low <= new.high and new.low <= row.high), None):
        raise Refusal(f"{table.name} has “{old.text}” at {numbers(old)}. Remove that first.")
    play.say("change", f"Added {numbers(new)}: {new.text}")
    after = next((at for at, row in enumerate(rows) if row.low > new.low), len(rows))
    return replace(table, dice=dice, rows=(*rows[:after], new, *rows[after:]))


@dataclass(frozen=True)
class RemoveRow(Upkeep, tag="remove_row"):
    row: str  # its words, or a number that rolls it

    def run(self, system: System, play: Play) -> None:
        table = self.table(play)
        gone = self._meant(table)
        rows = tuple(row for row in table.rows if row is not gone)
        if not rows:
            raise Refusal(f"That is the only row of {table.name}. Delete the table instead.")
        play.say("change", f"Removed {numbers(gone)}: {gone.text}")
        self.change(system, play, _closed_up(replace(table, rows=rows), gone))

    def _meant(self, table: RandomTable) -> Row:
        said = key(self.row)
        found = [row for row in table.rows if key(row.text) == said][:1]
        if re.fullmatch(r"-?\d{1,9}", self.row):
            found = [row for row in table.rows if row.low <= int(self.row) <= row.high][:1]
        elif not found:
            found = [row for row in table.rows if f" {said} " in f" {key(row.text)} "]
        if len(found) > 1:
            rows = counted(len(found), "row")
            raise Refusal(f"{rows} of {table.name} have “{self.row}”. Give the number of one.")
        if not found:
            raise Refusal(f"{table.name} has no row “{self.row}”.")
        return found[0]


def _closed_up(table: RandomTable, gone: Row) -> RandomTable:
    """A plain die loses the row's faces. Other dice keep their odds, and are left with a gap."""
    sides = _sides(table) or 0
    width = min(gone.high, sides) - max(gone.low, 1) + 1
    if width < 1 or any(row.low <= gone.high and gone.low <= row.high for row in table.rows):
        return table
    rows = tuple(
        Row(row.low - width, min(row.high, sides) - width, row.text) if row.low > gone.low else row
        for row in table.rows
    )
    return replace(table, dice=f"1d{sides - width}", rows=rows)


@dataclass(frozen=True)
class DeleteTable(Upkeep, tag="delete_table"):
    def run(self, system: System, play: Play) -> None:
        table, own = self.table(play), play.state.shelf.tables
        stop = f"“stop sharing {table.name}”"
        if table not in own:
            raise Refusal(f"{table.name} is a shared table, not this campaign's. Say {stop}.")
        links = Links(own)
        play.emit(Unshelved(table.name))
        if self.bundle():
            play.remark(f"The shared one stays, until you say {stop}.")
        elif leading := [one.name for one in own if one != table and table in links.of(one)]:
            play.remark(f"It is still named in {listed(leading)}.")


@dataclass(frozen=True)
class Share(Upkeep, tag="share_table"):
    def run(self, system: System, play: Play) -> None:
        table = self.table(play)
        links = Links(tables.with_shared(play.state.shelf, self.shared).tables)
        if table in play.state.shelf.tables and (bundle := links.reached(table)) != self.bundle():
            play.emit(Lent(Loan(self.bundle(), bundle)))
        else:
            play.remark(f"{table.name} is shared already.")


@dataclass(frozen=True)
class Unshare(Upkeep, tag="unshare_table"):
    def run(self, system: System, play: Play) -> None:
        table, bundle = self.table(play), self.bundle()
        if not bundle:
            heads = listed(one[0].name for one in self.shared if table in one)
            why = f"is shared only as a link of {heads}" if heads else "is not shared"
            raise Refusal(f"{table.name} {why}.")
        play.emit(Lent(Loan(bundle, ())))
        # The campaign that it came from may be gone, and this the last copy.
        if not tables.called(play.state.shelf, self.name):
            kept = tuple(one for one in bundle if not tables.called(play.state.shelf, one.name))
            play.remark("This campaign keeps a copy.")
            Shelve(kept).run(system, play)
