"""Quick & Dirty as the rest of the product sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules.core.actions import Adjust, Attempt, Bank, Choice, Choose, Compel
from rules.core.characters import Character, Track, Trait, Who
from rules.core.dice import Dice, Pool, Wanted
from rules.core.edits import Change, HouseRule
from rules.core.odds import Chances
from rules.core.play import Play
from rules.core.records import Json
from rules.core.roles import GuideStep, Topic
from rules.core.state import House, Offer, State
from rules.core.system import System
from rules.core.telling import Told
from rules.core.vocabulary import Option, Vocabulary, read_data
from rules.qd import (
    abilities,
    banked,
    book,
    building,
    chances,
    choices,
    damage,
    lookup,
    opposition,
    points,
    rolling,
    sheets,
)
from rules.qd.book import AP, BOOK, HARM, STRESS
from rules.qd.matching import as_acted, blow_behind, match, usual_skill
from rules.qd.preludes import SNEAK

_WORDS = read_data(Vocabulary, "rules.qd", "words.toml")
_OPENS = {"Hexes": "Occult", "Sleight of Hand": "Deceit"}  # to maneuvers


def _entry_options() -> dict[str, Option]:
    """Every entry of a table can be picked by its name."""
    return {
        f"{key} {number}": Option((name.lower(),), riding=True, number=number, key=key)
        for key in ("complication", "awesomeness", "merit_table", "flaw_table")
        for number, (name, _) in enumerate(BOOK.tables[key].entries, 1)
        if not name.endswith("again")  # at the table, "do it again" repeats the roll
    }


class QuickAndDirty(System):
    name = "qd"
    title = "Quick & Dirty"
    credit = "Quick & Dirty, 2nd edition, by sparkletwist"
    own_settings = book.SETTINGS
    purse = AP
    help_bonus, both_roll = 2, True
    refilled_by_a_scene = (STRESS,)

    def skills(self, house: House) -> dict[str, str]:
        return book.skills(house)

    def own_words(self, house: House) -> Vocabulary:
        return replace(
            _WORDS,
            skills={name: _WORDS.skills.get(name, ()) for name in book.skills(house)},
            meanings={
                meaning: replace(use, skill=book.in_campaign(house, use.skill))
                for meaning, use in _WORDS.meanings.items()
            },
            difficulties=BOOK.difficulties,
            options=_entry_options() | _WORDS.options,
            catalogue=dict.fromkeys([*BOOK.abilities, *house.abilities], "ability"),
            tables={key: (table.title, *table.words) for key, table in BOOK.tables.items()},
            settings=tuple(self.settings),
        )

    def complete(self, state: State, attempt: Attempt, named: Sequence[str]) -> Attempt | None:
        if attempt.kind == "defend":
            attempt = replace(attempt, resist=named[0] if named else attempt.resist)
            return replace(attempt, skill=attempt.skill or blow_behind(state, attempt))
        if attempt.kind == "chance":
            return replace(attempt, target=None, skill=None)
        skill = named[-1] if named else attempt.skill
        if (
            attempt.target
            and not skill
            and any(one.name == SNEAK for one in attempt.invoked("ability"))
        ):
            attempt = replace(attempt, kind="attack")
        opened = [_OPENS[one.name] for one in attempt.invoked("ability") if one.name in _OPENS]
        if attempt.kind == "maneuver" and opened and not named:
            skill = book.in_campaign(state.house, opened[0])
        if attempt.kind == "attack":
            skill = skill or usual_skill(state, attempt)
        listed = [one.trait.applies for one in attempt.traits if one.trait.kind == "merit"]
        skills = [one for one in next(iter(listed), ()) if one in self.skills(state.house)]
        if not skill and len(skills) == 1:
            skill = skills[0]
        return replace(attempt, skill=skill) if skill or attempt.kind != "check" else None

    def attempt(self, play: Play, attempt: Attempt) -> None:
        rolling.resolve(play, attempt)

    def echo(self, state: State, attempt: Attempt, earlier: Attempt) -> Attempt | None:
        again = Choice("again", skill=attempt.skill, number=attempt.difficulty)
        owed = any(o.owner == attempt.actor and o.choice.key == "again" for o in state.stage.offers)
        if owed and "simple" in attempt.manners:
            return earlier.choosing(again)
        told = as_acted(attempt)
        same = (told.actor, told.target) == (earlier.actor, earlier.target)
        if attempt.kind != "defend" or earlier.kind not in ("attack", "maneuver") or not same:
            return None
        return replace(
            earlier,
            resist=told.resist or earlier.resist,
            traits=tuple(dict.fromkeys(earlier.traits + told.traits)),
            modifier=earlier.modifier + told.modifier,
            total=earlier.total if told.total is None else told.total,
        )

    def adjust(self, play: Play, adjust: Adjust) -> None:
        damage.adjust(play, adjust)

    def skill_of(self, state: State, attempt: Attempt, who: Who) -> str | None:
        return next((side.skill for side in match(state, attempt).sides if side.who == who), None)

    def bank(self, play: Play, order: Bank) -> None:
        banked.give(play, order)

    def offer_for(self, state: State, choose: Choose) -> Offer | None:
        return choices.offer_for(state, choose)

    def choose(self, play: Play, choose: Choose) -> None:
        choices.choose(play, choose)

    def compel(self, play: Play, compel: Compel) -> None:
        points.compel(play, compel)

    def initiative(self, play: Play, who: Who) -> int:
        level = play[who].numbers.get(book.setting(play.state, "initiative skill"), 0)
        handful = [Wanted("d20", Pool.of(1, 20)), Wanted("skill", Pool.of(level, 6))]
        return self.roll_initiative(play, who, handful)

    def open_session(self, play: Play) -> None:
        for character in play.state.party():
            for ability in abilities.of(play.state, character):
                ability.on_session(play, character)
            since = character.tracks[HARM].hurt_since
            if since and play.state.stage.session - since > 1:
                play.remark(f"{character.name}'s harm has lasted a whole session; it may heal now.")
            elif since:
                play.remark(f"{character.name} still has harm; it should last this whole session.")

    def help_up(self, play: Play, who: Who) -> None:
        damage.help_up(play, who)

    def npc_sheet(self, state: State, strength: str | None, dice: Dice) -> Sequence[Change]:
        return opposition.sheet(state, strength or "moderate", dice)

    def npc_turn(
        self, state: State, npc: Character, target: Character, dice: Dice
    ) -> Attempt | None:
        return opposition.turn(state, npc, target, dice)

    def pressed(self, state: State, attempt: Attempt) -> Attempt:
        return opposition.pressed(state, attempt)

    def sizes(self, state: State, character: Character) -> Mapping[str, Track | None]:
        return building.sizes(state, character)

    def spell_out(self, character: Character, change: Change) -> Sequence[Change]:
        return building.spell_out(change)

    def admit_number(self, play: Play, name: str, value: int) -> None:
        building.admit_number(play, name, value)

    def admit_trait(self, state: State, trait: Trait) -> Trait:
        return building.admit_trait(state, trait)

    def admit_rule(self, play: Play, rule: HouseRule) -> None:
        building.admit_rule(rule)
        if rule.ability:
            play.read_as(f"{rule.name}: {lookup.describe(rule.ability)}")

    def review(self, play: Play, old: Character | None, new: Character, *, anyway: bool) -> None:
        building.review(play, old, new, anyway=anyway)

    def guide(self, state: State, character: Character) -> Sequence[GuideStep]:
        return building.guide(state, character)

    def sheet(self, state: State, character: Character) -> tuple[Json, list[Told]]:
        return sheets.fields(state, character), sheets.lines(character)

    def summary(self, state: State, character: Character) -> str:
        return sheets.summary(character)

    def odds(self, state: State, attempt: Attempt) -> list[Chances]:
        return chances.odds(state, attempt)

    def preview(self, state: State, attempt: Attempt) -> str:
        return rolling.reading(match(state, attempt))

    def topics(self, state: State) -> list[Topic]:
        return lookup.topics(state)


SYSTEM = QuickAndDirty()
