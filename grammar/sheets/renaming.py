"""Lines that rename someone or something, give a nickname, or say who "I" is."""

from grammar.cast.names import Owned
from grammar.parsing.earley import Node
from grammar.sheets.common import SheetLine
from grammar.text.words import titled
from rules.core.actions import Action
from rules.core.characters import Who
from rules.core.edits import Change, Edit

_LONGEST_NAME = 6


def _retitled(owned: Owned, who: Who, name: str) -> Change:
    old = next((trait for owner, trait in owned.traits if owner == who.id), owned.traits[0][1])
    return Change("rename_trait", name if old.kind == "weapon" else titled(name), trait=old)


class Naming(SheetLine):
    def read(self) -> list[Action]:
        node = self.tree.nodes("renamed", "known_as", "me", "played")[0]
        span, said = node.span("NAME", "PRONOUN"), node.node("new_name")
        assert span
        plainly = bool(node.value("RENAME") == "plain" or node.span("NICKNAME"))
        plainly = plainly or node.value("NAMED") == "alias"
        preamble = self.tree.node("preamble")
        led = preamble and not self.line.has(preamble.start, "RENAME")
        if led and not (plainly and said and self._proper(said)):
            return []
        if not said:
            return [Edit(who, (Change("me"),)) for who in self.people.all([span], "anyone")[:1]]
        if node.name == "played":
            return self._player(said, self.people.all([span], "anyone")[0])
        if not self._names(said, plainly=plainly, by_name=span.tag == "NAME"):
            return []
        name = self.line.text(said.start, said.end).strip("\"'“”‘’ ")
        who = self.people.all([span], "anyone")[0]
        if trait := node.value("TRAIT"):
            return (
                [Edit(who, (_retitled(trait, who, name),))] if plainly or self._proper(said) else []
            )
        calls = any(word.key == "call" for word in self.words[: span.start])
        if (node.name == "renamed" and not calls) or node.value("NAMED") == "rename":
            return [Edit(who, (Change("rename", titled(name)),))]
        return [Edit(who, (Change("alias", name.removeprefix("the ")),))]

    def _player(self, said: Node, who: Who) -> list[Action]:
        """The GM will call a PC by the player's name."""
        word = self.words[said.start]
        new = word.capital and not self.line.has(said.start, "NAME", "PRONOUN")
        return [Edit(who, (Change("alias", word.text),))] if new and self.state[who].pc else []

    def _proper(self, said: Node) -> bool:
        places = range(said.start, said.end)
        term = any(self.line.has(at, "ROLE", "TEMPLATE", "SKILL", "TRAIT") for at in places)
        return self.line.kind(said.start) == "quote" or (
            self.words[places[-1]].capital and not term
        )

    def _names(self, said: Node, *, plainly: bool, by_name: bool) -> bool:
        """As against "Lucy is now furious", which names nobody."""
        words, proper = self.words[said.start : said.end], self._proper(said)
        if len(words) > _LONGEST_NAME or any(w.key in ("and", "but", "because") for w in words):
            return False
        worded = any(word.among("call", "name", "rename") for word in self.words[: said.start])
        whom = self.line.key(said.start - 1)
        whom = self.line.key(said.start - 2) if whom in ("a", "an") else whom
        if whom == "me" or (whom == "it" and not proper):
            return False  # "call me Ishmael", "call it a draw"
        if not (by_name or worded or (plainly and proper)):
            return False
        return plainly or proper or (worded and len(words) < 4)
