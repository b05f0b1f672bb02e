"""Which steps are story, and which only run the game."""

from rules.core.actions import Action, Adjust, Attempt, Choose, Compel, Correct, Scene, Turn
from rules.core.edits import Create, Edit, HouseRule, Keep
from rules.core.play import Step
from rules.core.state import State
from rules.games.adopting import Adopt
from rules.notebook.conditions import Afflict, Cure
from rules.notebook.counters import Count
from rules.notebook.habits import Prefer, Unoffer
from rules.notebook.prep import Prepare
from rules.notebook.world import Amend, Establish
from rules.solo.cards import Shuffle
from rules.solo.inventing import Invent, Retain
from rules.solo.shelving import Upkeep
from rules.solo.tables import Shelve

_WORDED = Attempt | Adjust | Afflict | Choose | Compel | Correct | Count | Cure
_HOUSEKEEPING = Adopt | HouseRule | Shelve | Establish | Amend | Prepare | Prefer | Unoffer
_HANDLING = Upkeep | Shuffle


def has_words(action: Action) -> bool:
    """Whether what was typed for it is story, and more than its result over again."""
    if isinstance(action, Edit):
        return all(change.op == "flag" for change in action.changes)
    return isinstance(action, _WORDED) or (isinstance(action, Keep) and "note" not in action.what)


def _only_passes(step: Step) -> bool:
    """A condition may hurt as the turn passes."""
    return isinstance(step.action, Turn) and not any(event.in_brief() for event in step.events)


def is_set_up(step: Step) -> bool:
    """The closing sheets have what came of it, and a reader needs no turn order."""
    stocks = isinstance(step.action, Count) and step.action.sets
    return stocks or isinstance(step.action, Create) or _only_passes(step)


def is_backstage(step: Step, state: State) -> bool:
    """The GM's business, which the players' copy has in no format."""
    match step.action:
        case Create(pc=pc):
            return not pc
        case Keep(what=what, owner=owner):
            return "note" in what or not (state[owner].pc and state.stage.scene)
        case Edit(target=target, changes=changes):
            one, moves = state[target], all(change.op in ("flag", "rename") for change in changes)
            return (
                not (one.played or moves)
                if one.pc
                else not (moves and one.played and not one.retired)
            )
        case Invent() | Retain():
            return state.house.settings.get("solo") != "on"
        case Turn(what="next"):
            return _only_passes(step)
    return isinstance(step.action, _HOUSEKEEPING | _HANDLING) or step.action == Scene("end_session")
