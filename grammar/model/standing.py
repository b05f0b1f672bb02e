"""When the rules' reading stands, whatever the model may say.

The model reads prose. It sees neither figures, nor the game's own terms, nor what is open at the
table, so it is not asked about a line that rests on those.
"""

from grammar.line import Line
from grammar.model.labels import DEEDS, TALK
from grammar.parsing.tagged import Tagged
from grammar.reading import Question, Reading
from rules.core.actions import (
    Action,
    Adjust,
    Attempt,
    Choose,
    Compel,
    Correct,
    Note,
    Query,
    Scene,
    Turn,
    Undo,
)
from rules.core.edits import Create
from rules.solo.oracle import Oracle

FEW_WORDS, LONGEST_PLAIN_ORDER, SURELY_STORY = 5, 10, 0.95
_JUDGED = (Attempt, Adjust, Compel, Note, Oracle, Query, Scene, Turn, Undo)
_TERMS = ("SKILL", "MOVE", "UNIT", "SORT", "OPTION", "DC", "DICE", "RATED")


def _is_precise(line: Tagged, asked: Question) -> bool:
    """It knows what kind of line this is, and lacks one detail."""
    counted = any(line.has(span.start - 1, "NUMBER") for span in line.spans("UNIT"))
    called = asked.wants == "skill" and not asked.unknown and line.spans("CALL")
    return asked.wants == "nothing" or counted or bool(called)


def _is_exact(line: Line, action: Action) -> bool:
    stage, tagged = line.scope.state.stage, line.tagged
    match action:
        case Attempt():
            return bool(action.figures or action.thrown) or action.total is not None
        case Choose() | Compel():
            return bool(stage.offers) and (isinstance(action, Choose) or bool(action.replaces))
        case Create():
            return any(change.op in ("number", "gain") for change in action.changes)
        case Correct():
            return not action.told_as and bool(tagged.spans(*_TERMS, "TRAIT"))
    return False


def _is_all_terms(line: Tagged) -> bool:
    """Less its small words, and one verb."""
    known = {at for s in line.spans("NAME", "TRAIT", *_TERMS) for at in range(s.start, s.end)}
    own = [at for at in range(len(line.words)) if at not in known and line.has(at, "FREE")]
    return bool(line.spans("CALL", "UNIT") and line.spans(*_TERMS)) and len(own) <= 1


def stands(line: Line, ruled: Reading) -> bool:
    if ruled.sure or ruled.held or ruled.refusal:
        return True
    words, actions = len(line.tagged.words), ruled.actions
    if ruled.question:
        return words <= FEW_WORDS or _is_precise(line.tagged, ruled.question)
    if actions and (_is_all_terms(line.tagged) or any(_is_exact(line, one) for one in actions)):
        return True
    if all(isinstance(one, _JUDGED) for one in actions):
        # So few words tell the model nothing that the rules lack, unless they are a deed.
        return words <= FEW_WORDS and not all(isinstance(one, Attempt) for one in actions)
    # A sheet line or a correction has fitted a narrow grammar, and is doubted only in long prose.
    opinion = line.opinion if words > LONGEST_PLAIN_ORDER else None
    rated = any(word.text.isdigit() for word in line.tagged.words) and line.tagged.spans(*_TERMS)
    story = TALK if rated else (*TALK, *DEEDS)  # a skill's name alone makes it think of a roll
    return not opinion or opinion.first.of(story) < SURELY_STORY
