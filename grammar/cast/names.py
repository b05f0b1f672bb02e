"""Finding characters and their traits in a line, by any distinctive part of their names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from grammar.parsing.earley import Span
from grammar.text import english
from grammar.text.lexicon import lexicon
from grammar.text.words import Word, keys
from rules.core.characters import Character, Trait

SURE, LIKELY, POSSIBLE = 30, 18, 10
EACH_FURTHER_WORD = 25
_PICKERS = ("both", "all", "other", "either", "remaining", "surviving")
_ARTICLES = ("the", "a", "an", "that", "this")
_Name = tuple[str, tuple[str, ...]]  # a character's id, and the words of one of their names


@dataclass(frozen=True)
class Named:
    ids: tuple[str, ...]
    exact: tuple[str, ...] = ()  # those whose whole name it is
    many: bool = False
    other: bool = False  # "the other thug"
    guess: bool = False


@dataclass(frozen=True)
class Owned:
    """Traits that go by one name, with their owners' ids. A book ability has no owner."""

    traits: tuple[tuple[str | None, Trait], ...]
    whole: bool = True


def _bare(name: str) -> tuple[str, ...]:
    parts = keys(name)
    return parts[1:] if len(parts) > 1 and parts[0] == "the" else parts


def _small(key: str) -> bool:
    return key in lexicon().classes["small"] or key.isdigit()


def _ids(names: Iterable[_Name]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(who for who, _ in names))


def _head(parts: Sequence[str]) -> str | None:
    return next((part for part in reversed(parts) if not part.isdigit()), None)


class Names:
    def __init__(self, cast: Iterable[Character]) -> None:
        self.by_part: dict[str, list[_Name]] = defaultdict(list)
        self._pcs: set[str] = set()
        self._beasts: list[str] = []
        for character in cast:
            if character.pc:
                self._pcs.add(character.id)
            elif character.pronoun == "it" or lexicon().classes["animal"] & {*keys(character.name)}:
                self._beasts.append(character.id)
            spelled = [_bare(name) for name in (character.name, *character.aliases)]
            spelled += [_bare(name) for name in character.former if character.pc]
            spelled += [
                tuple(english.TITLES.get(part, part) for part in parts) for parts in spelled
            ]
            for parts in dict.fromkeys(spelled):
                for part in {part for part in parts if part == parts[0] or not part.isdigit()}:
                    self.by_part[part].append((character.id, parts))

    def at(self, words: Sequence[Word], at: int, *, cased: bool) -> Span | None:
        """`cased` says that this typist writes names with capitals."""
        word, following = words[at], words[at + 1 : at + 2]
        if following and word.kind == "number" and at and words[at - 1].key in ("the", "all"):
            group = self._group(words, at + 1)
            return group and replace(group, start=at, weight=group.weight + EACH_FURTHER_WORD)
        if following and (word.key in _PICKERS or word.kind != "word"):
            return self._picked(words, at)
        if following and word.key in english.ORDINALS and (span := self._picked(words, at)):
            return span
        if word.key in english.HONORIFICS and following:
            if (span := self._plain(words, at, cased=False)) and span.end > at + 1:
                return span
            if span := self._plain(words, at + 1, cased=False) or self._initial(words, at):
                return Span("NAME", at, span.end, span.value, span.weight + EACH_FURTHER_WORD)
        return self._plain(words, at, cased=cased) or self._group(words, at)

    def _longest(self, words: Sequence[Word], at: int) -> tuple[list[_Name], int]:
        """The names that the words follow furthest, and how far."""
        reach = {name: _reach(name[1], words, at) for name in self.by_part.get(words[at].key, ())}
        end = max(reach.values(), default=0)
        return [name for name, reached in reach.items() if reached == end], end

    def _plain(self, words: Sequence[Word], at: int, *, cased: bool) -> Span | None:
        found, end = self._longest(words, at)
        if not end:
            return None
        said, key = words[at:end], words[at].key
        exact = [who for who, parts in found if len(parts) == len(said)]
        if not exact and all(_small(w.key) or w.key in english.HONORIFICS for w in said):
            found = [(who, parts) for who, parts in found if key == parts[0] == "will"]
        if not found:
            return None
        weight = SURE + EACH_FURTHER_WORD * (len(said) - 1)
        if len(said) == 1 and english.is_english(key):
            # "Guard" names the Guard or the Night Guard sooner than the Guard Dog.
            heads = [(who, parts) for who, parts in found if _head(parts) == key]
            found = heads or found
            weight = self._ordinary(words, at, _ids(found), head=bool(heads), cased=cased)
        named = Named(_ids(found), tuple(exact), guess=any(word.mended for word in said))
        return Span("NAME", at, end, named, weight) if weight else None

    def _ordinary(
        self, words: Sequence[Word], at: int, ids: Sequence[str], *, head: bool, cased: bool
    ) -> int:
        """How likely an ordinary word, such as "will" or "shark", is to be a name here."""
        word = words[at]
        before = words[at - 1].key if at else ""
        if word.capital and at:
            return SURE
        role = lexicon().is_a(word, "person")
        if before in _ARTICLES or before in lexicon().classes["own"]:
            describing = any(
                after.kind == "word" and not _small(after.key) and "s" not in after.lemmas.values()
                for after in words[at + 1 : at + 2]
            )
            if not role and (ids[0] in self._pcs or (describing and not head)):
                return 0
            return SURE if before in _ARTICLES else POSSIBLE * role
        if cased and at and not role and before not in (".", ";", "!", "?", ":"):
            return 0
        return LIKELY if _small(word.key) else SURE

    def _series(self, word: Word) -> list[_Name]:
        return [name for lemma in word.lemmas for name in self.by_part.get(lemma, ())]

    def _group(self, words: Sequence[Word], at: int) -> Span | None:
        """ "thugs", or "thugs 1 and 2"."""
        if words[at].key in self.by_part or "s" not in words[at].lemmas.values():
            return None
        series = [(who, parts) for who, parts in self._series(words[at]) if parts[-1].isdigit()]
        end, numbers = at + 1, []
        while end < len(words) and words[end].kind == "number":
            numbers.append(words[end].key)
            end += 1
            while end < len(words) and words[end].key in (",", "and"):
                end += 1
        if len(numbers) > 1:
            series = [(who, parts) for who, parts in series if parts[-1] in numbers]
            while words[end - 1].kind != "number":
                end -= 1
        else:
            end = at + 1
        ids = _ids(series)
        weight = SURE + EACH_FURTHER_WORD * (end - at - 1)
        return Span("NAME", at, end, Named(ids, many=True), weight) if ids else None

    def _picked(self, words: Sequence[Word], at: int) -> Span | None:
        """ "the second thug", "the other thug", "both thugs"."""
        word, place = words[at], at + 1
        if (
            word.key == "1"
            and [w.key for w in words[place : place + 2]] == ["of", "the"]
            and place + 2 < len(words)
        ):
            group = self._group(words, place + 2)
            return group and Span(
                "NAME", at, group.end, Named(group.value.ids), SURE + 3 * EACH_FURTHER_WORD
            )
        if word.kind == "number" and word.key in self.by_part:
            span = self._plain(words, at, cased=False)
            return span if span and (span.end > place or word.capital) else None
        span = self._picked_from(words, at)
        if not span or word.kind not in ("word", "ordinal"):
            return None
        named = self._narrowed(span.value, word, words[span.end - 1])
        weight = SURE + EACH_FURTHER_WORD * (span.end - at - 1)
        return Span("NAME", at, span.end, named, weight) if named.ids else None

    def _picked_from(self, words: Sequence[Word], at: int) -> Span | None:
        """The "dock thugs" of "both of the dock thugs"."""
        place, whole = at + 1, words[at].key in ("both", "all")
        while whole and place + 1 < len(words) and _small(words[place].key):
            place += 1
        span = self._plain(words, place, cased=False) or self._group(words, place)
        while span and (longer := span.end < len(words) and self._group(words, span.end)):
            span = longer
        return span

    def _narrowed(self, named: Named, picker: Word, noun: Word) -> Named:
        if number := english.ORDINALS.get(picker.key) or (picker.kind == "ordinal" and picker.key):
            ids = tuple(who for who, parts in self._series(noun) if parts[-1] == str(number))
            return Named(ids, ids)
        if picker.key == "other":
            return Named(named.ids, many=named.many, other=True)
        return named if named.many else Named(())

    def _initial(self, words: Sequence[Word], at: int) -> Span | None:
        """ "Mr B"."""
        letter = words[at + 1].key
        titled = self.by_part.get(words[at].key, ()) if len(letter) == 1 else ()
        ids = tuple(who for who, parts in titled if parts[-1].startswith(letter))
        return Span("NAME", at + 1, at + 2, Named(ids, guess=True), SURE) if ids else None

    def shortened(self, words: Sequence[Word], at: int) -> Span | None:
        """A nickname cut from a name's start ("capt", "bill", "mads"), or another near thing."""
        word = words[at]
        if word.kind != "word" or len(word.key) < 3 or _small(word.key):
            return None
        if (
            english.is_english(word.key)
            and at
            and (ids := self._described(word, words[at - 1].key))
        ):
            return Span("NAME", at, at + 1, Named(ids, guess=True), SURE)
        return self._clipped(words, at)

    def _clipped(self, words: Sequence[Word], at: int) -> Span | None:
        word, common = words[at], english.is_english(words[at].key)
        number = next((one.key for one in words[at + 1 : at + 2] if one.kind == "number"), None)
        plain = common and (at or word.key in lexicon().verbs) and not (at and word.capital)
        if plain and not number:
            return None
        endings = () if common and at else ("s", "y", "ie")
        found, end = self._starting(word.key, *map(word.key.removesuffix, endings)), at + 1
        if picked := [name for name in found if name[1][-1] == number]:
            found, end = picked, end + 1
        elif plain:
            return None
        weight = (POSSIBLE if common else LIKELY) + EACH_FURTHER_WORD * (end - at - 1)
        return Span("NAME", at, end, Named(_ids(found), guess=True), weight) if found else None

    def _starting(self, *stems: str) -> list[_Name]:
        starts = tuple(stem for stem in stems if len(stem) > 2)
        parts = (part for part in self.by_part if part.startswith(starts))
        return [name for part in parts for name in self.by_part[part]]

    def _described(self, word: Word, before: str) -> tuple[str, ...]:
        """So "the hound" is the Cyberhound, "the dog" the Doberman, and "watchmen" a slip."""
        if before != "the" or not lexicon().is_a(word, "person", "beast"):
            return ()
        stems = tuple(
            lemma for lemma in word.lemmas if len(lemma) > 3 and not word.key.endswith("s")
        )
        ids = [
            who for part, names in self.by_part.items() if part.endswith(stems) for who, _ in names
        ]
        return tuple(dict.fromkeys(ids or self._beasts * (word.key in lexicon().classes["beast"])))


def _reach(parts: Sequence[str], words: Sequence[Word], at: int) -> int:
    """How far the words follow a name. Parts may be skipped, as in "Captain Voss"."""
    end, place, last = at, 0, at
    while end < len(words):
        key = words[end].key
        hyphen = key == "-" and words[end].start == words[end - 1].end
        if (hyphen or key in ("number", "no")) and end > at and parts[-1].isdigit():
            end += 1
            continue
        if end > at and parts[-1] in words[end].lemmas and place == len(parts) - 1:
            return end + 1
        if key not in parts[place:]:
            break
        place = parts.index(key, place) + 1
        end += 1
        if not _small(key) or place == len(parts) or end == at + 1:
            last = end
    return last


class Traits:
    """The merits, weapons and so on of a few characters, and those that the book names."""

    def __init__(self, cast: Iterable[Character], catalogue: Iterable[Trait]) -> None:
        self.by_part: dict[str, list[tuple[str | None, Trait, tuple[str, ...]]]] = defaultdict(list)
        owned = [(one.id, trait) for one in cast for trait in one.traits]
        for owner, trait in [*owned, *((None, trait) for trait in catalogue)]:
            parts = _bare(trait.name)
            for part in set(parts):
                self.by_part[part].append((owner, trait, parts))

    def classed(self, word: Word) -> Word:
        """A naginata on a sheet is a blade, whether or not the lexicon has heard of it."""
        arms = [t for _, t, parts in self.by_part.get(word.key, ()) if parts[-1] == word.key]
        arms = [trait for trait in arms if trait.kind == "weapon"]
        if not arms or lexicon().is_a(word, *lexicon().ARMS):
            return word
        return replace(word, like="handgun" if "ranged" in arms[0].tags else "longsword")

    def at(self, words: Sequence[Word], at: int) -> Span | None:
        found = list(self._matches(words, at))
        if not found:
            return None
        best = max((end, whole) for end, whole, _, _ in found)
        traits = tuple((owner, trait) for end, whole, owner, trait in found if (end, whole) == best)
        end, whole = best
        weight = (SURE if whole else POSSIBLE) + EACH_FURTHER_WORD * (end - at - 1)
        if end == at + 1 and not words[at].capital:
            weight = min(weight, LIKELY)
        if end > at + 1 and words[end - 1].key not in self.by_part:
            weight = 0  # "sneak attacks" is the verb
        return Span("TRAIT", at, end, Owned(traits, whole), weight)

    def _matches(
        self, words: Sequence[Word], at: int
    ) -> Iterator[tuple[int, bool, str | None, Trait]]:
        key = words[at].key
        for owner, trait, parts in self.by_part.get(key) or self.by_part.get(f"{key}s") or ():
            end = max(_reach(parts, words, at), at + 1)
            said = [word.key for word in words[at:end] if not _small(word.key)]
            whole = len(said) >= len([part for part in parts if not _small(part)])
            if whole and (said or end - at == len(parts)):
                yield end, True, owner, trait
            elif said and owner and not _small(key):
                yield end, False, owner, trait
