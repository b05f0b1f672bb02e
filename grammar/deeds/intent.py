"""What a deed is meant to be, and how plainly the line asks for dice."""

from collections.abc import Sequence

from grammar.cast.people import People
from grammar.cast.scope import TAUGHT
from grammar.deeds.extras import Extras
from grammar.deeds.grouping import STATED, WEAK, Deed
from grammar.deeds.invoking import Invoking
from grammar.deeds.senses import Meanings, hurts
from grammar.deeds.topics import Steering
from grammar.parsing.frames import Frame
from grammar.text import english
from grammar.text.lexicon import Sense, lexicon
from grammar.text.words import Word
from rules.core.characters import Who

_QUICK_MOVES = ("body.tumble", "body.jump", "sneak.hide", "body.balance")
_SETTINGS = ("in", "during", "for", "before", "after", "at")


class Intent:
    def __init__(self, frame: Frame, people: People, deed: Deed, *, forced: bool) -> None:
        """`forced` says that the GM has asked for this line to be rolled."""
        self.frame, self.people, self.deed, self.forced = frame, people, deed, forced
        self.main, self.sense = deed.main, deed.sense
        self.extras = Extras(frame, people, deed.parts)
        self.meanings = Meanings(frame, people.scope)
        self.guessed = False  # whether the sense rests on hints, with no verb that says it

    def under(self, *meanings: str) -> bool:
        return self.sense is not None and self.sense.under(*meanings)

    @property
    def hurts(self) -> bool:
        return hurts(self.sense)

    @property
    def stated(self) -> bool:
        """Whether the line speaks of dice, and not only of the fiction."""
        extras = self.extras
        numbers = (extras.difficulty(blow=self.hurts), extras.modifier, extras.total)
        bidden = self.deed.rank > WEAK and any(
            "cause" in part.requested and part.doers and part.doers[0].tag == "NAME"
            for part in self.deed.parts
        )
        return (
            self.forced
            or self.deed.rank == STATED
            or any(number is not None for number in numbers)
            or bool(extras.figures or extras.thrown)
            or bidden
            or Invoking(extras).invokes
        )

    @property
    def wanted(self) -> bool:
        tried = any(part.tried and part.live for part in self.deed.parts)
        return self.stated or tried or "chancy" in self.extras.marks

    @property
    def coined(self) -> bool:
        """As in "Billingsley zorbles Lucy": a verb that no dictionary has."""
        verb, subject = self.main.verb, self.main.clause.subject
        if not verb or not subject or subject[0].tag != "NAME" or self.main.senses:
            return False
        inflected = set(verb.lemmas.values()) != {"base"}
        return inflected and not verb.capital and not any(map(english.is_english, verb.lemmas))

    @property
    def history(self) -> bool:
        """A past tense with nobody to meet it, or with a setting: "drove tanks in the war"."""
        clause = self.main.clause
        if not self.main.past or self.stated or any(m.proper for m in clause.named):
            return False
        placed = any(w.key in _SETTINGS for w in self.frame.words[clause.start : clause.end + 1])
        return self.hurts or (placed and not self.wanted and not clause.moods)

    def settle(self) -> None:
        """Lets the words after the verb refine its sense, or supply one."""
        clause, steering = self.main.clause, Steering(self.people.scope)
        start = clause.start if clause.verb is None else clause.verb + 1
        rest = self.frame.unnamed(start, self.deed.parts[-1].clause.end)
        around = [word for word in self.extras.content() if word is not self.main.verb]
        if answer := self.people.hints.get("skill"):
            self.sense = Sense(TAUGHT + answer)
        elif any("avoid" in part.clause.moods for part in self.deed.parts):
            self.sense = self._avoiding(steering, rest)
        elif (
            self.extras.called and self.main.verb_is("hit") and not self.extras.spare(self.main)[1:]
        ):
            self.sense = self.sense if self.extras.skills else Sense("attack")
        elif self._uses_an_ability and not self.hurts:
            self.sense = None
        elif self.sense:
            self.sense = steering.refined(self.sense, rest, around)
            self.guessed = self.sense.strength == "tries"
        elif not self.extras.skills:
            verb = self.main.verb
            said = [verb] if verb and not self.extras.calls(self.main) else []
            self.sense, self.guessed = steering.suggested([*said, *around]), True

    @property
    def _uses_an_ability(self) -> bool:
        named = (span.value for span, _ in self.main.clause.traits if span.value.whole)
        return self.main.verb_is("use") and any(one.traits[0][1].kind == "ability" for one in named)

    def _avoiding(self, steering: Steering, rest: Sequence[Word]) -> Sense:
        """One "tries not to" be seen, or to fall, or else to give in."""
        cued = steering.cued(rest)
        if cued and cued.under("endure", "notice.surprise"):
            return cued
        if self.main.clause.passive or any(lexicon().is_a(word, "noise") for word in rest):
            return Sense("sneak")
        slips = self.main.verb and lexicon().is_a(self.main.verb, "mishap")
        return Sense("body.balance" if slips else "endure.fear")

    def evades(self, actors: Sequence[Who]) -> bool:
        """Any quick move is a dodge when it answers a blow."""
        if not self.under(*_QUICK_MOVES, "brace"):
            return False
        words, last = lexicon(), self.people.last
        owned = [
            word
            for part in self.deed.parts
            for mention in part.clause.named
            for word in self.frame.owned(mention)
        ]
        blow = any(hurts(Sense(meaning)) for _, meaning in words.named(words.nouns, owned))
        arms = any(words.is_a(word, "blade", "club", "fist", "missile", "gun") for word in owned)
        if self.under("brace"):
            return (blow or arms) and self.people.scope.wording.use("brace") is not None
        attacked = last and last.kind == "attack" and last.target in actors
        plain = not (self.extras.skills or self.main.tried) and self.extras.difficulty() is None
        answers = attacked and self.people.state.talk.just_done and plain
        return (
            blow
            or arms
            or bool(answers and not (self.under("body.jump") or self.main.verb_is("hide")))
        )
