"""Which move a deed comes to, and with which stat, given the sheet and what has just happened."""

from collections.abc import Sequence
from dataclasses import replace

from rules.core.actions import Attempt, Choice
from rules.core.characters import Character
from rules.core.state import State
from rules.moves import book, hits
from rules.moves.book import BOOK, BRACE, FIGHT, PRESSURE, SHOOT

MAGIC, PROTECT = "Use Magic", "Protect Someone"
LACKS = "lacks "  # a manner, followed by the skill that would have given a better move
_BY_STAT = {"Tough": PRESSURE, "Sharp": "Read a Bad Situation", "Cool": PRESSURE}
_BY_STAT |= {"Charm": "Manipulate Someone", "Heart": "Bond With Someone", "Weird": "Use Magic"}
_TELLING = ("Weird", "Heart")  # naming one of these says more than a verb does


def _move(state: State, attempt: Attempt) -> str | None:
    """A power or skill that is named is the move, unless it only serves another."""
    moves = book.moves(state.house)
    granted = [one.trait for one in attempt.traits if one.trait.name in moves]
    powers = [one.name for one in granted if one.kind == "power" and attempt.move != PROTECT]
    settled = attempt.kind == "attack" or "named" in attempt.manners
    skills = [one.name for one in granted if one.kind == "skill" and not settled]
    return next(filter(None, [*powers, *skills, attempt.move, *(t.name for t in granted)]), None)


def _braces(state: State, attempt: Attempt, name: str, stat: str | None) -> bool:
    """Whether it is a way of bearing the hit just taken."""
    if not (blow := state.talk.just_done and hits.open_blow(state, attempt.actor)):
        return False
    if name == PRESSURE:
        unaimed = attempt.kind == "defend" and not blow.choice.who
        return unaimed or "Tough" in (stat, attempt.attribute)
    return stat == "Tough" and not attempt.target and "named" not in attempt.manners


def _usual_stat(actor: Character, attempt: Attempt, name: str, stats: Sequence[str]) -> str:
    by_power = attempt.invoked("power") or (attempt.move == "Barrier" and actor.all_of("power"))
    if name == PROTECT and by_power:
        return "Weird"
    if "Sharp" in stats and attempt.move in ("Investigate", _BY_STAT["Sharp"]):
        return "Sharp"
    return attempt.attribute if attempt.attribute and attempt.attribute in stats else stats[0]


def complete(state: State, attempt: Attempt, named: Sequence[str]) -> Attempt | None:
    actor, moves, name = state[attempt.actor], book.moves(state.house), _move(state, attempt)
    stat = next(iter(named), None) or attempt.skill
    opposed = attempt.target and (attempt.resist or stat in ("Tough", "Sharp", "Cool"))
    if not name and stat and opposed:
        return replace(attempt, skill=None, attribute=stat)
    if not (name := name or _BY_STAT.get(stat or "")):
        return None
    guessed = name in _BY_STAT.values() and "named" not in attempt.manners
    if guessed and stat in _TELLING and stat not in moves[name].stats:
        name = _BY_STAT[stat]
    if _braces(state, attempt, name, stat):
        name, attempt = BRACE, replace(attempt, kind="move", target=None)
    if (
        name in moves
        and moves[name].kind in ("skill", "feat")
        and not book.can_make(actor, name, moves[name])
    ):
        attempt = replace(attempt, manners=(*attempt.manners, LACKS + name))
    while "named" not in attempt.manners and moves[name].kind:
        if book.can_make(actor, name, moves[name]):
            break
        name = moves[name].otherwise
    kind = "attack" if name in (FIGHT, SHOOT) and attempt.target else attempt.kind
    kind = "move" if actor.pc and moves[name].kind == "power" else kind
    stat = stat or _usual_stat(actor, attempt, name, moves[name].stats)
    attempt = replace(attempt, kind=kind, move=name, skill=None, attribute=stat)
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
