"""A line that waits on one short answer: a question, real dice, a step of a guide, or a doubt."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from grammar.reading import Question
from rules.core.actions import Action, Note
from rules.core.characters import Who
from rules.core.records import Json, dump, load
from rules.core.refusal import Refusal
from rules.core.telling import counted

_FIGURES = re.compile(
    r"(?:(?:i|we|he|she|they) )?(?P<lead>rolled|got|drew|total(?: of)?)?[\s:]*"
    r"(?P<figures>[-+−,\s]*\d{1,9}(?:(?:[-+−,\s]|and)+\d{1,9})*)\.?"
)
_AUTOMATIC = ("", "r", "roll", "roll it", "you roll", "auto", "roll for me")


@dataclass(frozen=True)
class Pending:
    kind: Literal["question", "throw", "guide", "doubt"]
    line: str = ""
    question: Question | None = None
    hints: dict[str, str] = field(default_factory=dict)
    preludes: tuple[Json, ...] = ()  # actions that earlier answers called for
    throws: tuple[int | None, ...] = ()  # real dice so far; None is "roll it for me"
    pools: tuple[str, ...] = ()  # those now wanted
    total: int | None = None  # stated in place of the first pools
    pupil: str | None = None  # the character being made
    step: int = 0
    suggested: tuple[tuple[Json, ...], ...] = ()  # the actions of each reading of a doubted line
    noted: bool = False  # whether that line is in the log, as narration
    logged: int = 0  # and its number there
    by: Who | None = None  # the character whose player typed it

    @property
    def typed(self) -> str:
        """As the log has it."""
        return f"{self.by}: {self.line}" if self.by else self.line

    def signed(self, action: Action) -> Action:
        """A player's narration is their character's, whatever it claims."""
        if self.by and isinstance(action, Note):
            return replace(action, text=f"{self.by}: {action.text}", speaker=self.by)
        return action

    def to_json(self) -> Json:
        return dump(self)

    @classmethod
    def from_json(cls, data: Json | None) -> "Pending | None":
        return load(cls, data) if data else None

    def throwing(self, wanted: Mapping[str, str]) -> "Pending":
        pools = tuple(
            f"{dice} {name.replace('_', ' ')}".removesuffix(" d20") for name, dice in wanted.items()
        )
        return replace(self, kind="throw", pools=pools)

    def thrown(self, line: str) -> "Pending | None":
        """With the dice that `line` reports; None if it reports none."""
        if line.lower() in _AUTOMATIC:
            return replace(self, throws=self.throws + (None,) * len(self.pools))
        found = _FIGURES.fullmatch(line.lower())
        if not found:
            return None
        signed = re.findall(r"-?\d+", found["figures"].replace("−", "-"))
        figures = [abs(int(number)) for number in signed]
        if (
            len(figures) == 1
            and not self.throws
            and (len(self.pools) > 1 or "total" in (found["lead"] or ""))
        ):
            return replace(
                self, total=-figures[0] if found["figures"].lstrip()[0] in "-−" else figures[0]
            )
        if len(figures) != len(self.pools):
            raise Refusal(f"Give {counted(len(self.pools), 'number')}: {', '.join(self.pools)}.")
        # Only Fate dice show less than nothing; another minus is part of a sum.
        fate = zip(signed, self.pools, strict=True)
        thrown = (int(said) if "dF" in pool else abs(int(said)) for said, pool in fate)
        return replace(self, throws=(*self.throws, *thrown))
