"""Dealing ideas from shuffled decks, so that none comes again until the rest have had a turn."""

from dataclasses import dataclass, replace
from functools import cache
from hashlib import blake2b
from string import Formatter

from rules.core.characters import Character, Who
from rules.core.events import Event
from rules.core.play import Play
from rules.core.state import State
from rules.core.vocabulary import read_data


@cache
def decks() -> dict[str, list[str]]:
    data = read_data(dict[str, dict[str, str]], "rules.solo", "ideas.toml")
    words = {name: text.split() for name, text in data["words"].items()}
    lines = {
        name: [" ".join(line.split()) for line in text.split("|")]
        for name, text in data["lines"].items()
    }
    return words | lines


def examples() -> dict[str, tuple[str, ...]]:
    return read_data(dict[str, tuple[str, ...]], "rules.solo", "examples.toml")


@dataclass(frozen=True)
class Dealt(Event, tag="solo.dealt"):
    deck: str

    def apply(self, state: State) -> State:
        drawn = state.story.drawn
        story = replace(state.story, drawn={**drawn, self.deck: drawn.get(self.deck, 0) + 1})
        return replace(state, story=story)


@cache
def _shuffled(deck: str, seed: int) -> list[str]:
    return sorted(decks()[deck], key=lambda card: blake2b(f"{seed}:{card}".encode()).digest())


def deal(play: Play, deck: str) -> str:
    cards, dealt = _shuffled(deck, play.dice.seed), play.state.story.drawn.get(deck, 0)
    play.emit(Dealt(deck))
    return cards[dealt % len(cards)]


def hero(state: State) -> Character | None:
    return state.cast.get(state.house.me or "") or next(iter(state.party()), None)


def blanks(card: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(card) if name]


def _choices(state: State) -> dict[str, list[str]]:
    """What the campaign has to fill a blank with. The newest NPCs are the ones in mind."""
    npcs = [
        one.name
        for one in state.cast.values()
        if not (one.pc or one.out or one.retired or one.hidden)
    ]
    named = [name for name in npcs if not name[-1].isdigit()]
    return {
        "npc": (named or npcs)[-8:],
        "thread": [thread.name for thread in state.story.threads if thread.open],
    }


def idea(play: Play, deck: str, you: Who | None = None, **given: str) -> str:
    """The next card that this campaign can fill in, filled in."""
    choices = _choices(play.state)
    for _ in decks()[deck]:
        card = deal(play, deck)
        if all(name in given or choices.get(name, True) for name in blanks(card)):
            break
    someone = you or ((one := hero(play.state)) and one.who)
    values = {"you": str(someone or "the party"), "place": _place(play.state), **given}
    for name in dict.fromkeys(blanks(card)):
        if name in choices and name not in values:
            values[name] = choices[name][play.dice.face(len(choices[name])) - 1]
        elif name not in values:
            values[name] = deal(play, name)
    for name, value in values.items():
        if (
            name in ("thing", "quality")
            and value[0] in "aeiou"
            and not value.startswith(("uni", "use"))
        ):
            card = card.replace(f"a {{{name}}}", f"an {{{name}}}").replace(
                f"A {{{name}}}", f"An {{{name}}}"
            )
    return card.format_map(values)


def _place(state: State) -> str:
    title = state.stage.title
    return f"“{title}”" if title else "this place"
