"""Conditions that are put on someone, and ended."""

from collections.abc import Callable

from grammar.amounts import dice
from grammar.line import Found, Line
from grammar.notebook.holders import people
from grammar.parsing.earley import Node
from rules.core.notation import Piece
from rules.notebook import conditions
from rules.notebook.conditions import Afflict, Cure

_SAME_ROOT = 5  # letters that "poison" shares with "poisoned", and "blindness" with "blinded"


def _name(state: Node, line: Line) -> str:
    return str(state.value("AILMENT") or line.tagged.text(state.start, state.end).lower())


def _afflict(node: Node, line: Line) -> Found:
    states, tagged = node.nodes("state"), line.tagged
    rounds, modifier, ongoing = (node.node(name) for name in ("rounds", "modifier", "ongoing"))
    timed = bool(rounds or ongoing or node.span("ALL_SCENE")) or tagged.says("condition")
    stated = timed or bool(modifier) or node.value("BECOMES") == "stated"
    if not all(one.span("AILMENT") or (stated and one.span("MOOD")) or timed for one in states):
        return None
    if any(tagged.has(one.start, "OPTION", "ORDER", "FLAG", "UNIT") for one in states):
        return None  # the game has its own rule for it
    damage = dice.term(ongoing.value("DICE")) if ongoing and ongoing.span("DICE") else ()
    return [
        Afflict(
            who,
            _name(state, line),
            (1 if rounds.span("ONE") else rounds.value("NUMBER")) if rounds else None,
            bool(node.span("ALL_SCENE")),
            # What several conditions do between them counts once.
            int(modifier.value("SIGN")) * modifier.value("NUMBER") if modifier and not at else 0,
            (damage or (Piece("n", ongoing.value("NUMBER")),)) if ongoing and not at else (),
            str(ongoing.value("DICE", "NUMBER")) if ongoing else "",
        )
        for who in people(node.node("holders"), line)
        for at, state in enumerate(states)
    ]


def _cure(node: Node, line: Line) -> Found:
    """Only of a condition that someone has: otherwise it is story."""
    state = node.node("state")
    said = node.value("RISES") or (state and _name(state, line))
    return [
        Cure(who, effect.name)
        for who in people(node.node("holders"), line)
        for effect in conditions.of(line.scope.state, who)
        if not said or effect.name.startswith(said[:_SAME_ROOT]) or said in effect.name.split()
    ]


READERS: dict[str, Callable[[Node, Line], Found]] = {
    "afflict": _afflict,
    "cure": _cure,
    "rise": _cure,
}
