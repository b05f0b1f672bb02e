"""What the words at the top of a column say about it."""

import re
from collections.abc import Iterable

from assistant.imports.tables import dice
from grammar.text import english

ROLLS = {"roll", "rolls", "#", "no", "no.", "number", "range", "die", "dice"}
RESULTS = {"result", "results", "entry", "outcome", "description", "text"}
WEIGHTS = {"weight", "weights", "weighting", "frequency", "chance", "odds", "probability", "%"}
_SUBJECTS = """
    action activity adjective animal appearance armor armour background category character class
    clue color colour complication condition creature curse danger descriptor detail drink effect
    encounter enemy event faction feature find flaw folk food gear goal hazard hook idea item job
    landmark location loot mishap monster mood motivation motive name noun npc object occupation
    omen option person personality place potion profession prompt quest quirk race reaction reward
    room rumor rumour secret settlement shop sight smell sound species spell surname tavern terrain
    theme thing title town trait trap treasure trinket twist type value verb weapon weather word
"""
_STATS = """
    str dex con int wis cha wil hp ac xp strength dexterity constitution intelligence wisdom
    charisma willpower agility health level melee ranged edge heart iron shadow wits stress
    might speed intellect toughness luck sanity stamina
"""
_STAT = "|".join(_STATS.split())
_RATED = re.compile(rf"(?im)(?:^|[|,;])[-*_ \t]{{0,9}}({_STAT})[*_:=|,; \t]{{1,40}}[-+]?\d")
_BLOCK = re.compile(rf"(?im)^\|(?:[ *]*(?:{_STAT})[ *]*\|){{3,}}")


def is_roll(cell: str) -> bool:
    """Unlike "2d6 rats", which is an entry."""
    counts = re.match(r"\d+d\d+\S* [a-z]", cell)
    return cell.lower() in ROLLS or (dice.mentioned(cell) and len(cell) < 40 and not counts)


def is_label(cell: str) -> bool:
    return cell.lower() in ROLLS | RESULTS | WEIGHTS


def is_subject(cell: str) -> bool:
    words = re.findall(r"[a-z]+", cell.lower())
    return 0 < len(words) < 3 and english.singular(words[-1]) in _SUBJECTS.split()


def stats_among(cells: Iterable[str]) -> int:
    return len({cell.lower() for cell in cells} & set(_STATS.split()))


def is_sheet(text: str) -> bool:
    """A character's stats, each given once; a list of monsters repeats them."""
    stats = [stat.lower() for stat in _RATED.findall(text)]
    blocks = [stat.lower() for row in _BLOCK.findall(text) for stat in re.findall(r"\w+", row)]
    return len({*stats, *blocks}) >= 3 and len([*stats, *blocks]) < 2 * len({*stats, *blocks})
