"""Editing the story by line number."""

from collections.abc import Callable, Sequence

from grammar.line import Found, Line
from grammar.parsing.earley import Node
from rules.core.actions import Retell
from rules.core.refusal import Refusal

MOST_LINES = 200


def _lines(node: Node) -> Sequence[int | None]:
    if not (numbers := [span.value for span in node.spans("NUMBER")]):
        return [None]
    if not 0 <= numbers[-1] - numbers[0] < MOST_LINES:
        raise Refusal(f"Give the earlier line first, and at most {MOST_LINES} lines at a time.")
    return range(numbers[0], numbers[-1] + 1)


def _retell(node: Node, line: Line) -> Found:
    what, rest, first = node.value("RETELLS"), node.span("REST"), node.value("NUMBER")
    text = line.tagged.rest(rest.start).lstrip(":,-–— ") if rest else ""
    if what in ("strike", "restore"):
        return not text.strip(".!") and [Retell(at, struck=what == "strike") for at in _lines(node)]
    if not text:
        raise Refusal(f"Give the words too, as in “{line.tagged.line.rstrip(':')}: Fog rolls in.”")
    if what == "reword":
        return Retell(first, words=text)
    return Retell(first - (what == "before"), inserted=(text,), adds=True)


def _stance(node: Node, line: Line) -> Found:
    return [Retell(at, aside=node.value("IN_OR_OUT") == "1") for at in _lines(node)]


READERS: dict[str, Callable[[Node, Line], Found]] = {"retell": _retell, "stance": _stance}
