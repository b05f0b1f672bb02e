"""How like a line is to what a written game says of a move, by the lexicon and by the model.

Nothing is trained on the game. The model has learned from other games to give a deed a vector
near that of the sentence which says when its move applies.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache

from grammar.cast.scope import Scope, Scopes
from grammar.line import Line
from grammar.model.labels import DEEDS
from grammar.model.masking import masked
from grammar.model.opinion import MATCH, USUAL_MATCH, Model, Opinion
from grammar.parsing.tagging import tag
from grammar.text.lexicon import Context, lexicon
from grammar.text.words import Word, split
from rules.core.state import State
from rules.core.vocabulary import Cue
from rules.games.game import Game
from rules.games.written import Written

MOST_EXAMPLES, MOST_WORDS, REMEMBERED = 5, 60, 2000
Chances = Mapping[str, float]


def sentence(name: str, when: str) -> str:
    """A move as the model is shown it."""
    return f"{name.lower()}: {when}".rstrip(": ")


def _telling(words: Iterable[Word]) -> set[str]:
    own = (word for word in words if not lexicon().is_a(word, "small", "empty", "light"))
    return {min(word.lemmas, key=len, default=word.key) for word in own if word.kind == "word"}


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
    return _shares({one: votes[one] + leanings.get(one, 0) for one in sorted({*votes, *leanings})})


def _families(chances: Chances) -> Chances:
    found: dict[str, float] = {}
    for name, chance in chances.items():
        family = name.partition(".")[0].replace("melee", "attack").replace("ranged", "attack")
        found[family] = found.get(family, 0) + chance
    return found


def _overlap(one: Chances, other: Chances) -> float:
    return sum(math.sqrt(chance * other.get(name, 0)) for name, chance in one.items())


@lru_cache(REMEMBERED)
def _by_its_words(text: str) -> tuple[set[str], list[Chances]]:
    """Its words, and the meanings of each thing that it lists."""
    clauses = text.replace(" or ", ",").replace(":", ",").replace(";", ",").split(",")
    senses = [_by_the_lexicon(split(f"{one} someone", most=MOST_WORDS)) for one in clauses]
    return _telling(split(text)), senses


@cache
def _no_game() -> Scope:
    return Scopes(Written(lambda _: Game())).of(State())


@lru_cache(REMEMBERED)
def _by_the_model(model: Model, text: str) -> Opinion:
    brief = " ".join(text.split()[:MOST_WORDS])
    opinion = model.opinion(masked(tag(brief, _no_game()), _no_game()))
    assert opinion
    return opinion


def learn(cues: Mapping[str, Cue], model: Model) -> Iterator[Opinion]:
    """A text at a time, so that it can be done while nobody is typing."""
    for name, cue in cues.items():
        stats = (sentence(*stat) for stat in cue.stats)
        for text in (sentence(name, cue.when), *cue.examples[:MOST_EXAMPLES], *stats):
            yield _by_the_model(model, text)


def _deeds(opinion: Opinion) -> Chances:
    return _shares({name: opinion.first.labels[name] for name in DEEDS})


class Likeness:
    def __init__(self, line: Line) -> None:
        self.line, words = line, line.tagged.words
        named = {at for span in line.tagged.spans("NAME") for at in range(span.start, span.end)}
        self.words = _telling(word for at, word in enumerate(words) if at not in named)
        self._senses = _by_the_lexicon(words)

    def echoes(self, text: str) -> bool:
        return not self.words.isdisjoint(_by_its_words(text)[0])

    def of(self, name: str, when: str, examples: Sequence[str] = ()) -> dict[str, float]:
        texts = [sentence(name, when), *examples[:MOST_EXAMPLES]]
        read, families = list(map(_by_its_words, texts)), _families(self._senses)
        senses = [one for _, some in read for one in some]
        found = {
            "the lexicon's meaning": max(_overlap(self._senses, one) for one in senses),
            "the lexicon's family": max(_overlap(families, _families(one)) for one in senses),
        }
        if not ((model := self.line.model) and (own := self.line.opinion)):
            shared = self.words & set().union(*(words for words, _ in read))
            return found | {"words in common": min(2, len(shared))}
        theirs = [_by_the_model(model, text) for text in texts]
        near = [MATCH * (float(own.gist @ one.gist) - USUAL_MATCH) for one in theirs]
        return found | {
            "near its sentence": near[0],
            "nearer an example": max(near) - near[0],
            "the model's meaning": max(_overlap(_deeds(own), _deeds(one)) for one in theirs),
        }
