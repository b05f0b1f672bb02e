"""Replies on a terminal: the reading, then the arithmetic, then what changed."""

from collections.abc import Iterable

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from assistant.text import harmless
from rules.core.telling import Told

# Indent, mark and style by role. The marks keep the roles apart where there is no colour.
_LOOKS = {
    "reading": (0, "", "bold"),
    "heading": (0, "", "bold underline"),
    "roll": (2, "", ""),
    "change": (2, "", "cyan"),
    "remark": (2, "", "dim"),
    "offer": (2, "» ", "magenta"),
    "question": (0, "", "bold yellow"),
    "problem": (0, "! ", "red"),
    "text": (2, "", ""),
    "row": (2, "", ""),
    "picture": (2, "", "bright_white on black"),
}
_TONES = {"good": "bold green", "mixed": "bold yellow", "bad": "bold red", "plain": "bold"}
_SPOKEN = str.maketrans({"→": "to", "·": ";", "−": "-", "“": '"', "”": '"', "×": "x", "÷": "/"})


class Printer:
    def __init__(self, *, plain: bool = False) -> None:
        """`plain` suits screen readers: no colour, no indents, and words for symbols."""
        self.plain = plain
        self.console = Console(highlight=False, markup=False, emoji=False)

    def show(self, lines: Iterable[Told]) -> None:
        for told in lines:
            if self.plain and told.role == "picture":
                continue
            if self.plain:
                print(harmless(str(told)).replace(" · ", "; ").translate(_SPOKEN), flush=True)
                continue
            indent, mark, style = _LOOKS[told.role]
            text = Text(mark + harmless(told.text), style=style)
            if told.verdict:
                text.append(": ").append(harmless(told.verdict), style=_TONES[told.tone])
            self.console.print(Padding(text, (0, 0, 0, indent), expand=False))
