"""Whole-line orders: scenes, dice, house rules, notes and questions for the log."""

from collections.abc import Callable
from dataclasses import replace

from grammar.cast.people import People
from grammar.orders import house
from grammar.parsing.earley import Node, Span, parser
from grammar.parsing.tagged import Tagged
from grammar.text.lexicon import lexicon
from rules.core.actions import (
    Action,
    Choice,
    Choose,
    Conceal,
    Correct,
    Mend,
    Project,
    Recall,
    Scene,
    Turn,
)
from rules.core.characters import Who
from rules.core.edits import Keep
from rules.core.refusal import Refusal

_UNSEARCHED = {
    *("see", "meet", "mention", "hear", "talk", "find"),
    *("last", "first", "ever", "happen", "go", "get"),
}


def parse(tagged: Tagged) -> Node | None:
    tree = parser("orders/whole_lines").parse(tagged.cells)
    return tree and tree.node()


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] in "\"'“‘" and text[-1] in "\"'”’" else text


class Orders:
    """A method for each of the grammar's rules. One that gives nothing leaves the line as talk."""

    def __init__(self, tagged: Tagged, people: People) -> None:
        self.tagged, self.people = tagged, people
        self.scope, self.state = people.scope, people.state

    def of(self, node: Node) -> list[Action]:
        if node.name in house.RULES:
            rule = house.RULES[node.name](node, self.tagged, self.scope)
            return [rule] if rule else []
        if node.name == "jot":
            owners = self.people.all(node.spans("NAME"), "anyone")
            return [Keep(node.value("JOT"), who, self._rest(node)) for who in owners]
        read: Callable[[Node], Action | None] = getattr(self, f"_{node.name}")
        action = read(node)
        if isinstance(action, Mend) and action.line and action.new.lower().startswith("secret:"):
            words = action.new.partition(":")[2].strip()
            return [replace(action, new=words), Conceal(line=action.line)]
        return [action] if action else []

    def _rest(self, node: Node) -> str:
        rest = node.span("REST")
        return self.tagged.rest(rest.start).lstrip(":,-–— ") if rest else ""

    def _who(self, span: Span | None) -> Who:
        assert span
        return self.people.all([span], "anyone")[0]

    def _scene(self, node: Node) -> Action | None:
        head, number, rest = next(node.spans()), node.span("NUMBER"), node.span("REST")
        title = unquoted(self._rest(node).rstrip("."))
        parted = rest and (
            rest.start > (number or head).end or "JOINT" in self.tagged.cells[rest.start]
        )
        if head.value == "numbered":
            return Scene("start", title) if number and (parted or not rest) else None
        stage = self.people.state.stage
        if number and head.value == "session" and number.value == stage.session and not stage.ended:
            if not title:
                raise Refusal(f"Session {stage.session} is already under way, so just play on.")
            return Scene("name_session", title)
        if number and head.value == "start" and not parted:
            title = self.tagged.rest(number.start).lstrip(":, ")
        if (
            head.value == "session"
            and rest
            and self.tagged.words[head.start].key == "next"
            and self.tagged.words[rest.start - 1].key != ":"
        ):
            return None
        return Scene(head.value, title) if title or not head.value.startswith("name") else None

    def _roster(self, node: Node) -> Action | None:
        named = self.people.all(node.spans("NAME", "PRONOUN", "STRANGER"), "doer")
        return Turn("order", tuple(named)) if named else None

    def _pick(self, node: Node) -> Action | None:
        table, number = node.value("ENTRY"), node.value("NUMBER")
        if table not in self.scope.wording.vocabulary.tables or not self.people.last:
            return None
        rest, options = node.span("REST"), self.scope.wording.vocabulary.options
        named = self.tagged.cells[rest.start].get("OPTION") if rest else None
        if named and options[named.value].key == table:
            return self._picked(Choice(table, number=options[named.value].number))
        who = self._who(node.span("NAME")) if node.span("NAME") else None
        choice = Choice(
            table, who, node.value("SKILL"), node.value("MOVE"), number, self._rest(node)
        )
        return self._picked(choice)

    def _picked(self, choice: Choice) -> Action:
        table, number = choice.key, choice.number
        offers = (
            o for o in self.state.stage.offers if (o.choice.key, o.choice.number) == (table, number)
        )
        if offer := next(offers, None):
            return Choose(offer.owner, choice)
        deed = next(deed for deed in self.state.talk.deeds if deed.action is self.people.last)
        return Correct(deed.step, deed.action.choosing(choice))

    def _thing(self, node: Node) -> str:
        thing = node.node("thing")
        assert thing
        start = thing.start + (
            "DET" in self.tagged.cells[thing.start] and thing.end > thing.start + 1
        )
        return self.tagged.text(start, thing.end)

    def _gear(self, node: Node) -> Action | None:
        if (gear := node.span("GEAR")) and self.tagged.has(gear.start, "SORT"):
            return None  # it is one of this game's kinds of trait
        dropped = node.value("CARRY") == "drop"
        owner = self._who(node.span("NAME", "OWN", "PRONOUN"))
        return Keep("drop" if dropped else "carry", owner, self._thing(node))

    def _gained(self, node: Node) -> Action | None:
        return self._gear(node) if self._portable(node) else None

    def _portable(self, node: Node) -> bool:
        thing = node.nodes("thing")[0]
        last, is_a = self.tagged.words[thing.end - 1], lexicon().is_a
        return thing.end - thing.start < 5 and is_a(last, "loot") and not is_a(last, "gun", "blade")

    def _moved(self, node: Node) -> Action | None:
        """Only what is on a sheet already: the rest is narration."""
        giver, *others = (self.people.known([span], "anyone") for span in node.spans("NAME"))
        taker = next(iter(others[0]), None) if others else None
        thing, verb = self._thing(node).casefold(), node.value("CARRY")
        counted = any(self.tagged.has(at, "UNIT") for at in range(node.start, node.end))
        if verb == "carry" or counted or (verb == "hand") != bool(taker):
            return None
        weapons = self.state[giver[0]].all_of("weapon") if giver and taker else ()
        arms = [one.name for one in weapons if thing in one.name.casefold()]
        owned = giver and any(thing in one.casefold() for one in self.state[giver[0]].belongings)
        if (arms or owned) and len(thing) > 2:
            return Keep("drop", giver[0], arms[0] if arms else thing, taker)
        if taker and self.state[taker].pc and not owned and self._portable(node):
            return Keep("carry", taker, self._thing(node))
        return None

    def _recap(self, node: Node) -> Action | None:
        now = self.state.stage.session
        session = {"last": max(1, now - 1), "this": now, "numbered": node.value("NUMBER")}
        return Recall("recap", session=session.get(node.value("WHEN")))

    def _search(self, node: Node) -> Action | None:
        kind, rest = node.value("SEARCH"), next(node.spans("REST"))
        cells, words = self.tagged.cells, self.tagged.words
        acts = cells[rest.start].keys() & {"DET", "PREP", "PRONOUN", "CALL", "DC"}
        if kind == "bare" and (acts or (self.scope.solo and words[rest.start - 1].key == "for")):
            return None
        names, said = self._sought(rest.start, asked=kind != "bare")
        if kind == "history":
            if names and set(map(str.lower, said)) <= {"done", "been", "doing", "again", "lately"}:
                return Recall("history", about=tuple(names[:1]))
            if self.scope.solo or not any(word.key == "happened" for word in words[: rest.start]):
                return None
        if not (names or said):
            return None
        return Recall(kind if kind in ("last", "first") else "search", tuple(said), tuple(names))

    def _sought(self, at: int, *, asked: bool) -> tuple[list[Who], list[str]]:
        """The people and the words to look for. A question's own verbs are not among them."""
        cells, words = self.tagged.cells, self.tagged.words
        names, said = list[Who](), list[str]()
        while at < len(words):
            if (name := cells[at].get("NAME")) and (known := self.people.known([name], "anyone")):
                names += known
                at = name.end
                continue
            filler = lexicon().is_a(words[at], "small") or (asked and words[at].among(*_UNSEARCHED))
            if words[at].kind != "mark" and not filler:
                said.append(unquoted(words[at].text))
            at += 1
        return names, said

    def _secrets(self, node: Node) -> Action | None:
        return Recall("secrets")

    def _conceal(self, node: Node) -> Action | None:
        return Conceal(node.value("CONCEAL", "STANDING") == "secret", node.value("NUMBER"))

    def _screen(self, node: Node) -> Action | None:
        if name := node.span("NAME"):
            return Project("remove", self._who(name).name)
        said = [one for one in (node.value("SCREEN_VERB"), node.value("SCREEN_HOW")) if one]
        what = next((one for one in said if one != "show"), "show")
        # In the fiction, too, a screen is opened and put up.
        of_play = node.value("SCREEN") == "players" or what not in ("show", "off")
        return Project(what) if of_play or self.tagged.key(0) in ("show", "screen") else None

    def _history(self, node: Node) -> Action | None:
        return Recall("history", about=(self._who(node.span("NAME")),))

    def _why(self, node: Node) -> Action | None:
        unit = self.scope.wording.vocabulary.units.get(node.value("UNIT"))
        who = self.people.known(node.spans("NAME", "OWN", "PRONOUN"), "anyone")
        if not who or node.value("PRONOUN") == "you":
            return None
        return Recall("why", about=(who[0],), number=unit.track if unit else node.value("SKILL"))

    def _mend(self, node: Node) -> Action | None:
        line, said = node.value("NUMBER"), node.nodes("wording")
        if not said:
            return Mend("", self._rest(node), line)
        plainly = self.tagged.words[node.start].key in ("typo", "replace", "fix") or line
        if not (plainly or all(one.span("QUOTE") for one in said)):
            return None
        old, new = (unquoted(self.tagged.text(one.start, one.end)) for one in said)
        return replace(Mend(old, new), line=line)
