"""A sound sheet in the moves game: tracks, build points, and what a trait costs."""

from dataclasses import replace

from rules.core.characters import Character, Track, Trait
from rules.core.edits import Change
from rules.core.play import Play
from rules.core.refusal import MOST_NUMBER, MOST_RATING, Refusal, forbid
from rules.core.roles import GuideStep
from rules.core.state import State
from rules.core.telling import listed
from rules.core.tracks import stated
from rules.moves import book
from rules.moves.book import BOOK, BUILD, DATA, EXPERIENCE, HITS, LEVEL

STAT_POINTS, HIGHEST_STAT, BUILD_POINTS, PC_HITS = 10, 5, 11, 3
ENEMY_HITS = {"ordinary": 1, "elite": 3, "boss": 6}
_SPECIAL = ("heavy", "piercing", "guided")


def sizes(state: State, character: Character) -> dict[str, Track | None]:
    hardy = character.trait("enhancement", "Die Hard")
    most = stated(state, character, HITS, PC_HITS if character.pc else 1)
    most += 2 * (hardy.value or 1) if hardy else 0
    purses = {
        name: Track(0, stated(state, character, name, MOST_NUMBER)) if character.pc else None
        for name in (EXPERIENCE, DATA)
    }
    return {HITS: Track(most, most, vital=True), **purses}


def cost(trait: Trait) -> int:
    if "awarded" in trait.tags:
        return 0
    if trait.kind == "enhancement":
        return BOOK.enhancements[trait.name].cost * (trait.value or 1)
    if trait.kind == "weapon":
        return sum(tag in _SPECIAL for tag in trait.tags)
    return trait.value or 0 if trait.kind in ("resource", "armour", "plating") else 1


def budget(character: Character) -> int:
    return character.numbers.get(BUILD, BUILD_POINTS)


def unspent(character: Character) -> int:
    return budget(character) - sum(map(cost, character.traits))


def spell_out(character: Character, change: Change) -> list[Change]:
    """Sheets count hits up and show stats with the level's bonus; what is stored does neither."""
    if change.op == "template":
        return [Change("most", HITS, ENEMY_HITS[change.name])]
    if change.name == BUILD and change.op in ("track", "size", "most"):
        return [Change("number", BUILD, budget(character) - unspent(character) + change.value)]
    if change.name == HITS and (
        change.op == "track" or (change.op == "size" and (character.pc or book.hits(character)))
    ):
        return [Change("track", HITS, max(0, character.tracks[HITS].most - change.value))]
    if change.op == "number" and change.name in BOOK.stats:
        return [replace(change, value=change.value - book.level_bonus(character))]
    if change.op == "shift" and change.name == LEVEL:
        return [Change("number", LEVEL, character.numbers.get(LEVEL, 1) + change.value)]
    if change.op == "gain" and change.trait and change.trait.name == "Die Hard":
        old = character.trait("enhancement", "Die Hard")
        if old and change.trait.value in (None, old.value):
            return [replace(change, trait=replace(old, value=(old.value or 1) + 1))]
    return [change]


def admit_number(name: str, value: int) -> None:
    least = -MOST_RATING if name in BOOK.stats else int(name == LEVEL)
    if name != BUILD and not least <= value <= MOST_RATING:
        raise Refusal(f"{name} runs from {least} to {MOST_RATING}.")


def admit_trait(state: State, trait: Trait) -> Trait:
    catalogue = book.catalogue(state.house)
    if trait.kind in catalogue.values():
        if trait.name not in catalogue:
            known = listed(name for name, kind in catalogue.items() if kind == trait.kind)
            own = (
                ""
                if trait.kind == "enhancement"
                else f" Add your own with “new {trait.kind} {trait.name}: +Sharp”."
            )
            raise Refusal(f"There is no {trait.kind} called {trait.name}. There are {known}.{own}")
        trait = Trait(
            catalogue[trait.name],
            trait.name,
            trait.value if trait.name == "Die Hard" else None,
            tags=trait.tags,
        )
    if not 0 <= (trait.value or 0) <= MOST_RATING:
        raise Refusal(f"A {trait.kind} is worth {MOST_RATING} points at most.")
    return (
        replace(trait, value=1)
        if trait.kind in ("resource", "plating") and trait.value is None
        else trait
    )


def review(play: Play, old: Character | None, new: Character, *, anyway: bool) -> None:
    if not new.pc:
        return
    if unspent(new) < min(0, unspent(old) if old else 0):
        forbid(
            f"That takes {budget(new) - unspent(new)} build points, and {new.name} has "
            f"{budget(new)}.",
            anyway=anyway,
        )
    for trait in new.all_of("expertise"):
        lacking = [name for name in trait.applies if not new.trait("skill", name)]
        if lacking and not (old and trait in old.traits):
            forbid(
                f"Expertise needs its skill, and {new.name} lacks {listed(lacking)}.", anyway=anyway
            )
    stats = [new.numbers.get(name, 0) for name in BOOK.stats]
    changed = not old or stats != [old.numbers.get(name, 0) for name in BOOK.stats]
    if changed and (sum(stats) > STAT_POINTS or max(stats) > HIGHEST_STAT):
        play.remark(
            f"At level 1 a PC has {STAT_POINTS} stat points and none above +{HIGHEST_STAT}; "
            f"{new.name} has {sum(stats)}."
        )
    if old and unspent(old) != unspent(new):
        play.remark(f"Build points left: {unspent(new)}.")


def guide(state: State, character: Character) -> list[GuideStep]:
    spent = sum(character.numbers.get(name, 0) for name in BOOK.stats)
    catalogue = book.catalogue(state.house)
    steps = [
        GuideStep(
            f"Stats, as in “Tough 3, Cool 2” ({spent} of {STAT_POINTS} points). From: "
            f"{', '.join(BOOK.stats)}.",
            "{name} has {answer}",
        )
    ]
    for kind in ("skill", "feat", "power", "enhancement"):
        names = ", ".join(name for name, its in catalogue.items() if its == kind)
        steps.append(
            GuideStep(
                f"{kind.title()}s ({unspent(character)} build points left). From: {names}.",
                f"{{name}} has {kind} {{answer}}",
            )
        )
    return [*steps, GuideStep("A weapon, as in “shotgun ranged”.", "{name} has weapon {answer}")]
