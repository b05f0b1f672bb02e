"""Typed text made safe to keep and to show, and files read however they were saved."""

import math
import re
from pathlib import Path

from charset_normalizer import from_bytes

from assistant.campaigns import Failure

LONGEST_LINE = 20_000
LONGEST_ECHO = 60
LARGEST_FILE = 5_000_000
_ESCAPES = re.compile(r"\x1b(?:\[[0-9;?]{0,20}[ -/]?[@-~]|\][^\x07\x1b]{0,500}(?:\x07|\x1b\\))")
_SPACES = re.compile(r"[\t-\r\x1c-\x1e\x85\xa0\u2000-\u200a\u2028\u2029\u202f\u3000]")
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff]")
_HALVES = re.compile(r"[\ud800-\udfff]")
# What editors and spreadsheets save, the surest first. Any bytes can be read as Latin-1.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def harmless(text: str) -> str:
    """One line, with nothing in it that a terminal would act on."""
    return _HALVES.sub("\ufffd", _UNSEEN.sub("", _SPACES.sub(" ", _ESCAPES.sub("", text))))


def shortened(text: str, most: int = LONGEST_ECHO) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def encoding_of(data: bytes) -> str:
    """Not by how tidy the text looks, which in a short table says little and misreads UTF-8."""
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    return min((fit.encoding for fit in fits), key=_ENCODINGS.index)


def decoded(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace")


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Failure(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > LARGEST_FILE:
        raise Failure(
            f"{path} is over the limit of {LARGEST_FILE // 10**6} MB for sheets and tables."
        )
    text = decoded(data).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\0")
    if "\0" in text:
        raise Failure(f"{path} is not a text file. Save it as CSV, Markdown or TOML, in UTF-8.")
    return text.replace("\ufeff", "")
