"""A line that may have been meant otherwise: suggesting how, taking one, and learning from it."""

from collections.abc import Sequence

from assistant.table import queries, telling
from assistant.table.pending import Pending
from assistant.table.reply import Reply
from grammar import unused
from grammar.cast.scope import Scope
from grammar.dialogue import answers
from grammar.dialogue.narration import narrated
from grammar.model import gists, phrasings
from grammar.parsing.tagging import tag
from grammar.reading import Reading
from rules.core.actions import Action, Attempt, Correct, Unroll
from rules.core.play import line_of
from rules.core.state import State
from rules.core.system import System
from rules.core.telling import Told
from rules.notebook.prep import Prepare
from saves.ledger import Ledger


def suggest(system: System, state: State, reading: Reading, reply: Reply) -> Reply:
    shown = []
    for key, one in zip(answers.keys_for_suggestions(state), reading.suggestions, strict=False):
        reply.suggestions.append(fields := telling.fields(system, state, one.actions))
        glosses = (
            queries.gloss(system, state, *pair) for pair in zip(one.actions, fields, strict=True)
        )
        shown.append(f"({key}) {'; '.join(glosses)}")
    if shown:
        reply.lines.append(Told("offer", f"Did you mean: {' · '.join(shown)}"))
    return reply


def pending(text: str, reading: Reading, *, noted: bool) -> Pending:
    suggested = tuple(tuple(a.to_json() for a in one.actions) for one in reading.suggestions)
    return Pending("doubt", text, suggested=suggested, noted=noted)


def taken(doubt: Pending, line: str, scope: Scope) -> Reading | None:
    """None when the GM has typed on."""
    match answers.suggestion(line, len(doubt.suggested), scope):
        case None:
            return None
        case "neither":
            return Reading([narrated(doubt.line, scope)] * doubt.noted, chosen_for=doubt.line)
        case place:
            return chosen(doubt, place, scope)


def chosen(doubt: Pending, place: int, scope: Scope) -> Reading:
    actions, tagged = list(map(Action.from_json, doubt.suggested[place])), tag(doubt.line, scope)
    ignored, secret = unused.in_line(tagged, actions), tagged.marked("secret")
    return Reading(actions, ignored=ignored, secret=secret, chosen_for=doubt.line)


def lessons(ledger: Ledger, scope: Scope, reading: Reading) -> Sequence[Action]:
    """A choice, or a correction of what an earlier line was taken for, holds for next time."""
    if reading.chosen_for and not any(isinstance(one, Prepare) for one in reading.actions):
        return phrasings.lesson(reading.chosen_for, scope, reading.actions)
    order, deeds = reading.actions[0], ledger.state.talk.deeds
    step = order.step if isinstance(order, Correct) else deeds[0].step if deeds else None
    old = next((deed.action for deed in deeds if deed.step == step), None)
    # A roll that was asked for by name was not misread.
    if not (isinstance(order, Correct | Unroll) and isinstance(old, Attempt) and step):
        return []
    anew = [order.action] if isinstance(order, Correct) else []
    if "called" in old.manners or any(gists.point(old).what == gists.point(a).what for a in anew):
        return []
    entry = ledger.log.entry(line_of(step))
    alone = entry and sum(isinstance(one.action, Attempt) for one in entry.steps) == 1
    return phrasings.lesson(entry.text, scope, anew) if entry and alone else []
