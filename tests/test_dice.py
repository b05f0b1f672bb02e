from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icepool import d

from grammar.amounts import dice
from rules.core import spreads
from rules.core.dice import Dice
from rules.core.refusal import Refusal
from rules.core.sums import Hand


class Scripted(Dice):
    def __init__(self, faces):
        super().__init__(0)
        self.faces = list(faces)

    def face(self, sides):
        return self.faces.pop(0)


def pieces(text):
    (roll,) = dice.parse(text)
    return roll.pieces


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("1d20ro1+5", [1, 1], 6),
        ("1d20r1", [1, 1, 7], 7),
        ("2d6rr<3", [2, 5, 1, 4], 9),
        ("2d6 reroll ones", [1, 5, 3], 8),
        ("2d10e10", [10, 4, 3], 17),
        ("2d6!>4kh2", [5, 3, 4], 9),
        ("2d6!!kh1", [6, 3, 4], 10),
        ("1d6!p", [6, 6, 3], 13),
        ("1d8+3 slashing + 2d6 sneak attack", [4, 1, 2], 10),
        ("1d8[fire] - 1d4 [cold]", [4, 1], 3),
        ("4d10>=7", [7, 6, 10, 1], 2),
        ("4d10t7f1", [7, 6, 10, 1], 1),
        ("4d10cs>7", [7, 6, 10, 1], 1),
        ("1d20+5 dis", [12, 3], 8),
        ("d20 + 1d4 with advantage", [2, 15, 1], 16),
        ("2d6 adv", [1, 2, 6, 5], 11),
        ("4d6+1 drop the lowest", [1, 2, 3, 4], 10),
        ("4d6d1", [1, 1, 3, 4], 8),
        ("4d6p1", [1, 1, 3, 4], 7),
        ("4d6ph1", [1, 1, 3, 4], 5),
        ("4d6k>2", [1, 2, 3, 4], 7),
        ("4d6kh3kl1", [1, 2, 3, 4], 2),
        ("3d6mi2ma5", [1, 3, 6], 10),
        ("d66", [5, 2], 52),
        ("4dF", [1, 2, 3, 3], 1),
        ("(1d4)d6", [2, 5, 6], 11),
        ("{d8, d6+1}kh1", [3, 5], 6),
        ("d% // 10 + 7 % 4", [58], 8),
    ],
)
def test_notation(text, faces, total):
    thrown = Scripted(faces)
    assert (Hand(thrown).roll(pieces(text))[0], thrown.faces) == (total, [])


def hit(face):
    return int(face >= 7)


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("4d6kh3+2", d(6).highest(4, 3) + 2),
        ("5d8dh2", d(8).lowest(5, 3)),
        ("6d10>=7", 6 @ d(10).map(hit)),
        ("4d10>=7f1", 4 @ d(10).map(lambda face: hit(face) - (face == 1))),
        ("5d10kh2>=7", d(10).map(hit).highest(5, 2)),
        ("2d6!", 2 @ d(6).explode(depth=spreads.DEPTH)),
        ("3d6!!kh1", d(6).explode(depth=spreads.DEPTH).highest(3, 1)),
        ("2d4!kh2", d(4).explode_to_pool(2, depth=spreads.DEPTH).highest(2).sum()),
        (
            "3d10!10>=7",
            d(10).explode_to_pool(3, depth=spreads.DEPTH).keep_outcomes([7, 8, 9, 10]).size(),
        ),
        ("2d6ro<3", 2 @ d(6).reroll([1, 2], depth=1)),
        ("2d6r1mi3", 2 @ d(6).reroll([1], depth="inf").clip(3, None)),
        ("(1d4)d6", d(4) @ d(6)),
        ("{d8, d6+1}kh1 - 4dF", icepool.highest(d(8), d(6) + 1) - 4 @ (d(3) - 2)),
        ("d66 // 2", (10 * d(6) + d(6)) // 2),
    ],
)
def test_odds_agree_with_icepool(text, die):
    assert spreads.spread(pieces(text)) == {n: die.probability(n) for n in die.outcomes()}


@pytest.mark.parametrize("text", ["3d4kl2", "3d4k>1dl1", "3d4mi2kh2>=3", "{2d4, d4}dh1"])
def test_odds_agree_with_rolling_every_way(text):
    totals = [
        Hand(Scripted(faces)).roll(pieces(text))[0] for faces in product(range(1, 5), repeat=3)
    ]
    assert spreads.spread(pieces(text)) == {n: Fraction(totals.count(n), 64) for n in totals}


PARTS = "1 2 6 20 d d6 dF d% d66 k kh l d p r ro ! !! e mi ma >= < cs t f"
PARTS += " + - * / % ( ) { } , x # vs adv [a] fire"


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PARTS.split(), " "]), max_size=7))
def test_any_text_is_rolled_within_its_odds_or_refused(parts):
    try:
        roll = dice.parse("2d6" + "".join(parts))[0]
        total, possible = Hand(Dice(1)).roll(roll.pieces)[0], spreads.spread(roll.pieces)
    except (Refusal, dice.Unreadable):
        return
    assert total in possible and sum(possible.values()) == 1


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("roll 2d6zz3", "2d6▸zz3"),
        ("Ines rolls 2d6 3", "2d6 ▸3"),
        ("roll d20+Luck", "▸Luck"),
        ("roll 2d6+", "to its end"),
        ("roll d6r<7", "never stop"),
        ("roll 900d100!>1", "the limit"),
        ("roll 101x d6", "1 to 100"),
        ("roll (999*999)d6", "the limit"),
        ("odds of 100d100kh50", "too many ways"),
        ("Lucy takes -3 damage", "minus sign"),
        ("Lucy takes 1e3 damage", "whole number"),
    ],
)
def test_what_cannot_be_read_whole_is_refused(demo, line, why):
    reply = demo().hear(line)
    assert reply.status == "refused" and why in reply.text


def totals(reply):
    return [roll["total"] for roll in reply.rolls]


def test_stats_saved_rolls_and_repeats(demo):
    table = demo()
    assert totals(table.say("Ines rolls 2d1+Deceit, (Perception)d1")) == [5, 3]
    assert totals(table.say("reroll that")) == [5, 3]
    table.say("roll 8d1", "call that fire ball", "save fire ball + 1 as inferno")
    assert totals(table.say("roll inferno")) == totals(table.say("again")) == [9]
    assert totals(table.say("roll 3# fire ball + 2")) == [10] * 3
    assert [roll["outcome"] for roll in table.say("roll 3d1 vs 2d1").rolls] == ["won", "lost"]
    assert table.say("odds of 2 or more on 2d2>=2").odds == {"failure": "3/4", "success": "1/4"}
    assert table.say("Lucy takes 1 000 damage").actions[0]["amount"] == 1000
