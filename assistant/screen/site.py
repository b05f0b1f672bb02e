"""The page's addresses, and the stream that keeps each open page up with the game."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Protocol, TypeVar
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
    StreamingResponse,
)
from starlette.routing import Route

from assistant.screen import frames
from assistant.screen.frames import LONGEST_LINE, Frame, Parts
from assistant.screen.guard import Pace
from assistant.screen.seats import unguessable

MOST_PAGES, LARGEST_BODY = 40, 8000
HEARTBEAT_SECONDS, QUIET_SECONDS = 10, 0.5
GM_FIRST_SECONDS = 0.004  # so that the terminal has its reply before the pages are made
_YEAR = 365 * 24 * 3600
T = TypeVar("T")


class Turned(Exception):
    """A request is turned away, for a reason that the player may read."""


class Game(Protocol):
    """All that the site can reach. Its methods are called from one thread."""

    cookie: str  # the cookie's name, since browsers share cookies between ports

    @property
    def key(self) -> str: ...
    def frame(self, whole: bool) -> Frame: ...
    def claim(self, cookie: str, character: str) -> None: ...
    def say(self, cookie: str, line_id: str, line: str, offer: str) -> None: ...
    def preview(self, cookie: str, line: str) -> tuple[str, list[tuple[str, int]]]: ...


class Site:
    def __init__(self, game: Game) -> None:
        self.pages, self._game, self._frame, self._open = 0, game, Frame(), True
        self._stirred, self._changed = asyncio.Event(), asyncio.Event()
        self._worker = ThreadPoolExecutor(1, "screen")
        self._lines, self._claims, self._previews = Pace(10, 10), Pace(12, 30), Pace(40, 10)
        self._loads = Pace(100, 10)
        self.app = Starlette(
            routes=[
                Route("/", self._page),
                Route("/screen.css", _fixed(frames.style(), "text/css")),
                Route("/screen.js", _fixed(frames.script(), "text/javascript")),
                Route("/events", self._events),
                Route("/claim", self._claim, methods=["POST"]),
                Route("/say", self._say, methods=["POST"]),
                Route("/preview", self._preview, methods=["POST"]),
            ],
            exception_handlers={Turned: _turned, Exception: _tripped},
        )

    def stir(self) -> None:
        self._stirred.set()

    def close(self) -> None:
        self._open = False
        self._changed.set()
        self._worker.shutdown(wait=False, cancel_futures=True)

    async def follow(self) -> None:
        """In a quiet moment it also finds what another terminal has played."""
        while self._open:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stirred.wait(), QUIET_SECONDS)
            quiet = not self._stirred.is_set()
            await asyncio.sleep(GM_FIRST_SECONDS)
            self._stirred.clear()
            try:
                if self.pages:
                    await self._refresh(whole=quiet)
            except Exception:
                logging.getLogger("gmtalk").exception("refreshing the screen")

    async def _ask(self, job: Callable[..., T], *arguments: object) -> T:
        return await asyncio.wrap_future(self._worker.submit(job, *arguments))

    async def _refresh(self, *, whole: bool) -> Frame:
        if (frame := await self._ask(self._game.frame, whole)) is not self._frame:
            changed, self._changed, self._frame = self._changed, asyncio.Event(), frame
            changed.set()
        return frame

    def _cookie(self, request: Request) -> str:
        return request.cookies.get(self._game.cookie, "")[:64]

    async def _page(self, request: Request) -> Response:
        _keep_to(self._loads, _address(request))
        cookie = self._cookie(request) or unguessable()
        response = HTMLResponse((await self._refresh(whole=True)).page(cookie))
        response.set_cookie(self._game.cookie, cookie, _YEAR, httponly=True, samesite="lax")
        return response

    async def _events(self, request: Request) -> Response:
        _keep_to(self._loads, _address(request))
        if self.pages >= MOST_PAGES:
            raise HTTPException(503, f"{MOST_PAGES} pages are open already. Close one to go on.")
        if "why" in request.query_params:  # a browser does not tell a script why a stream failed
            return Response(status_code=204)
        stream = self._stream(self._cookie(request), self._game.key)
        return StreamingResponse(stream, media_type="text/event-stream")

    async def _stream(self, cookie: str, key: str) -> AsyncIterator[str]:
        """The whole page first, so that one which has slept needs nothing replayed."""
        self.pages += 1
        try:
            sent: Parts = {}
            await self._refresh(whole=True)
            while self._open and key == self._game.key:
                changed, parts = self._changed, self._frame.seen_by(cookie)
                if news := {name: html for name, html in parts.items() if sent.get(name) != html}:
                    yield f"data: {json.dumps(news)}\n\n"
                sent = parts
                try:
                    await asyncio.wait_for(changed.wait(), HEARTBEAT_SECONDS)
                except TimeoutError:
                    yield "data: {}\n\n"
        finally:
            self.pages -= 1

    async def _claim(self, request: Request) -> Response:
        _keep_to(self._claims, _address(request))
        if not self._cookie(request):
            raise Turned("Allow cookies for this page and reload it, so that it can know you.")
        character = (await _fields(request)).get("character", "")
        await self._ask(self._game.claim, self._cookie(request), character)
        return await self._answer(request)

    async def _say(self, request: Request) -> Response:
        _keep_to(self._lines, self._cookie(request))
        said = await _fields(request)
        line = said.get("reply") or said.get("line", "")
        line_id, offer = said.get("id", "")[:64], said.get("offer", "")
        await self._ask(self._game.say, self._cookie(request), line_id, line, offer)
        return await self._answer(request)

    async def _answer(self, request: Request) -> Response:
        frame, cookie = await self._refresh(whole=False), self._cookie(request)
        if "application/json" not in request.headers.get("accept", ""):
            return RedirectResponse("./", 303)
        refused = cookie in frame.visitors and frame.visitors[cookie].answer.refused
        return JSONResponse({"answer": frame.seen_by(cookie)["answer"], "refused": refused})

    async def _preview(self, request: Request) -> Response:
        _keep_to(self._previews, self._cookie(request))
        line = (await _fields(request)).get("line", "")
        reading, completions = await self._ask(self._game.preview, self._cookie(request), line)
        return JSONResponse({"reading": reading, "completions": completions})


def _fixed(text: str, kind: str) -> Callable[[Request], Response]:
    return lambda request: Response(text, media_type=kind)


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _keep_to(pace: Pace, sender: str) -> None:
    if not pace.allows(sender):
        raise HTTPException(
            429, f"That is more than {pace.most} in {pace.seconds} seconds. Wait, and try again."
        )


async def _fields(request: Request) -> dict[str, str]:
    too_long = HTTPException(413, f"A line can have {LONGEST_LINE} characters. Split it up.")
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > LARGEST_BODY:
            raise too_long
    fields = dict(parse_qsl(body.decode(errors="replace")))
    if any(len(text) > LONGEST_LINE for text in fields.values()):
        raise too_long
    return fields


def _turned(request: Request, why: Exception) -> Response:
    return PlainTextResponse(str(why), 409)


def _tripped(request: Request, error: Exception) -> Response:
    """The error's own words might name a secret."""
    return PlainTextResponse("gmtalk tripped on that. Try again, or tell the GM.", 500)
