"""The interactive prompt. It imports nothing of the game, and so is there before the game is."""

import asyncio
import logging
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

if TYPE_CHECKING:
    from assistant.table.previewing import Preview
    from assistant.terminal.desk import Desk

PAUSE_SECONDS = 0.05
_STYLE = Style.from_dict(
    {
        "name": "bold ansicyan",
        "trait": "ansimagenta",
        "skill": "ansigreen",
        "bottom-toolbar": "noreverse",
        "preview": "italic",
        "request": "bold ansiyellow",
        "standing": "reverse",
    }
)
_log = logging.getLogger("gmtalk")


class Prompt(Lexer, Completer):
    """The campaign is opened, and lines previewed, in another thread: no keystroke waits."""

    def __init__(self, open_desk: Callable[[], "Desk"]) -> None:
        self._open_desk = open_desk
        self._opening: Future[Desk] | None = None
        self._desk: Desk | None = None
        self._early: list[str] = []  # typed before the campaign was open
        self._preview: Preview | None = None
        self._worker, self._learner = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._idling = threading.Event()
        self._task: asyncio.Task[None] | None = None
        keys = KeyBindings()
        requested = Condition(lambda: bool(self._desk and self._desk.table.requests))
        keys.add("tab")(self._tab)
        keys.add("tab", filter=self._suggests(1))(partial(self._take, "a"))
        keys.add("s-tab", filter=self._suggests(2))(partial(self._take, "b"))
        keys.add("c-y", filter=requested)(partial(self._settle, "/accept"))
        keys.add("c-n", filter=requested)(partial(self._settle, "/drop"))
        self._session: PromptSession[str] = PromptSession(
            "> ",
            key_bindings=keys,
            lexer=self,
            completer=self,
            complete_in_thread=True,
            reserve_space_for_menu=3,
            bottom_toolbar=self._toolbar,
            style=_STYLE,
            color_depth=ColorDepth.DEPTH_1_BIT if os.environ.get("NO_COLOR") else None,
        )
        self._session.default_buffer.on_text_changed += self._changed

    def converse(self) -> None:
        try:
            with suppress(EOFError):
                while self._turn():
                    self._preview = None
            if self._early and not self._desk:
                self._sit_down()
        finally:
            if self._opening and not self._opening.exception():
                self._opening.result().close()

    def _turn(self) -> bool:
        with suppress(KeyboardInterrupt):
            typed = self._session.prompt(pre_run=self._begin)
            if self._desk:
                return self._desk.play(typed)
            self._early += [typed] * bool(typed.strip())
        return True

    def _begin(self) -> None:
        self._session.app.create_background_task(self._watch())

    def _opened(self) -> "Future[Desk]":
        self._opening = self._opening or self._worker.submit(self._open_desk)
        return self._opening

    def _sit_down(self) -> bool:
        """Whether to go on, once the lines typed early have been played."""
        desk = self._desk = self._opened().result()
        desk.greet(guiding=not self._early)
        for line in [*desk.history, *self._early]:
            self._session.history.append_string(line)
        buffer = self._session.default_buffer
        buffer.reset(buffer.document)  # which reads the history again
        return all(desk.play(line, echo=True) for line in self._early)

    async def _watch(self) -> None:
        """Shows what happens between the GM's lines above the prompt, and leaves that as it is."""
        app = self._session.app
        await asyncio.sleep(PAUSE_SECONDS / 5)  # so that the prompt is drawn first
        while not self._opened().done():
            await asyncio.sleep(PAUSE_SECONDS / 5)
        if trouble := self._opened().exception():
            app.exit(exception=trouble)
            return
        if not self._desk and await run_in_terminal(self._sit_down) is False:
            app.exit(exception=EOFError())
            return
        desk, learning, status = self._opened().result(), False, None
        self._changed(self._session.default_buffer)
        while True:
            if news := desk.news():
                await run_in_terminal(partial(desk.printer.show, news))
            if status != (status := (desk.fetching.bar(), desk.table.requests)):
                app.invalidate()
            if not (learning or desk.fetching.busy):
                learning = True
                app.create_background_task(self._keep_up(desk))
            await asyncio.sleep(PAUSE_SECONDS)

    async def _keep_up(self, desk: "Desk") -> None:
        """Learning the log stops at the first key, and goes on at the next empty prompt."""
        if self._session.default_buffer.text:
            return
        self._idling.set()
        try:
            await asyncio.wrap_future(self._learner.submit(desk.table.keep_up, self._idling))
        except Exception:
            _log.exception("learning the log")  # a question tries again
        finally:
            self._idling.clear()

    def _suggests(self, number: int) -> Condition:
        return Condition(
            lambda: (
                bool(self._desk and self._desk.table.suggested >= number)
                and not self._session.default_buffer.text
            )
        )

    def _take(self, key: str, event: KeyPressEvent) -> None:
        event.current_buffer.text = key
        event.current_buffer.validate_and_handle()

    def _settle(self, order: str, event: KeyPressEvent) -> None:
        assert self._desk
        run_in_terminal(partial(self._desk.play, order))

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
        if self._desk and buffer.text and self._session.app.is_running:
            look = self._look(self._desk, buffer.text)
            self._task = self._session.app.create_background_task(look)

    async def _look(self, desk: "Desk", line: str) -> None:
        await asyncio.sleep(PAUSE_SECONDS)
        try:
            self._preview = await asyncio.wrap_future(self._worker.submit(desk.table.preview, line))
        except Exception:
            # Enter reports the trouble properly; a preview has nowhere to.
            _log.exception("previewing %r", line)
            self._preview = None
        self._session.app.invalidate()

    def _toolbar(self) -> StyleAndTextTuples:
        if not self._desk:
            return [("class:preview", "Opening the campaign. You can type already.")]
        reading = self._preview.reading if self._preview else ""
        reading = reading if self._session.default_buffer.text else self._desk.hint()
        rows = self._desk.status(reading, self._session.app.output.get_size().columns - 1)
        ends = ["\n"] * (len(rows) - 1) + [""]
        return [
            (f"class:{style}", text + end) for (style, text), end in zip(rows, ends, strict=True)
        ]

    def invalidation_hash(self) -> "Preview | None":
        return self._preview

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        known = self._preview

        def styled(number: int) -> StyleAndTextTuples:
            line = document.lines[number]
            styles = [""] * len(line)
            for start, end, style in known.marks if known and number == 0 else ():
                if known and line[:end] == known.line[:end]:
                    styles[start:end] = [f"class:{style}"] * (end - start)
            return list(zip(styles, line, strict=True))

        return styled

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterable[Completion]:
        found = self._desk.table.completions(document.text_before_cursor) if self._desk else ()
        for text, replaced in found:
            # Unasked, a menu for every short word would hide the preview.
            if complete_event.completion_requested or replaced > 2:
                yield Completion(text, -replaced)
