"""Whether a line is a secret, beyond being marked as one."""

from itertools import islice

from assistant.audience.veil import Veil
from assistant.table.playing import Playing
from grammar.parsing.tagged import MOST_WORDS
from grammar.reading import Reading
from rules.core.actions import Action, BareDice, Conceal, Note, Retell
from rules.core.characters import Character
from rules.core.edits import Keep
from rules.core.play import line_of
from rules.core.refusal import Refusal
from rules.core.secrets import Hide
from rules.core.state import State
from rules.core.story import Record
from rules.core.telling import Told
from rules.notebook.prep import Prepare
from rules.notebook.world import Amend, Establish
from saves.ledger import Ledger


def is_private(action: Action) -> bool:
    """Its line never reaches the players, and so its reply must not."""
    noted = isinstance(action, Keep) and "note" in action.what
    return noted or isinstance(action, Establish | Amend | Prepare)


def _is_being_made(ledger: Ledger, one: Character) -> bool:
    first = next(ledger.log.search((), [one.who], oldest_first=True), None)
    return not one.played and (not first or first.secret)


def _shows_unplayed(ledger: Ledger, state: State, record: Record) -> bool:
    """NPCs and the world's records reach the players only by being played, and need no veil.

    Nor does what PCs made in prep start with, which their players know.
    """
    owner = state.cast.get(record.owner)
    if record.kind in ("character", "lore") or (owner and not owner.pc):
        return False
    owners = [owner] if owner else state.party() if record.kind == "counter" else []
    return not (owners and all(_is_being_made(ledger, one) for one in owners))


def _giveaway(veil: Veil, text: str) -> str:
    """The fewest of its words that name something hidden."""
    words = text.split()[:MOST_WORDS]
    runs = (words[at : at + size] for size in (1, 2, 3, 4) for at in range(len(words)))
    found = next(filter(veil.names, map(" ".join, runs)), "").strip('.,;:!?"“”')
    return f"“{found}”, which is hidden" if found else "something hidden"


def _inherits(ledger: Ledger, reading: Reading, playing: Playing) -> bool:
    """A line that repeats, revises or puts right a secret one is as secret."""
    if any(isinstance(one, Conceal | Hide) for one in reading.actions):
        return any(isinstance(one, Conceal | Hide) and one.secret for one in reading.actions)
    if any(isinstance(one, Retell) for one in reading.actions):
        edited = (ledger.log.entry(one.step.line) for one in playing.done)
        return any(entry and entry.secret for entry in edited)
    lines = {one.step.line for one in playing.done}
    lines |= {one.taken_back for one in playing.done if one.taken_back}
    if reading.repeats and isinstance(reading.actions[0], BareDice):
        rolled = (
            e for e in ledger.log.newest() if any(isinstance(s.action, BareDice) for s in e.steps)
        )
        lines |= {entry.id for entry in islice(rolled, 1)}
    elif reading.repeats:
        lines |= {line_of(deed.step) for deed in ledger.state.talk.deeds[:1]}
    earlier = [ledger.log.entry(line) for line in lines - {playing.line}]
    if reading.corrects and not earlier:
        earlier += islice(ledger.log.newest(), 1)
    return any(entry and entry.secret for entry in earlier)


def settle(ledger: Ledger, reading: Reading, text: str, playing: Playing) -> list[Told]:
    """Settles whether the line is secret, and says why if the GM did not mark it plainly."""
    veil, made = Veil(playing.state), [r for one in playing.done for r in one.step.makes()]
    why = "That looked like a mark for a secret." if reading.loosely_marked else ""
    if not reading.secret:
        if _inherits(ledger, reading, playing):
            reading.secret, why = True, "It follows on from a secret."
        elif any(veil.involves(one.step) for one in playing.done):
            reading.secret = True
        elif veil.names(text):
            reading.secret, why = True, f"It names {_giveaway(veil, text)} until you “reveal” it."
    if reading.secret:
        playing.hide(made)
    elif playing.system.setting(ledger.state, "prep") == "on":
        if any(isinstance(one, Retell) for one in reading.actions):
            raise Refusal("A story edit is for the players to see. Say “end prep” first.")
        reading.secret = True
        playing.hide([one for one in made if _shows_unplayed(ledger, playing.state, one)])
    told = why and (all(isinstance(one, Note) for one in reading.actions) or reading.loosely_marked)
    return [Told("remark", f"{why} To show it, say “that was public”.")] if told else []
