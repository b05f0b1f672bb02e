"""Readings that the log changes."""

from dataclasses import replace
from itertools import islice

from assistant.table.hearing import Heard
from grammar import reader
from grammar.cast.scope import Scopes
from grammar.line import Line
from grammar.notebook import recalling
from grammar.parsing.tagging import tag
from grammar.reading import Reading
from rules.core.actions import Choose, Undo
from rules.solo.oracle import Inspire
from saves.ledger import Ledger


def reconsidered(scopes: Scopes, ledger: Ledger, heard: Heard) -> Heard | None:
    return _remembered(scopes, ledger, heard) or _answered_anew(scopes, ledger, heard)


def _remembered(scopes: Scopes, ledger: Ledger, heard: Heard) -> Heard | None:
    """Nothing is invented about a name that the story already has."""
    if not (heard.reading.actions and isinstance(heard.reading.actions[0], Inspire)):
        return None
    scope = scopes.of(heard.state)
    line = Line(tag(heard.about.line, scope), scope, {}, reader.read)
    names = [line.tagged.text(s.start, s.end) for s in line.tagged.spans("STRANGER")]
    asked, knows = recalling.question(line), line.tagged.says("know") and line.tagged.says("about")
    subjects = names if line.asking.key == "who" else asked.words if knows else ()
    told = any(one.note for name in subjects for one in islice(ledger.log.mentioning(name), 5))
    known = told and not line.tagged.marked("oracle")
    return replace(heard, reading=Reading([asked])) if known else None


def _answered_anew(scopes: Scopes, ledger: Ledger, heard: Heard) -> Heard | None:
    """As in "no wait, she refuses", when the offer has just been answered the other way."""
    if not (heard.reading.corrects and (heard.only_noted or heard.reading.refusal)):
        return None
    newest = next(ledger.log.newest(), None)
    if not (newest and newest.steps and isinstance(newest.steps[-1].action, Choose)):
        return None
    before = ledger.before(newest.id)
    actions = reader.read(heard.about.line, scopes.of(before)).actions
    if not (actions and all(isinstance(one, Choose) for one in actions)):
        return None
    return replace(heard, reading=Reading([Undo(), *actions]))
