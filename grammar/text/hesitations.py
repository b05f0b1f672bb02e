"""Taking out of a line what was never meant: ums, stutters, and words taken back."""

from collections.abc import Collection, Sequence

from grammar.cast.scope import Scope
from grammar.parsing.earley import Cells
from grammar.text.lexicon import lexicon
from grammar.text.words import Word, split

_LONGEST_QUOTED_NAME, _LONGEST_STUTTER = 60, 3
_MENDABLE = ("NAME", "NUMBER", "SKILL", "TRAIT", "LEVEL")


def unquoted(words: list[Word], scope: Scope, traits: Collection[str]) -> list[Word]:
    """Quotes around a name or trait are not speech."""
    found: list[Word] = []
    for word in words:
        short = word.kind == "quote" and len(word.text) < _LONGEST_QUOTED_NAME
        inside = split(word.text[1:-1]) if short else []
        known = all(one.key in traits or one.key in scope.names.by_part for one in inside)
        led = found and found[-1].kind == "word" and not lexicon().is_a(found[-1], "speech")
        if inside and known and led:
            found += [one.shifted(word.start + 1) for one in inside]
        else:
            found.append(word)
    return found


def unhesitating(words: Sequence[Word], scope: Scope) -> list[Word]:
    """Without the ", uh," and ", like," of speech, and the word that is said again after one."""
    classes, kept, at = lexicon().classes, list[Word](), 0
    while at < len(words):
        keys = [word.key for word in words[at : at + 3]]
        set_off = len(keys) == 3 and keys[0] == keys[2] == "," and at + 3 < len(words)
        if set_off and keys[1] in classes["hesitation"] and keys[1] not in scope.names.by_part:
            at += 3 + (bool(kept) and kept[-1].key == words[at + 3].key)
        else:
            kept.append(words[at])
            at += 1
    return _unstuttered(kept, scope)


def _unstuttered(words: list[Word], scope: Scope) -> list[Word]:
    """As in "takes two, two damage". Nobody stutters in figures, and a name may be meant twice."""
    for at in (n for n, word in enumerate(words) if word.key == ","):
        for size in range(1, min(at, _LONGEST_STUTTER) + 1):
            said, again = words[at - size : at], words[at + 1 : at + 1 + size]
            named = any(
                word.key in scope.names.by_part for word in words[max(0, at - size - 1) : at]
            )
            same = [word.key for word in said] == [word.key for word in again]
            if same and not named and all(word.text.isalpha() for word in said):
                return _unstuttered(words[: at - size] + words[at + 1 :], scope)
    return words


def taken_back(words: Sequence[Word], cells: Cells) -> range | None:
    """The first choice and the apology in "hits Guard 1, sorry, Guard 2"."""
    for at, cell in enumerate(cells):
        if not (sorry := cell.get("SORRY")):
            continue
        for tag in _MENDABLE:
            firsts = [c[tag] for c in cells[:at] if tag in c and c[tag].end == at]
            # The second may bring its own "for the".
            for place in range(sorry.end, min(sorry.end + 3, len(words))):
                if firsts and tag in cells[place]:
                    return range(firsts[0].start, place)
                if not cells[place].keys() & {"PREP", "DET"}:
                    break
    return None
