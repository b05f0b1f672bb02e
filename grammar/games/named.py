"""Lines that a written game's own names would otherwise lose: new stats, titles and percentages."""

import re
from dataclasses import replace

from grammar.cast.scope import Wording
from grammar.line import Found, Line
from rules.core.actions import Attempt
from rules.core.edits import Create, Edit
from rules.games.written import Written

_BEFORE_RATINGS = ("with", "has", "have", ":")


def new_stats(line: Line) -> Found:
    """As in "new pc Ash with STR 14, Luck -1", where the sheets bring their own stats."""
    scope, tagged = line.scope, line.tagged
    if not (isinstance(scope.system, Written) and scope.system.game.open_stats):
        return None
    first = next((at for at, word in enumerate(tagged.words) if word.key in _BEFORE_RATINGS), None)
    fresh = {
        word.text: ""
        for at, word in enumerate(tagged.words)
        if first is not None and at > first and word.capital and word.kind == "word"
        if tagged.has(at + 1 + (tagged.key(at + 1) in ("+", "-", ":", "=")), "NUMBER")
        if not tagged.has(at, "SKILL", "NAME", "UNIT", "RATED")
    }
    house = scope.state.house
    if fresh.keys() <= (house.skills or {}).keys():
        return None
    house = replace(house, skills={**(house.skills or {}), **fresh})
    state, wording = replace(scope.state, house=house), Wording(scope.system, house)
    reading = line.read(tagged.line, replace(scope, state=state, wording=wording), line.hints)
    return all(isinstance(one, Create | Edit) for one in reading.actions) and reading


def title(line: Line) -> Found:
    """With the game's own capitals, "End the Fight" is the move and not the order."""
    scope, tagged = line.scope, line.tagged
    titled = (s for s in tagged.spans("MOVE") if tagged.text(s.start, s.end) == s.value)
    move = next((s for s in titled if " " in s.value and tagged.has(s.start, "ORDER")), None)
    if not (move and scope.wording.vocabulary.cues) or line.asking.asked:
        return None
    names = tagged.spans("NAME")
    before = line.people.known([one for one in names if one.end <= move.start], "doer")
    after = line.people.known([one for one in names if one.start >= move.end], "other")
    actor = before[0] if before else line.people.implied_doer(after)
    roll = Attempt("move", actor, next(iter(after), None), move=move.value, manners=("called",))
    return scope.system.complete(scope.state, roll, ())


def percentages(line: Line) -> Found:
    """As in "Dodge 40%", on a sheet."""
    plain = re.sub(r"(?<=\d)%", "", line.tagged.line)
    if plain == line.tagged.line or not isinstance(line.scope.system, Written):
        return None
    reading = line.read(plain, line.scope, line.hints)
    return all(isinstance(one, Create | Edit) for one in reading.actions) and reading
