"""Foundry VTT's RollTable, as any of its versions exports one."""

import re

from assistant.imports.tables import dice, fields, markup
from assistant.imports.tables.drafts import Draft, Found
from assistant.imports.tables.fields import Data
from rules.core.refusal import Refusal
from rules.core.story import Row

_REFERENCE = re.compile(r"@\w+\[([^\[\]]*)\](?:\{([^{}]*)\})?")
_INLINE_ROLL = re.compile(r"\[\[(?:/\w+ +)?(\d*d\d[^\[\]#]*)(?:#[^\[\]]*)?\]\](?:\{[^{}]*\})?")


def is_table(data: Data) -> bool:
    rows = fields.objects(data.get("results"))
    return "results" in data and ("formula" in data or any("range" in row for row in rows))


def _reference(target: str, label: str) -> str:
    key = re.split(r"[.\[]", target)[-1]
    return f"[[{key}|{label or key}]]" if "RollTable" in target else label or key


def _plain(html: str) -> str:
    text = _INLINE_ROLL.sub(lambda roll: roll[1].strip(), html)
    return markup.plain(
        _REFERENCE.sub(lambda one: _reference(one[0].partition("]")[0], one[2] or ""), text)
    )


def _entry(result: Data) -> str:
    parts = (_plain(fields.text(result, key)) for key in ("name", "text", "description"))
    text = ": ".join(dict.fromkeys(filter(None, parts)))
    keys = ("documentCollection", "collection", "documentId", "resultId", "documentUuid")
    target = ".".join(filter(None, (fields.text(result, key) for key in keys)))
    return _reference(target, text) if "RollTable" in target else text


def _rows(data: Data, name: str, found: Found) -> list[Row]:
    """Foundry draws every result that a roll falls in, so those of one range go together."""
    entries, top = dict[tuple[int, int], list[str]](), 0
    for result in fields.objects(data.get("results")):
        span = result.get("range") or [top + 1, top + (fields.whole(result.get("weight")) or 1)]
        ends = [fields.whole(end) for end in span] if isinstance(span, list) else []
        match ends, _entry(result):
            case [int(low), int(high)], text if text and low <= high:
                entries.setdefault((low, high), []).append(text)
                top = max(top, high)
            case _, text:
                why = "its range is not two numbers, the lower first" if text else "it has no entry"
                found.skip(text or markup.bare(str(span)), name, why)
    return [Row(*span, "; ".join(texts)) for span, texts in entries.items()]


def read(data: Data, title: str, found: Found) -> None:
    name = fields.text(data, "name") or title
    with found.trying(name):
        if not (rows := _rows(data, name, found)):
            raise Refusal("It has no rows.")
        formula = fields.text(data, "formula")
        credit = re.search(
            r"(?i)(?:credit|source)s?: *(.{1,200})", fields.text(data, "description")
        )
        found.add(
            Draft(
                [name],
                dice.formula(formula) if formula else dice.guessed(rows),
                rows,
                [fields.text(data, "_id")],
                markup.plain(credit[1]) if credit else "",
            )
        )
