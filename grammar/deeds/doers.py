"""Who does a deed."""

from grammar.deeds.grouping import STATED, STRONG, WEAK
from grammar.deeds.intent import Intent
from grammar.deeds.senses import HURTING, aimed_at
from grammar.parsing.earley import Span
from grammar.parsing.frames import Mention
from grammar.parsing.parts import Part
from grammar.text.lexicon import lexicon
from rules.core.characters import Who

_ANSWERING = ("retaliate", "counter", "counterattack", "answer", "respond", "riposte", "return")
_WORDS_OF_A_TOLD_BLOW = 8


class Doers:
    def __init__(self, intent: Intent) -> None:
        self.intent, self.deed, self.main = intent, intent.deed, intent.main
        self.frame, self.people, self.extras = intent.frame, intent.people, intent.extras
        self.scope = intent.people.scope
        self.aimed = aimed_at(self.frame, self.main, intent.sense)
        self.struck = intent.under(*HURTING, "trick") and any(
            m.proper or m.pronoun in ("i", "you") for m in self.aimed
        )
        self.target = self.aimed[0].people if self.aimed else ()
        self.by_the_gm = bool(self.main.doers) and self.main.doers[0].value in ("i", "we")
        self.spans = self._spans()

    def _loose(self, *preps: str | None) -> list[Mention]:
        """Names outside the main clause, as in "Madison, roll it" or "check for Will"."""
        extras = self.extras
        return [
            mention
            for part in self.deed.parts
            if part.fragment or not part.doers or extras.calls(part) or extras.skills_in(part)
            for mention in part.clause.named
            if part.live and mention.prep in preps and not mention.owns
        ]

    def _called_for(self) -> list[Mention]:
        if not (self.extras.called or self.extras.skills):
            return []
        named = self._loose("for", "from")
        return [m for m in named if m.pronoun not in ("i", "it") and not m.stranger]

    def _spans(self) -> tuple[Span, ...]:
        main = self.main
        if (main.clause.passive and not main.tried) or main.clause.agent:
            by = [m for part in self.deed.parts for m in part.clause.named if m.prep == "by"]
            return by[0].people if by else ()
        if defender := self._told_to_defend():
            return defender
        called_for = self._called_for()
        if self.people.addressed and (addressed := self._addressed(called_for)):
            return addressed
        if self._subject_rolls(called_for):
            return main.doers
        if main.thing:
            wielded = lexicon().is_a(main.thing[-1], *lexicon().ARMS, "sorcerous", "blast")
            return main.clause.owner.people if main.clause.owner and wielded else ()
        return self._named_elsewhere(called_for)

    def _addressed(self, called_for: list[Mention]) -> tuple[Span, ...]:
        """As in "Ada, I need a Stealth check" and "Ada, a check from you"."""
        doers, opening = self.main.doers, self.deed.parts[0].clause.named
        labelled = self.frame.tagged.says(":")
        if self.by_the_gm and self.deed.rank == STATED and opening and not labelled:
            return opening[0].people
        if called_for and called_for[0].pronoun in ("you", "both"):
            return doers if len(doers) > 1 else called_for[0].people
        return ()

    def _subject_rolls(self, called_for: list[Mention]) -> bool:
        """Not so in "it's Drive for Bo" and "I want a check from Bo"."""
        main = self.main
        if not main.doers or self._gm_speaks(main):
            return False
        dummy = main.doers[0].value == "it" and not main.verb
        return not (dummy or (called_for and (len(main.doers) > 1 or self.by_the_gm)))

    def _gm_speaks(self, part: Part) -> bool:
        """The "we" of "let's call it a check" and "we'll see" is not the party."""
        we = bool(part.doers) and part.doers[0].value == "we"
        return (
            we
            and self.deed.rank == STATED
            and (not part.verb or part.verb_is("see", "call", "say"))
        )

    def _told_to_defend(self) -> tuple[Span, ...]:
        """In "Rust is swinging at Vex, roll defence" it is the player who is told."""
        if not self.intent.under("defend") or self.main.clause.subject or self.main.finite:
            return ()
        spans = [span for clause in self.frame.clauses for span in clause.people]
        known = [(s, self.people.known([s], "doer")) for s in spans if s.tag == "NAME"]
        players = [span for span, who in known if who and self.people.state[who[0]].pc]
        return (players[0],) if len(players) == 1 < len(known) else ()

    def _named_elsewhere(self, called_for: list[Mention]) -> tuple[Span, ...]:
        named, line = self._candidates(called_for), self.frame.tagged
        if self.people.addressed and named and named[0].start == 0:
            return self._listed(named)
        named = [m for m in named if m.pronoun not in ("it", "i")]
        named = [m for m in named if m.proper or line.key(m.start - 1) != "let"]
        subject = self._first_subject()
        if subject and not (named and named[0].proper and not self._proper_player(subject)):
            return subject
        return self._listed(named) if named else ()

    def _candidates(self, called_for: list[Mention]) -> list[Mention]:
        """Those mentioned who are not the verb's objects, names before pronouns."""
        acts = self.main.verb and (self.deed.rank != STATED or self.main.finite)
        objects = self.aimed if acts else []
        preps = (None, "from", "by", "for", *(["at"] if self._only_assigns() else []))
        named = [m for m in called_for + self._loose(*preps) if m not in objects]
        return sorted(named, key=lambda mention: not mention.proper)

    def _first_subject(self) -> tuple[Span, ...]:
        told = (part for part in self.deed.parts if part.live or self.deed.rank == STATED)
        subjects = (part.doers for part in told if part.doers and not self._gm_speaks(part))
        return next((spans for spans in subjects if spans[0].value != "it"), ())

    def _proper_player(self, spans: tuple[Span, ...]) -> bool:
        """A name in a clause of its own is the doer, unless a player is called on beside it."""
        if spans[0].tag != "NAME":
            return False
        known = self.people.known(spans, "doer")
        return not self.extras.called or any(self.people.state[who].pc for who in known)

    def _only_assigns(self) -> bool:
        """As in "Persuasion on Juno", where the one PC named is the one to roll."""
        named = [m for part in self.deed.parts for m in part.clause.named if m.proper]
        known = self.people.known([m.people[0] for m in named], "doer")
        alone = len(known) == 1 and self.people.state[known[0]].pc
        return alone and self.deed.rank == STATED and not self.intent.hurts

    def _listed(self, named: list[Mention]) -> tuple[Span, ...]:
        """All of "Ines, Juno, Perception please": allies named one after another."""
        spans = list(named[0].people)
        for later in named[1:]:
            known = self.people.known([spans[-1], later.people[0]], "doer")
            allied = len(known) == 2 and not self.people.hostile(*known)
            if allied and later.start == spans[-1].end + 1 and not self.intent.sense:
                spans += later.people
        return tuple(spans)

    def actors(self) -> list[Who]:
        if not self.spans:
            return self._unnamed()
        intent, first, people = self.intent, self.spans[0], self.people
        if first.tag == "STRANGER":
            capital = self.frame.words[first.start].capital
            meant = intent.stated or self.struck or (capital and self.deed.rank >= STRONG)
            return people.all(self.spans, "doer") if meant else []
        if first.tag == "NAME":
            named = people.all(self.spans, "doer")
            players = [who for who in named if people.state[who].pc]
            # What a PC and an enemy do to each other is the player's roll.
            opposed = any(people.hostile(named[0], who) for who in named)
            return players if players and opposed else named
        return self._by_pronoun(first.value)

    def _by_pronoun(self, pronoun: str) -> list[Who]:
        intent, people = self.intent, self.people
        if not self._meant(pronoun):
            return []
        unsure = self.deed.rank == WEAK or (pronoun == "they" and not intent.stated)
        if unsure and not people.known(self.spans, "doer"):
            return []
        answers = (
            "back" in self.main.clause.marks
            or self.main.verb_is(*_ANSWERING)
            or intent.under("defend", "brace")
        )
        struck = [span for span in self.target if span.tag == "NAME"]
        besides = people.known(struck, "other") if pronoun not in ("i", "you") else []
        return people.all(self.spans, "sufferer" if answers else "doer", besides)

    def _unnamed(self) -> list[Who]:
        main, people = self.main, self.people
        if main.clause.passive:
            return []
        if main.thing:
            return self._behind_the_thing() if self.struck else []
        last = people.last if people.state.talk.just_done else None
        if self.intent.under("defend") and main.finite and last and last.kind == "attack":
            return [last.target] if last.target else []  # "blocks it"
        if not (self.intent.forced or self._ordered()):
            return []
        return [people.implied_doer(people.known(self.target if self.struck else (), "other"))]

    def _behind_the_thing(self) -> list[Who]:
        """Who strikes in "a bullet hits Ada" and "the bouncer hits Ada"."""
        people, thing = self.people, self.main.thing[-1]
        if lexicon().is_a(thing, *lexicon().ARMS):
            hit = people.known(self.target, "other")
            wielders = people.facing(hit[0]) if hit else []
            return [wielders[0].who] if len(wielders) == 1 and not self.main.past else []
        at = self.frame.words.index(thing)
        return [people.stranger(at, at + 1)] if lexicon().is_a(thing, "person") else []

    def _ordered(self) -> bool:
        """Whether words with no subject tell someone to roll."""
        main = self.main
        if self.deed.rank == STATED:
            return self._spells_out_a_roll()
        told = len(self.frame.words) > _WORDS_OF_A_TOLD_BLOW
        if self.struck and (told or any(mention.proper for mention in main.clause.named)):
            return True
        opens = main.clause.start == 0 and bool(main.verb) and not main.past
        return opens and (self.scope.solo or self.intent.wanted)

    def _spells_out_a_roll(self) -> bool:
        """As in "roll Stealth" and "Stealth, difficulty 12"."""
        extras = self.extras
        if extras.called and (self.intent.sense or extras.skills or extras.phrases("KIND")):
            return True
        bare = not any(extras.spare(part) for part in self.deed.parts)
        filled = extras.difficulty() is not None or len(extras.skills) > 1 or self.main.clause.named
        named = extras.skills or extras.phrases("MOVE")
        return bool(bare and named and (filled or self.scope.solo))

    def _meant(self, pronoun: str) -> bool:
        """People say "you", "we" and "it" of much besides the characters' deeds."""
        intent = self.intent
        if not (intent.sense or self.deed.rank == STATED or self.main.tried or intent.forced):
            return False
        return intent.stated or (not self._only_chat(pronoun) and self._is_a_character(pronoun))

    def _only_chat(self, pronoun: str) -> bool:
        intent, main = self.intent, self.main
        literal = self.frame.tagged.says("try", "tries", "trying", "attempt", "attempts")
        if intent.guessed and not (main.senses or literal or self.scope.solo or main.requested):
            return True
        off_table = any(lexicon().is_a(word, "everyday") for word in self.frame.words)
        if off_table and pronoun in ("i", "you", "we") and not self.struck:
            return True
        in_play = self.scope.solo or (pronoun == "i" and main.tried)
        return main.past or ("cause" in main.requested and not in_play)

    def _is_a_character(self, pronoun: str) -> bool:
        intent, main, strong = self.intent, self.main, self.deed.rank >= STRONG
        ventured = main.tried and strong
        somebody = any(one.pronoun == pronoun for one in self.scope.here)
        match pronoun:
            case "they" if not intent.hurts:
                return somebody
            case "it":
                return self.struck or (intent.hurts and somebody)
            case "i":
                return strong or intent.sense is not None
            case "you":
                return ventured or (bool(self.people.addressed) and intent.hurts)
            case "we":
                fights = intent.hurts and self.deed.rank == STRONG
                return bool(main.requested) or fights or self.scope.solo or ventured
        return pronoun == "party" or bool(self.people.state.talk.mentioned) or strong
