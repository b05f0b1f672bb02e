"""The little languages of a game file: formulas, bands and effects."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from grammar.amounts import dice
from grammar.games.sections import Entry, nearest
from rules.core.notation import POOLS, Piece
from rules.core.refusal import Refusal
from rules.games.formulas import NAME, Band, Formula
from rules.games.game import Does, Result

LONGEST_FORMULA = 200
_PLAIN = str.maketrans({"−": "-", "–": "-", "—": "-", "×": "*", "÷": "/", "≥": ">=", "≤": "<="})
_NUMBER = r"(-?\d{1,9})"
_BANDS = {
    rf"{_NUMBER} ?(?:\+|(?:or|and) (?:more|higher|better|above|up|over))": (">=",),
    rf"{_NUMBER} ?(?:-|(?:or|and) (?:less|lower|fewer|below|under|worse))": ("<=",),
    rf"{_NUMBER} ?(?:-|to|\.\.) ?{_NUMBER}": (">=", "<="),
    _NUMBER: ("=",),
    **{rf"{how} ?(.+)": (how,) for how in (">=", "<=", ">", "<", "=")},
}
_VERBS: dict[str, Does] = {
    **dict.fromkeys(("damage", "take", "suffer"), "damage"),
    **dict.fromkeys(("spend", "lose"), "spend"),
    **{"heal": "heal", "gain": "gain", "set": "set", "condition": "condition", "cure": "cure"},
    **{"forward": "forward", "progress": "progress", "close": "close"},
}


def formula(entry: Entry, names: Collection[str], *, rolled: bool = False) -> Formula:
    """Of `names`, a game's own come first, since one of them can be called "Skill"."""
    written = entry.text(most=LONGEST_FORMULA)
    spelled = {name.lstrip("@").casefold(): name for name in reversed([*names])}
    tokens = {f"v{place}": name for place, name in enumerate(spelled.values())}
    places = {name: token for token, name in tokens.items()}
    longest_first = "|".join(map(re.escape, sorted(spelled, key=len, reverse=True))) or "(?!)"
    text = re.sub(
        rf"(?i)(?<!\w)(?:{longest_first})(?![\w(])",
        lambda said: f"({places.get(spelled.get(said[0].casefold(), ''), said[0])})",
        written.translate(_PLAIN),
    )

    def named(word: str) -> dice.Sum:
        if word not in tokens:
            known = [one.lstrip("@") for one in spelled.values()]
            raise Refusal(f"“{word}” is no name that can be used here. {nearest(word, known)}")
        return (Piece(NAME, label=tokens[word]),)

    try:
        first, *more = dice.parse(text, named)
    except dice.Unreadable as error:
        rest = re.sub(
            r"\((v\d+)\)", lambda v: tokens.get(v[1], v[0]).lstrip("@"), text[error.place :]
        )
        entry.refuse(f"“{written}” cannot be read {f'from “{rest}”' if rest else 'to its end'}.")
    except Refusal as refusal:
        entry.refuse(str(refusal))
    worded = (p for p in first.pieces if p.label and p.label not in tokens.values())
    if more or first.against or first.times > 1 or any(worded):
        entry.refuse(f"“{written}” should be one sum, with a sign between its parts.")
    return _sound(entry, Formula(written, first.pieces), rolled=rolled)


def _sound(entry: Entry, found: Formula, *, rolled: bool) -> Formula:
    if found.rolled and not rolled:
        entry.refuse("No dice can be thrown here.")
    try:
        for pool in (one for one in found.pieces if one.op in POOLS):
            pool.check()
        if not found.names and not found.rolled:
            found.worth({})
    except Refusal as refusal:
        entry.refuse(str(refusal))
    return found


def band(entry: Entry, names: Collection[str]) -> Band:
    written = entry.text()
    for pattern, hows in _BANDS.items():
        if found := re.fullmatch(pattern, written.translate(_PLAIN), re.I):
            bounds = (formula(replace(entry, value=said), names) for said in found.groups())
            return Band(written, tuple(zip(hows, bounds, strict=True)))
    return entry.refuse(f'“{written}” is no band. Write one as "6-", "7-9", "10+" or ">= target".')


@dataclass(frozen=True)
class Names:
    """All that an effect can speak of."""

    numbers: Collection[str]
    tracks: Mapping[str, str]  # by each way of saying one
    usual_track: str
    conditions: Collection[str]
    moves: Collection[str]


def _ending(text: str, among: Mapping[str, str]) -> tuple[str, str]:
    """The text without the name that it ends in, and that name."""
    for said in sorted(among, key=len, reverse=True):
        if f" {text}".casefold().endswith(f" {said}".casefold()):
            return text[: -len(said)].strip(), among[said]
    return text, ""


def result(entry: Entry, names: Names) -> Result:
    """As in "damage target 1d6 harm": a verb, perhaps "target", an amount, and a name."""
    written = entry.text(most=LONGEST_FORMULA)
    verb, _, rest = written.partition(" ")
    does = _VERBS[replace(entry, value=verb).among(_VERBS, "an effect")]
    on_target = bool(re.match(r"(?i)target(?: (?![-+*/])|$)", rest))
    rest = rest[len("target") :].strip() if on_target else rest
    if does == "close" and not rest:
        return Result(written, does)
    if does in ("condition", "cure"):
        known = names.conditions or [rest.lower()] * bool(rest)
        name = replace(entry, value=rest).among(known, "a condition of the game")
        return Result(written, does, name, on_target=on_target)
    among = {"forward": {one: one for one in names.moves}, "progress": {}}.get(does, names.tracks)
    amount, what = _ending(rest, among)
    if does in ("gain", "spend", "set") and not what:
        last = rest.rpartition(" ")[2]
        entry.refuse(f"“{written}” should end in a track or resource. {nearest(last, among)}")
    what = what or names.usual_track * (does in ("damage", "heal"))
    sum_ = formula(replace(entry, value=amount or "1"), names.numbers, rolled=True)
    return Result(written, does, what, sum_, on_target)
