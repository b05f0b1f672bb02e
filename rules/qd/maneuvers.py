"""What each combat maneuver does once it has worked."""

from rules.core.actions import Attempt, Choice
from rules.core.characters import Who
from rules.core.play import Play
from rules.core.refusal import forbid
from rules.qd.book import MANEUVERS
from rules.qd.contest import Contest
from rules.qd.throwing import consult

EXPOSE, ADVANTAGE, CONFUSE, GUARD, TRICK, AID = MANEUVERS


def check_allowed(contest: Contest) -> None:
    """Refuse what a maneuver in force prevents, and maneuvers that need an ability."""
    attempt, doer = contest.attempt, contest.doer
    for held in doer.character.under("held"):
        forbid(f"{held.source} is standing guard, so {doer.who} cannot act.", anyway=attempt.anyway)
    if attempt.kind == "attack" and contest.foe:
        for shield in contest.foe.character.under("shielded"):
            forbid(f"{shield.source} is guarding {contest.foe.who}.", anyway=attempt.anyway)
    if attempt.kind != "maneuver":
        return
    if doer.book_skill == "Occult" and not doer.character.trait("ability", "Hexes"):
        forbid(f"{doer.who} needs Hexes for a maneuver with {doer.skill}.", anyway=attempt.anyway)
    if doer.book_skill == "Deceit" and not doer.character.trait("ability", "Sleight of Hand"):
        contest.remarks.append(f"{doer.skill} maneuvers usually need Sleight of Hand.")


def perform(play: Play, attempt: Attempt, maker: Who, target: Who | None, move: str | None) -> None:
    """With no maneuver chosen, the d6 decides."""
    if move is None or attempt.chosen("random"):
        number, event = consult(play, attempt, "maneuver")
        play.emit(event)
        if number is None:
            return
        move = MANEUVERS[number - 1]
    passed = attempt.chosen("pass")
    friend = target if target and play[target].ally == play[maker].ally else None
    holder = (passed and passed.who) or friend or maker
    if move == AID:
        play.grant(holder, "free", "the next AP spent is free")
    elif move == GUARD:
        _stand_guard(play, maker, target, holder)
        return
    elif not target or friend:
        play.remark(f"{move} needs an enemy. Say “actually on” and a name to give it one.")
        return
    elif move == CONFUSE:
        play.grant(target, "confused", f"confused: {holder} says what they do next")
    elif move == ADVANTAGE and attempt.chosen("hinder"):
        play.grant(target, "hindered", "−2d6 on the next roll")
        return
    else:
        kind, label = {
            EXPOSE: ("exposed", f"their own next hit on {target} is a critical"),
            ADVANTAGE: ("advantage", f"+2d6 on the next move against {target}"),
            TRICK: ("trick", f"a Dirty Trick on {target}; the GM sets the edge"),
        }[move]
        play.grant(holder, kind, label, against=target)
    if play[maker].pc:
        if move == ADVANTAGE:
            play.offer(maker, "hinder", f"−2d6 for {target} instead")
        if not passed and len(play.state.party()) > 1:
            play.offer(maker, Choice("pass"), "pass it to an ally", needs="who")


def _stand_guard(play: Play, maker: Who, target: Who | None, ward: Who) -> None:
    terms = {"source": maker, "until_turn_of": maker}
    if ward != maker:
        play.grant(ward, "shielded", f"cannot be attacked until {maker}'s next turn", **terms)
    elif target:
        play.grant(target, "held", f"cannot act until {maker}'s next turn", **terms)
    else:
        play.grant(maker, "guarding", "holds the place against all comers for a turn", **terms)
