"""The prompt in a terminal: how soon it is there, and how soon it echoes a key."""

import os
import statistics
import sys
import time
from contextlib import closing
from pathlib import Path

import pexpect
from timing import GMTALK, LINE, medians, report


def started(command, home):
    settings = {"XDG_CONFIG_HOME": str(home), "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    program = pexpect.spawn(command[0], command[1:], env=os.environ | settings, encoding="utf-8")
    program.delaybeforesend = None
    return program


def first_prompt(command, home):
    start = time.perf_counter()
    with closing(started(command, home)) as program:
        program.expect_exact(">")
        return time.perf_counter() - start


def echoes(program, text):
    """The time that each key takes to appear, typed quickly enough to meet a preview under way."""
    for key in text:
        start = time.perf_counter()
        program.send(key)
        program.expect(key if key != " " else r"[ C]")
        yield time.perf_counter() - start
        program.expect([pexpect.TIMEOUT], timeout=0.06)
        program.buffer = ""


def measure(path):
    ours = [*GMTALK, "play", str(path)]
    theirs = [str(Path(sys.executable).with_name("litecli")), str(path.with_name("lite.db"))]
    jobs = (lambda: first_prompt(ours, path.parent), lambda: first_prompt(theirs, path.parent))
    report("the first prompt / litecli's", *medians(9, *jobs))
    with closing(started(ours, path.parent)) as program:
        program.expect_exact(">")
        time.sleep(6)
        times = sorted(echoes(program, LINE.lower().replace("+", "")))
    print(
        f"a key's echo while previews run: median {statistics.median(times) * 1000:.0f} ms, "
        f"slowest {times[-1] * 1000:.0f} ms",
        flush=True,
    )
