"""Answers to questions about the story: from the records, then from the log."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from assistant.memory.facts import Fact, facts
from grammar.text import english
from grammar.text.words import keys
from rules.core.actions import Attempt, Note, Recall
from rules.notebook import world
from saves.ledger import Ledger
from saves.log import Entry

if TYPE_CHECKING:
    from assistant.memory.index import Index

CANDIDATES, MOST_LINES, MOST_FACTS = 120, 5, 12
# A line's score, beside the nearness of its meaning. A longer line holds more answers.
BY_WORDS, BY_NAME, BY_THE_LINE_BEFORE, BY_LENGTH, LONG = 0.2, 0.25, 0.2, 0.16, 25
NEAR_THE_BEST = 0.25
# In nearness of meaning, or in the share of the question's words.
WORTH_SHOWING, SURE_ENOUGH = 0.27, 0.6


@dataclass(frozen=True)
class Answer:
    facts: list[Fact]
    lines: list[Entry]
    sure: bool = True  # as against merely the nearest that the log has


def _stems(text: str) -> set[str]:
    return {stem for key in keys(text) for stem in english.lemmas(key)}


def _share(query: Recall, text: str) -> float:
    """Of the question's telling words, how many the text has."""
    stems = _stems(text)
    found = [not stems.isdisjoint(_stems(word)) for word in query.words]
    return sum(found) / len(found) if found else 0


def is_story(entry: Entry) -> bool:
    told = any(isinstance(step.action, Note | Attempt) for step in entry.steps)
    other = not told and any(step.events for step in entry.steps) and len(entry.words.split()) > 3
    asks = bool(entry.note and not entry.note.speaker) and entry.words.endswith("?")
    return (told or other) and not (asks or entry.struck or entry.retold.struck)


class _Found(NamedTuple):
    score: float
    fit: float  # to the question itself, as against its names and the line's length
    entry: Entry


class _Asking:
    def __init__(self, ledger: Ledger, query: Recall, index: "Index | None") -> None:
        self.log, self.state, self.query, self.index = ledger.log, ledger.state, query, index
        self.subjects = {*query.lore, *map(world.dossier_id, query.about)}
        # A name would draw the meaning towards every line that has it.
        names = "|".join(re.escape(part) for who in query.about for part in who.name.split())
        unnamed = (
            re.sub(rf"(?i)\b(?:{names})\b(?:'s)?", "", query.question)
            if query.words and names
            else query.question
        )
        self.meaning = index.meanings([unnamed])[0] if index else None

    def facts(self) -> list[Fact]:
        query, every = self.query, list(facts(self.state))
        theirs = [one for one in every if self.subjects and self.subjects <= one.about]
        if keys(query.question)[1:2] == ("did",) and query.about and not query.lore:
            return []  # what someone did is in the log
        if not query.words:
            return theirs
        among = (
            theirs
            if self.subjects
            else [one for one in every if _share(query, f"{one.text} {one.also}")]
        )
        scores = [_share(query, f"{one.text} {one.also}") for one in among]
        if self.index and self.meaning is not None and among:
            near = self.index.meanings([one.text for one in among[:CANDIDATES]]) @ self.meaning
            scores = [max(pair) for pair in zip(scores, near.tolist(), strict=False)]
        enough = max([SURE_ENOUGH, *(score - NEAR_THE_BEST for score in scores)])
        found = [one for one, score in zip(among, scores, strict=False) if score >= enough]
        return found or (theirs if query.lore else [])

    def _names(self) -> list[str]:
        return [
            *map(str, self.query.about),
            *(self.state.world[key].name for key in self.query.lore),
        ]

    def _named(self, entry: Entry) -> float:
        """How many of those whom the question names the line is about."""
        people = {who for step in entry.steps for who in step.concerns()}
        said = set(keys(entry.words))
        found = [who in people for who in self.query.about]
        found += [keys(self.state.world[key].name)[-1] in said for key in self.query.lore]
        return sum(found) / len(found) if found else 0

    def newest(self) -> Iterator[Entry]:
        """For a question that only names its subject."""
        places = (keys(self.state.world[key].name)[-1] for key in self.query.lore)
        spoken = any(key in ("say", "tell") for key in keys(self.query.question))
        for entry in self.log.search(places, self.query.about):
            if is_story(entry) and not _only_records(entry) and (entry.note or not spoken):
                yield entry

    def scored(self) -> list[_Found]:
        lines, near = set(self.log.likest([*self.query.words, *self._names()], CANDIDATES)), None
        if self.index and self.meaning is not None:
            near = self.index.nearness(self.meaning)
            theirs = self.log.lines_about(self.query.about)
            lines |= set(near.argpartition(-CANDIDATES)[-CANDIDATES:].tolist())
            lines |= {theirs[at] for at in near[theirs].argsort()[-CANDIDATES:]}
        found = []
        for entry in self.log.among(lines):
            if is_story(entry) and not _only_records(entry):
                share, named = _share(self.query, _text(entry)), self._named(entry)
                own, before = (
                    (share, 0) if near is None else near[[entry.id, entry.id - 1]].tolist()
                )
                score = own + BY_THE_LINE_BEFORE * before + BY_WORDS * share + BY_NAME * named
                score += BY_LENGTH * math.log(min(len(entry.words.split()), LONG))
                # It is no sure answer about Pike, if Pike is not in it.
                fit = (
                    max(own, share)
                    if named or not self.subjects
                    else min(max(own, share), WORTH_SHOWING)
                )
                found.append(_Found(score, fit, entry))
        return sorted(found, key=lambda one: (-one.score, -one.entry.id))


def _text(entry: Entry) -> str:
    return " ".join((entry.words, *entry.retold.inserted))


def _only_records(entry: Entry) -> bool:
    """What such a line said is among the facts, as it stands now."""
    kinds = (step.action.reading()["kind"] for step in entry.steps if step.action)
    return all(kind in ("create", "edit", "house", "import", "retell", "conceal") for kind in kinds)


def answer(ledger: Ledger, query: Recall, index: "Index | None") -> Answer:
    asking = _Asking(ledger, query, index)
    known = asking.facts()[:MOST_FACTS]
    if not query.words and (newest := list(islice(asking.newest(), MOST_LINES))):
        return Answer(known, newest[::-1])
    best = asking.scored()[:MOST_LINES] if query.words or not known else []
    best = best[:3] + [one for one in best[3:] if one.score > best[0].score - NEAR_THE_BEST / 2]
    fit = max((one.fit for one in best[:3]), default=0)
    if known:
        return Answer(known, [one.entry for one in best if one.fit >= SURE_ENOUGH])
    sure = fit >= SURE_ENOUGH
    shown = [one for one in best if one.fit >= WORTH_SHOWING or fit < SURE_ENOUGH or one is best[0]]
    shown = shown[: MOST_LINES if sure else 3] if fit >= WORTH_SHOWING else []
    return Answer([], [one.entry for one in shown], sure)
