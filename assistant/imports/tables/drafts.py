"""What a file's reader finds, before its tables have their names."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from assistant.text import shortened
from rules.core.refusal import Refusal
from rules.core.story import Row
from rules.solo.tables import results

MOST_TABLES, MOST_ROWS, LONGEST_ENTRY = 1000, 10_000, 2000
TOO_LARGE = f"A table can have {MOST_ROWS:,} rows of {LONGEST_ENTRY:,} characters at most."


@dataclass
class Draft:
    names: list[str]  # the first that is free is taken
    dice: str
    rows: list[Row]  # links are still as in the file: [[Note#^id|label]]
    anchors: list[str] = field(default_factory=list)  # what links call it, besides its name
    source: str = ""
    file: str = ""
    columns: dict[str, list[Row]] = field(default_factory=dict)
    apart: bool = False  # its file says to roll for each column


@dataclass
class Found:
    drafts: list[Draft] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # how something doubtful was read

    def add(self, draft: Draft) -> None:
        if len(draft.rows) > MOST_ROWS or any(len(row.text) > LONGEST_ENTRY for row in draft.rows):
            raise Refusal(TOO_LARGE)
        possible = results(draft.dice)
        if not any(row.low <= possible[-1] and row.high >= possible[0] for row in draft.rows):
            raise Refusal(f"It has no row that can come up on {draft.dice}.")
        self.drafts.append(draft)

    def extend(self, other: "Found") -> None:
        self.drafts += other.drafts
        self.left_out += other.left_out
        self.remarks += other.remarks

    def skip(self, text: str, title: str, why: str) -> None:
        self.left_out.append(f"“{shortened(text)}” in {shortened(title)}: {why}.")

    @contextmanager
    def trying(self, title: str) -> Iterator[None]:
        """A table that cannot be read is named, and does not stop the others."""
        check_count(len(self.drafts))
        try:
            yield
        except Refusal as refusal:
            self.left_out.append(f"{shortened(title)}: {refusal}")


def check_count(tables: int) -> None:
    if tables > MOST_TABLES:
        raise Refusal(f"It has more than {MOST_TABLES:,} tables. Import a part of it.")
