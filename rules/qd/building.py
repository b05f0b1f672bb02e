"""What makes a sound sheet: derived tracks, well-formed traits, prerequisites and budgets."""

from dataclasses import replace

from rules.core.characters import Character, Track, Trait
from rules.core.dice import Pool
from rules.core.edits import Change, HouseRule
from rules.core.events import HouseChanged
from rules.core.play import Play
from rules.core.refusal import MOST_RATING, Refusal, forbid
from rules.core.roles import GuideStep
from rules.core.state import State
from rules.core.telling import listed
from rules.core.tracks import size_of, stated
from rules.qd import abilities, book
from rules.qd.book import AP, BOOK, HARM, STATIC, STRESS, AbilityFacts

USUAL_ABILITIES = 2
MOST_TRAIT_POINTS = 8


def sizes(state: State, character: Character) -> dict[str, Track | None]:
    numbers = character.numbers
    willpower = numbers.get(book.in_campaign(state.house, "Willpower") or "", 0)
    usual = willpower + 10 if character.pc else int(book.setting(state, "NPC stress"))
    stress = stated(state, character, STRESS, usual)
    harm = stated(state, character, HARM, -(-stress // 2))
    most_ap = stated(state, character, AP, int(book.setting(state, "max AP")))
    ap = Track(min(int(book.setting(state, "starting AP")), most_ap), most_ap)
    return {
        STRESS: Track(stress, stress, vital=True),
        HARM: Track(harm, harm, vital=True),
        AP: ap if character.pc else None,
    }


def spell_out(change: Change) -> list[Change]:
    if change.op != "template":
        return [change]
    return [Change("most", track, size) for track, size in BOOK.enemies[change.name].items()]


def admit_number(play: Play, name: str, value: int) -> None:
    if name == STATIC:
        return
    if not 0 <= value <= MOST_RATING:
        raise Refusal(f"A skill runs from 0 to {MOST_RATING}; {name} would be {value}.")
    house = play.state.house
    if name not in (skills := book.skills(house)):
        text = f"{name} is a new skill for this campaign"
        play.emit(HouseChanged(replace(house, skills={**skills, name: ""}), text))


def _facts(state: State, name: str) -> AbilityFacts | None:
    own = state.house.abilities.get(name)
    return AbilityFacts("", own.requires) if own else BOOK.abilities.get(name)


USUAL_FLAW = 2  # a house rule, for a flaw given no points


def admit_trait(state: State, trait: Trait) -> Trait:
    name = trait.name
    if trait.kind == "ability":
        if not _facts(state, name):
            example = f"“new ability {name}: +2 to Melee”"
            raise Refusal(f"There is no ability called {name}. Define your own with {example}.")
        return Trait("ability", name)
    if trait.kind == "weapon":
        if any(sides % 2 or not 2 <= sides <= 12 for sides in trait.dice.sides):
            raise Refusal(f"Weapons use {listed(book.DAMAGE_DICE, 'or')}, not {trait.dice}.")
        return replace(trait, dice=trait.dice or Pool.of(1, 6), tags=trait.tags or ("melee",))
    if trait.value is None and trait.kind == "flaw":
        return replace(trait, value=USUAL_FLAW)
    if trait.value is None:
        raise Refusal(f"Give {name} its points, as in “{trait.kind} {name} 3 for Melee”.")
    if not 1 <= trait.value <= MOST_RATING:
        raise Refusal(f"A {trait.kind} is worth 1 to {MOST_RATING} points, not {trait.value}.")
    return trait


def admit_rule(rule: HouseRule) -> None:
    if rule.what == "entry":
        table, _, number = rule.name.rpartition(" ")
        if not 1 <= int(number) <= len(BOOK.tables[table].entries):
            raise Refusal(f"That table has entries 1 to {len(BOOK.tables[table].entries)}.")
    if own := rule.ability:
        if not (own.bonus or own.dice or own.damage_steps):
            raise Refusal(f"Say what {own.name} gives: “+2 to Melee”, “+1d6” or “+1 damage step”.")
        if max(abs(own.bonus), abs(own.damage_steps), own.cost) > MOST_RATING:
            raise Refusal(f"An ability's numbers can be {MOST_RATING} at most.")


def points_in(character: Character, kind: str) -> int:
    return sum(trait.value or 0 for trait in character.all_of(kind))


def skill_points(state: State, character: Character) -> int:
    return sum(character.numbers.get(skill, 0) for skill in book.skills(state.house))


def merit_budget(state: State, character: Character) -> int:
    """Flaws beyond the usual points buy as many more points of merits, up to eight."""
    usual = int(book.setting(state, "merit points"))
    bought = max(usual, min(points_in(character, "flaw"), MOST_TRAIT_POINTS))
    return bought + sum(ability.merit_points for ability in abilities.of(state, character))


def _spent(state: State, character: Character) -> dict[str, tuple[int, int]]:
    flaws = max(MOST_TRAIT_POINTS, int(book.setting(state, "merit points")))
    return {
        "skill points": (skill_points(state, character), int(book.setting(state, "skill points"))),
        "points of merits": (points_in(character, "merit"), merit_budget(state, character)),
        "points of flaws": (points_in(character, "flaw"), flaws),
        "abilities": (len(character.all_of("ability")), USUAL_ABILITIES),
    }


def review(play: Play, old: Character | None, new: Character, *, anyway: bool) -> None:
    state = play.state
    for trait in new.all_of("ability"):
        if not (old and trait in old.traits) and (lacking := _lacking(state, new, trait.name)):
            forbid(f"{trait.name} needs {listed(lacking)}, which {new.name} lacks.", anyway=anyway)
    if new.pc:
        before = _spent(state, old) if old else {}
        for what, (spent, usual) in _spent(state, new).items():
            if spent > max(usual, before.get(what, (0, 0))[0]):
                play.remark(f"{new.name} has {spent} {what}; {usual} is the usual limit.")
    elif not old and size_of(STRESS) not in new.numbers:
        play.remark("Stress and harm are assumed. Say “weak”, “boss” or the numbers for others.")


def _lacking(state: State, character: Character, name: str) -> list[str]:
    facts = _facts(state, name)
    assert facts
    lacking = []
    for wanted, level in facts.needs.items():
        skill = book.in_campaign(state.house, wanted) or wanted
        if character.numbers.get(skill, 0) < level:
            lacking.append(f"{skill} {level}")
    if facts.after and not character.trait("ability", facts.after):
        lacking.append(facts.after)
    return lacking


def guide(state: State, character: Character) -> list[GuideStep]:
    spent = {what: f"{n} of {usual}" for what, (n, usual) in _spent(state, character).items()}
    flaws = f"{points_in(character, 'flaw')} of about {book.setting(state, 'merit points')}"
    names = [*BOOK.abilities, *state.house.abilities]
    open_to = [name for name in names if not _lacking(state, character, name)]
    return [
        GuideStep(
            f"Skills, as in “Melee 3, Charm 2” ({spent['skill points']} points spent). "
            f"From: {', '.join(book.skills(state.house))}.",
            "{name} has {answer}",
        ),
        GuideStep(
            f"A flaw, as in “Reckless 3 for Vehicle, Willpower” ({flaws} points).",
            "{name} has flaw {answer}",
        ),
        GuideStep(
            f"A merit, as in “Veteran 3 for Melee, Ranged” ({spent['points of merits']} points).",
            "{name} has merit {answer}",
        ),
        GuideStep(
            f"A special ability ({spent['abilities']}). From: {', '.join(open_to)}.",
            "{name} has ability {answer}",
        ),
        GuideStep(
            "A weapon, as in “sabre d6 melee”; d6 is standard, d8 a fighter's.",
            "{name} has weapon {answer}",
        ),
    ]
