"""Sorting a line's clauses into deeds: which ones roll, and which only add to another."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from grammar.cast.people import People
from grammar.deeds.extras import Extras
from grammar.deeds.senses import PHRASE_FIT, Meanings, aimed_at, hurts, sure
from grammar.parsing.earley import Span
from grammar.parsing.frames import Frame, Mention
from grammar.parsing.parts import Part
from grammar.text.lexicon import NO_DEED, Sense, lexicon
from grammar.text.words import Word

STATED, STRONG, WEAK, NOTHING = 3, 2, 1, 0
_WORDS_OF_A_REMARK = 3
_WHETHER = ("if", "whether", "what", "who", "how", "why", "where")
_LEADS_UP = (
    "ranged.aim",
    "body.run",
    "body.lift",
    "body.jump",
    "body.tumble",
    "drive",
    "notice",
    "trick.grapple",
    "trick.open",
)


@dataclass(eq=False)
class Deed:
    main: Part
    sense: Sense | None
    rank: int
    parts: list[Part] = field(default_factory=list)
    repeats: bool = False  # "again", "same for Will"

    @property
    def doers(self) -> tuple[Span, ...]:
        return self.main.doers


class Deeds:
    def __init__(self, frame: Frame, people: People) -> None:
        self.frame, self.people = frame, people
        self.meanings = Meanings(frame, people.scope)

    def among(self, parts: Sequence[Part]) -> list[Deed]:
        deeds: list[Deed] = []
        waiting: list[Part] = []
        for part in parts:
            found = self._deed(part, deeds[-1] if deeds else None)
            if found and not (deeds and self._merges(deeds[-1], found)):
                if deeds and deeds[-1].rank == WEAK and not self._wanted(deeds[-1]):
                    waiting = deeds.pop().parts
                found.parts = [*waiting, part]
                deeds.append(found)
                waiting = []
            elif deeds:
                deeds[-1].parts.append(part)
                if found and self._outranks(found, deeds[-1]):
                    last = deeds[-1]
                    # A fragment has nobody of its own to do it.
                    named_only = found.main.fragment and last.main.can_mean("tell")
                    last.main = last.main if named_only else found.main
                    last.sense, last.repeats = found.sense, found.repeats
                    last.rank = max(last.rank, found.rank)
                elif found and found.rank == STATED:
                    deeds[-1].rank = STATED
            else:
                waiting.append(part)
        if not deeds and (bare := self._unspoken(waiting)):
            deeds.append(bare)
        return deeds

    def _wanted(self, deed: Deed) -> bool:
        avoids = any("avoid" in part.clause.moods for part in deed.parts)
        return avoids or (any(part.tried for part in deed.parts) and deed.sense is not None)

    def _extras(self, *parts: Part) -> Extras:
        return Extras(self.frame, self.people, parts)

    def _deed(self, part: Part, last: Deed | None) -> Deed | None:
        extras, clause = self._extras(part), part.clause
        if not part.live:
            return None
        if clause.passive and ("whether" in part.requested or "avoid" in clause.moods):
            return Deed(part, None, WEAK)
        sense, skills = self.meanings.of(part), extras.skills_in(part)
        if self._only_describes(part, sense, extras):
            return None
        if self._same_roll(part, extras):
            return Deed(part, None, STRONG, repeats=True)
        if sense and sense.meaning == NO_DEED:
            return Deed(part, None, STATED) if extras.calls(part) and skills else None
        if extras.titled or extras.calls(part):
            return Deed(part, sense, STATED)
        spare = extras.spare(part)
        if skills and (part.verb or len(spare) < 2 * len(skills)):
            firm = sense or not spare or clause.skills or part.verb_is("need")
            return Deed(part, sense, STATED) if firm else None
        return self._narrated(part, sense, last)

    @staticmethod
    def _only_describes(part: Part, sense: Sense | None, extras: Extras) -> bool:
        """As in "Ada had a knife", "the door is forced" and "the wind climbs"."""
        clause = part.clause
        if (part.past and part.verb_is("have")) or (clause.passive and not clause.agent):
            return True
        if not part.thing:
            return False
        of_dice = extras.titled or extras.calls(part) or extras.skills_in(part)
        owned = clause.owner and (not sense or of_dice)
        return not (clause.agent or owned or hurts(sense))

    def _narrated(self, part: Part, sense: Sense | None, last: Deed | None) -> Deed | None:
        """The deed of a clause that says nothing of dice."""
        clause, spare = part.clause, self._extras(part).spare(part)
        if sure(sense) and (spare or "again" not in clause.marks):
            return Deed(part, sense, STRONG)
        if last and self._one_of_them(last, part):
            return None
        if not spare and self._points_back(part, last):
            return Deed(part, None, STRONG, repeats=True)
        if sense and part.fragment and last and self._names_the_talk(part, sense, last):
            return Deed(part, replace(sense, strength="does"), STRONG)
        exclaimed = clause.end == clause.start + 1 and self.frame.tagged.key(clause.end) == "!"
        if (sense and not exclaimed) or part.tried or (clause.subject and part.verb):
            return Deed(part, sense, WEAK)
        return None

    def _points_back(self, part: Part, last: Deed | None) -> bool:
        """As in "again", "Bo tries" and "…, then Lucy"."""
        clause = part.clause
        if clause.marks & {"again", "same"} or self._only_tries(part):
            return True
        if not last:
            return self._turns_to(part)
        return part.fragment and clause.joint in ("then", "and") and bool(clause.named)

    def _one_of_them(self, last: Deed, part: Part) -> bool:
        """As in "Ada and Bo climb, Ada got 14 and Bo got 6"."""
        named = set(self.people.known(part.clause.people, "doer"))
        return not part.verb and bool(named) and named < set(self.people.known(last.doers, "doer"))

    def _same_roll(self, part: Part, extras: Extras) -> bool:
        """As in "one more go" and "next shot's for Lucy"."""
        clause, people = part.clause, self.people
        last, line, spare = people.last, self.frame.tagged, extras.spare(part)
        if not (last and (people.state.talk.just_done or "again" in clause.marks)):
            return False
        named = any(span.tag == "NAME" or span.value == "other" for span in clause.people)
        # "same for the alarm"
        another = (line.key(clause.start), line.key(clause.start + 1)) == ("same", "for")
        if another and not named and len(spare) <= _WORDS_OF_A_REMARK:
            return not last.target
        onward = named and ("onward" in clause.marks or line.key(clause.end - 1) == "next")
        called_again = bool(clause.marks & {"again", "same"}) and extras.calls(part)
        again = onward or called_again or "repeat" in clause.marks
        return again and not self._says_something_new(part, extras)

    @staticmethod
    def _says_something_new(part: Part, extras: Extras) -> bool:
        call = part.verb if extras.calls(part) else None
        said = any(word.key != "next" and word is not call for word in extras.spare(part))
        return said or bool(extras.skills_in(part) or extras.phrases("MOVE"))

    def _names_the_talk(self, part: Part, sense: Sense, last: Deed) -> bool:
        """As in "I tell him I'm with the bank, total lie"."""
        brief = len(self._extras(part).spare(part)) <= _WORDS_OF_A_REMARK
        return brief and last.main.can_mean("tell") and sense.under("lie", "press", "coax")

    def _turns_to(self, part: Part) -> bool:
        """ "and now the other one", right after a roll."""
        clause, last = part.clause, self.people.last
        spans = [*clause.subject, *(span for m in clause.named for span in m.people)]
        led = any(word.key in ("now", "then") for word in self.frame.words[: clause.start + 1])
        state = self.people.state
        players = all(state[who].pc for who in self.people.known(spans, "doer"))
        fresh = (
            last and state.talk.just_done and (last.target or (players and not state.stage.turns))
        )
        return bool(led and fresh and clause.verb is None and spans and not clause.subject)

    def _only_tries(self, part: Part) -> bool:
        clause = part.clause
        if clause.verb is None:
            return part.tried and bool(clause.subject)
        return "try" in self.frame.words[clause.verb].lemmas

    def _unspoken(self, parts: list[Part]) -> Deed | None:
        """No verb or skill at all: "Madison -> the captain, derringer"."""
        live = [part for part in parts if part.live]
        named = [mention for part in live for mention in part.clause.named if mention.proper]
        if len(named) < 2 or not all(part.fragment for part in parts):
            return None
        aimed = [mention for mention in named if mention.prep in ("at", "against")]
        spare = [word for part in parts for word in self._extras(part).spare(part)]
        brief = len(spare) <= 1 + _WORDS_OF_A_REMARK * len(aimed)
        if (aimed and not spare) or (brief and self._armed_foes(live, named, spare)):
            main = next(part for part in live if (aimed or named)[-1] in part.clause.named)
            return Deed(main, Sense("attack"), STRONG, parts)
        return None

    def _armed_foes(self, live: list[Part], named: list[Mention], spare: list[Word]) -> bool:
        armed = any(part.clause.armed for part in live) or any(
            lexicon().is_a(word, *lexicon().ARMS) for word in spare
        )
        known = self.people.known((mention.people[0] for mention in named), "doer")
        return armed and len(known) == 2 and self.people.hostile(*known)

    def _same_doer(self, last: Deed, found: Deed) -> bool:
        if not found.doers or not last.doers or found.doers == last.doers:
            mentioned = [m for m in found.main.clause.named if m.prep in (None, "for")]
            mentioned = [mention for mention in mentioned if mention.pronoun != "it"]
            return not (
                found.main.fragment and mentioned and self._other(last, mentioned[0].people)
            )
        pronoun = found.doers[0].tag != "NAME" and found.doers[0].value not in ("i", "you")
        ours = self.people.known(last.doers, "doer")
        if pronoun and ours and self.people.state[ours[0]].pronoun == found.doers[0].value:
            return True
        return ours == self.people.known(found.doers, "doer")

    def _other(self, last: Deed, people: Sequence[Span]) -> bool:
        named = [
            *last.doers,
            *(span for part in last.parts for m in part.clause.named for span in m.people),
        ]
        ours = self.people.known(named, "doer")
        return bool(ours) and not set(self.people.known(people, "doer")) & set(ours[:1])

    def _merges(self, last: Deed, found: Deed) -> bool:
        joint = found.main.clause.joint
        if self._answers_the_blow(last, found):
            return joint == "purpose" and found.rank != STATED
        if found.rank == WEAK:
            tried = found.main.tried and found.sense
            return not tried or (joint != "then" and self._same_doer(last, found))
        if found.repeats:
            return self._only_echoes(last, found)
        if joint == "purpose":
            return True
        if not self._same_doer(last, found):
            return found.rank == STATED and not (found.sense or self._names_roll(found))
        if last.rank == WEAK or self._only_titles(found.main):
            return True
        if found.rank == STATED and not sure(found.sense):
            return not self._second_roll(last, found)
        if sure(last.sense) and found.sense:
            return self._one_deed(last, found)
        return joint != "then"

    @staticmethod
    def _answers_the_blow(last: Deed, found: Deed) -> bool:
        """As in "the ogre swings, roll defence"."""
        defends = found.sense is not None and found.sense.under("defend") and hurts(last.sense)
        return defends and (found.rank == STATED or bool(last.main.thing) or not found.main.finite)

    @staticmethod
    def _only_echoes(last: Deed, found: Deed) -> bool:
        """In "shoots him, again" there is one shot; in "shoots him, then again", two."""
        clause = found.main.clause
        if last.rank == WEAK:
            return True
        if last.repeats:
            return clause.joint not in ("and", "then")
        return not (clause.subject or clause.named) and clause.joint != "then"

    @staticmethod
    def _only_titles(part: Part) -> bool:
        """A move or kind of roll, named on its own after a comma."""
        titled = part.clause.phrase("KIND") or part.clause.phrase("MOVE")
        return bool(titled) and part.fragment and part.clause.joint == "pause"

    def _second_roll(self, last: Deed, found: Deed) -> bool:
        """As in "roll Stealth and roll Athletics"."""
        clause = found.main.clause
        of_the_last = any(mention.pronoun == "it" for mention in clause.named)
        listed = clause.joint in ("and", "stop") and self._names_roll(last) and not of_the_last
        return (listed or clause.joint == "then") and self._names_roll(found)

    def _names_roll(self, deed: Deed) -> bool:
        extras = self._extras(*(deed.parts or [deed.main]))
        return bool(extras.skills) or extras.titled

    def _one_deed(self, last: Deed, found: Deed) -> bool:
        """Two strong verbs of one doer."""
        assert last.sense and found.sense
        joint = found.main.clause.joint
        targets = [self._targets(deed) for deed in (last, found)]
        if joint == "then" or (all(targets) and targets[0] != targets[1]):
            return False
        if joint != "and" or self._family(last.sense) == self._family(found.sense):
            return True
        if self._extras(*last.parts).difficulty() is not None:
            return False
        if last.sense.under("defend"):
            return not hurts(found.sense)
        if self._finds_out(found) and last.sense.under("notice", "know"):
            return True
        if hurts(last.sense) or found.main.tried:
            return not (hurts(last.sense) and found.sense.under("body.run") and not targets[1])
        slight = last.sense.fit < PHRASE_FIT and not self.frame.content(last.main.clause)
        return (slight and not targets[0]) or self._leads_up(last.sense, found.sense)

    @staticmethod
    def _leads_up(first: Sense, second: Sense) -> bool:
        """As in "takes aim and fires"."""
        return first.under(*_LEADS_UP) and (hurts(second) or second.under("trick"))

    def _finds_out(self, deed: Deed) -> bool:
        """In "reads it and sees if…", the second verb is only the aim of the first."""
        clause, line = deed.main.clause, self.frame.tagged
        asks = any(line.key(at) in _WHETHER for at in range(clause.start, clause.end + 1))
        return asks and deed.sense is not None and deed.sense.under("notice", "know")

    @staticmethod
    def _family(sense: Sense) -> str:
        return "hurting" if hurts(sense) else sense.family

    def _targets(self, deed: Deed) -> set[str]:
        spans = [span for m in aimed_at(self.frame, deed.main, deed.sense)[:1] for span in m.people]
        named = self.people.known((span for span in spans if span.tag == "NAME"), "other")
        return {who.id for who in named if who not in self.people.known(deed.doers, "doer")}

    def _outranks(self, found: Deed, last: Deed) -> bool:
        """Which of two clauses of one deed says what the deed is."""
        if found.repeats:
            return last.rank == WEAK
        if not found.sense:
            return found.main.tried and last.rank == WEAK and not last.sense
        if not last.sense:
            return True
        if sure(last.sense):
            return sure(found.sense) and self._verb_outranks(found, last)
        aim = found.main.clause.joint == "purpose" and last.rank != STATED
        return sure(found.sense) or ((found.main.tried or aim) and not last.main.tried)

    def _verb_outranks(self, found: Deed, last: Deed) -> bool:
        """Where either verb would roll as it stands."""
        assert last.sense and found.sense
        if last.sense.under("drive") and found.sense.under("body.run", "body.jump"):
            return False
        if last.sense.under("magic") and found.sense.under("magic") and found.sense.aimed:
            return True  # the second verb says which magic
        if found.main.clause.joint == "purpose" and not found.main.tried:
            return self._purpose_outranks(found.sense, last.sense, found.main)
        if found.sense.under("trick.disarm") and last.sense.under("melee"):
            return True
        if hurts(last.sense):
            return hurts(found.sense) and (
                last.sense.meaning == "attack" or not self._targets(last)
            )
        vague = found.sense.meaning in ("know", "notice", "notice.judge")
        plainer = found.main.tried or found.sense.fit >= last.sense.fit
        return hurts(found.sense) or (plainer and not vague)

    @staticmethod
    def _purpose_outranks(aim: Sense, means: Sense, purpose: Part) -> bool:
        """In "hooks the rifle to disarm him" the aim is the deed; in "climbs up to look", not."""
        if aim.under("trick"):
            hexed = means.under("magic") and aim.under("trick.open", "trick.flank")
            return (
                hexed or means.under("body", "lie", "melee", "ranged")
            ) and "ing" not in purpose.forms
        if hurts(aim):
            return "ing" in purpose.forms and means.meaning == "attack"
        looks = means.under("notice") and aim.meaning != "notice"
        return looks and aim.under("notice", "know", "craft")
