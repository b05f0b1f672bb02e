"""What a player may do without asking the GM."""

from dataclasses import replace

from assistant.table.hearing import Heard
from grammar.cast.scope import Scope
from grammar.parsing.framing import frame
from grammar.parsing.tagging import tag
from rules.core.actions import Action, Attempt, BareDice, Choose, Correct, Note, Turn
from rules.core.characters import Who
from rules.solo.oracle import Oracle

# These are the GM's to give.
_FIGURES = (
    *("difficulty", "modifier", "damage", "damage_bonus", "hazard", "peril", "resist"),
    *("figures", "thrown", "total", "helpers", "anyway"),
)
_IN_PASSING = ("while", "purpose")


def is_own(heard: Heard, me: Who, scope: Scope) -> bool:
    reading, asked = heard.reading, heard.reading.question
    makes_someone = bool(asked and asked.unknown and asked.wants == "person")
    if reading.secret or heard.about.preludes or makes_someone:
        return False
    return all(_is_own(one, me, scope) for one in reading.actions)


def _is_own(action: Action, me: Who, scope: Scope) -> bool:
    state = scope.state
    match action:
        case Note():
            return action.speaker in (None, me) and not _tells_of_another(action, me, scope)
        case Attempt():
            # To defend is to say that someone attacks.
            at_a_friend = action.target not in (None, me) and state[action.target or me].pc
            return _is_plain(action, me) and action.kind != "defend" and not at_a_friend
        case Correct(told_as=Attempt() as told, reroll=False):
            return _is_plain(told, me)
        case Choose():
            # Any other choice, such as picking a table's result, is the GM's to allow.
            offered = any(one.answers(action) for one in state.stage.offers)
            return action.actor == me and (offered or not action.choice) and not action.anyway
        case BareDice():
            return action.who in (None, me)
        case Turn(what="next"):
            return state.stage.turns is not None and state.stage.turns.whose == me
        case Oracle():
            return not action.likelihood  # a question for the GM, and so only noted
    return False


def _is_plain(attempt: Attempt, me: Who) -> bool:
    bare = Attempt(attempt.kind, me)
    cleared = replace(attempt, **{name: getattr(bare, name) for name in _FIGURES})
    return attempt.actor == me and cleared == attempt


def _tells_of_another(note: Note, me: Who, scope: Scope) -> bool:
    """As "Lucy surrenders" does, and "Lucy, drop it!" and "I wait while Lucy talks" do not."""
    tagged = tag(note.text, scope)
    clauses = found.clauses if not tagged.long and (found := frame(tagged)) else []
    return any(
        span.tag == "NAME" and me.id not in span.value.ids
        for clause in clauses
        if clause.headed and clause.joint not in _IN_PASSING
        for span in clause.subject
    )
