"""Games that are written down: their files, their odds, and their life in a campaign."""

import re
import tomllib
from fractions import Fraction
from pathlib import Path

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st
from icepool import d, d6, d10, d20

from assistant import upkeep
from assistant.audience.view import Options
from assistant.campaigns import Failure
from assistant.exports import files
from assistant.imports import games
from grammar.games import catalogue, definition
from rules.core.refusal import Refusal
from tests.conftest import Seat

MANUAL = (Path(__file__).parent.parent / "docs/games.md").read_text("utf-8")
LEAST, FIVE_WAYS = re.findall(r"```toml\n(.*?)```", MANUAL, re.S)
MOVES = "".join(
    f'[moves."Try {name}"]\nroll = "{name}"\nstat = "Body"\nskill = "Climb"\n'
    for name in ("pool", "best", "percent", "check", "challenge")
)


@pytest.fixture
def table(tmp_path):
    opened = []

    def open_game(text, *lines):
        (file := tmp_path / "game.toml").write_text(text, "utf-8")
        opened.append(Seat(tmp_path / "saga.db", system=str(file), seed=1))
        if lines:
            opened[-1].say(*lines)
        return opened[-1]

    yield open_game
    for one in opened:
        one.close()


def exact(die):
    return {name: Fraction(ways, die.denominator()) for name, ways in die.items() if ways}


def odds(seat, line):
    found = seat.say(f"odds if {line}").odds
    return {name: chance for name in found if (chance := Fraction(found[name]))}


def beaten(score, first, second):
    return ("miss", "weak hit", "strong hit")[(score > first) + (score > second)]


def best(faces):
    top = max(faces)
    plain = "failure" if top < 4 else "partial" if top < 6 else "success"
    return "critical" if faces.count(6) > 1 else plain


@pytest.mark.parametrize(
    ("line", "oracle"),
    [
        (
            "Try pool with +1",
            (6 @ (d6 >= 5)).map(lambda n: ("failure", "partial", "success")[min(n, 2)]),
        ),
        ("Try best", d6.pool(3).expand().map(best, star=False)),
        (
            "Try percent with +20",
            d(100).map(lambda n: "extreme" if n <= 4 else "success" if n <= 22 else "failure"),
        ),
        (
            "Try check",
            d20.map(lambda n: "fumble" if n == 1 else "success" if n + 3 >= 12 else "failure"),
        ),
        (
            "Try check against Mott",
            icepool.map(
                lambda a, b: "fumble" if a == 1 else "success" if a + 3 >= b + 1 else "failure",
                d20,
                d20,
            ),
        ),
        (
            "Try check with advantage",
            d20.highest(2).map(
                lambda n: "fumble" if n == 1 else "success" if n >= 9 else "failure"
            ),
        ),
        ("Try challenge", icepool.map(beaten, d6 + 3, d10, d10)),
    ],
    ids=lambda one: one if isinstance(one, str) else "",
)
def test_each_way_to_roll_has_icepool_s_odds(table, line, oracle):
    seat = table(FIVE_WAYS + MOVES, "new pc Ash with Body 3, Climb 2", "new npc Mott with Body 1")
    assert odds(seat, f"Ash rolls {line}") == exact(oracle)


@pytest.mark.parametrize(("momentum", "adds"), [(2, 0), (2, 4), (-3, 0), (-6, 3)])
def test_ironsworn_has_icepool_s_odds(demo, momentum, adds):
    seat = demo("ironsworn")
    seat.say(f"Ines {'gains' if momentum > 2 else 'loses'} {abs(momentum - 2)} momentum")
    score = d6.map(lambda n: min(10, n * (n != -momentum) + 3 + adds))
    said = f"Ines rolls Face Danger with Edge, +{adds}"
    assert odds(seat, said) == exact(icepool.map(beaten, score, d10, d10))


@pytest.mark.parametrize("against", ["against 4", "against Billingsley"])
def test_fate_has_icepool_s_odds(demo, against):
    fate = 4 @ icepool.Die([-1, 0, 1])
    shifts = fate + 3 - (4 if "4" in against else fate + 2)
    names = ("failure", "tie", "success", "success", "success with style")
    oracle = shifts.map(lambda n: names[min(max(n, -1), 3) + 1])
    assert odds(demo("fate"), f"Ines rolls Overcome with Careful {against}") == exact(oracle)


def test_rolls_come_out_as_often_as_their_odds(table):
    seat = table(FIVE_WAYS + MOVES, "new pc Ash with Body 3, Climb 2")
    outcomes = [seat.say("Ash rolls Try best").rolls[0]["outcome"] for _ in range(200)]
    for name, chance in odds(seat, "Ash rolls Try best").items():
        assert outcomes.count(name) == pytest.approx(200 * chance, abs=20)


def test_a_pool_keeps_its_dice_through_a_correction(table):
    seat = table(FIVE_WAYS + MOVES, "new pc Ash with Body 3, Climb 2")
    faces = seat.say("Ash rolls Try pool").rolls[0]["faces"]["roll"]
    more = seat.say("actually with +2").rolls[0]["faces"]["roll"]
    assert (len(faces), len(more), more[:5]) == (5, 7, faces)


def test_stated_and_real_dice(table):
    seat = table(FIVE_WAYS + MOVES, "new pc Ash with Body 2, Climb 2", "new pc Bo")
    assert seat.say("/dice roll=1", "Ash rolls Try pool").rolls[0]["outcome"] == "partial"
    seat.say("/dice roll=5")
    assert "0 to 4, never 5" in seat.hear("Ash rolls Try pool").text
    assert seat.say("Ash rolls Try best, rolled 6 and 6").rolls[0]["outcome"] == "critical"
    assert seat.say("Bo rolls Try best").rolls[0]["dice"] == {"roll": "2d6kl1"}
    seat.say("set real dice to on")
    assert seat.hear("Ash rolls Try challenge").status == "asked"
    assert seat.say("4 5 6").rolls[0]["outcome"] == "weak hit"


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('stat = "Guile"', 'stat = "Guille"', 'moves."Slip Away".stat: .*Did you mean “guile”'),
        ("when =", "wehn =", 'moves."Slip Away".wehn: There is no such key. Did you mean “when”'),
        ("[tracks.", "[track.", "track: There is no such key. Did you mean “tracks”"),
        ("3 + Nerve", "3 + Nerv", "tracks.wounds.max: .*Did you mean “nerve”"),
        ("3 + Nerve", "3 Nerve", "tracks.wounds.max: .*cannot be read"),
        ("3 + Nerve", "d6", "No dice can be thrown here"),
        ("3 + Nerve", "__import__('os')", "tracks.wounds.max"),
        ("3 + Nerve", "(" * 30 + "1" + ")" * 30, "20 pairs of brackets"),
        ("3 + Nerve", "1 / 0", "divides by zero"),
        ("2d6 + stat", "5000d6", "limit is 1,000"),
        ('"7-9"', '"8-9"', "rolls.action.outcomes: .*leave out 7"),
        ('"7-9"', '"7-10"', "overlap"),
        ('"6-" = "miss", ', "", "can come to 6"),
        ('"10+"', '"high"', "is no band"),
        ('"Guile"]', '"Guile", "wounds"]', "names two things"),
        ("[rolls.action]", "[rolls.action", "line 7"),
        ('name = "Night Market"', "", "needs a name"),
        ("when =", 'outcomes.mis = "Ouch"\nwhen =', "Did you mean “miss”"),
        ("when =", 'effects = ["gian 1 wounds"]\nwhen =', "Did you mean “gain”"),
        ("when =", 'effects = ["gain 1 wuonds"]\nwhen =', "Did you mean “wounds”"),
        ("when =", "#" * 200_000 + "\nwhen =", "200,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_and_starts_nothing(table, tmp_path, old, new, told):
    with pytest.raises(Failure, match=f"(?i){told}"):
        table(LEAST.replace(old, new))
    assert not (tmp_path / "saga.db").exists()


ODD = st.sampled_from([0, -1, 10**12, True, "", "stat", "d6", "7+", [], [1], ["a"], {}, {"a": {}}])


@given(st.sampled_from(catalogue.shipped()), st.data())
def test_any_value_anywhere_is_read_or_refused(name, data):
    for _ in range(10):
        game = section = tomllib.loads(catalogue.text_of(name))
        key = data.draw(st.sampled_from(list(section)))
        while isinstance(section[key], dict) and section[key] and data.draw(st.integers(0, 4)):
            section = section[key]
            key = data.draw(st.sampled_from(list(section)))
        section[key] = data.draw(ODD)
        try:
            assert definition.read(game).name
        except Refusal as refusal:
            assert str(refusal).endswith((".", "?"))


def test_the_campaign_holds_its_game(table, tmp_path):
    table(LEAST, "new pc Ash with Nerve 2, Guile 1", "Ash takes 2 wounds").close()
    (tmp_path / "game.toml").unlink()
    exported = tmp_path / "saga.json"
    exported.write_text("".join(files.pieces(tmp_path / "saga.db", "json", Options())), "utf-8")
    upkeep.bring_in(exported, str(copy := tmp_path / "copy.db"), force=False)
    with Seat(copy) as seat:
        assert seat.say("/dice roll=6", "Ash rolls Slip Away").rolls[0]["outcome"] == "weak hit"
        assert seat.sheet("Ash")["wounds_left"] == 3
        assert seat.hear("/undo 4").status == "refused"
    assert "is sound" in upkeep.check(copy)


def test_a_changed_file_shows_what_differs_and_keeps_what_was_said(table):
    haggle = "new move Haggle: roll 2d6+Guile, 10+ bargain, 7-9 fair: take 1 wounds"
    table(LEAST, "new pc Ash with Nerve 2", "Ash takes 2 wounds", haggle).close()
    assert table(LEAST).news == []
    seat = table(LEAST.replace("3 + Nerve", "5 + Nerve") + "[resources.coin]\nstart = 4\n")
    assert [told.text for told in seat.news] == [
        "tracks.wounds.max: 3 + Nerve → 5 + Nerve",
        "Added resources.coin",
    ]
    seat.say("/dice roll=7", "Ash rolls Haggle")
    assert [seat.sheet("Ash")[key] for key in ("wounds_left", "coin_left")] == [4, 4]
    seat.say("/undo 2")
    assert seat.sheet("Ash")["wounds_max"] == 5 and "coin_left" not in seat.sheet("Ash")
    with pytest.raises(Failure, match="plays Night Market, not Day Market"):
        table(LEAST.replace("Night", "Day"))


def test_what_was_said_is_written_out_as_a_game(demo, table):
    seat = demo("freeform")
    seat.say(
        "Ines has STR 14, Luck -1",
        "everyone has a harm track with 6 boxes",
        "new move Lift: roll d20 under STR, when you lift something heavy",
    )
    text = "".join(files.pieces(seat.path, "game", Options()))
    anew = table(text, "new pc Bo with STR 5")
    assert anew.sheet("Bo")["harm_max"] == 6
    assert odds(anew, "Bo rolls Lift") == {"success": Fraction(1, 4), "failure": Fraction(3, 4)}


def test_a_file_s_words_stay_text(table):
    hostile = LEAST.replace("Night Market", r"<b>Night\u001b[31m</b>").replace(
        '"miss"', '"<i>miss"'
    )
    seat = table(hostile, "new pc Ash", "/dice roll=2", "Ash rolls Slip Away")
    page = "".join(files.pieces(seat.path, "html", Options()))
    assert "&lt;i&gt;miss" in page and not re.search("<b>Night|<i>miss|\x1b", page)


@pytest.mark.parametrize("name", catalogue.shipped())
def test_a_shipped_game_can_be_copied_and_played(name, tmp_path):
    upkeep.new_game(file := tmp_path / "mine.toml", name)
    assert games.find(str(file)).title == catalogue.find(name).title
    assert name in upkeep.games()
    with pytest.raises(Failure, match="exists"):
        upkeep.new_game(file, name)
