import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from sqlalchemy import Column, Text

from assistant import campaigns, upkeep
from assistant.audience.view import Options
from assistant.campaigns import Failure
from assistant.exports import files
from rules import systems
from saves import backups, engines, migrations, soundness
from saves.store import Store
from tests import kills
from tests.conftest import Seat

FIXTURES = Path(__file__).parent / "fixtures"


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def saved(tmp_path):
    return Path(shutil.copy(FIXTURES / "format-1/first-qd.db", tmp_path / "old.db"))


@pytest.mark.parametrize("system", systems.names())
def test_a_campaign_saved_in_format_1_opens_whole(system, tmp_path):
    path = Path(shutil.copy(FIXTURES / f"format-1/first-{system}.db", tmp_path))
    assert "is sound" in upkeep.check(path)
    with Seat(path) as table:
        assert table.sheet("Ada")["pc"] and "astrolabe" in table.say("search astrolabe").text
        while table.hear("/undo").status == "done":
            pass
        assert table.state.cast == {}


def test_answered_lines_survive_being_killed(tmp_path):
    assert "is sound" in kills.run(4, tmp_path / "a.db")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_refuses_a_line_and_keeps_the_rest(saved):
    limit = (
        "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN); "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (450_000, 450_000));"
    )
    command = [sys.executable, "-c", limit + kills.GMTALK[2], "play", str(saved)]
    played = subprocess.run(
        command, input="Rain falls.\n" * 600, capture_output=True, text=True, check=True
    ).stdout
    assert "the disk is full" in played and "is sound" in upkeep.check(saved)
    assert run_sql(saved, "SELECT count(*) FROM line WHERE text = 'Rain falls.'") == [
        (played.count("Noted"),)
    ]


def test_two_terminals_lose_nothing(demo):
    first = demo()
    first.say("new npc Wall with 100 stress")
    with Seat(first.path) as second, ThreadPoolExecutor() as pool:
        list(pool.map(lambda table: table.say(*["Wall takes 1 damage"] * 20), (first, second)))
        assert first.sheet("Wall")["stress_left"] == second.sheet("Wall")["stress_left"] == 60


def test_undo_is_refused_when_another_terminal_has_played(demo):
    first = demo()
    with Seat(first.path) as second:
        second.say("Lucy takes 2 damage")
    reply = first.hear("/undo")
    assert reply.status == "refused" and "Lucy takes 2 damage" in reply.text


def test_backups_rotate_and_restore(saved):
    with Seat(saved) as table:
        table.say(*["new session"] * (backups.KEPT + 1), "retire Ines")
    assert len(backups.of(saved)) == backups.KEPT
    upkeep.restore(saved, 1)
    with Seat(saved) as table:
        assert not table.sheet("Ines")["retired"]


def add_column(operations):
    operations.add_column("line", Column("mood", Text))


def test_a_migration_is_backed_up_first(saved, monkeypatch):
    monkeypatch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, add_column])
    with Seat(saved) as table:
        table.say("Ines takes 1 damage")
    assert run_sql(saved, "PRAGMA user_version") == [(migrations.version(),)]
    assert run_sql(backups.of(saved)[0], "PRAGMA user_version") == [(1,)]


def test_a_migration_that_fails_halfway_changes_nothing(saved, monkeypatch):
    schema = run_sql(saved, "SELECT sql FROM sqlite_master")
    monkeypatch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, add_column, add_column])
    with pytest.raises(Failure, match="could not be upgraded"):
        Seat(saved)
    assert run_sql(saved, "SELECT sql FROM sqlite_master") == schema
    assert run_sql(saved, "PRAGMA user_version") == [(1,)]


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer gmtalk"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: path.write_text("a shopping list"), "not a gmtalk campaign"),
    ],
)
def test_a_file_that_cannot_be_opened_is_explained_and_untouched(saved, spoil, why):
    spoil(saved)
    before = saved.read_bytes()
    with pytest.raises(Failure, match=why):
        Seat(saved)
    assert saved.read_bytes() == before


def test_the_check_finds_a_state_that_the_log_does_not_explain(saved):
    run_sql(saved, "UPDATE record SET data = json_set(data, '$.numbers.Melee', 9) WHERE key = '1'")
    with pytest.raises(Failure, match="Billingsley"):
        upkeep.check(saved)


@pytest.mark.parametrize(
    "line",
    [
        "x" * 20_001,
        "roll 1001d6",
        "roll d6 + " + "9" * 30,
        "Lucy takes 9999999 damage",
        "roll " + "(" * 30 + "d6" + ")" * 30,
    ],
)
def test_input_past_a_limit_is_refused(demo, line):
    reply = demo().hear(line)
    assert reply.status == "refused" and "tripped" not in reply.text


def test_a_pasted_page_is_narration(demo):
    assert (
        demo().hear("Billingsley punches Lucy, and the rain comes down. " * 200).status == "noted"
    )


def exported(path, form="json"):
    return "".join(files.pieces(path, form, Options(gm=form != "json")))


@pytest.mark.parametrize("system", systems.names())
@pytest.mark.parametrize("ending", [".db", ".json"])
def test_a_played_campaign_of_format_1_keeps_everything(system, ending, tmp_path):
    old, path = FIXTURES / f"format-1/played-{system}{ending}", tmp_path / "old.db"
    shutil.copy(old, path) if ending == ".db" else upkeep.bring_in(old, str(path), force=False)
    was = json.loads(old.with_suffix(".json").read_text("utf-8"))
    with Seat(path) as table:
        assert json.loads(exported(path)) == was | {"version": 2}
        assert "smuggler" in exported(path, "md")
        assert "smuggler" not in "".join(files.pieces(path, "md", Options()))
        assert "lamp gutters" in table.say("/redo").text
        assert "(1)" in table.say("/offers").text
        table.say("1 anyway" if system == "qd" else "1", "Ines takes 1 damage")
    assert "is sound" in upkeep.check(path)


@pytest.mark.parametrize("system", systems.names())
@pytest.mark.parametrize("ending", [".db", ".json"])
def test_a_played_campaign_of_format_2_keeps_everything(system, ending, tmp_path):
    old, path = FIXTURES / f"format-2/played-{system}{ending}", tmp_path / "old.db"
    shutil.copy(old, path) if ending == ".db" else upkeep.bring_in(old, str(path), force=False)
    with Seat(path) as table:
        assert json.loads(exported(path)) == json.loads(old.with_suffix(".json").read_text("utf-8"))
        assert table.sheet("Ines")["counters"] == {"crowns": 9}
        assert table.sheet("Lucy")["conditions"] == ["blinded"]
        assert "rotten" in table.say("what do I know about the shed?").text
        handout = "".join(files.pieces(path, "md", Options()))
        assert ("A bell tolls." in handout, "smuggler" in handout) == (True, False)
        assert "lamp gutters" in table.say("/redo").text
    assert "is sound" in upkeep.check(path)


@pytest.mark.parametrize("ending", [".db", ".json"])
def test_a_written_game_of_format_2_keeps_everything(ending, tmp_path):
    old, path = FIXTURES / f"format-2/played-game{ending}", tmp_path / "old.db"
    shutil.copy(old, path) if ending == ".db" else upkeep.bring_in(old, str(path), force=False)
    with Seat(path) as table:
        assert json.loads(exported(path)) == json.loads(old.with_suffix(".json").read_text("utf-8"))
        assert [table.sheet("Ines")[f"{name}_left"] for name in ("health", "nerve")] == [3, 4]
        assert table.say("burn momentum").rolls[0]["outcome"] == "strong hit"
        assert table.say("Ines rolls Haggle").actions[0]["stat"] == "Heart"
    assert "is sound" in upkeep.check(path)


@pytest.fixture
def killed(tmp_path):
    for ending in ("", "-wal"):
        shutil.copy(FIXTURES / f"format-1/killed.db{ending}", tmp_path)
    return tmp_path / "killed.db"


def test_the_lines_that_format_1_left_beside_the_file_are_folded_in(killed, tmp_path):
    with Seat(killed):
        alone = shutil.copy(killed, tmp_path / "alone.db")
    assert "before the crash" in exported(Path(alone), "txt")


def test_a_deleted_campaign_does_not_come_back(killed):
    killed.unlink()
    with Seat(killed) as table:
        assert table.state.cast == {}
    assert "is sound" in upkeep.check(killed)


def test_the_file_alone_holds_each_answered_line(demo, tmp_path):
    table = demo()
    table.say("The tide turns.")
    assert "The tide turns." in exported(Path(shutil.copy(table.path, tmp_path / "b.db")), "txt")


def test_importing_a_campaign_into_itself_is_refused(demo):
    table = demo()
    assert "is a campaign" in table.hear(f'/import "{table.path}"').text


def test_play_goes_on_during_an_export(demo, monkeypatch):
    monkeypatch.setattr(engines, "PATIENCE_SECONDS", 0)
    table = demo()
    pieces = files.pieces(table.path, "json", Options())
    next(pieces)
    table.say("Lucy takes 1 damage")
    assert "Lucy takes 1 damage" not in "".join(pieces)


def test_an_open_table_notices_a_restore(demo):
    table = demo()
    table.say("new session", "Lucy takes 5 damage")
    upkeep.restore(table.path, 1)
    with Seat(table.path) as other:
        other.say("Rain falls.", "Ines takes 1 damage")
    assert "restored" in table.say("Lucy takes 1 damage").text
    assert table.sheet("Lucy")["stress_left"] == 11
    assert "is sound" in upkeep.check(table.path)


def zeroed(path, page):
    with path.open("r+b") as file:
        file.seek(4096 * page)
        file.write(bytes(4096))


def test_any_zeroed_page_or_missing_end_is_found_on_opening(demo, tmp_path):
    table, spoilt = demo(), tmp_path / "spoilt.db"
    table.say("The rain goes on and on. " * 700)
    table.close()
    whole, sound = table.path.read_bytes(), exported(table.path)
    for page in range(1, len(whole) // 4096):
        spoilt.write_bytes(whole)
        zeroed(spoilt, page)
        try:
            Seat(spoilt).close()
        except Failure as failure:
            assert "gmtalk restore" in str(failure)
        else:  # the page was a spare one, or part of the search index
            assert exported(spoilt) == sound
    spoilt.write_bytes(whole[:-100])
    with pytest.raises(Failure, match="cut short"):
        Seat(spoilt)


def test_a_large_file_is_checked_during_play(demo, monkeypatch):
    table = demo()
    table.close()
    zeroed(
        table.path,
        run_sql(table.path, "SELECT rootpage - 1 FROM sqlite_master WHERE name = 'line_session'")[
            0
        ][0],
    )
    monkeypatch.setattr(soundness, "CHECKED_AT_ONCE", 0)
    with closing(Store.for_play(table.path)) as store:
        store.watch.wait()
        with pytest.raises(Exception, match="gmtalk restore"), store.writing():
            pass


def test_a_newer_record_is_refused(saved):
    run_sql(saved, "UPDATE step SET data = json_set(data, '$.action.v', 2) WHERE line = 1")
    with pytest.raises(Failure, match="newer gmtalk"):
        Seat(saved)


@pytest.mark.skipif(sys.platform == "win32", reason="needs Unix permissions")
def test_reading_needs_no_right_to_write_and_writing_recovers(killed):
    script = """if True:
        import os, sys, tempfile, shutil
        from pathlib import Path
        from assistant import upkeep
        from assistant.table import Table
        def use(path):
            return upkeep.check(path), Table(path)
        folder = Path(tempfile.mkdtemp())
        for name in ("warm", "old"):
            for ending in ("", "-wal"):
                shutil.copy(sys.argv[1] + ending, folder / f"{name}.db{ending}")
        use(folder / "warm.db")[1].hear("Rain falls.")  # imports all that is needed
        if os.getuid() == 0:
            for one in (folder, *folder.rglob("*")):
                os.chown(one, 65534, 65534)
            os.setuid(65534)
        for one in (*folder.glob("*.db*"), folder):
            one.chmod(0o555)
        print(upkeep.check(folder / "old.db"))
        table = use(folder / "warm.db")[1]
        print(table.hear("Snow falls.").status)
        for one in (folder, *folder.glob("*.db*")):
            one.chmod(0o755)
        print(table.hear("Snow falls.").status)
        shutil.rmtree(folder)
    """
    done = subprocess.run([sys.executable, "-c", script, killed], capture_output=True, text=True)
    sound, *statuses = done.stdout.splitlines() or [done.stderr]
    assert "5 lines" in sound and statuses == ["refused", "noted"], done.stderr


@pytest.mark.parametrize(
    ("path", "uri"),
    [(r"\\nas\games\a b.db", "file:////nas/games/a%20b.db"), (r"C:\a#1.db", "file:///C:/a%231.db")],
)
def test_a_windows_path_never_has_a_host(path, uri):
    assert engines.uri(PureWindowsPath(path)) == uri


def test_names_are_normalised_and_limited_in_letters():
    for spellings in (["Caf\u00e9", "Cafe\u0301", "CAFÉ"], ["竜" * 100] * 2):
        paths = set()
        for name in spellings:
            with Seat(name) as table:
                paths.add(table.path)
        assert len(paths) == 1
    for name in ("竜" * 101, "con", "NUL.old", "com1"):
        with pytest.raises(Failure):
            campaigns.path_of(name)


def test_two_programs_creating_one_campaign_both_get_it(tmp_path):
    def join(number):
        with Seat(tmp_path / f"{number // 4}.db") as table:
            table.say(f"new npc Guest{'abcd'[number % 4]}")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(join, range(12)))
    for number in range(3):
        with Seat(tmp_path / f"{number}.db") as table:
            assert len(table.state.cast) == 4


@pytest.mark.parametrize(
    ("line", "words"),
    [("She packs salt & pepper.", "salt & pepper"), ("竜は山の宝を守っている。", "宝")],
)
def test_search_takes_any_text(demo, line, words):
    assert line in demo().say(line, f"/search {words}").text
