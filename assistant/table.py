"""The one object that joins grammar, rules and saves: `hear(line)` gives a reply."""

import logging
import os
import secrets
from collections.abc import Callable, Sequence
from typing import Self

from assistant import campaigns, commands, queries, telling
from assistant.campaigns import Failure
from assistant.hearing import Heard, Hearing
from assistant.pending import Pending
from assistant.reply import Reply
from assistant.text import LONGEST_LINE, harmless
from grammar.reading import Reading
from rules import systems
from rules.core.actions import Action, Scene
from rules.core.edits import HouseRule
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.telling import Told
from saves import backups
from saves.ledger import Ledger
from saves.store import Store
from saves.trouble import StoreError

_log = logging.getLogger("gmtalk")
_log.addHandler(logging.NullHandler())


class Table:
    """An open campaign. It is created if it is missing, with `system` and `seed`."""

    def __init__(
        self,
        campaign: str | os.PathLike[str],
        *,
        system: str | None = None,
        seed: int | None = None,
        solo: bool = False,
    ) -> None:
        path = campaigns.path_of(campaign)
        try:
            wanted = systems.find(system) if system else None
            # An empty file is a new campaign's, unless backups show that it once held one.
            empty = path.is_file() and not path.stat().st_size and not backups.of(path)
            self.is_new = empty or not path.exists()
            if self.is_new:
                seed = secrets.randbits(63) if seed is None else seed
                self.store = Store.create(
                    path, title=path.stem, system=system or systems.DEFAULT, seed=seed
                )
            else:
                self.store = Store(path)
        except (Refusal, StoreError, OSError) as error:
            raise Failure(str(error)) from error
        try:
            self.system = systems.find(self.store.system)
            if wanted and wanted is not self.system:
                raise Refusal(
                    f"{path.stem} plays {self.system.name}, not {system}. "
                    "Leave out --system, or use a new name."
                )
            self.hearing = Hearing(self.system, self.store.seed)
            self.given: dict[str, int] = {}
            with self.store.reading() as ledger:
                self._seen, self._asked = ledger.last_line, Pending.from_json(ledger.question)
            if solo and self.system.setting(self.state, "solo") == "off":
                self.perform("solo on", [HouseRule("setting", "solo", "on")])
        except (Refusal, StoreError) as error:
            self.close()
            raise Failure(str(error)) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    @property
    def state(self) -> State:
        return self.store.state

    @property
    def pending(self) -> Pending | None:
        return self._asked

    def hear(self, line: str) -> Reply:
        """Reads, resolves and stores one line. It never raises: trouble is a refused reply."""
        try:
            if len(line) > LONGEST_LINE:
                raise Refusal(
                    f"That line is over the limit of {LONGEST_LINE:,} characters. Split it up."
                )
            line = harmless(line).strip()
            reply = commands.obey(self, line) if commands.is_command(line) else self.talk(line)
        except (Refusal, StoreError, Failure) as refusal:
            reply = Reply.refusal(refusal)
        except Exception as error:
            _log.exception("hearing %r", line)
            reply = Reply.refusal(
                f"gmtalk tripped on that line ({type(error).__name__}), and changed nothing. "
                "Try other words."
            )
        turns = self.state.stage.turns
        reply.turn = self.state[turns.whose].name if turns else None
        return reply

    def understand(self, ledger: Ledger, line: str) -> Heard:
        behind = ledger.last_line != self._seen
        pending = self._asked if behind else Pending.from_json(ledger.question)
        heard = self.hearing.understand(ledger.state, pending, line)
        return self.hearing.reconsidered(ledger, heard) or heard

    def talk(self, line: str) -> Reply:
        with self.store.reading() as ledger:
            heard, read_at = self.understand(ledger, line), (ledger.last_line, ledger.question)
            if query := heard.query:
                reply = queries.answer(self.system, ledger, query)
                reply.lines += telling.doubts(heard.reading)
                reply.actions = telling.fields(self.system, ledger.state, [query])
                return reply
        if not line and not heard.answers:
            return Reply()

        def act(ledger: Ledger) -> Reply:
            same = (ledger.last_line, ledger.question) == read_at
            return self.hearing.act(
                ledger, heard if same else self.understand(ledger, line), self.given
            )

        try:
            reply = self.write(act, looks_back=heard.looks_back)
        except Refusal:
            self.given = {}
            raise
        self.given = self.given if reply.status == "asked" else {}
        if any(
            isinstance(action, Scene) and action.what == "session"
            for action in heard.reading.actions
        ):
            self._back_up(reply)
        return reply

    def perform(self, text: str, actions: Sequence[Action]) -> Reply:
        """Logs actions that come from a file or a flag, as if `text` had been typed."""
        about = Pending("question", text)
        return self.write(
            lambda ledger: self.hearing.act(
                ledger, Heard(Reading(list(actions)), about, ledger.state), {}
            )
        )

    def write(self, act: Callable[[Ledger], Reply], *, looks_back: bool = False) -> Reply:
        with self.store.writing() as ledger:
            others = ledger.log.typed_after(self._seen) if ledger.last_line != self._seen else []
            news = [
                Told("remark", f"From another terminal: {telling.shortened(text)}")
                for text in others
            ]
            if others and looks_back:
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
                reply = act(ledger)
            last, asked = ledger.last_line, Pending.from_json(ledger.question)
        self._seen, self._asked = last, asked
        reply.lines[:0] = news
        return reply

    def _back_up(self, reply: Reply) -> None:
        try:
            backups.take(self.store.path, f"session-{self.state.stage.session}")
        except StoreError as error:
            reply.lines.append(Told("problem", f"No backup could be made: {error}"))
