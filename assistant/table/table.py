"""The one object that joins grammar, rules and saves: `hear(line)` gives a reply."""

import logging
import os
import secrets
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Self

from assistant import campaigns
from assistant.audience.veil import Veil
from assistant.campaigns import Failure
from assistant.imports import games
from assistant.table import commands, memory, previewing
from assistant.table.pending import Pending
from assistant.table.previewing import Preview
from assistant.table.reply import Reply
from assistant.table.sitting import Sitting
from assistant.text import LONGEST_LINE, harmless
from grammar.games import catalogue, likeness
from grammar.orders import secrecy
from rules import systems
from rules.core.actions import Project
from rules.core.edits import HouseRule
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.system import System
from rules.core.telling import Told
from rules.games.written import Written
from saves import backups
from saves.store import Store
from saves.trouble import StoreError

if TYPE_CHECKING:
    from assistant.table.players.hosting import Host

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
        self.path = path = campaigns.path_of(campaign)
        self.overhear: Callable[[list[Told]], None] = lambda lines: None  # what players do
        self._host: Host | None = None
        try:
            wanted = games.find(system) if system else None
            # An empty file is a new campaign's, unless backups show that it once held one.
            empty = path.is_file() and not path.stat().st_size and not backups.of(path)
            if empty or not path.exists():
                seed = secrets.randbits(63) if seed is None else seed
                self._store = Store.create(
                    path,
                    title=path.stem,
                    system=wanted.name if wanted else systems.DEFAULT,
                    seed=seed,
                )
            else:
                self._store = Store.for_play(path)
        except (Refusal, StoreError, OSError) as error:
            raise Failure(str(error)) from error
        try:
            self._sitting = Sitting(self._store, catalogue.find(self._store.system), self._project)
            self.news: list[Told] = []  # what opening it has changed
            if wanted:
                self._take_up(wanted, str(system))
            if not self.system.title:
                raise Refusal(f"{path.stem} was left before it had its game. Give --system again.")
            if solo and self.system.setting(self.state, "solo") == "off":
                self._sitting.perform("solo on", [HouseRule("setting", "solo", "on")])
        except (Refusal, StoreError) as error:
            self.close()
            raise Failure(str(error)) from error

    def _take_up(self, wanted: System, called: str) -> None:
        now, book = self.system, self.state.rulebook
        if wanted.name != now.name or now.title not in ("", wanted.title):
            raise Refusal(
                f"{self.path.stem} plays {now.title if book.file else now.name}, not "
                f"{wanted.title if book.file else called}. Leave out --system, or use a new name."
            )
        if isinstance(wanted, Written) and wanted.book.file != book.file:
            order = games.adopting(self.state, wanted)
            reply = self._sitting.perform(f"rules: {wanted.title}", [order])
            self.news = reply.lines if book.file else []

    @property
    def system(self) -> System:
        return self._sitting.system

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        if self._host:
            self._host.close()
        self._store.close()

    def _project(self, order: Project) -> Reply:
        from assistant.table.players.hosting import Host

        self._host = self._host or Host(self._sitting, lambda lines: self.overhear(lines))
        return self._host.obey(order)

    @property
    def requests(self) -> list[str]:
        """What players are waiting for the GM to accept or drop, the oldest first."""
        return [one.text for one in self._host.requests] if self._host else []

    @property
    def state(self) -> State:
        return self._store.state

    @property
    def pending(self) -> Pending | None:
        """The question that is open. A suggestion is none, since it waits for nothing."""
        asked = self._sitting.asked
        return asked if asked and asked.kind != "doubt" else None

    @property
    def suggested(self) -> int:
        """How many suggestions can be taken now."""
        asked = self._sitting.asked
        return len(asked.suggested) if asked and asked.kind == "doubt" else 0

    def hear(self, line: str) -> Reply:
        """Reads, resolves and stores one line. It never raises: trouble is a refused reply."""
        with self._sitting.floor:
            reply = self._hear(line)
        if self._host:
            self._host.stir()
        return reply

    def _hear(self, line: str) -> Reply:
        try:
            if len(line) > LONGEST_LINE:
                raise Refusal(
                    f"That line is over the limit of {LONGEST_LINE:,} characters. Split it up."
                )
            line = harmless(line).strip()
            if commands.is_command(line):
                reply = commands.obey(self._sitting, line)
            else:
                reply = self._sitting.talk(line)
        except (Refusal, StoreError, Failure) as refusal:
            reply = Reply.refusal(refusal)
        except Exception as error:
            _log.exception("hearing %r", line)
            reply = Reply.refusal(
                f"gmtalk tripped on that line ({type(error).__name__}), and changed nothing. "
                "Try other words."
            )
        if not reply.secret:
            marked = reply.status in ("asked", "refused") and secrecy.marked(line[:LONGEST_LINE])
            reply.secret = bool(marked) or Veil(self.state).names(reply.text)
        turns = self.state.stage.turns
        reply.turn = self.state[turns.whose].name if turns else None
        return reply

    def set_up(self, lines: Iterable[str]) -> None:
        """Plays lines that the grammar is known to read, with no wait for the model."""
        hearing = self._sitting.hearing
        model, hearing.model = hearing.model, None
        try:
            for reply in map(self.hear, lines):
                if reply.status == "refused":
                    raise Failure(reply.text)
        finally:
            hearing.model = model

    def bring_in(self, file: Path, *, force: bool, agreed: bool = False) -> Reply:
        return self._sitting.bring_in(file, force=force, agreed=agreed)

    def keep_up(self, idle: threading.Event) -> None:
        """For another thread: prepares a game's moves, and the log for questions, while idle."""
        model, cues = self._sitting.hearing.model, self.system.vocabulary(self.state.house).cues
        for _ in likeness.learn(cues, model) if cues and model and model.encoder() else ():
            if not idle.is_set():
                return
        self._sitting.memory.keep_up(self._store, idle)

    def greeting(self) -> list[Told]:
        with self._store.reading() as ledger:
            return memory.greeting(self.system, ledger, self._store.title)

    def history(self, most: int) -> list[str]:
        with self._store.reading() as ledger:
            return [harmless(text) for text in ledger.log.typed_after(0, most)]

    def preview(self, line: str) -> Preview:
        return previewing.preview(self._sitting, line)

    def completions(self, before: str) -> list[tuple[str, int]]:
        return list(previewing.completions(self._sitting.hearing.scopes.of(self.state), before))

    def standing(self) -> tuple[str, str]:
        return previewing.standing(self.system, self.state)
