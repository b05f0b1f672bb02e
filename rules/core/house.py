"""A campaign's own settings, skills, table entries, abilities and learned words."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rules.core.edits import HouseRule
from rules.core.events import HouseChanged
from rules.core.play import Play
from rules.core.refusal import LONGEST_NAME, Refusal
from rules.core.sheet_events import NumberSet, TraitChanged
from rules.core.state import House
from rules.core.telling import listed

_YES_NO = {"yes": "on", "true": "on", "no": "off", "false": "off"}


@dataclass(frozen=True)
class Setting:
    default: str
    about: str
    values: tuple[str, ...] = ()  # none: a number in `bounds`
    bounds: tuple[int, int] = (0, 100)
    skill: bool = False

    def checked(self, name: str, value: str, skills: Mapping[str, str]) -> str:
        value = _YES_NO.get(value.casefold(), value.casefold())
        if values := tuple(skills) if self.skill else self.values:
            for allowed in values:
                if value in (allowed.casefold(), f"1{allowed}"):
                    return allowed
            raise Refusal(f"“{name}” can be {listed(values, 'or')}.")
        least, most = self.bounds
        if not (value.isdecimal() and len(value) < 9 and least <= int(value) <= most):
            raise Refusal(f"“{name}” is a number from {least} to {most}.")
        return str(int(value))


PHRASINGS = "phrasings"
GENRES = ("fantasy", "modern", "horror", "science fiction", "pulp", "western")
COMMON_SETTINGS = {
    "roll less": Setting(
        "off", "Roll only for an attack, a named skill or difficulty, or “tries”", ("on", "off")
    ),
    "reading": Setting(
        "normal", "How sure it must be before it acts on a line", ("bold", "normal", "careful")
    ),
    "prep": Setting("off", "Keep everything that is typed from the players", ("on", "off")),
    "solo": Setting("off", "The assistant takes the GM's chair", ("on", "off")),
    "genre": Setting("any", "What is invented fits this", ("any", *GENRES)),
    "real dice": Setting("off", "Say what to throw, and wait for the result", ("on", "off")),
}


def change(
    play: Play, rule: HouseRule, settings: Mapping[str, Setting], skills: dict[str, str]
) -> None:
    """`skills` is the list now in force."""
    house = play.state.house
    if any(len(name) > LONGEST_NAME for name in (rule.name, *rule.names)):
        raise Refusal(f"A name can have {LONGEST_NAME} characters at most.")
    match rule.what:
        case "setting":
            value = settings[rule.name].checked(rule.name, rule.value, skills)
            house = replace(house, settings={**house.settings, rule.name: value})
            text = f"Setting “{rule.name}” is now {value}"
        case "teach":
            house = replace(house, words={**house.words, rule.name: rule.value})
            text = f"Learned: “{rule.name}” is {rule.value or 'narration'}"
        case "track":
            house = replace(house, tracks={**house.tracks, rule.name: int(rule.value)})
            text = f"Each PC's {rule.name} now goes up to {rule.value}"
        case "roll":
            house = replace(house, rolls={**house.rolls, rule.name: rule.value})
            text = f"“roll {rule.name}” now rolls {rule.value}"
        case "forget" if rule.name in house.rolls:
            house = replace(house, rolls={k: v for k, v in house.rolls.items() if k != rule.name})
            text = f"Forgot “{rule.name}”"
        case "forget" if rule.name == PHRASINGS:
            house, text = replace(house, phrasings={}), "Forgot how you wanted lines read"
        case "forget":
            if rule.name not in house.words:
                raise Refusal(f"“{rule.name}” is not a learned word. /words lists them.")
            house = replace(house, words={k: v for k, v in house.words.items() if k != rule.name})
            text = f"Forgot “{rule.name}”"
        case "entry":
            house = replace(house, entries={**house.entries, rule.name: rule.value})
            text = f"In this campaign, {rule.name} is: {rule.value or 'as in the book'}"
        case "ability":
            assert rule.ability
            house = replace(house, abilities={**house.abilities, rule.name: rule.ability})
            text = f"New {rule.ability.kind}: {rule.name}"
        case _:
            house, text = _change_skills(play, rule, skills)
    play.emit(HouseChanged(house, text))


def _change_skills(play: Play, rule: HouseRule, skills: dict[str, str]) -> tuple[House, str]:
    house = play.state.house
    if rule.what == "skills":
        skills = {name: skills.get(name, "") for name in rule.names}
    elif rule.what == "add_skill":
        skills = {**skills, **dict.fromkeys(rule.names, skills.get(rule.value, ""))}
    elif rule.what == "drop_skill":
        skills = {name: like for name, like in skills.items() if name not in rule.names}
    else:
        house = _rename_skill(play, rule.name, rule.value, skills)
        skills = {rule.value if name == rule.name else name: like for name, like in skills.items()}
    if not skills:
        raise Refusal("A campaign needs at least one skill.")
    return replace(house, skills=skills), f"Skills: {', '.join(skills)}"


def _rename_skill(play: Play, old: str, new: str, skills: Mapping[str, str]) -> House:
    if new in skills:
        raise Refusal(f"There is already a skill called {new}.")

    def renamed(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(new if name == old else name for name in names)

    for one in list(play.state.cast.values()):
        if old in one.numbers:
            play.emit(NumberSet(one.who, old, None, quiet=True))
            play.emit(NumberSet(one.who, new, one.numbers[old], quiet=True))
        for trait in one.traits:
            if old in trait.applies:
                changed = replace(trait, applies=renamed(trait.applies))
                play.emit(TraitChanged(one.who, trait, changed))
    house = play.state.house
    abilities = {
        name: replace(
            own,
            skills=renamed(own.skills),
            requires=dict(zip(renamed(tuple(own.requires)), own.requires.values(), strict=True)),
        )
        for name, own in house.abilities.items()
    }
    return replace(
        house,
        abilities=abilities,
        words={word: new if skill == old else skill for word, skill in house.words.items()},
        settings={name: new if value == old else value for name, value in house.settings.items()},
    )
