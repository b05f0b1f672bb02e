"""Whether a fact in a line is a statement about a sheet, and not a roll or a count."""

from dataclasses import dataclass

from grammar.parsing.earley import Node
from grammar.parsing.tagged import Tagged
from grammar.sheets.common import HIGHEST_LOOSE_RATING
from grammar.text.lexicon import lexicon
from rules.core.vocabulary import Vocabulary

_SETTING = ("set", "have", "raise", "lower")
_MOVING = ("gain", "raise", "lower", "lose")


@dataclass(frozen=True)
class Statement:
    node: Node
    line: Tagged
    vocabulary: Vocabulary
    verb: str  # the value of the EDIT in force, if any
    word: str  # and its first word
    owned: bool  # the line has an "Ada's" or a "her"
    several: bool  # it has other ratings too

    @property
    def holds(self) -> bool:
        match self.node.name:
            case "ratings" | "moved":
                return bool(self.verb) or self._to
            case "rating" | "backward":
                return self._rating()
            case "shifted":
                return self._shifted()
            case "gauge":
                return self._gauge()
            case "static":
                return self._static()
            case "known":
                return self._known()
            case "weapon":
                return self._weapon()
            case "swapped":
                return self.verb == "swap"
        # "for sticking to her Norms" is a reason, and no new trait.
        reason = (
            self.node.name in ("filed", "trait_after")
            and self.line.key(self.node.start - 1) == "for"
        )
        return bool((self.verb and not reason) or self.node.node("worth") or self._is_titled)

    @property
    def _is_titled(self) -> bool:
        """As in "Ada's flaw is Greedy"."""
        line, at, named = self.line, self.node.start, self.node.node("heading")
        sort = self.node.span("SORT")
        owned = sort and line.has(at - 1, "POSS", "OWN") and line.key(sort.end) in ("is", ":")
        return bool(owned and named and (line.capital(named.end - 1) or named.span("QUOTE")))

    @property
    def _to(self) -> bool:
        return any(span.value == "to" for span in self.node.spans("LINK"))

    @property
    def _places(self) -> range:
        return range(self.node.start, self.node.end)

    def _rating(self) -> bool:
        node, verb = self.node, self.verb
        if verb == "lose" and self.word in ("does", "do"):  # "doesn't have Melee 3"
            return False
        if len(list(node.spans("NUMBER"))) > 1:
            return bool(verb) or self._to
        if node.name == "backward" and any(
            self.line.has(at, "UNIT") for at in (*self._places, node.end)
        ):
            return False
        if (
            self.owned
            or node.span("RATED")
            or (verb in _SETTING and self.word not in ("does", "do", "make"))
        ):
            return True
        low = (node.value("NUMBER") or 1) <= HIGHEST_LOOSE_RATING
        return low and (self.several or verb in ("gain", "lose") or self.word == "make")

    def _shifted(self) -> bool:
        for_one_roll = self.line.says("roll", "next", "forward")
        counted = bool(self.node.span("NUMBER", "ONE", "RATED"))
        if not self.node.span("NUMBER") and self.verb not in _MOVING:
            return False
        return self.owned or (counted and self.verb in _MOVING and not for_one_roll)

    def _gauge(self) -> bool:
        node, line, verb, word = self.node, self.line, self.verb, self.word
        given_back = line.key(node.end) == "back" and verb == "have"
        if given_back or any(line.key(at) in ("damage", "dmg") for at in self._places):
            return False
        dealt = word in ("does", "do", "deals") or (
            word == "put" and not (self._to or line.says("at"))
        )
        points = self.vocabulary.units[node.value("UNIT")].points
        return (
            (verb in ("set", "have") and not dealt)
            or (verb in ("raise", "lower") and self._reaches)
            or bool(node.span("MOST", "SLASH"))
            or (self.several and (not verb or (word == "give" and not points)))
            or (self.owned and not verb and not node.span("SIGN"))
        )

    @property
    def _reaches(self) -> bool:
        """Whether the number is where a track ends up, and not how far it moves."""
        line = self.line
        return (
            self._to or line.key(self.node.start - 1) == "to" or (self.several and line.says("to"))
        )

    def _static(self) -> bool:
        called = (self.line.cells[at].get("DC") for at in self._places)
        named = all(span.value == "named" for span in called if span)
        return bool(self.node.span("STATIC")) or (self.verb in _SETTING and named)

    def _known(self) -> bool:
        node, verb, owned = self.node, self.verb, self.node.value("TRAIT")
        weapon = owned.traits[0][1].kind == "weapon"
        if verb == "lose":
            used = self.line.key(node.start - 1) in ("with", "using")
            return not (used or (weapon and self.word in ("drop", "cut")))
        if node.node("gap") and not node.span("DICE"):
            return self.owned and self.line.says("now")
        listed = owned.whole and any(owner is None for owner, _ in owned.traits)
        return bool(
            (verb in ("have", "gain") and (listed or node.span("SORT")))
            or (verb == "set" and listed and self.line.spans("SORT"))
            or (
                verb in ("raise", "lower")
                and not weapon
                and (owned.whole or self.line.capital(node.start))
            )
            or (self._rated and (self.owned or verb))
        )

    @property
    def _rated(self) -> bool:
        """Whether a trait is given a worth, dice, tags or uses, and not added to a roll."""
        node = self.node
        applies = node.node("applies") and node.span("FOR")
        stated = node.node("worth") or node.span("DICE", "TAG") or applies
        return bool(stated) and not node.span("SIGN")

    def _weapon(self) -> bool:
        node, named = self.node, self.node.node("heading")
        assert named
        words = self.line.words[named.start : named.end]
        armed = any(lexicon().is_a(word, *lexicon().ARMS) for word in words)
        if not node.span("SORT", "DICE"):
            return (armed or bool(node.span("DEALS"))) and self.verb == "have"
        if node.span("SORT", "TAG") or self.verb == "have":
            return True
        hurt = self.word in ("takes", "take", "gets", "does", "deals") or node.span("UNIT")
        return bool(self.verb) and (armed or not hurt)
