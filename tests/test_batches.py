"""The model-written batches, as regression tests. `known-misses.txt` lists what is not read yet."""

from pathlib import Path

import pytest

from tests import scoring

FOLDER = Path(__file__).parent / "batches"
KNOWN = set((FOLDER / "known-misses.txt").read_text("utf-8").splitlines())


@pytest.mark.parametrize(
    "path", sorted(FOLDER.glob("*/*.*")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_every_line_that_was_read_rightly_still_is(path, tmp_path):
    assert set(scoring.misses(path, tmp_path)) - KNOWN == set()
