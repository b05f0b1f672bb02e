"""A campaign's written game, with what has been said at the table, as a game file."""

import tomli_w

from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.system import System
from rules.games.adopting import in_force, with_own_stats, with_own_tracks
from rules.games.written import Written


def write(system: System, state: State) -> str:
    if not isinstance(system, Written):
        raise Refusal(f"{system.title} is built in, so it has no game file.")
    book = with_own_tracks(with_own_stats(state, system.game), state, system.game)
    return tomli_w.dumps(in_force(book))
