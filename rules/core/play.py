"""One action being resolved: the state so far, the dice, and the events that it gives."""

from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from rules.core.actions import Action, Adjust, Attempt, Choice, Compel
from rules.core.characters import Character, Effect, Who
from rules.core.dice import Dice, Kept
from rules.core.events import Event, Offered, Rolled, Said
from rules.core.records import Json, dump, load
from rules.core.refusal import MOST_NUMBER, Refusal
from rules.core.sheet_events import EffectGained, EffectUsed, Joined
from rules.core.state import Offer, State
from rules.core.story import Record
from rules.core.sums import Hand
from rules.core.telling import Role, Told

E = TypeVar("E", bound=Event)


@dataclass(frozen=True)
class Retold:
    """How the writer has had a line stand in the story since. Its first step holds this."""

    words: str | None = None
    struck: bool = False
    aside: bool | None = None
    inserted: tuple[str, ...] = ()


@dataclass(frozen=True)
class Step:
    """A resolved action. Its id is "line.position"; with no action, it has been struck out."""

    id: str
    action: Action | None
    events: tuple[Event, ...] = ()
    kept: dict[str, Kept] = field(default_factory=dict)
    concealed: bool | None = None  # made a secret, or public, after it was typed
    retold: Retold | None = None

    @property
    def line(self) -> int:
        return line_of(self.id)

    @property
    def position(self) -> int:
        return int(self.id.partition(".")[2])

    def mentions(self) -> list[Who]:
        joined = [event.character.who for event in self.events if isinstance(event, Joined)]
        return joined + (self.action.mentions() if self.action else [])

    def concerns(self) -> set[Who]:
        """With everyone whose sheet it touched."""
        return {*self.mentions(), *(who for event in self.events for who in event.concerns())}

    def makes(self) -> list[Record]:
        made = filter(None, (event.makes() for event in self.events))
        return [replace(record, since=self.line) for record in made]

    def touches(self) -> list[Record]:
        found = [record for event in self.events if (record := event.touches())]
        if isinstance(action := self.action, Attempt):
            found += [Record("trait", one.trait.name, one.owner.id) for one in action.traits]
        elif isinstance(action, Compel) and action.trait:
            found.append(Record("trait", action.trait.name, action.target.id))
        return found

    def tell(self) -> list[Told]:
        return [told for event in self.events for told in event.tell()]

    def to_json(self) -> Json:
        return {
            "id": self.id,
            "action": self.action and self.action.to_json(),
            "events": [event.to_json() for event in self.events],
            "kept": {name: dump(kept) for name, kept in self.kept.items()},
            **({} if self.concealed is None else {"concealed": self.concealed}),
            **({"retold": dump(self.retold)} if self.retold else {}),
        }

    @classmethod
    def from_json(cls, data: Json) -> "Step":
        return cls(
            data["id"],
            data["action"] and Action.from_json(data["action"]),
            tuple(Event.from_json(event) for event in data["events"]),
            {name: load(Kept, kept) for name, kept in data["kept"].items()},
            data.get("concealed"),
            load(Retold, data["retold"]) if "retold" in data else None,
        )


def line_of(step: str) -> int:
    return int(step.partition(".")[0])


class Play:
    def __init__(self, state: State, dice: Dice, step: str) -> None:
        self.state = state
        self.dice = dice
        self.step = step
        self.events: list[Event] = []

    def __getitem__(self, who: Who) -> Character:
        return self.state[who]

    def emit(self, event: E) -> E:
        event = event.settle(self.state)
        self.state = event.apply(self.state)
        self.events.append(event)
        return event

    def read_as(self, text: str) -> None:
        self.emit(Said("reading", text))

    def remark(self, text: str) -> None:
        self.emit(Said("remark", text))

    def say(self, role: Role, text: str) -> None:
        self.emit(Said(role, text))

    def use(self, who: Who, effect: Effect, verb: str = "used") -> None:
        self.emit(EffectUsed(who, effect, verb))

    def offer(self, owner: Who, choice: Choice | str, label: str, **terms: Any) -> None:
        choice = Choice(choice) if isinstance(choice, str) else choice
        offer_id = f"{self.step}/{owner.id}/{label}"
        unwanted = choice in self.state.house.unoffered
        if not unwanted and all(offer.id != offer_id for offer in self.state.stage.offers):
            self.emit(Offered(Offer(offer_id, self.step, owner, choice, label, **terms)))

    def grant(self, who: Who, kind: str, label: str, **terms: Any) -> None:
        # The id comes out the same when the step is resolved again, so later uses still find it.
        gained = [event for event in self.events if isinstance(event, EffectGained)]
        alike = sum(event.effect.kind == kind for event in gained)
        self.emit(EffectGained(who, Effect(f"{self.step}/{kind}/{alike}", kind, label, **terms)))

    def finish(self, action: Action) -> Step:
        return Step(self.step, action, tuple(self.events), dict(self.dice.kept))

    def amount(self, order: Adjust) -> int | None:
        """What a stated count comes to, once any dice in it are thrown."""
        amount = order.amount
        if order.dice:
            earlier = sum(isinstance(event, Rolled) for event in self.events)
            amount, written = Hand(self.dice, f"amount {earlier}").roll(order.dice)
            thrown = "+".join(f"{one.count}d{one.sides}" for one in order.dice if one.op == "d")
            self.emit(Rolled(order.target, amount, written=written, stated=((order.kind, thrown),)))
            amount = max(amount, 0)
        if amount is not None and not 0 <= amount <= MOST_NUMBER:
            raise Refusal(f"An amount runs from 0 to {MOST_NUMBER:,}.")
        return amount
