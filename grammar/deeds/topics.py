"""What the words around a verb say that a deed is about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from grammar.cast.scope import Scope
from grammar.deeds.senses import hurts
from grammar.text.lexicon import Sense, lexicon
from grammar.text.words import Word

_OPEN = ("know", "notice.judge")  # any topic can steer these
_BROAD = ("coax", "press", "lie", "craft", "perform", "wild", "magic")
_VAGUE = ("body", "craft", "press", "coax")
# Where the subject matter picks the skill: a topic's family, and the verbs that it can take over.
_KIN = {
    "know": ("know", "notice"),
    "wild": ("know", "notice"),
    "craft": ("know", "notice", "craft", "wild.track"),
    "notice": ("know", "notice"),
    "coax": ("coax", "press"),
    "magic": ("magic", "notice"),
}
_ENOUGH, _LEAD, _OWN_VOTE = 0.45, 1.6, 0.5


def _pointed(table: dict[str, str], words: Sequence[Word]) -> Iterator[Sense]:
    return (Sense(meaning, "tries") for _, meaning in lexicon().named(table, words))


@dataclass(frozen=True)
class Steering:
    scope: Scope

    def refined(self, sense: Sense, after: Sequence[Word], around: Sequence[Word]) -> Sense:
        """`after` are the words that follow the verb, and `around` all of the deed's."""
        if hurts(sense):
            return self._uncanny(sense, after)
        own = takewhile(lambda word: word.key not in ("against", "from", "'s"), after)
        if sense.meaning == "magic" and any(lexicon().is_a(word, "baleful") for word in own):
            return replace(sense, meaning="magic.attack")
        steered = self._by_topic(sense, after)
        if self.scope.wording.vocabulary.by_subject:
            steered = self._by_subject(steered, after, around)
        if steered.strength != "tries" or steered.fit >= 2 or steered.under("know", "notice"):
            return steered
        stealth = next((c for c in _pointed(lexicon().cues, after) if c.under("sneak")), None)
        return stealth or self.suggested(around, steered) or steered

    @staticmethod
    def _uncanny(sense: Sense, words: Sequence[Word]) -> Sense:
        """Whatever the verb, a blow "with holy light" is a spell."""
        is_a = lexicon().is_a
        armed = any(is_a(word, "blade", "club", "gun", "improvised") for word in words)
        armed |= sense.under("ranged.throw")
        magical = any(is_a(word, "sorcerous") for word in words)
        return replace(sense, meaning="magic.attack") if magical and not armed else sense

    def _by_topic(self, sense: Sense, words: Sequence[Word]) -> Sense:
        """So that "works out if she is lying" is no matter of book learning."""
        topics = list(_pointed(lexicon().topics, words))
        if sense.meaning in _BROAD:
            pointed = [*_pointed(lexicon().cues, words), *topics]
            found = [one for one in pointed if one.meaning.startswith(f"{sense.meaning}.")]
        elif sense.meaning in _OPEN:
            # To recall a gang is to know of it, unless the subject matter picks the skill.
            by_subject = self.scope.wording.vocabulary.by_subject
            found = [one for one in topics if by_subject or not one.under("coax", "press")]
        elif sense.meaning in ("notice", "notice.search"):
            found = [one for one in topics if one.under("notice")]
            if sense.strength == "tries":
                found = [one for one in found if not one.under("notice.feelings")]
        else:
            found = []
        return replace(sense, meaning=found[0].meaning) if found else sense

    @staticmethod
    def _by_subject(sense: Sense, after: Sequence[Word], around: Sequence[Word]) -> Sense:
        """A verb of looking or chatting says little; what it is aimed at says the rest."""
        general = "." not in sense.meaning or sense.under(
            "notice.search", "notice.listen", "notice.feelings", "coax.fish"
        )
        general |= sense.under("notice.danger", "wild.track", "craft.fix") and sense.fit < 2
        if not general:
            return sense
        for words in (after, around):
            for topic in _pointed(lexicon().topics, words):
                kin = _KIN.get(topic.family, ())
                if topic.meaning.count(".") and sense.under(*kin) and topic.meaning != "know.local":
                    return replace(sense, meaning=topic.meaning)
        return sense

    @staticmethod
    def cued(words: Sequence[Word]) -> Sense | None:
        pointed = (*_pointed(lexicon().nouns, words), *_pointed(lexicon().cues, words))
        return next((sense for sense in pointed if not hurts(sense)), None)

    @staticmethod
    def suggested(words: Sequence[Word], weak: Sense | None = None) -> Sense | None:
        """When a roll is wanted and no verb says which: what most words lean to, if it is clear."""
        votes = lexicon().leanings(words)
        for sense in _pointed(lexicon().cues, words):
            votes[sense.meaning] += sense.under("notice.surprise", "sneak")
        if weak:
            votes[weak.meaning] += _OWN_VOTE * (1 if weak.meaning in _VAGUE else 2)
        families = defaultdict[str, float](float)
        for meaning, vote in votes.items():
            families[Sense(meaning).family] += vote
        ranked = sorted(families.items(), key=lambda one: -one[1])
        (family, most), (_, second), *_ = [*ranked, ("", 0), ("", 0)]
        if most < _ENOUGH or most < _LEAD * second:
            return None
        own = [meaning for meaning in votes if Sense(meaning).family == family]
        return Sense(max(own, key=votes.__getitem__), "tries")
