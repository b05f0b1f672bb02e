"""What the players must not be told, for recaps and exports alike."""

import re
from collections.abc import Iterable, Iterator

from grammar import english
from rules.core.actions import Note
from rules.core.characters import Character
from rules.core.play import Step
from rules.core.state import State
from saves.log import Entry


def _names(people: Iterable[Character]) -> Iterator[str]:
    return (name for one in people for name in (one.name, *one.aliases, *one.former))


def _giveaways(hidden: Iterable[Character], known: Iterable[Character]) -> Iterator[str]:
    """A name counts in any case, but an everyday word of it only with its capital."""
    shared = {word for name in _names(known) for word in re.findall(r"\w+", name.casefold())}
    for name in _names(hidden):
        yield f"(?i:{re.escape(re.sub(r'(?i)^the ', '', name))})"
        for word in re.findall(r"[^\W\d_]{3,}", name):
            if (key := word.casefold()) not in shared | english.HONORIFICS | {"the", "and"}:
                common = english.is_english(key)
                yield from [word if common else f"(?i:{word})"] * (word != key or not common)


class Veil:
    """For the GM it covers nothing."""

    def __init__(self, state: State, *, gm: bool = False) -> None:
        self._gm = gm
        hidden = [one for one in state.cast.values() if one.hidden and not gm]
        self._ids = {one.id for one in hidden}
        known = (one for one in state.cast.values() if not one.hidden)
        names = "|".join(_giveaways(hidden, known)) if hidden else ""
        self._named = re.compile(rf"(?<!\w)(?:{names})(?!\w)") if names else None

    def hides(self, one: Character) -> bool:
        return one.id in self._ids

    def names(self, text: str) -> bool:
        return bool(self._named and self._named.search(text))

    def involves(self, step: Step) -> bool:
        """Narration is about whoever any of its words could mean, which is too wide a net."""
        note = step.action if isinstance(step.action, Note) else None
        people = step.mentions() if not note else [note.speaker] if note.speaker else []
        return any(who.id in self._ids for who in people)

    def covers(self, entry: Entry) -> bool:
        if self._gm:
            return False
        return entry.secret or self.names(entry.words) or any(map(self.involves, entry.steps))
