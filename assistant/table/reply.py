"""What the table says to one line."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from rules.core.events import Event, Rolled, Sequel
from rules.core.records import Json
from rules.core.telling import Told

Status = Literal["done", "noted", "asked", "refused"]


@dataclass
class Reply:
    status: Status = "done"
    lines: list[Told] = field(default_factory=list)
    actions: list[Json] = field(default_factory=list)
    rolls: list[Json] = field(default_factory=list)
    sheet: Json | None = None
    odds: dict[str, str] | None = None
    oracle: Json | None = None
    turn: str | None = None
    url: str | None = None
    secret: bool = False
    suggestions: list[list[Json]] = field(default_factory=list)

    @classmethod
    def refusal(cls, why: object) -> "Reply":
        return cls("refused", [Told("problem", str(why))])

    @classmethod
    def saying(cls, *texts: str) -> "Reply":
        return cls(lines=[Told("text", text) for text in texts])

    @property
    def text(self) -> str:
        return "\n".join(map(str, self.lines))

    def to_json(self) -> Json:
        fields: Json = {
            "sheet": self.sheet,
            "odds": self.odds,
            "oracle": self.oracle,
            "turn": self.turn,
            "url": self.url,
        }
        fields |= {"secret": self.secret or None, "suggestions": self.suggestions or None}
        always = {
            "status": self.status,
            "text": self.text,
            "actions": self.actions,
            "rolls": self.rolls,
        }
        return always | {name: value for name, value in fields.items() if value is not None}


def rolls_in(events: Iterable[Event]) -> list[Json]:
    """Each roll of one step, with the dice that belong to it."""
    rolls: list[Json] = []
    main: Json | None = None
    early: list[Sequel] = []
    for event in events:
        if isinstance(event, Rolled):
            rolls.append(event.report())
            if not event.label:
                main = rolls[-1]
                for sequel in early:
                    sequel.extend(main)
                early = []
        elif isinstance(event, Sequel):
            event.extend(main) if main else early.append(event)
    return rolls
