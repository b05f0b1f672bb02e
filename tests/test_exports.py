import time

import pytest

from assistant.audience.view import Options, local_date
from assistant.exports import files

FORMS = list(files.WRITERS)
HOSTILE = "<script>x</script> [/quote][b]y **z** [[w]] | -> => ```q \x1b[31mred"


def export(table, form, **options):
    return "".join(files.pieces(table.path, form, Options(**options)))


@pytest.mark.parametrize("form", FORMS)
def test_secrets_reach_only_the_gm(demo, form):
    table = demo()
    table.say(
        "secret: the butler did it",
        "secret: new npc Moriarty with Deceit 4",
        "Moriarty takes 1 damage",
    )
    table.say(
        "note on Ines: is an heiress",
        "roll initiative",
        "next",
        "end scene",
        "Lucy has merit Ironjaw 2 for Charm",
    )
    for secret in ("butler", "Moriarty", "heiress", "Ironjaw"):
        assert secret not in export(table, form)
        assert secret not in table.say("recap").text
        assert secret in export(table, form, gm=True)


@pytest.mark.parametrize(
    ("lines", "secret"),
    [
        (["roll initiative", "rename Zorvath to Pell"], "Zorvath"),
        (["call this session Zorvath strikes", "start a 4-segment clock: zorvath"], "orvath"),
        (["Billingsley punches Lucy", "no, that was Zorvath"], "punches"),
        (["add Zorvath's ring to Ines's gear"], "Zorvath"),
        (["Rain falls on the docks.", 'fix "Rain" to "Zorvath"'], "Zorvath"),
        (["secret: Ines rolls Perception against 13", "Lucy waves."], "add Light Fingers"),
        (["secret: Ines rolls Occult against 13", "same for Billingsley"], "difficulty"),
        (["note on the deckhand: is a mole", "Lucy waves."], "mole"),
        (["note on the deckhand: is a mole", "no"], "mole"),
        (["note on Nobody: is a mole"], "mole"),
        (["Secret - there is a mole"], "mole"),
        (["(secret) there is a mole"], "mole"),
        (["secret：there is a mole"], "mole"),
        (["Lucy grins. secret: there is a mole"], "mole"),
        (["There is a mole here.", "that was secret"], "mole"),
        (["Ines rolls Occult against 13", "make that secret", "actually +2"], "against 13"),
        (["Secretly, there is a mole."], "mole"),
        (["There is a mole here.", "Lucy waves.", "line {line} is secret"], "mole"),
        (["new pc", "secret: Quill"], "Quill"),
    ],
)
def test_a_secret_has_no_back_door(demo, lines, secret):
    table = demo()
    table.say("secret: new npc Zorvath")
    first = len(table.history(1000)) + 1
    replies = [table.hear(line.format(line=first)) for line in lines]
    assert "refused" not in [reply.status for reply in replies]
    for form in ("txt", "lonelog", "sheets"):
        assert secret not in export(table, form)
    assert secret not in table.say("/recap").text
    for_the_gm = [export(table, form, gm=True) for form in ("txt", "sheets", "world")]
    assert secret in "".join([*for_the_gm, *(reply.text for reply in replies if reply.secret)])


def test_an_entrance_can_be_made_public(demo):
    table = demo()
    table.say("secret: new npc Zorvath", "Zorvath rises from the deep.", "reveal Zorvath")
    assert "rises" not in export(table, "txt") and "rises" in export(table, "txt", gm=True)
    table.say("that was public")
    assert "rises" in export(table, "txt")


def test_an_everyday_word_of_a_hidden_name_hides_nothing(demo):
    table = demo()
    table.say("secret: new npc The Fog Beast", "The fog thickens.", "The fog beast stirs.")
    assert "thickens" in export(table, "txt") and "stirs" not in export(table, "txt")
    assert "stirs" in export(table, "txt", gm=True)


@pytest.mark.parametrize(
    ("form", "live"),
    [
        ("md", ["<script>", "**z**", "[[w]]", "```q"]),
        ("html", ["<script>"]),
        ("bbcode", ["[/quote][b]y"]),
        ("lonelog", [" | ->", "-> =>", "[[w]]", "```q"]),
        ("txt", []),
    ],
)
def test_typed_text_stays_text(demo, form, live):
    table = demo()
    table.say(
        f"# {HOSTILE}",
        f"new scene: {HOSTILE}",
        f"new thread: {HOSTILE}",
        "/dice d20=9",
        f"oracle: {HOSTILE}",
    )
    text = export(table, form)
    assert "red" in text
    assert [mark for mark in [*live, "\x1b"] if mark in text] == []


@pytest.mark.parametrize("form", ["md", "txt", "bbcode", "html"])
def test_undone_lines_are_left_out_and_corrected_ones_corrected(demo, form):
    table = demo()
    table.say("A gull lands.", "/undo", "Ines shoots Lucy", "no, that was Deckhand 2")
    text = export(table, form)
    assert "gull" not in text and "shoots Lucy" not in text
    assert "Ines Calloway attacks Deckhand 2" in text


def test_lonelog_tells_a_roll_and_then_its_retcon(demo):
    table = demo()
    table.say("/dice d20=20 skill=6", "Ines climbs the mast, difficulty 10", "make it hard")
    text = export(table, "lonelog")
    before, after = text.split("(retcon: make it hard)")
    assert "d: Athletics 1d20[20]+2d6[6]-10=16 -> Success" in before
    assert "d: Athletics 1d20[20]+2d6[6]-15=11 -> Complication" in after


def test_one_session_without_mechanics(demo):
    table = demo()
    table.say("Ines shoots Lucy", "new session", "Dawn comes.", "Billingsley punches Lucy")
    text = export(table, "txt", session=2, mechanics=False)
    assert "Dawn comes." in text and "Billingsley punches Lucy" in text
    assert "Ines" not in text and "d20" not in text


def test_an_enemys_tracks_stay_out_of_the_players_copy(demo):
    table = demo()
    table.say("Lucy takes 3 damage")
    assert "Ugly Lucy takes 3\n" in export(table, "txt")
    assert "12 → 9" in export(table, "txt", gm=True)


def test_no_file_is_overwritten_unless_told(demo, tmp_path):
    table, file = demo(), tmp_path / "night.html"
    file.write_text("mine")
    assert table.hear(f'/export "{file}"').status == "refused" and file.read_text() == "mine"
    table.say(f'/export "{file}" --force')
    assert file.read_text("utf-8").startswith("<!doctype html>")


def test_a_hidden_npc_rolls_no_initiative(demo):
    table = demo()
    order = table.say("secret: new npc Lurker with Melee 2", "roll initiative").text
    assert "Lucy" in order and "Lurker" in table.say("/status").text
    assert "Lurker" not in order


def test_a_format_can_be_named_in_full_at_the_prompt(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    demo().say("/export Markdown")
    assert len(list(tmp_path.glob("*.md"))) == 1


@pytest.mark.parametrize(
    ("lines", "written"),
    [
        (["Lucy takes 30 damage", "Lucy heals fully"], "[N:Ugly Lucy|-out]"),
        (['Ines: Bring me the "idol" before dawn'], '"Bring me the “idol” before dawn"'),
        (["new thread: the idol", "progress on the idol"], "|Open]\n(note: progress 1)"),
        (
            ["Lucy takes 1 damage", "rename Lucy to Madame Noir"],
            "[N:Ugly Lucy|now called Madame Noir]",
        ),
        (["new scene: The *real* vault"], "*The ∗real∗ vault*"),
    ],
)
def test_lonelog_as_its_parsers_read_it(demo, lines, written):
    table = demo()
    table.say(*lines)
    assert written in export(table, "lonelog")


def test_markdown_leaves_an_address_whole(demo):
    table = demo()
    table.say("# The *map* is at https://example.org/a_b#c.")
    assert r"\*map\* is at <https://example.org/a_b#c>." in export(table, "md")


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs Unix time zones")
def test_a_session_is_dated_where_it_is_played(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setenv("TZ", "PST8")
        time.tzset()
        dated = local_date("2026-03-02T04:00:00+00:00")
    time.tzset()
    assert dated == "2026-03-01"
