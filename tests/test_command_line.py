import json
import os
import re
import subprocess
import sys
import time

import pytest

from tests.kills import GMTALK
from tests.screen.conftest import Phone


def gmtalk(*arguments, typed=b""):
    return subprocess.run([*GMTALK, *arguments], input=typed, capture_output=True, check=False)


def test_the_demo_is_kept_reopened_and_exported():
    assert b"attacks Ugly Lucy" in gmtalk("demo", typed=b"Billingsley punches Lucy\r\n").stdout
    assert b"Undone: Billingsley" in gmtalk(typed=b"/undo\n/redo\n").stdout
    assert b"*Billingsley punches Lucy*" in gmtalk("export", "demo").stdout
    assert b"demo  qd" in gmtalk("list").stdout


def test_json_gives_one_object_for_each_line():
    typed = "new pc Zoë\n\n/nonsense\n".encode() + "Café time.\n".encode("cp1252")
    replies = [
        json.loads(line) for line in gmtalk("play", "a", "--json", typed=typed).stdout.splitlines()
    ]
    assert [reply["status"] for reply in replies] == ["done", "done", "refused", "noted"]


@pytest.mark.parametrize(
    "arguments", [["export", "missing"], ["play", "a/b"], ["play", "a", "--system", "gurps"]]
)
def test_a_failure_is_one_plain_message(arguments):
    result = gmtalk(*arguments)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, b"", 1)


def test_the_prompt_imports_nothing_of_the_game():
    code = "import sys, assistant.cli, assistant.terminal.prompt; print(sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert [
        name for name in ("rules", "grammar", "rich", "sqlmodel") if f"'{name}'" in loaded
    ] == []


def test_help_imports_no_heavy_library():
    code = (
        "import sys; from assistant.cli import gmtalk; "
        "gmtalk(['--help'], standalone_mode=False); print(sorted(sys.modules))"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout
    assert [name for name in ("lark", "prompt_toolkit", "sqlmodel") if f"'{name}'" in loaded] == []


class Terminal:
    def __init__(self, *arguments, columns=80, **environment):
        pexpect, pyte = pytest.importorskip("pexpect"), pytest.importorskip("pyte")
        self.timeout, self.raw = pexpect.TIMEOUT, ""
        environment = {**os.environ, "TERM": "xterm", "LANG": "C.UTF-8", **environment}
        environment |= {"COLUMNS": str(columns), "LINES": "60"}
        self.child = pexpect.spawn(
            GMTALK[0],
            [*GMTALK[1:], "demo", *arguments],
            dimensions=(60, columns),
            env=environment,
            encoding="utf-8",
        )
        self.screen = pyte.Screen(columns, 60)
        self.screen.write_process_input = self.child.send
        self.stream = pyte.Stream(self.screen)

    def shows(self, text, keys=""):
        self.child.send(keys)
        patience = time.monotonic() + 60
        while text not in " ".join(" ".join(self.screen.display).split()):
            assert time.monotonic() < patience, "\n".join(self.screen.display)
            try:
                read = self.child.read_nonblocking(4096, 0.2)
            except self.timeout:
                continue
            self.raw += read
            self.stream.feed(read)

    def leave(self):
        time.sleep(0.5)
        self.child.sendeof()
        self.child.read()
        self.child.close()
        assert self.child.exitstatus == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
class TestPrompt:
    def test_preview_completion_ctrl_c_and_paste(self):
        terminal = Terminal()
        terminal.shows("Billingsley 12/12s")
        terminal.shows("% · Ines Calloway attacks Ugly Lucy", "Ines shoots Lucy")
        terminal.shows("with Light Fingers", " with light f\t")
        terminal.child.send("\x03")
        time.sleep(0.5)
        terminal.shows(
            "stress 10 → 9/12", "\x1b[200~Lucy takes 2 damage\nLucy takes 1 damage\x1b[201~\r"
        )
        assert "d20" not in terminal.raw
        terminal.leave()

    def test_a_narrow_terminal_without_colour(self):
        terminal = Terminal(columns=36, NO_COLOR="1")
        terminal.shows("Billingsley 12/12s")
        terminal.shows("stress 12 → 10/12", "Lucy takes 2 damage\r")
        assert not any(
            f"[{code}m" in terminal.raw or f";{code}m" in terminal.raw for code in range(31, 37)
        )
        terminal.leave()

    def test_lines_typed_before_the_campaign_is_open_are_played(self):
        terminal = Terminal()
        terminal.shows("Opening the campaign")
        terminal.shows("stress 10 → 9/12", "Lucy takes 2 damage\rLucy takes 1 damage\rInes ta")
        terminal.shows("stress 11 → 8/11", "kes 3 damage\r")
        terminal.leave()

    def test_a_campaign_that_cannot_be_opened_ends_the_prompt(self):
        terminal = Terminal("--system", "gurps")
        terminal.shows("gmtalk: ")
        terminal.child.read()
        terminal.child.close()
        assert terminal.child.exitstatus == 1 and "Traceback" not in terminal.raw

    def test_players_are_heard_above_a_half_typed_line(self):
        terminal = Terminal("--screen")
        terminal.shows("Only this computer")
        phone = Phone(re.search(r"http://\S+", "\n".join(terminal.screen.display))[0])
        terminal.shows("> Lucy takes 2 dam", "Lucy takes 2 dam")
        phone.post("claim", character="2")
        terminal.shows("Ctrl-Y accepts")
        terminal.shows("Ines Calloway has a player.", "\x19")
        phone.say("I roll Charm")
        phone.say("I gain 3 AP")
        terminal.shows("Ines Calloway: I roll Charm")
        terminal.shows("Ctrl-N drops: Ines Calloway: I gain 3 AP")
        terminal.shows("Dropped:", "\x0e")
        terminal.shows("stress 12 → 10/12", "age\r")
        terminal.leave()

    def test_plain_mode_has_no_escape_codes(self):
        terminal = Terminal("--plain")
        terminal.shows("how is Lucy doing? >")
        terminal.shows("stress 12 to 10/12", "Lucy takes 2 damage\r")
        assert "\x1b" not in terminal.raw
        terminal.leave()
