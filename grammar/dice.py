"""Dice notation, as pieces in postfix order."""

import re

from grammar.parsing import Node, Span
from grammar.words import DIE, LONGEST_NUMBER
from rules.core.notation import FATE, Piece
from rules.core.refusal import Refusal

_SIGNS = {"1": "+", "-1": "−"}
_DIE = re.compile(DIE, re.I)


def term(written: str) -> tuple[Piece, ...]:
    parts = _DIE.fullmatch(written.lower())
    assert parts
    if any(len(parts[name] or "") > LONGEST_NUMBER for name in ("count", "sides", "kept")):
        raise Refusal(f"A number can have {LONGEST_NUMBER} digits at most.")
    fate, keep = parts["sides"] == "f", parts["keep"] or ""
    count = int(parts["count"] or (4 if fate else 1))
    sides = 0 if fate else 100 if parts["sides"] == "%" else int(parts["sides"])
    kept = int(parts["kept"] or 1) if keep else 0
    keep = "kh" if keep == "k" else keep
    return (Piece(FATE if fate else "d", count, sides, bool(parts["explode"]), keep, kept),)


def pieces(node: Node | Span) -> tuple[Piece, ...]:
    """From the `sum` of orders.lark."""
    if isinstance(node, Span):
        return term(node.value) if node.tag == "DICE" else (Piece("n", node.value),)
    match node.name, node.children:
        case "negated", (Span(value=sign), value):
            return (*pieces(value), Piece("neg")) if sign == "-1" else pieces(value)
        case "term", (value,):
            return pieces(value)
        case "bracketed", (_, value, _):
            return pieces(value)
        case _, (left, Span(value=operator), right):
            return (*pieces(left), *pieces(right), Piece(_SIGNS.get(operator, operator)))
    return pieces(node.children[0])
