"""Lines that change a sheet."""

from collections.abc import Sequence
from functools import cached_property

from grammar.deeds.senses import hurts
from grammar.parsing.earley import Node, Span
from grammar.sheets.common import SheetLine
from grammar.sheets.facts import FACTS
from grammar.sheets.statements import Statement
from grammar.text.lexicon import Sense, lexicon
from grammar.text.words import Word
from rules.core.actions import Action
from rules.core.characters import Who
from rules.core.edits import Change, Edit

_REASONS = ("after", "with", "thanks", "since", "for", "from")
_MOST_EARLY_STRAYS, _MOST_LATE_STRAYS = 3, 8


def _strikes(word: Word) -> bool:
    senses = (Sense(one[1]) for lemma in word.lemmas for one in lexicon().verbs.get(lemma, ()))
    return "s" in word.lemmas.values() and any(map(hurts, senses))


class Editing(SheetLine):
    @cached_property
    def _verbs(self) -> list[Span]:
        return list(self.tree.spans("EDIT"))

    def read(self) -> list[Action]:
        tree = self.tree
        inner = [who for fact in tree.nodes(*FACTS) for who in fact.nodes("who")]
        named = [node for node in [*tree.nodes("who"), *inner] if node.value("PRONOUN") != "it"]
        if (
            not named
            and tree.span("SORT")
            and any(one.pronoun == "it" for one in self.people.around())
        ):
            named = tree.nodes("who")[:1]
        named.sort(key=lambda node: (not node.span("NAME"), not self._outright(node)))
        if not named:
            return self._edits(self._owner_of_trait())
        if not self._changes(None) or (self._other_talk(named) and not self._recast):
            return []
        listed = [
            n for n in named[1:] if n.span("NAME") and self.line.key(n.start - 1) in ("and", ",")
        ]
        return self._edits(
            self.people.all([next(n.spans()) for n in [named[0], *listed]], "anyone")
        )

    @staticmethod
    def _outright(who: Node) -> bool:
        return bool(who.span("STRANGER")) or (who.value("PRONOUN") == "party" and who.start < 6)

    def _owner_of_trait(self) -> list[Who]:
        """As in "Crack Shot is now 3"."""
        known = self.tree.node("known")
        if not known or self.strays or known.span("SIGN") or not self._verbs:
            return []
        owners = {owner for owner, _ in known.value("TRAIT").traits}
        stated = known.node("worth") or known.span("DICE")
        return [self.state.cast[one].who for one in owners if one and stated and len(owners) == 1]

    def _edits(self, targets: Sequence[Who]) -> list[Action]:
        edits = [Edit(who, tuple(self._changes(who.id)), self.anyway) for who in targets]
        unread = [at for at in self.unread if self.line.key(at - 1) == "for"]
        if (
            unread
            and self.tree.span("SORT")
            and not (self.tree.span("SKILL") or self.facts.situations)
        ):
            self.ignored.append(self.line.rest(unread[0] - 1))
        return [edit for edit in edits if edit.changes]

    @cached_property
    def _firm(self) -> bool:
        """Whether it says something that only a sheet could be meant by."""
        tree = self.tree
        sized = len(tree.nodes("gauge")) > 1 and tree.span("TEMPLATE")
        return bool(sized or self._off_the_sheet(0)) or any(
            node.span("SORT", "GENDERS", "MORE")
            or (node.span("TRAIT") and (node.span("DICE") or node.node("worth")) and self._verbs)
            or (node.span("DICE") and (node.span("TAG") or self._arms(node)))
            or (
                node.name == "rating"
                and self.line.key(node.start - 1) == "'s"
                and node.span("LINK")
            )
            for node in tree.nodes(*FACTS, "gender")
        )

    def _arms(self, node: Node) -> bool:
        words = self.words[node.start : node.end]
        return any(lexicon().is_a(word, "blade", "club", "gun") for word in words)

    def _other_talk(self, named: Sequence[Node]) -> bool:
        """A reason may follow the change, but any other verb makes the line talk."""
        facts = self.tree.nodes(*FACTS, "gender") or [n for n in named if n.start][-1:] or named
        return (
            self._not_now(facts[0].start)
            or self._to_me(named)
            or (self._two_sides(named) and not self.tree.span("SORT"))
            or self._story(named[0], facts[0].start)
        )

    def _not_now(self, first: int) -> bool:
        """Whether the facts, from word `first` on, are only supposed or of another time."""
        line = self.line
        supposed = any(word.key in ("not", "never", "if", "would") for word in self.words[:first])
        dated = any(s.value in ("past", "future") and s.start < first for s in line.spans("MARK"))
        return (
            (supposed and self.tree.value("EDIT") != "lose")
            or line.says("someday", "eventually")
            or (dated and not self._firm)
        )

    def _to_me(self, named: Sequence[Node]) -> bool:
        """As in "Ada, give me Melee"."""
        first, *others = (self.line.key(node.start) for node in named)
        if named[0].span("NAME") and "me" in others:
            return True
        return first == "me" and not self.tree.span("SORT", "NUMBER", "DICE")

    def _story(self, who: Node, first: int) -> bool:
        """Whether too much else is said around the facts."""
        opening, fact = self._opening(who, first), self.words[first].start
        early = [word for word in self.strays if opening < word.start < fact]
        late = [word for word in self.strays if word.start > fact]
        # A pronoun after a whole sentence of story may well mean someone new.
        told = not who.span("NAME") and sum(word.start < opening for word in self.strays) > 3
        if (told and who.value("PRONOUN") == "they") or len(late) > _MOST_LATE_STRAYS:
            return True
        if self._firm:
            return len(early) > _MOST_EARLY_STRAYS
        return bool(early) or any(map(_strikes, late))

    def _opening(self, who: Node, first: int) -> int:
        """Where in the line the change's own clause opens, after any story or reason."""
        begins = max((verb.start for verb in self._verbs if verb.start <= first), default=who.start)
        joints = [s.start for s in self.tree.spans("JOINT") if s.start < min(first, begins)]
        led = [who.start] if self.line.key(0) in _REASONS and who.start < first else []
        return max((self.words[at].start for at in joints + led), default=-1)

    def _two_sides(self, named: Sequence[Node]) -> bool:
        """Whether it is aimed at an enemy, as no change to a sheet is."""
        spans = [span for node in named if (span := node.span("NAME"))]
        aimed = any(
            self.line.key(s.start - 1 - self.line.has(s.start - 1, "DET"))
            in ("at", "on", "through", "into")
            for s in spans[1:]
        )
        known = self.people.known(spans, "anyone")
        return aimed and any(self.people.hostile(known[0], other) for other in known[1:])

    def _changes(self, owner: str | None) -> list[Change]:
        changes = [change for node in self.tree.nodes(*FACTS) for change in self._of(node, owner)]
        first = self._verbs[0].value if self._verbs else None
        if first == "have":
            changes += self.new_skills()
        if not changes and (first == "lose" or self._off_the_sheet(0)) and len(self.strays) < 3:
            denies = self.line.says("not")  # "doesn't have Melee 4" leaves her some Melee
            skills = [
                s
                for s in self.line.spans("SKILL")
                if not (denies and self.line.has(s.end, "NUMBER"))
            ]
            changes += [Change("lose", s.value) for s in skills if self.words[s.start].capital]
        listed = self.vocabulary.catalogue
        # A name that the book lacks, beside one that it has, is a slip of the parse.
        sound = [
            c
            for c in changes
            if not c.trait
            or c.trait.kind not in listed.values()
            or c.trait.name.partition(" (")[0] in listed
        ]
        changes = sound if any(change.trait for change in sound) else changes
        return self._of_the_person(changed=bool(changes)) + changes

    @cached_property
    def _recast(self) -> bool:
        """As in "so he's a PC now", whatever leads up to it."""
        keys = [word.key for word in self.words if word.kind != "mark"]
        closing = keys[-3:-1] if keys[-1] == "now" else keys[-2:]
        return closing in (["a", "pc"], ["an", "npc"]) and ("now" in keys or "make" in keys)

    def _of_the_person(self, *, changed: bool) -> list[Change]:
        tree = self.tree
        roles = [
            s for s in self.line.spans("ROLE") if self.line.key(s.start) in ("pc", "npc", "player")
        ]
        recast = [Change("flag", "pc", int(span.value == "pc")) for span in roles[-1:]]
        if self._recast:
            return recast
        if self.strays and not (changed and self._firm):
            pronouns = [Change("pronoun", span.value) for span in tree.spans("GENDERS")]
            return pronouns[:1]
        stated = (
            tree.node("gender") or tree.span("FLAG") or any(v.value == "set" for v in self._verbs)
        )
        plain = [change for change in self.plain() if change.name != "hidden"]
        return plain + recast if changed or stated else []

    def _off_the_sheet(self, after: int) -> bool:
        keys = [word.key for word in self.words[after:]]
        return "sheet" in keys and bool({"off", "from"} & set(keys))

    @property
    def _two_names(self) -> bool:
        return len(list(self.tree.spans("NAME"))) > 1

    def _verb_of(self, node: Node) -> tuple[str, str]:
        """The value of the EDIT that governs a fact, and its first word."""
        before = [span for span in self._verbs if span.start < node.end]
        later = self._verbs if node.span("SORT") or not self._two_names else []
        later = later if node.span("TRAIT", "SORT") else []
        if not (said := before[-1] if before else next(iter(later), None)):
            return "", ""
        verb = said.value
        if (
            verb == "set"
            and len(before) > 1
            and before[-2].value in ("lose", "raise", "lower", "swap")
        ):
            verb = before[-2].value
        if verb in ("raise", "lower") and any(
            self.line.key(at) == ":" for at in range(said.end, node.start)
        ):
            verb = "set"  # "level up: Ranged 2"
        return "lose" if self._gone(node) else verb, self.line.key(said.start)

    def _gone(self, node: Node) -> bool:
        """As in "Magpie is gone" and "take Magpie off"."""
        if node.name != "known" or node.node("worth") or node.span("DICE"):
            return False
        gone = any(v.value == "lose" and node.end <= v.start < v.end - 1 for v in self._verbs)
        return gone or self.line.key(node.end) == "off" or self._off_the_sheet(node.end)

    def _of(self, node: Node, owner: str | None) -> list[Change]:
        tree, known = self.tree, node.value("TRAIT") if node.name == "known" else None
        verb, word = self._verb_of(node)
        anothers = known and owner and all(whose != owner for whose, _ in known.traits)
        if known and anothers and (not known.whole or verb in ("raise", "lower")):
            return []
        owners = [
            who for who in [*tree.nodes("who"), *node.nodes("who")] if who.span("POSS", "OWN")
        ]
        owned = any(
            fact.start - 2 <= who.end <= fact.end for who in owners for fact in tree.nodes(*FACTS)
        )
        several = len(tree.nodes("rating", "backward", "gauge")) > 1
        statement = Statement(node, self.line, self.vocabulary, verb, word, owned, several)
        return list(self.facts.of(node, verb or "have", owner)) if statement.holds else []
