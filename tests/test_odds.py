from collections import Counter
from fractions import Fraction

import pytest
from icepool import d

from rules.solo.oracle import YES_IN_100, answer

BANDS = {
    "epic fail": (-99, 1),
    "failure": (2, 7),
    "narrow failure": (8, 9),
    "complication": (10, 13),
    "success": (14, 19),
    "awesome": (20, 99),
}


@pytest.mark.parametrize(
    ("line", "total"),
    [
        ("Billingsley punches Lucy", d(20) + 3 @ d(6) - 2 @ d(6)),
        (
            "Billingsley punches Lucy with Brash Man of Action, -2",
            d(20) + 3 @ d(6) + 3 @ d(2) - 2 @ d(6) - 2,
        ),
        ("Ines rolls Deceit against 15 despite Magpie", d(20) + 3 @ d(6) - 3 @ d(2) - 15),
        ("Lucy kicks Ines", d(20) - 2 @ d(6)),
    ],
)
def test_odds_agree_with_icepool(demo, line, total):
    odds = demo().say(f"what are the odds if {line}?").odds
    for outcome, (low, high) in BANDS.items():
        ways = sum(count for value, count in total.items() if low <= value <= high)
        assert Fraction(odds[outcome]) == Fraction(ways, total.denominator())


@pytest.mark.parametrize(
    ("likelihood", "yeses"), list(zip(YES_IN_100, (10, 25, 50, 75, 90), strict=True))
)
def test_the_oracle_says_yes_at_its_stated_rate(likelihood, yeses):
    answers = Counter(answer(face, YES_IN_100[likelihood]) for face in range(1, 101))
    assert answers["yes"] + answers["yes, and"] + answers["yes, but"] == yeses
    assert answers["yes, and"] == answers["yes, but"] == yeses // 5
    assert answers["no, and"] == answers["no, but"] == (100 - yeses) // 5


@pytest.mark.parametrize(
    ("line", "total"),
    [
        ("roll 4d1kh3 + 2 for the tide", 5),
        ("(2d1 + 1) * 3", 9),
        ("roll 7d1 / 2", 3),
        ("roll 3d1dl1 - 5", -3),
    ],
)
def test_bare_dice(demo, line, total):
    assert demo().say(line).rolls[0]["total"] == total
