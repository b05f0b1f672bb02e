"""Sentences that only one system has, parsed by its own Lark rules and handed back to it."""

from grammar.cast.people import People
from grammar.parsing.earley import Node, fragment_parser
from grammar.parsing.tagged import Tagged
from grammar.reading import Unclear
from rules.core.actions import Action
from rules.core.vocabulary import Parsed


def read(tagged: Tagged, people: People) -> Action | None:
    system = people.scope.system
    tree = fragment_parser(system.fragment).parse(tagged.cells) if system.fragment else None
    if not tree:
        return None
    try:
        return system.understand(people.state, _plain(tree, tagged, people))
    except Unclear:
        # Nobody is asked about until the line has one of the system's own words.
        if any(tagged.spans(*people.scope.wording.vocabulary.tags)):
            raise
        return None


def _plain(node: Node, tagged: Tagged, people: People) -> Parsed:
    values: list[tuple[str, object]] = []
    for span in node.children:
        if isinstance(span, Node):
            continue
        if span.tag in ("NAME", "PRONOUN", "OWN", "STRANGER"):
            earlier = [who for who in people.line_so_far if span.tag != "NAME"]
            found = people.all(
                [span], "doer", earlier[:1] if span.value not in ("i", "you") else ()
            )
            people.line_so_far += found
            values += [("WHO", who) for who in found]
        elif span.tag == "TRAIT":
            values.append(("TRAIT", span.value.traits[0][1].name))
        elif span.tag == "REST":
            values.append(("REST", tagged.rest(span.start)))
        else:
            values.append(
                (span.tag, tagged.text(span.start, span.end) if span.value is None else span.value)
            )
    return Parsed(
        node.name, tuple(values), tuple(_plain(part, tagged, people) for part in node.nodes())
    )
