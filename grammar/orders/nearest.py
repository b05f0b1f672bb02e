"""An order that the model can tell and the grammar cannot read: the nearest sentence that works."""

from dataclasses import dataclass, replace
from functools import cache
from string import Formatter

from rapidfuzz import fuzz

from grammar.line import Line
from grammar.parsing.earley import Span
from grammar.reading import Reading
from rules.core.actions import Action, Note, Rule
from rules.core.refusal import Refusal
from rules.core.vocabulary import read_data
from rules.solo.oracle import Oracle


@dataclass(frozen=True)
class Sentences:
    looks: str
    says: tuple[str, ...]
    same: bool = False


@cache
def sentences() -> dict[str, Sentences]:
    return read_data(dict[str, Sentences], "grammar", "data/nearest.toml")


def reading(line: Line, label: str, whom: Span | None) -> Reading:
    """Its actions, where nothing can be lost by acting; else a refusal that shows what to say."""
    if question := _question(line, label):
        return Reading([question])
    known, said = sentences()[label], _said(line, whom)
    fields = _samples(line) | said
    options = [(one.format(**fields), _fields(one)) for one in known.says]
    # First those that use what the line gives, then those that sound most like it.
    options.sort(key=lambda o: (o[1] != set(said), -fuzz.token_set_ratio(o[0], line.tagged.line)))
    tried = ((text, needs, _works(line, text)) for text, needs in options)
    text, needs, works = next((one for one in tried if one[2]), ("/help", set(), Reading()))
    assert works
    whole = works.actions and needs <= set(said) and ("number" in needs) == ("number" in said)
    if whole and known.same:
        return replace(works, guesses=[f"“{text}”"])
    refusal = (
        f"That looks like {known.looks}, but it was not understood, and is not in the log. "
        f"Try “{text}”. If it is story, put # before it."
    )
    return Reading(refusal=refusal, suggestions=[works] if whole and needs else [])


def _question(line: Line, label: str) -> Action | None:
    text = line.tagged.line
    if label == "oracle":
        return Oracle(text, "even" if line.scope.solo else None)
    return Rule(text) if label == "rule" else None


def _fields(sentence: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(sentence) if name} - {"points"}


def _said(line: Line, whom: Span | None) -> dict[str, str]:
    tagged = line.tagged
    names = tagged.spans("NAME")
    taken = {at for span in names for at in range(span.start, span.end)}
    found = {
        "who": {one.name for one in line.people.known([whom] if whom else names, "anyone")},
        "number": {
            str(word.number)
            for at, word in enumerate(tagged.words)
            if word.kind == "number" and at not in taken
        },
        "skill": {span.value for span in tagged.spans("SKILL")},
    }
    return {name: values.pop() for name, values in found.items() if len(values) == 1}


def _samples(line: Line) -> dict[str, str]:
    words, cast = line.scope.wording.vocabulary, line.scope.state.cast.values()
    units = [*(span.value for span in line.tagged.spans("UNIT")), *words.units]
    return {
        "who": next((one.name for one in cast), "Ada"),
        "number": "2",
        "skill": next(iter(words.skills), ""),
        "points": next((name for name in units if words.units[name].points), "points"),
    }


def _works(line: Line, text: str) -> Reading | None:
    if text.startswith("/"):
        return Reading()
    try:
        found = line.read(text, line.scope)
    except Refusal:
        return None
    return found if found.actions and not isinstance(found.actions[0], Note) else None
