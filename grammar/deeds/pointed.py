"""The rolls for a deed that the model points out: its meaning, and the words for who and whom."""

from copy import copy
from dataclasses import replace

from grammar.cast.people import People, Role
from grammar.deeds.attempts import Attempts
from grammar.deeds.grouping import STATED, STRONG, Deed
from grammar.deeds.intent import Intent
from grammar.deeds.targets import FRIENDLY, Targets
from grammar.model.labels import AGAIN, NAMED
from grammar.parsing.earley import Span
from grammar.parsing.parts import Part
from grammar.reading import Reading
from grammar.talk import Talk
from grammar.text.lexicon import Sense
from rules.core.characters import Who


def reading(talk: Talk, meaning: str, doer: Span | None, other: Span | None) -> Reading:
    people = copy(talk.people)
    people.guesses = []
    doers, others = _together(talk, doer), _together(talk, other)
    intent = Intent(talk.frame, people, _deed(talk, meaning, doers), forced=talk.forced)
    maker, system = Attempts(intent), people.scope.system
    if meaning == AGAIN:
        made = maker.make()
    else:
        targets = Targets(intent, doers, None)
        actors = _actors(intent, people, doers, others)

        def aimed_at(actor: Who) -> list[Who]:
            if not others:
                return targets.unnamed(actor)
            found = people.all(others, "friend" if intent.under(*FRIENDLY) else "other", [actor])
            return [who for who in found if who not in actors][: None if intent.hurts else 1]

        made = maker.between(actors, aimed_at)
    rolled = [one for one in made if system.is_rolled(people.state, one)]
    if rolled and talk.holds_back(intent, rolled[0]):
        return Reading(held=list(rolled))
    actions = [talk.echo(one) for one in rolled]
    return Reading(actions, guesses=people.guesses, repeats=meaning == AGAIN)


def _together(talk: Talk, span: Span | None) -> tuple[Span, ...]:
    """With everyone who is listed beside them, as in "Ada and Bo"."""
    if span is None:
        return ()
    clauses = talk.frame.clauses
    lists = [one.subject for one in clauses] + [m.people for one in clauses for m in one.mentions]
    return next((some for some in lists if any(s.start == span.start for s in some)), (span,))


def _deed(talk: Talk, meaning: str, doers: tuple[Span, ...]) -> Deed:
    """The whole line is one deed, whichever of its clauses the rules took to be unreal."""
    parts = [replace(part, live=not part.denied, past=False) for part in talk.parts]
    if meaning == NAMED:
        for part in parts:
            named = [*part.clause.skills, *part.clause.loose_skills]
            part.clause = replace(part.clause, skills=named, loose_skills=[])
    sense = None if meaning in (NAMED, AGAIN) else Sense(meaning)

    def says_it(part: Part) -> tuple[bool, bool]:
        return bool(sense and part.can_mean(sense.family)), part.verb is not None

    main = max(reversed(parts), key=says_it)
    main.doers = doers
    return Deed(main, sense, STATED if meaning == NAMED else STRONG, parts, meaning == AGAIN)


def _actors(
    intent: Intent, people: People, doers: tuple[Span, ...], others: tuple[Span, ...]
) -> list[Who]:
    besides = people.known([span for span in others if span.tag == "NAME"], "other")
    if not doers:
        return [people.implied_doer(besides)]
    role: Role = "sufferer" if intent.under("defend", "brace") else "doer"
    named = people.all(doers, role, besides if doers[0].value not in ("i", "you") else ())
    return [who for who in named if not people.hostile(named[0], who)]
