"""What every request must get past: the key, the host, the origin and the limits."""

import secrets
import time
from collections import deque
from collections.abc import Callable, Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
WRONG_KEY = "This address does not open the table. Ask the GM for the present one."
_MOST_SENDERS = 1000


class Guard:
    """Passes on a request without its key, which is the first part of the path."""

    def __init__(self, app: ASGIApp, key: Callable[[], str], hosts: Collection[str]) -> None:
        self._app, self._key, self._hosts = app, key, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        key = scope["path"][1:].partition("/")[0]
        if why := self._objection(Headers(scope=scope), key):
            await PlainTextResponse(why, 403)(scope, receive, sending)
        else:
            await self._app({**scope, "root_path": f"/{key}"}, receive, sending)

    def _objection(self, headers: Headers, key: str) -> str:
        host = headers.get("host", "").lower()
        if host not in self._hosts:
            return "The table is not served under that host name. Use the address from the GM."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "Requests from other sites are refused."
        fits = secrets.compare_digest(key.encode(errors="replace"), self._key().encode())
        return "" if fits else WRONG_KEY


class Pace:
    """At most so many requests from each sender in so many seconds."""

    def __init__(self, most: int, seconds: int) -> None:
        self.most, self.seconds = most, seconds
        self._times: dict[str, deque[float]] = {}

    def allows(self, sender: str) -> bool:
        if len(self._times) > _MOST_SENDERS:
            del self._times[next(iter(self._times))]
        now, times = time.monotonic(), self._times.setdefault(sender, deque(maxlen=self.most))
        if allowed := len(times) < self.most or now - times[0] > self.seconds:
            times.append(now)
        return allowed
