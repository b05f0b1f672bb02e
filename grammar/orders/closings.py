"""Narration that ends with an order."""

from grammar.cast.people import People
from grammar.dialogue import narration
from grammar.line import Found, Line
from grammar.orders import solo
from grammar.parsing.tagging import tag
from rules.core.actions import Scene
from rules.solo.threads import ClockMove


def scene(line: Line) -> Found:
    """As in "They ride out. New scene: the mine"."""
    tagged = line.tagged
    starts = (span.start for span in tagged.spans("SCENE") if span.value == "start")
    if not (at := next((at for at in starts if tagged.key(at - 1) in (".", "!")), None)):
        return None
    cut = line.read(tagged.rest(at), line.scope).actions
    titled = bool(cut and isinstance(cut[0], Scene) and cut[0].title)
    return titled and [narration.narrated(tagged.text(0, at), line.scope), *cut]


def clock(line: Line) -> Found:
    """As in "an hour passes, tick the tide"."""
    tagged = line.tagged
    joints = (span for span in tagged.spans("JOINT") if span.value in ("pause", "stop", "and"))
    cuts = [span.end for span in joints if tagged.has(span.end, "PLOT")]
    if not (cuts and line.scope.state.story.clocks):
        return None
    rest = tag(tagged.rest(cuts[-1]), line.scope)
    action = solo.read(rest, People(line.scope, rest, line.hints, ()))
    return [narration.note(tagged, line.people), action] if isinstance(action, ClockMove) else None
