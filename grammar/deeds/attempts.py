"""From a deed to the rolls that it asks for: who, against whom, and with what."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from grammar.deeds import arms, repeats
from grammar.deeds.doers import Doers
from grammar.deeds.extras import Extras
from grammar.deeds.grouping import WEAK
from grammar.deeds.intent import Intent
from grammar.deeds.invoking import Invoking
from grammar.deeds.senses import HURTING, hurts
from grammar.deeds.targets import Targets
from grammar.reading import Question, Unclear
from grammar.text.lexicon import Sense, lexicon
from rules.core.actions import Attempt, Invoked
from rules.core.characters import Who
from rules.core.vocabulary import Use


class Attempts:
    def __init__(self, intent: Intent) -> None:
        self.intent, self.extras, self.people = intent, intent.extras, intent.people
        self.scope, self.state = intent.people.scope, intent.people.state

    def make(self, earlier: Attempt | None = None) -> list[Attempt]:
        """`earlier` is the roll before this one in the same line."""
        intent = self.intent
        if intent.deed.repeats:
            return repeats.repeated(intent, earlier)
        if intent.deed.rank == WEAK and not (intent.wanted or intent.coined):
            return []
        intent.settle()
        if intent.history:
            return []
        doers = Doers(intent)
        actors = doers.actors()
        if intent.evades(actors):
            intent.sense = Sense("defend.dodge")
        targets = Targets(intent, doers.spans, earlier)
        self._yield_to_what_is_named(targets)
        return self.between(actors, lambda actor: targets.of(actor, actors))

    def between(self, actors: list[Who], targets: Callable[[Who], list[Who]]) -> list[Attempt]:
        attempts = [
            self._against(actor, target, actors)
            for actor in actors
            for target in self._shared_out(actor, actors, targets(actor))
        ]
        # Shots in a burst are one attack, but each blow is its own.
        blows = self.intent.hurts and self.intent.main.finite and not self.intent.under("ranged")
        times = self.extras.times(self.intent.main) if blows else 1
        return [attempt for attempt in attempts if attempt] * times

    def _shared_out(self, actor: Who, actors: list[Who], found: list[Who]) -> Sequence[Who | None]:
        """With "respectively" or "one each", every actor takes one of the targets."""
        line = self.intent.frame.tagged
        each = line.says("respectively", "apiece") or any(
            line.key(span.start - 1) == "1" for span in line.spans("MARK") if span.value == "each"
        )
        if each and len(found) == len(actors):
            return [found[actors.index(actor)]]
        return [*found] or [None]

    def _yield_to_what_is_named(self, targets: Targets) -> None:
        """A stated skill or move outranks a weak verb, and "makes a check" is no handiwork."""
        intent, extras = self.intent, self.extras
        only_calls = intent.main.clause.called and not extras.spare(intent.main)
        named = extras.titled or extras.skills
        weak = intent.sense and intent.sense.strength == "tries"
        if (named or only_calls) and weak and not intent.under(*HURTING, "defend"):
            intent.sense = None
        if not intent.sense and extras.skills and not extras.phrases("MOVE"):
            fighting = self.scope.wording.by_name(extras.skills[0]).kind == "attack"
            if fighting and targets.mentions(None):
                intent.sense, intent.guessed = Sense("attack", "tries"), False

    def _use(self, sense: Sense | None) -> Use | None:
        wording, extras = self.scope.wording, self.extras
        use = wording.use(sense.meaning) if sense else None
        if moves := extras.phrases("MOVE"):
            named = wording.by_name(moves[0].value)
            keeps_skill = sense and not sense.under("trick") and named.kind == "maneuver"
            return replace(named, skill=use.skill) if use and keeps_skill else named
        if kinds := extras.phrases("KIND"):
            return replace(use or Use(), kind=kinds[0].value, alone=kinds[0].value)
        if use and use.kind == "maneuver" and self._by_magic() and (magic := wording.use("magic")):
            return replace(use, skill=magic.skill)
        weak = sense and sense.strength == "tries" and not (hurts(sense) or sense.under("defend"))
        if extras.skills and (not use or weak):
            return wording.by_name(extras.skills[0])
        return use or self._fallback()

    def _by_magic(self) -> bool:
        best = (part.senses[0] for part in self.intent.deed.parts if part.live and part.senses)
        return any(sense.under("magic") and sense.strength == "does" for sense in best)

    def _fallback(self) -> Use | None:
        """For a roll that is wanted and fits no skill. A bare "roll" gives nothing to go on."""
        extras = self.extras
        said = any(extras.spare(part) for part in self.intent.deed.parts if not part.tried)
        bare = extras.called and not (said or extras.content())
        return self.scope.wording.vocabulary.fallback if self.intent.wanted and not bare else None

    def _by_merit(self, use: Use | None, traits: Sequence[Invoked], actor: Who) -> Use | None:
        """Where the verb leaves the skill in doubt, a merit that is named settles it."""
        listed = [
            skill
            for one in traits
            if one.owner == actor and one.trait.kind == "merit"
            for skill in one.trait.applies
            if skill in self.scope.wording.vocabulary.skills
        ]
        said = self.extras.skills or self.extras.titled
        doubtful = self.intent.guessed and not said and not (use and use.kind != "check")
        if doubtful and listed and not (use and use.skill in listed):
            return self.scope.wording.by_name(listed[0])
        return use

    def _against(self, actor: Who, target: Who | None, actors: Sequence[Who]) -> Attempt | None:
        intent, words = self.intent, self.scope.wording.vocabulary
        extras = self.extras.for_one(actor, actors) if actors[1:] else self.extras
        armed = arms.armed(intent, actor, Invoking(extras).traits(actor, target, actors))
        sense = armed.sense
        use = self._by_merit(self._use(sense), armed.traits, actor)
        if not target and self._unsure(actor, sense):
            raise Unclear(Question(f"What does {actor} roll?", "skill", "skill"))
        if use is None and sense and not intent.wanted:
            return None
        use = use or Use(kind=words.plain_roll, alone=words.plain_roll)
        kind = use.kind if target or use.kind == "defend" else use.alone
        if kind is None or (kind == "attack" and not target):
            if not intent.stated:
                return None
            kind, target = use.kind, self.people.implied_target(actor)
        attempt = Attempt(
            kind,
            actor,
            target,
            skill=(kind == "defend" and self._their_attack(target)) or use.skill,
            resist=extras.their_skill if kind != "defend" else None,
            move=use.move,
            attribute=use.attribute,
            traits=tuple(armed.traits),
            difficulty=extras.difficulty(blow=hurts(sense) and target is not None),
            modifier=extras.modifier_against(actor, target) or 0,
            manners=self._manners(extras, armed),
            total=extras.total,
            figures=extras.figures,
            anyway="anyway" in extras.marks,
            thrown=extras.thrown,
            choices=tuple(extras.choices(actor)),
        )
        attempt = arms.with_stated_damage(intent, self._as_before(attempt, sense))
        return self._completed(attempt, self._own_skills(extras.skills, actor, actors))

    def _manners(self, extras: Extras, armed: arms.Armed) -> tuple[str, ...]:
        meant = self.scope.wording.use(armed.sense.meaning) if armed.sense else None
        manners = extras.manners + armed.manners
        manners += [meant.manner] if meant and meant.manner else []
        manners += ["called"] * self.intent.stated + ["named"] * bool(extras.phrases("MOVE"))
        return tuple(dict.fromkeys(manners))

    def _own_skills(self, skills: list[str], actor: Who, actors: Sequence[Who]) -> list[str]:
        each = self.intent.frame.tagged.says("respectively") and len(skills) == len(actors)
        return [skills[actors.index(actor)]] if each else skills

    def _unsure(self, actor: Who, sense: Sense | None) -> bool:
        """An enemy is aimed at, yet what we took the deed for concerns nobody: better to ask."""
        intent, extras = self.intent, self.extras
        told = extras.skills or extras.phrases("MOVE") or "skill" in self.people.hints
        if not sense or hurts(sense) or told:
            return False
        named = [m for part in intent.deed.parts if part.live for m in part.clause.named]
        aimed = [m for m in named if m.prep == "at" and m.proper and not m.owns]
        if sense is intent.deed.sense and any(m in intent.main.clause.named for m in aimed):
            return False
        foes = self.people.known((span for m in aimed for span in m.people), "other")
        return any(self.people.hostile(actor, who) for who in foes)

    def _as_before(self, attempt: Attempt, sense: Sense | None) -> Attempt:
        """A vague "hits him again" keeps to the weapon and skill of last time."""
        last = self.people.last
        vague = sense and sense.meaning in ("attack", "melee.hit") and "again" in self.extras.marks
        if not (vague and last and (last.actor, last.kind) == (attempt.actor, attempt.kind)):
            return attempt
        weapons = tuple(one for one in last.traits if one.trait.kind == "weapon")
        return replace(
            attempt,
            skill=last.skill,
            move=last.move,
            attribute=last.attribute,
            traits=attempt.traits + weapons,
        )

    def _their_attack(self, attacker: Who | None) -> str | None:
        """The skill behind the blow that is being dodged."""
        intent, last = self.intent, self.people.last
        senses = [intent.meanings.of(p) for p in intent.deed.parts if p is not intent.main]
        words = intent.frame.unnamed(0, len(intent.frame.words))
        senses += [Sense(meaning) for _, meaning in lexicon().named(lexicon().nouns, words)]
        senses.append(arms.by_weapon(Sense("attack"), None, self.extras.content()))
        uses = (self.scope.wording.use(sense.meaning) for sense in senses if sense and hurts(sense))
        recent = last.skill if last and last.actor == attacker and last.kind == "attack" else None
        return next((use.skill for use in uses if use and use.skill), recent)

    def _completed(self, attempt: Attempt, skills: Sequence[str]) -> Attempt | None:
        intent, verb = self.intent, self.intent.main.verb
        if complete := self.scope.system.complete(self.state, attempt, skills):
            return complete
        worth_asking = self.state[attempt.actor].pc or intent.stated or intent.coined
        if self.people.hints.get("skill") == "" or not worth_asking:
            return None
        # Only a word that means nothing else to us is worth remembering.
        if verb and not intent.main.senses and not lexicon().knows(verb):
            text = f"What does “{verb.text}” roll?"
            raise Unclear(Question(text, "skill", "skill", unknown=verb.key))
        raise Unclear(Question(f"What does {attempt.actor} roll?", "skill", "skill"))
