"""Answers to questions about the fiction: yes or no, or a few words to read meaning into."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.core.dice import Pool, Throw
from rules.core.events import Event
from rules.core.play import Play
from rules.core.state import State
from rules.core.system import Procedure, System
from rules.core.telling import Told
from rules.solo.decks import deal

YES_IN_100 = {"very unlikely": 10, "unlikely": 25, "even": 50, "likely": 75, "very likely": 90}
_UNTELLING = {"the", "a", "an", "oracle", "so", "ok", "and", "really", "again", "any", "some"}
_DECKS = {
    "where": ("quality", "place"),
    "who": ("manner", "deed", "theme"),
    "why": ("deed", "theme"),
    "how": ("deed", "thing"),
}


def answer(face: int, chance: int) -> str:
    """Of each side, the fifth nearest the dividing line is "but" and the farthest is "and"."""
    yes = face <= chance
    width, depth = (chance, chance + 1 - face) if yes else (100 - chance, face - chance)
    colour = ", but" if depth <= width // 5 else ", and" if depth > width - width // 5 else ""
    return ("yes" if yes else "no") + colour


def _gist(question: str) -> str:
    words = re.findall(r"\w+", question.casefold().replace("'s", " is").replace("’s", " is"))
    return " ".join(word for word in words if word not in _UNTELLING)


def _either(words: list[str]) -> tuple[str, str]:
    """The two sides of "is he alive or dead"."""
    at = words.index("or")
    second = words[at + 1 :]
    if len(second) != 1 or not at:
        return "the first", "the second"
    return words[at - 1], second[0]


def _recalled(state: State, question: str) -> str | None:
    story = state.story
    return story.answers.get(_gist(question)) if story.answered_in == state.stage.scene else None


@dataclass(frozen=True)
class Divined(Event, tag="solo.divined"):
    question: str
    answer: str
    likelihood: str | None = None  # None for an open question
    throw: Throw | None = None
    recalled: bool = False

    def apply(self, state: State) -> State:
        story, scene = state.story, state.stage.scene
        known = story.answers if story.answered_in == scene else {}
        answers = {**known, _gist(self.question): self.answer}
        return replace(state, story=replace(story, answers=answers, answered_in=scene))

    def tell(self) -> Iterator[Told]:
        yield Told("reading", f"Oracle: {self.question}")
        how = f"{self.likelihood}, {self.throw}" if self.throw else "From the word tables"
        how = "As answered earlier in this scene" if self.recalled else how[0].upper() + how[1:]
        yield Told("roll", how, self.answer, "mixed")


@dataclass(frozen=True)
class Oracle(Procedure, tag="oracle"):
    """With no likelihood it is only noted, and a roll is offered."""

    question: str
    likelihood: str | None = None

    def run(self, system: System, play: Play) -> None:
        likelihood = self.likelihood or "even"
        if known := _recalled(play.state, self.question):
            play.emit(Divined(self.question, known, likelihood, recalled=True))
            return
        throw = play.dice.throw("oracle", Pool.of(1, 100))
        said = answer(throw.total, YES_IN_100[likelihood])
        play.emit(Divined(self.question, said, likelihood, throw))
        if "," in said:
            words = f"{deal(play, 'deed')} · {deal(play, 'theme')}"
            play.remark(f"For the “{said.partition(' ')[2]}”, try: {words}")


@dataclass(frozen=True)
class Inspire(Procedure, tag="inspire"):
    question: str

    def reading(self) -> dict[str, object]:
        return {"kind": "oracle", "open": True}

    def run(self, system: System, play: Play) -> None:
        words = _gist(self.question).split()
        # A bare call for a name wants a new one each time.
        recalled = known = (
            None
            if words[-1:] == ["name"] and "what" not in words
            else _recalled(play.state, self.question)
        )
        decks = next(
            (_DECKS[word] for word in words[:2] if word in _DECKS), ("quality", "thing", "theme")
        )
        if {"want", "wants", "doing", "do", "plan", "happen", "happens", "happened"} & set(words):
            decks = _DECKS["why"]
        if "name" in words or "called" in words:
            known = known or f"{deal(play, 'first')} {deal(play, 'last')}"
        elif words[:2] in (["how", "many"], ["how", "much"], ["how", "far"], ["how", "long"]):
            known = known or deal(play, "amount")
        elif "or" in words:
            known = known or _either(words)[play.dice.face(2) - 1]
        drawn = known or " · ".join(deal(play, deck) for deck in decks)
        play.emit(Divined(self.question, drawn, recalled=recalled is not None))
