"""Speed and memory, mostly as ratios to a yardstick from the same run.

OPENBLAS_NUM_THREADS=1 python benchmarks/run.py [prompt release line screen odds size]
"""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from subprocess import PIPE, Popen

import players
import prompt
import release
from icepool import Die
from sqlmodel import Session
from timing import GMTALK, LINE, campaign, grown, hearing, medians, report, timed

from assistant.cli import tune_for_play
from assistant.table import Table
from grammar import reader
from grammar.cast.scope import Scopes
from saves import engines
from saves.schema import RecordRow

PEAK = """
import json, resource, subprocess, sys
subprocess.run(json.loads(sys.argv[1]), stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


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
    tune_for_play()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GMTALK_HOME"] = folder
        new = campaign(Path(folder, "new.db"))
        parts = {
            "prompt": lambda: prompt.measure(new),
            "release": lambda: release.measure(Path(folder)),
            "line": lambda: lines(campaign(Path(folder, "lines.db"))),
            "screen": lambda: players.measure(Path(folder)),
            "odds": lambda: odds(campaign(Path(folder, "odds.db"))),
            "size": lambda: at_size(new, grown(new, Path(folder, "large.db"))),
        }
        for name in sys.argv[1:] or parts:
            parts[name]()
