"""Every pinned line is read as labelled, with the model and without."""

import pytest

from grammar.model.loading import Loader
from grammar.training import corpus, scoring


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
        for judges in ("grammar", "both")
        if not scoring.is_right(row, scoring.read(row, model, judges))
    ]
    assert misread == []
