"""Finds the rule systems: each is a folder under rules/ whose `system` module has a SYSTEM."""

from importlib import import_module
from importlib.resources import files

from rules.core.system import System

DEFAULT = "qd"
_SHARED = (
    "notebook.counters",
    "notebook.prep",
    "solo.cards",
    "solo.director",
    "solo.inventing",
    "solo.oracle",
    "solo.shelving",
    "solo.tables",
)


def names() -> list[str]:
    folders = [folder for folder in files("rules").iterdir() if folder.name != "core"]
    return sorted(folder.name for folder in folders if folder.joinpath("system.py").is_file())


def register_shared() -> None:
    """Importing these registers their actions and events, which any campaign may hold."""
    for module in _SHARED:
        import_module(f"rules.{module}")


def find(name: str) -> System:
    register_shared()
    system: System = import_module(f"rules.{name}.system").SYSTEM
    return system
