"""One self-contained HTML page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from jinja2 import ChoiceLoader, Environment, PackageLoader

from assistant.audience.blocks import Deed, Heading
from assistant.audience.view import View
from rules.core.characters import Character

WIDTH, HEIGHT = 240, 30
_FACES = re.compile(r"(?<=[\dF!])\[([\d !()−-]+)\]")


@dataclass(frozen=True)
class Line:
    name: str
    path: str
    label: str


def _faces(text: str) -> Iterator[tuple[bool, str]]:
    """A roll's text in pieces, each marked if it is a die's face."""
    for place, piece in enumerate(_FACES.split(text)):
        yield from ((True, face) for face in piece.split()) if place % 2 else [(False, piece)]


def _chart(view: View, one: Character) -> Iterator[Line]:
    gauges = view.system.gauges(one)
    for name, points in view.charts.get(one.id, {}).items():
        values = [value for _, value in points]
        gauge = gauges.get(name)
        low, high = min(0, *values), max(1, *values, gauge.most if gauge and gauge.vital else 0)
        heights = [HEIGHT - 2 - (value - low) * (HEIGHT - 4) / (high - low) for value in values]
        steps = "".join(
            f"H{line * WIDTH / max(view.lines, 1):.1f}V{y:.1f}"
            for (line, _), y in zip(points[1:], heights[1:], strict=True)
        )
        yield Line(
            name,
            f"M0 {heights[0]:.1f}{steps}H{WIDTH}",
            f"{values[0]} to {values[-1]}, lowest {min(values)}",
        )


def templates(*packages: str) -> Environment:
    """Those of the export, whose look the players' screen shares, and of other packages."""
    loader = ChoiceLoader([PackageLoader(name, "") for name in (*packages, "assistant.exports")])
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals["faces"] = _faces
    environment.tests |= {
        "heading": lambda block: isinstance(block, Heading),
        "deed": lambda block: isinstance(block, Deed),
    }
    return environment


def write(view: View) -> Iterator[str]:
    template = templates().get_template("page.html")
    return template.generate(view=view, chart=_chart, width=WIDTH, height=HEIGHT)
