"""An open campaign at a terminal: its replies, and the news that comes between them."""

import os
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

from assistant import campaigns
from assistant.table import Table, commands
from assistant.terminal.fetching import Fetching
from assistant.terminal.printing import Printer
from assistant.text import harmless, shortened
from rules.core.telling import Told

REMEMBERED_LINES = 200


class Desk:
    def __init__(self, table: Table, opening: list[Told] | None, *, plain: bool) -> None:
        campaigns.remember(table.path)
        self.table, self.printer, self.fetching = table, Printer(plain=plain), Fetching()
        self.history = table.history(REMEMBERED_LINES)
        self._opening = (opening or table.greeting()) + table.news
        self._overheard = SimpleQueue[list[Told]]()
        table.overhear = self._overheard.put
        self.fetching.start()

    def greet(self, *, guiding: bool = True) -> None:
        table, lines = self.table, self._opening
        if guiding and table.system.setting(table.state, "solo") == "on" and not table.state.cast:
            lines = lines[:1] + table.news + table.hear("new pc").lines
        self.printer.show(lines)

    def news(self) -> list[Told]:
        overheard = [self._overheard.get() for _ in range(self._overheard.qsize())]
        return self.fetching.news() + [told for lines in overheard for told in lines]

    def play(self, typed: str, *, echo: bool = False) -> bool:
        """Whether to go on. What is typed may be several lines, pasted."""
        pasted = typed.splitlines()
        self.printer.show(self.news())
        for line in [line for line in pasted if line.strip()] or [""]:
            if line.strip().lower() in commands.LEAVING and not self.table.pending:
                return False
            self.printer.show([Told("remark", f"> {shortened(line)}")] * (echo or len(pasted) > 1))
            self.printer.show(self.table.hear(line).lines)
        return True

    def hint(self) -> str:
        """What the keys would do at an empty prompt."""
        keys = ["Tab takes the first suggestion", "Shift-Tab the second"][: self.table.suggested]
        return ", ".join(keys) or self.fetching.bar()

    def status(self, reading: str, width: int) -> list[tuple[str, str]]:
        """The rows under the prompt, each with its style."""
        scene, party = self.table.standing()
        together = party and len(scene) + len(party) + 3 <= width
        rows = [
            ("standing", row) for row in ([f"{scene} | {party}"] if together else [scene, party])
        ]
        if waiting := self.table.requests:
            more = f" (+{len(waiting) - 1})" * (len(waiting) > 1)
            rows.insert(0, ("request", f"Ctrl-Y accepts, Ctrl-N drops{more}: {waiting[0]}"))
        shown = [("preview", reading), *(row for row in rows if row[1])]
        return [(style, shortened(harmless(text), width).ljust(width)) for style, text in shown]

    def close(self) -> None:
        unanswered = [Told("remark", f"Left unanswered: {text}") for text in self.table.requests]
        self.table.close()
        with suppress(OSError):  # the terminal may be gone
            self.printer.show(self.news() + unanswered)

    def converse_plainly(self) -> None:
        """Readline edits without redrawing the screen, and lifts the terminal's limit on a line."""
        half_typed: Callable[[], str] = str
        with suppress(ImportError):  # Windows has none, and its console edits lines by itself
            import readline

            half_typed = readline.get_line_buffer
            for line in self.history:
                readline.add_history(line)

        def interrupt(lines: list[Told]) -> None:
            print()
            self.printer.show(lines)
            typed = half_typed()
            print("> " + typed * (not typed.endswith(os.linesep)), end="", flush=True)

        self.table.overhear = interrupt
        self.greet()
        with suppress(EOFError):
            while True:
                try:
                    if not self.play(input("> ")):
                        return
                except KeyboardInterrupt:
                    print()
