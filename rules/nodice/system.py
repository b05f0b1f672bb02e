"""No-Dice as the rest of the product sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any

from rules.core.actions import Action, Adjust, Attempt, Choice, Choose, Invoked
from rules.core.characters import Character, Track, Trait, Who
from rules.core.dice import Dice
from rules.core.edits import Change, Edit
from rules.core.odds import Chances
from rules.core.play import Play
from rules.core.records import Json
from rules.core.refusal import MOST_NUMBER, Refusal
from rules.core.roles import GuideStep, Topic
from rules.core.sheet_events import TrackMoved
from rules.core.state import House, State
from rules.core.system import System
from rules.core.telling import Told, listed
from rules.core.vocabulary import Parsed, Unit, Vocabulary, read_data
from rules.nodice import blocks, building, hands, packs
from rules.nodice.blocks import ASPECT_OF, ASPECTS, BUDGET, WILDCARDS
from rules.nodice.building import XP
from rules.nodice.hands import WILD
from rules.nodice.harm import Harmed, Rest

_WORDS = read_data(Vocabulary, "rules.nodice", "words.toml")
_TOPICS = read_data(dict[str, tuple[Topic, ...]], "rules.nodice", "topics.toml")["topics"]
_LEVELS = {"weak": 2, "moderate": 3, "boss": 5}


def _played(pack: packs.Pack, node: Parsed) -> list[str]:
    """The abilities that a node names, with flavour names spelled out."""
    names = [part for name in node.all("ABILITY") for part in pack.flavours.get(name, (name,))]
    said = [" ".join(part.all("FREE")) for part in node.parts if part.name == "speciality"]
    return [
        f"{name} ({said[0]})"
        if said and "(" not in name and pack.ability(name).speciality
        else name
        for name in names
    ]


class NoDice(System):
    name = "nodice"
    title = "No-Dice RPG"
    credit = "No-Dice RPG and its Abilities extension (joshuaderoos.com/nodice)"
    own_numbers = (WILD, blocks.UNLISTED, *(blocks.LOST + name for name in ASPECT_OF))
    refilled_by_a_scene = growing = (WILD,)
    shows_resizing = False
    fragment = files("rules.nodice").joinpath("fragment.lark").read_text("utf-8")

    def own_words(self, house: House) -> Vocabulary:
        pack = packs.in_force(house)
        names = [*pack.abilities, *pack.flavours]
        return replace(
            _WORDS,
            skills=dict.fromkeys(ASPECT_OF, ()),
            units=_WORDS.units
            | {name: Unit(name, words=(f"{name.lower()} damage",)) for name in ASPECT_OF},
            catalogue=dict.fromkeys(names, "ability"),
            tags={**_WORDS.tags, "ABILITY": dict.fromkeys(names, ())},
            settings=tuple(self.settings),
        )

    def understand(self, state: State, parsed: Parsed) -> Action | None:
        node, pack, anyway = (
            parsed.parts[0],
            packs.in_force(state.house),
            "anyway" in parsed.all("MARK"),
        )
        people: list[Who] = list(dict.fromkeys(node.all("WHO")))
        match node.name:
            case "earned" if node.one("UNIT") == XP:
                counted = [part.one("NUMBER") for part in node.parts if part.name == "steps"]
                steps = next(iter(counted), node.one("NUMBER") or 1)
                return building.Learn(
                    people[0], tuple(_played(pack, node)), anyway, node.one("SKILL"), steps
                )
            case "built":
                gains = [Change("gain", trait=Trait("ability", one)) for one in _played(pack, node)]
                raised = Change("shift", node.one("SKILL") or "", node.one("NUMBER") or 1)
                return Edit(people[0], tuple(gains or [raised]), anyway)
            case "wished":
                bought, skill = tuple(_played(pack, node)), node.one("SKILL")
                if node.one("UNIT") == XP or state[people[0]].tracks[XP].left:
                    return building.Learn(people[0], bought, anyway, skill, node.one("NUMBER") or 1)
                return self.understand(state, replace(parsed, parts=(replace(node, name="built"),)))
            case "uses":
                return self._used(state, node, state[people[0]])
            case "rests":
                return Rest(tuple(people))
            case "spread":
                shares = [(part.one("SKILL"), part.one("NUMBER") or 1) for part in node.parts]
                return hands.spreading(state, shares)
            case "listing" if people or state.talk.mentioned:
                return building.listed_abilities(
                    state, state[(people or state.talk.mentioned)[0]], node.one("REST")
                )
            case "owning" if node.one("EDIT") == "have" and building.names_an_ability(
                state, state[people[0]], node.one("REST")
            ):
                return building.listed_abilities(
                    state, state[people[0]], node.one("REST").replace(" and ", ", ")
                )
            case "flavour":
                return packs.AddPack(
                    packs.Pack(
                        flavours={" ".join(node.parts[0].all("FREE")): tuple(node.all("ABILITY"))}
                    )
                )
            case "hand":
                hand = replace(self._hand(pack, node, people), anyway=anyway)
                return hands.answering(state, hand, anew="correct" in parsed.all("FILLER")) or hand
        return None

    def _used(self, state: State, node: Parsed, actor: Character) -> Attempt | None:
        """A speciality alone is its ability. One that they lack must not pass for another."""
        said = f"({' '.join(node.all('FREE')).lower()})"
        names = [one.name for one in actor.traits if one.name.lower().endswith(said)]
        played = _played(packs.in_force(state.house), node)
        names += [name for name in played if not actor.trait("ability", name)]
        traits = tuple(Invoked(actor.who, Trait("ability", name)) for name in names)
        return self.complete(
            state, Attempt("check", actor.who, traits=traits, manners=("called",)), ()
        )

    def _hand(self, pack: packs.Pack, node: Parsed, people: list[Who]) -> Attempt:
        cards = [part for part in node.parts if part.name == "card"]
        numbers = {part.name: part.one("NUMBER") for part in node.parts}
        choices = [Choice("stakes", number=numbers["stakes"])] if "stakes" in numbers else []
        traits = []
        for card, who, prefix in zip(cards, people, ("", "their_"), strict=False):
            traits += [Invoked(who, Trait("ability", name)) for name in _played(pack, card)]
            choices += [Choice(f"{prefix}bid", number=card.one("NUMBER"))] + [
                Choice(f"{prefix}wildcard")
            ] * bool(card.one("WILD"))
        attributes = [card.one("SKILL", "SHORT") for card in cards] + [None]
        target = people[1] if len(people) > 1 else None
        kind = "attack" if target else "check"
        return Attempt(
            kind,
            people[0],
            target,
            attributes[0],
            attributes[1],
            traits=tuple(traits),
            difficulty=numbers.get("obstacle"),
            manners=("called",),
            choices=tuple(choices),
        )

    def complete(self, state: State, attempt: Attempt, named: Sequence[str]) -> Attempt | None:
        pack = packs.in_force(state.house)
        traits = [
            Invoked(one.owner, Trait("ability", name))
            for one in attempt.traits
            for name in pack.flavours.get(one.trait.name, (one.trait.name,))
        ]
        attempt = replace(
            attempt, skill=named[0] if named else attempt.skill, traits=tuple(dict.fromkeys(traits))
        )
        special = {one.trait.name.partition(" (")[0] for one in traits if "(" in one.trait.name}
        attempt = replace(
            attempt, traits=tuple(t for t in attempt.traits if t.trait.name not in special)
        )
        playable = attempt.skill or attempt.invoked("ability", attempt.actor)
        return hands.armed(state, attempt) if playable else None

    def reading(self, state: State, action: Action) -> Json:
        if not isinstance(action, Attempt):
            return action.reading()
        card = hands.cards(state, action)[0]
        fields = {"actor": action.actor.name, "target": action.target and action.target.name}
        return {
            "kind": "hand",
            **fields,
            "attribute": card.attribute,
            "abilities": list(card.abilities),
            "bid": card.bid,
        }

    def read_pack(self, data: Mapping[str, Any]) -> Action:
        return packs.AddPack(packs.read(data))

    def attempt(self, play: Play, attempt: Attempt) -> None:
        hands.resolve(play, attempt)

    def adjust(self, play: Play, adjust: Adjust) -> None:
        who, amount = adjust.target, adjust.amount
        if adjust.dice or not 0 <= (amount or 0) <= MOST_NUMBER:
            raise Refusal(
                f"Give the amount as a number up to {MOST_NUMBER:,}; this game has no dice."
            )
        if adjust.track == XP:
            play.emit(TrackMoved(who, XP, amount or 0))
        elif adjust.track in ASPECT_OF:
            signed = (amount or 0) if adjust.kind == "damage" else -(amount or MOST_NUMBER)
            play.emit(Harmed(who, ASPECT_OF[adjust.track], signed, (adjust.track,)))
        elif adjust.kind == "damage":
            play.emit(Harmed(who, adjust.track or "Body", amount or 0))
        else:
            hurt = [
                name for name, gauge in self.gauges(play[who]).items() if gauge.left < gauge.most
            ]
            for aspect in (
                [adjust.track]
                if adjust.track
                else (hurt if amount is None else hurt[:1]) or ["Body"]
            ):
                play.emit(Harmed(who, aspect, -(MOST_NUMBER if amount is None else amount)))

    def choose(self, play: Play, choose: Choose) -> None:
        raise Refusal(f"Say what the XP buys, as in “{choose.actor} buys Melee with XP”.")

    def initiative(self, play: Play, who: Who) -> int:
        if spent := play[who].tracks[WILD].most - play[who].tracks[WILD].left:
            play.emit(TrackMoved(who, WILD, spent, reason="a new Conflict"))
        return blocks.current(play[who], "Quickness")

    def help_up(self, play: Play, who: Who) -> None:
        for aspect, gauge in self.gauges(play[who]).items():
            if gauge.most and not gauge.left:
                play.emit(Harmed(who, aspect, -1))

    def npc_sheet(self, state: State, strength: str | None, dice: Dice) -> Sequence[Change]:
        level = _LEVELS[strength or "moderate"]
        values = dict.fromkeys(ASPECT_OF, level)
        for step in (1, 1, -1, -1) if level > 2 else (1, -1):
            values[list(values)[dice.face(len(values)) - 1]] += step
        fighting = [
            Change("gain", trait=Trait("ability", name))
            for name in ("Melee", "Damage")
            if level > 2
        ]
        return [
            Change("number", BUDGET, 9 * level + len(fighting)),
            *(Change("number", name, n) for name, n in values.items()),
            *fighting,
        ]

    def npc_turn(
        self, state: State, npc: Character, target: Character, dice: Dice
    ) -> Attempt | None:
        if any(effect.source == target.who for effect in npc.under("charmed")):
            return None
        cards = hands.best_cards(npc)
        return hands.armed(
            state,
            Attempt("attack", npc.who, target.who, cards[dice.face(len(cards)) - 1].attribute),
        )

    def sizes(self, state: State, character: Character) -> Mapping[str, Track | None]:
        wildcards = character.numbers.get(WILDCARDS, 0)
        return {WILD: Track(wildcards, wildcards), XP: Track(0, MOST_NUMBER)}

    def spell_out(self, character: Character, change: Change) -> Sequence[Change]:
        if change.op == "template" and change.name in _LEVELS:
            level = _LEVELS[change.name]
            return [
                Change("number", BUDGET, 9 * level),
                *(Change("number", name, level) for name in ASPECT_OF),
            ]
        if change.name in ASPECTS and change.op in ("size", "most", "number"):
            return [Change("number", name, change.value) for name in ASPECTS[change.name]]
        if change.op == "shift" and change.name == BUDGET:
            return [Change("number", BUDGET, blocks.budget(character) + change.value)]
        return blocks.read(change.name, character) if change.op == "template" else [change]

    def traits_in(self, state: State, trait: Trait) -> Sequence[Trait]:
        return [
            Trait("ability", name)
            for name in packs.in_force(state.house).flavours.get(trait.name, (trait.name,))
        ]

    def admit_number(self, play: Play, name: str, value: int) -> None:
        most = blocks.VAST if name in ASPECT_OF else 99_999
        if not 0 <= value <= most:
            raise Refusal(f"{name} runs from 0 to {most}.")

    def admit_trait(self, state: State, trait: Trait) -> Trait:
        return building.admit_trait(state, trait)

    def review(self, play: Play, old: Character | None, new: Character, *, anyway: bool) -> None:
        if not old and not blocks.attribute_points(new) and not new.pc:
            self.assume(play, new.who, "moderate")
        lacking = [name for name, own in ASPECTS.items() if not new.numbers.keys() & set(own)]
        if not old and 0 < len(lacking) < len(ASPECTS):
            how = f"Say “{new.name} has {lacking[0]} 3” to give some."
            play.remark(f"{new.name} has no {listed(lacking, 'or')}. {how}")
        building.review(play, old, play[new.who], anyway=anyway)

    def guide(self, state: State, character: Character) -> Sequence[GuideStep]:
        used = (
            f"{blocks.attribute_points(character) + building.spent(state, character)} of "
            f"{blocks.budget(character)} Build Points spent"
        )
        abilities = ", ".join(packs.in_force(state.house).abilities)
        return [
            GuideStep(
                f"A stat block, or attributes as in “Strength 4, Reason 2” ({used}). From: "
                f"{', '.join(ASPECT_OF)}.",
                "{name} has {answer}",
            ),
            GuideStep(f"An ability ({used}). From: {abilities}.", "{name} buys {answer}"),
        ]

    def sheet(self, state: State, character: Character) -> tuple[Json, list[Told]]:
        block, abilities = (
            blocks.write(character, building.spent(state, character)),
            building.listing(state, character),
        )
        now = {
            name: blocks.current(character, name) for name in ASPECT_OF if name in character.numbers
        }
        fields = {
            "stat_block": block,
            "abilities": abilities,
            "attributes": now,
            "xp": character.tracks[XP].left,
            "wildcards": character.tracks[WILD].left,
        }
        damaged = ", ".join(f"{name} {n}" for name, n in now.items() if n < character.numbers[name])
        lines = [
            Told("row", text)
            for text in (block, f"Abilities: {abilities}" * bool(abilities))
            if text
        ]
        return fields, lines + self.rows({"Now": self.tracks(character), "Damaged": damaged})

    def gauges(self, character: Character) -> dict[str, Track]:
        return {
            aspect: Track(
                sum(blocks.current(character, name) for name in names),
                sum(character.numbers.get(name, 0) for name in names),
                vital=True,
            )
            for aspect, names in ASPECTS.items()
        }

    def tracks(self, character: Character) -> str:
        purses = [
            f"{name} {track}"
            for name, track in character.tracks.items()
            if track.left or track.boxed
        ]
        return ", ".join(
            [*(f"{aspect} {gauge}" for aspect, gauge in self.gauges(character).items()), *purses]
        )

    def rating(self, character: Character, name: str) -> int:
        return blocks.current(character, name)

    def summary(self, state: State, character: Character) -> str:
        return blocks.write(character, building.spent(state, character))

    def odds(self, state: State, attempt: Attempt) -> list[Chances]:
        return hands.odds(state, attempt)

    def preview(self, state: State, attempt: Attempt) -> str:
        return hands.reading(state, attempt)

    def topics(self, state: State) -> list[Topic]:
        pack, found = packs.in_force(state.house), []
        for name, one in pack.abilities.items():
            facts = (
                f"Tag: {one.tag}. Attribute: {one.attribute}. Prerequisite: "
                f"{one.prerequisite or 'none'}. Build Points: {one.build_points}. Time: "
                f"{one.time}."
            )
            found.append(Topic(name, (one.description, facts), house=one.mechanic))
        return [
            *_TOPICS,
            Topic("Abilities", (", ".join(pack.abilities),), ("ability",)),
            *found,
            *(Topic(name, (" + ".join(parts),)) for name, parts in pack.flavours.items()),
        ]


SYSTEM = NoDice()
