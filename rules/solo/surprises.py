"""Tension, scenes that do not open as planned, random events, and ideas for a stuck player."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.core.actions import Attempt
from rules.core.characters import Who
from rules.core.dice import Pool
from rules.core.events import Event, Flat, Rolled, Said
from rules.core.play import Play
from rules.core.refusal import Refusal
from rules.core.scenes import SceneEnded, SceneStarted
from rules.core.state import State
from rules.core.system import Procedure, System
from rules.core.telling import Told, Tone
from rules.solo.decks import deal, decks, genre_of, idea, tied_idea
from rules.solo.inventing import WHICH_GENRE
from rules.solo.npcs import conjure
from rules.solo.threads import ThreadMove

CALMEST, TENSEST = 1, 6
ALTERED_FROM, INTERRUPTED_FROM = 11, 14
# Each pair of decks, and the families of meanings that it suits.
_KINDS = {
    "talk": ("coax", "press", "lie"),
    "body": ("body", "drive"),
    "mind": ("notice", "know"),
    "sly": ("sneak", "steal"),
}


@dataclass(frozen=True)
class Fared(Event, tag="solo.fared"):
    amount: int

    def apply(self, state: State) -> State:
        return replace(state, story=replace(state.story, fortune=state.story.fortune + self.amount))


@dataclass(frozen=True)
class TensionSet(Event, tag="solo.tension"):
    before: int
    after: int
    reason: str = ""

    def apply(self, state: State) -> State:
        return replace(state, story=replace(state.story, tension=self.after, fortune=0))

    def tell(self) -> Iterator[Told]:
        reason = f" ({self.reason})" if self.reason else ""
        if self.before != self.after or not reason:
            yield Told("change", f"Tension {self.before} → {self.after}{reason}")


def suggest(play: Play, label: str, text: str) -> None:
    stop = "" if text.endswith((".", "?")) else "."
    play.emit(Said("text", f"{label}: {text[0].upper()}{text[1:]}{stop}"))


def after_roll(system: System, play: Play, attempt: Attempt, who: Who, tone: Tone) -> None:
    play.emit(Fared({"good": 1, "bad": -1}.get(tone, 0)))
    # A failed defence is already its own consequence.
    own = who == attempt.actor and attempt.kind != "defend"
    if tone == "mixed" or (tone == "bad" and own):
        deck = _deck(system, play.state, attempt, "complication" if tone == "mixed" else "setback")
        involved = (who, *attempt.people())
        label = "The catch" if tone == "mixed" else "It goes wrong"
        foe = next((str(one) for one in involved if not play[one].ally), "the enemy")
        suggest(play, label, tied_idea(play, deck, *involved, foe=foe))


def _deck(system: System, state: State, attempt: Attempt, general: str) -> str:
    """The one that suits the deed, and the general one while that is ahead of it."""
    if attempt.kind in ("attack", "defend", "maneuver"):
        return "fight"
    meanings = system.vocabulary(state.house).meanings.items()
    rolled = (attempt.move, None) if attempt.move else (None, attempt.skill)
    families = {
        m.partition(".")[0]
        for m, use in meanings
        if rolled in ((use.move, None), (None, use.skill))
    }
    fitting = [kind for kind, members in _KINDS.items() if families & set(members)]
    if attempt.target and "talk" in fitting:
        fitting = ["talk"]
    elif len(fitting) > 1:
        fitting = [kind for kind in fitting if kind != "talk"]
    if len(fitting) != 1:
        return general
    own, drawn = f"{fitting[0]} {general}", state.story.drawn
    rounds = [drawn.get(deck, 0) // len(decks()[deck]) for deck in (own, general)]
    return own if rounds[0] <= rounds[1] else general


def strike(play: Play) -> None:
    """A clock is full."""
    play.remark("What it counted towards happens now.")
    suggest(play, "And with it", idea(play, "event"))


def after_a_fight(play: Play) -> None:
    """With nobody else at the table, defeat must lead somewhere."""
    party = play.state.party()
    if party and all(one.out for one in party):
        suggest(play, "Defeat", idea(play, "defeat"))
        play.remark("Say “new scene” to go on from there.")


def settle_tension(play: Play) -> None:
    story = play.state.story
    if story.fortune:
        # Left alone it stays high enough for a scene to be interrupted.
        least = min(story.tension, INTERRUPTED_FROM - 12)
        after = min(max(story.tension + (1 if story.fortune < 0 else -1), least), TENSEST)
        play.emit(
            TensionSet(
                story.tension, after, f"that went {'badly' if story.fortune < 0 else 'well'}"
            )
        )


def open_scene(play: Play) -> None:
    throw, tension = play.dice.throw("scene", Pool.of(1, 12)), play.state.story.tension
    total = throw.total + tension
    outcome = (
        "interrupted"
        if total >= INTERRUPTED_FROM
        else "altered"
        if total >= ALTERED_FROM
        else "as expected"
    )
    tone: Tone = "bad" if outcome == "interrupted" else "mixed" if outcome == "altered" else "good"
    play.emit(Rolled(None, total, outcome, tone, "Scene", (throw,), (Flat("tension", tension),)))
    if outcome == "altered":
        suggest(play, "But", idea(play, "altered"))
    elif outcome == "interrupted":
        suggest(play, "Before it can begin", idea(play, "event"))


@dataclass(frozen=True)
class SetTension(Procedure, tag="tension"):
    level: int

    def run(self, system: System, play: Play) -> None:
        if not CALMEST <= self.level <= TENSEST:
            raise Refusal(f"Tension runs from {CALMEST} to {TENSEST}.")
        play.emit(TensionSet(play.state.story.tension, self.level))


@dataclass(frozen=True)
class Prompt(Procedure, tag="prompt"):
    what: str  # what_now, event or opening

    def run(self, system: System, play: Play) -> None:
        if self.what == "event":
            suggest(play, "Random event", idea(play, "event"))
        elif self.what == "what_now":
            suggest(play, "An idea", idea(play, "prompt"))
        else:
            play.emit(SceneEnded(system.refilled_by_a_scene))
            play.emit(SceneStarted(f"The {deal(play, 'mood')} {deal(play, 'place')}"))
            who = conjure(system, play, None)
            genre = genre_of(play.state)
            opening = idea(play, "start" if genre else "opening", npc=who.name)
            situation, _, goal = opening.partition(" > ")
            suggest(play, "It begins", situation)
            ThreadMove("open", goal).run(system, play)
            if not genre:
                play.remark(WHICH_GENRE)
