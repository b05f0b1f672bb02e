"""Table talk: each clause becomes an order, a count, a choice or part of a deed."""

from dataclasses import replace
from itertools import pairwise, takewhile

from grammar.amounts.tallies import Tallies
from grammar.cast.people import People
from grammar.deeds.attempts import Attempts
from grammar.deeds.grouping import STATED, Deed, Deeds
from grammar.deeds.intent import Intent
from grammar.dialogue.compels import Compels
from grammar.dialogue.corrections import Corrections
from grammar.dialogue.offers import ANSWERS, Choices
from grammar.dialogue.questions import Questions
from grammar.line import Found, Line
from grammar.notebook import recalling
from grammar.orders.commands import Commands
from grammar.parsing.frames import Frame
from grammar.parsing.parts import Part, parts_of
from grammar.parsing.tagging import tag
from grammar.reading import Reading
from grammar.sheets import newcomers
from rules.core.actions import Action, Adjust, Attempt, Choice, Choose, Correct, Note, Show, Undo
from rules.core.refusal import Refusal

Placed = tuple[int, Action]  # with the start of its clause


def read(line: Line) -> Found:
    if not line.frame:
        return None
    talk, asking, tagged = Talk.of(line, line.frame), line.asking, line.tagged
    line.people = talk.people
    questions = Questions(asking, talk.people)
    if talk.forces and not line.forced and (noted := line.scope.state.talk.narration):
        return _forced(line, noted)
    weighed = asking.asked and asking.likelihood
    if not weighed and (found := _of_the_game(line, talk, questions)):
        return found
    if not tagged.marked("oracle") and recalling.likely(line):
        return None
    action = questions.fiction(consulted=line.forced and asking.asked)
    consulted = bool(asking.likelihood) or tagged.marked("oracle")
    return action and Reading([action], sure=consulted)


def _of_the_game(line: Line, talk: "Talk", questions: Questions) -> Found:
    """Whatever is no question about the fiction."""
    asking = line.asking
    if (asking.asked or asking.key in ("show", "list")) and (actions := talk.commands()):
        return actions
    if action := questions.sheet() or questions.rule():
        return action
    if line.tagged.marked("oracle") or (asking.asked and not asking.request):
        return None
    reading = talk.read()
    return reading if reading.actions or reading.held else None


def _forced(line: Line, noted: str) -> Reading:
    """As in "roll that", after narration."""
    if line.tagged.says("them"):
        if not (band := newcomers.pointed_at(tag(noted, line.scope))):
            raise Refusal("Say how many and who, as in “two weak smugglers”.")
        return Reading([band.create], sure=True)
    reading = line.read(noted, line.scope, line.hints, forced=True, model=line.model)
    if reading.actions and isinstance(reading.actions[0], Note):
        raise Refusal("That line has nobody doing anything. Say who rolls what.")
    return replace(reading, sure=True, chosen_for=noted)


class Talk:
    @classmethod
    def of(cls, line: Line, frame: Frame) -> "Talk":
        spans = [span for clause in frame.clauses for span in clause.people]
        return cls(frame, People(line.scope, line.tagged, line.hints, spans), forced=line.forced)

    def __init__(self, frame: Frame, people: People, *, forced: bool = False) -> None:
        self.frame, self.people, self.forced = frame, people, forced
        self.scope, self.state = people.scope, people.state
        self.parts = parts_of(frame)
        self.reading = Reading()
        if forced:
            for part in self.parts:
                part.live, part.past = part.live or not part.aside, False
        self._bid()
        self._address()
        self._meanwhile()

    def _bid(self) -> None:
        """In "Madison, Lucy, roll it", the names say who is to do it."""
        for at, (named, bidden) in enumerate(pairwise(self.parts)):
            if self._called(named) and bidden.clause.headed and not (bidden.doers or bidden.thing):
                together = list(takewhile(self._called, reversed(self.parts[: at + 1])))
                bidden.doers = tuple(s for part in together[::-1] for s in part.clause.people)

    def _address(self) -> None:
        """In "you fall, Madison" and "Madison: I shoot", the name says who "you" or "I" is."""
        called = [part.clause.named[0].people for part in self.parts[1:] if self._called(part)]
        told = (
            self.people.known(called[0], "doer") if self.frame.tagged.says("you") and called else []
        )
        if len(told) == 1 and self.state[told[0]].pc:
            self.people.addressed = told[0]
        if not (self.parts and self._called(self.parts[0], alone=False)):
            return
        spans = self.parts[0].clause.named[0].people
        if len(known := self.people.known(spans, "doer")) == 1:
            self.people.addressed = known[0]
            for part in self.parts[2:]:
                if part.verb and not (part.doers or part.thing or part.aside):
                    part.doers = spans

    def _meanwhile(self) -> None:
        """In "Ada lies as Bo sneaks out" both act; what an NPC does "as" is only setting."""
        for before, part in pairwise(self.parts):
            spans = [span for span in (*before.doers, *part.clause.subject) if span.tag == "NAME"]
            known = self.people.known(spans, "doer")
            players = len(set(known)) == 2 and all(self.state[who].pc for who in known)
            during = self.frame.tagged.key(part.clause.start - 1) == "as" and "s" in part.forms
            if players and during and before.live and not part.clause.moods:
                part.live, part.aside, part.clause.joint = True, False, "while"

    def _called(self, part: Part, *, alone: bool = True) -> bool:
        """Whether a clause is only someone's name."""
        clause = part.clause
        if not part.fragment or len(clause.named) != 1 or self.frame.content(clause):
            return False
        name = clause.named[0]
        whole = (clause.start, clause.end) == (name.start, name.end)
        return not (name.prep or name.owns) and (whole or not alone)

    @property
    def forces(self) -> bool:
        return Commands(self.frame, self.people, self.parts).forces

    def commands(self) -> list[Action]:
        commands = Commands(self.frame, self.people, self.parts)
        return _once([action for part in self.parts for action in commands.of(part)])

    def read(self) -> Reading:
        frame, people, parts = self.frame, self.people, self.parts
        choices, corrections = Choices(frame, people, parts), Corrections(frame, people, parts)
        found, free = self._sort_out(choices)
        unspent = all(isinstance(one, Choose) and one.spend and not one.choice for _, one in found)
        if unspent and (compel := Compels(choices).read()):
            return replace(self.reading, actions=compel)
        if not found and (correction := corrections.partial() or corrections.of_kind()):
            return replace(self.reading, actions=[correction])
        if corrections.reroll and (paid := self._paid_reroll([one for _, one in found])):
            return replace(self.reading, actions=paid)
        found += self._rolls(free, [action for _, action in found])
        actions = _once([action for _, action in sorted(found, key=lambda one: one[0])])
        actions = self._riding([one for one in actions if not isinstance(one, Show)] or actions)
        if len(actions) == 1:
            actions = [corrections.restated(actions[0])]
        if any(isinstance(action, Undo) for action in actions[1:]):
            actions = [Undo()]
        if corrections.marked and self._restates_damage(actions):
            raise Refusal("To change that hit, say “make the damage 2”, or set the track.")
        return replace(self.reading, actions=[self.echo(action) for action in actions])

    def _paid_reroll(self, said: list[Action]) -> list[Action]:
        """As in "spends a point to reroll", where no offer is of that: the GM has allowed it."""
        match said:
            case [Choose(choice=None, actor=who) as spend]:
                deeds = self.state.talk.deeds
                own = (
                    d for d in deeds if isinstance(d.action, Attempt) and who in d.action.people()
                )
                if deed := next(own, None):
                    again = Correct(deed.step, deed.action, reroll=True)
                    return [replace(spend, lost=True, words=""), again]
        return []

    def _sort_out(self, choices: Choices) -> tuple[list[Placed], list[Part]]:
        """The orders, counts and choices, and the clauses that are left."""
        stated = self._orders_and_counts(choices)
        free = [part for part in self.parts if not stated[part]]
        said = [(part, action) for part in self.parts for action in stated[part]]
        spends = [(part, one) for part, one in said if isinstance(one, Choose)]
        found = [(part.clause.start, one) for part, one in said if not isinstance(one, Choose)]
        if any(option.paid for part in free for option in choices.named_in(part).values()):
            found = _less_awards(found)
        if not spends:
            return self._take_choices(choices, found, free)
        for part, spend in spends:
            spend, told = choices.spent_on(spend, part, free)
            found.append((part.clause.start, spend))
            if spend.choice or not self._rides(spend.track):
                free = [one for one in free if one not in told]
        return found, free

    def _orders_and_counts(self, choices: Choices) -> dict[Part, list[Action]]:
        commands = Commands(self.frame, self.people, self.parts)
        tallies = Tallies(self.frame, self.people, self.parts)
        compels, stated = Compels(choices).marks, {}
        for part in self.parts:
            answers = choices.named_in(part).keys() & ANSWERS and choices.alone(part)
            actions = [] if answers else commands.of(part) or tallies.of(part)
            if compels and not any(isinstance(action, Choose) for action in actions):
                actions = [action for action in actions if not isinstance(action, Adjust)]
            stated[part] = actions
        return stated

    def _rides(self, track: str | None) -> bool:
        units = self.scope.wording.vocabulary.units.values()
        return any(unit.rides for unit in units if unit.track == track)

    def _take_choices(
        self, choices: Choices, found: list[Placed], free: list[Part]
    ) -> tuple[list[Placed], list[Part]]:
        """Those made with no points mentioned."""
        answered = False
        for part in list(free):
            options = choices.named_in(part).values()
            if found != _less_awards(found) and all(option.unprompted for option in options):
                continue
            if any(option.riding for option in options) and self._has_deed(free):
                continue
            if chosen := choices.alone(part):
                found += [(part.clause.start, action) for action in chosen]
                free.remove(part)
            if any(one.choice and one.choice.key in ANSWERS for one in chosen):
                # What follows is the price being paid, or the reason for not paying it.
                found, answered = _less_awards(found), True
        return found, [] if answered else free

    def _restates_damage(self, actions: list[Action]) -> bool:
        """ "that should be 2 damage" must not be taken for 2 more."""
        talk, hurts_anew = (
            self.state.talk,
            any(isinstance(one, Adjust) and one.kind == "damage" for one in actions),
        )
        return (
            hurts_anew
            and talk.just_done
            and isinstance(talk.deeds[0].action, Attempt)
            and not self.frame.people
        )

    def _riding(self, actions: list[Action]) -> list[Action]:
        """Points spent in the same breath as a roll are spent on it."""
        rides = {unit.track: unit.rides for unit in self.scope.wording.vocabulary.units.values()}
        for spend in [
            action for action in actions if isinstance(action, Choose) and not action.choice
        ]:
            rolls = [
                one for one in actions if isinstance(one, Attempt) and one.actor == spend.actor
            ]
            if rolls and spend.spend == 1 and (key := rides.get(spend.track)):
                actions = [
                    rolls[0].choosing(Choice(key)) if one is rolls[0] else one
                    for one in actions
                    if one is not spend
                ]
        return actions

    def _has_deed(self, parts: list[Part]) -> bool:
        return any(
            deed.sense or deed.rank == STATED
            for deed in Deeds(self.frame, self.people).among(parts)
        )

    def _rolls(self, free: list[Part], counted: list[Action]) -> list[Placed]:
        system, found = self.scope.system, list[tuple[int, Attempt]]()
        for deed in Deeds(self.frame, self.people).among(free):
            intent = Intent(self.frame, self.people, deed, forced=self.forced)
            if counted and not intent.stated and not self._stands_apart(deed):
                continue
            before = found[-1][1] if found else None
            for attempt in Attempts(intent).make(before):
                settled = not intent.stated and self._settled(attempt, deed, free, counted)
                if settled or not system.is_rolled(self.state, attempt):
                    continue
                if before and not deed.repeats and self._more_of(before, attempt, deed):
                    continue
                if self.holds_back(intent, attempt):
                    self.reading.held.append(attempt)
                else:
                    found.append((deed.main.clause.start, attempt))
            self.reading.repeats |= deed.repeats
        met = {(one.target, one.actor) for _, one in found if one.kind == "defend"}
        return [
            (at, self._with_blow(one, found))
            for at, one in found
            if one.kind != "attack" or (one.actor, one.target) not in met
        ]

    def holds_back(self, intent: Intent, attempt: Attempt) -> bool:
        less = self.scope.system.setting(self.state, "roll less") == "on"
        return less and not (intent.wanted or intent.hurts or attempt.kind == "defend")

    @staticmethod
    def _stands_apart(deed: Deed) -> bool:
        """Beside a count, "tumbling down the stairs" and "keeps running" only tell of it."""
        strong = deed.sense is not None and deed.sense.strength != "tries"
        told = "ing" in deed.main.forms and not (deed.main.clause.subject or deed.main.tried)
        return bool(deed.main.doers) and strong and not (told or deed.main.past)

    def _settled(
        self, attempt: Attempt, deed: Deed, free: list[Part], counted: list[Action]
    ) -> bool:
        """Once its result has been stated, a blow, a fall or a bandage needs no dice."""
        hurt = {one.target for one in counted if isinstance(one, Adjust) and one.kind != "award"}
        counts = [part.clause.start for part in self.parts if part not in free]
        led_to_it = any(deed.main.clause.start < start for start in counts)
        return attempt.target in hurt or (attempt.actor in hurt and led_to_it)

    @staticmethod
    def _more_of(before: Attempt, attempt: Attempt, deed: Deed) -> bool:
        """Two ways of putting one deed are one roll."""
        alike = all(
            getattr(before, name) == getattr(attempt, name)
            for name in ("actor", "kind", "skill", "move")
        )
        apart = attempt.difficulty is not None or deed.main.clause.joint == "then"
        return alike and not apart and attempt.target in (None, before.target)

    @staticmethod
    def _with_blow(attempt: Attempt, found: list[tuple[int, Attempt]]) -> Attempt:
        """A blow and its dodge in one line are one roll."""
        for _, blow in found if attempt.kind == "defend" else ():
            if blow.kind == "attack" and (blow.actor, blow.target) == (
                attempt.target,
                attempt.actor,
            ):
                traits = tuple(dict.fromkeys(attempt.traits + blow.traits))
                return replace(
                    attempt,
                    skill=blow.skill,
                    traits=traits,
                    manners=blow.manners,
                    modifier=attempt.modifier - blow.modifier,
                )
        return attempt

    def echo(self, action: Action) -> Action:
        """ "she dodges", right after the roll that settled it, rolls nothing new."""
        talk = self.state.talk
        if (
            isinstance(action, Attempt)
            and talk.just_done
            and isinstance(earlier := talk.deeds[0].action, Attempt)
        ) and (same := self.scope.system.echo(self.state, action, earlier)):
            return Correct(talk.deeds[0].step, same, told_as=action)
        return action


def _less_awards(found: list[Placed]) -> list[Placed]:
    return [(at, one) for at, one in found if not (isinstance(one, Adjust) and one.kind == "award")]


def _once(actions: list[Action]) -> list[Action]:
    """ "Madison's done, who's up" passes one turn."""
    return [
        a
        for at, a in enumerate(actions)
        if isinstance(a, Attempt | Adjust) or a not in actions[:at]
    ]
