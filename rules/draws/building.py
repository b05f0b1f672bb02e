"""A sound sheet for the draws: its tracks, and the budgets of creation."""

from rules.core.characters import Character, Track
from rules.core.dice import Dice
from rules.core.edits import Change
from rules.core.roles import GuideStep
from rules.core.state import State
from rules.core.tracks import stated
from rules.draws import book
from rules.draws.book import ATTRIBUTES, BOOK, HEALTH, SKILLS, WILLPOWER

BY_CATEGORY, FLOATING, SKILL_DOTS, TRAINING_DOTS, HIGHEST = (5, 4, 3), 1, 22, 8, 5
STRENGTHS = {"weak": 1, "moderate": 2, "boss": 3}


def sizes(state: State, character: Character) -> dict[str, Track]:
    mosts = {
        name: max(1, stated(state, character, name, book.derived(state, character, name)))
        for name in (HEALTH, WILLPOWER)
    }
    return {name: Track(most, most, vital=name == HEALTH) for name, most in mosts.items()}


def template(name: str) -> list[Change]:
    return [Change("number", attribute, STRENGTHS[name]) for attribute in ATTRIBUTES]


def npc_sheet(strength: str, dice: Dice) -> list[Change]:
    others = [skill for skill in BOOK.skills if skill not in ("Fight", "Guns")]
    skills = ["Guns" if dice.face(3) == 1 else "Fight", others[dice.face(len(others)) - 1]]
    return [
        Change("template", strength),
        *(Change("number", skill, STRENGTHS[strength]) for skill in skills),
    ]


def _spent(character: Character) -> tuple[list[int], int, int]:
    raised = [
        sum(book.dots(character, name) - 1 for name in names) for names in BOOK.attributes.values()
    ]
    dots = [sum(book.dots(character, name) for name in names) for names in (SKILLS, BOOK.trainings)]
    return sorted(raised, reverse=True), dots[0], dots[1]


def remarks(character: Character) -> list[str]:
    raised, dots, trained = _spent(character)
    over = sum(max(0, spent - usual) for spent, usual in zip(raised, BY_CATEGORY, strict=True))
    limits = {
        "Attributes usually get 5, 4 and 3 dots by category, and one more.": over > FLOATING,
        f"A new PC usually has {SKILL_DOTS} skill dots at most.": dots > SKILL_DOTS,
        f"A new PC usually has {TRAINING_DOTS} dots of Special Trainings at most.": trained
        > TRAINING_DOTS,
        f"Nothing usually goes above {HIGHEST}.": any(
            book.dots(character, name) > HIGHEST for name in (*ATTRIBUTES, *SKILLS)
        ),
    }
    return [text for text, passed in limits.items() if passed]


def guide(character: Character) -> list[GuideStep]:
    raised, dots, trained = _spent(character)
    questions = (
        "Attributes, as in “Wits 3, Stamina 2”. Each starts at 1; "
        f"add 5, 4 and 3 by category and one more ({sum(raised)} of 13 spent). From: "
        f"{', '.join(ATTRIBUTES)}.",
        f"Skills ({dots} of {SKILL_DOTS} dots). From: {', '.join(BOOK.skills)}.",
        f"Special Trainings ({trained} of at most {TRAINING_DOTS} of those dots). From: "
        f"{', '.join(BOOK.trainings)}.",
    )
    return [
        *(GuideStep(text, "{name} has {answer}") for text in questions),
        GuideStep("A True Self, in a word or two.", "{name} has true self {answer}"),
    ]
