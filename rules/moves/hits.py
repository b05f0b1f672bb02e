"""Hits: taking them, what reduces them, and undoing one by a reaction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from rules.core.actions import Adjust, Choice
from rules.core.characters import Character, Who
from rules.core.play import Play
from rules.core.refusal import MOST_NUMBER, Refusal
from rules.core.sheet_events import NumberSet, TrackMoved, TraitChanged
from rules.core.state import Offer, State
from rules.core.telling import Told, counted
from rules.moves import building
from rules.moves.book import BUILD, HITS

_TOUGHNESS = {"Thick Skin": 1, "Nigh Invulnerable": 2}
_TYPES = {"kinetic", "thermal", "EM"}


@dataclass(frozen=True)
class Hits(TrackMoved, tag="moves.hits"):
    """Hits are counted up, and go on past the point of being out."""

    pc: bool = False

    def settle(self, state: State) -> Self:
        track = state[self.who].tracks[HITS]
        after = min(track.most, self.amount + (0 if self.how == "set" else track.left))
        return replace(self, before=track.left, after=after, most=track.most, pc=state[self.who].pc)

    @property
    def drops(self) -> bool:
        return self.after <= 0 < self.before

    def tell(self) -> Iterator[Told]:
        most = self.most or 0
        states = (
            {1: "disadvantage on every roll", 0: "out", -1: "dying"}
            if self.pc
            else {0: "out", -1: "out"}
        )
        reason = f" ({self.reason})" if self.reason else ""
        text = f"{self.who}: hits {most - self.before} → {most - self.after} of {most}{reason}"
        yield Told("change", text, states.get(max(self.after, -1), ""), "bad")


def toughness(character: Character, tags: Sequence[str]) -> int:
    tough = sum(less for name, less in _TOUGHNESS.items() if character.trait("enhancement", name))
    return max(0, tough - ("piercing" in tags))


def strike(
    play: Play, who: Who, amount: int, tags: Sequence[str] = (), by: Who | None = None
) -> None:
    character = play[who]
    amount -= min(amount, toughness(character, tags))
    for barrier in character.under("barrier")[:amount]:
        play.use(who, barrier)
        amount -= 1
    for plating in character.all_of("plating") if "unarmoured" not in tags else ():
        if taken := min(amount, plating.value or 0):
            play.emit(
                TraitChanged(who, plating, replace(plating, value=(plating.value or 0) - taken))
            )
            amount -= taken
    if not amount:
        play.remark(f"{who} takes no hits.")
        return
    play.emit(Hits(who, HITS, -amount))
    if character.pc:
        offer_brace(play, who, Choice("brace", by, number=amount, words=" ".join(tags)))


def offer_brace(play: Play, who: Who, blow: Choice) -> None:
    play.offer(who, blow, "Brace For Impact", revises=False, urgent=True)


def open_blow(state: State, who: Who | None) -> Offer | None:
    """The newest hit on someone that can still be answered."""
    blows = (offer for offer in state.stage.offers if offer.choice.key == "brace")
    return next((offer for offer in blows if offer.owner == who), None)


def reduction(character: Character, tags: Sequence[str]) -> int:
    """From armour, against one type of damage."""
    if "unarmoured" in tags or character.under("broken armour"):
        return 0
    kind = next(iter(_TYPES.intersection(tags)), "kinetic")
    rated = [
        one.value or 0
        for one in character.all_of("armour")
        if kind in (_TYPES.intersection(one.tags) or {"kinetic"})
    ]
    pierced = "piercing" in tags and not any(
        character.trait("enhancement", name) for name in _TOUGHNESS
    )
    return max(0, sum(rated) - pierced)


def adjust(play: Play, order: Adjust) -> None:
    who = order.target
    amount = play.amount(order)
    if order.kind == "damage":
        play.read_as(f"{who} is hit for {counted(amount or 0, 'hit')}")
        strike(play, who, amount or 0, order.manners)
    elif order.track in (None, HITS):
        play.read_as(f"Healing for {who}")
        play.emit(Hits(who, HITS, MOST_NUMBER * 10 if amount is None else amount))
    elif not play[who].pc:
        raise Refusal(f"{who} is an NPC, and only PCs have {order.track}.")
    elif order.track == BUILD:
        play.emit(NumberSet(who, BUILD, building.budget(play[who]) + (amount or 0)))
    else:
        play.emit(TrackMoved(who, order.track, amount or 0))
