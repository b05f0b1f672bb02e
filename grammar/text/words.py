"""Cutting a line into words, as people really type them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice
from typing import Literal

from grammar.text import english
from grammar.text.english import Form
from rules.core.refusal import Refusal

LONGEST_NUMBER = 15
_LOOKALIKES = str.maketrans("‘’ʼ`´“”„«»−–‒×✕÷→：，？！", "'''''\"\"\"\"\"---**/>:,?!")
DIE = (
    r"\d*d(?:\d+|%|f\b)"
    r"(?:!(?!!)|(?:[kd][hl]|k)\d*|(?:r[ro]?|e|min?|max?|cs|[!dpft])?(?:[<>]=?)\d+"
    r"|(?:r[ro]?|e|min?|max?|[dpft])\d+)*"
)
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
_TOKENS = rf"""
    (?P<quote>"[^"]*"|(?<![^\s(])"[^"]+$|(?<![^\s(:])'{_LETTER}[^"]{{0,300}}?\S'(?!\w))
  | (?P<dice>(?<![^\W\d]){DIE}(?!{_LETTER}))
  | (?P<ordinal>\d+(?:st|nd|rd|th)\b)
  | (?P<figure>(?<!\S)\.\d+|[$£€']\d[\d,.]*|\d+[.:]\d+|\d+%|\d+e[-+]?\d+\b)
  | (?P<number>\d{{1,3}}(?:,\d{{3}})+\b|\d+)
  | (?P<word>(?<=\d)'?s\b|w/o\b|w/|b/c\b|{_LETTER}+(?:'{_LETTER}+)*|[&@])
  | (?P<mark>->|=>|>|\.{{2,}}|…|--+|—|(?<=s)'(?!\w)|[-+*/=%.,;:!?()\[\]])
"""
_CLITIC = re.compile(r"(.+?)(n't|'(?:s|ll|re|ve|m|d))$")
_MARKS = {"=>": "->", ">": "->", "'": "'s"}


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    key: str  # without case or accents; a number in digits
    start: int
    end: int
    kind: Literal["word", "number", "ordinal", "figure", "dice", "quote", "mark", "code"] = "word"
    mended: bool = False  # the key is a guess at a typo
    like: str = ""  # a common word of the same class, for a weapon that only a sheet knows

    @property
    def lemmas(self) -> dict[str, Form]:
        own = english.lemmas(self.key)
        return {**own, self.like: "base"} if self.like else own

    def among(self, *lemmas: str) -> bool:
        """Whether it is any form of one of these."""
        return not self.lemmas.keys().isdisjoint(lemmas)

    def shifted(self, by: int) -> "Word":
        return replace(self, start=self.start + by, end=self.end + by)

    @property
    def capital(self) -> bool:
        return self.text[:1].isupper()

    @property
    def number(self) -> int:
        if len(self.key) > LONGEST_NUMBER:
            raise Refusal(f"A number can have {LONGEST_NUMBER} digits at most.")
        return int(self.key)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


@cache
def _scanner(code: str | None) -> re.Pattern[str]:
    return re.compile((f"(?P<code>{code}) | " if code else "") + _TOKENS, re.VERBOSE | re.I)


def split(line: str, code: str | None = None, most: int | None = None) -> list[Word]:
    """The first `most` tokens, as words. `code` matches a token of the system's own."""
    plain = line.translate(_LOOKALIKES)
    words: list[Word] = []
    for found in islice(_scanner(code).finditer(plain), most and 2 * most):
        start, end = found.span()
        word = Word(line[start:end], fold(found[0]), start, end)
        match found.lastgroup:
            case "word":
                _add_words(words, word)
            case "mark":
                words += _mark(word, plain, words[-1] if words else None)
            case "ordinal":
                words.append(replace(word, key=word.key[:-2], kind="ordinal"))
            case "number":
                words.append(replace(word, key=word.key.replace(",", ""), kind="number"))
            case "figure" | "dice" | "quote" | "code" as kind:
                words.append(replace(word, kind=kind))
    return words[:most]


def _add_words(words: list[Word], word: Word) -> None:
    for part in _unshortened(word):
        if part.key in english.NUMBERS:
            number = english.NUMBERS[part.key]
            if words and fold(words[-1].text) in english.TENS and 0 < number < 10:
                tens = words.pop()
                number += tens.number
                part = replace(part, start=tens.start, text=f"{tens.text} {part.text}")
            part = replace(part, key=str(number), kind="number")
        words.append(part)


def _unshortened(word: Word) -> Iterator[Word]:
    initials = word.text.isupper() and word.key in ("em", word.key[0])  # "EM" is not "'em"
    if word.key in english.SHORTENINGS and not initials:
        yield from (replace(word, key=key) for key in english.SHORTENINGS[word.key].split())
    elif word.key == "'s" or (word.key == "s" and not word.capital):
        yield replace(word, key="'s")
    elif clitic := _CLITIC.match(word.key):
        size = len(clitic[2])
        stem, cut = word.text[:-size], word.end - size
        yield from _unshortened(Word(stem, clitic[1], word.start, cut))
        yield Word(word.text[-size:], english.SHORTENINGS.get(clitic[2], "'s"), cut, word.end)
    else:
        yield replace(word, key=word.key.replace("'", "")) if "'" in word.key else word


def _mark(word: Word, line: str, last: Word | None) -> list[Word]:
    key = _MARKS.get(word.key, word.key)
    before, after = line[word.start - 1 : word.start], line[word.end : word.end + 1]
    if key == "." and last and last.end == word.start and after and _abbreviated(last, after):
        return []
    if key == "-" and before.isalnum() and after.isalpha() and not (last and last.kind == "dice"):
        return []
    if key == "-" and after in ("", " ") and not line[word.end :].lstrip()[:1].isdigit():
        key = "-" if last and (last.kind == "dice" or line[word.end :].lstrip()[:1] == "(") else "—"
    if key.startswith(("--", "..")):
        key = "—"
    return [replace(word, key=key, kind="word" if key == "'s" else "mark")]


def _abbreviated(word: Word, after: str) -> bool:
    """Whether the full stop is the word's own, as in "Dr. Voss", "No.5" and "J. Pike"."""
    short = word.key in english.ABBREVIATIONS and (word.key != "no" or after.isdigit())
    initial = len(word.text) == 1 and word.capital and word.key != "i"
    return word.kind == "word" and (short or initial)


@lru_cache(maxsize=20_000)
def keys(phrase: str) -> tuple[str, ...]:
    """A name or title, as the words that it would be matched by."""
    return tuple(
        word.key
        for word in split(phrase.replace('"', " ").replace("“", " "))
        if word.kind != "mark"
    )


def titled(name: str) -> str:
    """Capitals for a name that was typed without any."""
    if not name.islower():
        return name
    small = ("of", "the", "a", "an", "and", "in", "on", "to", "with", "for", "at", "von", "de")
    words = name.split()
    return " ".join(w if at and w in small else w[0].upper() + w[1:] for at, w in enumerate(words))
