"""What the page shows, taken from the players' sight of the campaign and from nothing else."""

from dataclasses import dataclass, field

from assistant.audience.blocks import Block
from assistant.audience.sheets import sheet_lines
from assistant.audience.watching import Sight
from assistant.memory import recap
from rules.core.characters import Character, Track
from rules.core.state import Offer, State
from rules.core.story import FOE, Lore
from rules.core.system import System
from rules.core.telling import Told

MOST_OTHERS = 24


def health(system: System, one: Character) -> str:
    """All that players learn of an NPC's tracks."""
    vital = [track for track in system.gauges(one).values() if track.vital]
    left, most = sum(track.left for track in vital), sum(track.most for track in vital)
    if one.out:
        return "down"
    return "unhurt" if left >= most else "hurt" if left * 2 > most else "badly hurt"


@dataclass(frozen=True)
class Member:
    character: Character
    gauges: dict[str, Track]
    sheet: list[Told]
    offers: list[Offer]


class Board:
    """The present."""

    def __init__(self, sight: Sight) -> None:
        system, state = sight.view.system, sight.present()
        self.title, self.credit, self.purse = sight.view.title, system.credit, system.purse
        self.story: tuple[Block, ...] = sight.story
        self.stage, self.plot = state.stage, state.story
        self.threads = [one for one in state.story.threads if one.open and one.kind != FOE]
        self.clocks = [one for one in state.story.clocks if one.open]
        self.party = {one.id: _member(system, state, one) for one in state.party()}
        turns = state.stage.turns
        self.up = state[turns.whose] if turns else None
        self.order = [state[who] for who in turns.order] if turns else []
        others = [one for one in state.here() if not one.pc][:MOST_OTHERS]
        self.others = [(one.name, health(system, one), _conditions(one)) for one in others]


def _conditions(one: Character) -> list[str]:
    return [effect.name for effect in one.effects if effect.name]


def _member(system: System, state: State, one: Character) -> Member:
    offers = [offer for offer in state.stage.offers if offer.step and offer.owner == one.who]
    points = {name: track for name, track in one.tracks.items() if not track.boxed}
    return Member(one, system.gauges(one) | points, sheet_lines(system, state, one), offers)


@dataclass
class Background:
    """What takes longer to gather, and seldom changes."""

    recap: list[Told] = field(default_factory=list)
    people: list[str] = field(default_factory=list)
    places: list[Lore] = field(default_factory=list)
    _recapped: object = None

    def gather(self, sight: Sight, board: Board) -> None:
        self.people = [one.name for one in sight.acquaintances()]
        self.places = sight.view.world()
        stage = board.stage
        past = stage.session > 1 and not stage.ended
        # The recap of a night in progress moves on by scenes, once its story has filled the page.
        progress = () if past else (stage.scene, len(board.story))
        if self._recapped != (basis := (sight.restarts, stage.session, stage.ended, progress)):
            self.recap = recap.told(sight.view.of_session(stage.session - past))
            self._recapped = basis
