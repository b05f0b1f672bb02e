"""Keeping count: stated damage, recovery, and points gained or spent."""

from collections.abc import Sequence
from dataclasses import replace

from grammar.amounts import arithmetic
from grammar.amounts.direction import Count, Kind, taken_from
from grammar.cast.people import People, Role
from grammar.deeds import arms
from grammar.deeds.extras import Extras
from grammar.deeds.senses import Meanings, hurts
from grammar.parsing.earley import Span
from grammar.parsing.frames import Amount, Frame, Mention
from grammar.parsing.parts import Part
from grammar.text.lexicon import lexicon
from rules.core.actions import Action, Adjust, Choose
from rules.core.characters import Who
from rules.core.refusal import Refusal
from rules.core.vocabulary import Unit

_ROLES: dict[Kind, Role] = {
    "spend": "doer",
    "damage": "sufferer",
    "heal": "anyone",
    "award": "anyone",
}
QUESTIONS = {"damage": "Who takes it?", "heal": "Who recovers?", "award": "Who gets it?"}


def _bare_units(part: Part) -> list[Amount]:
    return [a for a in part.clause.amounts if a.unit and a.number is None and not a.dice]


class Tallies:
    def __init__(self, frame: Frame, people: People, parts: Sequence[Part]) -> None:
        self.frame, self.people, self.parts, self.line = frame, people, parts, frame.tagged
        self.units = people.scope.wording.vocabulary.units
        self.before: tuple[Kind, Amount] | None = None  # earlier in the line
        self.listing = False  # an amount went uncounted, so "and 15 harm" is more of that list
        self.served = 0  # how many amounts have been handed out

    def of(self, part: Part) -> list[Action]:
        if not self._happening(part) or (self.listing and part.fragment):
            return []
        amounts = sorted(self._amounts(part), key=lambda a: (a.unit is None, a.number is None))
        actions: list[Action] = []
        for amount in [one for one in amounts if one.unit and one.number] or amounts[:1]:
            count = Count(self.frame, self.people, part, amount)
            if kind := count.kind(self.before[0] if self.before else None):
                if self.before and self.before[0] == kind and not amount.unit:
                    amount = replace(amount, unit=self.before[1].unit)
                self.before = (kind, amount)
                amount = arithmetic.worked_out(self.line, amount)
                whom = self._in_turn(self._whom(part, kind, amount))
                if kind == "award":
                    actions += self._given(part, whom, amount)
                actions += [self._action(kind, who, amount) for who in whom]
            elif amount.unit and amount.number:
                self.listing = True
            elif count.vague:
                arithmetic.ask_how_much()
        return actions if amounts else self._uncounted(part)

    def _given(self, part: Part, whom: list[Who], amount: Amount) -> list[Action]:
        """One PC handing points to another would otherwise make them out of nothing."""
        named = self.people.known((span for span in part.doers if span.tag == "NAME"), "doer")
        givers = [who for who in named if self.people.state[who].pc and who not in whom]
        if not (givers and whom and part.verb_is("give", "hand", "pass", "lend", "toss")):
            return []
        unit = self._unit(amount, "award")
        if not (unit.changes_hands or self.line.marked("anyway")):
            raise Refusal(
                f"No rule lets {givers[0]} hand points to {whom[0]}. Add “anyway” to allow it."
            )
        spent = (amount.number or 1) * len(whom)
        return [Choose(givers[0], spend=spent, track=unit.track, lost=True)]

    def _in_turn(self, whom: list[Who]) -> list[Who]:
        """As in "Ada and Bo take 3 and 5 respectively"."""
        place, self.served = self.served, self.served + 1
        return whom[place : place + 1] if self.line.says("respectively") and whom[1:] else whom

    def _happening(self, part: Part) -> bool:
        clause = part.clause
        if part.live or part.unrolled:
            return True
        counted = any(amount.unit and amount.number for amount in clause.amounts)
        if part.denied or part.past or not counted:
            return False
        if "unreal" in clause.moods:
            # "Ada can erase 2 hits" is the GM's say-so.
            allowed = any(self.line.key(at) == "can" for at in range(clause.start, clause.end))
            gains = part.can_mean("tally.heal", "tally.gain") and not part.can_mean("tally.spend")
            return allowed and gains and not any(p.clause.joint == "if" for p in self.parts)
        return clause.joint == "aside" and not any(p.live and p.clause.headed for p in self.parts)

    def _amounts(self, part: Part) -> list[Amount]:
        clause, signed = part.clause, []
        units = {a.start: a.unit for a in reversed(clause.amounts) if a.unit}
        for number, node in clause.modifiers:
            sign = 1 if number > 0 else -1
            if unit := units.get(node.start - 1):  # "AP +2"
                return [Amount(node.start - 1, abs(number), sign=sign, unit=unit)]
            if part.can_mean("tally.heal") and not part.can_mean("tally.take", "tally.deal"):
                signed.append(Amount(node.start, abs(number), sign=sign, lone=True))
        counting = [a for a in clause.amounts if a.unit or a.points or a.lone or self._more(a)]
        if joined := self._to_a_track(part, counting) or self._rejoined(part):
            return [joined]
        return [one for one in counting if not self._adds_to_a_blow(one)] + signed

    def _to_a_track(self, part: Part, counting: list[Amount]) -> Amount | None:
        """As in "2 damage to Mind", or "to Fitness" where each attribute is a track."""
        clause = part.clause
        tracks = [s.value for s in (*clause.skills, *clause.loose_skills) if s.value in self.units]
        if tracks and len(counting) == 1 and part.can_mean("tally.heal", "tally.take"):
            return replace(counting[0], unit=tracks[0])
        bare = _bare_units(part)
        aimed = [a for a in bare if self.line.key(a.start - 1) == "to" and self._unit(a).track]
        dealt = [a for a in counting if a.unit and a.number and not self._unit(a).track]
        return replace(dealt[0], unit=aimed[0].unit) if len(aimed) == len(dealt) == 1 else None

    def _rejoined(self, part: Part) -> Amount | None:
        """As in "erase two of her hits", "shave 2 off his stress", "bump her AP up by one"."""
        figures = [a for a in part.clause.amounts if a.number and not (a.unit or a.article)]
        bare, key = _bare_units(part), self.line.key
        if not (len(bare) == len(figures) == 1 and part.can_mean("tally")):
            return None
        figure, unit = figures[0], bare[0]
        leads = key(figure.start + 1) in ("of", "off", "from", "to", "on")
        linked = leads if figure.start < unit.start else key(figure.start - 1) == "by"
        return replace(figure, unit=unit.unit) if linked else None

    def _adds_to_a_blow(self, amount: Amount) -> bool:
        """The "+2 damage" or "for 2d6" of an attack is dealt only if it hits, so it is no count."""
        meanings = Meanings(self.frame, self.people.scope)
        blows = [p for p in self.parts if p.live and p.verb and hurts(meanings.of(p))]
        if arms.is_bonus(self.line, amount):
            return bool(blows)
        undecided = (p.doers and not (p.past or p.verb_is("hit", "land", "connect")) for p in blows)
        told = any(part.can_mean("tally.take") and part.clause.amounts for part in self.parts)
        rolled = self.people.scope.wording.vocabulary.damage_dice
        return bool(rolled and amount.dice) and any(undecided) and not told

    def _more(self, amount: Amount) -> bool:
        after = self.line.key(amount.start + 1) in ("more", "back", "each", "apiece")
        return after and not self.line.has(amount.start + 2, "FREE")

    def _uncounted(self, part: Part) -> list[Action]:
        """With no amount: "Lucy -6", "Lucy heals fully", "same for Will"."""
        clause, people, talk = part.clause, self.people, self.people.state.talk
        spare = Extras(self.frame, people, [part]).spare(part)
        if "fully" in clause.marks and self._recovers(part, len(spare)):
            return [Adjust("heal", who) for who in self._whom(part, "heal", Amount(clause.start))]
        other = clause.traits or clause.skills or clause.loose_skills or clause.phrases
        named = [span for span in clause.people if span.tag == "NAME"]
        if spare or other or not named or len(self.parts) > 1:
            return []
        last = talk.deeds[0].action if talk.deeds and talk.just_done else None
        if clause.marks & {"same", "again"} and isinstance(last, Adjust) and not clause.modifiers:
            return [replace(last, target=who, choices=()) for who in people.all(named, "anyone")]
        return self._docked(part, named, just_done=last is not None)

    @staticmethod
    def _recovers(part: Part, spare: int) -> bool:
        clause = part.clause
        heals = bool(part.senses) and part.senses[0].under("tally.heal") and spare < 3
        back = "back" in clause.marks and not spare and all(s.value != "it" for s in clause.people)
        return heals or back

    def _docked(self, part: Part, named: list[Span], *, just_done: bool) -> list[Action]:
        people, numbers = self.people, [number for number, _ in part.clause.modifiers]
        if not part.fragment or len(numbers) != 1 or numbers[0] >= 0:
            return []
        # Right after her own roll, "Lucy -6" is a second thought about it.
        if just_done and people.last and people.last.actor in people.known(named, "doer"):
            return []
        return [Adjust("damage", who, -numbers[0]) for who in people.all(named, "sufferer")]

    def _unit(self, amount: Amount, kind: Kind | None = None) -> Unit:
        if amount.unit:
            return self.units[amount.unit]
        points = [unit for unit in self.units.values() if unit.points]
        return points[0] if points and kind in ("award", "spend") else Unit()

    def _whom(self, part: Part, kind: Kind, amount: Amount) -> list[Who]:
        clause, people = part.clause, self.people
        if kind == "spend" and (payer := clause.agent or taken_from(part)):
            return self._all(payer.people, kind)
        named = [m for m in clause.named if self._gets(m, kind)]
        doers = part.doers or (clause.owner.people if clause.owner and kind == "heal" else ())
        # In "that's 7 to Lucy", "that" is nobody.
        doers = () if named and doers and doers[0].value in ("it", "that") else doers
        if doers and self._doer_gets(part, kind, alone=not named):
            return self._all(doers, kind)
        if named:
            besides = [] if named[0].proper else people.known(doers, "doer")
            return self._all(named[0].people, kind, besides)
        if nearby := self._nearby(part, _ROLES[kind]):
            return nearby
        owners = self._owners(part) if kind != "damage" else ()
        return self._all(owners, kind) if owners else self._unnamed(kind, amount)

    def _doer_gets(self, part: Part, kind: Kind, *, alone: bool) -> bool:
        takes = part.can_mean("tally.take") or self._befalls(part)
        return (
            not part.verb
            or part.clause.passive
            or kind == "spend"
            or (takes and not part.verb_is("mark", "drop"))
            or part.verb_is("earn", "gain", "win", "deserve", "regain", "recover")
            or (alone and (kind != "damage" or takes))
        )

    @staticmethod
    def _owners(part: Part) -> Sequence[Span]:
        owning = (m for m in part.clause.mentions if m.owns)
        return next((m.people for m in owning if m.prep in (None, "at", "from", "to")), ())

    def _befalls(self, part: Part) -> bool:
        """As in "Ada falls off the roof for 3 damage": nobody else is there to be hurt."""
        fell = part.verb is not None and lexicon().is_a(part.verb, "mishap", "landing")
        return fell and not part.clause.named

    def _nearby(self, part: Part, role: Role) -> list[Who]:
        """Whoever the nearest other clause is about, earlier ones first."""
        start = part.clause.start
        others = [one for one in self.parts if one is not part and not one.denied]
        for other in sorted(
            others, key=lambda p: (p.clause.start > start, abs(p.clause.start - start))
        ):
            acts_on = (
                hurts(Meanings(self.frame, self.people.scope).of(other))
                or other.thing
                or other.fragment
                or other.can_mean("tally.heal", "craft.surgery")
            )
            named = next((m.people for m in other.clause.named if not m.owns), ())
            spans = (named or other.doers) if acts_on else (other.doers or named)
            if known := self.people.known(spans, role):
                return known
        return []

    @staticmethod
    def _gets(mention: Mention, kind: Kind) -> bool:
        return mention.prep not in ("by", "with") and (mention.pronoun != "it" or kind == "damage")

    def _all(self, spans: Sequence[Span], kind: Kind, besides: Sequence[Who] = ()) -> list[Who]:
        self.people.players_only = kind in ("award", "spend")
        try:
            return self.people.all(spans, _ROLES[kind], besides)
        finally:
            self.people.players_only = False

    def _unnamed(self, kind: Kind, amount: Amount) -> list[Who]:
        people, state = self.people, self.people.state
        if not state.cast or not (amount.unit or self._more(amount)):
            return []
        if answered := people.hints.get("target"):
            return [state.cast[key].who for key in answered.split()]
        if kind == "award" and self.line.marked("each"):
            return [one.who for one in state.party() if one.present]
        if kind == "spend":
            offers = [offer for offer in state.stage.offers if offer.cost]
            return [offers[0].owner if offers else people.implied_doer(verb="spends it")]
        return self._presumed(kind)

    def _presumed(self, kind: Kind) -> list[Who]:
        """Whoever was last struck at, or the only one who could be meant."""
        people, state = self.people, self.people.state
        last = state.talk.deeds[0].action if state.talk.deeds else None
        if last and last.target and kind == "damage":
            who = last.people()[0] if last.kind == "defend" else last.target
            people.guess("who", who)
            return [who]
        among = state.party() if kind == "award" else people.around()
        if len(among) == 1 or (people.scope.solo and people.scope.me):
            return [(people.scope.me or among[0]).who]
        people.ask(QUESTIONS[kind], "target", among)
        return None

    def _by_a_weapon(self) -> bool:
        verbs = any(part.verb_is("stab", "shoot", "slash", "knife") for part in self.parts)
        return verbs or any(lexicon().is_a(w, "gun", "blade", "missile") for w in self.line.words)

    def _action(self, kind: Kind, who: Who, amount: Amount) -> Action:
        unit, extras = self._unit(amount, kind), Extras(self.frame, self.people, self.parts)
        if kind == "spend":
            anyway = "anyway" in extras.marks
            if amount.number is None and self.line.key(amount.start - 2) == "all":
                arithmetic.ask_how_much()
            lost = any(part.verb_is("lose", "dock", "forfeit") for part in self.parts)
            return Choose(who, spend=amount.number or 1, track=unit.track, anyway=anyway, lost=lost)
        number = 1 if unit.points and amount.number is None and not amount.dice else amount.number
        manners = (*extras.manners, *filter(None, [unit.manner]), *["armed"] * self._by_a_weapon())
        return Adjust(kind, who, number, unit.track, amount.dice, manners)
