"""What a row's text can hold: links to other tables, and dice that count or only describe."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rules.core.dice import Dice
from rules.core.notation import Piece
from rules.core.story import RandomTable
from rules.core.sums import Hand

_DICE = (
    r"(?<![\w.])(?P<count>\d{0,4})d(?P<sides>\d{1,7})"
    r"(?:\s?(?P<op>[-+x×*])\s?(?P<by>\d{1,7})(?![d\d]))?\b"
)
_LINK = r"\[\[(?P<wiki>[^\[\]]+)\]\]|\[(?P<square>[^\[\]]+)\]|\{(?P<curly>[^{}]+)\}"
_OPS = {"+": "+", "-": "−"}
_NEAR = 60  # characters on either side of the dice that can say what they are for
_SUFFERED = re.compile(r"(?i)\b(?:takes?|taking|suffers?|suffering|loses?|losing) $")
_RATED = re.compile(
    r"(?i)(?:\b(?:deal(?:s|ing)?|does|doing|inflict(?:s|ing)?|heal(?:s|ing)?|restor(?:es|ing)"
    r"|damage|dmg|hd|hit dic?e):? |(?<!\w)\+)$"
)
_RATING = re.compile(
    r"(?i) (?:(?!(?:and|or|that|who|with)\b)[a-z]*[^\Ws] )?(?:damage|dmg)\b"
    r"| (?:harm|(?:hit |usage )?die|hit dice|hd|bonus|penalty|to hit|per)\b"
)
_OPEN_BRACKET = re.compile(r"(\w*) ?\(([^()]*)$")
_THINGS = re.compile(
    r"(?i)(?: [\w-]+)?? (?:\w+[^\Wsu]s|\w*men|people|feet|ft|gold|silver|copper|[gscp]p|left)\b"
)


@lru_cache(maxsize=20_000)
def key_of(name: str) -> str:
    """What is left of a table's name without case, punctuation, "the" and "table"."""
    words = " ".join(re.findall(r"[^\W_]+", name.casefold()))
    return words.removeprefix("the ").removesuffix(" table")


def key(name: str) -> str:
    return key_of(name) or name


class Links:
    """The tables that rows can lead to. Of two with one name, the first counts."""

    def __init__(self, tables: Iterable[RandomTable]) -> None:
        self.tables: dict[str, RandomTable] = {}
        for table in tables:
            self.tables.setdefault(key(table.name), table)
        names = sorted((re.escape(one.name) for one in self.tables.values()), key=len, reverse=True)
        said = rf"\broll (?:again )?on (?:the )?(?P<said>{'|'.join(names)})(?: table)?(?!\w)"
        self.pattern = re.compile(f"{_LINK}|{said}|{_DICE}", re.I)

    def target(self, found: re.Match[str]) -> RandomTable | None:
        name = _bracketed(found) or found["said"]
        return self.tables.get(key(name)) if name else None

    def of(self, table: RandomTable) -> list[RandomTable]:
        found = (one for row in table.rows for one in self.pattern.finditer(row.text))
        return list({to.name: to for one in found if (to := self.target(one))}.values())

    def reached(self, table: RandomTable) -> tuple[RandomTable, ...]:
        """The table, and then every one that a roll on it can come to."""
        reached, seen = [table], {key(table.name)}
        for one in reached:
            fresh = [to for to in self.of(one) if key(to.name) not in seen]
            seen.update(key(to.name) for to in fresh)
            reached += fresh
        return tuple(reached)


def _bracketed(found: re.Match[str]) -> str | None:
    return found["wiki"] or found["square"] or found["curly"]


def _counts(dice: re.Match[str]) -> bool:
    """ "2d6 rats", "wolves (1d4)" and "take 1d6 damage" do; "a harpoon (d8 damage)" does not."""
    before = dice.string[max(0, dice.start() - _NEAR) : dice.start()]
    after = dice.string[dice.end() : dice.end() + _NEAR]
    if _SUFFERED.search(before):
        return True
    if _RATED.search(before) or _RATING.match(after):
        return False
    if not (aside := _OPEN_BRACKET.search(before)):
        return True
    alone = not aside[2] and after.startswith(")")
    return bool(dice["count"] and _THINGS.match(f" {aside[1]}") if alone else _THINGS.match(after))


def thrown(found: re.Match[str], dice: Dice) -> str:
    """Dice in square or curly brackets are always thrown."""
    if inner := _bracketed(found):
        written = re.fullmatch(_DICE, inner.strip(), re.I)
    else:
        written = found if found["sides"] and _counts(found) else None
    if not written:
        return found[0]
    pieces = [Piece("d", int(written["count"] or 1), int(written["sides"]))]
    if written["op"]:
        pieces += [Piece("n", int(written["by"])), Piece(_OPS.get(written["op"], "×"))]
    return f"{Hand(dice).roll(pieces)[0]} ({written[0]})"
