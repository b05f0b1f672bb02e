"""A line with every tag that each of its words could have."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from grammar.parsing.earley import Span
from grammar.text.words import Word

MOST_WORDS = 90  # anything longer is a passage of narration
CLOSED = ("DET", "PREP", "JOINT", "AUX", "PRONOUN", "POSS", "ASKS")
_LONGEST_LOOK_BACK = 4


@dataclass
class Tagged:
    line: str
    words: Sequence[Word]
    lone_die: str | None = None  # the pool that "rolled 9" gives, where a roll has only one
    cells: list[dict[str, Span]] = field(init=False)
    every: list[Span] = field(init=False)  # with those that a longer span of the same tag hides

    def __post_init__(self) -> None:
        self.cells, self.every = [{} for _ in self.words], []
        self._by_tag: dict[str, list[Span]] = {}
        letters = [word for word in self.words if word.kind == "word" and len(word.text) > 1]
        self.shouted = all(word.text.isupper() for word in letters)

    @property
    def long(self) -> bool:
        return len(self.words) > MOST_WORDS

    def add(self, span: Span | None) -> None:
        if span:
            self.every.append(span)
            self._by_tag.setdefault(span.tag, []).append(span)
            old = self.cells[span.start].get(span.tag)
            if not old or span.end > old.end:
                self.cells[span.start][span.tag] = span

    def text(self, start: int, end: int) -> str:
        if start >= min(end, len(self.words)):
            return ""
        return self.line[self.words[start].start : self.words[end - 1].end]

    def rest(self, start: int) -> str:
        """All that was typed after the word before `start`."""
        return self.line[self.words[start - 1].end if start else 0 :].strip()

    def spans(self, *tags: str) -> list[Span]:
        found = [self._by_tag[tag] for tag in tags if tag in self._by_tag]
        if len(found) < 2:
            return list(*found)
        return [span for span in self.every if span.tag in tags]

    def marked(self, *values: str) -> bool:
        return any(span.value in values for span in self.spans("MARK"))

    def affirms(self, value: str) -> bool:
        """Whether it is marked so, with no "don't" or "no need to" leading up to the mark."""
        for span in (one for one in self.spans("MARK") if one.value == value):
            before = takewhile(lambda at: not self.breaks(at), range(span.start - 1, -1, -1))
            if not any(self.key(at) in ("not", "no", "never", "without") for at in before):
                return True
        return False

    def says(self, *keys: str) -> bool:
        return any(word.key in keys for word in self.words)

    # These answer for any place, inside the line or not.

    def key(self, at: int) -> str:
        return self.words[at].key if 0 <= at < len(self.words) else ""

    def kind(self, at: int) -> str:
        return self.words[at].kind if 0 <= at < len(self.words) else "mark"

    def has(self, at: int, *tags: str) -> bool:
        return 0 <= at < len(self.words) and not self.cells[at].keys().isdisjoint(tags)

    def ends(self, at: int, *tags: str) -> bool:
        """Whether a span of one of the tags ends just before this word."""
        near = self.cells[max(0, at - _LONGEST_LOOK_BACK) : at]
        return any(tag in cell and cell[tag].end == at for cell in near for tag in tags)

    def breaks(self, at: int) -> bool:
        return self.kind(at) in ("mark", "quote")

    def capital(self, at: int) -> bool:
        """Whether a word has a capital that neither the line's start nor caps lock explains."""
        return 0 < at < len(self.words) and self.words[at].capital and not self.shouted
