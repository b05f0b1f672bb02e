"""Conditions that are put on someone, and ended."""

from collections.abc import Callable
from dataclasses import replace

from grammar.amounts import dice
from grammar.line import Found, Line
from grammar.notebook.holders import people
from grammar.parsing.earley import Node
from rules.notebook import conditions
from rules.notebook.conditions import Afflict, Cure

_SAME_ROOT = 5  # letters that "poison" shares with "poisoned", and "blindness" with "blinded"


def _name(state: Node, line: Line) -> str:
    return str(state.value("AILMENT") or line.tagged.text(state.start, state.end).lower())


def _is_meant(node: Node, line: Line) -> bool:
    """Any word will do with a duration, and a feeling with a "now" or a modifier."""
    states, tagged = node.nodes("state"), line.tagged
    timed = bool(
        node.node("rounds", "ongoing") or node.span("ALL_SCENE", "NEXT_TURN")
    ) or tagged.says("condition")
    stated = bool(node.node("modifier")) or node.value("BECOMES") == "stated"
    the_game_s_own = any(tagged.has(one.start, "OPTION", "ORDER", "FLAG", "UNIT") for one in states)
    known = all(one.span("AILMENT") or (stated and one.span("MOOD")) for one in states)
    return (timed or known) and not the_game_s_own


def _with_effects(condition: Afflict, node: Node, line: Line) -> Afflict:
    if modifier := node.node("modifier"):
        condition = replace(
            condition, modifier=int(modifier.value("SIGN")) * modifier.value("NUMBER")
        )
    if node.span("UNTIL"):
        until = line.tagged.rest(next(node.spans("REST")).start).rstrip(".)")
        condition = replace(condition, until=until)
    if ongoing := node.node("ongoing"):
        written = str(ongoing.value("DICE", "NUMBER"))
        condition = replace(condition, damage=dice.term(written), written=written)
    return condition


def _afflict(node: Node, line: Line) -> Found:
    lasting = node.node("rounds")
    rounds = (1 if lasting.span("ONE") else lasting.value("NUMBER")) if lasting else None
    rounds = 1 if node.span("NEXT_TURN") else rounds
    found: list[Afflict] = []
    for who in people(node.node("holders"), line) if _is_meant(node, line) else ():
        names = (_name(state, line) for state in node.nodes("state"))
        first, *rest = (Afflict(who, name, rounds, bool(node.span("ALL_SCENE"))) for name in names)
        found += [_with_effects(first, node, line), *rest]  # what they do between them counts once
    return found


def _cure(node: Node, line: Line) -> Found:
    """Only of a condition that someone has: otherwise it is story."""
    state, holders = node.node("state"), node.node("holders")
    said = node.value("RISES") or (state and _name(state, line))
    return [
        Cure(who, effect.name)
        for who in (people(holders, line) if holders else [one.who for one in line.scope.here])
        for effect in conditions.of(line.scope.state, who)
        if not said or effect.name.startswith(said[:_SAME_ROOT]) or said in effect.name.split()
    ]


READERS: dict[str, Callable[[Node, Line], Found]] = {
    "afflict": _afflict,
    "cure": _cure,
    "rise": _cure,
}
