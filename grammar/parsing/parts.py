"""Each clause in its sentence: whose it is, and whether it is happening or only spoken of."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grammar.parsing.earley import Span
from grammar.parsing.frames import Clause, Frame
from grammar.text.lexicon import Context, Sense, lexicon
from grammar.text.words import Word

_NOT_NOW = {"past", "future", "nobody", "shown"}
_PAST = {"past", "ed", "participle"}


@dataclass(eq=False)
class Part:
    clause: Clause
    verb: Word | None = None
    senses: list[Sense] = field(default_factory=list)  # of its verb, the best fit first
    forms: set[str] = field(default_factory=set)  # that its verb could be
    doers: tuple[Span, ...] = ()  # its subject, or the one that it carries on from
    thing: Sequence[Word] = ()  # likewise, when that is nobody in the cast
    live: bool = True
    denied: bool = False  # negated, so that even the merits that it names do not count
    aside: bool = False
    tried: bool = False
    past: bool = False
    unrolled: bool = False  # it happens, but the GM wants no dice for it

    @property
    def fragment(self) -> bool:
        return not self.clause.headed

    @property
    def finite(self) -> bool:
        return "s" in self.forms or (bool(self.forms & _PAST) and "base" not in self.forms)

    @property
    def own_subject(self) -> bool:
        return bool(self.clause.subject or self.clause.thing)

    @property
    def requested(self) -> set[str]:
        moods = self.clause.moods
        return {mood.removeprefix("request.") for mood in moods if mood.startswith("request.")}

    def can_mean(self, *meanings: str) -> bool:
        return any(sense.under(*meanings) for sense in self.senses)

    def verb_is(self, *lemmas: str) -> bool:
        return self.verb is not None and self.verb.among(*lemmas)


def parts_of(frame: Frame) -> list[Part]:
    parts: list[Part] = []
    for sentence in sorted({clause.sentence for clause in frame.clauses}):
        parts += _Sentence(frame, [c for c in frame.clauses if c.sentence == sentence]).parts
    return parts


class _Sentence:
    def __init__(self, frame: Frame, clauses: list[Clause]) -> None:
        self.frame, self.line = frame, frame.tagged
        self.parts: list[Part] = []
        self.main: Part | None = None  # the last headed clause outside any aside or report
        self.reporting = False
        for clause in clauses:
            self.parts.append(self._part(clause))
        withdrawn = [at for at, clause in enumerate(clauses) if "withdrawn" in clause.marks]
        for part in self.parts[: withdrawn[0] + 1] if withdrawn else ():
            part.live = False
        marks = {mark for clause in clauses for mark in clause.marks}
        called = "chancy" in marks or any(self._calls(clause) for clause in clauses)
        unreal = not called and (self._supposed() or self._elsewhen())
        for part in self.parts:
            part.unrolled = "unrolled" in marks and part.live and not unreal
            part.live &= not (unreal or "unrolled" in marks)

    def _calls(self, clause: Clause) -> bool:
        rolls = clause.verb is not None and self.line.has(clause.verb, "CALL")
        firm = clause.called or rolls or clause.difficulty is not None
        return firm and not clause.moods & {"not", "unreal"} and "future" not in clause.marks

    def _elsewhen(self) -> bool:
        dated = (at for at, part in enumerate(self.parts) if part.clause.marks & _NOT_NOW)
        return not all(map(self._colour, dated))

    def _colour(self, place: int) -> bool:
        """A time word that only dates the thing acted on: "recalls what he said last night"."""
        part = self.parts[place]
        before = [one for one in self.parts[: place + 1] if one.clause.headed and one.live]
        now = any(not one.past for one in before) and "past" in part.clause.marks
        now |= bool(part.clause.marks & {"nobody", "shown"}) and any(p is not part for p in before)
        return (
            now
            or (part.aside and any(not one.past for one in before))
            or any(one.tried for one in before)
        )

    def _supposed(self) -> bool:
        """As in "if he moves, she shoots", but not "she checks if he moves"."""
        for before, part in zip([None, *self.parts], self.parts, strict=False):
            if before and self._forestalled(before, part):
                return True
            if part.clause.joint != "if":
                continue
            if not before:
                return True
            asks = before.can_mean("notice", "know", "tell", "press") or before.tried
            bare = not part.verb and len(self.frame.content(part.clause)) < 2
            return before.live and not (asks or bare)
        return False

    def _forestalled(self, before: Part, part: Part) -> bool:
        """As in "is about to swing | when the bell rings"."""
        about = self.line.key((before.clause.verb or 0) - 2) == "about"
        return about and self.line.key(part.clause.start - 1) == "when"

    def _part(self, clause: Clause) -> Part:
        part = self._alone(clause)
        last = self.parts[-1] if self.parts else None
        onward = part.tried or (part.finite and clause.joint in ("and", "then"))
        resumes = onward and not part.own_subject
        self.reporting = self._reported(clause, last, resumes=resumes)
        remark = part.fragment and clause.joint == "pause" and not clause.mentions
        part.aside = (self.reporting and not remark) or self._hangs(part, last, resumes=resumes)
        if clause.headed and not part.own_subject:
            self._carry_on(part, last, resumes=resumes)
        part.live &= not (part.aside or part.denied or "unreal" in clause.moods)
        if last and self._withdraws(part, last):
            for earlier in self._one_breath():
                earlier.live = False
        if clause.headed and not part.aside:
            self.main = part
        return part

    def _reported(self, clause: Clause, last: Part | None, *, resumes: bool) -> bool:
        """What is said or thought runs on until the action resumes."""
        if resumes or clause.joint in ("then", "retract"):
            return False
        return self.reporting or bool(
            last and last.can_mean("tell") and self._reports(last, clause)
        )

    def _alone(self, clause: Clause) -> Part:
        """What a clause says of itself, whatever stands around it."""
        part = Part(clause, doers=clause.subject, thing=clause.thing)
        said = {self.line.key(at) for at in range(clause.start, clause.verb or 0)}
        if clause.called and clause.skills and said & {"can", "may"}:
            clause.moods.discard("unreal")  # the GM's "you can make a Melee check" is a call
        if clause.verb is not None:
            verb = part.verb = self.frame.words[clause.verb]
            part.senses, part.forms = self._senses(clause, verb), self._forms(clause, verb)
        simple_past = part.finite and "s" not in part.forms and not clause.passive
        part.past = "perfect" in clause.moods or simple_past
        part.tried = bool(clause.moods & {"try", "avoid"}) or "whether" in part.requested
        part.denied = "not" in clause.moods or clause.joint == "instead"
        return part

    @staticmethod
    def _forms(clause: Clause, verb: Word) -> set[str]:
        forms: set[str] = {form for lemma, form in verb.lemmas.items() if lemma in lexicon().verbs}
        # After "Lucy", "hit" is the past tense.
        one = len(clause.subject) == 1 and clause.subject[0].tag == "NAME"
        third = one and not (clause.moods or clause.subject[0].value.many)
        if verb.key in lexicon().verbs and not third:
            forms.add("base")
        return forms or set(map(str, verb.lemmas.values())) - {"base"} or {"base"}

    def _hangs(self, part: Part, last: Part | None, *, resumes: bool) -> bool:
        """Whether a clause only explains or qualifies another."""
        clause, lead = part.clause, self.line.key(part.clause.start - 1)
        if lead in ("as", "when") and last and "s" in part.forms and self._invokes(last):
            return False
        if clause.joint in ("aside", "if", "instead"):
            return True
        gerund = clause.joint == "purpose" and "ing" in part.forms
        if gerund and last and last.verb_is("have"):
            # "has a scar | running down her cheek"
            attempt = lead in ("go", "look", "try")
            return self.line.has(clause.start - 2, "ONE") and not attempt
        if self._qualifies_main(part) or (gerund and lead in lexicon().classes["of"]):
            return True
        return last is not None and self._trails(part, last, resumes=resumes)

    def _qualifies_main(self, part: Part) -> bool:
        clause, main = part.clause, self.main
        if not main:
            return False
        listed = part.fragment and clause.joint == "and" and self.line.has(clause.start, "DET")
        if listed and main.verb and lexicon().is_a(main.verb, "finding"):
            return True  # "finds a purse | and a knife on Lucy"
        if clause.joint == "while" and "avoid" in main.clause.moods:
            return True
        result = self.line.key(clause.start - 1) == "so" and part.own_subject
        return result and bool(clause.moods & {"not", "unreal"})

    def _trails(self, part: Part, last: Part, *, resumes: bool) -> bool:
        """Whether a clause with no joining word belongs to what was seen, denied or set aside."""
        clause = part.clause
        if clause.joint not in ("purpose", "run-on"):
            return False
        if last.can_mean("notice") and "ing" in part.forms and not clause.subject:
            seen = any(one.end == clause.start and not one.owns for one in last.clause.named)
            if seen:  # "spots Ada sneaking"
                return True
        begins = part.own_subject and not self.main
        if last.denied and clause.joint == "run-on":
            return not (begins and last.clause.joint == "instead")
        return last.aside and not (begins or resumes)

    @staticmethod
    def _invokes(part: Part) -> bool:
        """As in "her Bad Knee acts up | as she jumps"."""
        named = any(span.value.whole for span, _ in part.clause.traits)
        return named and part.live and not part.clause.subject

    def _carry_on(self, part: Part, last: Part | None, *, resumes: bool) -> None:
        """A clause with no subject takes one from what went before."""
        clause = part.clause
        if clause.joint == "aside" and last and last.clause.named and part.finite:
            # "swings at Will, who ducks"
            part.doers = last.clause.named[-1].people
            part.aside = self.line.key(clause.start - 1) != "who"
            return
        source = last if last and last.clause.headed and part.aside else self.main
        if not source or self._bids(part, source):
            return
        part.doers, part.thing = source.doers, source.thing
        mooted = "unreal" in source.clause.moods and not part.finite and clause.joint != "pause"
        if mooted or not (part.finite or resumes or clause.joint == "pause"):
            part.live, part.denied = source.live, part.denied or source.denied
            part.tried |= source.tried and clause.joint in ("and", "or")
        part.past |= source.past and not part.finite

    def _one_breath(self) -> list[Part]:
        """The last clause, with the one that it is the purpose of."""
        return self.parts[-1 - (self.parts[-1].clause.joint == "purpose") :]

    def _withdraws(self, part: Part, last: Part) -> bool:
        """Whether a clause takes back the one before: "no wait, …", "… but doesn't"."""
        clause = part.clause
        if clause.joint == "retract":
            return clause.headed
        if self.line.key(clause.start - 1) == "but" and not part.own_subject:
            said = [self.line.key(at) for at in range(clause.start, clause.end)]
            wished = self.line.key((last.clause.verb or 0) - 2) == "wants"
            if said in (["does", "not"], ["do", "not"]) or (wished and part.finite):
                return True
        declined = clause.joint == "and" and "not" in clause.moods and not part.own_subject
        short = clause.end - clause.start < 5 and not self.frame.content(clause)
        return declined and short and (not part.verb or lexicon().is_a(part.verb, "light"))

    @staticmethod
    def _bids(part: Part, source: Part) -> bool:
        """In "…, defend yourself" someone is told, and the subject does no more."""
        third = source.thing or (source.doers and source.doers[0].value not in ("i", "you", "we"))
        apart = part.clause.joint == "pause" or part.verb_is("give", "roll")
        return bool(third) and apart and part.forms == {"base"} and not source.tried

    def _senses(self, clause: Clause, verb: Word) -> list[Sense]:
        context = self.frame.context(clause)
        senses = lexicon().senses(verb, context)
        if not context.words and self.line.key(clause.end) == "and":
            # "bobs and weaves"
            after = self.frame.words[clause.end : clause.end + 2]
            paired = lexicon().senses(verb, Context(after, context.people))
            return [sense for sense in paired if after[0].start in sense.used] + senses
        return senses

    def _reports(self, telling: Part, clause: Clause) -> bool:
        """Whether a clause is what a verb of saying or thinking introduces."""
        said = telling.clause
        casts = telling.senses[0].under("magic")  # "mutters a hex"
        if "correct" in said.marks or said.phrase("ORDER") or telling.verb_is("forget") or casts:
            return False
        if clause.joint in ("run-on", "purpose"):
            return True
        bare = not (self.frame.content(said) or "quote" in said.marks or said.named)
        apart = telling.denied or said.joint == "while" or "request.cause" in clause.moods
        return bare and clause.joint == "pause" and bool(clause.subject) and not apart
