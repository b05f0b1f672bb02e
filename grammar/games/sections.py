"""A game file's tables and values, read so that every mistake names its key."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NoReturn

from rules.core.refusal import LONGEST_NAME, MOST_NUMBER, Refusal
from rules.core.telling import listed

MOST_ENTRIES, LONGEST_TEXT = 200, 2000


def nearest(said: str, known: Collection[str]) -> str:
    """The end of a refusal."""
    spelled = {name.casefold(): name for name in known}
    if near := get_close_matches(said.casefold(), spelled, 1):
        return f"Did you mean “{spelled[near[0]]}”?"
    return f"It can be {listed([*known][:20], 'or')}." if known else "The game has none."


@dataclass(frozen=True)
class Entry:
    """A value, which is None where the file leaves it out, and the keys that lead to it."""

    value: Any
    path: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.value is not None

    def refuse(self, why: str) -> NoReturn:
        keys = (key if re.fullmatch(r"[\w-]+", key) else f'"{key}"' for key in self.path)
        raise Refusal(f"{'.'.join(keys)}: {why}".removeprefix(": "))

    def __getitem__(self, key: str) -> "Entry":
        found = (one for name, one in (self.value or {}).items() if _plain(name) == key)
        return Entry(next(found, None), (*self.path, key))

    def only(self, *keys: str) -> "Entry":
        for key, entry in self.items():
            if _plain(key) not in keys:
                entry.refuse(f"There is no such key. {nearest(key, keys)}")
        return self

    def shorthand(self, key: str) -> "Entry":
        """Where a lone value stands for a table with only this key."""
        return self if isinstance(self.value, dict | None) else Entry({key: self.value}, self.path)

    def items(self) -> Iterator[tuple[str, "Entry"]]:
        if not isinstance(self.value, dict | None):
            self.refuse("This should be a [section], or a table in { }.")
        if len(self.value or ()) > MOST_ENTRIES:
            self.refuse(f"It can have {MOST_ENTRIES} entries at most.")
        seen = set()
        for key, value in (self.value or {}).items():
            entry = Entry(value, (*self.path, key[:LONGEST_NAME]))
            if key.casefold() in seen:
                entry.refuse("It is given twice.")
            seen.add(key.casefold())
            yield Entry(key, entry.path).text(most=LONGEST_NAME), entry

    def named(self) -> Iterator[tuple[str, "Entry"]]:
        """From a table, or from a plain list of names."""
        listing = isinstance(self.value, list | str)
        names = self.names() if listing else ()
        if len({name.casefold() for name in names}) < len(names):
            self.refuse("A name is given twice.")
        for name, entry in (Entry(dict.fromkeys(names), self.path) if listing else self).items():
            if not re.search(r"[^\W\d_]", name):
                entry.refuse("A name needs a letter in it.")
            yield name, entry

    def each(self) -> list["Entry"]:
        values = self.value if isinstance(self.value, list) else [self.value] * bool(self)
        if len(values) > MOST_ENTRIES:
            self.refuse(f"It can have {MOST_ENTRIES} entries at most.")
        return [Entry(value, self.path) for value in values]

    def names(self) -> list[str]:
        commas = isinstance(self.value, str) and "(" not in self.value
        said = Entry(self.value.split(","), self.path) if commas else self
        return [one.text(most=LONGEST_NAME) for one in said.each()]

    def text(self, usual: str = "", *, most: int = LONGEST_TEXT) -> str:
        if not self:
            return usual
        if isinstance(self.value, bool) or not isinstance(self.value, str | int):
            self.refuse("This should be some text in quotes.")
        if len(text := " ".join(str(self.value).split())) > most:
            self.refuse(f"It can have {most:,} characters at most.")
        return text

    def number(self, usual: int, least: int = -MOST_NUMBER, most: int = MOST_NUMBER) -> int:
        if not self:
            return usual
        whole = re.fullmatch(r"[-+]?\d{1,9}", str(self.value).strip())
        if not (whole and least <= int(whole[0]) <= most):
            self.refuse(f"This should be a whole number from {least:,} to {most:,}.")
        return int(whole[0])

    def truth(self, usual: bool = False) -> bool:
        if not isinstance(self.value, bool | None):
            self.refuse("This should be true or false.")
        return usual if self.value is None else self.value

    def among(self, known: Collection[str], what: str, usual: str = "") -> str:
        if not self:
            return usual
        said = self.text(most=LONGEST_NAME)
        found = next((name for name in known if name.casefold() == said.casefold()), None)
        return found or self.refuse(f"“{said}” is not {what}. {nearest(said, known)}")


def _plain(key: str) -> str:
    return key.strip().lower().replace(" ", "_").replace("-", "_")
