"""The GM's orders about the players' screen."""

from collections.abc import Callable

from assistant.screen import seats, server
from assistant.screen.frames import Answer
from assistant.table.players.requests import Request
from assistant.table.players.room import Room
from assistant.table.reply import Reply
from assistant.table.sitting import Sitting
from rules.core import casting
from rules.core.actions import Project
from rules.core.refusal import Refusal
from rules.core.telling import Told, counted, listed

_ALSO = {"on": "show", "stop": "off", "unpause": "resume", "kick": "remove", "new": "key"}


class Host:
    def __init__(self, sitting: Sitting, tell: Callable[[list[Told]], None]) -> None:
        self._sitting, self._tell, self._room = sitting, tell, Room(sitting, tell)
        self._server: server.Server | None = None
        self._usher = self._room.usher
        self.requests = self._usher.requests

    def obey(self, order: Project) -> Reply:
        orders: dict[str, Callable[[str], Reply]] = {
            "show": self._show,
            "share": self._share,
            "unshare": self._unshare,
            "pause": self._pause,
            "resume": self._resume,
            "approve": self._approve,
            "remove": self._remove,
            "key": self._key,
            "port": self._port,
            "off": self._off,
            "accept": self._accept,
            "drop": self._drop,
        }
        if (what := _ALSO.get(order.what, order.what)) not in orders:
            raise Refusal(f"After “/screen”, say {listed(list(orders)[1:-2], 'or')}, or nothing.")
        reply = orders[what](order.words)
        reply.actions = reply.actions or [order.reading()]
        return reply

    def stir(self) -> None:
        if self._server:
            self._server.stir()

    def close(self) -> None:
        if self._server:
            self._server.stop()
            self._server = None

    @property
    def _shared(self) -> str | None:
        return self._server.shared if self._server else None

    def _serve(self, shared: str | None, *, again: bool = False) -> Reply:
        seating, serving = self._usher.seating, self._server
        if again or not (serving and serving.running and serving.shared == shared):
            self.close()
            serving = self._server = server.Server(self._room, seating.port, shared, self._failed)
        taken, seating.port = seating.port != serving.port, serving.port
        self._usher.save()
        url = f"http://{shared or server.LOOPBACK}:{serving.port}/{seating.key}/"
        lines = [Told("reading", "The players' screen"), Told("text", url)]
        if shared:
            lines += [Told("picture", row) for row in server.qr_code(url)]
            advice = "Anyone on this network with the address can watch. It is plain HTTP."
        else:
            advice = "Only this computer can open it. “share the screen” lets phones in."
        lines += [Told("remark", "The port was taken, so this is another.")] * taken
        return Reply(lines=[*lines, Told("remark", advice), *self._standing()], url=url)

    def _failed(self) -> None:
        self._tell([Told("problem", "The players' screen has stopped. /screen starts it again.")])

    def _standing(self) -> list[Told]:
        seating, pages = self._usher.seating, self._server.site.pages if self._server else 0
        said = [f"{counted(pages, 'page')} open."] * bool(pages)
        said += [f"Playing: {listed(one.who for one in seating.seats.values())}."] * bool(
            seating.seats
        )
        said += ["It is paused."] * self._room.showing.paused
        said += ["Every line waits for you."] * seating.approving
        return [Told("remark", " ".join(said))] * bool(said) + [r.told() for r in self.requests]

    def _show(self, words: str) -> Reply:
        reply = self._serve(self._shared)
        reply.secret = any(one.character is None for one in self.requests)
        return reply

    def _share(self, address: str) -> Reply:
        found = server.local_addresses()
        if not found:
            raise Refusal("This computer is on no local network. Join one, and say it again.")
        if address not in ("", *found):
            raise Refusal(f"This computer's local addresses are: {listed(found)}.")
        reply = self._serve(address or found[0])
        if not address and found[1:]:
            reply.lines.append(Told("remark", f"If phones fail, try “/screen share {found[1]}”."))
        return reply

    def _unshare(self, words: str) -> Reply:
        return self._serve(None)

    def _port(self, number: str) -> Reply:
        if not (number.isdecimal() and len(number) < 6 and 1024 <= int(number) < 2**16):
            raise Refusal("Give a port from 1024 to 65535, as in “/screen port 8700”.")
        self._usher.seating.port = int(number)
        return self._serve(self._shared, again=True)

    def _key(self, words: str) -> Reply:
        self._usher.seating.key = seats.unguessable()
        self.requests.remove(lambda one: one.character is not None)
        reply = self._serve(self._shared, again=True)
        reply.lines.append(Told("remark", "The old address is dead. Players keep their seats."))
        return reply

    def _off(self, words: str) -> Reply:
        self.close()
        return Reply.saying("The players' screen is off.")

    def _pause(self, words: str) -> Reply:
        self._room.showing.pause()
        return Reply.saying("The screen is paused until you say “resume the screen”.")

    def _resume(self, words: str) -> Reply:
        self._room.showing.resume()
        return Reply.saying("The screen is live.")

    def _approve(self, switch: str) -> Reply:
        if switch.lower() not in ("", "on", "all", "off"):
            raise Refusal("Say “/screen approve on” or “/screen approve off”.")
        approving = self._usher.seating.approving = switch.lower() != "off"
        self._usher.save()
        return Reply.saying(
            "Every player's line waits for you."
            if approving
            else "Players' own deeds play at once."
        )

    def _remove(self, name: str) -> Reply:
        state = self._sitting.store.state
        seated = [seat.who for seat in self._usher.seating.seats.values()]
        named = casting.named(state, name) if name else None
        found = [w for w in seated if (named and named.who == w) or _has(w.name, name)]
        if len(found) != 1:
            raise Refusal(f"Name one of: {listed(seated)}." if seated else "Nobody has a seat.")
        self._usher.unseat(found[0])
        return Reply.saying(
            f"{found[0]} has no player now. They can still watch, until “/screen key”."
        )

    def _accept(self, number: str) -> Reply:
        request = self.requests.find(number)
        try:
            reply = request.grant()
        except Refusal as refusal:
            raise Refusal(f"{refusal} The request still waits; /drop drops it.") from refusal
        self._settle(request, "The GM has accepted that.")
        reply.lines.insert(0, Told("remark", f"Accepted: {request.text}"))
        return reply

    def _drop(self, number: str) -> Reply:
        request = self.requests.find(number)
        self._settle(request, "The GM has turned that down.")
        return Reply(lines=[Told("remark", f"Dropped: {request.text}")])

    def _settle(self, request: Request, answer: str) -> None:
        self.requests.remove(lambda one: one is request)
        self._usher.answers[request.cookie] = Answer((answer,))


def _has(name: str, part: str) -> bool:
    return part.casefold() in name.casefold().split()
