"""Every reading that either judge finds, each with the evidence for it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from grammar.deeds.pointed import Pointed, Pointer
from grammar.deeds.senses import hurts
from grammar.line import Line
from grammar.model import gists
from grammar.model.gists import ASKED, NOTHING, REFUSED, Gist, Point
from grammar.model.labels import ASIDE, DEEDS, NAMED, ORDERS, QUESTIONS, TALK, UPKEEP
from grammar.model.opinion import Opinion, Slot
from grammar.model.standing import FEW_WORDS
from grammar.orders import nearest
from grammar.parsing.earley import Span
from grammar.parsing.parts import Part
from grammar.reading import Reading, Unclear
from grammar.talk import Talk
from grammar.text.lexicon import Sense
from rules.core.actions import Action, Attempt
from rules.core.refusal import Refusal

SLIGHT, LIKELY, MOST_TRIED = 0.01, 0.6, 8
SURELY_ASIDE = 0.9
_ONWARD = ("and", "then", "stop", "while")


@dataclass
class Contender:
    gist: Gist
    reading: Reading
    chance: float = 0  # by the model alone
    evidence: dict[str, float] = field(default_factory=dict)
    by_rules: bool = False
    confidence: float = 0  # on all the evidence

    @property
    def sort(self) -> str:
        if self.gist in (NOTHING, ASKED, REFUSED):
            return {NOTHING: "talk", ASKED: "asked", REFUSED: "refused"}[self.gist]
        if any(point.rolled for point in self.gist):
            return "deed"
        return "question" if all(point.what in QUESTIONS for point in self.gist) else "order"


class Contest:
    def __init__(self, line: Line, talk: Talk, opinion: Opinion, ruled: Reading) -> None:
        """`ruled` is the rules' reading."""
        self.line, self.talk, self.opinion = line, talk, opinion
        self.ruled = Contender(gists.gist(ruled), ruled, by_rules=True)
        cut = self._cut()
        self._firsts = list(self._options(opinion.first, talk.parts[:cut]))
        self._seconds = list(self._options(opinion.second, talk.parts[cut:]))

    def contenders(self) -> list[Contender]:
        found = {NOTHING: Contender(NOTHING, Reading()), self.ruled.gist: self.ruled}
        for first, second in product(self._firsts, self._seconds):
            both = _joined(first, second)
            if both.chance > SLIGHT or both.gist in found:
                found.setdefault(both.gist, replace(both, chance=0)).chance += both.chance
        self._find_opponent()
        found[NOTHING].reading.aside = self.opinion.first.labels[ASIDE] > SURELY_ASIDE
        for one in found.values():
            one.evidence = self._evidence(one)
        return list(found.values())

    def _cut(self) -> int | None:
        """The clause where the second of two things begins."""
        opinion, parts = self.opinion, self.talk.parts
        if opinion.second.of(TALK) > 0.5:
            return None
        first, second = (self._people(one.actors)[0][0] for one in (opinion.first, opinion.second))
        if isinstance(first, Span) and isinstance(second, Span) and first.start < second.start:
            return (
                next((n for n, part in enumerate(parts) if part.clause.end > second.start), 0)
                or None
            )
        joined = [n for n, part in enumerate(parts) if part.verb and part.clause.joint in _ONWARD]
        return (joined[-1] or None) if joined else None

    def _find_opponent(self) -> None:
        """The rules often find the deed, and miss whom it has to get past."""
        match self.ruled.reading.actions:
            case [Attempt(target=None, difficulty=None) as roll]:
                for one in self._firsts:
                    theirs = (
                        gists.attempt_in(one.reading.actions[0]) if one.reading.actions else None
                    )
                    target = theirs.target if theirs and one.chance > LIKELY else None
                    if (
                        target
                        and one.gist == self.ruled.gist
                        and self.talk.people.hostile(roll.actor, target)
                    ):
                        guesses = [*self.ruled.reading.guesses, *one.reading.guesses]
                        opposed: list[Action] = [replace(roll, target=target)]
                        self.ruled.reading = replace(
                            self.ruled.reading,
                            actions=opposed,
                            guesses=list(dict.fromkeys(guesses)),
                        )

    def _options(self, slot: Slot, parts: Sequence[Part]) -> Iterator[Contender]:
        actions, asked = self.ruled.reading.actions, self.ruled.reading.question
        kept = [label for label in UPKEEP if any(label in gists.labels(one) for one in actions)]
        yield Contender(NOTHING, Reading(), slot.of(TALK) - slot.of(kept))
        yield from self._deeds(slot, parts)
        for label in (*ORDERS, *QUESTIONS, *kept):
            ruled = [one for one in actions if label in gists.labels(one)]
            if ruled:
                points = frozenset(map(gists.point, ruled))
                yield Contender(points, Reading(ruled), slot.labels[label])
            elif slot.labels[label] > SLIGHT:
                people = (self._people(chances)[0][0] for chances in (slot.targets, slot.actors))
                whom = next((one for one in people if isinstance(one, Span)), None)
                reading = nearest.reading(self.line, label, whom)
                gist = gists.gist(reading) if reading.actions else frozenset([Point(label)])
                # An order is not unread while the rules have a question about it.
                fair = reading.refusal and (
                    self.ruled.gist == REFUSED or (asked and asked.wants != "skill")
                )
                yield Contender(self.ruled.gist if fair else gist, reading, slot.labels[label])

    def _people(self, chances: dict[int, float]) -> list[tuple[Pointer, float]]:
        likeliest = sorted(chances, key=lambda at: -chances[at])[:3]
        return [
            (self.opinion.tokens[at].person or ("unnamed" if at else "nobody"), chances[at])
            for at in likeliest
        ]

    def _meanings(self, slot: Slot) -> list[tuple[str, float]]:
        """Those that this system rolls alike count as one."""
        alike: dict[object, tuple[str, float]] = {}
        likely = (one for one in DEEDS if slot.labels[one] > SLIGHT / 20)
        for label in sorted(likely, key=lambda one: -slot.labels[one]):
            use = self.line.scope.wording.use(label)
            meaning, chance = alike.get(key := (use or label, hurts(Sense(label))), (label, 0))
            alike[key] = meaning, chance + slot.labels[label]
        return [one for one in alike.values() if one[1] > SLIGHT]

    def _deeds(self, slot: Slot, parts: Sequence[Part]) -> Iterator[Contender]:
        roles = self._meanings(slot), self._people(slot.actors), self._people(slot.targets)
        tries = [(m[1] * a[1] * t[1], m[0], a[0], t[0]) for m, a, t in product(*roles)]
        tries.sort(key=lambda one: -one[0])
        for chance, meaning, doer, other in tries[:MOST_TRIED]:
            if chance < SLIGHT / 2:
                break
            try:
                reading = Pointed(self.talk, parts, meaning, doer, other).reading()
            except Unclear as unclear:
                reading = Reading(question=unclear.question)
            except Refusal:
                continue
            if self._is_a_stranger(doer, other, reading):
                reading = self.ruled.reading
            elif own := self._as_ruled(meaning, doer, reading):
                reading = replace(self.ruled.reading, actions=own)
            yield Contender(gists.gist(reading), reading, chance)

    def _as_ruled(self, meaning: str, doer: Pointer, reading: Reading) -> list[Action]:
        """The rules' rolls, where the model means the same deed and sees less of its details."""
        use = self.line.scope.wording.use(meaning)
        other = next((one for one in reading.actions if isinstance(one, Attempt)), None)
        rolls = [one for one in self.ruled.reading.actions if isinstance(one, Attempt)]
        by_name = isinstance(doer, Span) and doer.tag == "NAME"
        doers = {one.actor for one in reading.actions if isinstance(one, Attempt)}

        def same(roll: Attempt) -> bool:
            if not other:
                meant = use and use.skill == roll.skill and use.move in (None, roll.move)
                return bool(reading.question and (meaning == NAMED or meant))
            alike = meaning == NAMED or (roll.skill or roll.move) == (other.skill or other.move)
            if not by_name and len(rolls) == 1 and self._names_nobody(roll):
                return alike  # only the rules see who has just done what
            aimed = other.target in (None, roll.target) or (meaning == NAMED and not roll.target)
            kinds = (
                meaning == NAMED or roll.kind == other.kind or (roll.target and not other.target)
            )
            return alike and aimed and bool(kinds) and roll.actor in doers

        return (
            [one for one in rolls if same(one)] if len(reading.actions) <= 1 or not by_name else []
        )

    def _names_nobody(self, roll: Attempt) -> bool:
        named = self.talk.people.known(self.line.tagged.spans("NAME"), "anyone")
        return not (self.line.tagged.says("i") or {*named} & {*roll.people()})

    def _is_a_stranger(self, doer: Pointer, other: Pointer, reading: Reading) -> bool:
        """The model cannot point at someone outside the cast, so the rules' question stands."""
        asked = self.ruled.reading.question
        unknown = asked is not None and asked.wants == "person" and bool(asked.unknown)
        blow = any(point.target for point in gists.gist(reading))
        return unknown and (not isinstance(doer, Span) or (blow and not isinstance(other, Span)))

    def _evidence(self, one: Contender) -> dict[str, float]:
        sort, opinion = one.sort, self.opinion
        slots = [opinion.first] if sort == "talk" else [opinion.first, opinion.second]
        judge = "rules" if one.by_rules else "model"
        whats = {point.what for point in one.gist}
        akin = [o.chance for o in self._firsts if whats & {point.what for point in o.gist}]
        family = {"talk": TALK, "order": (*ORDERS, *UPKEEP), "question": QUESTIONS, "deed": DEEDS}
        rolls = [action for action in one.reading.actions if isinstance(action, Attempt)]
        brief = len(self.line.tagged.words) <= FEW_WORDS
        found = {
            "at all": 1,
            "chance": _log(one.chance),
            "chance of its roll or label": _log(sum(akin)) if sort != "talk" else 0,
            "chance of its sort": _log(
                max(s.of(family.get(sort, (*DEEDS, *ORDERS))) for s in slots)
            ),
            "few words": brief,
            "guessed": bool(one.reading.guesses),
            "several": len(whats) > 1,
            "called for": _called_for(one.reading),
            "by an NPC": any(not self.talk.state[roll.actor].pc for roll in rolls),
            "in the lexicon": judge == "model" and any(map(self._in_lexicon, rolls)),
            "against a call": not one.by_rules and _called_for(self.ruled.reading),
        }
        return {f"{judge}.{sort}.{name}": float(value) for name, value in found.items() if value}

    def _in_lexicon(self, roll: Attempt) -> bool:
        """Whether any verb of the line can mean this roll, live or not."""
        senses = (sense for part in self.talk.parts for sense in part.senses)
        uses = filter(None, (self.line.scope.wording.use(sense.meaning) for sense in senses))
        return any(roll.move == use.move if use.move else roll.skill == use.skill for use in uses)


def _called_for(reading: Reading) -> bool:
    return any(isinstance(one, Attempt) and "called" in one.manners for one in reading.actions)


def _log(chance: float) -> float:
    return math.log(chance + 1e-4)


def _joined(first: Contender, second: Contender) -> Contender:
    """One line's two things. Where either cannot be carried out, neither is."""
    chance = first.chance * second.chance
    if first.gist == NOTHING or second.gist <= first.gist:
        return replace(first, chance=chance)
    if not (first.reading.actions and second.reading.actions):
        return replace(second if first.reading.actions else first, chance=chance)
    more = [one for one in second.reading.actions if gists.point(one) not in first.gist]
    guesses = list(dict.fromkeys(first.reading.guesses + second.reading.guesses))
    reading = replace(first.reading, actions=first.reading.actions + more, guesses=guesses)
    return Contender(first.gist | second.gist, reading, chance)
