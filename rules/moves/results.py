"""What each move does once it has been rolled, and what its choices do. Rank 0 is a failure."""

from collections.abc import Callable

from rules.core.actions import Attempt, Choice
from rules.core.characters import Character, Trait, Who
from rules.core.events import Answered
from rules.core.play import Play
from rules.core.scenes import Marked
from rules.core.sheet_events import NumberSet, TrackMoved
from rules.core.state import Offer
from rules.moves import book, hits
from rules.moves.book import BRACE, DATA, FIGHT, HITS, OUTCOMES, PRESSURE, SHOOT
from rules.moves.hits import Hits

BOND = "bond "
Picked = dict[str, Choice]  # by effect


def weapon_of(actor: Character, attempt: Attempt) -> Trait | None:
    if attempt.kind != "attack" or {"unarmed", "improvised"} & set(attempt.manners):
        return next(iter(attempt.invoked("weapon")), None)
    shot = attempt.move == SHOOT
    fitting = [weapon for weapon in actor.all_of("weapon") if ("ranged" in weapon.tags) == shot]
    return next(iter(attempt.invoked("weapon") or fitting), None)


def inflict(play: Play, attempt: Attempt, extra: int = 0, *, glancing: bool = False) -> None:
    actor, target = play[attempt.actor], attempt.target
    if not target:
        return
    weapon = weapon_of(actor, attempt)
    tags = (
        *(weapon.tags if weapon else ()),
        *attempt.manners,
        *["ranged"] * (attempt.move == SHOOT),
    )
    hefted = any(
        one.name == "Super Strength" and one in actor.traits
        for one in attempt.invoked("enhancement")
    )
    amount = 3 - (attempt.move == SHOOT) if hefted else 1 + ("heavy" in tags)
    if "less-lethal" in tags and glancing:
        play.grant(target, "disadvantage", "reeling: disadvantage on the next roll")
    else:
        hits.strike(play, target, max(0, amount + extra), tags, actor.who)


def carry_out(play: Play, attempt: Attempt, rank: int) -> None:
    if not attempt.move:
        return
    move = book.moves(play.state.house)[attempt.move]
    if attempt.move != "Parry":
        play.remark(getattr(move, OUTCOMES[rank]))
    picked = _choices(play, attempt, move, rank)
    _RESULTS.get(attempt.move, _plain)(play, attempt, rank, picked)


def _choices(play: Play, attempt: Attempt, move: book.Move, rank: int) -> Picked:
    picked = {}
    for when in ("always", OUTCOMES[rank], *["success"] * (rank > 0)):
        for group, options in move.choices.get(when, {}).items():
            key = f"{attempt.move}/{group}".replace(" ", "_")
            if (choice := attempt.chosen(key)) and choice.number:
                label, effect, _ = options[choice.number - 1]
                play.remark(f"Chosen: {label}.")
                picked[effect] = choice
                continue
            for number, (label, effect, _) in enumerate(options, 1):
                needs = "who" if effect == "ally" else None
                play.offer(
                    attempt.actor,
                    Choice(key, number=number),
                    label,
                    minor=len(options) > 4,
                    needs=needs,
                )
    return picked


def _plain(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    if attempt.kind == "defend":
        _answer(play, attempt, attempt.actor, stopped=rank > 0)


def _fight(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    who, foe = attempt.actor, attempt.target
    if rank:
        inflict(play, attempt, "harder" in picked, glancing=rank == 1)
    if foe and (back := _dealt_by(play[foe]) - ("spared" in picked)):
        weapon = next(iter(play[foe].all_of("weapon")), None)
        hits.strike(play, who, back, weapon.tags if weapon else (), foe)
    if "advantage" in picked:
        play.grant(picked["advantage"].who or who, "advantage", "advantage on the next roll")


def _dealt_by(foe: Character) -> int:
    return 1 + any("heavy" in weapon.tags for weapon in foe.all_of("weapon")[:1])


def _shoot(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    if rank:
        inflict(play, attempt, -("weaker" in picked), glancing=rank == 1)
    if "ally" in picked and (ally := picked["ally"].who):
        hits.strike(play, ally, 1)
    if "jam" in picked:
        gun = weapon_of(play[attempt.actor], attempt)
        play.grant(
            attempt.actor,
            "jam",
            f"the {gun.name if gun else 'weapon'} is jammed; “clears the jam” rolls for it",
            skill=gun.name if gun else None,
            for_scene=False,
        )
    if "ammo" in picked:
        play.grant(
            attempt.actor,
            "no ammo",
            "out of ammunition; “reloads” once some is found",
            for_scene=False,
        )


def tried(blow: Offer, attempt: Attempt) -> str:
    return f"{attempt.move} against {blow.id}"


def _answer(play: Play, attempt: Attempt, victim: Who, *, stopped: bool) -> int:
    """Settle the blow just taken, or one that is only now told of. Returns the hits stopped."""
    blow = hits.open_blow(play.state, victim)
    if blow and stopped:
        play.emit(Answered(blow.step, victim, blow.choice))
        play.emit(Hits(victim, HITS, blow.choice.number or 1, reason="stopped"))
        return blow.choice.number or 1
    if blow and attempt.kind == "defend":
        play.emit(Marked(tried(blow, attempt)))
    if not blow and not stopped and attempt.kind == "defend" and attempt.target:
        hits.strike(play, victim, _dealt_by(play[attempt.target]), by=attempt.target)
    return 0


def _parry(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    _answer(play, attempt, attempt.actor, stopped=rank == 2 or (rank == 1 and not attempt.target))


def _friend(play: Play, attempt: Attempt) -> Who | None:
    """Whom a protection is for: the ally named, or else whoever was just hit."""
    if attempt.target and play[attempt.target].ally == play[attempt.actor].ally:
        return attempt.target
    return next(
        (offer.owner for offer in play.state.stage.offers if offer.choice.key == "brace"), None
    )


def _brace(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    who = attempt.actor
    own = attempt.move == BRACE or (hits.open_blow(play.state, who) and attempt.kind == "defend")
    victim = who if own else _friend(play, attempt) or who
    blow = hits.open_blow(play.state, victim)
    if not blow:
        _answer(play, attempt, victim, stopped=rank > 0)
        play.remark(
            "No fresh hit was open, so no number changes."
            if rank or attempt.move == BRACE
            else "It lands."
        )
        return
    play.emit(Answered(blow.step, victim, blow.choice))
    armour = hits.reduction(play[victim], blow.choice.words.split()) if attempt.move == BRACE else 0
    if less := min(blow.choice.number or 1, armour + (rank > 0 and "declined" not in picked)):
        reasons = ["braced" if attempt.move == BRACE else "blocked"] * (less > armour)
        play.emit(Hits(victim, HITS, less, reason=", ".join(["armour"] * bool(armour) + reasons)))
    if armour and not rank:
        play.grant(
            victim, "broken armour", "armour damaged: no reduction until repaired", for_scene=False
        )
    foe = blow.choice.who
    if attempt.move == "Block" and rank and foe and play[who].trait("feat", "Revenge"):
        play.grant(who, "forward", f"+{rank} forward against {foe}", value=rank, against=foe)


def _protect(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    ward = _friend(play, attempt)
    blow = hits.open_blow(play.state, ward)
    stopped = _answer(play, attempt, ward, stopped=rank > 0) if ward else 0
    if attempt.move == "Barrier":
        if rank and not stopped:
            play.grant(ward or attempt.actor, "barrier", "a barrier stops the next hit")
    elif rank == 1 and ward and blow:
        # The protector takes the blow as it was dealt, not as the ward's hide had softened it.
        tags = blow.choice.words.split()
        hits.strike(play, attempt.actor, stopped + hits.toughness(play[ward], tags), tags)
    elif rank == 1:
        hits.strike(play, attempt.actor, 1)


def _read(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    if rank and play[attempt.actor].pc:
        play.emit(TrackMoved(attempt.actor, DATA, 2 * rank - 1))


def _bond(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    for one, other in (attempt.people(), attempt.people()[::-1]) if rank and attempt.target else ():
        bond = play[one].numbers.get(BOND + other.id, 0) + rank
        play.emit(NumberSet(one, BOND + other.id, bond, quiet=True))
        if one == attempt.actor:
            play.say("change", f"Bond between {one} and {other}: {bond}")


def _magic(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    who = attempt.actor
    for effect, choice in picked.items():
        subject = choice.who or attempt.target
        if effect == "blast" and subject:
            hits.strike(play, subject, 1, ("unarmoured",), who)
        elif effect == "heal":
            play.emit(Hits(subject or who, HITS, 1))
        elif effect == "trap" and subject:
            play.grant(subject, "trapped", "trapped by magic")
        elif effect == "backlash":
            hits.strike(play, who, 1, ("unarmoured",))
        elif effect == "drained":
            play.grant(
                who, "drained", "drained: disadvantage on powers until “rests”", for_scene=False
            )


def _aim(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    if rank:
        play.grant(
            attempt.actor,
            "forward",
            f"+{rank} forward on the next shot",
            value=rank,
            skill=SHOOT,
            against=attempt.target,
        )


def _help(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    if rank and attempt.target and play[attempt.target].ally == play[attempt.actor].ally:
        play.grant(attempt.target, "advantage", f"advantage on the next roll, from {attempt.actor}")


def _unjam(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    for jam in play[attempt.actor].under("jam") if rank else ():
        play.use(attempt.actor, jam, "is rid of")


def _lock(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    if rank and attempt.target:
        play.grant(attempt.actor, "lock", f"locked on to {attempt.target}", against=attempt.target)


def _emotion(play: Play, attempt: Attempt, rank: int, picked: Picked) -> None:
    if rank and attempt.target:
        play.grant(attempt.target, "emotion", f"feels what {attempt.actor} chose")


_RESULTS: dict[str, Callable[[Play, Attempt, int, Picked], None]] = {
    PRESSURE: _plain,
    FIGHT: _fight,
    SHOOT: _shoot,
    BRACE: _brace,
    "Block": _brace,
    "Parry": _parry,
    "Protect Someone": _protect,
    "Barrier": _protect,
    "Read a Bad Situation": _read,
    "Bond With Someone": _bond,
    "Use Magic": _magic,
    "Light": _magic,
    "Emotion": _emotion,
    "Aim": _aim,
    "Help": _help,
    "Clear a Jam": _unjam,
    "Lock On": _lock,
}
