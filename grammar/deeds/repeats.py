"""Deeds that point back at another: "again", "same for Will", "now the other one"."""

from dataclasses import replace

from grammar.deeds.intent import Intent
from grammar.deeds.invoking import Invoking
from grammar.parsing.frames import Mention
from grammar.reading import Question, Unclear
from rules.core.actions import Attempt
from rules.core.characters import Who

MOST_BESIDE = 5


def fresh(attempt: Attempt, actor: Who) -> Attempt:
    """The same deed as a new roll, perhaps by someone else."""
    same = actor == attempt.actor
    return replace(
        attempt,
        actor=actor,
        traits=tuple(one for one in attempt.traits if same or one.owner != attempt.actor),
        modifier=attempt.modifier if same else 0,
        choices=(),
        total=None,
        figures=(),
        thrown=(),
    )


def repeated(intent: Intent, earlier: Attempt | None) -> list[Attempt]:
    """`earlier` is the roll before this one in the same line."""
    people, extras = intent.people, intent.extras
    if not (last := earlier or people.last):
        line = intent.frame.tagged
        only_again = line.says("again") and len(line.words) < 4 and not intent.main.doers
        if people.state.cast and only_again:
            raise Unclear(Question("Nothing has been rolled yet. Who does what?", "nothing"))
        return []
    actors, targets = _cast(intent, last)
    if actors == [last.actor] and not (targets or earlier) and _only_an_excuse(intent):
        return []
    me = people.scope.me if people.scope.solo else None
    if me and not (actors or earlier) and _last_by(intent, me.who):
        actors = [me.who]  # the enemy's blows came between, but were not typed
    attempts = []
    for actor in actors or [last.actor]:
        own = None if earlier or "same" in extras.marks else _last_by(intent, actor)
        model = own or last
        for target in targets or [model.actor if model.target == actor else model.target]:
            attempts.append(_anew(intent, replace(fresh(model, actor), target=target)))
    return attempts


def _only_an_excuse(intent: Intent) -> bool:
    """ "I'll try" takes up another's deed. After one's own it needs an "again", or nothing more."""
    line, main = intent.frame.tagged, intent.main.clause
    marked = line.marked("again", "same", "onward")
    return not marked and len(line.words) - (main.end - main.start) > MOST_BESIDE


def _last_by(intent: Intent, actor: Who) -> Attempt | None:
    actions = (deed.action for deed in intent.people.state.talk.deeds)
    return next((one for one in actions if isinstance(one, Attempt) and one.actor == actor), None)


def _cast(intent: Intent, last: Attempt) -> tuple[list[Who], list[Who | None]]:
    """Whether each name in the line stands in for the doer or for the target."""
    people = intent.people
    doers = [span for part in intent.deed.parts for span in part.doers if span.value != "it"]
    actors, targets = people.all(intent.main.doers or doers, "doer"), list[Who | None]()
    if "onward" in intent.extras.marks and last.target and not intent.main.verb:
        # "now the banshee's"
        targets += [who for who in actors if not people.hostile(who, last.target)]
        actors = [who for who in actors if who not in targets]
    named = [m for part in intent.deed.parts for m in part.clause.named if m.pronoun != "it"]
    for mention in named:
        found = people.all(mention.people, "other", actors)
        if actors or _replaces_target(intent, mention, found[0], last):
            targets += [who for who in found if who not in actors]
        else:
            actors = found
    return actors, targets


def _replaces_target(intent: Intent, mention: Mention, who: Who, last: Attempt) -> bool:
    if mention.prep in ("at", "against"):
        return True
    return last.target is not None and (
        mention.prep == "to" or mention.owns or not intent.people.hostile(who, last.target)
    )


def _anew(intent: Intent, again: Attempt) -> Attempt:
    extras, scope = intent.extras, intent.people.scope
    added = Invoking(extras).traits(again.actor, again.target)
    rearmed = any(one.trait.kind == "weapon" for one in added)
    kept = [
        one
        for one in again.traits
        if one.owner in again.people() and not (rearmed and one.trait.kind == "weapon")
    ]
    difficulty = extras.difficulty()
    again = replace(
        again,
        traits=tuple(dict.fromkeys(kept + added)),
        difficulty=again.difficulty if difficulty is None else difficulty,
        modifier=again.modifier if extras.modifier is None else extras.modifier,
        total=extras.total,
        figures=extras.figures,
    )
    return scope.system.complete(scope.state, again, extras.skills) or again
