"""Questions: about odds, a sheet, the rules, or the fiction."""

from dataclasses import replace

from grammar import attempts, deeds
from grammar.frames import frame
from grammar.lexicon import lexicon
from grammar.parsing import Span
from grammar.parts import parts_of
from grammar.people import People
from grammar.tagging import Tagged, tag
from rules.core.actions import Action, Attempt, Odds, Rule, Show
from rules.solo.oracle import Inspire, Oracle

_GAME_TERMS = ("RATED", "TERM", "MOVE", "UNIT", "KIND", "SORT", "TABLE", "SETTING")
_AS_SUBJECT = {"my": "I", "his": "he", "her": "she", "our": "we"}
_STATES = {
    "out",
    "hurt",
    "wounded",
    "injured",
    "standing",
    "conscious",
    "unconscious",
    "up",
    "down",
    "ok",
    "okay",
    "alive",
    "carrying",
    "state",
    "shape",
}


class Questions:
    def __init__(self, tagged: Tagged, people: People) -> None:
        self.tagged, self.people, self.scope = tagged, people, people.scope
        self.words, self.cells = tagged.words, tagged.cells
        self.first = 0  # after any "ok so"
        while self.first < len(self.words) - 1 and (lead := self._lead(self.first)):
            self.first = lead.end

    def _lead(self, at: int) -> Span | None:
        cell = self.cells[at]
        joint = cell.get("JOINT")
        return cell.get("FILLER") or (joint if joint and joint.value in ("pause", "and") else None)

    @property
    def opener(self) -> str | None:
        """ "open" or "closed", if the line begins as a question does."""
        cell, after = self.cells[self.first], self.cells[self.first + 1 : self.first + 2]
        asks, key = cell.get("ASKS"), self.words[self.first].key
        if (
            not asks
            or not after
            or any(s.start < self.first < s.end for s in self.tagged.spans("MARK"))
        ):
            return None
        if asks.value == "open":
            inverted = (
                "ASKS" in after[0]
                or self.words[self.first + 1].key in ("'s", "happens", "counts")
                or key == "how"
            )
            return (
                "open"
                if self.mark
                or inverted
                or (
                    key == "what"
                    and len(self.words) > 3
                    and any("ASKS" in c for c in self.cells[self.first + 2 : self.first + 4])
                )
                else None
            )
        subject = after[0].keys() & {"NAME", "PRONOUN", "DET", "STRANGER"} or self.words[
            self.first + 1
        ].key in ("there", "anyone")
        if "NAME" in cell and not (self.mark and subject):
            return None
        sure = key in ("is", "are", "was", "were", "does", "did", "can", "am", "has") or (
            key in ("do", "have") and "NOMINATIVE" in after[0]
        )
        sure = sure or (key == "will" and "DET" in after[0])
        sure = sure and self.words[self.first + 1].key != "not"
        return "closed" if self.mark or sure or (self.likelihood and subject) else None

    @property
    def mark(self) -> bool:
        return any(word.key == "?" for word in self.words)

    @property
    def asked(self) -> bool:
        return self.mark or self.opener is not None

    @property
    def request(self) -> bool:
        """ "can I climb it?" asks for a roll."""
        asking = self.cells[self.first].get("REQUEST")
        marks = [at for at, word in enumerate(self.words) if word.key == "?"]
        if marks and not self.likelihood and any("CALL" in cell for cell in self.cells[marks[0] :]):
            return True  # "does she notice? roll it"
        if not asking or (
            self.opener
            and self.words[self.first].key == "have"
            and "NOMINATIVE" in self.cells[self.first + 1]
        ):
            return self.opener is None
        return (
            asking.value != "can" or self.words[self.first + 1].key not in ("you", "they")
            if self.first + 1 < len(self.words)
            else False
        )

    @property
    def likelihood(self) -> Span | None:
        """One that ends the line, after the question."""
        last = max((at for at, word in enumerate(self.words) if word.kind != "mark"), default=0)
        found = [span for span in self.tagged.spans("LIKELY") if span.end > last and span.start]
        found = [
            span
            for span in found
            if self.words[span.start - 1].kind == "mark"
            or span.end - span.start > 2
            or self.words[span.start - 1].key
            in ("is", "'s", "it", "say", "pretty", "seems", "quite")
        ]
        return min(found, key=lambda span: span.start, default=None)

    def odds(self) -> Action | None:
        likely = self.likelihood
        marks = [span for span in self.tagged.spans("MARK") if span.value == "odds"]
        marks = [span for span in marks if not (likely and likely.start <= span.start)]
        led = bool(marks) and (
            marks[0].start <= self.first + 1
            or any(w.key in ("what", "tell", "show", "give") for w in self.words[: marks[0].start])
            or self.words[marks[0].start - 1].key == "'s"
        )
        led = led or any(self.words[span.start].key in ("how", "what") for span in marks)
        if not marks or not (self.asked or led):
            return None
        people = self._without_asking(marks)
        parsed = frame(people.tagged)
        if not parsed:
            return None
        parts = parts_of(parsed)
        for part in parts:
            part.live, part.aside, part.denied, part.past = True, False, False, False
        found: list[Attempt] = []
        for deed in deeds.Deeds(parsed, people).among(parts):
            if deed.rank > deeds.WEAK or deed.sense:
                found += attempts.Attempts(parsed, people, deed, forced=True).make(None)
        self.people.guesses += people.guesses
        if not found and len(people.tagged.words) < 3 and people.last:
            found = [attempts.fresh(people.last, people.last.actor)]
        return Odds(tuple(found)) if found else None

    def _without_asking(self, marks: list[Span]) -> People:
        """What is left of "what are Will's chances of climbing it?" is a deed like any other."""
        dropped = {at for span in marks for at in range(span.start, span.end)}
        for span in marks:
            dropped |= (
                {span.start - 1}
                if self.words[span.start - 1].key in ("'s", "the", "what")
                else set()
            )
            following = self.words[span.end : span.end + 1]
            dropped |= (
                {span.end}
                if following
                and following[0].key in ("of", "on", "to", "for", "that", "if", "is", "are", "at")
                else set()
            )
        opening = ("NAME", "NOMINATIVE", "OWN", "SKILL", "STRANGER")
        start = next(
            (
                at
                for at, cell in enumerate(self.cells)
                if cell.keys() & opening and at not in dropped
            ),
            0,
        )
        start = min(start, marks[0].end) if start > marks[0].start else start
        line = ""
        for at, word in list(enumerate(self.words))[start:]:
            if at in dropped or word.key in ("?", "if"):
                continue
            before = self.words[at - 1]
            if at == start:
                line = _AS_SUBJECT.get(word.key, word.text) if at + 1 in dropped else word.text
            elif word.start != before.start:  # "gonna" is two words
                line += " " * (word.start > before.end or at - 1 in dropped) + word.text
        tagged = tag(line, self.scope)
        return People(self.scope, tagged, self.people.hints, tagged.spans("NAME"))

    def _of_state(self) -> bool:
        return any(word.key in ("hurt", "wounded", "injured", "taken") for word in self.words)

    def _loose(self) -> list[int]:
        """The places of words that are neither names nor terms of the game."""
        known = ("NAME", "TRAIT", "SKILL", "MARK", "FILLER", *_GAME_TERMS)
        covered = {at for span in self.tagged.spans(*known) for at in range(span.start, span.end)}
        return [
            at
            for at, word in enumerate(self.words)
            if at not in covered
            and word.kind == "word"
            and not lexicon().is_a(word, "small", "empty", "clerical")
        ]

    def sheet(self) -> Action | None:
        tagged, loose = self.tagged, self._loose()
        names = tagged.spans("NAME") or [
            s
            for s in tagged.spans("PRONOUN", "OWN")
            if s.value in ("i", "he", "she", "they", *["it"] * self._of_state())
            and self.words[s.start].key != "me"
        ]
        marks = [span for span in tagged.spans("MARK") if span.value == "sheet"]
        worded = {self.words[span.start].key for span in marks}
        if (
            self.asked
            and tagged.spans("UNIT")
            and any(s.value in ("party", "we") for s in tagged.spans("PRONOUN"))
            and not tagged.marked("rule")
        ):
            return Show(view="everyone")
        if not names or (self.opener == "closed" and self.request):
            return None
        numbers = tagged.spans("UNIT", "SORT", "SKILL", "RATED") or [
            s
            for s in tagged.spans("TRAIT")
            if s.value.whole
            and any(owner in getattr(names[0].value, "ids", ()) for owner, _ in s.value.traits)
        ]
        shown = worded & {
            "sheet",
            "stats",
            "statblock",
            "stat",
            "status",
            "show",
            "pull",
            "bring",
            "remind",
            "list",
        }
        state = (bool(loose) and all(self.words[at].key in _STATES for at in loose)) or (
            any(w.key in ("out", "up", "down") for w in self.words[-2:]) and not loose
        )
        how = self.words[self.first].key == "how"
        if self.asked:
            wanted = (
                (numbers and len(loose) < 2)
                or (how and not loose)
                or (how and worded - {"what"} and len(loose) < 3)
                or (shown and len(loose) < 2)
                or (
                    names[0].tag == "NAME"
                    and (
                        state
                        or (
                            not loose and (worded - {"what"} or len(self.words) <= names[0].end + 1)
                        )
                    )
                )
            )
        else:
            denied = any(word.key == "not" for word in self.words)
            wanted = (
                shown
                and not denied
                and len(loose) < 1 + bool(numbers)
                and len(tagged.spans("NAME")) < 3
            )
        if (
            not wanted
            or tagged.spans("OPTION", "MOVE")
            or (names[0].tag != "NAME" and tagged.marked("rule"))
        ):
            return None
        return Show(self.people.all(names[:1], "anyone")[0])

    def rule(self) -> Action | None:
        tagged = self.tagged
        listed = [
            s
            for s in tagged.spans("TRAIT")
            if s.value.whole and any(o is None for o, _ in s.value.traits)
        ]
        terms = [*tagged.spans(*_GAME_TERMS), *listed]
        skills = tagged.spans("SKILL")
        worded = tagged.marked("rule")
        names = [
            span
            for span in tagged.spans("NAME")
            if not any(t.start <= span.start < t.end for t in terms)
        ]
        told = (
            worded
            and not names
            and self.words[self.first].key
            in ("explain", "look", "read", "rule", "rules", "remind", "show", "list", "tell")
        )
        told = told or (
            self.words[self.first].key in ("remind", "show", "list", "tell")
            and not names
            and bool(terms)
        )
        supposing = self.words[self.first].key in ("if", "when") and not names and bool(terms)
        told = told or (
            supposing
            and any(span.start > 2 for span in tagged.spans("ASKS") if span.value == "open")
        )
        if not (
            self.asked
            or (told and (terms or skills or self.words[self.first].key in ("rule", "rules")))
        ):
            return None
        mechanical = any(
            word.lemmas.keys()
            & {
                "happen",
                "calculate",
                "roll",
                "rule",
                "dice",
                "die",
                "skill",
                "stat",
                "draw",
                "mean",
            }
            for word in self.words
        )
        if (terms and (worded or not names or listed)) or (
            not names
            and ((skills and (worded or self.opener == "open")) or (worded and mechanical))
        ):
            return Rule(tagged.line)
        return None

    def fiction(self, *, consulted: bool) -> Action | None:
        """`consulted` says that the oracle was asked for by name."""
        likely = self.likelihood
        consulted = consulted or self.tagged.marked("oracle")
        if self.opener == "open":
            return Inspire(self.tagged.line) if consulted or self.scope.solo else None
        either = (
            any(word.key == "or" for word in self.words)
            and not self.tagged.marked("oracle")
            and self.words[-2].key != "not"
        )
        if self.opener and either and self.scope.solo and not likely:
            return Inspire(self.tagged.line)
        if not (self.opener or consulted or (self.mark and (likely or self.scope.solo))):
            return None
        question = (
            self.tagged.text(0, likely.start).rstrip(" ,(-–—[") if likely else self.tagged.line
        )
        oracle = Oracle(question, likely.value if likely else None)
        return (
            replace(oracle, likelihood="even")
            if not likely and (consulted or self.scope.solo)
            else oracle
        )
