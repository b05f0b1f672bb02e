"""Offering a point for giving in to a trait, where a system's vocabulary has such a bargain."""

from grammar.dialogue.offers import Choices
from grammar.parsing.earley import Span
from grammar.parsing.parts import Part
from rules.core.actions import Action, Compel
from rules.core.characters import Trait, Who


class Compels:
    def __init__(self, choices: Choices) -> None:
        self.frame, self.people, self.parts = choices.frame, choices.people, choices.parts
        self.state, self.extras, self.line = choices.state, choices.extras, choices.frame.tagged
        played = self.people.scope.wording.vocabulary.compels
        self.open = choices.offers("accept") if played else []
        self.marks = self._marks() if played else []

    def _marks(self) -> list[Span]:
        """To offer a point for a flaw is to compel it."""
        line, units = self.line, self.people.scope.wording.vocabulary.units
        marks = [span for span in line.spans("MARK") if span.value == "compel"]
        paid = any(units[span.value].points for span in line.spans("UNIT"))
        traits = (span.value for span in line.spans("TRAIT"))
        flawed = any(one.whole and one.traits[0][1].kind == "flaw" for one in traits)
        lures = [at for at, word in enumerate(line.words) if word.among("offer", "dangle", "if")]
        terms = line.key(0) == "offer" and line.says("to", "if")
        return marks or [Span("MARK", at, at + 1) for at in lures if paid and (flawed or terms)]

    def read(self) -> list[Action]:
        if not self.marks:
            return self._softened()
        part = next((p for p in self.parts for m in self.marks if m.start < p.clause.end), None)
        if not part or not self._happens(part):
            return []
        spans = [
            span
            for one in self.parts
            for span in (*one.clause.subject, *(s for m in one.clause.mentions for s in m.people))
        ]
        compel = self._by_a_player(part, spans) or self._by_the_gm(part, spans)
        return [compel] if compel else []

    def _softened(self) -> list[Action]:
        """ "make it a soft one", while the compel is open."""
        offers = [offer for offer in self.open if not offer.revises]
        said = {word.key for word in self.frame.words} & {"soft", "hard"}
        spare = (word for part in self.parts for word in self.extras.spare(part))
        if not offers or len(said) != 1 or self.state.talk.just_done:
            return []
        alone = all(word.key in said for word in spare)
        return [Compel(offers[0].owner, "hard" in said, replaces=offers[0].step)] * alone

    def _happens(self, part: Part) -> bool:
        at = self.marks[0].start
        unreal = "unreal" in part.clause.moods or self.extras.marks & {"past", "future"}
        the_open_one = self.open and self.line.has(at - 1, "THE")
        only_tempts = self.line.words[at].among("tempt") and not self._traits(whole=True)
        return not (part.denied or unreal or the_open_one or only_tempts)

    def _traits(self, *, whole: bool = False) -> list[tuple[Who, Trait]]:
        """Those that are named in full come first."""
        named = [span.value for one in self.parts for span, _ in one.clause.traits]
        return [
            (self.state.cast[owner].who, trait)
            for one in sorted(named, key=lambda one: not one.whole)
            for owner, trait in one.traits
            if owner and trait.kind in ("flaw", "merit") and (one.whole or not whole)
        ]

    def _trait_of(self, owner: Who) -> Trait | None:
        return next((trait for who, trait in self._traits() if who == owner), None)

    def _named(self, spans: list[Span]) -> list[Who]:
        return self.people.known([span for span in spans if span.tag == "NAME"], "doer")

    def _by_a_player(self, part: Part, spans: list[Span]) -> Compel | None:
        doers = self._named(list(part.clause.subject))
        npcs = [who for who in self._named(spans) if not self.state[who].pc]
        passive = (
            part.clause.passive or "ed" in self.line.words[self.marks[0].start].lemmas.values()
        )
        if passive or not (doers and npcs and self.state[doers[0]].pc) or self._trait_of(doers[0]):
            return None
        return Compel(npcs[0], trait=self._trait_of(npcs[0]), by=doers[0])

    def _by_the_gm(self, part: Part, spans: list[Span]) -> Compel | None:
        names = self._named(spans)
        players = [who for who in names if self.state[who].pc]
        owners = [who for who, _ in self._traits() if who in names]
        owners += [] if players else [who for who, _ in self._traits(whole=True)]
        personal = [span for span in spans if span.tag != "NAME" and span.value not in ("i", "it")]
        meant = owners or players or names or self.people.all(personal[:1], "doer")
        if not meant and not self._needs_no_name(part):
            return None
        target = meant[0] if meant else self.people.implied_doer(verb="is compelled")
        return Compel(target, not self.line.marked("soft"), self._trait_of(target))

    def _needs_no_name(self, part: Part) -> bool:
        plain = self.line.words[self.marks[0].start].among("compel") or not self.extras.content()
        alone = not any(self.extras.spare(one) for one in self.parts if one is not part)
        return plain and alone and bool(self.state.party())
