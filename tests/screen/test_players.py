import re

import pytest

from assistant import upkeep
from tests.conftest import VAGUE, Seat

pytestmark = pytest.mark.usefixtures("unhurried")


@pytest.fixture
def table(demo):
    table = demo()
    table.say("Lucy and the deckhands watch the party.")
    table.heard = []
    table.overhear = lambda lines: table.heard.extend(map(str, lines))
    return table


@pytest.fixture
def ines(table, phones):
    return phones(table).sit(table, "Ines")


@pytest.fixture
def bill(table, phones):
    return phones(table).sit(table, "Billingsley")


def last_deed(table):
    return table.state.talk.deeds[0].action


def test_nobody_plays_until_the_gm_confirms_them(table, phones):
    phone = phones(table)
    phone.post("claim", character="2")
    assert table.requests == ["someone asks to play Ines Calloway"]
    assert "wait for the GM" in phone.say("I punch Lucy") and not table.state.talk.deeds
    table.say("/accept")
    phone.say("I punch Lucy")
    assert last_deed(table).actor.name == "Ines Calloway"
    assert "Ines Calloway: I punch Lucy" in table.heard
    assert "Your sheet · Ines Calloway" in phone.page()


def test_each_speaker_has_their_own_pronouns(table, ines, bill):
    table.say("Lucy takes 1 damage")
    ines.say("I punch Deckhand 1")
    bill.say("I punch Deckhand 2")
    ines.say("I kick him")
    assert [who.name for who in last_deed(table).people()] == ["Ines Calloway", "Deckhand 1"]
    assert table.say("she takes 1 damage").actions[0]["target"] == "Ugly Lucy"
    assert "is sound" in upkeep.check(table.path)


def test_each_speaker_has_their_own_open_question(table, ines, bill):
    assert table.hear("the deckhand takes 2 damage").status == "asked"
    assert "Which" in ines.say("I punch the deckhand")
    bill.say("I punch Lucy")
    ines.say(reply="2")
    assert [who.name for who in last_deed(table).people()] == ["Ines Calloway", "Deckhand 2"]
    assert table.say("1").actions[0]["target"] == "Deckhand 1"


@pytest.mark.parametrize(
    "line",
    [
        *("I take 2 damage", "I gain 3 AP", "Lucy takes 5 damage", "Billingsley punches Lucy"),
        *("set my Melee to 5", "scratch that", "turn on real dice", "new scene: the bank"),
        *("I punch Lucy, +9", "I punch Lucy and got a total of 30", "we roll Athletics"),
        *("Lucy: I give up", "Lucy weeps and hands over the crate.", "new npc Bob", "reroll that"),
        *("I shoot Billingsley", "I defend against Lucy", "Then Lucy hands me the astrolabe"),
        *("secret: I poison the tea", "I punch Rusk", "is the crate open? (likely)"),
    ],
)
def test_anything_else_waits_for_the_gm(table, ines, line):
    ines.say("I punch Deckhand 1")
    before = table.state
    assert "Sent to the GM" in ines.say(line)
    assert table.state == before and line in table.requests[0]
    table.say("/drop")
    assert table.state == before and not table.requests and "turned that down" in ines.page()


def test_an_accepted_request_is_played_as_its_speaker(table, ines):
    table.say("I am Billingsley")
    ines.say("I take 2 damage")
    ines.say("I punch Rusk")
    table.say("/accept")
    assert table.sheet("Ines")["stress_left"] == 9
    assert table.hear("/accept").status == "asked"
    assert table.say("new").actions[0]["actor"] == "Ines Calloway"


def test_a_late_undo_does_not_fall_on_another_line(table, ines):
    ines.say("I punch Lucy")
    ines.say("scratch that")
    table.say("Lucy takes 1 damage")
    before = table.state
    assert table.hear("/accept").status == "refused" and table.state == before


@pytest.mark.parametrize(
    "line", ["/undo", "/export x.html", "/screen off", "pause the screen", "search astrolabe"]
)
def test_commands_and_searches_are_out_of_reach(table, ines, line, tmp_path):
    before = table.state
    assert "the GM's" in ines.say(line)
    assert table.state == before and not table.requests and not (tmp_path / "x.html").exists()
    assert "paused" not in ines.page()


def test_other_questions_are_shown_to_the_gm_and_not_looked_up(table, ines):
    table.say("secret: Lucy said the key is under the mat")
    assert "mat" not in ines.say("what did Lucy say about the key?")
    assert "Ines Calloway asks: what did Lucy say about the key?" in table.heard
    assert "mat" in table.say("what did Lucy say about the key?").text


def test_a_whisper_to_the_gm_stays_off_the_screen(table, ines):
    ines.say("I whisper to the GM: I am the thief")
    table.say("/accept")
    assert "thief" not in ines.page() and "thief" in table.say("/log").text


def test_done_ends_a_player_s_own_turn(table, ines):
    table.say("turn order: Ines, Lucy")
    ines.say("done")
    assert table.say("/status").turn == "Ugly Lucy"


def test_the_gm_can_ask_to_approve_every_line(table, ines):
    table.say("/screen approve on")
    ines.say("I punch Lucy")
    assert not table.state.talk.deeds
    assert table.say("/accept").rolls[0]["who"] == "Ines Calloway"


def test_offers_are_buttons_for_their_owner_alone(table, ines, bill):
    table.say("/dice d20=12 skill=5 against=5", "Billingsley punches Lucy")
    offer = re.search(r'name="offer" value="([^"]+)">buy it off', bill.page())[1]
    assert 'name="offer"' not in ines.page()
    assert "no longer open" in ines.say(offer=offer)
    bill.say(offer=offer)
    assert "no longer open" in bill.say(offer=offer)
    assert table.sheet("Billingsley")["ap"] == 2


def test_a_suggestion_taken_late_takes_back_nobody_elses_line(torn, phones):
    bill = phones(torn).sit(torn, "Billingsley")
    assert torn.hear(VAGUE).suggestions
    bill.say("roll d20")
    assert torn.say("a").rolls[0]["who"] == "Ines Calloway"
    assert bill.page().count(f">{VAGUE}</p>") == 1
    assert "Billingsley rolls d20" in bill.page()
    assert "is sound" in upkeep.check(torn.path)


def test_a_player_takes_a_suggestion_of_their_own(torn, phones):
    ines = phones(torn).sit(torn, "Ines")
    assert "Athletics" in ines.say("I do my thing with the porthole") and not torn.suggested
    ines.say(reply="b")
    assert last_deed(torn).skill == "Athletics" and not torn.state.house.phrasings


def test_a_hidden_line_does_not_come_back_as_a_suggestion(torn, phones):
    ines = phones(torn).sit(torn, "Ines")
    ines.say("I do my thing with the porthole")
    torn.say("that was secret")
    ines.say(reply="b")
    assert "porthole" not in ines.page() and "porthole" in torn.say("/log").text


def test_that_was_secret_reaches_the_gm_s_own_line_past_a_player_s(table, ines):
    table.say("Lucy is the traitor.")
    ines.say("I whistle a tune")
    assert "traitor" in table.say("that was secret").text
    assert "traitor" not in ines.page()


def test_a_correction_that_crosses_a_player_s_roll_asks_which(table, ines):
    table.say("Billingsley punches Lucy")
    ines.say("I punch Deckhand 1")
    before, reply = table.state, table.hear("actually +2")
    assert table.state == before and len(reply.suggestions) == 2
    assert table.say("b").rolls[0]["who"] == "Mr. Billingsley"
    table.say("Rain falls.")
    ines.say("I punch Lucy")
    assert table.say("actually +2").rolls[0]["who"] == "Ines Calloway"


def test_a_request_does_not_fall_on_someone_else_or_buy_twice(table, ines):
    table.say("new npc Bob")
    ines.say("Bob takes 3 damage")
    table.say("/undo", "new npc Carl", "/screen approve on")
    assert table.hear("/accept").status == "refused"
    table.say("/drop", "/dice d20=10 skill=4", "Ines rolls Athletics")
    for _ in range(2):
        ines.say("1")
    assert [table.hear("/accept").status for _ in range(2)] == ["done", "refused"]
    assert table.sheet("Ines")["ap"] == 2


def test_an_unanswered_line_is_kept_when_a_request_follows(table, ines):
    ines.say("I kick the deckhand")
    ines.say("I take 1 damage")
    assert "I kick the deckhand" in ines.page()


def test_an_npc_s_traits_are_unknown_until_they_are_played(table, ines):
    table.say("Lucy has merit Trained Assassin 3 for Melee")
    assert "Ugly Lucy" in ines.preview("I punch Lucy")["reading"]
    ines.say("what are my odds of punching Lucy?")
    assert "Assassin" not in "".join(ines.received)
    assert "Assassin" in table.preview("Ines punches Lucy").reading


def test_a_line_sent_twice_is_played_once(table, ines):
    for _ in range(2):
        ines.say("I punch Lucy", id="once")
    assert len(table.state.talk.deeds) == 1


def test_an_enemy_s_state_is_a_word(table, ines):
    table.say("Lucy takes 10 damage")
    assert "badly hurt" in ines.page() and "badly hurt" in ines.say("show Lucy")
    assert "2/12" in table.say("/status").text and not re.search(r"\b2/12", "".join(ines.received))


def test_someone_made_ahead_is_unknown_until_played(table, ines):
    table.say("new npc Guard Captain Orlovsky", "The guard yawns.")
    ines.say("I punch the guard")
    ines.preview("I wave to Orl")
    assert "Orlovsky" not in ines.page() + "".join(ines.received)
    assert "Orlovsky" in table.say("/status").text
    table.say("Orlovsky strides in.")
    assert "Guard Captain Orlovsky" in ines.page()
    assert ines.preview("I wave to Orl")["completions"] == [["Orlovsky", 3]]


def test_a_pause_holds_the_page_and_the_players_lines(table, ines):
    table.say("The lamp gutters.", "pause the screen", "A kraken rises.", "Ines takes 3 damage")
    assert "Sent to the GM" in ines.say("I punch Lucy")
    ines.say("show me")
    assert "gutters" in ines.page() and not re.search("kraken|8/11", "".join(ines.received))
    table.say("resume the screen")
    assert "kraken" in ines.page() and "8/11" in ines.page()


def test_a_paused_page_does_not_keep_a_secret(table, ines):
    table.say("Lucy is the duchess.", "pause the screen")
    assert "duchess" in ines.page()
    table.say("that was secret")
    assert "duchess" not in ines.page() and "duchess" in table.say("/log").text


def test_seats_outlast_a_restart_and_a_new_key_but_not_removal(table, ines):
    url = table.say("/screen").url
    table.close()
    with Seat(table.path) as again:
        assert again.say("show the players' screen").url == url and "Your sheet" in ines.page()
        ines.client.base_url = again.say("/screen key").url
        assert "Your sheet" in ines.page()
        again.say("remove Ines from the screen")
        assert "Pick your character" in ines.say("I punch Lucy")


def test_another_terminal_s_lines_reach_the_page(table, ines):
    with ines.watching() as events, Seat(table.path) as other:
        next(events)
        other.say("A horn sounds.")
        assert any("A horn sounds." in parts.get("story", "") for parts in events)


@pytest.mark.parametrize("system", ["moves", "draws", "nodice", "ironsworn", "fate", "freeform"])
def test_every_game_has_a_page_and_a_seat(demo, phones, system):
    table = demo(system)
    phone = phones(table).sit(table, table.state.party()[0].name)
    for line in table.system.demo.suggestions:
        table.hear(line)
    phone.say('"Good evening," I say.')
    assert "Your sheet" in phone.page() and "Good evening" in phone.page()
