"""NPCs on demand: a name, a want, a manner and a legal sheet."""

from dataclasses import dataclass

from rules.core import casting
from rules.core.characters import Who
from rules.core.edits import Change, Create
from rules.core.keeping import Kept
from rules.core.play import Play
from rules.core.sheet_events import Described
from rules.core.system import Procedure, System
from rules.solo.decks import article, deal, idea

_PRONOUNS = ("she", "he", "she", "he", "they")


def conjure(system: System, play: Play, strength: str | None, job: str = "") -> Who:
    name = f"{deal(play, 'first')} {deal(play, 'last')}"
    if casting.named(play.state, name):
        name = casting.numbered(play.state, name, 1)[0]
    pronoun = Change("pronoun", _PRONOUNS[play.dice.face(len(_PRONOUNS)) - 1])
    sheet = system.npc_sheet(play.state, strength, play.dice)
    casting.create(system, play, Create(name, changes=(pronoun, *sheet)))
    who = next(reversed(play.state.cast.values())).who
    play.emit(Described(who, flags={"played": True}))  # so that they stay behind with this scene
    job = job or deal(play, "job").replace("-", " ")
    play.say("text", f"{who} ({pronoun.name}) is {article(job)} {job}, {deal(play, 'look')}.")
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
