"""Which of a verb's senses fits, given who is named and what the other words point to."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from grammar import english
from grammar.frames import Frame, Mention
from grammar.lexicon import NO_DEED, Sense, lexicon
from grammar.parts import Part
from grammar.scope import TAUGHT, Scope
from grammar.words import Word, keys

HURTING = ("attack", "melee", "ranged", "magic.attack", "drive.ram")
_NO_ROLL = ("tell", "tally")
_STEERED = ("know", "notice.judge")


def hurts(sense: Sense | None) -> bool:
    return sense is not None and sense.under(*HURTING) and not sense.under("ranged.aim")


def aimed_at(frame: Frame, part: Part, sense: Sense | None) -> list[Mention]:
    """Those whom a blow or trick could be meant for, the likeliest first."""
    words, used = frame.words, sense.used if sense else frozenset()

    def rank(mention: Mention) -> int | None:
        first = mention.people[0]
        bodily = any(lexicon().is_a(word, "part") for word in words[mention.end : mention.end + 3])
        if first.tag == "OWN":
            named = words[first.start].start in used and sense and sense.aimed
            return 4 if named or (bodily and mention.prep not in ("with", "by", "from")) else None
        if mention.owns and any(
            lexicon().is_a(word, "person") for word in words[mention.end : mention.end + 1]
        ):
            return None
        if first.value == "that" and part.fragment:
            return None
        if (
            first.tag == "STRANGER"
            and first.start
            and words[first.start - 1].key in ("'s", "the", "his", "her", "my")
            and not (sense and sense.under("melee"))
        ):
            return None
        if words[first.start].start in used and first.tag != "NAME":
            return None
        if mention.prep in ("at", "against"):
            return 1
        if mention.prep is None:
            return 5 if first.value == "it" else 0 if not mention.owns else 2
        led = words[mention.start].start in used or (sense and sense.aimed)
        if sense and (sense.fit > 2 or sense.under("trick")):
            led = led or mention.prep not in ("with", "for", "by")
        return 3 if led or (mention.owns and bodily) else None

    ranked = [(rank(mention), mention) for mention in part.clause.mentions]
    return [
        one for _, one in sorted(((r, m) for r, m in ranked if r is not None), key=lambda x: x[0])
    ]


def victim(frame: Frame, part: Part) -> int | None:
    """The place of a word such as "bouncer": someone struck who is not in the cast."""
    clause = part.clause
    for at in clause.plain:
        if clause.verb is not None and clause.verb < at <= clause.verb + 4:
            word = frame.words[at]
            if lexicon().is_a(word, "person") and "s" not in word.lemmas.values():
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
            return bool(clause.subject or clause.owner) and any(
                m.prep == "by" for m in clause.named
            )
        aimed = aimed_at(self.frame, part, sense)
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
        """ "makes a running leap", "haymaker on Lucy", "answers with an uppercut"."""
        frame, clause, words = self.frame, part.clause, lexicon()
        verb = None if clause.verb is None else frame.words[clause.verb]
        light = verb is not None and (words.is_a(verb, "light") or part.can_mean("attack"))
        owned = {mention.end + step for mention in clause.named if mention.owns for step in (0, 1)}
        loose = [frame.words[at] for at in clause.plain if at not in owned]
        loose += [verb] if verb and not part.senses else []
        answers = any(sense.meaning == "attack" and sense.fit > 1 for sense in part.senses)
        found = [
            Sense(meaning, used=frozenset([word.start]))
            for word, meaning in words.named(words.nouns, loose)
        ]
        for sense in sorted(found, key=lambda one: one.meaning == "attack"):
            if sense.under(*HURTING, "trick") or (sense.under("defend") and clause.named):
                aimed = [
                    m
                    for m in aimed_at(frame, part, sense)
                    if m.prep or light or (verb and verb.start in sense.used)
                ]
                again = any(word.key == "another" for word in loose) or "again" in clause.marks
                aimed = aimed or [m for m in clause.named if m.prep == "against"]
                if (aimed and not part.can_mean("tell")) or (verb and (again or answers)):
                    return sense
            elif light and verb and not verb.lemmas.keys() & {"have", "get", "need", "want"}:
                return sense
        return replace(found[0], strength="tries") if found else None

    def _by_weapon(self, part: Part) -> Sense | None:
        """A verb that we do not know, with someone to strike and a weapon or a place to hit."""
        frame, clause, is_a = self.frame, part.clause, lexicon().is_a
        struck = [m for m in clause.named if m.prep in (None, "at", "against")]
        verb = None if clause.verb is None else frame.words[clause.verb]
        bodily = [
            m
            for m in clause.named
            if m.owns
            and m.prep in ("at", "near", "past")
            and any(is_a(w, "part") for w in frame.words[m.end : m.end + 2])
        ]
        wields = any(
            is_a(word, "blade", "club", "fist") for word in frame.words[clause.start : clause.end]
        )
        if bodily and wields and verb and not is_a(verb, "peaceful"):
            return Sense("melee", fit=2.1)
        if not struck or (verb and is_a(verb, "peaceful")) or part.can_mean("tell", "tally.heal"):
            return None
        if verb and is_a(verb, "gun", "blade", "club") and not part.senses:
            return Sense("ranged" if is_a(verb, "gun") else "melee")
        if verb is None and not any(mention.prep for mention in struck):
            return None
        # With "tries to", the weapon may have been drawn a clause earlier.
        words = frame.words[0 if part.tried else clause.start : clause.end]
        wielded = {at.start for before, at in pairwise(words) if before.key != "'s"}
        arms = [w for w in words if is_a(w, "gun", "blade", "club", "missile") and w is not verb]
        owned = any(
            trait.kind == "weapon" for span, _ in clause.traits for _, trait in span.value.traits
        )
        using = part.tried or verb is None or any(word.key in ("with", "using") for word in words)
        if using and (owned or any(word.start in wielded or word is words[0] for word in arms)):
            return Sense("attack")
        after = frame.words[struck[0].end : struck[0].end + 4]
        placed = after and after[0].key in ("in", "across", "upside", "under", "between")
        hit = placed and verb and not part.senses and any(is_a(word, "part") for word in after)
        return Sense("melee.hit") if hit else None

    def steered(self, sense: Sense, words: Sequence[Word]) -> Sense:
        """ "works out if she is lying" is no matter of book learning."""
        open_to_all = sense.meaning in _STEERED
        if sense.meaning in ("coax", "press", "lie", "craft", "perform", "wild"):
            tables = (lexicon().cues, lexicon().topics)
            pointed = (
                Sense(meaning) for table in tables for _, meaning in lexicon().named(table, words)
            )
            finer = next(
                (
                    one
                    for one in pointed
                    if one.under(sense.meaning) and one.meaning != sense.meaning
                ),
                sense,
            )
            return replace(sense, meaning=finer.meaning)
        if not (open_to_all or sense.meaning in ("notice", "notice.search")):
            return sense
        found = [Sense(meaning) for _, meaning in lexicon().named(lexicon().topics, words)]
        found = [one for one in found if open_to_all or one.under("notice")]
        if not open_to_all and sense.strength == "tries":
            found = [one for one in found if not one.under("notice.feelings")]
        return replace(sense, meaning=found[0].meaning) if found else sense

    def by_cue(self, words: Sequence[Word]) -> Sense | None:
        """When no verb says what is rolled, but a roll is wanted."""
        for table in (lexicon().nouns, lexicon().cues):
            for _, meaning in lexicon().named(table, words):
                if not hurts(Sense(meaning)):
                    return Sense(meaning, "tries")
        return None

    def armed(self, sense: Sense, reach: str | None, words: Sequence[Word]) -> Sense:
        """A plain "attacks" or "hits" takes its meaning from the weapon."""
        if sense.meaning == "melee" and sense.strength == "does" and reach == "ranged":
            return replace(sense, meaning="ranged")
        if sense.meaning not in ("attack", "melee.hit"):
            return sense
        is_a = lexicon().is_a
        if any(word.key in ("butt", "stock") for word in words):
            return replace(sense, meaning="melee.club")
        kinds = {
            "ranged": ("gun", "missile"),
            "melee": ("blade", "club", "improvised"),
            "melee.unarmed": ("fist",),
        }
        said = (
            meaning for word in words for meaning, classes in kinds.items() if is_a(word, *classes)
        )
        meaning = {"magic": "magic.attack"}.get(reach or "", reach) or next(said, None)
        return replace(sense, meaning=meaning) if meaning else sense
