"""Banked effects: what lingers on a sheet until a roll that it fits."""

from rules.core.actions import Bank
from rules.core.characters import Effect, Who
from rules.core.dice import Pool
from rules.core.events import Flat
from rules.core.play import Play
from rules.qd.book import AP, TEMPORARY_POINTS
from rules.qd.contest import Contest, Side

DEBT_BONUS = 5


def give_flaw(play: Play, who: Who, points: int = TEMPORARY_POINTS) -> None:
    # Unlike a temporary merit, the book lets this wait past the scene until it is inflicted.
    label = f"a {points}-point flaw on the next roll"
    play.grant(who, "flaw", label, value=points, for_scene=False)


def give_merit(play: Play, who: Who, points: int = TEMPORARY_POINTS) -> None:
    play.grant(who, "merit", f"a {points}-point merit on the next roll", value=points)


def give(play: Play, order: Bank) -> None:
    if order.sort == "flat":
        label = f"{order.amount:+} on the next roll".replace("-", "−")
        play.grant(order.target, "flat", label, value=order.amount)
    else:
        bank = give_merit if order.sort == "merit" else give_flaw
        bank(play, order.target, abs(order.amount or TEMPORARY_POINTS))


def give_doom(play: Play, who: Who, points: int) -> None:
    play.grant(who, "doom", f"Impending Doom {points}", value=points, for_scene=False)


def bring_in(contest: Contest, side: Side) -> None:
    saving = contest.attempt.chosen("save")
    for effect in side.character.effects:
        if (effect.kind == "doom" or not saving) and _apply(contest, side, effect):
            contest.used.append((side.who, effect))
    other = contest.other(side)
    if contest.attempt.chosen("debt") and other and in_debt(side):
        other.flats.append(Flat("AP debt", DEBT_BONUS))


def in_debt(side: Side) -> bool:
    return side.character.pc and side.character.tracks[AP].left < 0


def _apply(contest: Contest, side: Side, effect: Effect) -> bool:
    other = contest.other(side)
    fighting = side.acting and contest.attempt.kind in ("attack", "maneuver")
    on_target = fighting and other is not None and other.who == effect.against
    match effect.kind:
        case "merit":
            side.merit_dice += effect.value
        case "flaw":
            side.flaw_dice += effect.value
        case "passed flaw" if side.acting:
            side.flaw_dice += effect.value
        case "doom" if contest.attempt.chosen("doom"):
            side.flaw_dice += effect.value
        case "flat":
            side.flats.append(Flat("banked", effect.value))
        case "forward" if other:
            other.bonus += Pool.of(effect.value, 2)
        case "hindered":
            side.penalty += Pool.of(2, 6)
        case "advantage" if on_target:
            side.bonus += Pool.of(2, 6)
            contest.maneuvered = True
        case "trick" if on_target:
            contest.maneuvered = True
        case "confused" if side.acting:
            pass
        case _:
            return False
    return True
