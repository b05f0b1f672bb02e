"""What a number in a clause counts: damage, recovery, or points gained or spent."""

from typing import Literal

from grammar.cast.people import People
from grammar.deeds.extras import Extras
from grammar.deeds.senses import Meanings, hurts
from grammar.parsing.frames import Amount, Frame, Mention
from grammar.parsing.parts import Part
from rules.core.actions import Adjust
from rules.core.vocabulary import Unit

Kind = Literal["damage", "heal", "award", "spend"]
_LOSING = ("lose", "dock", "subtract", "deduct", "remove", "cost", "charge")
_TAKING = ("take", "suffer", "eat", "lose", "sustain", "soak", "cop")
_DEALING = ("deal", "inflict", "knock", "dock", "shave", "cost", "do")
_HEALING = ("heal", "restore", "recover", "regain", "cure", "mend")
_HEALED = ("healing", "healed", "restored", "recovered")
_PARTLY = ("some", "half", "little", "bit", "most", "few", "part")
_EARNING = ("get", "earn", "gain", "win", "receive", "regain", "recover")
_HANDING = ("put", "throw", "toss", "chuck", "give", "hand", "feed", "slide", "lay")


def taken_from(part: Part) -> Mention | None:
    """Whom the GM takes something from. If a character does the taking, it is their gain."""
    by_the_gm = not part.doers or part.doers[0].value in ("i", "we")
    sources = (m for m in part.clause.named if m.prep == "from" and m.pronoun not in ("i", "it"))
    return next(sources, None) if by_the_gm else None


class Count:
    def __init__(self, frame: Frame, people: People, part: Part, amount: Amount) -> None:
        self.frame, self.line, self.people = frame, frame.tagged, people
        self.part, self.clause, self.amount = part, part.clause, amount
        self.units = people.scope.wording.vocabulary.units
        self.unit = self.units[amount.unit] if amount.unit else Unit()
        self.extras = Extras(frame, people, [part])
        self.spare = len(self.extras.spare(part))
        self.lead, self.next = self.line.key(amount.start - 1), self.line.key(amount.start + 1)
        self.back = "back" in self.clause.marks
        self.bare = amount.number is None and not amount.dice
        best = max((sense.fit for sense in part.senses), default=0)
        counting = [s for s in part.senses if s.under("tally") and (s.fit == best or amount.unit)]
        self.means = [sense.meaning.removeprefix("tally.") for sense in counting]
        spans = [*part.doers, *self.clause.people]
        self.named = any(
            s.tag in ("NAME", "STRANGER") or s.value in ("party", "foes") for s in spans
        )

    def _can_be(self, *meanings: str) -> bool:
        return any(meaning in self.means for meaning in meanings)

    @property
    def _strikes(self) -> bool:
        return hurts(Meanings(self.frame, self.people.scope).of(self.part))

    @property
    def vague(self) -> bool:
        """As in "Lucy takes some damage", which the GM will want on her track."""
        counts = self.part.verb_is(*_TAKING, *_HEALING) or (self.back and self._can_be("heal"))
        stated = counts and "s" in self.part.forms and self.named
        return stated and self.bare and self._partly and not self.unit.points

    @property
    def _partly(self) -> bool:
        before = self.frame.words[self.clause.start : self.amount.start]
        return any(word.key in _PARTLY for word in before)

    def kind(self, before: Kind | None) -> Kind | None:
        """`before` is what the last number in the line counted."""
        if self.bare and self.lead in ("no", "not", "without"):
            return None
        if self.unit.points:
            return self._of_points()
        if self.bare:
            whole = "fully" in self.clause.marks or self.back or self.spare < 2
            heals = self.part.senses and self.part.senses[0].under("tally.heal")
            return "heal" if whole and heals and not self._partly else None
        if self.amount.unit:
            return self._of_a_track(before)
        if not self.part.verb or self.lead in ("'s", "is", "be"):
            return self._verbless(before)
        return self._unitless()

    def _of_points(self) -> Kind | None:
        part, sign = self.part, self.amount.sign
        if self.unit.drains and (part.verb_is(*_LOSING) or (part.verb and self._taken_away)):
            return "damage"
        if self._spent:
            return "spend"
        if part.verb_is("have") and self.clause.subject and "unreal" not in self.clause.moods:
            return None
        given = self._can_be("take", "deal") and (not self.bare or self.spare < 2)
        given |= part.verb_is("find", "loot", "collect", "salvage") and not self.bare
        handed = self.next in ("to", "for") and self.named and not self.spare
        stated = not part.verb and (handed or not self.bare)
        return "award" if sign > 0 or self._can_be("gain", "heal") or given or stated else None

    @property
    def _spent(self) -> bool:
        spends = self._can_be("spend") and not (self._can_be("gain") or self.back)
        lost = self.amount.sign < 0 or self.part.verb_is(*_LOSING)
        return spends or lost or self._taken_away or self._pays()

    @property
    def _taken_away(self) -> bool:
        """As in "take an AP from Ada", "Ada takes an AP off" and "Ada is down an AP"."""
        if self.bare or self.amount.sign or self.part.verb_is(*_EARNING):
            return False
        if taken_from(self.part):
            return True
        ends = (span.end for span in self.line.spans("UNIT") if span.start >= self.amount.start)
        after = next(ends, self.amount.start + 1)
        away = self.line.key(after) in ("off", "away") and self.line.key(after + 1) != "the"
        return away or (self.lead == "down" and not self.part.verb_is("put", "mark", "jot", "note"))

    def _pays(self) -> bool:
        """Whether points with nobody to receive them go to buy something."""
        part, clause, state = self.part, self.clause, self.people.state
        if self.lead in ("with", "using"):
            return clause.phrase("OPTION") is not None
        third = bool(part.doers) and part.doers[0].value not in ("i", "we", "you", "it", "that")
        nobody = ("it", "that", *["i"] * third)  # "me" is then the GM
        receivers = [m for m in clause.named if m.prep in (None, "to", "for")]
        if self.bare or any(mention.pronoun not in nobody for mention in receivers):
            return False
        if part.verb:
            players = [w for w in self.people.known(part.doers, "doer") if state[w].pc]
            return third and bool(players) and part.verb_is(*_HANDING)
        options = self.people.scope.wording.vocabulary.options
        bought = any(options[span.value].paid for span in self.line.spans("OPTION"))
        purposes = any(one.joint == "purpose" for one in self.frame.clauses)
        return bought or (purposes and any(offer.cost for offer in state.stage.offers))

    def _of_a_track(self, before: Kind | None) -> Kind | None:
        part, amount = self.part, self.amount
        if amount.article and part.verb and not self._can_be("take", "heal", "deal"):
            return None
        if self._healed:
            return "heal"
        if not part.verb and amount.sign:
            worse = (amount.sign > 0) == self.unit.rises or self.line.says("damage", "dmg")
            return "damage" if worse else "heal"
        if not part.verb or self.lead == "be":
            brief = self.spare < 4 + 2 * bool(self.clause.named)
            return "damage" if brief and not amount.article else None
        if self._can_be("take", "deal"):
            return "damage"
        if self._can_be("gain"):
            return None if part.verb_is("have") else "damage" if self.unit.rises else "heal"
        return "damage" if self.lead == "for" or before else None

    @property
    def _healed(self) -> bool:
        part, said = self.part, self.frame.content(self.clause)
        worded = any(w.key in _HEALED or (w.among(*_HEALING) and not part.verb) for w in said)
        taken_off = part.verb_is("take") and self.line.key(self.amount.start + 2) == "off"
        lowered = self.unit.rises and (taken_off or part.verb_is("remove", "subtract", "deduct"))
        given_back = self.back and not self._strikes
        return self.means[:1] == ["heal"] or worded or lowered or self._lifted or given_back

    @property
    def _lifted(self) -> bool:
        """As in "take 2 damage off Ada" and "the salve takes away 3 damage"."""
        away = self.line.says("away") or (taken_from(self.part) and self.line.says("off"))
        removes = self.part.verb_is("remove") or (self.part.verb_is("take") and away)
        return bool(removes) and self.line.says("damage", "dmg") and not self.clause.subject

    def _verbless(self, before: Kind | None) -> Kind | None:
        """As in "and 2 to Lucy", "another 3", "that's 7 back"."""
        clause, amount, deeds = self.clause, self.amount, self.people.state.talk.deeds
        if amount.points or (amount.article and not before) or self.extras.skills_in(self.part):
            return None
        if self.next == "back" and self.spare < 2:
            return "heal"
        last = deeds[0].action if deeds else None
        further = self.lead == "another" or self.next == "more"
        if further and isinstance(last, Adjust) and self.spare < 1 + 2 * bool(clause.named):
            return last.kind
        if before:
            return before if self.named and amount.lone and self.spare < 2 else None
        return "damage" if self._aimed and not self.frame.corrects and self._in_figures else None

    @property
    def _aimed(self) -> bool:
        """As in "2 to Lucy"."""
        dealt = self.next in ("to", "on", "each", "apiece") and self.named and not self.spare
        after = (mention for mention in self.clause.named if mention.start > self.amount.start)
        return dealt and any(mention.prep in ("to", "at") for mention in after)

    @property
    def _in_figures(self) -> bool:
        """Whether it is no "one", which is seldom a count."""
        return self.frame.words[self.amount.start].text.lower() != "one"

    def _unitless(self) -> Kind | None:
        """As in "takes 4", "recovers 2", "earns a point"."""
        part, amount = self.part, self.amount
        healed = part.verb_is("heal") and self.clause.named
        if not (self.named or part.doers or healed) or self.extras.skills_in(part):
            return None
        if self._from_a_purse:
            if self._can_be("spend"):
                return "spend"
            gained = self._can_be("gain") and not part.verb_is("have")
            if gained or (part.verb_is("give", "get") and not self.back):
                return "award" if self.named else None
        if amount.article:
            return None
        if self._can_be("heal") or (part.can_mean("tally.heal") and self.lead == "for"):
            return "heal"
        return "damage" if self._hurts() else None

    def _followed_by(self, key: str) -> bool:
        return any(self.line.key(self.amount.start + step) == key for step in (1, 2))

    @property
    def _from_a_purse(self) -> bool:
        """Whether plain "points" are the game's, as "a point of order" is not."""
        purse = any(unit.points for unit in self.units.values())
        idiom = self.amount.article and self._followed_by("of")
        return self.amount.points and purse and not idiom

    def _hurts(self) -> bool:
        part, clause, caused = self.part, self.clause, self._followed_by("from")
        # "I take five" is a break.
        own = part.doers and part.doers[0].value == "i" and self.amount.number != 5
        if not caused and not (self._in_figures and (self.named or own or self._in_a_fight)):
            return False
        if self.lead == "for":
            return self._hits_for()
        taken = part.verb_is(*_TAKING) and part.doers
        dealt = part.verb_is(*_DEALING) and bool(clause.named)
        close = self.amount.start - (clause.verb or 0) <= (4 if dealt or caused else 3)
        return bool(taken or dealt) and close and (self.named or not part.past)

    def _hits_for(self) -> bool:
        """As in "hits Lucy for 4"."""
        clause, at = self.clause, self.amount.start
        if clause.passive:
            return True
        struck = any(mention.prep in (None, "at") and mention.proper for mention in clause.named)
        landed = bool(self.part.thing) and struck and self.line.breaks(at + 1)
        dealt = self._strikes or self._can_be("deal", "take") or landed
        return dealt and self.frame.words[at].text[0].isdigit()

    @property
    def _in_a_fight(self) -> bool:
        return bool(self.people.state.talk.deeds)
