"""What the readers of sheet lines share."""

from abc import ABC, abstractmethod
from collections.abc import Container
from itertools import pairwise

from grammar.cast.people import People
from grammar.parsing.earley import Node, Span
from grammar.parsing.tagged import Tagged
from grammar.sheets.facts import Facts
from grammar.text.lexicon import lexicon
from grammar.text.words import Word
from rules.core.actions import Action
from rules.core.edits import Change

HIGHEST_LOOSE_RATING = 8  # above it, a number after a skill is a difficulty


class SheetLine(ABC):
    def __init__(self, tree: Node, line: Tagged, people: People) -> None:
        self.tree, self.line, self.words, self.people = tree, line, line.words, people
        self.state, self.vocabulary = people.state, people.scope.wording.vocabulary
        self.facts = Facts(line, people.scope)
        self.anyway = line.marked("anyway")
        self.ignored: list[str] = []
        self.unread = [node.start for node in tree.nodes("stray")]
        self.strays: list[Word] = [
            word
            for word in (line.words[at] for at in self.unread)
            if word.kind != "mark" and not lexicon().is_a(word, "small", "clerical")
        ]

    @abstractmethod
    def read(self) -> list[Action]:
        """Nothing, if the line is some other kind of talk after all."""

    def plain(self, besides: Container[int] = ()) -> list[Change]:
        """What single tags say: a pronoun, a template, a side."""
        changes = []
        own = [child for child in self.tree.children if isinstance(child, Span)]
        own = [span for span in own if span.tag != "TEMPLATE" or span.start not in besides]
        for span in own + [span for node in self.tree.nodes("gender") for span in node.spans()]:
            if span.tag in ("GENDER", "GENDERS"):
                changes.append(Change("pronoun", span.value))
            elif span.tag in ("TEMPLATE", "CODE"):
                changes.append(Change("template", span.value))
            elif span.tag == "FLAG":
                flag, _, on = span.value.partition(".")
                changes.append(Change("flag", flag, int(on)))
            elif (span.tag, span.value) == ("ROLE", "ally"):
                changes.append(Change("flag", "ally", 1))
        return changes

    def new_skills(self, after: int = 0) -> list[Change]:
        """As in "Sailing 2": a skill that the campaign does not have yet."""
        unread = [self.words[at] for at in self.unread if at >= after]
        return [
            Change("number", name.text, rating.number)
            for name, rating in pairwise(unread if self.vocabulary.open_skills else ())
            if name.capital and rating.kind == "number" and rating.start - name.end == 1
            if rating.number <= HIGHEST_LOOSE_RATING
        ]
