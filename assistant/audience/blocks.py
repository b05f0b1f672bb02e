"""The pieces of a log, which every format lays out in its own way."""

from dataclasses import dataclass

from rules.core.characters import Character
from rules.core.play import Step
from rules.core.telling import Told


@dataclass(frozen=True)
class Heading:
    part: str  # "Session" or "Scene"
    number: int
    title: str
    date: str = ""

    def __str__(self) -> str:
        return f"{self.part} {self.number}" + (f": {self.title}" if self.title else "")


@dataclass(frozen=True)
class Prose:
    text: str
    style: str
    speaker: str | None
    secret: bool
    pc: bool = False

    @property
    def said(self) -> str:
        """Without the speaker's name, where the line opens with it and a colon."""
        label, colon, rest = self.text.partition(":")
        labelled = (
            self.speaker
            and colon
            and len(label) <= len(self.speaker) + 4
            and not set(label) & set('"“')
        )
        return rest.strip() if labelled else self.text


@dataclass(frozen=True)
class Deed:
    text: str  # as typed, or the reading when it has been corrected since; may be empty
    lines: list[Told]
    secret: bool
    step: Step
    retcon: bool = False
    people: tuple[Character, ...] = ()  # those whom it changed, as it left them
    speaker: str | None = None  # the PC whose name and a colon open its words


Block = Heading | Prose | Deed
