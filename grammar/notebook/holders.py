"""Whom a notebook sentence is about."""

from grammar.line import Line
from grammar.parsing.earley import Node
from rules.core.characters import Who


def people(node: Node | None, line: Line) -> list[Who]:
    """Nobody, where a pronoun is unclear: it is then likelier to be story than an order."""
    found: list[Who] = []
    for span in node.spans("NAME", "PRONOUN", "OWN", "PURSE") if node else ():
        if span.tag == "PURSE":
            found += [one.who for one in line.scope.state.party() if one.present]
        elif span.tag == "NAME" or (span.value != "it" and line.people.known([span], "doer")):
            found += line.people.all([span], "anyone" if span.tag == "NAME" else "doer")
    return list(dict.fromkeys(found))


def owners(node: Node | None, line: Line, *, each: bool = False) -> list[Who | None]:
    """None stands for the party as one, which "we" is, unless each has their own."""
    together = node and (node.span("PURSE") or node.value("PRONOUN") in ("we", "party"))
    everyone = line.tagged.says("everyone", "everybody")
    return [None] if together and not (each or everyone) else list(people(node, line))
