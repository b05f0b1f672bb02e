import re

import pytest

from assistant.audience.view import Options
from assistant.exports import files
from rules import systems
from rules.core.dice import Dice
from rules.core.edits import Create, HouseRule
from rules.core.house import GENRES
from rules.core.play import Play
from rules.core.state import State
from rules.notebook.world import Establish
from rules.solo.decks import decks, genre_decks
from rules.solo.inventing import RECIPES, Invent
from rules.solo.threads import ThreadMove
from tests.conftest import Seat

ADVENTURE = [
    "new pc Wren (she) with Melee 4, Deceit 2, Athletics 2, Willpower 5",
    "Wren has flaw Nosy 2 for Willpower",
    "opening situation",
    "is anyone watching? (likely)",
    "I sneak out the back",
    "new scene: The marsh",
    "start a 4-segment clock: the tide",
    "I swim across the channel",
    "tick the tide",
    "new scene: The wreck",
    "two weak smugglers with Melee 1",
]
AFTER = [
    "new scene: The hold",
    "what is in the chest?",
    "new scene: Home",
    "what now?",
    "random event",
]


def adventure(path):
    with Seat(path, seed=5, solo=True) as table:
        told = [table.say(line).text for line in ADVENTURE]
        while standing := [
            one.name for one in table.state.here() if "Smuggler" in one.name and not one.out
        ]:
            told.append(table.say(f"I stab {standing[0]}").text)
        told += [table.say(line).text for line in ["next"] * bool(table.state.stage.turns) + AFTER]
        return "\n".join(told), table.state


def test_an_adventure_in_which_the_enemies_act_for_themselves(tmp_path):
    told, state = adventure(tmp_path / "a.db")
    assert "Smuggler 2 attacks Wren" in told and "The fight is over" in told
    assert "Random event:" in told and "tension" in told
    assert (state.stage.scene, str(state.story.clocks[0]), len(state.story.threads)) == (
        5,
        "the tide 2/4",
        1,
    )
    assert told == adventure(tmp_path / "b.db")[0]


def test_no_suggestion_repeats_within_200_lines(demo):
    table, seen = demo(solo=True), []
    for _ in range(200):
        lines = table.say("Ines climbs the mast, got a total of 11").text.splitlines()
        seen += [line for line in lines if line.startswith("The catch")]
    assert len(set(seen)) == len(seen) == 200


def test_the_oracle_recalls_its_answer_for_a_scene(demo):
    table = demo()
    table.say("/dice oracle=1", "is the crate locked? (unlikely)")
    assert table.say("/dice oracle=100", "Is the crate locked? very unlikely").oracle["yes"]
    assert not table.say(
        "new scene: Later", "/dice oracle=100", "is the crate locked? (likely)"
    ).oracle["yes"]


def test_outside_solo_play_a_bare_question_only_offers_a_roll(demo):
    table = demo()
    assert table.say("is the crate locked?").oracle is None
    assert table.say("likely").oracle is not None


def test_a_sheet_is_looked_up_and_never_diced(demo):
    assert demo(solo=True).say("is Lucy hurt?").sheet["stress_left"] == 12


def test_a_debt_comes_due(demo):
    table = demo(solo=True)
    table.say("set Ines's AP to 0", "hard compel on Ines: Magpie", "she refuses")
    assert "debt collected" in table.say("Ines stabs Lucy").text


def test_word_tables_have_a_hundred_entries():
    assert (
        min(len(set(decks()[name])) for name in ("quality", "thing", "deed", "theme", "place"))
        >= 100
    )


def test_defeat_leads_on_to_another_scene(demo):
    table = demo(solo=True)
    table.say("Ines leaves the campaign", "Lucy punches Billingsley")
    assert "Defeat:" in table.say("Billingsley takes 99 damage").text
    table.say("new scene: The brig")
    assert not table.sheet("Billingsley")["out"]


def test_an_ally_comes_along_to_the_next_scene(demo):
    table = demo(solo=True)
    table.say("Lucy is an ally", "Lucy climbs the mast, hard", "new scene: The shore")
    assert table.sheet("Lucy")["present"]


def test_a_band_without_numbers_can_fight(demo):
    table = demo(solo=True)
    table.say("Three bog hounds burst out of the reeds!")
    assert table.sheet("Bog Hound 3")["skills"]["Melee"] == 1


def test_a_suggestion_suits_the_deed(demo):
    said = demo(solo=True).say("Ines charms Lucy, got a total of 11").text
    assert any(card.format(you="Ines Calloway") in said for card in decks()["talk complication"])


@pytest.mark.parametrize("genre", GENRES)
def test_a_hundred_inventions_of_a_kind_differ_and_are_whole(genre):
    system = systems.find("qd")
    play = Play(State(), Dice(7), "1.0")
    set_up = [HouseRule("setting", "genre", genre), HouseRule("setting", "solo", "on")]
    set_up += [Create("Wren", pc=True), Create("Pike"), ThreadMove("open", "find the bell")]
    for action in (*set_up, Establish("place", "The Crypt"), Establish("faction", "The Choir")):
        system.resolve(play, action)
    told = []
    for what in RECIPES:
        made = []
        for _ in range(100):
            system.resolve(play, Invent(what))
            made.append(play.state.story.invented)
        assert len({one.name if what == "name" else one for one in made}) == 100, what
        told += [one.text for one in made]
    whole = " ".join(told)
    assert "{" not in whole and not re.search(r"\b[Aa] [ai]", whole)
    assert all(name in whole for name in ("Pike", "the Crypt", "the Choir", "find the bell"))


def test_the_genre_is_asked_once_and_fits_people_and_their_weapons(demo):
    table = demo()
    assert "What kind of story" in table.say("give me a rumour").text
    assert "What kind of story" not in table.say("sci-fi", "give me a rumour").text
    own = genre_decks("science fiction")
    for _ in range(5):
        table.say("random npc")
        made = [*table.state.cast.values()][-1]
        assert made.notes[0].partition(";")[0] in own["job"]
        assert made.all_of("weapon")[0].name in own["melee"] + own["ranged"]


def test_an_invention_is_the_gm_s_until_it_is_kept_and_revealed(demo):
    table = demo()
    name = table.say("genre: western", "invent a faction").text.partition(":")[0]
    table.say("k")
    for gm in (False, True):
        assert (name in "".join(files.pieces(table.path, "md", Options(gm=gm)))) == gm
    assert name in table.say("list factions").text


@pytest.mark.parametrize(
    ("dice", "outcome", "after"),
    [
        ("4 4", "triumph", "closed"),
        ("4 5", "at a cost", "closed"),
        ("5 8", "setback", "major, progress 2 of 8"),
    ],
)
def test_a_closing_roll_follows_the_progress(demo, dice, outcome, after):
    table = demo(solo=True)
    table.say("Ines swears to find her brother", "advance the brother thread by 4")
    table.say("/dice closing={} closing_2={}".format(*dice.split()))
    assert table.say("try to finish the brother thread").rolls[0]["outcome"] == outcome
    assert str(table.state.story.threads[0]) == f"find her brother ({after})"


def test_the_world_acts_between_scenes_but_leaves_a_secret_clock_alone(demo):
    table = demo(solo=True)
    table.say("new faction: Tide Choir", "new clock: flood, 20", "secret: new clock: doom, 20")
    told = " ".join(table.say("new scene").text for _ in range(12))
    assert "Meanwhile: Tide Choir" in told
    assert [bool(clock.filled) for clock in table.state.story.clocks] == [True, False]


@pytest.fixture
def brawl(tmp_path):
    with Seat(tmp_path / "brawl.db", seed=3, solo=True) as table:
        table.say("new pc Wren (she) with Melee 3, Athletics 3, Willpower 40")
        table.say("new npc Bram (he) with Melee 3, 90 stress", "Bram is an ally")
        table.say("new scene: The yard", "two thugs with Melee 1, 90 stress")
        table.say("turn order: Wren, Bram, Thug 1, Thug 2")
        yield table


def rounds(table, count):
    return "\n".join(table.say("next").text for _ in range(count))


def test_an_ally_obeys_and_does_not_draw_every_blow(brawl):
    brawl.say("I punch Thug 2", "Bram, go for Thug 2")
    told = rounds(brawl, 8)
    assert "Bram attacks Thug 2" in told and "Bram attacks Thug 1" not in told
    assert "attacks Wren" in told and "attacks Bram" in told
    brawl.say("I tell Bram to stay back")
    assert "Bram attacks" not in rounds(brawl, 3)


def test_a_bonus_action_comes_before_the_enemies(brawl):
    reply = brawl.say("/dice d20=20 skill=18 against=1 awesomeness=4", "I punch Thug 1")
    assert reply.turn == "Wren" and len(reply.rolls) == 1


@pytest.mark.parametrize(
    ("lines", "over"),
    [
        (["I go home"], True),
        (["I leave the building"], True),
        (["I go to sleep"], True),
        (["/dice d20=20", "I run away"], True),
        (["/dice d20=1 skill=3", "I run away, difficulty 20"], False),
        (["I leave the knife on the floor"], False),
    ],
)
def test_leaving_ends_a_fight(brawl, lines, over):
    brawl.say(*lines)
    assert (brawl.state.stage.turns is None) == over
    assert brawl.sheet("Thug 1")["present"] != over


def test_an_outmatched_foe_gives_up(brawl):
    brawl.say("I tell Bram to stay back", "Thug 1 takes 999 damage")
    told = ""
    while brawl.state.stage.turns:
        told += rounds(brawl, 1)
    assert "Thug 2 is outmatched" in told and "The fight is over" in told


def test_a_solo_player_can_introduce_themselves(tmp_path):
    with Seat(tmp_path / "a.db", solo=True) as table:
        table.say("I'm Cora Vance (she), a marshal with Ranged 3")
        assert (table.sheet("Cora")["pc"], table.sheet("Cora")["notes"]) == (True, ["a marshal"])
