"""What the model makes of a line."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from grammar.model.masking import Token

if TYPE_CHECKING:
    from grammar.model.encoder import Values


MATCH, USUAL_MATCH = 20, 0.5


@dataclass(frozen=True)
class Slot:
    """One thing in a line: the chance of each label, and of each token as actor and as target."""

    labels: dict[str, float]
    actors: dict[int, float]
    targets: dict[int, float]

    def of(self, labels: Iterable[str]) -> float:
        return sum(self.labels[label] for label in labels)


@dataclass(frozen=True)
class Opinion:
    tokens: Sequence[Token]
    first: Slot
    second: Slot
    gist: "Values"  # of length 1, and near that of a sentence which says when such a deed applies
    no_move: float  # to set against MATCH × (that nearness − USUAL_MATCH)


class Model(Hashable, Protocol):
    def opinion(self, tokens: Sequence[Token]) -> Opinion | None:
        """None, while there is no encoder to ask."""
