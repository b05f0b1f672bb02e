"""Whom a deed is aimed at."""

from collections.abc import Sequence

from grammar.cast.people import People, Role
from grammar.cast.scope import TAUGHT
from grammar.deeds.intent import Intent
from grammar.deeds.senses import aimed_at, hurts, victim
from grammar.parsing.earley import Span
from grammar.parsing.frames import Mention
from grammar.text.lexicon import Sense, lexicon
from rules.core.actions import Attempt
from rules.core.characters import Who

_OPPOSED = ("sneak", "body.run", "endure", "drive", "notice.listen", "know.fight", "perform")
_PERSONAL = (
    *("coax", "press", "lie", "steal", "magic", "protect", "help", "craft.surgery"),
    *("know.illness", "notice.lies", "notice.feelings", "wild.animal"),
)
FRIENDLY = ("protect", "help", "craft.surgery", "coax.bond", "magic.barrier")


class Targets:
    def __init__(self, intent: Intent, doers: Sequence[Span], earlier: Attempt | None) -> None:
        """`earlier` is the roll before this one in the same line."""
        self.intent, self.doers, self.earlier = intent, tuple(doers), earlier
        self.frame, self.extras, self.main = intent.frame, intent.extras, intent.main
        self.people: People = intent.people
        self.others = [p for p in intent.deed.parts if p is not self.main and not p.denied]
        # "give her +1" is said of the doer.
        self.others = [p for p in self.others if not (p.clause.modifiers and p.verb_is("give"))]
        self.every = [m for part in [self.main, *self.others] for m in part.clause.mentions]

    def mentions(self, sense: Sense | None) -> list[Mention]:
        """Those who could be meant, the likeliest first."""
        clause = self.main.clause
        if clause.passive:
            if patient := Mention(clause.subject) if clause.subject else clause.owner:
                return [patient]
            return [m for m in clause.named if m.prep in ("at", "against")]
        named = [m for m in self.every if not m.bare_owner]
        against = [m for m in named if m.prep == "against"]
        if sense is None or sense.meaning.startswith(TAUGHT):
            preps = ("at", None, "past", *(("for", "to") if self.extras.phrases("MOVE") else ()))
            return against + [m for m in named if m.prep in preps and (m.prep or m.pronoun != "i")]
        parts = [part for part in [self.main, *self.others] if not part.aside]
        aimed = [m for part in parts for m in aimed_at(self.frame, part, sense)]
        if hurts(sense):
            return self._struck(aimed)
        named = [m for m in named if self.frame.words[m.people[0].start].start not in sense.used]
        subjects = [Mention(part.clause.subject) for part in self.others if part.clause.subject]
        subjects += [part.clause.owner for part in self.others if part.clause.owner]
        if sense.under("defend", "trick", "ranged.aim"):
            return [m for m in aimed if not m.bare_owner or sense.under("trick")] + named + subjects
        if sense.under("notice") and self._hunts():
            return against + [m for m in named if m.prep in (None, "for") and not m.owns]
        if sense.under(*_PERSONAL):
            own = [m for m in aimed if not m.bare_owner or sense.aimed]
            near = [m for m in named if self.frame.words[m.start].key not in ("about", "as")]
            spoken_of = sense.under("notice", "lie", "magic", "press.scare")
            return against + own + near + (subjects if spoken_of else [])
        opposed = [m for m in named if m.prep not in ("with", "for") and sense.under(*_OPPOSED)]
        return against + opposed

    def _hunts(self) -> bool:
        """An enemy who looks for a PC is met by that PC's roll."""
        doers = self.people.known(self.doers, "doer")
        enemy = bool(doers) and not self.people.state[doers[0]].ally
        return enemy and self.main.tried and not self.intent.under(*_PERSONAL)

    def _struck(self, aimed: list[Mention]) -> list[Mention]:
        mended = [m for p in self.others if p.clause.joint == "retract" for m in p.clause.named]
        late = [m for part in self.others if part.live for m in part.clause.named]
        late = [m for m in late if m.prep in (None, "at", "against", "past")]
        return mended + aimed + [mention for mention in late if mention.pronoun != "that"]

    def of(self, actor: Who, actors: Sequence[Who]) -> list[Who]:
        intent, people = self.intent, self.people
        moved = bool(self.extras.phrases("MOVE"))
        beside = self.mentions(None) if intent.sense and moved else []
        for mention in self.mentions(intent.sense) + beside:
            found = [who for who in self._meant(mention, actor) if who not in actors]
            anyone = not intent.sense or intent.hurts or intent.under(*_PERSONAL)
            if not (anyone or mention in beside or mention.prep == "against"):
                found = [who for who in found if people.hostile(actor, who)]
            if found and intent.hurts and mention.pronoun in ("he", "she", "they"):
                self._doubt_betrayal(mention, actor, found[0])
            if found and intent.under("protect"):
                # "between the ogre and Bo"
                found.sort(key=lambda who: people.hostile(actor, who))
            if len(found) > 1 and not (intent.hurts or intent.under("protect")):
                people.guess("target", found[0].name)
            if found:
                return found if intent.hurts else found[:1]
        together = len(self.main.doers) > 1 and intent.hurts  # "Ada and the ogre trade blows"
        if (moved and not intent.under(*FRIENDLY)) or intent.under("defend") or together:
            named = people.known(self.frame.tagged.spans("NAME"), "other", [actor])
            if len(foes := {who for who in named if people.hostile(actor, who)}) == 1:
                return list(foes)
        return self.unnamed(actor)

    def _doubt_betrayal(self, mention: Mention, actor: Who, target: Who) -> None:
        """No guess should set one PC on another while there is an enemy to be meant."""
        people = self.people
        friends = people.state[actor].pc and people.state[target].pc
        for span in (
            (*self.doers[:1], mention.people[0]) if friends and people.facing(actor) else ()
        ):
            about, said = f"word {span.start}", self.frame.tagged.text(span.start, span.end)
            if span.value in ("he", "she", "they") and about not in people.hints:
                people.ask(f"Who is “{said}”?", about, people.around())

    def _meant(self, mention: Mention, actor: Who) -> list[Who]:
        intent, people, pronoun = self.intent, self.people, mention.pronoun
        blow = intent.hurts or intent.under("defend", "trick")
        direct = blow and mention.prep in (None, "at") and not mention.owns
        direct &= intent.hurts or mention in aimed_at(self.frame, self.main, intent.sense)
        if mention.people == self.doers or pronoun == "we" or (mention.stranger and not direct):
            return []
        if pronoun == "it" and not self._it_is_someone(mention):
            return []
        if pronoun in ("i", "you"):
            return people.known(mention.people, "other")
        vague = pronoun in ("they", "it") or mention.bare_owner or intent.under("defend")
        if not pronoun or (blow and not vague):
            return people.all(mention.people, "other", [actor])
        # A pronoun that the deed can do without is worth a guess, but never a question.
        role: Role = "friend" if intent.under(*FRIENDLY) else "other"
        clear = people.known(mention.people, role, [actor])
        return people.all(mention.people, role, [actor]) if clear else []

    def _it_is_someone(self, mention: Mention) -> bool:
        line = self.frame.tagged
        means = next((word.start for word in line.words if word.key == "with"), len(line.line))
        things = (word for word in self.extras.content() if word.start < means)
        broken = any(lexicon().is_a(word, "breakable") for word in things)
        if broken or self.intent.under(*FRIENDLY):
            return False
        if self.intent.hurts:
            return mention in self.main.clause.named
        return any(one.pronoun == "it" for one in self.people.scope.here)

    def unnamed(self, actor: Who) -> list[Who]:
        people, last = self.people, self.earlier or self.people.last
        if self.intent.under("defend"):
            if last and last.target == actor and last.kind != "defend":
                return [last.actor]
            facing = people.facing(actor)
            return [facing[0].who] if len(facing) == 1 and not self.extras.content() else []
        if self.intent.under("protect") and last and last.kind == "attack" and last.target:
            ally = last.target != actor and not people.hostile(actor, last.target)
            return [last.target] if ally and people.state.talk.just_done else []
        if not self.intent.hurts:
            return self._opponent(actor)
        if (at := victim(self.frame, self.main)) is not None:
            return [people.stranger(at, at + 1)]
        if self._aimless() or not people.facing(actor):
            return []
        if self._at_a_thing() and len(people.facing(actor)) > 1:
            return []
        earlier = self.earlier
        if earlier and earlier.target and actor in earlier.people():
            return [who for who in earlier.people() if who != actor]
        return [people.implied_target(actor)]

    def _opponent(self, actor: Who) -> list[Who]:
        """A feint or a shove is met by the one enemy who is there to meet it."""
        people = self.people
        tricks = self.intent.under("trick") and not self.intent.under("trick.guard")
        foes = people.facing(actor) if tricks and not self._names_a_thing() else []
        if len(foes) != 1:
            return []
        people.guess("target", foes[0].name)
        return [foes[0].who]

    def _at_a_thing(self) -> bool:
        line, plain = self.frame.tagged, self.main.clause.plain
        aimed = any(line.key(at) == "at" and line.has(at + 1, "DET") for at in plain)
        return aimed and self.intent.under("ranged")

    def _names_a_thing(self) -> bool:
        is_a, things = lexicon().is_a, ("breakable", "vehicle", "height", "load")
        own = self.frame.content(self.main.clause)
        return any(is_a(word, *things) and not is_a(word, "gun") for word in own)

    def _aimless(self) -> bool:
        """Whether a blow or shot is meant for a thing, or is only practice."""
        sense, extras, is_a = self.intent.sense, self.extras, lexicon().is_a
        assert sense
        thrown = any(is_a(word, "blade", "missile") for word in extras.content())
        return (
            self._names_a_thing()
            or (sense.strength == "tries" and (self.intent.guessed or not extras.called))
            or (sense.under("ranged.throw") and not thrown)
            or extras.difficulty(blow=True) is not None
        )
