"""One word of lookahead for Lark's Earley parser. It changes no result, only the time taken.

Left alone, Earley predicts every rule at every word. Nearly all of them cannot begin with any tag
that the word has, or need a tag that the rest of the line lacks. This is the one place that
reaches past Lark's public API, which is why its version is bounded closely.
"""

from collections import defaultdict
from collections.abc import Mapping
from copy import copy
from typing import Any

from lark import Lark
from lark.grammar import NonTerminal, Rule, Terminal

Tags = frozenset[str]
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

        def unique(rule: Any) -> Any:
            expansion = [symbols[one] for one in rule.expansion]
            return _Rule(symbols[rule.origin], expansion, rule.order, rule.alias, rule.options)

        self._rules = {
            name: [(unique(r), first[r.expansion[0]], needed(r)) for r in own if r.expansion]
            for name, own in by_origin.items()
        }

    def parse(self, text: str, start: str, cells: Mapping[int, Tags]) -> Any:
        """`cells` has the tags of the word that starts at each place in the text."""
        ahead, tables = frozenset[str](), {}
        for place in sorted(cells, reverse=True):
            ahead |= cells[place]
            tables[place] = _Predictions(self._rules, cells[place], ahead)
        # A copy, since the prompt's preview parses in a thread of its own.
        earley, nothing = (
            copy(self._frontend.parser),
            _Predictions(self._rules, frozenset(), frozenset()),
        )
        step = type(earley).predict_and_complete

        def predict_and_complete(place: int, *chart: Any) -> None:
            earley.predictions = tables.get(place, nothing)
            step(earley, place, *chart)

        earley.predict_and_complete = predict_and_complete
        earley.predictions = _Predictions(self._rules, cells[0], ahead)
        return earley.parse(text, start)
