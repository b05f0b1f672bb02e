"""Spending AP and making choices: which offer is meant, and what needs no offer at all."""

from dataclasses import replace

from rules.core import turns
from rules.core.actions import Choice, Choose
from rules.core.play import Play
from rules.core.refusal import Refusal, forbid
from rules.core.sheet_events import EffectUsed
from rules.core.state import Offer, State
from rules.qd import abilities, banked, points

_SPENT_ON = {
    "declare": "a declaration",
    "extra_action": "an extra action",
    "take_over": "taking over an NPC",
}
_NOTHING_TO = {
    "rescue": "no narrow failure to rescue",
    "buy_off": "no complication to buy off",
    "accept": "nothing to accept",
    "refuse": "nothing to refuse",
}


def offer_for(state: State, choose: Choose) -> Offer | None:
    own = [offer for offer in state.stage.offers if offer.owner == choose.actor]
    offer = next((offer for offer in own if offer.answers(choose)), None)
    if not offer and choose.choice and choose.choice.key in ("rescue", "buy_off"):
        # People say "buy it off" of a near miss or a compel too; there is one thing they can mean.
        offer = next((one for one in own if one.cost and one.choice.key != "fierce"), None)
    if not offer:
        return None
    cost = offer.cost
    if offer.choice.key == "rescue" and choose.spend > 1:
        cost, offer = 2, replace(offer, choice=replace(offer.choice, number=2))
    if cost and offer.choice.key != "refuse":
        points.require_funds(state[choose.actor], cost, anyway=choose.anyway)
    return offer


def choose(play: Play, order: Choose) -> None:
    who, choice = order.actor, order.choice or Choice("")
    if offer := offer_for(play.state, order):
        points.answer_compel(play, offer)
    elif ability := abilities.called_by(play.state, choice):
        if not play[who].trait("ability", ability.name):
            raise Refusal(f"{who} does not have {ability.name}. Say “{who} has {ability.name}”.")
        ability.call(play, play[who], order)
    elif choice.key in ("self_compel", "milestone"):
        reason = choice.key.replace("_", "-")
        play.read_as(f"AP for {who}")
        points.earn(play, who, reason)
    elif choice.key == "pass_back":
        _pass_back(play, order)
    elif not choice.key or choice.key in _SPENT_ON:
        _spend(play, order, choice)
    else:
        nothing = _NOTHING_TO.get(choice.key, "no such offer open")
        if not order.spend:
            raise Refusal(f"{who} has {nothing}. /offers lists what is open.")
        forbid(f"{who} has {nothing}.", anyway=order.anyway)
        _spend(play, order, choice)


def _spend(play: Play, order: Choose, choice: Choice) -> None:
    who, cost, purpose = order.actor, max(order.spend, 1), _SPENT_ON.get(choice.key)
    points.require_funds(play[who], cost, anyway=order.anyway)
    on = f" on {purpose}" if purpose else ""
    detail = choice.who if choice.key == "take_over" else order.words
    play.read_as(
        f"{who} {'loses' if order.lost else 'spends'} {cost} AP{on}"
        + (f": {detail}" if detail else "")
    )
    points.pay(play, who, "", cost)
    if choice.key == "extra_action":
        turns.reorder(play, "extra", who)
    elif choice.key == "take_over" and choice.who:
        play.grant(choice.who, "taken over", f"played by {who}'s player for now")
    elif not (purpose or order.words or order.lost):
        play.remark("No offer was open, so the AP is simply spent.")


def _pass_back(play: Play, order: Choose) -> None:
    passed = play[order.actor].under("passed flaw")
    if not passed or not passed[0].source:
        raise Refusal(f"Nobody has passed {order.actor} a flaw.")
    play.read_as(f"{order.actor} passes the flaw back to {passed[0].source}")
    play.emit(EffectUsed(order.actor, passed[0], "is done with"))
    banked.give_doom(play, passed[0].source, passed[0].value)
