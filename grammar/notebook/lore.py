"""The world's records in a line: finding their names, and making, changing and tying them."""

import re
from collections.abc import Callable, Iterator

from grammar.cast.scope import Scope
from grammar.line import Found, Line
from grammar.parsing.earley import Node, Span
from grammar.parsing.tagged import Tagged
from grammar.text.words import fold, keys, titled
from rules.core.actions import Action, Show
from rules.core.refusal import LONGEST_NAME
from rules.notebook import world
from rules.notebook.world import Amend, Establish

_PARTING = re.compile(r"\s*(?:[,:;(—–]|\s-\s|(?<!\bSt)(?<!\bMt)\.(?:\s|$))\s*")
_WHOLE, _LAST_WORD, _WORDS_OF_A_TITLE = 60, 20, 6


def spans(tagged: Tagged, scope: Scope) -> Iterator[Span]:
    """By a whole name, or by one end of it that only one record has: "the choir", "Helix"."""
    if not scope.state.world:
        return
    said = [fold(word.text) if word.mended else word.key for word in tagged.words]
    lasts: dict[int, set[str]] = {}
    for lore in (one for one in scope.state.world.values() if one.kind != "character"):
        for name in map(keys, (lore.name, *lore.aliases)):
            name = name[1:] if name[1:] and name[0] in ("the", "a", "an") else name
            for at in (at for at, key in enumerate(said) if key in name[-1:]):
                start = at + 1 - len(name)
                if start >= 0 and tuple(said[start : at + 1]) == name:
                    yield Span("LORE", start, at + 1, lore.id, _WHOLE * len(name))
                elif tagged.key(at - 1) == "the":
                    lasts.setdefault(at, set()).add(lore.id)
            for at in (at for at, key in enumerate(said) if name[1:] and key == name[0]):
                if (
                    tagged.capital(at)
                    or (tagged.key(at - 1) == "the" and _ends_a_phrase(tagged, at))
                ) and not (tagged.capital(at + 1) or tagged.has(at, "NAME")):
                    lasts.setdefault(at, set()).add(lore.id)
    for at, ids in lasts.items():
        if len(ids) == 1:
            yield Span("LORE", at, at + 1, ids.pop(), _LAST_WORD)


def _ends_a_phrase(tagged: Tagged, at: int) -> bool:
    """So "the fort" is Fort Ash, and "the salt pot" is not the Salt Cellar."""
    return tagged.breaks(at + 1)


def _rest(node: Node, line: Line) -> str:
    return line.tagged.rest(next(node.spans("REST")).start).lstrip(":,-–— ")


def _key(span: Span, line: Line) -> str:
    return (
        str(span.value)
        if span.tag == "LORE"
        else world.dossier_id(line.people.all([span], "anyone")[0])
    )


def _found(node: Node, line: Line) -> Found:
    kind, text, start = node.value("LORE_KIND"), _rest(node, line), next(node.spans("REST")).start
    parted = line.tagged.breaks(start - 1) or node.span("CALLED") or line.tagged.capital(start)
    if not text or not (parted or line.tagged.key(node.start) == "new"):
        return None
    if not parted and line.tagged.has(start, "PREP", "AUX", "BE"):
        return None  # "new place for the party to sleep"
    name, *about = _PARTING.split(text, maxsplit=1)
    description = about[0].removesuffix(")" * ("(" not in about[0])) if about else ""
    if len(name) > LONGEST_NAME:  # a clue is often a whole sentence
        name, description = " ".join(name.split()[:_WORDS_OF_A_TITLE])[:LONGEST_NAME], text
    name = name.strip('"“” ')
    return Establish(kind, titled(name) if kind in ("place", "faction") else name, description)


def _amend(node: Node, line: Line) -> Found:
    what = {"jot": node.value("JOT"), "delete": "remove"}.get(node.name, node.name)
    text = _rest(node, line) if node.span("REST") else ""
    if what in ("alias", "rename"):
        what, text = "rename" if node.value("NAMED") == "rename" else what, text.strip('"“”. ')
    key = _key(next(node.spans("LORE", "NAME")), line)
    return Amend(key, what, titled(text) if what == "rename" else text)


def _tie(node: Node, line: Line) -> Found:
    verb = next(node.spans("TIED", "TIED_TO_LORE"))
    named = list(node.spans("LORE", "NAME"))
    second = [span for span in named if span.start >= verb.end]
    ties = [_tied(node, line, span, second) for span in named if span.start < verb.start]
    return all(ties) and (len(ties) == 1 or bool(second)) and [one for some in ties for one in some]


def _tied(node: Node, line: Line, first: Span, second: list[Span]) -> list[Action]:
    relation, state = node.value("TIED", "TIED_TO_LORE"), line.scope.state
    if stranger := node.node("stranger"):
        named = stranger.nodes("named")[0]
        proper = all(map(line.tagged.capital, (named.start, named.end - 1)))
        if not (
            proper and relation in ("works for", "is a member of", "leads") and stranger.span("DET")
        ):
            return []
        faction = Establish("faction", line.tagged.text(named.start, named.end))
        return [faction, Amend(_key(first, line), "tie", relation, world.next_id(state))]
    if node.span("TIED_TO_LORE") and "LORE" not in (first.tag, second[0].tag):
        return []
    subject = _key(first, line)
    player = state.cast.get(subject.removeprefix("wc"))
    if (
        player
        and player.pc
        and relation.startswith(("is in", "is at", "is under", "is near", "runs"))
    ):
        return []  # where a PC stands is story
    other = _key(second[0], line)
    return [Amend(subject, "untie" if node.span("UNTIED") else "tie", relation, other)]


def _kin(node: Node, line: Line) -> Found:
    one, other = (_key(span, line) for span in node.spans("NAME"))
    return Amend(one, "tie", f"is the {line.tagged.key(next(node.spans('KIN')).start)} of", other)


READERS: dict[str, Callable[[Node, Line], Found]] = {
    "found": _found,
    **dict.fromkeys(("describe", "jot", "alias", "rename", "delete"), _amend),
    "shown": lambda node, line: Show(view="lore", lore=node.value("LORE")),
    "listing": lambda node, line: Show(view=node.value("LORE_KINDS")),
    "tie": _tie,
    "kin": _kin,
}
