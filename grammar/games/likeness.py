"""How like a line is to each of a written game's moves, by the lexicon and by the encoder.

Nothing here is trained on the game. The model knows what kind of deed a line is, and it can be
shown a move's own sentence as if that were a line.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from grammar.cast.scope import Scope, Scopes
from grammar.line import Line
from grammar.model.labels import AGAIN, DESCRIPTIONS, NAMED
from grammar.model.masking import masked
from grammar.model.opinion import Model
from grammar.parsing.tagging import tag
from grammar.text.lexicon import Context, lexicon
from grammar.text.words import Word, split
from rules.core.state import State
from rules.core.vocabulary import Cue
from rules.games.game import Game
from rules.games.written import Written

if TYPE_CHECKING:
    from grammar.model.encoder import Values

MOST_CLAUSES, MOST_EXAMPLES = 8, 5
_BREAKS = re.compile(r"[,;:]|\bor\b")
_KINDS = [name for name in DESCRIPTIONS if name not in (NAMED, AGAIN)]
_ANYTHING = "you do something risky, or act under pressure or despite danger"
Chances = Mapping[str, float]


def _telling(words: Iterable[Word]) -> set[str]:
    plain = (
        w for w in words if w.kind == "word" and not lexicon().is_a(w, "small", "empty", "light")
    )
    return {min(word.lemmas, key=len, default=word.key) for word in plain}


def _shares(votes: Chances) -> Chances:
    every = sum(votes.values())
    return {name: vote / every for name, vote in votes.items() if vote}


def _by_the_lexicon(words: Sequence[Word]) -> Chances:
    votes = Counter[str]()
    for at, word in enumerate(words):
        senses = lexicon().senses(word, Context(words[at + 1 : at + 9], frozenset()))
        votes.update(sense.meaning for sense in senses[:1])
        votes.update(filter(None, [lexicon().skills.get(word.key)]))
    leanings = lexicon().leanings(words)
    return _shares({one: votes[one] + leanings.get(one, 0) for one in {*votes, *leanings}})


def _families(chances: Chances) -> Chances:
    found: dict[str, float] = {}
    for name, chance in chances.items():
        family = name.partition(".")[0].replace("melee", "attack").replace("ranged", "attack")
        found[family] = found.get(family, 0) + chance
    return found


def _overlap(one: Chances, other: Chances) -> float:
    return sum(math.sqrt(chance * other.get(name, 0)) for name, chance in one.items())


@cache
def _no_game() -> Scope:
    return Scopes(Written(lambda _: Game())).of(State())


def _kinds(chances: Chances) -> Chances:
    return _shares({name: chances[name] for name in _KINDS})


@cache
def _described(model: Model) -> "Values | None":
    return model.meanings([*(DESCRIPTIONS[name] for name in _KINDS), _ANYTHING])


@dataclass(frozen=True)
class _Profile:
    """A name, and the ways that the game has of saying what it is for."""

    name: str
    when: str
    examples: tuple[str, ...]
    model: Model | None

    @cached_property
    def clauses(self) -> list[str]:
        parts = (part.strip().removeprefix("you ") for part in _BREAKS.split(self.when))
        return [*filter(None, parts)][:MOST_CLAUSES] or [self.name.lower()]

    @cached_property
    def words(self) -> set[str]:
        return _telling(split(" ".join([self.when, *self.examples])))

    @cached_property
    def senses(self) -> list[Chances]:
        said = (self.name.lower(), *self.clauses, *self.examples)
        return [_by_the_lexicon(split(f"{text} someone")) for text in said]

    @cached_property
    def deeds(self) -> list[Chances]:
        assert self.model
        whole = [f"I {self.when.removeprefix('you ')}"] * (len(self.clauses) > 1)
        lines = (*whole, *(f"I {clause}" for clause in self.clauses), *self.examples)
        scope = _no_game()
        opinions = (self.model.opinion(masked(tag(line, scope), scope)) for line in lines)
        return [_kinds(one.first.labels) for one in opinions if one]

    @cached_property
    def vectors(self) -> "Values":
        """Its name, then its name with its sentence, then each clause and example."""
        assert self.model
        texts = [self.name, f"{self.name}: {self.when}", *(f"you {one}" for one in self.clauses)]
        found = self.model.meanings([*texts, *self.examples])
        assert found is not None
        return found

    @cached_property
    def kinds(self) -> list[float]:
        """How like it each kind of deed is described, and last a risk of any kind."""
        described = _described(self.model)
        assert described is not None
        found: list[float] = (described @ self.vectors[1:].T).max(1).tolist()
        return found


_profile = lru_cache(1000)(_Profile)


def learn(cues: Mapping[str, Cue], model: Model) -> Iterable[object]:
    """A step at a time, so that it can be done while nobody is typing."""
    for name, cue in cues.items():
        profile = _profile(name, cue.when, cue.examples[:MOST_EXAMPLES], model)
        yield profile.deeds, profile.kinds


class Likeness:
    def __init__(self, line: Line) -> None:
        self.line, self.model = line, line.model if line.opinion else None
        named = {at for span in line.tagged.spans("NAME") for at in range(span.start, span.end)}
        self._own = [word for at, word in enumerate(line.tagged.words) if at not in named]
        self.words = _telling(self._own)

    @cached_property
    def _senses(self) -> Chances:
        return _by_the_lexicon(self.line.tagged.words)

    @cached_property
    def _vector(self) -> "Values":
        assert self.model and self.line.opinion
        first = True
        said = []
        for token in self.line.opinion.tokens[1:-1]:
            named = token.person and token.person.tag == "NAME"
            said.append(("you" if first else "someone") if named else token.text)
            first = first and not token.person
        found = self.model.meanings([" ".join(said)])
        assert found is not None
        vector: Values = found[0]
        return vector

    def of(self, name: str, when: str, examples: tuple[str, ...] = ()) -> dict[str, float]:
        profile = _profile(name, when, examples[:MOST_EXAMPLES], self.model)
        families, called = _families(self._senses), _telling(split(name))
        found = {
            "words in common": min(2, len(self.words & profile.words)),
            "words of its name": len(self.words & called) / max(1, len(called)),
            "the lexicon's meaning": max(_overlap(self._senses, one) for one in profile.senses),
            "the lexicon's family": max(
                _overlap(families, _families(one)) for one in profile.senses
            ),
        }
        if not (self.model and (opinion := self.line.opinion)):
            return found
        deed, alike = _kinds(opinion.first.labels), (profile.vectors @ self._vector).tolist()
        overlaps = [_overlap(deed, one) for one in profile.deeds]
        return found | {
            "like its name": 5 * alike[0],
            "like its sentence": 5 * alike[1],
            "like a part of it": 5 * max(alike[2:]),
            "the model's meaning": max(overlaps),
            "the model's meaning, on the whole": sum(overlaps) / len(overlaps),
            "the model's family": max(
                _overlap(_families(deed), _families(one)) for one in profile.deeds
            ),
            "its kind's description": 5
            * sum(deed.get(k, 0) * n for k, n in zip(_KINDS, profile.kinds, strict=False)),
            "a catch-all": 5 * profile.kinds[-1],
        }
