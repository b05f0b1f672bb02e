"""Lines of about 20 words, beside the first release, which had no model."""

import io
import json
import os
import subprocess
import sys
import tarfile
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from pathlib import Path

from timing import LINE, medians, report, set_up, timed

RELEASE, PROJECT = "47281ca", Path(__file__).parent.parent
OTHERS = [
    "Ines waits until Lucy has turned her back and then tries to slip quietly along the rail "
    "towards the crate",
    "The ferry groans against the current and somewhere out in the fog a bell buoy begins to toll "
    "very slowly",
    "Billingsley vaults over the coil of rope, plants his feet and swings a wild haymaker at the "
    "wall golem's head",
    "Ines smiles at Lucy and tries to convince her that the two of them were sent by the harbour "
    "office",
]


def playing(source, campaign):
    main = "from assistant.cli import main; main()"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", main, "play", str(campaign), "--json", "--seed", "1"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(source)},
        text=True,
    )


def say(program, lines):
    print(next(lines), file=program.stdin, flush=True)
    assert json.loads(program.stdout.readline())["status"] in ("done", "noted")


def measure(folder):
    archive = subprocess.check_output(["git", "-C", PROJECT, "archive", RELEASE])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / "old", filter="data")
    with ExitStack() as running:
        programs = [
            running.enter_context(playing(source, folder / f"release-{number}.db"))
            for number, source in enumerate((PROJECT, folder / "old"))
        ]
        for line in [*set_up(), LINE, *OTHERS]:
            for program in programs:
                say(program, iter([line]))
        for what, lines in (("a 20-word attack", [LINE]), ("four other such lines", OTHERS)):
            jobs = (partial(timed, say, program, cycle(lines)) for program in programs)
            report(f"{what} / the first release", *medians(200, *jobs))
