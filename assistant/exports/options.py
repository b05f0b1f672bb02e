"""What can be asked of an export, alike on the command line and at the prompt."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])
FORMATS = ("md", "html", "txt", "bbcode", "lonelog", "json", "sheets", "world", "game")
_OPTIONS = (
    click.option(
        "--format",
        "form",
        type=click.Choice(FORMATS),
        help="By default that of the file's ending, or md.",
    ),
    click.option("--session", type=click.IntRange(1, 10**9), help="One game session only."),
    click.option("--gm", is_flag=True, help="Include secrets, hidden NPCs and enemies' sheets."),
    click.option(
        "--no-mechanics",
        "story_only",
        is_flag=True,
        help="The story alone, without dice and numbers.",
    ),
    click.option(
        "--character",
        "characters",
        multiple=True,
        metavar="NAME",
        help="Whose sheets; by default the PCs'.",
    ),
    click.option(
        "-o",
        "--output",
        type=click.Path(path_type=Path),
        help="A file, in place of standard output.",
    ),
    click.option("--force", is_flag=True, help="Replace what is there already."),
)


def options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
