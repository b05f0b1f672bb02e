"""Playing scenario files.

`> line` must be done and `? line` may come out any way. `field = value` checks the last reply
(`!=` differs, `~` contains, `!~` does not), and `[Name] field = value` a sheet.
"""

import json
import re

from assistant.table import Table

CHECK = re.compile(r"(?:\[(.+?)\] )?([\w. '-]+?) (=|!=|~|!~) (.+)")


def _plain(value):
    return value.casefold() if isinstance(value, str) else value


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
                if "~" in relation:
                    found = wanted.casefold() in json.dumps(got, ensure_ascii=False).casefold()
                    holds = found == (relation == "~")
                else:
                    holds = (_plain(got) == _plain(wanted)) == (relation == "=")
                assert holds, f"after {last!r}: {step}, but got {got!r}\n    {reply.text!r}"
    finally:
        table.close()
