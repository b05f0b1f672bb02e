"""A line of the log in a few words."""

from assistant.audience.wording import words
from assistant.text import shortened
from rules.core.actions import Attempt
from rules.core.events import Said, main_roll
from rules.core.sheet_events import Damaged
from rules.solo.npcs import Conjure
from rules.solo.oracle import Divined
from rules.solo.surprises import Prompt
from saves.log import Entry

WIDEST = 240


def gist(entry: Entry) -> str:
    """A line in one line: its words, and what came of them."""
    events = [event for step in entry.steps for event in step.events]
    first = entry.steps[0] if entry.steps else None
    if first and isinstance(first.action, Prompt | Conjure):
        told = (event.text for event in events if isinstance(event, Said) and event.role == "text")
        return shortened(" ".join(told), 2 * WIDEST)
    outcomes = [event.answer for event in events if isinstance(event, Divined)]
    outcomes += _outcomes(entry)
    for step in entry.steps:
        # In solo play an enemy's turn follows in the same line.
        by = step is not first and isinstance(step.action, Attempt) and step.action.actor
        down = (one.who for one in step.events if isinstance(one, Damaged) and one.drops)
        outcomes += [f"{by} puts {who} out" if by else f"{who} is out" for who in down]
    came = f" ({', '.join(outcomes)})" if outcomes else ""
    return shortened(words(entry), WIDEST) + came


def _outcomes(entry: Entry) -> list[str]:
    """Of the line's first roll, and of everyone else's who made the same one."""
    tried = [(s.action, s.events) for s in entry.steps if isinstance(s.action, Attempt)]
    if not tried or tried[0][0] is not entry.steps[0].action:
        return []
    together = [one for one in tried[1:] if one[0].target == tried[0][0].target]
    told = []
    for attempt, events in (tried[0], *together):
        if not (roll := main_roll(events)):
            continue
        if roll.who == attempt.actor:
            told.append(f"{roll.who}: {roll.outcome}" if together else str(roll.outcome))
        elif any(isinstance(one, Damaged) and one.who == roll.who for one in events):
            told.append(f"{roll.who} is hit")
        else:
            told.append(f"{roll.who} resists: {roll.outcome}")
    return told
