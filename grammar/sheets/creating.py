"""Lines that make a character, or several alike."""

from dataclasses import replace
from itertools import pairwise, takewhile

from grammar.cast.people import People
from grammar.parsing.earley import Node, Span
from grammar.reading import Question, Unclear
from grammar.sheets import newcomers
from grammar.sheets.common import SheetLine
from grammar.sheets.facts import FACTS, heading
from grammar.text import english
from grammar.text.lexicon import lexicon
from grammar.text.words import Word, titled
from rules.core import casting
from rules.core.actions import Action
from rules.core.characters import Trait
from rules.core.edits import Change, Create, Edit, Guide

_COUNTING = ("take", "get", "lose", "suffer", "heal", "recover", "gain", "eat")


def unless_taken(order: Create, people: People) -> Action:
    taken = casting.named(people.state, order.name) if order.count == 1 else None
    if not taken:
        return order
    another = casting.numbered(people.state, order.name, 1)[0].replace(" 1", " 2")
    match people.hints.get("taken"):
        case "edit":
            return Edit(taken.who, order.changes, order.anyway)
        case "another":
            return replace(order, name=another)
    options = ((f"update {taken.name}", "edit"), (f"make another, {another}", "another"))
    raise Unclear(Question(f"{taken.name} is in the cast already.", "option", "taken", options))


def _one_of(band: str) -> str:
    """From "bog hounds" or "thugs burst", the name of one."""
    words = (band.rstrip("0123456789 ") or band).split()
    words = words[1:] if words[1:] and words[0] in newcomers.MORE else words
    plurals = [
        at for at, word in enumerate(words) if english.singular(word.lower()) != word.lower()
    ]
    *front, last = words[: plurals[0] + 1] if plurals and words[-1].islower() else words
    return " ".join([*front, last[0] + english.singular(last.lower())[1:]])


def _describes(fact: Node) -> bool:
    """ "a dock runner" is not somebody else's Roof Runner."""
    return fact.name == "known" and not (fact.value("TRAIT").whole or fact.span("SORT", "DICE"))


def _is_prose(stated: Node | Span) -> bool:
    return isinstance(stated, Node) and _describes(stated)


class Creating(SheetLine):
    def read(self) -> list[Action]:
        tree = self.tree
        if not (title := tree.node("title")):
            return [Guide()] if "pc" in self._roles(None) or tree.span("GUIDE") else []
        counted = tree.node("count", "count_after")
        count = int(counted.value("NUMBER", "GROUP")) if counted else 1
        nodes = [node for node in tree.nodes(*FACTS) if not _describes(node)]
        facts = [change for node in nodes for change in self.facts.of(node, "new")]
        about = self._about(title)
        plain = self.plain(besides={at for places in about for at in places})
        stated = sum(not one.trait for one in facts) + sum(one.op == "template" for one in plain)
        if self._other_talk(title, stated, count) or not self._makes(title, stated, count):
            return []
        name, pc = self._name(title, count), self._is_pc(title)
        pronouns = [change for change in plain if change.op == "pronoun"]
        others = [change for change in plain if change.op != "pronoun"]
        changes = (
            *pronouns[:1],
            *others,
            *facts,
            *self._details(title),
            *self._described(about, count),
        )
        return [unless_taken(Create(name, pc, count, changes, self.anyway), self.people)]

    def _about(self, title: Node) -> list[range]:
        """The parts between commas that only say who they are: "boss of the docks"."""
        line, last = self.line, len(self.words)
        marks = [at for at in range(title.end, last) if line.key(at) in (",", ";", ".", "—", ":")]
        stated: list[Node | Span] = [
            *self.tree.nodes(*FACTS, "also", "sizes"),
            *self.tree.spans("CODE", "FLAG"),
        ]
        facts = sorted(one.start for one in stated if not _is_prose(one))
        parts = []
        for start, end in pairwise([*marks, last]):
            end = next((at for at in facts if start < at < end), end)
            while end > start + 1 and line.has(end - 1, "LINK", "EDIT", "JOINT", "DET", "GENDER"):
                end -= 1
            parts.append(range(start + 1, end))
        return [
            part
            for part in parts
            if sum(self.words[at] in self.strays for at in part) > 1
            or any(self._is_a_calling(at) for at in part)
        ]

    def _is_a_calling(self, at: int) -> bool:
        return self.words[at] in self.strays and lexicon().is_a(self.words[at], "person", "animal")

    def _described(self, about: list[range], count: int) -> list[Change]:
        if not about:
            return []
        line, first = self.line, about[0]
        noun = list(takewhile(lambda at: not line.has(at, "PREP", "JOINT", "ASKS"), first))[-1:]
        called = line.key(first.start) == "the" and count == 1 and noun
        free = called and self._is_a_calling(noun[0]) and not line.has(noun[0], "NAME")
        text = ", ".join(line.text(part.start, part.stop) for part in about)
        ours = line.key(first.start) in ("my", "our") and self.people.scope.solo
        ours &= not any(span.value == "npc" for span in line.spans("ROLE") if span.start in first)
        found = [Change("note", text), *[Change("flag", "ally", 1)] * ours]
        return found + [Change("alias", line.key(at)) for at in noun if free]

    def _name(self, title: Node, count: int) -> str:
        name = heading(self.line, title)
        whole = self.line.text(title.start, title.end)
        if count > 1 and _one_of(name) == name and whole.startswith(name):
            name = whole  # "four Spanish marines"
        if count == 1 and self.line.marked("each") and _one_of(name).lower() != name.lower():
            raise Unclear(Question(f"How many? Say it again, as in “two {name}, …”.", "nothing"))
        return titled(_one_of(name) if count > 1 and self.tree.node("count") else name)

    def _roles(self, title: Node | None) -> set[str]:
        """Those before the name come first, since a PC may be a "monster hunter"."""
        leading = self._before(title, "ROLE") if title else None
        roles = leading or {span.value for span in self.tree.spans("ROLE")}
        return roles | {"pc"} if self.tree.value("CALLED") == "played" else roles

    def _is_pc(self, title: Node) -> bool:
        roles, now = self._roles(title), self.tree.span("MAKE") or not self.line.marked("past")
        return "pc" in roles and "npc" not in roles and bool(now)

    def _details(self, title: Node) -> list[Change]:
        tree, units = self.tree, self.vocabulary.units.values()
        tracks = [unit.track for unit in units if unit.track and not unit.points]
        sizes = [span.value for node in tree.nodes("sizes") for span in node.spans("NUMBER")]
        return [
            *self.new_skills(title.end),
            *self._arms(title),
            *(Change("most", track, size) for track, size in zip(tracks, sizes, strict=False)),
            *(Change("alias", heading(self.line, one.nodes()[0])) for one in tree.nodes("also")),
        ]

    def _arms(self, title: Node) -> list[Change]:
        """A weapon that is given no dice."""
        later = (word for word in self.strays if word.start > self.words[title.end - 1].start)
        arms = [word for word in later if lexicon().is_a(word, "blade", "club", "gun")]
        return [
            Change("gain", trait=Trait("weapon", word.text, tags=self._reach(word)))
            for word in arms
            if "weapon" in self.vocabulary.trait_kinds
        ]

    def _reach(self, weapon: Word) -> tuple[str, ...]:
        fired = lexicon().is_a(weapon, "gun") and "ranged" in self.vocabulary.trait_tags
        return ("ranged",) * fired

    @property
    def _jargon(self) -> bool:
        """Whether it says "PC" or "NPC", as no story would."""
        return any(
            self.line.key(span.start) in ("pc", "npc", "pcs", "npcs")
            or (span.value == "pc" and span.end > span.start + 1)
            for span in self.tree.spans("ROLE")
        )

    def _before(self, title: Node, tag: str) -> set[str]:
        return {span.value for span in self.tree.spans(tag) if span.start < title.start}

    def _other_talk(self, title: Node, facts: int, count: int) -> bool:
        """Most sentences could pass for a title and some stray words."""
        tree, line, made = self.tree, self.line, self._before(title, "MAKE")
        if count == 1 and self._in_the_cast(title):
            return True
        if not title.start and line.has(0, "EDIT") and line.has(1, "NAME"):
            return True  # "Give Odile Occult 2"
        named = self.words[title.start : title.end]
        if all(lexicon().is_a(word, "clerical", "small") and not word.capital for word in named):
            return True
        units = [self.vocabulary.units[node.value("UNIT")] for node in tree.nodes("gauge")]
        hurts = line.says("damage", "dmg") and any(not unit.track for unit in units)
        rolls = any(line.has(at, "CALL") for at in (title.start, *self.unread))
        return (
            (hurts and not (made and self._jargon))
            or (rolls and not self._jargon)
            or (self._names_another and not facts and not made)
        )

    def _in_the_cast(self, title: Node) -> bool:
        known = self.line.cells[title.start].get("NAME")
        if not known or self._before(title, "ROLE") or "new" in self._before(title, "MAKE"):
            return False
        longer = any(w.capital or w.kind == "number" for w in self.words[known.end : title.end])
        return not longer or bool(known.value.exact and not self.tree.span("ROLE", "MAKE"))

    @property
    def _names_another(self) -> bool:
        return any(self.line.has(at, "NAME") for at in self.unread)

    def _proper(self, title: Node) -> bool:
        capital = self.words[title.end - 1].capital or self.line.capital(title.start)
        return capital or bool(self.tree.span("CALLED"))

    def _makes(self, title: Node, facts: int, count: int) -> bool:
        """The plainer its words for making someone, the less else a line needs."""
        tree, made = self.tree, self._before(title, "MAKE")
        role, named = tree.span("ROLE"), self._proper(title)
        if tree.value("CALLED") == "played":
            return facts > 1
        if self._jargon:
            plainly = role and self.line.key(title.end) == "is" and role.start - title.end < 3
            return bool(tree.span("MAKE") or facts or (named and (plainly or not self.strays)))
        if "new" in made:
            brief = not self.strays and self.line.key(0) != "new"
            return bool(facts or count > 1 or (named and (tree.span("ROLE", "CALLED") or brief)))
        return self._ordered(title, facts, count) if made else self._stated(title, facts, count)

    def _ordered(self, title: Node, facts: int, count: int) -> bool:
        """With a verb before the name, as in "add three thugs"."""
        tree, strays, named = self.tree, self.strays, self._proper(title)
        verb = self.line.key(next(tree.spans("MAKE")).start)
        if not (named or facts) and lexicon().is_a(self.line.words[-1], "supplies", "money"):
            return False  # "add 2 litres of water"
        if not (named or count > 1 or tree.span("ROLE", "TEMPLATE")) and facts < 2:
            return bool(facts) and verb in ("add", "make") and not strays
        return bool(
            (facts and not self._acts(title))
            or (tree.span("ROLE") and named and len(strays) < 3)
            or (verb == "add" and (count > 1 or tree.span("CALLED")))
        )

    def _stated(self, title: Node, facts: int, count: int) -> bool:
        """With the name first, as in "Ogre, Melee 3, Athletics 2"."""
        role = self.tree.span("ROLE")
        plenty = facts > 1 or (facts == 1 and (count > 1 or role))
        if plenty and not (self._acts(title) or self._names_another):
            return True
        return bool(role and self._proper(title) and self.tree.span("MAKE") and not self.strays)

    def _acts(self, title: Node) -> bool:
        """Whether whoever it is does anything but arrive."""
        words = lexicon()
        strays = [
            word for word in self.strays if word.key not in ("got", "has") and not word.mended
        ]
        verbs = any(
            word.among(*words.verbs) and not words.is_a(word, "arriving") for word in strays
        )
        inside = self.words[title.start + 1 : title.end]
        return verbs or any(not word.capital and word.among(*_COUNTING) for word in inside)
