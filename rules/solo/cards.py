"""Playing cards and the tarot: drawing and shuffling.

The story's tally of what has been dealt has an entry for each card that is out. On the shelf,
every draw would store all of the campaign's tables again.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.core.events import Event
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import Refusal
from rules.core.state import State
from rules.core.system import Procedure, System
from rules.core.telling import Told, counted

PLAYING = "playing"
TITLES = {PLAYING: "Playing cards", "tarot": "Tarot", "major": "Major arcana"}
_PIPS = ("Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")
_JOKERS = ("Red Joker", "Black Joker")
_MAJOR = (
    *("The Fool", "The Magician", "The High Priestess", "The Empress", "The Emperor"),
    *("The Hierophant", "The Lovers", "The Chariot", "Strength", "The Hermit", "Wheel of Fortune"),
    *("Justice", "The Hanged Man", "Death", "Temperance", "The Devil", "The Tower", "The Star"),
    *("The Moon", "The Sun", "Judgement", "The World"),
)


def _suited(suits: str, court: str) -> tuple[str, ...]:
    return tuple(f"{rank} of {suit}" for suit in suits.split() for rank in (*_PIPS, *court.split()))


_CARDS = {
    PLAYING: _suited("Clubs Diamonds Hearts Spades", "Jack Queen King"),
    "tarot": _MAJOR + _suited("Cups Pentacles Swords Wands", "Page Knight Queen King"),
    "major": _MAJOR,
}


def _entry(deck: str, card: str = "") -> str:
    """With no card, the deck's own entry, which counts its jokers."""
    return f"cards/{deck}/{card}"


def in_use(state: State) -> list[str]:
    return [deck for deck in TITLES if _entry(deck) in state.story.drawn]


def at_hand(state: State) -> str:
    """The deck that is meant when none is named."""
    return next(iter(in_use(state)), PLAYING)


def _jokers(state: State, deck: str) -> int:
    return state.story.drawn.get(_entry(deck), 0)


def whole(state: State, deck: str) -> tuple[str, ...]:
    return _CARDS[deck] + _JOKERS[: _jokers(state, deck)]


def left(state: State, deck: str) -> list[str]:
    return [card for card in whole(state, deck) if _entry(deck, card) not in state.story.drawn]


@dataclass(frozen=True)
class Shuffled(Event, tag="solo.shuffled"):
    """`gathered` is whether the cards that were out have come back."""

    deck: str
    jokers: int
    gathered: bool = True

    def apply(self, state: State) -> State:
        drawn = {
            entry: number
            for entry, number in state.story.drawn.items()
            if not (self.gathered and entry.startswith(_entry(self.deck)))
        }
        drawn[_entry(self.deck)] = self.jokers
        return replace(state, story=replace(state.story, drawn=drawn))

    def tell(self) -> Iterator[Told]:
        if self.gathered:
            size = (
                f"{len(_CARDS[self.deck]) + self.jokers} cards{' with jokers' * bool(self.jokers)}"
            )
            yield Told("change", f"{TITLES[self.deck]}: shuffled, {size}")


@dataclass(frozen=True)
class CardsDrawn(Event, tag="solo.cards"):
    deck: str
    cards: tuple[str, ...]
    left: int

    def apply(self, state: State) -> State:
        out = {_entry(self.deck, card): 1 for card in self.cards}
        return replace(state, story=replace(state.story, drawn=state.story.drawn | out))

    def tell(self) -> Iterator[Told]:
        yield Told("roll", f"{TITLES[self.deck]} ({self.left} left)", ", ".join(self.cards))


def _wanted(state: State, deck: str, jokers: bool | None) -> int:
    if jokers and deck != PLAYING:
        raise Refusal("The tarot has no jokers.")
    return _jokers(state, deck) if jokers is None else len(_JOKERS) * jokers


@dataclass(frozen=True)
class Shuffle(Procedure, tag="shuffle"):
    deck: str = PLAYING
    jokers: bool | None = None  # None leaves them in, or out
    gathering: bool = True

    def run(self, system: System, play: Play) -> None:
        jokers = _wanted(play.state, self.deck, self.jokers)
        play.emit(Shuffled(self.deck, jokers, self.gathering))
        if not self.gathering:
            cards = counted(len(left(play.state, self.deck)), "card")
            play.say("change", f"The jokers are {'in' if jokers else 'out'}: {cards} left")


@dataclass(frozen=True)
class DrawCards(Procedure, tag="cards"):
    deck: str = PLAYING
    count: int = 1
    jokers: bool | None = None

    def reading(self) -> Json:
        return {"kind": self.tag, "deck": self.deck, "count": self.count}

    def run(self, system: System, play: Play) -> None:
        play.emit(Shuffled(self.deck, _wanted(play.state, self.deck, self.jokers), gathered=False))
        cards, size = left(play.state, self.deck), len(whole(play.state, self.deck))
        if not 1 <= self.count <= size:
            raise Refusal(f"Draw 1 to {size} cards from that deck.")
        if self.count > len(cards):
            raise Refusal(
                f"That deck has {counted(len(cards), 'card')} left. "
                f"“shuffle the {TITLES[self.deck].lower()}” puts the rest back."
            )
        drawn = tuple(cards.pop(play.dice.face(len(cards)) - 1) for _ in range(self.count))
        play.emit(CardsDrawn(self.deck, drawn, len(cards)))
