"""Giving each draft a name of its own, and leading its links to those names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count

from assistant.imports.tables.drafts import Draft, Found, check_count
from assistant.text import harmless, shortened
from rules.core.refusal import LONGEST_NAME
from rules.core.story import RandomTable, Row
from rules.solo.entries import key_of

_LINK = re.compile(r"!?\[\[([^\[\]|]*)(?:\|([^\[\]]*))?\]\]")


class _Names:
    def __init__(self, shelved: Iterable[str]) -> None:
        self._taken, self._shelved = set[str](), {key_of(name): name for name in shelved}
        self._by_file = dict[tuple[str, str], str]()
        self._anywhere = dict[str, str]()
        self.unfollowed = dict[str, None]()

    def give(self, wishes: list[str]) -> str:
        # Brackets in a name would end a link to it.
        names = [re.sub(r"[\[\]{}|]", "", harmless(wish)).strip() for wish in wishes]
        names = [name[:LONGEST_NAME] for name in names if key_of(name)] or ["Untitled"]
        numbered = (f"{names[0][: LONGEST_NAME - 5]} {number}" for number in count(2))
        name = next(one for one in chain(names, numbered) if key_of(one) not in self._taken)
        self._taken.add(key_of(name))
        return name

    def mark(self, file: str, anchors: Iterable[str], name: str) -> None:
        for key in filter(None, map(key_of, anchors)):
            self._by_file.setdefault((key_of(file), key), name)
            self._anywhere.setdefault(key, name)

    def _find(self, target: str, file: str) -> str | None:
        """A note may have been renamed since a link to it was written."""
        note, anchor = re.split(r"#\^?|\^|$", target, maxsplit=1)
        whole, note = key_of(note), key_of(note.rpartition("/")[2].removesuffix(".md"))
        keys = [key_of(anchor)] if anchor else [whole, note]
        places = [(one, key) for key in keys for one in (note, key_of(file))]
        found = chain(
            map(self._by_file.get, places),
            map(self._anywhere.get, keys),
            map(self._shelved.get, keys),
        )
        return next(filter(None, found), None)

    def _follow_address(self, address: str, label: str, file: str) -> str:
        """Most of Markdown's links lead to something to read."""
        if "oracle" not in address.partition("/")[0] and "/oracles/" not in address:
            name = None if ":" in address else self._find(address, file)
        elif not (name := self._find(address.removeprefix("datasworn:").removeprefix("id:"), file)):
            self.unfollowed[label] = None
        return f"[[{name}]]" if name else label

    def follow(self, link: re.Match[str], file: str) -> str:
        (target, _, column), label = link[1].partition("::"), link[2]
        if target.startswith("link:"):
            return self._follow_address(target.removeprefix("link:"), label or "", file)
        if name := None if target.startswith("tag:") else self._find(target, file):
            return f"[[{self._anywhere.get(key_of(f'{name} {column}'), name)}]]"
        if not re.fullmatch(r"\d*d\d.*", target) and (not label or target.startswith("tag:")):
            self.unfollowed[target.removeprefix("tag:")] = None
        return label or f"[[{re.split(r'[#^/]', target)[-1]}]]"


def _with_columns(draft: Draft, name: str, names: _Names) -> Iterator[tuple[str, Draft]]:
    columns = {names.give([f"{name} ({label})"]): rows for label, rows in draft.columns.items()}
    if draft.apart:  # its own roll gives the first column, and links give the others
        first, *others = columns
        links = "".join(f", [[{other}]]" for other in others)
        draft = replace(draft, rows=[replace(row, text=row.text + links) for row in columns[first]])
    yield name, draft
    yield from ((column, replace(draft, rows=rows)) for column, rows in columns.items())


def tables(found: Found, shelved: Iterable[str] = ()) -> list[RandomTable]:
    check_count(sum(1 + len(draft.columns) for draft in found.drafts))
    names = _Names(shelved)
    given = [(names.give(draft.names), draft) for draft in found.drafts]
    named = [one for name, draft in given for one in _with_columns(draft, name, names)]
    for name, draft in given:
        names.mark(draft.file, draft.anchors[:1], name)
    for name, draft in named:
        names.mark(draft.file, [name], name)
    for name, draft in given:
        names.mark(draft.file, [*draft.anchors, *draft.names, draft.file], name)

    def linked(row: Row, file: str) -> Row:
        return replace(row, text=_LINK.sub(lambda link: names.follow(link, file), row.text))

    made = [
        RandomTable(name, one.dice, tuple(linked(row, one.file) for row in one.rows), one.source)
        for name, one in named
    ]
    if names.unfollowed:
        missing = shortened(", ".join(names.unfollowed), 300)
        found.remarks.append(f"These links lead to no table here, and stay as text: {missing}.")
    return made
