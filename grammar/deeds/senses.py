"""Which of a verb's senses fits, given who is named and what the other words point to."""

from dataclasses import replace
from typing import TypeGuard

from grammar.cast.scope import TAUGHT, Scope
from grammar.parsing.frames import Frame, Mention
from grammar.parsing.parts import Part
from grammar.text import english
from grammar.text.lexicon import NO_DEED, Sense, lexicon
from grammar.text.words import Word, keys

HURTING = ("attack", "melee", "ranged", "magic.attack", "drive.ram")
PHRASE_FIT = 2  # a better fit rests on more than the verb: "pick lock"
_EVIDENT_FIT = 2.1  # a blow that no entry spells out counts as such a phrase
# How someone is mentioned, the likeliest target first.
_OBJECT, _AIMED_AT, _OWNER, _LED_TO, _BARE_OWNER, _IT = range(6)
_NO_ROLL = ("tell", "tally")
_LANDS = ("in", "on", "across", "upside", "under", "between")
_BESIDE = ("above", "below", "beneath", "beside", "next", "near", "behind", "over")
_BEFORE_THINGS = ("'s", "the", "his", "her", "my")


def hurts(sense: Sense | None) -> bool:
    return sense is not None and sense.under(*HURTING) and not sense.under("ranged.aim")


def sure(sense: Sense | None) -> TypeGuard[Sense]:
    """Whether it rolls with no other sign that a roll is wanted."""
    return sense is not None and sense.strength != "tries"


def aimed_at(frame: Frame, part: Part, sense: Sense | None) -> list[Mention]:
    """Those whom a blow or trick could be meant for, the likeliest first."""
    ranked = [(_rank(frame, part, sense, mention), mention) for mention in part.clause.mentions]
    possible = [(rank, mention) for rank, mention in ranked if rank is not None]
    return [mention for _, mention in sorted(possible, key=lambda one: one[0])]


def _rank(frame: Frame, part: Part, sense: Sense | None, mention: Mention) -> int | None:
    if mention.bare_owner:
        return _BARE_OWNER if _owner_is_struck(frame, part, sense, mention) else None
    if _means_something_else(frame, part, sense, mention):
        return None
    if mention.prep in ("at", "against"):
        return _AIMED_AT
    if hurts(sense) and _only_places(frame, part, mention):
        return None
    if mention.prep is None:
        return _IT if mention.pronoun == "it" else _OWNER if mention.owns else _OBJECT
    led = sense and _leads_to(frame, sense, mention)
    return _LED_TO if led or (mention.owns and _bodily(frame, mention)) else None


def _bodily(frame: Frame, mention: Mention) -> bool:
    return any(lexicon().is_a(word, "part") for word in frame.words[mention.end : mention.end + 3])


def in_idiom(frame: Frame, sense: Sense | None, mention: Mention) -> bool:
    return sense is not None and frame.words[mention.people[0].start].start in sense.used


def _owner_is_struck(frame: Frame, part: Part, sense: Sense | None, mention: Mention) -> bool:
    """As in "breaks his nose", but not "strikes with his elbow"."""
    owner, doer = mention.people[0].value, part.doers[0].value if part.doers else None
    if doer == owner and doer in ("i", "you"):
        return False
    if _bodily(frame, mention) and mention.prep not in ("with", "by", "from"):
        return True
    # "on my helmet", when someone else is swinging
    another = owner in ("i", "you") or doer in ("i", "you")
    landing = another and mention.prep in ("at", "past")
    return sense is not None and (
        (sense.aimed and in_idiom(frame, sense, mention)) or (landing and sense.fit > PHRASE_FIT)
    )


def _means_something_else(frame: Frame, part: Part, sense: Sense | None, mention: Mention) -> bool:
    """As in "hits Lucy's driver" and "throws the Citroën"."""
    a_thing = mention.stranger and frame.tagged.key(mention.people[0].start - 1) in _BEFORE_THINGS
    return (
        any(lexicon().is_a(word, "person") for word in frame.owned(mention)[:1])
        or (a_thing and not (sense and sense.under("melee")))
        or (mention.pronoun == "that" and part.fragment)
        or (in_idiom(frame, sense, mention) and not mention.proper)
    )


def _leads_to(frame: Frame, sense: Sense, mention: Mention) -> bool:
    """Whether the verb reaches someone through their preposition."""
    if sense.aimed or frame.words[mention.start].start in sense.used:
        return True
    reaches = sense.fit > PHRASE_FIT or sense.under("trick")
    return reaches and mention.prep not in ("with", "for", "by")


def _only_places(frame: Frame, part: Part, mention: Mention) -> bool:
    """As in "shoots the rope above Lucy"."""
    before = frame.words[(part.clause.verb or 0) + 1 : mention.start]
    thing = any(lexicon().is_a(word, "breakable") for word in before[-1:]) and not mention.owns
    return thing and frame.tagged.key(mention.start) in _BESIDE


def victim(frame: Frame, part: Part) -> int | None:
    """The place of a word such as "bouncer": someone struck who is not in the cast."""
    clause = part.clause
    for at in clause.plain:
        if clause.verb is not None and clause.verb < at <= clause.verb + 4:
            word = frame.words[at]
            doer = word.key.endswith(("er", "ist", "man")) and word.key not in lexicon().words
            somebody = lexicon().is_a(word, "person") or (doer and part.verb_is("attack", "fight"))
            if somebody and "s" not in word.lemmas.values():
                return at
    return None


class Meanings:
    def __init__(self, frame: Frame, scope: Scope) -> None:
        self.frame, self.scope = frame, scope

    def of(self, part: Part) -> Sense | None:
        """A sense whose strength is "tries" still needs a sign that a roll is wanted."""
        if taught := self._taught(part):
            return taught
        senses = [sense for sense in part.senses if not sense.under(*_NO_ROLL)]
        if "struck" in part.clause.marks and not any(map(hurts, senses)):
            return Sense("attack", fit=_EVIDENT_FIT)
        return self._by_verb(part, senses) or self._by_other_words(part, senses)

    def _by_verb(self, part: Part, senses: list[Sense]) -> Sense | None:
        for sense in senses:
            if sense.meaning == NO_DEED:
                if not (part.tried and sense.fit < PHRASE_FIT):
                    return sense
            elif sense.strength == "does" or (sense.strength == "at" and self._met(part, sense)):
                named = self._by_noun(part) if sense.meaning == "attack" else None
                if named and hurts(named):
                    return replace(named, strength="does", aimed=True, fit=_EVIDENT_FIT)
                return sense
        return None

    def _by_other_words(self, part: Part, senses: list[Sense]) -> Sense | None:
        noun = self._by_noun(part)
        if noun and noun.strength == "tries" and any(one.under("know", "notice") for one in senses):
            noun = None
        clause = part.clause
        adverbs = [w for w in self.frame.words[clause.start : clause.end] if w.key.endswith("ly")]
        if clause.subject and any(lexicon().is_a(word, "magically") for word in adverbs):
            return Sense("magic")
        weak = next((sense for sense in senses if sense.meaning != NO_DEED), None)
        return noun or self._by_weapon(part) or (weak and replace(weak, strength="tries"))

    def _met(self, part: Part, sense: Sense) -> bool:
        clause = part.clause
        if clause.passive:
            return bool((clause.subject or clause.owner) and clause.agent)
        aimed = aimed_at(self.frame, part, sense)
        if aimed and all(mention.pronoun == "it" for mention in aimed) and sense.under("trick"):
            return any(one.pronoun == "it" for one in self.scope.here)
        answers = (
            hurts(sense)
            and bool(clause.marks & {"back", "again"})
            and not self.frame.content(clause)
        )
        return bool(aimed) or answers or victim(self.frame, part) is not None or sense.aimed

    def _taught(self, part: Part) -> Sense | None:
        if part.clause.verb is None:
            return None
        said = self.frame.words[part.clause.verb : part.clause.end]
        for name, skill in self.scope.state.house.words.items():
            head, *rest = keys(name)
            if english.lemmas(head).keys() & said[0].lemmas.keys() and all(
                any(english.lemmas(key).keys() & word.lemmas.keys() for word in said)
                for key in rest
            ):
                return Sense(TAUGHT + skill if skill else NO_DEED, fit=3)
        return None

    def _by_noun(self, part: Part) -> Sense | None:
        """As in "makes a running leap", "haymaker on Lucy", "answers with an uppercut"."""
        clause, verb, words = part.clause, part.verb, lexicon()
        light = verb is not None and (words.is_a(verb, "light") or part.can_mean("attack"))
        loose = self._loose_words(part)
        found = [
            Sense(meaning, used=frozenset([word.start]))
            for word, meaning in words.named(words.nouns, loose)
        ]
        for sense in sorted(found, key=lambda one: one.meaning == "attack"):
            if sense.under(*HURTING, "trick") or (sense.under("defend") and clause.named):
                if self._is_aimed(part, sense, light=light) or self._follows_a_blow(part, loose):
                    return sense
            elif light and not part.verb_is("have", "get", "need", "want"):
                return sense
        return replace(found[0], strength="tries") if found else None

    def _loose_words(self, part: Part) -> list[Word]:
        """Those that could name the deed: not what someone owns, but perhaps an unknown verb."""
        clause = part.clause
        owned = {mention.end + step for mention in clause.named if mention.owns for step in (0, 1)}
        loose = [self.frame.words[at] for at in clause.plain if at not in owned]
        return [*loose, part.verb] if part.verb and not part.senses else loose

    def _is_aimed(self, part: Part, noun: Sense, *, light: bool) -> bool:
        struck = [m for m in aimed_at(self.frame, part, noun) if part.verb or not m.bare_owner]
        if part.can_mean("tell") or (part.thing and not any(m.prep == "at" for m in struck)):
            return False
        direct = light or (part.verb and part.verb.start in noun.used)
        against = any(mention.prep == "against" for mention in part.clause.named)
        return against or any(mention.prep or direct for mention in struck)

    @staticmethod
    def _follows_a_blow(part: Part, loose: list[Word]) -> bool:
        """As in "throws another jab" and "answers with an uppercut"."""
        again = any(word.key == "another" for word in loose) or "again" in part.clause.marks
        answers = any(sense.meaning == "attack" and sense.fit > 1 for sense in part.senses)
        return part.verb is not None and (again or answers)

    def _by_weapon(self, part: Part) -> Sense | None:
        """A verb that we do not know, with someone to strike and a weapon or a place to hit."""
        verb, is_a = part.verb, lexicon().is_a
        if (verb and is_a(verb, "peaceful")) or part.can_mean("tell", "tally.heal"):
            return None
        if verb and (wound := self._by_wound(part)):
            return wound
        preps = (None, "at", "against") if verb else ("at", "against")
        if not (struck := [mention for mention in part.clause.named if mention.prep in preps]):
            return None
        unknown = None if part.senses else verb
        if unknown and is_a(unknown, "gun", "blade", "club"):
            return Sense("ranged" if is_a(unknown, "gun") else "melee")
        if self._wields(part, at=any(m.prep == "at" and m.proper for m in struck)):
            return Sense("attack")
        return Sense("melee.hit") if unknown and self._lands_on(struck[0]) else None

    def _by_wound(self, part: Part) -> Sense | None:
        """As in "puts a knife in Lucy's ribs"."""
        frame, clause, is_a = self.frame, part.clause, lexicon().is_a
        preps = ("at",) if part.thing else ("at", "near", "past")
        placed = [mention for mention in clause.named if mention.prep in preps]
        bodily = any(is_a(word, "part") for mention in placed for word in frame.owned(mention))
        held = [word for word in frame.words[clause.start : clause.end] if word is not part.verb]
        if bodily and any(is_a(word, "blade", "club", "fist") for word in held):
            return Sense("melee", fit=_EVIDENT_FIT)
        if bodily and any(is_a(word, "missile") for word in held):
            return Sense("ranged", fit=_EVIDENT_FIT)
        if not part.senses and any(self._wounds(part, mention) for mention in placed):
            return Sense("attack", fit=_EVIDENT_FIT)
        return None

    def _lands_on(self, mention: Mention) -> bool:
        """As in "… Lucy across the jaw"."""
        after = self.frame.words[mention.end : mention.end + 7]
        where = any(word.key in _LANDS for word in after[:2])
        return where and any(lexicon().is_a(word, "part") for word in after)

    def _wounds(self, part: Part, mention: Mention) -> bool:
        """Whatever goes into an enemy's chest or thigh is an attack."""
        names = [span for span in (*part.doers[:1], mention.people[0]) if span.tag == "NAME"]
        sides = {self.scope.state.cast[span.value.ids[0]].ally for span in names}
        vital = any(lexicon().is_a(word, "vitals") for word in self.frame.owned(mention))
        return vital and len(sides) == 2 and mention.prep == "at"

    def _wields(self, part: Part, *, at: bool) -> bool:
        """`at` says that someone is aimed at, and not merely named."""
        clause, line = part.clause, self.frame.tagged
        # With "tries to", the weapon may have been drawn a clause earlier.
        places = range(0 if part.tried else clause.start, clause.end)
        arms = [
            place
            for place in places
            if lexicon().is_a(line.words[place], "gun", "blade", "club", "missile")
            and place != clause.verb
            and line.key(place - 1) != "'s"
        ]
        using = any(line.key(place) in ("with", "using") for place in places)
        unknown = at and not part.senses and not (part.verb and lexicon().knows(part.verb))
        return bool(arms or clause.armed) and (using or unknown or part.tried or not part.verb)
