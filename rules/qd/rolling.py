"""One roll from start to finish."""

from dataclasses import replace

from rules.core import turns
from rules.core.actions import Attempt, Choice
from rules.core.dice import Pool
from rules.core.events import OffersLapsed
from rules.core.play import Play
from rules.core.refusal import Refusal, forbid
from rules.core.sheet_events import EffectUsed, TrackMoved
from rules.qd import abilities, banked, damage, maneuvers, outcomes, points, preludes
from rules.qd.book import AP, SUCCESSES, TONES
from rules.qd.contest import Contest, Side
from rules.qd.matching import as_acted, fitting_merits, match
from rules.qd.outcomes import Verdict
from rules.qd.throwing import throw


def resolve(play: Play, attempt: Attempt) -> None:
    _begin(play, attempt)
    contest = match(play.state, attempt)
    maneuvers.check_allowed(contest)
    play.read_as(reading(contest))
    preludes.run(play, contest)
    rolled = throw(play, contest)
    assert rolled.outcome
    verdict = outcomes.judge(play, contest, rolled.outcome)
    play.emit(replace(rolled, outcome=verdict.outcome, tone=TONES[verdict.outcome]))
    for event in verdict.events:
        play.emit(event)
    _settle_up(play, contest, verdict)
    outcomes.offer_remedies(play, contest, verdict)
    _take_effect(play, contest, verdict, rolled.total)
    outcomes.carry_out(play, contest, verdict)
    _advise(play, contest, verdict)


def _begin(play: Play, attempt: Attempt) -> None:
    actor = as_acted(attempt).actor
    if play[actor].out:
        forbid(f"{actor} is out. Say “{actor} is helped up” first.", anyway=attempt.anyway)
    if attempt.kind == "defend" and not attempt.target:
        return
    if any(offer.owner == actor for offer in play.state.stage.offers):
        play.emit(OffersLapsed(actor))
    turns.end_effects_awaiting(play, actor)


def reading(contest: Contest) -> str:
    attempt, doer, foe = contest.attempt, contest.doer, contest.foe
    target = attempt.target
    if attempt.kind == "chance":
        return f"{doer.who} makes a Chance roll"
    if attempt.kind == "attack":
        deed = f"attacks {target}"
    elif attempt.kind == "maneuver":
        deed = f"tries {attempt.move or 'a maneuver'}" + (f" on {target}" if target else "")
    else:
        deed = "makes a simple roll" if contest.simple else "rolls"
        deed += f" {'against' if foe else 'for'} {target}" if target else ""
    weapon = damage.weapon_of(contest) if attempt.kind == "attack" else None
    extras = [weapon.name] if weapon else []
    extras += [manner for manner in ("improvised", "nonlethal") if manner in attempt.manners]
    used = _used(doer, extras)
    if foe and contest.defending:
        return f"{doer.who} {deed} · {used} · {foe.who} defends: {_used(foe, [])}"
    unusual = foe and (foe.merit or foe.flaws or foe.notes or foe.skill != doer.skill)
    against = f" · against {_used(foe, [])}" if foe and unusual and foe.static is None else ""
    return f"{doer.who} {deed} · {used}{against}"


def _used(side: Side, extras: list[str]) -> str:
    merit = [side.merit.name] if side.merit else []
    flaws = [f"flaw {flaw.name}" for flaw in side.flaws]
    return ", ".join([side.skill or "no skill", *extras, *merit, *flaws, *side.notes])


def _settle_up(play: Play, contest: Contest, verdict: Verdict) -> None:
    for who, effect in contest.used:
        play.emit(EffectUsed(who, effect))
    for who, cost, reason in contest.costs:
        points.require_funds(play[who], cost, anyway=contest.attempt.anyway)
        points.pay(play, who, reason, cost)
    for reason in verdict.paid:
        points.pay(play, contest.roller.who, reason)
    if contest.attempt.chosen("debt"):
        debtors = [side for side in contest.sides if banked.in_debt(side) and contest.foe]
        if not debtors:
            raise Refusal("There is no AP debt to collect: it takes a PC below 0, and an enemy.")
        for side in debtors:
            play.emit(TrackMoved(side.who, AP, 1, reason="debt collected"))


def _take_effect(play: Play, contest: Contest, verdict: Verdict, total: int) -> None:
    attempt, doer, foe = contest.attempt, contest.doer, contest.foe
    if (verdict.outcome in SUCCESSES) == contest.defending:
        if contest.defending:
            play.say("change", f"{doer.who} {'misses' if attempt.kind == 'attack' else 'fails'}.")
        return
    owned = abilities.of(play.state, doer.character)
    plain = replace(contest, attempt=replace(attempt, choices=()))
    allowed = {key for ability in owned for key, _, _ in ability.offers(plain)}
    taken = {choice.key: choice for choice in attempt.choices if choice.key in allowed}
    if "fierce" in taken or "fierce_maneuver" in taken:
        points.pay(play, doer.who, "Fierce Attack")
    if attempt.kind == "attack" and foe:
        halved = verdict.landed_on("complication", 1) and not contest.defending
        critical = verdict.landed_on("awesomeness", 1)
        fierce = "fierce" in taken
        damage.strike(play, contest, total, halved=halved, critical=critical, fierce=fierce)
    elif attempt.kind == "maneuver":
        maneuvers.perform(play, attempt, doer.who, attempt.target, attempt.move)
    elif contest.defending:
        play.say("change", f"{doer.who} succeeds.")
    if "fierce_maneuver" in taken:
        maneuvers.perform(play, attempt, doer.who, attempt.target, taken["fierce_maneuver"].move)
    if "hurt" in taken and foe:
        damage.hurt(play, attempt, foe.who, Pool.of(1, 4))
    for ability in () if foe and play[foe.who].out else owned:
        for key, label, cost in ability.offers(contest):
            if doer.character.pc or not cost:
                play.offer(doer.who, Choice(key, words=ability.name), label, cost=cost)


def _advise(play: Play, contest: Contest, verdict: Verdict) -> None:
    attempt, side = contest.attempt, contest.roller
    for remark in contest.remarks:
        play.remark(remark)
    for one in attempt.traits:
        if one.trait.kind == "ability" and not play[one.owner].trait("ability", one.trait.name):
            play.remark(f"{one.owner} does not have {one.trait.name}, so it does not apply.")
    if attempt.total is not None and (attempt.traits or attempt.modifier):
        play.remark("A stated total is final: nothing more is added to it.")
    if contest.raised_stakes and verdict.outcome not in SUCCESSES:
        play.remark("The stakes were raised: this failure costs more than usual.")
    for table in ("complication", "awesomeness"):
        if attempt.chosen(table) and verdict.table != table:
            play.remark(f"This roll has no {table}, so the entry picked is not used.")
    if contest.outdone:
        loser, merit, tied = contest.outdone
        if not tied:
            play.remark(f"{merit.name} does not count: the other side's merit is more specific.")
        elif loser is not side:
            play.offer(side.who, "other_merit", f"count {loser.who}'s {merit.name} instead")
    elif side.character.pc and not side.merit and "no merit" not in attempt.manners:
        open_to_change = attempt.total is None and not attempt.chosen("forgo")
        for merit in fitting_merits(side)[:1] if open_to_change else ():
            play.offer(side.who, Choice("merit", words=merit.name), f"add {merit.name}")
    if banked.in_debt(side) and contest.foe and not attempt.chosen("debt"):
        play.offer(side.who, "debt", "collect the AP debt (enemy +5)")
    if side.character.under("doom") and not attempt.chosen("doom") and attempt.kind != "chance":
        play.offer(side.who, "doom", "spring the Impending Doom")
