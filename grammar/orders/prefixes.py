"""Lines that say how they are to be taken: as narration, a secret, an aside or for the oracle."""

from dataclasses import replace

from grammar.cast.people import People
from grammar.cast.scope import Scope
from grammar.dialogue.narration import narrated, note
from grammar.dialogue.question_forms import Asking
from grammar.dialogue.questions import Questions
from grammar.line import Found, Line
from grammar.notebook import recalling
from grammar.orders import secrecy, whole_lines
from grammar.parsing.earley import Span
from grammar.parsing.tagged import Tagged
from grammar.parsing.tagging import tag
from grammar.reading import Reading
from rules.core.actions import Action, Attempt, BareDice, Note, Recall
from rules.core.edits import Change, Create, Edit, Keep
from rules.core.refusal import Refusal
from rules.notebook.conditions import Afflict
from rules.notebook.counters import Count
from rules.notebook.world import Amend, Establish
from rules.solo.cards import DrawCards
from rules.solo.inventing import Invent
from rules.solo.oracle import Inspire, Oracle
from rules.solo.tables import RollOn
from rules.solo.threads import ClockMove, ThreadMove

NARRATE = "#"


def marked(line: Line) -> Reading | None:
    text = line.tagged.line
    if text.startswith(NARRATE) and text[1:].strip():
        return Reading([narrated(text[1:].strip(), line.scope)])
    if mark := secrecy.marked(text):
        only_noted = mark.within or bool(secrecy.marked(mark.words))
        return replace(_secret(line, mark.words, only_noted), loosely_marked=not mark.plain)
    hide = secrecy.order(text, line.scope.state) or secrecy.disclosure(text)
    return Reading([hide]) if hide else None


def is_private(text: str, scope: Scope) -> bool:
    """Whether it is marked secret, or opens like a note on a character, whoever is meant."""
    return bool(secrecy.marked(text)) or _jots(tag(text, scope))


def _jots(tagged: Tagged) -> bool:
    return tagged.has(0, "JOT") and (tagged.says(":") or bool(tagged.spans("NAME")))


def jotted(line: Line) -> Found:
    return _jots(line.tagged) and Reading([note(line.tagged, line.people)], secret=True)


def order(line: Line) -> Found:
    if not (found := whole_lines.parse(line.tagged)):
        return None
    if found.name == "prefixed":
        return _prefixed(line, next(found.spans("PREFIX")))
    actions = whole_lines.Orders(line.tagged, line.people).of(found)
    searches = any(isinstance(one, Recall) and one.what == "search" for one in actions)
    return recalling.question(line) if searches and line.asking.asked else actions


def _prefixed(line: Line, prefix: Span) -> Found:
    text, scope = line.tagged.rest(prefix.end), line.scope
    if not text:
        raise Refusal(f"Nothing follows “{line.tagged.line}”. Put the words on the same line.")
    if prefix.value == "narration":
        return narrated(text, scope)
    if prefix.value == "aside":
        return Note(text.removesuffix("))").strip() or text, "aside")
    tagged = tag(text, scope)
    if prefix.value == "oracle":
        questions = Questions(Asking(tagged), People(scope, tagged, {}, ()))
        asked = questions.fiction(consulted=True) if tagged.words else None
        return asked or Oracle(text, "even")
    return _secret(
        line, text, any(s.value == "secret" and not s.start for s in tagged.spans("PREFIX"))
    )


def _secret(line: Line, text: str, only_noted: bool) -> Reading:
    inner = Reading() if only_noted else line.read(text, line.scope, line.hints)
    if inner.refusal:
        raise Refusal(inner.refusal)
    if not (inner.actions and all(map(_happens, inner.actions))):
        return Reading([narrated(text, line.scope)], secret=True)
    hidden = Change("flag", "hidden", 1)
    actions = [
        replace(one, changes=(*one.changes, hidden)) if isinstance(one, Create) else one
        for one in inner.actions
    ]
    return replace(inner, actions=actions, secret=True)


def _happens(action: Action) -> bool:
    """What the GM only jots down must not happen, so a deed needs an outright call for dice."""
    if isinstance(action, Attempt):
        return "called" in action.manners
    if isinstance(action, Oracle):
        return action.likelihood is not None
    if isinstance(action, Keep):
        return action.what in ("note", "carry")
    if isinstance(action, Edit):
        return all(change.op in ("gain", "alias") for change in action.changes)
    kept = ThreadMove | ClockMove | Establish | Amend | Count | Afflict
    return isinstance(action, BareDice | Create | DrawCards | Inspire | Invent | RollOn | kept)
