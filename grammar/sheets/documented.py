"""Sheet lines in their documented wording, where a new name is taken exactly as typed."""

import itertools
from dataclasses import replace

from grammar.amounts import dice
from grammar.cast.people import People
from grammar.parsing.earley import Node, parser
from grammar.parsing.tagged import Tagged
from grammar.parsing.tagging import tag
from grammar.sheets import sheet_lines
from grammar.sheets.creating import unless_taken
from grammar.text.lexicon import lexicon
from grammar.text.words import titled
from rules.core import casting
from rules.core.actions import Action
from rules.core.characters import Trait
from rules.core.dice import Pool
from rules.core.edits import Change, Create, Edit

_STAND_IN = "Somebody"
_LOOSE = ("CALLED", "TEMPLATE", "GENDER", "FLAG", "SORT", "ROLE", "UNIT", "DC", "MAKE")


def read(tagged: Tagged, people: People) -> Action | None:
    worth_trying = "MAKE" in tagged.cells[0] or tagged.spans("SORT")
    tree = parser("sheets/documented").parse(tagged.cells) if worth_trying else None
    node = tree and tree.node()
    if not node or not _a_name(tagged, node.nodes("exact")[-1]):
        return None
    return _made(node, tagged, people) if node.name == "made" else _given(node, tagged, people)


def _a_name(tagged: Tagged, exact: Node) -> bool:
    """Lower-case words of the sheet's own, or a list, are for the tolerant grammar."""
    words = tagged.words[exact.start : exact.end]
    lower = [at for at in range(exact.start, exact.end) if tagged.words[at].text.islower()]
    listing = any(
        a.kind in ("number", "dice") and b.key == "and" for a, b in itertools.pairwise(words)
    )
    edges = [w for w in (words[0], words[-1]) if w.text.islower() and w.key != "the"]
    rated = any(
        "SKILL" in tagged.cells[at - 1] and tagged.words[at].kind == "number"
        for at in range(exact.start + 2, exact.end)
    )
    return not (
        listing
        or rated
        or len(words) > 8
        or any(word.kind in ("quote", "dice", "code") for word in words)
        or any(tagged.cells[at].keys() & _LOOSE for at in lower)
        or any(
            lexicon().is_a(word, "small") or word.key in ("worth", "rated", "level")
            for word in edges
        )
    )


def _text(tagged: Tagged, exact: Node) -> str:
    return tagged.text(exact.start, exact.end)


def _made(node: Node, tagged: Tagged, people: People) -> Action | None:
    exact, scope = node.nodes("exact")[0], people.scope
    if tagged.words[exact.start].kind == "number" and not tagged.words[exact.start].capital:
        return None
    opening = tagged.text(0, exact.start)
    rest = tag(f"{opening} {_STAND_IN} {tagged.rest(exact.end)}", scope)
    reading = sheet_lines.read(rest, People(scope, rest, {}, ()))
    made = reading.actions if reading else []
    if not (made and isinstance(made[0], Create) and made[0].name == _STAND_IN):
        return None
    return unless_taken(replace(made[0], name=titled(_text(tagged, exact))), people)


def _given(node: Node, tagged: Tagged, people: People) -> Action | None:
    whom, what = node.nodes("exact")
    owner = casting.named(people.state, _text(tagged, whom))
    said = tagged.cells[whom.start].get("NAME")
    known = (
        [owner.who]
        if owner
        else people.known([said], "anyone")
        if said and said.end == whom.end
        else []
    )
    if len(known) != 1 or node.value("EDIT") != "have":
        return None
    kind, name = node.value("SORT"), _text(tagged, what)
    if die := node.span("DICE"):
        piece = dice.term(die.value)[0]
        fired = lexicon().is_a(tagged.words[what.end - 1], "gun", "missile")
        reach = node.value("TAG") or ("ranged" if fired else None)
        trait = Trait(
            kind,
            name,
            dice=Pool.of(piece.count, max(piece.sides, 1)),
            tags=(reach,) if reach else (),
        )
    elif kind == "weapon":
        return None
    else:
        applies = tuple(span.value for span in node.spans("SKILL"))
        trait = Trait(kind, titled(name), node.value("NUMBER"), applies)
    return Edit(known[0], (Change("gain", trait=trait),))
