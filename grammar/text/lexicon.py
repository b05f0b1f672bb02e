"""What a verb means, given the words around it. The entries are in data/lexicon/.

An entry is a verb and the words that follow it, in order: "pick lock", "run @ through".
A few describing words may come before a noun, but nothing before a particle. Beyond the syntax
of grammar/text/patterns.py: `@` is a character, `_` any object, `..` any words, `.` the end, `own`
is his, her and so on, and `$name` is any word of a class in things.toml. The longest entry wins.

Under each meaning, `does` rolls as it stands, `at` only against a character, and `tries` only
when the line shows that a roll is wanted. `nouns` name the deed ("makes a lunge"), `cues` point
to it when no verb does, `topics` steer a verb of thinking or judging to it, and `skills` are
what other games call it.
"""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

from grammar.text.patterns import Slot, slot
from grammar.text.words import Word

Strength = Literal["does", "at", "tries"]
NO_DEED = "idle"
_DESCRIBERS = 4
_EMPHASIS = ("right", "straight", "clean", "square", "squarely", "directly")
_UNSUGGESTED = (NO_DEED, "tell", "tally", "attack", "trick", "defend", "protect", "help", "brace")
_CLASS_MEANINGS = {"vehicle": "drive", "gun": "ranged", "blade": "melee"}
_OWN = "his/her/their/my/its/your/our"
_SELF = "himself/herself/themselves/themself/myself/itself/yourself"
_SPELLED = {"own": _OWN, "self": _SELF, "'s": f"'s/{_OWN}"}
_STRENGTHS: tuple[Strength, ...] = ("does", "at", "tries")


@dataclass(frozen=True)
class Sense:
    meaning: str
    strength: Strength = "does"
    fit: float = 1  # how much of the line it accounts for
    used: frozenset[int] = frozenset()  # where those words start in the line
    aimed: bool = False  # the entry has a place for a character

    @property
    def family(self) -> str:
        return self.meaning.partition(".")[0]

    def under(self, *meanings: str) -> bool:
        return any(f"{self.meaning}.".startswith(f"{meaning}.") for meaning in meanings)


@dataclass(frozen=True)
class Context:
    """The words that follow a verb. Those that name a character start at `people`."""

    words: Sequence[Word]
    people: frozenset[int]


def _listed(text: str) -> list[str]:
    return [entry for part in text.split(",") if (entry := " ".join(part.split()))]


class Lexicon:
    ARMS = ("gun", "blade", "club", "fist", "missile")

    def __init__(self) -> None:
        folder = files("grammar").joinpath("data/lexicon")
        parts = sorted(folder.iterdir(), key=lambda file: file.name)
        data = {file.name: tomllib.loads(file.read_text("utf-8")) for file in parts}
        things = data.pop("things.toml")
        self.classes = {name: frozenset(text.split()) for name, text in things.items()}
        self.verbs: dict[str, list[tuple[list[str], str, Strength]]] = defaultdict(list)
        self.nouns: dict[str, str] = {}
        self.cues: dict[str, str] = {}
        self.topics: dict[str, str] = {}
        self.skills: dict[str, str] = {}
        tables = {
            "nouns": self.nouns,
            "cues": self.cues,
            "topics": self.topics,
            "skills": self.skills,
        }
        for meaning, entries in (item for part in data.values() for item in part.items()):
            for strength in _STRENGTHS:
                for entry in _listed(entries.get(strength, "")):
                    heads, *rest = entry.split()
                    for head in heads.split("/"):
                        self.verbs[head].append((rest, meaning, strength))
            for key, table in tables.items():
                for entry in _listed(entries.get(key, "")):
                    for word in self.classes[entry[1:]] if entry[0] == "$" else entry.split("/"):
                        table.setdefault(word, meaning)
        self._slots: dict[str, Slot] = {}

    def is_a(self, word: Word, *classes: str) -> bool:
        lemmas = word.lemmas
        return any(not self.classes[name].isdisjoint(lemmas) for name in classes)

    def _slot(self, written: str) -> Slot:
        if written not in self._slots:
            words: set[str] = set()
            spelled = "/".join(_SPELLED.get(word, word) for word in written.split("/"))
            for option in slot(spelled).exact:
                words |= self.classes[option[1:]] if option[0] == "$" else {option}
            small = words & self.classes["small"] & slot(spelled).exact
            self._slots[written] = Slot(
                frozenset(small), frozenset(words - small), written[-1] == "?"
            )
        return self._slots[written]

    def senses(self, verb: Word, context: Context) -> list[Sense]:
        """The best fit first."""
        found = []
        for lemma in verb.lemmas:
            for rest, meaning, strength in self.verbs.get(lemma, ()):
                if (used := self._match(rest, context, 0)) is not None:
                    fit = 1 + sum(self._worth(written) for written in rest)
                    found.append(Sense(meaning, strength, fit, frozenset(used), "@" in rest))
        return sorted(found, key=lambda sense: (-sense.fit, _STRENGTHS.index(sense.strength)))

    def _worth(self, written: str) -> float:
        if written in ("..", "_") or written.endswith("?"):
            return 0
        if written in ("@", "."):
            return 0.4
        return (1.2 if "$" in written else 1.5) if self._slot(written).inflected else 0.7

    def _match(self, rest: Sequence[str], context: Context, at: int) -> list[int] | None:
        if not rest:
            return []
        owned = rest[:2] == ["@", "'s"] and at < len(context.words)
        if owned and self.is_a(context.words[at], "own"):
            rest = rest[1:]
        for used, end in self._steps(rest[0], context, at):
            if (later := self._match(rest[1:], context, end)) is not None:
                return used + later
        return None

    def _steps(self, written: str, context: Context, at: int) -> Iterator[tuple[list[int], int]]:
        words, size = context.words, len(context.words)
        if written == "..":
            stop = next((n for n in range(at, size) if words[n].key in ("if", "whether")), size - 1)
            yield from (([], end) for end in range(at, stop + 1))
        elif written == ".":
            yield from [([], at)] if at == size else []
        elif written == "_":
            yield from (([], end) for end in range(at + 1, min(at + 6, size + 1)))
        elif written == "@":
            yield from (([], end) for end in self._person_ends(context, at))
        else:
            yield from self._slot_steps(written, context, at)

    def _slot_steps(
        self, written: str, context: Context, at: int
    ) -> Iterator[tuple[list[int], int]]:
        words, wanted = context.words, self._slot(written)
        for place in range(at, min(at + _DESCRIBERS + 2, len(words))):
            word = words[place]
            next_up = place == at or (at > 0 and place == at + 1 and words[at].key in _EMPHASIS)
            if self._is_the_noun(written, context, place) or (next_up and word.key in wanted.exact):
                yield [word.start], place + 1
            article = word.key == "of" or (word.key == "that" and place == at)
            if word.key in self.classes["preposition"] and not article:
                break
        if wanted.optional:
            yield [], at

    def _is_the_noun(self, written: str, context: Context, place: int) -> bool:
        word, after = context.words[place], context.words[place + 1 : place + 2]
        if word.start in context.people and not ("$animal" in written or "$uncanny" in written):
            return False
        if "$blast" in written and after and self.is_a(after[0], "blade", "club", "gun"):
            return False  # a "fire axe" is no fire
        # A "train" is a vehicle, but "trained" is not.
        nouns = self._slot(written).inflected
        return not nouns.isdisjoint(word.lemmas) and not nouns.isdisjoint(
            stem
            for stem, form in word.lemmas.items()
            if "$" not in written or form == "s" or stem in (word.key, word.like)
        )

    def _person_ends(self, context: Context, at: int) -> Iterator[int]:
        """A character, or anyone called by what they are: "the old ferryman"."""
        words = context.words
        for place in range(at, min(at + _DESCRIBERS, len(words))):
            if words[place].start in context.people or self.is_a(words[place], "person"):
                end = place + 1
                while end < len(words) and words[end].start in context.people:
                    yield end
                    end += 1
                yield end
                return
            if words[place].key in self.classes["preposition"]:
                return

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word that an entry or class spells out."""
        slots = {
            written for entries in self.verbs.values() for rest, _, _ in entries for written in rest
        }
        return frozenset("/".join(slots).split("/")).union(*self.classes.values())

    def knows(self, word: Word) -> bool:
        return self.is_a(word, "small", "empty", "light") or word.among(*self.nouns, *self.verbs)

    @cached_property
    def _company(self) -> dict[str, dict[str, float]]:
        """Every word of every entry, with how much it suggests each meaning."""
        found: dict[str, dict[str, float]] = defaultdict(dict)

        def keeps(word: str, meaning: str, weight: float) -> None:
            if word not in self.classes["small"] and not Sense(meaning).under(*_UNSUGGESTED):
                found[word][meaning] = max(weight, found[word].get(meaning, 0))

        for verb, entries in self.verbs.items():
            for rest, meaning, strength in entries:
                alone = not any(self._worth(written) > 1 for written in rest)
                keeps(verb, meaning, 1 if alone and strength != "tries" else 0.3)
                for written in (one for one in rest if self._worth(one) > 1):
                    for word in self._slot(written).inflected:
                        keeps(word, meaning, 0.35 if "$" in written else 0.6)
        for table, weight in ((self.nouns, 1), (self.cues, 0.7), (self.topics, 0.6)):
            for word, meaning in table.items():
                keeps(word, meaning, weight)
        for name, meaning in _CLASS_MEANINGS.items():
            for word in self.classes[name]:
                keeps(word, meaning, 1)
        return found

    def leanings(self, words: Sequence[Word]) -> dict[str, float]:
        """Votes for meanings. A word that suggests several families of them counts for less."""
        votes = defaultdict[str, float](float)
        for word in words:
            company: dict[str, float] = {}
            for lemma in word.lemmas:
                company |= self._company.get(lemma, {})
            best: dict[str, str] = {}
            for meaning in sorted(company, key=company.__getitem__):
                best[Sense(meaning).family] = meaning
            total = sum(company[meaning] for meaning in best.values())
            for meaning in best.values():
                votes[meaning] += company[meaning] ** 2 / total
        return votes

    def named(self, table: dict[str, str], words: Sequence[Word]) -> Iterator[tuple[Word, str]]:
        """The words that one of `nouns` and `cues` knows, with their meanings."""
        for word in words:
            for lemma in word.lemmas:
                if lemma in table:
                    yield word, table[lemma]
                    break


@cache
def lexicon() -> Lexicon:
    return Lexicon()
