"""Health, with its Bruising and Lethal boxes, and the recovery of Willpower."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from rules.core.actions import Adjust
from rules.core.characters import Character
from rules.core.play import Play
from rules.core.refusal import MOST_NUMBER
from rules.core.sheet_events import TrackMoved
from rules.core.state import State
from rules.core.telling import Told
from rules.draws.book import HEALTH, LETHAL, WILLPOWER


def boxes(character: Character) -> tuple[int, int]:
    """Bruising, and Lethal."""
    filled = character.tracks[HEALTH].most - character.tracks[HEALTH].left
    lethal = min(filled, character.numbers.get(LETHAL, 0))
    return filled - lethal, lethal


def condition(bruising: int, lethal: int, most: int) -> str:
    if bruising + lethal < most:
        return ""
    return (
        "dead after a round"
        if not bruising
        else "out, Wounded"
        if lethal > bruising
        else "out, unconscious"
    )


@dataclass(frozen=True)
class Wounded(TrackMoved, tag="draws.wounded"):
    """A negative amount is damage, and a positive one healing. `reason` is its type."""

    lethal: int = 0  # boxes afterwards

    def settle(self, state: State) -> Self:
        track = state[self.who].tracks[HEALTH]
        bruising, lethal = boxes(state[self.who])
        if self.amount < 0:
            fresh = min(-self.amount, track.left)
            lethal += fresh * (self.reason == LETHAL)
            lethal = min(track.most, lethal - self.amount - fresh)
            after = track.left - fresh
        else:
            soothed = 0 if self.reason == LETHAL else min(self.amount, bruising)
            mended = 0 if self.reason == "bruising" else min(self.amount - soothed, lethal)
            lethal, after = lethal - mended, track.left + soothed + mended
        return replace(self, before=track.left, after=after, most=track.most, lethal=lethal)

    def apply(self, state: State) -> State:
        state = super().apply(state)
        return state.changing(self.who, numbers={**state[self.who].numbers, LETHAL: self.lethal})

    def tell(self) -> Iterator[Told]:
        most = self.most or 0
        what = f"takes {-self.amount} {self.reason.title()}" if self.amount < 0 else "heals"
        lethal = f", {self.lethal} Lethal" if self.lethal else ""
        text = f"{self.who} {what}: health {self.before} → {self.after}/{most}{lethal}"
        yield Told(
            "change", text, condition(most - self.after - self.lethal, self.lethal, most), "bad"
        )


def damage_type(manners: Sequence[str]) -> str:
    """The one that was stated last, if any was."""
    return next((one for one in reversed(manners) if one in (LETHAL, "bruising")), "")


def adjust(play: Play, order: Adjust) -> None:
    who = order.target
    amount = play.amount(order)
    kind = damage_type(order.manners)
    if order.track == WILLPOWER:
        track = play[who].tracks[WILLPOWER]
        amount = track.most if amount is None else amount
        lost = order.kind == "damage"
        play.emit(TrackMoved(who, WILLPOWER, -min(amount, track.left) if lost else amount))
    elif order.kind == "damage":
        usual = LETHAL if "armed" in order.manners else "bruising"
        play.emit(Wounded(who, HEALTH, -(amount or 0), reason=kind or usual))
    else:
        play.emit(Wounded(who, HEALTH, MOST_NUMBER if amount is None else amount, reason=kind))
