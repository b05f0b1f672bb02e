"""A roll with more at stake: damage on a failure, a helper, or a number of successes to reach."""

import re
from dataclasses import replace

from grammar.amounts import dice
from grammar.line import Found, Line
from grammar.reading import Reading
from rules.core.actions import Adjust, Attempt
from rules.core.characters import Who

_MUST = re.compile(
    r"(?i)\b(?:must|ha(?:s|ve) to|needs? to) (?:(?:make|pass|roll|beat|succeed (?:at|on)) )?"
)
_SUFFERING = ("take", "suffer", "lose", "eat")


def _rolls(reading: Reading) -> list[Attempt]:
    rolls = [one for one in reading.actions if isinstance(one, Attempt)]
    return rolls if len(rolls) == len(reading.actions) else []


def hazard(line: Line) -> Found:
    """As in "everyone rolls Athletics 10 or takes d6"."""
    tagged = line.tagged
    for at in (at for at in range(1, len(tagged.words)) if tagged.key(at) == "or"):
        verb = next(
            (
                n
                for n in range(at + 1, min(at + 4, len(tagged.words)))
                if tagged.words[n].among(*_SUFFERING)
            ),
            0,
        )
        if verb and tagged.has(verb + 1, "NUMBER", "DICE") and not line.asking.asked:
            deed = _MUST.sub("rolls ", tagged.text(0, at)).rstrip(", ")
            reading = line.read(deed, line.scope, line.hints, forced=True)
            rolls = [
                replace(one, hazard=_damage(line, verb + 1, one.actor)) for one in _rolls(reading)
            ]
            named = tagged.spans("SKILL", "SHORT", "MOVE", "CALL", "DC")
            return bool(named and (rolls or reading.question)) and replace(
                reading, actions=list(rolls)
            )
    return None


def _damage(line: Line, at: int, who: Who) -> Adjust:
    cell, units = line.tagged.cells[at], line.scope.wording.vocabulary.units
    unit = next((units[span.value] for span in line.tagged.spans("UNIT") if span.start > at), None)
    track, manners = (unit.track, tuple(filter(None, [unit.manner]))) if unit else (None, ())
    if "DICE" in cell:
        bonus = line.tagged.key(at + 1) in "+-" and line.tagged.has(at + 2, "NUMBER")
        pieces = dice.term(line.tagged.text(at, at + 1 + 2 * bonus))
        return Adjust("damage", who, None, track, pieces, manners)
    return Adjust("damage", who, cell["NUMBER"].value, track, manners=manners)


def helping(line: Line) -> Found:
    """As in "Dagna helps Wren shift the beam", in a game with no move of its own for it."""
    tagged, people = line.tagged, line.people
    at = next(
        (n for n, word in enumerate(tagged.words[:8]) if word.key in ("help", "helps", "assists")),
        0,
    )
    helped = tagged.cells[at + 1].get("NAME") if 0 < at < len(tagged.words) - 3 else None
    own_move = (use := line.scope.wording.use("help")) and use.move
    spans = [s for s in tagged.spans("NAME", "NOMINATIVE") if s.end <= at]
    listed = {n for span in spans for n in range(span.start, span.end)}
    only_names = all(n in listed or tagged.has(n, "JOINT", "DET") for n in range(at))
    if not (helped and spans and only_names) or own_move or line.asking.asked:
        return None
    rest = tagged.rest(helped.end + (tagged.key(helped.end) == "to"))
    deed = f"{tagged.text(helped.start, helped.end)} is going to {rest}"
    reading = line.read(deed, line.scope, line.hints, model=line.model)
    helpers = tuple(dict.fromkeys(people.known(spans, "doer")))

    def helped_in(found: Reading) -> Reading:
        rolls = [replace(one, helpers=helpers) for one in _rolls(found) if one.kind != "attack"]
        return replace(found, actions=list(rolls))

    offered = [one for one in map(helped_in, reading.suggestions) if one.actions]
    reading = replace(helped_in(reading), suggestions=offered)
    return bool(helpers and (reading.actions or offered)) and reading


def with_goal(line: Line, reading: Reading) -> Reading:
    """As in "extended, needs 8 successes"."""
    tagged = line.tagged
    goals = [span.value for span in tagged.spans("NUMBER") if tagged.key(span.end) == "successes"]
    if not (goals and any("extended" in one.manners for one in _rolls(reading))):
        return reading
    return replace(reading, actions=[replace(one, goal=goals[0]) for one in _rolls(reading)])
