"""A line that may have been meant otherwise: suggesting how, taking one, and learning from it."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.table import queries, telling
from assistant.table.pending import Pending
from assistant.table.reply import Reply
from grammar import reader, unused
from grammar.cast.scope import Scope
from grammar.dialogue import answers
from grammar.dialogue.narration import narrated
from grammar.model import gists, phrasings
from grammar.parsing.tagging import tag
from grammar.reading import Reading
from rules.core.actions import Action, Attempt, Correct, Note, Undo, Unroll
from rules.core.play import line_of
from rules.core.state import Deed, State
from rules.core.system import System
from rules.core.telling import Told
from rules.notebook.prep import Prepare
from saves.ledger import Ledger


def glossed(system: System, state: State, actions: Sequence[Action]) -> str:
    told = [one for one in actions if not isinstance(one, Note)] or actions
    return "; ".join(queries.gloss(system, state, a, system.fields(state, a)) for a in told)


def suggest(system: System, state: State, reading: Reading, reply: Reply) -> Reply:
    shown = []
    for key, one in zip(answers.keys_for_suggestions(state), reading.suggestions, strict=False):
        reply.suggestions.append(telling.fields(system, state, one.actions))
        shown.append(f"({key}) {glossed(system, state, one.actions)}")
    if shown:
        reply.lines.append(Told("offer", f"Did you mean: {' · '.join(shown)}"))
    return reply


def pending(about: Pending, reading: Reading, logged: int = 0) -> Pending:
    suggested = tuple(tuple(a.to_json() for a in one.actions) for one in reading.suggestions)
    return Pending(
        "doubt", about.line, suggested=suggested, noted=bool(logged), logged=logged, by=about.by
    )


def unnote(ledger: Ledger, doubt: Pending) -> bool:
    """Undoes the doubted line's narration, unless someone else has spoken since."""
    newest = next(ledger.log.newest(), None)
    if last := bool(doubt.noted and newest and doubt.logged in (0, newest.id)):
        ledger.undo()
    return last


def unless_misplaced(reading: Reading, doubt: Pending | None, line: str, scope: Scope) -> Reading:
    """After a deed that was only noted, "that was at Bo" must not rewrite the roll before it."""
    order = next(iter(reading.actions), None)
    if not (doubt and doubt.noted and isinstance(order, Correct) and not order.told_as):
        return reading
    doubted = [Action.from_json(one) for actions in doubt.suggested for one in actions[:1]]
    if not (deed := next((one for one in doubted if isinstance(one, Attempt)), None)):
        return reading
    talk = replace(scope.state.talk, deeds=(Deed("", deed),), just_done=True)
    mended = reader.read(line, replace(scope, state=replace(scope.state, talk=talk))).actions
    meant = [Reading([one.action]) for one in mended[:1] if isinstance(one, Correct)]
    why = "Your last line was not rolled, so nothing has been changed."
    return Reading(refusal=why, suggestions=[*meant, reading])


def is_scratched(doubt: Pending | None, reading: Reading) -> bool:
    """Straight after a deed that was only noted, "scratch that" means that line."""
    first = doubt.suggested[0][0] if doubt and doubt.noted and reading.actions == [Undo()] else None
    return first is not None and isinstance(Action.from_json(first), Attempt)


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
