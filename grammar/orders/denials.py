"""A line that only says what is not to be: "don't compel Ada", "no milestone yet"."""

from collections.abc import Iterable

from grammar.parsing.tagged import Tagged
from rules.core.actions import Action, Attempt, Choose, Compel, Scene, Turn
from rules.core.edits import Create, Edit

_HAPPENINGS = (Attempt, Choose, Compel, Create, Edit, Scene, Turn)
_LEADS = (
    *(["do", "not"], ["never"], ["not"], ["almost"], ["nearly"], ["no"]),
    *([word, be, "not"] for word in ("that", "this", "it") for be in ("'s", "is")),
)


def cancels(line: Tagged, actions: Iterable[Action]) -> bool:
    return any(isinstance(one, _HAPPENINGS) for one in actions) and _only_denies(line)


def _only_denies(line: Tagged) -> bool:
    start = 0
    while (filler := line.cells[start].get("FILLER")) and filler.value == "plain":
        if (start := filler.end + line.breaks(filler.end)) >= len(line.words):
            return False
    keys = [word.key for word in line.words[start:]]
    if not (lead := next((one for one in _LEADS if keys[: len(one)] == one), None)):
        return False
    after = start + len(lead)
    # "never mind", "no deal" and "don't forget" have meanings of their own.
    phrases = line.spans("MARK", "OPTION", "ORDER", "JOINT")
    if any(span.start < after <= span.end > span.start + 1 for span in phrases):
        return False
    if any(line.has(at, "JOINT") for at in range(after, len(line.words) - 1)):
        return False
    return lead != ["no"] or _names_an_event(line, after)


def _names_an_event(line: Tagged, at: int) -> bool:
    """Before anything else, "no" opens a correction."""
    marks = (span for span in line.spans("MARK", "OPTION") if span.start == at)
    named = line.has(at, "SCENE") or any(span.value in ("compel", "milestone") for span in marks)
    return named and not line.says("instead")
