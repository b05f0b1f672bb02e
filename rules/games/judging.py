"""From the dice as they fell to an outcome. Rolls and their odds share this."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod

from rules.core import spreads
from rules.core.dice import Dice, Kept
from rules.core.notation import EXPLODING, Piece
from rules.core.odds import Chances, graded
from rules.core.refusal import Refusal
from rules.core.telling import minus
from rules.games import formulas
from rules.games.formulas import NATURAL, TARGET, TOTAL, Sum, Values
from rules.games.game import Roll, Special
from rules.games.setup import Setup
from rules.games.throwing import Named

MOST_CASES = 60_000
Faces = tuple[int, ...]


@dataclass(frozen=True)
class Fall:
    total: int
    natural: int | None = None  # what the first pool came to
    faces: Faces = ()  # its dice, unless only a total was stated
    target: int = 0
    challenge: Faces = ()


def _is_met(special: Special, fall: Fall, values: Values, percentile: bool) -> bool:
    if special.on == "match":
        return len(fall.challenge) > len(set(fall.challenge))
    if special.on == "natural":
        found = [] if fall.natural is None else [fall.natural]
    else:
        faces = [n % 10 for n in divmod(fall.faces[0], 10)] if percentile else fall.faces
        found = [face for face, count in Counter(faces).items() if count > 1]
    return any(not special.band or special.band.holds(one, values) for one in found)


def specials(roll: Roll, setup: Setup, fall: Fall) -> list[Special]:
    tens_and_units = len(fall.faces) == 1 and any(p.sides in (66, 100) for p in setup.dice)
    values = {**setup.values, TARGET: fall.target}
    return [one for one in roll.specials if _is_met(one, fall, values, tens_and_units)]


def total_of(roll: Roll, setup: Setup, fall: Fall, met: Sequence[Special]) -> int:
    total = fall.total
    for formula in filter(None, (one.total for one in met)):
        total = formula.worth({**setup.values, TOTAL: total, NATURAL: fall.natural or 0})
    return total if roll.most is None else min(total, roll.most)


def outcome_of(roll: Roll, setup: Setup, fall: Fall, met: Sequence[Special], total: int) -> str:
    if forced := next((one.outcome for one in met if one.outcome), None):
        return forced
    result = sum(total > die for die in fall.challenge) if roll.challenge else total
    values = {**setup.values, TARGET: fall.target}
    for band, outcome in roll.bands:
        if band.holds(result, values):
            return outcome
    raise Refusal(
        f"The roll “{roll.name}” has no outcome for {minus(result)}. Add one to the game."
    )


def _too_many(cases: int) -> None:
    if cases > MOST_CASES:
        raise Refusal("There are too many ways for those dice to fall to count them exactly.")


def _handfuls(count: int, faces: Sequence[int]) -> dict[Faces, int]:
    """In no order, each with the number of its orders."""
    _too_many(prod(range(len(faces), len(faces) + count)) // factorial(count))
    return {
        some: factorial(count) // prod(map(factorial, Counter(some).values()))
        for some in combinations_with_replacement(faces, count)
    }


def _naturals(roll: Roll, pool: Piece) -> Iterator[tuple[int, Faces, int]]:
    if not any(one.on == "doubles" and one.decides for one in roll.specials):
        yield from ((total, (), ways) for total, ways in spreads.ways([pool]).items())
        return
    if any(one.does in ("r", "ro", *EXPLODING) for one in pool.doings):
        raise Refusal("Doubles on dice that explode or are rerolled have no exact odds here.")
    for faces, ways in _handfuls(pool.count, pool.faces).items():
        dice = Dice(0)
        dice.kept["roll"] = Kept({len(pool.faces): tuple(pool.faces.index(f) + 1 for f in faces)})
        total = Named(dice, "roll").roll([pool])[0] if pool.doings else sum(faces)
        yield total, faces, ways


def _own(roll: Roll, dice: Sum) -> dict[tuple[int, int | None, Faces], int]:
    at = formulas.first_pool(dice)
    if at is None or not any(one.decides and one.on != "match" for one in roll.specials):
        return {(total, None, ()): ways for total, ways in spreads.ways(dice).items()}
    found: dict[tuple[int, int | None, Faces], int] = {}
    for natural, faces, ways in _naturals(roll, dice[at]):
        rest = spreads.ways([*dice[:at], Piece("n", natural), *dice[at + 1 :]])
        found |= {(total, natural, faces): ways * more for total, more in rest.items()}
        _too_many(len(found))
    return found


def odds(roll: Roll, setup: Setup) -> Chances:
    own, targets = _own(roll, setup.dice), spreads.ways(setup.target or [Piece("n")])
    challenges = _handfuls(len(roll.challenge), range(1, max(roll.challenge, default=1) + 1))
    _too_many(len(own) * len(targets) * len(challenges))
    falls = {
        Fall(*mine, target, challenge): a * b * c
        for mine, a in own.items()
        for target, b in targets.items()
        for challenge, c in challenges.items()
    }

    def grade(fall: Fall) -> str:
        met = specials(roll, setup, fall)
        return outcome_of(roll, setup, fall, met, total_of(roll, setup, fall, met))

    chances = graded(falls, grade, list(roll.outcomes))
    good = (chance for name, chance in chances.items() if roll.tones[name] != "bad")
    return Chances("as stated", chances, sum(good, Fraction()))
