import json
import re
from contextlib import ExitStack, contextmanager
from html import unescape
from itertools import count

import httpx
import pytest

from assistant.screen import site
from assistant.screen.guard import Pace


class Phone:
    """A browser without scripts. It keeps every byte that it is sent."""

    def __init__(self, url):
        self.client = httpx.Client(base_url=url, trust_env=False, verify=False)
        self.received, self._ids = [], count()
        self.page()

    def request(self, method, path, **options):
        response = self.client.request(method, path, **options)
        self.received += [str(response.headers.raw), response.text]
        return response

    def post(self, path, **fields):
        return self.request("POST", path, data=fields, headers={"Accept": "application/json"})

    def page(self):
        return unescape(self.request("GET", "").text)

    def sit(self, table, name):
        key = re.search(rf'name="character" value="(\d+)">[^<]*{name}', self.page())[1]
        self.post("claim", character=key)
        table.say("/accept")
        return self

    def say(self, line="", **fields):
        response = self.post("say", **{"line": line, "id": str(next(self._ids)), **fields})
        return unescape(response.json()["answer"]) if response.is_success else response.text

    def preview(self, line):
        return self.post("preview", line=line).json()

    @contextmanager
    def watching(self):
        with self.client.stream("GET", "events") as stream:
            yield (self._event(row) for row in stream.iter_lines() if row)

    def _event(self, row):
        parts = json.loads(row.removeprefix("data: "))
        self.received += parts.values()
        return parts


@pytest.fixture(autouse=True)
def any_free_port(monkeypatch):
    """So that tests never meet one another, or a game that is running."""
    from assistant.screen import seats

    load = seats.load
    monkeypatch.setattr(
        seats, "load", lambda file: load(file) if file.exists() else seats.Seating(port=0)
    )


@pytest.fixture
def unhurried(monkeypatch):
    monkeypatch.setattr(site, "Pace", lambda most, seconds: Pace(10**6, seconds))


@pytest.fixture
def phones():
    with ExitStack() as opened:

        def phone(table):
            made = Phone(table.say("/screen").url)
            opened.callback(made.client.close)
            return made

        yield phone
