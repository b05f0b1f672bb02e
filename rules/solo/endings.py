"""A thread's closing roll, and what the world does between scenes."""

from dataclasses import dataclass

from rules.core.dice import Pool
from rules.core.events import Rolled
from rules.core.play import Play
from rules.core.refusal import Refusal
from rules.core.system import Procedure, System
from rules.core.telling import Tone
from rules.solo import surprises
from rules.solo.decks import genre_of, idea, in_play
from rules.solo.threads import RANKS, USUAL_RANK, ClockMoved, ThreadMoved

_OUTCOMES: tuple[tuple[str, Tone, str], ...] = (
    ("setback", "bad", "It slips away"),
    ("at a cost", "mixed", "It is done, but"),
    ("triumph", "good", "It is done, and"),
)
FACTIONS_ACT_IN_6 = 3


@dataclass(frozen=True)
class Finale(Procedure, tag="finale"):
    """Two dice of the track's size; each that the progress reaches counts."""

    name: str

    def run(self, system: System, play: Play) -> None:
        threads = (one for one in play.state.story.threads if one.open and one.name == self.name)
        if not (thread := next(threads, None)):
            raise Refusal(f"“{self.name}” is not open.")
        size = thread.boxes or RANKS[USUAL_RANK]
        throws = [play.dice.throw(name, Pool.of(1, size)) for name in ("closing", "closing_2")]
        reached = sum(throw.total <= thread.filled for throw in throws)
        outcome, tone, label = _OUTCOMES[reached]
        written = f"{throws[0]} and {throws[1]} against progress {thread.filled}, reached"
        play.read_as(f"Closing roll: {thread.name}")
        play.emit(Rolled(None, reached, outcome, tone, throws=tuple(throws), written=written))
        surprises.suggest(play, label, idea(play, f"ending {tone}"))
        play.emit(surprises.Fared(2 * reached - 2))
        if reached:
            play.emit(ThreadMoved("close", thread))
        elif lost := thread.progress // (2 * thread.step):
            play.emit(ThreadMoved("advance", thread, -lost))


def meanwhile(play: Play) -> None:
    """The tenser things are, the likelier that a clock ticks. A secret one is its keeper's."""
    state = play.state
    secret = {one.name for one in state.secrets.kept if one.kind == "clock"}
    clocks = [one for one in state.story.clocks if one.open and one.filled < one.size]
    clocks = [one for one in clocks if one.name not in secret]
    if clocks and play.dice.face(6) <= state.story.tension:
        clock = clocks[play.dice.face(len(clocks)) - 1]
        play.say("text", "Meanwhile, time runs on.")
        if play.emit(ClockMoved("advance", 1, clock)).full:
            surprises.strike(play)
    factions = in_play(state, "faction")
    if factions and play.dice.face(6) <= FACTIONS_ACT_IN_6:
        name = factions[play.dice.face(len(factions)) - 1].name
        deed = idea(play, "stroke" if genre_of(state) else "faction")
        surprises.suggest(play, "Meanwhile", f"{name} {deed}")
