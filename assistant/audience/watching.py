"""Following a campaign from the players' side: whom they have met, and the story's last lines."""

from collections import deque
from dataclasses import replace
from itertools import islice

from assistant.audience.blocks import Block
from assistant.audience.meeting import calls
from assistant.audience.view import View
from rules.core.characters import Character, Who
from rules.core.minding import KEPT_IN_MIND
from rules.core.state import State
from rules.core.system import System
from saves.ledger import Ledger

MOST_BLOCKS, MOST_LOOKED_AT = 40, 400
_MOST_MENTIONS, _MOST_ABSENT = 50, 40


class Watcher:
    """Keeps what it has worked out for as long as lines are only added."""

    def __init__(self, title: str) -> None:
        self.story: deque[Block] = deque(maxlen=MOST_BLOCKS)
        self.restarts = 0  # how often it has had to forget everything
        self._title, self._line = title, 0
        self._basis: object = None
        self._met: dict[str, bool] = {}

    def look(self, system: System, ledger: Ledger) -> "Sight":
        state, view = ledger.state, View(system, ledger, title=self._title)
        hidden = [(one.name, one.aliases) for one in state.cast.values() if one.hidden]
        basis = (ledger.generation, state.secrets, state.world, state.titles, hidden)
        if basis != self._basis or ledger.log.earliest_changed(self._line):
            shown = [entry.id for entry in islice(view.newest(MOST_LOOKED_AT), MOST_BLOCKS)]
            self.story = deque(view.blocks(since=shown[-1]) if shown else (), MOST_BLOCKS)
            self._met, self.restarts = {}, self.restarts + 1
        elif ledger.last_line > self._line:
            self.story += list(view.blocks(since=self._line + 1))
            steps = (step for one in ledger.log.entries(self._line + 1) for step in one.steps)
            for key in {who.id for step in steps for who in step.concerns()}:
                if not self._met.get(key):
                    self._met.pop(key, None)
        self._basis, self._line = basis, ledger.last_line
        return Sight(view, ledger, tuple(self.story), self._met, self.restarts)


class Sight:
    """What the players know, within one transaction."""

    def __init__(
        self,
        view: View,
        ledger: Ledger,
        blocks: tuple[Block, ...],
        met: dict[str, bool],
        restarts: int,
    ) -> None:
        self.view, self.story, self.restarts = view, blocks, restarts
        self.line = ledger.last_line
        self._ledger, self._met = ledger, met

    def has_met(self, one: Character) -> bool:
        if self.view.veil.hides(one) or one.pc:
            return not self.view.veil.hides(one)
        if one.id not in self._met:
            lines = self._ledger.log.search((), [one.who], oldest_first=True)
            self._met[one.id] = any(
                self.view.brings_on(e, one) for e in islice(lines, _MOST_MENTIONS)
            )
        return self._met[one.id]

    def present(self, naming: str = "") -> State:
        """With the party and those met who are here, and anyone in sight whom `naming` names."""
        turns = self._ledger.state.stage.turns
        fighting = {who.id for who in turns.order} if turns else set()
        return replace(
            self.view.now(
                one
                for one in self._ledger.state.cast.values()
                if ((one.pc or one.present or one.id in fighting) and self.has_met(one))
                or (naming and calls(naming, one) and (one.present or self.has_met(one)))
            ),
            rulebook=self._ledger.state.rulebook,
        )

    def spoken_of(self) -> list[Who]:
        """Whom the last few public lines were about, the newest first."""
        entries = self.view.newest(KEPT_IN_MIND)
        return [who for entry in entries for step in entry.steps for who in step.mentions()]

    def acquaintances(self) -> list[Character]:
        """The latest NPCs to have been met, less the numbered ranks of a band."""
        people = reversed(self._ledger.state.cast.values())
        named = (one for one in people if not (one.pc or one.retired or one.name[-1].isdigit()))
        met = islice(filter(self.has_met, named), _MOST_ABSENT)
        return [self.view.veil.character(one) for one in met][::-1]

    def takes_back(self, line: int) -> bool:
        """Whether anything up to that line has been changed since."""
        return (self._ledger.log.earliest_changed(line) or line + 1) <= line
