"""Numbers, dice, traits and weapons that a line names and its actions have no place for.

It compares the words with the actions themselves, so no stage has to remember to own up.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from grammar.cast.names import SURE
from grammar.deeds.extras import is_a_traits_worth
from grammar.parsing.earley import Span
from grammar.parsing.tagged import Tagged
from grammar.text.lexicon import lexicon
from grammar.text.words import keys
from rules.core.actions import Action, Adjust, Attempt, Bank, Choose, Compel, Correct
from rules.core.edits import Create, Edit
from rules.notebook.conditions import Afflict
from rules.notebook.counters import Count

_CHECKED = (Attempt, Adjust, Bank, Choose, Compel, Correct, Create, Edit, Count, Afflict)
_WORKED_OUT = ("amount", "modifier", "total", "value")
_BY_MEANS_OF = ("with", "using", "despite", "invoking", "exploiting")
_REJECTING = ("not", "no", "without", "from", "of", "instead")
_UNDERSTOOD = ("NAME", "TRAIT", "SKILL", "MOVE", "MANNER", "OPTION", "UNIT", "LEVEL", "DC", "POOL")


def _values(data: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(data, dict):
        yield from (pair for key, one in data.items() for pair in _values(one, key))
    elif isinstance(data, list | tuple):
        yield from (pair for one in data for pair in _values(one, name))
    elif name not in ("id", "step", "offer") and not isinstance(data, bool):
        yield name, data


def _is_worked_out(line: Tagged, values: list[tuple[str, Any]]) -> bool:
    """ "+2 and -1", "half of 12": a figure that is not in the line was made of those that are."""
    said = {word.number for word in line.words if word.kind == "number"}
    made = [
        abs(one) for name, one in values if name in _WORKED_OUT and isinstance(one, int) and one
    ]
    summed = sum(word.key in ("+", "-") for word in line.words) > 1
    return any(summed or (one not in said and (one > 1 or len(said) > 1)) for one in made)


class _Account:
    def __init__(self, line: Tagged, actions: Sequence[Action]) -> None:
        self.line, self.actions = line, actions
        values = list(_values([action.to_json() for action in actions]))
        self.words = {key for _, one in values if isinstance(one, str) for key in keys(one)}
        self.numbers = {abs(one) for _, one in values if isinstance(one, int)}
        self.worked_out = _is_worked_out(line, values)
        self.rolls = [one for one in actions if isinstance(one, Attempt)]
        titled = (span for span in line.spans("NAME", "TRAIT", "MARK") if span.end > span.start + 1)
        self.inside = {at for span in titled for at in range(span.start, span.end)}

    def _rejected(self, at: int) -> bool:
        return any(self.line.key(at - back) in _REJECTING for back in (1, 2))

    def figures(self) -> Iterator[tuple[int, int]]:
        picks = any(isinstance(one, Choose) and one.offer for one in self.actions)
        for at, word in enumerate(self.line.words):
            if at in self.inside or word.key in self.words or self._rejected(at):
                continue
            if word.key == "twice" or (word.kind == "number" and self.line.key(at + 1) == "times"):
                unused = len(self.actions) == len(self.rolls) == 1
            elif word.kind == "dice":
                unused = not set(map(int, re.findall(r"(?i)d(\d{1,9})", word.text))) <= self.numbers
            else:
                counts = word.text.isdigit() and word.number not in (0, *self.numbers)
                unused = counts and not (self.worked_out or picks)
            unused &= not is_a_traits_worth(self.line, at)
            if unused and self.line.key(at + 1) != ":":  # "Action 2:"
                signed = self.line.key(at - 1) in ("+", "-")
                counted = word.kind == "number" and self.line.has(at + 1, "FREE", "UNIT")
                yield at - signed, at + 1 + counted

    def traits(self) -> Iterator[tuple[int, int]]:
        actors = {roll.actor.id for roll in self.rolls}
        for span in self.line.spans("TRAIT") if self.rolls else ():
            (owner, trait), capital = span.value.traits[0], self.line.words[span.start].capital
            meant = owner in actors if trait.kind == "weapon" else capital or span.weight > SURE
            if (
                meant
                and span.value.whole
                and not self._has(span)
                and not self._rejected(span.start)
            ):
                yield span.start, span.end
        for span in self.line.spans("MANNER") if self.rolls else ():
            if not set(keys(span.value)) <= self.words and not self._rejected(span.start):
                yield span.start, span.end

    def _has(self, span: Span) -> bool:
        """One of the book's names may stand for several traits, as a spell's does."""
        kinds = {one.trait.kind for roll in self.rolls for one in roll.traits[1:]}
        return any(
            set(keys(trait.name)) <= self.words or (owner is None and trait.kind in kinds)
            for owner, trait in span.value.traits
        )

    def weapons(self) -> Iterator[tuple[int, int]]:
        """Not every game's sheets have a place for one."""
        made = all(isinstance(one, Create) for one in self.actions)
        for at, word in enumerate(self.line.words) if made else ():
            if lexicon().is_a(word, "blade", "club", "gun") and self.words.isdisjoint(word.lemmas):
                yield at, at + 1

    def means(self) -> Iterator[tuple[int, int]]:
        """As in "with Iron Fist", where no sheet has that."""
        line = self.line
        for at in (
            n for n, word in enumerate(line.words) if self.rolls and word.key in _BY_MEANS_OF
        ):
            end = at + 1
            while not (line.breaks(end) or line.has(end, "JOINT") or self._ends_a_phrase(at, end)):
                end += 1
            places = range(at + 1, end)
            meant = line.key(at) != "with" or any(map(line.capital, places))
            armed = any(lexicon().is_a(line.words[n], *lexicon().ARMS) for n in places)
            used = any(line.key(n) in self.words and line.has(n, *_UNDERSTOOD) for n in places)
            wielded = (
                armed and self.rolls[0].kind == "attack" and not any(map(line.capital, places))
            )
            if places and meant and not (used or wielded):
                yield at, end

    def _ends_a_phrase(self, start: int, at: int) -> bool:
        line = self.line
        return at > start + 1 and line.has(at, "PREP") and line.key(at) != "of"


def in_line(line: Tagged, actions: Sequence[Action]) -> list[str]:
    if not any(isinstance(one, _CHECKED) for one in actions):
        return []
    account = _Account(line, actions)
    found = {*account.figures(), *account.traits(), *account.weapons(), *account.means()}
    outer = [a for a in found if not any(b != a and b[0] <= a[0] and a[1] <= b[1] for b in found)]
    return [line.text(*places) for places in sorted(outer)]
