"""Getting the encoder, from a hub that the tests run themselves."""

import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from safetensors import safe_open

from grammar.model.encoder import ADAPTER
from grammar.model.labels import LABELS
from grammar.model.loading import SHA256, Loader


def play(tmp_path, **settings):
    kept = {name: one for name, one in os.environ.items() if "proxy" not in name.lower()}
    kept |= {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_CACHE": str(tmp_path / "hub"), **settings}
    done = subprocess.run(
        [sys.executable, "-c", "from assistant.cli import main; main()", "demo", "--json"],
        input="Billingsley punches Lucy\n",
        env=kept,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert json.loads(done.stdout)["rolls"]
    return done.stderr.splitlines()


@pytest.fixture
def hub():
    folder, asked = Loader("").folder(), []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            name = self.path.rpartition("/")[2]
            self.send_response(200 if name in SHA256 else 404)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", SHA256.get(name, ""))
            self.send_header(
                "Content-Length", str((folder / name).stat().st_size if name in SHA256 else 0)
            )
            self.end_headers()
            return folder / name if name in SHA256 else None

        def do_GET(self):
            if file := self.do_HEAD():
                self.wfile.write(file.read_bytes())

        def log_message(self, *details):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_it_is_fetched_once(tmp_path, hub):
    address, asked = hub
    [told] = play(tmp_path, HF_ENDPOINT=address, HF_HUB_DISABLE_PROGRESS_BARS="1")
    assert told.startswith("Downloading")
    asked.clear()
    assert (play(tmp_path, HF_ENDPOINT=address), asked) == ([], [])


def test_off_asks_for_nothing(tmp_path, hub):
    address, asked = hub
    assert (play(tmp_path, HF_ENDPOINT=address, GMTALK_MODEL="off"), asked) == ([], [])


def test_a_hub_that_never_answers_costs_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        [told] = play(tmp_path, HF_ENDPOINT=f"http://127.0.0.1:{silent.getsockname()[1]}")
    assert told == "The model hub cannot be reached, so lines are read by the grammar alone."


def test_a_folder_of_one_s_own(tmp_path, hub):
    address, asked = hub
    told = play(tmp_path, HF_ENDPOINT=address, GMTALK_MODEL=str(Loader("").folder()))
    assert (told, asked) == ([], [])


def test_other_weights_are_not_used(tmp_path):
    for name in SHA256:
        (tmp_path / name).write_text("{}")
    [told] = play(tmp_path, GMTALK_MODEL=str(tmp_path))
    assert "tokenizer.json is not the one" in told


def test_the_adapter_was_trained_on_these_labels():
    with safe_open(ADAPTER, "numpy") as adapter:
        assert adapter.metadata()["labels"].split() == list(LABELS)
