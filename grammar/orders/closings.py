"""Narration with an order beside it."""

from grammar.cast.people import People
from grammar.dialogue import narration
from grammar.line import Found, Line
from grammar.orders import solo
from grammar.parsing.tagging import tag
from rules.core.actions import Scene, Turn
from rules.solo.threads import ClockMove, ThreadMove


def scene(line: Line) -> Found:
    """As in "They ride out. New scene: the mine"."""
    tagged = line.tagged
    starts = (span.start for span in tagged.spans("SCENE") if span.value == "start")
    if not (at := next((at for at in starts if tagged.key(at - 1) in (".", "!")), None)):
        return None
    cut = line.read(tagged.rest(at), line.scope).actions
    titled = bool(cut and isinstance(cut[0], Scene) and cut[0].title)
    return titled and [narration.narrated(tagged.text(0, at), line.scope), *cut]


def initiative(line: Line) -> Found:
    """As in "The harpies attack! Roll initiative", where the blows are yet to come."""
    tagged, last = line.tagged, len(line.tagged.words)
    called = (s for s in tagged.spans("ORDER") if s.value == "turn.initiative" and s.start > 2)
    ends = (s for s in called if s.end >= last - tagged.breaks(last - 1))
    if not (at := next((s.start for s in ends if tagged.key(s.start - 1) in (".", "!")), None)):
        return None
    if line.read(tagged.text(0, at), line.scope).question:
        return [narration.narrated(tagged.text(0, at), line.scope), Turn("initiative")]
    return None


def plot(line: Line) -> Found:
    """As in "an hour passes, tick the tide" and "the grave thread is solved: Pell did it"."""
    tagged, story = line.tagged, line.scope.state.story
    joints = [span for span in tagged.spans("JOINT") if span.value in ("pause", "stop", "and")]
    if not (joints and tagged.spans("PLOT") and (story.clocks or story.threads)):
        return None
    opening = [tagged.text(0, joints[0].start)] * bool(tagged.spans("THREAD", "CLOCK"))
    closing = [tagged.rest(span.end) for span in joints if tagged.has(span.end, "PLOT")][-1:]
    for piece in (tag(text, line.scope) for text in (*closing, *opening) if text):
        action = solo.read(piece, People(line.scope, piece, line.hints, ()))
        if isinstance(action, ClockMove | ThreadMove) and action.what != "open":
            return [narration.note(tagged, line.people), action]
    return None
