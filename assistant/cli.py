"""The command line. Each command imports what it needs, so that `--help` is quick."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from assistant import campaigns
from assistant.campaigns import Failure
from assistant.exports.options import options

if TYPE_CHECKING:
    from assistant.table import Table
    from assistant.terminal.desk import Desk
    from rules.core.telling import Told

    Opened = tuple[Table, list[Told] | None]  # with what to say first, if not the usual greeting

_system = click.option(
    "--system",
    metavar="NAME|GAME.toml",
    help="The rules of a new campaign: qd (the default), another of “gmtalk games”, or a file.",
)
_seed = click.option("--seed", type=int, help="Makes a new campaign's dice repeatable.")
_solo = click.option(
    "--solo", is_flag=True, help="The assistant takes the GM's chair, from now on."
)
_json = click.option(
    "--json", "as_json", is_flag=True, help="Reply to each line with one line of JSON."
)
_plain = click.option(
    "--plain",
    is_flag=True,
    envvar="GMTALK_PLAIN",
    help="No colour or status line, for screen readers.",
)
_screen = click.option("--screen", is_flag=True, help="Serve the players' screen from the start.")
_force = click.option("--force", is_flag=True, help="Replace what is there already.")


def _interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _sit(opener: "Callable[[], Opened]", *, as_json: bool, plain: bool, screen: bool) -> None:
    plain = plain or os.environ.get("TERM") == "dumb"

    def opened() -> "Opened":
        table, opening = opener()
        table.news += table.hear("/screen").lines if screen else []
        return table, opening

    def desk() -> "Desk":
        from assistant.terminal.desk import Desk

        return Desk(*opened(), plain=plain)

    if as_json or not _interactive():
        from assistant.terminal import piping

        piping.serve(*opened(), as_json=as_json)
    elif plain:
        with closing(desk()) as plainly:
            plainly.converse_plainly()
    else:
        from assistant.terminal.prompt import Prompt

        Prompt(desk).converse()


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gmtalk", message="gmtalk %(version)s")
@_plain
@click.pass_context
def gmtalk(context: click.Context, plain: bool) -> None:
    """A game master's assistant that reads plain table talk.

    With no command, it reopens the last campaign. CAMPAIGN is a name, or a path ending in .db.
    """
    if context.invoked_subcommand:
        return
    if last := campaigns.last():
        context.invoke(play, campaign=str(last), plain=plain)
    elif not _interactive():
        raise Failure("There is no campaign yet. Try “gmtalk demo”, or “gmtalk play NAME”.")
    elif name := click.prompt(
        "Name a new campaign, or press Enter for the demo", "", show_default=False
    ).strip():
        context.invoke(play, campaign=name, plain=plain)
    else:
        context.invoke(demo, plain=plain)


@gmtalk.command()
@click.argument("campaign")
@_system
@_seed
@_solo
@_screen
@_json
@_plain
def play(campaign: str, system: str | None, seed: int | None, solo: bool, **manner: bool) -> None:
    """Open a campaign, or start it if it is new."""

    def opener() -> "Opened":
        from assistant.table import Table

        return Table(campaign, system=system, seed=seed, solo=solo), None

    _sit(opener, **manner)


@gmtalk.command()
@_system
@_seed
@_solo
@_screen
@_json
@_plain
@click.option("--fresh", is_flag=True, help="Start another demo, and keep the old one.")
def demo(system: str | None, seed: int | None, solo: bool, fresh: bool, **manner: bool) -> None:
    """Play a ready cast in an opening scene."""

    def opener() -> "Opened":
        from assistant.terminal import demos

        return demos.open_demo(system, seed, solo=solo, fresh=fresh)

    _sit(opener, **manner)


@gmtalk.command()
@click.argument("campaign")
@options
def export(campaign: str, output: Path | None, force: bool, **choices: object) -> None:
    """Write a campaign's log, its sheets, or all of it as JSON."""
    from assistant.exports import files

    files.from_command_line(campaigns.existing(campaign), output, choices, force=force)


@gmtalk.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("campaign")
@_force
def import_(file: Path, campaign: str, force: bool) -> None:
    """Bring in a JSON export, a sheet file, random tables, notes, or a folder of them."""
    from assistant import upkeep

    def agrees(found: str) -> bool:
        click.echo(found)
        return not _interactive() or click.confirm("Import these?", default=True)

    click.echo(upkeep.bring_in(file, campaign, force=force, agrees=agrees))


@gmtalk.command("list")
def list_() -> None:
    """List the campaigns in your data folder."""
    from assistant import upkeep

    click.echo(upkeep.listing())


@gmtalk.command()
def games() -> None:
    """List the games that can be played."""
    from assistant import upkeep

    click.echo(upkeep.games())


@gmtalk.command("new-game")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--from", "start", default="2d6", metavar="NAME", help="A shipped game to copy.")
def new_game(file: Path, start: str) -> None:
    """Copy a commented game file to start your own from."""
    from assistant import upkeep

    click.echo(upkeep.new_game(file, start))


@gmtalk.command()
@click.argument("campaign")
def check(campaign: str) -> None:
    """Replay a campaign's log, and compare it with the stored state."""
    from assistant import upkeep

    click.echo(upkeep.check(campaigns.existing(campaign)))


@gmtalk.command()
@click.argument("campaign")
@click.argument("backup", required=False, type=click.IntRange(1))
def restore(campaign: str, backup: int | None) -> None:
    """List a campaign's backups, or go back to the one numbered BACKUP."""
    from assistant import upkeep

    click.echo(upkeep.restore(campaigns.path_of(campaign), backup))


def tune_for_play() -> None:
    # Starting up makes many objects that live to the end. Collecting less often spares looking
    # through them again and again.
    gc.set_threshold(50_000, 20, 100)
    # A keystroke waits this long for a thread that is loading or previewing.
    sys.setswitchinterval(0.001)
    # The model's matrices are too small to gain from threads, which only fight for a busy machine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main() -> None:
    tune_for_play()
    # Python acts on a signal between its own steps, so a write that has begun is finished first.
    for name in {"SIGHUP", "SIGTERM"} & signal.Signals.__members__.keys():
        signal.signal(signal.Signals[name], lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        gmtalk(prog_name="gmtalk")
    except Exception as error:
        from assistant.text import harmless
        from rules.core.refusal import Refusal
        from saves.trouble import StoreError

        known = isinstance(error, Failure | Refusal | StoreError | OSError)
        message = str(error) if known else f"unexpected trouble ({type(error).__name__}: {error})"
        sys.exit(f"gmtalk: {harmless(message)}")
