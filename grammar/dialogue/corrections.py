"""Second thoughts about a roll or a count that has just been made."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from grammar.cast.people import People
from grammar.deeds.extras import Extras
from grammar.deeds.repeats import fresh
from grammar.deeds.senses import Meanings
from grammar.parsing.frames import Frame, Mention
from grammar.parsing.parts import Part
from grammar.text.lexicon import lexicon
from rules.core.actions import Action, Adjust, Attempt, Correct
from rules.core.characters import Who
from rules.core.state import Deed

# Words for the deed itself, as in "no, he hit Thug 2" or "that punch was at +2".
_RETELLING = {"hit", "aim", "swing", "shot", "punch", "damage", "take", "only", "point"}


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
        old, plainly = deeds[0].action, self.frame.tagged.marked("correct", "reroll")
        if self.frame.tagged.marked("again", "same") and not self.reroll:
            return action
        if isinstance(old, Attempt) and isinstance(action, Attempt):
            same_doer, same_target = old.actor == action.actor, old.target == action.target
            alike = old.kind == action.kind
            reverses = (old.actor, old.target) == (action.target, action.actor)
            reverses &= self.frame.tagged.key(0) == "no" and "back" not in self.extras.marks
            if (same_doer and (alike or same_target or plainly)) or (
                alike and (reverses or (plainly and same_target))
            ):
                kept = [
                    one
                    for one in fresh(old, action.actor).traits
                    if one.owner in action.people() and one.trait not in self.extras.dropped()
                ]
                kept = [
                    one
                    for one in kept
                    if not any(new.trait.kind == one.trait.kind for new in action.traits)
                    and (one.trait.kind != "weapon" or old.skill == action.skill)
                ]
                action = replace(
                    action,
                    traits=(*action.traits, *kept),
                    difficulty=old.difficulty if action.difficulty is None else action.difficulty,
                    modifier=action.modifier or (old.modifier if same_doer else 0),
                )
                return self._correct(deeds[0], self._thrown(old, action))
        if (
            isinstance(old, Adjust)
            and isinstance(action, Adjust)
            and (old.kind == action.kind or (plainly and old.target == action.target))
        ):
            return self._correct(deeds[0], action)
        return action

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
        deeds, extras = self.state.talk.deeds, self.extras
        if not deeds or any(
            part.clause.moods & {"unreal"} and not self.marked for part in self.parts
        ):
            return None
        if ("again" in extras.marks and not self.reroll) or (
            "same" in extras.marks and not (self.marked or extras.invokes)
        ):
            return None
        if (not self.marked and any(map(self._acts, self.parts))) or not (
            deed := self._meant(deeds)
        ):
            return None
        spare = [
            [w for w in extras.spare(part) if not w.lemmas.keys() & _RETELLING]
            for part in self.parts
        ]
        filled = [self._fills(part) for part in self.parts]
        spare = [
            [] if self.frame.words[part.clause.start].key == "not" else words
            for part, words in zip(self.parts, spare, strict=True)
        ]
        if not any(filled) and not self.reroll:
            return None
        # A reason may follow a correction, but a line that opens with talk is talk.
        if any(
            words
            and fills
            and not (part.clause.modifiers and part.fragment)
            and len(words) > self.marked * (1 + bool(part.clause.traits))
            for words, fills, part in zip(spare, filled, self.parts, strict=True)
        ):
            return None
        if not self.marked and ((spare[0] and not filled[0]) or not self._evident(deed)):
            return None
        old = deed.action
        new = self._attempt(old) if isinstance(old, Attempt) else self._adjust(old)
        return self._correct(deed, new) if new != old or self.reroll else None

    def _acts(self, part: Part) -> bool:
        """Whether a clause is a deed of its own, however like the last one."""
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
            s.tag == "NAME" or s.value == "other"
            for s in (*clause.subject, *(s for m in clause.named for s in m.people))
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
        spans = [
            s
            for p in self.parts
            for s in (*p.clause.subject, *(s for m in p.clause.named for s in m.people))
        ]
        named = self.people.known([span for span in spans if span.tag == "NAME"], "doer")
        if extras.choices(old.actor) or extras.total is not None or extras.figures or extras.thrown:
            return not extras.skills and (not named or named[0] in old.people())
        stated = any(part.clause.difficulty is not None for part in self.parts)
        adds = (
            extras.invokes
            or stated
            or extras.modifier is not None
            or "no_modifier" in extras.marks
            or extras.dropped()
            or extras.manners
        )
        armed = any(prep == "with" for part in self.parts for _, prep in part.clause.traits)
        return (
            bool(adds or armed)
            and self.state.talk.just_done
            and not extras.skills
            and set(named) <= set(old.people())
        )

    def _meant(self, deeds: Sequence[Deed]) -> Deed | None:
        """The newest deed of whoever owns the trait or the total, else the newest of all."""
        owners = {
            owner
            for p in self.parts
            for span, _ in p.clause.traits
            for owner, _ in span.value.traits
        }
        for part in self.parts:
            spans = part.clause.owner.people if part.clause.owner else ()
            spans += tuple(s for m in part.clause.named if m.owns for s in m.people)
            if (
                part.clause.total is not None
                or part.clause.figures
                or self.reroll
                or part.clause.modifiers
            ):
                spans += part.clause.subject + tuple(s for m in part.clause.named for s in m.people)
            owners |= {
                who.id for who in self.people.known([s for s in spans if s.tag == "NAME"], "doer")
            }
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
            named = [m for m in clause.named if m.prep != "without" and not m.owns]
            found += [(mention, False) for mention in named if not part.denied]
        return [
            (m, subject)
            for m, subject in found
            if m.people[0].tag in ("NAME", "STRANGER")
            or m.people[0].value == "other"
            or self.frame.words[m.people[0].start].key == "me"
        ]

    def _attempt(self, old: Attempt) -> Attempt:
        extras, people = self.extras, self.people
        actor, target = old.actor, old.target
        for mention, subject in self._named() if self.marked else ():
            other = mention.people[0].value == "other"
            who = people.all(mention.people, "other", [actor] if other else old.people())[0]
            if who in (actor, target):
                continue
            aimed = mention.prep in ("at", "against", "to") or any(
                w.key == "target" for w in self.frame.words
            )
            if (
                aimed
                or (
                    target
                    and not subject
                    and not people.hostile(who, target)
                    and people.hostile(actor, target)
                )
                or (people.hostile(who, actor) and not subject)
            ):
                target = who
            else:
                actor = who
        new = replace(old, actor=actor, target=target)
        added = extras.traits(actor, target)
        replaced = {one.trait.kind for one in added} - {"flaw", "ability"} | (
            {"merit"} if "no_trait" in extras.marks else set()
        )
        kept = [
            one
            for one in old.traits
            if one.owner in (actor, target)
            and one.trait not in extras.dropped()
            and one.trait.kind not in replaced
        ]
        unmerited = "no_trait" in extras.marks or any(
            trait.kind == "merit" for trait in extras.dropped()
        )
        manners = [
            m
            for m in old.manners
            if not (
                added
                and m in ("no merit", "unarmed", "improvised")
                and (m == "no merit") == ("merit" in replaced)
            )
        ]
        difficulty, modifier, thrown = (
            self._difficulty(),
            extras.modifier_against(actor, target),
            extras.thrown,
        )
        if modifier is None and "no_modifier" in extras.marks:
            modifier = 0
        if (die := self.frame.tagged.lone_die) and difficulty is not None and not thrown:
            # Where there are no difficulties, "that was a 4" is the die.
            thrown = ((die, difficulty),)
            difficulty = None
        more = any(
            word.key in ("another", "more", "extra", "also", "additional")
            for word in self.frame.words
        )
        moves = extras.phrases("MOVE")
        new = replace(
            new,
            traits=tuple(dict.fromkeys(kept + added)),
            manners=tuple(dict.fromkeys(manners + extras.manners)),
            kind=people.scope.wording.vocabulary.move_roll
            if moves and old.kind == "check"
            else old.kind,
            move=moves[0].value if moves else old.move,
            resist=extras.their_skill or old.resist,
            difficulty=old.difficulty if difficulty is None else difficulty,
            modifier=old.modifier if modifier is None else modifier + old.modifier * more,
            total=extras.total,
            figures=extras.figures,
            thrown=thrown,
            choices=tuple(
                c for c in old.choices if not (c.key == "merit" and unmerited) and not self.reroll
            ),
        )
        for choice in extras.choices(actor):
            new = new.choosing(choice)
        new = self._rearmed(new, [one.trait.tags for one in added if one.trait.kind == "weapon"])
        return self._thrown(
            old, self.people.scope.system.complete(self.state, new, extras.skills) or new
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
            new = new if who == old.target else replace(new, target=who)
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
