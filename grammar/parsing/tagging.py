"""Giving each word every tag that it could have, and a weight to each. The parser chooses."""

from dataclasses import replace

from grammar.cast import groups
from grammar.cast.names import EACH_FURTHER_WORD, Traits
from grammar.cast.scope import Scope, general
from grammar.parsing import neighbours
from grammar.parsing.earley import Span
from grammar.parsing.tagged import CLOSED, MOST_WORDS, Tagged
from grammar.text import english, hesitations, typos
from grammar.text.lexicon import Context, lexicon
from grammar.text.words import Word, split
from rules.core.vocabulary import read_data

_WEIGHTS = read_data(dict[str, int], "grammar", "data/weights.toml")
_TERMS = ("SKILL", "UNIT", "KIND", "DC", "LEVEL", "CALL", "MANNER")
_AFTER_A_LONE_NUMBER = (
    *("PREP", "JOINT", "MARK", "NAME", "TRAIT", "SKILL"),
    *("SIGN", "PRONOUN", "FILLER", "AUX", "TO"),
)
_FINITE = {"s", "past", "ed"}
_FIRST_YEAR, _LAST_YEAR = 1000, 2999
_MOST_NAMESAKES = 20
# A verb's weight, by how surely the word is one.
_DOUBTFUL, _UNFITTING, _ONGOING, _BARE, _SURE = 8, 18, 22, 24, 32


def tag(line: str, scope: Scope) -> Tagged:
    words = split(line, scope.wording.vocabulary.code, MOST_WORDS + 1)
    parts = scope.names.by_part
    traits = scope.traits({who for w in words for who, _ in parts.get(w.key, ())[:_MOST_NAMESAKES]})
    if len(words) <= MOST_WORDS:
        words = hesitations.unhesitating(words, scope)
    words = hesitations.unquoted(words, scope, traits.by_part)
    words = [traits.classed(word) for word in typos.mended(words, scope, traits.by_part)]
    tagged = _Tagger(line, words, scope).run(traits)
    if not tagged.long and (unmeant := hesitations.taken_back(words, tagged.cells)):
        del words[unmeant.start : unmeant.stop]
        tagged = _Tagger(line, words, scope).run(traits)
    return tagged


class _Tagger:
    def __init__(self, line: str, words: list[Word], scope: Scope) -> None:
        self.words, self.scope = words, scope
        self.line = Tagged(line, words, scope.wording.vocabulary.lone_die)
        self.cells = self.line.cells

    def run(self, traits: Traits) -> Tagged:
        words, names, add = self.words, self.scope.names, self.line.add
        cased = any(w.capital and len(w.text) > 1 and w.key in names.by_part for w in words)
        pays = self._speaks_of_points()
        for at in range(len(words)):
            self._phrases(at, pays=pays)
            add(names.at(words, at, cased=cased) or names.shortened(words, at))
            add(traits.at(words, at))
        for at in range(len(words)):
            self._by_neighbours(at)
        for group in list(groups.with_exceptions(self.line)):
            add(group)
        return self.line

    def _one(self, tag: str, at: int, value: object = None, weight: float = 0) -> None:
        self.line.add(Span(tag, at, at + 1, value, weight))

    def _speaks_of_points(self) -> bool:
        wording, words = self.scope.wording, self.words
        said = (found for at in range(len(words)) for found in wording.phrases.at(words, at))
        units = (wording.vocabulary.units[str(unit)] for tag, unit, _ in said if tag == "UNIT")
        return any(unit.points for unit in units) or any(word.among("point") for word in words)

    def _phrases(self, at: int, *, pays: bool) -> None:
        for source in (self.scope.wording.phrases, general()):
            for tag, value, end in source.at(self.words, at):
                weight = _WEIGHTS.get(f"{tag}.{value}", _WEIGHTS.get(tag, 0))
                weight += EACH_FURTHER_WORD * (end - at - 1)
                if tag == "OPTION" and self.scope.wording.vocabulary.options[str(value)].counted:
                    if self.line.kind(end) == "number":
                        self.line.add(Span(tag, at, end + 1, value, weight + EACH_FURTHER_WORD))
                elif tag != "OPTION" or self._on_the_table(str(value), pays=pays):
                    self.line.add(Span(tag, at, end, value, weight))

    def _on_the_table(self, name: str, *, pays: bool) -> bool:
        """Words such as "bites" and "resists" answer an offer only while there is one."""
        option = self.scope.wording.vocabulary.options[name]
        if option.riding or option.unprompted or option.trait or (option.paid and pays):
            return True
        if option.effect:
            return any(one.under(option.effect) for one in self.scope.here)
        keys = {offer.choice.key.split()[0] for offer in self.scope.state.stage.offers}
        return (option.key or name) in keys

    def _by_neighbours(self, at: int) -> None:
        line, word, cell = self.line, self.words[at], self.cells[at]
        line.add(Span("REST", at, len(self.words)))
        if not (word.kind == "mark" and "JOINT" in cell):
            self._one("ANY", at)
        if at and self.words[at - 1].end == word.start and line.has(at - 1, "TITLE", "WITHIN"):
            # "Vex-7", "M16"
            if word.kind == "number" and not line.has(at - 1, "SKILL"):
                self._one("TITLE", at, weight=24)
            elif word.key == "-":
                self._one("WITHIN", at, weight=4)
        match word.kind:
            case "number":
                self._number(at)
            case "quote" if line.ends(at, "SORT"):  # the flaw "Hot Head"
                self._one("QUOTE", at, word.text, 22)
            case "dice" | "quote" | "code":
                self._one(word.kind.upper(), at, word.text, _WEIGHTS.get(word.kind.upper(), 1))
            case "word":
                self._word(at)
            case "figure" if word.text[0] in "'’":
                self._one("MARK", at, "past", 10)
        for tag in list(neighbours.unlikely(line, at, self.scope)):
            cell.pop(tag, None)
        if (aux := cell.get("AUX")) and aux.value in ("try", "avoid"):
            line.add(replace(aux, tag="TRY"))
        elif aux and aux.value in ("manner", "not"):
            line.add(replace(aux, tag="ADVERB"))
        if (line.key(at - 1), word.key, line.key(at + 1)) == ("let", "us", "say"):
            cell.pop("PRONOUN", None)
        if "NOMINATIVE" in cell:
            cell["NOMINATIVE"] = replace(cell["PRONOUN"], tag="NOMINATIVE")

    def _number(self, at: int) -> None:
        line, word = self.line, self.words[at]
        if line.key(at - 1) == "in" and _FIRST_YEAR <= word.number <= _LAST_YEAR:
            self._one("MARK", at, "past", 10)
            return
        pointed = line.key(at - 1) in ("this", "that", "the", "next", "last", "other")
        if word.text.lower() == "one" and pointed and not line.has(at + 1, "UNIT", "POINT"):
            return
        self._one("NUMBER", at, word.number)
        measured = line.key(at + 1) == "%" or (line.key(at + 1) == "of" and not self._of_that(at))
        if not measured and (line.breaks(at + 1) or line.has(at + 1, *_AFTER_A_LONE_NUMBER)):
            self._one("LONE", at, word.number)

    def _of_that(self, at: int) -> bool:
        """As in "shakes off 2 of that"."""
        return self.line.key(at + 2) in ("that", "it") and self.line.breaks(at + 3)

    def _word(self, at: int) -> None:
        line, word, cell = self.line, self.words[at], self.cells[at]
        if word.key == "respectively":  # neither an adverb before a verb, nor a verb
            return
        self._short_skill(at)
        closed = any(tag in cell and cell[tag].end == at + 1 for tag in CLOSED)
        closed &= not word.among(*neighbours.BEFORE_GERUNDS)
        self._adverb(at)
        name = cell.get("NAME")
        self._title(at, closed=closed)
        if not closed:
            self._one("FREE", at)
            taken = line.has(at, *_TERMS) or (name and name.weight > 20)
            if not taken and word.key not in ("please", "'s"):
                self._one("WORD", at)
        place = line.capital(at + 2) and not line.has(at + 2, "NAME")
        if word.key == "back" and line.key(at + 1) in ("in", "on") and place:
            line.add(Span("MARK", at, at + 3, "past", 60))
        if (group := cell.get("GROUP")) and line.has(group.end, "UNIT", "POINT"):
            line.add(replace(group, tag="NUMBER", value=int(group.value)))
        self._verb(at, closed=closed)
        if not (name or closed or "FILLER" in cell or line.ends(at, "STRANGER")):
            self._stranger(at)

    def _adverb(self, at: int) -> None:
        word, cell = self.words[at], self.cells[at]
        other = word.key in lexicon().verbs or lexicon().is_a(word, "part", "person")
        if word.key.endswith("ly") and "AUX" not in cell and len(word.key) > 4 and not other:
            self._one("AUX", at, "manner", 4)

    def _title(self, at: int, *, closed: bool) -> None:
        """How well a word would do as part of a new name."""
        word, cell = self.words[at], self.cells[at]
        name = cell.get("NAME")
        described = name and self.line.key(at - 1) == "," and self.line.has(name.end, "POSS")
        sorted_ = (
            name and self.line.has(name.end + 1, "SORT") and self.line.has(name.end, "POSS", "ONE")
        )
        motto = word.text == "I" and at and self.line.capital(at + 1) and not self.line.shouted
        if motto and not self.line.has(at + 1, "NAME"):
            self._one("TITLE", at, weight=22)  # "the aspect I Can Fix Anything"
        elif described or sorted_:
            self._one("TITLE", at)  # "Rex, Ada's dog", "Ada's flaw", "give Ada a weapon"
        elif (
            word.capital and not self.line.shouted and word.text != "I" and not (closed and not at)
        ):
            term = cell.keys() & {"ROLE", "SORT", "UNIT", "DC"} and word.text.isupper()
            self._one("TITLE", at, weight=1 if term else 22 if at else 6)
        elif word.key in ("of", "the", "'s", "de", "von", "van") or self._in_a_title(at):
            self._one("WITHIN", at, weight=4 if word.key == "'s" else 1)
        elif "UNIT" in cell and self.line.kind(at - 1) == "number":
            return  # "5 hits"
        elif closed or cell.keys() & {"EDIT", "LINK", "CALLED", "WORTH"}:
            self._one("INNER", at, weight=0.5)
        else:
            self._one("TITLE", at, weight=12 if lexicon().is_a(word, "gun", "blade", "club") else 1)

    def _in_a_title(self, at: int) -> bool:
        """As in "The Thing in the Well"."""
        line = self.line
        opened = any(word.text == "The" for word in self.words[max(0, at - 3) : at])
        closed = line.capital(at + 1 + (line.key(at + 1) == "the")) and not line.has(
            at + 1, "SKILL"
        )
        return opened and closed and line.has(at, "PREP") and line.key(at) not in ("with", "for")

    def _short_skill(self, at: int) -> None:
        """Words such as "know", "will" and "stealth" name a skill only where one is expected."""
        line, word, cell = self.line, self.words[at], self.cells[at]
        if not (short := cell.get("SHORT")) or "SKILL" in cell:
            return
        end = short.end
        before = at - 1 - line.has(at - 1, "DET") - line.has(at - 1, "LEVEL")
        before -= line.key(before) == "for"
        rolled = line.has(before, "CALL") and self.cells[before]["CALL"].value == "verb"
        rated = line.kind(end) == "number" and (
            line.breaks(end + 1) or line.has(end + 1, "SKILL", "SHORT", "JOINT", "PREP")
        )
        if "NAME" in cell and (word.capital or not (rolled or rated) or not at):
            return
        paired = bool({line.key(at - 1), line.key(end)} & {"+", "/"})
        called = line.has(end, "CALL") and "s" not in self.words[end].lemmas.values()
        plain = word.key not in lexicon().verbs and word.key not in lexicon().classes["small"]
        if rolled or rated or paired or called or (plain and self._skill_expected(at, end)):
            line.add(replace(short, tag="SKILL", weight=short.weight + _WEIGHTS["SKILL"]))

    def _skill_expected(self, at: int, end: int) -> bool:
        line = self.line
        return (
            (line.breaks(at - 1) and (line.breaks(end) or line.has(end, "DC", "PREP")))
            or line.key(at - 1) in ("with", "using", "use", "uses", "me", "go")
            or (line.has(at - 1, "LEVEL") and line.breaks(end))
            or line.capital(at)
            or not english.is_english(line.key(at))
        )

    def _rated(self, at: int) -> bool:
        """Whether a word such as "charm" stands as only a skill would."""
        line, skill = self.line, self.cells[at].get("SKILL")
        return skill is not None and (
            line.breaks(skill.end)
            or line.has(skill.end, "PLUS", "CALL", "DC", "SIGN")
            or line.kind(skill.end) == "number"
            or line.has(at - 1, "PLUS")
        )

    def _verb_forms(self, word: Word) -> set[str]:
        learned = self.scope.learned(word.key)
        return {form for lemma, form in word.lemmas.items() if learned or lemma in lexicon().verbs}

    def _verb(self, at: int, *, closed: bool) -> None:
        line, word, cell = self.line, self.words[at], self.cells[at]
        forms = self._verb_forms(word)
        if not forms and "WORD" in cell and word.key.endswith("ed"):
            self._one("PARTICIPLE", at, weight=15)
        article = line.has(at - 1, "DET") and line.key(at - 1) not in ("each", "that", "this")
        if not forms or article or self._rated(at) or word.key in ("'s", "please"):
            return
        if not (weight := self._verb_weight(at, forms, doubtful=closed or "BE" in cell)):
            return
        self._one("VERB", at, weight=weight)
        if forms & _FINITE or self._follows_a_plural(at):
            self._one("FINITE", at, weight=weight)
        if "ing" in forms and not closed:
            self._one("GERUND", at, weight=weight)
        if forms & {"participle", "ed"} and word.key != "got":
            agent = any(line.key(n) == "by" for n in range(at + 1, at + 8))
            self._one("PARTICIPLE", at, weight=_SURE if agent and not closed else weight)

    def _verb_weight(self, at: int, forms: set[str], *, doubtful: bool) -> int:
        """Nothing, if it is no verb here."""
        if not (fit := self._fit(at)):
            return 0 if forms == {"base"} else _DOUBTFUL if doubtful else _UNFITTING
        if doubtful:
            return _BARE if fit > 2 or self.line.kind(at + 1) in ("number", "dice") else _DOUBTFUL
        return _SURE if forms & _FINITE else _ONGOING if "ing" in forms else _BARE

    def _follows_a_plural(self, at: int) -> bool:
        """As in "the splinters do 3" and "her claws flash"."""
        line = self.line
        plural = line.has(at - 1, "WORD") and "s" in self.words[at - 1].lemmas.values()
        return plural and (line.kind(at + 1) == "number" or line.has(at - 2, "DET", "POSS"))

    def _fit(self, at: int) -> float:
        """Words such as "leg" and "tough" are verbs only in "leg it" and "tough it out"."""
        words, line = self.words, self.line
        spans = (span for span in line.spans("NAME", "PRONOUN") if span.start >= at)
        named = frozenset(word.start for span in spans for word in words[span.start : span.end])
        stop = next((n for n in range(at + 1, len(words)) if line.has(n, "JOINT")), len(words))
        contexts = (Context(words[at + 1 : end], named) for end in {stop, len(words)})
        fits = [sense.fit for context in contexts for sense in lexicon().senses(words[at], context)]
        passive = line.has(at - 1, "BE") and len(words[at].lemmas) > 1
        return max(fits, default=passive or bool(self.scope.learned(words[at].key)))

    def _unknown_capital(self, at: int) -> bool:
        word = self.words[at]
        known = self.line.has(at, "NAME", "TRAIT", "PRONOUN", *_TERMS, "MOVE", "KIND", "OPTION")
        return word.kind == "word" and word.capital and not (known or word.text.isupper())

    def _describes(self, at: int, end: int) -> bool:
        """As in "the Ferris wheel"."""
        line = self.line
        if line.key(at - 1) != "the" or end == at or line.kind(end) != "word":
            return False
        after = self.words[end]
        bare = set(after.lemmas.values()) == {"base"} and not after.key.endswith("ly")
        return bare and not (line.has(end, *CLOSED, "MARK") or lexicon().is_a(after, "small"))

    def _stranger(self, at: int) -> None:
        word, cell, end = self.words[at], self.cells[at], at
        while end < len(self.words) and self._unknown_capital(end):
            end += 1
        coined = not english.is_english(word.key) and "VERB" not in cell
        opening = self.line.breaks(at - 1)
        if self.line.key(at - 1) in ("a", "an", "my", "every", "this"):
            return  # "a Western cigarette"
        if lexicon().is_a(word, "vehicle") or self._describes(at, end):
            return
        if end == at + 1 and self.line.kind(end) == "number" and lexicon().is_a(word, "person"):
            self.line.add(Span("STRANGER", at, end + 1, weight=40))  # "Deputy 1"
        elif end > at and (not opening or coined or (end > at + 1 and "VERB" not in cell)):
            self.line.add(Span("STRANGER", at, end, weight=12 * (end - at)))
        elif coined and opening and "WORD" in cell and self._acts(at):
            self._one("STRANGER", at, weight=2)

    def _acts(self, at: int) -> bool:
        """As in "zorg attacks"."""
        after = (form for word in self.words[at + 1 : at + 2] for form in word.lemmas.items())
        verb = any(form != "base" and stem in lexicon().verbs for stem, form in after)
        return verb and self.words[at].key not in lexicon().nouns
