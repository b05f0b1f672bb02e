"""A character's sheet, for people and for `--json`."""

from rules.core.characters import Character
from rules.core.records import Json
from rules.core.state import State
from rules.core.telling import Told
from rules.qd.book import AP, HARM, STATIC, STRESS
from rules.qd.building import merit_budget
from rules.qd.matching import harm_flaw

_KINDS = {"merit": "Merits", "flaw": "Flaws", "weapon": "Weapons", "ability": "Abilities"}


def _skills(character: Character) -> dict[str, int]:
    numbers = character.numbers.items()
    return {name: n for name, n in numbers if name != STATIC and not name.startswith("max ")}


def _ratings(character: Character) -> list[str]:
    static = [f"{STATIC} {character.numbers[STATIC]}"] if STATIC in character.numbers else []
    return [f"{skill} {level}" for skill, level in _skills(character).items()] + static


def _tracks(character: Character) -> str:
    return ", ".join(f"{name} {track}" for name, track in character.tracks.items())


def summary(character: Character) -> str:
    traits = [f"{trait.kind} {trait}" for trait in character.traits]
    parts = [", ".join(_ratings(character)), _tracks(character), *traits]
    return " · ".join(filter(None, parts))


def lines(character: Character) -> list[Told]:
    harm = f", harm flaw {harm_flaw(character)}" if harm_flaw(character) else ""
    rows = {"Tracks": _tracks(character) + harm, "Skills": ", ".join(_ratings(character))}
    rows |= {title: "; ".join(map(str, character.all_of(kind))) for kind, title in _KINDS.items()}
    return [Told("row", f"{title:<10} {text}") for title, text in rows.items() if text]


def fields(state: State, character: Character) -> Json:
    def rated(kind: str) -> Json:
        traits = character.all_of(kind)
        return {one.name: {"value": one.value, "applies": list(one.applies)} for one in traits}

    stress, harm = character.tracks[STRESS], character.tracks[HARM]
    weapons = character.all_of("weapon")
    return {
        "ap": character.tracks[AP].left if character.pc else None,
        "stress_left": stress.left,
        "stress_max": stress.most,
        "harm_left": harm.left,
        "harm_max": harm.most,
        "harm_flaw": harm_flaw(character),
        "merit_budget": merit_budget(state, character),
        "difficulty": character.numbers.get(STATIC),
        "skills": _skills(character),
        "merits": rated("merit"),
        "flaws": rated("flaw"),
        "weapons": {one.name: {"dice": str(one.dice), "reach": one.tags[0]} for one in weapons},
        "abilities": [ability.name for ability in character.all_of("ability")],
    }
