"""Dice notation, as pieces in postfix order."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grammar.parsing import Node, Span
from grammar.words import DIE, LONGEST_NUMBER, Word
from rules.core.notation import FATE, Piece
from rules.core.refusal import Refusal

_SIGNS = {"1": "+", "-1": "−"}
_DIE = re.compile(DIE, re.I)
_KEEPING = re.compile(
    r"""(and\ |with\ |at\ )?(
        (?P<explode>exploding)
      | (?P<twice>(?P<worse>dis)?adv(antage)?)
      | (((?P<drop>drop(ping)?|discard(ing)?)|keep(ing)?|tak(e|ing))\ )?
        (the\ )?((?P<before>\d{1,4})\ )?
        ((?P<high>highest|higher|best|top)|(?P<low>lowest|lower|worst))
        (\ (?P<after>\d{1,4})|(?(drop)|(?=$|\ die|\ for)))
    )\b""",
    re.VERBOSE,
)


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


def as_worded(rolled: tuple[Piece, ...], words: Sequence[Word]) -> tuple[Piece, ...]:
    """With what follows in words: "4d6 drop the lowest", "d20 with advantage"."""
    dice = [piece for piece in rolled if piece.op == "d"]
    said = _KEEPING.match(" ".join(word.key for word in words if word.kind != "mark"))
    if not said or len(dice) != 1 or dice[0].keep:
        return rolled
    die = dice[0]
    if said["explode"]:
        die = replace(die, explode=True)
    elif said["twice"] and die.count == 1:
        die = replace(die, count=2, keep="kl" if said["worse"] else "kh", keep_count=1)
    elif said["high"] or said["low"]:
        keep = ("d" if said["drop"] else "k") + ("h" if said["high"] else "l")
        die = replace(die, keep=keep, keep_count=int(said["before"] or said["after"] or 1))
    return tuple(die if piece is dice[0] else piece for piece in rolled)
