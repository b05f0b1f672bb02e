"""Questions about chances. Without the asking words, each is a deed like any other."""

from copy import copy

from grammar.cast.people import People
from grammar.deeds.attempts import Attempts
from grammar.deeds.grouping import WEAK, Deeds
from grammar.deeds.intent import Intent
from grammar.deeds.repeats import fresh
from grammar.dialogue.question_forms import Asking
from grammar.parsing.earley import Span
from grammar.parsing.framing import frame
from grammar.parsing.parts import parts_of
from grammar.parsing.tagged import Tagged
from grammar.parsing.tagging import tag
from grammar.reading import Hints, Unclear
from rules.core.actions import Attempt, Odds

_AS_SUBJECT = {"my": "I", "his": "he", "her": "she", "our": "we"}
_LEADS_ON = ("of", "on", "to", "for", "that", "if", "is", "are", "at", ".")
_MOST_TARGETS = 3
_ASKS_FOR = ("what", "tell", "show", "give", "want")


def read(asking: Asking, asker: People) -> Odds | None:
    line, likely = asking.line, asking.likelihood
    marks = [span for span in line.spans("MARK") if span.value == "odds"]
    marks = [span for span in marks if not (likely and likely.start <= span.start)]
    titled = {at for move in line.spans("MOVE") for at in range(move.start + 1, move.end)}
    marks = [span for span in marks if span.start not in titled]  # "Beat the Odds"
    if not marks or not (asking.asked or _led(asking, marks)):
        return None
    deed = tag(_without_asking(line, marks), asker.scope)
    try:
        found = _attempts(deed, asker, asker.hints)
    except Unclear as unclear:
        # Odds cost nothing, so each of a few targets gets its own in place of a question.
        asked = unclear.question
        if asked.about != "target" or len(asked.options) > _MOST_TARGETS:
            raise
        hints = [{**asker.hints, "target": target} for _, target in asked.options]
        found = [attempt for each in hints for attempt in _attempts(deed, asker, each)]
    if not found and len(deed.words) < 3 and asker.last:
        found = [fresh(asker.last, asker.last.actor)]
    return Odds(tuple(found)) if found else None


def of_any_deed(line: Tagged, asker: People) -> Odds | None:
    """For a line that is known to ask about chances, however it does so."""
    marks = [span for span in line.spans("MARK") if span.value == "odds"]
    marks = marks or [Span("MARK", at, at + 1) for at in range(2) if line.key(at) == "chance"]
    try:
        deed = tag(_without_asking(line, marks), asker.scope) if marks else line
        found = _attempts(deed, copy(asker), asker.hints)
    except Unclear:
        return None
    return Odds(tuple(found)) if found else None


def _attempts(deed: Tagged, asker: People, hints: Hints) -> list[Attempt]:
    if not (parsed := frame(deed)):
        return []
    people, parts = People(asker.scope, deed, hints, deed.spans("NAME")), parts_of(parsed)
    for part in parts:
        part.live, part.aside, part.denied, part.past = True, False, False, False
    found: list[Attempt] = []
    for one in Deeds(parsed, people).among(parts):
        if one.rank > WEAK or one.sense or len(parts) == 1:
            found += Attempts(Intent(parsed, people, one, forced=True)).make()
    asker.guesses += people.guesses
    return found


def _led(asking: Asking, marks: list[Span]) -> bool:
    line, start = asking.line, marks[0].start
    return (
        start <= asking.first + 1
        or line.key(start - 1) == "'s"
        or any(word.key in _ASKS_FOR for word in line.words[:start])
        or any(line.key(span.start) in ("how", "what") for span in marks)
    )


def _asking_words(line: Tagged, marks: list[Span]) -> set[int]:
    dropped = {at for span in marks for at in range(span.start, span.end)}
    dropped |= {s.start - 1 for s in marks if line.key(s.start - 1) in ("'s", "the", "what")}
    dropped |= {span.end for span in marks if line.key(span.end) in _LEADS_ON}
    asks = [at for at in range(1, marks[0].start) if line.key(at) == "what"]
    if asks and line.key(0) == "if":
        dropped.update(range(asks[-1], marks[0].start))
    return dropped


def _deed_words(line: Tagged, marks: list[Span], dropped: set[int]) -> list[int]:
    """Only the clause that asks counts: "before they commit, | how likely is…"."""
    lead_in = max((at for at in range(marks[0].start) if line.key(at) == ","), default=0)
    later = any(span.start > lead_in for span in line.spans("NAME", "NOMINATIVE"))
    places = [at for at in range(lead_in * later, len(line.words)) if at not in dropped]
    named = [at for at in places if line.has(at, "NAME") and at < marks[0].start]
    opening = (
        at for at in places if line.has(at, "NAME", "NOMINATIVE", "OWN", "SKILL", "STRANGER")
    )
    start = min(named[0] if named else next(opening, 0), marks[0].end)
    return [at for at in places if at >= start and line.key(at) not in ("?", "if")]


def _without_asking(line: Tagged, marks: list[Span]) -> str:
    text, dropped = "", _asking_words(line, marks)
    for at in _deed_words(line, marks, dropped):
        word, before = line.words[at], line.words[at - 1]
        if not text:
            text = _AS_SUBJECT.get(word.key, word.text) if at + 1 in dropped else word.text
        elif word.start != before.start:  # "gonna" is two words
            text += " " * (word.start > before.end or at - 1 in dropped) + word.text
    return text
