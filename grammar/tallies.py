"""Keeping count: stated damage, recovery, and points gained or spent."""

from collections.abc import Sequence
from typing import Literal

from grammar.extras import Extras
from grammar.frames import Amount, Frame, Mention
from grammar.meaning import Meanings, hurts
from grammar.parsing import Span
from grammar.parts import Part
from grammar.people import People
from rules.core.actions import Action, Adjust, Choose
from rules.core.characters import Who
from rules.core.vocabulary import Unit

Kind = Literal["damage", "heal", "award", "spend"]


class Tallies:
    def __init__(self, frame: Frame, people: People, parts: Sequence[Part]) -> None:
        self.frame, self.people, self.parts = frame, people, parts
        self.units = people.scope.wording.vocabulary.units
        self.before: tuple[Kind, Amount] | None = None  # earlier in the line

    def of(self, part: Part) -> list[Action]:
        extras = Extras(self.frame, self.people, [part])
        counted = any(amount.unit and amount.number for amount in part.clause.amounts)
        happening = part.live or (
            part.aside
            and counted
            and part.clause.joint == "aside"
            and not part.denied
            and not part.past
            and not any(p.live and p.clause.headed for p in self.parts)
        )
        if not happening:
            return []
        amounts = sorted(
            self._amounts(part), key=lambda one: (one.unit is None, one.number is None)
        )
        amounts = [one for one in amounts if one.unit and one.number] or amounts[:1]
        actions: list[Action] = []
        for amount in amounts:
            if kind := self._kind(part, amount, extras):
                self.before = (kind, amount)
                actions += [
                    self._action(kind, who, amount) for who in self._whom(part, kind, amount)
                ]
        if not amounts and (docked := self._docked(part, extras)):
            actions += [
                Adjust("damage", who, docked)
                for who in self.people.all(part.clause.named[0].people, "sufferer")
            ]
        if not amounts and self._heals_fully(part, extras):
            whole = Amount(part.clause.start)
            actions += [Adjust("heal", who) for who in self._whom(part, "heal", whole)]
        return actions

    def _amounts(self, part: Part) -> list[Amount]:
        signed = [
            Amount(node.start, abs(number), sign=1 if number > 0 else -1, lone=True)
            for number, node in part.clause.modifiers
            if part.can_mean("tally.heal") and not part.can_mean("tally.take", "tally.deal")
        ]
        for number, node in part.clause.modifiers:
            # "AP +2"
            if unit := next(
                (one for one in part.clause.amounts if one.unit and one.start == node.start - 1),
                None,
            ):
                return [
                    Amount(unit.start, abs(number), sign=1 if number > 0 else -1, unit=unit.unit)
                ]
        return [
            one
            for one in part.clause.amounts
            if one.unit or one.points or one.lone or self._more(one)
        ] + signed

    def _docked(self, part: Part, extras: Extras) -> int:
        """ "Lucy -6", unless it could be a second thought about her roll."""
        clause, last = part.clause, self.people.last
        bare = (
            part.fragment
            and len(self.parts) == 1
            and len(clause.named) == len(clause.modifiers) == 1
        )
        if (
            not bare
            or extras.spare(part)
            or clause.traits
            or clause.skills
            or clause.loose_skills
            or clause.phrases
        ):
            return 0
        rolling = (
            last
            and self.people.state.talk.just_done
            and last.actor in self.people.known(clause.named[0].people, "doer")
        )
        return 0 if rolling else max(0, -clause.modifiers[0][0])

    def _more(self, amount: Amount) -> bool:
        after = [word.key for word in self.frame.words[amount.start + 1 : amount.start + 2]]
        noun = self.frame.tagged.cells[amount.start + 2 : amount.start + 3]
        return not (noun and "FREE" in noun[0]) and after in (
            ["more"],
            ["back"],
            ["each"],
            ["apiece"],
        )

    def _heals_fully(self, part: Part, extras: Extras) -> bool:
        fully = "fully" in part.clause.marks
        heals = bool(part.senses) and part.senses[0].under("tally.heal")
        restored = fully and "back" in part.clause.marks and not extras.spare(part)
        return restored or (heals and len(extras.spare(part)) < 3 and fully)

    def _unit(self, amount: Amount, kind: Kind | None = None) -> Unit:
        if amount.unit:
            return self.units[amount.unit]
        points = [unit for unit in self.units.values() if unit.points]
        return points[0] if points and kind in ("award", "spend") else Unit()

    def _kind(self, part: Part, amount: Amount, extras: Extras) -> Kind | None:
        clause, unit = part.clause, self._unit(amount)
        best = max((sense.fit for sense in part.senses), default=0)
        means = {
            s.meaning.removeprefix("tally.")
            for s in part.senses
            if s.under("tally") and (s.fit == best or amount.unit)
        }
        verb = None if clause.verb is None else self.frame.words[clause.verb]
        back = "back" in clause.marks
        bare = amount.number is None and not amount.dice
        if unit.points:
            lost = verb is not None and verb.lemmas.keys() & {
                "lose",
                "dock",
                "subtract",
                "deduct",
                "remove",
                "cost",
                "charge",
            }
            if amount.sign < 0 or lost or ("spend" in means and "gain" not in means and not back):
                return "spend"
            gives = means & {"gain", "heal"} or (
                means & {"take", "deal"} and (not bare or len(extras.spare(part)) < 2)
            )
            if verb is not None and "have" in verb.lemmas and clause.subject:
                return None
            return "award" if amount.sign > 0 or gives or (verb is None and not bare) else None
        if bare:
            whole = "fully" in clause.marks or back or len(extras.spare(part)) < 2
            return "heal" if whole and part.senses and part.senses[0].under("tally.heal") else None
        if not amount.unit:
            return self._unitless(part, amount, means, extras)
        if (
            amount.article
            and not means & {"take", "heal"}
            and verb is not None
            and "deal" not in means
        ):
            return None
        healing = part.senses and next(
            (s for s in part.senses if s.under("tally")), part.senses[0]
        ).under("tally.heal")
        if (
            healing
            or (back and not hurts(Meanings(self.frame, self.people.scope).of(part)))
            or any(
                w.key in ("healing", "healed", "restored", "recovered")
                for w in self.frame.content(clause)
            )
        ):
            return "heal"
        if amount.sign and verb is None:
            return "damage" if (amount.sign > 0) == unit.rises else "heal"
        if verb is None:
            spare = len(extras.spare(part))
            return "damage" if not amount.article and spare < 4 + 2 * bool(clause.named) else None
        if "gain" in means and not means & {"take", "deal"}:
            return None if "have" in verb.lemmas else "damage" if unit.rises else "heal"
        lead = self.frame.words[amount.start - 1].key
        return "damage" if means & {"take", "deal"} or lead == "for" or self.before else None

    def _unitless(self, part: Part, amount: Amount, means: set[str], extras: Extras) -> Kind | None:
        """ "takes 4", "recovers 2", "earns a point"."""
        clause = part.clause
        verb = None if clause.verb is None else self.frame.words[clause.verb]
        lead = self.frame.words[amount.start - 1].key if amount.start else ""
        named = [
            span
            for span in [*part.doers, *(s for m in clause.named for s in m.people)]
            if span.tag in ("NAME", "STRANGER")
        ]
        if verb is None:
            if (
                "each" in part.clause.marks
                and not self.before
                and any(m.prep == "to" for m in clause.named)
            ):
                return "damage"
            onward = self.before and named and not extras.spare(part) and amount.lone
            deeds, more = (
                self.people.state.talk.deeds,
                self.frame.words[amount.start + 1 : amount.start + 2],
            )
            if (
                deeds
                and isinstance(last := deeds[0].action, Adjust)
                and len(extras.spare(part)) < 1 + 2 * bool(clause.named)
            ) and (lead == "another" or (more and more[0].key == "more")):
                return last.kind
            return self.before[0] if onward and self.before else None
        if not (named or part.doers) or extras.skills_in(part):
            return None
        partitive = any(
            word.key == "of" for word in self.frame.words[amount.start : amount.start + 3]
        )
        if (
            amount.points
            and not (amount.article and partitive)
            and any(unit.points for unit in self.units.values())
        ):
            if "spend" in means:
                return "spend"
            if ("gain" in means and "have" not in verb.lemmas) or (
                verb.lemmas.keys() & {"give", "get"} and "back" not in clause.marks
            ):
                return "award" if named else None
        if amount.article:
            return None
        healing = [s for s in part.senses if s.under("tally.heal")]
        if healing and (lead == "for" or "heal" in means):
            return "heal"
        word = self.frame.words[amount.start]
        caused = any(
            other.key == "from" for other in self.frame.words[amount.start : amount.start + 3]
        )
        if not caused and (
            word.text.lower() == "one" or not (named or self.people.state.talk.deeds)
        ):
            return None
        if lead == "for":
            struck = (
                hurts(Meanings(self.frame, self.people.scope).of(part))
                or clause.passive
                or "deal" in means
            )
            return "damage" if struck and word.text[0].isdigit() else None
        taken = (
            verb.lemmas.keys() & {"take", "suffer", "eat", "lose", "sustain", "soak", "cop"}
            and part.doers
        )
        dealt = (
            verb.lemmas.keys() & {"deal", "inflict", "knock", "dock", "shave", "cost", "do"}
            and clause.named
        )
        close = amount.start - (clause.verb or 0) <= (4 if dealt or caused else 3)
        return "damage" if (taken or dealt) and close and (named or not part.past) else None

    def _whom(self, part: Part, kind: Kind, amount: Amount) -> list[Who]:
        clause, people = part.clause, self.people
        role: Literal["doer", "sufferer", "anyone"] = (
            "doer" if kind == "spend" else "sufferer" if kind == "damage" else "anyone"
        )
        verb = None if clause.verb is None else self.frame.words[clause.verb]
        receives = (
            verb is None
            or clause.passive
            or (
                part.can_mean("tally.take")
                and not verb.lemmas.keys() & {"mark", "drop"}
                and bool(part.doers)
            )
            or kind == "spend"
            or bool(verb.lemmas.keys() & {"earn", "gain", "win", "deserve", "regain", "recover"})
        )
        named = [m for m in clause.named if self._gets(m, kind)]
        doers = part.doers or (clause.owner.people if clause.owner and kind == "heal" else ())
        if (
            doers
            and (receives or not named)
            and not (kind == "damage" and not receives and not part.can_mean("tally.take"))
        ):
            return self._all(doers, role, kind)
        if named:
            besides = people.known(doers, "doer") if named[0].people[0].tag != "NAME" else []
            return self._all(named[0].people, role, kind, besides)
        owners = [m for m in clause.mentions if m.owns and m.prep in (None, "at", "from", "to")]
        nearby = [p for p in self.parts if p is not part and not p.denied]
        nearby.sort(
            key=lambda other: (
                other.clause.start > clause.start,
                abs(other.clause.start - clause.start),
            )
        )
        for other in nearby:
            struck = (
                hurts(Meanings(self.frame, people.scope).of(other))
                or bool(other.thing)
                or other.can_mean("tally.heal", "craft.surgery")
            )
            spans = next((m.people for m in other.clause.named if not m.owns), ())
            spans = (spans or other.doers) if struck or other.fragment else (other.doers or spans)
            if spans and (known := people.known(spans, role)):
                return known
        if owners and kind != "damage":
            return self._all(owners[0].people, role, kind)
        return self._unnamed(kind, amount)

    @staticmethod
    def _gets(mention: Mention, kind: Kind) -> bool:
        first = mention.people[0]
        return mention.prep not in ("by", "with") and not (first.value == "it" and kind != "damage")

    def _all(
        self,
        spans: Sequence[Span],
        role: Literal["doer", "sufferer", "anyone"],
        kind: Kind,
        besides: Sequence[Who] = (),
    ) -> list[Who]:
        self.people.players_only = kind in ("award", "spend")
        try:
            return self.people.all(spans, role, besides)
        finally:
            self.people.players_only = False

    def _unnamed(self, kind: Kind, amount: Amount) -> list[Who]:
        people = self.people
        if not amount.unit or not people.state.cast:
            return []
        if answered := people.state.cast.get(people.hints.get("target", "")):
            return [answered.who]
        offers = [offer for offer in people.state.stage.offers if offer.cost]
        if kind == "spend":
            return [offers[0].owner if offers else people.implied_doer(verb="spends it")]
        deeds = people.state.talk.deeds
        if deeds and kind == "damage" and (struck := deeds[0].action.target):
            who = deeds[0].action.people()[0] if deeds[0].action.kind == "defend" else struck
            people.guess("who", who)
            return [who]
        among = people.state.party() if kind == "award" else people.around()
        if len(among) == 1 or (people.scope.solo and people.scope.me):
            return [(people.scope.me or among[0]).who]
        people.ask(
            {"damage": "Who takes it?", "heal": "Who recovers?", "award": "Who gets it?"}[kind],
            "target",
            among,
        )
        return None

    def _action(self, kind: Kind, who: Who, amount: Amount) -> Action:
        unit, extras = self._unit(amount, kind), Extras(self.frame, self.people, self.parts)
        if not amount.unit and self.before and self.before[1].unit:
            unit = self._unit(self.before[1])
        if kind == "spend":
            return Choose(
                who,
                spend=amount.number or 1,
                track=unit.track,
                anyway="anyway" in extras.marks,
            )
        number = 1 if unit.points and amount.number is None and not amount.dice else amount.number
        return Adjust(
            kind,
            who,
            number,
            unit.track,
            amount.dice,
            (*extras.manners, *filter(None, [unit.manner])),
        )
