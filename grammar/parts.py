"""Each clause in its sentence: whose it is, and whether it is happening or only spoken of."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grammar.frames import Clause, Frame
from grammar.lexicon import Context, Sense, lexicon
from grammar.parsing import Span
from grammar.words import Word

_NOT_NOW = {"past", "future", "nobody", "unrolled"}
_PAST = {"past", "ed", "participle"}


@dataclass(eq=False)
class Part:
    clause: Clause
    senses: list[Sense] = field(default_factory=list)  # of its verb, the best fit first
    doers: tuple[Span, ...] = ()  # its subject, or the one that it carries on from
    thing: Sequence[Word] = ()  # likewise, when that is nobody in the cast
    live: bool = True
    denied: bool = False  # negated, so that even the merits that it names do not count
    aside: bool = False
    tried: bool = False
    past: bool = False

    @property
    def fragment(self) -> bool:
        return not self.clause.headed

    @property
    def requested(self) -> set[str]:
        moods = self.clause.moods
        return {mood.removeprefix("request.") for mood in moods if mood.startswith("request.")}

    def can_mean(self, *meanings: str) -> bool:
        return any(sense.under(*meanings) for sense in self.senses)


def parts_of(frame: Frame) -> list[Part]:
    parts: list[Part] = []
    for sentence in sorted({clause.sentence for clause in frame.clauses}):
        parts += _Sentence(frame, [c for c in frame.clauses if c.sentence == sentence]).parts
    return parts


class _Sentence:
    def __init__(self, frame: Frame, clauses: list[Clause]) -> None:
        self.frame = frame
        self.parts: list[Part] = []
        self.main: Part | None = None  # the last headed clause outside any aside or report
        self.reporting = False
        for clause in clauses:
            self.parts.append(self._part(clause))
        called = any(self._calls(clause) for clause in clauses)
        marks = {mark for clause in clauses for mark in clause.marks}
        if "unrolled" in marks or (not called and self._supposed()):
            for part in self.parts:
                part.live = False
        for place, part in enumerate(self.parts):
            if part.clause.marks & _NOT_NOW and not called and not self._colour(place):
                for other in self.parts:
                    other.live = False

    def _calls(self, clause: Clause) -> bool:
        rolls = clause.verb is not None and "CALL" in self.frame.tagged.cells[clause.verb]
        firm = clause.called or rolls or clause.difficulty is not None
        return firm and not clause.moods & {"not", "unreal"} and "future" not in clause.marks

    def _colour(self, place: int) -> bool:
        """A time word that only dates the thing acted on: "recalls what he said last night"."""
        part = self.parts[place]
        before = [one for one in self.parts[: place + 1] if one.clause.headed and one.live]
        now = any(not one.past for one in before) and "past" in part.clause.marks
        now |= "nobody" in part.clause.marks and any(one is not part for one in before)
        return now or (part.aside and bool(before)) or any(one.tried for one in before)

    def _supposed(self) -> bool:
        """ "if he moves, she shoots", but not "she checks if he moves"."""
        for before, part in zip([None, *self.parts], self.parts, strict=False):
            if part.clause.joint == "if":
                asks = before and (
                    before.can_mean("notice", "know", "tell", "press") or before.tried
                )
                bare = part.clause.verb is None and len(self.frame.content(part.clause)) < 2
                return not (asks or (before and (bare or not before.live)))
        return False

    def _part(self, clause: Clause) -> Part:
        frame, last = self.frame, self.parts[-1] if self.parts else None
        part = Part(clause, doers=clause.subject, thing=clause.thing)
        forms: set[str] = set()
        if clause.verb is not None:
            verb = frame.words[clause.verb]
            part.senses = self._senses(clause, verb)
            forms = {form for lemma, form in verb.lemmas.items() if lemma in lexicon().verbs}
            forms |= {"base"} if verb.key in lexicon().verbs and not self._third(clause) else set()
            forms = forms or {str(form) for form in verb.lemmas.values()} - {"base"} or {"base"}
        finite = "s" in forms or (bool(forms & _PAST) and "base" not in forms)
        part.past = "perfect" in clause.moods or (
            finite and "s" not in forms and not clause.passive
        )
        part.tried = bool(clause.moods & {"try", "avoid"}) or "whether" in part.requested
        part.denied = "not" in clause.moods or clause.joint == "instead"
        own = bool(clause.subject or clause.thing)
        resumes = not own and (part.tried or (finite and clause.joint in ("and", "then")))
        if resumes or clause.joint in ("then", "retract"):
            self.reporting = False
        elif last and last.can_mean("tell") and self._reports(last, clause):
            self.reporting = True
        hanging = last is not None and last.aside and clause.joint in ("purpose", "run-on")
        hanging = hanging and not (own and not self.main) and not resumes
        hanging |= last is not None and last.denied and clause.joint == "run-on"
        lead = frame.words[clause.start - 1].key if clause.joint == "purpose" else ""
        hanging |= lead in ("for", "of", "from", "about", "without") and "ing" in forms
        part.aside = self.reporting or hanging or clause.joint in ("aside", "if", "instead")
        if not own and clause.headed:
            source = last if last and last.clause.headed and part.aside else self.main
            if clause.joint == "aside" and last and last.clause.named and finite:
                # "swings at Will, who ducks"
                part.doers = last.clause.named[-1].people
                part.aside = frame.words[clause.start - 1].key != "who"
            elif source and not self._bids(clause, source, forms):
                part.doers, part.thing = source.doers, source.thing
                if not finite and not resumes and clause.joint != "pause":
                    part.live, part.denied = source.live, part.denied or source.denied
                    part.tried |= source.tried and clause.joint in ("and", "or")
                part.past |= source.past and not finite
        part.live &= not (part.aside or part.denied or "unreal" in clause.moods)
        if last and clause.joint == "retract" and clause.headed:
            last.live = False
        declined = last and clause.joint == "and" and "not" in clause.moods and not own
        if (
            last
            and declined
            and clause.end - clause.start < 5
            and not frame.content(clause)
            and (clause.verb is None or lexicon().is_a(frame.words[clause.verb], "light"))
        ):
            last.live = False
        if clause.headed and not part.aside:
            self.main = part
        return part

    @staticmethod
    def _bids(clause: Clause, source: Part, forms: set[str]) -> bool:
        """ "…, defend yourself" is an order to someone, and no more of what its subject does."""
        third = source.thing or (source.doers and source.doers[0].value not in ("i", "you", "we"))
        return bool(third) and clause.joint == "pause" and forms == {"base"} and not source.tried

    def _third(self, clause: Clause) -> bool:
        """After "Lucy", "hit" is the past tense."""
        return bool(clause.subject) and clause.subject[0].tag == "NAME" and not clause.moods

    def _senses(self, clause: Clause, verb: Word) -> list[Sense]:
        context = self.frame.context(clause)
        senses = lexicon().senses(verb, context)
        after = self.frame.words[clause.end : clause.end + 2]
        if not context.words and after and after[0].key == "and":
            # "bobs and weaves"
            paired = lexicon().senses(verb, Context(after, context.people))
            return [sense for sense in paired if after[0].start in sense.used] + senses
        return senses

    def _reports(self, telling: Part, clause: Clause) -> bool:
        """Whether a clause is what a verb of saying or thinking introduces."""
        if clause.joint in ("run-on", "purpose"):
            return True
        said = telling.clause
        bare = not self.frame.content(said) and "quote" not in said.marks and not said.named
        return bare and clause.joint == "pause" and bool(clause.subject)
