"""What a parsed sheet line states, as changes: ratings, tracks and traits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grammar.amounts import dice
from grammar.cast.scope import Scope
from grammar.parsing.earley import Node
from grammar.parsing.tagged import Tagged
from grammar.text.lexicon import lexicon
from grammar.text.words import Word, titled
from rules.core.characters import Trait
from rules.core.dice import Pool
from rules.core.edits import Change

_LONGEST_SITUATION = 4
_LEADING = ("a", "an", "the", "his", "her", "their", "my", "new")
FACTS = (
    *("rating", "ratings", "moved", "backward", "shifted", "gauge", "static"),
    *("trait", "trait_after", "unsorted", "filed", "swapped", "weapon", "known"),
)


def heading(tagged: Tagged, node: Node) -> str:
    """A new name without the small words around it. Where some words have capitals, only those."""
    start, end, words = node.start, node.end, tagged.words
    if words[start].kind == "quote":
        return words[start].text.strip("\"'“”‘’ ")
    start, end = _capitalised(words, start, end)
    while start < end - 1 and words[start].key in _LEADING and not (words[start].capital and start):
        start += 1
    while (
        end - 1 > start and lexicon().is_a(words[end - 1], "small") and not words[end - 1].capital
    ):
        end -= 1
    return tagged.text(start, end)


def _capitalised(words: Sequence[Word], start: int, end: int) -> tuple[int, int]:
    capitals = [at for at in range(start, end) if words[at].capital and at]
    led = lexicon().is_a(words[start], "small") or not words[start].capital
    if capitals and led and not (start == 0 and words[0].capital):
        start = capitals[0]
    if capitals or words[start].capital:
        last = max([start, *capitals])
        end = end if words[end - 1].kind == "number" and last == end - 2 else last + 1
    return start, end


class Facts:
    def __init__(self, tagged: Tagged, scope: Scope) -> None:
        self.tagged, self.words = tagged, scope.wording.vocabulary
        self.kind: str | None = None  # of the last trait, for the rest of a list
        self.situations: list[str] = []

    def of(self, node: Node, verb: str, owner: str | None = None) -> Iterator[Change]:
        """`verb` is the EDIT in force; one inside the node overrides it."""
        verb = node.value("EDIT") if node.value("EDIT") in ("raise", "lower") else verb
        verb = "lower" if node.value("PREP") == "from" and node.name == "backward" else verb
        match node.name:
            case "rating" | "backward" | "shifted":
                yield self._number(node, verb)
            case "moved":
                for span, sign in zip(node.spans("SKILL"), (-1, 1), strict=False):
                    yield Change("shift", span.value, sign * (node.value("NUMBER") or 1))
            case "ratings":
                yield from (
                    Change("number", span.value, node.value("NUMBER"))
                    for span in node.spans("SKILL")
                )
            case "gauge":
                yield from self._gauge(node, verb)
            case "static" if self.words.static:
                yield Change("number", self.words.static, node.value("NUMBER", "LEVEL"))
            case "known":
                yield self._known(node, verb, owner)
            case "weapon":
                yield Change("gain", trait=self._weapon(node))
            case "filed" if node.span("DICE"):
                yield Change("gain", trait=self._weapon(node))
            case "swapped":
                yield from self._swapped(node, owner)
            case "trait" | "trait_after" | "unsorted" | "filed" if node.value("SORT") or self.kind:
                trait = self._trait(node, owner)
                for name in self._each(node, trait.name):
                    yield Change(
                        "lose" if verb == "lose" else "gain", trait=replace(trait, name=name)
                    )

    def _each(self, node: Node, names: str) -> list[str]:
        """After "the aspects", an "and" parts two names."""
        sort = node.span("SORT")
        several = sort and self.tagged.key(sort.end - 1) == f"{sort.value}s"
        quoted = [word.text[1:-1] for word in self.tagged.words if word.kind == "quote"]
        return (quoted or names.split(" and ")) if several else [names]

    def _swapped(self, node: Node, owner: str | None) -> Iterator[Change]:
        traits = node.value("TRAIT").traits
        old = next((trait for whose, trait in traits if whose == owner), traits[0][1])
        self.kind = old.kind
        new = self._trait(node, owner)
        yield Change("lose", trait=old)
        yield Change("gain", trait=replace(new, value=new.value or old.value))

    def _number(self, node: Node, verb: str) -> Change:
        name, numbers = node.value("SKILL", "RATED"), [span.value for span in node.spans("NUMBER")]
        name = name.rpartition("+")[2]  # "Brawl" is rolled as Strength+Fight, and rates Fight
        number, links = numbers[-1] if numbers else 1, {span.value for span in node.spans("LINK")}
        if sign := node.value("SIGN"):
            return Change("shift" if verb != "new" else "number", name, int(sign) * number)
        direction = -1 if verb in ("lower", "lose") else 1
        counted = (
            node.name == "backward"
            and verb in ("gain", "lose", "raise", "lower")
            and node.span("WORTH", "RATED", "MORE")
        )
        reaches = "to" in links or self.tagged.key(node.start - 1) == "to"
        moved = verb in ("raise", "lower") and not reaches and len(numbers) < 2
        if "by" in links or counted or moved or not numbers:
            return Change("shift", name, direction * number)
        return Change("number", name, number)

    def _gauge(self, node: Node, verb: str) -> Iterator[Change]:
        units = self.words.units
        unit = units[node.value("UNIT")]
        track = unit.track or next(
            one.track for one in units.values() if one.track and not one.points
        )
        assert track
        numbers = [span.value for span in node.spans("NUMBER")] or [0]
        if len(numbers) == 2:
            yield Change("most", track, numbers[1])
            yield Change("track", track, numbers[0])
            return
        number = int(node.value("SIGN") or 1) * numbers[0]
        if node.span("MOST"):
            yield Change("most", track, number)
        else:
            whole = verb in ("new", "have", "gain") and not node.span("LEFT") and not unit.points
            yield Change("size" if whole else "track", track, number)

    def _applies(self, node: Node) -> tuple[str, ...]:
        if self.words.situations and (listed_all := self._situations(node)):
            return listed_all
        listed = node.node("applies")
        return tuple(span.value for span in listed.spans("SKILL", "MOVE")) if listed else ()

    def _situations(self, node: Node) -> tuple[str, ...]:
        """A list that closes the line may hold a few words, such as "at sea", beside skills."""
        line, named = self.tagged, node.node("heading", "worth")
        after = range(named.end if named else node.end, min(node.end + 1, len(line.words)))
        start = next((at + 1 for at in after if line.key(at) == "for"), None)
        if start is None:
            return ()
        last = len(line.words) - (line.key(len(line.words) - 1) == ".")
        cuts = [at for at in range(start, last) if line.key(at) in (",", "and", "or", "/")]
        found = []
        for first, end in zip([start, *(at + 1 for at in cuts)], [*cuts, last], strict=True):
            skill = line.cells[first].get("SKILL") if first < end else None
            if skill and skill.end == end:
                found.append(skill.value)
            elif end - first > _LONGEST_SITUATION or any(
                map(self._no_situation, range(first, end))
            ):
                return ()
            elif first < end:
                found.append(line.text(first, end))
        self.situations = [one for one in found if one not in self.words.skills]
        return tuple(found)

    def _no_situation(self, at: int) -> bool:
        line = self.tagged
        tags = ("SKILL", "NAME", "PRONOUN", "SORT", "NUMBER", "DICE", "FILLER", "MARK", "GENDER")
        return line.breaks(at) or line.has(at, *tags) or line.key(at) in ("is", "'s")

    def _worth(self, node: Node) -> int | None:
        worth = node.node("worth")
        return worth.value("NUMBER", "LONE") if worth else None

    def _name(self, node: Node, kind: str) -> str:
        named = node.node("heading")
        assert named
        if (
            (known := named.value("TRAIT"))
            and (same := [t for _, t in known.traits if t.kind == kind])
            and known.whole
        ):
            return str(same[0].name)
        text = heading(self.tagged, named)
        text = text.partition(" from the ")[0] if kind == "weapon" else text
        listed = (name for name in self.words.catalogue if name.casefold() == text.casefold())
        return next(listed, text if kind == "weapon" else titled(text))

    def _trait(self, node: Node, owner: str | None) -> Trait:
        self.kind = kind = node.value("SORT") or self.kind or ""
        if kind == "weapon":
            return self._weapon(node)
        return Trait(kind, self._name(node, kind), self._worth(node), self._applies(node))

    def _dice(self, node: Node) -> Pool:
        pieces = [dice.term(span.value)[0] for span in node.spans("DICE")]
        return sum((Pool.of(piece.count, max(piece.sides, 1)) for piece in pieces), Pool())

    def _weapon(self, node: Node) -> Trait:
        named = node.node("heading")
        assert named
        tags = tuple(dict.fromkeys(span.value for span in node.spans("TAG")))
        fired = any(
            lexicon().is_a(word, "gun", "missile")
            for word in self.tagged.words[named.end - 1 : named.end]
        )
        if (
            fired
            and "ranged" in self.words.trait_tags
            and not {"melee", "ranged", "magic"} & set(tags)
        ):
            tags = ("ranged", *tags)
        return Trait(
            node.value("SORT") or "weapon",
            self._name(node, "weapon"),
            self._worth(node),
            dice=self._dice(node),
            tags=tags,
        )

    def _meant(self, node: Node, owner: str | None) -> tuple[Trait, Trait | None]:
        """The trait that is named, and the owner's present one, if they have it."""
        traits, sort = node.value("TRAIT").traits, node.value("SORT")
        traits = [(whose, trait) for whose, trait in traits if trait.kind == sort] or traits
        own = next((trait for whose, trait in traits if whose == owner), None)
        trait = own or next((trait for whose, trait in traits if whose is None), traits[0][1])
        if (special := node.node("speciality")) and self.words.specialities:
            said = self.tagged.text(special.start + 1, special.end - 1)
            trait = Trait(sort or trait.kind, f"{trait.name.partition(' (')[0]} ({said})")
        return trait, own

    def _known(self, node: Node, verb: str, owner: str | None) -> Change:
        trait, own = self._meant(node, owner)
        if verb == "lose":
            return Change("lose", trait=trait)
        worth, applies = self._worth(node), self._applies(node)
        outright = node.span("DICE") or any(span.value == "to" for span in node.spans("LINK"))
        if verb in ("raise", "lower") and trait.value and not outright:
            worth = trait.value + (worth or 1) * (1 if verb == "raise" else -1)
        if own and applies and self.tagged.says("also", "too", "add", "well"):
            applies = tuple(dict.fromkeys((*own.applies, *applies)))
        tags = tuple(span.value for span in node.spans("TAG"))
        stated = Trait(
            trait.kind,
            trait.name,
            worth or trait.value,
            applies or trait.applies,
            self._dice(node) or trait.dice,
            tags or trait.tags,
        )
        return Change("gain", trait=stated)
