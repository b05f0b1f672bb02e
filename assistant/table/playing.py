"""Carrying out one line's actions inside its transaction."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from assistant.audience.veil import Veil
from assistant.table import retelling
from rules.core.actions import (
    Action,
    Adjust,
    Attempt,
    Choice,
    Choose,
    Conceal,
    Correct,
    Mend,
    Note,
    Retell,
    Revisable,
    Strike,
    Undo,
    Unroll,
)
from rules.core.characters import Who
from rules.core.dice import Dice
from rules.core.minding import KEPT_IN_MIND, kept_in_mind
from rules.core.phrasings import Learn
from rules.core.play import Play, Step, line_of
from rules.core.refusal import Refusal
from rules.core.revision import replay, revise
from rules.core.secrets import Hide
from rules.core.sheet_events import Damaged, TrackMoved
from rules.core.state import Deed, Offer, State
from rules.core.story import Record
from rules.core.system import System
from rules.core.telling import Told
from rules.notebook.counters import Count, Recount
from rules.solo import director
from saves.ledger import Ledger


@dataclass
class Done:
    """One action as it came out. After a revision, `step` is the old step resolved anew."""

    action: Action
    step: Step
    preface: list[Told] = field(default_factory=list)
    remarks: list[Told] = field(default_factory=list)
    taken_back: int | None = None


class Playing:
    def __init__(self, system: System, ledger: Ledger, dice: Dice) -> None:
        self.system, self.ledger, self.dice = system, ledger, dice
        self.state = ledger.state
        self.line = ledger.last_line + 1
        self.done: list[Done] = []
        self._written: dict[str, Step] = {}
        self._resolve = partial(director.resolve, system)

    def play(self, actions: Sequence[Action]) -> None:
        for action in director.Director(self.system, self.dice, lambda: self.state).around(actions):
            self._do(action)
            if isinstance(action, Conceal) and (
                line := self.ledger.log.entry(self.done[-1].step.line)
            ):
                self.hide([made for step in line.steps for made in step.makes()], action.secret)

    def learn(self, lessons: Sequence[Action]) -> None:
        for lesson in lessons:
            self._do(lesson)

    def hide(self, records: Sequence[Record], secret: bool = True) -> None:
        veil = Veil(self.state)
        if changing := [one for one in records if not (secret and veil.hides(one))]:
            self._do(Hide(tuple(changing), secret))

    def withdraw(self, line: int) -> None:
        """Takes a line of narration out of the story."""
        entry = self.ledger.log.entry(line) if line else None
        for step in entry.steps if entry and entry.note else ():
            self._written[step.id] = Step(step.id, None)

    def recall(self, people: Iterable[Who]) -> None:
        mentioned = tuple(who for who in people if who.id in self.state.cast)
        self.state = replace(self.state, talk=replace(self.state.talk, mentioned=mentioned))

    def commit(self, text: str, status: str, *, secret: bool, narration: str = "") -> None:
        talk = replace(self.state.talk, dice_position=self.dice.position, narration=narration)
        self.state = replace(self.state, talk=talk)
        self.ledger.append(text, status, list(self._written.values()), self.state, secret=secret)

    def _do(self, action: Action) -> None:
        own = Step(f"{self.line}.{len(self.done)}", action)
        offer = self.system.offer_for(self.state, action) if isinstance(action, Choose) else None
        stated = action.action if isinstance(action, Correct) else action
        self.dice.given |= dict(stated.thrown) if isinstance(stated, Attempt) else {}
        if isinstance(action, Correct):
            done = self._revise(action, action.step, action.action, reroll=action.reroll)
            same = (
                "Rerolled" if action.reroll else "Already rolled" if action.told_as else "Corrected"
            )
            done.preface.append(
                Told("remark", same + ("" if action.reroll else ", with the same dice") + ":")
            )
        elif isinstance(action, Choose) and offer and offer.revises:
            done = self._revise(action, offer.step, self._taken(offer, action))
        elif isinstance(action, Undo):
            own, done = self._scratch(own)
        elif isinstance(action, Recount):
            done = self._recount(action)
        elif isinstance(action, Strike):
            done = self._strike(action)
        elif isinstance(action, Unroll):
            done = self._unroll(action)
        elif isinstance(action, Conceal | Mend | Retell):
            steps, text = retelling.changed(self.ledger.log, self._written, action)
            self._written |= {step.id: step for step in steps}
            done = Done(action, Step(steps[0].id, action), [Told("reading", text)])
        else:
            self.dice.kept = {}
            play = Play(self.state, self.dice, own.id)
            self._resolve(play, action)
            own, self.state = play.finish(action), play.state
            done = Done(action, own)
            self.state = replace(self.state, talk=kept_in_mind(self.state.talk, own))
        self._written[own.id] = own
        self.done.append(done)

    def _steps_from(self, line: int) -> tuple[State, list[Step]]:
        """A state from before a line, and every step since, this line's included."""
        first = min([line, *(step.line for step in self._written.values())])
        start, first = self.ledger.rewound(first)
        steps = {step.id: step for entry in self.ledger.log.entries(first) for step in entry.steps}
        return start, list((steps | self._written).values())

    def _taken(self, offer: Offer, choose: Choose) -> Action:
        entry = self.ledger.log.entry(line_of(offer.step))
        stored = {step.id: step for step in entry.steps} if entry else {}
        action = (stored | self._written)[offer.step].action
        assert isinstance(action, Revisable)
        said, choice = choose.choice or Choice(""), offer.choice
        number = (
            choice.number if choice.number is not None or choice.key != said.key else said.number
        )
        choice = replace(
            choice,
            who=said.who or choice.who,
            skill=said.skill or choice.skill,
            move=said.move or choice.move,
            number=number,
        )
        if offer.needs and not choice.who:
            raise Refusal("Say who gets it, as in “pass it to” and a name.")
        action = action.choosing(choice)
        return (
            replace(action, anyway=True)
            if choose.anyway and isinstance(action, Attempt)
            else action
        )

    def _revise(
        self, order: Action, step_id: str, action: Action | None, *, reroll: bool = False
    ) -> Done:
        start, steps = self._steps_from(line_of(step_id))
        revised = revise(self._resolve, start, steps, step_id, action, self.dice, reroll=reroll)
        for step in (revised.step, *revised.restated):
            self._written[step.id] = step
        talk, was = self.state.talk, self.state
        deeds = [
            deed
            for deed in talk.deeds
            if deed.step != step_id or isinstance(action, Attempt | Adjust)
        ]
        if isinstance(action, Attempt | Adjust):
            deeds = [Deed(step_id, action) if deed.step == step_id else deed for deed in deeds]
            talk = replace(
                talk,
                mentioned=tuple(dict.fromkeys([*action.people(), *talk.mentioned]))[:KEPT_IN_MIND],
            )
        self.state = replace(revised.state, talk=replace(talk, deeds=tuple(deeds)))
        done = Done(order, revised.step)
        for later, why in revised.misfits:
            entry = self.ledger.log.entry(later.line)
            done.remarks.append(
                Told("remark", f"“{entry.text if entry else 'This line'}” stands, but {why}.")
            )
        told = {
            event.who for event in revised.step.events if isinstance(event, Damaged | TrackMoved)
        }
        for key, now in self.state.cast.items():
            old = was.cast.get(key)
            if old and old.tracks != now.tracks and (revised.restated or now.who not in told):
                done.remarks.append(Told("change", f"{now.name} now: {self.system.tracks(now)}"))
        return done

    def _scratch(self, own: Step) -> tuple[Step, Done]:
        """Only narration has followed, so the records from before that line can simply return."""
        scratched: set[int | None] = set()
        lessons: list[Step] = []
        for entry in self.ledger.log.newest():
            taken_back = [step.action.line for step in entry.steps if isinstance(step.action, Undo)]
            scratched.update(taken_back)
            if entry.status == "done" and not taken_back and entry.id not in scratched:
                break
            lessons[:0] = (step for step in entry.steps if isinstance(step.action, Learn))
        else:
            raise Refusal("There is nothing to take back.")
        self.state = replay(self.ledger.before(entry.id), lessons)
        self.dice.position = self.state.talk.dice_position
        for step in self.ledger.log.replaced_by(entry.id):
            self._written[step.id] = step
        for step in entry.steps:
            self._written[step.id] = Step(step.id, None)
        own = replace(own, action=Undo(entry.id))
        return own, Done(
            Undo(), own, [Told("reading", f"Taken back: {entry.text}")], taken_back=entry.id
        )

    def _recount(self, order: Recount) -> Done:
        counted = self.ledger.log.entry(line_of(order.step))
        if not (counted and isinstance(old := counted.steps[0].action, Count)):
            raise Refusal("That count has been taken back. Type it afresh.")
        return self._revise(order, order.step, order.of(old))

    def _strike(self, order: Strike) -> Done:
        entry = self.ledger.log.entry(line_of(order.step))
        assert entry
        for step in reversed(entry.steps):
            done = self._revise(order, step.id, None)
        return replace(done, preface=[Told("reading", f"Taken back: {entry.text}")])

    def _unroll(self, order: Unroll) -> Done:
        deeds = self.state.talk.deeds
        entry = self.ledger.log.entry(line_of(deeds[0].step)) if deeds else None
        if not entry:
            raise Refusal("Nothing has been rolled in this scene.")
        for step in reversed(entry.steps):
            done = self._revise(order, step.id, Note(entry.text) if step.position == 0 else None)
        return replace(done, preface=[Told("reading", f"Now only narration: {entry.text}")])
