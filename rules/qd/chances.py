"""Exact odds of a roll, worked out from the same contest that would be thrown."""

from dataclasses import replace
from fractions import Fraction

from rules.core.actions import Attempt, Invoked
from rules.core.odds import Chances, outcome_odds
from rules.core.state import State
from rules.qd import book, preludes
from rules.qd.contest import Contest
from rules.qd.matching import fitting_merits, match


def _outcomes(contest: Contest) -> dict[str, Fraction]:
    flat = sum(one.amount for one in contest.flats())
    if contest.simple:
        return outcome_odds(contest.handful(), flat, book.grade_simple, ("failure", "success"))
    return outcome_odds(contest.handful(), flat, book.grade, book.OUTCOMES)


def _chances(state: State, attempt: Attempt, label: str, contest: Contest | None = None) -> Chances:
    contest = contest or match(state, attempt)
    if first := preludes.sneaking(contest):
        outcomes: dict[str, Fraction] = {}
        for result, chance in _outcomes(match(state, first)).items():
            branch = match(state, attempt)
            preludes.settle_sneak(branch, passed=result == "success")
            for outcome, share in _outcomes(branch).items():
                outcomes[outcome] = outcomes.get(outcome, Fraction()) + chance * share
    else:
        outcomes = _outcomes(contest)
    success = sum((outcomes.get(outcome, Fraction()) for outcome in book.SUCCESSES), Fraction())
    return Chances(label, outcomes, success)


def odds(state: State, attempt: Attempt) -> list[Chances]:
    """As stated, and then with the roller's merit taken away or added."""
    contest = match(state, attempt)
    side, found = contest.roller, [_chances(state, attempt, "as stated", contest)]
    if side.merit and side.character.pc:
        traits = tuple(one for one in attempt.traits if one.trait != side.merit)
        found.append(_chances(state, replace(attempt, traits=traits), f"without {side.merit.name}"))
    elif side.character.pc:
        for merit in fitting_merits(side):
            variant = replace(attempt, traits=(*attempt.traits, Invoked(side.who, merit)))
            found.append(_chances(state, variant, f"with {merit.name}"))
    return found
