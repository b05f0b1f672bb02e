"""Reading the log: lines with the steps now in force, in order or by search."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from rules.core.actions import Note
from rules.core.characters import Who
from rules.core.phrasings import Learn
from rules.core.play import Retold, Step
from saves import search
from saves.schema import CONCEALED, LIVE
from saves.trouble import decoding

BATCH = 200
_COLUMNS = "line.id, text, status, session, scene, time, secret, revises"


@dataclass(frozen=True)
class Entry:
    id: int
    text: str
    status: str
    session: int
    scene: int
    time: str
    secret: bool
    revises: int | None
    steps: tuple[Step, ...]
    originals: tuple[Step, ...] = ()  # each step as its own line first wrote it

    @property
    def note(self) -> Note | None:
        actions = [step.action for step in self.steps if not isinstance(step.action, Learn)]
        return actions[0] if len(actions) == 1 and isinstance(actions[0], Note) else None

    @property
    def words(self) -> str:
        """What was said, as it has been mended or reworded since."""
        return self.retold.words or (self.note.text if self.note else self.text)

    @property
    def retold(self) -> Retold:
        return (self.steps[0].retold if self.steps else None) or Retold()

    @property
    def aside(self) -> bool:
        """Whether it is out of character."""
        seems = bool(self.note and (self.note.style == "aside" or self.note.table_talk))
        return seems if self.retold.aside is None else self.retold.aside

    @property
    def struck(self) -> bool:
        return bool(self.steps) and not any(step.action for step in self.steps)


def _searched(entry: Entry) -> list[str]:
    return [*[entry.words] * (not entry.struck), *entry.retold.inserted]


def _step(data: str) -> Step:
    with decoding():
        return Step.from_json(json.loads(data))


class Log:
    """Plain SQL, since an export reads every line and needs no objects kept."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def _rows(self, query: str, *values: object) -> Sequence[Any]:
        return self._connection.exec_driver_sql(query, values).all()

    def _entries(self, rows: Sequence[Any]) -> list[Entry]:
        if not rows:
            return []
        versions = self._rows(
            "SELECT step.line, position, data FROM step JOIN line ON line.id = written_by "
            f"WHERE step.line IN ({', '.join('?' * len(rows))}) AND +standing = ? "
            "ORDER BY step.line, position, written_by",
            *(row[0] for row in rows),
            LIVE,
        )
        newest = {(line, position): data for line, position, data in versions}
        oldest = {(line, position): data for line, position, data in reversed(versions)}
        steps, originals = defaultdict(list), defaultdict(list)
        for (line, position), data in newest.items():
            first = oldest[line, position]
            steps[line].append(_step(data))
            originals[line].append(steps[line][-1] if first is data else _step(first))
        return [
            Entry(
                number,
                text,
                status,
                session,
                scene,
                time,
                next((s.concealed for s in steps[number] if s.concealed is not None), bool(secret)),
                revises,
                tuple(steps[number]),
                tuple(originals[number]),
            )
            for number, text, status, session, scene, time, secret, revises in rows
        ]

    def entries(
        self, first: int = 1, last: int = 2**62, *, backwards: bool = False, batch: int = BATCH
    ) -> Iterator[Entry]:
        """The live lines from `first` to `last`, read a batch at a time."""
        while rows := self._rows(
            f"SELECT {_COLUMNS} FROM line WHERE standing = ? AND id BETWEEN ? AND ? "
            f"ORDER BY id {'DESC' if backwards else 'ASC'} LIMIT ?",
            *(LIVE, first, last, batch),
        ):
            yield from self._entries(rows)
            first, last = (first, rows[-1][0] - 1) if backwards else (rows[-1][0] + 1, last)

    def entry(self, line: int) -> Entry | None:
        return next(self.entries(line, line), None)

    def among(self, lines: Collection[int]) -> list[Entry]:
        places = ", ".join("?" * len(lines))
        query = f"SELECT {_COLUMNS} FROM line WHERE +standing = ? AND id IN ({places})"
        return self._entries(self._rows(query, LIVE, *lines))

    def newest(self) -> Iterator[Entry]:
        return self.entries(backwards=True, batch=10)

    def span(self, session: int | None = None) -> tuple[int, int] | None:
        """The first and last live line of one game session, or of all."""
        within = "+standing = ? AND session = ?" if session else "standing = ?"
        values = (LIVE, session) if session else (LIVE,)
        ends = [
            self._rows(f"SELECT id FROM line WHERE {within} ORDER BY id {order} LIMIT 1", *values)
            for order in ("ASC", "DESC")
        ]
        return (ends[0][0][0], ends[1][0][0]) if ends[0] else None

    def scenes(self, session: int) -> tuple[int, int]:
        query = "SELECT min(scene), max(scene) FROM line WHERE +standing = ? AND session = ?"
        first, last = self._rows(query, LIVE, session)[0]
        return first or 0, last or 0

    def opening(self, session: int, scene: int) -> int | None:
        query = "SELECT id FROM line WHERE session = ? AND scene = ? AND +standing = ? LIMIT 1"
        return next((line for (line,) in self._rows(query, session, scene, LIVE)), None)

    def openings(self, first: int, last: int) -> list[int]:
        """The first line of each game session and scene within a span."""
        query = (
            "SELECT min(id) FROM line WHERE standing = ? AND id BETWEEN ? AND ? GROUP BY "
            "session, scene"
        )
        return sorted(line for (line,) in self._rows(query, LIVE, first, last))

    def written_by(self, line: int) -> list[Step]:
        """The versions of steps that one line wrote: its own, or those that it revised."""
        query = "SELECT data FROM step WHERE written_by = ? ORDER BY line, position"
        return [_step(data) for (data,) in self._rows(query, line)]

    def replaced_by(self, line: int) -> list[Step]:
        """The versions of earlier steps that were in force until one line revised them."""
        query = (
            "SELECT (SELECT data FROM step AS old JOIN line ON line.id = old.written_by "
            "WHERE old.line = new.line AND old.position = new.position AND old.written_by < ?1 "
            "AND +standing = ?2 ORDER BY old.written_by DESC LIMIT 1) "
            "FROM step AS new WHERE written_by = ?1 AND line < ?1"
        )
        return [_step(data) for (data,) in self._rows(query, line, LIVE)]

    def earliest_changed(self, since: int) -> int | None:
        """The first line that any later than `since` has revised, undone or redone."""
        query = (  # undoing a line also takes back what that had revised
            "SELECT min(coalesce(old.revises, old.id)) FROM line AS new "
            "JOIN line AS old ON old.id = new.revises WHERE new.id > ?"
        )
        line: int | None = self._rows(query, since)[0][0]
        return line

    def typed_after(self, line: int, most: int = 3) -> list[str]:
        query = "SELECT text FROM line WHERE id > ? ORDER BY id DESC LIMIT ?"
        return [text for (text,) in reversed(self._rows(query, line, most))]

    def search(
        self, words: Iterable[str] = (), people: Iterable[Who] = (), *, oldest_first: bool = False
    ) -> Iterator[Entry]:
        """Lines that hold every word and concern every person, the newest first."""
        terms = search.phrases(words) + [f"who: c{who.id}" for who in people]
        before, beyond, order = (0, ">", "ASC") if oldest_first else (2**62, "<", "DESC")
        while terms and (
            rows := self._rows(
                f"SELECT {_COLUMNS} FROM said CROSS JOIN line ON line.id = said.rowid WHERE said "
                f"MATCH ? AND said.rowid {beyond} ? AND +standing = ? "
                f"ORDER BY said.rowid {order} LIMIT 11",
                *(" AND ".join(terms), before, LIVE),
            )
        ):
            yield from self._entries(rows)
            before = rows[-1][0]

    def likest(self, words: Iterable[str], most: int) -> list[int]:
        """The lines that best match any of the words."""
        terms = " OR ".join(search.phrases(words))
        query = "SELECT rowid FROM said WHERE said MATCH ? ORDER BY bm25(said, 1, 0) LIMIT ?"
        return [line for (line,) in self._rows(query, terms, most)] if terms else []

    def lines_about(self, people: Iterable[Who]) -> list[int]:
        terms = " OR ".join(f"who: c{who.id}" for who in people)
        query = "SELECT rowid FROM said WHERE said MATCH ?"
        return [line for (line,) in self._rows(query, terms)] if terms else []

    def mentioning(self, phrase: str) -> Iterator[Entry]:
        return self.search([phrase], oldest_first=True)

    def worded_since(self, line: int) -> list[tuple[int, str]]:
        """The words of every later line, and of any that a later line has changed."""
        query = (
            "SELECT rowid, words FROM said WHERE rowid > ?1 UNION ALL "
            "SELECT rowid, words FROM said WHERE ?1 AND rowid IN "
            "(SELECT step.line FROM step WHERE +step.line <= ?1 AND written_by IN "
            "(SELECT id FROM line WHERE id > ?1 UNION SELECT revises FROM line WHERE id > ?1))"
        )
        return [(number, words) for number, words in self._rows(query, line)]

    def concealed(self) -> list[Entry]:
        """The lines that were made secret after they were typed."""
        query = (
            f"SELECT {_COLUMNS} FROM line WHERE +standing = ? AND id IN "
            f"(SELECT line FROM step INDEXED BY step_concealed WHERE {CONCEALED})"
        )
        return [entry for entry in self._entries(self._rows(query, LIVE)) if entry.secret]

    def secrets(self, most: int) -> list[Entry]:
        """The newest first."""
        query = (
            f"SELECT {_COLUMNS} FROM line WHERE secret AND standing = ? ORDER BY id DESC LIMIT ?"
        )
        found = [*self._entries(self._rows(query, LIVE, most)), *self.concealed()]
        by_line = {entry.id: entry for entry in found if entry.secret}
        return [by_line[line] for line in sorted(by_line, reverse=True)[:most]]

    def index(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            who = " ".join({f"c{who.id}" for step in entry.steps for who in step.concerns()})
            self._connection.exec_driver_sql(
                "INSERT OR REPLACE INTO said (rowid, words, who) VALUES (?, ?, ?)",
                (entry.id, search.spaced(" ".join(_searched(entry))), who),
            )
