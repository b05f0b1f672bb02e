"""How this table wants a phrasing read, once it has said so."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from grammar.cast.names import SURE
from grammar.cast.scope import Scope
from grammar.line import Line
from grammar.model import gists
from grammar.model.contenders import Contender
from grammar.parsing.tagged import Tagged
from grammar.parsing.tagging import tag
from grammar.reading import Reading
from rules.core.actions import Action, Attempt, Note
from rules.core.phrasings import Learn


def _phrasing(tagged: Tagged) -> str:
    """Less names, figures and punctuation. It is hashed, since the line may be a secret."""
    named = [span for span in tagged.spans("NAME") if span.weight >= SURE]
    people = {at for s in (*named, *tagged.spans("PRONOUN", "OWN")) for at in range(s.start, s.end)}
    said = [
        min(word.lemmas, default=word.key)
        for at, word in enumerate(tagged.words)
        if word.kind == "word" and at not in people and not tagged.has(at, "DET")
    ]
    return hashlib.blake2s(" ".join(said).encode(), digest_size=6).hexdigest() if said else ""


def _meant(whats: Sequence[str]) -> str:
    return ";".join(sorted(set(whats)))


def lesson(text: str, scope: Scope, actions: Sequence[Action]) -> list[Action]:
    """What to remember, now that the GM has had `text` read as `actions`."""
    whats = [gists.point(one).what for one in actions if not isinstance(one, Note)]
    phrasing = _phrasing(tag(text, scope))
    return [Learn(phrasing, _meant(whats))] if phrasing else []


def recalled(line: Line, ranked: Sequence[Contender]) -> Reading | None:
    known = line.scope.state.house.phrasings
    if (meant := known.get(_phrasing(line.tagged)) if known else None) is None:
        return None
    if not meant:
        return Reading(held=ranked[0].reading.actions[:1] if ranked[0].sort == "deed" else [])
    for one in ranked:
        if one.reading.actions and _meant([point.what for point in one.gist]) == meant:
            return one.reading
    fields = meant.split("|")
    return _rolled_as(line, ranked, *fields) if len(fields) == 4 else None


def _rolled_as(line: Line, ranked: Sequence[Contender], kind: str, *names: str) -> Reading | None:
    """Neither judge finds that roll, so theirs gives only the people and the details."""
    forced = line.read(line.tagged.line, line.scope, {"skill": names[1] or names[0]}, forced=True)
    skill, move, attribute = (name or None for name in names)
    for reading in (*(one.reading for one in ranked), forced):
        for roll in (one for one in reading.actions if isinstance(one, Attempt)):
            anew = replace(roll, kind=kind, skill=skill, move=move, attribute=attribute)
            in_force = not skill or skill in line.scope.wording.vocabulary.skills
            if in_force and (roll.target or kind != "attack"):
                guesses = [*reading.guesses, f"{move or skill or kind}, as you chose before"]
                return replace(reading, actions=[anew], guesses=guesses)
    return None
