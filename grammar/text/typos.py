"""Mending words that are nearly a name, a term of the game or a known verb."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile

from rapidfuzz import process
from rapidfuzz.distance import OSA

from grammar.cast.scope import Scope, general
from grammar.text import english
from grammar.text.lexicon import lexicon
from grammar.text.words import Word

SHORTEST = 3
TWO_SLIPS_FROM = 8
LONGEST_SHORT_NAME = 5


@cache
def _ordinary() -> dict[str, list[str]]:
    """The words that the grammar acts on, by first letter."""
    words = lexicon()
    found: dict[str, list[str]] = {}
    verbs = [
        form for verb in words.verbs for form in (verb, f"{verb}s", f"{verb}es", f"{verb[:-1]}ies")
    ]
    verbs += [f"{verb.removesuffix('e')}{end}" for verb in words.verbs for end in ("ing", "ed")]
    for word in dict.fromkeys(
        [
            *sorted(words.classes["small"]),
            *verbs,
            *sorted(general().words),
            *words.nouns,
            *words.cues,
        ]
    ):
        found.setdefault(word[0], []).append(word)
    return found


def _nearest(key: str, among: Collection[str]) -> tuple[int, str] | None:
    slips = 2 if len(key) >= TWO_SLIPS_FROM else 1
    found = process.extract(key, list(among), scorer=OSA.distance, score_cutoff=slips, limit=None)
    # Swapped letters are the commonest slip, and the only one that is safe in a short word.
    swapped = {word for word, _, _ in found if sorted(word) == sorted(key)}
    near = [
        (int(distance), word not in swapped, word)
        for word, distance, _ in found
        if word in swapped or (word[0] == key[0] and len(key) > SHORTEST and len(word) > SHORTEST)
    ]
    # The last tests only break ties, so that a reading never varies.
    near.sort(key=lambda one: (*one[:2], not english.is_english(one[2]), -len(one[2]), one[2]))
    return near[0][::2] if near else None


def mended(words: Sequence[Word], scope: Scope, traits: Collection[str]) -> Iterator[Word]:
    names, terms = scope.names.by_part, scope.wording.phrases.words
    for place, word in enumerate(words):
        key = word.key
        sources = (names, terms, traits, general().words, lexicon().verbs, lexicon().cues)
        if word.kind != "word" or len(key) < SHORTEST:
            yield word
        elif key not in names and key[:-1] in names and _owns(words, place, scope):
            yield replace(word, key=key[:-1], text=word.text[:-1], end=word.end - 1)
            yield Word("s", "'s", word.end - 1, word.end)
        elif (
            english.is_english(key)
            or any(lemma in source for lemma in word.lemmas for source in sources)
            or not lexicon().words.isdisjoint(word.lemmas)
            or scope.learned(key)
            or scope.names.shortened(words, place)
        ):
            yield word
        elif like := _kind_of(word):
            yield replace(word, like=like)
        else:
            yield _respelled(word, names, terms, traits, first=not place)


def _respelled(word: Word, names: Collection[str], *terms: Collection[str], first: bool) -> Word:
    key = word.key
    # A capital marks a name, which is never turned into an ordinary word.
    stranger = word.capital and not word.text.isupper() and not first
    pools = [names, *terms, *([] if stranger else [_ordinary().get(key[0], ())])]
    if not (near := [found for pool in pools if (found := _nearest(key, pool))]):
        return word
    slips, meant = min(near, key=lambda one: one[0])
    new_name = word.capital and meant not in names and len(key) <= LONGEST_SHORT_NAME
    if (new_name and sorted(meant) != sorted(key)) or (slips > 1 and _compound(key)):
        return word
    return replace(word, key=meant, mended=True)


def _kind_of(word: Word) -> str | None:
    """A "coonhound" is a hound, and a "vibrosword" a sword."""
    classes, key = lexicon().classes, english.singular(word.key)
    endings = (key[at:] for at in range(SHORTEST, len(key) - SHORTEST)) if not word.capital else ()
    kinds = ("animal", "vehicle", "blade", "club", "gun")
    return next((end for end in endings if any(end in classes[kind] for kind in kinds)), None)


def _compound(key: str) -> bool:
    """As "whiteout" is, though it is two slips from "without"."""
    cuts = range(SHORTEST + 1, len(key) - SHORTEST + 1)
    return any(english.is_english(key[:at]) and english.is_english(key[at:]) for at in cuts)


def _owns(words: Sequence[Word], at: int, scope: Scope) -> bool:
    """ "lucys" for "Lucy's" and "the hags claws", but not the plural "thugs"."""
    word, after = words[at], words[at + 1 : at + 3]
    numbered = any(parts[-1].isdigit() for _, parts in scope.names.by_part[word.key[:-1]])
    if numbered or not word.key.endswith("s"):
        return False
    nouns = takewhile(lambda one: one.kind == "word" and not lexicon().is_a(one, "small"), after)
    theirs = any(lexicon().is_a(one, *lexicon().ARMS, "part", "vitals") for one in nouns)
    return not english.is_english(word.key) or (theirs and not word.among(*lexicon().verbs))
