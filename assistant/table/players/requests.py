"""What players have asked for, until the GM accepts or drops it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from assistant.screen.site import Turned
from assistant.table.reply import Reply
from rules.core.refusal import Refusal
from rules.core.telling import Told

MOST_EACH, MOST_IN_ALL = 5, 40


@dataclass(frozen=True)
class Request:
    number: int
    cookie: str
    text: str  # for the GM
    grant: Callable[[], Reply]
    character: str | None = None  # when it asks for a seat

    def told(self) -> Told:
        return Told("question", f"Request {self.number}: {self.text}")


class Requests:
    def __init__(self) -> None:
        self._waiting: tuple[Request, ...] = ()  # replaced whole, since the prompt reads it
        self._numbers = count(1)

    def __iter__(self) -> Iterator[Request]:
        return iter(self._waiting)

    def add(
        self, cookie: str, text: str, grant: Callable[[], Reply], character: str | None = None
    ) -> Request:
        own = sum(one.cookie == cookie for one in self)
        if own >= MOST_EACH or len(self._waiting) >= MOST_IN_ALL:
            raise Turned("The GM has enough requests waiting. Send it again when they have chosen.")
        request = Request(next(self._numbers), cookie, text, grant, character)
        self._waiting += (request,)
        return request

    def find(self, number: str) -> Request:
        """With no number, the oldest."""
        found = next((one for one in self if number in ("", str(one.number))), None)
        if not found:
            raise Refusal(f"No request{f' {number}' * bool(number)} is waiting.")
        return found

    def remove(self, test: Callable[[Request], bool]) -> None:
        self._waiting = tuple(one for one in self if not test(one))
