"""An open campaign file."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Engine
from sqlmodel import Session, select

from rules.core.state import State
from saves import backups, engines, files, migrations
from saves.ledger import Ledger
from saves.schema import CampaignRow, RecordRow
from saves.trouble import Unreadable, damaged, decoding, explained


class Store:
    def __init__(self, path: Path) -> None:
        if (version := files.stored_version(path)) < migrations.version():
            backups.take(path, f"format-{version}")
            migrations.migrate(path)
        self.path = path
        self._writer = engines.engine(path, writes=True)
        self._reader = engines.engine(path, writes=False)
        self._known = (-1, State())
        try:
            with self.session(self._reader) as session:
                campaign = self._campaign(session)
                self.title, self.system = campaign.title, campaign.system
                self.created = campaign.created
                with decoding():
                    self.seed = int(campaign.seed)
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(cls, path: Path, *, title: str, system: str, seed: int) -> "Store":
        campaign = CampaignRow(title=title, system=system, seed=str(seed), created=files.now())
        with files.building(path, campaign):
            pass
        return cls(path)

    def close(self) -> None:
        self._reader.dispose()
        self._writer.dispose()

    @property
    def state(self) -> State:
        """As of the last transaction."""
        return self._known[1]

    @contextmanager
    def session(self, engine: Engine | None = None) -> Iterator[Session]:
        try:
            with explained(self.path), Session(engine or self._reader) as session, session.begin():
                yield session
        except Unreadable as error:
            raise damaged(self.path, error) from error

    @contextmanager
    def reading(self) -> Iterator[Ledger]:
        """A steady view of the campaign, which keeps no writer waiting."""
        with self.session() as session:
            yield self.ledger(session)

    @contextmanager
    def writing(self) -> Iterator[Ledger]:
        """Everything written inside is stored together when the block ends, or not at all."""
        with self.session(self._writer) as session:
            ledger = self.ledger(session)
            yield ledger
            stamp = self._campaign(session).stamp
        self._known = (stamp, ledger.state)

    def _campaign(self, session: Session) -> CampaignRow:
        if campaign := session.get(CampaignRow, 1):
            return campaign
        raise Unreadable("its campaign record is missing")

    def ledger(self, session: Session) -> Ledger:
        campaign = self._campaign(session)
        stamp, state = self._known
        if campaign.stamp != stamp:
            if campaign.stamp < stamp:  # a backup has been restored under us
                stamp, state = -1, State()
            rows = session.exec(
                select(RecordRow.key, RecordRow.data).where(RecordRow.stamp > stamp)
            )
            with decoding():
                state = state.patched({key: json.loads(data or "null") for key, data in rows})
            self._known = (campaign.stamp, state)
        return Ledger(session, campaign, state)
