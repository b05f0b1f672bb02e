"""Whether a line answers the open question, and what the answer adds to the line that was asked."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from grammar.amounts.tallies import QUESTIONS
from grammar.cast.people import People
from grammar.cast.scope import Scope
from grammar.parsing.tagged import Tagged
from grammar.parsing.tagging import tag
from grammar.reading import Question, Unclear
from grammar.sheets import sheet_lines
from grammar.text.lexicon import lexicon
from grammar.text.words import keys
from rules.core import casting
from rules.core.actions import Action
from rules.core.edits import Create, HouseRule
from rules.core.state import State

_YES = {"yes", "y", "yeah", "yep", "sure", "ok", "okay", "anyway"}
_NO = {
    *("no", "n", "nope", "nah", "cancel", "nothing", "none"),
    *("narration", "skip", "neither", "nobody", "nevermind", "never"),
}
_TAKES = {"y", "yes", "r", "roll it", "roll that", "do it", "yes please"}
_LEAVES = {"n", "no", "neither", "narration", "just narration", "that was just narration"}
_PADDING = {
    *("the", "1", "of", "them", "it", "that", "please", "thanks", "do", "go", "ahead", "mind"),
    *("just", "roll", "was", "is", "'s", "i", "meant", "mean", "guy"),
}
_PLACES = {"first": 0, "former": 0, "second": 1, "third": 2, "fourth": 3, "last": -1, "latter": -1}


@dataclass(frozen=True)
class Answer:
    value: str | None  # None: the line was narration after all
    prelude: Action | None = None  # a character to make, or a word to learn, first


def answer(question: Question, line: str, scope: Scope) -> Answer | None:
    """None when the GM has typed on."""
    tagged = tag(line, scope)
    said = _said(tagged)
    ordered = any(
        span.end - span.start > 1 and span.value != "undo" for span in tagged.spans("ORDER")
    )
    if not said or ordered or question.wants == "nothing":
        return None
    numbers = [key for key in said if key not in ("number", "option", "the", "please")]
    if len(numbers) == 1 and numbers[0].isdigit() and question.options:
        return _by_digit(question, numbers[0])
    declined = _declines(tagged, said)
    if question.wants == "option":
        return _option(question, said, declined=declined)
    if declined:
        teaches = question.wants == "skill" and question.unknown and said[0] != "cancel"
        return Answer(None, HouseRule("teach", question.unknown) if teaches else None)
    return (
        _skill(question, tagged) if question.wants == "skill" else _person(question, tagged, scope)
    )


def keys_for_suggestions(state: State) -> str:
    """Digits belong to the offers, while any are open."""
    return "ab" if state.stage.offers else "12"


def suggestion(line: str, among: int, scope: Scope) -> int | Literal["neither"] | None:
    """The place of the suggestion that a line takes."""
    said = line.lower().strip(" .!()")
    for letters in ("ab"[:among], keys_for_suggestions(scope.state)[:among]):
        if said in list(letters):
            return letters.index(said)
    if said in _TAKES:
        return 0
    return "neither" if said in _LEAVES else None


def _said(tagged: Tagged) -> list[str]:
    idle = {s.start for s in tagged.spans("FILLER") if tagged.key(s.start) not in _YES | _NO}
    return [w.key for at, w in enumerate(tagged.words) if w.kind != "mark" and at not in idle]


def _by_digit(question: Question, digit: str) -> Answer | None:
    """It may be a place in the list or the end of a name; "Thug 3" is meant by "3"."""
    place = int(digit[:3]) - 1
    if 0 <= place < len(question.options):
        return Answer(question.options[place][1])
    ending = [value for label, value in question.options if keys(label)[-1:] == (digit,)]
    return Answer(ending[0]) if ending else None


def _declines(tagged: Tagged, said: list[str]) -> bool:
    return (
        (said[0] in _NO and _no_more(said, _NO))
        or (tagged.marked("unrolled") and _only(tagged, "CALL"))
        or (bool(tagged.spans("NOTHING")) and _only(tagged, "NOTHING"))
    )


def _option(question: Question, said: list[str], *, declined: bool) -> Answer | None:
    values = [value for _, value in question.options]
    if said[0] in _YES and _no_more(said, _YES, *(keys(label) for label, _ in question.options)):
        return Answer(values[0])
    if declined:
        return Answer("no" if "no" in values else None)
    fitting = [
        value
        for label, value in question.options
        if set(said) - {"it", "the", "one", "1"} <= set(keys(label))
    ]
    return Answer(fitting[0]) if len(fitting) == 1 else None


def _no_more(said: list[str], *expected: Iterable[str]) -> bool:
    """A line with any other word in it is a new line, and no answer."""
    return set(said) <= _PADDING.union(*expected)


def _only(tagged: Tagged, *tags: str) -> bool:
    """Whether the line says nothing beyond these tags."""
    covered = {
        at for span in tagged.spans(*tags, "FILLER", "MARK") for at in range(span.start, span.end)
    }
    rest = [
        word for at, word in enumerate(tagged.words) if at not in covered and word.kind != "mark"
    ]
    return all(lexicon().is_a(word, "small", "empty") or word.key == "1" for word in rest)


def _skill(question: Question, tagged: Tagged) -> Answer | None:
    spans = tagged.spans("MOVE") or tagged.spans("SKILL") or tagged.spans("SHORT")
    if not spans or not _only(tagged, "SKILL", "SHORT", "MOVE"):
        return None
    skill = "+".join(dict.fromkeys(span.value for span in spans))
    return Answer(skill, HouseRule("teach", question.unknown, skill) if question.unknown else None)


def _person(question: Question, tagged: Tagged, scope: Scope) -> Answer | None:
    offered = [value for _, value in question.options]
    said = [word.key for word in tagged.words if word.kind != "mark"]
    if named := _by_name(tagged, offered):
        return named
    if (
        offered
        and said[0] in ("both", "all", "each", "everyone", "everybody")
        and _no_more(said, said[:1])
        and (question.about.startswith("word") or question.text in QUESTIONS.values())
    ):
        return Answer(" ".join(offered))
    if offered and (placed := _by_place(question, said)):
        return placed
    if said == ["me"] and scope.me:
        return Answer(scope.me.id)
    return _newcomer(question, tagged, scope) if question.unknown else None


def _by_name(tagged: Tagged, offered: list[str]) -> Answer | None:
    names, deed = tagged.spans("NAME"), tagged.spans("CALL") or tagged.marked("again", "same")
    if not names or deed or not _only(tagged, "NAME"):
        return None
    named = max(names, key=lambda span: span.end - span.start).value
    ids = [key for key in named.ids if key in offered] or named.exact or named.ids
    return Answer(ids[0]) if len(ids) == 1 else None


def _by_place(question: Question, said: list[str]) -> Answer | None:
    """As in "the second", or the last word of a name."""
    options = question.options
    if len(said) > 3 or not _no_more(said, _PLACES, *(keys(label) for label, _ in options)):
        return None
    if picked := [_PLACES[key] for key in said if key in _PLACES and _PLACES[key] < len(options)]:
        return Answer(options[picked[0]][1])
    ending = [value for label, value in options if keys(label)[-1] == said[-1]]
    return Answer(ending[0]) if len(ending) == 1 and len(said) < 3 else None


def _newcomer(question: Question, tagged: Tagged, scope: Scope) -> Answer | None:
    """ "yes", "new", "weak npc with Melee 2", or a whole line that makes that name."""
    opening = tagged.cells[0].keys() & {"MAKE", "ROLE", "TEMPLATE"} or tagged.words[0].key in _YES
    second = (
        len(tagged.words) > 1
        and "DET" in tagged.cells[0]
        and tagged.cells[1].keys() & {"MAKE", "ROLE", "TEMPLATE"}
    )
    if not (opening or second) or tagged.spans("SCENE"):
        return None
    role = "pc" if any(span.value == "pc" for span in tagged.spans("ROLE")) else "npc"
    named = set(keys(question.unknown)) <= {word.key for word in tagged.words}
    if not named and tagged.spans("STRANGER", "NAME"):
        return None
    whole = tagged if named else tag(f"new {role} {question.unknown}, {tagged.line}", scope)
    try:
        made = sheet_lines.read(whole, People(scope, whole, {}, ()))
    except Unclear:
        return None
    if not (made and isinstance(made.actions[0], Create)):
        return None
    return Answer(casting.next_id(scope.state), made.actions[0])
