"""What the model can say of a line."""

from rules.core.vocabulary import read_data

_GROUPS = read_data(dict[str, dict[str, str]], "grammar.model", "labels.toml")
LABELS = tuple(label for group in _GROUPS.values() for label in group)
DEEDS, ORDERS, QUESTIONS = (tuple(_GROUPS[name]) for name in ("deeds", "orders", "questions"))
NOTE, ASIDE, NAMED, AGAIN = "note", "aside", "roll", "again"
UPKEEP = tuple(_GROUPS["upkeep"])
MERE_TALK = (NOTE, ASIDE)
TALK = (*MERE_TALK, *UPKEEP)
SLOTS = 2  # things that it finds in one line
