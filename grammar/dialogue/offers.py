"""Taking up offers, and spending points on something."""

from collections.abc import Sequence
from dataclasses import replace

from grammar.cast.names import Owned
from grammar.cast.people import People
from grammar.deeds.extras import Extras
from grammar.parsing.earley import Span
from grammar.parsing.frames import Frame
from grammar.parsing.parts import Part
from grammar.text.words import Word
from rules.core.actions import Choice, Choose
from rules.core.characters import Trait, Who
from rules.core.state import Offer
from rules.core.vocabulary import Option

ANSWERS = ("accept", "refuse")


def _option_spans(part: Part) -> list[Span]:
    return [span for span in part.clause.phrases if span.tag == "OPTION"]


def _first_skill(*parts: Part) -> str | None:
    spans = (span for part in parts for span in (*part.clause.skills, *part.clause.loose_skills))
    return next((span.value for span in spans), None)


class Choices:
    def __init__(self, frame: Frame, people: People, parts: Sequence[Part]) -> None:
        self.frame, self.people, self.parts = frame, people, parts
        self.state = people.state
        self.options = people.scope.wording.vocabulary.options
        self.extras = Extras(frame, people, parts)

    def named_in(self, part: Part) -> dict[str, Option]:
        return {span.value: self.options[span.value] for span in _option_spans(part)}

    def offers(self, name: str) -> list[Offer]:
        option = self.options[name]
        return [
            offer
            for offer in self.state.stage.offers
            if offer.choice.key.split()[0] == (option.key or name)
            and (offer.cost or offer.choice.number in (None, option.number))
        ]

    def _choice(self, part: Part, span: Span, actor: Who) -> Choice:
        option, clause = self.options[span.value], part.clause
        named = [m for m in clause.named if m.start >= span.end - 1 and m.people[0].tag == "NAME"]
        others = [who for m in named[:1] for who in self.people.all(m.people, "other", [actor])]
        moves = self.extras.phrases("MOVE")
        return Choice(
            option.key or span.value,
            next((who for who in others if who != actor), None),
            _first_skill(part) or next(iter(self.extras.skills), None),
            moves[0].value if moves else None,
            option.number if option.number is not None else self.extras.difficulty(),
        )

    def spent_on(self, spend: Choose, part: Part, free: list[Part]) -> tuple[Choose, list[Part]]:
        """Adds what the points buy, and returns the clauses that said so."""
        later = [part, *(one for one in free if not one.denied)]
        if named := self._on_an_option(spend, later):
            return named
        moves = self.extras.phrases("MOVE")
        bought = [key for key, one in self.options.items() if one.adds_move and self.offers(key)]
        if moves and bought:
            return replace(spend, choice=Choice(bought[0], move=moves[0].value)), later
        if ability := self._ability(later):
            choice = Choice("ability", skill=_first_skill(*later), words=ability.name)
            told = [one for one in later if one.fragment or one.clause.joint == "purpose"]
            return replace(spend, choice=choice, words=""), told
        after = [one for one in later if one.clause.start > part.clause.start]
        purpose = after and after[0].clause.joint == "purpose"
        declared = purpose and after[0].verb_is("declare", "establish")
        words = self.frame.tagged.rest(after[0].clause.start) if declared else _first_skill(part)
        return replace(spend, words=words or ""), after if purpose else []

    def _on_an_option(self, spend: Choose, parts: list[Part]) -> tuple[Choose, list[Part]] | None:
        for part in parts:
            for span in _option_spans(part):
                if span.value == "accept":
                    continue
                choice = self._choice(part, span, spend.actor)
                if choice.key != "declare":
                    return replace(spend, choice=choice, words=""), [part]
                words = self.frame.tagged.rest(span.end).removeprefix("that ").lstrip(":, ")
                told = [one for one in parts if one.clause.start >= part.clause.start]
                return replace(spend, choice=choice, words=words), told
        return None

    def _ability(self, parts: Sequence[Part]) -> Trait | None:
        for part in parts:
            for span, _ in part.clause.traits:
                owned: Owned = span.value
                for owner, trait in owned.traits:
                    if owner is None and owned.whole:
                        return trait
        return None

    def alone(self, part: Part) -> list[Choose]:
        """A choice with no points mentioned: "he accepts", "buy it off", "Boris goes berserk"."""
        for span in _option_spans(part) if part.live and not part.thing else ():
            if self._meant(part, span) and (actors := self._entitled(part, span)):
                cost, anyway = int(self.options[span.value].paid), "anyway" in self.extras.marks
                return [
                    Choose(who, self._choice(part, span, who), cost, anyway=anyway)
                    for who in actors
                ]
        return []

    def _meant(self, part: Part, span: Span) -> bool:
        """Whether an option is to be had, and its word is not there by chance."""
        option, offers = self.options[span.value], self.offers(span.value)
        if not (offers or option.unprompted or option.trait or option.effect):
            return False
        spare = self.extras.spare(part)
        if len(spare) > (1 if option.unprompted else 3) and span.end == span.start + 1:
            return False
        return not (span.value in ANSWERS and self._of_something_else(span, offers, spare))

    def _entitled(self, part: Part, span: Span) -> list[Who]:
        """Those of the choosers who have the trait, the effect or the offer that it takes."""
        option, offers, state = self.options[span.value], self.offers(span.value), self.state
        everyone = option.unprompted and span.value == "milestone"
        actors = self._choosers(part, offers, everyone=everyone)
        if option.trait:
            plainly = span.end > span.start + 1 and not self.extras.spare(part)
            return [
                who
                for who in actors
                if any(t.name == option.trait for t in state[who].traits)
                or (plainly and state[who].pc)
            ]
        if option.effect:
            return [who for who in actors if state[who].under(option.effect)]
        owners = [offer.owner for offer in offers]
        return [who for who in actors if option.unprompted or who in owners]

    def _of_something_else(self, span: Span, offers: Sequence[Offer], spare: list[Word]) -> bool:
        """To "resist the poison" is a roll, and no answer to a bargain."""
        bargain = all(offer.revises for offer in offers)
        aimed = spare or any(part.clause.named and not part.fragment for part in self.parts)
        deed = self.frame.words[span.start].among("resist", "bite", "pass")
        passed = self.frame.words[span.start].among("pass") and spare
        taken = (bargain and deed and aimed) or passed
        return self.extras.called or bool(taken and span.end == span.start + 1)

    def _choosers(self, part: Part, offers: Sequence[Offer], *, everyone: bool) -> list[Who]:
        named = [
            m
            for p in self.parts
            for m in p.clause.named
            if m.prep in (None, "for") and m.people[0].tag == "NAME"
        ]
        spans = part.doers or (named[0].people if named else ())
        owners = [offer.owner for offer in offers]
        if spans and spans[0].tag in ("NAME", "STRANGER"):
            found = self.people.known(spans, "doer")
            return found if part.doers or not owners or set(found) & set(owners) else owners[:1]
        if owners:
            return [self._owner_called(spans[0].value if spans else None, owners)]
        if everyone and not spans:
            return [one.who for one in self.state.party()]
        return self.people.known(spans, "doer")

    def _owner_called(self, pronoun: str | None, owners: list[Who]) -> Who:
        owner = next((who for who in owners if self.state[who].pronoun == pronoun), owners[0])
        if pronoun and len(set(owners)) > 1:
            self.people.guess(pronoun, owner)
        return owner
