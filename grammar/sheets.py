"""Lines that make a character, name one, or change a sheet."""

from grammar.creating import Creating
from grammar.editing import Editing
from grammar.naming import Naming
from grammar.parsing import parser
from grammar.people import People
from grammar.reading import Reading
from grammar.sheet_lines import SheetLine
from grammar.tagged import Tagged

_READERS: dict[str, type[SheetLine]] = {"creation": Creating, "naming": Naming, "editing": Editing}
_EVIDENCE = (
    *("SKILL", "RATED", "UNIT", "SORT", "TRAIT", "DICE"),
    *("ROLE", "TEMPLATE", "FLAG", "DC", "CODE", "STATIC"),
)


def read(line: Tagged, people: People) -> Reading | None:
    for start in _worth_trying(line):
        if tree := parser("sheet", tuple(_READERS)).parse(line.cells, start):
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
        "naming": bool(tags & {"RENAME", "NAMED", "NICKNAME", "ME"}),
        "editing": (evident or bool(tags & {"PRONOUNS", "GENDER"})) and _might_edit(line, tags),
    }
    return [start for start, shown in signs.items() if shown]


def _might_edit(line: Tagged, tags: set[str]) -> bool:
    last = len(line.words) - 1
    counts = line.key(last) in ("damage", "dmg") and not line.capital(last) and "DICE" not in tags
    rolls = "SORT" not in tags and any(
        line.has(at, "CALL") and not word.capital for at, word in enumerate(line.words)
    )
    edits = tags & {"GENDERS", "EDIT", "POSS", "SORT", "PRONOUNS"} or line.says("->")
    somebody = tags & {"NAME", "PRONOUN", "OWN", "STRANGER", "TRAIT"}
    if counts or rolls or not somebody or line.marked("compel", "odds"):
        return False
    return bool(edits) or len(line.spans("SKILL")) > 1
