"""Questions about a sheet, the rules, or the fiction."""

from collections.abc import Container

from grammar.cast.people import People
from grammar.dialogue.question_forms import Asking
from grammar.parsing.earley import Span
from grammar.text.lexicon import lexicon
from grammar.text.words import Word
from rules.core.actions import Action, Rule, Show
from rules.solo.oracle import Inspire, Oracle

_GAME_TERMS = ("RATED", "TERM", "MOVE", "UNIT", "KIND", "SORT", "TABLE", "SETTING", "TAG")
_SHOWING = {
    *("sheet", "stats", "statblock", "stat", "status"),
    *("show", "pull", "bring", "remind", "list", "run", "read"),
}
_TELL_ME = ("remind", "show", "list", "tell", "explain")
_MECHANICS = (
    *("happen", "calculate", "roll", "rule", "dice", "die"),
    *("skill", "stat", "draw", "mean", "heal", "recover"),
)


class Questions:
    def __init__(self, asking: Asking, people: People) -> None:
        self.asking, self.line = asking, asking.line
        self.people, self.scope = people, people.scope

    def _loose(self) -> list[Word]:
        """The words that are neither names nor terms of the game."""
        known = self.line.spans("NAME", "TRAIT", "SKILL", "MARK", "FILLER", *_GAME_TERMS)
        covered = {at for span in known for at in range(span.start, span.end)}
        words = [word for at, word in enumerate(self.line.words) if at not in covered]
        idle = ("small", "empty", "clerical")
        return [word for word in words if word.kind == "word" and not lexicon().is_a(word, *idle)]

    def _subjects(self) -> list[Span]:
        line = self.line
        health = any(lexicon().is_a(word, "health") for word in line.words)
        meant = ("i", "he", "she", "they", *["it"] * health)
        pronouns = [span for span in line.spans("PRONOUN", "OWN") if span.value in meant]
        pronouns += [s for s in line.spans("OWN") if s.value == "it" and line.has(s.end, "SKILL")]
        return line.spans("NAME") or [span for span in pronouns if line.key(span.start) != "me"]

    def sheet(self) -> Action | None:
        line, asking = self.line, self.asking
        if asking.request and any(
            line.has(s.end, "SKILL") or line.ends(s.start, "SKILL") for s in line.spans("CALL")
        ):
            return None
        of_rules = line.marked("rule")
        party = any(span.value in ("party", "we") for span in line.spans("PRONOUN"))
        if asking.asked and party and line.spans("UNIT") and not of_rules:
            return Show(view="everyone")
        named = self._subjects()
        if (
            not named
            or (asking.opener == "closed" and asking.request and not asking.answered)
            or line.spans("OPTION", "MOVE")
        ):
            return None
        if (named[0].tag != "NAME" and of_rules) or not self._wants_sheet(named[0]):
            return None
        meant = self.people.all(named[:1], "anyone")
        return Show(view="everyone") if meant[1:] else Show(meant[0])

    def _sheet_words(self) -> set[str]:
        marks = (span for span in self.line.spans("MARK") if span.value == "sheet")
        return {self.line.key(span.start) for span in marks} - {"what"}

    def _whole_traits(self, owners: Container[str | None]) -> list[Span]:
        """Those named in full. The rules' own have the owner None."""
        traits = (span for span in self.line.spans("TRAIT") if span.value.whole)
        return [span for span in traits if any(owner in owners for owner, _ in span.value.traits)]

    def _names_an_entry(self, who: Span) -> bool:
        """Whether the line names something on that sheet."""
        owned = who.tag == "NAME" and self._whole_traits(who.value.ids)
        numbers = self.line.spans("UNIT", "SORT", "SKILL", "RATED")
        return bool(owned or numbers) or self.line.says("skills")

    def _wants_sheet(self, who: Span) -> bool:
        line, loose, worded = self.line, self._loose(), self._sheet_words()
        shown, entry = bool(worded & _SHOWING), self._names_an_entry(who)
        if not self.asking.asked:
            brief = len(loose) < 1 + entry and len(line.spans("NAME")) < 3
            return shown and brief and not line.says("not")
        rest = [word for word in loose if not lexicon().is_a(word, "health")]
        term = self.asking.key == "what" and line.spans("TERM")
        if (entry or term or shown) and len(rest) < 2 + ("sheet" in worded):
            return True
        return self._asks_of_notes(who) or self._asks_after(who, loose, rest)

    def _asks_of_notes(self, who: Span) -> bool:
        """As in "what does Lucy want?"."""
        ids = who.value.ids if who.tag == "NAME" else ()
        noted = bool(ids and self.people.state.cast[ids[0]].notes)
        return noted and len(self.line.words) < 8 and self.line.says("want", "wants", "like")

    def _asks_after(self, who: Span, loose: list[Word], rest: list[Word]) -> bool:
        """As in "how is Lucy?". `rest` are the loose words that are not of health."""
        line, worded = self.line, self._sheet_words()
        health = len(rest) < len(loose) or any(
            word.key in ("out", "up", "down") for word in line.words[-2:]
        )
        if line.says("did"):
            return False
        if self.asking.key == "how" and (not loose or ((worded or health) and len(rest) < 3)):
            return True
        alone = len(line.words) <= who.end + 1
        return (
            (who.tag == "NAME" or (who.value == "i" and line.says("carrying")))
            and len(rest) <= bool(worded) * health
            and bool(health or worded or alone)
        )

    def rule(self) -> Action | None:
        line, asking, listed = self.line, self.asking, self._whole_traits([None])
        terms = [*line.spans(*_GAME_TERMS), *listed]
        if asking.request and line.has(asking.first, "REQUEST"):
            # "Can I look under the table?" has a word of the rules only by chance.
            terms = [s for s in terms if s.tag != "TAG" and line.key(s.start) != "table"]
            if line.spans("CALL") and line.spans("SKILL") and asking.key == "why":
                return None
        if all(any(t.start <= s.start < t.end for t in terms) for s in line.spans("NAME")):
            wanted = self._wants_rule(termed=bool(terms))
        else:
            wanted = bool(asking.asked and terms and (line.marked("rule") or listed))
        return Rule(line.line) if wanted else None

    def _wants_rule(self, *, termed: bool) -> bool:
        """In a line that names nobody. `termed` says that it has a term of the game."""
        line, asking, worded = self.line, self.asking, self.line.marked("rule")
        if asking.answered and not (worded and termed):
            return False
        if asking.asked:
            return termed or self._of_mechanics(plainly=worded or asking.opener == "open")
        if asking.key in ("if", "when"):
            return termed and any(s.start > 2 and s.value == "open" for s in line.spans("ASKS"))
        told = asking.key in _TELL_ME or (worded and asking.key in ("look", "read"))
        simple = bool(line.spans("MANNER") and line.spans("CALL"))
        about = termed or simple or (worded and self._of_mechanics(plainly=True))
        return (told and about) or asking.key in ("rule", "rules")

    def _of_mechanics(self, *, plainly: bool) -> bool:
        """A skill or a level counts only in a line that `plainly` asks about it."""
        line = self.line
        lesser = line.spans("SKILL") or (line.says("number") and line.spans("LEVEL"))
        worded = line.marked("rule") and any(word.among(*_MECHANICS) for word in line.words)
        figure = self.asking.key == "what" and line.says("do") and line.spans("NUMBER")
        return bool(worded or figure or (lesser and plainly))

    def _either_or(self) -> bool:
        """As in "is it locked or open?", but not "is it locked or not?"."""
        line = self.line
        either = line.says("or") and line.key(len(line.words) - 2) != "not"
        return bool(self.asking.opener) and either and not line.marked("oracle")

    def fiction(self, *, consulted: bool) -> Action | None:
        """`consulted` says that the oracle was asked for by name."""
        line, asking, solo = self.line, self.asking, self.scope.solo
        likely, consulted = asking.likelihood, consulted or line.marked("oracle")
        if asking.opener == "open" or (asking.key == "describe" and solo):
            return Inspire(line.line) if consulted or solo else None
        if solo and not likely and self._either_or():
            return Inspire(line.line)
        if not (asking.opener or consulted or (asking.marks and (likely or solo))):
            return None
        if likely:
            return Oracle(line.text(0, likely.start).rstrip(" ,(-–—["), likely.value)
        if consulted or solo:
            return Oracle(line.line, "even")
        off_table = any(lexicon().is_a(word, "everyday") for word in line.words)
        return None if off_table else Oracle(line.line, None)
