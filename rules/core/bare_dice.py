"""Carrying out a roll of bare dice, and giving its odds."""

from fractions import Fraction

from rules.core import spreads
from rules.core.actions import BareDice
from rules.core.events import Rolled
from rules.core.notation import COMPARISONS, EXPLODING, Piece
from rules.core.play import Play
from rules.core.sums import Hand
from rules.core.telling import Tone, minus

_TONES: dict[str, Tone] = {"success": "good", "won": "good", "failure": "bad", "lost": "bad"}
_CONTEST = ("lost", "tied", "won")


def heading(order: BareDice) -> str:
    """With how it was read, wherever other dice rollers would read it in another way."""
    doings = (one for piece in (*order.pieces, *order.against) for one in piece.doings)
    read_as = ", ".join(dict.fromkeys(filter(None, (one.in_words() for one in doings))))
    parts = [order.written, order.purpose, f"({read_as})" * bool(read_as)]
    return " ".join(filter(None, parts))


def _verdict(order: BareDice, margin: int) -> str:
    if order.contested:
        return _CONTEST[(margin >= 0) + (margin > 0)]
    return "success" if COMPARISONS[order.needs or ">="](margin, 0) else "failure"


def roll(play: Play, order: BareDice) -> None:
    play.read_as(f"{f'{order.who} rolls' if order.who else 'Roll'} {heading(order)}")
    hand, pools = Hand(play.dice), (("dice", order.written),)
    for _ in range(order.times):
        total, written = hand.roll(order.pieces)
        if not order.against:
            play.emit(Rolled(order.who, total, written=written, stated=pools))
            continue
        theirs, their_written = hand.roll(order.against)
        verdict = _verdict(order, total - theirs)
        tone, label = _TONES.get(verdict, "mixed"), f"against {minus(theirs)}:"
        play.emit(Rolled(order.who, total, verdict, tone, label, written=written, stated=pools))
        if order.contested:
            other = _verdict(order, theirs - total)
            play.emit(Rolled(None, theirs, other, written=their_written, stated=pools))


def odds(order: BareDice) -> dict[str, Fraction]:
    """By verdict if there is something to beat, and otherwise by total."""
    if not order.against:
        return {str(total): chance for total, chance in spreads.spread(order.pieces).items()}
    chances = dict.fromkeys(_CONTEST if order.contested else ("failure", "success"), Fraction())
    for margin, chance in spreads.spread((*order.pieces, *order.against, Piece("−"))).items():
        chances[_verdict(order, margin)] += chance
    return chances


def explodes(order: BareDice) -> bool:
    pieces = (*order.pieces, *order.against)
    return any(one.does in EXPLODING for piece in pieces for one in piece.doings)
