"""Lines that make a character, name one, or change a sheet."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from grammar.cast.people import People
from grammar.parsing.earley import parser
from grammar.parsing.tagged import Tagged
from grammar.parsing.tagging import tag
from grammar.reading import Reading
from grammar.sheets import newcomers
from grammar.sheets.common import SheetLine
from grammar.sheets.creating import Creating
from grammar.sheets.editing import Editing
from grammar.sheets.renaming import Naming
from grammar.text.lexicon import lexicon
from rules.core.edits import Change, Create, Edit

_READERS: dict[str, type[SheetLine]] = {"creation": Creating, "naming": Naming, "editing": Editing}
_JOINED = re.compile(r"(?i)^(?:and|plus|;)\s*(?:their\s+)?|[\s,]+$")
_LONGEST_REMARK, _MOST_NAMED = 6, 12
_EVIDENCE = (
    *("SKILL", "RATED", "UNIT", "SORT", "TRAIT", "DICE"),
    *("ROLE", "TEMPLATE", "FLAG", "DC", "CODE", "STATIC", "TAG"),
)


def read(line: Tagged, people: People) -> Reading | None:
    if band := _band_with_numbers(line, people):
        return band
    return (
        _other_sort(line, people)
        or _after_a_remark(line, people)
        or _introduced(line, people)
        or _myself(line, people)
        or _each_by_name(line, people)
        or _players(line, people)
        or _several(line, people)
        or _one(line, people)
    )


def _band_with_numbers(line: Tagged, people: People) -> Reading | None:
    """As in "Three miners lurch out. They have Melee 2"."""
    band = newcomers.band(line)
    they = (s for s in line.spans("PRONOUN") if s.value == "they" and line.breaks(s.start - 1))
    have = next((span.end for span in they if line.has(span.end, "EDIT", "BOTH", "AUX")), None)
    if not band or have is None:
        return None
    rest = tag(f"new npc Somebody with {line.rest(have + 1)}", people.scope)
    made = _one(rest, People(people.scope, rest, {}, ()))
    if not (made and isinstance(first := made.actions[0], Create) and first.changes):
        return None
    return replace(made, actions=[replace(band.create, changes=first.changes)])


def _other_sort(line: Tagged, people: People) -> Reading | None:
    """As in "Silver Tongue is a merit, not a flaw"."""
    for span in line.spans("TRAIT"):
        (owner, old), sort = span.value.traits[0], line.cells[span.end + 2 :][:1]
        stated = line.key(span.end) in ("is", "'s") and sort and sort[0].get("SORT")
        if stated and owner and {stated.value, old.kind} == {"merit", "flaw"}:
            changes = (
                Change("lose", trait=old),
                Change("gain", trait=replace(old, kind=stated.value)),
            )
            return Reading([Edit(people.state.cast[owner].who, changes)])
    return None


def _after_a_remark(line: Tagged, people: People) -> Reading | None:
    """As in "boss time. npc Grim, Melee 3" and "we've got a new PC, Tam"."""
    opens = (at for at in range(1, _LONGEST_REMARK + 1) if _opens_a_making(line, at))
    if (start := next(opens, None)) is None:
        return None
    rest = tag(line.rest(start), people.scope)
    return _one(rest, People(people.scope, rest, people.hints, ()))


def _introduced(line: Tagged, people: People) -> Reading | None:
    """As in "our third hunter is Mei Tan, Tough 1"."""
    verbs = (at for at in range(2, _LONGEST_REMARK) if line.key(at) == "is")
    at = next((at for at in verbs if line.capital(at + 1) and line.has(at + 1, "STRANGER")), None)
    if not (at and line.has(0, "DET", "OWN") and line.spans("SKILL", "UNIT")):
        return None
    if any(line.has(place, "ROLE", "NAME", "SORT", "TEMPLATE") for place in range(at)):
        return None
    role = "pc" if line.key(0) in ("our", "my") else "npc"
    made = _each_of([f"new {role} {line.rest(at + 1)}"], people)
    rated = (
        (c.op for one in made.actions if isinstance(one, Create) for c in one.changes)
        if made
        else ()
    )
    return made if {"number", "size"} & set(rated) else None


def _myself(line: Tagged, people: People) -> Reading | None:
    """As in "I am Cora, a marshal", from a solo player who has nobody yet."""
    me = line.cells[0].get("ME")
    if not (me and line.has(me.end, "STRANGER") and people.scope.solo) or people.state.party():
        return None
    return _each_of([f"new pc {line.rest(me.end)}"], people)


def _opens_a_making(line: Tagged, at: int) -> bool:
    if line.key(at - 1) in (".", "!"):
        return line.has(at, "MAKE", "ROLE")
    led = any(
        word.kind == "number"
        or word.among("be")
        or line.has(place, "NAME", "ROLE", "TEMPLATE", "GROUP", "GUIDE")
        for place, word in enumerate(line.words[:at])
    )
    mooted = line.says("not", "if", "would", "might", "maybe") or line.marked("future")
    plainly = (
        line.key(at) == "new" and line.has(at + 1, "ROLE") and bool(line.spans("SKILL", "UNIT"))
    )
    return plainly and not (led or mooted)


def _each_of(texts: Iterable[str], people: People) -> Reading | None:
    """Lines that one line stands for, all or none."""
    found = Reading()
    for text in texts:
        piece = tag(text, people.scope)
        if not (made := _one(piece, People(people.scope, piece, people.hints, ()))):
            return None
        found.actions += made.actions
        found.ignored += made.ignored
    return found


def _each_by_name(line: Tagged, people: People) -> Reading | None:
    """As in "three weak wolves named Ash, Birch and Cinder, Melee 2"."""
    start = next((span.end for span in line.spans("MAKE") if not span.start), 0)
    called = next((span for span in line.spans("CALLED") if 1 < span.start - start < 6), None)
    if not (
        called and line.kind(start) == "number" and 1 < line.words[start].number <= _MOST_NAMED
    ):
        return None
    *names, last = re.split(
        r",? and |, ", line.rest(called.end), maxsplit=line.words[start].number - 1
    )
    last, facts = re.split(r",|;|\.$| with |$", last, maxsplit=1)
    if len(names) + 1 != line.words[start].number or any(
        len(one.split()) > 3 for one in (*names, last)
    ):
        return None
    kinds = " ".join(
        line.text(s.start, s.end) for s in line.spans("TEMPLATE") if s.start < called.start
    )
    role = "pc" if any(span.value == "pc" for span in line.spans("ROLE")) else "npc"
    return _each_of((f"new {role} {name}, {kinds} {facts}" for name in (*names, last)), people)


def _players(line: Tagged, people: People) -> Reading | None:
    """As in "Sam plays Wren and Jo plays Dagna"."""
    several = len({span.start for span in line.spans("PLAYS")}) > 1
    return _each_of(re.split(r",? and |[,;.] ", line.line), people) if several else None


def _several(line: Tagged, people: People) -> Reading | None:
    """As in "add two weak thugs and a boss called Grim"."""
    cuts = [at for at in range(2, len(line.words) - 2) if _another_begins(line, at)]
    if not cuts or not line.spans("MAKE", "TEMPLATE", "ROLE"):
        return None
    texts = [line.text(a, b) for a, b in pairwise([0, *cuts, len(line.words)])]
    texts = [_JOINED.sub("", text) for text in texts]
    opened = int(line.has(0, "MAKE"))
    found = _each_of([*texts[:opened], *(f"new {text}" for text in texts[opened:])], people)
    if not (found and all(isinstance(one, Create) for one in found.actions)):
        return None
    stated = any(isinstance(one, Create) and one.changes for one in found.actions)
    return found if stated or line.has(0, "MAKE") else None


def _another_begins(line: Tagged, at: int) -> bool:
    counted = line.has(at + 1, "ONE", "NUMBER", "GROUP") or line.key(at + 1) == "their"
    if line.key(at) not in ("and", "plus", ";") or not counted:
        return False
    after = range(at + 2, min(at + 5, len(line.words)))
    somebody = any(
        line.has(n, "TEMPLATE", "ROLE") or lexicon().is_a(line.words[n], "person") for n in after
    )
    return somebody and not line.has(at + 2, "UNIT", "SKILL", "DICE", "WORTH", "SORT")


def _one(line: Tagged, people: People) -> Reading | None:
    for start in _worth_trying(line):
        if tree := parser("sheets/sheet_lines", tuple(_READERS)).parse(line.cells, start):
            reader = _READERS[start](tree, line, people)
            if actions := reader.read():
                return Reading(actions, ignored=reader.ignored)
    return None


def _worth_trying(line: Tagged) -> list[str]:
    """These grammars accept nearly anything, so a line must first show some sign of each."""
    tags = {span.tag for span in line.every}
    opens = any(line.has(at, "MAKE", "GUIDE", "ROLE", "CALLED") for at in range(4))
    evident = not tags.isdisjoint(_EVIDENCE)
    known = (line.has(0, "NAME") and "MAKE" not in tags) or (line.has(0, "PRONOUN") and not opens)
    signs = {
        "creation": (opens or evident) and not known,
        "naming": bool(tags & {"RENAME", "NAMED", "NICKNAME", "ME", "PLAYS", "PLAYED_BY"}),
        "editing": (evident or bool(tags & {"PRONOUNS", "GENDER"})) and _might_edit(line, tags),
    }
    return [start for start, shown in signs.items() if shown]


def _might_edit(line: Tagged, tags: set[str]) -> bool:
    last = len(line.words) - 1
    counts = line.key(last) in ("damage", "dmg") and not line.capital(last) and "DICE" not in tags
    counts &= not line.has(last - 3, "THAT")  # "a speargun that does 2 damage"
    rolls = "SORT" not in tags and any(
        line.has(at, "CALL") and not word.capital for at, word in enumerate(line.words)
    )
    edits = tags & {"GENDERS", "EDIT", "POSS", "SORT", "PRONOUNS"} or line.says("->")
    sides = [span for span in line.spans("FLAG") if span.value.startswith("ally")]
    # To be "friendly to Wren" is a feeling, and no side.
    felt = [*sides, *(span for span in line.spans("ROLE") if span.value == "ally")]
    if any(
        line.key(s.end) in ("to", "with", "towards", "toward") and line.has(s.end + 1, "NAME")
        for s in felt
    ):
        return False
    edits = edits or bool(sides)
    somebody = tags & {"NAME", "PRONOUN", "OWN", "STRANGER", "TRAIT"}
    # "is no longer the center of attention" ends an ability's effect, and keeps the ability.
    switches = "SORT" not in tags and any(
        option.start < trait.start and option.end >= trait.end > trait.start + 1
        for option in line.spans("OPTION")
        for trait in line.spans("TRAIT")
    )
    if counts or rolls or switches or not somebody or line.marked("compel", "odds"):
        return False
    return bool(edits) or len(line.spans("SKILL")) > 1
