"""Serving the site from a thread of its own, so that nothing it does can stop play."""

import asyncio
import ipaddress
import logging
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress

import ifaddr
import segno
import uvicorn

from assistant.screen.guard import Guard
from assistant.screen.site import Game, Site
from rules.core.refusal import Refusal

LOOPBACK = "127.0.0.1"
MOST_CONNECTIONS = 200
_HOME_NETWORKS = ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")  # the likeliest first


def local_addresses() -> list[str]:
    """This computer's addresses on private networks. A public one is never offered."""
    own = [ip.ip for one in ifaddr.get_adapters() for ip in one.ips if isinstance(ip.ip, str)]
    networks = map(ipaddress.ip_network, _HOME_NETWORKS)
    return [one for network in networks for one in own if ipaddress.ip_address(one) in network]


def qr_code(url: str) -> list[str]:
    """Light modules are drawn, two rows to a line, for light text on a dark ground."""
    rows = [list(row) for row in segno.make(url, error="l").matrix_iter(border=2)]
    pairs = zip(rows[::2], [*rows[1::2], [1] * len(rows)], strict=False)
    return ["".join("█▀▄ "[2 * a + b] for a, b in zip(*pair, strict=True)) for pair in pairs]


def _listen(addresses: list[str], port: int) -> list[socket.socket]:
    with ExitStack() as opened:
        first = opened.enter_context(socket.create_server((addresses[0], port)))
        port = first.getsockname()[1]
        rest = [opened.enter_context(socket.create_server((one, port))) for one in addresses[1:]]
        opened.pop_all()
    for one in (first, *rest):
        one.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return [first, *rest]


class Server:
    def __init__(
        self, game: Game, port: int, shared: str | None, failed: Callable[[], None]
    ) -> None:
        """It listens on loopback, and on `shared`. If the port is taken it finds another."""
        addresses = [LOOPBACK, *filter(None, [shared])]
        try:
            self._sockets = _listen(addresses, port)
        except (OSError, OverflowError):
            try:
                self._sockets = _listen(addresses, 0)
            except OSError as error:
                raise Refusal(f"The screen cannot be served: {error.strerror}.") from error
        self.port: int = self._sockets[0].getsockname()[1]
        self.shared, self.site, self._failed = shared, Site(game), failed
        hosts = {f"{name}:{self.port}" for name in (*addresses, "localhost")}
        log = logging.getLogger("uvicorn")
        log.handlers, log.propagate = [logging.NullHandler()], False  # it would land in play
        config = uvicorn.Config(
            Guard(self.site.app, lambda: game.key, hosts),
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            limit_concurrency=MOST_CONNECTIONS,
            timeout_graceful_shutdown=1,
        )
        self._server, self._loop = uvicorn.Server(config), asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda loop, context: None)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def _run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._serve())
        except (Exception, SystemExit):
            logging.getLogger("gmtalk").exception("serving the screen")
            self._failed()
        finally:
            for one in self._sockets:
                one.close()

    async def _serve(self) -> None:
        following = asyncio.create_task(self.site.follow())
        await self._server.serve(self._sockets)
        following.cancel()

    def _soon(self, job: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # it has stopped
            self._loop.call_soon_threadsafe(job)

    def stir(self) -> None:
        self._soon(self.site.stir)

    def stop(self) -> None:
        self._soon(self.site.close)
        self._server.should_exit = True
        self._thread.join(3)
