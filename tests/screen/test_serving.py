import socket
import subprocess
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx
import pytest

from assistant.screen import server, site
from assistant.screen.board import Board
from tests.screen.conftest import Phone

PATHS = ["", "events", "screen.js", "screen.css", "say", "claim", "preview"]


def test_every_address_needs_the_key(demo, phones):
    table = demo()
    phone, old = phones(table), table.say("/screen").url
    assert table.say("/screen key").url != old
    for base in (old, old.rsplit("/", 2)[0] + "/"):
        for method in ("GET", "POST"):
            assert {phone.request(method, base + path).status_code for path in PATHS} == {403}


@pytest.mark.parametrize(
    "headers", [{"Host": "example.org"}, {"Origin": "http://example.org"}, {"Origin": "null"}]
)
def test_other_hosts_and_origins_are_refused(demo, phones, headers):
    table = demo()
    phone = phones(table)
    for method, path in (("GET", ""), ("POST", "claim")):
        refused = phone.request(method, path, headers=headers, data={"character": "1"})
        assert refused.status_code == 403 and "Billingsley" not in refused.text
    assert not table.requests


def test_the_page_is_whole_without_scripts_and_text_stays_text(demo, phones):
    table = demo()
    table.say("# <script>alert(1)</script> <img src=x>", "Billingsley punches Lucy")
    page = phones(table).request("GET", "")
    assert "&lt;script&gt;alert(1)" in page.text and "<img" not in page.text
    assert 'class="die"' in page.text and "The night ferry" in page.text
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"] and "//" not in page.text


def test_limits_are_refused_by_name(demo, phones, monkeypatch):
    monkeypatch.setattr(site, "MOST_PAGES", 2)
    table = demo()
    phone = phones(table).sit(table, "Ines")
    assert "500 characters" in phone.say("a" * 501) and "500 characters" in phone.say("a" * 10**5)
    assert "enough requests" in [phone.say("I take 1 damage") for _ in range(6)][-1]
    assert any("in 10 seconds" in phone.say("/undo") for _ in range(40))
    with ExitStack() as streams:
        for _ in range(2):
            next(held := streams.enter_context(phone.watching()))
            streams.callback(held.close)
        assert "2 pages are open" in phone.request("GET", "events").text


def test_a_port_in_use_gives_way_to_another(demo):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        reply = demo().say(f"/screen port {port}")
    assert urlsplit(reply.url).port != port and "was taken" in reply.text


def test_it_listens_on_loopback_until_it_is_shared(demo, monkeypatch):
    other = "127.0.0.2"  # stands in for the local network
    try:
        socket.create_server((other, 0)).close()
    except OSError:
        pytest.skip("This machine has only one loopback address.")
    monkeypatch.setattr(server, "local_addresses", lambda: [other])
    table = demo()
    away = table.say("/screen").url.replace("127.0.0.1", other)
    with pytest.raises(httpx.ConnectError):
        Phone(away)
    shared = table.say("share the screen on the local network")
    assert shared.url == away and "█▀" in shared.text and "The night ferry" in Phone(away).page()
    table.say("stop sharing the screen")
    with pytest.raises(httpx.ConnectError):
        Phone(away)


def test_a_failure_in_the_server_leaves_play_alone(demo, phones, monkeypatch, capfd):
    table = demo()
    phone = phones(table)
    with monkeypatch.context() as broken:
        broken.setattr(Board, "__init__", lambda *_: {}["the butler did it"])
        assert table.say("Billingsley punches Lucy").rolls
        assert "tripped" in (page := phone.page()) and "butler" not in page
    assert "punches" in Phone(str(phone.client.base_url)).page() and not capfd.readouterr().err


def test_the_server_is_loaded_only_when_asked_for():
    script = (
        "import sys; from assistant.table import Table; table = Table('a'); loaded = sys.modules; "
        "print('starlette' in loaded); table.hear('/screen'); print('starlette' in loaded)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"False", b"True"]
