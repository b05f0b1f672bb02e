"""A roll with more at stake: damage on a failure, a helper, or a number of successes to reach."""

import re
from dataclasses import replace

from grammar.amounts import dice
from grammar.line import Found, Line
from grammar.parsing.earley import Span
from grammar.parsing.tagged import Tagged
from grammar.reading import Reading
from rules.core.actions import Adjust, Attempt
from rules.core.characters import Who

_MUST = re.compile(
    r"(?i)\b(?:must|ha(?:s|ve) to|needs? to) (?:(?:make|pass|roll|beat|succeed (?:at|on)) )?"
)
_A_CHECK = re.compile(r"(?i)(?<=rolls )an? (?=\w+ \d)|(?<=\d) (?:check|roll|test|save|draw)\b")
_PERIL = re.compile(
    r"(?i)(?:be|is|are|gets?|becomes?|falls?) (?:knocked )?(\w+ed|prone|on fire|asleep)[.!]?"
)
_WITH_HELP = re.compile(
    r"(?i)\bwith [\w .]+['’]s help\b|\b(?:help from|helped by|assisted by) [\w .]+"
)
_SUFFERING = ("take", "suffer", "lose", "eat")


def _rolls(reading: Reading) -> list[Attempt]:
    rolls = [one for one in reading.actions if isinstance(one, Attempt)]
    return rolls if len(rolls) == len(reading.actions) else []


def hazard(line: Line) -> Found:
    """As in "everyone rolls Athletics 10 or takes d6", and "… or is poisoned"."""
    tagged = line.tagged
    if line.asking.asked or not tagged.spans("SKILL", "SHORT", "MOVE", "CALL", "DC"):
        return None
    for at in (at for at in range(1, len(tagged.words)) if tagged.key(at) == "or"):
        near = range(at + 1, min(at + 4, len(tagged.words)))
        verb = next((n for n in near if tagged.words[n].among(*_SUFFERING)), 0)
        hurts, peril = (
            verb and tagged.has(verb + 1, "NUMBER", "DICE"),
            _PERIL.fullmatch(tagged.rest(at + 1)),
        )
        if hurts or peril:
            deed = _A_CHECK.sub("", _MUST.sub("rolls ", tagged.text(0, at))).rstrip(", ")
            reading = line.read(deed, line.scope, line.hints, forced=True)
            rolls = [
                replace(one, peril=peril[1].lower())
                if peril
                else replace(one, hazard=_damage(line, verb + 1, one.actor))
                for one in _rolls(reading)
            ]
            return bool(rolls or reading.question) and replace(
                reading, actions=list(rolls), ignored=[]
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


def _helpers(tagged: Tagged) -> tuple[list[Span], Span | None]:
    """Where the line opens with names, "help", and one more name."""
    verbs = (
        at for at, word in enumerate(tagged.words[:-3]) if word.key in ("help", "helps", "assists")
    )
    at = next(verbs, 0)
    spans = [span for span in tagged.spans("NAME", "NOMINATIVE") if span.end <= at]
    listed = {n for span in spans for n in range(span.start, span.end)}
    only_names = all(n in listed or tagged.has(n, "JOINT", "DET") for n in range(at))
    return spans, tagged.cells[at + 1].get("NAME") if spans and only_names else None


def helping(line: Line) -> Found:
    """As in "Dagna helps Wren shift the beam", in a game with no move of its own for it."""
    tagged, people = line.tagged, line.people
    spans, helped = _helpers(tagged)
    if not helped or _has_a_move_for_it(line) or line.asking.asked:
        return None
    rest = tagged.rest(helped.end + (tagged.key(helped.end) == "to"))
    deed = f"{tagged.text(helped.start, helped.end)} is going to {rest}"
    # That it takes two shows an effort, so the model is asked only if the rules find none.
    reading = line.read(deed, line.scope, line.hints)
    if not _rolls(reading):
        reading = line.read(deed, line.scope, line.hints, model=line.model)
    helpers = tuple(dict.fromkeys(people.known(spans, "doer")))

    def helped_in(found: Reading) -> Reading:
        rolls = [replace(one, helpers=helpers) for one in _rolls(found) if one.kind != "attack"]
        return replace(found, actions=list(rolls))

    offered = [one for one in map(helped_in, reading.suggestions) if one.actions]
    reading = replace(helped_in(reading), suggestions=offered)
    return bool(helpers and (reading.actions or offered)) and reading


def added(line: Line, reading: Reading) -> Reading:
    """As in "extended, needs 8 successes", and "with Dagna's help"."""
    tagged, rolls = line.tagged, _rolls(reading)
    goals = [span.value for span in tagged.spans("NUMBER") if tagged.key(span.end) == "successes"]
    if goals and any("extended" in one.manners for one in rolls):
        rolls = [replace(one, goal=goals[0]) for one in rolls]
    if (said := _WITH_HELP.search(tagged.line)) and not _has_a_move_for_it(line):
        named = (
            s
            for s in tagged.spans("NAME")
            if said.start() < tagged.words[s.start].start < said.end()
        )
        helpers = tuple(dict.fromkeys(line.people.known(named, "doer")))
        rolls = [
            one
            if one.kind == "attack"
            else replace(
                one,
                helpers=tuple(who for who in helpers if who != one.actor),
                target=None if one.target in helpers else one.target,
            )
            for one in rolls
        ]
    return replace(reading, actions=list(rolls)) if rolls else reading


def _has_a_move_for_it(line: Line) -> bool:
    use = line.scope.wording.use("help")
    return bool(use and use.move)
