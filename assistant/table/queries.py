"""Answers that change nothing: sheets, odds and rules."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate

from assistant.table import helping, views
from assistant.table.memory import Memory
from assistant.table.reply import Reply
from assistant.text import shortened
from grammar.text import english
from grammar.text.lexicon import lexicon
from grammar.text.words import keys
from rules.core import bare_dice, spreads
from rules.core.actions import (
    Action,
    Attempt,
    BareDice,
    Choose,
    Correct,
    DiceOdds,
    Help,
    Note,
    Odds,
    Query,
    Recall,
    Rule,
    Scene,
    Show,
    Turn,
)
from rules.core.dice import Dice
from rules.core.edits import Create, Edit, Keep
from rules.core.events import Rolled
from rules.core.odds import percent
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import Refusal
from rules.core.roles import Topic
from rules.core.secrets import Hide
from rules.core.state import Offer, State
from rules.core.system import System
from rules.core.telling import Told, columns
from rules.notebook.conditions import Afflict, Cure
from rules.notebook.counters import Count
from rules.notebook.resolving import as_rolled
from rules.notebook.world import Establish
from rules.solo.threads import ClockMove, ThreadMove
from saves.ledger import Ledger

MOST_ROWS, LONGEST_GLOSS = 20, 90
_RECORDED = Edit | Keep | Count | Afflict | Cure | Establish | Hide | ThreadMove | ClockMove
_STAGED = Scene | Turn | Create
_LOOKED_UP = {Recall: "Look it up in the record", Rule: "Look up the rule", Help: "Show help"}


def answer(memory: Memory, ledger: Ledger, query: Query) -> Reply:
    system, state = memory.system, ledger.state
    match query:
        case Show(lore=str(key)):
            return views.lore(state, state.world[key])
        case Show(target=None):
            return views.view(system, state, query.view)
        case Show(target=who) if who:
            return views.sheet(system, state, state[who])
        case Help():
            return helping.on(system, query.question)
        case Recall():
            return memory.recall(ledger, query)
    return of_the_rules(system, state, query)


def of_the_rules(system: System, state: State, query: Query) -> Reply:
    match query:
        case Odds():
            return _odds(system, state, [as_rolled(system, state, one) for one in query.attempts])
        case DiceOdds():
            return _dice_odds(query.rolls)
    assert isinstance(query, Rule)
    return rule(system, state, query.question)


def gloss(system: System, state: State, action: Action, fields: Json) -> str:
    """An action in a few words, before it has been carried out."""
    inner = action.action if isinstance(action, Correct) else action
    if isinstance(inner, Attempt):
        again = "Reroll" if isinstance(action, Correct) and action.reroll else "Correction"
        try:
            return (f"{again}: " if inner is not action else "") + system.preview(
                state, as_rolled(system, state, inner)
            )
        except Refusal:
            pass  # /read reports the reading whether or not the rules allow it
    if isinstance(action, Note):
        return "Narration" if not action.speaker else f"{action.speaker} speaks"
    if looked_up := _LOOKED_UP.get(type(action)):
        return looked_up
    if isinstance(action, Choose) and (offer := _offer(system, state, action)):
        return f"{action.actor}: {offer.label}"
    if isinstance(action, _RECORDED | _STAGED) and (changes := _changes(system, state, action)):
        return shortened(", ".join(changes), LONGEST_GLOSS)
    details = [
        str(value)
        for name, value in fields.items()
        if name != "kind" and not isinstance(value, bool) and (name, value) != ("count", 1)
    ]
    return str(fields["kind"]).capitalize() + (f": {', '.join(details)}" if details else "")


def _offer(system: System, state: State, choose: Choose) -> Offer | None:
    with suppress(Refusal):
        return system.offer_for(state, choose)
    return None


def _changes(system: System, state: State, action: Action) -> list[str]:
    """What it would say of itself, unless that would give away a roll."""
    play = Play(state, Dice(0), "0.0")
    with suppress(Refusal):
        system.resolve(play, action)
    step = play.finish(action)
    rolled = any(isinstance(event, Rolled) for event in step.events)
    return [] if rolled else [told.text for told in step.tell() if told.role != "remark"][:2]


def _odds(system: System, state: State, attempts: Sequence[Attempt]) -> Reply:
    reply = Reply()
    for attempt in attempts:
        chances = system.odds(state, attempt)
        rows = [("", *(one.label for one in chances))] if len(chances) > 1 else []
        rows += [
            (name, *(percent(one.outcomes[name]) for one in chances))
            for name in chances[0].outcomes
        ]
        rows.append(("any success", *(percent(one.success) for one in chances)))
        reply.lines += [Told("reading", f"Odds: {system.preview(state, attempt)}"), *columns(rows)]
        exact = {
            name: f"{one.numerator}/{one.denominator}" for name, one in chances[0].outcomes.items()
        }
        reply.odds = reply.odds or exact
    return reply


def _dice_odds(rolls: Sequence[BareDice]) -> Reply:
    reply = Reply()
    for roll in rolls:
        chances = bare_dice.odds(roll)
        reply.lines.append(Told("reading", f"Odds: {bare_dice.heading(roll)}"))
        if roll.against:
            reply.lines += columns((name, percent(one)) for name, one in chances.items())
        else:
            reply.lines += _totals(chances)
        if bare_dice.explodes(roll):
            depth = f"Counted with each die exploding at most {spreads.DEPTH} times."
            reply.lines.append(Told("remark", depth))
        exact = {name: f"{one.numerator}/{one.denominator}" for name, one in chances.items()}
        reply.odds = reply.odds or exact
    return reply


def _totals(chances: dict[str, Fraction]) -> list[Told]:
    """A long spread is shown at intervals, without its thin ends."""
    at_least = list(accumulate(reversed(chances.values())))[::-1]
    rows = list(zip(chances, chances.values(), at_least, strict=True))
    if len(rows) > MOST_ROWS:
        rows = [row for row in rows if 0.005 < row[2] < 0.995 + row[1]]
        rows = rows[:: len(rows) // MOST_ROWS + 1]
    mean = sum(int(total) * chance for total, chance in chances.items())
    table = [(total, percent(exactly), percent(more)) for total, exactly, more in rows]
    average = Told("remark", f"On average {float(mean):.2f}.")
    return [*columns([("total", "exactly", "or more"), *table]), average]


def _stems(text: str) -> list[set[str]]:
    return [set(english.lemmas(key)) for key in keys(text) if key not in lexicon().classes["small"]]


def _bearing(topic: Topic, asked: list[set[str]]) -> tuple[int, int]:
    """How many of the question's words its names account for, and then its text."""

    def covered(name: str) -> int:
        words = _stems(name)
        return len(words) if all(any(word & said for said in asked) for word in words) else 0

    text = set().union(*_stems(" ".join((*topic.lines, topic.house))))
    names = max(
        3 * covered(topic.title),
        *(2 * covered(word) for word in topic.words),
        0,
    )
    return names + sum(map(bool, map(covered, topic.words))), sum(
        bool(said & text) for said in asked
    )


def rule(system: System, state: State, question: str) -> Reply:
    topics, asked = system.topics(state), _stems(question)
    titled = next((topic for topic in topics if keys(topic.title) == keys(question)), None)
    if (
        not titled
        and asked == [{"move", "moves"}]
        and (moves := system.vocabulary(state.house).moves)
    ):
        return Reply.saying(f"The moves: {', '.join(moves)}.")
    best = titled or max(topics, key=lambda topic: _bearing(topic, asked))
    if not titled and _bearing(best, asked) < (0, 2):
        titles = ", ".join(topic.title for topic in topics if topic.words)
        return Reply.saying(
            f"Nothing in the rules of {system.title} matches that. Ask about: {titles}."
        )
    house = [Told("remark", f"House rule: {best.house}")] if best.house else []
    return Reply(
        lines=[Told("heading", best.title), *(Told("text", line) for line in best.lines), *house]
    )
