"""Sentences that list, show, make, change, share and roll on tables, or draw from a deck."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import prod

from grammar.line import Found, Line
from grammar.notebook.sentences import retagged
from grammar.orders import rows
from grammar.parsing.earley import Node, Span, parser
from grammar.parsing.tagged import Tagged
from grammar.text.words import keys
from rules.core.actions import Show
from rules.core.refusal import Refusal
from rules.core.story import Shelf
from rules.solo import cards, tables
from rules.solo.entries import key
from rules.solo.shelving import AddRows, DeleteTable, MakeTable, RemoveRow, Share, Unshare

_SIGNS = (
    *("table", "tables", "roll", "unshare", "sharing", "card", "cards", "deck", "pack", "tarot"),
    *("arcana", "jokers", "shuffle", "reshuffle", "left"),
)
_OPENERS = (
    *("LIST_TABLES", "SHOW", "MAKE", "ADD", "EXTEND", "REMOVE", "DELETE", "TAKE", "SHARE"),
    *("UNSHARE", "ROLL", "DRAW", "SHUFFLE", "FRESH", "MOVE_JOKERS", "HOW_MANY", "CARDS"),
)
_GENERAL = ("FILLER", "JOINT", "NUMBER", "COUNT", "DICE", "REST")
_IN_THE_FIRST_PERSON = ("rolled", "drawn", "shuffled")  # "I put the key on the map table" is story
_NO_NAMES = ("the", "a", "this", "that", "my", "our")
_NO_TITLES = ("rule", "talk")  # "new table rule: nobody dies"
_FIRST_WORDS, _LONGEST_NAME = 7, 12
_KNOWN_WORD = 25  # more than any phrase's word, so that a table can be called "No Repeats"


def read(line: Line) -> Found:
    known = list(_known(line.tagged, line.scope.state.shelf))
    if not (known or line.tagged.says(*_SIGNS)):
        return None
    tagged = retagged(replace(line, tagged=_bare(line.tagged)), "shelf")
    if not any(span.start < _FIRST_WORDS for span in tagged.spans(*_OPENERS)):
        return None
    for span in known:
        tagged.add(span)
    for at, word in enumerate(tagged.words):
        tagged.add(Span("BIT", at, at + 1))
        tagged.add(Span("PLAIN", at, at + 1) if word.key not in (":", ",", ".") else None)
    tree = parser("orders/shelf").parse(tagged.cells)
    node = tree and tree.node()
    if not (tree and node) or (tagged.long and not node.span("REST")):
        return None
    told = any(span.value == "person" for span in tree.spans("PLEASE"))
    if told and node.name not in _IN_THE_FIRST_PERSON:
        return None
    return _READERS[node.name](_Order(node, tagged, line, told=told))


def _bare(tagged: Tagged) -> Tagged:
    """Other grammars have tags of the same names as ours, for other words."""
    bare = Tagged(tagged.line, tagged.words)
    bare.cells = [{tag: cell[tag] for tag in _GENERAL if tag in cell} for cell in tagged.cells]
    return bare


def _known(tagged: Tagged, shelf: Shelf) -> Iterator[Span]:
    names = {key(table.name): table.name for table in shelf.tables}
    firsts = {name.partition(" ")[0] for name in names}
    for start, word in enumerate(tagged.words):
        if key(word.text).partition(" ")[0] not in firsts:
            continue
        for end in range(start + 1, min(start + _LONGEST_NAME, len(tagged.words)) + 1):
            said = tagged.text(start, end)
            name = names.get(key(said))
            # "Weather +2" is not the table "Weather 2", and "table" is a word of the sentence.
            fringed = tagged.kind(end - 1) == "mark" or tagged.key(end - 1) == "table"
            if name and (said.lower() == name.lower() or not (fringed or {*said} & {*"+-−"})):
                yield Span("KNOWN", start, end, name, _KNOWN_WORD * (end - start))


class _Order:
    """One parsed sentence. `told` is whether it opens like a story, with "I" or "we"."""

    def __init__(self, node: Node, tagged: Tagged, line: Line, *, told: bool) -> None:
        self.node, self.tagged, self.told = node, tagged, told
        self.state, self.words = line.scope.state, line.scope.wording.vocabulary
        self.shelf, self.table = self.state.shelf, node.node("table")
        named = self.table and self.table.node("name")
        self.name = self._text(named).rstrip(".?!")
        self.known = tables.called(self.shelf, self.name) if named else None
        labelled = self.table and self.table.span("TABLE_WORD")
        self.labelled = bool(labelled) and key(self.name) not in _NO_NAMES
        places = range(named.start, named.end) if named else range(0)
        self.proper = bool(places) and tagged.capital(places[0])
        self.of_the_game = any(
            line.tagged.has(at, "TABLE", "SORT", "SKILL", "MOVE", "NAME") for at in places
        )

    def _text(self, node: Node | None) -> str:
        return rows.unquoted(self.tagged.text(node.start, node.end)) if node else ""

    def _rows(self) -> str:
        if rest := self.node.span("REST"):
            return self.tagged.rest(rest.start)
        if not (words := self.node.node("words")):
            return ""
        # Curly brackets are no words, so the text is cut at its neighbours.
        typed = self.tagged.words
        return self.tagged.line[typed[words.start - 1].end : typed[words.end].start].strip()

    def _means_a_table(self) -> bool:
        """Unlike "the kitchen table", or "the loot" where a table is called Loot."""
        if not self.labelled:
            plain = not (self.told or self.of_the_game or (self.table and self.table.span("THE")))
            return bool(self.known) and plain
        if self.known or self.of_the_game:
            return bool(self.known)
        return self.proper or bool(tables.nearest(self.shelf, self.name))

    def _can_only_be_one(self) -> bool:
        """For verbs that nobody uses of furniture."""
        return self._means_a_table() or (self.labelled and not self.of_the_game)

    def listed(self) -> Found:
        return Show(view=f"tables {self._text(self.node.node('words'))}".strip())

    def shown(self) -> Found:
        commanded = (
            self.node.value("SHOW") == "plain" and self.tagged.key(self.node.start) != "what"
        )
        meant = self._can_only_be_one() if commanded else self.labelled and self._means_a_table()
        return meant and Show(view=f"table {self.name}")

    def made(self) -> Found:
        name, said = self._text(self.node.node("title")), rows.texts(self._rows())
        plainly = self.node.span("CALLED") or self.tagged.key(self.node.start) == "new"
        itemised = self.node.span("COLON") and len(said) > 1
        if name.lower() in _NO_TITLES or not (plainly or itemised):
            return None
        if not said:
            raise Refusal(
                "Give its name and its rows, as in “new table Weather: rain, fog, clear”."
            )
        if self.node.span("HOLDING"):
            said[-1:] = said[-1].rsplit(" and ", 1)
        return MakeTable(name, *rows.table(said, self.node.value("DICE")))

    def added(self) -> Found:
        if not (self._means_a_table() and (said := rows.texts(self._rows()))):
            return None
        following = max(row.high for row in self.known.rows) + 1 if self.known else 1
        numbered = rows.numbered(said, following)
        return AddRows(self.name, () if numbered else tuple(said), numbered)

    def removed(self) -> Found:
        said = rows.unquoted(self._rows())
        number = re.fullmatch(r"(\d+)(?: \d+)?", " ".join(keys(said)))  # "row one", "2-7"
        row = number[1] if number and said[0].isalnum() else said
        return self._means_a_table() and RemoveRow(self.name, row)

    def deleted(self) -> Found:
        if self.node.span("DELETE"):
            return self._can_only_be_one() and DeleteTable(self.name)
        return self.labelled and self._means_a_table() and DeleteTable(self.name)

    def shared(self) -> Found:
        if self.node.span("ALL_TABLES"):
            return [Share(table.name) for table in self.shelf.tables]
        plainly = self.node.span("EVERYWHERE", "PUBLIC")
        return bool(plainly or self._means_a_table()) and Share(self.name)

    def unshared(self) -> Found:
        return bool(self.known or self._can_only_be_one()) and Unshare(self.name)

    def rolled(self) -> Found:
        node = self.node
        counts = [int(one.value("NUMBER", "COUNT")) for one in node.nodes("times", "amount")]
        modifier = sum(
            int(one.value("SIGN") or one.value("BONUS")) * int(one.value("NUMBER"))
            for one in node.nodes("modifier")
        )
        distinct = bool(node.span("DISTINCT"))
        if node.value("ROLL") == "plain" and node.span("ON") and not self.told:
            varied = counts or distinct or node.node("modifier")
            near = self.proper or self.labelled or tables.nearest(self.shelf, self.name)
            meant = bool(self.known or (varied and near and not self.of_the_game))
        else:
            meant = bool(self.known) and self._means_a_table()
        return meant and tables.RollOn(self.name, modifier, prod(counts), distinct)

    def _jokers(self) -> bool | None:
        said = self.node.value("JOKERS", "MOVE_JOKERS")
        return said == "in" if said else None

    def _deck(self) -> str:
        usual = cards.at_hand(self.state) if self._jokers() is None else cards.PLAYING
        return self.node.value("DECK_KIND") or usual

    def drawn(self) -> Found:
        """Where the game's own rolls are cards, a deck has to be named."""
        if self.words.lone_die == "card" and not self.node.span("DECK", "DECK_KIND", "JOKERS"):
            return None
        if not self.node.span("CARDS", "DECK_KIND") and self.tagged.says("pack", "on"):
            return None
        count = self.node.value("NUMBER")
        return cards.DrawCards(self._deck(), 1 if count is None else count, self._jokers())

    def shuffled(self) -> Found:
        story = not self.node.node("deck") and (self.told or self.node.span("BACK"))
        luggage = self.tagged.says("pack") and not self.node.span("SHUFFLE")
        return not (story or luggage) and cards.Shuffle(self._deck(), self._jokers())

    def jokers(self) -> Found:
        return cards.Shuffle(cards.PLAYING, self._jokers(), gathering=False)

    def remaining(self) -> Found:
        """A bare "how many are left?" may be about the enemy."""
        dealing = cards.in_use(self.state) and not self.state.stage.turns
        meant = dealing or self.node.span("CARDS", "DECK", "DECK_KIND")
        return bool(meant) and Show(view=f"cards {self.node.value('DECK_KIND') or ''}".strip())


_READERS: dict[str, Callable[[_Order], Found]] = {
    reader.__name__: reader
    for reader in (
        *(_Order.listed, _Order.shown, _Order.made, _Order.added, _Order.removed, _Order.deleted),
        *(_Order.shared, _Order.unshared, _Order.rolled),
        *(_Order.drawn, _Order.shuffled, _Order.jokers, _Order.remaining),
    )
}
