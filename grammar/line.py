"""A line on its way through the reader: what every stage is given, and what it may give back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from grammar.cast.people import People
from grammar.cast.scope import Scope
from grammar.dialogue.question_forms import Asking
from grammar.model.masking import masked
from grammar.model.opinion import Model, Opinion
from grammar.parsing.frames import Frame
from grammar.parsing.framing import frame
from grammar.parsing.tagged import Tagged
from grammar.reading import Hints, Reading
from rules.core.actions import Action

Found = Reading | Action | Sequence[Action] | Literal[False] | None


@dataclass
class Line:
    tagged: Tagged
    scope: Scope
    hints: Hints
    read: Callable[..., Reading]  # the reader, for a line that holds or points to another
    model: Model | None = None
    forced: bool = False

    def __post_init__(self) -> None:
        self.people = People(self.scope, self.tagged, self.hints, self.tagged.spans("NAME"))

    @cached_property
    def asking(self) -> Asking:
        return Asking(self.tagged)

    @cached_property
    def frame(self) -> Frame | None:
        return frame(self.tagged)

    @cached_property
    def opinion(self) -> Opinion | None:
        return self.model.opinion(masked(self.tagged, self.scope)) if self.model else None
