"""NPCs on demand: a name, a want, a manner and a legal sheet."""

from dataclasses import dataclass, replace

from rules.core import casting
from rules.core.characters import Who
from rules.core.edits import Change, Create
from rules.core.keeping import Kept
from rules.core.play import Play
from rules.core.sheet_events import Described
from rules.core.system import Procedure, System
from rules.solo.decks import article, cards, deal, genre_of, idea


def person(system: System, play: Play, name: str, strength: str | None = None) -> list[Change]:
    """A legal sheet, with a pronoun that suits the name and weapons that suit the genre."""
    genre, first = genre_of(play.state), name.partition(" ")[0]
    pronoun = next((one for one in ("she", "he") if first in cards(genre, one)), "they")
    sheet = [Change("pronoun", pronoun)]
    for change in system.npc_sheet(play.state, strength, play.dice):
        if genre and (trait := change.trait) and trait.kind == "weapon":
            weapon = deal(play, "ranged" if "ranged" in trait.tags else "melee")
            change = replace(change, trait=replace(trait, name=weapon))
        sheet.append(change)
    return sheet


def conjure(system: System, play: Play, strength: str | None, job: str = "") -> Who:
    name = f"{deal(play, 'first')} {deal(play, 'last')}"
    if casting.named(play.state, name):
        name = casting.numbered(play.state, name, 1)[0]
    casting.create(system, play, Create(name, changes=tuple(person(system, play, name, strength))))
    who = next(reversed(play.state.cast.values())).who
    play.emit(Described(who, flags={"played": True}))  # so that they stay behind with this scene
    job = job or deal(play, "job").replace("-", "-" if genre_of(play.state) else " ")
    play.say("text", f"{who} ({play[who].pronoun}) is {article(job)} {job}, {deal(play, 'look')}.")
    want = idea(play, "scheme" if strength == "boss" else "want")
    play.emit(Kept(who, "notes", f"{job}; wants {want}; {deal(play, 'manner')}"))
    return who


@dataclass(frozen=True)
class Conjure(Procedure, tag="conjure"):
    strength: str | None = None
    job: str = ""

    def reading(self) -> dict[str, object]:
        return {"kind": "create", "strength": self.strength}

    def run(self, system: System, play: Play) -> None:
        conjure(system, play, self.strength, self.job)
