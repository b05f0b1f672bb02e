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
from rules.core.actions import Action, Choice, Choose
from rules.core.characters import Trait, Who
from rules.core.state import Offer

ANSWERS = ("accept", "refuse")


class Choices:
    def __init__(self, frame: Frame, people: People, parts: Sequence[Part]) -> None:
        self.frame, self.people, self.parts = frame, people, parts
        self.state = people.state
        self.options = people.scope.wording.vocabulary.options
        self.extras = Extras(frame, people, parts)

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
        skills = [*clause.skills, *clause.loose_skills]
        return Choice(
            option.key or span.value,
            next((who for who in others if who != actor), None),
            skills[0].value if skills else next(iter(self.extras.skills), None),
            moves[0].value if moves else None,
            option.number if option.number is not None else self.extras.difficulty(),
        )

    def spent_on(self, spend: Choose, part: Part, free: list[Part]) -> tuple[Choose, list[Part]]:
        """Adds what the points buy, and returns the clauses that said so."""
        later = [part, *(one for one in free if not one.denied)]
        for one in later:
            for span in one.clause.phrases:
                if span.tag == "OPTION" and span.value not in ("accept",):
                    words = self.frame.tagged.rest(span.end).removeprefix("that ").lstrip(":, ")
                    choice = self._choice(one, span, spend.actor)
                    told = (
                        [p for p in later if p.clause.start >= one.clause.start]
                        if choice.key == "declare"
                        else [one]
                    )
                    return replace(
                        spend, choice=choice, words=words if choice.key == "declare" else ""
                    ), told
        moves = self.extras.phrases("MOVE")
        bought = [key for key, one in self.options.items() if one.adds_move and self.offers(key)]
        if moves and bought:
            return replace(spend, choice=Choice(bought[0], move=moves[0].value)), later
        if ability := self._ability(later, spend.actor):
            skills = [
                s.value for one in later for s in [*one.clause.skills, *one.clause.loose_skills]
            ]
            choice = Choice("ability", skill=next(iter(skills), None), words=ability.name)
            return replace(spend, choice=choice, words=""), [
                one for one in later if one.fragment or one.clause.joint == "purpose"
            ]
        after = [one for one in later if one.clause.start > part.clause.start]
        purpose = [one for one in after[:1] if one.clause.joint == "purpose"]
        skills = [span.value for span in (*part.clause.skills, *part.clause.loose_skills)]
        return replace(spend, words=next(iter(skills), "")), after if purpose else []

    def _ability(self, parts: Sequence[Part], actor: Who) -> Trait | None:
        for part in parts:
            for span, _ in part.clause.traits:
                owned: Owned = span.value
                for owner, trait in owned.traits:
                    if owner is None and owned.whole:
                        return trait
        return None

    def alone(self, part: Part) -> list[Action]:
        """A choice with no points mentioned: "he accepts", "buy it off", "Boris goes berserk"."""
        for span in part.clause.phrases if part.live and not part.thing else ():
            if span.tag != "OPTION":
                continue
            option, offers = self.options[span.value], self.offers(span.value)
            if not (offers or option.unprompted or option.trait or option.effect):
                continue
            spare = self.extras.spare(part)
            if len(spare) > (1 if option.unprompted else 3) and span.end == span.start + 1:
                continue
            if span.value in ANSWERS and self._of_something_else(span, offers, spare):
                continue
            actors = self._choosers(
                part, offers, everyone=option.unprompted and span.value == "milestone"
            )
            if option.trait:
                actors = [
                    w
                    for w in actors
                    if any(t.name == option.trait for t in self.state[w].traits)
                    or (span.end > span.start + 1 and not spare and self.state[w].pc)
                ]
            elif option.effect:
                actors = [who for who in actors if self.state[who].under(option.effect)]
            elif not option.unprompted:
                actors = [who for who in actors if any(offer.owner == who for offer in offers)]
            anyway = "anyway" in self.extras.marks
            if actors:
                return [
                    Choose(who, self._choice(part, span, who), int(option.paid), anyway=anyway)
                    for who in actors
                ]
        return []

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
            said = spans[0].value if spans else None
            fitting = [who for who in owners if self.state[who].pronoun == said]
            if said and len(set(owners)) > 1:
                self.people.guess(said, (fitting or owners)[0])
            return (fitting or owners)[:1]
        if everyone and not spans:
            return [one.who for one in self.state.party()]
        return self.people.known(spans, "doer")
