"""The merits, flaws and weapons that are named beside a deed, or set aside for it."""

from collections.abc import Iterator, Sequence

from grammar.cast.names import Owned
from grammar.deeds.extras import Extras
from grammar.parsing.earley import Span
from grammar.parsing.parts import Part
from grammar.reading import Question, Unclear
from grammar.text.lexicon import lexicon
from rules.core.actions import Invoked
from rules.core.characters import Trait, Who

_INVOKING = ("use", "apply", "invoke", "count", "help", "draw", "rely", "lean", "thank")
_PREYING = ("exploiting", "preying", "playing")


class Invoking:
    def __init__(self, extras: Extras) -> None:
        self.extras, self.parts = extras, extras.parts
        self.frame, self.people = extras.frame, extras.people

    def _named(self, *, wanted: bool) -> Iterator[tuple[Owned, str | None, Span]]:
        for part in self.parts:
            for span, prep in [*part.clause.traits, *self._as_verb(part), *self._as_subject(part)]:
                left_out = "unused" in part.clause.marks or self._set_aside(part, span)
                if (part.denied or prep == "without" or left_out) != wanted:
                    arms = any(trait.kind == "weapon" for _, trait in span.value.traits)
                    alone = part.fragment and not self.extras.spare(part)
                    clear = span.value.whole or span.end > span.start + 1
                    clear = clear or self._invoked(part, span)
                    if (
                        clear
                        or alone
                        or (prep in ("with", "despite", "without") and not self._is_costly(span))
                        or (arms and not part.aside)
                    ):
                        yield span.value, prep, span

    def _is_costly(self, span: Span) -> bool:
        """One everyday word of its name must not spend a point: "with lightning"."""
        costly = self.people.scope.wording.vocabulary.costly_kinds
        paid = any(trait.kind in costly for _, trait in span.value.traits)
        return paid and not self.frame.tagged.capital(span.start)

    def _invoked(self, part: Part, span: Span) -> bool:
        """One word of its name is enough in "using my smuggler days" and "Veteran applies"."""
        near = self.frame.words[max(part.clause.start, span.start - 3) : span.end + 2]
        return any(word.among(*_INVOKING) for word in near)

    def _set_aside(self, part: Part, span: Span) -> bool:
        """As in "drops the machete and punches" and "forget Rust Lung"."""
        line = self.frame.tagged
        if line.key(span.start - 1) in ("forget", "ignore"):
            return not part.clause.moods and "correct" not in part.clause.marks
        arms = any(trait.kind == "weapon" for _, trait in span.value.traits)
        # To "take the pistol out" is to draw it.
        if line.key(span.end) in ("out", "off") and (not arms or line.says("leave", "leaves")):
            return True
        parts_with = part.verb is not None and lexicon().is_a(part.verb, "putting_away")
        aimed = any(mention.prep == "at" for mention in part.clause.named)
        held = any(one is span and prep for one, prep in part.clause.traits)
        return arms and parts_with and part is not self.parts[-1] and not (aimed or held)

    def _as_verb(self, part: Part) -> list[tuple[Span, None]]:
        """As in "Ines sneak attacks the guard"."""
        at = part.clause.verb
        span = None if at is None else self.frame.tagged.cells[at].get("TRAIT")
        return [(span, None)] if span and span.value.whole and span.end > span.start + 1 else []

    def _as_subject(self, part: Part) -> list[tuple[Span, None]]:
        """As in "…, Veteran applies"."""
        span = self.frame.tagged.cells[part.clause.start].get("TRAIT")
        found = span and not part.clause.traits and self._invoked(part, span)
        return [(span, None)] if span and found else []

    def dropped(self) -> list[Trait]:
        return [trait for owned, _, _ in self._named(wanted=False) for _, trait in owned.traits]

    def traits(self, actor: Who, other: Who | None, fellows: Sequence[Who] = ()) -> list[Invoked]:
        """`fellows` share the deed, so their traits are not mistakes."""
        state, found = self.people.state, list[Invoked]()
        found += self._exploited(other)
        for owned, prep, span in self._named(wanted=True):
            by_owner = dict(reversed(owned.traits))
            theirs = by_owner.get(other.id) if other else None
            if trait := by_owner.get(actor.id) or by_owner.get(None):
                found.append(Invoked(actor, trait))
            elif (
                other
                and theirs
                and (theirs.kind == "flaw" or prep != "with" or not state[actor].pc)
            ):
                found += [Invoked(other, theirs)] * (theirs.kind != "weapon")
            elif not any(fellow.id in by_owner for fellow in fellows):
                owner, trait = owned.traits[0]
                if trait.kind == "weapon":
                    found += [Invoked(actor, trait)] * (prep == "with" and self._owned(span))
                elif (
                    owned.whole
                    and (prep or span.end > span.start + 1)
                    and self._borrows(actor, owner, trait)
                ):
                    found.append(Invoked(actor, trait))
        return list(dict.fromkeys(found))

    def _exploited(self, other: Who | None) -> list[Invoked]:
        """In "exploiting his vanity", the one flaw that he has, whatever the sheet calls it."""
        flaws = self.people.state[other].all_of("flaw") if other else []
        mentions = (mention for part in self.extras.counted for mention in part.clause.mentions)
        preys = [m for m in mentions if m.owns and self.frame.tagged.key(m.start) in _PREYING]
        if not (other and len(flaws) == 1 and preys):
            return []
        if not any(part.clause.traits for part in self.parts):
            self.people.guess(self.frame.tagged.key(preys[0].end), flaws[0].name)
            return [Invoked(other, flaws[0])]
        return []

    def _owned(self, span: Span) -> bool:
        return span.start > 0 and self.frame.words[span.start - 1].key == "'s"

    def _borrows(self, actor: Who, owner: str | None, trait: Trait) -> bool:
        about = f"trait {trait.name}"
        if about not in self.people.hints:
            whose = self.people.state.cast[owner or ""].name
            text = f"{trait.name} is {whose}'s {trait.kind}, not {actor}'s."
            raise Unclear(
                Question(
                    text, "option", about, (("use it anyway", "yes"), ("roll without it", "no"))
                )
            )
        return self.people.hints[about] == "yes"

    @property
    def invokes(self) -> bool:
        named = self._named(wanted=True)
        return any(owned.whole and owned.traits[0][1].kind != "weapon" for owned, _, _ in named)
