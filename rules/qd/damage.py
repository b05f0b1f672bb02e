"""Damage: what a hit deals, and what stress, harm and healing do to a sheet."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.core.actions import Adjust, Choice, Revisable
from rules.core.characters import Trait, Who
from rules.core.dice import Pool, Throw
from rules.core.events import Flat, Rolled, Sequel, arithmetic
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import Refusal
from rules.core.sheet_events import Damaged, Described, EffectUsed, TrackMoved
from rules.core.telling import Told, counted
from rules.qd import abilities, banked, book, points
from rules.qd.book import AP, HARM, STRESS, TEMPORARY_POINTS
from rules.qd.contest import Contest, Hit
from rules.qd.matching import harm_flaw
from rules.qd.throwing import consult

LARGEST_DIE = 12
BODY = {
    *("fist", "fists", "hands", "knuckles", "punch", "kick", "kicks", "feet", "unarmed", "fu"),
    *("teeth", "fangs", "jaws", "bite", "maw", "beak", "mandibles", "tusks", "stinger", "tail"),
    *("claw", "claws", "talons", "horns", "hooves", "tentacles", "pincers"),
}


@dataclass(frozen=True)
class Struck(Sequel, tag="qd.struck"):
    dice: Throw
    critical: Throw | None
    bonuses: tuple[Flat, ...]
    halved: bool
    total: int
    complications: int

    def tell(self) -> Iterator[Told]:
        throws = (self.dice, self.critical) if self.critical else (self.dice,)
        half = ", halved" if self.halved else ""
        yield Told("roll", f"Damage {arithmetic(throws, self.bonuses)}{half} = {self.total}")

    def extend(self, report: Json) -> None:
        self.add_throws(report, self.dice, self.critical)
        report["damage"] = {
            "dice": self.dice.dice,
            "bonus": sum(bonus.amount for bonus in self.bonuses),
            "total": self.total,
            "complications": self.complications,
        }


def stepped(dice: Pool, steps: int) -> Pool:
    """Sizes run d2, d4 … d12, then d12+d2 and so on. Nothing goes below d2."""
    sides = list(dice.sides)
    for _ in range(abs(steps)):
        if steps > 0 and sides[-1] >= LARGEST_DIE:
            sides.append(2)
        elif steps > 0 or sides[-1] > 2:
            sides[-1] += 2 if steps > 0 else -2
        elif len(sides) > 1:
            sides.pop()
    return Pool(tuple(sides))


def weapon_of(contest: Contest) -> Trait | None:
    attempt, doer = contest.attempt, contest.doer
    if named := attempt.invoked("weapon"):
        return named[0]
    if "improvised" in attempt.manners or doer.book_skill == "Vehicle":
        return None
    weapons = doer.character.all_of("weapon")
    if doer.book_skill == "Occult":
        return next((weapon for weapon in weapons if "magic" in weapon.tags), None)
    reach = "ranged" if doer.book_skill == "Ranged" else "melee"
    fitting = [weapon for weapon in weapons if reach in weapon.tags]
    if "unarmed" in attempt.manners:
        fitting = [weapon for weapon in fitting if BODY & set(weapon.name.casefold().split())]
    return next(iter(fitting), None)


def _weapon_dice(contest: Contest) -> Pool:
    if contest.attempt.damage:
        return contest.attempt.damage
    if weapon := weapon_of(contest):
        return weapon.dice
    kind = "PC" if contest.doer.character.pc else "NPC"
    kind = "improvised" if "improvised" in contest.attempt.manners else kind
    return Pool.of(1, int(book.setting(contest.state, f"{kind} damage")[1:]))


def _luck(contest: Contest, total: int) -> int:
    if contest.defending:
        return 2 if total <= 2 else 1 if total <= 4 else 0
    return 2 if total >= 19 else 1 if total >= 17 else 0


def strike(
    play: Play, contest: Contest, total: int, *, halved: bool, critical: bool, fierce: bool
) -> None:
    doer, foe, attempt = contest.doer, contest.foe, contest.attempt
    assert foe
    hit = Hit(_weapon_dice(contest), contest.damage_steps, luck=_luck(contest, total))
    for ability in abilities.of(play.state, doer.character):
        ability.on_hitting(hit)
    for ability in abilities.of(play.state, foe.character):
        ability.on_being_hit(hit)
    if hit.harmless:
        play.remark(f"{foe.who} is too tough for a d2 weapon to hurt.")
        return
    criticals = int(critical and hit.can_crit)
    exposed = [one for one in doer.character.under("exposed") if one.against == foe.who]
    if exposed and hit.can_crit and not attempt.chosen("save"):
        play.emit(EffectUsed(doer.who, exposed[0]))
        criticals, contest.maneuvered = criticals + 1, True
    merited = bool(doer.merit_dice or doer.merit)
    bonuses = {
        "skill": int(doer.level >= 3),
        "merit" if merited else "flaw": int(merited or bool(foe.flaws)),
        "maneuver": int(contest.maneuvered),
        "bad dodge" if contest.defending else "good hit": hit.luck,
        "fierce": 5 if fierce else 0,
        "stated": attempt.damage_bonus,
    }
    flats = tuple(Flat(label, amount) for label, amount in bonuses.items() if amount)
    dice = stepped(hit.dice, hit.steps)
    thrown = play.dice.throw("damage", dice)
    extra = play.dice.throw("critical", Pool(dice.sides * criticals)) if criticals else None
    rolled = thrown.total + (extra.total if extra else 0) + sum(flat.amount for flat in flats)
    dealt = max(0, -(-rolled // 2) if halved else rolled)
    if (ruled := attempt.chosen("dealt")) and ruled.number is not None:
        flats, halved = (*flats, Flat("as ruled", ruled.number - rolled)), False
        dealt = ruled.number
    wound = _wound(foe.who, dealt, attempt.manners)
    owed = wound.settle(play.state).taken(HARM) // 2
    play.emit(Struck(thrown, extra, flats, halved, dealt, owed))
    suffer(play, attempt, wound)


def _wound(who: Who, amount: int, manners: tuple[str, ...] = ()) -> Damaged:
    return Damaged(who, amount, (STRESS,) if "nonlethal" in manners else (STRESS, HARM))


def hurt(play: Play, action: Revisable, who: Who, dice: Pool | int, pool: str = "damage") -> None:
    """Damage with no bonuses: a flat amount, or dice thrown as the named pool."""
    if isinstance(dice, Pool):
        thrown = play.dice.throw(pool, dice)
        play.emit(Rolled(None, thrown.total, label="Damage", throws=(thrown,)))
        dice = thrown.total
    suffer(play, action, _wound(who, dice))


def suffer(play: Play, action: Revisable, wound: Damaged) -> None:
    wound = play.emit(wound)
    who, harm = wound.who, wound.taken(HARM)
    over = wound.amount - wound.taken(STRESS)
    if wound.tracks == (STRESS,) and over and not play[who].out:
        banked.give_flaw(play, who, min(over, TEMPORARY_POINTS))
    if harm and not play[who].out:
        owed = "" if play[who].pc or harm < 2 else f", and {counted(harm // 2, 'complication')}"
        play.remark(f"Harm is now a {harm_flaw(play[who])}-point flaw for {who}{owed}.")
    for number in range(1, harm // 2 + 1) if play[who].pc else ():
        _complicate(play, action, who, number)


def _complicate(play: Play, action: Revisable, who: Who, number: int) -> None:
    key = f"buy_off {number}"
    if action.chosen(key):
        points.pay(play, who, "harm complication bought off")
        return
    entry, event = consult(play, action, "complication", f"harm_complication_{number}")
    play.emit(replace(event, table=f"Harm complication {number}"))
    if entry == 2:
        banked.give_flaw(play, who)
    play.offer(who, Choice(key), f"buy off harm complication {number}", cost=1)


def adjust(play: Play, order: Adjust) -> None:
    who = order.target
    verb = {"damage": "Damage to", "heal": "Healing for", "award": "AP for"}[order.kind]
    play.read_as(f"{verb} {who}")
    amount = play.amount(order)
    if order.kind == "award" or order.track == AP:
        points.earn(play, who, amount=1 if amount is None else amount)
    elif order.kind == "heal":
        _heal(play, who, amount, order.track)
    elif order.track == HARM:
        if not play[who].tracks[HARM].most:
            raise Refusal(f"{who} has no harm track. Give the damage as stress.")
        suffer(play, order, Damaged(who, amount or 0, (HARM,)))
    else:
        suffer(play, order, _wound(who, amount or 0, order.manners))


def _heal(play: Play, who: Who, amount: int | None, track: str | None) -> None:
    """With no track named, harm mends first: stress comes back by itself."""
    was_out, start = play[who].out, len(play.events)
    for name in [track] if track else [HARM, STRESS]:
        missing = play[who].tracks[name].most - play[who].tracks[name].left
        if mended := missing if amount is None else min(amount, missing):
            play.emit(TrackMoved(who, name, mended))
            amount = amount and amount - mended
    if was_out and (amount != 0 or len(play.events) > start):
        help_up(play, who)
        play.emit(Described(who, f"{who} is back up", flags={"out": False}))
    elif len(play.events) == start:
        play.remark(f"{who} has no {track or 'damage'} to recover.")


def help_up(play: Play, who: Who) -> None:
    if not any(track.left for track in play[who].tracks.values() if track.vital):
        play.emit(TrackMoved(who, STRESS, 1))
