"""JSON: finding the tables in it, wherever they are nested."""

import json
import re
from collections.abc import Iterator

from assistant.imports.tables import datasworn, fields, foundry, grids, headers
from assistant.imports.tables.drafts import Found
from assistant.imports.tables.fields import Data
from rules.core.refusal import Refusal

_DEEPEST = 30
_PASSED_OVER = ("moves", "assets", "npcs", "atlas", "truths", "site_domains", "site_themes")


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"', text))


def _objects(value: object, parents: list[Data]) -> Iterator[tuple[Data, list[Data]]]:
    if isinstance(value, dict):
        yield value, parents
    if isinstance(value, dict | list) and len(parents) < _DEEPEST:
        within = [value if isinstance(value, dict) else {}, *parents]
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _objects(inner, within)


def read(text: str, title: str) -> Found:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise Refusal(f"Its JSON is cut short or malformed, at line {error.lineno}.") from None
    except (RecursionError, ValueError):
        raise Refusal("Its JSON is nested too deeply, or has too long a number.") from None
    found, sheet = Found(), False
    for data, parents in _objects(document, []):
        if foundry.is_table(data):
            foundry.read(data, title, found)
        elif datasworn.is_oracle(data):
            datasworn.read(data, parents, title, found)
        sheet |= data.get("type") in ("character", "npc") or headers.stats_among(data) > 2
    package = isinstance(document, dict) and "datasworn_version" in document
    if package and (others := [key for key in _PASSED_OVER if fields.section(document, key)]):
        found.left_out.append(f"all but the oracles of {title}: {', '.join(others)}.")
    if not (found.drafts or found.left_out):
        raise Refusal(
            grids.SHEET
            if sheet
            else "Its JSON is not a campaign's export, a Foundry RollTable or Datasworn oracles."
        )
    return found
