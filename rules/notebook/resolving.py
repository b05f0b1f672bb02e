"""What conditions, helpers, habits and hazards add to any system's actions."""

from dataclasses import replace

from rules.core.actions import Action, Attempt, Turn
from rules.core.events import main_roll
from rules.core.play import Play
from rules.core.state import State
from rules.core.system import System
from rules.core.telling import listed, signed
from rules.notebook import conditions, habits

MOST_HELPERS = 2


def _bonuses(system: System, state: State, attempt: Attempt) -> list[tuple[int, str]]:
    """Each as it counts for the actor, and in words."""
    bonus = system.help_bonus
    found = [(bonus, f"{who} helps ({signed(bonus)})") for who in attempt.helpers[:MOST_HELPERS]]
    for who in attempt.people()[: 1 + system.both_roll]:
        sign = 1 if who == attempt.actor else -1
        borne = (effect for effect in conditions.of(state, who) if effect.value)
        found += [(sign * e.value, f"{who} is {e.name} ({signed(e.value)})") for e in borne]
    return found if attempt.total is None else []


def as_rolled(system: System, state: State, attempt: Attempt) -> Attempt:
    bonus = sum(amount for amount, _ in _bonuses(system, state, attempt))
    return habits.with_merit(system, state, replace(attempt, modifier=attempt.modifier + bonus))


def resolve(system: System, play: Play, action: Action) -> None:
    turns = play.state.stage.turns
    if isinstance(action, Attempt):
        _attempt(system, play, action)
    else:
        system.resolve(play, action)
    now = play.state.stage.turns
    if turns and now and (now.round, now.whose) != (turns.round, turns.whose):
        conditions.turns_pass(system, play, turns, skipping=action == Turn("round"))


def _attempt(system: System, play: Play, attempt: Attempt) -> None:
    bonuses = _bonuses(system, play.state, attempt)
    system.resolve(play, as_rolled(system, play.state, attempt))
    if bonuses:
        play.say("change", f"Counted: {listed(why for _, why in bonuses)}")
    if (attempt.hazard or attempt.peril) and (roll := main_roll(play.events)):
        # Where players roll, it may be the other side's roll that says how the actor did.
        failed = "fail" in str(roll.outcome) or roll.outcome == "lost" or roll.tone == "bad"
        if failed != (roll.who == attempt.actor):
            play.say("change", f"{attempt.actor} is unhurt.")
        elif attempt.hazard:
            system.adjust(play, replace(attempt.hazard, choices=attempt.choices))
        else:
            conditions.Afflict(attempt.actor, attempt.peril).run(system, play)
