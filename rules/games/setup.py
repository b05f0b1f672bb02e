"""What a roll in a written game will throw, and what it must beat."""

from dataclasses import dataclass, replace

from rules.core.actions import Attempt
from rules.core.characters import Character, Effect
from rules.core.events import Flat
from rules.core.notation import Operator, Piece
from rules.core.refusal import MOST_NUMBER, Refusal
from rules.core.state import State
from rules.core.story import FOE, Thread
from rules.games import formulas
from rules.games.formulas import PROGRESS, RANK, SKILL, STAT, UNARMED, Formula, Sum
from rules.games.game import Game, Move, Roll

FORWARD = "forward"  # the kind of effect that waits for a roll
ADVANTAGE, DISADVANTAGE = "advantage", "disadvantage"


@dataclass(frozen=True)
class Setup:
    values: dict[str, int]
    dice: Sum
    target: Sum = ()
    opposed: bool = False
    used: tuple[Effect, ...] = ()


def thread_of(state: State, move: Move, attempt: Attempt) -> Thread | None:
    """The one that was named, or the foe's, or else the newest of the move's kind."""
    foe = attempt.target.name if attempt.target else ""
    named = foe if move.thread == FOE else attempt.thread
    fitting = (
        one
        for one in reversed(state.story.threads)
        if one.open and (one.name == named if named else one.kind == move.thread != "")
    )
    return next(fitting, None)


def values(game: Game, state: State, attempt: Attempt) -> dict[str, int]:
    move, found = game.move(attempt.move), game.numbers(state[attempt.actor])
    found[STAT] = _stat(move, attempt).worth(found)
    found[SKILL] = found.get(attempt.skill or "", 0)
    # Where the dice have a place for only one of the two, either can fill it.
    if not attempt.attribute or not attempt.skill:
        wanted = {name for one in _sums(move.roll) for name in one.names} & {STAT, SKILL}
        found |= dict.fromkeys(wanted, found[STAT] + found[SKILL]) if len(wanted) == 1 else {}
    found[UNARMED] = "unarmed" in attempt.manners
    if thread := thread_of(state, move, attempt):
        ranks = [*game.progress.ranks]
        found[PROGRESS] = thread.filled
        found[RANK] = ranks.index(thread.rank) + 1 if thread.rank in ranks else 1
    return found


def _sums(roll: Roll | None) -> list[Formula]:
    return [one for one in (roll.dice, roll.under) if one] if roll else []


def needs(move: Move) -> set[str]:
    return {name for one in _sums(move.roll) for name in one.names}


def _stat(move: Move, attempt: Attempt) -> Formula:
    name = attempt.attribute or ""
    if name not in move.stats:
        return Formula.of(name)
    return move.alone if move.alone and not attempt.target else move.stats[name][0]


def _bonuses(game: Game, actor: Character, attempt: Attempt) -> tuple[list[Flat], list[Effect]]:
    flats = [Flat("", attempt.modifier)]
    for trait in (one.trait for one in attempt.traits if one.owner == attempt.actor):
        if (kind := game.traits.get(trait.kind)) and not kind.boost:
            flats.append(Flat(trait.name, kind.adds if trait.value is None else trait.value))
    waiting = actor.under(FORWARD) if PROGRESS not in needs(game.move(attempt.move)) else []
    used = [one for one in waiting if one.skill in (None, attempt.move)]
    return flats + [Flat(FORWARD, one.value) for one in used], used


def _swayed(pool: Piece, roll: Roll, manners: tuple[str, ...]) -> Piece:
    """A house rule: one more die, and the worst or the best is dropped."""
    better = (ADVANTAGE in manners) - (DISADVANTAGE in manners)
    if not better or roll.modifier == "dice":
        return formulas.resized(pool, pool.count + better)
    dropped = Operator("d", "l" if (better > 0) != bool(roll.under) else "h", 1)
    return replace(pool, count=pool.count + 1, operators=(dropped, *pool.operators))


def set_up(game: Game, state: State, attempt: Attempt, roll: Roll) -> Setup:
    move, known = game.move(attempt.move), values(game, state, attempt)
    if (
        max(abs(n or 0) for n in (attempt.modifier, attempt.total, attempt.difficulty))
        > MOST_NUMBER
    ):
        raise Refusal(f"A modifier, difficulty or total can be {MOST_NUMBER:,} at most.")
    if PROGRESS in needs(move) and PROGRESS not in known:
        raise Refusal(f"{move.name} has no progress to roll for. {how_to_open(game, move)}")
    stat = str(_stat(move, attempt)) or attempt.skill or ""
    shown = {STAT: stat, SKILL: attempt.skill or stat * (STAT not in needs(move))}
    flats, used = _bonuses(game, state[attempt.actor], attempt)
    dice = roll.dice.filled(known, shown)
    if (at := formulas.first_pool(dice)) is not None:
        more = sum(flat.amount for flat in flats) * (roll.modifier == "dice")
        pool = _swayed(formulas.resized(dice[at], dice[at].count + more), roll, attempt.manners)
        dice = (*dice[:at], pool, *dice[at + 1 :])
        dice = roll.no_dice.filled(known, shown) if roll.no_dice and not pool.count else dice
    target, opposed = _target(game, state, attempt, roll, known, shown)
    for flat in flats:
        if roll.modifier == "total":
            dice = formulas.plus(dice, flat.amount, flat.label)
        elif roll.modifier == "target":
            target = formulas.plus(target, flat.amount, flat.label)
    return Setup(known, dice, target, opposed, tuple(used))


def _target(
    game: Game,
    state: State,
    attempt: Attempt,
    roll: Roll,
    known: dict[str, int],
    shown: dict[str, str],
) -> tuple[Sum, bool]:
    if attempt.difficulty is not None and (roll.difficulty or roll.opposed):
        return (Piece("n", attempt.difficulty),), False
    if roll.opposed and attempt.target:
        theirs = game.numbers(state[attempt.target])
        name = attempt.resist or game.move(attempt.move).resist
        names = {STAT: attempt.attribute or attempt.skill, SKILL: attempt.skill}
        names |= (
            {SKILL if {SKILL} <= roll.opposed.names and name in game.skills else STAT: name}
            if name
            else {}
        )
        theirs |= {key: theirs.get(one or "", 0) for key, one in names.items()}
        labels = {key: one or "" for key, one in names.items()}
        return roll.opposed.filled(theirs, labels), True
    if fixed := roll.under or roll.difficulty:
        return fixed.filled(known, shown), False
    if roll.opposed:
        raise Refusal("That roll is against someone. Say whom, or give a difficulty.")
    return (), False


def how_to_open(game: Game, move: Move) -> str:
    if move.thread == FOE:
        return "Say whom it is against."
    return f"Open one as in “new {game.progress.usual} {move.thread}: …”."
