"""A move that is said at the table, as the entries that a game file would have for it."""

import re
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from lark import Lark, Token, Tree, UnexpectedInput

from grammar.games import definition
from grammar.line import Found, Line
from grammar.text.words import titled
from rules.core.records import Json
from rules.core.refusal import Refusal
from rules.core.state import Rulebook
from rules.games.adopting import Adopt, in_force, saying, with_own_stats, with_own_tracks
from rules.games.game import Game
from rules.games.written import Written

LONGEST = 600
_OPENS = re.compile(r"(?i)(?:house ?rule[:,]? *)?(?:new|add|define|create)(?: a)?(?: new)? move\b")
_LIKE = "as in “new move Face Danger: roll 2d6+Grit, 10+ strong hit, 7-9 weak hit, when you …”."
_WORD = re.compile(r"(?<![\w)])(?!d[\d%f(]|m(?:ax|in)\()[^\W\d][\w']*(?: [^\W\d]{2,})*", re.I)


@cache
def _parser() -> Lark:
    return Lark(files("grammar.games").joinpath("move.lark").read_text("utf-8"), parser="lalr")


def _parsed(text: str) -> Tree[Token]:
    if len(text) > LONGEST:
        raise Refusal(f"A move that is said can have {LONGEST} characters. Put it in a game file.")
    try:
        return _parser().parse(text)
    except UnexpectedInput as error:
        rest = text[error.pos_in_stream or 0 :] if getattr(error, "token", None) != "" else ""
        where = f"cannot be read from “{rest.strip()[:30]}”" if rest else "needs its roll"
        raise Refusal(f"That move {where}. Say it {_LIKE}") from None


def _dice(said: str, game: Game) -> tuple[str, str, str]:
    """Its dice with "stat" in place of the name, that name, and what it must be under."""
    dice, *under = re.split(r"(?i) (?:equal to or |at or )?(?:under|below) ", said, maxsplit=1)
    names = set(_WORD.findall(" + ".join([dice, *under]).replace(" plus ", " + ")))
    if len(names) != 1:
        return dice, "", "".join(under)
    said = names.pop()
    known = {one.casefold(): one for one in (*game.stats, *game.skills, *game.gauges, *game.values)}
    if said.casefold() not in known and (near := get_close_matches(said.casefold(), known, 1, 0.8)):
        raise Refusal(f"There is no stat called {said}. Did you mean {known[near[0]]}?")
    dice, target = (one.replace(said, "stat") for one in (dice, "".join(under)))
    return dice.strip(), known.get(said.casefold(), titled(said)), target


def _bands(tree: Tree[Token]) -> dict[str, list[str]]:
    """Each with its outcome and what follows. Whatever is below them all is a miss."""
    parts = ([str(token).strip(" )") for token in one.children] for one in tree.find_data("result"))
    bands = {re.sub(r"(?i) success\w*", "", band): rest for band, *rest in parts}
    below = [band for band in bands if re.search(r"-$|less|lower|fewer|below|under|worse", band)]
    lowest = min((int(re.findall(r"^-?\d+", band)[0]) for band in bands), default=0)
    said = [
        [str(token).strip(" )") for token in one.children] for one in tree.find_data("otherwise")
    ]
    if bands and not below and (lowest > 0 or said):
        bands[f"{lowest - 1}-"] = said[0] if said else ["miss"]
    return bands


def read(line: Line) -> Found:
    text, system, state = line.tagged.line, line.scope.system, line.scope.state
    if not _OPENS.match(text):
        return None
    if not isinstance(system, Written):
        raise Refusal(
            f"{system.title} has a fixed list of rolls. “help house” shows what it can add."
        )
    tree, book = _parsed(text), with_own_stats(state, system.game)
    if any(f" {name}" in text.lower().partition(":")[2] for name in state.house.tracks):
        book = with_own_tracks(book, state, system.game)
    game = definition.read(in_force(book))
    name = titled(str(tree.children[0]).strip(' "“”'))
    name = next((old for old in game.moves if old.casefold() == name.casefold()), name)
    sums = [str(one.children[0]) for one in tree.find_data("dice")]
    if len(sums) != 1:
        fault = f"“{sums[1]}” is no band or roll" if sums else "That move needs its roll"
        raise Refusal(f"{fault}. Say it {_LIKE}")
    dice, stat, under = _dice(sums[0], game)
    bands, when = _bands(tree), "; ".join(str(one.children[0]) for one in tree.find_data("when"))
    usual = game.move(None).roll
    if dice.lstrip("+ ") == "stat":
        dice = usual.dice.written if usual else "2d6 + stat"
    roll = {"dice": dice, "under": under, "outcomes": {band: one[0] for band, one in bands.items()}}
    if not (bands or under) and usual:
        roll = {**in_force(book)["rolls"][usual.name], "dice": dice}
    elif not (bands or under):
        raise Refusal(f"That move needs its outcomes. Say it {_LIKE}")
    move: Json = {"roll": name, "stat": stat, "when": when}
    fresh = stat and stat not in (*game.stats, *game.skills, *game.gauges, *game.values)
    book = saying(
        book,
        stats={stat: ""} if fresh else {},
        rolls={name: {key: one for key, one in roll.items() if one}},
        moves={name: (move := {key: one for key, one in move.items() if one})},
    )
    definition.read(in_force(book))
    for outcome, follows in (one for one in bands.values() if one[1:]):
        book = _followed(book, name, outcome, follows)
    listing = ", ".join(f"{band} {one[0]}" for band, one in bands.items())
    told = f"{'Changed' if name in game.moves else 'New'} move {name}: roll {sums[0]}"
    return Adopt(
        book, ", ".join(filter(None, [told, listing, f"with the new stat {stat}" * bool(fresh)]))
    )


def _followed(book: Rulebook, name: str, outcome: str, follows: str) -> Rulebook:
    """As an effect if it reads as one, and otherwise as words for the table."""

    def having(part: Json) -> Rulebook:
        move = book.said["moves"][name]
        return saying(
            book, moves={name: {**move, "outcomes": {**move.get("outcomes", {}), outcome: part}}}
        )

    try:
        definition.read(in_force(tried := having({"effects": [follows]})))
    except Refusal:
        return having({"text": follows})
    return tried
