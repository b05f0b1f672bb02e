"""Which move a deed comes to, and with which stat, given the sheet and what has just happened."""

from collections.abc import Sequence
from dataclasses import replace

from rules.core.actions import Attempt, Choice
from rules.core.state import State
from rules.moves import book, hits
from rules.moves.book import BOOK, BRACE, FIGHT, PRESSURE, SHOOT

MAGIC, PROTECT = "Use Magic", "Protect Someone"
_BY_STAT = {"Tough": PRESSURE, "Sharp": "Read a Bad Situation", "Cool": PRESSURE}
_BY_STAT |= {"Charm": "Manipulate Someone", "Heart": "Bond With Someone", "Weird": "Use Magic"}
_TELLING = ("Weird", "Heart")  # naming one of these says more than a verb does


def _move(state: State, attempt: Attempt) -> str | None:
    """A power that is named is the move, unless it only serves to protect someone."""
    moves = book.moves(state.house)
    granted = [one.trait for one in attempt.traits if one.trait.name in moves]
    powers = [trait.name for trait in granted if trait.kind == "power" and attempt.move != PROTECT]
    skills = [trait.name for trait in granted if trait.kind == "skill" and attempt.kind != "attack"]
    return (
        next(iter(powers + skills * ("named" not in attempt.manners)), None)
        or attempt.move
        or next((one.name for one in granted), None)
    )


def complete(state: State, attempt: Attempt, named: Sequence[str]) -> Attempt | None:
    actor, moves, name = state[attempt.actor], book.moves(state.house), _move(state, attempt)
    stat = next(iter(named), None) or attempt.skill
    opposed = attempt.target and (attempt.resist or stat in ("Tough", "Sharp", "Cool"))
    if not name and stat and opposed:
        return replace(attempt, skill=None, attribute=stat)
    if not (name := name or _BY_STAT.get(stat or "")):
        return None
    if (
        stat in _TELLING
        and stat not in moves[name].stats
        and name in (PRESSURE, *_BY_STAT.values())
    ):
        name = name if "named" in attempt.manners else _BY_STAT[stat]
    blow = hits.open_blow(state, actor.who) if state.talk.just_done else None
    endures = "Tough" in (stat, attempt.attribute) or (
        attempt.kind == "defend" and blow and not blow.choice.who
    )
    if (
        blow
        and endures
        and (
            name == PRESSURE
            or (stat == "Tough" and not attempt.target and "named" not in attempt.manners)
        )
    ):
        name, attempt = BRACE, replace(attempt, kind="move", target=None)
    while "named" not in attempt.manners and moves[name].kind:
        if book.can_make(actor, name, moves[name]):
            break
        name = moves[name].otherwise
    kind = "attack" if name in (FIGHT, SHOOT) and attempt.target else attempt.kind
    kind = "move" if actor.pc and moves[name].kind == "power" else kind
    stats = moves[name].stats
    usual = attempt.attribute if attempt.attribute in stats else stats[0]
    usual = (
        "Sharp"
        if "Sharp" in stats and attempt.move in ("Investigate", _BY_STAT["Sharp"])
        else usual
    )
    by_power = attempt.invoked("power") or (attempt.move == "Barrier" and actor.all_of("power"))
    usual = "Weird" if name == PROTECT and by_power else usual
    attempt = replace(attempt, kind=kind, move=name, skill=None, attribute=stat or usual)
    return _with_effect(attempt) if name == MAGIC else attempt


def _with_effect(attempt: Attempt) -> Attempt:
    """A spell cast "to heal Mara" has chosen its effect already."""
    for number, (_, effect, _) in enumerate(BOOK.moves[MAGIC].choices["success"]["effect"], 1):
        if effect in attempt.manners:
            return attempt.choosing(Choice("Use_Magic/effect", number=number))
    return attempt


def friendly_fire(state: State, attempt: Attempt, earlier: Attempt) -> Attempt | None:
    """In "he hits Mara too" a price is paid, and no new attack made."""
    target = attempt.target
    if attempt.kind != "attack" or not target or state[target].ally != state[attempt.actor].ally:
        return None
    prices = (
        o for o in state.stage.offers if o.owner == attempt.actor == earlier.actor and o.needs
    )
    return next((earlier.choosing(replace(price.choice, who=target)) for price in prices), None)
