"""Which of a verb's senses fits, given who is named and what the other words point to."""

from dataclasses import replace

from grammar.cast.scope import TAUGHT, Scope
from grammar.parsing.frames import Frame, Mention
from grammar.parsing.parts import Part
from grammar.text import english
from grammar.text.lexicon import NO_DEED, Sense, lexicon
from grammar.text.words import keys

HURTING = ("attack", "melee", "ranged", "magic.attack", "drive.ram")
_NO_ROLL = ("tell", "tally")
_LANDS = ("in", "on", "across", "upside", "under", "between")
_BESIDE = ("above", "below", "beneath", "beside", "next", "near", "behind", "over")
_BEFORE_THINGS = ("'s", "the", "his", "her", "my")


def hurts(sense: Sense | None) -> bool:
    return sense is not None and sense.under(*HURTING) and not sense.under("ranged.aim")


def aimed_at(frame: Frame, part: Part, sense: Sense | None) -> list[Mention]:
    """Those whom a blow or trick could be meant for, the likeliest first."""
    ranked = [(_rank(frame, part, sense, mention), mention) for mention in part.clause.mentions]
    possible = [(rank, mention) for rank, mention in ranked if rank is not None]
    return [mention for _, mention in sorted(possible, key=lambda one: one[0])]


def _rank(frame: Frame, part: Part, sense: Sense | None, mention: Mention) -> int | None:
    words, first, is_a = frame.words, mention.people[0], lexicon().is_a
    used, aimed = (sense.used, sense.aimed) if sense else (frozenset(), False)
    bodily = any(is_a(word, "part") for word in words[mention.end : mention.end + 3])
    idiom = words[first.start].start in used
    if mention.bare_owner:
        means = mention.prep in ("with", "by", "from")
        doer = part.doers[0].value if part.doers else None
        if doer == first.value and doer in ("i", "you"):
            return None
        # "on my helmet", when someone else is swinging
        another = first.value in ("i", "you") or doer in ("i", "you")
        landing = another and mention.prep in ("at", "past") and sense and sense.fit > 2
        return 4 if (idiom and aimed) or (bodily and not means) or landing else None
    somebody_else = any(is_a(word, "person") for word in frame.owned(mention)[:1])
    # "throws the Citroën"
    a_thing = mention.stranger and frame.tagged.key(first.start - 1) in _BEFORE_THINGS
    if (
        somebody_else
        or (a_thing and not (sense and sense.under("melee")))
        or (mention.pronoun == "that" and part.fragment)
        or (idiom and not mention.proper)
    ):
        return None
    if mention.prep in ("at", "against"):
        return 1
    if hurts(sense) and _only_places(frame, part, mention):
        return None
    if mention.prep is None:
        return 5 if mention.pronoun == "it" else 2 if mention.owns else 0
    led = aimed or words[mention.start].start in used
    if sense and (sense.fit > 2 or sense.under("trick")):
        led = led or mention.prep not in ("with", "for", "by")
    return 3 if led or (mention.owns and bodily) else None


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
            return Sense("attack", fit=2.1)
        for sense in senses:
            if sense.meaning == NO_DEED:
                if not (part.tried and sense.fit < 2):
                    return sense
            elif sense.strength == "does" or (sense.strength == "at" and self._met(part, sense)):
                named = self._by_noun(part) if sense.meaning == "attack" else None
                return (
                    replace(named, strength="does", aimed=True, fit=2.1)
                    if named and hurts(named)
                    else sense
                )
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
        frame, clause, verb, words = self.frame, part.clause, part.verb, lexicon()
        light = verb is not None and (words.is_a(verb, "light") or part.can_mean("attack"))
        owned = {mention.end + step for mention in clause.named if mention.owns for step in (0, 1)}
        loose = [frame.words[at] for at in clause.plain if at not in owned]
        loose += [verb] if verb and not part.senses else []
        found = [
            Sense(meaning, used=frozenset([word.start]))
            for word, meaning in words.named(words.nouns, loose)
        ]
        again = any(word.key == "another" for word in loose) or "again" in clause.marks
        answers = any(sense.meaning == "attack" and sense.fit > 1 for sense in part.senses)
        for sense in sorted(found, key=lambda one: one.meaning == "attack"):
            if sense.under(*HURTING, "trick") or (sense.under("defend") and clause.named):
                direct = light or (verb and verb.start in sense.used)
                struck = [m for m in aimed_at(frame, part, sense) if verb or not m.bare_owner]
                aimed = any(mention.prep or direct for mention in struck)
                aimed = aimed or any(mention.prep == "against" for mention in clause.named)
                aimed &= not part.thing or any(m.prep == "at" for m in struck)
                if (aimed and not part.can_mean("tell")) or (verb and (again or answers)):
                    return sense
            elif light and not part.verb_is("have", "get", "need", "want"):
                return sense
        return replace(found[0], strength="tries") if found else None

    def _by_weapon(self, part: Part) -> Sense | None:
        """A verb that we do not know, with someone to strike and a weapon or a place to hit."""
        frame, clause, verb, is_a = self.frame, part.clause, part.verb, lexicon().is_a
        if (verb and is_a(verb, "peaceful")) or part.can_mean("tell", "tally.heal"):
            return None
        preps = ("at",) if part.thing else ("at", "near", "past")
        placed = [mention for mention in clause.named if mention.prep in preps]
        bodily = any(is_a(word, "part") for mention in placed for word in frame.owned(mention))
        held = [word for word in frame.words[clause.start : clause.end] if word is not verb]
        if verb and bodily and any(is_a(word, "blade", "club", "fist") for word in held):
            return Sense("melee", fit=2.1)
        if verb and bodily and any(is_a(word, "missile") for word in held):
            return Sense("ranged", fit=2.1)
        if verb and not part.senses and any(self._wounds(part, mention) for mention in placed):
            return Sense("attack", fit=2.1)
        struck = [m for m in clause.named if m.prep in (None, "at", "against")]
        if not struck or not (verb or any(mention.prep for mention in struck)):
            return None
        if verb and is_a(verb, "gun", "blade", "club") and not part.senses:
            return Sense("ranged" if is_a(verb, "gun") else "melee")
        if self._wields(part, at=any(m.prep == "at" and m.proper for m in struck)):
            return Sense("attack")
        after = frame.words[struck[0].end : struck[0].end + 7]
        where = any(word.key in _LANDS for word in after[:2])
        hit = where and verb and not part.senses and any(is_a(word, "part") for word in after)
        return Sense("melee.hit") if hit else None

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
