"""Recaps, briefings and greetings, and the way to the rest of what the campaign remembers."""

import threading
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import TYPE_CHECKING

from assistant.audience.veil import Veil
from assistant.audience.view import Options, View
from assistant.audience.world import is_played
from assistant.memory import recap, searching
from assistant.memory.gists import gist
from assistant.table import telling, views
from assistant.table.pending import Pending
from assistant.table.reply import Reply
from grammar.model.loading import Loader
from grammar.orders import secrecy
from rules.core.actions import Recall
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.system import System
from rules.core.telling import Told, listed
from rules.notebook import world
from saves.ledger import Ledger
from saves.store import Store

if TYPE_CHECKING:
    from assistant.memory.index import Index

SHOWN = 10
NEW_SESSION_AFTER = timedelta(hours=6)
# Lines that a question may wait for the encoder to learn, at the prompt and in piped play.
WORTH_A_WAIT, WORTH_A_SCRIPT_S_WAIT, AT_A_TIME = 12, 3000, 4


class Memory:
    def __init__(self, rules: Callable[[], System], model: Loader | None) -> None:
        self._rules, self._model = rules, model
        self._index: Index | None = None
        self._opening = threading.Lock()

    @property
    def system(self) -> System:
        return self._rules()

    def _indexed(self, ledger: Ledger) -> "Index | None":
        with self._opening:
            if not self._index and self._model and (encoder := self._model.encoder()):
                from assistant.memory.index import Index

                self._index = Index(encoder)
        if self._index:
            self._index.note(ledger)
        return self._index

    def keep_up(self, store: Store, idle: threading.Event) -> None:
        """Learns the log, a little at a time, for as long as nobody is typing."""
        with store.reading() as ledger:
            index = self._indexed(ledger)
        while index and index.waiting and idle.is_set():
            index.learn(AT_A_TIME)

    def recall(self, ledger: Ledger, query: Recall) -> Reply:
        if query.what == "recap":
            return Reply(lines=recapped(self.system, ledger, query.session))
        if query.what == "briefing":
            return Reply(lines=briefing(self.system, ledger), secret=True)
        index = self._indexed(ledger) if query.what == "question" else None
        if index and self._model:
            index.learn(WORTH_A_WAIT if self._model.at_the_prompt else WORTH_A_SCRIPT_S_WAIT)
        lines, secret = searching.recall(ledger, query, index)
        if self.system.setting(ledger.state, "solo") == "on" and lines[0].role == "remark":
            lines.append(Told("remark", "Put “oracle:” before a question to have it made up."))
        if index and index.waiting:
            note = f"{len(index.waiting):,} older lines are so far searched by their words alone."
            lines.append(Told("remark", note))
        return Reply(lines=lines, secret=secret)


def _open_matters(system: System, state: State) -> list[Told]:
    """Of the players' own state, without enemies' numbers."""
    party = state.party()
    hurt = [
        one
        for one in party
        if one.out or any(t.vital and t.left < t.most for t in system.gauges(one).values())
    ]
    lines = [
        Told("text", f"Hurt: {one.name} ({', '.join([system.tracks(one), *views.standing(one)])})")
        for one in hurt
    ]
    lines += [Told("text", f"{one.name}: {e.label}") for one in party for e in one.effects]
    lines += views.story(system, state)
    if turns := state.stage.turns:
        lines.append(Told("text", f"{state[turns.whose].name} is up."))
    owners = {one.who for one in party}
    steps = {offer.step for offer in state.stage.offers if offer.step and offer.owner in owners}
    return lines + telling.offers(system, state, steps)


def greeting(system: System, ledger: Ledger, title: str) -> list[Told]:
    lines = [Told("heading", f"{title} · {system.title}")]
    if not ledger.state.cast:
        first = system.examples["characters"][0]
        advice = f"Make someone, as in “{first}”, or say “new pc” to be guided. “help” shows more."
        return [*lines, Told("text", advice)]
    last, ended = next(ledger.log.newest(), None), ledger.state.stage.ended
    later = last and datetime.now(UTC) - datetime.fromisoformat(last.time) > NEW_SESSION_AFTER
    lines += briefing(system, ledger) if later or ended else _welcome(View(system, ledger))
    if system.setting(ledger.state, "prep") == "on":
        lines.append(
            Told("offer", "Prep mode is on, so all that you type is private. “end prep” ends it.")
        )
    if later and not ended:
        advice = "It has been a while. Say “new session” if this is another game night."
        lines.append(Told("offer", advice))
    if (waiting := Pending.from_json(ledger.question)) and waiting.kind != "doubt":
        secret = secrecy.marked(waiting.line) or Veil(ledger.state).names(waiting.line)
        about = "a secret line" if secret else waiting.line or "a new PC"
        lines.append(Told("offer", f"Still waiting for an answer about: {about}"))
    return lines


def _welcome(view: View) -> list[Told]:
    """The short recap on reopening."""
    state = view.now()
    lines = [Told("heading", views.where(state))]
    if here := [one.name for one in state.here()]:
        others = ["others"] * (len(here) > SHOWN)
        lines.append(Told("text", f"Here: {listed(here[:SHOWN] + others)}"))
    told = (entry for entry in view.newest(50) if entry.steps and not entry.struck)
    lines += [Told("text", f"Last: {gist(entry)}") for entry in islice(told, 1)]
    return lines + _open_matters(view.system, state)


def _last_night(ledger: Ledger) -> int:
    now, span = ledger.state.stage.session, ledger.log.span(ledger.state.stage.session)
    return now - (now > 1 and (not span or span[1] - span[0] < 3))


def recapped(system: System, ledger: Ledger, session: int | None) -> list[Told]:
    now = ledger.state.stage.session
    if session is not None and not 1 <= session <= now:
        raise Refusal(f"There is no session {session}; this is session {now}.")
    view = View(system, ledger, Options(session or _last_night(ledger)))
    return recap.told(view) + (_open_matters(system, view.now()) if session in (None, now) else [])


def briefing(system: System, ledger: Ledger) -> list[Told]:
    """The recap, and what only the GM knows."""
    state, veil = ledger.state, Veil.over(ledger)
    secrets = [one for one in searching.kept_secret(ledger) if one.note][:SHOWN]
    unfound = (one for one in state.world.values() if one.kind == "clue")
    loose = [f"{one.name} (hidden)" for one in state.cast.values() if one.hidden]
    loose += [f"{one.name} (not found)" for one in unfound if not is_played(ledger, veil, one)]
    loose += [
        f"{one.name} (at large)"
        for one in state.cast.values()
        if one.played
        and not (one.present or one.ally or one.out or one.retired or one.name[-1].isdigit())
    ]
    rows = {"Loose ends": ", ".join(loose[-2 * SHOWN :]), "Debts": "; ".join(_debts(system, state))}
    private = [*(Told("text", f"Secret: {gist(one)}") for one in secrets[::-1]), *system.rows(rows)]
    public = recap.told(View(system, ledger, Options(_last_night(ledger))))
    rest = [*private, *_open_matters(system, state)]
    return [*public, *[Told("heading", "For the GM only")] * bool(rest), *rest]


def reminders(ledger: Ledger) -> list[Told]:
    """Those that the last session left for this one."""
    lately = (one for one in ledger.log.secrets(10 * SHOWN) if one.note and not one.retold.struck)
    left = (one for one in lately if one.session == ledger.state.stage.session - 1)
    asked = [one for one in left if one.text.lower().startswith(("remind", "todo"))]
    return [Told("offer", f"Reminder: {one.words}") for one in reversed(asked)]


def _debts(system: System, state: State) -> Iterator[str]:
    for one in state.cast.values():
        purse = {name: track.left for name, track in one.tracks.items() if name == system.purse}
        yield from (
            f"{one.name} owes {-n} {name}" for name, n in (one.counters | purse).items() if n < 0
        )
        yield from (f"{one.name} {note}" for note in one.notes if note.startswith("owes"))
    for lore in state.world.values():
        owed = (
            words
            for tie, key, words in world.ties(state, lore.id)
            if tie.relation == "owes" and key == lore.id
        )
        yield from owed if any(tie.relation == "owes" for tie in lore.ties) else ()
