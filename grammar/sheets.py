"""Lines that make a character, name one, or change a sheet."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from grammar import english
from grammar.facts import FACTS, Facts, heading
from grammar.lexicon import lexicon
from grammar.parsing import Node, Span, parser
from grammar.people import People
from grammar.reading import Question, Unclear
from grammar.tagging import Tagged
from grammar.words import Word, titled
from rules.core import casting
from rules.core.actions import Action
from rules.core.characters import Who
from rules.core.edits import Change, Create, Edit, Guide

_STARTS = ("creation", "naming", "editing")
_EVIDENCE = (
    "SKILL",
    "RATED",
    "UNIT",
    "SORT",
    "TRAIT",
    "DICE",
    "ROLE",
    "TEMPLATE",
    "FLAG",
    "DC",
    "CODE",
    "STATIC",
)
HIGHEST_LOOSE_RATING = 8  # above it, a number after a skill is a difficulty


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


class Sheets:
    def __init__(self, tagged: Tagged, people: People) -> None:
        self.tagged, self.people = tagged, people
        self.scope, self.state = people.scope, people.state
        self.tags = {span.tag for span in tagged.every}
        self.facts = Facts(tagged, people.scope)
        self.anyway = tagged.marked("anyway")
        self.ignored: list[str] = []

    def read(self) -> list[Action]:
        tags, cells = self.tags, self.tagged.cells
        opens = any(cell.keys() & {"MAKE", "GUIDE", "ROLE", "CALLED"} for cell in cells[:4])
        evident = not tags.isdisjoint(_EVIDENCE)
        known_first = ("NAME" in cells[0] and not tags & {"MAKE"}) or (
            "PRONOUN" in cells[0] and not opens
        )
        tries = (
            ("creation", self._creation, (opens or evident) and not known_first),
            ("naming", self._naming, bool(tags & {"RENAME", "NAMED", "NICKNAME", "ME"})),
            (
                "editing",
                self._editing,
                (evident or "PRONOUNS" in tags or "GENDER" in tags) and not self._rolls(),
            ),
        )
        for start, read, worth_trying in tries:
            tree = parser("sheet", _STARTS).parse(cells, start) if worth_trying else None
            if tree and (actions := read(tree)):
                return actions
        return []

    def _rolls(self) -> bool:
        cells = self.tagged.cells
        counts = (
            len(cells) > 1
            and self.tagged.words[-1].key in ("damage", "dmg")
            and "DICE" not in self.tags
        )
        counts = counts and not self.tagged.words[-1].capital
        if counts or not self.tags & {"NAME", "PRONOUN", "OWN", "STRANGER", "TRAIT"}:
            return True
        edits = (
            any(word.key == "->" for word in self.tagged.words)
            or self.tags & {"GENDERS", "EDIT", "POSS", "SORT", "PRONOUNS"}
            or len(self.tagged.spans("SKILL")) > 1
        )
        return (
            not edits
            or self.tagged.marked("compel", "odds")
            or any(
                "CALL" in cell and not self.tagged.words[at].capital and "SORT" not in self.tags
                for at, cell in enumerate(cells)
            )
        )

    def _strays(self, tree: Node) -> list[Word]:
        words = [self.tagged.words[node.start] for node in tree.nodes("stray")]
        return [
            word
            for word in words
            if word.kind != "mark" and not lexicon().is_a(word, "small", "clerical")
        ]

    def _plain(self, tree: Node) -> list[Change]:
        """What single tags say: a pronoun, a template, a side."""
        changes = []
        own = [child for child in tree.children if isinstance(child, Span)]
        for span in own + [span for node in tree.nodes("gender") for span in node.spans()]:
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

    def _creation(self, tree: Node) -> list[Action]:
        roles = {span.value for span in tree.spans("ROLE")}
        roles |= {"pc"} if tree.value("CALLED") == "played" else set()
        made = {span.value for span in tree.spans("MAKE")}
        title = tree.node("title")
        if not title:
            return [Guide()] if "pc" in roles or tree.span("GUIDE") else []
        counted = tree.node("count", "count_after")
        count = int(counted.value("NUMBER", "GROUP")) if counted else 1
        facts = [change for node in tree.nodes(*FACTS) for change in self.facts.of(node, "new")]
        plain, strays = self._plain(tree), self._strays(tree)
        if not self._makes(
            tree,
            title,
            sum(not c.trait for c in facts) + sum(c.op == "template" for c in plain),
            count,
        ):
            return []
        name = heading(self.tagged, title)
        if count > 1 and counted and counted.name == "count":
            *front, last = (name.rstrip("0123456789 ") or name).split()
            single = english.singular(last.lower())
            name = " ".join([*front, last[0] + single[1:]])
        facts += self._new_skills(tree, title)
        second = next(
            (s.start for s in tree.spans("JOINT") if s.start >= title.end and self._another(s.end)),
            None,
        )
        if second is not None and count > 1:
            # One line makes one kind of character; the rest is shown as ignored.
            self.ignored.append(self.tagged.rest(second + 1))
            later = [span.value for span in tree.spans("TEMPLATE") if span.start > second]
            plain = [change for change in plain if change.name not in later]
        tracks = [
            unit.track
            for unit in self.scope.wording.vocabulary.units.values()
            if unit.track and not unit.points
        ]
        sizes = [span.value for node in tree.nodes("sizes") for span in node.spans("NUMBER")]
        facts += [Change("most", track, size) for track, size in zip(tracks, sizes, strict=False)]
        aliases = [
            Change("alias", heading(self.tagged, one.nodes()[0])) for one in tree.nodes("also")
        ]
        numbers = [
            word.text
            for word in strays
            if word.kind in ("number", "dice")
            and word.start > self.tagged.words[title.end - 1].start
        ]
        self.ignored += numbers if not self.scope.wording.vocabulary.open_skills else []
        firsts = list(
            {change.op: change for change in reversed(plain) if change.op == "pronoun"}.values()
        )
        changes = (*firsts, *(c for c in plain if c.op != "pronoun"), *facts, *aliases)
        pc = "pc" in roles and "npc" not in roles and (bool(made) or not self.tagged.marked("past"))
        return [unless_taken(Create(titled(name), pc, count, changes, self.anyway), self.people)]

    def _makes(self, tree: Node, title: Node, facts: int, count: int) -> bool:
        """Whether this is truly a creation: most sentences could pass for a title and strays."""
        words, strays = self.tagged.words, self._strays(tree)
        made = {span.value for span in tree.spans("MAKE") if span.start < title.start}
        jargon = any(
            words[span.start].key in ("pc", "npc", "pcs", "npcs")
            or (span.end > span.start + 1 and span.value == "pc")
            for span in tree.spans("ROLE")
        )
        named = (
            words[title.end - 1].capital
            or (words[title.start].capital and title.start > 0)
            or bool(tree.span("CALLED"))
        )
        known = self.tagged.cells[title.start].get("NAME")
        if (
            known
            and count == 1
            and not any(w.capital or w.kind == "number" for w in words[known.end : title.end])
        ) or (known and count == 1 and known.value.exact and not tree.span("ROLE", "MAKE")):
            before = [span for span in tree.spans("ROLE", "MAKE") if span.start < title.start]
            if not any(span.tag == "ROLE" or span.value == "new" for span in before):
                return False
        if any(
            node.name == "gauge"
            and not self.scope.wording.vocabulary.units[node.value("UNIT")].track
            for node in tree.nodes()
        ) and not (made and jargon):
            if any(words[at].key in ("damage", "dmg") for at in range(len(words))):
                return False
        if (
            any("CALL" in self.tagged.cells[node.start] for node in [title, *tree.nodes("stray")])
            and not jargon
        ):
            return False
        known_too = any("NAME" in self.tagged.cells[node.start] for node in tree.nodes("stray"))
        if known_too and not facts and not made:
            return False
        if tree.value("CALLED") == "played":
            return facts > 1
        if jargon:
            return bool(made or tree.span("MAKE") or facts or (named and not strays))
        if "new" in made:
            return bool(
                facts
                or ((tree.span("ROLE") or tree.span("CALLED")) and named)
                or count > 1
                or (named and not strays and words[0].key != "new")
            )
        verbs = [
            word
            for word in strays
            if word.lemmas.keys() & lexicon().verbs.keys() and not lexicon().is_a(word, "arriving")
        ]
        verbs += [
            word
            for word in words[title.start + 1 : title.end]
            if not word.capital
            and word.lemmas.keys()
            & {"take", "get", "lose", "suffer", "heal", "recover", "gain", "eat"}
        ]
        if made and not (named or count > 1 or tree.span("ROLE", "TEMPLATE")) and facts < 2:
            return (
                bool(facts)
                and words[next(tree.spans("MAKE")).start].key in ("add", "make")
                and not strays
            )
        if made:
            adds = words[next(tree.spans("MAKE")).start].key == "add"
            return bool(
                (facts and not verbs)
                or (tree.span("ROLE") and named and len(strays) < 3)
                or (adds and (count > 1 or tree.span("CALLED")))
            )
        roled = bool(tree.span("ROLE")) and named and bool(tree.span("MAKE")) and not strays
        return roled or (
            not verbs
            and (facts > 1 or (facts == 1 and (count > 1 or bool(tree.span("ROLE")))))
            and not any("NAME" in self.tagged.cells[n.start] for n in tree.nodes("stray"))
        )

    def _another(self, at: int) -> bool:
        return (
            at < len(self.tagged.cells)
            and "ONE" in self.tagged.cells[at]
            and self.tagged.words[at - 1].key == "and"
        )

    def _new_skills(self, tree: Node, after: Node | None) -> list[Change]:
        """ "Sailing 2": a skill that the campaign does not have yet."""
        strays = [
            self.tagged.words[node.start]
            for node in tree.nodes("stray")
            if not after or node.start >= after.end
        ]
        pairs = [
            (a, b)
            for a, b in itertools.pairwise(strays)
            if b.kind == "number" and a.capital and b.start - a.end == 1
        ]
        opened = self.scope.wording.vocabulary.open_skills
        return [
            Change("number", a.text, b.number)
            for a, b in pairs
            if opened and b.number <= HIGHEST_LOOSE_RATING
        ]

    def _naming(self, tree: Node) -> list[Action]:
        node = tree.nodes()[0]
        span, said = node.span("NAME", "PRONOUN"), node.node("new_name")
        assert span
        if not said:
            return [Edit(who, (Change("me"),)) for who in self.people.all([span], "anyone")[:1]]
        words = self.tagged.words[said.start : said.end]
        name = self.tagged.text(said.start, said.end).strip("\"'“”‘’ ")
        plainly = (
            node.value("RENAME") == "plain"
            or node.span("NICKNAME")
            or node.value("NAMED") == "alias"
        )
        proper = words[0].kind == "quote" or (
            words[-1].capital
            and not any(
                self.tagged.cells[at].keys() & {"ROLE", "TEMPLATE", "SKILL", "TRAIT"}
                for at in range(said.start, said.end)
            )
        )
        worded = any(
            w.key in ("called", "named", "name", "renamed") for w in self.tagged.words[: said.start]
        )
        rambling = len(words) > 6 or any(w.key in ("and", "but", "because") for w in words)
        if (
            rambling
            or not (plainly or proper or (worded and len(words) < 4))
            or (span.tag != "NAME" and not ((plainly and proper) or worded))
        ):
            return []
        who = self.people.all([span], "anyone")[0]
        if trait := node.value("TRAIT"):
            old = next((t for owner, t in trait.traits if owner == who.id), trait.traits[0][1])
            renamed = name if old.kind == "weapon" else titled(name)
            return (
                [Edit(who, (Change("rename_trait", renamed, trait=old),))]
                if plainly or proper
                else []
            )
        calls = node.value("RENAME") == "loose" and any(
            word.key == "call" for word in self.tagged.words[: span.start]
        )
        if (node.name == "renamed" and not calls) or node.value("NAMED") == "rename":
            return [Edit(who, (Change("rename", titled(name)),))]
        return [Edit(who, (Change("alias", name.removeprefix("the ")),))]

    def _editing(self, tree: Node) -> list[Action]:
        inner = [who for fact in tree.nodes(*FACTS) for who in fact.nodes("who")]
        named = [node for node in [*tree.nodes("who"), *inner] if node.value("PRONOUN") != "it"]
        named.sort(
            key=lambda node: not node.span("NAME", "STRANGER") and node.value("PRONOUN") != "party"
        )
        if not named and (owners := self._owner_of_trait(tree)):
            return self._edits(tree, owners, [])
        if not named or not self._edits_sheet(tree, named):
            return []
        proper = [node for node in named if node.span("NAME")]
        together = [
            node
            for node in proper
            if node is proper[0] or self.tagged.words[node.start - 1].key in ("and", ",")
        ]
        spans = [next(node.spans()) for node in together or named[:1]]
        if not self._changes(tree, None):
            return []
        return self._edits(tree, self.people.all(spans, "anyone"), together)

    def _owner_of_trait(self, tree: Node) -> list[Who]:
        """ "Crack Shot is now 3"."""
        known = tree.node("known")
        stated = (
            known
            and (known.node("worth") or known.span("DICE"))
            and tree.span("EDIT")
            and not known.span("SIGN")
        )
        owners = (
            {owner for owner, _ in known.value("TRAIT").traits}
            if known and stated and not self._strays(tree)
            else set()
        )
        return (
            [self.state.cast[owners.pop()].who] if len(owners) == 1 and None not in owners else []
        )

    def _edits(self, tree: Node, targets: Sequence[Who], named: Sequence[Node]) -> list[Action]:
        unread = [
            node.start
            for node in tree.nodes("stray")
            if self.tagged.words[node.start - 1].key == "for"
        ]
        self.ignored += [
            self.tagged.rest(start - 1)
            for start in unread[:1]
            if tree.span("SORT") and not tree.span("SKILL")
        ]
        edits = [Edit(who, tuple(self._changes(tree, who.id)), self.anyway) for who in targets]
        return [edit for edit in edits if edit.changes]

    def _edits_sheet(self, tree: Node, named: Sequence[Node]) -> bool:
        """A reason may follow the change, but any other verb makes the line talk."""
        facts = tree.nodes(*FACTS, "gender") or [node for node in named if node.start][-1:] or named
        words, first = self.tagged.words, facts[0].start
        verbs = [span.start for span in tree.spans("EDIT") if span.start <= first]
        begins = verbs[-1] if verbs else named[0].start
        joints = [span.start for span in tree.spans("JOINT") if span.start < min(first, begins)]
        opening = words[max(joints)].start if joints else -1
        if (
            words[0].key in ("after", "with", "thanks", "since", "for", "from")
            and named[0].start < first
        ):
            opening = max(opening, words[named[0].start].start)
        early = [w for w in self._strays(tree) if opening < w.start < words[first].start]
        late = [w for w in self._strays(tree) if w.start > words[first].start]
        deeds = [
            w
            for w in late
            if "s" in w.lemmas.values()
            and any(
                m.startswith(("melee", "ranged", "attack"))
                for lemma in w.lemmas
                for _, m, _ in lexicon().verbs.get(lemma, ())
            )
        ]
        firm = any(
            node.span("SORT", "GENDERS")
            or (node.span("TRAIT") and node.span("DICE", "NUMBER") and node.span("EDIT"))
            for node in facts
        )
        denied = (
            any(word.key in ("not", "never", "if", "would") for word in words[:first])
            and tree.value("EDIT") != "lose"
        )
        others = [
            n
            for n in named[1:]
            if n.value("PRONOUN") == "i" and named[0].span("NAME") and words[n.start].key == "me"
        ]
        return not (
            denied
            or others
            or (
                any(
                    s.value in ("past", "future") and s.start < first
                    for s in self.tagged.spans("MARK")
                )
                and not firm
            )
            or len(early) > firm * 2
            or (deeds and not firm)
            or len(late) > 8
        )

    def _changes(self, tree: Node, owner: str | None) -> list[Change]:
        verbs = list(tree.spans("EDIT"))
        owns = any(node.span("POSS", "OWN") for node in tree.nodes("who"))
        changes: list[Change] = []
        several = len(tree.nodes("rating", "backward", "gauge")) > 1
        for node in tree.nodes(*FACTS):
            before = [span for span in verbs if span.start < node.end]
            said = before[-1] if before else next(iter(verbs), None)
            verb = said.value if said else ""
            if (
                any(span.value in ("lose", "raise", "lower") for span in before[-2:])
                and verb == "set"
                and len(before) > 1
            ):
                verb = before[-2].value
            owned = node.value("TRAIT") if node.name == "known" else None
            if owned and not owned.whole and owner and all(o != owner for o, _ in owned.traits):
                continue
            if node.name == "known" and not (node.node("worth") or node.span("DICE")):
                lost = any(
                    span.value == "lose" and span.start >= node.end and span.end > span.start + 1
                    for span in verbs
                )
                keys = [word.key for word in self.tagged.words[node.end :]]
                verb = (
                    "lose"
                    if lost or keys[:1] == ["off"] or (keys[:1] == ["from"] and "sheet" in keys)
                    else verb
                )
            if self._states(node, said, verb, owns=owns, several=several):
                changes += self.facts.of(node, verb or "have", owner)
        changes += self._new_skills(tree, None) if verbs and verbs[0].value == "have" else []
        if verbs and verbs[0].value == "lose" and not changes:
            changes += [
                Change("lose", s.value)
                for s in self.tagged.spans("SKILL")
                if self.tagged.words[s.start].capital and len(self._strays(tree)) == 1
            ]
        last = self.tagged.words[-3:]
        if self._strays(tree) and last[-1].key == "now" and last[-2].key in ("pc", "npc"):
            changes.append(Change("flag", "pc", int(last[-2].key == "pc")))
        if self._strays(tree) and tree.span("GENDERS"):
            changes += [Change("pronoun", tree.value("GENDERS"))]
        listed = self.scope.wording.vocabulary.catalogue
        sound = [
            c
            for c in changes
            if not (c.trait and c.trait.kind in listed.values() and c.trait.name not in listed)
        ]
        changes = sound if any(change.trait for change in sound) else changes
        if not self._strays(tree) and (
            changes
            or tree.node("gender")
            or tree.span("FLAG")
            or any(v.value == "set" for v in verbs)
        ):
            roles = [
                span
                for span in tree.spans("ROLE")
                if span.value != "ally"
                and self.tagged.words[span.start].key in ("pc", "npc", "player")
            ]
            changes += [Change("flag", "pc", int(span.value == "pc")) for span in roles[-1:]]
            changes = [change for change in self._plain(tree) if change.name != "hidden"] + changes
        return changes

    def _states(
        self, node: Node, said: Span | None, verb: str, *, owns: bool, several: bool
    ) -> bool:
        """Whether a fact is a statement about the sheet, and not a roll or a count."""
        word = self.tagged.words[said.start] if said else None
        key, links = word.key if word else "", {span.value for span in node.spans("LINK")}
        if node.name in ("ratings", "moved") or (
            node.name == "rating" and len(list(node.spans("NUMBER"))) > 1
        ):
            return bool(verb) or "to" in links
        if node.name == "backward" and any(
            "UNIT" in cell for cell in self.tagged.cells[node.start : node.end + 1]
        ):
            return False
        if node.name in ("rating", "backward"):
            low = (node.value("NUMBER") or 1) <= HIGHEST_LOOSE_RATING
            return (
                (
                    owns
                    or (verb in ("set", "raise", "lower", "have") and key not in ("does", "make"))
                )
                or (low and (several or verb in ("gain", "lose") or key == "make"))
                or bool(node.span("RATED"))
            )
        if node.name == "shifted" and not (node.span("NUMBER", "ONE") or owns):
            return False
        if node.name == "shifted":
            return (
                verb in ("gain", "raise", "lower", "lose")
                and not any(w.key in ("roll", "next", "forward") for w in self.tagged.words)
            ) or owns
        if node.name == "gauge":
            unit = self.scope.wording.vocabulary.units[node.value("UNIT")]
            harmed = any(
                self.tagged.words[at].key in ("damage", "dmg") for at in range(node.start, node.end)
            )
            stated = (
                verb in ("set", "have")
                and key not in ("does", "deals")
                and not (
                    key == "put"
                    and "to" not in links
                    and "at" not in [w.key for w in self.tagged.words]
                )
            )
            moved = verb in ("raise", "lower") and (
                self.tagged.words[node.start - 1].key == "to" or "to" in links
            )
            sized = bool(node.span("MOST", "SLASH")) or (
                several and verb == "gain" and key == "give" and not unit.points
            )
            return not harmed and (
                stated
                or moved
                or sized
                or (several and not verb)
                or (owns and not verb and not node.span("SIGN"))
            )
        if node.name == "static":
            return (
                verb in ("set", "have", "raise", "lower")
                and not any(
                    c.get("DC") and c["DC"].value != "named"
                    for c in self.tagged.cells[node.start : node.end]
                )
            ) or bool(node.span("STATIC"))
        if node.name == "known":
            owned = node.value("TRAIT")
            listed = any(owner is None for owner, _ in owned.traits)
            rated = bool(
                node.node("worth")
                or node.span("DICE")
                or node.span("TAG")
                or (node.node("applies") and node.span("FOR"))
            ) and not node.span("SIGN")
            weapon = owned.traits[0][1].kind == "weapon"
            if verb == "lose":
                return not (weapon and key in ("drop", "cut"))
            return (
                (
                    listed
                    and (verb in ("have", "gain") or (verb == "set" and "SORT" in self.tags))
                    and owned.whole
                )
                or (rated and (owns or bool(verb)))
                or (verb in ("raise", "lower") and not weapon)
                or bool(node.span("SORT") and verb in ("have", "gain"))
            )
        if node.name == "weapon":
            named = node.node("heading")
            assert named
            armed = any(
                lexicon().is_a(w, "gun", "blade", "club", "fist")
                for w in self.tagged.words[named.start : named.end]
            )
            return bool(node.span("SORT", "TAG")) or (
                bool(verb)
                and (
                    armed
                    or (
                        verb == "have"
                        or (
                            key not in ("takes", "take", "gets", "does", "deals")
                            and not node.span("UNIT")
                        )
                    )
                )
            )
        return bool(verb or node.node("worth"))
