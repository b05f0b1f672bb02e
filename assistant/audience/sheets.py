"""A character's sheet as rows of text."""

from rules.core.characters import Character
from rules.core.state import State
from rules.core.system import System
from rules.core.telling import Told


def sheet_lines(system: System, state: State, one: Character) -> list[Told]:
    rows = {
        "Also": ", ".join(one.aliases),
        "Effects": "; ".join(effect.label for effect in one.effects),
        "Carries": ", ".join(
            [*one.belongings, *(f"{n} {name}" for name, n in one.counters.items())]
        ),
        "Always": ", ".join(one.always),
        "Notes": "; ".join(one.notes),
    }
    return system.sheet(state, one)[1] + [
        Told("row", f"{title:<10} {text}") for title, text in rows.items() if text
    ]
