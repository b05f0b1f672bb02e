"""A band that walks into the story without numbers: "three bog hounds burst from the reeds"."""

from dataclasses import dataclass, replace
from itertools import pairwise

from grammar.dialogue import narration
from grammar.line import Found, Line
from grammar.parsing.tagged import Tagged
from grammar.reading import Reading
from grammar.text import english
from grammar.text.lexicon import lexicon
from grammar.text.words import titled
from rules.core.edits import Create, Edit

MORE = ("more", "extra", "additional", "further")
_MOST, _MOST_DESCRIBERS = 20, 2


@dataclass(frozen=True)
class Band:
    create: Create
    bare: bool  # the line says nothing else
    hostile: bool


def read(line: Line) -> Found:
    if not (found := band(line.tagged)):
        return None
    if found.bare or line.forced:
        return Reading([found.create], sure=True)
    if found.hostile and line.scope.solo:
        return Reading([narration.note(line.tagged, line.people), found.create], sure=True)
    return Reading(held=[found.create] * found.hostile)


def pointed_at(line: Tagged) -> Band | None:
    """After "add them", a band may stand anywhere, and be of anything."""
    if found := band(line):
        return found
    for start, count in enumerate(line.words):
        if count.kind == "number" and 1 < count.number <= _MOST:
            for at in range(start + 1, min(start + 6, len(line.words))):
                word = line.words[at]
                if (
                    word.key.endswith("s")
                    and line.has(at, "FREE")
                    and not line.has(at, "POSS", "UNIT", "NAME")
                ):
                    name = titled(english.singular(word.key))
                    return Band(Create(name, count=count.number), bare=False, hostile=False)
    return None


def retinue(line: Line, reading: Reading) -> Reading:
    """As in "Sato bursts in with three guards": they are made with him, or offered."""
    tagged = line.tagged
    led = (at + 1 for at, word in enumerate(tagged.words) if at and word.key == "with")
    found = next(filter(None, (band(tagged, start) for start in led)), None)
    if not (found and tagged.has(0, "NAME", "DET")) or line.asking.asked or reading.question:
        return reading
    arrives = any(lexicon().is_a(word, "arriving") for word in tagged.words)
    if reading.actions and all(isinstance(one, Edit) for one in reading.actions):
        return replace(reading, actions=[*reading.actions, found.create])
    offered = [Reading([narration.note(tagged, line.people), found.create]), *reading.suggestions]
    return replace(reading, suggestions=offered[:2]) if arrives and not reading.actions else reading


def band(line: Tagged, start: int = 0) -> Band | None:
    start = 2 if line.key(start) == "there" else start
    if line.kind(start) != "number" or not 1 < line.words[start].number <= _MOST:
        return None
    is_a = lexicon().is_a
    for at in range(start + 1, min(start + 2 + _MOST_DESCRIBERS, len(line.words))):
        word = line.words[at]
        if word.key in MORE:
            continue
        known = line.has(at, "NAME") and line.key(start + 1) not in MORE
        if not line.has(at, "FREE") or line.has(at, "UNIT") or known:
            return None
        rest = [one for one in line.words[at + 1 :] if one.kind != "mark"]
        on_us = any(is_a(a, "looming") and b.key in ("us", "me", "at") for a, b in pairwise(rest))
        acts = bool(rest) and set(rest[0].lemmas.values()) == {"base"} and on_us
        if "s" in word.lemmas.values() and (is_a(word, "person", "animal") or acts):
            first = line.words[start + 1 + (line.key(start + 1) in MORE)]
            name = line.line[first.start : word.start] + english.singular(word.key)
            create = Create(titled(name), count=line.words[start].number)
            bare = all(one.among("appear", "arrive") for one in rest)
            return Band(create, bare, on_us or any(is_a(one, "looming") for one in rest[:2]))
    return None
