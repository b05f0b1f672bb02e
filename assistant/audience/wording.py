"""A line's words, kept true to what has been corrected since."""

import re
from dataclasses import replace

from rules.core.actions import Action, Adjust, Attempt
from rules.core.characters import Who
from rules.notebook.counters import Count
from saves.log import Entry


def words(entry: Entry) -> str:
    """Where they cannot be put right, what the line was finally read as."""
    if entry.retold.words or not entry.steps:
        return entry.words
    text = corrected(entry.words, entry.originals[0].action, entry.steps[0].action)
    read = (told.text.partition(" · ")[0] for told in entry.steps[0].tell())
    return text or next(read, entry.words)


def corrected(text: str, typed: Action | None, now: Action | None) -> str:
    """With each number, skill and name that a correction changed. Nothing, if they cannot hold."""
    if isinstance(typed, Count) and isinstance(now, Count) and typed != now:
        same = replace(typed, amount=now.amount) == now
        swapped, times = re.subn(_spelt(abs(typed.amount)), str(abs(now.amount)), text)
        return swapped if same and times == 1 else ""
    if typed == now or not isinstance(typed, Attempt | Adjust):
        return text
    if type(now) is not type(typed):
        return ""
    for name in ("amount", "difficulty", "skill", "actor", "target"):
        old, new = getattr(typed, name, None), getattr(now, name, None)
        if old is not None and new is not None and old != new:
            swapped, times = re.subn(_spelt(old), str(new).replace("\\", ""), text, flags=re.I)
            if times == 1:
                text, typed = swapped, replace(typed, **{name: new})
    if isinstance(typed, Adjust) and isinstance(now, Adjust):
        return text if replace(typed, choices=now.choices) == now else ""
    return text if _still_true(text, typed, now) else ""


def _spelt(value: object) -> str:
    if not isinstance(value, Who):
        return rf"(?<![\w+-]){re.escape(str(value))}\b"
    parts = "|".join(map(re.escape, value.name.split()))
    return rf"\b(?:the )?(?:{parts})(?: (?:{parts}))*(?!\w)"


def _still_true(words: str, typed: Action | None, now: Action | None) -> bool:
    """Whether a line's words hold after a revision. Adding to a roll leaves them true."""
    if not (isinstance(typed, Attempt) and isinstance(now, Attempt)):
        return typed == now
    old_skill = now.skill != typed.skill and (typed.skill or "").lower() in words.lower()
    all_story = not (typed.traits or old_skill or re.search(r"\d", words))
    if all_story and typed.people() == now.people():
        return True
    said = replace(
        now,
        traits=tuple(one for one in typed.traits if one in now.traits),
        difficulty=typed.difficulty and now.difficulty,
        modifier=typed.modifier and now.modifier,
        total=typed.total and now.total,
        figures=typed.figures and now.figures,
        thrown=typed.thrown and now.thrown,
        manners=typed.manners,
        choices=typed.choices,
    )
    return said == typed
