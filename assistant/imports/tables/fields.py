"""The members of a JSON object, which may not be what their names promise."""

from typing import Any

from assistant.imports.tables import markup

Data = dict[str, Any]


def text(data: Data, key: str) -> str:
    value = data.get(key)
    return markup.bare(str(value)) if isinstance(value, str | int | float) else ""


def section(data: Data, key: str) -> Data:
    value = data.get(key)
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Data]:
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def whole(value: object) -> int | None:
    digits = str(value).removesuffix(".0")
    return int(digits) if len(digits) < 9 and digits.removeprefix("-").isdecimal() else None
