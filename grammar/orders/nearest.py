"""An order that the model can tell and the grammar cannot read: the nearest sentence that works."""

from dataclasses import dataclass, replace
from functools import cache
from string import Formatter

from rapidfuzz import fuzz

from grammar.deeds import odds
from grammar.line import Line
from grammar.notebook import recalling
from grammar.parsing.earley import Span
from grammar.reading import Reading
from grammar.text.lexicon import lexicon
from rules.core.actions import Action, Help, Note, Rule, Show
from rules.core.refusal import Refusal
from rules.core.vocabulary import read_data
from rules.solo.oracle import Oracle

_GAME_TERMS = ("UNIT", "SKILL", "RATED", "TERM", "MOVE", "SORT", "KIND", "OPTION", "CALL", "DC")


@dataclass(frozen=True)
class Sentences:
    looks: str
    means: tuple[str, ...] = ()
    like: tuple[str, ...] = ()
    surely: bool = False
    topic: str = ""


@cache
def sentences() -> dict[str, Sentences]:
    return read_data(dict[str, Sentences], "grammar", "data/nearest.toml")


def reading(line: Line, label: str, whom: Span | None) -> Reading:
    """Its actions, where nothing can be lost by acting; else a refusal that shows what to say."""
    if question := _question(line, label):
        return Reading([question])
    known, said = sentences()[label], _said(line, whom)
    fields, typed = _samples(line) | said, line.tagged.line.lower()

    def nearness(sentence: str) -> tuple[bool, float]:
        given = _fields(sentence) <= said.keys()
        return given, fuzz.token_set_ratio(sentence.format(**fields).lower(), typed)

    ranked = sorted((*known.means, *known.like), key=nearness, reverse=True)
    working = [(one, found) for one in ranked if (found := _read(line, one.format(**fields)))]
    meant = [
        replace(found, guesses=[f"“{one.format(**fields)}”"])
        for one, found in working
        if one in known.means and _fields(one) <= said.keys() and found.actions
    ]
    if meant and known.surely:
        return meant[0]
    if known.topic and not working:
        return Reading([Rule(known.topic)])
    example = working[0][0].format(**fields) if working else "/help"
    refusal = (
        f"That looks like {known.looks}, but it was not understood, and is not in the log. "
        f"Try “{example}”. If it is story, put # before it."
    )
    return Reading(refusal=refusal, suggestions=meant[:2])


def _question(line: Line, label: str) -> Action | None:
    text = line.tagged.line
    open_ended = line.asking.opener == "open" and not line.tagged.spans(*_GAME_TERMS)
    if label == "show" and line.asking.opener == "closed" and not line.tagged.spans("NAME", "UNIT"):
        label = "oracle"
    if label == "show" and _only_asks_after(line):
        return Show(view="everyone") if line.asking.key == "where" else None
    about_the_story = open_ended and (
        label in ("show", "rule") or (label == "oracle" and not line.scope.solo)
    )
    if label == "recall" or about_the_story:
        return recalling.question(line)
    if label == "oracle":
        return Oracle(text, "even" if line.scope.solo else None)
    if label == "odds":
        asked = odds.of_any_deed(line.tagged, line.people)
        return asked or (recalling.question(line) if open_ended else None)
    return Rule(text) if label == "rule" else Help(text) if label == "manual" else None


def _only_asks_after(line: Line) -> bool:
    """As in "how hurt is everyone?", which has no word to look for in the log."""
    tagged, idle = line.tagged, ("small", "empty", "health", "clerical", "asking")
    people = {at for s in tagged.spans("NAME", "PRONOUN") for at in range(s.start, s.end)}
    said = (word for at, word in enumerate(tagged.words) if at not in people)
    return bool(people) and all(w.kind == "mark" or lexicon().is_a(w, *idle) for w in said)


def _fields(sentence: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


def _said(line: Line, whom: Span | None) -> dict[str, str]:
    """What the line gives exactly one of."""
    tagged = line.tagged
    names = tagged.spans("NAME")
    taken = {at for span in names for at in range(span.start, span.end)}
    figures = [w for at, w in enumerate(tagged.words) if w.kind == "number" and at not in taken]
    found = {
        "who": {one.name for one in line.people.known([whom] if whom else names, "anyone")},
        "number": {str(word.number) for word in figures},
        "skill": {span.value for span in tagged.spans("SKILL")},
        "fully": {"fully"} if tagged.says("full", "fully") and not figures else set(),
        "dice": set() if figures else {span.value for span in tagged.spans("DICE")},
    }
    said = {name: values.pop() for name, values in found.items() if len(values) == 1}
    return said | _amounts(
        line, said.get("number") or said.get("dice"), bare=not (figures or tagged.says("no", "not"))
    )


def _amounts(line: Line, count: str | None, *, bare: bool) -> dict[str, str]:
    """With the line's own unit. With no figure at all, "a point" is one."""
    tagged, units = line.tagged, line.scope.wording.vocabulary.units
    typed = {tagged.text(span.start, span.end): units[span.value] for span in tagged.spans("UNIT")}
    points = [name for name, unit in typed.items() if unit.points]
    tracks = [name for name, unit in typed.items() if not unit.points]
    if not (count := count or ("1" if bare and (points or tagged.says("point", "box")) else None)):
        return {}
    found = {"points": f"{count} {next(iter(points), _purse(line))}"}
    damage = {"amount": f"{count} {next(iter(tracks), 'damage')}"}
    return found if points and not tracks else found | damage


def _purse(line: Line) -> str:
    units = line.scope.wording.vocabulary.units.values()
    return next((str(unit.track) for unit in units if unit.points), "points")


def _samples(line: Line) -> dict[str, str]:
    return {
        "who": next((one.name for one in line.scope.state.party()), "Ada"),
        "skill": next(iter(line.scope.wording.vocabulary.skills), ""),
        "points": f"1 {_purse(line)}",
        **{"number": "2", "amount": "2 damage", "dice": "2d6+1", "fully": "fully"},
    }


def _read(line: Line, text: str) -> Reading | None:
    if text.startswith("/"):
        return Reading()
    try:
        found = line.read(text, line.scope)
    except Refusal:
        return None
    return found if found.actions and not isinstance(found.actions[0], Note) else None
