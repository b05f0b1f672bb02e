import os

import pytest
from hypothesis import HealthCheck, Phase, settings

from assistant.cli import tune_for_play
from assistant.table import Table
from grammar.model import loading
from grammar.model.labels import LABELS
from grammar.model.opinion import Opinion, Slot

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=20,
    phases=[Phase.generate, Phase.shrink],
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("quick"), derandomize=False, max_examples=500, phases=list(Phase)
)
PROFILE = os.environ.get("HYPOTHESIS_PROFILE", "quick")
settings.load_profile(PROFILE)
tune_for_play()


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GMTALK_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)  # where a bare /export writes


class Seat(Table):
    """A table with shorthand for tests."""

    def say(self, *lines):
        for line in lines:
            reply = self.hear(line)
            assert reply.status in ("done", "noted"), f"{line}: {reply.text}"
        return reply

    def sheet(self, name):
        return self.say(f"/sheet {name}").sheet


def demo_at(path, system="qd", seed=1, **options):
    table = Seat(path, system=system, seed=seed, **options)
    table.set_up(table.system.demo.lines)
    return table


@pytest.fixture
def demo(tmp_path):
    """Opens the demo of a system."""
    opened = []

    def open_demo(system="qd", **options):
        opened.append(demo_at(tmp_path / f"demo{len(opened)}.db", system, **options))
        return opened[-1]

    yield open_demo
    for table in opened:
        table.close()


VAGUE = "Ines does her thing with the porthole"


class Believing:
    """It has one opinion of every line, and takes the first person named for the doer."""

    def __init__(self):
        self.chances = {"note": 1}

    def opinion(self, tokens):
        doer = next((at for at, token in enumerate(tokens) if token.person), len(tokens) - 1)
        first, second = (
            Slot(dict.fromkeys(LABELS, 0) | chances, {doer: 1}, {0: 1})
            for chances in (self.chances, {"note": 1})
        )
        return Opinion(tokens, first, second, gist=None, no_move=0)


@pytest.fixture
def torn(demo, monkeypatch):
    """The demo, with a model that is torn between two deeds."""
    model = Believing()
    monkeypatch.setenv("GMTALK_MODEL", "off")
    path = demo().path
    monkeypatch.setattr(loading, "wanted", lambda: model)
    model.chances = {"steal.lock": 0.5, "body.break": 0.45, "note": 0.05}
    with Seat(path) as table:
        table.model = model
        yield table
