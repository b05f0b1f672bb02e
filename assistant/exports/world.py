"""The world's records as linked Markdown: a folder of notes, or one long one."""

import re
from collections.abc import Iterator
from itertools import groupby

import yaml

from assistant.audience.view import View
from assistant.exports.texts import markdown_text
from rules.core.story import Lore

_UNLINKABLE = re.compile(r'[\[\]|#^\\/:*?"<>]')


def file_name(name: str) -> str:
    return _UNLINKABLE.sub("_", name).strip(". ") or "_"


def _ties(view: View, lore: Lore) -> list[str]:
    others = ((tie.relation, view.name_of(tie.other)) for tie in lore.ties)
    return [f"{relation} [[{file_name(name)}]]" for relation, name in others if name]


def _body(lore: Lore, depth: int, ties: list[str]) -> str:
    parts = [markdown_text(part) for part in lore.description.splitlines()]
    private = [
        *(f"- {markdown_text(note)}" for note in lore.notes),
        *(f"\nTie: {tie}" for tie in ties),
    ]
    parts += [f"{'#' * depth} GM only", "\n".join(private).strip()] * bool(private)
    return "".join(f"\n{part}\n" for part in parts)


def write(view: View) -> Iterator[str]:
    yield f"# {markdown_text(view.title)}\n"
    for kind, records in groupby(view.world(), lambda one: one.kind):
        yield f"\n## {kind.title()}s\n"
        for lore in records:
            yield f"\n### {markdown_text(lore.name)}\n{_body(lore, 4, _ties(view, lore))}"


def notes(view: View) -> Iterator[tuple[str, str]]:
    """Each file's place in the folder, and its text."""
    for lore in view.world():
        front = {
            "type": lore.kind,
            "name": lore.name,
            "aliases": [*lore.aliases],
            "ties": _ties(view, lore),
        }
        stated = yaml.safe_dump(
            {k: v for k, v in front.items() if v}, allow_unicode=True, sort_keys=False
        )
        yield (
            f"{lore.kind.title()}s/{file_name(lore.name)}.md",
            f"---\n{stated}---\n{_body(lore, 2, [])}",
        )
