"""Throwing a contest's dice, and consulting the d6 tables."""

from dataclasses import replace

from rules.core.actions import Attempt, Revisable
from rules.core.dice import Pool, share_out
from rules.core.events import Consulted, Rolled
from rules.core.play import Play
from rules.core.refusal import MOST_NUMBER, Refusal
from rules.qd import book
from rules.qd.book import BOOK, TONES
from rules.qd.contest import Contest
from rules.qd.matching import match

SIMPLE = "simple_"


def throw(play: Play, contest: Contest, prefix: str = "") -> Rolled:
    """The roll, graded as it fell and not yet emitted."""
    attempt, handful, flats = contest.attempt, contest.handful(prefix), contest.flats()
    grade = book.grade_simple if contest.simple else book.grade
    who, flat = contest.roller.who, sum(one.amount for one in flats)
    signed = who != attempt.actor
    if attempt.total is not None:
        if abs(attempt.total) > MOST_NUMBER:
            raise Refusal(f"A total can be {MOST_NUMBER:,} at most.")
        stated = tuple((wanted.name, str(wanted.pool)) for wanted in handful)
        outcome = grade(attempt.total)
        return Rolled(who, attempt.total, outcome, TONES[outcome], stated=stated, signed=signed)
    # On a revision the figures are among the kept dice already, where the pools may have moved.
    if attempt.figures and f"{prefix}d20" not in play.dice.kept:
        totals, spare = share_out(attempt.figures, handful)
        if spare not in (0, flat, *(one.amount for one in flats)):
            pools = " ".join(f"{'+-'[wanted.sign < 0]} {wanted.pool}" for wanted in handful)[2:]
            raise Refusal(f"Those figures do not fit this roll, which throws {pools}.")
        play.dice.given |= totals
    throws = play.dice.throw_together(handful)
    total = sum(one.total * one.sign for one in throws) + flat
    return Rolled(who, total, grade(total), TONES[grade(total)], "", throws, flats, signed=signed)


def simple_roll(play: Play, attempt: Attempt) -> Rolled:
    """A simple roll inside a larger action. Banked effects wait for a roll of their own."""
    contest = match(play.state, attempt)
    rolled = throw(play, contest, SIMPLE)
    label = f"Simple {contest.roller.skill or ''}".rstrip()
    return replace(rolled, label=label)


def consult(
    play: Play, action: Revisable, table: str, pool: str = ""
) -> tuple[int | None, Consulted]:
    """The entry that applies, or None where the GM's or the campaign's words replace it."""
    house, title = play.state.house, BOOK.tables[table].title
    picked, own_words = action.chosen(pool or table), action.chosen("own_words")
    if picked and picked.words:
        return None, Consulted(title, picked.words)
    if own_words and table in ("complication", "awesomeness"):
        return None, Consulted(title, own_words.words)
    thrown = None if picked and picked.number else play.dice.throw(pool or table, Pool.of(1, 6))
    number = thrown.total if thrown else picked.number if picked else None
    if not number or not 1 <= number <= len(BOOK.tables[table].entries):
        raise Refusal(f"The {title.lower()} table has no entry {number}.")
    text = book.entry_text(house, table, number)
    blow = isinstance(action, Attempt) and action.kind == "attack"
    event = Consulted(title, text if blow else text.partition("; a hit ")[0], thrown)
    return None if book.own_entry(house, table, number) else number, event
