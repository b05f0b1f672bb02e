"""The one description of what happened, which the screen and every export lay out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Role = Literal[
    "reading", "roll", "change", "remark", "offer", "heading", "text", "row", "question", "problem",
    "picture",
]  # fmt: skip
Tone = Literal["plain", "good", "mixed", "bad"]


@dataclass(frozen=True)
class Told:
    role: Role
    text: str
    verdict: str = ""
    tone: Tone = "plain"

    def __str__(self) -> str:
        return f"{self.text}: {self.verdict}" if self.verdict else self.text


def signed(number: int) -> str:
    return f"+{number}" if number >= 0 else f"−{-number}"


def minus(number: int) -> str:
    return str(number).replace("-", "−")


def listed(words: Iterable[object], last: str = "and") -> str:
    *most, final = [str(word) for word in words] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def columns(rows: Iterable[Iterable[str]]) -> list[Told]:
    cells = [list(row) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [Told("row", "  ".join(map(str.ljust, row, widths)).rstrip()) for row in cells]
