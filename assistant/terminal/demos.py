"""The demo: a campaign like any other, which begins with a cast and a scene."""

import re
from itertools import count

from assistant import campaigns
from assistant.campaigns import Failure
from assistant.imports import games
from assistant.table import Table, views
from rules import systems
from rules.core.telling import Told


def open_demo(
    system: str | None, seed: int | None, *, solo: bool, fresh: bool
) -> tuple[Table, list[Told]]:
    system = system or systems.DEFAULT
    rules, from_a_file = games.find(system), system.lower().endswith(".toml")
    called = re.findall(r"\w+", rules.title.lower())[:4] if from_a_file else [system]
    called *= system != systems.DEFAULT
    stem = "-".join(["demo", *called, *["solo"] * solo])
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    name = next(name for name in names if not (fresh and campaigns.path_of(name).exists()))
    table = Table(name, system=system, seed=seed, solo=solo)
    campaigns.remember(table.path)
    lines = [Told("heading", f"{name} · {rules.credit}")]
    if not table.state.cast:
        try:
            table.set_up(rules.demo.lines)
        except Failure:
            table.close()
            raise
        lines += [*views.everyone(rules, table.state), Told("text", rules.demo.lines[-1])]
    else:
        lines += table.greeting()[1:]
        lines.append(
            Told("remark", "This is the demo as you left it; “gmtalk demo --fresh” starts another.")
        )
    lines.append(
        Told("reading", "Try one of these, or your own words. “help” shows more; Ctrl-D leaves.")
    )
    return table, lines + [Told("row", line) for line in rules.demo.suggestions]
