import pytest

from grammar.cast.scope import Scopes
from grammar.training import corpus
from rules import systems
from rules.core.state import State


@pytest.fixture(scope="session")
def scope_after():
    """The Quick & Dirty demo's scope, after some more lines."""
    scopes = Scopes(systems.find("qd"))
    start = corpus.played(scopes, State(), systems.find("qd").demo.lines)
    return lambda *lines: scopes.of(corpus.played(scopes, start, lines))
