import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import Column, Text

from assistant import upkeep
from assistant.campaigns import Failure
from rules import systems
from saves import backups, migrations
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
        "resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000));"
    )
    command = [sys.executable, "-c", limit + kills.GMTALK[2], "play", str(saved)]
    played = subprocess.run(
        command, input="Rain falls.\n" * 60, capture_output=True, text=True, check=True
    ).stdout
    assert "the disk is full" in played and "is sound" in upkeep.check(saved)
    assert run_sql(saved, "SELECT count(*) FROM line WHERE text = 'Rain falls.'") == [
        (played.count("Noted"),)
    ]


def test_two_terminals_lose_nothing(demo):
    first = demo()
    first.say("new npc Wall with 100 stress")
    with Seat(first.store.path) as second, ThreadPoolExecutor() as pool:
        list(pool.map(lambda table: table.say(*["Wall takes 1 damage"] * 20), (first, second)))
        assert first.sheet("Wall")["stress_left"] == second.sheet("Wall")["stress_left"] == 60


def test_undo_is_refused_when_another_terminal_has_played(demo):
    first = demo()
    with Seat(first.store.path) as second:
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
    monkeypatch.setattr(migrations, "MIGRATIONS", [add_column])
    with Seat(saved) as table:
        table.say("Ines takes 1 damage")
    assert run_sql(saved, "PRAGMA user_version") == [(2,)]
    assert run_sql(backups.of(saved)[0], "PRAGMA user_version") == [(1,)]


def test_a_migration_that_fails_halfway_changes_nothing(saved, monkeypatch):
    schema = run_sql(saved, "SELECT sql FROM sqlite_master")
    monkeypatch.setattr(migrations, "MIGRATIONS", [add_column, add_column])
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
