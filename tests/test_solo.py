from rules.solo.decks import decks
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
        "the tide 1/4",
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
