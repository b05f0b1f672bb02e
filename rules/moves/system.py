"""The moves game as the rest of the product sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rules.core.actions import Action, Adjust, Attempt, Bank, Choose
from rules.core.characters import Character, Track, Trait, Who
from rules.core.dice import Dice, Pool, Wanted
from rules.core.edits import Change, HouseRule
from rules.core.events import Flat
from rules.core.odds import Chances
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import Refusal, forbid
from rules.core.roles import GuideStep, Topic
from rules.core.sheet_events import TrackMoved
from rules.core.state import House, Offer, State
from rules.core.system import System
from rules.core.telling import Told, listed, signed
from rules.core.vocabulary import Option, Use, Vocabulary, read_data
from rules.moves import book, building, choosing, hits, rolling
from rules.moves.book import (
    BOOK,
    BRACE,
    DATA,
    EXPERIENCE,
    FIGHT,
    HITS,
    LEVEL,
    OUTCOMES,
)
from rules.moves.results import BOND


@dataclass(frozen=True)
class _Moved:
    moved: dict[str, str]


_WORDS = read_data(Vocabulary, "rules.moves", "words.toml")
_MOVED = read_data(_Moved, "rules.moves", "words.toml").moved
_CURES = {name: option.effect for name, option in _WORDS.options.items() if option.effect}


def _choice_options() -> dict[str, Option]:
    return {
        f"{key} {number}": Option(tuple(words.split("|")), number=number, key=key)
        for name, move in BOOK.moves.items()
        for groups in move.choices.values()
        for group, options in groups.items()
        for key in [f"{name}/{group}".replace(" ", "_")]
        for number, (_, _, words) in enumerate(options, 1)
    }


class Moves(System):
    name = "moves"
    title = "The moves game"
    credit = "The d20 moves game (author unknown), which descends from Monster of the Week"
    genre = "modern"
    purse = EXPERIENCE
    shows_resizing = False
    own_numbers = (book.BUILD,)

    def own_words(self, house: House) -> Vocabulary:
        plain = {
            one: Use(None, "move", "move", move)
            for move, meanings in _MOVED.items()
            for one in meanings.split()
        }
        return replace(
            _WORDS,
            skills=dict.fromkeys(BOOK.stats, ()),
            meanings=plain | _WORDS.meanings,
            moves={name: move.words for name, move in book.moves(house).items()},
            options=_choice_options() | _WORDS.options,
            catalogue=book.catalogue(house),
            settings=tuple(self.settings),
        )

    def complete(self, state: State, attempt: Attempt, named: Sequence[str]) -> Attempt | None:
        return choosing.complete(state, attempt, named)

    def echo(self, state: State, attempt: Attempt, earlier: Attempt) -> Attempt | None:
        return choosing.friendly_fire(state, attempt, earlier)

    def reading(self, state: State, action: Action) -> Json:
        if not isinstance(action, Attempt):
            return action.reading()
        people = {"actor": action.actor.name, "target": action.target and action.target.name}
        if rolling.is_blow(state, action):
            return {"kind": "attack", **people}
        move = book.moves(state.house).get(action.move or "")
        name = (move and move.counts_as) or action.move
        return {
            "kind": "move",
            **people,
            "move": name,
            "stat": action.attribute,
            "modifier": action.modifier or None,
        }

    def attempt(self, play: Play, attempt: Attempt) -> None:
        rolling.resolve(play, attempt)
        for manner in attempt.manners:
            if manner.startswith(choosing.LACKS) and play[attempt.actor].pc:
                play.remark(f"{attempt.actor} {manner}, so this is {attempt.move}.")

    def is_rolled(self, state: State, attempt: Attempt) -> bool:
        return state[attempt.actor].pc or attempt.kind == "attack" or "called" in attempt.manners

    def bank(self, play: Play, order: Bank) -> None:
        label = f"{order.amount:+} forward".replace("-", "−")
        play.grant(order.target, "forward", label, value=order.amount)

    def adjust(self, play: Play, adjust: Adjust) -> None:
        hits.adjust(play, adjust)

    def offer_for(self, state: State, choose: Choose) -> Offer | None:
        offer = super().offer_for(state, choose) if choose.track in (None, EXPERIENCE) else None
        earned = offer is not None and offer.choice.number == 0
        if offer and offer.cost and state[offer.owner].tracks[EXPERIENCE].left - earned < 1:
            forbid(
                f"{offer.owner} has no Experience left from before that roll.", anyway=choose.anyway
            )
        return offer

    def choose(self, play: Play, choose: Choose) -> None:
        who, key = choose.actor, choose.choice.key if choose.choice else ""
        if key == "brace":
            self.attempt(play, Attempt("move", who, move=BRACE, attribute="Tough"))
        elif key in _CURES:
            for effect in play[who].under(_CURES[key]):
                play.use(who, effect, "is rid of")
        elif choose.track == DATA and play[who].pc:
            if play[who].tracks[DATA].left < 1:
                forbid(f"{who} has no data point to invoke.", anyway=choose.anyway)
            play.emit(TrackMoved(who, DATA, -1, "spend"))
            play.grant(who, "advantage", "advantage on the next roll, from a data point")
        elif choose.track in (None, EXPERIENCE) and choose.spend and play[who].pc:
            why = (
                "Experience lifts a failure or mixed success just rolled, never a natural 1, and "
                "must be earned before the roll."
            )
            forbid(why, anyway=choose.anyway)
            play.emit(TrackMoved(who, EXPERIENCE, -choose.spend, "owe"))
        else:
            super().choose(play, choose)

    def initiative(self, play: Play, who: Who) -> int:
        flats = [Flat("Cool", book.stat(play[who], "Cool"))]
        flats += [Flat("Super Speed", 100)] * bool(play[who].trait("enhancement", "Super Speed"))
        return self.roll_initiative(play, who, [Wanted("d20", Pool.of(1, 20))], *flats)

    def help_up(self, play: Play, who: Who) -> None:
        if (left := play[who].tracks[HITS].left) < 1:
            play.emit(hits.Hits(who, HITS, 1 - left))

    def reacts(self, attempt: Attempt) -> bool:
        return attempt.kind == "defend" or attempt.move in rolling.REACTIONS

    def npc_sheet(self, state: State, strength: str | None, dice: Dice) -> Sequence[Change]:
        strength = strength or "ordinary"
        rating = list(building.ENEMY_HITS).index(strength) + 1
        return [
            Change("template", strength),
            Change("number", BOOK.stats[dice.face(len(BOOK.stats)) - 1], rating),
        ]

    def npc_turn(
        self, state: State, npc: Character, target: Character, dice: Dice
    ) -> Attempt | None:
        last = next(
            (deed.action for deed in state.talk.deeds if deed.action.people()[:1] == [target.who]),
            None,
        )
        # Kick Some Ass has already traded this enemy's blow.
        traded = isinstance(last, Attempt) and (last.move, last.target) == (FIGHT, npc.who)
        return None if traded or npc.under("trapped") else Attempt("attack", npc.who, target.who)

    def sizes(self, state: State, character: Character) -> Mapping[str, Track | None]:
        return building.sizes(state, character)

    def spell_out(self, character: Character, change: Change) -> Sequence[Change]:
        return building.spell_out(character, change)

    def portable(self, number: str) -> bool:
        return not number.startswith(BOND)

    def as_stated(self, name: str, track: Track) -> int:
        return track.most - track.left if name == HITS else track.left

    def track_set(self, who: Who, name: str, left: int) -> TrackMoved:
        return (hits.Hits if name == HITS else TrackMoved)(who, name, left, "set")

    def admit_number(self, play: Play, name: str, value: int) -> None:
        building.admit_number(name, value)

    def admit_trait(self, state: State, trait: Trait) -> Trait:
        return building.admit_trait(state, trait)

    def admit_rule(self, play: Play, rule: HouseRule) -> None:
        super().admit_rule(play, rule)
        if rule.ability and not (rule.ability.skills and rule.ability.kind in _WORDS.own_kinds):
            raise Refusal(f"Give its kind and stat, as in “new skill {rule.name}: +Sharp”.")

    def review(self, play: Play, old: Character | None, new: Character, *, anyway: bool) -> None:
        building.review(play, old, new, anyway=anyway)

    def guide(self, state: State, character: Character) -> Sequence[GuideStep]:
        return building.guide(state, character)

    def sheet(self, state: State, character: Character) -> tuple[Json, list[Told]]:
        numbers, purses = (
            character.numbers,
            {name: track.left for name, track in character.tracks.items()},
        )
        bonds = {
            state.cast[key.removeprefix(BOND)].name: n
            for key, n in numbers.items()
            if key.startswith(BOND)
        }
        kinds = {kind: character.all_of(kind) for kind in _WORDS.trait_kinds}
        fields = {
            "hits": book.hits(character),
            "hits_max": character.tracks[HITS].most,
            "experience": purses.get(EXPERIENCE),
            "data_points": purses.get(DATA),
            "build_points": building.unspent(character) if character.pc else None,
            "level": numbers.get(LEVEL, 1),
            "stats": {name: book.stat(character, name) for name in BOOK.stats},
            "bonds": bonds,
            "traits": {
                kind: [trait.name for trait in traits] for kind, traits in kinds.items() if traits
            },
        }
        built = (
            f", level {fields['level']}, build points {fields['build_points']}"
            if character.pc
            else ""
        )
        rows = {"Tracks": self.tracks(character) + built, "Stats": self._stats(character)}
        rows |= {kind.title(): "; ".join(map(str, traits)) for kind, traits in kinds.items()}
        rows["Bonds"] = ", ".join(f"{name} {bond}" for name, bond in bonds.items())
        return fields, self.rows(rows)

    def _stats(self, character: Character) -> str:
        return ", ".join(
            f"{name} {signed(book.stat(character, name))}"
            for name in BOOK.stats
            if character.pc or name in character.numbers
        )

    def tracks(self, character: Character) -> str:
        others = [f"{name} {track}" for name, track in character.tracks.items() if name != HITS]
        return ", ".join([f"hits {book.hits(character)} of {character.tracks[HITS].most}", *others])

    def brief(self, character: Character) -> str:
        return f"{book.hits(character)} hits {character.tracks[EXPERIENCE]}xp"

    def rating(self, character: Character, name: str) -> int:
        return (
            book.stat(character, name)
            if name in book.BOOK.stats
            else super().rating(character, name)
        )

    def summary(self, state: State, character: Character) -> str:
        return " · ".join(
            filter(
                None, [self._stats(character), self.tracks(character), *map(str, character.traits)]
            )
        )

    def odds(self, state: State, attempt: Attempt) -> list[Chances]:
        return rolling.odds(state, attempt)

    def preview(self, state: State, attempt: Attempt) -> str:
        return rolling.reading(state, attempt)

    def topics(self, state: State) -> list[Topic]:
        found = []
        for name, move in book.moves(state.house).items():
            cost = f" A {move.kind}, for 1 build point." if move.kind else ""
            lines = [
                f"Roll +{listed(move.stats, 'or +').replace('+ ', '+')}.{cost} {move.text}".strip()
            ]
            lines += [
                f"{outcome.title()}: {getattr(move, outcome)}"
                for outcome in reversed(OUTCOMES)
                if name != "Parry"
            ]
            lines += [
                f"{group.title()}: {'; '.join(label for label, _, _ in options)}."
                for groups in move.choices.values()
                for group, options in groups.items()
            ]
            found.append(
                Topic(
                    name,
                    tuple(lines),
                    tuple(group for groups in move.choices.values() for group in groups),
                    move.house,
                )
            )
        found += [
            Topic(name, (f"{one.text} It costs {one.cost} build points.",), house=one.house)
            for name, one in BOOK.enhancements.items()
        ]
        return [
            *found,
            *(Topic(name, (text,)) for name, text in BOOK.passive_feats.items()),
            *BOOK.topics,
        ]


SYSTEM = Moves()
