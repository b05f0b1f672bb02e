"""Questions about a sheet, the rules, or the fiction."""

from grammar.cast.people import People
from grammar.dialogue.question_forms import Asking
from grammar.parsing.earley import Span
from grammar.text.lexicon import lexicon
from grammar.text.words import Word
from rules.core.actions import Action, Rule, Show
from rules.solo.oracle import Inspire, Oracle

_GAME_TERMS = ("RATED", "TERM", "MOVE", "UNIT", "KIND", "SORT", "TABLE", "SETTING", "TAG")
_SHOWING = ("sheet", "stats", "statblock", "stat", "status", "show", "pull", "bring", "remind")
_SHOWING_TOO = ("list", "run", "read")
_TELL_ME = ("remind", "show", "list", "tell", "explain")
_MECHANICS = (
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
    "heal",
    "recover",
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
        return Show(self.people.all(named[:1], "anyone")[0])

    def _wants_sheet(self, who: Span) -> bool:
        line, loose = self.line, self._loose()
        worded = {line.key(span.start) for span in line.spans("MARK") if span.value == "sheet"}
        shown, worded = bool(worded & {*_SHOWING, *_SHOWING_TOO}), worded - {"what"}
        ids = who.value.ids if who.tag == "NAME" else ()
        traits = [span.value for span in line.spans("TRAIT") if span.value.whole]
        owned = any(owner in ids for trait in traits for owner, _ in trait.traits)
        numbers = owned or bool(line.spans("UNIT", "SORT", "SKILL", "RATED")) or line.says("skills")
        if not self.asking.asked:
            brief = len(loose) < 1 + numbers and len(line.spans("NAME")) < 3
            return shown and brief and not line.says("not")
        rest = [word for word in loose if not lexicon().is_a(word, "health")]
        ends = {line.key(at) for at in range(len(line.words) - 2, len(line.words))}
        health = len(rest) < len(loose) or bool(ends & {"out", "up", "down"})
        if self.asking.key == "how" and (not loose or ((worded or health) and len(rest) < 3)):
            return True
        noted = ids and self.people.state.cast[ids[0]].notes
        if noted and len(line.words) < 8 and line.says("want", "wants", "like"):
            return True
        numbers = numbers or (self.asking.key == "what" and bool(line.spans("TERM")))
        if (numbers or shown) and len(rest) < 2 + ("sheet" in worded):
            return True
        alone = len(line.words) <= who.end + 1
        return (
            (who.tag == "NAME" or (who.value == "i" and line.says("carrying")))
            and len(rest) <= bool(worded) * health
            and bool(health or worded or alone)
        )

    def rule(self) -> Action | None:
        line, asking = self.line, self.asking
        traits = [span for span in line.spans("TRAIT") if span.value.whole]
        listed = [span for span in traits if any(owner is None for owner, _ in span.value.traits)]
        terms = [*line.spans(*_GAME_TERMS), *listed]
        if asking.request and line.has(asking.first, "REQUEST"):
            # "Can I look under the table?" has a word of the rules only by chance.
            terms = [
                span for span in terms if span.tag != "TAG" and line.key(span.start) != "table"
            ]
            if line.spans("CALL") and line.spans("SKILL") and asking.key == "why":
                return None
        names = [
            s for s in line.spans("NAME") if not any(t.start <= s.start < t.end for t in terms)
        ]
        worded = line.marked("rule")
        if names:
            return Rule(line.line) if asking.asked and terms and (worded or listed) else None
        lesser = line.spans("SKILL") or (line.says("number") and line.spans("LEVEL"))
        mechanical = worded and any(word.among(*_MECHANICS) for word in line.words)
        mechanical |= asking.key == "what" and line.says("do") and bool(line.spans("NUMBER"))
        if asking.answered and not (worded and terms):
            return None
        if asking.asked:
            wanted = terms or mechanical or (lesser and (worded or asking.opener == "open"))
        elif asking.key in ("if", "when"):
            wanted = terms and any(s.start > 2 and s.value == "open" for s in line.spans("ASKS"))
        else:
            told = asking.key in _TELL_ME or (worded and asking.key in ("look", "read"))
            simple = line.spans("MANNER") and line.spans("CALL")
            about = terms or simple or (worded and (lesser or mechanical))
            wanted = (told and about) or asking.key in ("rule", "rules")
        return Rule(line.line) if wanted else None

    def fiction(self, *, consulted: bool) -> Action | None:
        """`consulted` says that the oracle was asked for by name."""
        line, asking, solo = self.line, self.asking, self.scope.solo
        likely, by_name = asking.likelihood, line.marked("oracle")
        consulted = consulted or by_name
        if asking.opener == "open" or (asking.key == "describe" and solo):
            return Inspire(line.line) if consulted or solo else None
        either = line.says("or") and not by_name and line.key(len(line.words) - 2) != "not"
        if asking.opener and either and solo and not likely:
            return Inspire(line.line)
        if not (asking.opener or consulted or (asking.marks and (likely or solo))):
            return None
        if likely:
            return Oracle(line.text(0, likely.start).rstrip(" ,(-–—["), likely.value)
        if consulted or solo:
            return Oracle(line.line, "even")
        off_table = any(lexicon().is_a(word, "everyday") for word in line.words)
        return None if off_table else Oracle(line.line, None)
