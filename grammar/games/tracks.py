"""Sentences that give someone a track, set a size for everyone, or open a thread with a rank."""

import re

from grammar.line import Found, Line
from grammar.notebook.holders import people
from grammar.notebook.sentences import retagged
from grammar.parsing.earley import Node, Span, parser
from grammar.parsing.tagged import Tagged
from rules.core.actions import Action, Attempt
from rules.core.edits import Change, Edit, HouseRule
from rules.core.refusal import MOST_NUMBER, Refusal
from rules.games.game import Game
from rules.games.written import Written
from rules.solo.threads import ThreadMove

_SIGNS = ("track", "meter", "gauge", "max", "maximum", "cap", "capped", "caps", "maxes")


def read(line: Line) -> Found:
    system = line.scope.system
    game = system.game if isinstance(system, Written) else Game()
    kinds = game.progress.kinds
    vowing = kinds and any(
        word.among("swear", "vow", "pledge", *kinds) for word in line.tagged.words
    )
    if not (vowing or line.tagged.says(*_SIGNS)) or line.asking.asked:
        return None
    tagged = retagged(line, "tracks")
    for at, word in enumerate(tagged.words):
        iron = tagged.key(at - 1) == "iron"
        tagged.add(Span("KIND_OF", at - iron, at + 1, word.key, 20) if word.key in kinds else None)
        tagged.add(
            Span("RANK", at, at + 1, word.key, 20) if word.key in game.progress.ranks else None
        )
    tree = parser("games/tracks").parse(tagged.cells)
    if not (tree and (node := tree.node())):
        return None
    if node.name in ("sworn", "opened"):
        return _thread(node, tagged, line, game) if kinds else None
    return _track(node, tagged, line)


def _track(node: Node, tagged: Tagged, line: Line) -> Found:
    named, size, holders = node.node("named"), node.value("NUMBER") or 0, node.node("holders")
    assert named
    units = line.scope.wording.vocabulary.units
    said = tagged.text(named.start, named.end).lower()
    tracks = {unit.track.lower(): unit.track for unit in units.values() if unit.track}
    name = tracks.get(said) or tracks.get(f"{said}s") or said
    if size > MOST_NUMBER or not (size or node.name == "removed"):
        raise Refusal(f"A track has 1 to {MOST_NUMBER:,} boxes.")
    if holders and not holders.span("ALL_PCS"):
        return [Edit(who, (Change("new_track", name, size),)) for who in people(holders, line)]
    if f"max {name}" in line.scope.system.settings:
        return HouseRule("setting", f"max {name}", str(size))
    meant = name in tracks.values() or node.span("TRACK") or tagged.spans("HOUSE_RULE")
    return bool(meant) and HouseRule("track", name, str(size))


def _thread(node: Node, tagged: Tagged, line: Line, game: Game) -> Found:
    name = tagged.rest(next(node.spans("REST")).start).strip(':, ."“”')
    kind, rank = node.value("KIND_OF"), node.value("RANK")
    ranks = "|".join(map(re.escape, game.progress.ranks))
    if last := re.search(rf"(?i)\s*[(,] *(?:rank:? )?({ranks})\)?$", name):
        name, rank = name[: last.start()], last[1].lower()
    promised = re.match(r"(?i)(?:on [^,]{1,30}?,? )?(?:to|that) (.+)", name)
    swearing = [
        move for move in game.moves.values() if move.opens in (kind or move.opens,) and move.opens
    ]
    if not name or (node.name == "sworn" and not (swearing and (kind or promised))):
        return None
    kind = kind or swearing[0].opens
    name = promised[1] if promised and swearing else f"{kind} {name}" if promised else name
    found: list[Action] = [ThreadMove("open", name, game.progress.thread(name, kind, rank))]
    if not rank:
        line.people.guess("rank", game.progress.usual)
    for who in people(node.node("holders"), line)[:1]:
        roll = Attempt("move", who, move=swearing[0].name, thread=name, manners=("called",))
        found += filter(None, [line.scope.system.complete(line.scope.state, roll, ())])
    return found
