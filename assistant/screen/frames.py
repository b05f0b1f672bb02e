"""The page's parts as HTML. Every byte about the game that a browser gets is made here."""

from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from jinja2 import Environment

from assistant.exports import page
from assistant.screen.board import Background, Board
from assistant.screen.seats import unguessable
from rules.core.state import Offer

LONGEST_LINE = 500
Parts = dict[str, str]  # by the id of the element that each fills
_SHARED = ("scene", "story", "turns", "party", "others", "plot", "recap", "met")


@dataclass(frozen=True)
class Answer:
    """What one player is told. A button is its label, and the line that it sends."""

    lines: tuple[str, ...] = ()
    buttons: tuple[tuple[str, str], ...] = ()
    refused: bool = False


@dataclass(frozen=True)
class Visitor:
    playing: str | None = None  # a character's id
    asked_for: str | None = None
    answer: Answer = Answer()


@cache
def _templates() -> Environment:
    templates = page.templates("assistant.screen")
    templates.globals["button_of"] = button_of
    return templates


def button_of(offer: Offer) -> str:
    """A revised roll's new offers have the old ones' ids, and a second tap must not take one."""
    return f"{offer.id} {offer.choice.key}"


def _part(name: str, **values: Any) -> str:
    return str(getattr(_templates().get_template("parts.html").module, name)(**values)).strip()


@dataclass
class Frame:
    """The page at one moment. With no board it is only a curtain."""

    board: Board | None = None
    shared: Parts = field(default_factory=lambda: dict.fromkeys(_SHARED, ""))
    paused: bool = False
    visitors: dict[str, Visitor] = field(default_factory=dict)  # by cookie

    @classmethod
    def of(cls, board: Board, background: Background) -> "Frame":
        part = partial(_part, board=board, background=background)
        return cls(board, {name: part(name) for name in _SHARED})

    def seen_by(self, cookie: str) -> Parts:
        visitor, party = (
            self.visitors.get(cookie, Visitor()),
            self.board.party if self.board else {},
        )
        member = party.get(visitor.playing or "")
        taken = {one.playing for one in self.visitors.values()}
        return self.shared | {
            "notice": _part("notice", paused=self.paused),
            "seat": _part("seat", visitor=visitor, party=party, taken=taken),
            "box": _part("box", seated=bool(visitor.playing), longest=LONGEST_LINE),
            "answer": _part("answer", answer=visitor.answer),
            "offers": _part("offers", member=member, board=self.board),
            "sheet": _part("sheet", member=member),
        }

    def page(self, cookie: str) -> str:
        title = self.board.title if self.board else "gmtalk"
        template = _templates().get_template("screen.html")
        return template.render(parts=self.seen_by(cookie), title=title, line_id=unguessable())


def style() -> str:
    return _templates().get_template("screen.css").render()


def script() -> str:
    return _templates().get_template("screen.js").render()
