"""What the pages are shown: the game as it is now, or as it was when the GM paused it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from html import unescape

from assistant.audience.watching import Sight, Watcher
from assistant.screen.board import Background, Board
from assistant.screen.frames import Frame
from assistant.table.sitting import Sitting
from saves.ledger import Ledger


class Showing:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._watcher = sitting, Watcher(sitting.store.title)
        self._frame, self._background = Frame(), Background()
        self._drawn: object = None  # the place in the log that the frame shows
        self._gathered: object = None  # and that its background does
        self._restarts, self._paused_at = 0, 0

    @property
    def paused(self) -> bool:
        return self._frame.paused

    @contextmanager
    def looking(self) -> Iterator[tuple[Ledger, Sight]]:
        with self._sitting.store.reading() as ledger:
            yield ledger, self._watcher.look(self._sitting.system, ledger)

    def pause(self) -> None:
        if not self.paused:
            self._frame = replace(self.frame(whole=True), paused=True)
            with self._sitting.store.reading() as ledger:
                self._paused_at = ledger.last_line

    def resume(self) -> None:
        self._frame, self._drawn, self._gathered = Frame(), None, None

    def frame(self, *, whole: bool) -> Frame:
        """Unless it is to be `whole`, the background may lag behind lines that only add."""
        with self._sitting.store.reading() as ledger:
            if ledger.place != (self._gathered if whole and not self.paused else self._drawn):
                sight = self._watcher.look(self._sitting.system, ledger)
                self._frame = self._held(sight) if self.paused else self._draw(ledger, sight, whole)
                self._drawn = ledger.place
        return self._frame

    def _draw(self, ledger: Ledger, sight: Sight, whole: bool) -> Frame:
        board = Board(sight)
        if whole or sight.restarts != self._restarts:
            self._background.gather(sight, board)
            self._gathered, self._restarts = ledger.place, sight.restarts
        return Frame.of(board, self._background)

    def _held(self, sight: Sight) -> Frame:
        """A paused page goes blank rather than keep what has since been hidden or taken back."""
        party = self._frame.board.party.values() if self._frame.board else ()
        shown = [*self._frame.shared.values(), *(str(one.sheet) for one in party)]
        spoilt = sight.takes_back(self._paused_at) or sight.view.withholds(
            unescape(" ".join(shown))
        )
        return Frame(paused=True) if spoilt else self._frame
