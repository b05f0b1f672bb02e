"""A line as the model sees it: no names, but a mark on each word that the campaign knows."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import takewhile

from grammar.cast.names import SURE
from grammar.cast.scope import Scope
from grammar.model.labels import LABELS
from grammar.parsing.earley import Span
from grammar.parsing.tagged import Tagged
from grammar.text import english
from grammar.text.lexicon import Context, lexicon
from rules.core.actions import Attempt

STAND_INS = {"he": "john", "she": "mary", "they": "sam", "it": "creature"}
_TERMS = ("SKILL", "MOVE", "KIND", "UNIT")
HINTS, _LOOK_AHEAD = 2 + 2 * len(LABELS), 9
_FIRST, _LAST = "[CLS]", "[SEP]"


class Mark(IntEnum):
    PLAIN = 0
    CAPITAL = auto()
    PC = auto()
    NPC = auto()
    ME = auto()
    PERHAPS_A_NAME = auto()
    TRAIT = auto()
    HAND_WEAPON = auto()
    RANGED_WEAPON = auto()
    SKILL = auto()
    MOVE = auto()
    KIND = auto()
    UNIT = auto()
    # The first token says what has just happened.
    AFTER_A_ROLL = auto()
    AFTER_A_BLOW = auto()
    AFTER_AN_ENEMY = auto()


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    mark: Mark = Mark.PLAIN
    hint: int = 0  # what the lexicon makes of the word
    person: Span | None = None  # a name or pronoun, which the model can point at


def masked(line: Tagged, scope: Scope) -> list[Token]:
    """Pointing at the first token means nobody, and at the last someone who goes unnamed."""
    return [Token(_FIRST, _just_now(scope)), *_words(line, scope), Token(_LAST)]


def _just_now(scope: Scope) -> Mark:
    talk = scope.state.talk
    if not (talk.deeds and isinstance(last := talk.deeds[0].action, Attempt)):
        return Mark.PLAIN
    if not scope.state[last.actor].pc:
        return Mark.AFTER_AN_ENEMY
    return Mark.AFTER_A_BLOW if last.kind == "attack" else Mark.AFTER_A_ROLL


def _words(line: Tagged, scope: Scope) -> Iterator[Token]:
    marks = {at: Mark[s.tag] for s in line.spans(*_TERMS) for at in range(s.start, s.end)}
    people = frozenset(line.words[span.start].start for span in line.spans("NAME", "PRONOUN"))
    at = 0
    while at < len(line.words):
        word, cell, end = line.words[at], line.cells[at], at + 1
        name, trait = cell.get("NAME"), cell.get("TRAIT")
        if name and name.weight >= SURE and not (trait and trait.end > name.end):
            token, end = _name(line, name, scope), name.end
        elif trait and trait.value.whole and trait.weight:
            token, end = _trait(line, trait), trait.end
        elif name:
            token = Token(word.key, Mark.PERHAPS_A_NAME, person=name)
        else:
            mark = marks.get(at, Mark.CAPITAL if line.capital(at) else Mark.PLAIN)
            pronoun = cell.get("PRONOUN") or cell.get("OWN")
            token = Token(word.key, mark, _hint(line, at, people), pronoun)
        yield token
        at = end


def _hint(line: Tagged, at: int, people: frozenset[int]) -> int:
    """A verb's sense among the words after it, or else what the word leans to."""
    word, ahead = line.words[at], line.words[at + 1 : at + _LOOK_AHEAD]
    if word.kind != "word":
        return 0
    after = list(takewhile(lambda one: one.kind != "mark", ahead))
    senses = lexicon().senses(word, Context(after, people))
    leanings = {} if senses else lexicon().leanings([word])
    meaning = senses[0].meaning if senses else max(leanings, key=leanings.__getitem__, default="")
    label = meaning if meaning in LABELS else meaning.partition(".")[0]
    firm = bool(senses) and senses[0].strength != "tries"
    if label not in LABELS:
        return 1 if senses else 0
    return 2 + 2 * LABELS.index(label) + firm


def _name(line: Tagged, name: Span, scope: Scope) -> Token:
    one = scope.state.cast[name.value.ids[0]]
    nouns = [word for word in line.words[name.start : name.end] if word.kind == "word"]
    # What an NPC is can matter: a dog is calmed, and a clerk persuaded.
    telling = nouns and not one.pc and english.is_english(nouns[-1].key)
    text = nouns[-1].key if telling else STAND_INS.get(one.pronoun or "", "sam")
    return Token(text, Mark.ME if one == scope.me else Mark.PC if one.pc else Mark.NPC, person=name)


def _trait(line: Tagged, span: Span) -> Token:
    trait = span.value.traits[0][1]
    said = " ".join(word.key for word in line.words[span.start : span.end])
    if trait.kind == "weapon":
        return Token(said, Mark.RANGED_WEAPON if "ranged" in trait.tags else Mark.HAND_WEAPON)
    titled = trait.kind in ("merit", "flaw") and (span.end > span.start + 1 or span.weight >= SURE)
    return Token("talent" if titled else said, Mark.TRAIT)
