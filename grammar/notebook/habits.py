"""Standing preferences, prep mode and the briefing."""

from collections.abc import Callable

from grammar.line import Found, Line
from grammar.notebook.holders import people
from grammar.parsing.earley import Node
from rules.core.actions import Recall
from rules.core.edits import HouseRule
from rules.core.refusal import Refusal
from rules.notebook.habits import Prefer, Unoffer


def _prefer(node: Node, line: Line) -> Found:
    named, cast = people(node.node("holders"), line), line.scope.state.cast
    return [
        Prefer(cast[owner].who, trait.name, node.value("ALWAYS") == "1")
        for owner, trait in node.value("TRAIT").traits
        if owner and trait.kind == "merit" and (not named or cast[owner].who in named)
    ]


def _unoffer(node: Node, line: Line) -> Found:
    if node.value("UNOFFER") == "none":
        return Unoffer()
    names = [trait.name for _, trait in node.value("TRAIT").traits] if node.span("TRAIT") else []
    offers = [one for one in line.scope.state.stage.offers if one.revises and not one.minor]
    offers = [
        one
        for one in offers
        if one.step == offers[0].step and (not names or one.choice.words in names)
    ]
    # Of several, "that" is the free hint, which comes with every roll.
    offers = [one for one in offers if not one.cost] or offers
    if not offers:
        raise Refusal("No such offer is open. Say it right after the offer that you do not want.")
    return Unoffer(offers[-1].choice, offers[-1].label)


READERS: dict[str, Callable[[Node, Line], Found]] = {
    "prefer": _prefer,
    "unoffer": _unoffer,
    "preparing": lambda node, line: HouseRule("setting", "prep", node.value("PREPARING")),
    "briefing": lambda node, line: Recall("briefing"),
}
