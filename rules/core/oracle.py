"""Yes or no to a question about the fiction."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.core.actions import Oracle
from rules.core.dice import Pool, Throw
from rules.core.events import Event
from rules.core.play import Play
from rules.core.telling import Told

YES_IN_100 = {"very unlikely": 10, "unlikely": 25, "even": 50, "likely": 75, "very likely": 90}


def answer(face: int, chance: int) -> str:
    """Of each side, the fifth nearest the dividing line is "but" and the farthest is "and"."""
    yes = face <= chance
    width, depth = (chance, chance + 1 - face) if yes else (100 - chance, face - chance)
    colour = ", but" if depth <= width // 5 else ", and" if depth > width - width // 5 else ""
    return ("yes" if yes else "no") + colour


@dataclass(frozen=True)
class Divined(Event, tag="divined"):
    likelihood: str
    throw: Throw
    answer: str

    def tell(self) -> Iterator[Told]:
        yield Told("roll", f"Oracle, {self.likelihood}, {self.throw}", self.answer, "mixed")


def consult(play: Play, oracle: Oracle) -> None:
    if oracle.likelihood:
        throw = play.dice.throw("oracle", Pool.of(1, 100))
        said = answer(throw.total, YES_IN_100[oracle.likelihood])
        play.emit(Divined(oracle.likelihood, throw, said))
