"""What the benchmarks share: timing by turns, and the campaigns that are timed."""

import shutil
import sqlite3
import statistics
import sys
import time
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path

from assistant.table import Table
from rules import systems

GMTALK = [sys.executable, "-c", "from assistant.cli import main; main()"]
LINE = (
    "Billingsley hauls off and punches the wall golem right in the jaw "
    "with Brash Man of Action, +2 for surprise"
)
LINES, CHARACTERS = 100_000, 1000
STORY = Path(__file__).with_name("recall") / "campaign.txt"


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def hearing(table, line):
    return partial(timed, table.hear, line)


def medians(count, *jobs):
    """Each job returns its time. They take turns, so that a busy moment falls on all alike."""
    times = [[job() for job in jobs] for _ in range(count)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def report(what, value, yardstick):
    print(
        f"{what}: {value * 1000:.1f} ms / {yardstick * 1000:.1f} ms = {value / yardstick:.2f}",
        flush=True,
    )


def set_up():
    golem = "new npc Wall Golem with 900000 stress"
    return [*systems.find("qd").demo.lines, golem, *["The astrolabe gleams."] * 20]


def campaign(path):
    with Table(path, seed=1) as table:
        table.set_up(set_up())
    return path


def grown(small, path):
    """A whole campaign is played into it, and its lines are then repeated."""
    shutil.copy(small, path)
    with Table(path) as table:
        for line in STORY.read_text("utf-8").splitlines():
            table.hear(line)
        for letter in "abcdefghijklmnopqrst"[: CHARACTERS // 50]:
            table.hear(f"add 50 Extra{letter}ites with Melee 1")
            table.hear(f"the Extra{letter}ites leave the scene")
        assert len(table.state.cast) > CHARACTERS
    with closing(sqlite3.connect(path)) as db, db:
        last = db.execute("SELECT max(id) FROM line").fetchone()[0]
        told = "SELECT line FROM step WHERE data LIKE '%\"note\"%' OR data LIKE '%\"attempt\"%'"
        played = f"standing = 'live' AND revises IS NULL AND id IN ({told})"
        lines = [line for (line,) in db.execute(f"SELECT id FROM line WHERE {played}")]
        assert len(lines) > 500
        copies = list(zip(range(last + 1, LINES + 1), cycle(lines)))
        now = db.execute("SELECT session, scene FROM line WHERE id = ?", [last]).fetchone()
        columns = "text, status, standing, {}, {}, time, secret, revises, '{{}}', '{{}}'".format(
            *now
        )
        db.executemany(f"INSERT INTO line SELECT ?, {columns} FROM line WHERE id = ?", copies)
        db.executemany(
            "INSERT INTO step SELECT ?1, 0, ?1, json_set(data, '$.id', ?1 || '.0') FROM step "
            "WHERE line = ?2 AND position = 0 AND written_by = ?2",
            copies,
        )
        db.executemany(
            "INSERT INTO said (rowid, words, who) SELECT ?, words, who FROM said WHERE rowid = ?",
            copies,
        )
    with Table(path) as table:
        table.set_up(["new session", "new scene: The vault"])
        assert table.hear(LINE).rolls
    return path
