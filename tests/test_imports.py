from pathlib import Path

import pytest

from assistant import upkeep
from assistant.audience.view import Options
from assistant.campaigns import Failure
from assistant.exports import files
from assistant.imports import tables as table_files
from rules import systems
from tests.conftest import Seat


def bring(table, folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return table.hear(f'/import "{folder / name}"')


@pytest.mark.parametrize("system", systems.names())
def test_sheets_travel_between_campaigns(demo, tmp_path, system):
    table = demo(system)
    table.say(*table.system.examples["points"], *table.system.examples["characters"])
    with Seat(tmp_path / "other.db", system=system) as other:
        text = "".join(files.pieces(table.path, "sheets", Options(gm=True)))
        assert bring(other, tmp_path, "party.toml", text).status == "done"
        for one in table.state.cast.values():
            assert other.sheet(one.name) == table.sheet(one.name) | {"effects": []}


def test_a_sheet_as_people_type_it(demo, tmp_path):
    table = demo()
    text = (
        "[Character]\r\nName = “Zoë”\r\nPC: Yes\r\n[character.Skills]\r\nmelee = 3\r\n"
        '[[Character.Merits]]\r\nname = Bold\r\nvalue = "2"\r\napplies = melee, charm\r\n'
    )
    assert bring(table, tmp_path, "zoe.toml", text, "utf-16").status == "done"
    assert table.sheet("Zoe")["merits"] == {"Bold": {"value": 2, "applies": ["Melee", "Charm"]}}


def test_a_bad_sheet_names_its_place_and_imports_nothing(demo, tmp_path):
    table = demo()
    before = table.state
    reply = bring(
        table,
        tmp_path,
        "two.toml",
        '[[character]]\nname = "A"\n[[character]]\nname = "B"\n[character.numbers]\nMele = 2\n',
    )
    assert "two.toml: character 2 (B)" in reply.text and "Did you mean Melee?" in reply.text
    assert table.state == before


@pytest.mark.parametrize(
    ("text", "dice", "rows"),
    [
        ("| d6 | Sky |\n|---|---|\n| 1–4 | clear |\n| 5+ | rain |", "1d6", [(1, 4), (5, 10_000)]),
        ("clear\n\nrain, heavy\nfog", "1d3", [(1, 1), (2, 2), (3, 3)]),
        ("Sky,d6\nclear,1-4\nrain,5-6", "1d6", [(1, 4), (5, 6)]),
        ("1. clear\n2. rain", "1d2", [(1, 1), (2, 2)]),
        ("Weather\nd100;Result\n01-50;clear\n51-00;rain\n;", "1d100", [(1, 50), (51, 100)]),
        ('2-6,"clear, cold"\n7-12,rain', "2d6", [(2, 6), (7, 12)]),
        ("| 2d6 | x |\n|-|-|\n| 6- | a |\n| 7-9 | b |", "2d6", [(0, 6), (7, 9)]),
        ("2d6\n6- miss\n7-9 weak\n10+ hit", "2d6", [(0, 6), (7, 9), (10, 10_000)]),
        ("1- clear\n2- rain", "1d2", [(1, 1), (2, 2)]),
        ("3 rats\n2 goblins\n10 coins\nA dragon", "1d4", [(1, 1), (2, 2), (3, 3), (4, 4)]),
        ("|d3|x|d3|x|\n|-|-|-|-|\n|1|a|3|c|\n|2|b|||", "1d3", [(1, 1), (2, 2), (3, 3)]),
        ("d10,x\n1-9,a\n0,b", "1d10", [(1, 9), (10, 10)]),
        ("d6,x\n2-Jan,a\n03-Apr,b\n6-May,c", "1d6", [(1, 2), (3, 4), (5, 6)]),
        ("d66\tSky\n11-36\tclear\n41-66\train", "d66", [(11, 36), (41, 66)]),
    ],
)
def test_tables_in_every_form(text, dice, rows):
    [table] = table_files.read(text, Path("weather")).drafts
    assert (table.dice, [(row.low, row.high) for row in table.rows]) == (dice, rows)


def test_gaps_overlaps_and_loops_are_named(demo, tmp_path):
    text = "# A\n| d6 | x |\n|-|-|\n| 1-3 | [[B]] |\n| 3-4 | b |\n# B\n- roll on A\n- café"
    said = bring(demo(), tmp_path, "t.md", text, "cp1252").text
    assert "gap at 5–6" in said and "overlap at 3" in said and "A → B → A" in said


def test_entries_nest_dice_and_tables(demo, tmp_path):
    table = demo()
    bring(table, tmp_path, "t.md", "# Loot\n- 3d1 coins in a [Box]\n# Box\n- tin")
    assert "3 (3d1) coins in a tin" in table.say("roll on loot").text


def test_a_pack_adds_abilities_or_names_its_fault(demo, tmp_path):
    table, pack = (
        demo("nodice"),
        '[abilities.Frost]\nattribute = "Reason"\ntag = "Effect"\ndamage = 2\n',
    )
    assert (
        "abilities.Frost.tag"
        in bring(table, tmp_path, "p.toml", pack.replace("Effect", "Efect")).text
    )
    bring(table, tmp_path, "p.toml", pack)
    table.say("Ines buys Frost")
    assert table.sheet("Ines")["abilities"].endswith("Frost-3")


def test_a_json_export_that_is_cut_short_leaves_nothing(demo, tmp_path):
    text = "".join(files.pieces(demo().path, "json", Options()))
    (tmp_path / "cut.json").write_text(text[:-200], "utf-8")
    with pytest.raises(Failure, match="cut short"):
        upkeep.bring_in(tmp_path / "cut.json", str(tmp_path / "new.db"), force=False)
    assert not (tmp_path / "new.db").exists()


def test_broken_toml_is_named_and_starts_no_campaign(tmp_path):
    (tmp_path / "crew.toml").write_text("a = [1,\n", "utf-8")
    with pytest.raises(Failure, match=r"crew\.toml"):
        upkeep.bring_in(tmp_path / "crew.toml", str(tmp_path / "new.db"), force=False)
    assert not (tmp_path / "new.db").exists()
