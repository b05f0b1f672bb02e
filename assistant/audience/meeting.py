"""When the players come to know of someone. The GM makes people before they appear."""

from assistant.audience import story
from assistant.audience.veil import Veil, name_words
from grammar.text import english
from rules.core.actions import Note
from rules.core.characters import Character
from rules.core.state import State
from saves.log import Entry


def calls(text: str, one: Character) -> bool:
    """Whether it has their name, and more of it than "guard" is of "Guard Captain Rusk"."""
    said = {form for word in name_words(text) for form in (word, *english.lemmas(word))}
    said |= {word.removesuffix("s") for word in said}
    names = (set(name_words(name)) for name in (one.name, *one.aliases, *one.former))
    return any(
        (name and name <= said) or not all(map(english.is_english, name & said)) for name in names
    )


def brings_on(entry: Entry, one: Character, state: State, veil: Veil) -> bool:
    if veil.covers(entry) or entry.aside or entry.retold.struck:
        return False
    return any(
        step.action.speaker == one.who or calls(entry.words, one)
        if isinstance(step.action, Note)
        else one.who in step.concerns() and not story.is_backstage(step, state)
        for step in entry.steps
    )
