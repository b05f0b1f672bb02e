"""The rules, as short scenes with fixed dice. The format is described in scoring.py."""

from pathlib import Path

import pytest

from tests import scoring

CASES = [
    pytest.param(steps, path.stem.split("-")[0], id=f"{path.stem}: {title}")
    for path in sorted(Path(__file__).parent.glob("scenarios/*.txt"))
    for title, steps in scoring.scenarios(path)
]


@pytest.mark.parametrize(("steps", "system"), CASES)
def test_scenario(steps, system, tmp_path):
    scoring.play(steps, system, tmp_path / "campaign.db")
