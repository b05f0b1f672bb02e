"""Taking back a roll by name: "undo Ada's Deceit roll"."""

from grammar.line import Found, Line
from rules.core.actions import Attempt, Strike
from rules.core.refusal import Refusal

_VERBS = ("undo", "scratch", "cancel", "retract", "unroll", "delete")
_ROLLS = ("roll", "check", "draw", "attack", "move", "test")


def read(line: Line) -> Found:
    tagged, first = line.tagged, line.asking.first
    end = next(
        (at for at in range(first, len(tagged.words)) if tagged.breaks(at)), len(tagged.words)
    )
    said = [word.key for word in tagged.words[first:end]]
    if not (said and said[0] in _VERBS and set(said) & set(_ROLLS)):
        return None
    named = [span for span in tagged.spans("NAME") if span.start < end]
    people = set(line.people.known(named, "anyone"))
    terms = {span.value for span in tagged.spans("SKILL", "MOVE") if span.start < end}
    if not (people or terms):
        return None
    for deed in line.scope.state.talk.deeds:
        if isinstance(roll := deed.action, Attempt) and people <= set(roll.people()):
            its = terms <= {roll.skill, roll.move, roll.attribute, roll.resist}
            if its and ("attack" not in said or roll.kind in ("attack", "defend")):
                return Strike(deed.step)
    raise Refusal("No recent roll in this scene fits that. /undo takes back the last line.")
