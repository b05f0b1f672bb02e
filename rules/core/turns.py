"""The turn order of a fight. It only keeps count: anyone may act out of turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from rules.core.actions import Turn
from rules.core.characters import Who
from rules.core.events import Event
from rules.core.play import Play
from rules.core.refusal import Refusal
from rules.core.sheet_events import EffectUsed
from rules.core.state import State, Turns
from rules.core.telling import Told

NO_ORDER = "There is no turn order yet. Say “roll initiative”, or “turn order:” and the names."
SURPRISED = "surprised"  # the kind of effect that costs a fight's first turn
_MOVES = {
    "join": "joins the fight",
    "leave": "leaves the fight",
    "top": "moves to the top of the order",
    "bottom": "moves to the bottom of the order",
    "up": "moves up the order",
    "down": "moves down the order",
    "before": "goes before",
    "after": "goes after",
    "lose": "loses the next turn",
    "extra": "takes an extra turn now",
    "goto": "is up",
}


@dataclass(frozen=True)
class Ordered(Event, tag="ordered"):
    order: tuple[Who, ...]

    def apply(self, state: State) -> State:
        first = next((place for place, who in enumerate(self.order) if not state[who].out), 0)
        return state.staging(turns=Turns(self.order, first))

    def tell(self) -> Iterator[Told]:
        yield Told("change", f"Turn order: {', '.join(map(str, self.order))}")


@dataclass(frozen=True)
class Reordered(Event, tag="reordered"):
    """Holds the move, not the resulting order, so that it still holds after a revision."""

    what: str
    who: Who
    beside: Who | None = None

    def apply(self, state: State) -> State:
        turns = state.stage.turns
        return state.staging(turns=self._moved(turns)) if turns else state

    def _moved(self, turns: Turns) -> Turns | None:
        who, up = self.who, turns.order[turns.up]
        if self.what == "lose":
            return replace(turns, lost=(*turns.lost, who))
        if self.what == "extra":
            return replace(turns, extra=(who, *turns.extra))
        order = [one for one in turns.order if one != who]
        was = turns.order.index(who) if who in turns.order else len(order)
        if self.what == "leave":
            place = turns.up - (was < turns.up)
            extra = tuple(one for one in turns.extra if one != who)
            if not order:
                return None
            lap = turns.round + (place == len(order))
            return Turns(tuple(order), place % len(order), lap, turns.lost, extra)
        beside = order.index(self.beside) if self.beside in order else was
        places = {"top": 0, "bottom": len(order), "up": max(0, was - 1), "down": was + 1}
        order.insert({**places, "before": beside, "after": beside + 1}.get(self.what, was), who)
        if self.what == "goto":
            return replace(turns, order=tuple(order), up=order.index(who), extra=())
        if who == up and order.index(who) != was:
            # Whoever was due next must not be passed over, so the place stays and the mover goes.
            place = was if order.index(who) > was else order.index(who)
            return replace(turns, order=tuple(order), up=place)
        return replace(turns, order=tuple(order), up=order.index(up))

    def tell(self) -> Iterator[Told]:
        yield Told("change", f"{self.who} {_MOVES[self.what]} {self.beside or ''}".rstrip())


@dataclass(frozen=True)
class TurnPassed(Event, tag="turn_passed"):
    new_round: bool = False
    after: Turns | None = None
    skipped: tuple[Who, ...] = ()

    def settle(self, state: State) -> Self:
        turns = state.stage.turns
        if not turns or not any(state[who].standing for who in turns.order):
            return replace(self, after=turns, skipped=())
        place, lap, lost, skipped = turns.up, turns.round, list(turns.lost), list[Who]()
        if self.new_round:
            place = len(turns.order) - 1
        elif turns.extra:
            rest = replace(turns, extra=turns.extra[1:])
            # An extra turn interrupts; the turn that it interrupted is over with it.
            if rest.extra:
                return replace(self, after=rest, skipped=())
        while True:
            lap += place + 1 == len(turns.order)
            place = (place + 1) % len(turns.order)
            who = turns.order[place]
            if state[who].standing and who not in lost:
                order = tuple(state[one].who for one in turns.order)  # by their present names
                after = Turns(order, place, lap, tuple(lost))
                return replace(self, after=after, skipped=tuple(skipped))
            if who in lost:
                lost.remove(who)
                skipped.append(who)

    def apply(self, state: State) -> State:
        return state.staging(turns=self.after)

    def tell(self) -> Iterator[Told]:
        for who in self.skipped:
            yield Told("change", f"{who} loses this turn")
        if self.after:
            yield Told("change", f"Round {self.after.round}: {self.after.whose} is up")


def set_order(play: Play, order: Sequence[Who]) -> None:
    play.emit(Ordered(tuple(dict.fromkeys(order))))
    for who in dict.fromkeys(order):
        for effect in play[who].under(SURPRISED):
            play.use(who, effect)
            up = play.state.stage.turns and play.state.stage.turns.whose == who
            play.emit(TurnPassed() if up else Reordered("lose", who))
    assert play.state.stage.turns
    whose = play.state.stage.turns.whose
    play.remark(f"Round 1: {whose} is up. Say “next” to pass the turn.")


def reorder(play: Play, what: str, who: Who, beside: Who | None = None) -> None:
    """Move someone in the order, if there is one."""
    if play.state.stage.turns:
        play.emit(Reordered(what, who, beside))


def acts_again(step: str) -> str:
    """The mark of a roll that does not end its maker's turn."""
    return f"again after {step}"


def take(play: Play, turn: Turn) -> None:
    if turn.what == "order":
        return set_order(play, turn.who)
    turns = play.state.stage.turns
    if not turns:
        raise Refusal(NO_ORDER)
    if turn.what in ("next", "round"):
        if not any(play[who].standing for who in turns.order):
            raise Refusal("Nobody in the order is standing. Say “the fight is over” to end it.")
        play.emit(TurnPassed(new_round=turn.what == "round"))
    else:
        for who in turn.who:
            play.emit(Reordered(turn.what, who, turn.beside))
    if turn.what in ("next", "round", "goto") and play.state.stage.turns:
        whose = play.state.stage.turns.whose
        end_effects_awaiting(play, whose)
        now = play.state.stage.turns.round, play.state.stage.turns.up
        for effect in (one for one in play[whose].effects if not one.ends or one.ends > now):
            play.remark(f"{whose}: {effect.label}")
    return None


def end_effects_awaiting(play: Play, who: Who) -> None:
    """End whatever lasted until this character's next turn."""
    for character in play.state.here():
        for effect in character.effects:
            if effect.until_turn_of == who:
                play.emit(EffectUsed(character.who, effect, "no longer has this"))
