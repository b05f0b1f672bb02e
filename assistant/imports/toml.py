"""TOML as people type it, and the little of it that we write."""

import json
import re
import tomllib
from typing import Any

from rules.core.refusal import Refusal

_QUOTES = str.maketrans({"“": '"', "”": '"', "„": '"', "\xa0": " ", "\u200b": "", "−": "-"})
_PAIR = re.compile(r"\s*([^\s#\[=:][^=:]*?)\s*[=:]\s*(.*?)\s*")
_FENCED = re.compile(r"\s*```\w*\r?\n(.*)```\s*", re.S)
_SHEET_HEADER = re.compile(r"(?im)^[ \t]*\[\[?[ \t]*character[\w.]*(?=[ \t]*\])")
_TRUTHS = {"true": "true", "yes": "true", "false": "false", "no": "false"}


def _parses(line: str) -> bool:
    try:
        tomllib.loads(line)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _mended(line: str) -> str:
    """Curly quotes, missing quotes, a colon for the equals sign, and "Yes" for true."""
    if (
        _parses(line)
        or _parses(line := line.translate(_QUOTES))
        or not (pair := _PAIR.fullmatch(line))
    ):
        return line
    key, said = json.dumps(pair[1].strip("\"'"), ensure_ascii=False), pair[2]
    if said.lower() in _TRUTHS:
        return f"{key} = {_TRUTHS[said.lower()]}"
    if _parses(f"a = {said}") or said[:1] in ('"', "[", "{"):
        return f"{key} = {said}"
    return f"{key} = {json.dumps(said.strip('‘’'), ensure_ascii=False)}"


def read(text: str) -> dict[str, Any]:
    if fenced := _FENCED.fullmatch(text):  # pasted from a chat or a notes page
        text = "\n" + fenced[1]
    text = _SHEET_HEADER.sub(lambda header: header[0].lower(), text)
    try:
        return tomllib.loads(text if _parses(text) else "\n".join(map(_mended, text.split("\n"))))
    except tomllib.TOMLDecodeError as error:
        raise Refusal(
            f'{error}. Each line should be a [section], or like name = "Ada", and given once.'
        ) from None
    except (RecursionError, ValueError):
        raise Refusal("It is nested too deeply, or has a number that is too long.") from None
