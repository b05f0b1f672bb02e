"""The things that a line of story names, and which of them are on someone's sheet."""

from dataclasses import dataclass
from itertools import takewhile

from grammar.line import Line
from grammar.notebook import sentences
from grammar.notebook.counts import counter_called
from grammar.text import english
from grammar.text.lexicon import lexicon
from grammar.text.words import Word, split
from rules.core.characters import Character, Who
from rules.notebook.counters import Count

_LONGEST = 4
_NOT_PLACING = ("up", "off", "out", "over", "with", "back", "and")


@dataclass(frozen=True)
class Thing:
    name: str
    count: int | None
    start: int
    end: int


def head(name: str) -> str:
    """The "potion" of "healing potions" and "potion of healing"."""
    words = name.lower().partition(" (")[0].partition(" of ")[0].split()
    return english.singular(words[-1]) if words else ""


def _can_be_carried(word: Word) -> bool:
    is_a = lexicon().is_a
    return is_a(word, "loot", "money", "supplies") or not is_a(word, "person", "part", "measure")


class Things:
    def __init__(self, line: Line) -> None:
        self.line, self.tagged = line, sentences.tagged_for(line)
        self.every: list[Thing] = []
        for at in range(1, len(self.tagged.words)):
            if self._begins(at):
                self.every.append(self._from(at))

    def _begins(self, at: int) -> bool:
        """A run of nouns does, after an article, an owner or a number, or further on in a list."""
        line, last = self.tagged, self.every[-1].end if self.every else -2
        led = line.has(at - 1, "DET", "OWN", "POSS", "NUMBER")
        led &= not line.ends(at, "NAME") or line.has(at - 1, "POSS")  # "Thug 1 swings"
        listed = at == last + 1 and line.key(last) in (",", "and") and not line.has(at, "VERB")
        return at >= last and (led or listed) and self.is_noun(at)

    def _from(self, at: int) -> Thing:
        line = self.tagged
        end = at + 1 + len(list(takewhile(self._goes_on, range(at + 1, at + _LONGEST))))
        end -= line.key(end - 1) in ("of", "'s")
        lead = at - 1 - 2 * (line.key(at - 2) == "of")  # "one of my potions"
        counted = line.has(lead, "NUMBER") and line.kind(lead) == "number"
        return Thing(line.text(at, end), line.words[lead].number if counted else None, at, end)

    def is_noun(self, at: int) -> bool:
        line = self.tagged
        other = line.has(at, "JOINT", "PRONOUN", "DET", "OWN", "AUX", "UNIT", "SKILL")
        someone = line.has(at, "NAME") and line.cells[at]["NAME"].weight > 20
        return line.has(at, "NOUN") and not (other or someone)

    def _goes_on(self, at: int) -> bool:
        line = self.tagged
        if line.key(at).endswith("ly") or line.key(at) in ("left", "named", "called"):
            return False
        return self.is_noun(at) or (line.key(at) in ("of", "'s") and self.is_noun(at + 1))

    def is_placed(self, thing: Thing) -> bool:
        """As in "from the desk" and "into her coat", but not "picks up the key"."""
        line, at = self.tagged, thing.start - 2
        at -= line.has(at + 1, "POSS")
        is_preposition = at >= 0 and lexicon().is_a(line.words[at], "preposition")
        return is_preposition and line.key(at) not in _NOT_PLACING and not thing.count

    def is_a(self, thing: Thing, *classes: str) -> bool:
        return lexicon().is_a(self.tagged.words[thing.end - 1], *classes)

    def is_gear(self, thing: Thing) -> bool:
        return self.is_a(thing, "loot", "money", "supplies", "blade", "club", "gun")

    def objects(self) -> list[Thing]:
        """The likeliest thing that is no place for another, with any that it is listed with."""
        line = self.tagged
        carried = (one for one in self.every if _can_be_carried(line.words[one.end - 1]))
        lists: list[list[Thing]] = []
        for one in (one for one in carried if one.start > 1 and not self.is_placed(one)):
            between = range(lists[-1][-1].end, one.start) if lists else range(0)
            listed = between and line.key(between[0]) in ("and", ",") and len(between) < 4
            if listed and not any(line.has(at, "VERB") for at in between):
                lists[-1].append(one)
            else:
                lists.append([one])
        likely = [some for some in lists if any(self.is_gear(one) or one.count for one in some)]
        return (likely or lists[::-1] or [[]])[0]

    def held(self, one: Character) -> list[str]:
        """What they carry, of all that the line handles: not the bag that something goes into."""
        said = {english.singular(word.key) for word in self.tagged.words}
        said -= {head(thing.name) for thing in self.every if self.is_placed(thing)}
        things = [*one.belongings, *(weapon.name for weapon in one.all_of("weapon"))]
        return [name for name in things if head(name) in said]

    def count(self, thing: Thing, who: Who | None) -> Count | None:
        words = (thing.name, *thing.name.split()[::-1])
        name = next(filter(None, (counter_called(word, self.line) for word in words)), None)
        last = self.tagged.words[thing.end - 1]
        single = head(last.key) == last.key and not lexicon().is_a(last, "mass")
        count = thing.count or int(single and name is not None and head(name) == last.key)
        return Count(who, name or thing.name.lower(), count) if count else None

    def bare_sum(self, names: set[str]) -> list[Thing]:
        """As in "pays him the 300", where one of these counters is money."""
        money = [n for n in names if any(lexicon().is_a(word, "money") for word in split(n))]
        figures = [
            s for s in self.line.tagged.spans("NUMBER") if not self.tagged.ends(s.end, "NAME")
        ]
        single = len(money) == len(figures) == 1
        return [Thing(money[0], s.value, s.start, s.end) for s in figures if single]
