"""Every pinned line is read as labelled by the grammar, and the model at worst asks for a key."""

import pytest

from grammar.model.loading import Loader
from grammar.training import corpus, scoring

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
        for row in corpus.rows(path)
        for judges, fair in FAIR.items()
        if scoring.verdicts(row, scoring.read(row, model, judges))[0] not in fair
    ]
    assert misread == []
