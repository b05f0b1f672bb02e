"""Whether a line is a question, and of what form."""

from functools import cached_property

from grammar.parsing.earley import Span
from grammar.parsing.tagged import Tagged

_SURE_OPENERS = ("is", "are", "was", "were", "does", "did", "can", "am", "has")
_BEFORE_A_LIKELIHOOD = ("is", "'s", "it", "say", "pretty", "seems", "quite")


class Asking:
    def __init__(self, line: Tagged) -> None:
        self.line, self.first = line, 0  # after any "ok so"
        while self.first < len(line.words) - 1 and (lead := self._lead(self.first)):
            self.first = lead.end
        self.key = line.key(self.first)
        self.marks = [at for at, word in enumerate(line.words) if word.key == "?"]

    def _lead(self, at: int) -> Span | None:
        cell = self.line.cells[at]
        joint = cell.get("JOINT")
        return cell.get("FILLER") or (joint if joint and joint.value in ("pause", "and") else None)

    @cached_property
    def opener(self) -> str | None:
        """Either "open" or "closed", if the line begins as a question does."""
        line, first = self.line, self.first
        inside = any(span.start < first < span.end for span in line.spans("MARK"))
        if not line.has(first, "ASKS") or not line.key(first + 1) or inside:
            return None
        if line.cells[first]["ASKS"].value == "open":
            return "open" if self.marks or self._inverted() else None
        subject = line.has(first + 1, "NAME", "PRONOUN", "DET", "STRANGER")
        subject = subject or line.key(first + 1) in ("there", "anyone")
        if line.has(first, "NAME") and not (self.marks and subject):
            return None
        return "closed" if self.marks or self._sure() or (self.likelihood and subject) else None

    def _sure(self) -> bool:
        """With no question mark: "is it…", "do they…", but not "do it"."""
        line, first = self.line, self.first
        return (
            self.key in _SURE_OPENERS
            or (self.key in ("do", "have") and line.has(first + 1, "NOMINATIVE"))
            or ((self.key, line.key(first + 1)) == ("do", "you") and not line.breaks(first + 2))
            or (self.key == "will" and line.has(first + 1, "DET"))
        ) and line.key(first + 1) != "not"

    def _inverted(self) -> bool:
        """With no question mark: "what is…", "which flaws does…", but not "what a night"."""
        line, first = self.line, self.first
        if line.has(first, "PRONOUN"):
            return False
        if self.key == "how" or line.key(first + 1) in ("'s", "happens", "counts"):
            return True
        reach = 5 if self.key in ("what", "which") and not line.has(first + 1, "DET") else 2
        skill = self.key == "which" and line.has(first + 1, "TERM")
        return skill or any(line.has(at, "ASKS") for at in range(first + 1, first + reach))

    @property
    def trailing(self) -> bool:
        """As in "soft or hard, what's the difference"."""
        line = self.line
        later = [at for at in range(1, len(line.words)) if line.key(at - 1) in (",", ":", "—")]
        opens = (at for at in later if line.key(at) in ("what", "how", "which"))
        return any(line.has(at + 1, "ASKS", "POSS", "BE") or line.key(at) == "how" for at in opens)

    @property
    def asked(self) -> bool:
        return bool(self.marks) or self.opener is not None or self.trailing

    @property
    def answered(self) -> bool:
        """Whether the line goes on after its question: "half damage? no, she buys it off"."""
        after = self.line.words[self.marks[-1] + 1 :] if self.marks else ()
        return not self.likelihood and sum(word.kind != "mark" for word in after) > 1

    @property
    def request(self) -> bool:
        """Whether it asks for a roll, as "can I climb it?" does."""
        line, first = self.line, self.first
        later = range(self.marks[0], len(line.words)) if self.marks and not self.likelihood else ()
        tagged_on = line.key(len(line.words) - 2) == "you" and line.key(len(line.words) - 4) == ","
        if (
            self.answered
            or (tagged_on and line.spans("CALL"))
            or any(line.has(at, "CALL") for at in later)
        ):
            return True
        asking = line.cells[first].get("REQUEST") if line.key(first) else None
        if not asking or (self.opener and self.key == "have" and line.has(first + 1, "NOMINATIVE")):
            return self.opener is None
        return asking.value != "can" or line.key(first + 1) not in ("you", "they", "")

    @cached_property
    def likelihood(self) -> Span | None:
        """One that ends the line, after the question."""
        line = self.line
        last = max((at for at, word in enumerate(line.words) if word.kind != "mark"), default=0)
        closing = [span for span in line.spans("LIKELY") if span.end > last and span.start]
        apart = [
            span
            for span in closing
            if line.kind(span.start - 1) == "mark"
            or line.key(span.start - 1) in _BEFORE_A_LIKELIHOOD
            or span.end - span.start > 2
        ]
        return min(apart, key=lambda span: span.start, default=None)
