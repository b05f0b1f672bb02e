"""Fuzzes lines, dice, game files, tables and notes. It needs atheris, and is not run in CI.

python -m tests.fuzz -max_total_time=600 -len_control=0 -max_len=48
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["assistant", "grammar", "rules", "saves"]):
    from assistant import upkeep
    from assistant.audience.view import Options
    from assistant.campaigns import Failure
    from assistant.exports import files
    from grammar.games import catalogue
    from rules import systems
    from tests.conftest import demo_at
    from tests.test_dice import PARTS
    from tests.test_properties import RECORDS

FOLDER = Path(tempfile.mkdtemp())
TABLES = [demo_at(FOLDER / f"{name}.db", name) for name in (*catalogue.shipped(), *systems.names())]
FILES = {
    ".toml": "".join(files.pieces(TABLES[-1].path, "sheets", Options(gm=True))),
    ".json": "".join(files.pieces(TABLES[-1].path, "json", Options())),
    ".game.toml": catalogue.text_of("2d6"),
    ".csv": "d6,Result\n1-3,2d6 rats\n4-6,[[Other]]\n",
    ".md": "# Sky\n| d66 | Sky |\n|---|---|\n| 11-36 | clear |\n| 41+ | rain |\n",
    ".notes.md": "---\ntype: place\naliases: [Pit]\n---\n# Mine\nSee [[Lucy]].\n> [!secret] Gold\n",
    ".txt": "1. fog\n2-3. 1d4 gulls\n",
}


def spliced(data, text):
    start = data.ConsumeIntInRange(0, len(text))
    return (
        text[:start]
        + data.ConsumeUnicodeNoSurrogates(6)
        + text[start + data.ConsumeIntInRange(0, 12) :]
    )


def one(raw):
    data = atheris.FuzzedDataProvider(raw)
    table = data.PickValueInList(TABLES)
    if not data.ConsumeIntInRange(0, 2):
        line = "roll " + "".join(
            data.PickValueInList([*PARTS.split(), " "])
            for _ in range(data.ConsumeIntInRange(1, 12))
        )
        assert "tripped" not in table.hear(f"/read {line}").text + table.hear(line).text, line
        return
    if data.ConsumeIntInRange(0, 3):
        lines = [
            *table.system.demo.lines,
            *(line for group in table.system.examples.values() for line in group),
            *RECORDS,
        ]
        first, second = (data.PickValueInList(lines).split() for _ in range(2))
        line = " ".join(
            first[: data.ConsumeIntInRange(0, 12)] + second[data.ConsumeIntInRange(0, 12) :]
        )
        line = spliced(data, line) if data.ConsumeBool() else line
        assert "tripped" not in table.hear(line).text, line
        return
    ending = data.PickValueInList(list(FILES))
    file, target = FOLDER / f"file{ending}", FOLDER / "imported.db"
    file.write_text(spliced(data, FILES[ending]), "utf-8")
    try:
        upkeep.bring_in(file, str(target), force=False)
    except Failure:
        assert not target.exists()
    target.unlink(missing_ok=True)


if __name__ == "__main__":
    atheris.Setup(sys.argv, one)
    atheris.Fuzz()
