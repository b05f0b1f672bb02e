"""Carrying out the closed set of effects that a written game's outcomes can have."""

import re
from dataclasses import dataclass

from rules.core.actions import Adjust, Attempt, Choice
from rules.core.characters import Who
from rules.core.events import Rolled
from rules.core.notation import Piece
from rules.core.play import Play
from rules.core.sheet_events import TrackMoved
from rules.core.story import FOE
from rules.core.system import System
from rules.core.telling import signed
from rules.games import harm, setup, throwing
from rules.games.formulas import NAME, WEAPON, Formula, Values
from rules.games.game import TEMPLATE, Game, Outcome, Result, Results
from rules.games.throwing import Named
from rules.notebook.conditions import Afflict, Cure
from rules.solo.threads import ThreadMoved

THEIRS = ".theirs"  # ends the key of a choice that the other side makes


def key_of(label: str) -> str:
    """Of the choice that a label stands for."""
    return "_".join(["game", *re.findall(r"\w+", label.lower())])


@dataclass
class Effects:
    system: System
    game: Game
    play: Play
    attempt: Attempt
    values: Values
    rolled: int = 0  # how many amounts have needed dice

    def outcome(self, outcome: Outcome) -> None:
        attempt = self.attempt
        picked, swapped = (
            [label for label in among if attempt.chosen(key_of(label))]
            for among in (outcome.choose, outcome.instead)
        )
        if outcome.text:
            self.play.say("text", outcome.text)
        self.carry_out(() if swapped else outcome.effects)
        for label in (*swapped[:1], *picked[: outcome.picks]):
            self.play.say("change", f"Chosen: {label}")
            self.carry_out((outcome.choose | outcome.instead)[label])
        unpicked = [one for one in outcome.choose if one not in picked]
        for label in unpicked * (len(picked) < outcome.picks) + [*outcome.instead] * (not swapped):
            self.play.offer(attempt.actor, Choice(key_of(label)), label)

    def carry_out(self, results: Results, by: Who | None = None) -> None:
        for result in results:
            actor, target = by or self.attempt.actor, self.attempt.target
            kind = result.does in ("heal", "gain", "cure", "forward")
            if result.does in ("progress", "close"):
                self._on_the_thread(result)
            elif not result.on_target or (kind and not target):
                self._on(actor, result)
            elif target:
                self._on(target, result)
            else:
                self.play.remark(
                    f"Nobody in the cast was named, so “{result.written}” is yours to do."
                )

    def _on(self, who: Who, result: Result) -> None:
        play, what = self.play, result.what
        soaked = what in self.game.gauges and self.game.gauges[what].worths
        if result.does in ("condition", "cure"):
            self.system.resolve(play, (Afflict if result.does == "condition" else Cure)(who, what))
        elif result.does == "forward":
            amount = self._amount(result)
            label = f"{signed(amount)} on the next {what or 'roll'}"
            play.grant(who, setup.FORWARD, label, value=amount, skill=what or None, for_scene=False)
        elif what not in play[who].tracks and not (soaked and result.does == "damage"):
            if play[who].pc or result.does == "damage":
                play.remark(
                    f"{who} has no {what or 'track'}, so “{result.written}” is yours to do."
                )
        elif result.does == "set":
            now = play[who].tracks[what].left
            play.emit(TrackMoved(who, what, self._amount(result) - now))
        elif amount := max(0, self._amount(result)):
            lost = result.does in ("damage", "spend")
            harm.adjust(self.game, play, Adjust("damage" if lost else "heal", who, amount, what))

    def _amount(self, result: Result) -> int:
        assert result.amount
        formula = self._armed(result.amount)
        if not formula.rolled:
            return formula.worth(self.values)
        self.rolled += 1
        name = result.does + f"_{self.rolled}" * (self.rolled > 1)
        pieces, hand = formula.filled(self.values), Named(self.play.dice, name)
        throwing.ask(self.play.dice, {name: pieces})
        total, written = hand.roll(pieces)
        label, throws = result.does.title(), tuple(hand.throws)
        self.play.emit(Rolled(None, total, label=label, throws=throws, written=written))
        return total

    def _armed(self, formula: Formula) -> Formula:
        """The weapon that was named, or else the first on the sheet, or else 1."""
        actor = self.play[self.attempt.actor]
        carried = [] if "unarmed" in self.attempt.manners else actor.all_of("weapon")
        weapon = next(iter(self.attempt.invoked("weapon", actor.who) or carried), None)
        first, *rest = (weapon and weapon.dice.pieces) or [
            Piece("n", (weapon and weapon.value) or 1)
        ]
        worth = (first, *(one for part in rest for one in (part, Piece("+"))))
        pieces = (worth if (p.op, p.label) == (NAME, WEAPON) else (p,) for p in formula.pieces)
        return Formula(formula.written, tuple(one for some in pieces for one in some))

    def _on_the_thread(self, result: Result) -> None:
        play, foe, move = self.play, self.attempt.target, self.game.move(self.attempt.move)
        thread = setup.thread_of(play.state, move, self.attempt)
        if not thread and foe and move.thread == FOE and result.does == "progress":
            rank = next((one.name for one in play[foe].all_of(TEMPLATE)), None)
            opened = self.game.progress.thread(foe.name, FOE, rank)
            thread = play.emit(ThreadMoved("open", opened)).thread
        if not thread:
            play.remark(f"No progress is kept for that. {setup.how_to_open(self.game, move)}")
        elif result.does == "close":
            play.emit(ThreadMoved("close", thread))
        else:
            play.emit(ThreadMoved("advance", thread, self._amount(result)))
