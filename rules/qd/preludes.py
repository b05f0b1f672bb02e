"""What is settled before the main roll: a sneak attack, and the merit and flaw tables."""

from dataclasses import replace

from rules.core.actions import Attempt, Choice, Invoked
from rules.core.characters import Trait, Who
from rules.core.dice import Pool
from rules.core.events import Flat
from rules.core.play import Play
from rules.core.scenes import Marked
from rules.qd import abilities, banked, book, points
from rules.qd.contest import Contest, Side
from rules.qd.damage import hurt, stepped
from rules.qd.throwing import consult, simple_roll

SNEAK = "Sneak Attack"


def inner_attempt(
    actor: Who, skill: str | None, target: Who | None = None, difficulty: int | None = None
) -> Attempt:
    saving = (Choice("save"),)
    return Attempt(
        "check", actor, target, skill, difficulty=difficulty, manners=("simple",), choices=saving
    )


def other_skill(play: Play, side: Side) -> str | None:
    """Where the book asks for "a different skill" and the GM has named none."""
    wanted = "Athletics" if side.book_skill == "Willpower" else "Willpower"
    return book.in_campaign(play.state.house, wanted)


def sneaking(contest: Contest) -> Attempt | None:
    """The simple roll that must come first, if this is a Sneak Attack."""
    doer, foe = contest.doer, contest.foe
    if not (foe and contest.attempt.kind == "attack" and abilities.named(contest, doer, SNEAK)):
        return None
    if not doer.character.trait("ability", SNEAK):
        return None
    return inner_attempt(doer.who, book.in_campaign(contest.state.house, "Deceit"), foe.who)


def settle_sneak(contest: Contest, *, passed: bool) -> None:
    """`passed` is from the side of whoever rolled, who may be the target."""
    doer, foe = contest.doer, contest.foe
    assert foe
    if passed != contest.defending:
        doer.add_dice("unnoticed", Pool.of(2, 6))
        contest.damage_steps += 1
    elif foe.static is None:
        foe.add_dice("noticed", Pool.of(2, 6))
    else:
        doer.flats.append(Flat("noticed", -7))


def run(play: Play, contest: Contest) -> None:
    if first := sneaking(contest):
        rolled = play.emit(simple_roll(play, first))
        settle_sneak(contest, passed=rolled.outcome == "success")
    side, attempt = contest.roller, contest.attempt
    if attempt.chosen("merit_table"):
        if side.merit and side.character.pc:
            _merit_table(play, contest, side, side.merit)
        else:
            play.remark("The merit table needs a PC's merit on the roll.")
    for one in contest.sides:
        _count_flaws(play, contest, one)
    if attempt.chosen("flaw_table"):
        if side.flaws and side.character.pc:
            _flaw_table(play, contest, side, side.flaws[0])
        else:
            play.remark("The flaw table needs a PC's flaw on the roll.")
    elif side.flaws and side.character.pc:
        play.offer(side.who, "flaw_table", "play into the flaw")


def _count_flaws(play: Play, contest: Contest, side: Side) -> None:
    if not (side.flaws and side.character.pc):
        return
    mark, other = f"flaw {side.who.id}", contest.other(side)
    if mark not in play.state.stage.marks:
        play.emit(Marked(mark))
    elif not (other and other.merit and (other.merit.value or 0) >= (side.flaws[0].value or 0)):
        play.remark(f"{side.who}'s flaws have come up already this scene; once is usual.")


def _merit_table(play: Play, contest: Contest, side: Side, merit: Trait) -> None:
    attempt, value = contest.attempt, merit.value or 0
    number, event = consult(play, attempt, "merit_table")
    play.emit(event)
    if number == 1:
        points.offer_compel(play, side.who)
    elif number == 2 and attempt.chosen("minimum"):
        side.merit_dice -= value
        side.flats.append(Flat(merit.name, value))
    elif number == 2:
        half = -(-value // 2)
        label = f"the next opponent gets +{half}d2"
        play.grant(side.who, "forward", label, value=half, for_scene=False)
        play.offer(side.who, "minimum", f"take a flat +{value} instead")
    elif number == 3:
        contest.raised_stakes = True
    elif number == 4 and attempt.chosen("forgo"):
        side.merit, side.merit_dice = None, 0
        contest.used = [one for one in contest.used if (one[0], one[1].kind) != (side.who, "merit")]
    elif number == 4:
        hurt(play, attempt, side.who, value)
        play.offer(side.who, "forgo", "go without the merit instead")


def _flaw_table(play: Play, contest: Contest, side: Side, flaw: Trait) -> None:
    attempt, value, who = contest.attempt, flaw.value or 0, side.who
    number, event = consult(play, attempt, "flaw_table")
    play.emit(event)
    side.flaw_dice += 1 if number == 6 else -value
    if number == 1:
        picked = attempt.chosen("again") or attempt.chosen("flaw_table")
        risk = inner_attempt(who, (picked and picked.skill) or other_skill(play, side))
        rolled = play.emit(simple_roll(play, replace(risk, traits=(Invoked(who, flaw),))))
        if rolled.outcome == "failure":
            points.offer_compel(play, who, paid=False)
        play.offer(who, "again", "risk another skill", minor=True)
    elif number == 2:
        _pass_along(play, attempt, who, value)
    elif number == 3:
        banked.give_doom(play, who, value)
    elif number == 4:
        hurt(play, attempt, who, stepped(Pool.of(1, 2), value - 1), "injury")


def _pass_along(play: Play, attempt: Attempt, who: Who, value: int) -> None:
    chosen = attempt.chosen("pass")
    friends = [one for one in play.state.here() if one.ally and one.standing and one.who != who]
    taker = (chosen and chosen.who) or next((one.who for one in friends), None)
    if not taker or taker == who:
        play.remark("There is nobody to pass it to, so it waits as Impending Doom.")
        banked.give_doom(play, who, value)
        return
    label = f"{who}'s {value}-point flaw on the next action, unless passed back"
    play.grant(taker, "passed flaw", label, value=value, source=who, for_scene=False)
    play.offer(who, "pass", "pass it to someone else", needs="who")
