"""General English: inflection, number words, and which words exist at all."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal

from rules.core.vocabulary import read_data

Form = Literal["base", "s", "ing", "past", "participle", "ed"]  # "ed" is either of the two before


@dataclass(frozen=True)
class _Forms:
    irregular: str
    numbers: str
    tens: str
    ordinals: str
    abbreviations: str
    honorifics: str
    plurals: dict[str, str]
    titles: dict[str, str]
    shortenings: dict[str, str]


_FORMS = read_data(_Forms, "grammar", "data/forms.toml")
TITLES = _FORMS.titles
SHORTENINGS = _FORMS.shortenings
ABBREVIATIONS = frozenset(_FORMS.abbreviations.split())
HONORIFICS = frozenset(_FORMS.honorifics.split())
TENS = {word: 20 + 10 * place for place, word in enumerate(_FORMS.tens.split())}
NUMBERS = {word: number for number, word in enumerate(_FORMS.numbers.split())} | TENS
ORDINALS = {word: number for number, word in enumerate(_FORMS.ordinals.split(), 1)}
_VOWELS = "aeiou"


def _irregular() -> dict[str, dict[str, Form]]:
    found: dict[str, dict[str, Form]] = {
        **{word: {"be": "s"} for word in ("is", "am", "are", "'s")},
        "has": {"have": "s"},
        **{plural: {single: "s"} for plural, single in _FORMS.plurals.items()},
    }
    for entry in _FORMS.irregular.split(","):
        base, pasts, participles = entry.split()
        for word in pasts.split("/"):
            found.setdefault(word, {})[base] = "past"
        for word in participles.split("/"):
            found.setdefault(word, {})[base] = "ed" if word in pasts.split("/") else "participle"
    return found


_IRREGULAR = _irregular()


def _stems(stem: str) -> Iterator[str]:
    """What is left of "hoped" is "hope"; of "hopped", "hop"."""
    if len(stem) < 2 or not any(letter in "aeiouy" for letter in stem):
        return
    yield stem + "e"
    short = sum(letter in _VOWELS for letter in stem) == 1 and stem[-2] in _VOWELS
    if not short or stem[-1] in "wxy":
        yield stem
    if stem[-1] == stem[-2]:
        yield stem[:-1]


@lru_cache(maxsize=20_000)
def lemmas(word: str) -> dict[str, Form]:
    """Every base form that a word could be an inflection of, itself included."""
    found: dict[str, Form] = {word: "base"}
    if word.endswith("s") and len(word) > 2 and not word.endswith("ss"):
        found[word[:-1]] = "s"
        if word.endswith("ies"):
            found[word[:-3] + "y"] = "s"
        elif word.endswith(("ses", "xes", "zes", "hes", "oes")):
            found[word[:-2]] = "s"
    elif word.endswith("men") and len(word) > len("omen"):
        found[word[:-3] + "man"] = "s"
    elif word.endswith("ied"):
        found |= {word[:-3] + "y": "ed", word[:-1]: "ed"}
    elif word.endswith("ed"):
        found |= dict.fromkeys(_stems(word[:-2]), "ed")
    elif word.endswith("ing"):
        found |= dict.fromkeys(_stems(word[:-3]), "ing")
        if word.endswith("ying") and len(word) <= 7:
            found[word[:-4] + "ie"] = "ing"
    return found | _IRREGULAR.get(word, {})


def singular(word: str) -> str:
    """Of a plural that may be made up, such as "cultists" or "xenomorphs"."""
    options = [lemma for lemma, form in lemmas(word).items() if form == "s"]
    known = [lemma for lemma in options if lemma in _known()]
    return next(iter(known[:1] or options[-1:] or [word]))


@cache
def _known() -> frozenset[str]:
    return frozenset(files("grammar").joinpath("data/known-words.txt").read_text("ascii").split())


def is_english(word: str) -> bool:
    return word in _known() or any(
        f == "s" and w in _known() and not w.endswith("ied") for w, f in lemmas(word).items()
    )
