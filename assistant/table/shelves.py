"""Showing the random tables, one of them, and the decks of cards."""

from collections import Counter
from collections.abc import Callable, Sequence

from assistant.table import sharing
from assistant.text import shortened
from rules.core.state import State
from rules.core.story import RandomTable
from rules.core.telling import Told, columns, counted
from rules.solo import cards, tables
from rules.solo.shelving import numbers

MOST_LISTED = 30
_MOST_NAMED = 100


def _listing(state: State, words: str) -> list[Told]:
    shared = sharing.shared()
    shelf = tables.with_shared(state.shelf, shared)
    found = tables.matching(shelf, words) if words else list(shelf.tables)
    if words and not found:
        raise tables.unknown(shelf, words)
    found.sort(key=lambda table: table.name.casefold())
    if len(found) > MOST_LISTED:
        lines = _overview(found)
    else:
        lent = {table for bundle in shared for table in bundle}
        lines = columns(
            (
                shortened(one.name),
                one.dice,
                counted(len(one.rows), "row"),
                "shared" * (one in lent),
                shortened(one.source),
            )
            for one in found
        )
    return [
        *(lines or [Told("remark", f"There are no random tables. {tables.HOW_TO_ADD}")]),
        *(Told("problem", f"{path} is damaged, and is passed over.") for path in sharing.damaged()),
    ]


def _overview(found: Sequence[RandomTable]) -> list[Told]:
    """Names alone, and past that the words that they begin with."""
    names = [shortened(table.name) for table in found]
    if len(names) > _MOST_NAMED:
        firsts = [name.partition(" ")[0] for name in names]
        sizes, whole = Counter(firsts), dict(zip(firsts, names, strict=True))
        names = [f"{one} … ({n})" if n > 1 else whole[one] for one, n in sizes.most_common()]
    more = f" · and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
    return [
        Told("heading", counted(len(found), "table")),
        Told("text", " · ".join(names[:_MOST_NAMED]) + more),
        Told("remark", "“list tables with WORD” narrows the list."),
    ]


def _table(state: State, name: str) -> list[Told]:
    shared = sharing.shared()
    shelf = tables.with_shared(state.shelf, shared)
    if not (table := tables.find(shelf, name)):
        raise tables.unknown(shelf, name)
    lent = ", shared" * any(table in bundle for bundle in shared)
    return [
        Told("heading", f"{table.name} ({table.dice}{lent})"),
        *columns((numbers(row), row.text) for row in table.rows),
        *([Told("remark", f"Source: {table.source}")] if table.source else []),
    ]


def _cards(state: State, named: str) -> list[Told]:
    return [
        Told(
            "text",
            f"{cards.TITLES[deck]}: "
            f"{len(cards.left(state, deck))} of {len(cards.whole(state, deck))} left",
        )
        for deck in ([named] if named else cards.in_use(state) or [cards.PLAYING])
    ]


VIEWS: dict[str, Callable[[State, str], list[Told]]] = {
    "tables": _listing,
    "table": _table,
    "cards": _cards,
}
