"""One terminal's use of a campaign: what it has seen, and each line's transactions."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from assistant.campaigns import Failure
from assistant.table import doubting, hindsight, queries, telling
from assistant.table.crossing import Crossing
from assistant.table.hearing import Heard, Hearing
from assistant.table.memory import Memory, recapped, reminders
from assistant.table.pending import Pending
from assistant.table.reply import Reply
from assistant.text import harmless, shortened
from grammar.reading import Reading
from rules.core.actions import Action, Project, Scene
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.system import System
from rules.core.telling import Told
from saves import backups
from saves.ledger import Ledger
from saves.store import Store
from saves.trouble import StoreError

_ANYWAY = re.compile(r"(?i)(?:do it |allow it )?anyway[.!]?")


def _unnote(doubt: Pending, answer: Reply, ledger: Ledger) -> Reply:
    """The line was a question after all, and questions are not logged."""
    ledger.question = None
    doubting.unnote(ledger, doubt)
    return answer


class Sitting:
    def __init__(self, store: Store, system: System, project: Callable[[Project], Reply]) -> None:
        self.store, self._system, self.project = store, system, project
        self.floor = threading.RLock()  # held by whoever is speaking: the GM, or a player
        self.given: dict[str, int] = {}
        self._refused = ""
        self._crossing: Crossing | None = None
        self._previewed: tuple[State, Pending | None, str, Heard] | None = None
        with store.reading() as ledger:
            self._seen, self.asked = ledger.place, Pending.from_json(ledger.question)
        self.hearing = Hearing(lambda: self.system, store.seed)
        self.memory = Memory(lambda: self.system, self.hearing.model)

    @property
    def system(self) -> System:
        """A written game can change from one line to the next."""
        self._system = self._system.under(self.store.state)
        return self._system

    def understand(self, ledger: Ledger, line: str) -> Heard:
        behind = ledger.place != self._seen
        pending = self.asked if behind else Pending.from_json(ledger.question)
        previewed, self._previewed = self._previewed, None
        if previewed and previewed[0] is ledger.state and previewed[1:3] == (pending, line):
            heard = previewed[3]
        else:
            heard = self.hearing.understand(ledger.state, pending, line)
        heard = self._crossing.weighed(self.hearing, heard) if self._crossing else heard
        return hindsight.reconsidered(self.hearing.scopes, ledger, heard) or heard

    def foresee(self, line: str) -> Heard:
        """For a preview. Enter then has only to carry it out."""
        state, asked = self.store.state, self.asked
        self._previewed = (state, asked, line, heard := self.hearing.understand(state, asked, line))
        return heard

    def talk(self, line: str) -> Reply:
        """A bare "anyway" overrules the refusal just given."""
        refused, self._refused = self._refused, ""
        line = f"{refused} anyway" if refused and _ANYWAY.fullmatch(line) else line
        try:
            return self._talk(line)
        except Refusal as refusal:
            self._refused = line * ("“anyway”" in str(refusal))
            raise

    def _talk(self, line: str) -> Reply:
        with self.store.reading() as ledger:
            heard, read_at = self.understand(ledger, line), (ledger.place, ledger.question)
            if (query := heard.query) and not isinstance(query, Project):
                reply = queries.answer(self.memory, ledger, query)
                reply.secret |= heard.reading.secret
                reply.lines += telling.doubts(heard.reading)
                reply.actions = telling.fields(self.system, ledger.state, [query])
        if isinstance(query, Project):
            reply = self.project(query)
        if query:
            taken = heard.about.kind == "doubt"
            return (
                self.write(partial(_unnote, heard.about, reply), looks_back=True)
                if taken
                else reply
            )
        if not line and not heard.answers:
            return Reply()

        def act(ledger: Ledger) -> Reply:
            same = (ledger.place, ledger.question) == read_at
            return self.hearing.act(
                ledger, heard if same else self.understand(ledger, line), self.given
            )

        try:
            reply = self.write(act, looks_back=heard.looks_back)
        except Refusal:
            self.given = {}
            raise
        self.given = self.given if reply.status == "asked" else {}
        if Scene("end_session") in heard.reading.actions:
            with self.store.reading() as ledger:
                reply.lines += recapped(self.system, ledger, ledger.state.stage.session)[1:]
            reply.lines.append(
                Told("remark", "All is saved. “/export night.html” makes a handout.")
            )
        if self.store.state.stage.session > heard.state.stage.session:
            self._back_up(reply)
            with self.store.reading() as ledger:
                due = reminders(ledger)
            reply.lines += due
            reply.secret |= bool(due)
        return reply

    def perform(self, text: str, actions: Sequence[Action]) -> Reply:
        """Logs actions that come from a file or a flag, as if `text` had been typed."""
        about = Pending("question", text)
        return self.write(
            lambda ledger: self.hearing.act(
                ledger, Heard(Reading(list(actions)), about, ledger.state), {}
            )
        )

    def write(
        self, act: Callable[[Ledger], Reply], *, looks_back: bool = False, by_a_player: bool = False
    ) -> Reply:
        with self.store.writing() as ledger:
            crossing = (self._crossing or Crossing.at(ledger)) if by_a_player else None
            news = self._news(ledger)
            if news and looks_back:
                reply = Reply(
                    "refused",
                    [
                        Told(
                            "problem",
                            "Another terminal has played since. "
                            "Look, and say it again if it still holds.",
                        )
                    ],
                )
            else:
                founded = bool(ledger.state.rulebook.file)
                reply = act(ledger)
                if founded and not ledger.state.rulebook.file:  # its first line is its game
                    raise Refusal("There is nothing more to take back.")
            unseen = islice(ledger.log.entries(self._seen[1] + 1, backwards=True), 4 * bool(news))
            reply.secret |= any(entry.secret for entry in unseen)
            last, asked = ledger.place, Pending.from_json(ledger.question)
        self._seen, self.asked, self._crossing = last, asked, crossing
        reply.lines[:0] = news
        return reply

    def _news(self, ledger: Ledger) -> list[Told]:
        generation, seen = self._seen
        if generation != ledger.generation:
            return [Told("remark", "A backup has been restored since your last line.")]
        others = ledger.log.typed_after(seen) if ledger.last_line != seen else []
        return [Told("remark", f"From another terminal: {shortened(t)}") for t in others]

    def bring_in(self, file: Path, *, force: bool, agreed: bool = False) -> Reply:
        """Notes are only shown at first, unless they have been `agreed` to or are forced."""
        from assistant.imports import files, gathering

        if files.is_archive(file):
            raise Failure(
                f"{file} is a whole campaign. Use “gmtalk import” with a new campaign's name."
            )
        with self.store.reading() as ledger:
            state = ledger.state
        text = f"import {harmless(file.resolve().name)}"
        try:
            if files.is_toml(file):
                return self.perform(text, files.from_toml(self.system, state, file, force=force))
            found = gathering.gather(file, state)
            bring = self._offer if found.asks and not (force or agreed) else self.perform
            reply = bring(text, found.actions(state, force=force))
        except Refusal as refusal:
            raise Failure(f"{file}: {refusal} Nothing was imported.") from refusal
        lines = [*([] if agreed else found.told()), *found.besides(reply.lines)]
        return replace(reply, lines=lines, secret=reply.secret or bool(found.notes))

    def _offer(self, text: str, actions: Sequence[Action]) -> Reply:
        def ask(ledger: Ledger) -> Reply:
            if self.asked and self.asked.kind != "doubt":
                raise Refusal("Answer the open question first, or say “cancel”.")
            suggested = (tuple(action.to_json() for action in actions),)
            ledger.question = Pending("doubt", text, suggested=suggested).to_json()
            return Reply("asked", [Told("question", "Import these? Say “yes”, or play on.")])

        return self.write(ask)

    def _back_up(self, reply: Reply) -> None:
        try:
            backups.take(self.store.path, f"session-{self.store.state.stage.session}")
        except StoreError as error:
            reply.lines.append(Told("problem", f"No backup could be made: {error}"))
