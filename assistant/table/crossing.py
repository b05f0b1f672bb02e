"""Players have spoken since the GM's last line, so the GM's "that" may be either."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from assistant.table.hearing import Heard, Hearing
from grammar.reading import Reading
from rules.core.actions import Choose, Conceal, Correct
from rules.core.play import line_of
from rules.core.state import State
from saves.ledger import Ledger
from saves.log import Entry

_A_MOMENT = timedelta(seconds=30)


def _is_fresh(line: Entry) -> bool:
    return not line.secret and datetime.now(UTC) - datetime.fromisoformat(line.time) < _A_MOMENT


@dataclass(frozen=True)
class Crossing:
    state: State  # as the GM left it
    line: Entry | None  # the GM's last

    @classmethod
    def at(cls, ledger: Ledger) -> "Crossing":
        return cls(ledger.state, next(ledger.log.newest(), None))

    def weighed(self, hearing: Hearing, heard: Heard) -> Heard:
        """In doubt both are hidden, since a leak cannot be taken back. Anything else is asked."""
        match heard.reading.actions:
            case [Conceal(secret=True, line=None) as order] if self.line and _is_fresh(self.line):
                both = replace(heard.reading, actions=[order, replace(order, line=self.line.id)])
                return replace(heard, reading=both)
            case [Correct() | Choose()] if not heard.answers:
                own = hearing.understand(self.state, None, heard.about.line).reading
                if own.actions != heard.reading.actions and self._still_holds(own, heard.state):
                    why = "A player has played since your last line, so nothing has been changed."
                    either = Reading(refusal=why, suggestions=[heard.reading, own])
                    return replace(heard, reading=either)
        return heard

    def _still_holds(self, own: Reading, now: State) -> bool:
        match own.actions:
            case [Correct(step=step)]:
                return self.line is not None and line_of(step) == self.line.id
            case [Choose(offer=str(offer))]:
                return any(one.id == offer for one in now.stage.offers)
        return False
