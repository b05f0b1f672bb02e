"""Earley parsing over words that each carry every tag they could have.

Each word becomes a cell such as `a④k②|②`: a letter for each tag that starts there, followed by the
mark of the word where that phrase ends, and last the word's own mark. A terminal is one regular
expression that runs from its letter to that mark, so new names need no new grammar.
"""

import gc
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, UnexpectedInput
from lark.parsers.earley_forest import SymbolNode

from grammar.parsing.lookahead import Lookahead

_FIRST_LETTER, _FIRST_MARK = 0x100, 0x4E00
_TERMINAL = re.compile(r"\b[A-Z][A-Z_]+\b")
_COMMENT = re.compile(r"//.*")


@dataclass(frozen=True, slots=True)
class Span:
    """Words `start` up to `end`, read as one tag. The weight says how likely that reading is."""

    tag: str
    start: int
    end: int
    value: Any = None
    weight: float = 0


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    children: tuple["Node | Span", ...]

    @property
    def start(self) -> int:
        return self.children[0].start

    @property
    def end(self) -> int:
        return self.children[-1].end

    def spans(self, *tags: str) -> Iterator[Span]:
        """At any depth, in order."""
        for child in self.children:
            if isinstance(child, Node):
                yield from child.spans(*tags)
            elif not tags or child.tag in tags:
                yield child

    def span(self, *tags: str) -> Span | None:
        return next(self.spans(*tags), None)

    def value(self, *tags: str) -> Any:
        found = self.span(*tags)
        return found and found.value

    def nodes(self, *names: str) -> list["Node"]:
        """Among its own children."""
        own = [child for child in self.children if isinstance(child, Node)]
        return [node for node in own if not names or node.name in names]

    def node(self, *names: str) -> "Node | None":
        return next(iter(self.nodes(*names)), None)


Cells = Sequence[Mapping[str, Span]]
_Best = tuple[float, tuple[Node | Span, ...]]


@contextmanager
def _uncollected() -> Iterator[None]:
    """A chart that is collected while in use ages, and soon brings on a slow full collection."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


class Parser:
    def __init__(self, rules: str, starts: Sequence[str] = ("start",)) -> None:
        rules = _COMMENT.sub("", rules)
        tags = sorted(set(_TERMINAL.findall(rules)))
        self._letters = {tag: chr(_FIRST_LETTER + place) for place, tag in enumerate(tags)}
        terminals = "".join(
            rf"{tag}: /[^|]*{letter}(.).*?\|\1/" + "\n" for tag, letter in self._letters.items()
        )
        self._lark = Lark(
            f"{rules}\n{terminals}",
            start=list(starts),
            ambiguity="forest",
            maybe_placeholders=False,
        )

        self._lookahead = Lookahead(self._lark)

    @_uncollected()
    def parse(self, cells: Cells, start: str = "start") -> Node | None:
        """The likeliest reading: the greatest sum of its spans' weights and rules' priorities."""
        text, starts = "", {}
        for place, cell in enumerate(cells):
            starts[len(text)] = cell
            for tag, span in cell.items():
                if tag in self._letters:
                    text += self._letters[tag] + chr(_FIRST_MARK + span.end - 1)
            text += "|" + chr(_FIRST_MARK + place)
        if not cells:
            return None
        try:
            places = [*starts, len(text)]
            ends = {at: {t: places[s.end] for t, s in cell.items()} for at, cell in starts.items()}
            forest = self._lookahead.parse(text, start, ends)
        except UnexpectedInput:
            return None
        root = _Ranking(starts).best(forest)[1][0]
        assert isinstance(root, Node)
        return root


class _Ranking:
    """Chooses at each fork of the forest once, where listing every reading is exponential."""

    def __init__(self, cells: Mapping[int, Mapping[str, Span]]) -> None:
        self._cells = cells
        self._known: dict[int, _Best] = {}

    def best(self, node: Any) -> _Best:
        if node is None:
            return 0, ()
        if not isinstance(node, SymbolNode):
            span = self._cells[node.token.start_pos][node.token.type]
            return span.weight, (span,)
        if id(node) not in self._known:
            self._known[id(node)] = max(
                (self._derived(node, packed) for packed in node.children), key=lambda one: one[0]
            )
        return self._known[id(node)]

    def _derived(self, node: Any, packed: Any) -> _Best:
        (left, before), (right, after) = self.best(packed.left), self.best(packed.right)
        score, children = left + right, before + after
        if node.is_intermediate:
            return score, children
        rule = packed.rule
        score += rule.options.priority or 0
        name = str(rule.alias or rule.origin.name)
        return score, children if name.startswith("_") else (Node(name, children),)


@cache
def parser(name: str, starts: tuple[str, ...] = ("start",)) -> Parser:
    return Parser(files("grammar").joinpath(f"{name}.lark").read_text("utf-8"), starts)


@cache
def fragment_parser(rules: str) -> Parser:
    return Parser(rules)
