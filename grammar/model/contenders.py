"""Every reading that either judge finds, each with the evidence for it."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product

from grammar.deeds import pointed
from grammar.deeds.senses import hurts
from grammar.line import Line
from grammar.model import gists
from grammar.model.gists import ASKED, NOTHING, REFUSED, Gist, Point
from grammar.model.labels import DEEDS, NOTE, ORDERS, QUESTIONS
from grammar.model.opinion import Opinion, Slot
from grammar.orders import nearest
from grammar.parsing.earley import Span
from grammar.reading import Reading, Unclear
from grammar.talk import Talk
from grammar.text.lexicon import Sense
from rules.core.actions import Attempt
from rules.core.refusal import Refusal

SLIGHT, MOST_TRIED, FEW_WORDS = 0.01, 8, 5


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
        self._firsts = list(self._options(opinion.first))

    def contenders(self) -> list[Contender]:
        found = {NOTHING: Contender(NOTHING, Reading()), self.ruled.gist: self.ruled}
        for first, second in product(self._firsts, list(self._options(self.opinion.second))):
            both = _joined(first, second)
            if both.chance > SLIGHT or both.gist in found:
                found.setdefault(both.gist, replace(both, chance=0)).chance += both.chance
        for one in found.values():
            one.evidence = self._evidence(one)
        return list(found.values())

    def _options(self, slot: Slot) -> Iterator[Contender]:
        yield Contender(NOTHING, Reading(), slot.labels[NOTE])
        yield from self._deeds(slot)
        for label in (*ORDERS, *QUESTIONS):
            ruled = [one for one in self.ruled.reading.actions if label in gists.labels(one)]
            if ruled:
                points = frozenset(map(gists.point, ruled))
                yield Contender(points, Reading(ruled), slot.labels[label])
            elif slot.labels[label] > SLIGHT:
                whom = self._people(slot.targets)[0][0] or self._people(slot.actors)[0][0]
                reading = nearest.reading(self.line, label, whom)
                gist = gists.gist(reading) if reading.actions else frozenset([Point(label)])
                yield Contender(gist, reading, slot.labels[label])

    def _people(self, chances: dict[int, float]) -> list[tuple[Span | None, float]]:
        found = Counter[int]()
        for at, chance in chances.items():
            found[at if self.opinion.tokens[at].person else 0] += chance  # type: ignore[assignment]
        return [(self.opinion.tokens[at].person, chance) for at, chance in found.most_common(3)]

    def _meanings(self, slot: Slot) -> list[tuple[str, float]]:
        """Those that this system rolls alike count as one."""
        alike: dict[object, tuple[str, float]] = {}
        for label in sorted(DEEDS, key=lambda one: -slot.labels[one]):
            use = self.line.scope.wording.use(label)
            meaning, chance = alike.get(key := (use or label, hurts(Sense(label))), (label, 0))
            alike[key] = meaning, chance + slot.labels[label]
        return [one for one in alike.values() if one[1] > SLIGHT]

    def _deeds(self, slot: Slot) -> Iterator[Contender]:
        roles = self._meanings(slot), self._people(slot.actors), self._people(slot.targets)
        tries = [(m[1] * a[1] * t[1], m[0], a[0], t[0]) for m, a, t in product(*roles)]
        tries.sort(key=lambda one: -one[0])
        for chance, meaning, doer, other in tries[:MOST_TRIED]:
            if chance < SLIGHT / 2:
                break
            try:
                reading = pointed.reading(self.talk, meaning, doer, other)
            except Unclear as unclear:
                reading = Reading(question=unclear.question)
            except Refusal:
                continue
            yield Contender(gists.gist(reading), reading, chance)

    def _evidence(self, one: Contender) -> dict[str, float]:
        sort, first = one.sort, self.opinion.first
        judge = "rules" if one.by_rules else "model"
        whats = {point.what for point in one.gist}
        akin = [o.chance for o in self._firsts if whats & {point.what for point in o.gist}]
        family = {"talk": [NOTE], "order": ORDERS, "question": QUESTIONS, "deed": DEEDS}
        rolls = [action for action in one.reading.actions if isinstance(action, Attempt)]
        brief = len(self.line.tagged.words) <= FEW_WORDS
        found = {
            "at all": 1,
            "chance": _log(one.chance),
            "chance of its roll or label": _log(sum(akin)) if sort != "talk" else 0,
            "chance of its sort": _log(first.of(family.get(sort, (*DEEDS, *ORDERS)))),
            "few words": brief,
            "guessed": bool(one.reading.guesses),
            "several": len(whats) > 1,
            "called for": any("called" in roll.manners for roll in rolls),
            "by an NPC": any(not self.talk.state[roll.actor].pc for roll in rolls),
            "in the lexicon": judge == "model" and any(map(self._in_lexicon, rolls)),
        }
        return {f"{judge}.{sort}.{name}": float(value) for name, value in found.items() if value}

    def _in_lexicon(self, roll: Attempt) -> bool:
        """Whether any verb of the line can mean this roll, live or not."""
        senses = (sense for part in self.talk.parts for sense in part.senses)
        uses = filter(None, (self.line.scope.wording.use(sense.meaning) for sense in senses))
        return any(roll.move == use.move if use.move else roll.skill == use.skill for use in uses)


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
