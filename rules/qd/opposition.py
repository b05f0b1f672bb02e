"""Quick & Dirty's NPCs when the assistant runs them."""

from rules.core.actions import Attempt, Choice, Invoked
from rules.core.characters import Character, Trait
from rules.core.dice import Dice, Pool
from rules.core.edits import Change
from rules.core.state import State
from rules.qd import book
from rules.qd.book import AP
from rules.qd.maneuvers import ADVANTAGE
from rules.qd.matching import usual_skill

_RATINGS = {"weak": (1, 1), "moderate": (2, 2, 1, 1), "boss": (3, 3, 2, 2, 1)}
_WEAPONS = {"Melee": "blade", "Ranged": "sidearm"}
_WEAPON_DIE = {"weak": 4, "moderate": 6, "boss": 8}


def sheet(state: State, strength: str, dice: Dice) -> list[Change]:
    reach = "Ranged" if dice.face(3) == 1 and strength != "weak" else "Melee"
    fighting = book.in_campaign(state.house, reach)
    others = [skill for skill in book.skills(state.house) if skill != fighting]
    skills = [fighting] if fighting else []
    while others and len(skills) < len(_RATINGS[strength]):
        skills.append(others.pop(dice.face(len(others)) - 1))
    weapon = Trait(
        "weapon",
        _WEAPONS[reach],
        dice=Pool.of(1, _WEAPON_DIE[strength]),
        tags=(reach.lower(),),
    )
    ratings = [
        Change("number", skill, level)
        for skill, level in zip(skills, _RATINGS[strength], strict=False)
    ]
    return [Change("template", strength), *ratings, Change("gain", trait=weapon)]


def turn(state: State, npc: Character, target: Character, dice: Dice) -> Attempt | None:
    if npc.under("held") or npc.under("confused") or target.under("shielded"):
        return None
    skill = usual_skill(state, Attempt("attack", npc.who))
    occult = book.in_campaign(state.house, "Occult")
    if npc.numbers.get(occult or "", 0) > npc.numbers.get(skill or "", 0):
        return Attempt("attack", npc.who, target.who, occult)
    if not npc.under("advantage") and dice.face(6) == 1:
        return Attempt("maneuver", npc.who, target.who, skill, move=ADVANTAGE)
    # A flaw that bears on the defence is exploited, once a scene as the book advises.
    defence = (
        skill
        if book.in_book(state.house, skill) == "Melee"
        else book.in_campaign(state.house, "Athletics")
    )
    fresh = f"flaw {target.id}" not in state.stage.marks
    flaws = [
        Invoked(target.who, flaw)
        for flaw in target.all_of("flaw")
        if fresh and defence in flaw.applies
    ]
    return Attempt("attack", npc.who, target.who, skill, traits=tuple(flaws[:1]))


def pressed(state: State, attempt: Attempt) -> Attempt:
    """A debt comes due on the next blow traded, and a doom on the next roll that is opposed."""
    people = [state[who] for who in attempt.people()]
    if len({one.ally for one in people}) < 2:
        return attempt
    for one in people:
        if one.pc and one.tracks[AP].left < 0 and attempt.kind in ("attack", "defend"):
            attempt = attempt.choosing(Choice("debt"))
        if one.under("doom"):
            attempt = attempt.choosing(Choice("doom"))
    return attempt
