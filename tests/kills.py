"""Kills a playing gmtalk at random moments, and checks the file and a copy of it alone.

python -m tests.kills 200
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from assistant import upkeep
from assistant.table import Table

GMTALK = [sys.executable, "-c", "from assistant.cli import main; main()"]


def run(kills, path):
    chance, answered = random.Random(kills), 0
    with Table(path) as table:
        table.hear("new npc Wall with 1000000 stress")
    for _ in range(kills):
        command = [*GMTALK, "play", str(path), "--json"]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as game:
            killer = threading.Timer(chance.uniform(0, 0.15), game.kill)
            with suppress(BrokenPipeError):
                while game.stdin.write(b"Wall takes 1 damage\n") and (
                    reply := game.stdout.readline()
                ).endswith(b"\n"):
                    answered += json.loads(reply)["status"] == "done"
                    if killer.ident is None:
                        killer.start()
        alone = shutil.copy(path, path.with_name("alone.db"))
        for one in (alone, path):
            with Table(one) as table:
                stored = 1_000_000 - table.hear("/sheet Wall").sheet["stress_left"]
            assert stored in (answered, answered + 1), f"{answered} answered, {stored} in {one}"
        answered = stored
    return upkeep.check(path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(run(int(sys.argv[1]), Path(folder, "kills.db")))
