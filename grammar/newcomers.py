"""A band that walks into the story without numbers: "three bog hounds burst from the reeds"."""

from dataclasses import dataclass
from itertools import pairwise

from grammar import english
from grammar.lexicon import lexicon
from grammar.tagged import Tagged
from grammar.words import titled
from rules.core.edits import Create

_MOST, _MOST_DESCRIBERS = 20, 2


@dataclass(frozen=True)
class Band:
    create: Create
    bare: bool  # the line says nothing else
    hostile: bool


def band(line: Tagged) -> Band | None:
    start = 2 if line.key(0) == "there" else 0
    if line.kind(start) != "number" or not 1 < line.words[start].number <= _MOST:
        return None
    is_a = lexicon().is_a
    for at in range(start + 1, min(start + 2 + _MOST_DESCRIBERS, len(line.words))):
        word = line.words[at]
        if not line.has(at, "FREE") or line.has(at, "NAME", "UNIT"):
            return None
        rest = [one for one in line.words[at + 1 :] if one.kind != "mark"]
        on_us = any(is_a(a, "looming") and b.key in ("us", "me", "at") for a, b in pairwise(rest))
        acts = bool(rest) and set(rest[0].lemmas.values()) == {"base"} and on_us
        if "s" in word.lemmas.values() and (is_a(word, "person", "animal") or acts):
            name = line.line[line.words[start + 1].start : word.start] + english.singular(word.key)
            create = Create(titled(name), count=line.words[start].number)
            bare = all(one.among("appear", "arrive") for one in rest)
            return Band(create, bare, on_us or any(is_a(one, "looming") for one in rest[:2]))
    return None
