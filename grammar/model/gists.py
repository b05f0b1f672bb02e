"""What a reading comes to, less its details, so that the two judges can be compared."""

from typing import NamedTuple

from grammar.model.labels import UPKEEP
from grammar.reading import Reading
from rules.core.actions import Action, Attempt, Correct, Note, Show

# The model's labels for each kind of action. The first is the kind's own.
_LABELS = {
    "bank": ("edit", "award", "correct"),
    "choice": ("choose", "spend"),
    "spend": ("spend", "choose", "loss"),
    "damage": ("damage", "edit", "spend", "afflict"),
    "heal": ("heal", "edit", "award", "cure"),
    "award": ("award", "edit", "heal", "gain"),
    "edit": ("edit", "presence", "create", "award", "heal", "damage", *UPKEEP),
    "create": ("create", "presence", "arrive"),
    "scene": ("scene", "turn"),
    "turn": ("turn", "scene", "leave", "arrive"),
    "undo": ("undo", "correct"),
    "redo": ("undo",),
    "unroll": ("correct", "undo"),
    "correct": ("correct", "choose", "edit"),
    "show": ("show", "recall", "turn"),
    "recall": ("recall", "show"),
    "rule": ("rule", "manual"),
    "help": ("manual",),
    "inspire": ("oracle",),
}


_BY_KIND = ("defend", "maneuver")


class Point(NamedTuple):
    what: str  # an order's label, or a roll's fields
    actor: str = ""
    target: str = ""  # only of a blow, since other deeds are much the same without one

    @property
    def rolled(self) -> bool:
        return "|" in self.what


Gist = frozenset[Point]
NOTHING: Gist = frozenset()
ASKED, REFUSED = frozenset([Point("asked")]), frozenset([Point("refused")])


def labels(action: Action) -> tuple[str, ...]:
    if isinstance(action, Attempt) and (action.damage or action.damage_bonus):
        return ("damage",)
    kind = str(action.reading()["kind"])
    return _LABELS.get(kind, (kind,))


def attempt_in(action: Action) -> Attempt | None:
    told = action.told_as if isinstance(action, Correct) else action
    return told if isinstance(told, Attempt) else None


def point(action: Action) -> Point:
    if not (roll := attempt_in(action)):
        about = action.target if isinstance(action, Show) else None
        return Point(labels(action)[0], target=about.id if about else "")
    # Which maneuver it is, and what a defence meets, are details that the rules know better.
    details = (roll.skill, roll.move, roll.attribute) if roll.kind not in _BY_KIND else ("", "", "")
    what = "|".join(field or "" for field in (roll.kind, *details))
    blow = roll.target if roll.kind in ("attack", "defend") else None
    return Point(what, roll.actor.id, blow.id if blow else "")


def gist(reading: Reading) -> Gist:
    if reading.question or reading.refusal:
        return ASKED if reading.question else REFUSED
    return frozenset(point(one) for one in reading.actions if not isinstance(one, Note))
