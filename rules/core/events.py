"""What happened, as recorded results. Applying an event never rolls and never consults a rule."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from rules.core.actions import Choice
from rules.core.characters import Who
from rules.core.dice import Throw
from rules.core.records import Json, Tagged
from rules.core.state import House, Offer, State
from rules.core.story import Record
from rules.core.telling import Role, Told, Tone, minus, signed


class Event(Tagged):
    def settle(self, state: State) -> Self:
        """This event with its before and after worked out from `state`."""
        return self

    def apply(self, state: State) -> State:
        return state

    def misfit(self, state: State) -> str | None:
        """Why this no longer fits, when a revision has changed the state that it meets."""
        return None

    def concerns(self) -> tuple[Who, ...]:
        """Whose sheet or dice this is about."""
        who = getattr(self, "who", None)
        return (who,) if who else ()

    def makes(self) -> Record | None:
        """What this brings into being, which is as secret as its line."""
        return None

    def touches(self) -> Record | None:
        return self.makes()

    def in_brief(self) -> str | None:
        """What players may be told of a change to an enemy's sheet."""
        return None

    def tell(self) -> Iterator[Told]:
        return iter(())


@dataclass(frozen=True)
class Said(Event, tag="said"):
    """Words for the table, with no effect of their own."""

    role: Role
    text: str

    def tell(self) -> Iterator[Told]:
        yield Told(self.role, self.text)


@dataclass(frozen=True)
class Flat:
    label: str
    amount: int


def arithmetic(throws: tuple[Throw, ...], flats: tuple[Flat, ...]) -> str:
    terms = [f"{'+' if throw.sign > 0 else '−'} {throw}" for throw in throws]
    for flat in flats:
        number = signed(flat.amount)
        terms.append(f"{number[0]} {number[1:]} {flat.label}".rstrip())
    return " ".join(terms).removeprefix("+ ")


@dataclass(frozen=True)
class Rolled(Event, tag="rolled"):
    who: Who | None
    total: int
    outcome: str | None = None
    tone: Tone = "plain"
    label: str = ""
    throws: tuple[Throw, ...] = ()
    flats: tuple[Flat, ...] = ()
    written: str = ""  # in place of throws and flats
    stated: tuple[tuple[str, str], ...] = ()  # the pools behind a total stated at the table
    signed: bool = False  # it is shown with its maker's name, since the deed is another's

    def misfit(self, state: State) -> str | None:
        return f"{self.who} was out by then" if self.who and state[self.who].out else None

    def tell(self) -> Iterator[Told]:
        working = self.written or arithmetic(self.throws, self.flats) or "stated total"
        label = f"{self.label} " if self.label else f"{self.who}: " * self.signed
        yield Told("roll", f"{label}{working} = {minus(self.total)}", self.outcome or "", self.tone)
        for throw in self.throws:
            if throw.afresh:
                yield Told("remark", f"Only its total was known, so {throw.dice} is thrown afresh.")

    def report(self) -> Json:
        return {
            "who": self.who and self.who.name,
            "total": self.total,
            "outcome": self.outcome,
            "dice": dict(self.stated) | {throw.name: throw.dice for throw in self.throws},
            "faces": {throw.name: list(throw.faces) for throw in self.throws if throw.faces},
        }


def main_roll(events: Iterable[Event]) -> Rolled | None:
    """The one that decided a deed, among any lesser rolls."""
    rolls = [event for event in events if isinstance(event, Rolled) and event.who and event.outcome]
    return next((roll for roll in rolls if not roll.label), next(iter(rolls), None))


class Sequel(Event):
    """Dice or details that belong to the roll before them."""

    def extend(self, report: Json) -> None:
        raise NotImplementedError

    @staticmethod
    def add_throws(report: Json, *throws: Throw | None) -> None:
        for throw in filter(None, throws):
            report["dice"][throw.name] = throw.dice
            if throw.faces:
                report["faces"][throw.name] = list(throw.faces)


@dataclass(frozen=True)
class Consulted(Sequel, tag="consulted"):
    """An entry of a table, rolled or picked."""

    table: str
    text: str
    throw: Throw | None = None

    def tell(self) -> Iterator[Told]:
        yield Told("roll", f"{self.table} {self.throw or '(picked)'}: {self.text}")

    def extend(self, report: Json) -> None:
        self.add_throws(report, self.throw)


@dataclass(frozen=True)
class Offered(Event, tag="offered"):
    offer: Offer

    def apply(self, state: State) -> State:
        offers = state.stage.offers
        same = [offer for offer in offers if offer.step == self.offer.step]
        return state.staging(offers=(*same, self.offer, *offers[len(same) :]))


@dataclass(frozen=True)
class OffersLapsed(Event, tag="offers_lapsed"):
    """A character has acted again, which ends the offers made to them."""

    owner: Who

    def apply(self, state: State) -> State:
        offers = state.stage.offers
        return state.staging(offers=tuple(o for o in offers if o.lasting or o.owner != self.owner))


@dataclass(frozen=True)
class Answered(Event, tag="answered"):
    """An offer that revises nothing was taken up, which closes its alternatives."""

    step: str
    owner: Who
    choice: Choice

    def _open(self, state: State) -> list[Offer]:
        offers = state.stage.offers
        return [o for o in offers if (o.step, o.owner, o.revises) == (self.step, self.owner, False)]

    def misfit(self, state: State) -> str | None:
        return None if self._open(state) else "it answers an offer that no longer arises"

    def apply(self, state: State) -> State:
        closed = self._open(state)
        return state.staging(offers=tuple(o for o in state.stage.offers if o not in closed))


@dataclass(frozen=True)
class HouseChanged(Event, tag="house_changed"):
    house: House
    text: str

    def apply(self, state: State) -> State:
        return replace(state, house=self.house)

    def tell(self) -> Iterator[Told]:
        yield Told("change", self.text)
