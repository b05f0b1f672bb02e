"""One word of lookahead for Lark's Earley parser. It changes no result, only the time taken.

Left alone, Earley predicts every rule at every word. Nearly all of them cannot begin with any tag
that the word has, or need a tag that the rest of the line lacks. It also advances items that the
next word cannot continue. This is the one place that reaches past Lark's public API, which is why
its version is bounded closely.
"""

from collections import defaultdict
from collections.abc import Mapping
from copy import copy
from itertools import pairwise
from typing import Any

from lark import Lark
from lark.grammar import NonTerminal, Rule, Terminal

Tags = frozenset[str]
_END = frozenset(["$END"])
# Earley compares symbols and rules a great deal. With one object for each, identity will do.
_BY_IDENTITY = {"__eq__": object.__eq__, "__hash__": object.__hash__}
_Terminal, _NonTerminal, _Rule = (
    type(kind.__name__, (kind,), _BY_IDENTITY) for kind in (Terminal, NonTerminal, Rule)
)


class _Predictions:
    """Stands in for Lark's table of predictions, at one word."""

    def __init__(
        self, rules: Mapping[str, list[tuple[Any, Tags, Tags]]], here: Tags, ahead: Tags
    ) -> None:
        self._rules, self._here, self._ahead = rules, here, ahead
        self._given: set[str] = set()

    def __getitem__(self, symbol: Any) -> list[Any]:
        if symbol.name in self._given:
            return []
        self._given.add(symbol.name)
        here, ahead = self._here, self._ahead
        return [
            rule
            for rule, first, needs in self._rules[symbol.name]
            if needs <= ahead and not first.isdisjoint(here)
        ]


class _Columns(dict[int, Any]):
    """Stands in for Lark's chart, at one word: of earlier items, those that it can continue."""

    def __init__(self, waiting: Mapping[int, list[tuple[Any, Tags]]], here: Tags) -> None:
        self._waiting, self._here = waiting, here

    def __missing__(self, place: int) -> list[Any]:
        here = self._here
        self[place] = found = [
            one for one, then in self._waiting[place] if not then.isdisjoint(here)
        ]
        return found


def _following(
    rules: list[Any], first: Mapping[Any, Tags], starts: list[str]
) -> dict[str, set[str]]:
    """The tags that can come after each symbol. Lark works this out, and does not keep it."""
    follow = defaultdict(set, {name: set(_END) for name in starts})
    for rule in rules:
        for one, after in pairwise(rule.expansion):
            follow[one.name] |= first[after]
    lasts = {(rule.origin.name, one.name) for rule in rules for one in rule.expansion[-1:]}
    while lacking := [(whole, last) for whole, last in lasts if not follow[whole] <= follow[last]]:
        for whole, last in lacking:
            follow[last] |= follow[whole]
    return follow


class Lookahead:
    """No rule but the start may be empty."""

    def __init__(self, lark: Lark) -> None:
        self._frontend: Any = lark.parser
        earley, rules = self._frontend.parser, lark.rules
        needs: dict[str, Tags] = {}

        def needed(rule: Any) -> Tags:
            parts = (
                {one.name} if one.is_term else needs.get(one.name, ()) for one in rule.expansion
            )
            return frozenset().union(*parts)

        by_origin = defaultdict(list)
        for rule in rules:
            by_origin[rule.origin.name].append(rule)
        for _ in range(3):  # each pass looks one level deeper, and any depth is safe
            needs = {
                name: frozenset.intersection(*map(needed, own)) for name, own in by_origin.items()
            }
        first = {
            symbol: frozenset(one.name for one in found) for symbol, found in earley.FIRST.items()
        }
        symbols = {one: (_Terminal if one.is_term else _NonTerminal)(one.name) for one in first}
        earley.TERMINALS = {one for one in symbols.values() if one.is_term}
        earley.NON_TERMINALS = {*symbols.values()} - earley.TERMINALS

        follow = _following(rules, first, lark.options.start)
        self._first = {symbols[symbol]: tags for symbol, tags in first.items()}

        def unique(rule: Any) -> Any:
            expansion = [symbols[one] for one in rule.expansion]
            made = _Rule(symbols[rule.origin], expansion, rule.order, rule.alias, rule.options)
            # The tags that can come after each of its parts.
            made.then = [
                *(first[one] for one in rule.expansion[1:]),
                frozenset(follow[rule.origin.name]),
            ]
            return made

        self._rules = {
            name: [(unique(r), first[r.expansion[0]], needed(r)) for r in own if r.expansion]
            for name, own in by_origin.items()
        }

    def parse(self, text: str, start: str, cells: Mapping[int, Mapping[str, int]]) -> Any:
        """`cells` has, for the word at each place in the text, where each of its tags ends."""
        tags = {place: frozenset(cell) for place, cell in cells.items()} | {len(text): _END}
        ahead, tables = frozenset[str](), {}
        for place in sorted(tags, reverse=True):
            ahead |= tags[place]
            tables[place] = _Predictions(self._rules, tags[place], ahead)
        earley = copy(self._frontend.parser)  # the prompt's preview parses in a thread of its own
        step, first = type(earley).predict_and_complete, self._first
        waiting: dict[int, list[tuple[Any, Tags]]] = {}

        def predict_and_complete(place: int, to_scan: Any, columns: Any, *rest: Any) -> None:
            if place not in tags:  # it is inside a word's cell
                return
            here, ends, column = tags[place], cells.get(place, {}), columns[place]
            earley.predictions, chart = tables[place], _Columns(waiting, here)
            chart[place] = column
            step(earley, place, to_scan, chart, *rest)
            waiting[place] = [
                (one, one.rule.then[one.ptr])
                for one in column
                if not (one.is_complete or first[one.expect].isdisjoint(here))
            ]
            for one in list(to_scan):
                end = ends.get(one.expect.name)
                if end is None or one.rule.then[one.ptr].isdisjoint(tags[end]):
                    to_scan.remove(one)

        earley.predict_and_complete = predict_and_complete
        earley.predictions = _Predictions(self._rules, tags[0], ahead)
        return earley.parse(text, start)
