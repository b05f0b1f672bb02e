"""What is said beside a deed: skills, difficulty, modifiers, manners and real dice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grammar.cast.people import People
from grammar.parsing.earley import Span
from grammar.parsing.frames import Frame
from grammar.parsing.parts import Part
from grammar.parsing.tagged import Tagged
from grammar.text.lexicon import lexicon
from grammar.text.words import Word
from rules.core.actions import Choice
from rules.core.characters import Who

_MOST_TIMES = 5
# Marks whose words say nothing more.
_SELF_CONTAINED = (
    "again",
    "same",
    "repeat",
    "onward",
    "correct",
    "chancy",
    "no_trait",
    "no_modifier",
    "unused",
)


def is_a_traits_worth(line: Tagged, at: int) -> bool:
    """The 2 of "invokes it for +2" is no further bonus: the rules add it."""
    led = any(line.key(at - back) == "for" for back in (1, 2, 3))
    return led and any(word.among("invoke") for word in line.words[:at])


@dataclass(frozen=True)
class Extras:
    """Of the clauses that belong to one deed."""

    frame: Frame
    people: People
    parts: Sequence[Part]

    @property
    def counted(self) -> list[Part]:
        return [part for part in self.parts if not part.denied]

    @property
    def marks(self) -> set[str]:
        return {mark for part in self.parts for mark in part.clause.marks}

    def content(self, *, asides: bool = True) -> list[Word]:
        parts = [part for part in self.counted if asides or not part.aside]
        return [word for part in parts for word in self.frame.content(part.clause)]

    def spare(self, part: Part) -> list[Word]:
        """The words of a clause that say something, and that nothing accounts for."""
        clause, words = part.clause, self.frame.content(part.clause)
        if clause.verb is not None and not any(
            span.start == clause.verb for span in clause.phrases
        ):
            words = [self.frame.words[clause.verb], *words]
        marks = (span for span in self.frame.tagged.spans("MARK") if span.value in _SELF_CONTAINED)
        marked = {
            self.frame.words[at].start for span in marks for at in range(span.start, span.end)
        }
        words = [word for word in [*clause.thing, *words] if word.start not in marked]
        return [word for word in words if not lexicon().is_a(word, "empty", "small")]

    def phrases(self, tag: str) -> list[Span]:
        return [span for part in self.counted for span in part.clause.phrases if span.tag == tag]

    @property
    def titled(self) -> bool:
        """Whether a move or a kind of roll is named."""
        return bool(self.phrases("MOVE") or self.phrases("KIND"))

    def calls(self, part: Part) -> bool:
        """Whether a clause asks for dice in so many words."""
        clause = part.clause
        if part.denied or "unreal" in clause.moods:
            return False
        if clause.called and (clause.skills or clause.levels or len(self.spare(part)) <= 2):
            return True
        bidden = part.verb_is("make", "roll") and not clause.subject
        return (bidden and self._an_attack(part)) or self._rolls_dice(part)

    def _rolls_dice(self, part: Part) -> bool:
        """Thunder rolls too, and so does someone who "rolls under the cart"."""
        clause, cells = part.clause, self.frame.tagged.cells
        if clause.verb is None or part.past:
            return False
        call = cells[clause.verb].get("CALL")
        somebody = part.doers or clause.named or not (part.finite or part.thing)
        if not (call and call.value == "verb" and somebody):
            return False
        if clause.skills or clause.loose_skills:
            return True
        after = cells[clause.verb + 1 : clause.verb + 2]
        prep = after[0].get("PREP") if after else None
        return bool(prep and prep.value == "for") or not self._beyond_the_deed(part)

    def _beyond_the_deed(self, part: Part) -> list[Word]:
        """The spare words, less those that name a deed: "climb", "dodge"."""
        return [w for w in self.spare(part) if not w.lemmas.keys() & lexicon().nouns.keys()]

    def _an_attack(self, part: Part) -> bool:
        said = self.frame.content(part.clause)
        return (
            "base" in part.forms
            and any(word.key == "attack" for word in said[:2])
            and len(said) < 3
        )

    @property
    def called(self) -> bool:
        return any(self.calls(part) for part in self.parts if not part.aside)

    def skills_in(self, part: Part) -> list[Span]:
        """A skill's name may be an ordinary word, unless it stands where a skill is expected."""
        clause = part.clause
        verb = None if clause.verb is None else self.frame.words[clause.verb]
        light = verb is not None and lexicon().is_a(verb, "light") and len(self.spare(part)) < 2
        light |= part.verb_is("need", "use") and any(
            span.start - 1 == clause.verb and self.frame.tagged.key(span.end) in ("to", "for")
            for span in clause.loose_skills
        )
        bare = verb is None and len(self.spare(part)) < 1 + bool(clause.named)
        bare &= not clause.headed or bool(clause.amounts or clause.marks & {"again", "same"})
        line = self.frame.tagged
        # "Genzo Knowledge 10 for the smith's mark"
        bare |= any(
            line.ends(s.start, "NAME") and line.has(s.end, "LONE") for s in clause.loose_skills
        )
        firm = clause.skills or self.calls(part) or clause.difficulty is not None or light or bare
        return sorted(
            [*clause.skills, *(clause.loose_skills if firm else ())], key=lambda one: one.start
        )

    @property
    def skills(self) -> list[str]:
        spans = [span for part in self.counted if not part.aside for span in self.skills_in(part)]
        # Another game's word for a skill may stand for a pair, but never beside a stated one.
        meanings = self.people.scope.wording.vocabulary.meanings.values()
        half = int(any(use.attribute == span.value for span in spans for use in meanings))
        names = [span.value.split("+") for span in spans]
        names = [[pair[half]] if len(pair) > 1 < len(names) else pair for pair in names]
        return list(dict.fromkeys(name for pair in names for name in pair))

    @property
    def their_skill(self) -> str | None:
        return next(
            (span.value for part in self.counted for span in part.clause.their_skills), None
        )

    def difficulty(self, *, blow: bool = False) -> int | None:
        """A blow that lands "hard" has no difficulty."""
        stated = [p.clause.difficulty for p in self.counted if p.clause.difficulty is not None]
        found = [n for p in self.counted for n in (*self._levels(p, blow=blow), *self._numbers(p))]
        return stated[-1] if stated else found[-1] if found else None

    def _levels(self, part: Part, *, blow: bool) -> Iterator[int]:
        """As in "hard Athletics", "a hard climb" and "it's hard"."""
        clause, line = part.clause, self.frame.tagged
        for level in clause.levels:
            before, after = line.key(level.start - 1), line.key(level.end)
            if before in ("so", "too", "how", "as"):
                continue
            skills = self.skills_in(part)
            beside = any(skill.start == level.end or skill.end == level.start for skill in skills)
            rated = before == "at" and level.end == clause.end
            dummy = not clause.subject or clause.subject[0].value in ("it", "that")
            alone = (dummy or skills) and not self._beyond_the_deed(part)
            describes = not blow and (alone or after in lexicon().nouns)
            if beside or line.has(level.end, "CALL") or rated or describes:
                yield level.value

    def _numbers(self, part: Part) -> Iterator[int]:
        """As in "Athletics 12" and "…, 12"."""
        clause, words = part.clause, self.frame.words
        for amount in clause.amounts:
            before = words[amount.start - 1].key
            if not (amount.number and amount.lone) or amount.unit or amount.points:
                continue
            skills, bare = self.skills_in(part), not self._beyond_the_deed(part)
            follows = any(0 <= amount.start - skill.end <= 1 for skill in skills)
            rated = skills and bare and before == "at"
            figure = words[amount.start].text.isdigit()
            alone = figure and ((clause.verb is None and bare) or self.calls(part))
            if (follows or rated or alone) and before != "not":
                yield amount.number

    @property
    def modifier(self) -> int | None:
        said = (one for part in self.counted for one in part.clause.modifiers)
        found = [n for n, node in said if not is_a_traits_worth(self.frame.tagged, node.end - 1)]
        return sum(found) if found else None

    def modifier_against(self, actor: Who, target: Who | None) -> int | None:
        """What the other side "gets" or "has" counts the other way."""
        theirs = [
            part
            for part in self.counted
            if target
            and (self._receiver(part) == [target] or self._says_theirs(part, actor, target))
        ]
        turned = sum(number for part in theirs for number, _ in part.clause.modifiers)
        return None if self.modifier is None else self.modifier - 2 * turned

    def _receiver(self, part: Part) -> list[Who]:
        clause = part.clause
        if not clause.modifiers or clause.passive:
            return []
        given = [m for m in clause.named if m.prep in (None, "to", "for") and m.proper]
        if given and (part.verb_is("give") or (part.fragment and given[0].prep)):
            return self.people.known(given[0].people, "doer")
        line, spans = self.frame.tagged, list(clause.subject)
        if line.key(clause.start - 1) == "who":
            spans = [span for span in line.spans("NAME") if 0 < clause.start - span.end < 3]
        gets = not part.verb or part.verb_is("get", "have", "take", "be", "add", "suffer")
        return self.people.known([s for s in spans if s.tag == "NAME" and gets], "doer")

    def _says_theirs(self, part: Part, actor: Who, target: Who) -> bool:
        """Whether the "she" of "she gets +2" can only be the target."""
        state, clause = self.people.state, part.clause
        said = {s.value for s in clause.people if s.tag != "NAME"}
        ours, theirs = state[actor].pronoun, state[target].pronoun
        apart = not part.senses or part.verb_is("get", "have", "take", "be")
        return bool(apart and ours and theirs in said and ours not in said and ours != theirs)

    def for_one(self, actor: Who, fellows: Sequence[Who]) -> "Extras":
        """Less what is said only of the others: "easy for Ada, hard for Bo"."""

        def theirs(part: Part) -> bool:
            named = self.people.known([s for s in part.clause.people if s.tag == "NAME"], "doer")
            return bool(named) and actor not in named and set(named) <= set(fellows)

        return replace(self, parts=[part for part in self.parts if not theirs(part)])

    @property
    def total(self) -> int | None:
        total = next((p.clause.total for p in self.parts if p.clause.total is not None), None)
        if "lone die" in self.marks:
            self.people.guess(str(total), f"the final total, not “{total} on the die”")
        return total

    def times(self, part: Part) -> int:
        """As in "twice" and "three times"."""
        line = self.frame.tagged
        for at in range(part.clause.start, part.clause.end):
            counted = line.kind(at) == "number" and line.key(at + 1) == "times"
            times = line.words[at].number if counted else 2 * (line.key(at) == "twice")
            if 1 < times <= _MOST_TIMES and line.key(at + 1 + counted) != "as":
                return times
        return 1

    @property
    def figures(self) -> tuple[int, ...]:
        return next((part.clause.figures for part in self.parts if part.clause.figures), ())

    @property
    def thrown(self) -> tuple[tuple[str, int], ...]:
        return tuple(pair for part in self.parts for pair in part.clause.dice.items())

    @property
    def manners(self) -> list[str]:
        units = self.people.scope.wording.vocabulary.units
        bare = (a for part in self.counted for a in part.clause.amounts if a.number is None)
        typed = [kind for amount in bare if amount.unit and (kind := units[amount.unit].manner)]
        denied = ("no", "not")
        spans = (
            s for s in self.phrases("MANNER") if self.frame.tagged.key(s.start - 1) not in denied
        )
        said = [span.value for span in spans if span not in self.their_manners()]
        return said + typed + ["no merit"] * ("no_trait" in self.marks)

    def their_manners(self) -> list[Span]:
        """In "Ada swings, the ogre has advantage", the advantage is not Ada's."""
        doers = [self.people.known(part.doers, "doer") for part in self.parts]
        first = next(filter(None, doers), [])
        return [
            span
            for part, known in zip(self.parts, doers, strict=True)
            if known and part.doers[0].tag == "NAME" and self.people.hostile(first[0], known[0])
            for span in part.clause.phrases
            if span.tag == "MANNER" and not part.senses
        ]

    def choices(self, actor: Who) -> list[Choice]:
        options, found = self.people.scope.wording.vocabulary.options, []
        for part in self.counted:
            for span in part.clause.phrases:
                if span.tag != "OPTION" or not (option := options[span.value]).riding:
                    continue
                after = [m for m in part.clause.named if 0 <= m.people[0].start - span.end < 2]
                who = self.people.all(after[0].people, "other", [actor]) if after else []
                number = self.frame.words[span.end - 1].number if option.counted else option.number
                doers = self.people.known([s for s in part.doers if s.tag == "NAME"], "doer")
                key = (
                    option.theirs if option.theirs and doers and actor not in doers else option.key
                )
                found.append(Choice(key or span.value, next(iter(who), None), number=number))
        return found
