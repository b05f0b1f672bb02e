"""What a player may do without asking the GM."""

from dataclasses import replace

from assistant.table.hearing import Heard
from rules.core.actions import Action, Attempt, BareDice, Choose, Correct, Note, Turn
from rules.core.characters import Who
from rules.core.state import State
from rules.solo.oracle import Oracle


def is_own(heard: Heard, me: Who) -> bool:
    reading, asked = heard.reading, heard.reading.question
    makes_someone = bool(asked and asked.unknown and asked.wants == "person")
    if reading.secret or heard.about.preludes or makes_someone:
        return False
    thrown = heard.about.total is not None  # real dice, which were asked for
    return all(_is_own(one, me, heard.state, thrown=thrown) for one in reading.actions)


def _is_own(action: Action, me: Who, state: State, *, thrown: bool) -> bool:
    match action:
        case Note():
            return action.speaker in (None, me) and not _tells_of_another(action, me)
        case Attempt():
            return action.actor == me and _sets_no_figure(action, thrown=thrown)
        case Correct(told_as=Attempt() as told, reroll=False):
            return _is_own(told, me, state, thrown=thrown)
        case Choose():
            # Any other choice, such as picking a table's result, is the GM's to allow.
            offers = (one for one in state.stage.offers if one.answers(action))
            taken = next(offers, None) or not action.choice
            return action.actor == me and bool(taken) and not action.anyway
        case BareDice():
            return action.who in (None, me)
        case Turn(what="next"):
            return state.stage.turns is not None and state.stage.turns.whose == me
        case Oracle():
            return not action.likelihood  # a question for the GM, and so only noted
    return False


def _tells_of_another(note: Note, me: Who) -> bool:
    """As "Lucy surrenders" does, and "Lucy, drop it!" does not."""
    opening = note.text.casefold().removeprefix("the ").split()[:1]
    names = (who.name.casefold().split() for who in note.about if who != me)
    return any(opening[0].removesuffix("s") in (w.removesuffix("s") for w in n) for n in names)


def _sets_no_figure(attempt: Attempt, *, thrown: bool) -> bool:
    """Difficulties, bonuses, damage and results are the GM's to give."""
    bare = Attempt(attempt.kind, attempt.actor)
    figures = ("difficulty", "modifier", "damage", "damage_bonus", "hazard", "peril", "resist")
    dice = ("figures", "thrown", "total")[: 3 - thrown]
    cleared = {name: getattr(bare, name) for name in (*figures, *dice, "helpers", "anyway")}
    return replace(attempt, **cleared) == attempt
