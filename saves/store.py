"""An open campaign file."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Engine
from sqlmodel import Session, select

from rules.core.state import State
from saves import backups, copies, engines, files, migrations, soundness
from saves.ledger import Ledger
from saves.schema import CampaignRow, RecordRow
from saves.trouble import StoreError, Unreadable, damaged, decoding, explained


class Store:
    def __init__(self, path: Path, known_as: Path | None = None) -> None:
        """Opens a file in the present format. `known_as` is the campaign that it is a copy of."""
        self.path = known_as or path
        self.watch: soundness.Watch | None = None
        self._writer = engines.engine(path, writes=True)
        self._reader = engines.engine(path, writes=False)
        self._known = ("", -1, State())
        with self.session() as session:
            campaign = self._campaign(session)
            self.title, self.system = campaign.title, campaign.system
            self.created = campaign.created
            with decoding():
                self.seed = int(campaign.seed)

    @classmethod
    def for_play(cls, path: Path) -> "Store":
        soundness.check_length(path)
        if (version := files.stored_version(path)) < migrations.version():
            soundness.check(path, path)
            backups.take(path, f"format-{version}")
            migrations.migrate(path)
        store = cls(path)
        try:
            store.watch = soundness.Watch(path)
        except StoreError:
            store.close()
            raise
        return store

    @classmethod
    def create(cls, path: Path, *, title: str, system: str, seed: int) -> "Store":
        campaign = CampaignRow(title=title, system=system, seed=str(seed), created=files.now())
        files.create(path, campaign)
        return cls.for_play(path)

    @classmethod
    @contextmanager
    def snapshot(cls, path: Path) -> Iterator["Store"]:
        """For long reads, which hold up no play and change nothing, not even an old format."""
        soundness.check_length(path)
        with copies.snapshot(path) as copy:
            version = files.stored_version(copy, path)
            soundness.check(copy, path)
            if version < migrations.version():
                migrations.migrate(copy)
            with closing(cls(copy, path)) as store:
                yield store

    @classmethod
    def glance(cls, path: Path) -> AbstractContextManager["Store"]:
        """For a short read, which needs no copy unless the file is old or has lost its footing."""
        with suppress(StoreError):
            soundness.check_length(path)
            if files.stored_version(path) == migrations.version():
                return closing(cls(path))
        return cls.snapshot(path)

    def close(self) -> None:
        if self.watch:
            self.watch.stop()
        self._disconnect()

    def _disconnect(self) -> None:
        self._reader.dispose()
        self._writer.dispose()

    @property
    def state(self) -> State:
        """As of the last transaction."""
        return self._known[2]

    @contextmanager
    def session(self, engine: Engine | None = None) -> Iterator[Session]:
        try:
            with explained(self.path), Session(engine or self._reader) as session, session.begin():
                yield session
        except Unreadable as error:
            self._disconnect()
            raise damaged(self.path, error) from error
        except StoreError:
            # A connection made to a read-only file, or to one since replaced, never recovers.
            self._disconnect()
            raise

    @contextmanager
    def reading(self) -> Iterator[Ledger]:
        """A steady view of the campaign. Writers wait for it, so it must be brief."""
        with self.session() as session:
            yield self.ledger(session)

    @contextmanager
    def writing(self) -> Iterator[Ledger]:
        """Everything written inside is stored together when the block ends, or not at all."""
        if self.watch and self.watch.trouble:
            raise self.watch.trouble
        with self.session(self._writer) as session:
            ledger = self.ledger(session)
            yield ledger
            stamp = self._campaign(session).stamp
        self._known = (ledger.generation, stamp, ledger.state)

    def _campaign(self, session: Session) -> CampaignRow:
        if campaign := session.get(CampaignRow, 1):
            return campaign
        raise Unreadable("its campaign record is missing")

    def ledger(self, session: Session) -> Ledger:
        campaign = self._campaign(session)
        generation, stamp, state = self._known
        if generation != campaign.generation or campaign.stamp < stamp:
            stamp, state = -1, State()
        if campaign.stamp != stamp:
            rows = session.exec(
                select(RecordRow.key, RecordRow.data).where(RecordRow.stamp > stamp)
            )
            with decoding():
                state = state.patched({key: json.loads(data or "null") for key, data in rows})
            self._known = (campaign.generation, campaign.stamp, state)
        return Ledger(session, campaign, state)
