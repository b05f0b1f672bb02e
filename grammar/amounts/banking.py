"""Bonuses and penalties that wait for a roll: "Ada gets +2 on her next roll"."""

from grammar.cast.people import People
from grammar.parsing.earley import Span
from grammar.parsing.tagged import Tagged
from rules.core.actions import Action, Bank

_LONGEST_LEAD = 9
_FIGURE_REACH = 5  # words after the mark


def read(tagged: Tagged, people: People) -> list[Action]:
    marks = [span for span in tagged.spans("MARK") if span.value in ("banked", "temporary")]
    if not marks or marks[0].start > _LONGEST_LEAD or tagged.says("if", "not", "would", "?"):
        return []
    gets = [span for span in tagged.spans("EDIT") if span.value in ("gain", "have", "set")]
    spans = tagged.spans("NAME", "PRONOUN") or tagged.spans("OWN")
    spans = sorted(spans, key=lambda span: (span.start, -span.end))[:1]
    lead = range(marks[0].start)
    # "shoots Lucy with +1 forward" is a roll.
    rolls = any(tagged.key(at) == "with" or tagged.has(at, "CALL", "MOVE") for at in lead)
    if rolls or not spans or not (gets or tagged.has(0, "SIGN") or tagged.spans("POSS")):
        return []
    if not (banked := _banked(tagged, marks[0])):
        return []
    return [Bank(who, *banked) for who in people.all(spans, "anyone")]


def _banked(tagged: Tagged, mark: Span) -> tuple[int | None, str] | None:
    """How much, and of what sort."""
    sorts = [span for span in tagged.spans("SORT") if span.value in ("merit", "flaw")]
    figures = [span for span in tagged.spans("NUMBER") if span.start < mark.end + _FIGURE_REACH]
    amount = figures[0].value if figures else None
    if sorts:
        return amount, sorts[0].value
    if not amount or mark.value != "banked" or tagged.has(figures[0].end, "UNIT"):
        return None
    worse = tagged.key(figures[0].start - 1) in ("-", "minus") or tagged.says("penalty", "malus")
    return -amount if worse else amount, "flat"
