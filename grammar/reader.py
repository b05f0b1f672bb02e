"""A line, in the light of the cast and recent talk, as actions, one question, or narration."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from grammar import talk, unused
from grammar.amounts import arithmetic, banking, rolls
from grammar.cast.scope import Scope
from grammar.deeds import odds
from grammar.dialogue import lead_ins, narration, short_replies, strikes
from grammar.games import named, new_moves, picking, tracks
from grammar.line import Found, Line
from grammar.model import ranking
from grammar.model.opinion import Model
from grammar.notebook import recalling, sentences, stakes, upkeep
from grammar.orders import adventure, closings, denials, fragments, prefixes, secrecy, shelf, solo
from grammar.parsing.tagging import tag
from grammar.reading import Hints, Reading, Unclear
from grammar.sheets import documented, newcomers, sheet_lines
from rules.core.actions import Action, Attempt, BareDice
from rules.core.refusal import Refusal

Stage = Callable[[Line], Found]

# The first stage to find anything has read the line. Closed sentences need no second opinion.
CLOSED: tuple[Stage, ...] = (
    new_moves.read,
    named.percentages,
    named.new_stats,
    named.title,
    lambda line: not line.tagged.long and tracks.read(line),
    lambda line: documented.read(line.tagged, line.people),
    lambda line: None if line.tagged.has(0, "PREFIX") else rolls.read(line.tagged, line.people),
    lambda line: not (line.tagged.long or line.tagged.has(0, "PREFIX")) and adventure.read(line),
    lambda line: not line.tagged.has(0, "PREFIX") and recalling.plainly(line),
    lambda line: not line.tagged.long and sentences.read(line),
    prefixes.order,
    prefixes.jotted,
    lambda line: line.tagged.long and (shelf.read(line) or Reading()),
    short_replies.likelihood,
    short_replies.yes_or_no,
    short_replies.numbered,
    short_replies.named,
    strikes.read,
    shelf.read,
    lambda line: solo.read(line.tagged, line.people),
    lambda line: fragments.read(line.tagged, line.people),
    closings.scene,
    closings.initiative,
    closings.plot,
    stakes.hazard,
    stakes.helping,
    lead_ins.read,
)
OPEN: tuple[Stage, ...] = (
    narration.spoken_by_an_npc,
    lambda line: odds.read(line.asking, line.people),
    lambda line: not line.asking.asked and banking.read(line.tagged, line.people),
    lambda line: not line.asking.asked and sheet_lines.read(line.tagged, line.people),
    newcomers.read,
    talk.read,
    recalling.likely,
)


def read(
    text: str,
    scope: Scope,
    hints: Hints | None = None,
    *,
    forced: bool = False,
    model: Model | None = None,
) -> Reading:
    """`forced` rolls a line that would otherwise be narration."""
    line = Line(tag(text, scope), scope, hints or {}, read, model, forced=forced)
    if marked := prefixes.marked(line):
        return marked
    if reading := closed(line):
        return _finished(line, reading)
    ruled = by_rules(line)
    chosen = picking.settled(line, ruled, ranking.choose(line, ruled))
    chosen = upkeep.noticed(line, adventure.fled(line, chosen))
    return _finished(line, newcomers.retinue(line, chosen))


def closed(line: Line) -> Reading | None:
    try:
        return _first(CLOSED, line) if line.tagged.words else Reading()
    except Unclear as unclear:
        return Reading(question=unclear.question)


def _first(stages: Iterable[Stage], line: Line) -> Reading | None:
    for stage in stages:
        if found := stage(line):
            listed = [found] if isinstance(found, Action) else found
            reading = listed if isinstance(listed, Reading) else Reading(list(listed))
            if denials.cancels(line.tagged, reading.actions):
                return Reading()
            return replace(reading, guesses=reading.guesses or list(line.people.guesses))
    return None


def by_rules(line: Line) -> Reading:
    """What the lexicon and its rules make of an open sentence."""
    try:
        return _first(OPEN, line) or Reading()
    except Unclear as unclear:
        return Reading(question=unclear.question)
    except Refusal as refusal:
        return Reading(refusal=str(refusal))


def _finished(line: Line, reading: Reading) -> Reading:
    tagged = line.tagged
    corrects = any(span.value == "correct" for span in tagged.spans("MARK", "FILLER"))
    if reading.refusal:
        arithmetic.refuse_odd_figures(tagged)
    if reading.question or reading.refusal:
        return replace(reading, corrects=corrects)
    if reading.actions:
        reading = stakes.added(line, reading)
        reading.ignored += [] if reading.sure else unused.in_line(tagged, reading.actions)
    else:
        rolls.refuse_unread(tagged, line.people)
        arithmetic.refuse_odd_figures(tagged)
        note = narration.note(tagged, line.people)
        ordered = any(not isinstance(s.actions[0], Attempt) for s in reading.suggestions[:1])
        note = replace(note, shop_talk=note.shop_talk or (ordered and len(tagged.words) < 9))
        note = replace(note, table_talk=reading.aside and not note.speaker)
        confided = secrecy.confides(tagged.line)
        reading = replace(reading, actions=[note], guesses=[], loosely_marked=confided)
    rolled = any(isinstance(action, Attempt | BareDice) for action in reading.actions)
    return replace(
        reading,
        secret=reading.secret or reading.loosely_marked or (rolled and tagged.marked("secret")),
        corrects=corrects,
    )
