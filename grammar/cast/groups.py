"""A group with someone left out: "everyone but Ada", "the thugs except Thug 2", "everyone else"."""

from collections.abc import Iterator
from dataclasses import replace

from grammar.cast.names import EACH_FURTHER_WORD
from grammar.parsing.earley import Span
from grammar.parsing.tagged import Tagged

WHOLE = ("we", "party", "both", "foes")
_PER_WORD = 2 * EACH_FURTHER_WORD  # so that the names inside never win as subjects of their own


def is_group(span: Span) -> bool:
    return bool(span.value.many) if span.tag == "NAME" else span.value in WHOLE


def with_exceptions(line: Tagged) -> Iterator[Span]:
    """Spans that cover the names of those left out, so that they take no other role."""
    for group in line.spans("PRONOUN", "NAME"):
        for word, names in _exceptions(line, group) if is_group(group) else ():
            end, weight = names[-1].end, _PER_WORD * (names[-1].end - word.start)
            if word.start > group.end:
                yield Span("MARK", word.start, end, "except", weight)
            else:
                end += line.key(word.start) == line.key(end) == "," and line.has(end + 1, "FINITE")
                yield replace(group, end=end, weight=group.weight + weight)


def left_out(line: Tagged, group: Span) -> list[Span]:
    first = min((s for s in line.spans(group.tag) if s.start == group.start), key=lambda s: s.end)
    return [name for _, names in _exceptions(line, first) for name in names]


def _exceptions(line: Tagged, group: Span) -> Iterator[tuple[Span, list[Span]]]:
    for word in line.spans("EXCEPT"):
        if word.start < group.end or not (names := _listed(line, word.end)):
            continue
        end = names[-1].end
        # In "Ada glares at everyone but Bo laughs", a new clause begins.
        subject = word.start == group.end and not line.ends(group.start, "FINITE", "PREP")
        if word.value == "plain" or subject or line.breaks(end):
            yield word, names


def _listed(line: Tagged, at: int) -> list[Span]:
    at += line.has(at, "DET")
    if not line.has(at, "NAME"):
        return []
    name = line.cells[at]["NAME"]
    more = line.key(name.end) == "and" or (line.key(name.end) == "," and line.says("and"))
    return [name, *(_listed(line, name.end + 1) if more else ())]
