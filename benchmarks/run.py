"""Speed and memory, mostly as ratios to a yardstick from the same run: python benchmarks/run.py"""

import itertools
import json
import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen

from icepool import Die
from sqlmodel import Session

from assistant.table import Table
from grammar import reader
from grammar.cast.scope import Scopes
from rules import systems
from saves import engines
from saves.schema import RecordRow

GMTALK = [sys.executable, "-c", "from assistant.cli import main; main()"]
LINE = (
    "Billingsley hauls off and punches the wall golem right in the jaw "
    "with Brash Man of Action, +2 for surprise"
)
PEAK = """
import json, resource, subprocess, sys
subprocess.run(json.loads(sys.argv[1]), stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""
LINES, CHARACTERS = 100_000, 1000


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


def campaign(path):
    with Table(path, seed=1) as table:
        for line in [
            *systems.find("qd").demo.lines,
            "new npc Wall Golem with 900000 stress",
            *["The astrolabe gleams."] * 20,
        ]:
            table.hear(line)
    return path


def grown(small, path):
    """Characters are made by talk; the lines are copies of played ones."""
    shutil.copy(small, path)
    with Table(path) as table:
        for letter in "ABCDEFGHIJKLMNOPQRST"[: CHARACTERS // 50]:
            table.hear(f"add 50 Extra{letter.lower()}ites with Melee 1")
            table.hear(f"the Extra{letter.lower()}ites leave the scene")
        for line in (LINE, "The astrolabe gleams."):
            table.hear(line)
        assert len(table.state.cast) > CHARACTERS
    with closing(sqlite3.connect(path)) as db, db:
        last = db.execute("SELECT max(id) FROM line").fetchone()[0]
        copies = [(number, last - number % 2) for number in range(last + 1, LINES + 1)]
        columns = "text, status, standing, session, scene, time, secret, revises, '{}', '{}'"
        db.executemany(f"INSERT INTO line SELECT ?, {columns} FROM line WHERE id = ?", copies)
        db.executemany(
            "INSERT INTO step SELECT ?1, 0, ?1, json_set(data, '$.id', ?1 || '.0') FROM step "
            "WHERE line = ?2",
            copies,
        )
        db.executemany(
            "INSERT INTO said (rowid, words, who) SELECT ?, words, who FROM said WHERE rowid = ?",
            copies,
        )
    return path


def launch(path):
    """Seconds from starting the program to its first reply."""
    start = time.perf_counter()
    with Popen([*GMTALK, "play", str(path), "--json"], stdin=PIPE, stdout=PIPE) as program:
        program.stdin.write(f"{LINE}\n".encode())
        program.stdin.close()
        assert json.loads(program.stdout.readline())["rolls"]
        return time.perf_counter() - start


def lines(path):
    engine, keys = (
        engines.engine(Path(shutil.copy(path, path.with_name("bare.db"))), writes=True),
        itertools.count(),
    )

    def bare():
        with Session(engine) as session, session.begin():
            session.add_all(
                RecordRow(key=f"k{next(keys)}", data="x" * 200, stamp=0) for _ in range(4)
            )

    with Table(path) as table:
        assert table.hear(LINE).rolls
        pairs = [(timed(table.hear, LINE), timed(bare)) for _ in range(300)]
        times, median = sorted(one for one, _ in pairs), statistics.median(one for one, _ in pairs)
        report(
            "a 20-word line / a bare transaction",
            median,
            statistics.median(one for _, one in pairs),
        )
        report("its p99 / its median", times[296], median)
        long = "/read " + ", and then ".join([LINE] * 3)
        report(
            "reading 66 words / 20 words",
            *medians(15, hearing(table, long), hearing(table, f"/read {LINE}")),
        )


def by_icepool(melee, against):
    """With new dice, since a die remembers its sums and only a first call is wanted."""
    d20, d6 = Die(range(1, 21)), Die(range(1, 7))
    total = d20 + melee @ d6 - against @ d6
    return [total.probability(">=", least) for least in (2, 8, 10, 14, 20)]


def odds(path):
    with Table(path) as table:
        ours, theirs, scopes = 0, 0, Scopes(table.system)
        for melee, against in itertools.product(range(2, 6), range(1, 4)):
            table.hear(f"Ines has Melee {melee}")
            table.hear(f"Lucy has Melee {against}")
            attempt = reader.read("Ines punches Lucy", scopes.of(table.state)).actions[0]
            ours += timed(table.system.odds, table.state, attempt)
            theirs += timed(by_icepool, melee, against)
    report("icepool's first calls / our odds", theirs, ours)


def at_size(small, large):
    report(
        "large / new: launch to first reply",
        *medians(5, lambda: launch(large), lambda: launch(small)),
    )
    with Table(large) as big, Table(small) as new:
        for what, line in (("a line", LINE), ("undo", "/undo"), ("search", "search astrolabe")):
            report(
                f"large / new: {what}",
                *medians(60, hearing(big, line), hearing(new, line)),
            )
        question = "/ask what shines?"
        print(f"the first question at that size: {timed(big.hear, question):.1f} s", flush=True)
        report(
            "large / new: a question", *medians(9, hearing(big, question), hearing(new, question))
        )
    script = small.with_name("script.txt")
    script.write_text(f"{LINE}\nwhat did Lucy say?\n", "utf-8")
    with script.open() as lines:
        print(f"peak memory in play: {peak('play', str(small), stdin=lines)} MB", flush=True)
    for form in ("html", "json"):
        used = peak("export", str(large), "--format", form)
        print(f"peak memory, exporting the large campaign as {form}: {used} MB", flush=True)


def peak(*arguments, **options):
    command = [sys.executable, "-c", PEAK, json.dumps([*GMTALK, *arguments])]
    return int(subprocess.check_output(command, **options))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GMTALK_HOME"] = folder
        new = campaign(Path(folder, "new.db"))
        imports = [sys.executable, "-c", "import lark, prompt_toolkit, sqlmodel"]
        report(
            "launch to first reply / the imports",
            *medians(7, lambda: launch(new), lambda: timed(subprocess.check_call, imports)),
        )
        lines(campaign(Path(folder, "lines.db")))
        odds(campaign(Path(folder, "odds.db")))
        at_size(new, grown(new, Path(folder, "large.db")))
