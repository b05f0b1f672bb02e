"""How labelled lines are read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grammar import reader
from grammar.cast.scope import Scope
from grammar.line import Line
from grammar.model import ranking
from grammar.model.opinion import Model
from grammar.parsing.tagging import tag
from grammar.reading import Reading
from grammar.training import corpus
from grammar.training.corpus import Row, fits
from rules.core.actions import Note, Query
from rules.core.records import Json
from rules.core.refusal import Refusal
from rules.solo.oracle import Oracle

VERDICTS = ("right", "offered", "asked", "missed", "wrong", "nagged")
JUDGES = ("both", "grammar", "model", "bold", "careful")


def fields(row: Row, reading: Reading) -> list[Json]:
    return [row.scope.system.fields(row.scope.state, action) for action in reading.actions]


def is_right(row: Row, reading: Reading) -> bool:
    if reading.question or reading.refusal:
        return bool(reading.question) and not row.expect
    read = fields(row, reading) or [{"kind": "note"}]
    return any(
        len(some) == len(row.expect) > 0 and all(map(fits, some, row.expect))
        for some in (read, [one for one in read if one["kind"] != "note"])
    )


def verdicts(row: Row, reading: Reading) -> list[str]:
    """Offered: nothing happens, but a suggestion is right. Nagged: mere talk drew one."""
    nagged = ["nagged"] * (bool(reading.suggestions) and is_right(row, Reading()))
    if is_right(row, reading):
        return ["right", *nagged]
    if not all(isinstance(one, Note | Query | Oracle) for one in reading.actions):
        return ["wrong"]
    if any(is_right(row, one) for one in reading.suggestions):
        return ["offered"]
    return ["asked" if reading.question else "missed", *nagged]


def _with_nerve(scope: Scope, nerve: str) -> Scope:
    house = replace(scope.state.house, settings={**scope.state.house.settings, "reading": nerve})
    return replace(scope, state=replace(scope.state, house=house))


def open_line(row: Row, model: Model | None) -> Line | None:
    line = Line(tag(row.line, row.scope), row.scope, {}, reader.read, model)
    try:
        return None if reader.closed(line) else line
    except Refusal:
        return None


def read(row: Row, model: Model | None, judges: str = "both") -> Reading:
    try:
        if judges == "model" and (line := open_line(row, model)):
            found = ranking.contenders(line, Reading())
            return max(found, key=lambda one: one.chance).reading if found else Reading()
        scope = _with_nerve(row.scope, judges) if judges in ranking.SURE else row.scope
        return reader.read(row.line, scope, model=None if judges == "grammar" else model)
    except Refusal as refusal:
        return Reading(refusal=str(refusal))


def _brief(actions: Iterable[Json]) -> str:
    return "; ".join(" ".join(map(str, one.values())) for one in actions)


def report(files: Sequence[Path], model: Model, judges: str, *, misses: bool) -> Iterator[str]:
    tallies: dict[str, Counter[str]] = {"all": Counter()}
    for row in (row for path in files for row in corpus.rows(path)):
        found = verdicts(row, reading := read(row, model, judges))
        talk = "talk" if is_right(row, Reading()) else "not talk"
        for group in ("all", f"- {talk}", f"in {row.scope.system.name}", f"as {row.register}"):
            tallies.setdefault(group, Counter()).update(["lines", *found])
        if misses and found[0] != "right":
            got = reading.question.text if reading.question else _brief(fields(row, reading))
            yield f"{found[0]}: {row.line} || {_brief(row.expect)} || {got or reading.refusal[:40]}"
    for group, tally in sorted(tallies.items()):
        shares = (f"{tally[name] / tally['lines']:6.1%} {name}" for name in VERDICTS)
        yield f"{group:12}{tally['lines']:6} {' '.join(shares)}"
