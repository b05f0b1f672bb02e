"""Tables in the files that people keep them in."""

import json

import pytest

from assistant import upkeep
from assistant.campaigns import Failure
from assistant.imports.gathering import gather
from assistant.text import read_file
from rules.core.refusal import Refusal
from rules.core.state import State
from tests.conftest import Seat

TIDES = "| d4 | Tide |\n|--|--|\n| 1-3 | ebb |\n| 4 | flood |\n"
ROLL_TABLE = {
    "name": "Flotsam",
    "formula": "1d4",
    "results": [
        {"range": [1, 3], "text": "<p>[[/r 1d4]] <b>oars</b> &amp; rope</p>"},
        {"range": [4, 4], "name": "Chest", "description": "of @UUID[Item.a1]{pearls}"},
    ],
}


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        file = tmp_path / "in" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text if isinstance(text, str) else json.dumps(text), "utf-8")
        return file

    return written


def read(path):
    found = gather(path, State())
    tables = {
        table.name: f"{table.dice} " + " / ".join(f"{r.low}..{r.high} {r.text}" for r in table.rows)
        for table in found.tables
    }
    return tables, "\n".join(map(str, found.told()))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "t.md",
            "|||\n|-|-|\n|**d2**|**Fish**|\n|**1**|dab|\n|**2**|ling|",
            "1d2 1..1 dab / 2..2 ling",
        ),
        ("t.md", "|1dF|x|\n|-|-|\n|−1|ill|\n|0 to +1|well|", "1dF -1..-1 ill / 0..1 well"),
        (
            "t.md",
            "|d4+1|x|\n|-|-|\n|2, 4|a|\n|3 or 5|b|",
            "1d4+1 2..2 a / 4..4 a / 3..3 b / 5..5 b",
        ),
        ("t.md", "|dice: 1d4;1d6|x|\n|-|-|\n|1;1-2|a|\n|2-4;1-6|b|", "d46 11..12 a / 21..46 b"),
        (
            "t.md",
            "|d2|d2|x|\n|-|-|-|\n|1|1|a|\n||2|b|\n|2|1-2|c|",
            "d22 11..11 a / 12..12 b / 21..22 c",
        ),
        (
            "t.md",
            "|d22|1|2|\n|-|-|-|\n|1|a|b|\n|2|c|d|",
            "d22 11..11 a / 12..12 b / 21..21 c / 22..22 d",
        ),
        (
            "t.md",
            "|d2|x|\n|-|-|\n|1|*a*<br>[[B|b]]|\n|2|d4*2 or d6*3|",
            "1d2 1..1 a b / 2..2 d4*2 or d6*3",
        ),
        ("t.md", "|d1|x|\n|-|-|\n|1|a|b|\nThe end", "1d1 1..1 a, b"),
        ("t.md", "Pick one.\n\n- a\n- b", "1d2 1..1 a / 2..2 b"),
        ("t.md", "> [!tip]\n> |d1|x|\n> |-|-|\n> |1|a|", "1d1 1..1 a"),
        ("t.md", "---\na: [\n---\n" + TIDES, "1d4 1..3 ebb / 4..4 flood"),
        ("t.csv", 'd2,x\n1,"a,\nb"\n2,"say ""c"""', '1d2 1..1 a, b / 2..2 say "c"'),
        ("t.csv", 'Tavern\n"Eel, The"\nGull', "1d2 1..1 Eel, The / 2..2 Gull"),
        ("t.csv", "Eel\nGull", "1d2 1..1 Eel / 2..2 Gull"),
        ("t.csv", "Bird;Weight\ngull;4\ntern;1", "1d5 1..4 gull / 5..5 tern"),
        ("t.csv", "Min,Max,Bird\n1,3,gull\n4,4,tern", "1d4 1..3 gull / 4..4 tern"),
        ("t.csv", "2031-01-03,gull\n2031-08-04,tern", "1d8 1..3 gull / 4..8 tern"),
        (
            "t.txt",
            "1 A net with\n9 holes\n2 A bell\n3 A pot",
            "1d3 1..1 A net with 9 holes / 2..2 A bell / 3..3 A pot",
        ),
        (
            "t.txt",
            "1 A box of\n2 eels\n2 A bro-\nken oar",
            "1d2 1..1 A box of 2 eels / 2..2 A broken oar",
        ),
        ("t.txt", "1 Al 3 Cy\n2 Bo 4 Di", "1d4 1..1 Al / 2..2 Bo / 3..3 Cy / 4..4 Di"),
        ("t.txt", "1,2 gull\n3,4 tern", "1d4 1..2 gull / 3..4 tern"),
        ("t.txt", "1\nGull\n2\nTern", "1d2 1..1 Gull / 2..2 Tern"),
        ("t.json", ROLL_TABLE, "1d4 1..3 1d4 oars & rope / 4..4 Chest: of pearls"),
    ],
)
def test_a_table_is_read_as_it_was_meant(write, name, text, expected):
    assert list(read(write(name, text))[0].values()) == [expected]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", "Name,Grit,Guile\nIsa,2,1\nJon,0,3", "character sheet"),
        ("t.txt", "Isa\nSTR 9\nDEX 14\nHP: 6", "character sheet"),
        ("t.json", {"name": "Isa", "type": "character", "system": {}}, "character sheet"),
        ("t.csv", "Name,Class,Level\nIsa,Thief,3", "character sheet"),
        ("t.csv", "5-Mar,Fair\n9-Apr,Fast", "is a date"),
        ("t.csv", 'd2,x\n1,"a\n2,b', "never closed"),
        ("t.csv", "d6,x\n4-1,a", "runs backwards"),
        ("t.csv", "d8+d12,x\n2-20,a", "dice of one kind"),
        ("t.json", ROLL_TABLE | {"formula": "1d4+@luck"}, "not plain dice"),
        ("t.json", '{"name": "Flotsam", "results": [', "cut short"),
        ("t.json", {"colour": "red"}, "not a campaign's export"),
        pytest.param("t.json", "[" * 100_000, "too deeply", id="deep"),
        pytest.param("t.txt", "a\n" * 10_001, "10,000 rows", id="long"),
    ],
)
def test_what_is_no_table_is_refused_with_its_cause(write, name, text, cause):
    with pytest.raises(Refusal, match=cause):
        read(write(name, text))


@pytest.mark.parametrize(
    "text",
    [
        "---\nedge: 1\niron: 2\nwits: 3\n---\n",
        "|STR|DEX|CON|\n|-|-|-|\n|9|8|7|\n\n- rope",
        "- STR: 9\n- DEX: 14\n- HP: 6\n# Gear\n- rope",
    ],
)
def test_a_sheet_in_markdown_is_a_character(write, text):
    tables, said = read(write("Isa.md", text))
    assert not tables and "1 character: Isa" in said and "character sheet, not a table" in said


def test_the_reply_shows_each_table_and_what_is_left_out(demo, write):
    file = write("tides.md", TIDES + "| | slack |")
    assert demo().say(f"/import {file}").text.splitlines() == [
        "Table tides: 1d4, 2 rows, such as “ebb”",
        "Left out: “slack” in tides: it has no number or range.",
    ]


def test_namesakes_get_names_of_their_own(write):
    text = f"{TIDES}\n{TIDES.replace('Tide', 'tide')}\n{TIDES}^spring-tide"
    assert list(read(write("t.md", text))[0]) == ["Tide", "tide 2", "spring tide"]


def test_several_tables_in_one_plain_file(write):
    pasted = "Birds\nd2 Bird\n1 Gull\n2 Tern\nFishes\nd2 Fish\n1 Dab\n2 Ling"
    saved = "Birds,\nd2,Bird\n1,Gull\n2,Tern\n,\nFishes,\nd2,Fish\n1,Dab\n2,Ling"
    expected = {"Birds": "1d2 1..1 Gull / 2..2 Tern", "Fishes": "1d2 1..1 Dab / 2..2 Ling"}
    assert read(write("t.txt", pasted))[0] == read(write("t.csv", saved))[0] == expected


@pytest.mark.parametrize(
    ("above", "row"), [("", "cog, salt"), ("Roll for each column.", "cog, [[Ship (Cargo)]]")]
)
def test_columns_can_be_rolled_apart(write, above, row):
    text = f"# Ship\n{above}\n\n|d1|Hull|Cargo|\n|-|-|-|\n|1|cog|salt|"
    assert read(write("t.md", text))[0] == {
        "Ship": f"1d1 1..1 {row}",
        "Ship (Hull)": "1d1 1..1 cog",
        "Ship (Cargo)": "1d1 1..1 salt",
    }


def test_links_lead_from_file_to_file_of_a_folder(demo, write):
    write("Sea.md", "# Deep\n|d1|x|\n|-|-|\n|1|a whale|\n^big")
    write("Sky.md", "# High\n|d1|x|\n|-|-|\n|1|a cloud|\n^big")
    write("birds.csv", "d1,x\n1,a gull")
    write("map.png", "")
    file = write("Sight.md", "|d1|x|\n|-|-|\n|1|`dice: [[Sky#^big]]` over [[birds]]|")
    table = demo()
    assert "map.png" in table.say(f"/import {file.parent}").text
    assert "a cloud over a gull" in table.say("roll on sight").text


def test_datasworn_oracles_keep_their_source_and_links(write):
    rock = {
        "_id": "sea/oracles/rock",
        "name": "Rock",
        "rows": [{"min": 1, "max": 100, "text": "tor"}],
    }
    row = {
        "roll": {"min": 1, "max": 6},
        "text": "__Land__",
        "oracle_rolls": [{"oracle": rock["_id"]}],
    }
    source = {"title": "Sea Book", "page": 4, "authors": [{"name": "I. Marsh"}]}
    contents = {"rock": rock, "sight": {"name": "Sight", "dice": "1d6", "rows": [row]}}
    file = write("t.json", {"oracles": {"sea": {"_source": source, "contents": contents}}})
    assert read(file)[0]["Sight"] == "1d6 1..6 Land ([[Rock]])"
    assert {one.source for one in gather(file, State()).tables} == {"Sea Book, p. 4, by I. Marsh"}


def test_json_tables_are_not_taken_for_a_campaign(demo, write, tmp_path):
    file, table = write("t.json", ROLL_TABLE), demo()
    assert "Table Flotsam" in table.say(f"/import {file}").text
    assert "Table Flotsam" in upkeep.bring_in(file, str(tmp_path / "new.db"), force=False)
    table.say(f"/export {tmp_path / 'all.json'}")
    assert "whole campaign" in table.hear(f"/import {tmp_path / 'all.json'}").text


def test_a_note_brings_its_tables_and_keeps_its_other_lists(demo, write):
    file = write("Quay.md", f"---\ntype: place\n---\nWet stone.\n\n- a crane\n\n## Tides\n{TIDES}")
    table = demo()
    table.say(f"/import {file}")
    assert [one.description for one in table.state.world.values()] == ["Wet stone.\n- a crane"]
    assert [one.name for one in table.state.shelf.tables] == ["Tides"]


def test_agreeing_to_a_folder_replaces_no_table(write, tmp_path):
    write("People/Isa.md", "A pilot.")
    folder, campaign = write("tides.md", TIDES).parent, tmp_path / "c.db"
    for _ in range(2):
        upkeep.bring_in(folder, str(campaign), force=False)
    write("tides.md", TIDES.replace("ebb", "neap"))
    with pytest.raises(Failure, match="already a table called tides"):
        upkeep.bring_in(folder, str(campaign), force=False)
    with Seat(campaign) as table:
        assert (len(table.state.world), table.state.shelf.tables[0].rows[0].text) == (1, "ebb")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_short_file_is_read_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "t.txt").write_bytes("1–2 Zoë\r\n".encode(encoding))
    assert read_file(tmp_path / "t.txt") == "1–2 Zoë\n"
