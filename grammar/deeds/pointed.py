"""The rolls for a deed that the model points out: its meaning, and the words for who and whom."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Literal

from grammar.cast.people import People, Role
from grammar.deeds.attempts import Attempts
from grammar.deeds.grouping import STATED, STRONG, Deed
from grammar.deeds.intent import Intent
from grammar.deeds.senses import PHRASE_FIT
from grammar.deeds.targets import FRIENDLY, Targets
from grammar.model.labels import AGAIN, NAMED
from grammar.parsing.earley import Span
from grammar.parsing.parts import Part
from grammar.reading import Reading, Unclear
from grammar.talk import Talk
from grammar.text.lexicon import Sense
from grammar.text.words import keys
from rules.core.characters import Who

Pointer = Span | Literal["nobody", "unnamed"]


class Pointed:
    def __init__(
        self, talk: Talk, parts: Sequence[Part], meaning: str, doer: Pointer, other: Pointer
    ) -> None:
        self.talk, self.meaning, self.other = talk, meaning, other
        self.people: People = copy(talk.people)
        self.people.guesses = []
        self.doers, self.others = self._together(doer), self._together(other)
        self.intent = Intent(talk.frame, self.people, self._deed(parts), forced=talk.forced)

    def reading(self) -> Reading:
        maker, people = Attempts(self.intent), self.people
        if again := self.meaning == AGAIN:
            made = maker.make()
        else:
            actors = self._actors()
            made = maker.between(actors, lambda actor: self._targets(actor, actors))
        rolled = [one for one in made if people.scope.system.is_rolled(people.state, one)]
        if rolled and self.talk.holds_back(self.intent, rolled[0]):
            return Reading(held=list(rolled))
        return Reading(list(map(self.talk.echo, rolled)), guesses=people.guesses, repeats=again)

    def _together(self, span: Pointer) -> tuple[Span, ...]:
        """With everyone who is listed beside them, as in "Ada and Bo"."""
        if not isinstance(span, Span):
            return ()
        clauses = self.talk.frame.clauses
        lists = [one.subject for one in clauses] + [m.people for c in clauses for m in c.mentions]
        return next((some for some in lists if any(s.start == span.start for s in some)), (span,))

    def _deed(self, given: Sequence[Part]) -> Deed:
        """The clauses are one deed, whichever of them the rules took to be unreal."""
        parts = [replace(part, live=not part.denied, past=False) for part in given]
        for part in parts if self.meaning == NAMED else ():
            named = [*part.clause.skills, *part.clause.loose_skills]
            part.clause = replace(part.clause, skills=named, loose_skills=[])
        sense = None if self.meaning in (NAMED, AGAIN) else Sense(self.meaning)
        if self.meaning == "melee":  # which a gun in the hand must not turn into a shot
            sense = Sense(self.meaning, "at", PHRASE_FIT)

        def says_it(part: Part) -> tuple[bool, bool]:
            return bool(sense and part.can_mean(sense.family)), part.verb is not None

        main = max(reversed(parts), key=says_it)
        main.doers = self.doers
        rank = STATED if self.meaning == NAMED else STRONG
        return Deed(main, sense, rank, parts, repeats=self.meaning == AGAIN)

    def _actors(self) -> list[Who]:
        people, doers = self.people, self.doers
        besides = people.known([span for span in self.others if span.tag == "NAME"], "other")
        if not doers:
            return [people.implied_doer(besides)]
        role: Role = "sufferer" if self.intent.under("defend", "brace") else "doer"
        try:
            named = people.all(doers, role, besides if doers[0].value not in ("i", "you") else ())
        except Unclear:
            # A post or a journal is about its writer's own character.
            if not ((me := people.scope.me) and me.pronoun == doers[0].value):
                raise
            people.guess(doers[0].value, me.name)
            return [me.who]
        return [who for who in named if not people.hostile(named[0], who)]

    def _targets(self, actor: Who, actors: list[Who]) -> list[Who]:
        intent, people = self.intent, self.people
        if self.others:
            role: Role = "friend" if intent.under(*FRIENDLY) else "other"
            # A pronoun that the deed can do without is worth a guess, but never a question.
            find = people.all if intent.hurts or self.others[0].tag == "NAME" else people.known
            found = [who for who in find(self.others, role, [actor]) if who not in actors]
            if found := found[: None if intent.hurts else 1]:
                return found
        spoken = self._spoken_to(actors) if self.other == "unnamed" else []
        return spoken or Targets(intent, self.doers, None).unnamed(actor)

    def _spoken_to(self, actors: list[Who]) -> list[Who]:
        """As in "Why, Marshal, I never saw it," she lies."""
        scope = self.people.scope
        quotes = (word.text[1:-1] for word in self.talk.frame.words if word.kind == "quote")
        said = {key for quote in quotes for key in keys(quote) if len(key) > 2} - {"the"}
        named = [one.who for one in scope.here if said & set(keys(one.name))]
        others = [who for who in named if who not in actors]
        return others if len(others) == 1 else []
