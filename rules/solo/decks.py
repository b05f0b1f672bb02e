"""Dealing ideas from shuffled decks, so that none comes again until the rest have had a turn."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import blake2b
from string import Formatter

from rules.core.characters import Character, Who
from rules.core.events import Event
from rules.core.play import Play
from rules.core.state import State
from rules.core.vocabulary import read_data

_NPCS_IN_MIND = 8
_PLACE = re.compile(
    r"(?i)(?:back )?(?:(?:at|in|inside|outside|on|near|aboard|to) )?the ([^,:;]+).*"
)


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


def _choices(state: State, involved: Sequence[Who]) -> dict[str, list[str]]:
    """What the campaign has to fill a blank with. The newest NPCs are the ones in mind."""
    cast = (one for one in state.cast.values() if one.who not in involved)
    npcs = [one.name for one in cast if not (one.pc or one.out or one.retired or one.hidden)]
    named = [name for name in npcs if not name[-1].isdigit()]
    secret = {one.name for one in state.secrets.kept if one.kind == "thread"}
    threads = [one.name for one in state.story.threads if one.open and one.name not in secret]
    return {"npc": (named or npcs)[-_NPCS_IN_MIND:], "thread": threads}


def idea(play: Play, deck: str, *involved: Who, **given: str) -> str:
    """The next card that this campaign can fill in. The first one involved is its {you}."""
    choices = _choices(play.state, involved)
    for _ in decks()[deck]:
        card = deal(play, deck)
        if all(name in given or choices.get(name, True) for name in blanks(card)):
            break
    return _filled(play, card, involved, given)


def tied_idea(play: Play, deck: str, *involved: Who, foe: str) -> str:
    """An idea, and a question that ties it to the story: another each time the card comes round."""
    lap, place = divmod(play.state.story.drawn.get(deck, 0), len(decks()[deck]))
    choices, told = _choices(play.state, involved), idea(play, deck, *involved, foe=foe)
    if deck == "fight" and not lap:
        return told  # nobody stops to ponder in a fight
    ties = [one for one in decks()["tie"] if all(choices.get(name, True) for name in blanks(one))]
    tie = ties[(place + lap + len(deck)) % len(ties)]
    return f"{told}. {_filled(play, tie, involved, {})}"


def _filled(play: Play, card: str, involved: Sequence[Who], given: dict[str, str]) -> str:
    choices = _choices(play.state, involved)
    someone = next(iter(involved), None) or ((one := hero(play.state)) and one.who)
    values = {"you": str(someone or "the party"), "place": _place(play.state), **given}
    for name in (name for name in dict.fromkeys(blanks(card)) if name not in values):
        among = choices.get(name)
        values[name] = among[play.dice.face(len(among)) - 1] if among else deal(play, name)
        card = re.sub(rf"\b([Aa]) (?={{{name}}})", rf"\g<1>{article(values[name])[1:]} ", card)
    return card.format_map(values)


def article(word: str) -> str:
    return "an" if word[0] in "aeiou" and not word.startswith(("uni", "use")) else "a"


def _place(state: State) -> str:
    """A title such as "Back at the mill" names a place; "A rude awakening" does not."""
    named = _PLACE.fullmatch(state.stage.title or "")
    return f"the {named[1]}" if named else "this place"
