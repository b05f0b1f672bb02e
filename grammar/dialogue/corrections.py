"""Second thoughts about a roll or a count that has just been made."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from grammar.cast.people import People
from grammar.deeds.extras import Extras
from grammar.deeds.invoking import Invoking
from grammar.deeds.repeats import fresh
from grammar.deeds.senses import Meanings
from grammar.parsing.earley import Span
from grammar.parsing.frames import Clause, Frame, Mention
from grammar.parsing.parts import Part
from grammar.text.lexicon import lexicon
from grammar.text.words import Word
from rules.core.actions import Action, Adjust, Attempt, Choice, Correct, Invoked
from rules.core.characters import Who
from rules.core.state import Deed

# Words for the deed itself, as in "no, he hit Thug 2" or "that punch was at +2".
_RETELLING = {"hit", "aim", "swing", "shot", "punch", "damage", "take", "only", "point", "invoke"}
_MOST_SPARE = 2


def _spoken_of(clause: Clause) -> tuple[Span, ...]:
    return (*clause.subject, *(span for mention in clause.named for span in mention.people))


class Corrections:
    def __init__(self, frame: Frame, people: People, parts: Sequence[Part]) -> None:
        self.frame, self.people, self.parts = frame, people, parts
        self.state = people.state
        self.extras = Extras(frame, people, parts)
        self.reroll = frame.tagged.affirms("reroll")
        self.marked = frame.corrects or self.reroll or frame.tagged.marked("correct")
        self.marked |= [word.key for word in frame.words[-2:]] == [",", "actually"]
        # "not Lucy, the thug"
        self.marked |= any(
            word.key == "not"
            and after.keys() & {"NAME", "TRAIT", "SKILL", "NUMBER", "DET", "LEVEL"}
            for word, before, after in zip(
                frame.words,
                [{"JOINT"}, *map(set, frame.tagged.cells)],
                frame.tagged.cells[1:],
                strict=False,
            )
            if "JOINT" in before
        )

    def restated(self, action: Action) -> Action:
        """ "no, she kicks him instead": a whole deed, said again in place of the last."""
        deeds = self.state.talk.deeds
        if not (self.marked and deeds and self.state.talk.just_done):
            return action
        if self.frame.tagged.marked("again", "same") and not self.reroll:
            return action
        old, plainly = deeds[0].action, self.frame.tagged.marked("correct", "reroll")
        if isinstance(old, Attempt) and isinstance(action, Attempt):
            if self._replaces(old, action, plainly=plainly):
                return self._correct(deeds[0], self._thrown(old, self._carried_over(old, action)))
        elif isinstance(old, Adjust) and isinstance(action, Adjust):
            alike = old.kind == action.kind or (plainly and old.target == action.target)
            return self._correct(deeds[0], action) if alike else action
        return action

    def _replaces(self, old: Attempt, new: Attempt, *, plainly: bool) -> bool:
        alike, same_target = old.kind == new.kind, old.target == new.target
        if old.actor == new.actor:
            return alike or same_target or plainly
        reverses = (old.actor, old.target) == (new.target, new.actor)
        reverses &= self.frame.tagged.key(0) == "no" and "back" not in self.extras.marks
        same_target &= self.frame.corrects or old.target is not None
        return alike and (reverses or (plainly and same_target))

    def _carried_over(self, old: Attempt, new: Attempt) -> Attempt:
        """What was said of the first roll holds, unless it is said anew."""
        kept = [
            one
            for one in fresh(old, new.actor).traits
            if one.owner in new.people()
            and one.trait not in Invoking(self.extras).dropped()
            and not any(said.trait.kind == one.trait.kind for said in new.traits)
            and (one.trait.kind != "weapon" or old.skill == new.skill)
        ]
        return replace(
            new,
            traits=(*new.traits, *kept),
            difficulty=old.difficulty if new.difficulty is None else new.difficulty,
            modifier=new.modifier or (old.modifier if old.actor == new.actor else 0),
        )

    def _thrown(self, old: Attempt, new: Attempt) -> Attempt:
        if self.reroll or new.total is not None or new.figures or "d20" in dict(new.thrown):
            return new
        return replace(new, total=old.total, figures=old.figures)

    def _correct(self, deed: Deed, action: Attempt | Adjust) -> Correct:
        figures = isinstance(action, Attempt) and bool(self.extras.figures)
        return Correct(deed.step, action, reroll=self.reroll or figures)

    def of_kind(self) -> Action | None:
        """ "no, that's a threat, not an attack": the last roll was another sort of deed."""
        talk, words = self.state.talk, lexicon()
        if not (
            self.marked and talk.just_done and isinstance(old := talk.deeds[0].action, Attempt)
        ):
            return None
        line = self.frame.tagged
        if line.spans("SKILL", "MOVE", "NAME") or any(map(self._acts, self.parts)):
            return None
        # What follows "not" is what it was taken for.
        meant = (
            list(takewhile(lambda word: word.key != "not", line.words))
            if line.key(0) != "not"
            else line.words[3:]
        )
        said = [word for word in meant if not words.is_a(word, "small", "empty")][-2:]
        uses = (self.people.scope.wording.use(sense) for _, sense in words.named(words.nouns, said))
        use = next(filter(None, uses), None)
        if not use or use.kind == "defend" or not (kind := use.kind if old.target else use.alone):
            return None
        if kind == old.kind == "attack":
            return None
        traits = tuple(one for one in old.traits if one.trait.kind != "weapon")
        new = replace(old, kind=kind, skill=use.skill, move=use.move, attribute=use.attribute)
        new = replace(new, traits=traits, manners=(), choices=(), resist=None)
        complete = self.people.scope.system.complete(self.state, new, ())
        return self._correct(talk.deeds[0], complete) if complete else None

    def partial(self) -> Action | None:
        """ "actually with Crack Shot", "no, that was Thug 2", "make it hard", "+2"."""
        deeds = self.state.talk.deeds
        if not deeds or self._moves_on() or not (deed := self._meant(deeds)):
            return None
        if not (self.reroll or any(map(self._fills, self.parts))) or self._is_talk():
            return None
        if not (self.marked or self._evident(deed)) or self._is_a_new_deed():
            return None
        old = deed.action
        new = self._attempt(old) if isinstance(old, Attempt) else self._adjust(old)
        return self._correct(deed, new) if new != old or self.reroll else None

    def _is_a_new_deed(self) -> bool:
        """ "Otto bends a bar, with Brawn instead of Flair" is no change to someone else's roll."""
        first = self.parts[0]
        doers = self._known(first.clause.subject) if first.verb and not self.frame.corrects else []
        deed = self._acts(first) or len(self._spare(first)) > 1
        return bool(doers and deed and not self.reroll and first.finite and not first.past)

    def _moves_on(self) -> bool:
        """Whether the line is of another deed: a repeated one, a supposed one or a new one."""
        marks = self.extras.marks
        if "again" in marks and not self.reroll:
            return True
        return not self.marked and (
            ("same" in marks and not Invoking(self.extras).invokes)
            or any("unreal" in part.clause.moods or self._acts(part) for part in self.parts)
        )

    def _is_talk(self) -> bool:
        """A reason may follow a correction, but a line that opens with talk is talk."""
        if not self.marked and self._spare(self.parts[0]) and not self._fills(self.parts[0]):
            return True
        return any(
            len(self._spare(part)) > self.marked * (1 + bool(part.clause.traits))
            for part in self.parts
            if self._fills(part) and not (part.clause.modifiers and part.fragment)
        )

    def _spare(self, part: Part) -> list[Word]:
        if self.frame.words[part.clause.start].key == "not":
            return []
        return [word for word in self.extras.spare(part) if not word.lemmas.keys() & _RETELLING]

    def _acts(self, part: Part) -> bool:
        """Whether a clause is a deed of its own, however like the last one."""
        if part.verb_is("invoke") and part.clause.traits:
            return False
        sense = Meanings(self.frame, self.people.scope).of(part)
        return bool(part.clause.subject and sense and sense.strength != "tries" and not part.aside)

    def _fills(self, part: Part) -> bool:
        clause, extras = part.clause, Extras(self.frame, self.people, [part])
        numbers = (
            clause.dice
            or clause.modifiers
            or clause.figures
            or clause.total is not None
            or clause.amounts
            or "no_modifier" in clause.marks
        )
        named = self.marked and any(
            span.tag == "NAME" or span.value == "other" for span in _spoken_of(clause)
        )
        said = (
            clause.traits
            or extras.skills_in(part)
            or extras.manners
            or clause.phrase("OPTION")
            or clause.phrase("MOVE")
        )
        return bool(
            numbers
            or named
            or said
            or extras.difficulty() is not None
            or (self.marked and clause.levels)
        )

    def _evident(self, deed: Deed) -> bool:
        """With no "actually", only what could be nothing but an addition to the roll."""
        extras, old = self.extras, deed.action
        if isinstance(old, Adjust):
            restated = any(span.value == "called" for span in self.frame.tagged.spans("DC"))
            return restated and self.state.talk.just_done
        if extras.phrases("MOVE") or extras.phrases("KIND"):
            return False
        named = self._known([span for part in self.parts for span in _spoken_of(part.clause)])
        if extras.choices(old.actor) or extras.total is not None or extras.figures or extras.thrown:
            return not extras.skills and (not named or named[0] in old.people())
        theirs = set(named) <= set(old.people())
        return self._adds() and self.state.talk.just_done and not extras.skills and theirs

    def _adds(self) -> bool:
        extras = self.extras
        return bool(
            Invoking(extras).invokes
            or any(part.clause.difficulty is not None for part in self.parts)
            or extras.modifier is not None
            or "no_modifier" in extras.marks
            or Invoking(extras).dropped()
            or extras.manners
            or any(prep == "with" for part in self.parts for _, prep in part.clause.traits)
        )

    def _known(self, spans: Sequence[Span]) -> list[Who]:
        return self.people.known([span for span in spans if span.tag == "NAME"], "doer")

    def _owners(self, clause: Clause) -> set[str | None]:
        """The ids of those whose trait, belonging or figures a clause gives."""
        spans = clause.owner.people if clause.owner else ()
        spans += tuple(span for m in clause.named if m.owns for span in m.people)
        if clause.total is not None or clause.figures or self.reroll or clause.modifiers:
            spans += _spoken_of(clause)
        owners = {owner for span, _ in clause.traits for owner, _ in span.value.traits}
        return owners | {who.id for who in self._known(spans)}

    def _meant(self, deeds: Sequence[Deed]) -> Deed | None:
        """The newest deed of whoever owns the trait or the total, else the newest of all."""
        owners = {owner for part in self.parts for owner in self._owners(part.clause)}
        theirs = (
            deed
            for deed in deeds
            if isinstance(deed.action, Attempt)
            and owners & {who.id for who in deed.action.people()}
        )
        said = {
            span.value for part in self.parts for span in part.clause.subject if span.tag != "NAME"
        }
        pronouns = {self.state[who].pronoun for who in deeds[0].action.people()}
        mistaken = said & {"he", "she"} and not said & pronouns and None not in pronouns
        return next(theirs, None if mistaken else deeds[0])

    def _named(self) -> list[tuple[Mention, bool]]:
        """Everyone newly named, and whether as a subject."""
        found = []
        for part in self.parts:
            clause = part.clause
            found += (
                [(Mention(clause.subject), clause.verb is not None)]
                if clause.subject and not part.denied
                else []
            )
            named = [m for m in clause.named if m.prep not in ("with", "without") and not m.owns]
            found += [(mention, False) for mention in named if not part.denied]
        return [
            (m, subject)
            for m, subject in found
            if m.people[0].tag in ("NAME", "STRANGER")
            or m.people[0].value == "other"
            or self.frame.words[m.people[0].start].key == "me"
        ]

    def _attempt(self, old: Attempt) -> Attempt:
        extras, scope = self.extras, self.people.scope
        new = self._recast(old) if self.marked else old
        added = Invoking(extras).traits(new.actor, new.target)
        words = scope.wording.vocabulary
        costly = [one for one in added if one.trait.kind in words.costly_kinds]
        if self.reroll and costly and words.paid_reroll:
            # It buys the reroll of their own dice, and no bonus besides.
            self.reroll, added = False, [one for one in added if one != costly[0]]
            new = new.choosing(Choice(words.paid_reroll, words=costly[0].trait.name))
        new = self._renumbered(self._with_traits(new, added))
        if moves := extras.phrases("MOVE"):
            kind = scope.wording.vocabulary.move_roll if old.kind == "check" else old.kind
            new = replace(new, kind=kind, move=moves[0].value)
        new = replace(new, resist=extras.their_skill or old.resist)
        for choice in extras.choices(new.actor):
            new = new.choosing(choice)
        new = self._rearmed(new, [one.trait.tags for one in added if one.trait.kind == "weapon"])
        return self._thrown(old, scope.system.complete(self.state, new, extras.skills) or new)

    def _recast(self, old: Attempt) -> Attempt:
        """ "no, that was Thug 2": each new name takes the place of the doer or the target."""
        actor, target, hostile = old.actor, old.target, self.people.hostile
        for mention, subject in self._named():
            other = mention.people[0].value == "other"
            who = self.people.all(mention.people, "other", [actor] if other else old.people())[0]
            if who in (actor, target) or self._says_more():
                continue
            aimed = mention.prep in ("at", "against", "to") or self.frame.tagged.says("target")
            if aimed or (not subject and hostile(who, actor)):
                target = who
            else:
                actor = who
        return replace(old, actor=actor, target=target)

    def _says_more(self) -> bool:
        """A name in a line that goes on about something else takes nobody's place in a roll."""
        return sum(len(self._spare(part)) for part in self.parts) > _MOST_SPARE

    def _with_traits(self, old: Attempt, added: list[Invoked]) -> Attempt:
        """A new merit or weapon takes the place of the old, and of having had none."""
        extras, dropped = self.extras, Invoking(self.extras).dropped()
        no_merit = {"merit"} if "no_trait" in extras.marks else set()
        replaced = {one.trait.kind for one in added} - {"flaw", "ability"} | no_merit
        kept = [
            one
            for one in old.traits
            if one.owner in (old.actor, old.target)
            and one.trait not in dropped
            and one.trait.kind not in replaced
        ]
        lacks = ("no merit",) if "merit" in replaced else ("unarmed", "improvised")
        manners = [manner for manner in old.manners if not (added and manner in lacks)]
        unmerited = no_merit or any(trait.kind == "merit" for trait in dropped)
        choices = tuple(c for c in old.choices if not (c.key == "merit" and unmerited))
        return replace(
            old,
            traits=tuple(dict.fromkeys(kept + added)),
            manners=tuple(dict.fromkeys(manners + extras.manners)),
            choices=() if self.reroll else choices,
        )

    def _renumbered(self, old: Attempt) -> Attempt:
        extras, line = self.extras, self.frame.tagged
        difficulty, thrown = self._difficulty(), extras.thrown
        modifier = extras.modifier_against(old.actor, old.target)
        if modifier is None and "no_modifier" in extras.marks:
            modifier = 0
        called = any(p.clause.levels or p.clause.difficulty is not None for p in self.parts)
        bare = old.difficulty is None and not called
        if line.lone_die and difficulty is not None and bare and not thrown:
            # With no difficulty to correct, "that was a 4" is the die.
            thrown = ((line.lone_die, difficulty),)
            difficulty = None
        more = line.says("another", "more", "extra", "also", "additional")
        return replace(
            old,
            difficulty=old.difficulty if difficulty is None else difficulty,
            modifier=old.modifier if modifier is None else modifier + old.modifier * more,
            total=extras.total,
            figures=extras.figures,
            thrown=thrown,
        )

    def _difficulty(self) -> int | None:
        """ "hard, not tough"."""
        words = self.frame.words
        levels = [
            s
            for p in self.parts
            for s in p.clause.levels
            if not s.start or words[s.start - 1].key != "not"
        ]
        return levels[0].value if levels and self.marked else self.extras.difficulty()

    def _rearmed(self, attempt: Attempt, reaches: list[tuple[str, ...]]) -> Attempt:
        use = reaches and reaches[0] and self.people.scope.wording.use(reaches[0][0])
        return (
            replace(attempt, skill=use.skill)
            if use and use.skill and attempt.kind == "attack"
            else attempt
        )

    def _adjust(self, old: Adjust) -> Adjust:
        units, new = self.people.scope.wording.vocabulary.units, old
        for mention, _ in self._named():
            who: Who = self.people.all(mention.people, "sufferer", [old.target])[0]
            new = new if who == old.target or self._says_more() else replace(new, target=who)
        for part in self.parts:
            numbers = [part.clause.difficulty] if part.clause.difficulty is not None else []
            for amount in part.clause.amounts if not part.denied else ():
                if amount.start and self.frame.words[amount.start - 1].key in ("not", "of"):
                    continue
                numbers += (
                    [amount.number]
                    if amount.number is not None and (amount.lone or amount.unit)
                    else []
                )
                new = replace(new, track=units[amount.unit].track) if amount.unit else new
            new = replace(new, amount=numbers[0], dice=()) if numbers else new
        return new
