"""Dealing ideas from shuffled decks, so that none comes again until the rest have had a turn."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import blake2b
from string import Formatter

from rules.core.characters import Character, Who
from rules.core.events import Event
from rules.core.house import GENRES
from rules.core.play import Play
from rules.core.state import State
from rules.core.story import FOE, Lore
from rules.core.vocabulary import read_data
from rules.notebook import world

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


@cache
def genre_decks(genre: str) -> dict[str, list[str]]:
    name = f"genres/{genre.replace(' ', '-')}.toml"
    data = read_data(dict[str, dict[str, str]], "rules.solo", name)["decks"]
    return {
        deck: [" ".join(card.split()) for card in text.split("|")] for deck, text in data.items()
    }


def genre_of(state: State) -> str | None:
    genre = state.house.settings.get("genre")
    return genre if genre in GENRES else None


def cards(genre: str | None, deck: str) -> list[str]:
    return (genre and genre_decks(genre).get(deck)) or decks()[deck]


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
def _shuffled(genre: str | None, deck: str, seed: int) -> list[str]:
    return sorted(cards(genre, deck), key=lambda card: blake2b(f"{seed}:{card}".encode()).digest())


def deal(play: Play, deck: str) -> str:
    shuffled = _shuffled(genre_of(play.state), deck, play.dice.seed)
    dealt = play.state.story.drawn.get(deck, 0)
    play.emit(Dealt(deck))
    return shuffled[dealt % len(shuffled)]


def hero(state: State) -> Character | None:
    return state.cast.get(state.house.me or "") or next(iter(state.party()), None)


def blanks(card: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(card) if name]


def _choices(state: State, involved: Sequence[Who]) -> dict[str, list[str]]:
    """What the campaign has to fill a blank with. The newest are the ones in mind."""
    cast = (one for one in state.cast.values() if one.who not in involved)
    npcs = [one.name for one in cast if not (one.pc or one.out or one.retired or one.hidden)]
    named = [name for name in npcs if not name[-1].isdigit()]
    secret = {one.name for one in state.secrets.kept if one.kind == "thread"}
    plots = (one for one in state.story.threads if one.open and one.kind != FOE)
    threads = [one.name for one in plots if one.name not in secret]
    places, groups = (
        [_the(one.name) for one in in_play(state, kind)] for kind in ("place", "faction")
    )
    found = {"npc": named or npcs, "thread": threads, "known": places, "group": groups}
    return {blank: some[-_NPCS_IN_MIND:] for blank, some in found.items()}


def in_play(state: State, kind: str) -> list[Lore]:
    """A GM's records are private until they are revealed. A solo player's are not."""
    solo, kept = state.house.settings.get("solo") == "on", {one.owner for one in state.secrets.kept}
    own = (one for one in state.world.values() if one.kind == kind and one.id not in kept)
    return [one for one in own if solo or world.is_revealed(state, one)]


def _the(name: str) -> str:
    return re.sub(r"^The ", "the ", name)


def idea(play: Play, deck: str, *involved: Who, **given: str) -> str:
    """The next card that this campaign can fill in. The first one involved is its {you}."""
    return filled(play, _fitting(play, deck, involved, given), involved, given)


def _fitting(play: Play, deck: str, involved: Sequence[Who], given: dict[str, str]) -> str:
    choices = _choices(play.state, involved)
    for _ in cards(genre_of(play.state), deck):
        card = deal(play, deck)
        if all(name in given or choices.get(name, True) for name in blanks(card)):
            break
    return card


def tied_idea(play: Play, deck: str, *involved: Who, foe: str) -> str:
    """An idea, and a question that ties it to the story: another each time the card comes round."""
    lap, place = divmod(play.state.story.drawn.get(deck, 0), len(decks()[deck]))
    choices, told = _choices(play.state, involved), idea(play, deck, *involved, foe=foe)
    if deck == "fight" and not lap:
        return told  # nobody stops to ponder in a fight
    ties = [one for one in decks()["tie"] if all(choices.get(name, True) for name in blanks(one))]
    tie = ties[(place + lap + len(deck)) % len(ties)]
    return f"{told}. {filled(play, tie, involved, {})}"


def filled(play: Play, card: str, involved: Sequence[Who], given: dict[str, str]) -> str:
    """A card that is dealt for a blank can have blanks of its own."""
    choices = _choices(play.state, involved)
    someone = next(iter(involved), None) or ((one := hero(play.state)) and one.who)
    values = {"you": str(someone or "the party"), "here": _place(play.state), **given}
    for name in (name for name in dict.fromkeys(blanks(card)) if name not in values):
        among = choices.get(name)
        values[name] = (
            among[play.dice.face(len(among)) - 1] if among else idea(play, name, *involved)
        )
        card = re.sub(rf"\b([Aa])n? (?={{{name}}})", rf"\g<1>{article(values[name])[1:]} ", card)
    return card.format_map(values)


def article(word: str) -> str:
    return (
        "an"
        if word[0].lower() in "aeiou" and not word.lower().startswith(("uni", "use", "one", "eu"))
        else "a"
    )


def _place(state: State) -> str:
    """A title such as "Back at the mill" names a place; "A rude awakening" does not."""
    named = _PLACE.fullmatch(state.stage.title or "")
    return f"the {named[1]}" if named else "this place"
