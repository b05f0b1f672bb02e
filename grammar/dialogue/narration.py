"""Narration, speech and asides: who is speaking, and whom a line is about."""

from typing import Literal

from grammar.cast.people import People
from grammar.cast.scope import Scope
from grammar.line import Found, Line
from grammar.parsing.tagged import Tagged
from grammar.parsing.tagging import tag
from grammar.reading import Reading
from grammar.text.lexicon import lexicon
from rules.core.actions import Note
from rules.core.characters import Who
from rules.core.refusal import Refusal

_JARGON = ("npc", "npcs", "pc", "ap", "merit", "flaw", "undo", "scratch", "reroll", "roll", "dc")


def narrated(text: str, scope: Scope) -> Note:
    try:
        tagged = tag(text, scope)
    except Refusal:
        return Note(text)
    return note(tagged, People(scope, tagged, {}, ()))


def spoken_by_an_npc(line: Line) -> Found:
    """In "Lucy: I'll kill you", nobody does anything."""
    speaker = labelled(line.tagged, line.people)
    personal = any(s.value in ("i", "you", "we") for s in line.tagged.spans("PRONOUN", "OWN"))
    return bool(speaker and personal and not line.scope.state[speaker].pc) and Reading(sure=True)


def labelled(tagged: Tagged, people: People) -> Who | None:
    """Whoever is named before an opening colon."""
    name = tagged.cells[0].get("NAME") if tagged.words else None
    if not name or [word.key for word in tagged.words[name.end : name.end + 1]] != [":"]:
        return None
    return next(iter(people.known([name], "anyone")), None)


def _speaker(tagged: Tagged, people: People) -> Who | None:
    if not any(word.kind == "quote" for word in tagged.words):
        return None
    spans = tagged.spans("NAME", "NOMINATIVE", "PRONOUN")
    for at, word in enumerate(tagged.words):
        if word.kind == "word" and lexicon().is_a(word, "speech"):
            near = [s for s in spans if s.end == at] or [s for s in spans if 0 < s.start - at <= 2]
            if known := people.known(near[:1], "anyone"):
                return known[0]
    return None


def note(tagged: Tagged, people: People) -> Note:
    names = [span for span in tagged.spans("NAME") if not span.value.guess and span.weight > 20]
    inner = {at for span in names for at in range(span.start + 1, span.end)}
    about = people.known((span for span in names if span.start not in inner), "anyone")
    speaker = labelled(tagged, people) or _speaker(tagged, people)
    style: Literal["speech", "narration"] = "speech" if speaker else "narration"
    return Note(tagged.line, style, speaker, tuple(dict.fromkeys(about)), _shop_talk(tagged))


def _shop_talk(tagged: Tagged) -> bool:
    titled = any(
        s.value.whole and s.value.traits[0][1].kind != "weapon" and tagged.capital(s.start)
        for s in tagged.spans("TRAIT")
    )
    corrects = tagged.has(0, "FILLER") and tagged.cells[0]["FILLER"].value == "correct"
    return titled or corrects or bool(tagged.spans("DICE")) or tagged.says(*_JARGON)
