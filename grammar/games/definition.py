"""A game file's data, checked, as a game."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from grammar.games import rolls
from grammar.games.formulas import Names, band, formula
from grammar.games.sections import Entry
from rules.core.records import Json
from rules.core.refusal import LONGEST_NAME, MOST_NUMBER, MOST_RATING
from rules.core.story import RandomTable, Row
from rules.core.tracks import size_of
from rules.games.formulas import CONDITIONS
from rules.games.game import Ailment, Game, Gauge, Progress, TraitKind
from rules.games.written import MOST_STAT
from rules.solo import tables

MOST_WORTHS, MOST_WORTH_TRACKS = 6, 3
_KEYS = (
    *("name", "credit", "creation", "stats", "open_stats", "skills", "values", "tracks"),
    *("resources", "conditions", "traits", "rolls", "moves", "difficulties", "initiative"),
    *("npcs_roll", "templates", "progress", "tables", "topics"),
)


def read(data: Json) -> Game:
    top = Entry(data).only(*_KEYS)
    name = top["name"].text(most=LONGEST_NAME) or top.refuse('It needs a name = "…" at the top.')
    game = _sheet(top, Game(name, top["credit"].text(), top["creation"].text()))
    numbers = (*game.stats, *game.skills, *game.gauges, *game.values, CONDITIONS)
    said = {
        way: name
        for name, gauge in game.gauges.items()
        for way in (*gauge.words, name.removesuffix("s"), name)
    }
    boxed = sorted(
        (one for one in game.gauges.values() if not one.resource), key=lambda g: not g.vital
    )
    moves = dict(top["moves"].named())
    names = Names(numbers, said, boxed[0].name if boxed else "", game.conditions, moves)
    own = {name: rolls.roll(name, entry, names) for name, entry in top["rolls"].named()}
    boosts = [boost.name for roll in own.values() for boost in roll.boosts]
    beaten = any(roll.difficulty or roll.opposed or roll.under for roll in own.values())
    first = top["initiative"]
    game = replace(
        game,
        rolls=own,
        progress=_progress(top["progress"]),
        traits={kind.lower(): _trait(one, boosts) for kind, one in top["traits"].named()},
        difficulties={level.lower(): one.number(0) for level, one in top["difficulties"].named()},
        initiative=formula(first, numbers, rolled=True) if first else None,
        npcs_roll=top["npcs_roll"].truth(beaten),
        templates={kind.lower(): _template(one, game) for kind, one in top["templates"].named()},
        tables=tuple(_table(title, entry) for title, entry in top["tables"].named()),
        topics={title: entry.text() for title, entry in top["topics"].named()},
    )
    return replace(game, moves={n: rolls.move(n, one, names, game) for n, one in moves.items()})


def _sheet(top: Entry, game: Game) -> Game:
    """A value can use the values above it, so that none goes round in a circle."""
    stats, skills = ({n: one.text() for n, one in top[key].named()} for key in ("stats", "skills"))
    tracks, resources, derived = (dict(top[k].named()) for k in ("tracks", "resources", "values"))
    every = Counter(n.casefold() for n in (*stats, *skills, *tracks, *resources, *derived))
    if twice := next((name for name, count in every.items() if count > 1), None):
        top.refuse(f"“{twice}” names two things among the stats, skills, values and tracks.")
    known, values = [*stats, *skills, CONDITIONS], {}
    for name, entry in derived.items():
        values[name] = formula(entry, (*known, *tracks, *resources))
        known.append(name)
    counted = (*tracks, *resources)
    gauges = {
        name: _gauge(name, entry, known, counted, resource=name in resources)
        for name, entry in (tracks | resources).items()
    }
    if sum(bool(one.worths) for one in gauges.values()) > MOST_WORTH_TRACKS:
        top["tracks"].refuse(f"At most {MOST_WORTH_TRACKS} tracks can have boxes.")
    conditions = {name.lower(): _ailment(one, counted) for name, one in top["conditions"].named()}
    game = replace(game, stats=stats, skills=skills, values=values, gauges=gauges)
    return replace(
        game, conditions=conditions, open_stats=top["open_stats"].truth(not (stats or skills))
    )


def _gauge(
    name: str, entry: Entry, known: Collection[str], counted: tuple[str, ...], *, resource: bool
) -> Gauge:
    own = ("min",) if resource else ("out", "boxes", "overflow")
    entry = entry.shorthand("start" if resource else "max")
    entry.only("max", "start", "refills", "words", "npcs", *own)
    worths = sorted({one.number(1, 1) for one in entry["boxes"].each()})
    if entry["boxes"] and not len(worths) == len(entry["boxes"].each()) in range(
        2, MOST_WORTHS + 1
    ):
        entry["boxes"].refuse(
            f"List 2 to {MOST_WORTHS} different worths. For a plain size, use max."
        )
    if not (resource or worths or entry["max"]):
        entry.refuse('It needs a size, as in max = "4 + Grit".')
    return Gauge(
        name,
        resource,
        formula(entry["max"] or Entry(len(worths) or MOST_NUMBER), known),
        formula(entry["start"], known) if entry["start"] else None,
        entry["min"].number(0, most=0),
        entry["out"].truth(name == counted[0] and not (resource or worths or entry["start"])),
        tuple(worths),
        entry["refills"].among(("scene", "session"), "when a track refills"),
        entry["overflow"].among([one for one in counted if one != name], "another track"),
        tuple(entry["words"].names()),
        entry["npcs"].truth(not resource),
    )


def _ailment(entry: Entry, counted: Collection[str]) -> Ailment:
    entry = entry.shorthand("text").only("modifier", "lasts", "blocks", "text")
    return Ailment(
        entry["modifier"].number(0, -MOST_RATING, MOST_RATING),
        bool(entry["lasts"].among(("scene",), "how long a condition lasts")),
        entry["blocks"].among(counted, "a track or resource"),
        entry["text"].text(),
    )


def _trait(entry: Entry, boosts: Collection[str]) -> TraitKind:
    entry = entry.shorthand("adds").only("adds", "boost", "words")
    boost = entry["boost"].among(boosts, "a boost of a roll")
    return TraitKind(entry["adds"].number(0), boost, tuple(entry["words"].names()))


def _template(entry: Entry, game: Game) -> dict[str, int]:
    known = (*game.stats, *game.skills, *game.values, *game.gauges)
    found = {}
    for said, one in entry.items():
        name = Entry(said, one.path).among(known, "a number of the game's sheets")
        found[size_of(name) if name in game.gauges else name] = one.number(0, -MOST_STAT, MOST_STAT)
    return found


def _progress(entry: Entry) -> Progress:
    entry.only("boxes", "ticks", "ranks", "usual", "kinds")
    ranks = {rank.lower(): one.number(1, 1) for rank, one in entry["ranks"].named()}
    if entry and not ranks:
        entry.refuse(
            "It needs ranks, each with the ticks of one mark, as in { easy = 2, hard = 1 }."
        )
    usual = entry["usual"].among(ranks, "a rank", next(iter(ranks), ""))
    kinds = tuple(kind.lower() for kind in entry["kinds"].names()) or ("vow",) * bool(ranks)
    return Progress(entry["boxes"].number(10, 1), entry["ticks"].number(1, 1), ranks, usual, kinds)


def _table(name: str, entry: Entry) -> RandomTable:
    entry = entry.shorthand("rows").only("dice", "rows")
    listed, dice = isinstance(entry["rows"].value, list), entry["dice"].text().lower()
    dice = dice if dice == "d66" else re.sub("^d", "1d", dice)
    if dice and not re.fullmatch(r"d66|[1-9]d[1-9]\d{0,2}", dice):
        entry["dice"].refuse('Give plain dice, as in "2d6" or "d66".')
    if listed:
        texts = [one.text() for one in entry["rows"].each()]
        faces = tables.results(dice := dice or f"1d{len(texts)}")
        if not texts or len(faces) != len(texts):
            entry["rows"].refuse(
                f"There are {len(texts)} rows for the {len(faces)} results of {dice}."
            )
        return RandomTable(name, dice, tuple(map(Row, faces, faces, texts)))
    faces, rows = tables.results(dice or entry.refuse("With ranges, it needs dice.")), []
    for said, one in entry["rows"].items():
        within = band(Entry(said, one.path), ())
        held = [face for face in faces if within.holds(face, {})] or one.refuse(
            f"{dice} cannot come to that."
        )
        rows.append(Row(held[0], held[-1], one.text()))
    table = RandomTable(name, dice, tuple(rows))
    for flaw in tables.flaws(table):
        entry.refuse(f"{flaw.partition(';')[0]}.")
    return table
