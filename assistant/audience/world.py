"""How much of the world's records an audience knows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from assistant.audience.veil import Veil
from rules.core.actions import Attempt, Note, Scene
from rules.core.edits import Keep
from rules.core.story import Lore, Record
from rules.notebook import world
from saves.ledger import Ledger

_MOST_MENTIONS = 50


def is_played(ledger: Ledger, veil: Veil, lore: Lore) -> bool:
    """Whether it has been revealed, or named in a line of play that the players may see."""
    if veil.hides(Record("lore", lore.name, lore.id)):
        return False
    names = (
        one.casefold().removeprefix("the ").removeprefix("a ") for one in (lore.name, *lore.aliases)
    )
    return world.is_revealed(ledger.state, lore) or any(
        not (veil.covers(entry) or entry.aside or entry.retold.struck)
        and any(_plays(step.action) for step in entry.steps)
        for name in names
        for entry in islice(ledger.log.mentioning(name), _MOST_MENTIONS)
    )


def _plays(action: object) -> bool:
    return isinstance(action, Note | Attempt | Scene) or (
        isinstance(action, Keep) and "note" not in action.what
    )


def for_players(ledger: Ledger, veil: Veil) -> Iterator[Lore]:
    """Names once they are played, and descriptions once revealed. Notes and ties never."""
    for lore in ledger.state.world.values():
        if lore.kind != "character" and is_played(ledger, veil, lore) and not veil.names(lore.name):
            told = world.as_revealed(ledger.state, lore)
            yield Lore(lore.id, lore.kind, lore.name, "" if veil.names(told) else told)


def for_the_gm(ledger: Ledger) -> Iterator[Lore]:
    """With every NPC, and the notes on their sheets."""
    state = ledger.state
    yield from (one for one in state.world.values() if one.kind != "character")
    for one in state.cast.values():
        lore = world.record(state, world.dossier_id(one.who))
        if not one.pc or lore.id in state.world:
            yield replace(
                lore, notes=(*one.notes, *lore.notes), aliases=(*one.aliases, *lore.aliases)
            )
