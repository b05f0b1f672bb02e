"""From a deed to the rolls that it asks for: who, against whom, and with what."""

from collections.abc import Sequence
from dataclasses import replace

from grammar import english
from grammar.deeds import STATED, STRONG, WEAK, Deed
from grammar.extras import Extras
from grammar.frames import Frame, Mention
from grammar.lexicon import Sense, lexicon
from grammar.meaning import HURTING, Meanings, aimed_at, hurts, victim
from grammar.parsing import Span
from grammar.people import People
from grammar.reading import Question, Unclear
from grammar.scope import TAUGHT
from grammar.words import Word
from rules.core.actions import Attempt
from rules.core.characters import Who
from rules.core.vocabulary import Use

_OPPOSED = ("sneak", "body.run", "endure", "drive", "notice.listen", "know.fight", "perform")
_PERSONAL = (
    *("coax", "press", "lie", "steal", "magic", "protect", "help", "craft.surgery", "know.illness"),
    *("notice.lies", "notice.feelings", "wild.animal"),
)
_ANSWERING = {"retaliate", "counter", "counterattack", "answer", "respond", "riposte", "return"}
_PRONOUNS = ("PRONOUN", "NOMINATIVE", "OWN")


def fresh(attempt: Attempt, actor: Who) -> Attempt:
    """The same deed as a new roll, perhaps by someone else."""
    traits = tuple(
        one for one in attempt.traits if actor == attempt.actor or one.owner != attempt.actor
    )
    modifier = attempt.modifier if actor == attempt.actor else 0
    return replace(
        attempt,
        actor=actor,
        traits=traits,
        modifier=modifier,
        choices=(),
        total=None,
        figures=(),
        thrown=(),
    )


class Attempts:
    def __init__(self, frame: Frame, people: People, deed: Deed, *, forced: bool) -> None:
        """`forced` says that the GM has asked for this line to be rolled."""
        self.frame, self.people, self.deed = frame, people, deed
        self.scope, self.state = people.scope, people.state
        self.extras = Extras(frame, people, deed.parts)
        self.meanings = Meanings(frame, people.scope)
        self.forced = forced
        self.sense = deed.sense
        self.ignored: list[str] = []
        self.earlier: Attempt | None = None

    @property
    def stated(self) -> bool:
        """Whether the line speaks of dice, and not only of the fiction."""
        extras = self.extras
        numbers = (
            extras.difficulty(blow=hurts(self.sense)) is not None or extras.modifier is not None
        )
        thrown = extras.total is not None or bool(extras.figures or extras.thrown)
        bidden = [part for part in self.deed.parts if "cause" in part.requested and part.doers]
        asked = any(part.doers[0].tag == "NAME" for part in bidden) and self.deed.rank > WEAK
        return (
            self.forced or self.deed.rank == STATED or numbers or thrown or asked or extras.invokes
        )

    @property
    def wanted(self) -> bool:
        return self.stated or any(part.tried and part.live for part in self.deed.parts)

    def make(self, earlier: Attempt | None) -> list[Attempt]:
        """`earlier` is the roll before this one in the same line."""
        deed, self.earlier = self.deed, earlier
        if deed.repeats:
            return self._repeated(earlier)
        if deed.rank == WEAK and not self.wanted and not self._coined():
            return []
        self._settle_sense()
        people = [span for mention in deed.main.clause.named for span in mention.people]
        if (
            deed.main.past
            and not self.stated
            and not any(s.tag == "NAME" for s in people)
            and hurts(self.sense)
        ):
            return []
        named = any(span.tag == "NAME" for span in people)
        if (
            deed.main.past
            and not (self.wanted or named or deed.main.clause.moods)
            and self._dated()
        ):
            return []
        actors = self._actors()
        if self._evades(actors):
            self.sense = Sense("defend.dodge")
        return [attempt for actor in actors for attempt in self._by(actor, actors)]

    def _dated(self) -> bool:
        """ "drove tanks in the war": a past tense with a setting is history."""
        clause = self.deed.main.clause
        return any(
            w.key in ("in", "during", "for", "before", "after")
            for w in self.frame.words[clause.start : clause.end + 1]
        )

    def _only_calls(self) -> bool:
        """ "makes a check" is no handiwork."""
        return self.deed.main.clause.called and not self.extras.spare(self.deed.main)

    def _evades(self, actors: Sequence[Who]) -> bool:
        """Any quick move is a dodge when it answers a blow."""
        if not (
            self.sense
            and self.sense.under("body.tumble", "body.jump", "sneak.hide", "body.balance")
        ):
            return False
        words, last = self.frame.words, self.people.last
        owned = [
            word
            for part in self.deed.parts
            for m in part.clause.named
            if m.owns
            for word in words[m.end : m.end + 2]
        ]
        blows = [Sense(meaning) for _, meaning in lexicon().named(lexicon().nouns, owned)]
        arms = any(lexicon().is_a(word, "blade", "club", "fist", "missile") for word in owned)
        attacked = (
            last and self.state.talk.just_done and last.kind == "attack" and last.target in actors
        )
        plain = (
            not self.extras.skills and self.extras.difficulty() is None and not self.deed.main.tried
        )
        return (
            any(map(hurts, blows))
            or arms
            or bool(attacked and plain and self.sense.meaning != "body.jump")
        )

    def _coined(self) -> bool:
        """ "Billingsley zorbles Lucy": a verb that no dictionary has."""
        clause = self.deed.main.clause
        if clause.verb is None or not clause.subject or clause.subject[0].tag != "NAME":
            return False
        verb = self.frame.words[clause.verb]
        inflected = set(verb.lemmas.values()) != {"base"}
        return (
            inflected
            and not verb.capital
            and not any(map(english.is_english, verb.lemmas))
            and not self.deed.main.senses
        )

    def _settle_sense(self) -> None:
        deed, frame = self.deed, self.frame
        start = (
            deed.main.clause.start if deed.main.clause.verb is None else deed.main.clause.verb + 1
        )
        rest = [
            word
            for word in frame.words[start : deed.parts[-1].clause.end]
            if word.start not in frame.people
        ]
        if answer := self.people.hints.get("skill"):
            self.sense = Sense(TAUGHT + answer)
        elif any("avoid" in part.clause.moods for part in deed.parts):
            self.sense = self._avoiding(rest)
        elif not self.sense and not self.extras.skills:
            own = self.frame.words[start : deed.main.clause.end]
            self.sense = self.meanings.by_cue(
                [word for word in own if word in rest] + rest * (not own)
            )
        elif self.sense:
            self.sense = self.meanings.steered(self.sense, rest)
            if (
                self.sense.strength == "tries"
                and self.sense.fit < 2
                and not self.sense.under("know", "notice")
            ):
                cues = [
                    Sense(meaning, "tries") for _, meaning in lexicon().named(lexicon().cues, rest)
                ]
                vague = self.sense.meaning in ("body", "craft", "press", "coax") or hurts(
                    self.sense
                )
                self.sense = next((cue for cue in cues if vague or cue.under("sneak")), self.sense)

    def _avoiding(self, rest: Sequence[Word]) -> Sense:
        """ "tries not to" be seen, or to fall, or else to give in."""
        clause = self.deed.main.clause
        cued = self.meanings.by_cue(rest)
        if cued and cued.under("endure"):
            return cued
        if clause.passive:
            return Sense("sneak")
        verb = self.frame.words[clause.verb or 0]
        return Sense("body.balance" if lexicon().is_a(verb, "mishap") else "endure.fear")

    # Who

    def _loose(self, *preps: str | None) -> list[Mention]:
        """Names outside the main clause, as in "Madison, roll it" or "check for Will"."""
        extras = self.extras
        parts = [
            p
            for p in self.deed.parts
            if p.fragment or extras.calls(p) or extras.skills_in(p) or not p.doers
        ]
        return [
            m for p in parts if p.live for m in p.clause.named if m.prep in preps and not m.owns
        ]

    def _actor_spans(self) -> tuple[Span, ...]:
        main = self.deed.main
        if main.clause.passive and "whether" not in main.requested:
            by = [m for part in self.deed.parts for m in part.clause.named if m.prep == "by"]
            return by[0].people if by else ()
        called_for = [
            m
            for m in self._loose("for", "from")
            if (self.extras.called or self.extras.skills)
            and m.people[0].value not in ("i", "it")
            and m.people[0].tag != "STRANGER"
        ]
        first = self.deed.parts[0].clause.named
        asking = self.deed.rank == STATED and main.doers and main.doers[0].value in ("i", "we")
        if (
            asking
            and self.people.addressed
            and first
            and not any(w.key == ":" for w in self.frame.words)
        ):
            return first[0].people
        if called_for and called_for[0].people[0].value == "you" and self.people.addressed:
            return called_for[0].people
        if main.doers and not (
            called_for and (len(main.doers) > 1 or main.doers[0].value in ("i", "we"))
        ):
            return main.doers
        if main.thing:
            owner = main.clause.owner
            bodily = lexicon().is_a(main.thing[-1], "fist", "blade", "club", "gun")
            return owner.people if owner and bodily else ()
        own = (
            aimed_at(self.frame, main, self.sense)
            if main.clause.verb is not None and self.deed.rank != STATED
            else []
        )
        named = [m for m in called_for + self._loose(None, "from", "by", "for") if m not in own]
        named.sort(key=lambda mention: mention.people[0].tag != "NAME")
        spoken = [
            p.doers for p in self.deed.parts if p.doers and (p.live or self.deed.rank == STATED)
        ]
        if self.people.addressed and named and named[0].start == 0:
            return named[0].people
        named = [
            m
            for m in named
            if m.people[0].tag not in _PRONOUNS or m.people[0].value not in ("it", "i")
        ]
        if spoken and not (
            named and named[0].people[0].tag == "NAME" and spoken[0][0].tag != "NAME"
        ):
            return spoken[0]
        return named[0].people if named else ()

    def _actors(self) -> list[Who]:
        main, people, spans = self.deed.main, self.people, self._actor_spans()
        aimed = aimed_at(self.frame, main, self.sense)
        struck = bool(self.sense and self.sense.under(*HURTING, "trick")) and any(
            m.people[0].tag == "NAME" or m.people[0].value in ("i", "you") for m in aimed
        )
        if main.thing and not spans:
            if struck and not main.clause.passive and lexicon().is_a(main.thing[-1], "person"):
                at = self.frame.words.index(main.thing[-1])
                return [people.stranger(at, at + 1)]
            return []
        if not spans:
            if main.clause.passive or not self._ordered(struck=struck):
                return []
            targets = (
                people.known((s for m in aimed[:1] for s in m.people), "other") if struck else []
            )
            return [people.implied_doer(targets)]
        first = spans[0]
        if first.tag == "STRANGER" and not (self.stated or self.deed.rank >= STRONG):
            return []
        if first.tag in _PRONOUNS and not self._meant(first.value, struck=struck):
            return []
        if first.tag in _PRONOUNS and self.deed.rank == WEAK and not people.known(spans, "doer"):
            return []
        besides = people.known((s for m in aimed[:1] for s in m.people if s.tag == "NAME"), "other")
        verb = self.frame.words[main.clause.verb or 0]
        answers = (
            "back" in main.clause.marks
            or verb.lemmas.keys() & _ANSWERING
            or (self.sense and self.sense.under("defend", "brace"))
        )
        return people.all(
            spans,
            "sufferer" if answers and first.tag in _PRONOUNS else "doer",
            besides if first.tag in _PRONOUNS and first.value not in ("i", "you") else (),
        )

    def _ordered(self, *, struck: bool) -> bool:
        """Whether words with no subject tell someone to roll."""
        main = self.deed.main
        spare = sum(len(self.extras.spare(part)) for part in self.deed.parts)
        if self.deed.rank == STATED:
            return (
                (
                    self.extras.called
                    and bool(self.sense or self.extras.skills or self.extras.phrases("KIND"))
                )
                or (
                    not spare
                    and bool(self.extras.skills or self.extras.phrases("MOVE"))
                    and (
                        self.extras.difficulty() is not None
                        or self.scope.solo
                        or len(self.extras.skills) > 1
                        or bool(main.clause.named)
                    )
                )
                or self.forced
            )
        first = main.clause.start == 0 and main.clause.verb is not None and not main.past
        named = any(span.tag == "NAME" for mention in main.clause.named for span in mention.people)
        struck = struck and (named or len(self.frame.words) > 8)
        return self.forced or struck or (first and (self.scope.solo or self.stated))

    def _meant(self, pronoun: str, *, struck: bool) -> bool:
        """People say "you", "we" and "it" of much besides the characters' deeds."""
        main = self.deed.main
        if not (self.sense or self.deed.rank == STATED or main.tried or self.forced):
            return False
        if self.stated:
            return True
        if main.past or ("cause" in main.requested and not self.scope.solo):
            return False
        if pronoun == "they" and not hurts(self.sense):
            return any(one.pronoun == "they" for one in self.scope.here)
        if pronoun in ("you", "we", "party"):
            asked = pronoun != "you" and (
                bool(main.requested)
                or (hurts(self.sense) and self.deed.rank == STRONG)
                or self.scope.solo
                or pronoun == "party"
            )
            return (
                asked
                or (main.tried and self.deed.rank >= STRONG)
                or (pronoun == "you" and bool(self.people.addressed) and hurts(self.sense))
            )
        if pronoun == "it":
            return struck or (
                hurts(self.sense) and any(one.pronoun == "it" for one in self.scope.here)
            )
        if pronoun == "i":
            return self.deed.rank >= STRONG or self.sense is not None
        return bool(self.state.talk.mentioned) or self.deed.rank >= STRONG

    # Against whom

    def _mentions(self, sense: Sense | None) -> list[Mention]:
        deed, frame = self.deed, self.frame
        others = [part for part in deed.parts if part is not deed.main and not part.denied]
        if deed.main.clause.passive:
            clause = deed.main.clause
            return (
                [Mention(clause.subject)]
                if clause.subject
                else [clause.owner]
                if clause.owner
                else [m for m in clause.named if m.prep in ("at", "against")]
            )
        every = [m for part in [deed.main, *others] for m in part.clause.mentions]
        against = [m for m in every if m.prep == "against" and m.people[0].tag != "OWN"]
        if sense is None or sense.meaning.startswith(TAUGHT):
            preps = ("at", None, "past", *(("for", "to") if self.extras.phrases("MOVE") else ()))
            return against + [
                m
                for m in every
                if m.prep in preps
                and m.people[0].tag != "OWN"
                and (m.prep or m.people[0].value != "i")
            ]
        aimed = [
            m
            for part in [deed.main, *others]
            if not part.aside
            for m in aimed_at(frame, part, sense)
        ]
        mended = [m for part in others if part.clause.joint == "retract" for m in part.clause.named]
        if hurts(sense):
            aimed = mended + aimed
            late = [
                m
                for part in others
                for m in part.clause.named
                if part.live or part.clause.joint == "retract"
            ]
            return aimed + [
                m
                for m in late
                if m.prep in (None, "at", "against", "past") and m.people[0].value != "that"
            ]
        named = [
            m
            for m in every
            if m.people[0].tag != "OWN" and frame.words[m.people[0].start].start not in sense.used
        ]
        subjects = [Mention(part.clause.subject) for part in others if part.clause.subject]
        if sense.under("defend", "trick", "ranged.aim"):
            return (
                [m for m in aimed if m.people[0].tag != "OWN" or sense.under("trick")]
                + named
                + subjects
            )
        if sense.under(*_PERSONAL):
            near = [m for m in named if frame.words[m.start].key not in ("about", "as")]
            own = [m for m in aimed if m.people[0].tag != "OWN" or sense.aimed]
            return against + own + near + (subjects if sense.under("notice", "lie") else [])
        return against + (
            [m for m in named if m.prep not in ("with", "for")] if sense.under(*_OPPOSED) else []
        )

    def _targets(self, actor: Who, actors: Sequence[Who]) -> list[Who]:
        sense, people = self.sense, self.people
        blow = (sense is not None and sense.under("defend", "trick")) or hurts(sense)
        friendly = sense is not None and sense.under(
            "protect", "help", "craft.surgery", "coax.bond", "magic.barrier"
        )
        spans = self._actor_spans()
        named = self._mentions(None) if sense and self.extras.phrases("MOVE") else []
        for mention in self._mentions(sense) + named:
            first = mention.people[0]
            if mention.people == spans or (
                first.tag == "STRANGER"
                and not (blow and mention.prep in (None, "at") and not mention.owns)
            ):
                continue
            if first.tag in _PRONOUNS and first.value == "it":
                things = [w for w in self.extras.content() if lexicon().is_a(w, "breakable")]
                if things or not (
                    hurts(sense) or any(one.pronoun == "it" for one in self.scope.here)
                ):
                    continue
            if first.tag in _PRONOUNS and (
                first.value in ("they", "we", "you", "i")
                or (first.value == "it" and not hurts(sense))
                or first.tag == "OWN"
                or not blow
            ):
                if first.value == "we" or (
                    first.value in ("i", "you") and people.known([first], "other") == [actor]
                ):
                    continue
                found = people.known(mention.people, "friend" if friendly else "other", [actor])
                if found and first.value not in ("i", "you"):
                    found = people.all(mention.people, "friend" if friendly else "other", [actor])
            else:
                found = people.all(mention.people, "other", [actor])
            found = [who for who in found if who not in actors]
            if (
                sense
                and not friendly
                and mention not in named
                and not sense.under(*_PERSONAL)
                and mention.prep != "against"
                and not hurts(sense)
            ):
                found = [who for who in found if people.hostile(actor, who)]
            if found:
                return found if hurts(sense) else found[:1]
        if self.extras.phrases("MOVE") and not friendly:
            others = people.known(self.frame.tagged.spans("NAME"), "other", [actor])
            if len(foes := {who for who in others if people.hostile(actor, who)}) == 1:
                return list(foes)
        return self._unnamed(actor)

    def _unnamed(self, actor: Who) -> list[Who]:
        sense, main, people = self.sense, self.deed.main, self.people
        if sense and sense.under("defend"):
            last = self.earlier or people.last
            if last and last.target == actor and last.kind != "defend":
                return [last.actor]
            facing = people.facing(actor)
            return [facing[0].who] if len(facing) == 1 and not self.extras.content() else []
        if not hurts(sense):
            return []
        assert sense
        if (at := victim(self.frame, main)) is not None:
            return [people.stranger(at, at + 1)]
        things = [
            w
            for w in self.frame.content(main.clause)
            if lexicon().is_a(w, "breakable", "vehicle", "height", "load")
        ]
        tool = lexicon().is_a
        things = [w for w in things if not tool(w, "gun")]
        aimless = (sense.strength == "tries" and not self.extras.called) or (
            sense.under("ranged.throw")
            and not any(tool(w, "blade", "missile") for w in self.extras.content())
        )
        if (
            things
            or aimless
            or self.extras.difficulty(blow=True) is not None
            or not people.facing(actor)
        ):
            return []
        return [people.implied_target(actor)]

    # With what

    def _use(self, sense: Sense | None) -> Use | None:
        wording, extras = self.scope.wording, self.extras
        if moves := extras.phrases("MOVE"):
            named = wording.by_name(moves[0].value)
            use = sense and not sense.under("trick") and wording.use(sense.meaning)
            return replace(named, skill=use.skill) if use and named.kind == "maneuver" else named
        use = wording.use(sense.meaning) if sense else None
        if kinds := extras.phrases("KIND"):
            kind = kinds[0].value
            return replace(use or Use(), kind=kind, alone=kind)
        if extras.skills and (
            not use
            or not sense
            or (sense.strength == "tries" and not hurts(sense) and not sense.under("defend"))
        ):
            return wording.by_name(extras.skills[0])
        return use or (wording.vocabulary.fallback if self.wanted else None)

    def _by(self, actor: Who, actors: Sequence[Who]) -> list[Attempt]:
        extras = self.extras
        named = extras.phrases("MOVE") or extras.phrases("KIND") or extras.skills
        if (
            (named or self._only_calls())
            and self.sense
            and self.sense.strength == "tries"
            and not self.sense.under(*HURTING, "defend")
        ):
            self.sense = None
        if not self.sense and extras.skills and not extras.phrases("MOVE"):
            fighting = self.scope.wording.by_name(extras.skills[0]).kind == "attack"
            self.sense = Sense("attack", "tries") if fighting and self._mentions(None) else None
        targets: list[Who | None] = [*self._targets(actor, actors)]
        attempts = [self._against(actor, target, actors) for target in targets or [None]]
        return [attempt for attempt in attempts if attempt]

    def _against(self, actor: Who, target: Who | None, actors: Sequence[Who]) -> Attempt | None:
        extras, sense, manners = self.extras, self.sense, self.extras.manners
        traits = extras.traits(actor, target, actors)
        arms = [one for one in traits if one.trait.kind == "weapon"]
        if self._has_own_weapon():
            traits, arms = [one for one in traits if one not in arms], []
        words = extras.content(asides=False)
        if sense and hurts(sense):
            sense = self.meanings.armed(
                sense, next((t for one in arms for t in one.trait.tags), None), words
            )
            unfit = [one for one in arms if sense.under("melee") and "ranged" in one.trait.tags]
            unfit += [
                one
                for one in arms
                if sense.under("ranged")
                and not sense.under("ranged.throw")
                and "melee" in one.trait.tags
            ]
            traits = [one for one in traits if one not in unfit]
            makeshift = any(lexicon().is_a(word, "improvised") for word in words)
            manners += ["armed"] * (sense.meaning in ("melee", "melee.club") and not makeshift)
            if len(unfit) == len(arms):
                manners += ["improvised"] * (
                    sense.under("melee", "ranged.throw") and (makeshift or bool(unfit))
                )
                manners += ["unarmed"] * (sense.under("melee.unarmed") and not makeshift)
        else:
            traits = [
                one for one in traits if one not in arms or not (sense and sense.under("defend"))
            ]
        use = self._use(sense)
        if self._unsure(actor, target, sense):
            raise Unclear(Question(f"What does {actor} roll?", "skill", "skill"))
        if use is None and sense and not self.wanted:
            return None
        use = use or Use(
            kind=self.scope.wording.vocabulary.plain_roll,
            alone=self.scope.wording.vocabulary.plain_roll,
        )
        kind = use.kind if target or use.kind == "defend" else use.alone
        if kind is None or (kind == "attack" and not target):
            if not self.stated:
                return None
            kind, target = use.kind, self.people.implied_target(actor)
        attempt = Attempt(
            kind,
            actor,
            target,
            self._their_attack(target) if kind == "defend" else use.skill,
            extras.their_skill if kind != "defend" else None,
            use.move,
            use.attribute,
            tuple(traits),
            extras.difficulty(blow=hurts(sense) and target is not None),
            extras.modifier or 0,
            tuple(
                dict.fromkeys(
                    manners + ["called"] * self.stated + ["named"] * bool(extras.phrases("MOVE"))
                )
            ),
            extras.total,
            extras.figures,
            "anyway" in extras.marks,
            extras.thrown,
            choices=tuple(extras.choices(actor)),
        )
        self.ignored = list(
            extras.ignored(sense.used if sense else frozenset(), armed=hurts(sense))
        )
        return self._completed(self._as_before(attempt, sense))

    def _has_own_weapon(self) -> bool:
        """The blow names something that is on no sheet, so a weapon mentioned earlier is not it."""
        clause = self.deed.main.clause
        owned = any(
            trait.kind == "weapon" for span, _ in clause.traits for _, trait in span.value.traits
        )
        earlier = any(
            part.clause.traits and part.clause.headed and part.clause.start < clause.start
            for part in self.deed.parts
        )
        return (
            earlier and not owned and any(self.frame.words[at].key == "with" for at in clause.plain)
        )

    def _unsure(self, actor: Who, target: Who | None, sense: Sense | None) -> bool:
        """An enemy is aimed at, yet what we took the deed for concerns nobody: better to ask."""
        if (
            target
            or not sense
            or self.extras.skills
            or hurts(sense)
            or "skill" in self.people.hints
        ):
            return False
        aimed = [
            m
            for part in self.deed.parts
            if part.live
            for m in part.clause.named
            if m.prep == "at" and not m.owns
        ]
        foes = self.people.known(
            (span for m in aimed for span in m.people if span.tag == "NAME"), "other"
        )
        looks = sense is self.deed.sense and any(m in self.deed.main.clause.named for m in aimed)
        return (
            any(self.people.hostile(actor, who) for who in foes)
            and not looks
            and not self.extras.phrases("MOVE")
        )

    def _as_before(self, attempt: Attempt, sense: Sense | None) -> Attempt:
        """ "hits him again" keeps to the weapon and skill of last time."""
        last = self.people.last
        vague = sense is not None and sense.meaning in ("attack", "melee.hit")
        if (
            vague
            and last
            and "again" in self.extras.marks
            and (last.actor, last.kind) == (attempt.actor, attempt.kind)
        ):
            arms = tuple(one for one in last.traits if one.trait.kind == "weapon")
            return replace(
                attempt,
                skill=last.skill,
                move=last.move,
                attribute=last.attribute,
                traits=attempt.traits + arms,
            )
        return attempt

    def _their_attack(self, attacker: Who | None) -> str | None:
        """The skill behind the blow that is being dodged."""
        senses = [self.meanings.of(part) for part in self.deed.parts if part is not self.deed.main]
        words = [word for word in self.frame.words if word.start not in self.frame.people]
        senses += [Sense(meaning) for _, meaning in lexicon().named(lexicon().nouns, words)]
        senses.append(self.meanings.armed(Sense("attack"), None, self.extras.content()))
        uses = (self.scope.wording.use(sense.meaning) for sense in senses if sense and hurts(sense))
        last = self.people.last
        recent = last.skill if last and last.actor == attacker and last.kind == "attack" else None
        return next((use.skill for use in uses if use and use.skill), recent)

    def _completed(self, attempt: Attempt) -> Attempt | None:
        system, main = self.scope.system, self.deed.main
        if complete := system.complete(self.state, attempt, self.extras.skills):
            return complete
        if self.people.hints.get("skill") == "" or not (
            self.state[attempt.actor].pc or self.stated or self._coined()
        ):
            return None
        verb = None if main.clause.verb is None else self.frame.words[main.clause.verb]
        if verb and not main.senses and not self.extras.calls(main):
            raise Unclear(
                Question(f"What does “{verb.text}” roll?", "skill", "skill", unknown=verb.key)
            )
        raise Unclear(Question(f"What does {attempt.actor} roll?", "skill", "skill"))

    def _repeated(self, earlier: Attempt | None) -> list[Attempt]:
        main, people, extras = self.deed.main, self.people, self.extras
        last = earlier or people.last
        named = [
            m for part in self.deed.parts for m in part.clause.named if m.people[0].value != "it"
        ]
        if not last:
            if self.state.cast and "again" in extras.marks and not main.doers:
                raise Unclear(Question("Nothing has been rolled yet. Who does what?", "nothing"))
            return []
        actors, targets = people.all(main.doers, "doer"), list[Who | None]()
        for mention in named:
            found = people.all(mention.people, "other", actors)
            facing = last.target is not None and not people.hostile(found[0], last.target)
            if actors or mention.prep in ("at", "against", "to") or mention.owns or facing:
                targets += found
            else:
                actors = found
        attempts = []
        for actor in actors or [last.actor]:
            own = (
                deed.action for deed in self.state.talk.deeds if isinstance(deed.action, Attempt)
            )
            model = (
                next((one for one in own if one.actor == actor), last)
                if "same" not in extras.marks and not earlier
                else last
            )
            for target in targets or [model.actor if model.target == actor else model.target]:
                again = replace(fresh(model, actor), target=target)
                traits = [one for one in again.traits if one.owner in (actor, target)]
                difficulty = extras.difficulty()
                again = replace(
                    again,
                    traits=tuple(dict.fromkeys(traits + extras.traits(actor, target))),
                    difficulty=again.difficulty if difficulty is None else difficulty,
                    modifier=again.modifier if extras.modifier is None else extras.modifier,
                    total=extras.total,
                    figures=extras.figures,
                )
                attempts.append(
                    self.scope.system.complete(self.state, again, extras.skills) or again
                )
        return attempts
