"""The interactive prompt."""

import asyncio
import logging
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from prompt_toolkit import PromptSession
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

from assistant.table import Table, commands
from assistant.table.previewing import Preview
from assistant.terminal.fetching import Fetching
from assistant.terminal.screen import Screen
from assistant.text import harmless, shortened
from rules.core.telling import Told

REMEMBERED_LINES = 200
PAUSE_SECONDS = 0.05
_STYLE = Style.from_dict(
    {
        "name": "bold ansicyan",
        "trait": "ansimagenta",
        "skill": "ansigreen",
        "bottom-toolbar": "noreverse",
        "preview": "italic",
        "standing": "reverse",
    }
)


class _Typing(Lexer, Completer):
    """Reads the line in another thread, once typing pauses, so that no keystroke waits for it."""

    def __init__(self, table: Table, screen: Screen, fetching: Fetching) -> None:
        self.table, self.screen, self.fetching, self.preview = table, screen, fetching, Preview()
        self.worker, self._learner = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._idling = threading.Event()
        self._task: asyncio.Task[None] | None = None
        keys = KeyBindings()
        keys.add("tab")(self._tab)
        keys.add("tab", filter=self._suggests(1))(partial(self._take, "a"))
        keys.add("s-tab", filter=self._suggests(2))(partial(self._take, "b"))
        self.session: PromptSession[str] = PromptSession(
            "> ",
            key_bindings=keys,
            history=InMemoryHistory(table.history(REMEMBERED_LINES)),
            lexer=self,
            completer=self,
            complete_in_thread=True,
            reserve_space_for_menu=3,
            bottom_toolbar=self._toolbar,
            style=_STYLE,
            color_depth=ColorDepth.DEPTH_1_BIT if os.environ.get("NO_COLOR") else None,
        )
        self.session.default_buffer.on_text_changed += self._changed

    def _suggests(self, number: int) -> Condition:
        return Condition(
            lambda: self.table.suggested >= number and not self.session.default_buffer.text
        )

    def _take(self, key: str, event: KeyPressEvent) -> None:
        event.current_buffer.text = key
        event.current_buffer.validate_and_handle()

    def _tab(self, event: KeyPressEvent) -> None:
        """A quick typist reaches Tab before the menu has been worked out."""
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.completions:
            buffer.complete_next()
            return
        asked = CompleteEvent(completion_requested=True)
        found = list(self.get_completions(buffer.document, asked))
        if len(found) == 1:
            buffer.apply_completion(found[0])
        else:
            buffer.start_completion(select_first=True)

    def _changed(self, buffer: Buffer) -> None:
        self._idling.clear()
        if self._task:
            self._task.cancel()
        if self.session.app.is_running:
            self._task = self.session.app.create_background_task(self._look(buffer.text))

    async def _look(self, line: str) -> None:
        await asyncio.sleep(PAUSE_SECONDS)
        try:
            self.preview = await asyncio.wrap_future(self.worker.submit(self.table.preview, line))
        except Exception:
            # Enter reports the trouble properly; a preview has nowhere to.
            logging.getLogger("gmtalk").exception("previewing %r", line)
            self.preview = Preview(line)
        self.session.app.invalidate()

    def _idle(self) -> str:
        keys = ["Tab takes the first suggestion", "Shift-Tab the second"][: self.table.suggested]
        return ", ".join(keys) or self.fetching.bar()

    async def _watch_the_model(self) -> None:
        await asyncio.sleep(PAUSE_SECONDS)  # so that the first prompt is drawn first
        self.fetching.start()
        busy = True
        while busy:
            busy = self.fetching.busy
            if news := self.fetching.news():
                await run_in_terminal(partial(self.screen.show, news))
            self.session.app.invalidate()
            await asyncio.sleep(4 * PAUSE_SECONDS)
        await self._keep_up()

    async def _keep_up(self) -> None:
        """Learning the log stops at the first key, and goes on at the next empty prompt."""
        if self.session.default_buffer.text:
            return
        self._idling.set()
        try:
            await asyncio.wrap_future(self._learner.submit(self.table.keep_up, self._idling))
        except Exception:
            logging.getLogger("gmtalk").exception("learning the log")  # a question tries again
        finally:
            self._idling.clear()

    def _toolbar(self) -> StyleAndTextTuples:
        width = self.session.app.output.get_size().columns - 1
        reading = self.preview.reading if self.session.default_buffer.text else self._idle()
        scene, party = self.table.standing()
        rows = (
            [f"{scene} | {party}"]
            if len(scene) + len(party) + 3 <= width and party
            else [scene, party]
        )
        bar = "\n".join(shortened(harmless(row), width).ljust(width) for row in rows if row)
        return [
            ("class:preview", shortened(harmless(reading), width) + "\n"),
            ("class:standing", bar),
        ]

    def invalidation_hash(self) -> Preview:
        return self.preview

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        known = self.preview

        def styled(number: int) -> StyleAndTextTuples:
            line = document.lines[number]
            styles = [""] * len(line)
            for start, end, style in known.marks if number == 0 else ():
                if line[:end] == known.line[:end]:
                    styles[start:end] = [f"class:{style}"] * (end - start)
            return list(zip(styles, line, strict=True))

        return styled

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterable[Completion]:
        for text, replaced in self.table.completions(document.text_before_cursor):
            # Unasked, a menu for every short word would hide the preview.
            if complete_event.completion_requested or replaced > 2:
                yield Completion(text, -replaced)

    def ask(self) -> str:
        self.preview = Preview()
        return self.session.prompt(pre_run=self._begin)

    def _begin(self) -> None:
        self.session.app.create_background_task(self._watch_the_model())


def _plain_prompt(table: Table) -> Callable[[], str]:
    """Readline edits without redrawing the screen, and lifts the terminal's limit on a line."""
    # Windows has no readline, and its console edits lines by itself.
    with suppress(ImportError):
        import readline

        for line in table.history(REMEMBERED_LINES):
            readline.add_history(line)
    return partial(input, "> ")


def converse(table: Table, opening: list[Told], *, plain: bool) -> None:
    screen = Screen(plain=plain)
    screen.show(opening)
    fetching = Fetching()
    ask = _plain_prompt(table) if plain else _Typing(table, screen, fetching).ask
    if plain:
        fetching.start()
    with suppress(EOFError):
        while True:
            try:
                pasted = ask().splitlines()
                fetching.start()
                screen.show(fetching.news())
                for line in [line for line in pasted if line.strip()] or [""]:
                    if line.strip().lower() in commands.LEAVING and not table.pending:
                        return
                    screen.show([Told("remark", f"> {shortened(line)}")] * (len(pasted) > 1))
                    screen.show(table.hear(line).lines)
            except KeyboardInterrupt:
                if plain:
                    print()
