"""Revising the past: the one mechanism behind offers taken up, corrections and "scratch that".

One step is resolved again with the dice that it kept. The recorded events of later steps are
then applied again in order, never reread or rerolled.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rules.core.actions import Action
from rules.core.dice import Dice
from rules.core.events import Event
from rules.core.play import Play, Step
from rules.core.refusal import Refusal
from rules.core.sheet_events import EffectUsed, Joined, TrackMoved
from rules.core.state import State


@dataclass(frozen=True)
class Revised:
    state: State
    step: Step
    restated: tuple[Step, ...]  # later steps whose before and after have moved
    misfits: tuple[tuple[Step, str], ...]


def replay(state: State, steps: Sequence[Step]) -> State:
    for step in steps:
        for event in step.events:
            state = event.apply(state)
    return state


def revise(
    resolve: Callable[[Play, Action], None],
    start: State,
    steps: Sequence[Step],
    step_id: str,
    action: Action | None,
    dice: Dice,
    *,
    reroll: bool = False,
) -> Revised:
    """`steps` are all that followed the state `start`. With no action, the step is struck out."""
    place = next(index for index, step in enumerate(steps) if step.id == step_id)
    was = replay(start, steps[:place])
    dice.kept = {} if reroll else dict(steps[place].kept)
    play = Play(was, dice, step_id)
    if action:
        resolve(play, action)
    step = play.finish(action) if action else Step(step_id, None)
    step = replace(step, concealed=steps[place].concealed, retold=steps[place].retold)
    used = {event.effect.id for event in step.events if isinstance(event, EffectUsed)}
    was, state = replay(was, [steps[place]]), play.state
    restated, misfits = [], []
    for later in steps[place + 1 :]:
        events = []
        for event in later.events:
            _refuse_double_spending(event, was, state, used)
            if (why := event.misfit(state)) and why != event.misfit(was):
                misfits.append((later, why))
            moved = _beyond_a_set(event, was, state)
            if moved is event and _overruled(event, was, state):
                misfits.append((later, "its number overrules this change"))
            events.append(moved.settle(state))
            was, state = event.apply(was), events[-1].apply(state)
        if tuple(events) != later.events:
            restated.append(replace(later, events=tuple(events)))
    return Revised(state, step, tuple(restated), tuple(misfits))


def _overruled(event: Event, was: State, now: State) -> int:
    """By how much a revision has moved a track that a later line sets outright."""
    if not (isinstance(event, TrackMoved) and event.how == "set"):
        return 0
    return now[event.who].tracks[event.name].left - was[event.who].tracks[event.name].left


def _beyond_a_set(event: Event, was: State, now: State) -> Event:
    """A point that is spent late comes out of what the GM has set since, or it would be free."""
    if not (isinstance(event, TrackMoved) and (moved := _overruled(event, was, now))):
        return event
    vital = now[event.who].tracks[event.name].vital
    return event if vital else replace(event, amount=event.amount + moved)


def _refuse_double_spending(event: Event, was: State, now: State, used: set[str]) -> None:
    if isinstance(event, EffectUsed) and event.effect.id in used:
        raise Refusal(f"A later line has used “{event.effect.label}”; it cannot count twice.")
    if isinstance(event, Joined) and event.character.id in now.cast:
        raise Refusal("The cast has changed since that line. Type it afresh instead.")
    if isinstance(event, TrackMoved) and event.how == "spend":
        had, has = (state[event.who].tracks[event.name].left for state in (was, now))
        if has < -event.amount <= had:
            raise Refusal(f"{event.who} has spent that {event.name} since; it cannot count twice.")
