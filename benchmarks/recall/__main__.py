"""python -m benchmarks.recall [QUESTIONS]: how often an answer is among the first three lines."""

import json
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from assistant.table import Table

FOLDER = Path(__file__).parent


def play(path):
    """Returns the numbers of the lines that each text became."""
    numbers = {}
    with Table(path, seed=1) as table:
        for line in (FOLDER / "campaign.txt").read_text("utf-8").splitlines():
            if table.hear(line).status in ("asked", "refused"):
                table.hear(f"# {line}")
        for session in range(1, table.state.stage.session + 1):
            for row in table.hear(f"/log {session}").text.splitlines():
                found = re.fullmatch(r"(\d+)\.(?: \(\w+\))* (?:ooc: )?(.*)", row)
                numbers.setdefault(found[2], set()).add(int(found[1]))
    return numbers


def cited(reply):
    return [int(number) for number in re.findall(r", line (\d+)", reply.text)]


def score(path, numbers, questions):
    tally = Counter()
    with Table(path) as table:
        for row in questions:
            right = {
                n for text in row["answers"] for n in numbers.get(text.removeprefix("ooc: "), ())
            }
            asked = table.hear(f"/read {row['question']}").actions
            hit = not right.isdisjoint(cited(table.hear(f"/ask {row['question']}"))[:3])
            tally["reworded" if row["reworded"] else "same words"] += hit
            tally["read as a question without /ask"] += [one["kind"] for one in asked] == ["recall"]
        for question in (FOLDER / "unanswerable.txt").read_text("utf-8").splitlines():
            text = table.hear(f"/ask {question}").text
            tally["unanswerable, and said so"] += text.startswith(("Nothing", "No sure answer"))
    return dict(tally)


def main(name="questions.jsonl"):
    questions = [json.loads(row) for row in (FOLDER / name).read_text("utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as scratch:
        path, os.environ["GMTALK_HOME"] = Path(scratch, "recall.db"), scratch
        numbers = play(path)
        print(f"{len(questions)} questions, half of them reworded")
        print("with the encoder:", score(path, numbers, questions))
        os.environ["GMTALK_MODEL"] = "off"
        print("words alone:", score(path, numbers, questions))


if __name__ == "__main__":
    main(*sys.argv[1:])
