"""Awesome Points: paying, earning, and the compels that trade in them."""

from rules.core.actions import Choice, Compel
from rules.core.characters import Character, Who
from rules.core.events import Answered
from rules.core.play import Play
from rules.core.refusal import Refusal, forbid
from rules.core.sheet_events import EffectUsed, TrackMoved
from rules.core.state import Offer
from rules.core.telling import minus
from rules.qd.book import AP

UNPAID = "unpaid"


def require_pc(character: Character) -> None:
    if not character.pc:
        raise Refusal(f"{character.name} is an NPC, and only PCs have AP.")


def require_funds(character: Character, cost: int, *, anyway: bool) -> None:
    require_pc(character)
    left = character.tracks[AP].left
    if max(left, 0) + len(character.under("free")) < cost:
        forbid(f"{character.name} has {minus(left)} AP, and that costs {cost}.", anyway=anyway)


def pay(play: Play, who: Who, reason: str, cost: int = 1) -> None:
    """Whether it can be afforded is settled when it is asked for, which may be lines later."""
    for free in play[who].under("free")[:cost]:
        play.emit(EffectUsed(who, free))
        cost -= 1
    if cost:
        in_hand = play[who].tracks[AP].left >= cost
        play.emit(TrackMoved(who, AP, -cost, "spend" if in_hand else "owe", reason))


def earn(play: Play, who: Who, reason: str = "", amount: int = 1) -> None:
    require_pc(play[who])
    play.emit(TrackMoved(who, AP, amount, reason=reason))


def compel(play: Play, order: Compel) -> None:
    target = play[order.target]
    about = f": {order.trait.name}" if order.trait else ""
    if not target.pc:
        if not order.by:
            raise Refusal(f"{target.name} is an NPC. Say which PC spends the AP to compel them.")
        require_funds(play[order.by], 1, anyway=False)
        play.read_as(f"{order.by} compels {target.name}{about}")
        pay(play, order.by, "compelling an NPC")
        play.remark("The GM can veto anything too far out of character; /undo returns the AP.")
        return
    if order.replaces:
        play.emit(Answered(order.replaces, target.who, Choice("")))
    play.read_as(f"{'Hard' if order.hard else 'Soft'} compel on {target.name}{about}")
    offer_compel(play, target.who, hard=order.hard, on=about[2:])


def offer_compel(
    play: Play, who: Who, *, hard: bool = True, paid: bool = True, on: str = ""
) -> None:
    label = f"accept the compel{f' on {on}' if on else ''} ({'+1' if paid else 'no'} AP)"
    accept = Choice("accept", words="" if paid else UNPAID)
    play.offer(who, accept, label, revises=False, lasting=hard)
    play.offer(who, "refuse", "refuse it", cost=int(hard), revises=False, lasting=hard)


def answer_compel(play: Play, offer: Offer) -> None:
    who, accepted = offer.owner, offer.choice.key == "accept"
    play.read_as(f"{who} {'accepts' if accepted else 'refuses'} the compel")
    play.emit(Answered(offer.step, who, offer.choice))
    if accepted and offer.choice.words != UNPAID:
        earn(play, who, "compel accepted")
    elif offer.cost:
        pay(play, who, "compel refused")
        if play[who].tracks[AP].left < 0:
            play.remark("That is a debt. Add “collecting the AP debt” to a roll for an enemy's +5.")
