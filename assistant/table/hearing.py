"""One line of talk, from its reading to its reply."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from assistant.audience.veil import Veil
from assistant.table import doubting, guiding, queries, secrets, sharing, telling
from assistant.table.pending import Pending
from assistant.table.playing import Playing
from assistant.table.reply import Reply
from grammar import reader
from grammar.cast.scope import Scope, Scopes
from grammar.dialogue import answers
from grammar.dialogue.narration import narrated
from grammar.model import loading
from grammar.orders import prefixes, secrecy
from grammar.reading import Reading
from rules.core.actions import (
    Action,
    Attempt,
    Choose,
    Conceal,
    Correct,
    Note,
    Query,
    Redo,
    Scene,
    Strike,
    Undo,
    Unroll,
)
from rules.core.dice import Dice, ThrowNeeded
from rules.core.edits import Guide
from rules.core.play import Play
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.system import System
from rules.core.telling import Told
from rules.notebook.counters import Recount
from rules.solo.oracle import Oracle
from saves.ledger import Ledger


@dataclass
class Heard:
    """A line as it is understood. `about` is that line, or the one that it answers."""

    reading: Reading
    about: Pending
    state: State  # with anyone that an answer has made
    answers: bool = False
    replaces: int = 0  # an earlier line, which was only this one noted

    @property
    def query(self) -> Query | None:
        action = next(iter(self.reading.actions), None)
        return action if isinstance(action, Query) else None

    @property
    def only_noted(self) -> bool:
        return not self.reading.refusal and all(
            isinstance(action, Note) or (isinstance(action, Oracle) and not action.likelihood)
            for action in self.reading.actions
        )

    @property
    def looks_back(self) -> bool:
        """Whether it depends on what this terminal saw last."""
        backward = Correct | Choose | Undo | Redo | Strike | Unroll | Conceal | Recount
        return self.answers or any(isinstance(action, backward) for action in self.reading.actions)


def _is_play(action: Action) -> bool:
    if isinstance(action, Note):
        return action.style != "aside" and not action.table_talk
    return isinstance(action, Attempt) or (
        isinstance(action, Scene) and action.what in ("start", "fight")
    )


class Hearing:
    def __init__(self, rules: Callable[[], System], seed: int, *, shares: bool = True) -> None:
        """`shares` is whether lines may name the tables that all campaigns share."""
        self._rules, self.seed, self._shares = rules, seed, shares
        self.scopes, self.model = Scopes(rules()), loading.wanted()

    @property
    def system(self) -> System:
        return self._rules()

    def _scope(self, state: State) -> Scope:
        return self.scopes.of(sharing.seen_from(state) if self._shares else state)

    def understand(self, state: State, pending: Pending | None, line: str) -> Heard:
        scope = self._scope(state)
        if pending and pending.kind == "guide":
            if heard := guiding.understand(self.system, scope, pending, line):
                return Heard(*heard, state, answers=True)
        elif pending and pending.kind == "throw":
            if thrown := pending.thrown(line):
                return self._again(state, thrown)
        elif pending and pending.kind == "doubt":
            if taken := doubting.taken(pending, line, scope):
                return Heard(taken, pending, state, answers=True)
        elif pending and (asked := pending.question):
            made = self.scopes.of(self._after(state, pending))
            if answer := answers.answer(asked, line, made):
                preludes = pending.preludes + (
                    (answer.prelude.to_json(),) if answer.prelude else ()
                )
                pending = replace(pending, preludes=preludes)
                if answer.value is None:
                    note = narrated(pending.line, scope)
                    secret = prefixes.is_private(pending.line, scope)
                    return Heard(Reading([note], secret=secret), pending, state, answers=True)
                hints = {**pending.hints, asked.about: answer.value}
                return self._again(state, replace(pending, hints=hints))
        reading = reader.read(line, scope, model=self.model) if line else Reading()
        reading = doubting.unless_misplaced(reading, pending, line, scope)
        return Heard(reading, Pending("question", line), state)

    def _after(self, state: State, pending: Pending) -> State:
        play = Play(state, Dice(self.seed), "0.0")
        for prelude in pending.preludes:
            self.system.resolve(play, Action.from_json(prelude))
        return play.state

    def _again(self, state: State, pending: Pending) -> Heard:
        state = self._after(state, pending)
        if pending.by:
            state = replace(state, house=replace(state.house, me=pending.by.id))
        if pending.suggested:
            reading = doubting.chosen(pending, 0, self.scopes.of(state))
        else:
            scope = self._scope(state)
            reading = reader.read(pending.line, scope, pending.hints, model=self.model)
        if pending.total is not None:
            first = next((one for one in reading.actions if isinstance(one, Attempt)), None)
            if not first:
                raise Refusal(f"Give a number for each: {', '.join(pending.pools)}.")
            reading.actions[reading.actions.index(first)] = replace(first, total=pending.total)
        return Heard(reading, pending, state, answers=True)

    def preview(self, heard: Heard) -> Reply:
        """The reply to /read."""
        reading, state = heard.reading, heard.state
        if reading.question:
            return telling.question(reading.question)
        if reading.refusal:
            return doubting.suggest(self.system, state, reading, Reply.refusal(reading.refusal))
        reply = Reply(
            "noted" if heard.only_noted else "done",
            actions=telling.fields(self.system, state, reading.actions),
            secret=reading.secret,
        )
        for action, fields in zip(reading.actions, reply.actions, strict=True):
            reply.lines.append(Told("reading", queries.gloss(self.system, state, action, fields)))
        reply.lines += telling.doubts(reading)
        return doubting.suggest(self.system, state, reading, reply)

    def act(self, ledger: Ledger, heard: Heard, given: dict[str, int]) -> Reply:
        """Everything that this writes is undone if it raises."""
        with sharing.following(ledger):
            return self._act(ledger, heard, given)

    def _act(self, ledger: Ledger, heard: Heard, given: dict[str, int]) -> Reply:
        waiting = Pending.from_json(ledger.question)
        if heard.reading.refusal:
            if heard.reading.suggestions and not (waiting and waiting.kind != "doubt"):
                ledger.question = doubting.pending(heard.about, heard.reading).to_json()
                return self.preview(heard)
            raise Refusal(heard.reading.refusal)
        ledger.question = None
        if heard.about.kind == "doubt":
            heard.replaces = 0 if doubting.unnote(ledger, heard.about) else heard.about.logged
            # Should real dice be asked for, the line comes back as it was taken.
            chosen = (tuple(one.to_json() for one in heard.reading.actions),)
            heard.about = Pending("question", heard.about.line, suggested=chosen, by=heard.about.by)
        elif waiting and doubting.is_scratched(waiting, heard.reading):
            if doubting.unnote(ledger, waiting):
                told = Told("reading", f"Taken back: {waiting.line}")
                return Reply(lines=[told], actions=[{"kind": "undo"}])
        elif waiting and waiting.kind in ("question", "throw") and not heard.answers:
            if heard.reading.actions == [Undo()]:
                return Reply(
                    lines=[Told("reading", f"Dropped: {waiting.line}")],
                    actions=[{"kind": "undo"}],
                    secret=bool(secrecy.marked(waiting.line)),
                )
            heard.reading.actions = [one for one in heard.reading.actions if one != Undo()]
            self.let_go(ledger, waiting)
            reply = self._carry_out(ledger, heard, given)
            reply.lines.append(Told("remark", "The unanswered line stays in the log as narration."))
            return reply
        return self._carry_out(ledger, heard, given)

    def _carry_out(self, ledger: Ledger, heard: Heard, given: dict[str, int]) -> Reply:
        reading = heard.reading
        if reading.question:
            ledger.question = replace(
                heard.about, kind="question", question=reading.question
            ).to_json()
            return telling.question(reading.question)
        if reading.actions == [Redo()]:
            return redo(self.system, ledger)
        guided = heard.about if heard.about.kind == "guide" else None
        if reading.actions == [Guide()]:
            return guiding.ask(
                self.system, ledger, Pending("guide"), Reply(actions=[{"kind": "guide"}])
            )
        begun = self._begin_a_session(ledger, reading)
        try:
            reply = self._play(ledger, heard, given) if reading.actions else Reply()
        except ThrowNeeded as needed:
            asking = heard.about.throwing(needed.pools)
            ledger.question = asking.to_json()
            reply = self._ask_for_dice(heard, asking)
            return replace(reply, lines=begun + reply.lines)
        reply.lines[:0] = begun
        if reading.chosen_for and not reading.actions:
            reply.lines.append(Told("remark", "Nothing was done."))
        if reading.suggestions:
            ledger.question = doubting.pending(heard.about, reading, ledger.last_line).to_json()
            doubting.suggest(self.system, heard.state, reading, reply)
        return guiding.ask(self.system, ledger, guided, reply) if guided else reply

    def _begin_a_session(self, ledger: Ledger, reading: Reading) -> list[Told]:
        """Prep, chatter and bookkeeping after a session's end still belong to it."""
        state = ledger.state
        plays = any(map(_is_play, reading.actions)) and not reading.secret
        if not (state.stage.ended and plays) or self.system.setting(state, "prep") == "on":
            return []
        playing = Playing(self.system, ledger, Dice(self.seed, state.talk.dice_position))
        playing.play([Scene("session")])
        playing.commit("new session", "done", secret=False)
        return playing.done[0].step.tell()

    def _ask_for_dice(self, heard: Heard, asking: Pending) -> Reply:
        reply = self.preview(heard) if not asking.throws else Reply()
        either = ", or the final total" if len(asking.pools) > 1 and not asking.throws else ""
        what = "their totals on one line" if len(asking.pools) > 1 else "the result"
        text = f"Throw {', '.join(asking.pools)}. Type {what}{either}; “r” rolls for you."
        return replace(reply, status="asked", lines=[*reply.lines, Told("question", text)])

    def let_go(self, ledger: Ledger, waiting: Pending) -> None:
        """A line whose question was ignored stays in the log as narration."""
        playing = Playing(self.system, ledger, Dice(self.seed, ledger.state.talk.dice_position))
        scope = self.scopes.of(ledger.state)
        playing.play([waiting.signed(replace(narrated(waiting.line, scope), about=()))])
        secret = Veil(ledger.state).names(waiting.line) or prefixes.is_private(waiting.line, scope)
        playing.commit(waiting.typed, "noted", secret=secret)

    def _play(self, ledger: Ledger, heard: Heard, given: dict[str, int]) -> Reply:
        reading, about, before = heard.reading, heard.about, ledger.state
        real = self.system.setting(before, "real dice") == "on"
        dice = Dice(
            self.seed, before.talk.dice_position, given, answers=about.throws if real else None
        )
        playing = Playing(self.system, ledger, dice)
        actions = [
            Note(about.line, table_talk=True) if isinstance(a, Oracle) and not a.likelihood else a
            for a in reading.actions
        ]
        actions = list(map(about.signed, actions))
        learns = self.model and not about.by
        lessons = doubting.lessons(ledger, self.scopes.of(before), reading) if learns else ()
        playing.play([*map(Action.from_json, about.preludes), *sharing.handed(actions)])
        playing.learn(lessons)
        why_secret = secrets.settle(ledger, reading, about.line, playing)
        playing.withdraw(heard.replaces)
        if about.by:  # "he" and "she" stay whom the GM last spoke of
            playing.recall(before.talk.mentioned)
        state = playing.state
        noted = heard.only_noted and not about.preludes
        text = next((a.text for a in actions if isinstance(a, Note) and a.style == "narration"), "")
        playing.commit(
            about.typed,
            "noted" if noted else "done",
            secret=reading.secret,
            narration=text if noted and not reading.secret else "",
        )
        reply = (
            Reply("noted", telling.noted(self.system, state, reading))
            if noted
            else telling.outcome(self.system, state, reading, playing.done)
        )
        reply.lines += why_secret + telling.missing_weapons(before, about.line, reading)
        reply.secret = reading.secret or any(map(secrets.is_private, reading.actions))
        reply.actions = telling.fields(self.system, heard.state, reading.actions)
        return reply


def undo(system: System, ledger: Ledger) -> Reply:
    waiting = Pending.from_json(ledger.question)
    ledger.question = None
    entry = ledger.undo()
    if entry is None and not waiting:
        raise Refusal("There is nothing to undo.")
    reply = Reply(
        lines=[Told("reading", f"Undone: {entry.text}" if entry else "The question is dropped.")],
        secret=bool(entry and entry.secret),
        actions=[{"kind": "undo"}],
    )
    return guiding.ask(system, ledger, waiting, reply) if waiting and waiting.pupil else reply


def redo(system: System, ledger: Ledger) -> Reply:
    ledger.question = None
    newest = next(ledger.log.newest(), None)
    if (entry := ledger.redo()) is None:
        if newest and len(newest.steps) == 1 and isinstance(newest.steps[0].action, Undo):
            return undo(system, ledger)
        raise Refusal("There is nothing to redo.")
    return Reply(
        lines=[Told("reading", f"Redone: {entry.text}")],
        actions=[{"kind": "redo"}],
        secret=entry.secret,
    )
