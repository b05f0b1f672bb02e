"""Frozen values to and from JSON. Saved data names a type by its tag, never by module path."""

from functools import cache
from typing import Any, ClassVar, Self, TypeVar

from pydantic import TypeAdapter

from rules.core.refusal import Refusal

T = TypeVar("T")
Json = dict[str, Any]


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def dump(value: object) -> Json:
    # Defaults are written too, so that changing one later cannot change what was stored.
    shape: type = type(value)
    data: Json = _adapter(shape).dump_python(value, mode="json")
    return data


def load(shape: type[T], data: object) -> T:
    plain: type = shape
    value: T = _adapter(plain).validate_python(data)
    return value


class Tagged:
    """A family of records, each stored under a tag and a payload version."""

    tag: ClassVar[str]
    version: ClassVar[int] = 1
    _family: ClassVar[dict[str, Any]]

    def __init_subclass__(cls, tag: str = "") -> None:
        if Tagged in cls.__bases__:
            cls._family = {}
        if tag:
            cls.tag = tag
            cls._family[tag] = cls

    def to_json(self) -> Json:
        return {"type": self.tag, "v": self.version, **dump(self)}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        if data.get("v", 1) > cls._family.get(data["type"], cls).version:
            raise Refusal(
                f"A newer gmtalk saved a record here (“{data['type']}”, version {data['v']}). "
                "Upgrade gmtalk to read it."
            )
        value: Self = load(cls._family[data["type"]], data)
        return value
