"""What a scenario cannot show of tables: other campaigns, the data folder, and large shelves."""

import shutil

import pytest

from assistant import campaigns
from assistant.audience.view import Options
from assistant.exports import files
from assistant.table import shelves
from rules.core.state import State
from rules.core.story import RandomTable, Row, Shelf

LINKED = ("new table Box: tin", "new table Loot: coins in a [Box]", "share the Loot table")


def imported(table, tmp_path, text, force=False):
    (tmp_path / "tables.md").write_text(text, "utf-8")
    return table.bring_in(tmp_path / "tables.md", force=force)


def test_a_shared_table_brings_its_links_and_yields_to_ones_own(demo):
    demo().say(*LINKED)
    other = demo("moves")
    assert "coins in a tin" in other.say("new table Box: crate", "roll on Loot twice").text
    assert "gems" in other.say("new table Loot: gems", "roll on Loot").text


def test_a_roll_stands_without_the_shared_file(demo):
    demo().say("new table Sky: rain, UNROLLED", "share Sky")
    other = demo()
    other.say("roll on Sky -5")
    shutil.rmtree(campaigns.folder() / "tables")
    other.say("/undo", "/redo")
    assert "rain" in "".join(files.pieces(other.path, "md", Options()))
    assert "UNROLLED" not in "".join(files.pieces(other.path, "json", Options()))


@pytest.mark.parametrize("undo", ["/undo", "scratch that"])
def test_sharing_is_undone(demo, undo):
    owner, other = demo(), demo()
    owner.say(*LINKED, undo)
    assert other.hear("roll on Loot").status == "refused"
    owner.say("redo")
    other.say("stop sharing Loot")
    assert "shared" not in owner.say("list tables").text
    assert "tin" in other.say("roll on Loot").text
    other.say(undo, undo)
    assert "shared" in owner.say("list tables").text


def test_an_undo_that_is_refused_leaves_the_sharing(demo):
    owner = demo()
    owner.say(*LINKED)
    assert owner.hear("/undo 99").status == "refused"
    assert "shared" in owner.say("show Loot").text


def test_only_the_owner_changes_the_shared_copy(demo):
    owner, other = demo(), demo()
    owner.say(*LINKED, "add oak to the Box table")
    assert "oak" in other.say("show Box").text
    other.say("add gems to the Loot table")
    assert "gems" not in demo().say("show Loot").text


def test_trouble_in_the_data_folder_is_named(demo):
    table, folder = demo(), campaigns.folder() / "tables"
    table.say(*LINKED)
    [file] = folder.iterdir()
    file.write_text('{"tables": [', "utf-8")
    assert f"{file} is damaged" in table.say("list tables").text
    shutil.rmtree(folder)
    folder.write_text("in the way", "utf-8")
    before = table.state
    assert "cannot be written" in table.hear("share the Box table").text
    assert table.state == before


@pytest.mark.parametrize(
    ("row", "thrown"),
    [
        *((row, True) for row in ("2d6 rats", "wolves (1d4)", "a purse (3d6 gold coins)")),
        *((row, True) for row in ("a pit: take 1d6 damage", "a bolt for [d8] damage")),
        *((row, False) for row in ("a harpoon (d8 damage)", "a sword (d6)", "an axe (1d8; bulky)")),
        *((row, False) for row in ("a torch that deals 1d4", "a wand of 2d6 fire damage")),
    ],
)
def test_dice_are_thrown_only_where_they_count(demo, row, thrown):
    said = demo().say(f"new table Find: {row}", "roll on Find").text
    assert said.endswith(row) != thrown


@pytest.mark.parametrize("force", [False, True])
def test_names_that_differ_only_in_case(demo, tmp_path, force):
    table = demo()
    imported(table, tmp_path, "# jobs\n- cook\n- smith\n# Jobs\n- heist\n- escort", force)
    assert [one.rows[0].text for one in table.state.shelf.tables] == ["cook", "heist"]


@pytest.mark.parametrize("view", ["table", "tables"])
def test_a_source_is_shown_with_its_table(view):
    table = RandomTable("Sky", "1d1", (Row(1, 1, "rain"),), source="The Almanac")
    assert "The Almanac" in shelves.VIEWS[view](State(shelf=Shelf((table,))), "sky")[-1].text


def test_hundreds_of_tables(demo, tmp_path):
    table, kinds = demo(), ("Forest", "Harbour", "Ruin")
    text = "".join(f"# {kind} {n}\n- a\n- b\n" for kind in kinds for n in range(100))
    imported(table, tmp_path, text)
    listing = table.say("list tables").text
    assert "Harbour … (100)" in listing and len(listing) < 200
    assert len(table.say("/tables ruin 7").lines) == 11
    assert "Did you mean Harbour 12" in table.hear("roll on Harbor 12").text


@pytest.mark.parametrize("line", ["Ines draws Wits + Fight", "draw a card", "Ines pulls a card"])
def test_a_game_of_draws_keeps_its_own_cards(demo, line):
    table = demo("draws")
    table.hear(line)
    assert "52 of 52" in table.say("how many cards are left?").text
