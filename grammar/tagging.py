"""Giving each word every tag that it could have, and a weight to each. The parser chooses."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from grammar import english, typos
from grammar.lexicon import Context, lexicon
from grammar.names import EACH_FURTHER_WORD
from grammar.parsing import Span
from grammar.scope import Scope, general
from grammar.words import Word, split

MOST_WORDS = 90  # anything longer is a passage of narration
_WEIGHTS = {
    **{
        "AUX": 10,
        "BE": 10,
        "REQUEST": 12,
        "PRONOUN": 10,
        "NOMINATIVE": 10,
        "OWN": 4,
        "AND": 12,
        "COMMA": 12,
    },
    **{"JOINT": 8, "FILLER": 14, "MARK": 10, "SKILL": 20, "LEVEL": 8, "UNIT": 12, "CALL": 33},
    **{
        "ROLLED": 36,
        "OPERATOR": 15,
        "SIGN": 3,
        "POSS": 4,
        "UNDER_FIRE": 20,
        "KIND": 44,
        "MOVE": 40,
        "MANNER": 12,
        "OPTION": 34,
        "ORDER": 20,
        "QUOTE": 1,
        "TRY": 10,
    },
    **{"MARK.compel": 40, "JOINT.aside": 2, "JOINT.if": 12, "JOINT.retract": 40, "CALL.noun": 4},
    **{
        "MAKE": 12,
        "ROLE": 20,
        "SORT": 30,
        "TEMPLATE": 20,
        "TAG": 16,
        "EDIT": 14,
        "GENDER": 20,
        "GENDERS": 20,
    },
    **{"CALLED": 14, "FLAG": 16, "LINK": 3, "FOR": 4, "MOST": 8, "LEFT": 8, "WORTH": 8, "CODE": 40},
    **{"STATIC": 10, "PRONOUNS": 8, "GUIDE": 30, "RATED": 20, "GROUP": 20, "NONE": 5},
}
_CLOSED = ("DET", "PREP", "JOINT", "AUX", "PRONOUN", "POSS", "ASKS")
_TERMS = ("SKILL", "UNIT", "KIND", "DC", "LEVEL", "CALL", "MANNER")
_BEFORE_GERUNDS = {"remember", "recall", "regret", "imagine", "consider", "debate", "avoid", "quit"}
_FINITE = {"s", "past", "ed"}
_FIRST_YEAR, _LAST_YEAR = 1000, 2999


@dataclass(frozen=True)
class Tagged:
    line: str
    words: Sequence[Word]
    cells: Sequence[dict[str, Span]]
    every: Sequence[Span]  # with those that a longer span of the same tag hides
    long: bool = False
    lone_die: str | None = None  # the pool that "rolled 9" gives, where a roll has only one

    def text(self, start: int, end: int) -> str:
        if start >= min(end, len(self.words)):
            return ""
        return self.line[self.words[start].start : self.words[end - 1].end]

    def rest(self, start: int) -> str:
        """All that was typed after the word before `start`."""
        return self.line[self.words[start - 1].end if start else 0 :].strip()

    def spans(self, *tags: str) -> list[Span]:
        return [span for span in self.every if span.tag in tags]

    def marked(self, *values: str) -> bool:
        return any(span.value in values for span in self.spans("MARK"))


def tag(line: str, scope: Scope) -> Tagged:
    words = split(line, scope.wording.vocabulary.code, MOST_WORDS + 1)
    named = {who for word in words for who, _ in scope.names.by_part.get(word.key, ())[:20]}
    traits = scope.traits(named)
    words = _unquoted(words, scope, traits.by_part)
    words = list(typos.mended(words, scope, traits.by_part))
    tagger = _Tagger(words, scope)
    for at in range(len(words)):
        tagger.phrases(at)
        tagger.add(
            scope.names.at(words, at, cased=tagger.cased) or scope.names.shortened(words, at)
        )
        tagger.add(traits.at(words, at))
    for at in range(len(words)):
        tagger.by_neighbours(at)
    return Tagged(
        line,
        words,
        tagger.cells,
        tagger.every,
        len(words) > MOST_WORDS,
        scope.wording.vocabulary.lone_die,
    )


def _unquoted(words: list[Word], scope: Scope, traits: Collection[str]) -> list[Word]:
    """Quotes around a name or trait are not speech."""
    found = []
    for place, word in enumerate(words):
        inside = split(word.text[1:-1]) if word.kind == "quote" and len(word.text) < 60 else []
        known = all(one.key in traits or one.key in scope.names.by_part for one in inside)
        if (
            inside
            and known
            and place
            and words[place - 1].kind == "word"
            and not lexicon().is_a(words[place - 1], "speech")
        ):
            shift = word.start + 1
            found += [replace(one, start=one.start + shift, end=one.end + shift) for one in inside]
        else:
            found.append(word)
    return found


class _Tagger:
    def __init__(self, words: Sequence[Word], scope: Scope) -> None:
        self.words, self.scope = words, scope
        self.cells: list[dict[str, Span]] = [{} for _ in words]
        self.every: list[Span] = []
        letters = [word for word in words if word.kind == "word" and len(word.text) > 1]
        self.shouted = all(word.text.isupper() for word in letters)
        units = scope.wording.vocabulary.units
        said = (found for at in range(len(words)) for found in scope.wording.phrases.at(words, at))
        self.pays = any(tag == "UNIT" and units[str(unit)].points for tag, unit, _ in said)
        self.pays |= any("point" in word.lemmas for word in words)
        self.cased = any(w.capital and w.key in scope.names.by_part for w in letters)

    def add(self, span: Span | None) -> None:
        if span:
            self.every.append(span)
            old = self.cells[span.start].get(span.tag)
            if not old or span.end > old.end:
                self.cells[span.start][span.tag] = span

    def _one(self, tag: str, at: int, value: object = None, weight: float = 0) -> None:
        self.add(Span(tag, at, at + 1, value, weight))

    def _has(self, at: int, *tags: str) -> bool:
        return 0 <= at < len(self.words) and any(tag in self.cells[at] for tag in tags)

    def _ends(self, at: int, *tags: str) -> bool:
        """Whether a span of one of the tags ends just before this word."""
        near = self.cells[max(0, at - 4) : at]
        return any(tag in cell and cell[tag].end == at for cell in near for tag in tags)

    def _bare(self, at: int) -> bool:
        """Whether there is a break here, or the line's edge."""
        return not 0 <= at < len(self.words) or self.words[at].kind in ("mark", "quote")

    def phrases(self, at: int) -> None:
        for source in (self.scope.wording.phrases, general()):
            for tag, value, end in source.at(self.words, at):
                weight = _WEIGHTS.get(f"{tag}.{value}", _WEIGHTS.get(tag, 0))
                if tag != "OPTION" or self._on_the_table(str(value)):
                    self.add(Span(tag, at, end, value, weight + EACH_FURTHER_WORD * (end - at - 1)))

    def _on_the_table(self, name: str) -> bool:
        """ "bites" and "resists" answer an offer only while there is one."""
        option = self.scope.wording.vocabulary.options[name]
        if option.riding or option.unprompted or option.trait or (option.paid and self.pays):
            return True
        if option.effect:
            return any(one.under(option.effect) for one in self.scope.here)
        keys = {offer.choice.key.split()[0] for offer in self.scope.state.stage.offers}
        return (option.key or name) in keys

    def by_neighbours(self, at: int) -> None:
        word, cell = self.words[at], self.cells[at]
        self.add(Span("REST", at, len(self.words)))
        if not (word.kind == "mark" and "JOINT" in cell):
            self._one("ANY", at)
        before = self.words[at - 1] if at else None
        if before and before.end == word.start and self._has(at - 1, "TITLE", "WITHIN"):
            # "Vex-7", "M16"
            if word.kind == "number" and not self._has(at - 1, "SKILL"):
                self._one("TITLE", at, weight=24)
            elif word.key == "-":
                self._one("WITHIN", at, weight=4)
        match word.kind:
            case "number":
                self._number(at)
            case "dice" | "quote" | "code":
                self._one(word.kind.upper(), at, word.text, _WEIGHTS.get(word.kind.upper(), 1))
            case "word":
                self._word(at)
        if word.text[:1] in "'’" and word.kind == "figure":
            self._one("MARK", at, "past", 10)
        for tag in list(self._unlikely(at)):
            cell.pop(tag, None)
        if (aux := cell.get("AUX")) and aux.value in ("try", "avoid"):
            self.add(replace(aux, tag="TRY"))
        elif aux and aux.value in ("manner", "not"):
            self.add(replace(aux, tag="ADVERB"))
        if "NOMINATIVE" in cell:
            cell["NOMINATIVE"] = replace(cell["NOMINATIVE"], value=cell["PRONOUN"].value)

    def _number(self, at: int) -> None:
        word = self.words[at]
        if at and self.words[at - 1].key == "in" and _FIRST_YEAR <= word.number <= _LAST_YEAR:
            self._one("MARK", at, "past", 10)
            return
        self._one("NUMBER", at, word.number)
        following = ("PREP", "JOINT", "MARK", "NAME", "TRAIT", "SKILL", "SIGN", "PRONOUN", "FILLER")
        measured = at + 1 < len(self.words) and self.words[at + 1].key in ("of", "%")
        if not measured and (self._bare(at + 1) or self._has(at + 1, *following, "AUX", "TO")):
            self._one("LONE", at, word.number)

    def _word(self, at: int) -> None:
        word, cell = self.words[at], self.cells[at]
        self._short_skill(at)
        closed = any(tag in cell and cell[tag].end == at + 1 for tag in _CLOSED)
        closed &= not word.lemmas.keys() & _BEFORE_GERUNDS
        other = word.key in lexicon().verbs or lexicon().is_a(word, "part", "person")
        if word.key.endswith("ly") and "AUX" not in cell and len(word.key) > 4 and not other:
            self._one("AUX", at, "manner", 4)
        name = cell.get("NAME")
        self._title(at, closed=closed)
        if not closed:
            self._one("FREE", at)
            if (
                not any(tag in cell for tag in _TERMS)
                and not (name and name.weight > 20)
                and word.key not in ("please", "'s")
            ):
                self._one("WORD", at)
        if word.key == "back" and self._has(at + 1, "PREP") and at + 2 < len(self.words):
            place = self.words[at + 2]
            if (
                self.words[at + 1].key in ("in", "on")
                and place.capital
                and not self._has(at + 2, "NAME")
            ):
                self.add(Span("MARK", at, at + 3, "past", 60))
        self._verb(at, closed=closed)
        if not (name or closed or "FILLER" in cell or self._ends(at, "STRANGER")):
            self._stranger(at)

    def _title(self, at: int, *, closed: bool) -> None:
        """How well a word would do as part of a new name."""
        word, cell = self.words[at], self.cells[at]
        if word.capital and not self.shouted and word.text != "I" and not (closed and not at):
            term = cell.keys() & {"ROLE", "SORT", "UNIT", "DC"} and word.text.isupper()
            self._one("TITLE", at, weight=1 if term else 22 if at else 6)
        elif word.key in ("of", "the", "'s", "de", "von", "van"):
            self._one("WITHIN", at, weight=4 if word.key == "'s" else 1)
        elif closed or cell.keys() & {"EDIT", "LINK", "CALLED"}:
            self._one("INNER", at, weight=0.5)
        else:
            self._one("TITLE", at, weight=12 if lexicon().is_a(word, "gun", "blade", "club") else 1)

    def _short_skill(self, at: int) -> None:
        """ "know", "will" and "stealth" name a skill only where a skill is expected."""
        cell = self.cells[at]
        short, name = cell.get("SHORT"), cell.get("NAME")
        if not short or "SKILL" in cell:
            return
        before = at - 1 - self._has(at - 1, "DET") - self._has(at - 1, "LEVEL")
        before -= before >= 0 and self.words[before].key == "for"
        rolled = self._has(before, "CALL") and self.cells[before]["CALL"].value == "verb"
        rated = short.end < len(self.words) and self.words[short.end].kind == "number"
        rated = rated and (
            self._bare(short.end + 1) or self._has(short.end + 1, "SKILL", "SHORT", "JOINT", "PREP")
        )
        paired = self._has(short.end, "PLUS") or self._has(at - 1, "PLUS")
        paired = paired or any(
            0 <= n < len(self.words) and self.words[n].key == "/" for n in (at - 1, short.end)
        )
        called = self._has(short.end, "CALL") and "s" not in self.words[short.end].lemmas.values()
        if name and (self.words[at].capital or not (rolled or rated) or not at):
            return
        word = self.words[at]
        plain = word.key not in lexicon().verbs and word.key not in lexicon().classes["small"]
        alone = self._bare(at - 1) and (self._bare(short.end) or self._has(short.end, "DC", "PREP"))
        used = at and self.words[at - 1].key in ("with", "using", "use", "uses", "me", "go")
        levelled = self._has(at - 1, "LEVEL") and self._bare(short.end)
        coined = not english.is_english(word.key) or (word.capital and at and not self.shouted)
        if rolled or rated or paired or called or (plain and (alone or used or levelled or coined)):
            self.add(replace(short, tag="SKILL", weight=short.weight + _WEIGHTS["SKILL"]))

    def _verb(self, at: int, *, closed: bool) -> None:
        word, cell = self.words[at], self.cells[at]
        forms = {form for lemma, form in word.lemmas.items() if lemma in lexicon().verbs}
        if self.scope.learned(word.key):
            forms |= set(word.lemmas.values())
        if not forms and "WORD" in cell and word.key.endswith("ed"):
            self._one("PARTICIPLE", at, weight=15)
        article = self._has(at - 1, "DET") and self.words[at - 1].key not in (
            "each",
            "that",
            "this",
        )
        skill = cell.get("SKILL")
        rated = skill and (
            self._bare(skill.end)
            or self._has(skill.end, "PLUS", "CALL", "DC", "SIGN")
            or self.words[skill.end].kind == "number"
            or self._has(at - 1, "PLUS")
        )
        if not forms or article or rated or word.key in ("'s", "please"):
            return
        finite = bool(forms & _FINITE)
        weight = 8 if closed or "BE" in cell else 32 if finite else 22 if "ing" in forms else 24
        if not (fit := self._fit(at)):
            if forms == {"base"}:
                return
            weight = min(weight, 18)
        elif weight == 8 and (fit > 2 or self._counts(at + 1)):
            weight = 24
        self._one("VERB", at, weight=weight)
        for tag, fits in (
            ("FINITE", finite),
            ("GERUND", "ing" in forms and not closed),
            ("PARTICIPLE", bool(forms & {"participle", "ed"})),
        ):
            if fits:
                self._one(tag, at, weight=weight)

    def _counts(self, at: int) -> bool:
        return at < len(self.words) and self.words[at].kind in ("number", "dice")

    def _fit(self, at: int) -> float:
        """ "leg" and "tough" are verbs only in "leg it" and "tough it out"."""
        words, cells = self.words, self.cells
        named = {
            words[place].start
            for cell in cells[at:]
            for tag in ("NAME", "PRONOUN")
            if (span := cell.get(tag))
            for place in range(span.start, span.end)
        }
        stop = next((n for n in range(at + 1, len(words)) if "JOINT" in cells[n]), len(words))
        contexts = (Context(words[at + 1 : end], frozenset(named)) for end in {stop, len(words)})
        fits = [sense.fit for context in contexts for sense in lexicon().senses(words[at], context)]
        return max(fits, default=self._has(at - 1, "BE") or bool(self.scope.learned(words[at].key)))

    def _stranger(self, at: int) -> None:
        def capital(place: int) -> bool:
            word = self.words[place]
            known = self._has(place, "NAME", "TRAIT", "PRONOUN", *_TERMS, "MOVE", "KIND", "OPTION")
            return word.kind == "word" and word.capital and not (known or word.text.isupper())

        word, end = self.words[at], at
        while end < len(self.words) and capital(end):
            end += 1
        coined = not english.is_english(word.key) and "VERB" not in self.cells[at]
        opening = self._bare(at - 1)
        if end > at and (not opening or coined or (end > at + 1 and "VERB" not in self.cells[at])):
            self.add(Span("STRANGER", at, end, weight=12 * (end - at)))
        elif coined and opening and "WORD" in self.cells[at] and end + 1 < len(self.words):
            verb = self.words[at + 1]
            acts = any(
                form != "base" and stem in lexicon().verbs for stem, form in verb.lemmas.items()
            )
            if acts and word.key not in lexicon().nouns:
                self._one("STRANGER", at, weight=2)

    def _ordinary(self, at: int) -> bool:
        """A one-word move or ability, such as Light, is mostly just a word."""
        word, move = self.words[at], self.cells[at].get("MOVE")
        if (
            (move and move.end > at + 1)
            or (word.capital and at and not self.shouted)
            or not english.is_english(word.key)
        ):
            return False
        before = at - 1 - self._has(at - 1, "DET")
        led = before >= 0 and (
            (
                self.words[before].lemmas.keys()
                & {"use", "with", "invoke", "buy", "learn", "does", "work"}
                and before == at - 1
            )
            or self._has(before, "CALL", "SORT")
        )
        return not (
            led
            or self._has(at + 1, "CALL", "SORT")
            or (at and self._bare(at - 1) and self._bare(at + 1))
        )

    def _not_both(self, at: int) -> tuple[str, ...]:
        """Whether "'s" owns what follows, or stands for "is"."""
        after, before = self.words[at + 1], self.words[at - 1]
        if self._has(at - 1, "PRONOUN", "ASKS") or before.key in ("that", "there", "here"):
            return ("POSS",)
        if self._has(at + 1, "DET", "PREP", "AUX") or (
            after.key.endswith("ly") and after.key not in ("belly", "family", "ally")
        ):
            return ("POSS",) if after.key not in ("right", "next", "first") else ()
        owner = next(
            (
                n
                for n in range(max(0, at - 4), at)
                if self._has(n, "NAME") and self.cells[n]["NAME"].end == at
            ),
            0,
        )
        owner -= self._has(owner - 1, "DET")
        if owner and self._ends(owner, "PREP") and not self._has(owner - 1, "JOINT"):
            return ("AUX", "BE")
        verbal = set(after.lemmas.values()) & {"ing", "ed", "participle", "past"}
        return () if verbal and after.key not in lexicon().nouns else ("AUX", "BE")

    def _unlikely(self, at: int) -> Iterator[str]:
        """Tags that the neighbours rule out."""
        cell, word = self.cells[at], self.words[at]
        if filler := cell.get("FILLER"):
            opening = self._bare(at - 1) or self._ends(at, "FILLER", "JOINT")
            closing = self._bare(filler.end) and word.key in (
                "lol",
                "lmao",
                "please",
                "obviously",
                "actually",
                "sorry",
            )
            plain_next = self._has(
                filler.end, "SKILL", "SORT", "CALL", "UNIT", "TRAIT", "SIGN"
            ) or not (
                self._bare(filler.end)
                or self._has(filler.end, *_CLOSED, "NAME", "FILLER", "MARK", "ORDER", "DC", "EDIT")
            )
            if not (opening or closing) or (word.key in ("no", "wait") and plain_next):
                yield "FILLER"
        if word.key == "'s" and at + 1 < len(self.words):
            yield from self._not_both(at)
        aux = cell.get("AUX")
        if (
            aux
            and aux.end == at + 1
            and aux.value in ("unreal", "not")
            and word.lemmas.keys() & _BEFORE_GERUNDS
        ) and not any("ing" in one.lemmas.values() for one in self.words[at + 1 : at + 2]):
            yield "AUX"
        if self._ordinary(at):
            yield "MOVE"
            if (
                (trait := cell.get("TRAIT"))
                and trait.end == at + 1
                and trait.value.traits[0][1].name in self.scope.wording.vocabulary.catalogue
            ):
                yield "TRAIT"
        if (
            word.key == "so"
            and at
            and not self._bare(at + 1)
            and not self._has(
                at + 1,
                "NAME",
                "PRONOUN",
                "DET",
                "TRAIT",
                "AUX",
                "CALL",
                "SIGN",
                "SKILL",
                "LEVEL",
                "DC",
            )
        ):
            yield "JOINT"
        if word.key in ("both", "all", "each") and any(
            w.key.endswith("s") for w in self.words[at + 1 : at + 2]
        ):
            yield "AUX"
        if word.key == "then" and not self._ends(at, "NAME", "PRONOUN", "AUX"):
            yield "AUX"
        if word.key == "her":
            following = self._bare(at + 1) or self._has(at + 1, *_CLOSED, "MARK", "SIGN", "LEVEL")
            following = following or self.words[at + 1].kind == "number"
            ordinal = at + 2 < len(self.words) and self.words[at + 1].key in (
                "first",
                "next",
                "right",
                "other",
            )
            following = following and not (
                ordinal and not self._bare(at + 2) and not self._has(at + 2, *_CLOSED)
            )
            yield from ("OWN", "DET") if following else ("PRONOUN",)
        if word.key == "-" and "SIGN" in cell:
            spaced = at + 1 < len(self.words) and self.words[at + 1].start > word.end
            ranged = (
                at and self.words[at - 1].kind == "number" and self.words[at - 1].end == word.start
            )
            if (spaced and not self._has(at - 1, "DICE")) or (
                ranged and not self._ends(at, "NAME", "LONE")
            ):
                yield "SIGN"
        if (joint := cell.get("JOINT")) and joint.value == "if" and word.key in ("should", "once"):
            if not self._bare(at - 1):
                yield "JOINT"
