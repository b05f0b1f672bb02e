"""Bonuses and penalties that wait for a roll: "Ada gets +2 on her next roll"."""

from grammar.cast.people import People
from grammar.parsing.tagged import Tagged
from rules.core.actions import Action, Bank

_LONGEST_LEAD = 9


def read(tagged: Tagged, people: People) -> list[Action]:
    marks = [span for span in tagged.spans("MARK") if span.value in ("banked", "temporary")]
    if not marks or marks[0].start > _LONGEST_LEAD or tagged.says("if", "not", "would", "?"):
        return []
    sorts = [span for span in tagged.spans("SORT") if span.value in ("merit", "flaw")]
    figures = [span for span in tagged.spans("NUMBER") if span.start < marks[0].end + 5]
    gets = [span for span in tagged.spans("EDIT") if span.value in ("gain", "have", "set")]
    spans = tagged.spans("NAME", "PRONOUN") or tagged.spans("OWN")
    spans = sorted(spans, key=lambda span: (span.start, -span.end))[:1]
    lead = range(marks[0].start)
    # "shoots Lucy with +1 forward" is a roll.
    rolls = any(tagged.key(at) == "with" or tagged.has(at, "CALL", "MOVE") for at in lead)
    if rolls or not spans or not (gets or tagged.has(0, "SIGN") or tagged.spans("POSS")):
        return []
    amount = figures[0].value if figures else None
    if sorts:
        sort = sorts[0].value
    elif amount and marks[0].value == "banked" and not tagged.has(figures[0].end, "UNIT"):
        before = tagged.key(figures[0].start - 1)
        worse = before in ("-", "minus") or tagged.says("penalty", "malus")
        sort, amount = "flat", -amount if worse else amount
    else:
        return []
    return [Bank(who, amount, sort) for who in people.all(spans, "anyone")]
