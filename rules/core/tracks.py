"""The sizes that a GM states for tracks, and the tracks that a GM adds to any game."""

from collections.abc import Mapping
from dataclasses import replace

from rules.core.actions import Adjust
from rules.core.characters import Character, Track
from rules.core.play import Play
from rules.core.refusal import Refusal
from rules.core.sheet_events import Damaged, TrackMoved
from rules.core.state import House, State
from rules.core.vocabulary import Unit, Vocabulary

# One gains these for the worse, and loses the rest.
ILLS = {
    *("harm", "stress", "wounds", "wound", "hits", "damage", "strain", "fatigue", "corruption"),
    *("heat", "trauma", "injuries", "injury", "exhaustion", "dread", "fear", "doom", "madness"),
    *("hunger", "thirst", "radiation", "suspicion", "consequences", "scars", "taint", "panic"),
}
_LIFE = ("harm", "health", "hp", "hit points", "wounds", "hits", "life")


def size_of(track: str) -> str:
    """The sheet number that holds a track's size, where the GM has stated one."""
    return f"max {track}"


def stated(state: State, character: Character, track: str, usual: int) -> int:
    """Their own size, or else the one that a house rule gives every PC."""
    ruled = state.house.tracks.get(track) if character.pc else None
    return character.numbers.get(size_of(track), usual if ruled is None else ruled)


def added(
    state: State, character: Character, own: Mapping[str, Track | None]
) -> dict[str, Track | None]:
    """Beside a game's `own`. Only where that has none to be put out by can one of these."""
    mortal = any(track and track.vital for track in own.values())
    sizes = {name: stated(state, character, name, 0) for name in state.house.tracks}
    return {
        name: Track(size, size, not mortal and name in _LIFE, least=0) if size else None
        for name, size in sizes.items()
    }


def unit(track: str, *others: str, points: bool = False) -> Unit:
    *first, last = track.lower().split()
    singular = last.removesuffix("s") if len(last) > 3 and not last.endswith("ss") else last
    said = " ".join([*first, f"{last}/{singular}/{singular}s"])
    counted = "point/points?" if points else "box/boxes/point/points?"
    words = (said if singular == "point" else f"{said} {counted}", *others)
    return Unit(track, points, drains=points, rises=track.lower() in ILLS, words=words)


def with_units(words: Vocabulary, house: House) -> Vocabulary:
    """A word that was only another name for damage now means the track that is called so."""
    own = {one.track for one in words.units.values()}
    new = {name: unit(name) for name in house.tracks if name not in own}

    def freed(phrase: str) -> str:
        kept = [word for word in phrase.split("/") if word not in new]
        return "/".join(kept)

    old = {
        name: replace(one, words=tuple(filter(None, map(freed, one.words))))
        for name, one in words.units.items()
    }
    return replace(words, units=old | new) if new else words


def adjust(play: Play, order: Adjust, name: str) -> None:
    """A plain track or purse, with no rules of its own."""
    who = order.target
    if not (track := play[who].tracks.get(name)):
        raise Refusal(f"{who} has no {name} track. Say “{who} has a {name} track with 6 boxes”.")
    amount = play.amount(order)
    if amount is None:
        play.emit(TrackMoved(who, name, track.most - track.left))
    elif order.kind != "damage":
        play.emit(TrackMoved(who, name, amount))
    elif track.vital or (track.boxed and name in ILLS):
        play.emit(Damaged(who, amount, (name,)))
    else:
        play.emit(TrackMoved(who, name, -amount))
