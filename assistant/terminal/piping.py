"""Play without a terminal: a reply for each line of the input, as text or JSON."""

import io
import json
import sys
from collections.abc import Iterable, Iterator

from assistant.table import Table
from assistant.text import LONGEST_LINE, decoded, encoding_of, harmless
from rules.core.telling import Told


def _lines() -> Iterator[str]:
    """Each line is answered before the next is read, so that a program can hold a conversation."""
    raw = sys.stdin.buffer
    assert isinstance(raw, io.BufferedReader)
    encoding = encoding_of(raw.peek(4)[:4])
    wide = encoding if encoding.startswith(("utf_16", "utf_32")) else None
    # Latin-1 keeps the bytes as they are, so that each line can be UTF-8 or Windows text.
    stream = io.TextIOWrapper(raw, wide or "latin-1", errors="replace", newline="\n")
    most = 4 * LONGEST_LINE + 8
    while line := stream.readline(most):
        rest = line
        while len(rest) == most and not rest.endswith("\n"):
            rest = stream.readline(most)
        text = (line if wide else decoded(line.encode("latin-1").replace(b"\0", b""))).rstrip(
            "\r\n"
        )
        # Carriage returns end lines only in a file that has no line feeds.
        yield from [text] if line.endswith("\n") else text.split("\r")


def _aside(lines: Iterable[object]) -> None:
    """What answers no line stays out of the replies."""
    for told in lines:
        print(harmless(str(told)), file=sys.stderr, flush=True)


def serve(table: Table, opening: list[Told] | None, *, as_json: bool) -> None:
    with table:
        table.overhear = _aside
        _aside(table.news)
        if opening and not as_json:
            print("\n".join(map(str, opening)), flush=True)
        for line in _lines():
            reply = table.hear(line)
            if as_json:
                print(json.dumps(reply.to_json(), ensure_ascii=False), flush=True)
            elif reply.lines:
                print("\n".join(harmless(str(told)) for told in reply.lines), flush=True)
        _aside(f"Left unanswered: {text}" for text in table.requests)
