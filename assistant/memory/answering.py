"""Answers to questions about the story: from the records, then from the log."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from assistant.memory.facts import Fact, facts
from grammar.text import english
from grammar.text.words import keys
from rules.core.actions import Attempt, Note, Recall
from rules.notebook import world
from saves.ledger import Ledger
from saves.log import Entry

if TYPE_CHECKING:
    from assistant.memory.index import Index

CANDIDATES, MOST_LINES, MOST_FACTS = 60, 5, 12
# What a line's score is made of, beside the nearness of its meaning; and what is worth showing.
BY_WORDS, BY_NAME, BY_THE_LINE_BEFORE = 0.2, 0.1, 0.1
NEAR_ENOUGH, SURE_ENOUGH, NEAR_THE_BEST = 0.42, 0.6, 0.25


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
    return (told or other) and not (entry.struck or entry.retold.struck)


class _Asking:
    def __init__(self, ledger: Ledger, query: Recall, index: "Index | None") -> None:
        self.log, self.state, self.query, self.index = ledger.log, ledger.state, query, index
        self.subjects = {*query.lore, *map(world.dossier_id, query.about)}
        self.meaning = index.meanings([query.question])[0] if index else None

    def facts(self) -> list[Fact]:
        query, every = self.query, list(facts(self.state))
        theirs = [one for one in every if self.subjects and self.subjects <= one.about]
        if keys(query.question)[1:2] == ("did",) and query.about and not query.lore:
            return []  # what someone did is in the log
        if not query.words:
            return theirs
        among = theirs if self.subjects else [one for one in every if _share(query, one.text)]
        scores = [_share(query, one.text) for one in among]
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

    def scored(self) -> list[tuple[float, Entry]]:
        matches = self.log.likest([*self.query.words, *self._names()], CANDIDATES)
        near = (
            self.index.nearness(self.meaning) if self.index and self.meaning is not None else None
        )
        nearest = [] if near is None else near.argpartition(-CANDIDATES)[-CANDIDATES:].tolist()
        found = []
        for entry in self.log.among({*matches, *nearest}):
            if is_story(entry) and not _only_records(entry):
                share, named = _share(self.query, _text(entry)), self._named(entry)
                if near is None:
                    score = SURE_ENOUGH * share + BY_NAME * named + matches[entry.id] / 1000
                    found += [(score + NEAR_ENOUGH * (share > 0.3) * 0.6, entry)] * bool(share)
                else:
                    meant = near[entry.id] + BY_THE_LINE_BEFORE * near[entry.id - 1]
                    found.append((float(meant) + BY_WORDS * share + BY_NAME * named, entry))
        return sorted(found, key=lambda one: (-one[0], -one[1].id))


def _text(entry: Entry) -> str:
    return " ".join((entry.words, *entry.retold.inserted))


def _only_records(entry: Entry) -> bool:
    """What such a line said is among the facts, as it stands now."""
    kinds = (step.action.reading()["kind"] for step in entry.steps if step.action)
    return all(kind in ("create", "edit", "house", "import", "retell", "conceal") for kind in kinds)


def answer(ledger: Ledger, query: Recall, index: "Index | None") -> Answer:
    asking = _Asking(ledger, query, index)
    known = asking.facts()[:MOST_FACTS]
    if not query.words:
        return Answer(known, list(islice(asking.newest(), MOST_LINES))[::-1])
    scored = asking.scored()
    best = scored[0][0] if scored else 0
    enough = max(SURE_ENOUGH if known else NEAR_ENOUGH, best - NEAR_THE_BEST)
    lines = [entry for score, entry in scored[:MOST_LINES] if score >= enough]
    return Answer(known, lines, sure=bool(known) or best >= SURE_ENOUGH)
