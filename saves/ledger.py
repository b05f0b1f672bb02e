"""One transaction on a campaign: its state, and the ways that a line can change it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import insert
from sqlmodel import Session, col, func, select, update

from rules.core.play import Step
from rules.core.records import Json
from rules.core.state import State
from saves.files import now
from saves.log import Entry, Log
from saves.schema import DROPPED, LIVE, META, UNDONE, CampaignRow, LineRow, RecordRow, StepRow
from saves.trouble import decoding

_NEW_LINE = insert(LineRow)
_NEW_STEP = insert(StepRow)
_PUT_RECORD = insert(RecordRow).prefix_with("OR REPLACE")
_LAST_LINE = select(func.max(LineRow.id))
_END_REDO = update(LineRow).where(col(LineRow.standing) == UNDONE).values(standing=DROPPED)


def encode(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


class Ledger:
    def __init__(self, session: Session, campaign: CampaignRow, state: State) -> None:
        self._session = session
        self._campaign = campaign
        self._connection = session.connection()
        self.state, self.generation = state, campaign.generation
        self.log = Log(self._connection)
        self.last_line: int = self._connection.scalar(_LAST_LINE) or 0

    @property
    def place(self) -> tuple[str, int]:
        """Differs after any line played elsewhere, and after a restore."""
        return self.generation, self.last_line

    @property
    def question(self) -> Json | None:
        """The open question. It is no part of the state, so undo never brings one back."""
        with decoding():
            asked: Json | None = json.loads(self._campaign.question or "null")
        return asked

    @question.setter
    def question(self, asked: Json | None) -> None:
        self._campaign.question = encode(asked) if asked else None

    def append(
        self, text: str, status: str, steps: Sequence[Step], state: State, *, secret: bool = False
    ) -> None:
        """Log a line. `steps` are its own, and new versions of any that it revised."""
        number = self.last_line + 1
        changes = list(state.differences(self.state))
        revised = sorted({step.line for step in steps} - {number})
        before = {key: old for key, old, _ in changes}
        after = {key: new for key, _, new in changes}
        self._connection.execute(_END_REDO)
        row = self._add_line(
            text,
            state,
            status=status,
            standing=LIVE,
            secret=secret,
            revises=min(revised, default=None),
            before=encode(before),
            after=encode(after),
        )
        for step in steps:
            place = {"line": step.line, "position": step.position, "written_by": number}
            self._connection.execute(_NEW_STEP, {**place, "data": encode(step.to_json())})
        self._put(after)
        self.state = state
        own = tuple(step for step in steps if step.line == number)
        entry = Entry(number, text, status, row["session"], row["scene"], "", secret, None, own)
        self.log.index([entry])
        self._index_again(revised)

    def undo(self) -> Entry | None:
        """Take back the last live line, and return it."""
        query = select(LineRow).where(LineRow.standing == LIVE).order_by(col(LineRow.id).desc())
        return self._flip(self._session.exec(query.limit(1)).first(), undo=True)

    def redo(self) -> Entry | None:
        query = select(LineRow).where(LineRow.standing == UNDONE).order_by(col(LineRow.id))
        return self._flip(self._session.exec(query.limit(1)).first(), undo=False)

    def _flip(self, line: LineRow | None, *, undo: bool) -> Entry | None:
        if not line:
            return None
        undone = self.log.entry(line.id)
        line.standing = UNDONE if undo else LIVE
        self._session.flush()
        with decoding():
            records = json.loads(line.before if undo else line.after)
            self.state = self.state.patched(records)
        self._put(records)
        text = "/undo" if undo else "/redo"
        self._add_line(text, self.state, status="done", standing=META, revises=line.id)
        if line.revises:
            self._index_again(sorted({step.line for step in self.log.written_by(line.id)}))
        return undone or self.log.entry(line.id)

    def before(self, line: int) -> State:
        """The present state, with the records that one line changed put back."""
        with decoding():
            records = json.loads(self._session.get_one(LineRow, line).before)
            return self.state.patched(records)

    def rewound(self, line: int) -> tuple[State, int]:
        """A state from before `line` that later steps can be replayed on, and its first line.

        A later line may have revised one before `line`, and then the rewind must reach that too.
        """
        records: dict[str, Json | None] = {}
        query = select(LineRow.id, LineRow.revises, LineRow.before).where(LineRow.standing == LIVE)
        with self._connection.execute(query.order_by(col(LineRow.id).desc())) as rows, decoding():
            for number, revises, before in rows:
                if number < line:
                    break
                line = min(line, revises or line)
                records |= json.loads(before)
            return self.state.patched(records), line

    def _add_line(self, text: str, state: State, **fields: Any) -> Json:
        self.last_line += 1
        stage = state.stage
        row = {"id": self.last_line, "text": text, "session": stage.session, "scene": stage.scene}
        self._connection.execute(_NEW_LINE, {**row, "time": now(), **fields})
        return row

    def _put(self, records: Mapping[str, Json | None]) -> None:
        stamp = self._campaign.stamp + 1
        self._campaign.stamp = stamp
        rows = [{"key": k, "data": v and encode(v), "stamp": stamp} for k, v in records.items()]
        if rows:
            self._connection.execute(_PUT_RECORD, rows)

    def _index_again(self, lines: Sequence[int]) -> None:
        self.log.index(filter(None, map(self.log.entry, lines)))
