"""Scoring batches of labelled lines, and playing scenario files. Also a command:

python -m tests.scoring tests/batches/qd1/talk.jsonl tests/batches/qd1/qd-sheets.txt

In a scenario, `> line` must be done and `? line` may come out any way. `field = value` checks the
last reply (`!=` differs, `~` contains), and `[Name] field = value` a sheet.
"""

import json
import logging
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from assistant.table import Table

HARMLESS = {"note", "show", "rule", "odds", "oracle"}
CHECK = re.compile(r"(?:\[(.+?)\] )?([\w. '-]+?) (=|!=|~) (.+)")


def _plain(value):
    return value.casefold() if isinstance(value, str) else value


def _matches(actions, labels):
    return len(actions) == len(labels) and all(
        _plain(action.get(field)) in map(_plain, wanted if isinstance(wanted, list) else [wanted])
        for action, label in zip(actions, labels, strict=True)
        for field, wanted in label.items()
    )


def judge(reply, labels):
    """right; asked, needlessly; missed, where nothing would happen; or wrong."""
    if reply.status == "asked":
        return "right" if labels == "ask" else "asked"
    if reply.status != "refused" and labels != "ask" and _matches(reply.actions, labels):
        return "right"
    return "missed" if {action["kind"] for action in reply.actions} <= HARMLESS else "wrong"


def read_batch(path, folder):
    """Yields each row with its verdict and the reply."""
    header, *rows = map(json.loads, path.read_text("utf-8").splitlines())
    with Table(Path(folder, "batch.db"), system=header["system"], seed=1) as table:
        for line in header["cast"]:
            reply = table.hear(line)
            assert reply.status == "done", f"{line}: {reply.text}"
        start = table.state
        for row in rows:
            for line in row.get("after", ()):
                table.hear(line)
            reply = table.hear(f"/read {row['line']}")
            while table.state != start:
                table.hear("/undo")
            if table.pending:
                table.hear("/undo")
                table.hear("/redo")
            yield row, judge(reply, row["expect"]), reply


def scenarios(path):
    """Title and steps of each `## title` block; lines before the first are shared."""
    shared, *blocks = re.split(r"(?m)^## ", path.read_text("utf-8"))
    for block in blocks:
        title, _, body = block.partition("\n")
        steps = (line.strip() for line in f"{shared}\n{body}".splitlines())
        yield title.strip(), [step for step in steps if step and not step.startswith("#")]


def _field(data, path):
    for key in re.sub(r"^(roll|action)\b(?!s)", r"\1s.0", path).split("."):
        if isinstance(data, list):
            data = data[int(key)] if int(key) < len(data) else None
        elif data is not None:
            data = data.get(key)
    return data


def play(steps, system, path):
    """Raises AssertionError at the first step that does not hold."""
    table, reply, last = Table(path, system=system, seed=1), None, ""
    try:
        for step in steps:
            if step == "--- restart":
                table.close()
                table = Table(path)
            elif step[:2] in ("> ", "? "):
                last, reply = step[2:], table.hear(step[2:])
                assert step[0] == "?" or reply.status == "done", (
                    f"{last!r} was {reply.status}: {reply.text}"
                )
            else:
                who, field, relation, value = CHECK.fullmatch(step).groups()
                got = _field(table.hear(f"/sheet {who}").sheet if who else reply.to_json(), field)
                wanted = json.loads(value)
                if relation == "~":
                    holds = wanted.casefold() in json.dumps(got, ensure_ascii=False).casefold()
                else:
                    holds = (_plain(got) == _plain(wanted)) == (relation == "=")
                assert holds, f"after {last!r}: {step}, but got {got!r}\n    {reply.text!r}"
    finally:
        table.close()


def misses(path, folder):
    """A label for each line or case of a batch that does not come out as labelled."""
    if path.suffix == ".jsonl":
        failed = [row["line"] for row, verdict, _ in read_batch(path, folder) if verdict != "right"]
    else:
        failed = []
        for number, (title, steps) in enumerate(scenarios(path)):
            try:
                play(steps, path.stem.split("-")[0], Path(folder, f"{number}.db"))
            except AssertionError:
                failed.append(title)
    return [f"{path.parent.name}: {label}" for label in failed]


def _report(path, folder, *, quiet):
    tally = Counter()
    if path.suffix == ".jsonl":
        for row, verdict, reply in read_batch(path, folder):
            tally[verdict] += 1
            if verdict != "right" and not quiet:
                brief = lambda one: " ".join(f"{k[:3]}={v}" for k, v in one.items())  # noqa: E731
                wanted = (
                    row["expect"]
                    if row["expect"] == "ask"
                    else "; ".join(map(brief, row["expect"]))
                )
                got = "; ".join(map(brief, reply.actions)) or reply.text
                print(
                    f"{verdict}: {row.get('after', '')} {row['line']}\n   want {wanted}\n   got  "
                    f"{got}"
                )
        return tally
    for number, (title, steps) in enumerate(scenarios(path)):
        try:
            play(steps, path.stem.split("-")[0], Path(folder, f"{number}.db"))
            tally["right"] += 1
        except AssertionError as failure:
            tally["failed"] += 1
            if not quiet:
                print(f"{title}: {failure}")
    return tally


if __name__ == "__main__":
    logging.basicConfig()
    for name in (word for word in sys.argv[1:] if word != "--quiet"):
        with tempfile.TemporaryDirectory() as scratch:
            counts = _report(Path(name), scratch, quiet="--quiet" in sys.argv)
        shares = ", ".join(
            f"{n} {verdict} ({n / counts.total():.1%})" for verdict, n in counts.most_common()
        )
        print(f"== {name}: {shares}")
