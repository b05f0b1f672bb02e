"""A whole campaign as JSON, written and read a line at a time. docs/formats.md has the format."""

import json
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, TextIO

from sqlalchemy import insert
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, select

from rules.core.play import Step
from rules.core.records import Json, load
from rules.core.state import State
from saves import files
from saves.ledger import encode
from saves.log import Log
from saves.schema import DROPPED, LIVE, META, UNDONE, CampaignRow, LineRow, RecordRow, StepRow
from saves.store import Store
from saves.trouble import StoreError, Unreadable, decoding

FORMAT, VERSION = "gmtalk campaign", 2
LARGEST_RECORD = 50_000_000
_LINE = {
    "id": int,
    "text": str,
    "status": str,
    "standing": str,
    "session": int,
    "scene": int,
    "time": str,
    "secret": bool,
}


def write(store: Store, progress: Callable[[int], None]) -> Iterator[str]:
    with store.session() as session, decoding():
        campaign, connection = session.get_one(CampaignRow, 1), session.connection()
        head = {name: getattr(campaign, name) for name in ("title", "system", "seed", "created")}
        head["question"] = json.loads(campaign.question or "null")
        records = session.exec(select(RecordRow.key, RecordRow.data).order_by(RecordRow.key))
        state = {key: json.loads(data) for key, data in records if data}
        yield f'{{"format":"{FORMAT}","version":{VERSION},\n"campaign":{encode(head)},\n'
        yield f'"state":{encode(state)},\n"lines":['
        query = select(LineRow, StepRow.data).outerjoin(
            StepRow, col(StepRow.written_by) == LineRow.id
        )
        rows = connection.execute(query.order_by(col(LineRow.id))).mappings()
        for count, (_, versions) in enumerate(groupby(rows, key=lambda row: row["id"])):
            found = list(versions)
            line = {name: found[0][name] for name in (*_LINE, "revises")}
            line |= {name: json.loads(found[0][name]) for name in ("before", "after")}
            steps = [json.loads(row["data"]) for row in found if row["data"]]
            line["steps"] = sorted(steps, key=lambda step: tuple(map(int, step["id"].split("."))))
            yield f"{',' * bool(count)}\n{encode(line)}"
            progress(count + 1)
        yield "\n]}\n"


class _Stream:
    """Just enough of a JSON reader to take the top level, and its long list, piece by piece."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._text, self._at = file, "", 0
        self._decoder = json.JSONDecoder()

    def _more(self) -> bool:
        rest = self._text[self._at :]
        if len(rest) > LARGEST_RECORD:
            raise ValueError("one of its records is malformed, or over 50 MB")
        read = self._file.read(max(1 << 16, len(rest)))
        self._text, self._at = rest + read, 0
        return bool(read)

    def peek(self) -> str:
        while True:
            while self._at < len(self._text) and self._text[self._at] in " \t\r\n\ufeff\x1a\0":
                self._at += 1
            if self._at < len(self._text) or not self._more():
                return self._text[self._at : self._at + 1]

    def expect(self, marks: str) -> str:
        if not (found := self.peek()) or found not in marks:
            raise ValueError(
                f"“{found}” stands where “{marks[0]}” should" if found else "it is cut short"
            )
        self._at += 1
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._at)
                if end < len(self._text):
                    self._at = end
                    return value
            except json.JSONDecodeError as error:
                if not self._more():
                    why = error.msg.removesuffix(" at").removesuffix(" starting")
                    raise ValueError(f"it is cut short or malformed: {why}") from None
                continue
            if not self._more():
                raise ValueError("it is cut short")

    def members(self) -> Iterator[tuple[str, Any]]:
        """Each member of the top object; "lines" comes once for each of its items."""
        self.expect("{")
        while self.peek() != "}":
            key = self.value()
            self.expect(":")
            if key != "lines":
                yield key, self.value()
            else:
                self.expect("[")
                while self.peek() != "]":
                    yield key, self.value()
                    if self.peek() != "]":
                        self.expect(",")
                self.expect("]")
            if self.peek() != "}":
                self.expect(",")
        self.expect("}")
        if self.peek():
            raise ValueError("something follows its end")


def _add_line(session: Session, line: Json) -> None:
    row: Json = {name: load(shape, line[name]) for name, shape in _LINE.items()}
    if row["standing"] not in (LIVE, UNDONE, DROPPED, META):
        raise ValueError(f"line {row['id']} has no known standing")
    revises = None if line["revises"] is None else load(int, line["revises"])
    changes = {name: encode(load(dict, line[name])) for name in ("before", "after")}
    session.connection().execute(insert(LineRow), {**row, **changes, "revises": revises})
    for step in line["steps"]:
        number, position = map(int, step["id"].split("."))
        place = {"line": number, "position": position, "written_by": row["id"]}
        session.connection().execute(insert(StepRow), {**place, "data": encode(step)})


def _check_head(head: Json) -> None:
    if head.get("format", FORMAT) != FORMAT:
        raise ValueError("it is some other kind of JSON")
    if isinstance(version := head.get("version"), int) and version > VERSION:
        raise StoreError(f"a newer gmtalk wrote it, as version {version}; upgrade to read it")


def read(
    file: TextIO,
    path: Path,
    prepare: Callable[[str, Json | None], object],
    progress: Callable[[int], None],
) -> None:
    """Build a new campaign. `prepare` loads the system, and vets the open question."""
    campaign, head, lines = CampaignRow(title="", system="", seed="0", created=""), Json(), 0
    with files.building(path, campaign) as session:
        try:
            with decoding():
                for key, value in _Stream(file).members():
                    if key == "lines":
                        _add_line(session, value)
                        progress(lines := lines + 1)
                    else:
                        head[key] = value
                        _check_head(head)
                if missing := [
                    key for key in ("format", "version", "campaign", "state") if key not in head
                ]:
                    raise ValueError(f"it has no “{missing[0]}”")
                _finish(session, campaign, head, prepare)
        except (Unreadable, IntegrityError, OverflowError, RecursionError) as error:
            why = "a line's number is used twice" if isinstance(error, IntegrityError) else error
            raise StoreError(
                f"it is not a sound gmtalk export ({why}, after {lines} lines)"
            ) from error


def _finish(
    session: Session,
    campaign: CampaignRow,
    head: Json,
    prepare: Callable[[str, Json | None], object],
) -> None:
    given = head["campaign"]
    campaign.title, campaign.system, campaign.created = (
        load(str, given[name]) for name in ("title", "system", "created")
    )
    campaign.seed, campaign.stamp = str(int(given["seed"])), 1
    campaign.question = encode(given["question"]) if given["question"] else None
    prepare(campaign.system, given["question"])
    State().patched(head["state"])
    session.add_all(
        RecordRow(key=key, data=encode(data), stamp=1) for key, data in head["state"].items()
    )
    connection = session.connection()
    for (data,) in connection.execute(select(StepRow.data)):
        Step.from_json(json.loads(data))
    for before, after in connection.execute(select(LineRow.before, LineRow.after)):
        State().patched(json.loads(before)).patched(json.loads(after))
    log = Log(connection)
    log.index(log.entries())
