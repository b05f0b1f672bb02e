"""Complications and awesomeness: what each entry does, and what it leaves on offer."""

from dataclasses import dataclass, field

from rules.core import turns
from rules.core.actions import Choice
from rules.core.dice import Pool
from rules.core.events import Consulted, Event
from rules.core.play import Play
from rules.core.scenes import Marked
from rules.core.sheet_events import Damaged, TrackMoved
from rules.qd import abilities, banked, book, maneuvers, points
from rules.qd.book import BOOK, HARM, STRESS, SUCCESSES
from rules.qd.contest import Contest
from rules.qd.damage import hurt, suffer
from rules.qd.preludes import inner_attempt, other_skill
from rules.qd.throwing import consult, simple_roll

EXTRA_BONUS = 5


@dataclass
class Verdict:
    """How a roll ends once the choices made about it are counted."""

    outcome: str
    can_rescue: bool = False
    paid: list[str] = field(default_factory=list)
    table: str | None = None
    entry: int | None = None
    events: list[Event] = field(default_factory=list)  # to follow the roll itself

    def landed_on(self, table: str, entry: int) -> bool:
        return (self.table, self.entry) == (table, entry)


def _rescuable(play: Play, contest: Contest, outcome: str) -> bool:
    owned = abilities.of(play.state, contest.roller.character)
    any_miss = outcome not in SUCCESSES and any(one.rescues_any_miss(contest) for one in owned)
    return outcome == "narrow failure" or any_miss


def judge(play: Play, contest: Contest, outcome: str) -> Verdict:
    attempt, verdict = contest.attempt, Verdict(outcome)
    if contest.simple or not contest.roller.character.pc:
        return verdict
    rescue = attempt.chosen("rescue")
    if _rescuable(play, contest, outcome):
        if not rescue:
            return Verdict(outcome, can_rescue=True)
        verdict = Verdict("complication", paid=["miss rescued"])
    at_once = bool(verdict.paid and rescue and (rescue.number or 1) > 1)
    if verdict.outcome == "complication" and (attempt.chosen("buy_off") or at_once):
        return Verdict("success", paid=[*verdict.paid, "complication bought off"])
    verdict.table = {"complication": "complication", "awesome": "awesomeness"}.get(verdict.outcome)
    if verdict.table:
        verdict.entry, event = consult(play, attempt, verdict.table)
        verdict.events.append(event)
    if verdict.table == "complication":
        _may_yet_fail(play, contest, verdict)
    return verdict


def _may_yet_fail(play: Play, contest: Contest, verdict: Verdict) -> None:
    again = contest.attempt.chosen("again")
    if verdict.entry == 4 and again:
        skill = again.skill or other_skill(play, contest.roller)
        rolled = simple_roll(play, inner_attempt(contest.roller.who, skill, None, again.number))
        verdict.events.append(rolled)
        if rolled.outcome == "failure":
            verdict.outcome = "failure"
    elif verdict.entry in (5, 6) and contest.attempt.chosen("refuse"):
        verdict.outcome = "failure"


def offer_remedies(play: Play, contest: Contest, verdict: Verdict) -> None:
    """These come first, so that they are what a bare "spends an AP" takes."""
    who = contest.roller.who
    if verdict.can_rescue:
        resisting = "dodge" if contest.attempt.kind == "attack" else "resist"
        verb = resisting if contest.defending else "succeed"
        play.offer(who, "rescue", f"{verb} with a complication", cost=1, urgent=True)
    elif verdict.table == "complication" and verdict.outcome == "complication":
        play.offer(who, "buy_off", "buy it off", cost=1)


def carry_out(play: Play, contest: Contest, verdict: Verdict) -> None:
    who, attempt = contest.roller.who, contest.attempt
    match verdict.table, verdict.entry:
        case "complication", 2:
            banked.give_flaw(play, who)
        case "complication", 3:
            _extra(play, contest, "problem")
        case "complication", 4 if not attempt.chosen("again"):
            play.offer(who, "again", "make the simple roll")
        case "complication", 5 | 6 if not attempt.chosen("refuse"):
            if accepted := attempt.chosen("accept"):
                play.remark(f"{who} goes through with it. {accepted.words}".rstrip())
            else:
                play.offer(who, "accept", "pay the price" if verdict.entry == 5 else "do it")
                play.offer(who, "refuse", "fail instead")
        case "awesomeness", 2:
            banked.give_merit(play, who)
        case "awesomeness", 3:
            _extra(play, contest, "goody")
        case "awesomeness", 4 if attempt.chosen("bonus_action"):
            turns.reorder(play, "extra", who)
        case "awesomeness", 4 if play.state.house.settings.get("solo") == "on":
            play.emit(Marked(turns.acts_again(play.step)))
        case "awesomeness", 4 if play.state.stage.turns:
            play.offer(who, "bonus_action", "take the bonus action")
        case "awesomeness", 5:
            for number, (name, _) in enumerate(BOOK.tables["awesomeness"].entries, 1):
                if number != verdict.entry:
                    play.offer(who, Choice("awesomeness", number=number), name, minor=True)
        case "awesomeness", 6:
            points.earn(play, who, "awesomeness")


def _extra(play: Play, contest: Contest, table: str) -> None:
    """Extra problems and goodies are ideas, not a d6 table: nothing happens until one is picked."""
    who, house, picked = contest.roller.who, play.state.house, contest.attempt.chosen(table)
    if picked and picked.number:
        text = book.entry_text(house, table, picked.number)
        play.emit(Consulted(BOOK.tables[table].title, text))
        if not book.own_entry(house, table, picked.number):
            (_problem if table == "problem" else _goody)(play, contest, picked)
        return
    in_order = play.state.stage.turns is not None
    fitting = {1: contest.opponent is not None, 3: in_order, 4: in_order or table == "goody"}
    for number, (_, text) in enumerate(BOOK.tables[table].entries, 1):
        if fitting.get(number, True):
            label = book.own_entry(house, table, number) or text
            play.offer(who, Choice(table, number=number), label, minor=True)


def _problem(play: Play, contest: Contest, picked: Choice) -> None:
    who, attempt = contest.roller.who, contest.attempt
    enemy = picked.who or (contest.opponent.who if contest.opponent else None)
    match picked.number:
        case 1 if enemy:
            maneuvers.perform(play, attempt, enemy, who, picked.move)
        case 2 if enemy:
            turns.reorder(play, "extra", enemy)
        case 3:
            turns.reorder(play, "bottom", who)
        case 4:
            turns.reorder(play, "lose", who)
        case 5:
            hurt(play, attempt, who, Pool.of(1, 4), "problem_damage")
        case 6:
            suffer(play, attempt, Damaged(who, 1, (HARM,)))
        case 7:
            play.grant(who, "flat", f"−{EXTRA_BONUS} on the next roll", value=-EXTRA_BONUS)


def _goody(play: Play, contest: Contest, picked: Choice) -> None:
    who = contest.roller.who
    match picked.number:
        case 1 if contest.opponent:
            maneuvers.perform(play, contest.attempt, who, contest.opponent.who, picked.move)
        case 2 if picked.who:
            turns.reorder(play, "extra", picked.who)
        case 3:
            turns.reorder(play, "top", who)
        case 4:
            play.emit(TrackMoved(who, STRESS, 2))
        case 5:
            points.earn(play, who, "extra goodies")
        case 6:
            play.grant(who, "flat", f"+{EXTRA_BONUS} on the next roll", value=EXTRA_BONUS)
