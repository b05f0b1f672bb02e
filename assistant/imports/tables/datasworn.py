"""Datasworn, the JSON of Ironsworn and its kin: oracles nested in collections and moves."""

from assistant.imports.tables import dice, fields, markup
from assistant.imports.tables.drafts import Draft, Found
from assistant.imports.tables.fields import Data
from rules.core.story import Row


def is_oracle(data: Data) -> bool:
    rows = fields.objects(data.get("rows"))
    return any("text" in row and ("min" in row or "roll" in row) for row in rows)


def _source(within: list[Data]) -> str:
    stated = (fields.section(one, "_source") or fields.section(one, "source") for one in within)
    source = next(filter(None, stated), within[-1])
    authors = " and ".join(
        fields.text(one, "name") for one in fields.objects(source.get("authors"))
    )
    page = fields.text(source, "page")
    parts = (fields.text(source, "title"), page and f"p. {page}", authors and f"by {authors}")
    return ", ".join(filter(None, (*parts, fields.text(source, "license"))))


def _entry(row: Data) -> str:
    cells = (markup.plain(fields.text(row, key)) for key in ("text", "text2", "text3"))
    text = ", ".join(filter(None, cells))
    further = [
        f"[[{oracle}]]"
        for roll in fields.objects(row.get("oracle_rolls"))
        if (oracle := fields.text(roll, "oracle")) and f"{oracle}|" not in text
        for _ in range(min(fields.whole(roll.get("number_of_rolls")) or 1, 10))
    ]
    return f"{text} ({', '.join(further)})" if further else text


def _names(data: Data, parent: str, title: str) -> list[str]:
    """ "Table A" and "Likely" mean little without the collection that they are in."""
    name = fields.text(data, "name") or parent or title
    placed = f"{parent} ({name})" if parent and parent != name else name
    column = fields.text(data, "oracle_type").startswith("column") or name.startswith("Table ")
    return [placed] if column else [name, placed]


def read(data: Data, parents: list[Data], title: str, found: Found) -> None:
    """`parents` has the nearest first."""
    parent = next(filter(None, (fields.text(one, "name") for one in parents)), "")
    names, rows = _names(data, parent, title), []
    for row in fields.objects(data["rows"]):
        roll, text = fields.section(row, "roll") or row, _entry(row)
        match fields.whole(roll.get("min")), fields.whole(roll.get("max")):
            case int(low), int(high) if text and low <= high:
                rows.append(Row(low, high, text))
            case _:
                found.skip(text, names[0], "it lacks a range or an entry")
    with found.trying(names[0]):
        die = dice.formula(fields.text(data, "dice") or "1d100")
        found.add(Draft(names, die, rows, [fields.text(data, "_id")], _source([data, *parents])))
