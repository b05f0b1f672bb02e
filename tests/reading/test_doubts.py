"""What a table does with a line of which it is unsure. A stand-in model gives the doubts."""

import pytest

from assistant import upkeep
from tests.conftest import VAGUE, Seat


def skills(reply):
    return [reading[0]["skill"] for reading in reply.suggestions]


def test_a_doubt_changes_nothing_and_suggests_two_readings(torn):
    cast, reply = torn.state.cast, torn.hear(VAGUE)
    assert (reply.status, reply.rolls, torn.state.cast) == ("noted", [], cast)
    assert skills(reply) == ["Deceit", "Athletics"]
    assert torn.history(1) == [VAGUE]


def test_the_preview_and_read_show_the_same(torn):
    assert skills(torn.hear(f"/read {VAGUE}")) == ["Deceit", "Athletics"]
    assert "(2) Ines Calloway rolls · Athletics" in torn.preview(VAGUE).reading


@pytest.mark.parametrize(
    ("key", "skill"), [("1", "Deceit"), ("2", "Athletics"), ("b", "Athletics"), ("r", "Deceit")]
)
def test_one_key_plays_the_line_itself(torn, key, skill):
    reply = torn.say(VAGUE, key)
    assert (reply.actions[0]["skill"], len(reply.rolls)) == (skill, 1)
    assert torn.say("/undo").text == f"Undone: {VAGUE}"
    assert VAGUE not in torn.say("/undo").text


def test_digits_stay_with_open_offers(torn):
    torn.say("/dice d20=10 skill=10", "have Ines roll Perception")
    assert "(a) Ines" in torn.hear(VAGUE).text
    assert torn.say("1").actions[0]["kind"] == "choice"


def test_typing_on_leaves_it_as_narration(torn):
    torn.say(VAGUE, "roll 1d6")
    assert torn.history(2) == [VAGUE, "roll 1d6"]
    assert torn.hear("b").rolls == []


def test_a_suggestion_outlives_a_restart(torn):
    torn.say(VAGUE)
    with Seat(torn.path) as again:
        assert again.say("2").actions[0]["skill"] == "Athletics"


def test_a_choice_is_remembered_for_anyone_until_it_is_forgotten(torn):
    torn.say(VAGUE, "2")
    reply = torn.say("Billingsley does his thing with a porthole!")
    assert (reply.actions[0]["actor"], reply.actions[0]["skill"]) == (
        "Mr. Billingsley",
        "Athletics",
    )
    assert torn.say("forget phrasings", VAGUE).suggestions


def test_so_is_narration(torn):
    reply = torn.say(VAGUE, "n", VAGUE)
    assert (reply.status, reply.suggestions, torn.history(2)) == ("noted", [], [VAGUE, VAGUE])


def test_so_is_a_correction(torn):
    torn.say(VAGUE, "1")
    torn.model.chances, believed = {"correct": 1}, torn.model.chances
    torn.say("no, use Knowledge")
    torn.model.chances = believed
    assert torn.say(VAGUE).actions[0]["skill"] == "Knowledge"


def test_what_was_learned_since_outlives_a_line_that_is_scratched(torn):
    torn.say(VAGUE, "2", "Ines does her other thing with the hatch", "n", "scratch that")
    assert "is sound" in upkeep.check(torn.path)


def test_a_secret_roll_stays_secret(torn):
    assert torn.say(f"{VAGUE}, behind the screen", "a").secret


def test_real_dice_are_thrown_for_the_reading_that_was_taken(torn):
    torn.say("set real dice to on", VAGUE)
    assert torn.hear("2").status == "asked"
    assert torn.say("r").actions[0]["skill"] == "Athletics"


def test_bold_acts_on_whatever_the_rules_read(torn):
    torn.model.chances = {"note": 1}
    line = "Ines climbs the mast, or so the story goes in port"
    assert torn.hear(f"/read {line}").status == "noted"
    assert torn.say("set reading to bold", line).rolls


def test_careful_doubts_what_normal_does(torn):
    torn.model.chances = {"steal.lock": 0.93, "body.break": 0.07}
    assert torn.hear(f"/read {VAGUE}").status == "done"
    assert torn.say("set reading to careful", VAGUE).suggestions


def test_an_order_that_is_not_understood_stays_out_of_the_story(torn):
    torn.model.chances, before = {"edit": 1}, torn.history(1)
    reply = torn.hear("make Lucy a tad beefier somehow")
    assert (reply.status, torn.history(1)) == ("refused", before)
    assert "Ugly Lucy" in reply.text


def test_one_that_is_nearly_understood_is_a_key_away(torn):
    torn.model.chances = {"scene": 1}
    assert torn.hear("high time we drew a veil over all this, I fancy").status == "refused"
    assert torn.say("1").actions[0]["kind"] == "scene"


def test_scratch_that_takes_back_a_deed_that_was_only_noted(torn):
    torn.say("Lucy takes 3 damage", VAGUE)
    assert VAGUE in torn.say("scratch that").text
    assert torn.sheet("Lucy")["stress_left"] == 9


def test_a_correction_of_a_doubted_deed_leaves_the_roll_before_it_alone(torn):
    torn.say("Billingsley rolls Charm", VAGUE)
    before, reply = torn.state, torn.hear("actually +2")
    assert (reply.status, torn.state) == ("refused", before)
    assert torn.say("a").actions[0]["modifier"] == 2
    assert torn.state.talk.deeds[0].action.actor.name == "Ines Calloway"
