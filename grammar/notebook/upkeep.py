"""Story that also changes a record: "Wren pockets the key", "the thug runs off into the reeds".

The model says which kind of change it is and whose. What is changed comes from the line's words.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from grammar.dialogue import narration
from grammar.line import Line
from grammar.model.labels import UPKEEP
from grammar.notebook import counts
from grammar.notebook.counts import counter_called, stems
from grammar.notebook.things import Thing, Things, head
from grammar.reading import Reading
from grammar.text import english
from grammar.text.words import titled
from rules.core import keeping
from rules.core.actions import Action, Attempt
from rules.core.characters import CONDITION, Character, Who
from rules.core.edits import Change, Edit, Keep
from rules.notebook.conditions import Afflict, Cure
from rules.notebook.counters import Count
from rules.notebook.world import Establish
from rules.solo.threads import ThreadMove

# The chance that it is upkeep at all, of one kind or another.
POSSIBLE, LIKELY, SURE = 0.05, 0.6, 0.85
_SAME_ROOT, _STATING = 5, ("has", "have", "owns", "carries", "carry", "give", "add")


def noticed(line: Line, reading: Reading) -> Reading:
    """What is on record, or plainly meant for it, is changed at once. The rest is suggested."""
    if reading.actions:
        return _with_ammunition(line, reading)
    if reading.question or reading.refusal or reading.sure or reading.held or line.asking.asked:
        return reading
    if not (opinion := line.opinion) or (whole := opinion.first.of(UPKEEP)) < POSSIBLE:
        return reading
    label, upkeep = max(UPKEEP, key=opinion.first.labels.__getitem__), _Upkeep(line)
    actions = upkeep.read(label)
    if not actions and upkeep.names_a_thread():  # "the curse is broken" could be of a thing
        actions = upkeep.read("settle")
    if not actions or not (upkeep.plain or whole >= (SURE if label == "place" else LIKELY)):
        return reading
    if upkeep.plain and whole >= (LIKELY if upkeep.is_stated else SURE):
        return Reading(actions)
    others = [one for one in reading.suggestions if one.actions != actions]
    return replace(reading, suggestions=[Reading(actions), *others[:1]])


def _with_ammunition(line: Line, reading: Reading) -> Reading:
    """As in "throws a grenade", by someone who counts them."""
    match reading.actions:
        case [Attempt(kind="attack", actor=who)] if held := line.scope.state[who].counters:
            things = Things(line)
            shot = (one for one in things.every if things.is_a(one, "supplies", "missile"))
            used = (things.count(one, who) for one in shot if not things.is_placed(one))
            spent = [one for one in used if one and one.amount <= held.get(one.name, 0)][:1]
            less = [replace(one, amount=-one.amount) for one in spent]
            return replace(reading, actions=[*reading.actions, *less])
    return reading


class _Upkeep:
    def __init__(self, line: Line) -> None:
        assert line.opinion
        self.line, self.state, self.things = line, line.scope.state, Things(line)
        self.tagged = self.things.tagged
        self.actors = self._pointed(line.opinion.first.actors)
        self.targets = self._pointed(line.opinion.first.targets)
        self.plain = False  # whether the change that was last read can hardly be mere colour

    @property
    def is_stated(self) -> bool:
        """As a line about a sheet is: "Wren has a lantern", "give Wren a lantern"."""
        first = self._first_thing()
        chatting = self.tagged.says("i") and not self.line.scope.solo
        return (
            not chatting
            and first < 6
            and any(word.key in _STATING for word in self.tagged.words[:first])
        )

    def _first_thing(self) -> int:
        return self.things.every[0].start if self.things.every else 0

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
        self.plain = False
        return list(readers[label]())

    @property
    def _doers(self) -> list[Character]:
        """A line with no subject is about "me"."""
        me, tagged = self.line.scope.me, self.tagged
        bare = me and not tagged.has(0, "DET", "NAME", "STRANGER", "OWN", "PRONOUN")
        return [self.state[who] for who in self.actors] or ([me] if me and bare else [])

    def _gain(self, taker: Character | None = None) -> Iterator[Action]:
        given = (self.state[who] for who in self.targets)
        if not (taker := taker or next((one for one in (*self._doers, *given) if one.ally), None)):
            return
        things = self.things.objects()
        if self.tagged.spans("TRADES") or any(
            s.value == "spends" for s in self.tagged.spans("MOVES")
        ):
            things = [one for one in things if not one.count]  # that is its price
        if taken := next(self._taken(things, taker), None):
            self.plain = True
            yield taken
            return
        had = set(map(head, self.things.held(taker)))
        found = [self._gained(one, taker.who) for one in things if head(one.name) not in had]
        self.plain = bool(found) and all(plain for _, plain in found)
        self.plain |= bool(found) and taker.pc and (self.is_stated or self.line.scope.solo)
        yield from (action for action, _ in found)

    def _taken(self, things: list[Thing], taker: Character) -> Iterator[Keep]:
        """From someone who is named, or down."""
        named = {key for span in self.line.tagged.spans("NAME") for key in span.value.ids}
        wanted = {head(thing.name) for thing in things}
        for one in self.line.scope.here:
            held = self.things.held(one) if one != taker and (one.out or one.id in named) else []
            yield from (Keep("drop", one.who, n, taker.who) for n in held if head(n) in wanted)

    def _gained(self, thing: Thing, who: Who) -> tuple[Action, bool]:
        if count := self.things.count(thing, who):
            got = (s for s in self.tagged.spans("MOVES") if s.value in ("gains", "finds"))
            # One also takes 3 photographs, so that starts no counter unasked.
            kept = counter_called(count.name, self.line) or self.things.is_a(thing, "money")
            return count, any(kept or not self.tagged.words[s.start].among("take") for s in got)
        records = (one.name for one in self.state.world.values() if one.kind in ("item", "clue"))
        record = next((one for one in records if stems(thing.name) <= stems(one)), None)
        if record or keeping.lying(self.state, thing.name):
            return Keep("carry", who, record or thing.name), True
        return counts.gear(
            thing.name, self.tagged.words[thing.end - 1], self.line, who
        ), self._pockets(thing)

    def _pockets(self, thing: Thing) -> bool:
        """Whether a named PC plainly comes by something of the kind that sheets hold."""
        verbs = (s for s in self.tagged.spans("MOVES") if s.value in ("gains", "finds"))
        taken = any(self.tagged.ends(span.start, "NAME") for span in verbs)
        return taken and self.things.is_gear(thing)

    def _parting(self, to: Who | None = None) -> Iterator[Action]:
        owners = [one for one in self._doers or self.state.party() if one.who != to]
        held = [(one, name) for one in owners for name in self.things.held(one)]
        found: list[Action] = [Keep("drop", one.who, name, to) for one, name in held]
        counted = {*self.state.story.purse, *(name for one in owners for name in one.counters)}
        for thing in (self.things.every or self.things.bare_sum(counted)) if not found else ():
            found += self._paid(thing, owners, to)
        # A weapon is put down and taken up again all the time.
        armed = not to and any(one.trait("weapon", name) for one, name in held)
        listed = len(found) == max(1, len(self.things.objects()))
        by_itself = self.tagged.has(self._first_thing() - 1, "POSS") and self._first_thing() < 4
        self.plain = listed and not (armed or by_itself or self._only_uses())
        yield from found if listed else found[:1]
        if not found and to:  # from pockets that are not kept
            gained = list(self._gain(self.state[to]))
            yield from gained if self.state[to].ally or self.plain else ()

    def _only_uses(self) -> bool:
        return any(word.among("use") for word in self.tagged.words) and not self.tagged.says("up")

    def _paid(self, thing: Thing, owners: list[Character], to: Who | None) -> Iterator[Count]:
        if self.tagged.says("+", "not") or not (count := self.things.count(thing, None)):
            return
        payers = [one.who for one in owners if one.counters.get(count.name, 0) >= count.amount]
        if len(payers) == 1 or self.state.story.purse.get(count.name, 0) >= count.amount:
            count = replace(count, who=payers[0] if len(payers) == 1 else None)
            kept = to and self.state[to].ally
            yield replace(count, to=(to,)) if kept else replace(count, amount=-count.amount)

    def _afflict(self) -> Iterator[Action]:
        line = self.tagged
        listed = [line.text(s.start, s.end).lower() for s in line.spans("AILMENT", "MOOD")]
        after = (span.end for span in line.spans("BECOMES") if self.things.is_noun(span.end))
        told = [line.key(at) for at in after if line.key(at).endswith(("ed", "ing", "en"))]
        self.plain = bool(set(listed) & set(self.line.scope.wording.vocabulary.conditions))
        # "Dana is bitten", with nothing more and no full stop, is not how a story is told.
        brief = line.has(0, "NAME") and line.ends(len(line.words) - 1, "BECOMES")
        self.plain |= brief and not line.spans("MOOD")
        for one in self._doers:
            has = {effect.name for effect in one.under(CONDITION)}
            yield from (Afflict(one.who, name) for name in [*listed, *told][:1] if name not in has)

    def _cure(self) -> Iterator[Action]:
        roots = {word.key[:_SAME_ROOT] for word in self.tagged.words}
        for one in self._doers:
            names = [effect.name for effect in one.under(CONDITION)]
            named = [name for name in names if name[:_SAME_ROOT] in roots]
            self.plain = bool(named)
            yield from (Cure(one.who, name) for name in named or names[: len(names) == 1])

    def _flag(self, flag: str, *, on: bool) -> Iterator[Action]:
        people = [self.state[who] for who in self.actors]
        # The party moves about without leaving the story.
        changed = [one for one in people if getattr(one, flag) != on and (on or not one.pc)]
        order = self.state.stage.turns.order if self.state.stage.turns else ()
        flees = all(one.who in order for one in changed)
        self.plain = not any(one.hidden for one in changed) and (on or flees)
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
        if start is None or line.spans("LORE") or not line.has(start, "NOUN"):
            return
        end = start + 1
        while line.capital(end) or (line.key(end) in ("of", "'s") and line.capital(end + 1)):
            end += 1
        yield narration.note(self.line.tagged, self.line.people)
        yield Establish("place", titled(line.text(start, end)), line.rest(end).strip(" ,:;.—–-"))
