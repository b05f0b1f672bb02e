"""The [rolls] and [moves] of a game file."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from grammar.games.formulas import Names, band, formula, result
from grammar.games.sections import Entry, nearest
from rules.core import spreads
from rules.core.notation import Piece
from rules.core.refusal import MOST_NUMBER, Refusal
from rules.core.story import FOE
from rules.core.telling import Tone
from rules.games import formulas as f
from rules.games.formulas import Band, Formula
from rules.games.game import Boost, Game, Move, Outcome, Results, Roll, Special

MOST_CHALLENGE_DICE, MOST_BOOSTS = 4, 10
_BEFORE = (f.STAT, f.SKILL, f.PROGRESS, f.RANK, f.UNARMED)
_AFTER = (*_BEFORE, f.TOTAL, f.NATURAL, f.TARGET, f.MARGIN, f.WEAPON)
_OUTCOME = ("text", "effects", "choose", "picks", "instead")
_BAD = re.compile(r"(?i)\b(?:miss|fail|botch|fumble|los[est]|bad|disaster|blunder|no\b)")
_MIXED = re.compile(r"(?i)\b(?:weak|partial|mixed|tied?|cost|costly|but|complication)\b")
_GOOD = re.compile(r"(?i)\b(?:success|hit|win|pass|yes|triumph)")
_TRIGGER = re.compile(r"(?i)(?P<on>natural|nat|doubles?|match)\b ?(?P<band>.*)")
_TRIGGERS = ("natural 20", "doubles", "double 6", "match")
_SAMPLE = 20  # what every name is worth, when bands that depend on names are tried out
Bands = Sequence[tuple[Band, str]]


def _effects(entry: Entry, names: Names) -> Results:
    after = replace(names, numbers=(*names.numbers, *_AFTER))
    return tuple(result(one, after) for one in entry.each())


def _outcome(entry: Entry, names: Names) -> Outcome:
    choose, instead = (
        {label: _effects(one, names) for label, one in entry[key].named()}
        for key in ("choose", "instead")
    )
    picks = entry["picks"].number(1, 1, max(1, len(choose)))
    return Outcome(entry["text"].text(), _effects(entry["effects"], names), choose, picks, instead)


def _ends(one: Band) -> tuple[int, int]:
    low, high = -(MOST_NUMBER**2), MOST_NUMBER**2
    for how, bound in one.tests:
        worth = bound.worth({})
        low = worth + (how == ">") if how[0] != "<" else low
        high = worth - (how == "<") if how[0] != ">" else high
    return low, high


def _whole(entry: Entry, bands: Bands, reach: tuple[int, int] | None) -> Bands:
    """Plain bands from low to high. The outer two stretch to take whatever modifiers bring."""
    bands = sorted(bands, key=lambda pair: _ends(pair[0]))
    ends = [_ends(one) for one, _ in bands]
    for (below, _), (above, _) in pairwise(bands):
        if (step := _ends(above)[0] - _ends(below)[1]) != 1:
            fault = "overlap" if step < 1 else f"leave out {_ends(below)[1] + 1}"
            entry.refuse(f"“{below.written}” and “{above.written}” {fault}.")
    if reach and (reach[0] < ends[0][0] or reach[1] > ends[-1][1]):
        missed = ends[0][0] - 1 if reach[0] < ends[0][0] else ends[-1][1] + 1
        entry.refuse(f"The dice can come to {missed}, and no outcome covers that.")
    tops = [(("<=", Formula("", (Piece("n", high),))),) for _, high in ends[:-1]]
    return [
        (Band(one.written, top), name) for (one, name), top in zip(bands, [*tops, ()], strict=True)
    ]


def _reach(dice: Formula) -> tuple[int, int] | None:
    """What the dice surely can come to, whatever the stats are."""
    with suppress(Refusal):
        low, high = (spreads.ways(dice.filled(dict.fromkeys(dice.names, n))) for n in (1, 0))
        return min(low), max(high)
    return None


def _rising(entry: Entry, bands: Bands) -> list[str]:
    """The outcomes as the total rises, where their bands depend on names."""
    values = {name: _SAMPLE for one, _ in bands for _, bound in one.tests for name in bound.names}
    found = []
    for total in range(-_SAMPLE, 6 * _SAMPLE):
        fitting = next((name for one, name in bands if one.holds(total, values)), None)
        found.append(fitting or entry.refuse(f"Against {_SAMPLE}, no outcome covers {total}."))
    if lost := next((one for one, name in bands if name not in found), None):
        entry.refuse(f"“{lost.written}” never comes up: the first band that fits is the one.")
    return found


def _tones(entry: Entry, outcomes: Sequence[str]) -> dict[str, Tone]:
    """By their names, unless they are listed. Failing that, the worst is the one failure."""
    bad, mixed = (
        [one.among(outcomes, "an outcome of this roll") for one in entry[key].each()]
        if entry[key]
        else list(filter(pattern.search, outcomes))
        for key, pattern in (("failures", _BAD), ("mixed", _MIXED))
    )
    bad = bad or list(outcomes[:1]) * (not entry["failures"])
    return {one: "bad" if one in bad else "mixed" if one in mixed else "good" for one in outcomes}


def _special(said: str, entry: Entry, names: Names) -> Special:
    entry = entry.shorthand("outcome").only("name", "outcome", "total", "text", "effects")
    trigger = _TRIGGER.fullmatch(said)
    if not trigger or (trigger["on"].lower().startswith("nat") and not trigger["band"]):
        entry.refuse(f"That is no special result. {nearest(said, _TRIGGERS)}")
    known, faces = (
        (*names.numbers, *_BEFORE, f.TARGET),
        trigger["band"].removesuffix("s" * trigger["band"][-2:-1].isdigit()),
    )
    on = trigger["on"].lower()
    return Special(
        entry["name"].text(said),
        "match" if on == "match" else "doubles" if on[0] == "d" else "natural",
        band(Entry(faces, entry.path), known) if faces else None,
        entry["outcome"].text(),
        formula(entry["total"], (*known[:-1], f.TOTAL, f.NATURAL)) if entry["total"] else None,
        entry["text"].text(),
        _effects(entry["effects"], names),
    )


def _boost(name: str, entry: Entry, names: Names) -> Boost:
    entry.only("total", "reroll", "effects", "times", "words")
    if bool(entry["total"]) == entry["reroll"].truth():
        entry.refuse('Give either a total, as in "total + 2", or reroll = true.')
    total = formula(entry["total"], (*names.numbers, f.TOTAL)) if entry["total"] else None
    words, effects = tuple(entry["words"].names()), _effects(entry["effects"], names)
    return Boost(name, words, total, effects, entry["times"].number(1, 1, MOST_BOOSTS))


def _challenge(entry: Entry) -> tuple[int, ...]:
    pool, *rest = formula(entry, (), rolled=True).pieces
    if rest or pool.op != "d" or pool.doings or pool.count > MOST_CHALLENGE_DICE:
        entry.refuse(f'Give up to {MOST_CHALLENGE_DICE} plain dice, as in "2d10".')
    return (pool.sides,) * pool.count


def _bands(entry: Entry, names: Names) -> Iterable[tuple[Band, str, Outcome]]:
    usual = {"<= target": "success", "> target": "failure"} if entry["under"] else None
    if entry["difficulty"] or entry["opposed"]:
        usual = {">= target": "success", "< target": "failure"}
    outcomes = Entry(entry["outcomes"].value or usual, entry["outcomes"].path)
    if not outcomes:
        entry.refuse('It needs outcomes, as in { "6-" = "miss", "7+" = "hit" }, or a difficulty.')
    for said, one in outcomes.items():
        one = one.shorthand("name").only("name", *_OUTCOME)
        within = band(Entry(said, one.path), (*names.numbers, *_BEFORE, *[f.TARGET] * bool(usual)))
        yield within, one["name"].text() or one.refuse("It needs a name."), _outcome(one, names)


def roll(name: str, entry: Entry, names: Names) -> Roll:
    targets = ("difficulty", "opposed", "under")
    entry.only(
        *("dice", "no_dice", "outcomes", *targets, "challenge", "max", "modifier"),
        *("failures", "mixed", "specials", "boosts"),
    )
    sums = {
        key: formula(entry[key], (*names.numbers, *_BEFORE), rolled=True)
        for key in ("dice", "no_dice", *targets)
        if entry[key]
    }
    if "dice" not in sums:
        entry.refuse('It needs dice, as in dice = "2d6 + stat".')
    if (
        sum(
            map(bool, (entry["under"], entry["challenge"], entry["difficulty"] or entry["opposed"]))
        )
        > 1
    ):
        entry.refuse(
            "A roll is under a number, or against challenge dice, or against a difficulty."
        )
    challenge = _challenge(entry["challenge"]) if entry["challenge"] else ()
    given = list(_bands(entry, names))
    bands: Bands = [(one, outcome) for one, outcome, _ in given]
    if any(bound.names for one, _ in bands for _, bound in one.tests):
        order = _rising(entry["outcomes"], bands)
    else:
        reach = (0, len(challenge)) if challenge else _reach(sums["dice"])
        bands = _whole(entry["outcomes"], bands, reach)
        order = [outcome for _, outcome in bands]
    low_is_good = "under" in sums or (_BAD.search(order[-1]) and _GOOD.search(order[0]))
    specials = tuple(_special(said, one, names) for said, one in entry["specials"].items())
    extra = [one.outcome for one in specials if one.outcome and one.outcome not in order]
    order = [*filter(_BAD.search, extra), *order[:: -1 if low_is_good else 1], *extra]
    outcomes = dict.fromkeys(order, Outcome()) | {name: one for _, name, one in given}
    by_dice = any(piece.op == "nd" for piece in sums["dice"].pieces)
    usual = "target" if "under" in sums else "dice" if by_dice else "total"
    return Roll(
        name,
        bands=tuple(bands),
        outcomes=outcomes,
        tones=_tones(entry, list(outcomes)),
        modifier=entry["modifier"].among(
            ("total", "dice", usual), "what a modifier adds to", usual
        ),
        challenge=challenge,
        most=entry["max"].number(0) if entry["max"] else None,
        specials=specials,
        boosts=tuple(_boost(said, one, names) for said, one in entry["boosts"].named()),
        **sums,
    )


def _stats(entry: Entry, known: Collection[str]) -> dict[str, tuple[Formula, str]]:
    found = {}
    for said, about in entry.named():
        worth = formula(Entry(said.removeprefix("+"), entry.path), known)
        found[worth.pieces[0].label if len(worth.pieces) == 1 else said] = worth, about.text()
    return found


def move(name: str, entry: Entry, names: Names, game: Game) -> Move:
    entry.only(
        *("roll", "stat", "alone", "skill", "resist", "when", "examples", "outcomes", *_OUTCOME),
        *("thread", "opens", "defends"),
    )
    first = next(iter(game.rolls), "")
    rolled = entry["roll"].value is not False and entry["roll"].among(game.rolls, "a roll", first)
    if rolled == "":
        entry.refuse("The game has no [rolls] for it. Add one, or give it roll = false.")
    own, rated = game.rolls[rolled] if rolled else None, (*game.stats, *game.skills)
    outcomes = {}
    for said, one in entry["outcomes"].items():
        outcome = Entry(said, one.path).among(own.outcomes if own else (), "an outcome of its roll")
        outcomes[outcome] = _outcome(one.shorthand("text").only(*_OUTCOME), names)
    stats, skill = (
        _stats(entry["stat"], names.numbers),
        entry["skill"].among(game.skills, "a skill"),
    )
    if own and not (stats or skill) and f.STAT in own.dice.names | (own.under or own.dice).names:
        stats = {stat: (Formula.of(stat), "") for stat in game.stats}
    kinds = game.progress.kinds
    return Move(
        name,
        own,
        stats,
        formula(entry["alone"], names.numbers) if entry["alone"] else None,
        skill or None,
        entry["resist"].among(rated, "a stat or skill") or None,
        re.sub(r"(?i)^when ", "", entry["when"].text()),
        tuple(one.text() for one in entry["examples"].each()),
        _outcome(entry, names),
        outcomes,
        entry["thread"].among((*kinds, FOE) if game.progress.ranks else (), "a kind of [progress]"),
        entry["opens"].among(kinds, "a kind of [progress]"),
        entry["defends"].truth(),
    )
