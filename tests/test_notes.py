"""Markdown notes coming in and going out, and the story in an editor."""

import sys

import pytest

from assistant.campaigns import Failure

VAULT = {
    "People/Osric Pike.md": """---
aliases: [the harbourmaster]
faction: "[[Tide Choir]]"
age: 50
---
A stooped man who drinks at the [[Places/The Gannet|inn]]. %%He takes bribes.%%

## Secrets
- Cut a page from the ledger.
""",
    "Places/The Gannet.md": "A **low** inn.\n\n> [!secret] A tunnel\n> runs to the quay.\n",
    "Tide Choir.md": "---\ntags: [faction]\n---\nThey sing at slack water.\n",
    ".obsidian/cache.md": "not a note",
}


@pytest.fixture
def vault(tmp_path):
    for name, text in VAULT.items():
        (tmp_path / "vault" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "vault" / name).write_text(text, "utf-8")
    return tmp_path / "vault"


def records(table):
    return {
        one.name: (one.kind, one.description, one.notes, len(one.ties))
        for one in table.state.world.values()
    }


def test_notes_are_shown_before_they_come_in(demo, vault):
    table = demo()
    reply = table.hear(f"/import {vault}")
    assert (reply.status, table.state.world) == ("asked", {})
    assert "1 character: Osric Pike" in reply.text
    table.say("yes")
    assert records(table) == {
        "Tide Choir": ("faction", "They sing at slack water.", (), 0),
        "The Gannet": ("place", "A low inn.", ("A tunnel", "runs to the quay."), 0),
        "Osric Pike": (
            *("character", "A stooped man who drinks at the inn."),
            *(("He takes bribes.", "Cut a page from the ledger.", "age: 50"), 2),
        ),
    }
    assert not table.sheet("the harbourmaster")["present"]


def test_importing_again_updates_and_keeps_what_was_typed(demo, vault):
    table = demo()
    table.say(f"/import {vault} --force", "note on the Gannet: Ines has a tab")
    (vault / "Places/The Gannet.md").write_text("Burnt down. %%Arson.%%")
    assert "0 new, 1 brought up to date" in table.say(f"/import {vault} --force").text
    assert records(table)["The Gannet"] == ("place", "Burnt down.", ("Ines has a tab", "Arson."), 0)


@pytest.mark.parametrize("name", ["world", "world.md"])
def test_the_world_goes_out_and_comes_back(demo, vault, tmp_path, name):
    first, second = demo(), demo()
    first.say(f"/import {vault} --force", f"/export world {tmp_path / name} --gm")
    second.say(f"/import {tmp_path / name} --force")
    assert records(first).items() <= records(second).items()


def test_the_players_world_has_no_notes(demo, vault, tmp_path):
    demo().say(
        f"/import {vault} --force", "reveal the Gannet", f"/export world {tmp_path / 'w.md'}"
    )
    text = (tmp_path / "w.md").read_text("utf-8")
    assert "A low inn." in text
    assert not any(word in text for word in ("tunnel", "Choir", "Pike"))


def test_a_broken_note_is_named_and_the_rest_come_in(demo, vault):
    (vault / "Bad.md").write_text("---\na: [\n---\n")
    table = demo()
    assert "Left out: Bad.md" in table.say(f"/import {vault} --force").text
    assert len(table.state.world) == 3


def test_a_private_section_of_a_plain_note_stays_private(demo, tmp_path):
    (tmp_path / "Light.md").write_text("See [[Quay]].\n\n## GM notes\nThe keeper did it.\n")
    table = demo()
    table.say(f"/import {tmp_path / 'Light.md'} --force")
    assert records(table) == {"Light": ("note", "See Quay.", ("The keeper did it.",), 0)}


def test_a_renamed_record_is_not_imported_twice(demo, vault):
    table = demo()
    table.say(f"/import {vault} --force", "rename the Gannet to Cormorant", "rename Pike to Eel")
    assert "0 new" in table.say(f"/import {vault} --force").text
    assert table.hear("/sheet Osric").status == "refused"


def test_an_empty_folder_is_refused(demo, tmp_path):
    (tmp_path / "none").mkdir()
    with pytest.raises(Failure, match="no notes"):
        demo().bring_in(tmp_path / "none", force=True)


@pytest.fixture
def editor(tmp_path, monkeypatch):
    def replacing(*pairs):
        script = tmp_path / "editor.py"
        script.write_text(
            "import pathlib, sys\n"
            "file = pathlib.Path(sys.argv[1])\ntext = file.read_text('utf-8')\n"
            f"for old, new in {pairs!r}: text = text.replace(old, new)\n"
            "file.write_text(text, 'utf-8')"
        )
        monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{script}"')

    return replacing


def test_a_session_is_edited_as_one_line_that_can_be_undone(demo, editor):
    table = demo()
    table.say("# Gulls cry.", "# A bell tolls.", "# More tea?")
    before = table.say("/log").text
    editor(
        ("15. Gulls cry.\n", ""),
        ("bell tolls.", "horn sounds.\nThen silence."),
        ("17.", "17. (ooc)"),
    )
    table.say("/edit")
    assert table.say("/log").text.splitlines()[-4:] == [
        *(
            "15. (struck) Gulls cry.",
            "16. A horn sounds.",
            "    Then silence.",
            "17. (ooc) More tea?",
        )
    ]
    assert table.say("/undo", "/log").text == before


def test_an_edit_that_cannot_be_used_is_kept_in_a_file(demo, editor, tmp_path):
    editor(("3. Bill", "99. Bill"))
    assert demo().hear("/edit").status == "refused"
    assert "99. Bill" in (tmp_path / "home/unsaved-edit.txt").read_text("utf-8")
