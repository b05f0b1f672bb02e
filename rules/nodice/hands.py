"""A Hand: two cards, dominance, and what the winner deals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from rules.core.actions import Attempt, Choice, Correct, Invoked
from rules.core.characters import Character
from rules.core.events import Flat, OffersLapsed, Rolled
from rules.core.odds import Chances
from rules.core.play import Play
from rules.core.refusal import Refusal, forbid
from rules.core.sheet_events import TrackMoved
from rules.core.state import State
from rules.core.telling import Tone, listed
from rules.nodice import blocks, building, packs
from rules.nodice.blocks import ASPECT_OF, ASPECTS
from rules.nodice.harm import Harmed
from rules.nodice.packs import Ability

WILD = "wildcards"
OUTCOMES = ("lost", "tied", "won")
HIGHEST_STAKES, USUAL_OBSTACLE = 5, 3
_TONES: tuple[Tone, ...] = ("bad", "mixed", "good")
_LABELS = {
    "charmed": "charmed by {}",
    "dazzled": "dazzled: −1 on the next Hand",
    "disarmed": "disarmed: cannot play Damage",
}


@dataclass(frozen=True)
class Card:
    character: Character
    attribute: str
    bid: int
    abilities: dict[str, Ability]
    wildcard: bool = False

    @property
    def aspect(self) -> str:
        return ASPECT_OF[self.attribute]

    def __str__(self) -> str:
        played = (
            f"{' + '.join(self.abilities)} ({self.attribute})" if self.abilities else self.attribute
        )
        return f"{self.character.name} bids {self.bid} on {played}"


def highest_bid(character: Character, attribute: str) -> int:
    return min(blocks.trine(character, ASPECT_OF[attribute]), blocks.current(character, attribute))


def _beats(one: int, other: int) -> bool:
    return (other - one) % 3 == 1


def parts(card: Card, other: Card) -> tuple[Flat, ...]:
    aspects = list(ASPECTS)
    places = [ASPECTS[one.aspect].index(one.attribute) for one in (card, other)]
    extras = {
        f"{card.aspect} over {other.aspect}": int(
            _beats(aspects.index(card.aspect), aspects.index(other.aspect))
        ),
        f"{card.attribute} over {other.attribute}": int(_beats(*places)),
        "wildcard": int(card.wildcard),
        "dazzled": -bool(card.character.under("dazzled")),
        **{name: ability.bonus for name, ability in card.abilities.items()},
    }
    return (
        Flat("bid", card.bid),
        *(Flat(label, amount) for label, amount in extras.items() if amount),
    )


def rank(card: Card, other: Card) -> int:
    own, theirs = (
        sum(flat.amount for flat in parts(*pair)) for pair in ((card, other), (other, card))
    )
    ties = [any(ability.wins_ties for ability in one.abilities.values()) for one in (card, other)]
    return 1 + ties[0] - ties[1] if own == theirs else 2 * (own > theirs)


def _card(
    state: State, attempt: Attempt, character: Character, attribute: str | None, prefix: str
) -> Card | None:
    pack = packs.in_force(state.house)
    abilities = {
        trait.name: pack.ability(trait.name) for trait in attempt.invoked("ability", character.who)
    }
    leading = sorted(
        abilities.values(),
        key=lambda one: (one.tag != "Method", one.tag in ("Effect", "Target", "Modifier")),
    )
    if not (attribute := leading[0].attribute if leading else attribute):
        return None
    stated = attempt.chosen(f"{prefix}bid")
    bid = (
        stated.number if stated and stated.number is not None else highest_bid(character, attribute)
    )
    return Card(character, attribute, bid, abilities, bool(attempt.chosen(f"{prefix}wildcard")))


def cards(state: State, attempt: Attempt) -> tuple[Card, list[Card]]:
    """The starter's card, and the one stated in answer, or else all that might answer it."""
    own = _card(state, attempt, state[attempt.actor], attempt.skill, "")
    assert own
    if not attempt.target:
        return own, []
    other = state[attempt.target]
    if answer := _card(state, attempt, other, attempt.resist, "their_"):
        return own, [answer]
    return own, best_cards(other)


def best_cards(character: Character) -> list[Card]:
    bids = {name: highest_bid(character, name) for name in ASPECT_OF}
    return [
        Card(character, name, bid, {}) for name, bid in bids.items() if bid == max(bids.values())
    ]


def _faults(state: State, card: Card) -> list[str]:
    one, tags = card.character, [ability.tag for ability in card.abilities.values()]
    faults = [
        f"{one.name} does not have {name}."
        for name in card.abilities
        if not building.has(one, name)
    ]
    most = highest_bid(one, card.attribute)
    slow = [name for name, ability in card.abilities.items() if ability.time != "Seconds"]
    rules = [
        (one.out, f"{one.name} is out."),
        (
            bool({"Effect", "Target"} & set(tags)) and "Method" not in tags,
            "An Effect or Target cannot be played without a Method.",
        ),
        (tags.count("Method") > 1, "A Combo has one Method."),
        ("Target" in tags and "Effect" not in tags, "A Combo with a Target needs an Effect."),
        (
            "Modifier" in tags and "Capability" not in tags,
            "A Modifier must be played with the Capability that it changes.",
        ),
        (card.attribute not in one.numbers and card.bid > 0, f"{one.name} lacks {card.attribute}."),
        (
            card.bid > most,
            f"{one.name} can bid {most} at most on {card.attribute}: "
            "a bid stops at the Trine Score and the attribute's value.",
        ),
        (card.wildcard and one.tracks[WILD].left < 1, f"{one.name} has no wildcard left."),
        (
            "Damage" in card.abilities and bool(one.under("disarmed")),
            f"{one.name} is disarmed, and cannot play Damage.",
        ),
        (bool(slow and state.stage.turns), f"{listed(slow)} takes too long for a Conflict."),
    ]
    return faults + [text for broken, text in rules if broken]


def reading(state: State, attempt: Attempt) -> str:
    own, answers = cards(state, attempt)
    return f"{own}" + (
        f" against {attempt.target}" if answers else f" against an obstacle of {_obstacle(attempt)}"
    )


def _obstacle(attempt: Attempt) -> int:
    return USUAL_OBSTACLE if attempt.difficulty is None else attempt.difficulty


def _unopposed(attempt: Attempt, card: Card) -> tuple[tuple[Flat, ...], int]:
    extras = {name: one.unopposed + one.bonus for name, one in card.abilities.items()} | {
        "wildcard": int(card.wildcard),
        "": attempt.modifier,
    }
    flats = (
        Flat(f"{card.aspect} score", blocks.trine(card.character, card.aspect)),
        *(Flat(k, n) for k, n in extras.items() if n),
    )
    total = sum(flat.amount for flat in flats)
    return flats, (total >= _obstacle(attempt)) + (total > _obstacle(attempt))


def resolve(play: Play, attempt: Attempt) -> None:
    own, answers = cards(play.state, attempt)
    stakes = (attempt.chosen("stakes") or Choice("", number=1)).number or 0
    if not 1 <= stakes <= HIGHEST_STAKES or attempt.actor == attempt.target:
        raise Refusal(f"A Hand has two sides, and Stakes of 1 to {HIGHEST_STAKES}.")
    charmed = [
        f"{attempt.actor} is {e.label}."
        for e in own.character.under("charmed")
        if e.source == attempt.target
    ]
    for fault in charmed + [
        fault for card in (own, *answers[:1]) for fault in _faults(play.state, card)
    ]:
        forbid(fault, anyway=attempt.anyway)
    play.emit(OffersLapsed(attempt.actor))
    play.read_as(reading(play.state, attempt))
    if not answers:
        flats, place = _unopposed(attempt, own)
        play.emit(
            Rolled(
                attempt.actor,
                sum(flat.amount for flat in flats),
                OUTCOMES[place],
                _TONES[place],
                flats=flats,
            )
        )
        _use_up(play, own)
        return
    other = answers[play.dice.pick("card", len(answers))]
    play.remark(f"{other}.")
    place = rank(own, other)
    for card, against, its in ((own, other, place), (other, own, 2 - place)):
        flats = parts(card, against)
        total = sum(flat.amount for flat in flats)
        play.emit(
            Rolled(
                card.character.who,
                total,
                OUTCOMES[its],
                _TONES[its],
                f"{card.character.name}:",
                flats=flats,
            )
        )
    for card in (own, other):
        _use_up(play, card)
    if place != 1:
        _deal(play, attempt, *((own, other) if place else (other, own)), stakes)


def _use_up(play: Play, card: Card) -> None:
    who = card.character.who
    if card.wildcard and play[who].tracks[WILD].left:
        play.emit(TrackMoved(who, WILD, -1, "spend"))
    for effect in play[who].under("dazzled"):
        play.use(who, effect)


def _deal(play: Play, attempt: Attempt, winner: Card, loser: Card, stakes: int) -> None:
    who, by, abilities = loser.character.who, winner.character.who, winner.abilities.values()
    inflicted = [ability.inflicts for ability in abilities if ability.inflicts]
    for kind in inflicted:
        play.grant(who, kind, _LABELS[kind].format(by), source=by)
    if {"charmed", "disarmed"} & set(inflicted):
        return
    spread, amount = attempt.chosen("spread"), stakes + sum(one.damage for one in abilities)
    order = tuple((spread.words or spread.skill or "").split()) if spread else ()
    if len(order) > amount or not set(order) <= set(ASPECTS[winner.aspect]):
        raise Refusal(f"{who} takes {amount}, from {listed(ASPECTS[winner.aspect], 'or')}.")
    play.emit(Harmed(who, winner.aspect, amount, order))
    for name in ASPECTS[winner.aspect] if loser.character.pc and not spread else ():
        if blocks.current(loser.character, name):
            play.offer(who, Choice("spread", skill=name), f"take it from {name}")
    if splash := sum(one.splash for one in abilities):
        for one in play.state.here():
            if one.standing and one.ally == loser.character.ally and one.who not in (who, by):
                play.emit(Harmed(one.who, winner.aspect, splash))


def odds(state: State, attempt: Attempt) -> list[Chances]:
    own, answers = cards(state, attempt)
    places = [rank(own, other) for other in answers] or [_unopposed(attempt, own)[1]]
    chances = {
        name: Fraction(places.count(place), len(places)) for place, name in enumerate(OUTCOMES)
    }
    return [Chances("as stated", chances, chances["won"])]


def armed(state: State, attempt: Attempt) -> Attempt:
    """A plain attack plays the Method and Damage that the attacker has for it."""
    actor, pack = state[attempt.actor], packs.in_force(state.house)
    methods = [
        t
        for t in actor.traits
        if pack.ability(t.name).tag == "Method" and pack.ability(t.name).attribute == attempt.skill
    ]
    damage = [t for t in actor.traits if t.name == "Damage" and not actor.under("disarmed")]
    if (
        attempt.kind != "attack"
        or attempt.invoked("ability", actor.who)
        or not (methods and damage)
    ):
        return attempt
    return replace(
        attempt, traits=tuple(Invoked(actor.who, trait) for trait in (methods[0], damage[0]))
    )


def spreading(state: State, shares: Sequence[tuple[str, int]]) -> Correct | None:
    """The Hand just played, with its damage taken from these attributes."""
    deed = state.talk.deeds[0] if state.talk.just_done and state.talk.deeds else None
    if not (deed and isinstance(deed.action, Attempt) and deed.action.target):
        return None
    points = [name for name, share in shares for _ in range(min(share, blocks.VAST))]
    return Correct(deed.step, deed.action.choosing(Choice("spread", words=" ".join(points))))


def answering(state: State, card: Attempt, *, anew: bool) -> Correct | None:
    """A lone card from whoever was just played against stands in for the one played for them."""
    deed = state.talk.deeds[0] if state.talk.just_done and state.talk.deeds else None
    hand = deed and deed.action
    if not (deed and isinstance(hand, Attempt) and hand.target == card.actor):
        return None
    stated = hand.resist or hand.invoked("ability", card.actor)
    if card.target or card.difficulty is not None or (stated and not anew):
        return None
    own = tuple(one for one in hand.traits if one.owner == hand.actor)
    hand = replace(hand, resist=card.skill, traits=own + card.traits)
    for choice in card.choices:
        hand = hand.choosing(
            choice if choice.key == "stakes" else replace(choice, key=f"their_{choice.key}")
        )
    return Correct(deed.step, hand)
