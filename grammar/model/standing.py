"""When the rules' reading stands, whatever the model may say.

The model reads prose. It sees neither figures, nor the game's own terms, nor what is open at the
table, so it is not asked about a line that rests on those.
"""

from grammar.line import Line
from grammar.model.labels import DEEDS, MERE_TALK, TALK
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
    Show,
    Turn,
    Undo,
)
from rules.core.edits import Create, Edit
from rules.solo.oracle import Inspire, Oracle

FEW_WORDS, LONGEST_PLAIN_ORDER, SURELY_STORY, SURELY_AN_EXCUSE = 5, 10, 0.95, 0.6
A_GUESS, SURELY_ON_RECORD, _ON_RECORD = 0.6, 0.8, ("show", "recall", "rule", "manual")
_JUDGED = (Attempt, Adjust, Compel, Note, Oracle, Query, Scene, Turn)
_TERMS = ("SKILL", "MOVE", "UNIT", "SORT", "OPTION", "DC", "DICE", "RATED")


def _is_precise(line: Tagged, asked: Question) -> bool:
    """It knows what kind of line this is, and lacks one detail."""
    counted = any(line.has(span.start - 1, "NUMBER") for span in line.spans("UNIT"))
    if asked.wants == "skill":
        return not asked.unknown and bool(line.spans("CALL"))
    rolled = asked.wants == "person" and asked.unknown and line.spans("SKILL", "MOVE")
    counted |= bool(asked.unknown and line.spans("ROLLED"))
    return asked.wants == "nothing" or counted or bool(rolled and line.spans("STRANGER"))


def _has_a_title(line: Tagged) -> bool:
    return any(span.value.whole and line.capital(span.start) for span in line.spans("TRAIT"))


def _is_exact(line: Line, action: Action) -> bool:
    stage, tagged = line.scope.state.stage, line.tagged
    match action:
        case Attempt():
            taught = any(line.scope.learned(word.key) for word in tagged.words)
            stated = action.figures or action.thrown or action.choices or taught
            brief = len(tagged.words) <= FEW_WORDS and tagged.spans("DC")
            return bool(stated or brief) or action.total is not None
        case Adjust(kind="heal" | "award", amount=int()):
            return any(tagged.has(s.start - 1, "NUMBER", "ONE") for s in tagged.spans("UNIT"))
        case Turn():
            return any(s.end > s.start + 1 and tagged.breaks(s.end) for s in tagged.spans("ORDER"))
        case Choose():
            return bool(stage.offers)
        case Compel():
            return bool(stage.offers or action.by)
        case Create():
            return any(change.op in ("number", "gain") for change in action.changes)
        case Edit():
            spelt_out = any(s.value == "lose" and s.end > s.start + 1 for s in tagged.spans("EDIT"))
            retired = any(change.name == "retired" for change in action.changes)
            gained = any(change.op == "gain" for change in action.changes)
            return (gained and _has_a_title(tagged)) or spelt_out or retired
        case Correct():
            marked = tagged.has(0, "FILLER") and tagged.cells[0]["FILLER"].value == "correct"
            figured = tagged.spans(*_TERMS, "TRAIT", "SIGN")
            return not action.told_as and bool(marked or figured or action.reroll)
    return False


def _is_all_terms(line: Tagged) -> bool:
    """Less its small words, and one verb."""
    known = {at for s in line.spans("NAME", "TRAIT", *_TERMS) for at in range(s.start, s.end)}
    own = [at for at in range(len(line.words)) if at not in known and line.has(at, "FREE")]
    termed = line.spans("CALL", "UNIT") and line.spans(*_TERMS)
    return bool(termed or _has_a_title(line)) and len(own) <= 1


def _is_at_a_loss(line: Line) -> bool:
    return not line.opinion or max(line.opinion.first.labels.values()) < A_GUESS


def stands(line: Line, ruled: Reading) -> bool:
    if ruled.sure or ruled.held or ruled.refusal:
        return True
    words, actions = len(line.tagged.words), ruled.actions
    if ruled.question:
        if words <= FEW_WORDS or line.asking.asked or not _is_precise(line.tagged, ruled.question):
            return words <= FEW_WORDS
        # "I'll roll tonight" calls for nothing.
        opinion = line.opinion if line.tagged.says("i") else None
        return not opinion or opinion.first.of(TALK) < SURELY_AN_EXCUSE
    if actions and (_is_all_terms(line.tagged) or any(_is_exact(line, one) for one in actions)):
        return True
    if line.scope.solo and len(actions) == 1 and isinstance(actions[0], Inspire | Show):
        # A solo player's question is always answered, and not by inventing if it is on record.
        opinion = line.opinion if isinstance(actions[0], Inspire) else None
        return not opinion or opinion.first.of(_ON_RECORD) < SURELY_ON_RECORD
    if actions[1:] and isinstance(actions[0], Undo):  # it puts something in the last line's place
        return True
    if all(isinstance(one, _JUDGED) for one in actions):
        # So few words tell the model nothing that the rules lack, unless they may be a deed.
        ventured = (isinstance(one, Attempt | Oracle) for one in actions)
        return words <= FEW_WORDS and (not all(ventured) or (bool(actions) and _is_at_a_loss(line)))
    # A sheet line or a correction has fitted a narrow grammar, and is doubted only in long prose.
    flags = all(isinstance(a, Edit) and {c.op for c in a.changes} == {"flag"} for a in actions)
    opinion = line.opinion if words > (FEW_WORDS + 2 if flags else LONGEST_PLAIN_ORDER) else None
    rated = line.tagged.spans("NUMBER") and line.tagged.spans(*_TERMS)
    # A skill's name alone makes it think of a roll.
    story = MERE_TALK if rated else (*MERE_TALK, *DEEDS)
    return not opinion or opinion.first.of(story) < SURELY_STORY
