"""One move of a written game: its dice, its boosts, its outcome and what follows."""

from dataclasses import dataclass, replace

from rules.core.actions import Attempt, Choice
from rules.core.characters import Who
from rules.core.dice import Throw
from rules.core.events import OffersLapsed, Rolled
from rules.core.notation import Piece
from rules.core.play import Play
from rules.core.refusal import Refusal, forbid
from rules.core.state import State
from rules.core.system import System
from rules.core.telling import listed, minus
from rules.games import judging, setup, throwing
from rules.games.effects import THEIRS, Effects, key_of
from rules.games.formulas import MARGIN, NATURAL, SKILL, STAT, TARGET, TOTAL, Sum
from rules.games.game import Boost, Game, Roll
from rules.games.judging import Fall

ROLL, AGAINST, CHALLENGE = "roll", "against", "challenge"


def reading(game: Game, state: State, attempt: Attempt) -> str:
    move = game.move(attempt.move)
    thread = setup.thread_of(state, move, attempt) if not attempt.target else None
    about = attempt.target or (thread and thread.name)
    what = f"{attempt.actor}: {move.name}" if move.name else f"{attempt.actor} rolls"
    swayed = [one for one in (setup.ADVANTAGE, setup.DISADVANTAGE) if one in attempt.manners]
    stat = "" if "(" in (attempt.attribute or "") else attempt.attribute  # a formula is shown below
    using = [
        " + ".join(filter(None, [stat, attempt.skill])),
        *(one.trait.name for one in attempt.traits),
        *swayed,
    ]
    joint = ", " if move.name else " against "
    return " · ".join(filter(None, [what + f"{joint}{about}" * bool(about), *using]))


def _use(key: str, who: Who, count: int) -> Choice:
    return Choice(f"{key} {who.id} {count}", who)


def counted(game: Game, attempt: Attempt) -> tuple[Choice, ...]:
    """A boost that is said with its roll is one more use of it, unless a trait says the same."""
    kinds = [game.traits.get(one.trait.kind) for one in attempt.traits]
    by_trait = {key_of(kind.boost) for kind in kinds if kind and kind.boost}
    boosts = {key_of(boost.name) for roll in game.rolls.values() for boost in roll.boosts}
    found: list[Choice] = []
    for choice in attempt.choices:
        key = choice.key.removesuffix(THEIRS)
        who = attempt.target if key != choice.key and attempt.target else attempt.actor
        if key not in boosts:
            found.append(choice)
        elif key not in by_trait:
            found.append(_use(key, who, len(found) + 1))
    return tuple(found)


def checked(game: Game, state: State, attempt: Attempt) -> Roll | None:
    move = game.move(attempt.move)
    if attempt.move and not move.name:
        raise Refusal(f"{game.name} no longer has the move {attempt.move}.")
    if not (move.name or move.roll):
        stat = attempt.attribute or attempt.skill
        raise Refusal(
            f"{game.name} has no rolls of its own. Say the dice, as in “{attempt.actor} rolls "
            f"2d6{f'+{stat}' * bool(stat)}”, or see “help house” to add a move."
        )
    if not (attempt.attribute or attempt.skill) and setup.needs(move) & {STAT, SKILL}:
        among = listed([*game.stats, *game.skills][:12], "or")
        raise Refusal(f"Say what {attempt.actor} rolls with: {among}.")
    if attempt.actor == attempt.target:
        raise Refusal(f"{attempt.actor} cannot be on both sides of a roll.")
    return move.roll


def resolve(system: System, game: Game, play: Play, attempt: Attempt) -> None:
    roll, move = checked(game, play.state, attempt), game.move(attempt.move)
    if play[attempt.actor].out:
        forbid(f"{attempt.actor} is out.", anyway=attempt.anyway)
    play.read_as(reading(game, play.state, attempt))
    play.emit(OffersLapsed(attempt.actor))
    if roll:
        _Rolling(system, game, play, attempt, roll).play_out()
    else:
        values = setup.values(game, play.state, attempt)
        Effects(system, game, play, attempt, values).outcome(move.always)


@dataclass
class _Side:
    """One side's dice. `boosts` are those that it has taken, in order."""

    who: Who
    pool: str
    dice: Sum
    boosts: list[Boost]
    total: int = 0
    written: str = ""
    throws: tuple[Throw, ...] = ()

    @property
    def name(self) -> str:
        rerolls = sum(not boost.total for boost in self.boosts)
        return f"{self.pool}_again_{rerolls}" if rerolls else self.pool


class _Rolling:
    def __init__(self, system: System, game: Game, play: Play, attempt: Attempt, roll: Roll):
        self.game, self.play, self.attempt, self.roll = game, play, attempt, roll
        self.purse = system.purse
        self.setup = setup.set_up(game, play.state, attempt, roll)
        self.effects = Effects(system, game, play, attempt, self.setup.values)
        actor, other = attempt.actor, attempt.target if self.setup.opposed else None
        self.own = _Side(actor, ROLL, self.setup.dice, self._taken(actor))
        theirs = self._taken(other) if other else []
        self.other = _Side(other or actor, AGAINST, self.setup.target, theirs)

    def _taken(self, who: Who) -> list[Boost]:
        """Naming a trait can take one up too."""
        attempt, kinds = self.attempt, self.game.traits
        keys = [c.key.split()[0] for c in attempt.choices if (c.who or attempt.actor) == who]
        named = [kinds.get(one.trait.kind) for one in attempt.traits if one.owner == who]
        keys[:0] = [key_of(kind.boost) for kind in named if kind and kind.boost]
        return [boost for key in keys for boost in self.roll.boosts if key == key_of(boost.name)]

    def _throw(self) -> Fall:
        dice, attempt, own, other = self.play.dice, self.attempt, self.own, self.other
        stated = attempt.total is not None and own.name == ROLL
        challenge = tuple(Piece("d", 1, sides) for sides in self.roll.challenge)
        sums = {own.name: () if stated else own.dice, other.name: other.dice, CHALLENGE: challenge}
        if attempt.figures and not dice.kept:
            throwing.state_figures(dice, sums, attempt.figures)
        throwing.ask(dice, sums)
        for side in (side for side in (own, other) if sums[side.name]):
            hand = throwing.Named(dice, side.name)
            side.total, side.written = hand.roll(side.dice)
            side.throws = tuple(hand.throws)
        if stated:
            own.total, own.written = attempt.total or 0, "stated total"
        hand = throwing.Named(dice, CHALLENGE)
        faces = tuple(hand.roll([die])[0] for die in challenge)
        other.throws += tuple(hand.throws)
        fall, first = Fall(own.total, target=other.total, challenge=faces), own.throws[:1]
        return replace(fall, natural=first[0].total, faces=first[0].faces) if first else fall

    def _boosted(self, side: _Side, boost: Boost, total: int) -> int:
        numbers = self.game.numbers(self.play[side.who])
        return boost.total.worth({**numbers, TOTAL: total}) if boost.total else total

    def _price(self, boost: Boost) -> dict[str, int]:
        spent = (one for one in boost.effects if one.does == "spend")
        return {one.what: one.amount.worth(self.setup.values) for one in spent if one.amount}

    def _lacking(self, who: Who, boost: Boost) -> list[str]:
        tracks = self.play[who].tracks
        price = self._price(boost).items()
        return [name for name, n in price if name not in tracks or tracks[name].left < n]

    def _boost(self, side: _Side) -> None:
        for boost in side.boosts:
            if lacking := self._lacking(side.who, boost):
                forbid(f"{side.who} has too few {lacking[0]}.", anyway=self.attempt.anyway)
            before, side.total = side.total, self._boosted(side, boost, side.total)
            if boost.total and side.total == before:
                forbid(f"“{boost.name}” would change nothing.", anyway=self.attempt.anyway)
            change = f"{minus(before)}, {boost.name}" if boost.total else ""
            side.written += f" = {change}" if change else f" ({boost.name})"
            self.effects.carry_out(boost.effects, by=side.who)

    def _against(self, fall: Fall) -> str:
        other = self.other
        if fall.challenge:
            return f"against {listed(fall.challenge)}:"
        worked = f"{other.written} = " if other.dice[1:] or other.throws else ""
        how = "under" if self.roll.under else "against"
        if not worked and other.dice:
            return f"{how} {other.written}:"
        return f"{how} {worked}{minus(other.total)}:" if other.dice else ""

    def play_out(self) -> None:
        play, roll, own, other = self.play, self.roll, self.own, self.other
        fall = self._throw()
        met = judging.specials(roll, self.setup, fall)
        own.total = judging.total_of(roll, self.setup, fall, met)
        if own.total != fall.total:
            why = listed(one.written for one in met if one.total) or "at most"
            own.written += f" = {minus(fall.total)}, {why}"
        self._boost(own)
        self._boost(other)
        fall = replace(fall, target=other.total)
        outcome = judging.outcome_of(roll, self.setup, fall, met, own.total)
        written = f"{self._against(fall)} {own.written}".strip()
        throws = (*own.throws, *other.throws)
        play.emit(Rolled(own.who, own.total, outcome, roll.tones[outcome], "", throws, (), written))
        for effect in self.setup.used:
            play.use(own.who, effect)
        for side in (own, other) if self.setup.opposed else (own,):
            self._offer_boosts(side, fall, outcome)
        self._follow(fall, outcome)

    def _follow(self, fall: Fall, outcome: str) -> None:
        play, roll, effects = self.play, self.roll, self.effects
        margin = (self.own.total - fall.target) * (-1 if roll.under else 1)
        known = {TOTAL: self.own.total, NATURAL: fall.natural or 0, TARGET: fall.target}
        effects.values = {**self.setup.values, **known, MARGIN: margin}
        for special in judging.specials(roll, self.setup, fall):
            if special.text or special.outcome:
                play.say("text", f"{special.written.capitalize()}. {special.text}".strip())
            effects.carry_out(special.effects)
        if not fall.faces and any(one.on == "doubles" for one in roll.specials):
            play.remark("For doubles to count, give each die, as in “rolled 4 and 4”.")
        move = self.game.move(self.attempt.move)
        for part in (move.always, move.outcomes.get(outcome), roll.outcomes[outcome]):
            if part:
                effects.outcome(part)

    def _offer_boosts(self, side: _Side, fall: Fall, outcome: str) -> None:
        roll, mine = self.roll, side is self.own
        met = judging.specials(roll, self.setup, fall)
        losing = (roll.tones[outcome] == "bad") == mine
        for boost in roll.boosts if self.play[side.who].pc else ():
            uses, total = side.boosts.count(boost), self._boosted(side, boost, side.total)
            useless = boost.total and total == side.total
            if uses >= boost.times or useless or self._lacking(side.who, boost):
                continue
            then = fall if mine else replace(fall, target=total)
            would = judging.outcome_of(
                roll, self.setup, then, met, total if mine else self.own.total
            )
            turns = would != outcome if boost.total else losing
            again = not boost.total and "roll" not in boost.name.lower()
            label = boost.name + " (reroll)" * again + f": {would}" * (would != outcome)
            choice = _use(key_of(boost.name), side.who, len(self.attempt.choices) + 1)
            cost = self._price(boost).get(self.purse, 0)
            minor = not (turns or (losing and uses + 1 < boost.times))
            self.play.offer(
                side.who, choice, label, cost=cost, minor=minor, urgent=turns and losing
            )
