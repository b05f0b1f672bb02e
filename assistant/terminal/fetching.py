"""What the prompt shows of the model's arrival."""

from queue import SimpleQueue

from grammar.model import loading
from rules.core.telling import Told

_WIDTH = 20


class Fetching:
    def __init__(self) -> None:
        self._loader, self._news = loading.wanted(), SimpleQueue[str]()

    def start(self) -> None:
        if self._loader:
            self._loader.start(self._news.put)

    @property
    def busy(self) -> bool:
        return self._loader is not None and self._loader.busy

    def news(self) -> list[Told]:
        return [Told("remark", self._news.get()) for _ in range(self._news.qsize())]

    def bar(self) -> str:
        if not self._loader or (share := self._loader.fetched) is None:
            return ""
        return f"Reading model [{'#' * round(share * _WIDTH):{_WIDTH}}] {share:.0%} · play on"
