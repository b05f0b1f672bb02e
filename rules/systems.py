"""Finds the rule systems: each is a folder under rules/ whose `system` module has a SYSTEM."""

from importlib import import_module
from importlib.resources import files

from rules.core.refusal import Refusal
from rules.core.system import System
from rules.core.telling import listed

DEFAULT = "qd"
# Importing these registers their actions and events, which any campaign may hold.
_SHARED = ("solo.director", "solo.oracle", "solo.tables", "notebook.counters", "notebook.prep")


def names() -> list[str]:
    folders = [folder for folder in files("rules").iterdir() if folder.name != "core"]
    return sorted(folder.name for folder in folders if folder.joinpath("system.py").is_file())


def find(name: str) -> System:
    if name not in names():
        raise Refusal(f"There is no system called “{name}”. This gmtalk plays {listed(names())}.")
    for module in _SHARED:
        import_module(f"rules.{module}")
    system: System = import_module(f"rules.{name}.system").SYSTEM
    return system
