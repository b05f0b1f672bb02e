"""Every pinned line is read as labelled by the grammar, and the model at worst asks for a key."""

import pytest

from grammar.model.loading import Loader
from grammar.training import corpus, scoring
from tests.conftest import PROFILE

WITH_THE_MODEL = 1 if PROFILE == "long" else 4  # one line in so many, to keep CI short
FAIR = {"grammar": ["right"], "both": ["right", "offered"]}


@pytest.fixture(scope="session")
def model():
    loader = Loader("")
    loader.folder()  # so that a missing encoder is a failure
    return loader


@pytest.mark.parametrize("path", corpus.files("pinned"), ids=lambda path: path.stem)
def test_pinned_lines(path, model):
    misread = [
        (judges, row.line)
        for place, row in enumerate(corpus.rows(path))
        for judges, fair in FAIR.items()
        if judges == "grammar" or place % WITH_THE_MODEL == 0
        if scoring.verdicts(row, scoring.read(row, model, judges))[0] not in fair
    ]
    assert misread == []
