"""Fixed phrases, and finding them in a line.

A phrase is words with spaces between. `a/b` is either word, `word~` is any inflection of it, and
a closing `?` makes that place optional: "buy~ it/that? off".
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from grammar.text.english import NUMBERS
from grammar.text.words import Word, keys


@dataclass(frozen=True, slots=True)
class Slot:
    exact: frozenset[str]
    inflected: frozenset[str]
    optional: bool

    def fits(self, word: Word) -> bool:
        return word.key in self.exact or not self.inflected.isdisjoint(word.lemmas)


@cache
def slot(written: str) -> Slot:
    optional = len(written) > 1 and written.endswith("?")
    written = written.removesuffix("?") if optional else written
    options = [written] if written == "/" else written.split("/")
    options = [str(NUMBERS.get(option, option)) for option in options]
    inflected = frozenset(option[:-1] for option in options if option.endswith("~"))
    return Slot(frozenset(options) | inflected, inflected, optional)


def literal(name: str) -> str:
    """The phrase that matches a name, whatever punctuation it holds."""
    return " ".join(key.replace("/", "").replace(" ", "") for key in keys(name))


def _ends(slots: Sequence[Slot], words: Sequence[Word], at: int) -> int:
    """The furthest that the phrase can reach from `at`, or 0."""
    if not slots:
        return at
    taken = at < len(words) and slots[0].fits(words[at]) and _ends(slots[1:], words, at + 1)
    return max(taken, _ends(slots[1:], words, at) if slots[0].optional else 0)


class Phrases:
    """Phrases under a tag and a value, indexed by the words that can open them."""

    def __init__(self) -> None:
        self._by_opening: dict[str, list[tuple[list[Slot], str, object]]] = defaultdict(list)
        self.words: set[str] = set()

    def add(self, tag: str, value: object, phrases: Iterable[str]) -> None:
        for phrase in phrases:
            slots = [slot(written) for written in phrase.split()]
            self.words.update(*(one.exact for one in slots))
            for one in slots:
                for opening in one.exact:
                    self._by_opening[opening].append((slots, tag, value))
                if not one.optional:
                    break

    def at(self, words: Sequence[Word], at: int) -> Iterator[tuple[str, object, int]]:
        """Tag, value and end of every phrase that starts at a word."""
        for opening in words[at].lemmas:
            for slots, tag, value in self._by_opening.get(opening, ()):
                if (end := _ends(slots, words, at)) > at:
                    yield tag, value, end

    def opens(self, word: str, tags: Iterable[str]) -> bool:
        """Whether the word alone is a phrase under one of the tags."""
        found = self._by_opening.get(word, ())
        return any(
            tag in tags and sum(not s.optional for s in slots) == 1 and not slots[0].optional
            for slots, tag, _ in found
        )
