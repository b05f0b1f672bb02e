"""Whom a deed is aimed at."""

from collections.abc import Sequence

from grammar.cast.people import People, Role
from grammar.cast.scope import TAUGHT
from grammar.deeds.intent import Intent
from grammar.deeds.senses import aimed_at, hurts, in_idiom, victim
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
        if self.main.clause.passive:
            return self._sufferers()
        named = [m for m in self.every if not m.bare_owner]
        against = [m for m in named if m.prep == "against"]
        if sense is None or sense.meaning.startswith(TAUGHT):
            return against + self._objects(named)
        if hurts(sense):
            return self._struck(self._aimed(sense))
        named = [m for m in named if not in_idiom(self.frame, sense, m)]
        if sense.under("defend", "trick", "ranged.aim"):
            aimed = [m for m in self._aimed(sense) if not m.bare_owner or sense.under("trick")]
            return aimed + named + self._subjects()
        return against + self._concerned(sense, named)

    def _sufferers(self) -> list[Mention]:
        clause = self.main.clause
        if patient := Mention(clause.subject) if clause.subject else clause.owner:
            return [patient]
        return [m for m in clause.named if m.prep in ("at", "against")]

    def _objects(self, named: list[Mention]) -> list[Mention]:
        preps = ("at", None, "past", *(("for", "to") if self.extras.phrases("MOVE") else ()))
        return [m for m in named if m.prep in preps and (m.prep or m.pronoun != "i")]

    def _aimed(self, sense: Sense) -> list[Mention]:
        parts = [part for part in [self.main, *self.others] if not part.aside]
        return [m for part in parts for m in aimed_at(self.frame, part, sense)]

    def _subjects(self) -> list[Mention]:
        """Those whom the deed's other clauses are about."""
        subjects = [Mention(part.clause.subject) for part in self.others if part.clause.subject]
        return subjects + [part.clause.owner for part in self.others if part.clause.owner]

    def _concerned(self, sense: Sense, named: list[Mention]) -> list[Mention]:
        """Outside a fight: whoever is sought, worked on, or there to be got past."""
        if sense.under("notice") and self._hunts():
            return [m for m in named if m.prep in (None, "for") and not m.owns]
        if sense.under(*_PERSONAL):
            own = [m for m in self._aimed(sense) if not m.bare_owner or sense.aimed]
            near = [m for m in named if self.frame.words[m.start].key not in ("about", "as")]
            spoken_of = sense.under("notice", "lie", "magic", "press.scare")
            return own + near + (self._subjects() if spoken_of else [])
        return [m for m in named if m.prep not in ("with", "for") and sense.under(*_OPPOSED)]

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
        beside = self.mentions(None) if intent.sense and self.extras.phrases("MOVE") else []
        anyone = not intent.sense or intent.hurts or intent.under(*_PERSONAL)
        for mention in self.mentions(intent.sense) + beside:
            found = [who for who in self._meant(mention, actor) if who not in actors]
            if not (anyone or mention in beside or mention.prep == "against"):
                found = [who for who in found if people.hostile(actor, who)]
            if found:
                return self._chosen(found, mention, actor)
        return self._foe_in_the_line(actor) or self.unnamed(actor)

    def _chosen(self, found: list[Who], mention: Mention, actor: Who) -> list[Who]:
        """A blow may strike several, but any other deed has one target."""
        if self.intent.hurts:
            if mention.pronoun in ("he", "she", "they"):
                self._doubt_betrayal(mention, actor, found[0])
            return found
        if self.intent.under("protect"):
            # "between the ogre and Bo"
            return [min(found, key=lambda who: self.people.hostile(actor, who))]
        if len(found) > 1:
            self.people.guess("target", found[0].name)
        return found[:1]

    def _foe_in_the_line(self, actor: Who) -> list[Who]:
        """The one enemy named anywhere in it, if the deed is such as to need one."""
        intent, people = self.intent, self.people
        moved = self.extras.phrases("MOVE") and not intent.under(*FRIENDLY)
        together = len(self.main.doers) > 1 and intent.hurts  # "Ada and the ogre trade blows"
        if not (moved or together or intent.under("defend")):
            return []
        named = people.known(self.frame.tagged.spans("NAME"), "other", [actor])
        foes = {who for who in named if people.hostile(actor, who)}
        return list(foes) if len(foes) == 1 else []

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
            return self._attacker(actor, last)
        if self.intent.under("protect") and last and last.kind == "attack" and last.target:
            ally = last.target != actor and not people.hostile(actor, last.target)
            return [last.target] if ally and people.state.talk.just_done else []
        return self._victim(actor) if self.intent.hurts else self._opponent(actor)

    def _victim(self, actor: Who) -> list[Who]:
        people = self.people
        if (at := victim(self.frame, self.main)) is not None:
            return [people.stranger(at, at + 1)] if people.scope.wording.vocabulary.aims else []
        if self._aimless() or not people.facing(actor):
            return []
        if self._at_a_thing() and len(people.facing(actor)) > 1:
            return []
        earlier = self.earlier
        if earlier and earlier.target and actor in earlier.people():
            return [who for who in earlier.people() if who != actor]
        return [people.implied_target(actor)]

    def _attacker(self, actor: Who, last: Attempt | None) -> list[Who]:
        if last and last.target == actor and last.kind != "defend":
            return [last.actor]
        facing = self.people.facing(actor)
        return [facing[0].who] if len(facing) == 1 and not self.extras.content() else []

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
