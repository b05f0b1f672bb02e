"""One move: its die and modifiers, its outcome, and Experience."""

from dataclasses import dataclass, field

from rules.core.actions import Attempt, Choice
from rules.core.characters import Character, Effect, Trait
from rules.core.dice import Pool, Throw, Wanted
from rules.core.events import Flat, OffersLapsed, Rolled, arithmetic
from rules.core.odds import Chances, outcome_odds
from rules.core.play import Play
from rules.core.refusal import MOST_NUMBER, Refusal, forbid
from rules.core.sheet_events import TrackMoved
from rules.core.state import State
from rules.core.telling import Tone, listed
from rules.moves import book, hits, results
from rules.moves.book import BRACE, DATA, EXPERIENCE, HITS, OPPOSED, OUTCOMES, SHOOT

_TONES: tuple[Tone, ...] = ("bad", "mixed", "good")
REACTIONS = (BRACE, "Parry", "Block", "Protect Someone", "Barrier")


@dataclass
class Setup:
    flats: list[Flat] = field(default_factory=list)
    helps: list[str] = field(default_factory=list)  # reasons for advantage
    hinders: list[str] = field(default_factory=list)
    used: list[Effect] = field(default_factory=list)
    against: Flat | None = None  # the other side's stat, in an opposed roll

    @property
    def pool(self) -> Pool:
        if bool(self.helps) == bool(self.hinders):
            return Pool.of(1, 20)
        return Pool((20, 20), "kh" if self.helps else "kl")

    @property
    def flat(self) -> int:
        return sum(one.amount for one in self.flats)


def is_blow(state: State, attempt: Attempt) -> bool:
    """An NPC's attack, which is not rolled."""
    return attempt.kind == "attack" and not state[attempt.actor].pc


def set_up(state: State, attempt: Attempt) -> Setup:
    actor, name, stat = state[attempt.actor], attempt.move, attempt.attribute or "Cool"
    target = state[attempt.target] if attempt.target else None
    setup = Setup([Flat(stat, book.stat(actor, stat))])
    own = book.moves(state.house)[name].bonus if name else 0
    setup.flats += [Flat(label, n) for label, n in (("", attempt.modifier), (name or "", own)) if n]
    if target and (attempt.resist or name in (None, "Parry")):
        theirs = attempt.resist or stat
        setup.against = Flat(theirs, book.stat(target, theirs))
    if target and attempt.kind == "attack":
        covering = [
            one
            for one in state.here()
            if one.ally == target.ally and one.standing and one != target
        ]
        setup.flats += [Flat("Shield Cover", -1)] * any(
            one.trait("feat", "Shield Cover") for one in covering
        )
    if name == "Parry" and target:
        covering = [
            one for one in state.here() if one.ally == actor.ally and one.standing and one != actor
        ]
        setup.flats += [Flat("Shield Cover", 1)] * any(
            one.trait("feat", "Shield Cover") for one in covering
        )
    _edges(state, actor, attempt, setup)
    for effect in actor.effects if not attempt.chosen("save") else ():
        fits = effect.skill in (None, name) and effect.against in (None, attempt.target)
        if (
            fits
            and effect.kind in ("forward", "advantage", "disadvantage")
            and (not effect.against or attempt.kind == "attack")
        ):
            setup.used.append(effect)
            if effect.kind == "forward":
                setup.flats.append(Flat("forward", effect.value))
            else:
                (setup.helps if effect.kind == "advantage" else setup.hinders).append("banked")
    return setup


def _edges(state: State, actor: Character, attempt: Attempt, setup: Setup) -> None:
    weapon = results.weapon_of(actor, attempt) or Trait("", "")
    blow = hits.open_blow(state, actor.who) if attempt.move == BRACE else None
    tags = blow.choice.words.split() if blow else []
    gifts = [
        one.name for one in attempt.invoked("enhancement") if actor.trait("enhancement", one.name)
    ]
    hefting = "Super Strength" in gifts and attempt.kind == "attack"
    helps = {
        "stated": "advantage" in attempt.manners,
        "data point": bool(attempt.chosen("data")),
        "expertise": bool(attempt.invoked("expertise", actor.who)),
        "armour": attempt.move == BRACE
        and bool(actor.all_of("armour"))
        and "unarmoured" not in (*tags, *attempt.manners),
        "locked on": "guided" in weapon.tags
        and any(e.against == attempt.target for e in actor.under("lock")),
        listed(gifts): not hefting and any(book.BOOK.enhancements[name].house for name in gifts),
    }
    # A blow that is being answered has not landed yet.
    answered = (
        hits.open_blow(state, actor.who) if attempt.move in (BRACE, "Parry", "Block") else None
    )
    fresh = (answered.choice.number or 0) if answered else 0
    hinders = {
        "stated": "disadvantage" in attempt.manners,
        "wounds": actor.pc and actor.tracks[HITS].left + fresh <= 1 and book.hits(actor) > fresh,
        "unwieldy": "heavy" in weapon.tags or hefting,
        "piercing": "piercing" in tags,
        "drained": attempt.attribute == "Weird" and bool(actor.under("drained")),
    }
    setup.helps += [reason for reason, holds in helps.items() if holds]
    setup.hinders += [reason for reason, holds in hinders.items() if holds]


def reading(state: State, attempt: Attempt) -> str:
    if is_blow(state, attempt):
        return f"{attempt.actor} attacks {attempt.target}"
    setup, weapon = set_up(state, attempt), results.weapon_of(state[attempt.actor], attempt)
    parts = [
        f"{attempt.actor}: {attempt.move or 'an opposed roll'}"
        + (f", {attempt.target}" if attempt.target else "")
    ]
    parts.append(f"+{attempt.attribute}" + (f", {weapon.name}" if weapon else ""))
    for word, reasons in (("advantage", setup.helps), ("disadvantage", setup.hinders)):
        why = ", ".join(reason for reason in reasons if reason != "stated")
        parts += [f"{word} ({why})" if why else word] * bool(reasons)
    return " · ".join(parts)


def _check(play: Play, attempt: Attempt) -> None:
    actor, name, anyway = play[attempt.actor], attempt.move, attempt.anyway
    if max(abs(attempt.modifier), abs(attempt.total or 0)) > MOST_NUMBER:
        raise Refusal(f"A modifier or total can be {MOST_NUMBER:,} at most.")
    if attempt.actor == attempt.target:
        raise Refusal(f"{attempt.actor} cannot be on both sides of a roll.")
    if actor.out and not (name == BRACE and hits.open_blow(play.state, actor.who)):
        forbid(f"{actor.name} is out.", anyway=anyway)
    move = book.moves(play.state.house)[name] if name else None
    if name and move and actor.pc and not book.can_make(actor, name, move):
        forbid(
            f"{name} needs {f'that {move.kind}' if move.kind else 'a power'}, which {actor.name} "
            "lacks.",
            anyway=anyway,
        )
    if name == "Protect Someone" and attempt.attribute == "Weird" and not actor.all_of("power"):
        forbid(f"Protecting with Weird needs a power, which {actor.name} lacks.", anyway=anyway)
    if name == "Parry" and not attempt.target:
        forbid(f"Parry is an opposed roll. Say whom {actor.name} parries.", anyway=anyway)
    if name == "Lock On" and not any("guided" in one.tags for one in actor.all_of("weapon")):
        forbid(f"{actor.name} has no Guided weapon.", anyway=anyway)
    if blow := hits.open_blow(play.state, actor.who):
        if name in ("Parry", "Block") and "ranged" in blow.choice.words.split():
            forbid(f"{name} answers only a melee attack.", anyway=anyway)
        if attempt.kind == "defend" and results.tried(blow, attempt) in play.state.stage.marks:
            forbid(f"{actor.name} has tried that against this hit already.", anyway=anyway)
    gun = results.weapon_of(actor, attempt)
    for effect in actor.effects:
        useless = effect.kind in ("jam", "no ammo") and effect.skill in (None, gun and gun.name)
        if (effect.kind == "trapped" and attempt.kind == "attack") or (name == SHOOT and useless):
            forbid(f"{actor.name} cannot attack: {effect.label}.", anyway=anyway)
    if attempt.chosen("data") and not (actor.pc and actor.tracks[DATA].left > 0):
        forbid(f"{actor.name} has no data point to invoke.", anyway=anyway)


def resolve(play: Play, attempt: Attempt) -> None:
    _check(play, attempt)
    who = attempt.actor
    play.read_as(reading(play.state, attempt))
    if is_blow(play.state, attempt):
        results.inflict(play, attempt)
        return
    setup = set_up(play.state, attempt)
    if attempt.move not in REACTIONS and attempt.kind != "defend":
        play.emit(OffersLapsed(who))
    if attempt.figures and "d20" not in play.dice.kept:
        if len(attempt.figures) != len(setup.pool.sides) + bool(setup.against):
            raise Refusal(f"That roll throws {setup.pool}. Give the die that counts, or each die.")
        play.dice.given["d20"] = setup.pool.total(attempt.figures[: len(setup.pool.sides)])
        play.dice.given |= {"against": attempt.figures[-1]} if setup.against else {}
    rank, natural = _throw(play, attempt, setup)
    for effect in setup.used:
        play.use(who, effect)
    actor = play[who]
    if attempt.chosen("data") and actor.pc and actor.tracks[DATA].left:
        play.emit(TrackMoved(who, DATA, -1, "spend"))
    if natural in (1, 20):
        play.remark(
            "A natural 1 cannot be improved."
            if natural == 1
            else "A natural 20: it may do even more."
        )
    if actor.pc and not setup.against:
        _learn(play, attempt, rank, natural)
    results.carry_out(
        play, attempt, _improved(attempt, rank, natural) if not setup.against else rank
    )


def _improved(attempt: Attempt, rank: int, natural: int | None) -> int:
    return min(2, rank + bool(attempt.chosen("improve") and natural != 1))


def _throw(play: Play, attempt: Attempt, setup: Setup) -> tuple[int, int | None]:
    """The outcome's rank as the dice fell, and the die that counted."""
    handful = [Wanted("d20", setup.pool)] * (attempt.total is None)
    throws: tuple[Throw, ...] = play.dice.throw_together(
        handful + [Wanted("against", Pool.of(1, 20))] * bool(setup.against)
    )
    natural = throws[0].total if attempt.total is None else None
    total = (natural or 0) + setup.flat if attempt.total is None else attempt.total
    own, flats = (throws[:1], tuple(setup.flats)) if natural else ((), ())
    stated = () if natural else (("d20", str(setup.pool)),)
    if setup.against:
        theirs = throws[-1].total + setup.against.amount
        rank = (total >= theirs) + (total > theirs)
        written = (
            f"against {arithmetic(throws[-1:], (setup.against,))} = {theirs}: "
            f"{arithmetic(own, flats) or 'stated total'}"
        )
        play.emit(
            Rolled(
                attempt.actor,
                total,
                OPPOSED[rank],
                _TONES[rank],
                "",
                throws,
                written=written,
                stated=stated,
            )
        )
        return rank, natural
    rank = OUTCOMES.index(book.grade(total))
    shown = _improved(attempt, rank, natural)
    play.emit(
        Rolled(attempt.actor, total, OUTCOMES[shown], _TONES[shown], "", own, flats, stated=stated)
    )
    return rank, natural


def _learn(play: Play, attempt: Attempt, rank: int, natural: int | None) -> None:
    who, held = attempt.actor, play[attempt.actor].tracks[EXPERIENCE].left
    if _improved(attempt, rank, natural) > rank:
        play.emit(TrackMoved(who, EXPERIENCE, -1, "spend" if held else "owe", "roll improved"))
        return
    if rank == 0:
        play.emit(TrackMoved(who, EXPERIENCE, 1))
    if rank < 2 and natural != 1 and held > 0:
        play.offer(
            who,
            Choice("improve", number=rank),
            f"make it {OUTCOMES[rank + 1]}",
            cost=1,
            urgent=rank == 0,
        )


def odds(state: State, attempt: Attempt) -> list[Chances]:
    if is_blow(state, attempt):
        raise Refusal("An NPC's attack is not rolled: it is a hit, which can be braced for.")
    setup = set_up(state, attempt)
    handful = [Wanted("d20", setup.pool)]
    if setup.against:
        handful.append(Wanted("against", Pool.of(1, 20), -1))
        margin = setup.flat - setup.against.amount
        chances = outcome_odds(handful, margin, lambda by: OPPOSED[(by >= 0) + (by > 0)], OPPOSED)
    else:
        chances = outcome_odds(handful, setup.flat, book.grade, OUTCOMES)
    return [
        Chances("as stated", chances, chances["won"] if setup.against else 1 - chances["failure"])
    ]
