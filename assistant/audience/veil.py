"""What the players must not be told: secret records, and the words that would give one away."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache

from rapidfuzz.distance import OSA

from grammar.text import english
from grammar.text.words import fold
from rules.core.actions import Note
from rules.core.characters import Character
from rules.core.play import Step
from rules.core.secrets import records_of
from rules.core.state import State
from rules.core.story import Record, Story
from saves.ledger import Ledger
from saves.log import Entry

_WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f])+")
_IDLE = english.HONORIFICS | {"the", "and", "of", "a", "an", "in", "on", "to", "s"}
SHORTEST_NICKNAME, SHORTEST_MISSPELT = 3, 5


def _names(people: Iterable[Character]) -> list[str]:
    return [name for one in people for name in (one.name, *one.aliases, *one.former)]


@lru_cache(10_000)
def name_words(name: str) -> tuple[str, ...]:
    return tuple(key for key in _WORD.findall(fold(name)) if key not in _IDLE)


def _phrase(name: str) -> re.Pattern[str]:
    words = re.sub(r"^(?:the|an?) ", "", fold(name)).split()
    spelt = r"\s+".join(map(re.escape, words))
    # Scripts without spaces between their words have no edges to look for.
    return re.compile(rf"(?<![a-z0-9]){spelt}(?:e?s)?(?![a-z0-9])")


class _Giveaways:
    """The ways of calling a hidden character that reach nobody else."""

    def __init__(self, hidden: list[str], known: list[str]) -> None:
        self._shared = {word for name in known for word in name_words(name)}
        self._whole = [_phrase(name) for name in hidden]
        self._parts = {word for name in hidden for word in name_words(name)} - self._shared
        self._lasts = {word for name in hidden for word in name_words(name)[-1:]} - self._shared
        self._reaches = cache(self._reaches_one)

    def _reaches_one(self, word: str) -> bool:
        """An everyday word counts with its capital, or as the name's last: "the watchman"."""
        key = fold(word)
        forms = {key, *english.lemmas(key), re.sub("e?s$", "", key), key.removesuffix("s")}
        forms |= {re.sub("ves$", "f", key), re.sub("ies$", "y", key), re.sub("men$", "man", key)}
        if key in _IDLE or key in self._shared:
            return False
        if english.is_english(key):
            return bool(forms & (self._parts if word[0].isupper() else self._lasts)) or (
                word[0].isupper() and len(key) > SHORTEST_NICKNAME and self._shortens(key)
            )
        misspelt = len(key) >= SHORTEST_MISSPELT and any(
            OSA.distance(key, part) < 2 for part in self._parts
        )
        return bool(forms & self._parts) or misspelt or self._shortens(key)

    def _shortens(self, key: str) -> bool:
        return len(key) >= SHORTEST_NICKNAME and any(one.startswith(key) for one in self._parts)

    def within(self, text: str) -> bool:
        folded = fold(text)
        return any(name.search(folded) for name in self._whole) or any(
            map(self._reaches, _WORD.findall(text))
        )


class Veil:
    """For the GM it covers nothing."""

    def __init__(self, state: State, also: Iterable[Record] = (), *, gm: bool = False) -> None:
        self._gm = gm
        told = {record.key for record in state.secrets.told}
        records = [*state.secrets.kept, *(one for one in also if one.key not in told)]
        self._records = {} if gm else {record.key: record for record in records}
        self._ids = {one.id for one in state.cast.values() if one.hidden and not gm}
        self._ids |= {one.owner for one in self._records.values() if one.kind == "character"}
        self._people, self._things = self._giveaways(state), self._phrases(state)

    def _giveaways(self, state: State) -> _Giveaways | None:
        hidden = _names(state.cast[key] for key in self._ids if key in state.cast)
        hidden += [one.name for one in self._records.values() if one.kind == "name"]
        if not hidden:
            return None
        known = _names(one for one in state.cast.values() if one.id not in self._ids)
        return _Giveaways(hidden, [name for name in known if name not in hidden])

    def _phrases(self, state: State) -> list[tuple[int, re.Pattern[str]]]:
        """The name of each secret thing that no public one shares, with the line that made it."""
        things = [one for one in self._records.values() if one.kind not in ("character", "name")]
        if not things:
            return []
        # A record of the world is as secret under a new name, or another.
        kept = [(one, state.world[one.owner]) for one in things if one.owner in state.world]
        things += [replace(one, name=n) for one, lore in kept for n in (lore.name, *lore.aliases)]
        public = {
            one.name.casefold()
            for one in records_of(state)
            if not (self.hides(one) or one.owner in self._ids)
        }
        things = [one for one in things if one.name.casefold() not in public]
        # A coined word gives it away alone: "Vexmoor", of the thread "find Vexmoor".
        known = {
            word for name in (*public, *_names(state.cast.values())) for word in name_words(name)
        }
        coined = [
            (one.since, word)
            for one in things
            for word in name_words(one.name)
            if len(word) >= SHORTEST_MISSPELT and not (word in known or english.is_english(word))
        ]
        return [(since, _phrase(n)) for since, n in [(t.since, t.name) for t in things] + coined]

    @classmethod
    def over(cls, ledger: Ledger, *, gm: bool = False) -> "Veil":
        """Format 1 marked only a line as secret, and not what it had made."""
        steps = (step for entry in ledger.log.concealed() for step in entry.steps)
        made = [record for step in steps for record in step.makes()]
        return cls(ledger.state, made, gm=gm)

    def hides(self, one: Character | Record) -> bool:
        if isinstance(one, Character):
            return one.id in self._ids
        return one.owner in self._ids if one.kind == "character" else one.key in self._records

    def names(self, text: str, line: int | None = None) -> bool:
        """A line from before a secret thing was made is not about it, whatever its words."""
        if self._people and self._people.within(text):
            return True
        things = (name for since, name in self._things if line is None or line >= since)
        return any(name.search(fold(text)) for name in things)

    def involves(self, step: Step) -> bool:
        """Narration is about whoever any of its words could mean, which is too wide a net."""
        if not (self._ids or self._records):
            return False
        note = step.action if isinstance(step.action, Note) else None
        people = step.mentions() if not note else [note.speaker] if note.speaker else []
        return any(who.id in self._ids for who in people) or any(map(self.hides, step.touches()))

    def covers(self, entry: Entry) -> bool:
        if self._gm:
            return False
        named = self.names(entry.words, entry.id)
        return entry.secret or named or any(map(self.involves, entry.steps))

    def character(self, one: Character) -> Character:
        """Without what is secret about them."""
        if self._gm:
            return one
        names = (one.name, *reversed(one.former), "Someone")
        return replace(
            one,
            name=next(n for n in names if not self.hides(Record("name", n, one.id))),
            aliases=tuple(n for n in one.aliases if not self._kept(Record("name", n, one.id))),
            traits=tuple(t for t in one.traits if not self._kept(Record("trait", t.name, one.id))),
            belongings=tuple(
                b for b in one.belongings if not self._kept(Record("item", b, one.id))
            ),
            counters={
                n: count
                for n, count in one.counters.items()
                if not self._kept(Record("counter", n, one.id))
            },
            always=tuple(n for n in one.always if not self._kept(Record("trait", n, one.id))),
            effects=tuple(
                effect
                for effect in one.effects
                if not (
                    self.names(effect.label) or self.hides(Record("condition", effect.name, one.id))
                )
            ),
            notes=(),
        )

    def story(self, story: Story) -> Story:
        return replace(
            story,
            threads=tuple(t for t in story.threads if not self._kept(Record("thread", t.name))),
            purse={
                n: count for n, count in story.purse.items() if not self._kept(Record("counter", n))
            },
            dropped=(),
            clocks=tuple(c for c in story.clocks if not self._kept(Record("clock", c.name))),
        )

    def _kept(self, record: Record) -> bool:
        return self.hides(record) or bool(self._people and self._people.within(record.name))
