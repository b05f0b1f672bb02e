import shutil
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from assistant import upkeep
from assistant.audience.view import Options
from assistant.audience.watching import Watcher
from assistant.exports import files
from grammar.games import catalogue
from rules import systems
from rules.solo.decks import examples
from saves.store import Store
from tests.conftest import Seat, demo_at

SYSTEMS = [*systems.names(), "ironsworn", "fate"]
REVISIONS = [
    "actually +3",
    "no, that was Deckhand 1",
    "1",
    "2",
    "scratch that",
    "reroll that",
    "next",
    "/undo",
    "/redo",
]


RECORDS = [
    *(line for group in examples().values() for line in group),
    *("Rain falls.", "new session", "secret: Lucy lies", "that was secret", "that was public"),
    *("reveal that Lucy lies", "secret: new npc Vexa", "reveal Vexa", "start prep", "end prep"),
    "new npc Sal, the pilot who knows the shoals",
]


def lines_of(system):
    own = [line for group in catalogue.find(system).examples.values() for line in group]
    return st.sampled_from([*own, *REVISIONS * 3, *RECORDS])


@contextmanager
def fresh(system, **options):
    with (
        tempfile.TemporaryDirectory() as folder,
        demo_at(Path(folder, "a.db"), system, **options) as table,
    ):
        yield table


def heard(table, line):
    reply = table.hear(line)
    assert "tripped" not in reply.text, line
    return reply


def exported(table, form="json"):
    return "".join(files.pieces(table.path, form, Options(gm=True)))


@pytest.mark.parametrize("system", SYSTEMS)
def test_any_text_gets_a_reply(system, demo):
    table = demo(system)
    words = sorted(
        {
            word
            for group in table.system.examples.values()
            for line in group
            for word in line.split()
        }
    )

    @settings(max_examples=settings().max_examples * 5)
    @given(
        st.text(max_size=60)
        | st.lists(st.sampled_from([*words, "?", ",", "'s"]), min_size=1, max_size=9).map(" ".join)
    )
    def check(line):
        before = table.state
        reply = heard(table, line)
        assert reply.status in ("done", "noted") or table.state.cast == before.cast

    check()


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_json_export_comes_back_the_same(system):
    @settings(max_examples=max(3, settings().max_examples // 5))
    @given(st.lists(lines_of(system), min_size=5, max_size=15))
    def check(lines):
        with fresh(system) as table:
            for line in lines:
                heard(table, line)
            file = table.path.with_name("a.json")
            file.write_text(exported(table), "utf-8")
            upkeep.bring_in(file, str(file.with_name("b.db")), force=False)
            with Seat(file.with_name("b.db")) as copy:
                assert (copy.state, exported(copy)) == (table.state, exported(table))
                for line in ("/redo", "/undo", "/undo", "search Lucy"):
                    assert copy.hear(line).text == table.hear(line).text

    check()


@pytest.mark.parametrize("solo", [False, True])
@pytest.mark.parametrize("system", SYSTEMS)
def test_play_revision_undo_and_restarts_in_any_order(system, solo):
    class Evening(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.path = Path(tempfile.mkdtemp(), "a.db")
            self.table = demo_at(self.path, system, solo=solo)
            self.watcher = Watcher("a")

        @rule(line=lines_of(system))
        def play(self, line):
            heard(self.table, line)

        @rule(line=lines_of(system).filter(lambda line: line[0] != "/"))
        def undo_restores_the_exact_state(self, line):
            before, waiting = self.table.state, self.table.pending
            heard(self.table, line)
            after = self.table.state
            if after != before and not waiting:
                self.table.say("/undo")
                assert self.table.state == before
                self.table.say("/redo")
                assert self.table.state == after

        @rule()
        def restart(self):
            before = self.table.state
            self.table.close()
            self.table = Seat(self.path)
            assert self.table.state == before

        @invariant()
        def tracks_stay_in_bounds(self):
            for one in self.table.state.cast.values():
                for name, track in one.tracks.items():
                    assert track.left <= track.most
                    assert track.left >= (track.least or 0) or name in ("AP", "hits")

        @invariant()
        def the_screen_that_follows_shows_what_a_new_one_would(self):
            with closing(Store(self.path)) as store, store.reading() as ledger:
                following, new = (
                    one.look(self.table.system, ledger) for one in (self.watcher, Watcher("a"))
                )
                assert following.present() == new.present()
                assert following.story[-10:] == new.story[-10:]

        def teardown(self):
            assert "is sound" in upkeep.check(self.path)
            for form in files.WRITERS:
                assert "Billingsley" in exported(self.table, form)
            self.table.close()
            shutil.rmtree(self.path.parent)

    evenings = max(2, settings().max_examples // 10)
    run_state_machine_as_test(
        Evening, settings=settings(max_examples=evenings, stateful_step_count=25)
    )
