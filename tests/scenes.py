"""Playing scenario files.

`> line` must be done and `? line` may come out any way. `field = value` checks the last reply
(`!=` differs, `~` contains, `!~` does not), and `[Name] field = value` a sheet. `--- restart`
reopens the campaign, and `--- export md` or `--- export md gm` makes that the last reply.
`--- secret WORD` checks that the GM's exports have it, and the players' do not.
"""

import json
import re

from assistant.audience.view import Options
from assistant.exports import files
from assistant.table import Table
from assistant.table.reply import Reply

CHECK = re.compile(r"(?:\[(.+?)\] )?([\w. '-]+?) (=|!=|~|!~) (.+)")


def _plain(value):
    return value.casefold() if isinstance(value, str) else value


def scenarios(path):
    """The steps before the first `## title`, which all share, and each block's title and steps."""
    shared, *blocks = re.split(r"(?m)^## ", path.read_text("utf-8"))
    titled = (block.partition("\n") for block in blocks)
    return _steps(shared), [(title.strip(), _steps(body)) for title, _, body in titled]


def _steps(text):
    return [step for line in text.splitlines() if (step := line.strip()) and step[0] != "#"]


def _field(data, path):
    for key in re.sub(r"^(roll|action)\b(?!s)", r"\1s.0", path).split("."):
        if isinstance(data, list):
            data = data[int(key)] if int(key) < len(data) else None
        elif data is not None:
            data = data.get(key)
    return data


def _exported(path, *, gm):
    forms = ("txt", "md", "world")
    return "".join(text for form in forms for text in files.pieces(path, form, Options(gm=gm)))


def play(steps, system, path):
    """Raises AssertionError at the first step that does not hold."""
    table, reply, last = Table(path, system=system, seed=1), None, ""
    try:
        for step in steps:
            if step == "--- restart":
                table.close()
                table = Table(path)
            elif step.startswith("--- export "):
                format, *audience = step.split()[2:]
                options = Options(gm=audience == ["gm"])
                reply = Reply.saying("".join(files.pieces(path, format, options)))
            elif step.startswith("--- secret "):
                word = step.removeprefix("--- secret ").casefold()
                seen = [word in _exported(path, gm=gm).casefold() for gm in (True, False)]
                assert seen == [True, False], f"{step}: the GM and the players see it: {seen}"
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
