"""Story that also changes a record: "Wren pockets the key", "the thug runs off into the reeds".

The model says which kind of change it is and whose. What is changed comes from the line's words.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from grammar.dialogue import narration
from grammar.line import Line
from grammar.model.labels import UPKEEP
from grammar.notebook import sentences
from grammar.notebook.counts import counter_called, stems
from grammar.reading import Reading
from grammar.text import english
from grammar.text.lexicon import lexicon
from grammar.text.words import Word, split, titled
from rules.core import keeping
from rules.core.actions import Action
from rules.core.characters import CONDITION, Character, Who
from rules.core.edits import Change, Edit, Keep
from rules.notebook.conditions import Afflict, Cure
from rules.notebook.counters import Count
from rules.notebook.world import Establish
from rules.solo.threads import ThreadMove

# The chance that it is upkeep at all; and of that, the share which one kind needs.
POSSIBLE, LIKELY, SURE, A_FAIR_SHARE = 0.05, 0.6, 0.8, 0.15
_LONGEST_THING, _SAME_ROOT = 4, 5


@dataclass(frozen=True)
class _Thing:
    name: str
    count: int | None
    start: int
    end: int


def noticed(line: Line, reading: Reading) -> Reading:
    """What is on record already is moved at once. Anything new is only suggested."""
    if reading.actions or reading.question or reading.refusal or reading.sure or reading.held:
        return reading
    if line.asking.asked or not (opinion := line.opinion):
        return reading
    if (whole := opinion.first.of(UPKEEP)) < POSSIBLE:
        return reading
    chances, upkeep = opinion.first.labels, _Upkeep(line)
    labels = sorted(UPKEEP, key=lambda label: -chances[label])
    found = ((one, upkeep.read(one)) for one in labels if chances[one] >= whole * A_FAIR_SHARE)
    label, actions = next((pair for pair in found if pair[1]), ("", []))
    if not actions and upkeep.names_a_thread():  # "the curse is broken" could be of a thing
        actions = upkeep.read("settle")
    if not actions or not (upkeep.on_record or whole >= LIKELY):
        return reading
    if upkeep.on_record and whole >= SURE and label == labels[0]:
        return Reading(actions)
    others = [one for one in reading.suggestions if one.actions != actions]
    return replace(reading, suggestions=[Reading(actions), *others[:1]])


class _Upkeep:
    def __init__(self, line: Line) -> None:
        assert line.opinion
        self.line, self.state, self.tagged = line, line.scope.state, sentences.tagged_for(line)
        self.actors = self._pointed(line.opinion.first.actors)
        self.targets = self._pointed(line.opinion.first.targets)
        self.on_record = False

    def _pointed(self, chances: dict[int, float]) -> list[Who]:
        """With whoever shares their clause's subject."""
        assert self.line.opinion
        span = self.line.opinion.tokens[max(chances, key=chances.__getitem__)].person
        subjects = (one.subject for one in self.line.frame.clauses) if self.line.frame else ()
        together = next((s for s in subjects if span and span.start in [p.start for p in s]), ())
        return self.line.people.known(together or filter(None, [span]), "anyone")

    def read(self, label: str) -> list[Action]:
        readers: dict[str, Callable[[], Iterator[Action]]] = {
            "gain": self._gain,
            "loss": self._parting,
            "gift": lambda: self._parting(next(iter(self.targets), None)),
            "afflict": self._afflict,
            "cure": self._cure,
            "leave": lambda: self._flag("present", on=False),
            "arrive": lambda: self._flag("present", on=True),
            "join": lambda: self._flag("ally", on=True),
            "settle": self._settle,
            "place": self._place,
        }
        self.on_record = False
        return list(readers[label]())

    @property
    def _doers(self) -> list[Character]:
        """A line with no subject is about "me"."""
        me, tagged = self.line.scope.me, self.tagged
        bare = me and not tagged.has(0, "DET", "NAME", "STRANGER", "OWN", "PRONOUN")
        return [self.state[who] for who in self.actors] or ([me] if me and bare else [])

    def _things(self) -> list[_Thing]:
        """Each run of nouns after an article, an owner or a number."""
        line, found = self.tagged, list[_Thing]()
        for at in range(1, len(line.words)):
            led = line.has(at - 1, "DET", "OWN", "POSS", "NUMBER") and self._is_noun(at)
            led &= not line.ends(at, "NAME") or line.has(at - 1, "POSS")  # "Thug 1 swings"
            if led and not (found and at < found[-1].end):
                end = (
                    at + 1 + len(list(takewhile(self._goes_on, range(at + 1, at + _LONGEST_THING))))
                )
                end -= line.key(end - 1) == "of"
                counted = line.has(at - 1, "NUMBER") and line.kind(at - 1) == "number"
                count = line.words[at - 1].number if counted else None
                found.append(_Thing(line.text(at, end), count, at, end))
        return found

    def _is_noun(self, at: int) -> bool:
        line = self.tagged
        other = line.kind(at) == "number" or line.has(
            at, "JOINT", "PRONOUN", "DET", "OWN", "AUX", "UNIT", "SKILL"
        )
        someone = line.has(at, "NAME") and line.cells[at]["NAME"].weight > 20
        return line.has(at, "NOUN") and not (other or someone)

    def _goes_on(self, at: int) -> bool:
        if self.tagged.key(at).endswith("ly"):
            return False
        return self._is_noun(at) or (self.tagged.key(at) == "of" and self._is_noun(at + 1))

    def _objects(self) -> list[_Thing]:
        """The first thing that is no place for another, and any that are listed with it."""
        line, is_a = self.tagged, lexicon().is_a
        things = [
            one
            for one in self._things()
            if one.start > 1 and _can_be_carried(line.words[one.end - 1])
        ]
        direct = [one for one in things if not self._is_placed(one)]
        portable = [one for one in direct if is_a(line.words[one.end - 1], "loot", *lexicon().ARMS)]
        found = (portable or [one for one in direct if one.count] or direct[-1:])[:1]
        for one in direct[direct.index(found[0]) :] if found else ():
            if one.start - found[-1].end == 2 and line.key(one.start - 2) in ("and", ","):
                found.append(one)
        return found

    def _is_placed(self, thing: _Thing) -> bool:
        """As in "from the desk" and "into her coat", but not "picks up the key"."""
        line, at = self.tagged, thing.start - 2
        at -= line.has(at + 1, "POSS")
        is_preposition = at >= 0 and lexicon().is_a(line.words[at], "preposition")
        return is_preposition and line.key(at) not in ("up", "off", "out", "over", "with", "back")

    def _held(self, one: Character) -> list[str]:
        """What they carry, of all that the line names."""
        said = {english.singular(word.key) for word in self.tagged.words}
        things = [*one.belongings, *(weapon.name for weapon in one.all_of("weapon"))]
        return [name for name in things if _head(name) in said]

    def _count(self, thing: _Thing, who: Who | None) -> Count | None:
        words = (thing.name, *thing.name.split()[::-1])
        name = next(filter(None, (counter_called(word, self.line) for word in words)), None)
        single = self.tagged.key(thing.start - 1) in ("a", "an", "another")
        count = thing.count or int(single and bool(name))
        return Count(who, name or thing.name.lower(), count) if count else None

    def _gain(self, taker: Character | None = None) -> Iterator[Action]:
        taker = taker or next((one for one in self._doers if one.ally), None)
        things = self._objects() if taker else []
        others = [one for one in self.line.scope.here if one != taker]
        named = [span.value.ids for span in self.line.tagged.spans("NAME")]
        taken = [
            (one, name)
            for one in others
            for name in self._held(one)
            if any(_head(name) == _head(t.name) for t in things)
            and (one.out or any(one.id in ids for ids in named))
        ]
        if taker and taken:
            self.on_record = True
            yield Keep("drop", taken[0][0].who, taken[0][1], taker.who)
            return
        records = [one.name for one in self.state.world.values() if one.kind in ("item", "clue")]
        sure = []
        for thing in things:
            assert taker
            record = next((one for one in records if stems(thing.name) <= stems(one)), None)
            if count := self._count(thing, taker.who):
                sure.append(bool(thing.count and counter_called(count.name, self.line)))
                yield count
            elif not any(_head(one) == _head(thing.name) for one in self._held(taker)):
                lying = keeping.lying(self.state, thing.name)
                sure.append(bool(record or lying))
                yield Keep("carry", taker.who, record or thing.name)
        self.on_record = bool(sure) and all(sure)

    def _parting(self, to: Who | None = None) -> Iterator[Action]:
        owners = self._doers or self.state.party()
        found: list[Action] = []
        for one in (one for one in owners if one.who != to):
            found += [Keep("drop", one.who, name, to) for name in self._handled(one)[:1]]
        for thing in (self._things() or self._sum(owners)) if not found else ():
            found += self._paid(thing, owners, to)
        self.on_record = len(found) == 1
        yield from found[:1]
        if not found and to:  # from pockets that are not kept
            gained = list(self._gain(self.state[to]))
            yield from gained if self.state[to].ally or self.on_record else ()

    def _sum(self, owners: list[Character]) -> list[_Thing]:
        """As in "pays him the 300", where there is one kind of money."""
        names = {*self.state.story.purse, *(name for one in owners for name in one.counters)}
        money = [n for n in names if any(lexicon().is_a(word, "money") for word in split(n))]
        figures = [
            s for s in self.line.tagged.spans("NUMBER") if not self.tagged.ends(s.end, "NAME")
        ]
        single = len(money) == len(figures) == 1
        return [_Thing(money[0], s.value, s.start, s.end) for s in figures if single]

    def _handled(self, one: Character) -> list[str]:
        """Not the bag that something else goes into."""
        placed = {_head(thing.name) for thing in self._things() if self._is_placed(thing)}
        return [name for name in self._held(one) if _head(name) not in placed]

    def _paid(self, thing: _Thing, owners: list[Character], to: Who | None) -> Iterator[Count]:
        if not (count := self._count(thing, None)):
            return
        payers = [one.who for one in owners if one.counters.get(count.name, 0) >= count.amount]
        if len(payers) == 1 or self.state.story.purse.get(count.name, 0) >= count.amount:
            count = replace(count, who=payers[0] if len(payers) == 1 else None)
            kept = to and self.state[to].ally
            yield replace(count, to=(to,)) if kept else replace(count, amount=-count.amount)

    def _afflict(self) -> Iterator[Action]:
        line = self.tagged
        listed = [line.text(s.start, s.end).lower() for s in line.spans("AILMENT", "MOOD")]
        after = (span.end for span in line.spans("BECOMES") if self._is_noun(span.end))
        told = [line.key(at) for at in after if line.key(at).endswith(("ed", "ing", "en"))]
        self.on_record = bool(set(listed) & set(self.line.scope.wording.vocabulary.conditions))
        for one in self._doers:
            has = {effect.name for effect in one.under(CONDITION)}
            yield from (Afflict(one.who, name) for name in [*listed, *told][:1] if name not in has)

    def _cure(self) -> Iterator[Action]:
        roots = {word.key[:_SAME_ROOT] for word in self.tagged.words}
        for one in self._doers:
            names = [effect.name for effect in one.under(CONDITION)]
            named = [name for name in names if name[:_SAME_ROOT] in roots]
            self.on_record = bool(named)
            yield from (Cure(one.who, name) for name in named or names[: len(names) == 1])

    def _flag(self, flag: str, *, on: bool) -> Iterator[Action]:
        people = [self.state[who] for who in self.actors]
        # The party moves about without leaving the story.
        changed = [one for one in people if getattr(one, flag) != on and (on or not one.pc)]
        self.on_record = flag == "present" and on and not any(one.hidden for one in changed)
        yield from (Edit(one.who, (Change("flag", flag, int(on)),)) for one in changed)

    def _threads(self) -> list[tuple[int, str]]:
        """Those that are open, each with how many of its words the line has."""
        said = {english.singular(w.key)[:_SAME_ROOT] for w in self.tagged.words if len(w.key) > 3}
        threads = (one.name for one in self.state.story.threads if one.open and not one.kind)
        return [(len(said & {stem[:_SAME_ROOT] for stem in stems(one)}), one) for one in threads]

    def names_a_thread(self) -> bool:
        return not self.actors and any(shared for shared, _ in self._threads())

    def _settle(self) -> Iterator[Action]:
        threads = self._threads()
        if threads and (max(threads)[0] or len(threads) == 1):
            yield narration.note(self.line.tagged, self.line.people)
            yield ThreadMove("close", max(threads)[1])

    def _place(self) -> Iterator[Action]:
        line = self.tagged
        own = (at for at in range(len(line.words)) if not line.has(at, "NAME", "LORE", "PRONOUN"))
        start = next((at for at in own if line.capital(at)), None)
        if start is None or line.spans("LORE"):
            return
        end = start + 1
        while line.capital(end) or (line.key(end) in ("of", "'s") and line.capital(end + 1)):
            end += 1
        yield narration.note(self.line.tagged, self.line.people)
        yield Establish("place", titled(line.text(start, end)), line.rest(end).strip(" ,:;.—–-"))


def _can_be_carried(word: Word) -> bool:
    is_a = lexicon().is_a
    return is_a(word, "loot", "money", "supplies") or not is_a(word, "person", "part", "measure")


def _head(name: str) -> str:
    """The "potion" of "healing potions" and "potion of healing"."""
    words = name.lower().partition(" (")[0].partition(" of ")[0].split()
    return english.singular(words[-1]) if words else ""
