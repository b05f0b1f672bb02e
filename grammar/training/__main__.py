"""python -m grammar.training: train, calibrate and score the reader's model."""

import random
import shutil
from pathlib import Path

import click

from grammar.model import ranking
from grammar.model.encoder import ADAPTER, Encoder
from grammar.model.loading import Loader
from grammar.training import calibration, corpus, lessons, scoring

SEED, EPOCHS, EPOCHS_ONWARD = 1, 5, 1


@click.group()
def main() -> None:
    """Train, calibrate and score the reader's model."""


@main.command()
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--onward", is_flag=True, help="Start from the present adapter, for fewer epochs.")
@click.pass_context
def train(context: click.Context, work: Path, onward: bool) -> None:
    """Replace the adapter, then calibrate. WORK keeps checkpoints, to go on from if stopped."""
    import torch

    from grammar.training import learning

    torch.set_num_threads(1)  # more would add up in another order, and give other weights
    work.mkdir(parents=True, exist_ok=True)
    lines, pinned = (
        [one for path in corpus.files(folder) for one in lessons.of_file(path)]
        for folder in ("lines", "pinned")
    )
    # Each pinned line must come out right, and few lines tell upkeep from other talk.
    taught = lines + 2 * pinned + 2 * [one for one in lines if one.upkeep]
    written = (game for path in corpus.files("games/lines") for game in corpus.games(path))
    scope = corpus.anyone()
    games = [lessons.of_game(game, scope) for game in written]
    epochs, start = (EPOCHS_ONWARD, ADAPTER) if onward else (EPOCHS, None)
    trained = learning.train(
        Loader("").folder(), taught, games, work, seed=SEED, epochs=epochs, start=start
    )
    learning.polish(Loader("").folder(), trained, pinned, lines, seed=SEED)
    shutil.copyfile(trained, ADAPTER)
    context.invoke(calibrate)


@main.command()
def calibrate() -> None:
    """Weigh the two judges anew on the development lines. It needs no PyTorch."""
    rows = (row for path in corpus.files("development") for row in corpus.rows(path))
    model = Encoder(Loader("").folder())
    weights = calibration.fit([found for row in rows if (found := calibration.judged(row, model))])
    ADAPTER.with_name("ranking.toml").write_text(calibration.as_toml(weights), "utf-8")
    ranking.fitted.cache_clear()
    chance = random.Random(SEED)
    unseen = (row for path in corpus.files("games/development") for row in corpus.rows(path))
    picks = [found for row in unseen for found in calibration.picked(row, model, chance)]
    # The lexicon has not been trained on these, and they share words with their moves as people do.
    games = [game for path in corpus.files("games/lines") for game in corpus.games(path)[::5]]
    plain = (row for game in games for row in corpus.game_rows(game))
    picks += [found for row in plain for found in calibration.picked(row, None, chance)]
    picking = corpus.FOLDER.parent / "games" / "picking.toml"
    picking.write_text(calibration.as_toml(calibration.fit(picks)), "utf-8")


@main.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--judges", type=click.Choice(scoring.JUDGES), default="both")
@click.option("--misses", is_flag=True, help="Show each line that is not read rightly.")
def score(files: tuple[Path, ...], judges: str, misses: bool) -> None:
    """Score files of labelled lines."""
    for text in scoring.report(files, Encoder(Loader("").folder()), judges, misses=misses):
        click.echo(text)


main()
