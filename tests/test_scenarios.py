"""Short scenes with fixed dice, with the model and without. scenes.py has the format."""

import shutil
from functools import cache
from pathlib import Path

import pytest

from tests import scenes

FOLDER = Path(__file__).parent / "scenarios"
CASES = [
    pytest.param(path, steps, model, id=f"{path.relative_to(FOLDER)}: {title}: {model or 'on'}")
    for path in sorted(FOLDER.glob("**/*.txt"))
    for title, steps in scenes.scenarios(path)[1]
    for model in ([""] if path.parent.name == "model" else ["", "off"])
]


@pytest.fixture(scope="session")
def opening(tmp_path_factory):
    """A campaign in which a file's shared steps have been played."""

    @cache
    def played(path, model):
        campaign = tmp_path_factory.mktemp("opening") / "campaign.db"
        scenes.play(scenes.scenarios(path)[0], path.stem.split("-")[0], campaign)
        return campaign

    return played


@pytest.mark.parametrize(("path", "steps", "model"), CASES)
def test_scenario(path, steps, model, opening, tmp_path, monkeypatch):
    if model:
        monkeypatch.setenv("GMTALK_MODEL", model)
    campaign = shutil.copy(opening(path, model), tmp_path)
    scenes.play(steps, path.stem.split("-")[0], Path(campaign))
