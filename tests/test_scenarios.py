"""The rules, as short scenes with fixed dice. The format is described in scenes.py."""

from pathlib import Path

import pytest

from tests import scenes

CASES = [
    pytest.param(steps, path.stem.split("-")[0], id=f"{path.parent.name}/{path.stem}: {title}")
    for path in sorted(Path(__file__).parent.glob("scenarios/**/*.txt"))
    for title, steps in scenes.scenarios(path)
]


@pytest.mark.parametrize(("steps", "system"), CASES)
def test_scenario(steps, system, tmp_path):
    scenes.play(steps, system, tmp_path / "campaign.db")
