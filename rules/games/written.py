"""The system that plays whatever game a campaign has written down."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from rules.core import tracks
from rules.core.actions import Action, Adjust, Attempt, Bank, Choose, Scene
from rules.core.characters import Character, Track, Trait, Who
from rules.core.dice import Dice, Pool, Wanted
from rules.core.edits import Change
from rules.core.events import HouseChanged, Rolled
from rules.core.odds import Chances
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import Refusal, forbid
from rules.core.roles import Demo, GuideStep, Topic
from rules.core.sheet_events import TrackMoved, TrackSized
from rules.core.state import House, Offer, Rulebook, State
from rules.core.story import FOE
from rules.core.system import System
from rules.core.telling import Told, minus, signed
from rules.core.vocabulary import Vocabulary
from rules.games import adopting, harm, judging, manual, rolling, setup, throwing, words
from rules.games.formulas import SKILL, STAT
from rules.games.game import TEMPLATE, Game, Move
from rules.notebook.conditions import Afflict
from rules.solo.tables import Shelve
from rules.solo.threads import ThreadMove, ThreadMoved

NAME, MOST_STAT = "game", 1000


class Written(System):
    name = NAME
    shows_resizing = False

    def __init__(self, read: Callable[[Json], Game], book: Rulebook | None = None) -> None:
        """`read` is the grammar's, since a game's formulas have to be parsed."""
        self._read, self.book = read, book or Rulebook()
        self._next = self
        self.game = game = read(adopting.in_force(book)) if book and book.file else Game()
        self.title, self.credit = game.name, game.credit or game.name
        gauges = game.gauges.values()
        boosts = [boost for roll in game.rolls.values() for boost in roll.boosts]
        paid = [one.what for boost in boosts for one in boost.effects if one.does == "spend"]
        self.purse = next(iter(paid + [one.name for one in gauges if one.resource]), "")
        by_scene = (
            one for one in gauges if one.refills == "scene" and not (one.start or one.resource)
        )
        self.refilled_by_a_scene = tuple(one.name for one in by_scene)
        self.both_roll = any(roll.opposed for roll in game.rolls.values())

    def under(self, state: State) -> "Written":
        if state.rulebook == self.book:
            return self
        if state.rulebook != self._next.book:
            self._next = Written(self._read, state.rulebook)
        return self._next

    def take_over(self, play: Play, old: System) -> None:
        super().take_over(play, old)
        if isinstance(old, Written):
            for one in list(play.state.cast.values()):
                kept = {*self.sizes(play.state, one), *play.state.house.tracks}
                for name in (name for name in one.tracks if name not in kept):
                    play.emit(TrackSized(one.who, name, None))
            fresh = tuple(one for one in self.game.tables if one not in old.game.tables)
            Shelve(fresh, replacing=True).run(self, play)

    # Words

    def own_words(self, house: House) -> Vocabulary:
        own = tuple(name for name in house.skills or () if self.game.open_stats)
        return replace(self._words, skills=self._words.skills | dict.fromkeys(own, ()))

    @cached_property
    def _words(self) -> Vocabulary:
        return words.vocabulary(self.game, self.purse, tuple(self.settings))

    def complete(self, state: State, attempt: Attempt, named: Sequence[str]) -> Attempt | None:
        game, move = self.game, self.game.move(attempt.move)
        if not (move.name or move.roll or named):
            return None
        said = [*named, attempt.attribute, attempt.skill]
        skill = next((one for one in said if one in game.skills), move.skill)
        stat = next((one for one in said if one and one not in game.skills), None)
        # A stat that came with another move does not follow a correction to this one.
        if move.name and not named and f"stat {stat}" not in attempt.manners:
            stat = stat if stat in move.stats else self._best(state[attempt.actor], move)
        passive = attempt.difficulty is not None and move.roll and move.roll.opposed
        target = attempt.target or (None if passive else self._only_foe(state, attempt.actor, move))
        beaten = move.roll and (move.roll.difficulty or move.roll.opposed)
        level = attempt.difficulty in game.difficulties.values() and not beaten
        return replace(
            attempt,
            modifier=attempt.modifier + (attempt.difficulty or 0) * level,
            kind="attack" if move.hurts and target and game.npcs_roll else words.MOVE,
            target=target,
            attribute=stat,
            skill=skill,
            difficulty=attempt.difficulty if beaten else None,
            manners=(*attempt.manners, *[f"stat {stat}"] * (stat in named)),
            choices=rolling.counted(game, attempt),
        )

    def _best(self, actor: Character, move: Move) -> str | None:
        """Where a move leaves the choice of stat to its player."""
        numbers, needed = self.game.numbers(actor), setup.needs(move)
        if not needed & {STAT, SKILL}:
            return None
        return max(move.stats, key=lambda name: move.stats[name][0].worth(numbers), default=None)

    @staticmethod
    def _only_foe(state: State, actor: Who, move: Move) -> Who | None:
        foes = [one for one in state.here() if one.standing and one.ally != state[actor].ally]
        aimed = move.hurts or move.thread == FOE or move.defends
        return foes[0].who if aimed and len(foes) == 1 and not foes[0].hidden else None

    def is_rolled(self, state: State, attempt: Attempt) -> bool:
        unasked = self.game.npcs_roll and super().is_rolled(state, attempt)
        return unasked or state[attempt.actor].pc or "called" in attempt.manners

    def echo(self, state: State, attempt: Attempt, earlier: Attempt) -> Attempt | None:
        """A defence told after an opposed roll says how that roll was met."""
        roll = self.game.move(earlier.move).roll
        answers = self.game.move(attempt.move).defends and attempt.actor == earlier.target
        if not (answers and roll and roll.opposed):
            return None
        return replace(earlier, resist=attempt.skill or attempt.attribute)

    def reading(self, state: State, action: Action) -> Json:
        if not isinstance(action, Attempt):
            return action.reading()
        return {
            "kind": words.MOVE,
            "actor": action.actor.name,
            "target": action.target and action.target.name,
            "move": action.move,
            "stat": action.attribute,
            "skill": action.skill,
            "difficulty": action.difficulty,
            "modifier": action.modifier or None,
        }

    # Play

    def resolve(self, play: Play, action: Action) -> None:
        if (now := self.under(play.state)) is not self:  # a revision reaches back past a change
            return now.resolve(play, action)
        if isinstance(action, Afflict) and (own := self.game.conditions.get(action.name)):
            modifier, for_scene = action.modifier or own.modifier, action.for_scene or own.for_scene
            action = replace(action, modifier=modifier, for_scene=for_scene)
        if isinstance(action, ThreadMove) and action.what == "open" and self.game.progress.ranks:
            progress = self.game.progress
            vow = progress.thread(action.name, progress.kinds[0], None)
            action = action if action.opened and action.opened.kind else replace(action, opened=vow)
        super().resolve(play, action)
        if isinstance(action, Scene) and action.what in ("start", "end"):
            self._refill(play, "scene")
        if isinstance(action, Scene) and action.what in ("start", "end", "end_fight"):
            for foe in (one for one in play.state.story.threads if one.open and one.kind == FOE):
                play.emit(ThreadMoved("close", foe))
        for who in action.people():  # a size can follow conditions and tracks
            self.derive(play, who)
        return None

    def attempt(self, play: Play, attempt: Attempt) -> None:
        rolling.resolve(self, self.game, play, attempt)

    def adjust(self, play: Play, adjust: Adjust) -> None:
        harm.adjust(self.game, play, adjust)

    def bank(self, play: Play, order: Bank) -> None:
        label = f"{signed(order.amount or 1)} on the next roll"
        play.grant(order.target, setup.FORWARD, label, value=order.amount or 1)

    def offer_for(self, state: State, choose: Choose) -> Offer | None:
        own = choose.choice or (choose.track in (None, self.purse) and not choose.words)
        offer = super().offer_for(state, choose) if own else None
        # A point that is merely spent must not reopen a roll that went well enough.
        idle = offer and offer.minor and not (choose.choice or choose.offer or state.talk.just_done)
        return None if idle else offer

    def choose(self, play: Play, choose: Choose) -> None:
        who, name = choose.actor, choose.track or self.purse
        if choose.choice or not choose.spend or not (track := play[who].tracks.get(name)):
            return super().choose(play, choose)
        if track.left - choose.spend < (track.least or 0):
            forbid(f"{who} has only {minus(track.left)} {name}.", anyway=choose.anyway)
        play.emit(TrackMoved(who, name, -choose.spend))
        return None

    def initiative(self, play: Play, who: Who) -> int:
        if not self.game.initiative:
            return self.roll_initiative(play, who, [Wanted("roll", Pool.of(1, 20))])
        play.dice.kept = {}
        pieces = self.game.initiative.filled(self.game.numbers(play[who]))
        throwing.ask(play.dice, {"roll": pieces})
        hand = throwing.Named(play.dice, "roll")
        total, written = hand.roll(pieces)
        play.emit(Rolled(who, total, label=f"{who}:", throws=tuple(hand.throws), written=written))
        return total

    def open_session(self, play: Play) -> None:
        self._refill(play, "session")

    def _refill(self, play: Play, when: str) -> None:
        """A session tops a resource up to its start, and a scene puts it back there."""
        for one in list(play.state.cast.values()):
            for name, new in self.sizes(play.state, one).items():
                old = play[one.who].tracks.get(name)
                if not (old and new and self.game.gauges[name].refills == when):
                    continue
                if new.left > old.left:
                    self.adjust(
                        play,
                        Adjust("heal", one.who, new.left - old.left if new.purse else None, name),
                    )
                elif new.left < old.left and when == "scene":
                    play.emit(TrackMoved(one.who, name, new.left - old.left))

    def reacts(self, attempt: Attempt) -> bool:
        return self.game.move(attempt.move).defends

    def npc_sheet(self, state: State, strength: str | None, dice: Dice) -> Sequence[Change]:
        return super().npc_sheet(state, strength or next(iter(self.game.templates), None), dice)

    def npc_turn(
        self, state: State, npc: Character, target: Character, dice: Dice
    ) -> Action | None:
        blow = next((move for move in self.game.moves.values() if move.hurts), None)
        if not (blow and self.game.npcs_roll):
            return None
        return self.complete(state, Attempt(words.MOVE, npc.who, target.who, move=blow.name), ())

    # Sheets

    def sizes(self, state: State, character: Character) -> Mapping[str, Track | None]:
        numbers, found = self.game.numbers(character), dict[str, Track | None]()
        for name, gauge in self.game.gauges.items():
            usual = len(gauge.worths) or gauge.most.worth(numbers)
            most = max(0, tracks.stated(state, character, name, usual))
            worths = gauge.worths[:most]
            most = len(worths) if gauge.worths else most
            start = (
                min(most, gauge.start.worth(numbers))
                if gauge.start
                else most * (not gauge.resource)
            )
            track = Track(start, most, gauge.vital, None, gauge.least, gauge.resource, worths)
            stated = tracks.size_of(name) in character.numbers
            found[name] = track if most and (character.pc or gauge.npcs or stated) else None
        return found

    def review(self, play: Play, old: Character | None, new: Character, *, anyway: bool) -> None:
        """A resource begins where the finished sheet says, and not where a blank one did."""
        blank = self.sizes(play.state, replace(new, numbers={})) if not old else {}
        for name, track in self.sizes(play.state, new).items():
            was, now = blank.get(name), new.tracks.get(name)
            if track and was and now and now.purse and now.left == was.left != track.left:
                play.emit(TrackMoved(new.who, name, track.left, "set"))

    def spell_out(self, character: Character, change: Change) -> Sequence[Change]:
        if change.op != "template":
            return [change]
        own, name = list(self.game.templates), change.name
        if not own:
            return []
        if name not in own:
            name = own[(len(own) - 1) * words.STRENGTHS.index(name) // 2]
        numbers = self.game.templates[name].items()
        return [
            *(Change("lose", trait=old) for old in character.all_of(TEMPLATE)),
            Change("gain", trait=Trait(TEMPLATE, name)),
            *(Change("number", key, value) for key, value in numbers),
        ]

    def admit_number(self, play: Play, name: str, value: int) -> None:
        if abs(value) > MOST_STAT:
            raise Refusal(f"{name} runs from −{MOST_STAT:,} to {MOST_STAT:,}.")
        house, game = play.state.house, self.game
        known = (*self.skills(house), *game.values, *map(tracks.size_of, game.gauges))
        if name not in known:
            skills = {**(house.skills or {}), name: ""}
            play.emit(HouseChanged(replace(house, skills=skills), f"New stat: {name}"))

    def rating(self, character: Character, name: str) -> int:
        return self.game.numbers(character).get(name, 0)

    def guide(self, state: State, character: Character) -> Sequence[GuideStep]:
        return manual.guide(self.game)

    def _rated(self, character: Character) -> dict[str, dict[str, int]]:
        game, numbers = self.game, self.game.numbers(character)
        known = {*game.skills, *game.values, *map(tracks.size_of, character.tracks)}
        own = [name for name in character.numbers if name not in known and name[:4] != "max "]
        groups = {
            "stats": (*game.stats, *own),
            "skills": [name for name in game.skills if name in character.numbers],
            "values": game.values,
        }
        return {title: {name: numbers[name] for name in names} for title, names in groups.items()}

    def sheet(self, state: State, character: Character) -> tuple[Json, list[Told]]:
        rated = self._rated(character)
        kinds = {kind: character.all_of(kind) for kind in self._words.trait_kinds}
        fields: Json = {**rated, "traits": {k: [t.name for t in v] for k, v in kinds.items() if v}}
        for name, track in character.tracks.items():
            fields |= {f"{name}_left": track.left, f"{name}_max": track.most}
        rows = {"Tracks": self.tracks(character)}
        rows |= {title.title(): _listing(numbers) for title, numbers in rated.items()}
        rows |= {kind.title(): "; ".join(map(str, traits)) for kind, traits in kinds.items()}
        return fields, self.rows(rows)

    def summary(self, state: State, character: Character) -> str:
        rated = self._rated(character)
        stated = {
            k: n for k, n in (rated["stats"] | rated["skills"]).items() if k in character.numbers
        }
        parts = [_listing(stated), self.tracks(character), *map(str, character.traits)]
        return " · ".join(filter(None, parts)) or "no numbers yet"

    # Questions

    def odds(self, state: State, attempt: Attempt) -> list[Chances]:
        if not (roll := rolling.checked(self.game, state, attempt)):
            raise Refusal(f"{attempt.move} rolls no dice.")
        return [judging.odds(roll, setup.set_up(self.game, state, attempt, roll))]

    def preview(self, state: State, attempt: Attempt) -> str:
        return rolling.reading(self.game, state, attempt)

    def topics(self, state: State) -> list[Topic]:
        return manual.topics(self.game)

    @cached_property
    def demo(self) -> Demo:
        return manual.demo(self.game)

    @cached_property
    def examples(self) -> dict[str, tuple[str, ...]]:
        return manual.examples(self.game)


def _listing(numbers: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {minus(number)}" for name, number in numbers.items())
