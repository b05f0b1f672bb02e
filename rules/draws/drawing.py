"""One draw: its pool, its cards, and what follows from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from rules.core import turns
from rules.core.actions import Attempt, Choice
from rules.core.characters import Character, Effect, Who
from rules.core.dice import Pool, Throw
from rules.core.events import Flat, OffersLapsed, Rolled
from rules.core.odds import Chances, graded
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import MOST_NUMBER, Refusal, forbid
from rules.core.scenes import Marked
from rules.core.sheet_events import TrackMoved
from rules.core.state import State
from rules.core.telling import Told, Tone, minus
from rules.draws import book
from rules.draws.book import ATTRIBUTES, BOOK, HEALTH, LETHAL, OUTCOMES, RESISTANCES, WILLPOWER
from rules.draws.health import Wounded, damage_type

CARD = Pool.of(1, 10)
_TOOLS = {"good tools": 2, "poor tools": -2}
_RESISTED_BY = {"Intimidation": "Composure", "Persuasion": "Resolve", "Lies": "Composure"}


@dataclass(frozen=True)
class Drawn(Rolled, tag="draws.drawn"):
    pool: int = 0
    successes: int = 0

    def tell(self) -> Iterator[Told]:
        parts = " ".join(
            f"{'+−'[one.amount < 0]} {abs(one.amount)} {one.label}".rstrip() for one in self.flats
        )
        cards = " + ".join(f"card {throw.total}" for throw in self.throws) or "stated total"
        yield Told("roll", f"Pool {parts.removeprefix('+ ')} = {minus(self.pool)}")
        working = (
            f"chance draw: {cards}"
            if self.pool <= 0
            else f"{cards}{f' + {self.pool}' * bool(self.throws)} = {self.total}"
        )
        counted = f" ({self.successes})" if self.successes else ""
        yield Told("roll", working[0].upper() + working[1:], f"{self.outcome}{counted}", self.tone)

    def report(self) -> Json:
        return super().report() | {"pool": self.pool, "successes": self.successes}


def grade(cards: list[int], pool: int, *, ones_fail: bool) -> tuple[int, int, str]:
    """The total, the successes and the outcome."""
    if pool <= 0:
        successes = cards.count(10)
        return cards[0], successes, "success" if successes else OUTCOMES[cards[0] > 1]
    total = sum(cards) + pool
    if total < 8 or (ones_fail and cards[0] == 1):
        return total, 0, "failure"
    return total, 1 + (total - 8) // 3, "exceptional" if total >= 20 else "success"


def _invoked_costs(state: State, attempt: Attempt) -> list[tuple[str, int]]:
    named = {one.trait.name for one in attempt.traits if one.owner == attempt.actor}
    return [
        (one.name, one.cost)
        for one in book.owned(state, state[attempt.actor])
        if one.cost and one.name in named
    ]


def pool_of(state: State, attempt: Attempt) -> list[Flat]:
    actor = state[attempt.actor]
    pair = [name for name in (attempt.attribute, attempt.skill) if name]
    flats = [Flat(name, book.dots(actor, name)) for name in pair]
    if attempt.skill and attempt.skill not in ATTRIBUTES and not flats[-1].amount:
        flats[-1] = Flat(
            f"untrained {attempt.skill}", -3 if attempt.skill in BOOK.trainings else -1
        )
    paid = dict(_invoked_costs(state, attempt))
    flats += [
        Flat(one.name, one.bonus)
        for one in book.owned(state, actor)
        if (one.name in paid and not one.skills)
        or (set(one.skills) & set(pair) and (not one.cost or one.name in paid))
    ]
    tools = [Flat(manner, _TOOLS[manner]) for manner in attempt.manners if manner in _TOOLS]
    extras = [Flat("", attempt.modifier)] if attempt.modifier else tools
    extras += [
        Flat("wounds", book.drag(actor.tracks[HEALTH].left)),
        Flat("low Willpower", book.drag(actor.tracks[WILLPOWER].left + len(actor.under("effort")))),
    ]
    extras += [Flat("Willpower", 3)] * bool(attempt.chosen("willpower") or actor.under("effort"))
    extras += [Flat("Willpower", 2)] * bool(_holding_out(actor, attempt))
    extras += [_resistance(state, state[attempt.target], attempt)] if attempt.target else []
    return flats + [flat for flat in extras if flat.amount]


def _resisted_by(attempt: Attempt) -> str | None:
    chosen = attempt.chosen("resist")
    defended = attempt.kind == "attack" or "defended" in attempt.manners
    return (
        attempt.resist
        or (chosen and chosen.skill)
        or ("Defense" if defended and "undefended" not in attempt.manners else None)
    )


def _steels(effect: Effect, trait: str | None) -> bool:
    return effect.skill == trait or (effect.skill == book.ANY_RESISTANCE and trait in RESISTANCES)


def _holding_out(actor: Character, attempt: Attempt) -> list[Effect]:
    """What was spent on a Resistance trait also helps one's own draw against coercion."""
    pair = (attempt.attribute, attempt.skill) if attempt.move == "Resisting Coercion" else ()
    return [one for one in actor.under("steeled") if any(_steels(one, name) for name in pair)][:1]


def _resistance(state: State, target: Character, attempt: Attempt) -> Flat:
    if not (name := _resisted_by(attempt)):
        return Flat("", 0)
    value = book.derived(state, target, name) if name == "Defense" else book.dots(target, name)
    value += 2 * bool(
        attempt.chosen("defense") or any(_steels(one, name) for one in target.under("steeled"))
    )
    halved = name == "Defense" and attempt.skill != "Fight"
    return Flat(f"{'half ' * halved}{name}", -(value // 2 if halved else value))


def reading(state: State, attempt: Attempt) -> str:
    pair = " + ".join(name for name in (attempt.attribute, attempt.skill) if name)
    deed = (
        f"attacks {attempt.target}"
        if attempt.kind == "attack"
        else "draws" + (f" for {attempt.move}" if attempt.move else "")
    )
    other = f", on {attempt.target}" if attempt.target and attempt.kind != "attack" else ""
    return f"{attempt.actor} {deed}{other} · {pair}"


def spend(play: Play, who: Who, reason: str, cost: int = 1, *, anyway: bool = False) -> None:
    left = play[who].tracks[WILLPOWER].left
    if left < cost:
        forbid(f"{who} has {left} Willpower, and that costs {cost}.", anyway=anyway)
    if min(cost, left):
        play.emit(TrackMoved(who, WILLPOWER, -min(cost, left), "spend", reason))


def _cards(play: Play, pool: int) -> list[Throw]:
    cards = [play.dice.throw("card", CARD)]
    while cards[-1].total == 10 and (len(cards) == 1 or pool <= 0):
        cards.append(
            play.dice.throw("second_card" if len(cards) == 1 else f"card_{len(cards) + 1}", CARD)
        )
    return cards


def resolve(play: Play, attempt: Attempt, *, ones_fail: bool) -> None:
    who, actor = attempt.actor, play[attempt.actor]
    if max(abs(attempt.modifier), abs(attempt.total or 0)) > MOST_NUMBER:
        raise Refusal(f"A modifier or total can be {MOST_NUMBER:,} at most.")
    if actor.out:
        forbid(f"{who} is out.", anyway=attempt.anyway)
    play.emit(OffersLapsed(who))
    turns.end_effects_awaiting(play, who)
    play.read_as(reading(play.state, attempt))
    flats = pool_of(play.state, attempt)
    pool = sum(flat.amount for flat in flats)
    if attempt.figures and "card" not in play.dice.kept:
        play.dice.given |= dict(zip(("card", "second_card"), attempt.figures, strict=False))
    cards = _cards(play, pool) if attempt.total is None else []
    stated = [attempt.total - max(pool, 0)] if attempt.total is not None else []
    total, successes, outcome = grade(
        stated or [card.total for card in cards], pool, ones_fail=ones_fail and not stated
    )
    tone: Tone = "good" if successes else "bad"
    play.emit(
        Drawn(
            who,
            total,
            outcome,
            tone,
            "",
            tuple(cards),
            tuple(flats),
            pool=pool,
            successes=successes,
        )
    )
    _pay(play, attempt)
    _follow(play, attempt, successes)
    _offer(play, attempt, successes)


def _pay(play: Play, attempt: Attempt) -> None:
    who, target, blow = attempt.actor, attempt.target, _resisted_by(attempt) == "Defense"
    for steeled in _holding_out(play[who], attempt):
        play.use(who, steeled)
    for effort in play[who].under("effort")[:1]:
        play.use(who, effort)
        attempt = Attempt(
            attempt.kind,
            who,
            target,
            traits=attempt.traits,
            choices=tuple(c for c in attempt.choices if c.key != "willpower"),
        )
    if attempt.chosen("willpower"):
        spend(play, who, "+3", anyway=attempt.anyway)
    for name, cost in _invoked_costs(play.state, attempt):
        spend(play, who, name, cost, anyway=attempt.anyway)
    if target and attempt.chosen("defense"):
        spend(play, target, "+2 in resisting", anyway=attempt.anyway)
        if blow:
            play.grant(
                target, "steeled", "+2 Defense for a turn", skill="Defense", until_turn_of=target
            )
    for steeled in play[target].under("steeled") if target else ():
        if target and steeled.skill != "Defense" and _steels(steeled, _resisted_by(attempt)):
            play.use(target, steeled)


def _follow(play: Play, attempt: Attempt, successes: int) -> None:
    who = attempt.actor
    if attempt.kind == "attack" and attempt.target and successes:
        armed = (
            attempt.skill != "Fight"
            or attempt.invoked("weapon")
            or {"armed", "improvised"} & set(attempt.manners)
        )
        kind = damage_type(attempt.manners) or (LETHAL if armed else "bruising")
        play.emit(Wounded(attempt.target, HEALTH, -successes, reason=kind))
    if attempt.move == "Surprise" and not successes:
        if play.state.stage.turns:
            turns.reorder(play, "lose", who)
        else:
            play.grant(who, turns.SURPRISED, "surprised: no action in the first round")
    if attempt.move == "Meditation" or "extended" in attempt.manners:
        _extend(play, attempt, successes)


def _extend(play: Play, attempt: Attempt, successes: int) -> None:
    actor, mark = (
        play[attempt.actor],
        f"extended {attempt.actor.id} {attempt.attribute} {attempt.skill} ",
    )
    earlier = [
        int(one.removeprefix(mark)) for one in play.state.stage.marks if one.startswith(mark)
    ]
    goals = [
        one.removeprefix(f"goal {mark}")
        for one in play.state.stage.marks
        if one.startswith(f"goal {mark}")
    ]
    goal = attempt.goal or (int(goals[-1]) if goals else None)
    if attempt.goal:
        play.emit(Marked(f"goal {mark}{goal}"))
    allowed = max(
        1, sum(book.dots(actor, name) for name in (attempt.attribute, attempt.skill) if name)
    )
    if len(earlier) >= allowed:
        forbid(
            f"{actor.name} has had all {allowed} draws of that extended action in this scene.",
            anyway=attempt.anyway,
        )
    play.emit(Marked(f"{mark}{successes}"))
    total, drawn = sum(earlier) + successes, len(earlier) + 1
    ended = ": done" if goal and total >= goal else ": out of draws" if drawn >= allowed else ""
    so_far = f"{total} of {goal}{ended}" if goal else total
    play.say("change", f"Extended action: draw {drawn} of {allowed}, successes so far {so_far}")


def _offer(play: Play, attempt: Attempt, successes: int) -> None:
    who, target, resisted = attempt.actor, attempt.target, _resisted_by(attempt)
    boosted = attempt.chosen("willpower") or any(
        Flat("Willpower", 3) in e.flats for e in play.events if isinstance(e, Drawn)
    )
    if play[who].pc and not boosted and attempt.total is None and play[who].tracks[WILLPOWER].left:
        play.offer(who, "willpower", "+3", cost=1)
    if target and not resisted and (usual := _RESISTED_BY.get(attempt.skill or "")):
        play.offer(who, Choice("resist", skill=usual), f"resisted by {target}'s {usual}")
    steeled = target and (attempt.chosen("defense") or play[target].under("steeled"))
    if target and successes and resisted in (*RESISTANCES, "Defense") and not steeled:
        pc = play[target].pc
        play.offer(target, "defense", f"+2 {resisted}", cost=1, urgent=pc, minor=not pc)


def _chances(pool: int, *, ones_fail: bool) -> dict[str, Fraction]:
    hands: dict[tuple[int, ...], int] = {(first,): 10 for first in range(1, 10)} | {
        (10, n): 1 for n in range(1, 11)
    }
    return graded(hands, lambda cards: grade([*cards], pool, ones_fail=ones_fail)[2], OUTCOMES)


def odds(state: State, attempt: Attempt, *, ones_fail: bool) -> list[Chances]:
    variants = {"as stated": attempt}
    if not attempt.chosen("willpower") and state[attempt.actor].pc:
        variants["with Willpower"] = attempt.choosing(Choice("willpower"))
    found = []
    for label, variant in variants.items():
        pool = sum(flat.amount for flat in pool_of(state, variant))
        chances = _chances(pool, ones_fail=ones_fail)
        found.append(Chances(label, chances, chances["success"] + chances["exceptional"]))
    return found
