"""A labelled line as what the model should say of it. Every answer may have several right ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grammar.cast.people import People
from grammar.cast.scope import Scope
from grammar.games.likeness import sentence
from grammar.model.labels import AGAIN, ASIDE, DEEDS, LABELS, NAMED, NOTE, SLOTS, UPKEEP
from grammar.model.masking import Token, masked
from grammar.parsing.tagged import Tagged
from grammar.parsing.tagging import tag
from grammar.training import corpus, scoring
from grammar.training.corpus import Row, either, fits
from rules.core import casting
from rules.core.actions import Attempt
from rules.core.characters import Character
from rules.core.records import Json
from rules.core.refusal import Refusal

_STORY = ("stage", "journal", "narration", "scenery")  # other registers may be in character or not
_NO_ROLL = {*LABELS} - {*DEEDS}
_ROLL = ("kind", "skill", "move", "attribute", "maneuver")


@dataclass(frozen=True)
class Slot:
    labels: list[str]
    actors: list[int]  # places among the tokens; none, where the label does not say
    targets: list[int]


@dataclass(frozen=True)
class Lesson:
    tokens: list[Token]
    slots: list[Slot]
    upkeep: bool = False


@dataclass(frozen=True)
class Matching:
    """A game's moves, and lines with the place of their move. One place further is talk."""

    moves: list[list[Token]]
    lines: list[tuple[list[Token], int]]


def of_file(path: Path) -> list[Lesson]:
    lessons = []
    for row in corpus.rows(path):
        try:
            line = tag(row.line, row.scope)
        except Refusal:
            continue
        tokens = masked(line, row.scope)
        slots = [_slot(row, line, tokens, label) for label in _settled(row)[:SLOTS]]
        if slots and slots[0].labels and not line.long:
            slots += [Slot([NOTE], [], [])] * (SLOTS - len(slots))
            lessons.append(Lesson(tokens, slots, row.upkeep))
    return lessons


def _settled(row: Row) -> list[Json]:
    """Of several fair rolls it learns the rules' own, so that the judges quarrel only for cause."""
    if any("meaning" in one or either(one["kind"])[0] in _NO_ROLL for one in row.expect):
        return row.expect
    ruled = scoring.read(row, None, "grammar")
    read = scoring.fields(row, ruled)
    if len(read) != len(row.expect) or not all(map(fits, read, row.expect)):
        return row.expect
    return [
        label | {name: found[name] for name in (*_ROLL, "actor") if name in found}
        for label, found in zip(row.expect, read, strict=True)
    ]


def of_game(game: Json, scope: Scope) -> Matching:
    def tokens(text: str) -> list[Token]:
        return masked(tag(text, scope), scope)

    moves = [tokens(sentence(move["name"], move["when"])) for move in game["moves"]]
    answers = [*(move["lines"] for move in game["moves"]), game["talk"]]
    return Matching(moves, [(tokens(one), at) for at, some in enumerate(answers) for one in some])


def _slot(row: Row, line: Tagged, tokens: list[Token], label: Json) -> Slot:
    by_meaning = "meaning" in label
    labels = either(label["meaning"]) if by_meaning else list(_meanings(row, line, label))
    if by_meaning and labels[0] in DEEDS:
        label = {"target": None, **label}
    actors, targets = (
        [at for name in either(label.get(role, [])) for at in _places(row, tokens, name)]
        for role in ("actor", "target")
    )
    if NOTE in labels and row.register not in _STORY:
        labels = [ASIDE] if row.register == "ooc" and labels == [NOTE] else [*labels, ASIDE]
    if NOTE in labels and not row.upkeep:
        labels = [*labels, *UPKEEP]
    return Slot(labels, actors, targets)


def _meanings(row: Row, line: Tagged, label: Json) -> Iterator[str]:
    """A skill is a partial label over the meanings that roll it."""
    kinds, scope = either(label["kind"]), row.scope
    yield from (kind for kind in kinds if kind in LABELS and kind not in DEEDS)
    if all(kind in LABELS and kind not in DEEDS for kind in kinds):
        return
    roll = {name: label[name] for name in _ROLL if name in label}
    cast = list(scope.state.cast.values())
    actor = casting.named(scope.state, either(label.get("actor"))[0] or "") or cast[0]
    other = next(one for one in reversed(cast) if one is not actor)

    def rolls(attempt: Attempt | None) -> bool:
        return attempt is not None and fits(scope.system.reading(scope.state, attempt), roll)

    for meaning in DEEDS:
        if use := scope.wording.use(meaning):
            tries = (
                Attempt(kind, actor.who, who, use.skill, move=use.move, attribute=use.attribute)
                for kind, who in ((use.kind, other.who), (use.alone or use.kind, None))
            )
            if any(rolls(scope.system.complete(scope.state, one, ())) for one in tries):
                yield meaning
    if line.spans("SKILL", "MOVE", "KIND"):
        yield NAMED
    if rolls(People(scope, line, {}, ()).last):
        yield AGAIN


def _places(row: Row, tokens: list[Token], name: str | None) -> list[int]:
    if name is None:
        return [0]
    if not (one := casting.named(row.scope.state, name)):
        return []
    people = [(at, token.person) for at, token in enumerate(tokens) if token.person]
    named = [at for at, span in people if span.tag == "NAME" and one.id in span.value.ids]
    called = [at for at, span in people if span.tag != "NAME" and _may_mean(row, span.value, one)]
    return named or called or [len(tokens) - 1]


def _may_mean(row: Row, pronoun: str, one: Character) -> bool:
    if pronoun == "i":
        return one == row.scope.me
    if pronoun in ("you", "we", "party"):
        return one.pc
    if pronoun in ("he", "she", "they", "it"):
        return one.pronoun in (pronoun, None) or (pronoun in ("it", "they") and not one.pc)
    return True
