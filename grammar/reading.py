"""What reading a line can give: actions, or one short question."""

from dataclasses import dataclass, field
from typing import Literal

from rules.core.actions import Action

Hints = dict[str, str]  # earlier answers about the same line, by each question's `about`


@dataclass(frozen=True)
class Question:
    text: str
    wants: Literal["person", "skill", "option", "nothing"]
    about: str = ""
    options: tuple[tuple[str, str], ...] = ()  # each label, and the value that it stands for
    unknown: str = ""  # a name that can become an NPC, or a verb that the answer teaches


class Unclear(Exception):
    """Carries a question out of the reading, which gives it back as a value."""

    def __init__(self, question: Question) -> None:
        self.question = question


@dataclass
class Reading:
    actions: list[Action] = field(default_factory=list)
    question: Question | None = None
    refusal: str = ""  # why the line can be neither carried out nor noted
    suggestions: list["Reading"] = field(default_factory=list)  # what may have been meant instead
    sure: bool = False  # so that the model is not asked
    chosen_for: str = ""  # the earlier line that the GM has now asked to be read this way
    guesses: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    held: list[Action] = field(default_factory=list)  # noted only, and ready to roll on request
    corrects: bool = False  # the line has a "no" or an "actually"
    repeats: bool = False  # it takes its deed from the last roll
    aside: bool = False  # if it is only noted, it is out of character
    secret: bool = False
    loosely_marked: bool = False  # as secret, so the reply says that it was taken so
