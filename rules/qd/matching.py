"""Setting a roll up: who meets whom with what. Nothing is thrown here, so odds can use it too."""

from dataclasses import replace
from math import inf

from rules.core.actions import Attempt
from rules.core.characters import Character, Trait
from rules.core.events import Flat
from rules.core.refusal import MOST_NUMBER, Refusal
from rules.core.state import State
from rules.qd import abilities, banked, book
from rules.qd.book import BOOK, HARM, STATIC
from rules.qd.contest import Contest, Side

HARM_FLAW = "Harm"


def harm_flaw(character: Character) -> int:
    harm = character.tracks[HARM]
    return -(-5 * (harm.most - harm.left) // harm.most) if harm.most else 0


def as_acted(attempt: Attempt) -> Attempt:
    """A defence, retold from the attacker's side."""
    if attempt.kind != "defend" or not attempt.target:
        return attempt
    actor, target = attempt.target, attempt.actor
    return replace(attempt, kind="attack", actor=actor, target=target, modifier=-attempt.modifier)


def match(state: State, attempt: Attempt) -> Contest:
    attempt = as_acted(attempt)
    if attempt.actor == attempt.target:
        raise Refusal(f"{attempt.actor} cannot be on both sides of a roll.")
    if max(abs(attempt.modifier), abs(attempt.difficulty or 0)) > MOST_NUMBER:
        raise Refusal(f"A difficulty or modifier can be {MOST_NUMBER:,} at most.")
    actor = state[attempt.actor]
    if attempt.kind == "chance":
        return Contest(state, attempt, Side(actor, None, acting=True), None)
    doer = _side(state, actor, attempt.skill or usual_skill(state, attempt), acting=True)
    contest = Contest(state, attempt, doer, _foe(state, attempt, doer))
    for side in contest.sides:
        for ability in abilities.of(state, side.character):
            ability.pick_skill(contest, side)
    _set_difficulty(contest)
    _weigh_merits(contest)
    _invoke_flaws(contest)
    if attempt.modifier:
        doer.flats.append(Flat("", attempt.modifier))
    for side in contest.sides:
        for ability in abilities.of(state, side.character):
            ability.on_roll(contest, side)
        banked.bring_in(contest, side)
    return contest


def _side(state: State, character: Character, skill: str | None, *, acting: bool) -> Side:
    return Side(character, skill, acting, book.in_book(state.house, skill))


def usual_skill(state: State, attempt: Attempt) -> str | None:
    """With none named or implied: the weapon's, the one that the defence meets, or the best."""
    actor, house = state[attempt.actor], state.house
    if attempt.kind == "defend":
        return attempt.resist or book.in_campaign(house, "Athletics")
    if weapons := attempt.invoked("weapon"):
        return book.in_campaign(house, "Ranged" if "ranged" in weapons[0].tags else "Melee")
    if attempt.kind == "maneuver":
        return book.in_campaign(house, "Melee")
    usual = [skill for name in ("Melee", "Ranged") if (skill := book.in_campaign(house, name))]
    return max(usual, key=lambda skill: actor.numbers.get(skill, 0), default=None)


def blow_behind(state: State, defence: Attempt) -> str | None:
    """One who defends with Melee, or with a merit for it alone, is up against Melee."""
    melee = book.in_campaign(state.house, "Melee")
    lists = [merit.applies for merit in defence.invoked("merit", defence.actor)]
    return melee if defence.resist == melee or (melee,) in lists else None


def _foe(state: State, attempt: Attempt, doer: Side) -> Side | None:
    if not attempt.target:
        return None
    target = state[attempt.target]
    facts = BOOK.skills.get(doer.book_skill or "")
    met_by = facts.met_by if facts else None
    if attempt.kind == "maneuver" and doer.book_skill == "Occult":
        met_by = "Willpower"
    elif attempt.kind == "attack" and (met_by is None or met_by == "Vehicle"):
        met_by = "Athletics"
    skill = attempt.resist or book.in_campaign(state.house, met_by)
    helping = target.ally == doer.character.ally and (attempt.move or not skill)
    if attempt.kind != "attack" and not attempt.resist and (helping or not skill):
        return None
    return _side(state, target, skill, acting=False)


def _set_difficulty(contest: Contest) -> None:
    stated, opponent = contest.attempt.difficulty, contest.opponent
    if opponent:
        numbers = opponent.character.numbers
        own = None if opponent.skill in numbers else numbers.get(STATIC)
        opponent.static = own if stated is None else stated
        stated = opponent.static
    if stated is not None:
        contest.difficulty = Flat("difficulty", stated)
    elif not opponent:
        assumed = int(book.setting(contest.state, "default difficulty"))
        contest.difficulty = Flat("assumed difficulty", assumed)


def fitting_merits(side: Side) -> list[Trait]:
    merits = [merit for merit in side.character.all_of("merit") if side.skill in merit.applies]
    return sorted(merits, key=lambda merit: -(merit.value or 0))


def _merit_of(contest: Contest, side: Side) -> Trait | None:
    attempt = contest.attempt
    named = attempt.invoked("merit", side.who)
    if (added := attempt.chosen("merit")) and side is contest.roller:
        named += [merit for merit in fitting_merits(side) if merit.name == added.words]
    if not named:
        automatic = not side.character.pc and "no merit" not in attempt.manners
        return next(iter(fitting_merits(side)), None) if automatic else None
    if len(set(named)) > 1:
        contest.remarks.append(f"One merit a roll: {named[0].name} counts.")
    if named[0].applies and side.skill not in named[0].applies:
        contest.remarks.append(f"{named[0].name} does not list {side.skill}; applied as you say.")
    return named[0]


def _weigh_merits(contest: Contest) -> None:
    held = [(side, merit) for side in contest.sides if (merit := _merit_of(contest, side))]
    if not held:
        return
    held.sort(key=lambda one: (len(one[1].applies) or inf, one[0] is not contest.roller))
    tied = len({len(merit.applies) for _, merit in held}) < len(held)
    if tied and contest.attempt.chosen("other_merit"):
        held.reverse()
    side, merit = held[0]
    side.merit, side.merit_dice = merit, merit.value or 0
    if len(held) > 1:
        contest.outdone = (*held[1], tied)


def _invoke_flaws(contest: Contest) -> None:
    attempt = contest.attempt
    for side in contest.sides:
        side.flaws = list(dict.fromkeys(attempt.invoked("flaw", side.who)))
    if invoked := attempt.chosen("harm_flaw"):
        hurt = [side for side in contest.sides if harm_flaw(side.character)]
        hurt.sort(key=lambda side: (side.who != invoked.who, side is not contest.roller))
        if hurt:
            hurt[0].flaws.append(Trait("flaw", HARM_FLAW, harm_flaw(hurt[0].character)))
        else:
            contest.remarks.append("Nobody in this roll has taken harm, so there is no harm flaw.")
    for side in contest.sides:
        side.flaw_dice = sum(flaw.value or 0 for flaw in side.flaws)
